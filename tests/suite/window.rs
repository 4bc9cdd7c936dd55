//! The real window on a virtual screen, judged by its pixels.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::display::{Display, Process};
use crate::support::*;

impl Display {
    /// Runs xdotool on the preview window, and returns what it prints.
    pub fn xdotool(&self, words: &str) -> String {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(["search", "--name", "idmtr"]);
        xdotool.args(words.split(' '));
        let output = self.host(&mut xdotool).output().expect("xdotool is needed");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub fn press(&self, keys: &str) {
        self.xdotool(&format!("windowfocus --sync key --window 0 {keys}"));
    }

    /// Waits until the subject has this colour.
    #[track_caller]
    pub fn expect(&self, color: [u8; 3]) {
        eventually(|| self.pixel(Self::SUBJECT), |seen| *seen == color);
    }

    #[track_caller]
    pub fn expect_title(&self, start: &str) {
        let title = || self.xdotool("getwindowname");
        eventually(title, |title| title.starts_with(start));
    }

    /// The files with this extension that the window has saved.
    fn saved(&self, extension: &str) -> Vec<PathBuf> {
        let mut files = files_below(self.home.path(), extension);
        files.retain(|path| path.parent() == Some(self.home.path()));
        files
    }

    #[track_caller]
    fn expect_saved(&self, count: usize, extension: &str) {
        eventually(|| self.saved(extension), |files| files.len() == count);
    }
}

fn program(color: &str) -> String {
    format!(
        "!!ARBvp1.0 OPTION ARB_position_invariant; END\n\
         !!ARBfp1.0 MOV result.color, {{ {color} }}; END"
    )
}

#[test]
fn it_follows_materials_images_and_programs_through_a_bad_save() {
    let game = folder(&[
        ("materials/a.mtr", b"m { { map t/a\nrgb 1 } }"),
        ("t/a.tga", &tga([200, 100, 50, 255])),
    ]);
    let root = game.path();
    let display = Display::start();
    let _window = Process::start(display.host(idmtr(["view"]).arg(root)));
    display.expect([200, 100, 50]);

    write(root, "materials/a.mtr", "m { { map t/a\nrgb 0.5 } }");
    display.expect([100, 50, 25]);
    write(root, "t/a.tga", tga([20, 200, 80, 255]));
    display.expect([10, 100, 40]);

    write(root, "materials/a.mtr", "m { { map t/a\nrgbb 1 } }");
    display.expect_title("m (stale) - ");
    display.expect([10, 100, 40]);
    write(root, "materials/new.tmp", "m { { map t/a } }");
    std::fs::rename(root.join("materials/new.tmp"), root.join("materials/a.mtr")).unwrap();
    display.expect([20, 200, 80]);
    display.expect_title("m - ");

    write(root, "glprogs/p.vfp", program("0, 0, 1, 0.25"));
    write(root, "materials/a.mtr", "m { { program p.vfp } }");
    display.expect([0, 0, 255]);
    write(root, "glprogs/p.vfp", program("oops"));
    display.expect_title("m (stale) - ");
    display.expect([0, 0, 255]);
    write(root, "glprogs/p.vfp", program("1, 0, 1, 1"));
    display.expect([255, 0, 255]);
}

#[test]
fn it_follows_a_glsl_program_and_its_include_through_a_bad_save() {
    let vertex = "#version 330
        #pragma tdm_include \"tdm_transform.glsl\"
        in vec4 attr_Position;
        void main() { gl_Position = tdm_transform(attr_Position); }";
    let fragment = |body: &str| {
        format!(
            "#version 330\n#pragma tdm_include \"lib/tint.glsl\"\n\
             out vec4 color;\nvoid main() {{ {body} }}"
        )
    };
    let tint = |color: &str| format!("const vec4 TINT = vec4({color}, 1);");
    let game = folder(&[
        ("darkmod.txt", b""),
        ("materials/a.mtr", b"m { { program p } }"),
    ]);
    let root = game.path();
    write(root, "glprogs/p.vs", vertex);
    write(root, "glprogs/p.fs", fragment("color = TINT;"));
    write(root, "glprogs/lib/tint.glsl", tint("1, 0, 0"));
    let display = Display::start();
    let _window = Process::start(display.host(idmtr(["view"]).arg(root)));
    display.expect([255, 0, 0]);

    write(root, "glprogs/p.fs", fragment("color = TINT.bgra;"));
    display.expect([0, 0, 255]);
    write(root, "glprogs/lib/tint.glsl", tint("1, 1, 0"));
    display.expect([0, 255, 255]);

    write(root, "glprogs/lib/tint.glsl", tint("oops"));
    display.expect_title("m (stale) - ");
    display.expect([0, 255, 255]);
    write(root, "glprogs/lib/tint.glsl", tint("0, 1, 0"));
    display.expect([0, 255, 0]);

    write(
        root,
        "glprogs/p.fs",
        fragment("while (true) color = 1 - TINT;"),
    );
    display.expect([255, 0, 255]);
}

#[test]
fn screenshots_never_overwrite_and_a_saved_scene_reproduces_them() {
    let display = Display::start();
    let mut view = idmtr(["view", "--paused", "gallery/chrome"]);
    let _window = Process::start(display.host(&mut view));
    let is_drawn = |seen: &[u8; 3]| seen.iter().any(|&channel| channel > 60);
    eventually(|| display.pixel(Display::SUBJECT), is_drawn);

    display.press("F12");
    display.expect_saved(1, "png");
    display.press("F12");
    display.expect_saved(2, "png");
    display.press("ctrl+s");
    display.expect_saved(1, "toml");

    let home = display.home.path();
    let screenshot = picture(&display.saved("png")[0]);
    let mut render = idmtr(["render", "-o", "again.png", "--scene"]);
    run(render.arg(&display.saved("toml")[0]).current_dir(home));
    assert_eq!(
        mismatch(&screenshot, &picture(&home.join("again.png"))),
        None
    );

    // It survives being made tiny, and hidden.
    display.xdotool(
        "windowsize --sync %1 1 1 windowunmap --sync %1 windowmap --sync %1 \
         windowsize --sync %1 1280 720",
    );
    display.press("F12");
    display.expect_saved(4, "png");
}

/// Starts `view` on a green material, and waits for that.
pub fn show_green(display: &Display, view: &mut Command) -> Process {
    let root = display.home.path().join("game");
    write(
        &root,
        "materials/a.mtr",
        "m { { map _white\ncolor 0, 1, 0, 1 } }",
    );
    let window = Process::start(display.host(view.arg(root)));
    display.expect([0, 255, 0]);
    window
}

#[track_caller]
pub fn expect_clean_exit(window: &mut Process) {
    let status = || window.0.try_wait().unwrap();
    eventually(status, |status| {
        status.is_some_and(|status| status.success())
    });
}

fn without_vulkan(command: &mut Command) -> &mut Command {
    command
        .env("VK_DRIVER_FILES", "none.json")
        .env("VK_ICD_FILENAMES", "none.json")
}

#[test]
fn without_vulkan_it_draws_with_opengl_and_quits_when_asked() {
    let display = Display::start();
    let mut window = show_green(&display, without_vulkan(&mut idmtr(["view"])));
    display.press("ctrl+q");
    expect_clean_exit(&mut window);
}

#[test]
fn it_ends_with_the_editor_that_it_follows() {
    let display = Display::start();
    let mut view = idmtr(["view", "--follow-stdin"]);
    let mut window = show_green(&display, view.stdin(Stdio::piped()));
    drop(window.0.stdin.take());
    expect_clean_exit(&mut window);
}

#[test]
fn without_a_display_it_says_to_use_render() {
    let mut view = idmtr(["view"]);
    view.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    Outcome::of(&mut view).is(1, &["no display", "idmtr render"]);
}

#[test]
fn without_a_driver_it_says_what_to_install() {
    let display = Display::start();
    let mut view = idmtr(["view"]);
    without_vulkan(&mut view).env("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json");
    Outcome::of(display.host(&mut view)).is(1, &["no graphics driver", "install"]);
}

#[test]
#[cfg(target_os = "linux")]
fn without_xkbcommon_it_says_what_to_install() {
    // An empty file ahead of the real library makes loading that fail.
    let libraries = folder(&[("libxkbcommon-x11.so", b""), ("libxkbcommon-x11.so.0", b"")]);
    let display = Display::start();
    let mut view = idmtr(["view"]);
    view.env("LD_LIBRARY_PATH", libraries.path());
    Outcome::of(display.host(&mut view)).is(1, &["needs libxkbcommon-x11"]);
}

#[test]
fn it_follows_a_particle_through_a_bad_save() {
    let puff = |color: &str| {
        format!(
            "particle puff {{ {{ material flat\ncount 1\ntime 100\nsize 20\nspeed 0\ngravity 0
            distribution rect 0 0 0\nfadeIn 0\nfadeOut 0\ncolor {color} 1\n}} }}"
        )
    };
    let game = folder(&[("materials/a.mtr", b"flat { { map _white\nvertexColor } }")]);
    let root = game.path();
    write(root, "particles/a.prt", puff("1 0 0"));
    let display = Display::start();
    let mut view = idmtr(["view", "--dialect", "prey"]);
    let _window = Process::start(display.host(view.arg(root.join("particles/a.prt"))));
    display.expect([255, 0, 0]);
    display.expect_title("puff.prt - ");

    write(root, "particles/a.prt", puff("0 0 1"));
    display.expect([0, 0, 255]);
    write(root, "particles/a.prt", puff("oops"));
    display.expect_title("puff.prt (stale) - ");
    display.expect([0, 0, 255]);
    write(root, "particles/a.prt", puff("1 1 0"));
    display.expect([255, 255, 0]);

    write(
        root,
        "materials/a.mtr",
        "flat { { map _white\ncolor 0, 1, 0, 1 } }",
    );
    display.expect([0, 255, 0]);
    display.expect_title("puff.prt - ");
}

#[test]
fn it_follows_a_gui_and_its_include_through_a_bad_save() {
    let screen = |color: &str| {
        format!("#include \"guis/colors.inc\"\nwindowDef all {{ rect 0, 0, 640, 480\n{color} }}")
    };
    let game = folder(&[
        ("materials/a.mtr", b""),
        ("guis/colors.inc", b"#define ALARM 1, 0, 0, 1\n"),
    ]);
    let root = game.path();
    write(root, "guis/a.gui", screen("backcolor 0, 0, 1, 1"));
    let display = Display::start();
    let _window = Process::start(display.host(idmtr(["view"]).arg(root.join("guis/a.gui"))));
    display.expect([0, 0, 255]);

    write(root, "guis/a.gui", screen("backcolor ALARM"));
    display.expect([255, 0, 0]);
    write(root, "guis/colors.inc", "#define ALARM 1, 1, 0, 1\n");
    display.expect([255, 255, 0]);
    write(root, "guis/a.gui", screen("backcolor 1, 1"));
    display.expect_title("guis/a.gui (stale) - ");
    display.expect([255, 255, 0]);
    write(root, "guis/a.gui", screen("backcolor 0, 1, 0, 1"));
    display.expect([0, 255, 0]);
}

/// A map with a start that faces +X, and for each material a wall 100 units ahead whose side
/// reaches from one Y to another. Each is an entity that is named after its material.
fn map_of(walls: &[(&str, i32, i32)]) -> String {
    let mut text = "Version 2\n{\n\"classname\" \"worldspawn\"\n}\n\
        {\n\"classname\" \"info_player_start\"\n\"origin\" \"0 0 0\"\n}\n"
        .to_owned();
    for (material, right, left) in walls {
        text += &format!(
            "{{\n\"classname\" \"func_static\"\n\"name\" \"{material}\"\n\
             \"model\" \"{material}\"\n{{ brushDef3 {{\n"
        );
        let sides = format!("0 -1 0 {right},0 1 0 {}", -left);
        let others = ["-1 0 0 100", "1 0 0 -108", "0 0 -1 -200", "0 0 1 -300"];
        for plane in sides.split(',').chain(others) {
            text += &format!("( {plane} ) ( ( 1 0 0 ) ( 0 1 0 ) ) \"{material}\" 0 0 0\n");
        }
        text += "} }\n}\n";
    }
    text
}

/// The materials `ahead`, which is red, and `aside`.
fn two_materials(color_aside: &str) -> String {
    format!(
        "ahead {{ {{ map _white\ncolor 1, 0, 0, 1 }} }}\n\
         aside {{ {{ map _white\ncolor {color_aside}, 1 }} }}"
    )
}

/// A point of the window's picture that shows the wall of `aside`.
const ASIDE: [i16; 2] = [800, 270];

/// Starts `view` on a map with a red wall ahead and a blue one to the right, and waits for those.
fn show_two_walls(display: &Display, root: &std::path::Path) -> Process {
    write(root, "materials/a.mtr", two_materials("0, 0, 1"));
    let map = map_of(&[("ahead", -40, 300), ("aside", -300, -40)]);
    write(root, "maps/x.map", map);
    let window = Process::start(display.host(idmtr(["view"]).arg(root.join("maps/x.map"))));
    display.expect([255, 0, 0]);
    eventually(|| display.pixel(ASIDE), |seen| *seen == [0, 0, 255]);
    window
}

#[test]
fn a_click_on_a_wall_selects_its_material_whose_save_then_shows() {
    let game = folder(&[]);
    let display = Display::start();
    let _window = show_two_walls(&display, game.path());
    display.expect_title("ahead - maps/x - ");

    let [x, y] = ASIDE;
    display.xdotool(&format!("mousemove --window %1 {x} {y} click --window 0 1"));
    display.expect_title("aside - maps/x - ");
    write(game.path(), "materials/a.mtr", two_materials("0, 1, 0"));
    eventually(|| display.pixel(ASIDE), |seen| *seen == [0, 255, 0]);
    display.expect([255, 0, 0]);

    // A broken material costs only itself.
    let broken = two_materials("oops").replace("1, 0, 0", "1, 1, 0");
    write(game.path(), "materials/a.mtr", broken);
    display.expect([255, 255, 0]);
}

#[test]
fn a_broken_map_keeps_the_last_good_one_and_a_moved_wall_shows() {
    let game = folder(&[]);
    let root = game.path();
    let display = Display::start();
    let _window = show_two_walls(&display, root);

    let moved = map_of(&[("aside", -40, 300), ("ahead", -300, -40)]);
    write(root, "maps/x.map", &moved[..moved.len() / 2]);
    display.expect_title("ahead (stale) - ");
    display.expect([255, 0, 0]);
    write(root, "materials/a.mtr", two_materials("0, 1, 0"));
    eventually(|| display.pixel(ASIDE), |seen| *seen == [0, 255, 0]);

    write(root, "maps/x.map", moved);
    display.expect([0, 255, 0]);
    eventually(|| display.pixel(ASIDE), |seen| *seen == [255, 0, 0]);
}

#[test]
fn a_scene_saved_in_a_map_reproduces_its_screenshot() {
    let game = folder(&[]);
    let display = Display::start();
    let _window = show_two_walls(&display, game.path());
    display.press("F12 ctrl+s");
    display.expect_saved(1, "png");
    display.expect_saved(1, "toml");

    let screenshot = picture(&display.saved("png")[0]);
    let mut render = idmtr(["render", "-o", "again.png", "--scene"]);
    run(render
        .arg(&display.saved("toml")[0])
        .current_dir(game.path()));
    let again = picture(&game.path().join("again.png"));
    assert_eq!(mismatch(&screenshot, &again), None);
}

#[test]
fn render_draws_a_map_from_its_start_and_reads_only_what_is_seen() {
    let game = folder(&[]);
    let root = game.path();
    let materials = two_materials("0, 0, 1") + "\nfar { { map textures/absent } }";
    write(root, "materials/a.mtr", materials);
    let map = map_of(&[("ahead", -300, 300), ("far", 5000, 5100)]);
    write(root, "maps/x.map", &map);
    let outcome = run_in(&game, "render --map maps/x --size 8 -o a.png");
    let outcome = outcome.is(0, &["lacks lights"]);
    assert!(!outcome.text.contains("absent"), "{}", outcome.text);
    assert_eq!(picture(&root.join("a.png")).bytes()[..3], [255, 0, 0]);

    run_in(&game, "render --map maps/y.map -o b.png").is(1, &["cannot find the map"]);
    write(root, "maps/x.map", &map[..map.len() / 2]);
    run_in(&game, "render --map maps/x.map -o b.png").is(1, &["maps/x.map:"]);
}

#[test]
fn a_wall_of_an_absent_material_is_grey_only_if_the_scene_asks() {
    let scene = "map = \"maps/x\"\nsize = [8, 8]\n[camera]\nposition = [0, 0, 0]\n\
        target = [1, 0, 0]\n[[light]]\n";
    let game = folder(&[("materials/a.mtr", b""), ("s.toml", scene.as_bytes())]);
    write(game.path(), "maps/x.map", map_of(&[("stone", -300, 300)]));
    let red = |name: &str| picture(&game.path().join(name)).bytes()[0];

    run_in(&game, "render --map maps/x --size 8 -o a.png").is(0, &["`stone`", "stands in"]);
    assert!(red("a.png") > 0);
    run_in(&game, "render --scene s.toml -o b.png").is(0, &["cannot find the image `stone`"]);
    assert_eq!(red("b.png"), 0);
}
