//! The three functions that make normal maps, with the engine's two inverse square roots.
//!
//! Every expression keeps the engine's order and precision; the last bit shows in the output bytes.

use super::{ALPHA, GREEN, Image, channel};
use crate::simd::truncate;

type Vector = [f32; 3];

/// One Newton step from a guess made of the exponent bits, as in `idMath::RSqrt`.
#[inline(always)]
fn fast_inverse_sqrt(q: f32) -> f32 {
    const GUESS_FOR_ZERO_BITS: u32 = 0x5f37_59df;
    let r = f32::from_bits(GUESS_FOR_ZERO_BITS.wrapping_sub(q.to_bits() >> 1));
    r * (1.5 - r * r * (q * 0.5))
}

/// The bits of a float that the engine's table keeps: all but the low 15.
const TABLE_BITS: u32 = 0xffff_8000;
/// What the engine adds to an entry's bits before it cuts them.
const TABLE_ROUNDING: u32 = 0x2000;

/// The nine-bit guess that the engine reads from a table.
#[inline(always)]
fn seed(q: f32) -> f32 {
    /// The fraction, and the low bit of the exponent.
    const WITHIN_POWER_OF_FOUR: u32 = 0x00ff_ffff;
    let bits = (q.abs().to_bits() & TABLE_BITS).max(f32::MIN_POSITIVE.to_bits());
    let exact = 1.0 / f32::from_bits(bits).sqrt();
    let is_power_of_four = bits & WITHIN_POWER_OF_FOUR == 1f32.to_bits() & WITHIN_POWER_OF_FOUR;
    if is_power_of_four {
        // The engine sets this one entry to the largest that has the exponent below.
        exact * (511.0 / 512.0)
    } else {
        f32::from_bits((exact.to_bits() + TABLE_ROUNDING) & TABLE_BITS)
    }
}

/// Two Newton steps in double precision, as in `idMath::InvSqrt`. A negative `q` keeps its sign in
/// them.
#[inline(always)]
fn fine_inverse_sqrt(q: f32) -> f32 {
    let half = f64::from(q * 0.5);
    let r = f64::from(seed(q));
    let r = r * (1.5 - r * r * half);
    (r * (1.5 - r * r * half)) as f32
}

#[inline(always)]
pub(super) fn root(q: f32) -> f32 {
    q * fine_inverse_sqrt(q)
}

#[inline(always)]
fn square([x, y, z]: Vector) -> f32 {
    x * x + y * y + z * z
}

#[inline(always)]
fn scale([x, y, z]: Vector, factor: f32) -> Vector {
    [x * factor, y * factor, z * factor]
}

#[inline(always)]
fn unit_fast(v: Vector) -> Vector {
    scale(v, fast_inverse_sqrt(square(v)))
}

#[inline(always)]
fn pack([x, y, z]: Vector) -> u32 {
    #[inline(always)]
    fn byte(v: f32) -> u32 {
        truncate(v * 127.0 + 128.0) as u32 & 0xff
    }
    byte(x) | byte(y) << 8 | byte(z) << 16
}

/// The direction of `v` as a texel's red, green and blue.
#[inline(always)]
pub(super) fn pack_unit(v: Vector) -> u32 {
    pack(scale(v, fine_inverse_sqrt(square(v))))
}

/// The mean of red, green and blue, rounded down.
#[inline(always)]
pub(super) fn grey(texel: u32) -> u32 {
    /// Multiplying by it divides by 3 for sums up to 765, and stays in 32-bit lanes.
    const THIRD_OF_65536: u32 = 21846;
    let sum = channel(texel, 0) + channel(texel, 1) + channel(texel, 2);
    (sum as u32 * THIRD_OF_65536) >> 16
}

/// A row and its neighbours, each with one more value at both ends.
struct Neighbours<'a, T> {
    above: &'a [T],
    here: &'a [T],
    below: &'a [T],
}

/// Copies of the rows just outside a band, which other threads change while it is worked on.
struct Borders {
    above: Vec<u32>,
    below: Vec<u32>,
}

/// Rewrites an image in place from each texel's neighbours, which wrap at the edges. `prepare`
/// turns a texel into what `finish` needs of it, and `finish` rewrites one row.
#[inline(always)]
fn with_neighbours<T: Copy + Default>(
    mut image: Image,
    prepare: impl Fn(u32) -> T + Sync,
    finish: impl Fn(Neighbours<'_, T>, &mut [u32]) + Sync,
) -> Image {
    let Image { width, height, .. } = image;
    let band_rows = image.band_rows();
    let borders_of = |top: usize| Borders {
        above: image.row((top + height - 1) % height).to_vec(),
        below: image.row((top + band_rows).min(height) % height).to_vec(),
    };
    let all_borders: Vec<_> = (0..height).step_by(band_rows).map(borders_of).collect();
    image.for_bands(
        #[inline(always)]
        |top, band| {
            let borders = &all_borders[top / band_rows];
            let mut above = vec![T::default(); width + 2];
            let mut here = above.clone();
            let mut below = above.clone();
            prepare_row(&borders.above, &prepare, &mut above);
            prepare_row(&band[..width], &prepare, &mut here);
            for start in (0..band.len()).step_by(width) {
                let (row, later) = band[start..].split_at_mut(width);
                let next_row = later.get(..width).unwrap_or(&borders.below);
                prepare_row(next_row, &prepare, &mut below);
                let neighbours = Neighbours {
                    above: &above,
                    here: &here,
                    below: &below,
                };
                finish(neighbours, row);
                std::mem::swap(&mut above, &mut here);
                std::mem::swap(&mut here, &mut below);
            }
        },
    );
    image
}

/// Fills the middle of `line` from a row, and its ends from the row's opposite ends.
#[inline(always)]
fn prepare_row<T: Copy>(row: &[u32], prepare: &impl Fn(u32) -> T, line: &mut [T]) {
    for (out, &texel) in line[1..].iter_mut().zip(row) {
        *out = prepare(texel);
    }
    line[0] = line[row.len()];
    line[row.len() + 1] = line[1];
}

/// Matches `R_HeightmapToNormalMap`: the mean of the normals of the two triangles between four
/// heights.
pub(super) fn heightmap(image: Image, strength: f32) -> Image {
    let scale = strength / 256.0;
    with_neighbours(
        image,
        #[inline(always)]
        |texel| grey(texel) as i32 as f32,
        #[inline(always)]
        |Neighbours { here, below, .. }, out| {
            let count = out.len();
            let top_left = &here[1..][..count];
            let top_right = &here[2..][..count];
            let bottom_left = &below[1..][..count];
            let bottom_right = &below[2..][..count];
            for x in 0..count {
                let down = (top_left[x] - bottom_left[x]) * scale;
                let u = unit_fast([(top_left[x] - top_right[x]) * scale, down, 1.0]);
                let v = unit_fast([(bottom_left[x] - bottom_right[x]) * scale, down, 1.0]);
                out[x] = pack(unit_fast([u[0] + v[0], u[1] + v[1], u[2] + v[2]])) | ALPHA;
            }
        },
    )
}

/// Matches `R_AddNormalMaps`.
#[inline(always)]
pub(super) fn add_normals(a: u32, b: u32) -> u32 {
    #[inline(always)]
    fn signed(texel: u32, index: u32) -> f32 {
        (channel(texel, index) - 128) as f32 / 127.0
    }
    #[inline(always)]
    fn plus(n: f32, texel: u32, index: u32) -> f32 {
        (f64::from(n) + f64::from(channel(texel, index) - 128) / 127.0) as f32
    }
    let x = signed(a, 0);
    let y = signed(a, 1);
    let z = signed(a, 2);
    // A normal that is too short has its z raised.
    let length_squared = square([x, y, z]);
    let raised = root((1.0 - f64::from(x * x) - f64::from(y * y)) as f32);
    let z = if length_squared * fast_inverse_sqrt(length_squared) < 1.0 {
        raised
    } else {
        z
    };
    pack_unit([plus(x, b, 0), plus(y, b, 1), z]) | ALPHA
}

/// The sum of the normals in a block of texels.
#[inline(always)]
fn block_sum(block: [&[u32; 3]; 3]) -> Vector {
    /// Red and blue are summed side by side in one word, and green in another.
    const RED_AND_BLUE: u32 = 0x00ff_00ff;
    /// What nine channels that stand for 0 add up to.
    const ZERO: i32 = 9 * 128;
    let mut red_and_blue = 0;
    let mut green = 0;
    for row in block {
        for texel in row {
            red_and_blue += texel & RED_AND_BLUE;
            green += texel & GREEN;
        }
    }
    [
        ((red_and_blue & 0xffff) as i32 - ZERO) as f32,
        ((green >> 8) as i32 - ZERO) as f32,
        ((red_and_blue >> 16) as i32 - ZERO) as f32,
    ]
}

/// Matches `R_SmoothNormalMap`.
pub(super) fn smooth_normals(image: Image) -> Image {
    /// The engine leaves black texels out, and this one likewise adds nothing.
    const NO_NORMAL: u32 = 0x0080_8080;
    with_neighbours(
        image,
        #[inline(always)]
        |texel| {
            if texel & !ALPHA == 0 {
                NO_NORMAL
            } else {
                texel
            }
        },
        #[inline(always)]
        |rows, out| {
            let above = rows.above.array_windows();
            let here = rows.here.array_windows();
            let below = rows.below.array_windows();
            for (texel, ((above, here), below)) in out.iter_mut().zip(above.zip(here).zip(below)) {
                *texel = pack_unit(block_sum([above, here, below])) | *texel & ALPHA;
            }
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seed is defined through a root in double precision. Single must give the same nine bits.
    #[test]
    fn single_precision_gives_every_seed() {
        for bits in (0x3f80_8000..0x4080_0000u32).step_by(0x8000) {
            let exact = (1.0 / f64::from(f32::from_bits(bits)).sqrt()) as f32;
            assert_eq!(
                seed(f32::from_bits(bits)).to_bits(),
                (exact.to_bits() + TABLE_ROUNDING) & TABLE_BITS
            );
        }
    }

    #[test]
    fn grey_divides_by_three() {
        for sum in 0..=765u32 {
            let texel = sum.min(255)
                | sum.saturating_sub(255).min(255) << 8
                | sum.saturating_sub(510) << 16;
            assert_eq!(grey(texel), sum / 3);
        }
    }
}
