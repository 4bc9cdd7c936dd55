//! Textures as RBDOOM stores them, where an image's use decides its mip levels and its depth.
//!
//! The engine also compresses them, which is left out.

use std::sync::LazyLock;

use super::raster::{Raster, Rounding};
use super::{Image, Level, TexelFormat, Texture, red_and_green, widened};
use crate::material::{ImageRef, Usage, Wrap};

const GAMMA: f32 = 2.2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    Normals,
    /// Roughness, metalness and occlusion.
    Rmao,
    /// Its alpha is that of an alpha test, whose levels are plain means.
    Diffuse,
    /// Five, six and five bits.
    Light,
    Color,
}

impl Storage {
    pub fn of(name: &str, usage: Usage, is_rmao: bool) -> Self {
        let is_light = crate::names::has_prefix(name, "lights");
        match usage {
            _ if is_light => Self::Light,
            Usage::Bump => Self::Normals,
            Usage::Specular if is_rmao => Self::Rmao,
            Usage::Diffuse => Self::Diffuse,
            _ => Self::Color,
        }
    }

    fn half(self, image: &Image) -> Image {
        match self {
            Self::Normals | Self::Rmao => image.half(Rounding::Down),
            _ => gamma_half(image, self == Self::Diffuse),
        }
    }

    /// Levels end before the first that is not made of whole blocks.
    fn has_level_after(self, image: &Image) -> bool {
        let next = image.size().mip_level(1);
        image.size().area() > 1 && (next.is_whole_blocks() || self == Self::Light)
    }

    fn stored(self, image: Image) -> Image {
        match self {
            Self::Normals => image.map(red_and_green),
            Self::Light => image.map(in_sixteen_bits),
            _ => image,
        }
    }
}

fn in_sixteen_bits(texel: u32) -> u32 {
    let cut = |byte: u8, bits: u32| widened(u32::from(byte) >> (u8::BITS - bits), bits);
    let [red, green, blue, _] = texel.to_le_bytes();
    u32::from_le_bytes([cut(red, 5), cut(green, 6), cut(blue, 5), u8::MAX])
}

/// Turns bytes into light and back, without a power for each texel.
struct GammaTables {
    light: [f32; 256],
    /// For the upper bits of a float up to 1, the byte of the least light that has them.
    first_byte: Vec<u8>,
}

impl GammaTables {
    /// With so many bits of a float cut off, at most one byte's light lies between two steps.
    const SHIFT: u32 = 16;

    fn new() -> Self {
        let light: [f32; 256] = std::array::from_fn(|byte| (byte as f32 / 255.0).powf(GAMMA));
        let byte_at = |step| {
            let least = f32::from_bits(step << Self::SHIFT);
            (light.partition_point(|&it| it <= least) - 1) as u8
        };
        let first_byte = (0..=1.0_f32.to_bits() >> Self::SHIFT)
            .map(byte_at)
            .collect();
        Self { light, first_byte }
    }

    /// The mean of four bytes as light, rounded down.
    fn mean(&self, [a, b, c, d]: [u8; 4]) -> u8 {
        let light = |byte| self.light[usize::from(byte)];
        let mean = ((light(a) + light(b)) + (light(c) + light(d))) / 4.0;
        let first = self.first_byte[(mean.to_bits() >> Self::SHIFT) as usize];
        let next = first.saturating_add(1);
        if light(next) <= mean { next } else { first }
    }
}

fn gamma_half(image: &Image, has_plain_alpha: bool) -> Image {
    static TABLES: LazyLock<GammaTables> = LazyLock::new(GammaTables::new);

    let tables = &*TABLES;
    Image::generate(image.size().mip_level(1), |x, y| {
        let four = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(right, down)| image.at(2 * x + right, 2 * y + down).to_le_bytes());
        let channel = |index: usize| four.map(|texel| texel[index]);
        let mut mean: [u8; 4] = std::array::from_fn(|index| tables.mean(channel(index)));
        if has_plain_alpha {
            mean[3] = (channel(3).map(u16::from).iter().sum::<u16>() / 4) as u8;
        }
        u32::from_le_bytes(mean)
    })
}

/// The colour that RBDOOM's samplers have around an image.
pub(super) fn border_of(wrap: Wrap) -> Option<[u8; 4]> {
    match wrap {
        Wrap::ZeroClamp => Some([0, 0, 0, u8::MAX]),
        Wrap::AlphaZeroClamp => Some([0; 4]),
        _ => None,
    }
}

impl Texture {
    pub(super) fn by_use(picture: Image, storage: Storage, image: &ImageRef) -> Self {
        let smaller = |larger: &Image| {
            storage
                .has_level_after(larger)
                .then(|| storage.half(larger))
        };
        let levels = std::iter::successors(Some(picture), smaller);
        let levels = levels
            .map(|level| Level::from_image(storage.stored(level)))
            .collect();
        Self {
            is_two_channel_normal: storage == Storage::Normals,
            is_rmao: storage == Storage::Rmao,
            border: border_of(image.wrap),
            ..Self::new(vec![levels], TexelFormat::Rgba8, image.wrap, image.filter)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_give_the_mean_of_light() {
        let tables = GammaTables::new();
        for (one, other) in (0..=255).flat_map(|one| (0..=255).map(move |other| (one, other))) {
            let light = |byte: u8| (f64::from(byte) / 255.0).powf(2.2);
            let exact = 255.0 * light(one).midpoint(light(other)).powf(1.0 / 2.2);
            let mean = f64::from(tables.mean([one, one, other, other]));
            assert!(
                mean <= exact + 0.001 && mean > exact - 1.001,
                "{one} {other}"
            );
        }
    }
}
