//! `image`, `compress` and `material`.

use std::path::Path;
use std::process::Command;

use idmtr::dialect::DeclarationKind;
use idmtr::gpu::Fusion;
use idmtr::image::{Image, ImageChoice};
use idmtr::scene::Exhibit;
use idmtr::{Dialect, Library};

use crate::support::*;

/// Smooth in every channel, and clear towards the bottom if it has alpha.
fn ramp(has_alpha: bool) -> Image {
    Image::from_fn(32, 16, |x, y| {
        let alpha = if has_alpha { 255 - 8 * y as u8 } else { 255 };
        [64 + 4 * x as u8, 100 + 2 * y as u8, 230, alpha]
    })
}

/// What ImageMagick or Pillow reads in a file. Neither knows RXGB, which is DXT5 under another
/// name.
fn read_back(path: &Path) -> Image {
    let mut bytes = std::fs::read(path).unwrap();
    if bytes.get(84..88) == Some(b"RXGB") {
        bytes[84..88].copy_from_slice(b"DXT5");
        std::fs::write(path, bytes).unwrap();
    }
    let png = path.with_extension("read.png");
    let script =
        "import sys, PIL.Image as I; I.open(sys.argv[1]).convert('RGBA').save(sys.argv[2])";
    run(Command::new("/usr/bin/python3")
        .args(["-c", script])
        .arg(path)
        .arg(&png));
    picture(&png)
}

#[test]
fn pillow_reads_every_format() {
    let game = folder(&[
        ("a.png", &ramp(false).to_png()),
        ("b.png", &ramp(true).to_png()),
    ]);
    let same: fn([u8; 4]) -> [u8; 4] = |texel| texel;
    for (source, options, name, expected, most_error) in [
        ("a", "", "a.tga", same, 0),
        ("b", "", "b.tga", same, 0),
        (
            "a",
            " --flip-green",
            "flipped.tga",
            |[r, g, b, a]| [r, 255 - g, b, a],
            0,
        ),
        ("b", " --dds-format uncompressed", "raw.dds", same, 0),
        ("a", "", "dxt1.dds", same, 8),
        ("b", "", "dxt5.dds", same, 8),
        ("a", "", "rxgb_local.dds", |[r, g, b, _]| [0, g, b, r], 4),
        (
            "a",
            " --normal-map --dialect darkmod",
            "ati2.dds",
            |[r, g, ..]| [r, g, 0, 255],
            1,
        ),
    ] {
        run_in(&game, &format!("image {source}.png -o {name}{options}")).is(0, &[]);
        let (original, read) = (ramp(source == "b"), read_back(&game.path().join(name)));
        let wanted = Image::from_fn(32, 16, |x, y| expected(original.texel(x, y)));
        let errors = wanted
            .bytes()
            .iter()
            .zip(read.bytes())
            .map(|(a, b)| a.abs_diff(*b));
        assert!(
            read.size() == wanted.size() && errors.max() <= Some(most_error),
            "{name}"
        );
    }
}

#[test]
fn converting_reads_what_the_engine_does_not() {
    let game = folder(&[
        ("g/materials/a.mtr", b""),
        ("g/textures/a.png", &ramp(false).to_png()),
    ]);
    run_in(&game, "image textures/a.png --game g -o a.png")
        .is(1, &["idmtr image textures/a.png -o"]);
    run_in(&game, "image invertColor(textures/a) --game g -o a.tga").is(0, &[]);
    assert_eq!(
        picture(&game.path().join("a.tga")).texel(0, 0),
        [191, 155, 25, 255]
    );

    run_in(&game, "image textures/a --game g --normal-map -o n.dds").is(0, &[]);
    run_in(&game, "image n.dds -o n.tga").is(0, &[]);
    assert!(greatest_difference(&picture(&game.path().join("n.tga")), &ramp(false)) <= 4);
}

const WALL: &str =
    "wall { diffusemap t/d\nbumpmap addnormals(t/n, heightmap(t/d, 2))\nspecularmap t/s }";

fn wall_mod() -> tempfile::TempDir {
    let image = ramp(false).to_tga(&[]);
    folder(&[
        ("materials/a.mtr", WALL.as_bytes()),
        ("t/d.tga", &image),
        ("t/n.tga", &image),
        ("t/s.tga", &image),
    ])
}

#[test]
fn compress_writes_what_is_missing_or_stale_and_leaves_other_tools_files() {
    for (dialect, bump, code) in [
        ("doom3", "dds/addnormals/t/n heightmap/t/d 2.dds", "RXGB"),
        ("darkmod", "dds/addnormals/t/n heightmap/t/d 2.dds", "ATI2"),
    ] {
        let game = wall_mod();
        write(game.path(), "idmtr.toml", format!("dialect = '{dialect}'"));
        std::fs::create_dir_all(game.path().join("dds/t")).unwrap();
        run_in(&game, "image t/s -o dds/t/s.dds").is(0, &[]);
        let read = |path: &str| std::fs::read(game.path().join(path)).unwrap();
        let foreign = read("dds/t/s.dds");

        run_in(&game, "compress").is(0, &["s.dds was not made by", "Wrote 2 files"]);
        assert_eq!(
            (&read(bump)[84..88], read("dds/t/s.dds")),
            (code.as_bytes(), foreign)
        );
        run_in(&game, "check").is(0, &["No problems found"]);
        run_in(&game, "compress --force").is(0, &["Wrote 1 file; 2 up to date"]);

        write(game.path(), "t/d.tga", tga([9; 4]));
        assert_eq!(codes(&game, "."), ["warning stale-dds"; 2]);
        run_in(&game, "compress").is(0, &["Wrote 2 files; 1 up to date"]);
        run_in(&game, "check").is(0, &["No problems found"]);
    }
}

#[test]
fn an_image_that_is_used_in_two_ways_gets_no_dds() {
    let game = wall_mod();
    write(game.path(), "materials/b.mtr", "other { bumpmap t/s }");
    run_in(&game, "compress").is(0, &["two different images", "Wrote 2 files"]);
}

#[test]
#[cfg(unix)]
fn compress_follows_no_link_out_of_the_mod() {
    let (game, elsewhere) = (wall_mod(), folder(&[]));
    std::os::unix::fs::symlink(elsewhere.path(), game.path().join("dds")).unwrap();
    run_in(&game, "compress").is(1, &["out of the mod's folder"]);
    assert_eq!(elsewhere.path().read_dir().unwrap().count(), 0);
}

/// The root of the mean square of the differences, in levels of 255.
fn mean_error(one: &Image, other: &Image) -> f64 {
    let pairs = one.bytes().iter().zip(other.bytes());
    let squares: f64 = pairs.map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    (squares / (3 * one.size().area()) as f64).sqrt()
}

#[test]
fn a_compressed_gallery_without_its_sources_draws_like_the_original() {
    /// As `docs/images.md` states them.
    const MOST_ERROR: f64 = 6.0;
    const MOST_ERROR_WITH_ALPHA_TEST: f64 = 10.0;

    for dialect in [Dialect::Doom3, Dialect::DarkMod] {
        let parent = folder(&[]);
        run_in(&parent, "new g").is(0, &[]);
        let root = parent.path().join("g");
        let open = || {
            let files = idmtr::files::Layers::open([&root]).unwrap();
            Library::new(files, options(dialect).with_supply_missing(true))
        };
        let pictures = |library: &Library| -> Vec<_> {
            let mut renderer = renderer(&GPU, Fusion::Off);
            let picture = |name: String| {
                let mut scene = Exhibit::named(library, &name).scene(library);
                scene.size = [128, 128].into();
                (draw(&GPU, &mut renderer, library, &scene, &root), name)
            };
            library
                .names(DeclarationKind::Material)
                .into_iter()
                .map(picture)
                .collect()
        };
        let original = open();
        let before = pictures(&original);
        run_in(&parent, &format!("compress g --dialect {dialect}"))
            .is(0, &[])
            .lacks("warning");

        let loader = original.image_loader().choosing(ImageChoice::Sources);
        let plan = original.plan_dds();
        let sources: Vec<_> = plan
            .jobs
            .iter()
            .flat_map(|job| loader.probe(&job.image))
            .flatten()
            .collect();
        assert!(sources.len() > 25);
        for source in sources {
            _ = std::fs::remove_file(source.origin.loose().unwrap());
        }
        let pairs = before.iter().zip(pictures(&open()));
        let errors = pairs.map(|((before, _), (after, name))| (mean_error(before, &after), name));
        let most_error = |name: &str| {
            let material = original.material(name);
            if material.stages.iter().any(|it| it.alpha_test.is_some()) {
                MOST_ERROR_WITH_ALPHA_TEST
            } else {
                MOST_ERROR
            }
        };
        assert_none(
            errors
                .filter(|(error, name)| *error > most_error(name))
                .map(|it| format!("{dialect} {it:?}")),
        );
    }
}

#[test]
fn a_set_of_images_gives_a_material_that_is_ready() {
    let game = folder(&[("materials/a.mtr", b"")]);
    for name in [
        "Wall_D",
        "wall_n",
        "wall_h",
        "wall_s",
        "wall_add",
        "wall_old_d",
        "2 doors",
    ] {
        write(
            game.path(),
            &format!("textures/{name}.tga"),
            tga([128, 128, 255, 255]),
        );
    }
    let mut command = idmtr(["material", "textures/2 doors.tga"]);
    let refusal = command.current_dir(game.path()).output().unwrap();
    assert!(
        refusal.stdout.is_empty() && String::from_utf8_lossy(&refusal.stderr).contains("rename")
    );
    run(idmtr([
        "image",
        "textures/2 doors.tga",
        "-o",
        "textures/new/doors.tga",
    ])
    .current_dir(game.path()));
    let mut command = idmtr([
        "material",
        "textures/wall_s.tga",
        "textures/wall",
        "textures/new/doors.tga",
    ]);
    let text = run(command.current_dir(game.path()));
    let bump = "addnormals( textures/wall_n, heightmap( textures/wall_h, 4 ) )";
    assert!(text.contains(bump) && text.contains("map textures/wall_add") && !text.contains("old"));
    write(game.path(), "materials/a.mtr", text);
    assert_eq!(
        Library::open(game.path())
            .unwrap()
            .names(DeclarationKind::Material)
            .len(),
        2
    );
    run_in(&game, "explain textures/wall")
        .is(0, &["textures/Wall_D.tga"])
        .lacks("error");
    run_in(&game, "material textures/nope").is(1, &["no image named like"]);
}

#[test]
fn a_dds_is_for_the_game_that_it_is_written_into() {
    let normals = tga([128, 128, 255, 255]);
    let parent = folder(&[
        ("wall_n.tga", &normals),
        ("m/darkmod.txt", b""),
        ("m/materials/a.mtr", b""),
    ]);
    run_in(&parent, "image wall_n.tga -o m/dds/textures/wall_n.dds").is(0, &["for The Dark Mod"]);
}

#[test]
fn compress_mends_its_own_cut_file_and_names_a_broken_material() {
    let text = b"good { diffusemap textures/a }\nbad { nonsense }";
    let game = folder(&[
        ("materials/a.mtr", text),
        ("textures/a.tga", &tga([9, 9, 9, 255])),
    ]);
    run_in(&game, "compress").is(0, &["Wrote 1 file", "`bad` is broken"]);
    run_in(&game, "render good --images dds -o a.png")
        .is(0, &[])
        .lacks("exists only");
    let path = game.path().join("dds/textures/a.dds");
    let whole = std::fs::read(&path).unwrap();
    std::fs::write(&path, &whole[..100]).unwrap();
    run_in(&game, "compress").is(0, &["Wrote 1 file"]);
    assert_eq!(std::fs::read(&path).unwrap(), whole);
}
