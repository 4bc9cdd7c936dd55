//! `check --unused` never calls a used file unused.

use super::*;

fn unused(game: &Installation, options: &str, code: &str) -> Vec<String> {
    let findings = game.json(&format!("check mod --unused{options}"));
    let unused = findings.iter().filter(|it| it["code"] == code);
    unused
        .map(|it| text(&it["subject"]["name"]).to_owned())
        .collect()
}

#[test]
fn what_nothing_names_is_listed_with_its_size() {
    let game = Installation::new()
        .with("textures/r/Orphan.tga", tga(GREY))
        .with("dds/textures/r/orphan.dds", "DDS ")
        .with("models/orphan.ase", ase("textures/r/wall"))
        .with("sound/orphan.ogg", "x")
        .with("textures/r/orphan.xyz", "x")
        .with("skins/r.skin", "skin spare { }\ntable curve { { 1, 2 } }");
    let files = [
        "dds/textures/r/orphan.dds",
        "models/orphan.ase",
        "textures/r/Orphan.tga",
    ];
    assert_eq!(unused(&game, "", "unused-file"), files);
    assert_eq!(
        unused(&game, "", "unused-declaration"),
        ["textures/r/wall_red", "spare", "curve"]
    );
    game.run("check mod --unused").is(
        0,
        &["nothing uses 3 files", "4 bytes  dds/textures/r/orphan.dds"],
    );
    game.run("check mod").lacks("nothing uses");
}

#[test]
fn every_way_of_using_a_file_counts() {
    let wide: Vec<u8> = "textures/u/wide"
        .bytes()
        .flat_map(|byte| [byte, 0])
        .collect();
    let mut game = Installation::new()
        .with(
            "materials/u.mtr",
            "a { { cameraCubeMap env/u/sky } }\n\
            b { bumpmap addnormals(textures/u/n, heightmap(textures/u/h, 2))\n\
            renderbump -size 8 8 textures/u/baked.tga models/u/high.ase\n}\n\
            c { broken diffusemap textures/u/after_error }",
        )
        .with(
            "maps/a.map",
            map(
                "textures/u/implicit",
                &["'classname' 'lamp' 'icon' 'textures/u/key'"],
            ),
        )
        .with(
            "maps/old.map",
            map("u/short", &[]).replace("Version 2", "Version 1"),
        )
        .with("models/u/high.ase", ase("textures/u/of_model"))
        .with(
            "script/a.script",
            "a(\"Textures\\\\U\\\\Script\"); b(\"textures/u/frame\" + i);",
        )
        .with("xdata/a.xd", wide)
        .with("xdata/b.xd", b"textures/u/caf\xe9")
        .with("game.dll", b"\0\x01textures/u/code\0")
        .with(
            "guis/a.gui",
            "windowDef d { thumbShader \"textures/u/thumb.tga\" }",
        );
    write(
        game.root(),
        "base/guis/menu.gui",
        "windowDef d { background \"textures/u/of_base\" }",
    );
    for name in [
        "n",
        "h",
        "baked",
        "after_error",
        "implicit",
        "key",
        "short",
        "of_model",
        "script",
        "frame12",
        "wide",
        "code",
        "thumb",
        "of_base",
        "café",
    ] {
        game = game.with(&format!("textures/u/{name}.tga"), tga(GREY));
    }
    for path in [
        "env/u/sky_forward.tga",
        "dds/addnormals/textures/u/n heightmap/textures u h 2.dds",
        "dds/textures/r/wall_d.dds",
        "dds/textures/stock_d.dds",
        "textures/stock_d.jpg",
        "fonts/english/a/page.tga",
        "guis/assets/splash/a.tga",
        "install_splash.tga",
    ] {
        game = game.with(path, tga(GREY));
    }
    assert_eq!(unused(&game, "", "unused-file"), [""; 0]);
}

#[test]
fn without_the_base_its_folders_count_as_used() {
    let game = Installation::new()
        .with("textures/base_wall/replaced.tga", tga(GREY))
        .with("textures/r/orphan.tga", tga(GREY));
    assert_eq!(
        unused(&game, " --no-base", "unused-file"),
        ["textures/r/orphan.tga"]
    );
    assert_eq!(unused(&game, "", "unused-file").len(), 2);
}

#[test]
fn uses_says_what_keeps_a_file_off_the_unused_list() {
    let materials = "a {\nrenderbump -size 8 8 textures/u/baked.tga models/u/high.ase\n}\n\
                     // textures/u/noted\n";
    let game = Installation::new()
        .with("materials/u.mtr", materials)
        .with("models/u/high.ase", ase("textures/r/wall"))
        .with("textures/u/baked.tga", tga(GREY))
        .with("textures/u/noted.tga", tga(GREY));
    for (path, place, relation) in [
        ("models/u/high.ase", "u.mtr:2", "bakes"),
        ("textures/u/baked.tga", "u.mtr:2", "bakes"),
        ("textures/u/noted.tga", "u.mtr:4", "mentions"),
    ] {
        game.run(&format!("uses {path} --game mod"))
            .is(0, &[place, relation, "Found 1 user"]);
    }
    assert!(unused(&game, "", "unused-file").is_empty());
}
