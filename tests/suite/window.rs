//! The real window on a virtual screen, judged by its pixels.

use crate::display::{Display, Process};
use crate::support::*;

impl Display {
    /// Runs xdotool on the preview window, and returns what it prints.
    fn act(&self, words: &str) -> String {
        let mut xdotool = std::process::Command::new("xdotool");
        let output = self
            .host(
                xdotool
                    .args(["search", "--name", "idmtr"])
                    .args(words.split(' ')),
            )
            .output();
        String::from_utf8_lossy(&output.expect("xdotool is needed").stdout).into_owned()
    }

    #[track_caller]
    pub fn expect(&self, color: [u8; 3]) {
        eventually(|| self.pixel(Self::SUBJECT), |seen| *seen == color);
    }
}

fn program(color: &str) -> String {
    format!(
        "!!ARBvp1.0 OPTION ARB_position_invariant; END\n!!ARBfp1.0 MOV result.color, {{ {color} }}; END"
    )
}

#[test]
fn it_follows_materials_images_and_programs_through_a_bad_save() {
    let game = folder(&[
        ("materials/a.mtr", b"m { { map t/a\nrgb 1 } }"),
        ("t/a.tga", &tga([200, 100, 50, 255])),
    ]);
    let (display, root) = (Display::start(), game.path());
    let _window = Process(display.host(idmtr(["view"]).arg(root)).spawn().unwrap());
    let expect_stale = |stale: bool| {
        eventually(
            || display.act("getwindowname"),
            |title| title.contains("(stale)") == stale,
        )
    };
    display.expect([200, 100, 50]);

    write(root, "materials/a.mtr", "m { { map t/a\nrgb 0.5 } }");
    display.expect([100, 50, 25]);
    write(root, "t/a.tga", tga([20, 200, 80, 255]));
    display.expect([10, 100, 40]);

    write(root, "materials/a.mtr", "m { { map t/a\nrgbb 1 } }");
    expect_stale(true);
    display.expect([10, 100, 40]);
    write(root, "materials/new.tmp", "m { { map t/a } }");
    std::fs::rename(root.join("materials/new.tmp"), root.join("materials/a.mtr")).unwrap();
    display.expect([20, 200, 80]);
    expect_stale(false);

    write(root, "glprogs/p.vfp", program("0, 0, 1, 0.25"));
    write(root, "materials/a.mtr", "m { { program p.vfp } }");
    display.expect([0, 0, 255]);
    write(root, "glprogs/p.vfp", program("oops"));
    expect_stale(true);
    display.expect([0, 0, 255]);
    write(root, "glprogs/p.vfp", program("1, 0, 1, 1"));
    display.expect([255, 0, 255]);
}

#[test]
fn screenshots_never_overwrite_and_a_saved_scene_reproduces_them() {
    let display = Display::start();
    let _window = Process(
        display
            .host(&mut idmtr(["view", "--paused", "gallery/chrome"]))
            .spawn()
            .unwrap(),
    );
    let home = display.home.path();
    let count = |extension| {
        files_below(home, extension)
            .iter()
            .filter(|path| path.parent() == Some(home))
            .count()
    };
    eventually(
        || display.pixel(Display::SUBJECT),
        |seen| seen.iter().any(|&channel| channel > 60),
    );
    for (keys, extension, total) in [("F12", "png", 1), ("F12", "png", 2), ("ctrl+s", "toml", 1)] {
        display.act(&format!("windowfocus --sync key --window 0 {keys}"));
        eventually(|| count(extension), |seen| *seen == total);
    }
    let (shot, scene) = (
        files_below(home, "png").remove(0),
        files_below(home, "toml")
            .into_iter()
            .find(|path| path.parent() == Some(home)),
    );
    run(idmtr(["render", "-o", "again.png", "--scene"])
        .arg(scene.unwrap())
        .current_dir(home));
    assert_eq!(
        mismatch(&picture(&shot), &picture(&home.join("again.png"))),
        None
    );

    // It survives being made tiny, and hidden.

    display.act("windowsize --sync %1 1 1 windowunmap --sync %1 windowmap --sync %1 windowsize --sync %1 1280 720");
    display.act("windowfocus --sync key --window 0 F12");
    eventually(|| count("png"), |seen| *seen == 4);
}

#[test]
fn without_a_display_it_says_to_use_render() {
    let output = idmtr(["view"])
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    assert!(
        !output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("idmtr render")
    );
}
