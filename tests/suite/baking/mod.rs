//! `idmtr bake`

mod recorded;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use idmtr::files::Layers;
use idmtr::gpu::Fusion;
use idmtr::image::Image;
use idmtr::{Dialect, Library};
use tempfile::TempDir;

use crate::display::Process;
use crate::ring::Ring;
use crate::support::*;

const BAKE: &str = "bake models/low.ase -o .";
const MAP: &str = "models/low_local.tga";
const LOW: Ring = Ring {
    sides: 16,
    bump_height: 0.0,
};
const HIGH: Ring = Ring {
    sides: 64,
    bump_height: 1.0,
};

/// Saves the materials. `renderbump` is on line 3, with these words.
fn set_line(game: &TempDir, words: &str) {
    let text = format!(
        "plain {{ diffusemap _white }}\nbaked {{\nrenderbump {words}\n\
         diffusemap _white\nbumpmap {MAP}\n}}"
    );
    write(game.path(), "materials/a.mtr", text);
}

fn ring_game(options: &str) -> TempDir {
    let game = folder(&[
        ("models/low.ase", LOW.ase("baked").as_bytes()),
        ("models/high.ase", HIGH.ase("plain").as_bytes()),
    ]);
    set_line(&game, &format!("{options} {MAP} models/high.ase"));
    game
}

/// A part of the ring from above. It leaves out the silhouette, which no map can change.
fn lit(game: &Path, model: &str, material: &str) -> Image {
    let scene = format!(
        "size = [128, 128]\n[camera]\nposition = [0, -24, 100]\n\
         target = [0, -24, 0]\nup = [0, 1, 0]\nfov = 8\n\
         [[object]]\nmodel = \"models/{model}.ase\"\nmaterial = \"{material}\"\n\
         [[light]]\nposition = [80, -80, 90]\nradius = 600\n\
         color = [0.6, 0.6, 0.6]\nshadows = false"
    );
    let files = Layers::open([game.to_owned()]).unwrap();
    let library = Library::new(files, options(Dialect::Doom3).with_supply_missing(true));
    let mut renderer = renderer(&GPU, Fusion::On);
    let scene = idmtr::scene::Scene::parse(&scene).unwrap();
    draw(&GPU, &mut renderer, &library, &scene, game)
}

#[test]
fn a_low_model_lit_through_its_map_looks_like_the_high_model() {
    const LEVELS: u8 = 16;
    let game = ring_game("-size 256 128");
    let root = game.path();
    run_in(root, BAKE).is(0, &["no ray missed"]);
    let high = lit(root, "high", "plain");
    let without_map = share_over(LEVELS, &high, &lit(root, "low", "plain"));
    let with_map = share_over(LEVELS, &high, &lit(root, "low", "baked"));
    assert!(
        with_map < 6.0 && without_map > 60.0,
        "{with_map} % of the pixels differ, and {without_map} % without the map"
    );
}

#[test]
fn an_lwo_bakes_as_an_ase_of_the_same_shape_does() {
    let game = ring_game("-size 64 64");
    run_in(&game, BAKE).is(0, &[]);
    write(game.path(), "models/high.lwo", HIGH.lwo());
    set_line(&game, "SIZE 64 64 models\\other models\\High.LWO");
    run_in(&game, BAKE).is(0, &["no ray missed"]);
    let [ase, lwo] = [MAP, "models/other.tga"].map(|path| picture(&game.path().join(path)));
    assert!(share_over(8, &ase, &lwo) < 1.0);
}

#[test]
fn the_trace_that_is_advised_catches_the_rays_that_missed() {
    let game = ring_game("-size 64 64 -trace 0.005");
    let outcome = run_in(&game, BAKE).is(0, &["% of the rays missed", "about 100 %"]);
    let advice = outcome.text.split('`').find(|it| it.starts_with("trace "));
    let advice = advice.unwrap();
    assert_eq!(advice, "trace 0.02");
    set_line(&game, &format!("size 64 64 {advice} {MAP} models/high.ase"));
    run_in(&game, BAKE).is(0, &["no ray missed"]);
}

#[test]
fn a_bad_line_gets_its_place_and_cause_and_nothing_is_written() {
    let game = ring_game("");
    let flat = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\n";
    write(game.path(), "models/flat.obj", flat);
    for (words, cause) in [
        ("a.tga models/gone.lwo", "models/gone.lwo"),
        ("a.tga models/flat.obj", "is flat along"),
        ("-size 100 64 a.tga models/high.ase", "power of two"),
        ("-size 0 0 a.tga models/high.ase", "power of two"),
        ("-size 65536 65536 a.tga models/high.ase", "past the limit"),
        ("-size 64 a.tga models/high.ase", "a whole number"),
        ("-aa 40 a.tga models/high.ase", "more than the limit"),
        ("-trace 0 a.tga models/high.ase", "a number above 0"),
        ("-sise 64 64 a.tga models/high.ase", "unknown option `sise`"),
        (
            "-colourMap a.tga models/high.ase",
            "unknown option `colourMap`",
        ),
        ("a.tga", "the high model"),
        ("\"../a.tga\" models/high.ase", "not a path within the game"),
    ] {
        set_line(&game, words);
        run_in(&game, "bake models/low.ase -o out").is(1, &["a.mtr:3", cause]);
        assert!(!game.path().join("out").exists(), "{words}");
    }
    for (arguments, cause) in [
        ("models/high.ase", "has a `renderbump` line"),
        ("models/gone.ase", "models/gone.ase"),
        ("--flat --size 100x64 models/high.ase", "power of two"),
    ] {
        run_in(&game, &format!("bake {arguments} -o out")).is(1, &[cause]);
        assert!(!game.path().join("out").exists(), "{arguments}");
    }
}

#[test]
fn only_an_untouched_bake_is_replaced_without_force() {
    let game = ring_game("-size 16 16");
    run_in(&game, BAKE).is(0, &[]);
    run_in(&game, BAKE).is(0, &[]);
    let read = || std::fs::read(game.path().join(MAP)).unwrap();
    let baked = read();
    let mut retouched = baked.clone();
    retouched[baked.len() / 2] ^= 1;
    for own in [retouched, tga([9; 4])] {
        write(game.path(), MAP, &own);
        run_in(&game, BAKE).is(1, &["--force"]);
        assert_eq!(read(), own);
        run_in(&game, &format!("{BAKE} --force")).is(0, &[]);
        assert_eq!(read(), baked);
    }
}

#[test]
fn watch_bakes_again_after_a_save_of_either_model_or_the_material() {
    let game = ring_game("-size 32 32");
    std::fs::remove_file(game.path().join("models/high.ase")).unwrap();
    let mut bake = idmtr(BAKE.split(' '));
    bake.arg("--watch").current_dir(&game);
    let mut watch = Process::start(bake.stderr(Stdio::piped()));
    let mut lines = BufReader::new(watch.0.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("Watching")));

    let map = || std::fs::read(game.path().join(MAP)).ok();
    let shape = |sides, material| Ring { sides, ..HIGH }.ase(material);
    for (path, contents) in [
        ("models/high.ase", shape(32, "plain")),
        ("models/high.ase", shape(20, "plain")),
        ("models/low.ase", shape(8, "baked")),
    ] {
        let before = map();
        write(game.path(), path, contents);
        eventually(|| map() != before, |&is_new| is_new);
    }
    set_line(&game, &format!("size 8 8 {MAP} models/high.ase"));
    eventually(
        || picture(&game.path().join(MAP)).size().width,
        |&width| width == 8,
    );
}
