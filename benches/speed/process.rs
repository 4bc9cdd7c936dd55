//! The `idmtr` program, timed from outside: commands, the language server, and the window's pixels.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::json;

use crate::display::{Display, Process};
use crate::{games, report, timed};

fn idmtr(command: &str) -> Command {
    let mut idmtr = Command::new(env!("CARGO_BIN_EXE_idmtr"));
    idmtr
        .arg(command)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    idmtr
}

pub fn commands() {
    for (name, root) in games::all() {
        for command in ["check", "dump"] {
            report(&format!("idmtr {command}, {name}"), || {
                timed(|| idmtr(command).arg(&root).status().unwrap())
            });
        }
    }
}

/// A mod with one material `probe` that the benchmarks edit, so that the game under it is only read.
fn edited_mod(material: &str) -> std::path::PathBuf {
    let root = games::scratch("mod");
    games::write(
        &root,
        "materials/probe.mtr",
        format!("probe {{ {material} }}"),
    );
    root
}

pub fn editor() {
    for (name, base) in games::all().take(3) {
        let uri = url::Url::from_file_path(edited_mod("").join("materials/probe.mtr"))
            .unwrap()
            .to_string();
        let mut server = Process(
            idmtr("lsp")
                .arg("--base")
                .arg(base)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        let mut output = BufReader::new(server.0.stdout.take().unwrap());
        let mut send = |method: &str, params| {
            let body = json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string();
            server
                .0
                .stdin
                .as_mut()
                .unwrap()
                .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
                .unwrap();
            lsp_server::Message::read(&mut output).unwrap()
        };
        let copies = 5000usize.div_ceil(games::materials(0, false).lines().count());
        let text: String = (0..copies)
            .map(|copy| games::materials(1_000_000 + copy, false))
            .collect();
        send(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "text": format!("typed {{ }}\n{text}") } }),
        );
        let at = json!({ "line": 0, "character": 8 });
        let keystroke = json!({ "textDocument": { "uri": uri }, "contentChanges": [{ "range": { "start": at, "end": at }, "text": "x" }] });
        report(
            &format!("keystroke to diagnostics, 5000 lines, {name}"),
            || timed(|| send("textDocument/didChange", keystroke.clone())),
        );
    }
}

fn window(display: &Display, root: &Path, base: &Path) -> Process {
    let mut view = idmtr("view");
    Process(
        display
            .host(view.arg(root).arg("probe").arg("--base").arg(base))
            .env("MESA_SHADER_CACHE_DISABLE", "true")
            .spawn()
            .unwrap(),
    )
}

fn until(display: &Display, red: u8) {
    while display.pixel(Display::SUBJECT)[0] != red {
        std::thread::sleep(Duration::from_micros(500));
    }
}

pub fn start() {
    for (name, base) in games::all().take(3) {
        let (display, root, mut peak) = (
            Display::start(),
            edited_mod("{ map _white\nrgb 0.8 }"),
            String::new(),
        );
        report(&format!("start to first picture, {name}"), || {
            let mut view = idmtr("view");
            display.host(view.arg(&root).arg("probe").arg("--base").arg(&base));
            let mut process = None;
            let time = timed(|| {
                process = Some(Process(view.spawn().unwrap()));
                until(&display, 204);
            });
            let status = format!("/proc/{}/status", process.as_ref().unwrap().0.id());
            let resident = || {
                std::fs::read_to_string(&status)
                    .unwrap()
                    .lines()
                    .find_map(|line| line.strip_prefix("VmRSS:"))
                    .unwrap()
                    .trim()
                    .to_owned()
            };
            let at_first = resident();
            std::thread::sleep(Duration::from_millis(1500));
            peak = format!(
                "{at_first} resident then, and {} once the whole game is checked",
                resident()
            );
            drop(process);
            until(&display, 0);
            time
        });
        println!("    {peak}");
    }
}

pub fn saves() {
    let program = |red: u8| {
        format!(
            "!!ARBvp1.0 OPTION ARB_position_invariant; END\n!!ARBfp1.0 TEMP t; MOV t, 1; MUL result.color, t, {}; END",
            f32::from(red) / 255.0
        )
    };
    for (name, base) in games::all().take(3) {
        let (display, root, mut red) =
            (Display::start(), edited_mod("{ map _white\nrgb 0.4 }"), 102);
        let _window = window(&display, &root, &base);
        until(&display, red);
        let mut measure = |what: &str, change: &dyn Fn(u8)| {
            report(&format!("{what} to pixels, {name}"), || {
                std::thread::sleep(Duration::from_secs(1));
                red += 1;
                timed(|| (change(red), until(&display, red)))
            });
        };
        let stage = |red: u8, rest: &str| {
            drop(edited_mod(&format!(
                "{{ map _white\nrgb {}\n{rest} }}",
                f32::from(red) / 255.0
            )))
        };
        measure("a saved number", &|red| stage(red, ""));
        // Each of these is a state that has not been drawn yet.
        let states = [
            "maskBlue",
            "maskGreen",
            "maskAlpha",
            "maskBlue maskGreen",
            "texGen normal",
            "maskAlpha maskBlue",
            "maskAlpha maskGreen",
        ];
        measure("a saved stage", &|red| {
            stage(red, states[usize::from(red) % states.len()])
        });
        measure("a saved program", &|red| {
            games::write(&root, "glprogs/probe.vfp", program(red));
            edited_mod("{ program probe.vfp }");
        });
        // While the material moves, each change of the pixel is one frame of the whole window.
        edited_mod("{ map _white\nrgb time * 0.3 }");
        std::thread::sleep(Duration::from_secs(2));
        let next_frame = || {
            let seen = display.pixel(Display::SUBJECT);
            while display.pixel(Display::SUBJECT) == seen {
                std::thread::sleep(Duration::from_micros(500));
            }
        };
        next_frame();
        report(&format!("one frame of the window, {name}"), || {
            timed(next_frame)
        });
    }
}
