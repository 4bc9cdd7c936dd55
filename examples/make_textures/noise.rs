//! Noise and shapes that repeat over the unit square.

use std::f32::consts::TAU;

use idmtr::glam::{IVec2, Vec2, Vec3, ivec2};

pub const MIDDLE: Vec2 = Vec2::splat(0.5);

/// A number from 0 to 1 for each lattice point.
pub fn hash(point: IVec2, seed: i32) -> f32 {
    let mixed = (point.x as u32).wrapping_mul(0x9e37_79b1)
        ^ (point.y as u32).wrapping_mul(0x85eb_ca77)
        ^ (seed as u32).wrapping_mul(0xc2b2_ae3d);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d);
    let mixed = (mixed ^ mixed >> 12).wrapping_mul(0x297a_2d39);
    ((mixed ^ mixed >> 15) >> 8) as f32 / (1 << 24) as f32
}

/// 0 at `from`, 1 at `to`, and smooth between.
pub fn step(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Gradient noise about 0.5, with this many cells across and down.
pub fn noise(at: Vec2, cells: IVec2, seed: i32) -> f32 {
    let scaled = at * cells.as_vec2();
    let cell = scaled.floor().as_ivec2();
    let within = scaled - scaled.floor();
    let from_corner = |x, y| {
        let corner = ivec2(x, y);
        let turn = hash((cell + corner).rem_euclid(cells), seed);
        Vec2::from_angle(turn * TAU).dot(within - corner.as_vec2())
    };
    let blend = within.map(|t| t * t * t * (t * (t * 6.0 - 15.0) + 10.0));
    let row = |y| from_corner(0, y) + (from_corner(1, y) - from_corner(0, y)) * blend.x;
    0.5 + 0.8 * (row(0) + (row(1) - row(0)) * blend.y)
}

/// Octaves of noise.
pub fn clouds(at: Vec2, cells: i32, octaves: i32, seed: i32) -> f32 {
    let mut sum = 0.0;
    for octave in 0..octaves {
        let detail = noise(at, IVec2::splat(cells << octave), seed + octave) - 0.5;
        sum += detail * 0.55f32.powi(octave);
    }
    0.5 + sum * 0.7
}

/// The distance to the nearest border in a pattern of irregular cells, `count` to a side.
pub fn cell_border(at: Vec2, count: i32, seed: i32) -> f32 {
    let scaled = at * count as f32;
    let mut distances = Vec::new();
    for y in -2..=2 {
        for x in -2..=2 {
            let cell = scaled.floor().as_ivec2() + ivec2(x, y);
            let wrapped = cell.rem_euclid(IVec2::splat(count));
            let site = cell.as_vec2() + Vec2::new(hash(wrapped, seed), hash(wrapped, seed + 1));
            distances.push(scaled.distance(site));
        }
    }
    distances.sort_by(f32::total_cmp);
    distances[1] - distances[0]
}

/// The distance from the edge of a rounded box about `centre`; positive inside.
pub fn inside_box(at: Vec2, centre: Vec2, half: Vec2, radius: f32) -> f32 {
    let outside = (at - centre).abs() - half + radius;
    radius - outside.max(Vec2::ZERO).length() - outside.max_element().min(0.0)
}

/// The normal of a height field, as a colour. Heights are in tiles.
pub fn normal_color(at: Vec2, height: impl Fn(Vec2) -> f32) -> Vec3 {
    const STEP: f32 = 1.0 / 1024.0;
    let slope = |axis: Vec2| (height(at - axis * STEP) - height(at + axis * STEP)) / (2.0 * STEP);
    (Vec3::new(slope(Vec2::X), slope(Vec2::Y), 1.0).normalize() * 127.0 + 128.0) / 255.0
}
