//! `check` follows each name, and `uses` follows them back.

use super::*;

#[track_caller]
fn assert_finds(path: &str, bytes: impl AsRef<[u8]>, expected: &str) -> Installation {
    let game = Installation::new().with(path, bytes);
    let (kind, line) = expected.split_once(':').unwrap();
    assert_eq!(game.findings(), [format!("{kind} {path}:{line}")]);
    game
}

#[test]
fn a_skin_is_checked() {
    let misspelt = "skin red {\ntextures/r/wall textures/r/wal_red }";
    assert_finds("skins/r.skin", misspelt, "error missing-reference:2")
        .run("check mod")
        .is(1, &["did you mean `textures/r/wall_red`?", "solid black"]);
    assert_finds(
        "skins/r.skin",
        "skin odd { textures/r/wall }",
        "error bad-skin:1",
    );
    let shifted = "skin odd {\ntextures/r/wall\ntextures/r/wall_red textures/stock\n}";
    assert_finds("skins/r.skin", shifted, "error bad-skin:2");
    assert_finds(
        "skins/r.skin",
        "skin s { model models/nope.lwo }",
        "warning missing-reference:1",
    );
    assert_finds(
        "skins/r.skin",
        "skin s { textures/r/wal _white }",
        "warning missing-reference:1",
    );
}

#[test]
fn a_model_is_checked() {
    assert_finds(
        "models/a.ase",
        ase("textures/r/nope"),
        "error missing-reference:4",
    );
    assert_finds(
        "models/a.lwo",
        lwo("textures/r/nope"),
        "error missing-reference:1",
    );
    assert_finds("models/a.lwo", "junk", "error bad-model:1");

    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nusemtl nope\nf 1/1/1 2/1/1 3/1/1\n";
    let game = Installation::new().with("models/a.obj", obj);
    let error = "error missing-reference models/a.obj:6".to_owned();
    assert!(game.findings().contains(&error));
    let game = game.with(
        "maps/a.map",
        map(
            "textures/stock",
            &["'classname' 'lamp' 'model' 'models/a.obj'"],
        ),
    );
    assert!(
        game.findings()
            .contains(&"error bad-model maps/a.map:11".to_owned())
    );
}

#[test]
fn a_map_is_checked() {
    assert_finds(
        "maps/a.map",
        map("textures/r/nope", &[]),
        "error missing-reference:4",
    )
    .with("maps/a.proc", proc("textures/r/nope"))
    .run("check mod")
    .is(1, &["names it 6 times", "Found 1 error"]);
    assert_finds(
        "maps/a.proc",
        proc("textures/r/gone"),
        "error missing-reference:3",
    );
    assert_finds(
        "maps/a.map",
        "Version 2\n{ \"classname\" \"worldspawn\"",
        "error bad-map:2",
    );

    for keys in [
        "'classname' 'lmap'",
        "'classname' 'lamp' 'texture' 'lights/nope'",
        "'classname' 'lamp' 'Model' 'models/nope.ase'",
        "'classname' 'lamp' 'model' 'nope.prt'",
        "'classname' 'lamp' 'skin' 'nope'",
        "'classname' 'lamp' 'gui2' 'guis/nope.gui'",
        "'classname' 'lamp' 'set texture on flame' 'nope'",
    ] {
        assert_finds(
            "maps/a.map",
            map("textures/stock", &[keys]),
            "error missing-reference:11",
        );
    }
}

#[test]
fn a_map_without_its_proc_is_only_a_note() {
    let game = Installation::new().with(
        "maps/a.map",
        map("textures/stock", &["'classname' 'lamp' 'skin' ''"]),
    );
    assert_eq!(codes(game.root(), "mod"), ["note uncompiled-map"]);
    game.run("check mod").is(0, &["No problems found."]);
}

#[test]
fn a_definition_is_checked() {
    for text in [
        "entityDef a { \"inherit\" \"lmap\" }",
        "entityDef a { \"mtr_decal\" \"nope\" }",
        "entityDef a { \"model\" \"nope\" }",
        "model a { mesh models/nope.md5mesh }",
        "model a { skin nope }",
    ] {
        assert_finds("def/a.def", text, "error missing-reference:1");
    }
    assert_finds(
        "def/a.def",
        "entityDef a { model b }",
        "error bad-argument:1",
    );
}

#[test]
fn materials_and_particles_are_checked() {
    let particle = "particle smoke { { material textures/r/nope } }";
    assert_finds("particles/a.prt", particle, "error missing-reference:1");
    assert_finds(
        "materials/a.mtr",
        "a { guiSurf guis/nope.gui }",
        "error missing-reference:1",
    );
    assert_finds(
        "materials/a.mtr",
        "a { deform particle nope }",
        "error missing-reference:1",
    );
    let editor = "a { qer_editorimage textures/r/nope_ed\n}";
    assert_finds("materials/a.mtr", editor, "warning missing-image:1");
}

#[test]
fn a_junk_dds_beside_a_good_source_is_an_error_if_players_get_it() {
    let severities = |bytes: &[u8]| {
        let game = Installation::new().with("dds/textures/r/wall_d.dds", bytes);
        let mut found = codes(game.root(), "mod");
        found.dedup();
        found
    };
    assert_eq!(severities(b"junk"), ["warning bad-image"]);
    assert_eq!(
        severities(&[&b"DDS "[..], &[7; 200]].concat()),
        ["error bad-image"]
    );
}

#[test]
fn without_a_base_the_mods_own_folders_tell_a_mistake_from_stock() {
    let text =
        "a { diffusemap textures/r/deep/forgotten }\nb { diffusemap textures/base_wall/lfwall }";
    let game = Installation::new().with("materials/a.mtr", text);
    let findings = game.json("check mod --no-base");
    let is_stock: Vec<_> = findings
        .iter()
        .map(|it| it["probably_stock"] == true)
        .collect();
    assert_eq!(is_stock, [false, true]);
    game.run("check mod --no-base").is(
        1,
        &[
            "this mod fills `textures/r/`",
            "1 image: textures/base_wall/lfwall",
        ],
    );
}

#[test]
fn uses_lists_each_user_with_its_line() {
    let game = Installation::new()
        .with(
            "skins/r.skin",
            "skin red {\nTextures\\R\\Wall textures/r/wall_red }",
        )
        .with("models/a.ase", ase("textures/r/wall"))
        .with("models/b.lwo", lwo("textures/r/wall"))
        .with(
            "maps/a.map",
            map(
                "textures/stock",
                &["'classname' 'lamp' 'model' 'models/a.ase'"],
            ),
        )
        .with(
            "guis/a.gui",
            "windowDef d {\nbackground \"textures/r/wall\" }",
        )
        .with(
            "materials/a.mtr",
            "table t { { 1, 2 } }\na { { map _white\nrgb t[time] } }",
        )
        .with(
            "script/a.script",
            "// textures/r/wall_red\nsetShader(\"textures/r/wall\");",
        );
    let users = |name: &str| -> Vec<String> {
        let all = game.json(&format!("uses {name} --game mod"));
        all.iter()
            .map(|it| format!("{}:{}", text(&it["file"]), it["line"]))
            .collect()
    };
    let of_wall = [
        "guis/a.gui:2",
        "models/a.ase:4",
        "models/b.lwo:null",
        "script/a.script:2",
        "skins/r.skin:2",
    ];
    assert_eq!(users("textures/r/wall"), of_wall);
    assert_eq!(
        users("textures/r/wall_d.tga"),
        ["materials/r.mtr:1", "materials/r.mtr:2"]
    );
    assert_eq!(users("textures/stock_d"), ["materials/base.mtr:1"]);
    assert_eq!(users("models/a.ase"), ["maps/a.map:11"]);
    assert_eq!(users("t"), ["materials/a.mtr:3"]);
    assert_eq!(users("textures/stock").len(), 6);
    game.run("uses textures/r/wal --game mod")
        .is(0, &["did you mean `textures/r/wall`?"]);
}

#[test]
fn an_image_that_a_frob_stage_repeats_is_reported_once() {
    let materials = "copied { bumpmap _flat\ndiffusemap gone }\n\
                     own { diffusemap _white\nfrobstage_texture lost 0.2 0.4 }";
    let game = folder(&[("materials/a.mtr", materials.as_bytes())]);
    let outcome = run_in(&game, "check --dialect darkmod --format short");
    for name in ["`gone`", "`lost`"] {
        assert_eq!(outcome.text.matches(name).count(), 1, "{}", outcome.text);
    }
}

#[test]
fn a_damaged_video_is_an_error_only_if_the_base_plays_that_very_file() {
    let game = Installation::new()
        .with(
            "../base/materials/v.mtr",
            "a { { videoMap a.roq } } b { { videoMap video\\b.roq } }",
        )
        .with("video/extra.roq", "junk")
        .with("video/b.roq", "junk");
    let findings = game.json("check mod");
    let severity_in = |file: &str| {
        let mut all = findings.iter();
        let found = all.find(|it| it["code"] == "bad-video" && text(&it["file"]).ends_with(file));
        text(&found.unwrap()["severity"])
    };
    assert_eq!(severity_in("video/extra.roq"), "warning");
    assert_eq!(severity_in("video/b.roq"), "error");
}
