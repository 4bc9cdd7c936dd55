//! The commands, as users type them.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use crate::display::Process;
use crate::support::*;

fn entry_count(folder: impl AsRef<Path>) -> usize {
    std::fs::read_dir(folder).unwrap().count()
}

/// A game of so many empty materials.
fn large_game(count: usize) -> tempfile::TempDir {
    let materials: String = (0..count)
        .map(|number| format!("material{number} {{ }}\n"))
        .collect();
    folder(&[("materials/a.mtr", materials.as_bytes())])
}

#[test]
fn new_makes_a_clean_game_and_overwrites_nothing() {
    let parent = folder(&[]);
    run_in(&parent, "new game").is(0, &[]);
    run_in(&parent, "check game --deny warnings").is(0, &[]);
    let edited = parent.path().join("game/materials/gallery_surfaces.mtr");
    std::fs::write(&edited, "mine").unwrap();
    run_in(&parent, "new game").is(1, &["not an empty folder"]);
    assert_eq!(std::fs::read(edited).unwrap(), b"mine");
}

#[test]
fn levels_come_from_options_and_from_idmtr_toml() {
    let game = folder(&[(
        "materials/a.mtr",
        b"m { { map _white\nrgb time - 1 - 2\n} }",
    )]);
    let configure = |text: &str| write(game.path(), "idmtr.toml", text);
    run_in(&game, "check").is(0, &[]);
    run_in(&game, "check --deny warnings").is(1, &[]);
    run_in(&game, "check --deny warnings --allow grouping").is(0, &[]);
    configure("[lints]\ngrouping = \"deny\"");
    run_in(&game, "check").is(1, &["error[grouping]"]);

    write(
        game.path(),
        "glprogs/a.fp",
        "!!ARBfp1.0 TEMP t; MOV result.color, t; END",
    );
    configure("[lints]\nunwritten-read = \"deny\"");
    run_in(&game, "check glprogs/a.fp").is(1, &["error[unwritten-read]"]);
    configure("dialect = \"darkmod\"\n[lints]\ngrouping = \"allow\"");
    run_in(&game, "explain m").is(0, &["The Dark Mod"]);
}

#[test]
fn a_base_supplies_what_is_missing_and_is_not_reported() {
    let games = folder(&[
        ("one/mod/materials/a.mtr", b"mine { diffusemap stock/wall }"),
        ("two/game/materials/b.mtr", b"broken { nonsense }"),
        ("two/game/stock/wall.tga", &tga([9; 4])),
    ]);
    run_in(&games, "check one/mod")
        .is(1, &["--base"])
        .lacks("a.mtr");
    run_in(&games, "check one/mod --format short").is(1, &["a.mtr:1:19: error[missing-image]"]);
    run_in(&games, "check one/mod --base two/game").is(0, &[]);
    write(
        games.path(),
        "one/mod/idmtr.toml",
        "base = \"../../two/game\"",
    );
    run_in(&games, "check one/mod").is(0, &["two/game (idmtr.toml names it"]);
}

#[test]
fn a_games_text_stays_text() {
    let text = b"m { \"\\n::error ::x\x1b[2J%\" }\n\"\x1b]0;t\x07\" { no }";
    let game = folder(&[("materials/a.mtr", text)]);
    for (line, status) in [
        ("check", 1),
        ("check --format short", 1),
        ("check --format json", 1),
        ("check --format github", 1),
        ("explain m", 0),
        ("dump", 0),
    ] {
        let outcome = run_in(&game, line).is(status, &[]);
        outcome.lacks("\x1b").lacks("\x07").lacks("\n::error ::x");
    }
}

#[test]
fn explain_gives_the_reasons() {
    let game = folder(&[
        ("materials/a.mtr", b"m { diffusemap t/gone }"),
        ("materials/b.mtr", b"m { }"),
    ]);
    let reasons = ["a.mtr:1", "b.mtr:1", "implicit", "t/gone.tga", "opaque"];
    run_in(&game, "explain m").is(0, &reasons);
}

#[test]
fn explain_spots_a_height_image_used_as_a_normal_map() {
    let text = b"bad { bumpmap h }\ngood { bumpmap heightmap(h, 2) }";
    let game = folder(&[("materials/a.mtr", text), ("h.tga", &tga([90; 4]))]);
    run_in(&game, "explain bad").is(0, &["no normal map"]);
    run_in(&game, "explain good")
        .is(0, &[])
        .lacks("no normal map");
}

#[test]
fn render_makes_stills_animations_and_sheets() {
    /// The chunk that makes a PNG an APNG.
    const ANIMATION_CONTROL: &[u8] = b"acTL";

    let out = folder(&[]);
    for target in [
        "a.png --until 0.1 --fps 20",
        "a.gif --until 0.1",
        "f_##.png --until 0.1 --fps 20",
        "still.png",
    ] {
        run_in(
            &out,
            &format!("render gallery/lava --size 32x24 -o {target}"),
        )
        .is(0, &[]);
    }
    let first = picture(&out.path().join("f_00.png"));
    let second = picture(&out.path().join("f_01.png"));
    assert_ne!(first.bytes(), second.bytes());
    assert_eq!(first.size(), idmtr::image::Size::new(32, 24));
    let apng = std::fs::read(out.path().join("a.png")).unwrap();
    assert!(memchr::memmem::find(&apng, ANIMATION_CONTROL).is_some());

    run_in(&out, "render --sheet gallery/f* --size 40 -o sheet.png").is(0, &[]);
    assert!(picture(&out.path().join("sheet.png")).width() > 80);
}

#[test]
fn render_watch_follows_saves() {
    let game = folder(&[("materials/a.mtr", b"m { { map _white\nrgb 0.2 } }")]);
    let mut render = idmtr("render m --watch --size 16 -o out.png".split(' '));
    let _watch = Process::start(render.current_dir(&game));
    let centre = || {
        let picture = image::open(game.path().join("out.png")).ok()?;
        Some(picture.into_rgb8().get_pixel(8, 8).0)
    };
    eventually(centre, |seen| *seen == Some([51; 3]));
    write(
        game.path(),
        "materials/a.mtr",
        "m { { map _white\nrgb 0.4 } }",
    );
    eventually(centre, |seen| *seen == Some([102; 3]));
}

#[test]
fn render_watch_waits_for_a_mesh_that_is_missing() {
    let scene = b"size = [16, 16]\n\
        [camera]\nposition = [0, -30, 0]\n\
        [[object]]\nmesh = \"a.obj\"\nmaterial = \"_white\"";
    let here = folder(&[("s.toml", scene)]);
    let mut render = idmtr("render --scene s.toml --watch -o out.png".split(' '));
    let mut watch = Process::start(render.current_dir(&here).stderr(Stdio::piped()));
    let mut lines = BufReader::new(watch.0.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("a.obj")));
    write(here.path(), "a.obj", crate::media::OBJ);
    eventually(|| here.path().join("out.png").exists(), |&exists| exists);
}

#[test]
fn no_command_overwrites_an_input_or_leaves_a_partial_file() {
    let png = encoded([8, 8], [9; 4], image::ImageFormat::Png);
    let program = b"!!ARBfp1.0 MOV result.color, 1; END";
    let materials = b"m { { map t/a.png } }\nn { { map t/1.png } }";
    let game = folder(&[
        ("materials/a.mtr", materials),
        ("t/a.png", &png),
        ("t/1.png", &png),
        ("a.fp", program),
    ]);
    for line in [
        "image invertColor(t/a.png) --dialect rbdoom -o t/a.png",
        "render m --dialect rbdoom -o t/a.png",
        "render --sheet m --size 16 --dialect rbdoom -o t/a.png",
        "render n --size 16 --until 0.1 --dialect rbdoom -o t/#.png",
        "shader a.fp --to wgsl -o a.fp",
        "image t/gone -o b.png",
    ] {
        run_in(&game, line).is(1, &[]);
    }
    let root = game.path();
    assert_eq!(std::fs::read(root.join("t/a.png")).unwrap(), png);
    assert_eq!(std::fs::read(root.join("a.fp")).unwrap(), program);
    assert_eq!(entry_count(root), 3);
    assert_eq!(entry_count(root.join("t")), 2);
}

#[cfg(unix)]
#[test]
fn a_command_that_is_interrupted_as_it_writes_leaves_nothing_half_done() {
    const MATERIALS: usize = 20_000;
    /// Each material gets a `.gltf` and a `.bin`.
    const ALL_FILES: usize = 2 * MATERIALS;

    let game = large_game(MATERIALS);
    for signal in ["INT", "TERM", "HUP"] {
        let out = folder(&[]);
        let mut command = idmtr(["export", "--format", "gltf", "-o"]);
        let mut export = Process::start(command.arg(out.path()).current_dir(&game));
        eventually(|| entry_count(&out), |&count| count > 0);
        let kill = format!("kill -{signal} {}", export.0.id());
        run(std::process::Command::new("sh").args(["-c", &kill]));
        export.0.wait().unwrap();
        // If the signal came only as the files were being moved, all are there.
        let count = entry_count(&out);
        assert!(matches!(count, 0 | ALL_FILES), "{signal}: {count}");
    }
}

#[test]
fn names_in_a_game_stay_inside_it() {
    let source = b"../../up { { map ../secret } }\nb { { map \"..\\secret\" } }";
    let parent = folder(&[
        ("game/materials/a.mtr", source),
        ("secret.tga", &tga([9; 4])),
    ]);
    let absolute = format!("\"{}\"", parent.path().join("secret.tga").display());
    for program in ["../secret", "materials/../../secret", &absolute] {
        let mut image = idmtr(["image", program, "--game", "game", "-o", "x.png"]);
        Outcome::of(image.current_dir(&parent)).is(1, &[]);
    }
    for format in ["json", "gltf"] {
        let line = format!("export --game game --format {format} -o deep/er/out");
        run_in(&parent, &line).is(0, &[]);
    }

    let output = parent.path().join("deep/er/out");
    let (exported, others): (Vec<_>, Vec<_>) = walkdir::WalkDir::new(&parent)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
        .partition(|entry| entry.path().starts_with(&output));
    assert!(exported.len() >= 2, "{exported:?}");
    assert_eq!(others.len(), 2, "{others:?}");
}

#[cfg(unix)]
#[test]
fn a_mods_links_and_settings_lead_to_game_files_only() {
    let parent = folder(&[
        (
            "game/materials/a.mtr",
            b"m { diffusemap wall\n{ program key } }",
        ),
        ("game/.git/config", b"password {"),
        ("home/key", b"!!ARBvp1.0 password"),
        ("home/art.tga", &tga([9; 4])),
    ]);
    let game = parent.path().join("game");
    let link = |name: &str, target: &str| {
        std::os::unix::fs::symlink(parent.path().join(target), game.join(name)).unwrap();
    };
    let assert_refused = |words: &str, times: usize| {
        let outcome = run_in(&parent, "check game --format short").is(1, &[]);
        let report = outcome.lacks("password").text;
        assert!(report.matches(words).count() >= times, "{report}");
    };
    link("wall.tga", "home/art.tga");
    run_in(&parent, "image wall --game game -o wall.png").is(0, &[]);

    link("materials/b.mtr", "home/key");
    link("materials/c.mtr", "game/.git/config");
    link("glprogs", "home");
    assert_refused("a link leads out of the game", 3);

    link("idmtr.toml", "home/key");
    assert_refused("a file of another name", 1);
    std::fs::remove_file(game.join("idmtr.toml")).unwrap();
    write(&game, "idmtr.toml", "base = \"../home\"");
    assert_refused("no game is there", 1);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    // The output is more than a pipe holds, so the command cannot finish before the pipe closes.
    let game = large_game(5000);
    let mut dump = idmtr(["dump"])
        .arg(game.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(dump.stdout.take());
    let output = dump.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_closed_pipe_leaves_the_verdict_of_check() {
    let game = folder(&[("materials/a.mtr", b"a { { map textures/missing } }")]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut check = idmtr(["check"]);
    let output = check.arg(game.path()).stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
}

#[test]
fn completions_name_the_commands() {
    assert!(run(&mut idmtr(["completions", "bash"])).contains("explain"));
}

#[test]
fn explain_keeps_the_capitals_of_a_name() {
    let game = folder(&[("materials/a.mtr", b"lights/roundLamp { { map _white } }")]);
    run_in(&game, "explain lights/roundlamp").is(0, &["lights/roundLamp (Doom 3)"]);
}

#[test]
fn the_verbose_version_names_the_adapter_or_says_that_there_is_none() {
    let version = concat!("idmtr ", env!("CARGO_PKG_VERSION"), "\n");
    let plain = idmtr(["--version"]).output().unwrap();
    assert_eq!(plain.stdout, version.as_bytes());
    let mut verbose = idmtr(["--version", "--verbose"]);
    Outcome::of(&mut verbose).is(0, &[version, "system: ", "adapter: ", "driver: "]);
    Outcome::of(verbose.env("WGPU_BACKEND", "noop")).is(0, &["adapter: none: no graphics driver"]);
    Outcome::of(&mut idmtr(["--verbose"])).is(2, &["--version"]);
}

#[test]
fn a_back_end_without_a_driver_is_blamed_on_its_variable() {
    let out = folder(&[]);
    let mut render = idmtr(["render", "gallery/lava", "-o", "a.png"]);
    render.current_dir(&out).env("WGPU_BACKEND", "glide");
    Outcome::of(&mut render)
        .is(1, &["`WGPU_BACKEND=glide`", "unset"])
        .lacks("install");
}

#[test]
fn messages_list_each_thing_once_and_plainly() {
    let out = folder(&[]);
    run_in(&out, "render gallery/lava -o a.jpg").is(1, &["must end in .png, .apng or .gif"]);
    let stages = "one `alpha mask` stage; 2 `blend gl_dst_alpha, gl_one` stages; its animation";
    run_in(&out, "export gallery/lava --format gltf -o a.glb").is(0, &[stages]);
}
