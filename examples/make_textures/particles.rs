//! The images of particles.

use std::f32::consts::TAU;

use idmtr::glam::{IVec2, Vec2, Vec3, Vec4, vec2, vec3};

use crate::effects::from_middle;
use crate::files::{Saved, color, grey, with_alpha};
use crate::noise::{cell_border, clouds, hash, noise, step};

/// The colour of something that glows, from cold at 0 to white at 1.
fn glow(heat: f32) -> Vec3 {
    vec3(
        step(0.0, 0.45, heat),
        0.85 * step(-0.08, 0.95, heat) * step(0.0, 0.2, heat),
        0.55 * step(0.1, 1.2, heat),
    )
}

/// A tongue of flame that points up.
fn flame(at: Vec2) -> Vec3 {
    let height = 1.0 - at.y;
    let sway = (noise(at, IVec2::new(2, 3), 80) - 0.5) * 0.7 * height;
    let width = 0.42 * step(-0.25, 0.3, height) * step(1.25, 0.15, height);
    let body = step(1.0, 0.0, (at.x - 0.5 + sway).abs() / width);
    let wisps = clouds(vec2(at.x + sway, at.y * 0.4), 6, 4, 81);
    let ends = step(0.0, 0.3, height) * step(1.0, 0.55, height);
    glow(body * ends * (2.6 * wisps - 0.45)) * step(0.0, 0.1, at.x.min(1.0 - at.x))
}

fn smoke(at: Vec2) -> Vec4 {
    let billows = clouds(at, 4, 5, 82);
    let density = step(0.95, 0.1, from_middle(at)) * step(0.25, 0.75, billows);
    Vec3::splat(0.6 + 0.6 * billows).extend(density)
}

/// Coals in a ring of stones, from above.
fn hearth(at: Vec2) -> Vec4 {
    const STONES: f32 = 13.0;
    const RING: f32 = 0.8;
    let radius = from_middle(at);
    let grain = clouds(at, 14, 4, 83);
    let cracks = step(0.16, 0.0, cell_border(at, 15, 84));
    let heat = step(0.66, 0.05, radius) * (0.12 + cracks * (0.2 + grain));
    let coals = (glow(heat) + 0.05 * grain).extend(step(0.95, 0.75, radius));

    let around = ((at - 0.5).to_angle() / TAU + 0.5) * STONES;
    let size = 0.135 + 0.04 * hash(IVec2::new(around as i32, 0), 85);
    let within = vec2(
        (around.fract() - 0.5) * TAU * RING / STONES / 1.15,
        radius - RING,
    ) / size;
    let edge = within.length() + 0.35 * (clouds(at, 9, 2, 86) - 0.5);
    let firelight = vec3(0.62, 0.3, 0.13) * step(0.5, -1.0, within.y);
    let stone = (firelight + vec3(0.13, 0.11, 0.1)) * (0.3 + 1.3 * grain) * step(1.25, 0.45, edge);
    coals.lerp(stone.extend(1.0), step(1.0, 0.92, edge))
}

/// Charred logs that lean against each other, from the side.
fn logs(at: Vec2) -> Vec4 {
    const RADIUS: f32 = 0.058;
    let ends = [
        (vec2(0.1, 0.74), vec2(0.56, 0.34)),
        (vec2(0.9, 0.75), vec2(0.43, 0.31)),
        (vec2(0.3, 0.86), vec2(0.52, 0.4)),
        (vec2(0.72, 0.85), vec2(0.48, 0.44)),
    ];
    let mut picture = Vec4::ZERO;
    for (foot, top) in ends {
        let along = ((at - foot).dot(top - foot) / foot.distance_squared(top)).clamp(0.0, 1.0);
        let across = (at - foot).perp_dot((top - foot).normalize());
        let bark = clouds(vec2(along * 0.2, across * 2.0 + foot.x), 14, 3, 87);
        let edge = at.distance(foot.lerp(top, along)) / RADIUS + 0.5 * (bark - 0.5);
        let embers = step(0.15, 0.9, along) * step(0.2, 0.0, cell_border(at, 17, 88));
        let wood = vec3(0.42, 0.2, 0.1) * bark * step(1.3, 0.2, edge) * (1.0 - 0.7 * along);
        picture = picture.lerp(
            (wood + glow(0.6 * embers)).extend(1.0),
            step(1.0, 0.88, edge),
        );
    }
    picture
}

pub fn save() -> Saved {
    color("flame", 128, flame)?;
    with_alpha("smoke", 64, smoke)?;
    with_alpha("hearth", 256, hearth)?;
    with_alpha("logs", 128, logs)?;
    // The head of a trail is at the top.
    grey("streak", 32, |at| {
        let across = step(1.0, 0.0, (2.0 * at.x - 1.0).abs());
        across * step(0.0, 0.12, at.y) * step(1.0, 0.15, at.y)
    })?;
    grey("ripple", 64, |at| {
        let ring = |radius: f32| step(0.09, 0.0, (from_middle(at) - radius).abs());
        ring(0.86) + 0.45 * ring(0.58)
    })
}
