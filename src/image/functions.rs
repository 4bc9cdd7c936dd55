//! The functions of image programs. Each works in place on its first operand.

use super::{ALPHA, Image, channel, normals};
use crate::simd::truncate;
use crate::syntax::ImageFunction;

/// Joins each texel of `first` with the one of `second` that a point sample finds there.
#[inline(always)]
fn combine(mut first: Image, second: &Image, join: impl Fn(u32, u32) -> u32 + Sync) -> Image {
    let (width, height) = (first.width, first.height);
    first.for_bands(
        #[inline(always)]
        |top, band| {
            let mut resized = Vec::new();
            for (y, row) in (top..).zip(band.chunks_exact_mut(width)) {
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

#[inline(always)]
fn saturating_add(a: u32, b: u32) -> u32 {
    const HIGH: u32 = 0x8080_8080;
    let low = (a & !HIGH) + (b & !HIGH);
    let carries = (a & b | (a | b) & low) & HIGH;
    (low ^ ((a ^ b) & HIGH)) | ((carries >> 7) * 0xff)
}

/// The product wraps at 256, and is 0 once it leaves the range of an `i32`.
#[inline(always)]
fn scaled(texel: u32, index: u32, factor: f32) -> u32 {
    let product = channel(texel, index) as f32 * factor;
    (truncate(if product < 2_147_483_648.0 {
        product
    } else {
        0.0
    }) as u32
        & 0xff)
        << (8 * index)
}

/// Applies one function to `first`, with any further operands and its numbers. A function that lacks an
/// operand, or that works on cube maps, leaves the image as it is.
#[expect(
    clippy::redundant_closure,
    reason = "only a closure that is always inlined gets vectorised"
)]
pub fn apply(function: ImageFunction, first: Image, others: &[Image], numbers: [f32; 4]) -> Image {
    use ImageFunction::*;
    let [red, green, blue, alpha] = numbers;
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
            move |t| {
                scaled(t, 0, red) | scaled(t, 1, green) | scaled(t, 2, blue) | scaled(t, 3, alpha)
            },
        ),
        (InvertAlpha, _) => first.map(|texel| texel ^ ALPHA),
        (InvertColor, _) => first.map(|texel| texel ^ !ALPHA),
        (InvertGreen, _) => first.map(|texel| texel ^ 0xff00),
        (MakeIntensity, _) => first.map(|texel| (texel & 0xff) * 0x0101_0101),
        (MakeAlpha, _) => first.map(|texel| normals::grey(texel) << 24 | !ALPHA),
        (CombineRgba, [second, third, ..]) => {
            let two = combine(first, second, |a, b| a & 0xff | (b & 0xff) << 8);
            combine(two, third, |a, b| a | (b & 0xff) << 16 | ALPHA)
        }
        _ => first,
    }
}

/// The floor of the mean of four texels, in each channel.
#[inline(always)]
pub(super) fn mean([a, b, c, d]: [u32; 4]) -> u32 {
    const EVEN: u32 = 0x00ff_00ff;
    let even = (a & EVEN) + (b & EVEN) + (c & EVEN) + (d & EVEN);
    let odd = (a >> 8 & EVEN) + (b >> 8 & EVEN) + (c >> 8 & EVEN) + (d >> 8 & EVEN);
    even >> 2 & EVEN | (odd >> 2 & EVEN) << 8
}

/// The size that the engine shrinks a file's image to as it loads.
pub(super) fn power_of_two_size(size: [usize; 2]) -> [usize; 2] {
    if size.iter().all(|side| side.is_power_of_two()) {
        size
    } else {
        size.map(|side| (1 << side.max(1).ilog2()).min(4096))
    }
}

pub(super) fn to_power_of_two(image: Image) -> Image {
    let [width, height] = power_of_two_size([image.width, image.height]);
    if [width, height] == [image.width, image.height] {
        return image;
    }
    let step = 65536 * image.width / width;
    let columns: Vec<_> = (0..width)
        .map(|x| [1, 3].map(|quarters| (quarters * (step / 4) + step * x) >> 16))
        .collect();
    let mut out = Image::blank(width, height);
    out.for_bands(|top, band| {
        for (y, row) in (top..).zip(band.chunks_exact_mut(width)) {
            let source_row = |offset: f32| {
                (((y as f32 + offset) * image.height as f32 / height as f32) as usize)
                    .min(image.height - 1)
            };
            let (upper, lower) = (image.row(source_row(0.25)), image.row(source_row(0.75)));
            for (texel, &[left, right]) in row.iter_mut().zip(&columns) {
                *texel = mean([upper[left], upper[right], lower[left], lower[right]]);
            }
        }
    });
    out
}
