//! Image files that are damaged, hidden, or read differently by each engine.

use idmtr::files::Memory;
use idmtr::material::ImageRef;
use idmtr::{Dialect, Library};
use image::ImageFormat;

use crate::support::*;

const WALL: (&str, &[u8]) = ("materials/a.mtr", b"wall { diffusemap textures/wall }");
const BUMP: (&str, &[u8]) = ("materials/a.mtr", b"wall { bumpmap textures/wall }");

/// A DDS file of 8 by 8 texels with this pixel format: flags, code, bits and four masks.
fn dds_with(format: [u32; 7], levels: u32, data: &[u8]) -> Vec<u8> {
    let mut words = vec![124, 0x2_100f, 8, 8, 0, 0, levels];
    words.extend([0; 11].into_iter().chain([32]).chain(format).chain([0; 5]));
    [b"DDS ", bytemuck::cast_slice::<u32, u8>(&words), data].concat()
}

fn dds(code: &[u8; 4], block: &[u8]) -> Vec<u8> {
    dds_with(
        [4, u32::from_le_bytes(*code), 0, 0, 0, 0, 0],
        1,
        &block.repeat(4),
    )
}

/// A DXT1 block of a flat normal, and DXT5 blocks of one with x in red and in alpha.
const FLAT: [u8; 8] = [0x1f, 0x84, 0x1f, 0x84, 0, 0, 0, 0];
const X_IN_RED: [u8; 16] = [
    255, 255, 0, 0, 0, 0, 0, 0, 0x1f, 0x84, 0x1f, 0x84, 0, 0, 0, 0,
];
const X_IN_ALPHA: [u8; 16] = [
    128, 128, 0, 0, 0, 0, 0, 0, 0x1f, 0x04, 0x1f, 0x04, 0, 0, 0, 0,
];

fn noise(format: ImageFormat) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    let image = image::RgbImage::from_fn(128, 128, |_, _| {
        image::Rgb([random.u8(..), random.u8(..), random.u8(..)])
    });
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn an_image_that_is_cut_short_is_found() {
    let files = [
        ("textures/wall.tga", noise(ImageFormat::Tga)),
        ("textures/wall.png", noise(ImageFormat::Png)),
        ("textures/wall.jpg", noise(ImageFormat::Jpeg)),
        ("textures/wall.bmp", noise(ImageFormat::Bmp)),
        (
            "dds/textures/wall.dds",
            dds_with([0x40, 0, 24, 0, 0, 0, 0], 1, &[9; 192]),
        ),
    ];
    for (path, bytes) in files {
        let game = folder(&[("darkmod.txt", b""), WALL, (path, &bytes)]);
        assert_eq!(codes(&game, "."), [""; 0], "{path}");
        write(game.path(), path, &bytes[..bytes.len() / 2]);
        assert_eq!(codes(&game, "."), ["error bad-image"], "{path}");
        run_in(&game, "image textures/wall -o out.png").is(1, &["bad-image"]);
        write(game.path(), WALL.0, "");
        assert_eq!(codes(&game, "."), ["warning bad-image"], "{path}");
    }
}

#[test]
fn a_mods_image_is_checked_for_the_bases_materials() {
    let whole = noise(ImageFormat::Tga);
    let parent = folder(&[
        ("base/materials/a.mtr", WALL.1),
        ("mod/textures/wall.tga", &whole[..20_000]),
    ]);
    assert_eq!(codes(&parent, "mod"), ["error bad-image"]);
}

#[test]
fn a_file_of_the_base_that_hides_a_mods_image_is_named() {
    let own = tga([9; 4]);
    let program = "wall { bumpmap heightmap(textures/wall, 2) }";
    for (declared_in, text, hider) in [
        (
            "mod",
            "wall { diffusemap textures/wall }",
            "dds/textures/wall.dds",
        ),
        (
            "base",
            "wall { diffusemap textures/wall }",
            "dds/textures/wall.dds",
        ),
        ("base", program, "dds/heightmap/textures/wall 2.dds"),
    ] {
        let parent = folder(&[
            ("mod/textures/wall.tga", &own),
            ("base/materials/z.mtr", b""),
        ]);
        write(
            parent.path(),
            &format!("{declared_in}/materials/a.mtr"),
            text,
        );
        write(parent.path(), &format!("base/{hider}"), dds(b"DXT1", &FLAT));
        for dialect in ["doom3", "darkmod"] {
            run_in(&parent, &format!("check mod --dialect {dialect}"))
                .is(0, &["warning[hidden-file]", hider]);
        }
        run_in(&parent, "explain wall --game mod").is(0, &["wall.tga", hider]);
    }
    let parent = folder(&[
        ("base/materials/a.mtr", WALL.1),
        ("base/textures/wall.tga", &own),
        ("mod/textures/wall.jpg", &noise(ImageFormat::Jpeg)),
    ]);
    assert_eq!(codes(&parent, "mod"), ["warning hidden-file"]);
}

#[test]
fn each_engine_reads_its_own_dds_formats() {
    let verdict = |code: &[u8; 4], dialect: &str| {
        let game = folder(&[WALL, ("dds/textures/wall.dds", &dds(code, &[64; 16]))]);
        run_in(
            &game,
            &format!("check . --dialect {dialect} --allow dds-only"),
        )
    };
    verdict(b"ATI2", "doom3")
        .is(1, &["dds/textures/wall.dds", "BC5", "RXGB"])
        .lacks("no base game");
    verdict(b"BC5U", "darkmod").is(1, &["BC5U", "ATI2"]);
    verdict(b"ATI2", "darkmod").is(0, &["No problems found"]);
    verdict(b"BC70", "doom3").is(0, &["dhewm3"]);
    verdict(b"BC70", "darkmod").is(1, &["bad-image"]);
    verdict(b"DXT5", "rbdoom").is(1, &[]);

    let beside_source = folder(&[
        WALL,
        ("textures/wall.tga", &tga([9; 4])),
        ("dds/textures/wall.dds", &dds(b"BC70", &[64; 16])),
    ]);
    run_in(
        &beside_source,
        "image textures/wall --dialect darkmod -o a.png",
    )
    .is(1, &["wall.dds"]);
}

#[test]
fn each_engine_has_its_own_place_for_a_dds() {
    let loads = |dialect, name: &str, path: &str| {
        let library = Library::new(
            Memory::from_iter([(path, dds(b"DXT1", &FLAT))]),
            options(dialect),
        );
        library.texture(&ImageRef::named(name)).is_ok()
    };
    let program = "addnormals( textures/wall_local, heightmap( textures/wall_h, 2))";
    assert!(loads(
        Dialect::Quake4,
        program,
        "progimg/addnormals/textures/wall_local_heightmap__textures_wall_h_2.dds"
    ));
    assert!(loads(Dialect::Quake4, "textures/wall", "textures/wall.dds"));
    assert!(!loads(
        Dialect::Quake4,
        "textures/wall",
        "dds/textures/wall.dds"
    ));
    assert!(loads(
        Dialect::DarkMod,
        "makeAlpha( a/b/c/d/e/f)",
        "dds/makealpha/a/b/c/d/e/f.dds"
    ));
    assert!(loads(Dialect::Doom3, "a/b/c/d/e/f", "dds/a/b/c/d/e f.dds"));
}

#[test]
fn a_dds_whose_channels_the_engine_misreads_is_named() {
    let found = |material, file: Vec<u8>, dialect: &str| {
        codes(
            folder(&[material, ("dds/textures/wall.dds", &file)]),
            &format!(". --allow dds-only --dialect {dialect}"),
        )
    };
    for (file, wrong_in) in [
        (dds(b"DXT1", &FLAT), "doom3"),
        (dds(b"DXT5", &X_IN_RED), "doom3"),
        (dds(b"DXT5", &X_IN_ALPHA), "darkmod"),
        (dds(b"RXGB", &X_IN_ALPHA), "darkmod"),
        (
            dds_with(
                [0x41, 0, 32, 0xff_0000, 0xff00, 0xff, 0],
                1,
                &[255, 128, 128, 255].repeat(64),
            ),
            "doom3",
        ),
    ] {
        for dialect in ["doom3", "darkmod"] {
            assert_eq!(
                found(BUMP, file.clone(), dialect) == ["warning dds-format"],
                dialect == wrong_in
            );
        }
    }
    assert_eq!(
        found(
            WALL,
            dds_with([0x2_0000, 0, 8, 0xff, 0, 0, 0], 1, &[9; 64]),
            "doom3"
        ),
        ["warning dds-format"]
    );
    assert_eq!(
        found(
            WALL,
            dds_with([0x41, 0, 32, 0xff, 0xff00, 0xff_0000, 0], 1, &[9; 256]),
            "doom3"
        ),
        ["warning dds-format"]
    );
}

#[test]
fn a_dds_is_used_as_the_engine_uses_it() {
    let too_few_levels = dds_with(
        [4, u32::from_le_bytes(*b"DXT1"), 0, 0, 0, 0, 0],
        4,
        &FLAT.repeat(5),
    );
    let game = folder(&[WALL, ("dds/textures/wall.dds", &too_few_levels)]);
    assert_eq!(codes(&game, "."), ["note dds-only", "warning bad-image"]);
    let texture = Library::open(&game)
        .unwrap()
        .texture(&ImageRef::named("textures/wall"))
        .unwrap();
    assert_eq!(texture.faces[0].len(), 2);

    write(
        game.path(),
        "dds/textures/wall.dds",
        dds_with([0x40, 0, 32, 0, 0, 0, 0], 1, &[1, 2, 3, 4].repeat(64)),
    );
    run_in(&game, "image textures/wall -o a.png").is(0, &["wall.dds"]);
    assert_eq!(
        picture(&game.path().join("a.png")).texel(0, 0),
        [3, 2, 1, 4]
    );

    let light = folder(&[
        ("materials/a.mtr", b"l { { map lights/spot } }"),
        ("dds/lights/spot.dds", &dds(b"DXT1", &FLAT)),
    ]);
    run_in(&light, "check .").is(0, &["warning[dds-only]", "every preset but Low"]);
}

#[test]
fn rbdoom_swaps_a_specular_image_for_its_rmao_sibling() {
    let materials =
        b"wall { specularmap textures/wall_s } other { diffusemap _cyan specularmap _chromeSpec }";
    let sibling = encoded([4, 4], [9; 4], ImageFormat::Png);
    let game = folder(&[
        ("idmtr.toml", b"dialect = 'rbdoom'"),
        ("materials/a.mtr", materials),
        ("textures/wall_rmao.png", &sibling),
    ]);
    assert_eq!(codes(&game, "."), [""; 0]);
    run_in(&game, "explain wall").is(0, &["wall_rmao.png", "roughness"]);
}

#[test]
fn only_pictures_of_the_right_role_are_suggested() {
    let own = tga([9; 4]);
    let game = folder(&[
        (
            "materials/a.mtr",
            b"a { bumpmap t/stone_n } b { diffusemap t/crate }",
        ),
        ("t/crate.ase", b""),
    ]);
    for ending in ["d", "h", "s"] {
        write(game.path(), &format!("t/stone_{ending}.tga"), &own);
    }
    run_in(&game, "check .")
        .lacks("did you mean")
        .lacks("crate.ase`");
    assert_eq!(codes(&game, ".")[..2], ["error missing-image"; 2]);
    write(game.path(), "t/stone_local.tga", &own);
    run_in(&game, "check .").is(1, &["did you mean `t/stone_local`?"]);
}

#[test]
fn huge_videos_are_refused_before_they_are_played() {
    let roq = |side: u16| {
        let [low, high] = side.to_le_bytes();
        let info = [1, 0x10, 8, 0, 0, 0, 0, 0, low, high, low, high, 8, 0, 4, 0];
        [
            &[0x84, 0x10, 255, 255, 255, 255, 30, 0][..],
            &info,
            &[0x11, 0x10, 2, 0, 0, 0, 0, 0, 0, 0],
        ]
        .concat()
    };
    let stages: String = (0..20)
        .map(|_| "{ blend add\nvideoMap ./large.roq }\n")
        .collect();
    let materials = format!("one {{ {{ videoMap ./huge.roq }} }}\nmany {{ {stages} }}");
    let game = folder(&[
        ("materials/a.mtr", materials.as_bytes()),
        ("huge.roq", &roq(8192)),
        ("large.roq", &roq(2048)),
    ]);
    assert_eq!(codes(&game, "."), ["error over-limit"; 2]);
    run_in(&game, "render many --size 8 -o a.png").is(0, &["over-limit"]);
}

#[test]
fn a_video_may_start_with_a_jpeg() {
    let mut jpeg = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(16, 16, image::Rgb([200, 0, 0]))
        .write_to(&mut jpeg, ImageFormat::Jpeg)
        .unwrap();
    let jpeg = jpeg.into_inner();
    let head = [
        0x84, 0x10, 255, 255, 255, 255, 30, 0, 1, 0x10, 8, 0, 0, 0, 0, 0, 16, 0, 16, 0, 8, 0, 4, 0,
        0x12, 0x10,
    ];
    let keep_all = [0x11, 0x10, 2, 0, 0, 0, 0, 0, 0, 0];
    let video = idmtr::video::Video::open(
        [
            &head[..],
            &(jpeg.len() as u32).to_le_bytes(),
            &[0, 0],
            &jpeg,
            &keep_all,
        ]
        .concat(),
    )
    .unwrap();
    assert_eq!(video.frame_count(), 2);
    for frame in 0..2 {
        assert!(video.frame(frame).unwrap().base().texel(3, 3)[0].abs_diff(200) < 4);
    }
}
