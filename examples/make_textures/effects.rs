//! The images of translucent surfaces, sprites and lights.

use idmtr::glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::files::{Saved, color, grey, with_alpha};
use crate::noise::{MIDDLE, clouds, inside_box, step};

/// The cosine of 30 degrees.
const COS_30: f32 = 0.866;

/// 0 in the middle of the square, and 1 in the middle of a side.
pub fn from_middle(at: Vec2) -> f32 {
    2.0 * at.distance(MIDDLE)
}

fn from_sides(at: Vec2) -> f32 {
    inside_box(at, MIDDLE, MIDDLE, 0.0)
}

/// The distance from the nearer of the two lines through the middle.
fn from_cross(at: Vec2) -> f32 {
    (at - 0.5).abs().min_element()
}

fn hexagons(at: Vec2) -> f32 {
    // Two lattices of rectangles, half a cell apart, have the centres of the hexagons.
    let from_centre = |offset: f32| {
        let within = ((at * vec2(7.0, 4.0) + offset).fract() - 0.5).abs() * vec2(1.0, 3f32.sqrt());
        within.x.max(within.dot(vec2(0.5, COS_30)))
    };
    let edge = from_centre(0.0).min(from_centre(0.5));
    0.12 + 0.3 * step(0.25, 0.5, edge) + 0.58 * step(0.455, 0.495, edge)
}

/// A worn warning triangle with an exclamation mark.
fn hazard(at: Vec2) -> Vec4 {
    let inside = (0.8 - at.y).min((at.y - 0.1) * 0.5 - (at.x - 0.5).abs() * COS_30);
    let stroke = inside_box(at, vec2(0.5, 0.48), vec2(0.028, 0.115), 0.028);
    let dot = 0.035 - at.distance(vec2(0.5, 0.67));
    let black = step(0.05, 0.044, inside).max(step(-0.003, 0.003, stroke.max(dot)));
    let color = vec3(0.95, 0.72, 0.08).lerp(Vec3::splat(0.05), black);
    color.extend(step(0.0, 0.006, inside) * step(0.3, 0.4, clouds(at, 10, 5, 73)))
}

pub fn save_overlays() -> Saved {
    grey("clouds", 256, |at| 0.5 + 1.5 * (clouds(at, 4, 6, 70) - 0.5))?;
    grey("waves_h", 256, |at| clouds(at, 5, 3, 71))?;
    grey("glass_mask", 256, |at| {
        let smears = step(0.45, 0.8, clouds(at, 3, 5, 72));
        0.16 + 0.3 * smears + 0.4 * step(0.07, 0.0, from_sides(at))
    })?;
    color("glass_tint", 256, |at| {
        let from_lead = from_cross(at).min(from_sides(at) - 0.012);
        vec3(0.72, 0.9, 0.86).lerp(Vec3::splat(0.12), step(0.014, 0.009, from_lead))
    })?;
    grey("hexagons", 256, hexagons)?;
    with_alpha("hazard", 256, hazard)
}

pub fn save_lights() -> Saved {
    grey("spark", 256, |at| {
        let core = 0.035 / (0.03 + from_middle(at).powi(2) * 1.6);
        let rays = 0.5 / (1.0 + 160.0 * from_cross(at));
        step(1.0, 0.3, from_middle(at)) * (core + rays)
    })?;
    grey("flare", 64, |at| step(0.97, 0.0, from_middle(at)).powi(3))?;
    grey("round", 128, |at| step(0.98, 0.05, from_middle(at)))?;
    grey("falloff", 64, |at| {
        step(0.98, 0.25, (2.0 * at.x - 1.0).abs())
    })?;
    grey("fan", 256, |at| {
        let radius = from_middle(at);
        let between_blades = step(
            -0.25,
            0.1,
            ((at - 0.5).to_angle() * 5.0 + 2.0 * radius).sin(),
        );
        let outside_hub = step(0.06, 0.1, radius);
        step(0.98, 0.3, radius) * (0.12 + 0.88 * between_blades * outside_hub)
    })
}
