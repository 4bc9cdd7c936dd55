//! "No problems found" means that everything was read.

use idmtr::material::CubeLayout;
use image::ImageFormat;

use crate::support::*;

const GOOD: &[u8] = b"good { { map _white } }";
const BAD: &[u8] = b"bad { nonsense }";

#[test]
fn a_file_that_hides_the_bases_names_what_is_lost() {
    let base = b"lights/round { } lights/square { }";
    let parent = folder(&[
        ("base/materials/lights.mtr", base),
        ("mod/materials/Lights.mtr", b"lights/round { noShadows }"),
    ]);
    let parts = [
        "warning[hidden-file]",
        "loses 1 declaration",
        "`lights/square`",
    ];
    run_in(&parent, "check mod").is(0, &parts);
    run_in(&parent, "explain lights/square --game mod").is(0, &["Not declared", "hides"]);
    let complete = "lights/round { noShadows } lights/square { }";
    write(parent.path(), "mod/materials/Lights.mtr", complete);
    assert_eq!(codes(&parent, "mod"), ["note hidden-file"]);
}

#[test]
fn material_files_that_the_game_never_reads_are_named() {
    let game = folder(&[
        ("materials/a.mtr", GOOD),
        ("materials/a.mtr.bak", GOOD),
        ("materials/barrel.mtr.txt", b"barrel { }"),
        ("materials/props/crate.mtr", b"crate { }"),
        ("materials/two..dots.mtr", b"dots { }"),
    ]);
    assert_eq!(codes(&game, "."), ["warning unread-file"; 3]);
    assert_eq!(codes(&game, ". --dialect quake4").len(), 2);
    run_in(&game, "explain crate").is(0, &["materials/props/crate.mtr"]);
}

#[test]
fn an_archive_that_is_left_out_is_named() {
    for (marker, dialect, is_read) in [
        ("addon.conf", "doom3", false),
        ("addon.conf", "quake4", false),
        ("binary.conf", "doom3", false),
        ("binary.conf", "darkmod", true),
    ] {
        let game = folder(&[("a.pk4", &pk4(&[(marker, b""), ("materials/b.mtr", BAD)]))]);
        let outcome =
            run_in(&game, &format!("check . --dialect {dialect}")).lacks("No problems found");
        if is_read {
            outcome.is(1, &["nonsense"]);
        } else {
            outcome.is(0, &["a.pk4", marker]);
        }
    }
    let materials = b"m { materialType rock }";
    let archive = pk4(&[("binary.conf", b""), ("materials/b.mtr", materials)]);
    let detected = folder(&[("a.pk4", &archive)]);
    run_in(&detected, "dump .").is(0, &["Quake 4", "\"m\""]);
}

#[test]
fn the_root_folder_of_an_archive_is_no_file() {
    use idmtr::Files;
    let mut archive = pk4(&[("@", b""), ("a.txt", b"")]);
    let in_directory = archive.iter().rposition(|&byte| byte == b'@').unwrap();
    archive[in_directory] = b'/';
    let game = folder(&[("a.pk4", &archive)]);
    let archive = idmtr::files::Archive::open(game.path().join("a.pk4")).unwrap();
    assert_eq!(archive.own_paths(), ["a.txt"]);
}

#[test]
fn a_changed_byte_in_an_archive_is_found() {
    let mut archive = pk4(&[("materials/a.mtr", b"m { { map _white\nrgb 0.25 } }")]);
    let at = archive
        .windows(4)
        .position(|bytes| bytes == b"0.25")
        .unwrap();
    archive[at + 2] = b'9';
    let game = folder(&[("a.pk4", &archive)]);
    assert_eq!(codes(&game, "."), ["error damaged-archive"]);
    run_in(&game, "dump .").is(0, &["0.95"]);
}

#[test]
fn quoted_names_that_are_not_utf8_stay_distinct() {
    let materials = b"\"l\xe9\" { noShadows } \"l\xe8\" { nonsolid }";
    let game = folder(&[("materials/a.mtr", materials)]);
    assert_eq!(codes(&game, "."), [""; 0]);
    let dump = run_in(&game, "dump .").text;
    assert_eq!(dump.matches("\"name\":\"l\u{fffd}\"").count(), 2);
}

#[test]
fn tables_and_skins_are_found_in_the_games_later_folders() {
    let game = folder(&[
        ("materials/a.mtr", b"m { { map _white\nrgb pulse[time] } }"),
        (
            "particles/p.prt",
            b"table pulse { { 0, 1 } } particle smoke { }",
        ),
        (
            "def/e.def",
            b"model walker { } export x { } skin red { a m }",
        ),
    ]);
    assert_eq!(codes(&game, "."), [""; 0]);
    run_in(&game, "dump . --skins").is(0, &["\"red\""]);
}

#[test]
fn a_mod_of_only_programs_or_only_images_is_checked() {
    let check_only = |path, bytes: &[u8]| run_in(folder(&[(path, bytes)]), "check .");
    let program = b"!!ARBvp1.0 OPTION ARB_position_invariant; END
        !!ARBfp1.0 MOV result.color, program.env[0]; END";
    check_only("glprogs/interaction.vfp", program).is(0, &["No problems found"]);
    check_only("glprogs/haze.vfp", b"!!ARBfp1.0 MOVE END").is(0, &["bad-program"]);
    check_only("textures/a.tga", &tga([9; 4])).is(0, &["No problems found"]);
    check_only("notes.txt", b"").is(1, &["holds no material files"]);
}

#[test]
fn shaders_and_videos_are_looked_for_in_every_dialect() {
    let materials = b"water { { program riple.vfp\nfragmentMap 0 _currentRender } }
        intro { { videoMap video/a.mp4 } }";
    let game = folder(&[
        ("darkmod.txt", b""),
        ("materials/a.mtr", materials),
        ("glprogs/ripple.vs", b""),
        ("glprogs/ripple.fs", b""),
    ]);
    run_in(&game, "check . --format short").is(1, &["glprogs/riple.vs", "video/a.mp4"]);
    run_in(&game, "check .").is(1, &["did you mean `ripple`?"]);

    let game = folder(&[
        ("materials/a.mtr", b"m { { glslProgram blur.glsl } }"),
        ("glprogs/blur.glslvp", b""),
    ]);
    run_in(&game, "check . --format short").is(1, &["glprogs/blur.glslfp"]);

    let game = folder(&[
        ("materials/a.mtr", b"m { { videoMap video/logo.roq } }"),
        ("video/logo.bik", b"BIK"),
    ]);
    assert_eq!(codes(&game, ". --dialect rbdoom"), ["note not-checked"]);
    assert_eq!(codes(&game, ". --dialect doom3")[0], "error missing-video");
}

#[test]
fn a_missing_image_is_reported_once_and_a_long_run_is_folded() {
    let uses: String = (0..30)
        .map(|number| format!("m{number} {{ {{ map gone\nrgb time - 1 - 2 }} }}\n"))
        .collect();
    let parent = folder(&[
        ("mod/materials/a.mtr", uses.as_bytes()),
        ("base/materials/b.mtr", GOOD),
    ]);
    let parts = [
        "also used at",
        "25 more like the first 5",
        "30 errors and 30 warnings",
    ];
    let report = run_in(&parent, "check mod").is(1, &parts).text;
    assert_eq!(report.matches("cannot find the image").count(), 1);
    assert_eq!(report.matches("warning[grouping]").count(), 6);
    assert_eq!(codes(&parent, "mod").len(), 60);
}

#[test]
fn wildcards_and_windows_paths_are_understood() {
    let parent = folder(&[
        ("g/materials/a.mtr", GOOD),
        ("g/materials/b.mtr", BAD),
        ("other/materials/c.mtr", b"c { }"),
    ]);
    run_in(&parent, "check g/materials/*.mtr").is(1, &["nonsense"]);
    for wrong in [r#"base = "..\base""#, r#"base = "C:\Games\base""#] {
        write(parent.path(), "g/idmtr.toml", wrong);
        run_in(&parent, "dump g").is(1, &["single quotes"]);
    }
    write(parent.path(), "g/idmtr.toml", r"base = '..\other'");
    run_in(&parent, "dump g").is(0, &["\"c\""]);
}

#[test]
fn text_and_archives_under_other_extensions_are_named() {
    for path in [
        "materials/b.txt",
        "materials/b",
        "scripts/b.shader",
        "p.pk3",
        "p.pk4.zip",
    ] {
        let game = folder(&[
            ("materials/a.mtr", GOOD),
            ("materials/readme.txt", b"words"),
            (path, BAD),
        ]);
        assert_eq!(codes(&game, "."), ["warning unread-file"], "{path}");
    }
}

#[test]
fn a_replaced_file_is_checked_for_the_bases_materials() {
    let base =
        b"m { { cubeMap env/a } { videoMap video/a.roq } { program a.vfp } { map textures/a } }";
    let small = tga([9; 4]);
    let codes_with = |path: &str, bytes: &[u8]| {
        let parent = folder(&[
            ("base/materials/a.mtr", base),
            ("base/textures/a.tga", &small),
            ("mod/materials/b.mtr", b""),
        ]);
        for suffix in CubeLayout::Native.face_suffixes() {
            write(parent.path(), &format!("base/env/a{suffix}.tga"), &small);
        }
        write(parent.path(), &format!("mod/{path}"), bytes);
        codes(&parent, "mod")
    };
    let large = encoded([16, 16], [9; 4], ImageFormat::Tga);
    assert_eq!(codes_with("env/a_px.tga", &large), ["error bad-image"]);
    assert_eq!(codes_with("video/a.roq", b"junk"), ["error bad-video"]);
    let program = b"!!ARBfp1.0 MOV result.colour, 1; END";
    assert_eq!(codes_with("glprogs/a.vfp", program), ["error bad-program"]);
    let unread = ["warning unread-file"];
    let png = encoded([8, 8], [9; 4], ImageFormat::Png);
    assert_eq!(codes_with("textures/a.png", &png), unread);
    assert_eq!(codes_with("mymod/textures/a.tga", &small), unread);
}

#[test]
fn a_replaced_face_is_checked_in_every_layout_of_a_cube() {
    let large = encoded([16, 16], [9; 4], ImageFormat::Tga);
    let parent = folder(&[
        ("base/materials/a.mtr", b"m { { quakeCubeMap env/a } }"),
        ("mod/materials/b.mtr", b""),
        ("mod/env/a_lf.tga", &large),
    ]);
    for suffix in CubeLayout::Quake.face_suffixes() {
        write(
            parent.path(),
            &format!("base/env/a{suffix}.tga"),
            tga([9; 4]),
        );
    }
    assert_eq!(codes(&parent, "mod --dialect rbdoom"), ["error bad-image"]);
}

#[test]
fn every_name_in_a_material_is_looked_up() {
    let materials = b"m {
            qer_editorimage nope
            guiSurf guis/nope.gui
            deform particle nope
        }
        n { deform particle smoke }";
    let game = folder(&[
        ("materials/a.mtr", materials),
        ("particles/a.prt", b"particle smoke { }"),
    ]);
    assert_eq!(
        codes(&game, "."),
        [
            "warning missing-image",
            "error missing-reference",
            "error missing-reference"
        ]
    );
}

#[cfg(unix)]
mod unix {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;

    use super::*;

    /// Runs a command while a path is closed to it. Nothing is closed to root, so root runs it as
    /// nobody.
    fn with_closed(game: &tempfile::TempDir, path: &str, line: &str) -> Outcome {
        const NOBODY: u32 = 65534;
        let set_mode = |path: &str, mode| {
            std::fs::set_permissions(game.path().join(path), PermissionsExt::from_mode(mode))
        };
        let mut command = idmtr(line.split(' '));
        if game.path().metadata().unwrap().uid() == 0 {
            // The build folder may be closed to nobody too.
            std::fs::copy(env!("CARGO_BIN_EXE_idmtr"), game.path().join("program")).unwrap();
            // It cannot be run while a child that another test forked still has it open.
            let wait = "until ./program --version; do :; done >/dev/null 2>&1";
            command = std::process::Command::new("sh");
            command.args(["-c", &format!("{wait}; ./program {line}")]);
            command.uid(NOBODY);
        }
        set_mode("", 0o777).unwrap();
        set_mode(path, 0).unwrap();
        let outcome = Outcome::of(command.current_dir(game.path()));
        set_mode(path, 0o755).unwrap();
        outcome
    }

    #[test]
    fn what_is_closed_to_the_user_is_an_error() {
        let game = folder(&[
            ("z.pk4", &pk4(&[("materials/z.mtr", GOOD)])),
            ("materials/a.mtr", b"m { { map textures/a } }"),
            ("textures/a.tga", &tga([9; 4])),
        ]);
        for closed in ["materials", "materials/a.mtr", "textures", "z.pk4"] {
            with_closed(&game, closed, "check .")
                .is(1, &["unreadable-file", closed, "Permission denied"])
                .lacks("ZIP");
        }
        for (closed, line) in [
            ("materials", "dump ."),
            ("materials/a.mtr", "dump ."),
            ("z.pk4", "export -o out"),
        ] {
            with_closed(&game, closed, line).is(1, &["Permission denied"]);
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_file_whose_name_is_not_utf8_is_read() {
        let game = folder(&[("materials/a.mtr", GOOD)]);
        let path = std::ffi::OsStr::from_bytes(b"materials/m\xfcll.mtr");
        std::fs::write(game.path().join(path), BAD).unwrap();
        assert_eq!(codes(&game, "."), ["error unknown-keyword"]);
    }

    #[test]
    fn linked_folders_are_the_games_and_a_dangling_link_is_named() {
        let parent = folder(&[
            ("art/m/a.mtr", GOOD),
            ("art/s/s.sndshd", b"boom { }"),
            ("g/textures/keep", b""),
        ]);
        symlink("../art/m", parent.path().join("g/materials")).unwrap();
        symlink("../art/s", parent.path().join("g/sound")).unwrap();
        run_in(&parent, "check g").is(0, &["No problems found"]);
        run_in(&parent, "check g/materials/a.mtr")
            .is(0, &[])
            .lacks("as if it were");
        symlink("gone.mtr", parent.path().join("art/m/b.mtr")).unwrap();
        assert_eq!(codes(&parent, "g"), ["error unreadable-file"]);
    }
}
