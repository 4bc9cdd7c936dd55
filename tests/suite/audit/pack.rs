//! `pack`

use std::collections::BTreeMap;
use std::process::Command;

use idmtr::Library;
use idmtr::dialect::DeclarationKind;
use idmtr::files::{Archive, Files, Layers};
use idmtr::gpu::Fusion;
use idmtr::scene::Exhibit;

use super::*;

fn entries(game: &Installation, archive: &str) -> Vec<String> {
    Archive::open(game.root().join(archive))
        .unwrap()
        .own_paths()
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let all = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(|it| it.unwrap().into_path());
    let with_bytes = |path: PathBuf| Some((path.clone(), std::fs::read(path).ok()?));
    all.filter_map(with_bytes).collect()
}

#[test]
fn only_working_files_are_left_out_and_they_are_listed() {
    let left_out = [
        "materials/r.mtr.bak",
        "textures/r/wall.psd",
        "qconsole.log",
        "doomkey",
        "notes/a.txt",
    ];
    let mut game = Installation::new()
        .with("idmtr.toml", "[pack]\nexclude = ['Notes']")
        .with(".git/config", "x")
        .with("savegames/a.save", "x")
        .with("sound/é.xyz", "x")
        .with("empty.txt", "");
    for path in left_out {
        game = game.with(path, "x");
    }
    let before = contents(&game.mod_folder());
    game.run("pack mod -o a.pk4").is(0, &left_out[..4]).is(
        0,
        &[
            ".git/",
            "savegames/",
            "notes/",
            "idmtr.toml",
            "the same findings",
        ],
    );
    let packed = [
        "empty.txt",
        "materials/r.mtr",
        "sound/é.xyz",
        "textures/r/wall_d.tga",
    ];
    assert_eq!(entries(&game, "a.pk4"), packed);
    assert_eq!(contents(&game.mod_folder()), before);
}

#[test]
fn the_archive_is_reproducible_and_others_can_read_it() {
    let mut random = fastrand::Rng::with_seed(1);
    let long: Vec<_> = (0..2_500_000).map(|_| random.u8(b'a'..b'e')).collect();
    let noise: Vec<_> = (0..70_000).map(|_| random.u8(..)).collect();
    let game = Installation::new()
        .with("long.bin", &long)
        .with("noise.bin", noise);
    game.run("pack mod -o a.pk4").is(0, &[]);
    let game = game.with("long.bin", &long);
    let mut again = idmtr(["pack", "mod", "-o", "b.pk4"]);
    run(again.current_dir(game.root()).env("RAYON_NUM_THREADS", "1"));
    let read = |name| std::fs::read(game.root().join(name)).unwrap();
    assert!(read("a.pk4") == read("b.pk4") && read("a.pk4").len() < long.len() / 2);

    run(Command::new("unzip")
        .args(["-q", "a.pk4", "-d", "out"])
        .current_dir(game.root()));
    assert!(read("out/long.bin") == long && read("out/noise.bin") == read("mod/noise.bin"));
}

#[test]
fn errors_stop_it_unless_it_is_forced() {
    let game = Installation::new().with("models/a.lwo", "junk");
    game.run("pack mod -o a.pk4")
        .is(1, &["bad-model", "nothing was written"]);
    assert!(!game.root().join("a.pk4").exists());
    game.run("pack mod -o a.pk4 --force")
        .is(0, &["in spite of 1 error"]);
}

#[test]
fn an_archive_that_differs_from_the_folder_is_not_left_behind() {
    let game = Installation::new().with("idmtr.toml", "[pack]\nexclude = ['*.tga']");
    game.run("pack mod -o a.pk4")
        .is(1, &["only the archive has", "missing-image"]);
    assert_eq!(game.root().read_dir().unwrap().count(), 2);
}

#[test]
fn it_replaces_only_its_own_output_and_never_packs_that() {
    let game = Installation::new()
        .with("old.txt", "x")
        .with("art.pk4", pk4(&[("sound/a.ogg", b"x")]));
    game.run("pack mod -o mod/art.pk4").is(1, &["--force"]);
    game.run("pack mod -o mod/release.pk4").is(0, &[]);
    std::fs::remove_file(game.mod_folder().join("old.txt")).unwrap();
    game.run("pack mod -o mod/second.pk4").is(0, &[]);
    game.run("pack mod -o mod/release.pk4")
        .is(0, &["release.pk4", "art.pk4"]);

    let packed = ["materials/r.mtr", "sound/a.ogg", "textures/r/wall_d.tga"];
    assert_eq!(entries(&game, "mod/second.pk4"), packed);
    assert_eq!(entries(&game, "mod/release.pk4"), packed);
}

#[test]
#[cfg(target_os = "linux")]
fn it_warns_of_a_missing_proc_and_of_names_that_differ_only_in_case() {
    let game = Installation::new()
        .with("maps/a.map", map("textures/stock", &[]))
        .with("readme.txt", "x")
        .with("README.txt", "y");
    game.run("pack mod -o a.pk4")
        .is(0, &["has no `maps/a.proc`", "differ only in case"]);
}

/// A mod whose images and models are named in random ways, or not at all.
fn random_mod(random: &mut fastrand::Rng) -> Installation {
    const IMAGES: usize = 14;
    let mut game = Installation::new();
    for number in 0..IMAGES {
        let color = [random.u8(..), random.u8(..), random.u8(128..), 255];
        game = game.with(&format!("textures/p/i{number}.tga"), tga(color));
    }
    let mut image = || match random.usize(..IMAGES + 1) {
        number if number % 3 == 0 => format!("Textures/P/I{number}.tga"),
        number => format!("textures/p/i{number}"),
    };
    let materials = format!(
        "p/a {{ diffusemap {}\nbumpmap heightmap({}, 2) }}\np/b {{ {{ map add({}, {}) }} }}",
        image(),
        image(),
        image(),
        image()
    );
    game = game
        .with("materials/p.mtr", materials)
        .with(
            "particles/p.prt",
            format!(
                "particle p {{ {{ count 9 time 1 size 9 material {} }} }}",
                image()
            ),
        )
        .with(
            "guis/p.gui",
            format!(
                "windowDef d {{ rect 0,0,640,480 background \"{}\" }}",
                image()
            ),
        )
        .with("skins/p.skin", format!("skin p {{ * {} }}", image()));
    for number in 0..3 {
        game = game.with(
            &format!("models/m{number}.ase"),
            ase(image().trim_end_matches(".tga")),
        );
    }
    let floor = image();
    let entity = format!(
        "'classname' 'lamp' 'origin' '0 64 0' 'model' 'models/m{}.ase'",
        random.u8(..3)
    );
    let start = "'classname' 'info_player_start' 'origin' '-40 -60 -60' 'angle' '60'";
    game.with("maps/p.map", map(&floor, &[&entity, start]))
}

fn pictures(game: &Installation, own: &str) -> Vec<idmtr::image::Image> {
    let layers = Layers::open([own, "base"].map(|it| game.root().join(it))).unwrap();
    let library = Library::new(
        layers,
        options(idmtr::Dialect::Doom3).with_supply_missing(true),
    );
    let mut names = library.names(DeclarationKind::Material);
    names.extend(["p.prt", "guis/p.gui"].map(String::from));
    let mut scenes: Vec<_> = names
        .iter()
        .map(|name| Exhibit::named(&library, name).scene(&library))
        .collect();
    let level = library.level("maps/p", idmtr::map::Geometry::Source);
    scenes.push(idmtr::scene::Scene::for_map(&level, &library));

    let mut renderer = renderer(&GPU, Fusion::Off);
    let picture = |mut scene: idmtr::scene::Scene| {
        scene.size = [32, 32].into();
        draw(&GPU, &mut renderer, &library, &scene, game.root())
    };
    scenes.into_iter().map(picture).collect()
}

#[test]
fn dropping_the_unused_changes_no_picture_and_no_finding() {
    for seed in 0..8 {
        let game = random_mod(&mut fastrand::Rng::with_seed(seed));
        game.run("pack mod -o a.pk4 --drop-unused --force")
            .is(0, &["Left out, unused", "the same findings"]);
        assert!(
            pictures(&game, "mod") == pictures(&game, "a.pk4"),
            "seed {seed}"
        );

        let packed = entries(&game, "a.pk4");
        let findings = |line| -> Vec<_> {
            let all = game.json(line).into_iter();
            let kept = all.filter(|it| packed.iter().any(|path| it["file"] == **path));
            kept.map(|it| ["file", "line", "code", "message"].map(|key| it[key].clone()))
                .collect()
        };
        assert_eq!(
            findings("check mod"),
            findings("check a.pk4 --base base"),
            "seed {seed}"
        );
    }
}

#[test]
fn the_choice_of_images_counts_as_it_does_for_check() {
    let game = Installation::new();
    game.run("compress mod").is(0, &[]);
    let game = game.with("textures/r/wall_d.tga", "cut short");
    game.run("pack mod -o a.pk4").is(1, &["bad-image"]);
    game.run("check mod --images dds").is(0, &[]);
    game.run("pack mod --images dds -o a.pk4").is(0, &[]);
}
