//! The three functions that make normal maps, with the engine's two inverse square roots.
//!
//! Every expression keeps the engine's order and precision; the last bit shows in the output bytes.

use super::{ALPHA, Image, channel};
use crate::simd::truncate;

type Vector = [f32; 3];

/// One Newton step from a guess made of the exponent bits.
#[inline(always)]
fn fast_inverse_sqrt(q: f32) -> f32 {
    let r = f32::from_bits(0x5f37_59df_u32.wrapping_sub(q.to_bits() >> 1));
    r * (1.5 - r * r * (q * 0.5))
}

/// The nine-bit guess that the engine reads from a table.
#[inline(always)]
fn seed(q: f32) -> f32 {
    let bits = (q.to_bits() & 0x7fff_8000).max(f32::MIN_POSITIVE.to_bits());
    let exact = 1.0 / f32::from_bits(bits).sqrt();
    let is_power_of_four = bits & 0x00ff_ffff == 0x0080_0000;
    if is_power_of_four {
        exact * (511.0 / 512.0)
    } else {
        f32::from_bits((exact.to_bits() + 0x2000) & 0xffff_8000)
    }
}

/// Two Newton steps in double precision. A negative `q` keeps its sign in them, as in the engine.
#[inline(always)]
fn fine_inverse_sqrt(q: f32) -> f32 {
    let (half, r) = (f64::from(q * 0.5), f64::from(seed(q)));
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

#[inline(always)]
pub(super) fn grey(texel: u32) -> u32 {
    // The same as dividing by 3 for sums up to 765, in 32-bit lanes.
    ((channel(texel, 0) + channel(texel, 1) + channel(texel, 2)) as u32 * 21846) >> 16
}

/// Rewrites an image in place from each texel's neighbours, which wrap at the edges. `prepare` turns a
/// row into what `finish` needs, with one more value at each end; `finish` gets those of the rows above,
/// at and below a row.
#[inline(always)]
fn with_neighbours<T: Copy + Default>(
    mut image: Image,
    prepare: impl Fn(u32) -> T + Sync,
    finish: impl Fn([&[T]; 3], &mut [u32]) + Sync,
) -> Image {
    let (width, height, rows) = (image.width, image.height, image.band_rows());
    // Other bands change while one is worked on, so the rows just outside each are saved first.
    let outside = |y: usize| {
        [(y + height - 1) % height, (y + rows).min(height) % height].map(|y| image.row(y).to_vec())
    };
    let borders: Vec<_> = (0..height).step_by(rows).map(outside).collect();
    image.for_bands(
        #[inline(always)]
        |first, band| {
            let mut window = [(); 3].map(|()| vec![T::default(); width + 2]);
            let [above, below] = &borders[first / rows];
            let count = band.len() / width;
            for step in 0..count + 2 {
                window.rotate_left(1);
                let row = if step == 0 {
                    above
                } else {
                    band.get((step - 1) * width..step * width).unwrap_or(below)
                };
                let line = &mut window[2];
                for (out, &texel) in line[1..].iter_mut().zip(row) {
                    *out = prepare(texel);
                }
                (line[0], line[width + 1]) = (line[width], line[1]);
                if step >= 2 {
                    finish(
                        [&window[0], &window[1], &window[2]],
                        &mut band[(step - 2) * width..][..width],
                    );
                }
            }
        },
    );
    image
}

pub(super) fn heightmap(image: Image, strength: f32) -> Image {
    let s = strength / 256.0;
    with_neighbours(
        image,
        #[inline(always)]
        |texel| grey(texel) as i32 as f32,
        #[inline(always)]
        |[_, here, below], out| {
            let count = out.len();
            let (h00, h10, h01, h11) = (
                &here[1..][..count],
                &here[2..][..count],
                &below[1..][..count],
                &below[2..][..count],
            );
            for x in 0..count {
                let down = (h00[x] - h01[x]) * s;
                let u = unit_fast([(h00[x] - h10[x]) * s, down, 1.0]);
                let v = unit_fast([(h01[x] - h11[x]) * s, down, 1.0]);
                out[x] = pack(unit_fast([u[0] + v[0], u[1] + v[1], u[2] + v[2]])) | ALPHA;
            }
        },
    )
}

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
    let [x, y, z] = [signed(a, 0), signed(a, 1), signed(a, 2)];
    let length = square([x, y, z]);
    let raised = root((1.0 - f64::from(x * x) - f64::from(y * y)) as f32);
    let z = if length * fast_inverse_sqrt(length) < 1.0 {
        raised
    } else {
        z
    };
    pack_unit([plus(x, b, 0), plus(y, b, 1), z]) | ALPHA
}

pub(super) fn smooth_normals(image: Image) -> Image {
    /// Red and blue are summed side by side in one word, and green in another.
    const EVEN: u32 = 0x00ff_00ff;
    with_neighbours(
        image,
        // A texel that is left out adds the same as a grey one: nothing.
        #[inline(always)]
        |texel| {
            if texel & !ALPHA == 0 {
                0x0080_8080
            } else {
                texel
            }
        },
        #[inline(always)]
        |[above, here, below], out| {
            let count = out.len();
            let (above, here, below) =
                (&above[..count + 2], &here[..count + 2], &below[..count + 2]);
            for x in 0..count {
                let (mut even, mut odd) = (0, 0);
                for texel in [
                    above[x],
                    above[x + 1],
                    above[x + 2],
                    here[x],
                    here[x + 1],
                    here[x + 2],
                    below[x],
                    below[x + 1],
                    below[x + 2],
                ] {
                    even += texel & EVEN;
                    odd += texel & 0xff00;
                }
                let sum = [
                    (even & 0xffff) as i32 - 9 * 128,
                    (odd >> 8) as i32 - 9 * 128,
                    (even >> 16) as i32 - 9 * 128,
                ];
                out[x] = pack_unit([sum[0] as f32, sum[1] as f32, sum[2] as f32]) | out[x] & ALPHA;
            }
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seed is defined through a double-precision root; single precision must give the same nine bits.
    #[test]
    fn single_precision_gives_every_seed() {
        for bits in (0x3f80_8000..0x4080_0000u32).step_by(0x8000) {
            let exact = (1.0 / f64::from(f32::from_bits(bits)).sqrt()) as f32;
            assert_eq!(
                seed(f32::from_bits(bits)).to_bits(),
                (exact.to_bits() + 0x2000) & 0xffff_8000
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
