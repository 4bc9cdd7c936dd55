//! The Dark Mod's `bakeAmbientDiffuse` and `bakeAmbientSpecular`, which blur a cube into lighting.
//!
//! Invariant: apart from halving the source, a bake is the same work for a cube of any size.

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::cube::{FACES, direction};
use super::raster::{Raster, Rounding};
use super::{Image, Size};

/// A face is read at this many points along a side.
const POINTS: usize = 64;
/// Those are gathered into this many patches along a side, which is enough for so wide a blur.
const PATCHES: usize = 8;
/// The texels that are computed together. It divides the side of every result.
const RUN: usize = 32;

/// How the light about a direction is weighed.
#[derive(Clone, Copy)]
pub(super) enum Lobe {
    /// By the cosine.
    Diffuse,
    /// By its fourth power.
    Specular,
}

impl Lobe {
    /// The side of the result's faces.
    fn side(self) -> usize {
        match self {
            Self::Diffuse => 32,
            Self::Specular => 64,
        }
    }

    /// What white becomes: the lobe's mean over the hemisphere, times the share of that which the
    /// coarse sum of `R_MakeAmbientMap` reaches.
    fn gain(self) -> f32 {
        match self {
            Self::Diffuse => 0.5 * 0.987,
            Self::Specular => 0.2 * 0.98,
        }
    }

    #[inline(always)]
    fn weight(self, cosine: f32) -> f32 {
        match self {
            Self::Diffuse => cosine,
            Self::Specular => (cosine * cosine) * (cosine * cosine),
        }
    }
}

/// A part of a cube, as a source of light.
struct Patch {
    direction: Vec3,
    /// Its colour times the angle that it covers, with that angle in w.
    flux: Vec4,
}

impl Patch {
    fn of(picture: &Image, face: usize, column: usize, row: usize) -> Self {
        const POINTS_IN_PATCH: usize = POINTS / PATCHES;
        let points = |patch| patch * POINTS_IN_PATCH..(patch + 1) * POINTS_IN_PATCH;
        let texel_at = |point| (2 * point + 1) * picture.width() / (2 * POINTS);
        let mut middle = Vec3::ZERO;
        let mut flux = Vec4::ZERO;
        for y in points(row) {
            for x in points(column) {
                let towards = Vec3::from(direction(face, x, y, POINTS));
                let solid_angle = 1.0 / (towards.length() * towards.length_squared());
                let [red, green, blue, _] = picture.texel(texel_at(x), texel_at(y));
                middle += towards.normalize() * solid_angle;
                flux += Vec4::new(red.into(), green.into(), blue.into(), 1.0) * solid_angle;
            }
        }
        Self {
            direction: middle.normalize(),
            flux,
        }
    }
}

fn patches_of(face: usize, mut picture: Image) -> Vec<Patch> {
    while picture.width() > POINTS {
        picture = picture.half(Rounding::Nearest);
    }
    let patch = |index| Patch::of(&picture, face, index % PATCHES, index / PATCHES);
    (0..PATCHES * PATCHES).map(patch).collect()
}

/// An integration of a cube over the hemisphere about each direction.
pub(super) struct Bake {
    pub lobe: Lobe,
    pub factor: f32,
}

impl Bake {
    pub fn apply(&self, faces: Vec<Image>) -> Vec<Image> {
        let faces = faces.into_par_iter().enumerate();
        let patches: Vec<_> = faces
            .flat_map_iter(|(face, picture)| patches_of(face, picture))
            .collect();
        let bake_face = |face| self.face(&patches, face);
        (0..FACES).into_par_iter().map(bake_face).collect()
    }

    fn face(&self, patches: &[Patch], face: usize) -> Image {
        let side = self.lobe.side();
        let mut image = Image::blank(Size::new(side as u32, side as u32));
        let runs = image.texels.par_chunks_mut(RUN).enumerate();
        runs.for_each(|(index, texels)| {
            let first = index * RUN;
            let normals = std::array::from_fn(|at| {
                Vec3::from(direction(face, first % side + at, first / side, side)).normalize()
            });
            crate::simd::vectorized(
                #[inline(always)]
                || self.fill(texels, &normals, patches),
            );
        });
        image
    }

    /// Computes the texels in some directions. Each has its own sums, so that the loop over them
    /// becomes vector instructions that change no result.
    #[inline(always)]
    fn fill(&self, texels: &mut [u32], normals: &[Vec3; RUN], patches: &[Patch]) {
        let x = normals.map(|normal| normal.x);
        let y = normals.map(|normal| normal.y);
        let z = normals.map(|normal| normal.z);
        let mut sums = [[0.0; RUN]; 4];
        for &Patch { direction, flux } in patches {
            let mut weights = [0.0; RUN];
            for (at, weight) in weights.iter_mut().enumerate() {
                let cosine = x[at] * direction.x + y[at] * direction.y + z[at] * direction.z;
                *weight = self.lobe.weight(cosine.max(0.0));
            }
            for (channel, amount) in sums.iter_mut().zip(flux.to_array()) {
                for (sum, weight) in channel.iter_mut().zip(weights) {
                    *sum += amount * weight;
                }
            }
        }
        let [red, green, blue, total] = sums;
        for (at, texel) in texels.iter_mut().enumerate() {
            let scale = self.factor * self.lobe.gain() / total[at];
            let byte = |sum: f32| (sum * scale) as u8;
            *texel = u32::from_le_bytes([byte(red[at]), byte(green[at]), byte(blue[at]), u8::MAX]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A cube that is white above the horizon.
    fn sky(side: usize) -> Vec<Image> {
        let face = |face| {
            Image::from_fn(side, side, |x, y| {
                let [_, _, up] = direction(face, x, y, side);
                if up > 0.0 { [255; 4] } else { [0; 4] }
            })
        };
        (0..FACES).map(face).collect()
    }

    #[test]
    fn a_sky_lights_what_faces_it_whatever_its_size() {
        const UP: usize = 4;
        const DOWN: usize = 5;
        for side in [2, 10, 256] {
            let bake = |lobe| Bake { lobe, factor: 2.0 }.apply(sky(side));
            let diffuse = bake(Lobe::Diffuse);
            assert_eq!(diffuse[UP].texel(16, 16), [251, 251, 251, 255]);
            assert_eq!(diffuse[DOWN].texel(16, 16), [0, 0, 0, 255]);
            // A wall sees half of the sky, and a little more for leaning back by 1/32.
            assert_eq!(diffuse[0].texel(15, 16)[0], 129);
            assert_eq!(bake(Lobe::Specular)[UP].texel(32, 32)[0], 99);
        }
    }
}
