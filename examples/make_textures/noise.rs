//! Noise and shapes that repeat over the unit square.

use idmtr::glam::{Vec2, Vec3};

/// A number from 0 to 1 for each lattice point.
pub fn hash(x: i32, y: i32, seed: i32) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9e37_79b1)
        ^ (y as u32).wrapping_mul(0x85eb_ca77)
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
pub fn noise(at: Vec2, cells: [i32; 2], seed: i32) -> f32 {
    let scaled = at * Vec2::new(cells[0] as f32, cells[1] as f32);
    let (cell, within) = (scaled.floor(), scaled - scaled.floor());
    let corner = |dx: i32, dy: i32| {
        let angle = hash(
            (cell.x as i32 + dx).rem_euclid(cells[0]),
            (cell.y as i32 + dy).rem_euclid(cells[1]),
            seed,
        );
        Vec2::from_angle(angle * std::f32::consts::TAU)
            .dot(within - Vec2::new(dx as f32, dy as f32))
    };
    let [across, down] = [within.x, within.y].map(|t| t * t * t * (t * (t * 6.0 - 15.0) + 10.0));
    let row = |dy| corner(0, dy) + (corner(1, dy) - corner(0, dy)) * across;
    0.5 + 0.8 * (row(0) + (row(1) - row(0)) * down)
}

/// Octaves of noise.
pub fn clouds(at: Vec2, cells: i32, octaves: i32, seed: i32) -> f32 {
    0.5 + (0..octaves)
        .map(|octave| (noise(at, [cells << octave; 2], seed + octave) - 0.5) * 0.55f32.powi(octave))
        .sum::<f32>()
        * 0.7
}

/// The distance to the border of a pattern of cells, and a number that is the same within each.
pub fn cells(at: Vec2, count: i32, seed: i32) -> (f32, f32) {
    let scaled = at * count as f32;
    let site = |index: i32| {
        let (x, y) = (
            scaled.x.floor() as i32 + index % 5 - 2,
            scaled.y.floor() as i32 + index / 5 - 2,
        );
        let random = |salt| hash(x.rem_euclid(count), y.rem_euclid(count), seed + salt);
        (
            scaled.distance(Vec2::new(x as f32 + random(0), y as f32 + random(1))),
            random(2),
        )
    };
    let mut sites: Vec<_> = (0..25).map(site).collect();
    sites.sort_by(|a, b| a.0.total_cmp(&b.0));
    (sites[1].0 - sites[0].0, sites[0].1)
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
