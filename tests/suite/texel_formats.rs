//! Which textures keep their blocks or their range, and what each samples as.

use std::sync::Arc;

use half::f16;
use idmtr::files::Memory;
use idmtr::image::{Level, Size, TexelFormat, Texture};
use idmtr::material::{CubeLayout, ImageRef, Usage, Wrap};
use idmtr::{Dialect, Library};
use image::{ImageFormat, Rgb, Rgb32FImage};

use crate::support::options;

/// DXT1 blocks: four colours with every texel red, and three with every texel on the clear index.
pub const RED: [u8; 8] = [0x00, 0xf8, 0, 0, 0, 0, 0, 0];
const CLEAR: [u8; 8] = [0, 0, 0x00, 0xf8, 255, 255, 255, 255];
/// A block of one channel that is 64 everywhere.
const QUARTER: [u8; 8] = [64, 64, 0, 0, 0, 0, 0, 0];

/// A compressed DDS file.
pub struct DdsFile {
    code: &'static [u8; 4],
    size: Size,
    has_alpha: bool,
    levels: Vec<Vec<u8>>,
}

impl DdsFile {
    /// 8 by 4 texels and four mip levels, all of one block.
    pub fn new(code: &'static [u8; 4], block: &[u8]) -> Self {
        Self {
            code,
            size: Size::new(8, 4),
            has_alpha: false,
            levels: [2, 1, 1, 1].map(|blocks| block.repeat(blocks)).into(),
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut words = [0u32; 31];
        words[0] = 124;
        words[1] = 0x2_100f;
        words[2] = self.size.height;
        words[3] = self.size.width;
        words[6] = self.levels.len() as u32;
        words[18] = 32;
        words[19] = 4 | u32::from(self.has_alpha);
        words[20] = u32::from_le_bytes(*self.code);
        let header: &[u8] = bytemuck::cast_slice(&words);
        [b"DDS ", header, &self.levels.concat()].concat()
    }

    fn load(&self, dialect: Dialect, usage: Usage) -> Arc<Texture> {
        let mut image = ImageRef::named("wall");
        image.usage = usage;
        load(dialect, "dds/wall.dds", self.bytes(), &image)
    }
}

fn load(dialect: Dialect, path: &str, bytes: Vec<u8>, image: &ImageRef) -> Arc<Texture> {
    let library = Library::new(Memory::from_iter([(path, bytes)]), options(dialect));
    let texture = library.texture(image).unwrap();
    for level in texture.faces.iter().flatten() {
        let format = texture.format;
        let length = format.blocks(level.size()).area() * u64::from(format.block_bytes());
        assert_eq!(level.stored_bytes().len() as u64, length);
        assert_eq!(level.to_rgba8().size(), level.size());
    }
    texture
}

#[test]
fn a_dds_keeps_its_blocks() {
    use Dialect::{DarkMod, Doom3};
    use TexelFormat::*;
    let half_alpha = [[0x88; 8], RED].concat();
    let quarter_alpha = [QUARTER, RED].concat();
    let two_channels = [QUARTER, [200, 200, 0, 0, 0, 0, 0, 0]].concat();
    // Mode 6, with every bit of both end points set.
    let white = [[0xc0].as_slice(), &[0xff; 15]].concat();
    for (file, dialect, format, texel) in [
        (DdsFile::new(b"DXT1", &RED), Doom3, Bc1, [255, 0, 0, 255]),
        (
            DdsFile::new(b"DXT3", &half_alpha),
            Doom3,
            Bc2,
            [255, 0, 0, 136],
        ),
        (
            DdsFile::new(b"DXT5", &quarter_alpha),
            Doom3,
            Bc3,
            [255, 0, 0, 64],
        ),
        (
            DdsFile::new(b"RXGB", &quarter_alpha),
            Doom3,
            Bc3,
            [255, 0, 0, 64],
        ),
        (
            DdsFile::new(b"ATI2", &two_channels),
            DarkMod,
            Bc5,
            [64, 200, 0, 255],
        ),
        (DdsFile::new(b"BC70", &white), Doom3, Bc7, [255; 4]),
    ] {
        let texture = file.load(dialect, Usage::Default);
        assert_eq!(texture.format, format);
        let stored: Vec<_> = texture.faces[0].iter().map(Level::stored_bytes).collect();
        assert_eq!(stored, file.levels);
        for level in &texture.faces[0] {
            assert_eq!(level.texel(0, 0), texel, "{format:?}");
        }
    }
}

#[test]
fn dxt1_is_clear_only_if_its_header_says_so() {
    let mut file = DdsFile::new(b"DXT1", &RED);
    file.levels[3] = CLEAR.into();
    let opaque = file.load(Dialect::Doom3, Usage::Default);
    assert_eq!(opaque.format, TexelFormat::Rgba8);
    assert_eq!(opaque.faces[0][3].stored_bytes(), [0, 0, 0, 255]);

    file.has_alpha = true;
    let clear = file.load(Dialect::Doom3, Usage::Default);
    assert_eq!(clear.format, TexelFormat::Bc1);
    assert_eq!(clear.faces[0][3].bytes(), [0; 4]);

    // The other indices of three colours are opaque in any case.
    file.has_alpha = false;
    file.levels[3] = vec![0, 0, 0x00, 0xf8, 0x66, 0x99, 0x12, 0x21];
    let kept = file.load(Dialect::Doom3, Usage::Default);
    assert_eq!(kept.format, TexelFormat::Bc1);
}

#[test]
fn a_dds_that_a_gpu_would_sample_differently_is_decoded() {
    let mut uneven = DdsFile::new(b"DXT1", &RED);
    uneven.size = Size::new(6, 4);
    let texture = uneven.load(Dialect::Doom3, Usage::Default);
    assert_eq!(texture.format, TexelFormat::Rgba8);
    assert_eq!(texture.base().stored_bytes(), [255, 0, 0, 255].repeat(24));

    let grey = DdsFile::new(b"ATI1", &QUARTER).load(Dialect::DarkMod, Usage::Default);
    assert_eq!(grey.format, TexelFormat::Rgba8);
    assert_eq!(grey.base().texel(0, 0), [64, 64, 64, 255]);
}

#[test]
fn the_dark_mod_takes_only_ati2_files_for_two_channel_normals() {
    let other = DdsFile::new(b"DXT5", &[QUARTER, RED].concat());
    let texture = other.load(Dialect::DarkMod, Usage::Bump);
    assert_eq!(texture.format, TexelFormat::Bc3);
    assert!(!texture.is_two_channel_normal() && !texture.has_bump_layout);

    let mut normals = DdsFile::new(b"ATI2", &[QUARTER, QUARTER].concat());
    let compressed = normals.load(Dialect::DarkMod, Usage::Bump);
    assert_eq!(compressed.format, TexelFormat::Bc5);
    normals.size = Size::new(6, 4);
    for texture in [compressed, normals.load(Dialect::DarkMod, Usage::High)] {
        assert!(texture.is_two_channel_normal());
        assert_eq!(texture.base().texel(0, 0), [64, 64, 0, 255]);
    }
}

/// A picture of 16 by 8 texels, whose left half is `left` and whose right half is black.
fn half_lit(left: [f32; 3], format: ImageFormat) -> Vec<u8> {
    let picture = Rgb32FImage::from_fn(16, 8, |x, _| Rgb(if x < 8 { left } else { [0.0; 3] }));
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn first_floats(level: &Level) -> [f32; 4] {
    let halves: [f16; 4] = bytemuck::pod_read_unaligned(&level.stored_bytes()[..8]);
    halves.map(f16::to_f32)
}

#[test]
fn exr_and_hdr_keep_their_range() {
    for (path, format) in [
        ("sky.exr", ImageFormat::OpenExr),
        ("sky.hdr", ImageFormat::Hdr),
    ] {
        let file = half_lit([8.0, 2.0, 0.25], format);
        let load = |image: &ImageRef| load(Dialect::RbDoom, path, file.clone(), image);
        let mut image = ImageRef::named("sky");

        let flat = load(&image);
        assert_eq!(flat.format, TexelFormat::Rgba16Float);
        assert_eq!(first_floats(flat.base()), [8.0, 2.0, 0.25, 1.0]);
        assert_eq!(first_floats(&flat.faces[0][4]), [4.0, 1.0, 0.125, 1.0]);
        assert_eq!(flat.base().texel(0, 0), [255, 255, 64, 255]);

        image.wrap = Wrap::ZeroClamp;
        assert_eq!(first_floats(load(&image).base()), [0.0, 0.0, 0.0, 1.0]);

        image.cube = Some(CubeLayout::Panorama);
        let cube = load(&image);
        assert_eq!(cube.format, TexelFormat::Rgba16Float);
        assert_eq!(first_floats(&cube.faces[2][0]), [8.0, 2.0, 0.25, 1.0]);
        assert_eq!(first_floats(&cube.faces[3][0]), [0.0, 0.0, 0.0, 1.0]);

        let inverted = load(&ImageRef::named("invertColor( sky)"));
        assert_eq!(inverted.format, TexelFormat::Rgba8);
        assert_eq!(inverted.base().texel(0, 0), [0, 0, 191, 255]);
    }
}

#[test]
fn floats_are_finite_and_not_negative() {
    let file = half_lit([f32::INFINITY, f32::NAN, -1.0], ImageFormat::OpenExr);
    let texture = load(Dialect::RbDoom, "sky.exr", file, &ImageRef::named("sky"));
    assert_eq!(first_floats(texture.base()), [65504.0, 0.0, 0.0, 1.0]);
}
