//! The texels of a baked image, and the outline around those that were traced.

use glam::{IVec3, Vec3A};
use rayon::prelude::*;

use super::MapKind;
use crate::image::Size;

/// Red, green, blue and alpha, from the lowest byte up.
pub(super) type Texel = u32;

/// The byte of a normal's component that is 0.
const ZERO: i32 = 128;
const ALPHA: Texel = 0xff00_0000;
/// A texel that nothing has reached.
pub(super) const EMPTY: Texel = 0x0080_8080;

fn pack(color: IVec3) -> Texel {
    Texel::from_le_bytes([color.x as u8, color.y as u8, color.z as u8, 0])
}

fn unpack(texel: Texel) -> IVec3 {
    let [red, green, blue, _] = texel.to_le_bytes();
    IVec3::new(red.into(), green.into(), blue.into())
}

/// A traced texel, from channels of 0 to 255.
#[inline]
pub(super) fn of_color(color: Vec3A) -> Texel {
    pack(color.as_ivec3()) | ALPHA
}

/// A traced texel, from a normal of any length.
#[inline]
pub(super) fn of_normal(normal: Vec3A) -> Texel {
    of_color(ZERO as f32 + 127.0 * normal.normalize_or_zero())
}

fn is_empty(texel: Texel) -> bool {
    texel & !ALPHA == EMPTY
}

/// The eight texels round one, wrapping at the borders. The sides are powers of two.
fn neighbours(size: Size, index: usize) -> [usize; 8] {
    const STEPS: [(isize, isize); 8] = [
        (-1, -1),
        (0, -1),
        (1, -1),
        (-1, 0),
        (1, 0),
        (-1, 1),
        (0, 1),
        (1, 1),
    ];
    let width = size.width as usize;
    let height = size.height as usize;
    let row = index >> width.trailing_zeros();
    STEPS.map(|(right, down)| {
        let x = index.wrapping_add_signed(right) & (width - 1);
        let y = row.wrapping_add_signed(down) & (height - 1);
        y * width + x
    })
}

/// What its neighbours give an empty texel, if anything.
fn filling(texels: &[Texel], size: Size, kind: MapKind, index: usize) -> Option<Texel> {
    let mut sum = IVec3::ZERO;
    let mut count = 0;
    for neighbour in neighbours(size, index) {
        if !is_empty(texels[neighbour]) {
            sum += unpack(texels[neighbour]);
            count += 1;
        }
    }
    let color = match kind {
        _ if count == 0 => return None,
        MapKind::Color => pack(sum / count),
        _ => of_normal((sum - ZERO * count).as_vec3a()) & !ALPHA,
    };
    (!is_empty(color)).then_some(color | (texels[index] & ALPHA))
}

/// Fills the empty texels beside others, so many times over. Alpha stays as it is.
pub(super) fn outline(texels: &mut [Texel], size: Size, kind: MapKind, rounds: u32) {
    let borders_on_filled = |&index: &usize| {
        let is_filled = |&neighbour: &usize| !is_empty(texels[neighbour]);
        is_empty(texels[index]) && neighbours(size, index).iter().any(is_filled)
    };
    let all = (0..texels.len()).into_par_iter();
    let mut border: Vec<_> = all.filter(borders_on_filled).collect();
    for _ in 0..rounds {
        let fill = |&index: &usize| Some((index, filling(texels, size, kind, index)?));
        let filled: Vec<_> = border.par_iter().filter_map(fill).collect();
        if filled.is_empty() {
            return;
        }
        for &(index, texel) in &filled {
            texels[index] = texel;
        }
        let around = filled
            .iter()
            .flat_map(|&(index, _)| neighbours(size, index));
        border = around.filter(|&index| is_empty(texels[index])).collect();
        border.par_sort_unstable();
        border.dedup();
    }
}
