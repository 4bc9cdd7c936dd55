//! The commands, as users type them.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::display::Process;
use crate::support::*;

/// Whether a command succeeds, and all that it prints.
pub fn outcome(command: &mut Command) -> (bool, String) {
    let output = command.output().unwrap();
    assert!(
        matches!(output.status.code(), Some(0..=2)),
        "{command:?}: {output:?}"
    );
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
    )
}

pub fn within(game: &tempfile::TempDir, line: &str) -> (bool, String) {
    outcome(idmtr(line.split(' ')).current_dir(game.path()))
}

#[test]
fn new_makes_a_clean_game_and_overwrites_nothing() {
    let parent = folder(&[]);
    assert!(within(&parent, "new game").0 && within(&parent, "check game --deny warnings").0);
    write(parent.path(), "game/materials/gallery_surfaces.mtr", "mine");
    assert!(!within(&parent, "new game").0);
    assert_eq!(
        std::fs::read(parent.path().join("game/materials/gallery_surfaces.mtr")).unwrap(),
        b"mine"
    );
}

#[test]
fn levels_come_from_options_and_from_idmtr_toml() {
    let game = folder(&[(
        "materials/a.mtr",
        b"m { { map _white\nrgb time - 1 - 2\n} }",
    )]);
    let passes = |line| within(&game, line).0;
    assert_eq!(
        [
            "check",
            "check --deny warnings",
            "check --deny warnings --allow grouping"
        ]
        .map(passes),
        [true, false, true]
    );
    write(game.path(), "idmtr.toml", "[lints]\ngrouping = \"deny\"");
    assert!(!passes("check"));
    write(
        game.path(),
        "glprogs/a.fp",
        "!!ARBfp1.0 TEMP t; MOV result.color, t; END",
    );
    write(
        game.path(),
        "idmtr.toml",
        "[lints]\nunwritten-read = \"deny\"",
    );
    assert!(!passes("check glprogs/a.fp"));
    write(
        game.path(),
        "idmtr.toml",
        "dialect = \"darkmod\"\n[lints]\ngrouping = \"allow\"",
    );
    assert!(within(&game, "explain m").1.contains("The Dark Mod"));
}

#[test]
fn a_base_supplies_what_is_missing_and_is_not_reported() {
    let games = folder(&[
        ("one/mod/materials/a.mtr", b"mine { diffusemap stock/wall }"),
        ("two/game/materials/b.mtr", b"broken { nonsense }"),
        ("two/game/stock/wall.tga", &tga([9; 4])),
    ]);
    let (passes, report) = within(&games, "check one/mod");
    assert!(
        !passes && report.contains("--base") && !report.contains("a.mtr"),
        "{report}"
    );
    assert!(
        within(&games, "check one/mod --format short")
            .1
            .contains("a.mtr:1:19: error[missing-image]")
    );
    assert!(within(&games, "check one/mod --base two/game").0);
    write(
        games.path(),
        "one/mod/idmtr.toml",
        "base = \"../../two/game\"",
    );
    let (passes, report) = within(&games, "check one/mod");
    assert!(
        passes && report.contains("two/game (idmtr.toml names it"),
        "{report}"
    );
}

#[test]
fn a_games_text_stays_text() {
    let game = folder(&[(
        "materials/a.mtr",
        b"m { \"\\n::error ::x\x1b[2J%\" }\n\"\x1b]0;t\x07\" { no }",
    )]);
    for line in [
        "check",
        "check --format short",
        "check --format json",
        "check --format github",
        "explain m",
        "dump",
    ] {
        let report = within(&game, line).1;
        assert!(
            !report.contains(['\x1b', '\x07']) && !report.contains("\n::error ::x"),
            "{line}: {report:?}"
        );
    }
}

#[test]
fn explain_gives_the_reasons() {
    let game = folder(&[
        ("materials/a.mtr", b"m { diffusemap t/gone }"),
        ("materials/b.mtr", b"m { }"),
    ]);
    let report = within(&game, "explain m").1;
    assert!(
        ["a.mtr:1", "b.mtr:1", "implicit", "t/gone.tga", "opaque"]
            .iter()
            .all(|part| report.contains(part)),
        "{report}"
    );
}

#[test]
fn explain_spots_a_height_image_used_as_a_normal_map() {
    let game = folder(&[
        (
            "materials/a.mtr",
            b"bad { bumpmap h }\ngood { bumpmap heightmap(h, 2) }",
        ),
        ("h.tga", &tga([90; 4])),
    ]);
    assert_eq!(
        ["explain bad", "explain good"].map(|line| within(&game, line).1.contains("no normal map")),
        [true, false]
    );
}

#[test]
fn render_makes_stills_animations_and_sheets() {
    let out = folder(&[]);
    for target in [
        "a.png --until 0.1 --fps 20",
        "a.gif --until 0.1",
        "f_##.png --until 0.1 --fps 20",
        "still.png",
    ] {
        assert!(
            within(
                &out,
                &format!("render gallery/lava --size 32x24 -o {target}")
            )
            .0
        );
    }
    let [first, second] = ["f_00.png", "f_01.png"].map(|name| picture(&out.path().join(name)));
    assert!(first.bytes() != second.bytes() && (first.width(), first.height()) == (32, 24));
    assert!(
        std::fs::read(out.path().join("a.png"))
            .unwrap()
            .windows(4)
            .any(|chunk| chunk == b"acTL")
    );
    assert!(within(&out, "render --sheet gallery/f* --size 40 -o sheet.png").0);
    assert!(picture(&out.path().join("sheet.png")).width() > 80);
}

#[test]
fn render_watch_follows_saves() {
    let game = folder(&[("materials/a.mtr", b"m { { map _white\nrgb 0.2 } }")]);
    let _watch = Process(
        idmtr("render m --watch --size 16 -o out.png".split(' '))
            .current_dir(game.path())
            .spawn()
            .unwrap(),
    );
    let centre = || {
        image::open(game.path().join("out.png"))
            .ok()
            .map(|picture| picture.into_rgb8().get_pixel(8, 8).0)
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
    let scene =
        b"size = [16, 16]\n[camera]\nposition = [0, -30, 0]\n[[object]]\nmesh = \"a.obj\"\nmaterial = \"_white\"";
    let here = folder(&[("s.toml", scene)]);
    let mut render = idmtr("render --scene s.toml --watch -o out.png".split(' '));
    let mut watch = Process(
        render
            .current_dir(here.path())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let mut lines = BufReader::new(watch.0.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("a.obj")));
    write(here.path(), "a.obj", crate::media::OBJ);
    eventually(|| here.path().join("out.png").exists(), |&exists| exists);
}

#[test]
fn no_command_overwrites_an_input_or_leaves_a_partial_file() {
    let (png, program) = (
        encoded([8, 8], [9; 4], image::ImageFormat::Png),
        b"!!ARBfp1.0 MOV result.color, 1; END",
    );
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
        assert!(!within(&game, line).0, "{line}");
    }
    assert_eq!(
        [
            std::fs::read(game.path().join("t/a.png")).unwrap(),
            std::fs::read(game.path().join("a.fp")).unwrap()
        ],
        [png, program.into()]
    );
    assert_eq!(
        ["", "t"].map(|name| std::fs::read_dir(game.path().join(name)).unwrap().count()),
        [3, 2]
    );
}

#[cfg(unix)]
#[test]
fn a_command_that_is_interrupted_as_it_writes_leaves_nothing_half_done() {
    let materials: String = (0..20_000)
        .map(|number| format!("material{number} {{ }}\n"))
        .collect();
    let game = folder(&[("materials/a.mtr", materials.as_bytes())]);
    for signal in ["INT", "TERM", "HUP"] {
        let out = folder(&[]);
        let mut command = idmtr(["export", "--format", "gltf", "-o"]);
        let mut export = Process(
            command
                .arg(out.path())
                .current_dir(game.path())
                .spawn()
                .unwrap(),
        );
        let count = || std::fs::read_dir(out.path()).unwrap().count();
        eventually(count, |&count| count > 0);
        run(Command::new("sh").args(["-c", &format!("kill -{signal} {}", export.0.id())]));
        export.0.wait().unwrap();
        // If the signal came only as the files were being moved, all are there.
        assert!(matches!(count(), 0 | 40_000), "{signal}: {}", count());
    }
}

#[test]
fn names_in_a_game_stay_inside_it() {
    let source = b"../../up { { map ../secret } }\nb { { map \"..\\secret\" } }";
    let parent = folder(&[
        ("game/materials/a.mtr", source),
        ("secret.tga", &tga([9; 4])),
    ]);
    let absolute = parent.path().join("secret.tga");
    for program in [
        "../secret",
        "materials/../../secret",
        &format!("\"{}\"", absolute.display()),
    ] {
        assert!(
            !outcome(
                idmtr(["image", program, "--game", "game", "-o", "x.png"])
                    .current_dir(parent.path())
            )
            .0
        );
    }
    for format in ["json", "gltf"] {
        within(
            &parent,
            &format!("export --game game --format {format} -o deep/er/out"),
        );
    }
    let written = walkdir::WalkDir::new(parent.path())
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    let (inside, others): (Vec<_>, Vec<_>) =
        written.partition(|entry| entry.path().starts_with(parent.path().join("deep/er/out")));
    assert!(
        inside.len() >= 2 && others.len() == 2,
        "{inside:?} {others:?}"
    );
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
    let link = |name: &str, target: &str| {
        std::os::unix::fs::symlink(
            parent.path().join(target),
            parent.path().join("game").join(name),
        )
        .unwrap()
    };
    let assert_refused = |words: &str, times: usize| {
        let (passes, report) = within(&parent, "check game --format short");
        assert!(
            !passes && report.matches(words).count() >= times && !report.contains("password"),
            "{report}"
        );
    };
    link("wall.tga", "home/art.tga");
    assert!(within(&parent, "image wall --game game -o wall.png").0);
    link("materials/b.mtr", "home/key");
    link("materials/c.mtr", "game/.git/config");
    link("glprogs", "home");
    assert_refused("a link leads out of the game", 3);
    link("idmtr.toml", "home/key");
    assert_refused("a file of another name", 1);
    std::fs::remove_file(parent.path().join("game/idmtr.toml")).unwrap();
    write(parent.path(), "game/idmtr.toml", "base = \"../home\"");
    assert_refused("no game is there", 1);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    // The output is more than a pipe holds, so the command cannot finish before the pipe closes.
    let materials: String = (0..5000)
        .map(|number| format!("m{number} {{ }}\n"))
        .collect();
    let game = folder(&[("materials/a.mtr", materials.as_bytes())]);
    let mut dump = idmtr(["dump"])
        .arg(game.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(dump.stdout.take());
    let output = dump.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn completions_name_the_commands() {
    assert!(run(&mut idmtr(["completions", "bash"])).contains("explain"));
}
