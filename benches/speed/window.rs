//! The window, timed from outside: from its start or from a save until its pixels change.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::display::{Display, Process};
use crate::process::idmtr;
use crate::{FEWEST_SAMPLES, games, report, timed};

/// The window finishes its work in the background within this time after a save.
pub const SETTLING_TIME: Duration = Duration::from_secs(1);

/// Words for an unlit stage. Each makes a pipeline that has not been built yet.
const UNLIT_EDITS: [&str; FEWEST_SAMPLES] = [
    "maskBlue",
    "maskGreen",
    "maskAlpha",
    "maskBlue maskGreen",
    "texGen normal",
    "maskAlpha maskBlue",
    "maskAlpha maskGreen",
];

/// What is added to a lit material. Each gives it a set of passes that has not been drawn yet.
const LIT_EDITS: [&str; FEWEST_SAMPLES] = [
    "specularmap textures/probe_s",
    "{ blend add\nmap textures/probe_s\nrgb 0.05 }",
    "{ blend filter\nmap textures/probe_s }",
    "{ blend diffusemap\nmap textures/probe_s\nrgb 0.1\nvertexColor }",
    "{ blend blend\nmap textures/probe_s\nalpha 0.1 }",
    "{ blend diffusemap\nmap textures/probe_s\nrgb 0.1\nalphaTest 0.5 }",
    "specularmap textures/probe_s\n{ blend add\nmap textures/probe_s\nrgb 0.05\ntexGen normal }",
];

/// A screen, and a mod over a game with one material `probe` to show on it.
struct Probe {
    display: Display,
    root: PathBuf,
    base: PathBuf,
}

impl Probe {
    fn new(base: &Path) -> Self {
        Self {
            display: Display::start(),
            root: games::fresh_mod(),
            base: base.to_owned(),
        }
    }

    fn view(&self) -> Command {
        let mut view = idmtr("view");
        view.arg(&self.root).arg("probe");
        view.arg("--base").arg(&self.base);
        self.display.host(&mut view);
        view
    }

    fn save(&self, body: &str) {
        games::write(
            &self.root,
            games::PROBE_FILE,
            format!("probe {{\n{body}\n}}"),
        );
    }

    /// Saves one unlit stage whose pixels have this much red.
    fn save_unlit(&self, red: u8, words: &str) {
        let level = f32::from(red) / 255.0;
        self.save(&format!("{{ map _white\nrgb {level}\n{words} }}"));
    }

    fn save_lit(&self, brightness: f32, more: &str) {
        self.save(&format!(
            "bumpmap heightmap(textures/probe_h, 2)\n\
             {{ blend diffusemap\nmap textures/probe_d\nrgb {brightness} }}\n{more}"
        ));
    }

    fn red(&self) -> u8 {
        self.display.pixel(Display::SUBJECT)[0]
    }

    fn wait_until(&self, is_reached: impl Fn(u8) -> bool) {
        let start = Instant::now();
        while !is_reached(self.red()) {
            assert!(start.elapsed().as_secs() < 60, "red stays {}", self.red());
            sleep(Duration::from_micros(500));
        }
    }
}

/// How much memory a process holds, as Linux writes it.
fn resident_memory(process: &Process) -> String {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.0.id())).unwrap();
    let amount = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    amount.unwrap().trim().to_owned()
}

pub fn start() {
    const RED: u8 = 204;
    /// The window has checked the whole game by then.
    const SURVEY_TIME: Duration = Duration::from_millis(1500);

    for (name, base) in games::by_size() {
        let probe = Probe::new(&base);
        probe.save_unlit(RED, "");
        let mut memory = String::new();
        report(&format!("start to first picture, {name}"), || {
            let start = Instant::now();
            let window = Process::start(&mut probe.view());
            probe.wait_until(|red| red == RED);
            let time = start.elapsed();

            let at_first = resident_memory(&window);
            sleep(SURVEY_TIME);
            let later = resident_memory(&window);
            memory =
                format!("{at_first} resident then, and {later} once the whole game is checked");
            drop(window);
            probe.wait_until(|red| red == 0);
            time
        });
        println!("    {memory}");
    }
}

pub fn saves() {
    const FIRST_RED: u8 = 102;
    for (name, base) in games::by_size() {
        let probe = Probe::new(&base);
        for (seed, suffix) in (1..).zip(["d", "h", "s"]) {
            let path = format!("textures/probe_{suffix}.tga");
            games::write(&probe.root, &path, games::image(512, seed).to_tga(&[]));
        }
        probe.save_unlit(FIRST_RED, "");
        let _window = Process::start(probe.view().env("MESA_SHADER_CACHE_DISABLE", "true"));
        probe.wait_until(|red| red == FIRST_RED);
        unlit_saves(&probe, name);
        frames(&probe, name);
        lit_saves(&probe, name);
    }
    for (name, base) in games::by_size() {
        glsl_saves(&Probe::new(&base), name);
    }
}

/// The last pass of The Dark Mod changes a colour, so the saves make it dark and bright in turn.
fn glsl_saves(probe: &Probe, game: &str) {
    const VERTEX: &str = "#version 330
        #pragma tdm_include \"tdm_transform.glsl\"
        in vec4 attr_Position;
        void main() { gl_Position = tdm_transform(attr_Position); }";
    const MIDDLE_RED: u8 = 160;
    let save = |level: f32| {
        let fragment = format!("#version 330\nout vec4 c;\nvoid main() {{ c = vec4({level}); }}");
        games::write(&probe.root, "glprogs/probe.fs", fragment);
    };
    games::write(&probe.root, "glprogs/probe.vs", VERTEX);
    save(1.0);
    probe.save("{ program probe }");
    let mut view = probe.view();
    view.args(["--dialect", "darkmod"]);
    let _window = Process::start(view.env("MESA_SHADER_CACHE_DISABLE", "true"));
    probe.wait_until(|red| red == u8::MAX);

    let mut number = 0;
    report(&format!("a saved GLSL program to pixels, {game}"), || {
        sleep(SETTLING_TIME);
        number += 1;
        let is_bright = number % 2 == 0;
        let level = if is_bright { 1.0 } else { 0.3 };
        timed(|| {
            save(level - 0.001 * number as f32);
            probe.wait_until(|red| (red > MIDDLE_RED) == is_bright);
        })
    });
}

/// Each save gives the pixel a red that it has not had before.
fn unlit_saves(probe: &Probe, game: &str) {
    let mut wanted = probe.red();
    let mut measure = |what: &str, save: &dyn Fn(u8)| {
        report(&format!("{what} to pixels, {game}"), || {
            sleep(SETTLING_TIME);
            wanted += 1;
            timed(|| {
                save(wanted);
                probe.wait_until(|red| red == wanted);
            })
        });
    };
    measure("a saved number", &|red| probe.save_unlit(red, ""));
    measure("a saved stage", &|red| {
        probe.save_unlit(red, UNLIT_EDITS[usize::from(red) % UNLIT_EDITS.len()]);
    });
    measure("a saved program", &|red| {
        let level = f32::from(red) / 255.0;
        let program = format!(
            "!!ARBvp1.0 OPTION ARB_position_invariant; END\n\
             !!ARBfp1.0 TEMP t; MOV t, 1; MUL result.color, t, {level}; END"
        );
        games::write(&probe.root, "glprogs/probe.vfp", program);
        probe.save("{ program probe.vfp }");
    });
}

/// While the material moves, each change of the pixel is one frame of the whole window.
fn frames(probe: &Probe, game: &str) {
    probe.save("{ map _white\nrgb time * 0.3 }");
    sleep(2 * SETTLING_TIME);
    let next_frame = || {
        let before = probe.red();
        probe.wait_until(|red| red != before);
    };
    next_frame();
    report(&format!("one frame of the window, {game}"), || {
        timed(next_frame)
    });
}

/// The colour of a lit pixel is not known beforehand, so the saves make it dark and bright in turn.
fn lit_saves(probe: &Probe, game: &str) {
    const INTERACTION: &str = include_str!("../../glprogs/interaction.vfp");
    const LAST_INSTRUCTION: &str = "MUL result.color, surface, light;";
    /// More than a fused shader can differ from the passes that it replaces.
    const LEAST_CHANGE: u8 = 8;

    let measure = |what: &str, save: &dyn Fn(usize, f32)| {
        probe.save_lit(1.0, "");
        let mut number = 0;
        report(&format!("{what} to pixels, {game}"), || {
            sleep(2 * SETTLING_TIME);
            let level = if number % 2 == 0 { 0.4 } else { 1.0 };
            let brightness = level - 0.01 * number as f32;
            let before = probe.red();
            let time = timed(|| {
                save(number, brightness);
                probe.wait_until(|red| red.abs_diff(before) >= LEAST_CHANGE);
            });
            number += 1;
            time
        });
    };
    measure("a saved stage of a lit material", &|number, brightness| {
        probe.save_lit(brightness, LIT_EDITS[number]);
    });
    assert!(INTERACTION.contains(LAST_INSTRUCTION));
    measure("a saved interaction.vfp", &|_, brightness| {
        let dimmed = format!("MUL light, light, {brightness};\n{LAST_INSTRUCTION}");
        let program = INTERACTION.replace(LAST_INSTRUCTION, &dimmed);
        games::write(&probe.root, "glprogs/interaction.vfp", program);
    });
}
