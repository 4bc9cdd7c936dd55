//! Several particles side by side, one in each lane, and arithmetic that has no branch.
//!
//! Each step of generation is a plain loop over the lanes of such columns, which the compiler
//! turns into vector instructions. A lane that holds no living particle is computed all the same.

use std::f32::consts::PI;
use std::ops::Range;

use glam::Vec3;

/// The most particles in a batch.
pub(super) const LANES: usize = 32;

/// One value for each particle of a batch.
pub(super) type Column<T> = [T; LANES];

/// The lanes that a batch of so many particles computes: whole vectors, so that no loop has a
/// scalar tail.
#[inline(always)]
pub(super) fn lanes(particles: usize) -> Range<usize> {
    const VECTOR: usize = 8;
    0..particles.next_multiple_of(VECTOR).min(LANES)
}

/// A column of vectors.
#[derive(Clone, Copy, Default)]
pub(super) struct Vectors {
    x: Column<f32>,
    y: Column<f32>,
    z: Column<f32>,
}

impl Vectors {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Vec3) {
        self.x[lane] = value.x;
        self.y[lane] = value.y;
        self.z[lane] = value.z;
    }
}

/// A vector of length 1, or zero for zero.
#[inline(always)]
pub(super) fn unit(vector: Vec3) -> Vec3 {
    let square = vector.length_squared();
    let scale = 1.0 / square.sqrt();
    vector * if square > 0.0 { scale } else { 0.0 }
}

/// A value within a range. Not-a-number gives its start.
#[inline(always)]
pub(super) fn clamp(value: f32, least: f32, most: f32) -> f32 {
    let value = if value > least { value } else { least };
    if value < most { value } else { most }
}

/// The sine and cosine of an angle in whole turns, to within a millionth.
#[inline(always)]
pub(super) fn sin_cos(turns: f32) -> (f32, f32) {
    /// An `f32` this large has no fraction, so adding it rounds.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let whole = (turns + ROUNDER) - ROUNDER;
    // Taylor's series converge quickly for half the angle.
    let half = clamp(turns - whole, -0.5, 0.5) * PI;
    let square = half * half;
    let mut sin = -1.0 / 39_916_800.0;
    for term in [1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0] {
        sin = sin * square + term;
    }
    sin *= half;
    let mut cos = -1.0 / 3_628_800.0;
    for term in [1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5, 1.0] {
        cos = cos * square + term;
    }
    (2.0 * sin * cos, 1.0 - 2.0 * sin * sin)
}
