//! The real window on a virtual screen, judged by its pixels.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::display::{Display, Process};
use crate::support::*;

impl Display {
    /// Runs xdotool on the preview window, and returns what it prints.
    fn xdotool(&self, words: &str) -> String {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(["search", "--name", "idmtr"]);
        xdotool.args(words.split(' '));
        let output = self.host(&mut xdotool).output().expect("xdotool is needed");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn press(&self, keys: &str) {
        self.xdotool(&format!("windowfocus --sync key --window 0 {keys}"));
    }

    /// Waits until the subject has this colour.
    #[track_caller]
    pub fn expect(&self, color: [u8; 3]) {
        eventually(|| self.pixel(Self::SUBJECT), |seen| *seen == color);
    }

    #[track_caller]
    fn expect_title(&self, start: &str) {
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
fn show_green(display: &Display, view: &mut Command) -> Process {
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
fn expect_clean_exit(window: &mut Process) {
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
