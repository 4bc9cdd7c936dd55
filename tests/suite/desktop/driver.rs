//! A graphics driver that fails.

use std::process::{Command, Stdio};

use super::*;

/// Makes a command draw with `faulty_driver.c`.
fn with_faulty_driver<'a>(display: &Display, command: &'a mut Command) -> &'a mut Command {
    let home = display.home.path();
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-o", "faulty.so"]);
    compiler.arg(repository("tests/suite/desktop/faulty_driver.c"));
    run(compiler.arg("-ldl").current_dir(home));
    let manifest = r#"{ "file_format_version": "1.0.0",
        "ICD": { "library_path": "./faulty.so", "api_version": "1.3.0" } }"#;
    write(home, "faulty.json", manifest);
    command
        .env("VK_DRIVER_FILES", home.join("faulty.json"))
        .env("VK_ICD_FILENAMES", home.join("faulty.json"))
}

impl Display {
    fn start_fault(&self, fault: &str) {
        write(self.home.path(), fault, "");
    }

    fn end_fault(&self, fault: &str) {
        std::fs::remove_file(self.home.path().join(fault)).unwrap();
    }

    /// Has the next frame meet a fault, and waits for the window that follows.
    fn survive(&self, fault: &str) {
        let window = || self.xdotool("getwindowgeometry --shell");
        let before = window();
        self.start_fault(fault);
        self.xdotool("mousemove 5 400 mousemove 6 400");
        eventually(window, |now| !now.is_empty() && *now != before);
        assert!(!self.home.path().join(fault).exists());
    }
}

#[test]
fn a_lost_device_costs_no_unsaved_text_and_saves_still_show() {
    let display = Display::start();
    let mut view = idmtr(["view", "--follow-stdin"]);
    with_faulty_driver(&display, &mut view).stdin(Stdio::piped());
    let mut window = show_green(&display, &mut view);
    send_text(&mut window, "m { { map _white\ncolor 0, 0, 1, 1 } }");
    display.expect(BLUE);

    display.survive("lose-device");
    display.expect(BLUE);
    send_text(&mut window, "m { { map t/a } }");
    write(display.home.path(), "game/t/a.tga", tga([255, 0, 0, 255]));
    display.expect(RED);

    // A second loss so soon may be the picture's doing, so that waits until it is asked for.
    display.survive("lose-device");
    display.expect_warning(true);
    assert_ne!(display.pixel(Display::SUBJECT), RED);
    display.press("F5");
    display.expect(RED);
}

#[test]
fn what_was_typed_in_the_window_can_be_saved_after_a_lost_device() {
    const CYAN: [u8; 3] = [0, 255, 255];
    let display = Display::start();
    let mut view = idmtr(["view"]);
    let _window = show_green(&display, with_faulty_driver(&display, &mut view));
    display.xdotool("windowfocus --sync mousemove 600 600 sleep 0.3 click --window 0 1 sleep 0.3");
    let to_blue = "Left ".repeat(", 1 } }".len());
    display.press(&format!("ctrl+End {to_blue}BackSpace 1"));
    display.expect(CYAN);

    display.survive("lose-device");
    display.expect(CYAN);
    display.expect_title("m (unsaved) - ");
    display.press("ctrl+s");
    display.expect_file("game/materials/a.mtr", "color 0, 1, 1, 1");
}

#[test]
fn a_device_that_fails_within_a_frame_is_replaced() {
    let display = Display::start();
    let mut view = idmtr(["view"]);
    let mut window = show_green(&display, with_faulty_driver(&display, &mut view));
    display.survive("no-room-for-an-upload");
    display.expect(GREEN);
    display.press("ctrl+q");
    expect_clean_exit(&mut window);
}

#[test]
fn out_of_memory_is_a_banner_until_there_is_room_again() {
    let display = Display::start();
    let mut view = idmtr(["view"]);
    let _window = show_green(&display, with_faulty_driver(&display, &mut view));
    let game = display.home.path().join("game");
    display.start_fault("no-room-for-images");
    write(&game, "t/a.tga", tga([255, 0, 0, 255]));
    write(&game, "materials/a.mtr", "m { { map t/a } }");
    display.expect_warning(true);

    display.end_fault("no-room-for-images");
    display.press("F5");
    display.expect(RED);
    display.expect_warning(false);
}

#[test]
fn render_says_that_it_is_out_of_memory() {
    let display = Display::start();
    let mut render = idmtr(["render", "gallery/chrome", "-o", "a.png"]);
    display.start_fault("no-room-for-images");
    display.host(with_faulty_driver(&display, &mut render));
    Outcome::of(&mut render).is(1, &["out of memory"]);
}

#[test]
fn an_adapter_that_gives_no_device_is_passed_over() {
    let display = Display::start();
    display.start_fault("no-device");
    let mut view = idmtr(["view"]);
    let _window = show_green(&display, with_faulty_driver(&display, &mut view));

    let mut render = idmtr(["render", "gallery/chrome", "--size", "8", "-o", "a.png"]);
    display.host(with_faulty_driver(&display, &mut render));
    Outcome::of(&mut render).is(0, &[]);
    Outcome::of(render.env("WGPU_BACKEND", "vulkan")).is(1, &["driver cannot be used"]);
}
