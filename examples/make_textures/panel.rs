//! A worn, riveted steel panel with a vent and a striped sign.

use idmtr::glam::{Vec2, Vec3, ivec2, vec2, vec3};

use crate::files::{Saved, color, grey, photo};
use crate::noise::{MIDDLE, clouds, inside_box, noise, normal_color, step};

fn plate(at: Vec2) -> f32 {
    inside_box(at, MIDDLE, Vec2::splat(0.488), 0.03)
}

fn recess(at: Vec2) -> f32 {
    inside_box(at, MIDDLE, Vec2::splat(0.345), 0.06)
}

fn vent(at: Vec2) -> f32 {
    let slot = |index| {
        let centre = vec2(0.5, 0.55 + index as f32 * 0.052);
        inside_box(at, centre, vec2(0.22, 0.013), 0.013)
    };
    (0..5).map(slot).fold(-1.0, f32::max)
}

/// The height of the domes around the rim, seven to a side.
fn rivet(at: Vec2) -> f32 {
    const FIRST: f32 = 0.083;
    const SPACING: f32 = 0.139;
    const RADIUS: f32 = 0.024;
    let nearest = ((at - FIRST) / SPACING).round();
    let is_outermost = |index: f32| index == 0.0 || index == 6.0;
    if !is_outermost(nearest.x) && !is_outermost(nearest.y) {
        return 0.0;
    }
    let from_centre = at.distance(nearest * SPACING + FIRST) / RADIUS;
    (1.0 - from_centre.powi(2)).max(0.0).sqrt()
}

fn scratches(at: Vec2) -> f32 {
    let streaks = noise(vec2(at.x + at.y, at.y), ivec2(7, 110), 3);
    step(0.78, 0.9, streaks) * step(0.5, 0.65, clouds(at, 5, 2, 9))
}

/// Where the paint is gone: along edges and in scratches.
fn wear(at: Vec2) -> f32 {
    let from_edge = recess(at).abs().min(plate(at).abs()).min(0.027);
    let chips = step(0.0, 0.07, clouds(at, 14, 4, 4) - 0.38 - 9.0 * from_edge);
    chips.max(scratches(at) * 0.7)
}

fn rust(at: Vec2) -> f32 {
    let patches = clouds(at, 4, 6, 21) * 0.75;
    let runs = noise(at, ivec2(40, 3), 2) * 0.15;
    step(0.54, 0.72, patches + runs + at.y * 0.12)
}

/// How much light the dirt in the joints and the vent leaves.
fn cleanness(at: Vec2) -> f32 {
    let at_rim = step(-0.004, 0.012, plate(at));
    let at_recess = 1.0 - 0.45 * step(0.05, 0.01, (recess(at) - 0.015).abs());
    let at_vent = 1.0 - 0.92 * step(-0.002, 0.005, vent(at));
    at_rim * at_recess * at_vent
}

fn relief(at: Vec2) -> f32 {
    0.012 * step(-0.004, 0.02, plate(at))
        - 0.014 * step(0.0, 0.022, recess(at))
        - 0.008 * step(-0.006, 0.006, vent(at))
}

fn fine_height(at: Vec2) -> f32 {
    let pitting = (0.01 + 0.07 * rust(at)) * clouds(at, 48, 2, 5);
    0.2 + 0.75 * rivet(at) - 0.035 * scratches(at) + pitting
}

fn paint(at: Vec2) -> Vec3 {
    let diagonal = ((at.x + at.y) * 9.0).fract();
    let stripes = step(0.45, 0.55, diagonal) * step(1.0, 0.95, diagonal);
    let sign = inside_box(at, vec2(0.5, 0.34), vec2(0.235, 0.075), 0.008);
    let sign_color = vec3(0.82, 0.6, 0.1).lerp(Vec3::splat(0.08), stripes);
    vec3(0.36, 0.39, 0.42)
        .lerp(vec3(0.16, 0.33, 0.38), step(0.0, 0.01, recess(at)))
        .lerp(sign_color, step(0.0, 0.003, sign))
}

fn diffuse(at: Vec2) -> Vec3 {
    let bare_steel = wear(at).max(step(0.0, 0.4, rivet(at)));
    let color = paint(at)
        .lerp(Vec3::splat(0.58), bare_steel)
        .lerp(vec3(0.36, 0.19, 0.1), rust(at) * 0.8);
    color * cleanness(at) * (0.7 + 0.6 * clouds(at, 6, 6, 7))
}

fn specular(at: Vec2) -> Vec3 {
    let steel = vec3(0.9, 0.95, 1.0) * (0.16 + 0.45 * wear(at).max(rivet(at)));
    steel * (1.0 - 0.9 * rust(at)) * cleanness(at) * (0.5 + clouds(at, 20, 4, 8))
}

pub fn save() -> Saved {
    color("panel_local", 512, |at| normal_color(at, relief))?;
    grey("panel_h", 512, fine_height)?;
    photo("panel_d", 512, diffuse)?;
    photo("panel_s", 512, specular)
}
