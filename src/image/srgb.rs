//! Between sRGB and linear light.

/// The light that an sRGB value stands for, with no upper limit.
pub(crate) fn linear(value: f32) -> f32 {
    if value <= 0.04045 {
        value / 12.92
    } else {
        ((value + 0.055) / 1.055).powf(2.4)
    }
}

/// The byte that a monitor needs in order to show this much light.
pub(crate) fn srgb_byte(light: f32) -> u8 {
    let encoded = if light <= 0.003_130_8 {
        12.92 * light
    } else {
        1.055 * light.powf(1.0 / 2.4) - 0.055
    };
    (255.0 * encoded).round() as u8
}
