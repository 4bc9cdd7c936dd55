//! Which game is read, and in which dialect.

use idmtr::Dialect::{self, *};
use idmtr::files::{Layers, Memory};
use idmtr::{Library, Options};

use crate::support::*;

fn detect(own: &[(&str, &str)], base: &[(&str, &str)]) -> Dialect {
    let own = Memory::from_iter(own.iter().copied());
    let base = Memory::from_iter(base.iter().copied());
    Library::new(Layers::default().over(own).over(base), Options::default()).dialect()
}

const MTR: &str = "materials/a.mtr";

#[test]
fn one_word_decides_in_a_game_of_any_size() {
    let plain: String = (0..3000)
        .map(|number| format!("m{number} {{ diffusemap _white }}\n"))
        .collect();
    for (statement, dialect) in [
        ("STEREOEYE left", Bfg),
        ("{ vertexParm2 0 1, 2, 3, 4 }", Bfg),
        ("{ blend baseColorMap\nmap a }", RbDoom),
        ("rmaomap a", RbDoom),
        ("mikktspace", RbDoom),
        ("frobstage_none", DarkMod),
        ("{ if (parm11 > 0)\nmap a }", DarkMod),
        (r"diffusemap textures\darkmod\stone", DarkMod),
        ("materialType rock", Quake4),
        ("{ glslProgram a.glsl }", Quake4),
        ("diffusemap downsize(a, 2)", Quake4),
        ("matter_wood", Prey),
        ("{ glowStage }", Prey),
        ("{ shaderLevel2 }", Prey),
        ("{ blend shader }", Prey),
    ] {
        let text = format!("{plain}last {{ {statement} }}\n");
        assert_eq!(detect(&[(MTR, &text)], &[]), dialect, "{statement}");
    }
}

#[test]
fn slashes_hide_a_word_only_where_they_start_a_comment() {
    for (line, dialect) in [
        ("nonsolid // matter_wood", Doom3),
        ("// a\nmatter_wood", Prey),
        ("/* a // b */ matter_wood", Prey),
        ("description \"a // b\" matter_wood", Prey),
        ("diffusemap a//b matter_wood", Prey),
    ] {
        let text = format!("m {{\n{line}\n}}");
        assert_eq!(detect(&[(MTR, &text)], &[]), dialect, "{line}");
    }
}

#[test]
fn common_slips_decide_nothing() {
    for text in [
        "m { normalmap a }",
        "m { origin occlusion lod1 persistentLOD }",
        "m { { rgb distance } }",
        "m { { rgb parm11 } }",
        "m { diffusemap stereoEye }",
        "guide m wall(a)",
        "textures/darkmod/m { }",
    ] {
        assert_eq!(detect(&[(MTR, text)], &[]), Doom3, "{text}");
    }
}

#[test]
fn own_files_count_before_the_base_and_text_before_weak_folders() {
    let stereo = "a { stereoEye left } b { stereoEye left } c { stereoEye left }";
    let base = [("materials/b.mtr", stereo), ("_common.resources", "")];
    assert_eq!(detect(&[(MTR, "m { basecolormap a }")], &base), RbDoom);
    assert_eq!(detect(&[(MTR, "m { matter_wood }")], &base[..1]), Prey);
    assert_eq!(detect(&[(MTR, "m { }")], &base[..1]), Bfg);
    let mixed = "m { stereoEye left\nmikktspace } n { matter_wood }";
    assert_eq!(detect(&[(MTR, mixed)], &[]), RbDoom);

    let glsl = [("glprogs/a.vs", ""), ("glprogs/a.fs", "")];
    let ported = "m { { glslProgram a.fs } }";
    assert_eq!(detect(&[(MTR, ported)], &glsl), Quake4);
    assert_eq!(detect(&[(MTR, "m { }")], &glsl), DarkMod);
}

#[test]
fn an_installation_stands_for_the_game_in_it() {
    let parent = folder(&[
        ("Doom3/base/materials/a.mtr", b"wall { }"),
        ("Doom3/doom3.exe", b""),
        ("mod/materials/b.mtr", b""),
    ]);
    run_in(&parent, "dump Doom3").is(0, &["\"wall\"", "installation"]);
    run_in(&parent, "check Doom3").is(0, &["No problems found"]);
    run_in(&parent, "dump mod --base Doom3").is(0, &["\"wall\""]);
    run_in(parent.path().join("Doom3"), "explain wall").is(0, &["Defined at"]);
}

#[test]
fn a_dark_mod_installation_has_its_mission_over_it() {
    let mission = b"mission { diffusemap textures/core }";
    let root = folder(&[
        ("currentfm.txt", b"demo\r\n"),
        ("materials/core.mtr", b"core { nonsense }"),
        ("textures/core.tga", &tga([9; 4])),
        ("fms/demo/materials/a.mtr", mission),
        ("fms/packed.pk4", &pk4(&[("materials/a.mtr", mission)])),
    ]);
    run_in(&root, "explain mission").is(0, &["Defined at", "core.tga"]);
    assert_eq!(codes(&root, "."), ["error unknown-keyword"]);
    run_in(&root, "check fms/packed.pk4").is(0, &["No problems found"]);
}

/// An archive with the material `packed`.
fn release() -> Vec<u8> {
    pk4(&[("materials/a.mtr", b"packed { }")])
}

#[test]
fn a_release_does_not_hide_the_game_of_an_installation() {
    let root = folder(&[
        ("base/materials/a.mtr", b"wall { }"),
        ("mod/materials/b.mtr", b""),
        ("mod.pk4", &release()),
    ]);
    for line in ["dump .", "dump mod --base ."] {
        run_in(&root, line).is(0, &["\"wall\""]).lacks("packed");
    }
    run_in(&root, "explain wall").is(0, &["Defined at", "installation"]);
    assert_eq!(idmtr::files::find_game_folder(root.path()), None);

    // These archives are The Dark Mod's own.
    write(root.path(), "fms/demo/darkmod.txt", "");
    run_in(&root, "dump .").is(0, &["\"packed\""]).lacks("wall");
}

#[test]
fn a_game_that_only_an_archive_makes_of_the_current_folder_is_announced() {
    let root = folder(&[
        ("mod/materials/a.mtr", b"wall { }"),
        ("mod.pk4", &release()),
    ]);
    for line in ["explain packed", "check .", "dump ."] {
        run_in(&root, line).is(0, &["the current folder holds mod.pk4"]);
    }
    for line in ["check mod", "check mod.pk4"] {
        run_in(&root, line).is(0, &[]).lacks("current folder");
    }
}

#[test]
fn a_release_beside_a_mod_is_not_the_game_of_its_files() {
    let root = folder(&[("mod/maps/a.map", b""), ("mod.pk4", &release())]);
    let game_of = |path| idmtr::files::find_game_folder(&root.path().join(path)).unwrap();
    assert_eq!(game_of("mod/maps/a.map"), root.path().join("mod"));
    assert_eq!(game_of("dds/textures/a.dds"), root.path());
    assert_eq!(game_of("models/crate/textures/a.tga"), root.path());
}
