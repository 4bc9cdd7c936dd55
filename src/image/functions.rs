//! The functions of image programs, and the shrinking of files. Each function works in place on
//! its first operand.

use super::raster::Rounding;
use super::{ALPHA, GREEN, Image, RED, Size, channel, intensity, normals};
use crate::simd::truncate;
use crate::syntax::ImageFunction;

/// Applies one function to `first`, with any further operands and its numbers. A function that
/// lacks an operand, or that works on cube maps, leaves the image as it is.
#[doc(hidden)]
#[expect(
    clippy::redundant_closure,
    reason = "only a closure that is always inlined gets vectorised"
)]
pub fn apply(function: ImageFunction, first: Image, others: &[Image], numbers: [f32; 4]) -> Image {
    use ImageFunction::*;
    match (function, others) {
        (HeightMap, _) => normals::heightmap(first, numbers[0]),
        (SmoothNormals, _) => normals::smooth_normals(first),
        (AddNormals, [second, ..]) => combine(
            first,
            second,
            #[inline(always)]
            |a, b| normals::add_normals(a, b),
        ),
        (Add, [second, ..]) => combine(
            first,
            second,
            #[inline(always)]
            |a, b| saturating_add(a, b),
        ),
        (Scale, _) => first.map(
            #[inline(always)]
            move |texel| scale(texel, numbers),
        ),
        (InvertAlpha, _) => first.map(|texel| texel ^ ALPHA),
        (InvertColor, _) => first.map(|texel| texel ^ !ALPHA),
        (InvertGreen, _) => first.map(|texel| texel ^ GREEN),
        (MakeIntensity, _) => first.map(intensity),
        (MakeAlpha, _) => first.map(|texel| normals::grey(texel) << 24 | !ALPHA),
        (CombineRgba, [second, third, ..]) => {
            let red_and_green = combine(first, second, |a, b| a & RED | (b & RED) << 8);
            combine(red_and_green, third, |a, b| a | (b & RED) << 16 | ALPHA)
        }
        _ => first,
    }
}

/// Joins each texel of `first` with the one of `second` that `R_Dropsample` finds there.
#[inline(always)]
fn combine(mut first: Image, second: &Image, join: impl Fn(u32, u32) -> u32 + Sync) -> Image {
    let Image { width, height, .. } = first;
    first.for_bands(
        #[inline(always)]
        |top, band| {
            let mut resized = Vec::new();
            for (y, row) in (top..).zip(band.chunks_exact_mut(width)) {
                // The sample lies a quarter of the way down the row.
                let mut other = second.row((4 * y + 1) * second.height / (4 * height));
                if second.width != width {
                    resized.clear();
                    resized.extend((0..width).map(|x| other[x * second.width / width]));
                    other = &resized;
                }
                for (a, &b) in row.iter_mut().zip(other) {
                    *a = join(*a, b);
                }
            }
        },
    );
    first
}

/// Adds all four channels in one word. Matches `R_ImageAdd`.
#[inline(always)]
fn saturating_add(a: u32, b: u32) -> u32 {
    const HIGH_BITS: u32 = 0x8080_8080;
    let low_sum = (a & !HIGH_BITS) + (b & !HIGH_BITS);
    let wrapped = low_sum ^ ((a ^ b) & HIGH_BITS);
    let carries = (a & b | (a | b) & low_sum) & HIGH_BITS;
    wrapped | ((carries >> 7) * 0xff)
}

/// Matches `R_ImageScale`: a product wraps at 256, and is 0 once it leaves the range of an `i32`.
#[inline(always)]
fn scale(texel: u32, [red, green, blue, alpha]: [f32; 4]) -> u32 {
    #[inline(always)]
    fn scaled(texel: u32, index: u32, factor: f32) -> u32 {
        const PAST_I32: f32 = 2_147_483_648.0;
        let product = channel(texel, index) as f32 * factor;
        let product = if product < PAST_I32 { product } else { 0.0 };
        (truncate(product) as u32 & 0xff) << (8 * index)
    }
    scaled(texel, 0, red)
        | scaled(texel, 1, green)
        | scaled(texel, 2, blue)
        | scaled(texel, 3, alpha)
}

/// The mean of four texels, in each channel.
#[inline(always)]
pub(super) fn mean([a, b, c, d]: [u32; 4], rounding: Rounding) -> u32 {
    /// Every other channel, so that each has room for its sum.
    const EVEN: u32 = 0x00ff_00ff;
    let bias = match rounding {
        Rounding::Down => 0,
        Rounding::Nearest => 0x0002_0002,
    };
    let even = (a & EVEN) + (b & EVEN) + (c & EVEN) + (d & EVEN) + bias;
    let odd = (a >> 8 & EVEN) + (b >> 8 & EVEN) + (c >> 8 & EVEN) + (d >> 8 & EVEN) + bias;
    even >> 2 & EVEN | (odd >> 2 & EVEN) << 8
}

/// The size that the engine shrinks a file's image to as it loads.
pub(super) fn power_of_two_size(size: Size) -> Size {
    /// The most that `R_ResampleTexture` makes.
    const LONGEST_SIDE: u32 = 4096;
    if size.width.is_power_of_two() && size.height.is_power_of_two() {
        return size;
    }
    size.map(|side| (1 << side.max(1).ilog2()).min(LONGEST_SIDE))
}

/// Matches `R_ResampleTexture`: each texel is the mean of the four at its quarter points.
pub(super) fn shrink(image: Image, size: Size) -> Image {
    /// Columns are counted in fixed point.
    const FRACTION_BITS: u32 = 16;
    if size == image.size() {
        return image;
    }
    let mut out = Image::blank(size);
    let Image { width, height, .. } = out;
    let step = (image.width << FRACTION_BITS) / width;
    let column = |x: usize, quarters: usize| (step * x + quarters * (step / 4)) >> FRACTION_BITS;
    let columns: Vec<_> = (0..width).map(|x| (column(x, 1), column(x, 3))).collect();
    let source_row = |y: f32| {
        let source_y = (y * image.height as f32 / height as f32) as usize;
        image.row(source_y.min(image.height - 1))
    };
    out.for_bands(|top, band| {
        for (y, row) in (top..).zip(band.chunks_exact_mut(width)) {
            let upper = source_row(y as f32 + 0.25);
            let lower = source_row(y as f32 + 0.75);
            for (texel, &(left, right)) in row.iter_mut().zip(&columns) {
                *texel = mean(
                    [upper[left], upper[right], lower[left], lower[right]],
                    Rounding::Down,
                );
            }
        }
    });
    out
}
