//! The window with a map open, timed from outside.

use std::path::PathBuf;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::display::{Display, Process};
use crate::process::idmtr;
use crate::window::SETTLING_TIME;
use crate::{games, report, storeys, timed};

/// The red of the probe at the start.
const FIRST_RED: u8 = 204;

/// A mod over the game of `bench-map`. Its copy of that map has one more entity, the probe: a small
/// unlit square just before the player's eye.
struct Probe {
    display: Display,
    root: PathBuf,

    map: String,
}

impl Probe {
    fn new(storey_count: i32) -> Self {
        let probe = Self {
            display: Display::start(),
            root: games::fresh_mod(),
            map: storeys::map(storey_count),
        };
        games::write(&probe.root, "maps/bench.proc", storeys::proc(storey_count));
        let square = "usemtl probe\nv 0 6 -4\nv 0 -6 -4\nv 0 -6 4\nv 0 6 4\nf 1 2 3 4\n";
        games::write(&probe.root, "models/probe.obj", square);
        probe.save_material(1.0);
        probe.save_map(FIRST_RED);
        probe
    }

    fn save_material(&self, factor: impl std::fmt::Display) {
        let text = format!("probe {{ noShadows {{ map _white\nrgb parm0 * {factor} }} }}");
        games::write(&self.root, games::PROBE_FILE, text);
    }

    fn save_map(&self, red: u8) {
        let level = f32::from(red) / 255.0;
        let entity = format!(
            "{{\n\"classname\" \"func_static\"\n\"name\" \"probe\"\n\
             \"model\" \"models/probe.obj\"\n\"origin\" \"-166 -24 68\"\n\
             \"_color\" \"{level} 0 0\"\n}}\n"
        );
        games::write(&self.root, "maps/bench.map", self.map.clone() + &entity);
    }

    fn view(&self) -> Command {
        let mut view = idmtr("view");
        view.arg(self.root.join("maps/bench.map"));
        view.arg("--base").arg(storeys::game());
        self.display.host(&mut view);
        view
    }

    fn wait_for(&self, is_reached: impl Fn([u8; 3]) -> bool) {
        let start = Instant::now();
        while !is_reached(self.display.pixel(Display::SUBJECT)) {
            assert!(start.elapsed().as_secs() < 60, "the probe does not change");
            sleep(Duration::from_micros(500));
        }
    }

    fn wait_for_red(&self, red: u8) {
        self.wait_for(|pixel| pixel == [red; 3]);
    }
}

pub fn all() {
    rows(&Probe::new(1), "bench-map");
    rows(&Probe::new(10), "ten times bench-map");
}

/// While the probe's colour moves, each change of its pixel is one frame of the whole window.
fn frames(probe: &Probe, map: &str) {
    probe.save_material("(0.2 + time * 0.2)");
    let window = Process::start(&mut probe.view());
    sleep(2 * SETTLING_TIME);
    let next_frame = || {
        let before = probe.display.pixel(Display::SUBJECT);
        probe.wait_for(|pixel| pixel != before);
    };
    next_frame();
    report(&format!("one frame of the window, {map}"), || {
        timed(next_frame)
    });
    drop(window);
    probe.save_material(1.0);
}

fn rows(probe: &Probe, map: &str) {
    report(&format!("start to first picture, {map}"), || {
        let start = Instant::now();
        let window = Process::start(probe.view().arg("--paused"));
        probe.wait_for_red(FIRST_RED);
        let time = start.elapsed();
        drop(window);
        probe.wait_for_red(0);
        time
    });

    frames(probe, map);

    // The clock is stopped, so that a save does not wait for a frame that is under way.
    let _window = Process::start(probe.view().arg("--paused"));
    probe.wait_for_red(FIRST_RED);
    let mut red = FIRST_RED;
    let mut measure = |name: &str, save: &dyn Fn(u8)| {
        report(&format!("{name}, {map}"), || {
            sleep(2 * SETTLING_TIME);
            red -= 1;
            timed(|| {
                save(red);
                probe.wait_for_red(red);
            })
        });
    };
    measure("a saved number to pixels", &|red| {
        probe.save_material(f32::from(red) / f32::from(FIRST_RED));
    });
    probe.save_material(1.0);
    measure("a saved map to pixels", &|red| probe.save_map(red));
}
