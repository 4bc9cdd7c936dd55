//! Turns the engine's texels into glTF's.

use crate::dialect::NormalX;
use crate::image::{Image, Texture};
use crate::material::Flags;

/// glTF's factors are linear light, and the engine's colours are about this power away from it.
pub(super) const GAMMA: f32 = 2.2;

/// A texture's largest level, with each texel changed.
pub(super) fn converted(texture: &Texture, change: impl Fn([u8; 4]) -> [u8; 4]) -> Image {
    let image = texture.self_contained(0);
    Image::from_fn(image.width(), image.height(), |x, y| {
        change(image.texel(x, y))
    })
}

/// The colours of one texture with the alpha of another, at the size of the first.
pub(super) fn with_alpha_of(colors: &Texture, alpha: &Texture) -> Image {
    let colors = colors.self_contained(0);
    let alpha = alpha.self_contained(0);
    Image::from_fn(colors.width(), colors.height(), |x, y| {
        let [red, green, blue, _] = colors.texel(x, y);
        let alpha_x = x * alpha.width() / colors.width();
        let alpha_y = y * alpha.height() / colors.height();
        [red, green, blue, alpha.texel(alpha_x, alpha_y)[3]]
    })
}

/// Whether a material's normal map is made for green to point up the picture, as glTF has it.
pub(super) fn keeps_green(flags: Flags) -> bool {
    flags.contains(Flags::MIKKTSPACE)
}

/// A texel of a normal map, as glTF has it.
pub(super) fn normal([red, green, blue, alpha]: [u8; 4], x: NormalX, flags: Flags) -> [u8; 4] {
    let across = match x {
        NormalX::Red => red,
        NormalX::Alpha => alpha,
    };
    let up = if keeps_green(flags) {
        green
    } else {
        255 - green
    };
    [across, up, blue, 255]
}

pub(super) fn brightness([red, green, blue, _]: [u8; 4]) -> u8 {
    red.max(green).max(blue)
}

/// The colour that, blended with its brightness for alpha, adds as much light as `texel`.
pub(super) fn brightened(texel: [u8; 4]) -> [u8; 4] {
    let coverage = f32::from(brightness(texel).max(1)) / 255.0;
    // Blending is in linear light, and the image is not.
    let brighten = |channel: u8| (f32::from(channel) / coverage.powf(1.0 / GAMMA)).round() as u8;
    let [red, green, blue, _] = texel;
    [brighten(red), brighten(green), brighten(blue), 255]
}
