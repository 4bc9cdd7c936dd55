//! Contact sheets: flat thumbnails, editor images, and pages.

use idmtr::image::Image;

use crate::support::{folder, picture, run_in};

const RED: [u8; 4] = [255, 0, 0, 255];

fn red_tga(width: usize, height: usize) -> Vec<u8> {
    Image::from_fn(width, height, |_, _| RED).to_tga(&[])
}

/// How many columns and rows of a picture have pure red in them.
fn red_extent(sheet: &Image) -> (usize, usize) {
    let is_red = |x, y| sheet.texel(x, y) == RED;
    let columns = (0..sheet.width()).filter(|&x| (0..sheet.height()).any(|y| is_red(x, y)));
    let rows = (0..sheet.height()).filter(|&y| (0..sheet.width()).any(|x| is_red(x, y)));
    (columns.count(), rows.count())
}

#[test]
fn a_surface_fills_its_cell_at_its_aspect_and_an_invisible_one_shows_its_editor_image() {
    let materials = b"door { { map tall } }\nclip { qer_editorimage wide\n}";
    let game = folder(&[
        ("materials/a.mtr", materials),
        ("tall.tga", &red_tga(16, 64)),
        ("wide.tga", &red_tga(64, 32)),
    ]);
    for (name, extent) in [("door", (32, 128)), ("clip", (128, 64))] {
        run_in(&game, &format!("render --sheet {name} --size 128 -o s.png")).is(0, &[]);
        assert_eq!(red_extent(&picture(&game.path().join("s.png"))), extent);
    }
}

#[test]
fn a_surface_without_its_bump_image_shows_its_diffuse_image_and_counts_as_broken() {
    let game = folder(&[
        ("materials/a.mtr", b"wall { bumpmap gone\ndiffusemap wide }"),
        ("wide.tga", &red_tga(64, 32)),
    ]);
    run_in(&game, "render --sheet wall --size 128 -o s.png").is(0, &["1 of 1 material"]);
    assert_eq!(red_extent(&picture(&game.path().join("s.png"))), (128, 64));
}

#[test]
fn a_long_sheet_is_split_into_pages() {
    let game = folder(&[("materials/a.mtr", b"a { } b { } c { } d { } e { }")]);
    run_in(&game, "render --sheet * --size 32 --per-page 2 -o s.png")
        .is(0, &["5 materials fill 3 pages, s.png to s-3.png"]);
    let width = |name: &str| picture(&game.path().join(name)).width();
    assert_eq!(width("s.png"), width("s-2.png"));
    assert!(width("s-3.png") < width("s.png"));
}

#[test]
fn models_and_skins_have_sheets() {
    let triangle = b"v 0 0 0\nv 40 0 0\nv 0 0 40\nusemtl plain\nf 1 2 3";
    let materials = b"plain { twoSided { map _white } }\nred { twoSided { map red } }";
    let game = folder(&[
        ("materials/a.mtr", materials),
        ("red.tga", &red_tga(8, 8)),
        ("models/a.obj", triangle),
        ("models/junk.lwo", b"junk"),
        (
            "skins/a.skin",
            b"skin red { model models/a.obj\nplain red }",
        ),
    ]);
    let has_red = |pattern: &str, says: &[&str]| {
        run_in(
            &game,
            &format!("render --sheet {pattern} --size 64 -o s.png"),
        )
        .is(0, says);
        red_extent(&picture(&game.path().join("s.png"))) != (0, 0)
    };
    assert!(!has_red("*.obj", &[]));
    assert!(has_red("*.skin", &[]));
    assert!(!has_red("*.lwo", &["1 of 1 model"]));
}
