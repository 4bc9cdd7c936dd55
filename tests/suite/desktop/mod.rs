//! The real window among what a desktop does to it: drivers, other programs and the user's editor.

mod driver;

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use crate::display::{Display, Process};
use crate::support::*;
use crate::window::{expect_clean_exit, show_green};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

impl Display {
    /// Waits until the yellow border of a warning lies over the picture, or until it does not.
    #[track_caller]
    fn expect_warning(&self, is_shown: bool) {
        let has_border = || (30..120).any(|y| self.pixel([500, y]) == [236, 196, 92]);
        eventually(has_border, |&seen| seen == is_shown);
    }

    /// Does to a window what a window manager does to minimise it, or to restore it.
    fn set_minimised(&self, window: u32, is_minimised: bool) {
        let x = &self.connection;
        let atom = |name: &[u8]| x.intern_atom(false, name).unwrap().reply().unwrap().atom;
        let (property, hidden) = (atom(b"_NET_WM_STATE"), atom(b"_NET_WM_STATE_HIDDEN"));
        let states: &[u32] = if is_minimised { &[hidden] } else { &[] };
        x.change_property32(PropMode::REPLACE, window, property, AtomEnum::ATOM, states)
            .unwrap();
        let request = if is_minimised {
            x.unmap_window(window)
        } else {
            x.map_window(window)
        };
        request.unwrap().check().unwrap();
    }

    /// Puts a shell script into the home folder.
    fn install(&self, name: &str, script: &str) {
        let path = self.home.path().join(name);
        write(self.home.path(), name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
    }

    #[track_caller]
    fn expect_file(&self, name: &str, part: &str) {
        let text = || std::fs::read_to_string(self.home.path().join(name)).unwrap_or_default();
        eventually(text, |text| text.contains(part));
    }
}

/// Sends the unsaved text of `materials/a.mtr`, as the language server does.
fn send_text(window: &mut Process, text: &str) {
    let message = serde_json::json!({ "text": { "path": "materials/a.mtr", "text": text } });
    writeln!(window.0.stdin.as_mut().unwrap(), "{message}").unwrap();
}

#[test]
fn a_minimised_window_takes_in_saves_and_ends_with_its_editor() {
    let display = Display::start();
    let mut view = idmtr(["view", "--follow-stdin"]);
    let mut window = show_green(&display, view.stdin(Stdio::piped()));
    let game = display.home.path().join("game");
    let id = display.xdotool("getwindowgeometry --shell");
    let id = id.lines().find_map(|line| line.strip_prefix("WINDOW="));
    let id = id.unwrap().parse().unwrap();

    display.set_minimised(id, true);
    write(&game, "materials/a.mtr", "m { { oops } }");
    display.expect_title("m (stale) - ");
    write(
        &game,
        "materials/a.mtr",
        "m { { map _white\ncolor 0, 0, 1, 1 } }",
    );
    display.expect_title("m - ");
    assert_ne!(display.pixel(Display::SUBJECT), BLUE);
    display.set_minimised(id, false);
    display.expect(BLUE);

    display.set_minimised(id, true);
    drop(window.0.stdin.take());
    expect_clean_exit(&mut window);
}

#[test]
fn a_path_alone_opens_the_window_unless_it_is_a_command() {
    let display = Display::start();
    let _window = show_green(&display, &mut idmtr([""; 0]));
    let game = folder(&[("completions/a.txt", b"")]);
    run_in(&game, "completions bash").is(0, &["_idmtr"]);
    run_in(&game, "chekc").is(2, &["check"]);
}

#[test]
fn text_is_copied_from_one_window_and_pasted_into_another() {
    let display = Display::start();
    let _first = show_green(&display, &mut idmtr(["view"]));
    display.press("ctrl+f");
    display.press("--delay 100 b l u e ctrl+a ctrl+c");
    display.xdotool("set_window --name first --classname first --class first %1 windowunmap %1");

    let materials = "red { { map _white\ncolor 1, 0, 0, 1 } }
        a { { map _white } }
        blue { { map _white\ncolor 0, 0, 1, 1 } }";
    let game = folder(&[("materials/a.mtr", materials.as_bytes())]);
    let _second = Process::start(display.host(idmtr(["view"]).arg(game.path()).arg("red")));
    display.expect(RED);
    display.press("ctrl+f");
    display.press("--delay 300 ctrl+v Return");
    display.expect(BLUE);
}

#[test]
fn the_editor_gets_no_pipe_and_one_that_needs_a_terminal_is_passed_over() {
    let display = Display::start();
    let home = display.home.path();
    display.install("vim", "echo vim > opened");
    // `cat` ends only if its input does.
    display.install("my editor", "cat; echo \"$@\" > opened");
    let mut view = idmtr(["view", "--follow-stdin"]);
    view.env("VISUAL", home.join("vim"));
    view.env("EDITOR", format!("\"{}/my editor\" --new", home.display()));
    let _window = show_green(&display, view.stdin(Stdio::piped()));
    display.press("e");
    display.expect_file("opened", "--new +1 /");
}

#[test]
fn an_editor_that_fails_is_reported() {
    let display = Display::start();
    display.install("broken", "exit 3");
    let mut view = idmtr(["view"]);
    view.env("VISUAL", display.home.path().join("broken"));
    let _window = show_green(&display, view.stdin(Stdio::null()));
    display.expect_warning(false);
    display.press("e");
    display.expect_warning(true);
}

#[test]
fn a_desktop_without_file_dialogs_is_reported() {
    let display = Display::start();
    let home = display.home.path();
    let mut view = idmtr(["view"]);
    let no_bus = format!("unix:path={}/no-bus", home.display());
    view.env("PATH", home)
        .env("DBUS_SESSION_BUS_ADDRESS", no_bus);
    let _window = show_green(&display, &mut view);
    display.press("ctrl+o");
    display.expect_warning(true);
}

#[test]
fn the_last_size_of_a_resize_is_remembered() {
    let display = Display::start();
    let _window = show_green(&display, &mut idmtr(["view"]));
    display.xdotool("windowsize --sync %1 1000 600 windowsize --sync %1 900 500");
    display.expect_file("idmtr/settings.toml", "[900.0, 500.0]");
}
