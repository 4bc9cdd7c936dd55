//! Image files that are damaged, hidden, or read differently by each engine.

use idmtr::Dialect::{DarkMod, Doom3, Quake4};
use idmtr::Library;
use idmtr::files::Memory;
use idmtr::material::ImageRef;
use idmtr::video::Video;
use image::ImageFormat;

use crate::support::*;

const WALL: (&str, &[u8]) = ("materials/a.mtr", b"wall { diffusemap textures/wall }");
const BUMP: (&str, &[u8]) = ("materials/a.mtr", b"wall { bumpmap textures/wall }");

/// The flags of a `DDS_PIXELFORMAT`.
const ALPHA_PIXELS: u32 = 0x1;
const FOUR_CC: u32 = 0x4;
const RGB: u32 = 0x40;
const LUMINANCE: u32 = 0x2_0000;

/// A `DDS_PIXELFORMAT`.
#[derive(Default)]
struct PixelFormat {
    flags: u32,
    code: [u8; 4],
    bits: u32,
    /// Of red, green, blue and alpha.
    masks: [u32; 4],
}

impl PixelFormat {
    fn compressed(code: &[u8; 4]) -> Self {
        Self {
            flags: FOUR_CC,
            code: *code,
            ..Self::default()
        }
    }

    fn plain(flags: u32, bits: u32, masks: [u32; 4]) -> Self {
        Self {
            flags,
            bits,
            masks,
            ..Self::default()
        }
    }

    /// A DDS file of 8 by 8 texels.
    fn file(self, levels: u32, data: &[u8]) -> Vec<u8> {
        // The header's size and flags, the height and width, the pitch and depth, and the levels.
        let mut words = vec![124, 0x2_100f, 8, 8, 0, 0, levels];
        words.extend([0; 11]);
        words.extend([32, self.flags, u32::from_le_bytes(self.code), self.bits]);
        words.extend(self.masks);
        words.extend([0; 5]);
        [b"DDS ", bytemuck::cast_slice::<u32, u8>(&words), data].concat()
    }
}

/// A compressed file that is one block four times.
pub fn dds(code: &[u8; 4], block: &[u8]) -> Vec<u8> {
    PixelFormat::compressed(code).file(1, &block.repeat(4))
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
            PixelFormat::plain(RGB, 24, [0; 4]).file(1, &[9; 192]),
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
    let plain = "wall { diffusemap textures/wall }";
    let program = "wall { bumpmap heightmap(textures/wall, 2) }";
    for (declared_in, text, hider) in [
        ("mod", plain, "dds/textures/wall.dds"),
        ("base", plain, "dds/textures/wall.dds"),
        ("base", program, "dds/heightmap/textures/wall 2.dds"),
    ] {
        let parent = folder(&[
            ("mod/textures/wall.tga", &own),
            ("base/materials/z.mtr", b""),
        ]);
        let path = format!("{declared_in}/materials/a.mtr");
        write(parent.path(), &path, text);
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
        let line = format!("check . --dialect {dialect} --allow dds-only");
        run_in(&game, &line)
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
    let line = "image textures/wall --dialect darkmod -o a.png";
    run_in(&beside_source, line).is(1, &["wall.dds"]);
}

#[test]
fn each_engine_has_its_own_place_for_a_dds() {
    let loads = |dialect, name: &str, path: &str| {
        let files = Memory::from_iter([(path, dds(b"DXT1", &FLAT))]);
        let library = Library::new(files, options(dialect));
        library.texture(&ImageRef::named(name)).is_ok()
    };
    let program = "addnormals( textures/wall_local, heightmap( textures/wall_h, 2))";
    let path = "progimg/addnormals/textures/wall_local_heightmap__textures_wall_h_2.dds";
    assert!(loads(Quake4, program, path));
    assert!(loads(Quake4, "textures/wall", "textures/wall.dds"));
    assert!(!loads(Quake4, "textures/wall", "dds/textures/wall.dds"));
    let path = "dds/makealpha/a/b/c/d/e/f.dds";
    assert!(loads(DarkMod, "makeAlpha( a/b/c/d/e/f)", path));
    assert!(loads(Doom3, "a/b/c/d/e/f", "dds/a/b/c/d/e f.dds"));
}

#[test]
fn a_dds_whose_channels_the_engine_misreads_is_named() {
    let is_named = |material, file: &[u8], dialect: &str| {
        let game = folder(&[material, ("dds/textures/wall.dds", file)]);
        let found = codes(game, &format!(". --allow dds-only --dialect {dialect}"));
        found == ["warning dds-format"]
    };
    let bgra = PixelFormat::plain(RGB | ALPHA_PIXELS, 32, [0xff_0000, 0xff00, 0xff, 0]);
    for (file, wrong_in) in [
        (dds(b"DXT1", &FLAT), "doom3"),
        (dds(b"DXT5", &X_IN_RED), "doom3"),
        (dds(b"DXT5", &X_IN_ALPHA), "darkmod"),
        (dds(b"RXGB", &X_IN_ALPHA), "darkmod"),
        (bgra.file(1, &[255, 128, 128, 255].repeat(64)), "doom3"),
    ] {
        for dialect in ["doom3", "darkmod"] {
            assert_eq!(is_named(BUMP, &file, dialect), dialect == wrong_in);
        }
    }
    let grey = PixelFormat::plain(LUMINANCE, 8, [0xff, 0, 0, 0]);
    assert!(is_named(WALL, &grey.file(1, &[9; 64]), "doom3"));
    let rgba = PixelFormat::plain(RGB | ALPHA_PIXELS, 32, [0xff, 0xff00, 0xff_0000, 0]);
    assert!(is_named(WALL, &rgba.file(1, &[9; 256]), "doom3"));
}

#[test]
fn a_dds_is_used_as_the_engine_uses_it() {
    let too_few_levels = PixelFormat::compressed(b"DXT1").file(4, &FLAT.repeat(5));
    let game = folder(&[WALL, ("dds/textures/wall.dds", &too_few_levels)]);
    assert_eq!(codes(&game, "."), ["note dds-only", "warning bad-image"]);
    let texture = Library::open(&game)
        .unwrap()
        .texture(&ImageRef::named("textures/wall"))
        .unwrap();
    assert_eq!(texture.faces[0].len(), 2);

    let unmasked = PixelFormat::plain(RGB, 32, [0; 4]).file(1, &[1, 2, 3, 4].repeat(64));
    write(game.path(), "dds/textures/wall.dds", unmasked);
    run_in(&game, "image textures/wall -o a.png").is(0, &["wall.dds"]);
    let written = picture(&game.path().join("a.png"));
    assert_eq!(written.texel(0, 0), [3, 2, 1, 4]);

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
        .lacks("found `t/crate.ase`");
    assert_eq!(codes(&game, ".")[..2], ["error missing-image"; 2]);
    write(game.path(), "t/stone_local.tga", &own);
    run_in(&game, "check .").is(1, &["did you mean `t/stone_local`?"]);
}

/// The kinds of chunk in a RoQ file.
const ROQ_INFO: u16 = 0x1001;
const ROQ_FRAME: u16 = 0x1011;
const ROQ_JPEG: u16 = 0x1012;

fn roq_chunk(kind: u16, data: &[u8]) -> Vec<u8> {
    let length = data.len() as u32;
    [
        &kind.to_le_bytes()[..],
        &length.to_le_bytes(),
        &[0, 0],
        data,
    ]
    .concat()
}

/// A square video of 30 frames a second: some chunks, and then a frame that keeps all its pixels.
pub fn roq(side: u16, chunks: &[u8]) -> Vec<u8> {
    let signature = [0x84, 0x10, 255, 255, 255, 255, 30, 0];
    let [low, high] = side.to_le_bytes();
    let info = roq_chunk(ROQ_INFO, &[low, high, low, high, 8, 0, 4, 0]);
    [
        &signature[..],
        &info,
        chunks,
        &roq_chunk(ROQ_FRAME, &[0, 0]),
    ]
    .concat()
}

#[test]
fn huge_videos_are_refused_before_they_are_played() {
    let stages = "{ blend add\nvideoMap ./large.roq }\n".repeat(20);
    let materials = format!("one {{ {{ videoMap ./huge.roq }} }}\nmany {{ {stages} }}");
    let game = folder(&[
        ("materials/a.mtr", materials.as_bytes()),
        ("huge.roq", &roq(8192, &[])),
        ("large.roq", &roq(2048, &[])),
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
    let video = Video::open(roq(16, &roq_chunk(ROQ_JPEG, jpeg.get_ref()))).unwrap();
    assert_eq!(video.frame_count(), 2);
    for frame in 0..2 {
        assert!(video.frame(frame).unwrap().base().texel(3, 3)[0].abs_diff(200) < 4);
    }
}
