//! Samples a function over a square image, and saves that in `textures/gallery`.

use std::fs::File;
use std::io::BufWriter;

use idmtr::glam::{Vec2, Vec3, Vec4, vec2};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::tga::TgaEncoder;
use image::{DynamicImage, Rgba, RgbaImage};

pub type Saved = image::ImageResult<()>;

const FOLDER: &str = "textures/gallery";
const JPEG_QUALITY: u8 = 90;

fn paint(side: u32, texel: impl Fn(Vec2) -> Vec4) -> DynamicImage {
    let pixel = |x, y| {
        let centre = (vec2(x as f32, y as f32) + 0.5) / side as f32;
        let color = texel(centre).to_array();
        Rgba(color.map(|channel| (channel * 255.0).round() as u8))
    };
    RgbaImage::from_fn(side, side, pixel).into()
}

fn create(name: &str, extension: &str) -> std::io::Result<BufWriter<File>> {
    std::fs::create_dir_all(FOLDER)?;
    let file = File::create(format!("{FOLDER}/{name}.{extension}"))?;
    Ok(BufWriter::new(file))
}

/// Saves colours that may lose detail, as a JPEG.
pub fn photo(name: &str, side: u32, texel: impl Fn(Vec2) -> Vec3) -> Saved {
    let image = paint(side, |at| texel(at).extend(1.0)).to_rgb8();
    let encoder = JpegEncoder::new_with_quality(create(name, "jpg")?, JPEG_QUALITY);
    image.write_with_encoder(encoder)
}

pub fn color(name: &str, side: u32, texel: impl Fn(Vec2) -> Vec3) -> Saved {
    let image = paint(side, |at| texel(at).extend(1.0)).to_rgb8();
    image.write_with_encoder(TgaEncoder::new(create(name, "tga")?))
}

pub fn with_alpha(name: &str, side: u32, texel: impl Fn(Vec2) -> Vec4) -> Saved {
    paint(side, texel).write_with_encoder(TgaEncoder::new(create(name, "tga")?))
}

pub fn grey(name: &str, side: u32, texel: impl Fn(Vec2) -> f32) -> Saved {
    let image = paint(side, |at| Vec3::splat(texel(at)).extend(1.0)).to_luma8();
    // The engine reads grey files only without compression.
    image.write_with_encoder(TgaEncoder::new(create(name, "tga")?).disable_rle())
}
