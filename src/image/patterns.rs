//! The texels of the built-in images.
//!
//! Every expression keeps the engine's order and precision, since the result is cut to a byte.

use std::hash::BuildHasher;

use super::ALPHA;
use super::normals::{pack_unit, root};

pub(super) const FOG_SIDE: usize = 128;
pub(super) const FOG_ENTER_SIDE: usize = 64;

pub(super) fn is_on_edge(x: usize, y: usize, width: usize, height: usize) -> bool {
    x == 0 || y == 0 || x == width - 1 || y == height - 1
}

/// White, inside a ring of clear black.
pub(super) fn framed(x: usize, y: usize, width: usize, height: usize) -> [u8; 4] {
    if is_on_edge(x, y, width, height) {
        [0; 4]
    } else {
        [255; 4]
    }
}

pub(super) fn grey(level: f32) -> [u8; 4] {
    let value = (level * 255.0) as u8;
    [value, value, value, 255]
}

/// The upward part of a direction, or 0 if it points down.
fn upwards(direction: [f32; 3]) -> f32 {
    glam::Vec3::from(direction).normalize().z.max(0.0)
}

pub(super) fn ambient_world_diffuse(direction: [f32; 3]) -> [u8; 4] {
    grey(0.5 + upwards(direction) / 2.0)
}

pub(super) fn ambient_world_specular(direction: [f32; 3]) -> [u8; 4] {
    grey(upwards(direction).powi(4) / 2.0)
}

pub(super) fn noise(x: usize, y: usize) -> [u8; 4] {
    let hash = foldhash::quality::FixedState::default().hash_one([x as u32, y as u32]);
    (hash as u32).to_le_bytes()
}

/// A render target before its first use. `R_RGBA8Image` marks one texel, to get that format.
pub(super) fn undrawn(x: usize, y: usize) -> [u8; 4] {
    if x == 0 && y == 0 {
        [16, 32, 48, 96]
    } else {
        [0; 4]
    }
}

/// Matches `makeNormalizeVectorCubeMap`.
pub(super) fn unit_direction(direction: [f32; 3]) -> [u8; 4] {
    (pack_unit(direction) | ALPHA).to_le_bytes()
}

/// Matches `R_QuadraticImage`, whose 32 texels are brightest in the middle two.
pub(super) fn quadratic(x: usize, _: usize) -> [u8; 4] {
    const HALF_WIDTH: f32 = 16.0;
    let from_middle = (x as f32 - (HALF_WIDTH - 0.5)).abs() - 0.5;
    let nearness = 1.0 - from_middle / HALF_WIDTH;
    grey(nearness * nearness)
}

/// Matches `R_SpecularTableImage`: nothing up to a cosine of 0.75, and then a square.
pub(super) fn specular(x: usize, _: usize) -> [u8; 4] {
    let rise = ((x as f32 / 255.0 - 0.75) * 4.0).max(0.0);
    [(rise * rise * 255.0) as u8; 4]
}

/// Matches `R_Specular2DTableImage`.
pub(super) fn specular_by_exponent(x: usize, y: usize) -> [u8; 4] {
    let cosine = f64::from(x as f32 / 255.0);
    [(cosine.powf(y as f64) * 255.0) as u8; 4]
}

/// Matches `R_FogImage`.
pub(super) fn fog(x: usize, y: usize) -> [u8; 4] {
    const MIDDLE: f32 = (FOG_SIDE / 2) as f32;
    /// The share of light that passes each of the 256 steps from the middle to the edge.
    const PASSED_PER_STEP: f32 = 0.982;
    if is_on_edge(x, y, FOG_SIDE, FOG_SIDE) {
        return [255; 4];
    }
    let across = x as f32 - MIDDLE;
    let down = y as f32 - MIDDLE;
    let distance = root(across * across + down * down) / (MIDDLE - 1.0);
    // The engine keeps the count in a byte, so it wraps in the corners.
    let steps = (distance * 255.0) as u32 % 256;
    let mut passed = 1.0f32;
    for _ in 0..steps {
        passed *= PASSED_PER_STEP;
    }
    [255, 255, 255, (255.0 * (1.0 - f64::from(passed))) as u8]
}

/// Matches `R_FogEnterImage`. The axes are the heights of a line's two ends above the fog's top.
pub(super) fn fog_enter(x: usize, y: usize) -> [u8; 4] {
    const MIDDLE: f32 = (FOG_ENTER_SIDE / 2) as f32;
    let low = x.min(y) as f32 - MIDDLE;
    let high = x.max(y) as f32 - MIDDLE;
    [255, 255, 255, (fogged_fraction(low, high) * 255.0) as u8]
}

/// The share of a line between two heights that counts as fogged. Matches `FogFraction`.
fn fogged_fraction(low: f32, high: f32) -> f32 {
    /// Fog thickens over this depth below its top.
    const RAMP: f32 = 8.0;
    /// A line that reaches this depth is all fog.
    const DEEP: f32 = 30.0;
    if low > 0.0 {
        return 0.0;
    }
    if high < -RAMP || low <= -DEEP {
        return 1.0;
    }
    if low == high {
        return -low / RAMP;
    }
    let top = high.min(0.0);
    let bottom = low.max(-RAMP);
    let clear_in_ramp = (1.0 + (top + bottom) / (2.0 * RAMP)) * (top - bottom);
    let near_top = (top - low - clear_in_ramp) / (high - low);
    let deepness = f64::from(low / -DEEP);
    (f64::from(near_top) * (1.0 - deepness) + deepness) as f32
}
