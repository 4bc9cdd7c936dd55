//! Pictures whose values may pass 1, as `.exr` and `.hdr` files hold them.
//!
//! Invariant: every value is finite and not negative, so that filtering spreads no NaN. Alpha is 1,
//! since RBDOOM stores such pictures in formats that have none.

use ::image::DynamicImage;
use half::f16;

use super::raster::{Raster, Rounding};
use super::{ALPHA, Image, Size};

/// A picture of four 16-bit floats a texel.
#[derive(Clone, PartialEq)]
pub(super) struct FloatImage {
    size: Size,
    texels: Vec<[f16; 4]>,
}

fn to_half(value: f32) -> f16 {
    if value > 0.0 {
        f16::from_f32(value.min(f16::MAX.to_f32()))
    } else {
        f16::ZERO
    }
}

impl FloatImage {
    pub fn from_decoded(decoded: DynamicImage) -> Self {
        let size = Size::new(decoded.width(), decoded.height());
        let rgb = decoded.into_rgb32f();
        let texels = rgb.as_chunks().0.iter().copied().map(Self::texel).collect();
        Self { size, texels }
    }

    /// The texel for a colour.
    pub fn texel([red, green, blue]: [f32; 3]) -> [f16; 4] {
        [red, green, blue, 1.0].map(to_half)
    }

    /// The texel for one of bytes.
    pub fn widen(texel: u32) -> [f16; 4] {
        let widen = |byte| f16::from_f32(f32::from(byte) / 255.0);
        (texel | ALPHA).to_le_bytes().map(widen)
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.texels)
    }

    /// The picture in bytes, with every value above 1 cut to it.
    pub fn to_image(&self) -> Image {
        let narrow = |value: f16| (value.to_f32() * 255.0).round() as u8;
        let texels = self.texels.iter();
        let texels = texels.map(|texel| u32::from_le_bytes(texel.map(narrow)));
        Image::from_texels(self.size, texels.collect())
    }
}

impl Raster for FloatImage {
    type Texel = [f16; 4];

    fn new(size: Size, texels: Vec<Self::Texel>) -> Self {
        Self { size, texels }
    }

    fn size(&self) -> Size {
        self.size
    }

    fn texels(&self) -> &[Self::Texel] {
        &self.texels
    }

    fn texels_mut(&mut self) -> &mut [Self::Texel] {
        &mut self.texels
    }

    fn half(&self, _: Rounding) -> Self {
        let wide = |x, y| glam::Vec4::from(self.at(x, y).map(f16::to_f32));
        Self::generate(self.size.mip_level(1), |x, y| {
            let upper = wide(2 * x, 2 * y) + wide(2 * x + 1, 2 * y);
            let lower = wide(2 * x, 2 * y + 1) + wide(2 * x + 1, 2 * y + 1);
            ((upper + lower) / 4.0).to_array().map(f16::from_f32)
        })
    }
}
