//! Writes images as PNG and TGA files.

use ::image::{ExtendedColorType, ImageEncoder};

use super::{ALPHA, Image, Size};

impl Image {
    /// Whether alpha is 255 everywhere.
    pub fn is_opaque(&self) -> bool {
        self.texels.iter().fold(ALPHA, |all, texel| all & texel) == ALPHA
    }

    /// The image as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let encoder = ::image::codecs::png::PngEncoder::new(&mut file);
        let Size { width, height } = self.size();
        // Writing to memory fails only for a size that an `Image` cannot have.
        let _ = encoder.write_image(self.bytes(), width, height, ExtendedColorType::Rgba8);
        file
    }

    /// The image as a TGA file that every engine reads: uncompressed, with the top row first, and
    /// with alpha unless it is opaque. Up to 255 bytes of `id` go in the field that readers skip.
    pub fn to_tga(&self, id: &[u8]) -> Vec<u8> {
        const TRUE_COLOR: u8 = 2;
        const TOP_ROW_FIRST: u8 = 0x20;
        const COLOR_BITS: u8 = 24;

        let id = &id[..id.len().min(u8::MAX.into())];
        let has_alpha = !self.is_opaque();
        let alpha_bits: u8 = if has_alpha { 8 } else { 0 };
        let texel_bits = COLOR_BITS + alpha_bits;
        let mut file = vec![id.len() as u8, 0, TRUE_COLOR];
        // There is no colour map, and the origin is 0.
        file.extend([0; 9]);
        file.extend((self.width as u16).to_le_bytes());
        file.extend((self.height as u16).to_le_bytes());
        file.extend([texel_bits, TOP_ROW_FIRST | alpha_bits]);
        file.extend(id);

        file.reserve(self.texels.len() * usize::from(texel_bits / 8));
        for texel in &self.texels {
            let [red, green, blue, alpha] = texel.to_le_bytes();
            if has_alpha {
                file.extend([blue, green, red, alpha]);
            } else {
                file.extend([blue, green, red]);
            }
        }
        file
    }
}
