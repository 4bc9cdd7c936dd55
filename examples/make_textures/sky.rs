//! An evening sky over mountains, as the six faces of a cube map.

use std::f32::consts::TAU;

use idmtr::glam::{Vec2, Vec3, vec2, vec3};

use crate::files::{Saved, photo};
use crate::noise::{clouds, step};

/// The direction through a point of a face, in OpenGL's layout.
fn direction(face: &str, at: Vec2) -> Vec3 {
    let Vec2 { x: s, y: t } = at * 2.0 - 1.0;
    let towards = match face {
        "px" => vec3(1.0, -t, -s),
        "nx" => vec3(-1.0, -t, s),
        "py" => vec3(s, 1.0, t),
        "ny" => vec3(s, -1.0, -t),
        "pz" => vec3(s, -t, 1.0),
        _ => vec3(-s, -t, -1.0),
    };
    towards.normalize()
}

/// Where a line of sight meets a level plane, which curves to the horizon by `curve`.
fn on_plane(towards: Vec3, curve: f32) -> Vec2 {
    towards.truncate() / (towards.z.abs() + curve)
}

fn air(towards: Vec3) -> Vec3 {
    let sun = vec3(-0.45, 0.85, 0.2).normalize();
    let nearness = towards.dot(sun).max(0.0);
    let clear = vec3(0.95, 0.62, 0.4)
        .lerp(vec3(0.36, 0.48, 0.7), step(-0.05, 0.35, towards.z))
        .lerp(vec3(0.1, 0.19, 0.42), step(0.25, 0.95, towards.z));
    let density = clouds(on_plane(towards, 0.22) * 0.14, 6, 6, 80);
    let cover = step(0.5, 0.72, density) * step(0.02, 0.2, towards.z);
    let cloud = vec3(0.62, 0.52, 0.56).lerp(vec3(1.0, 0.8, 0.6), nearness);
    let glare = 0.35 * nearness.powi(14) + 1.2 * nearness.powi(500);
    clear.lerp(cloud, cover * 0.85) + vec3(1.0, 0.7, 0.35) * glare
}

fn color(towards: Vec3) -> Vec3 {
    let turn = towards.truncate().to_angle() / TAU;
    let haze = vec3(0.5, 0.38, 0.42);
    let ground =
        vec3(0.24, 0.19, 0.2) * (0.4 + 1.2 * clouds(on_plane(towards, 0.15) * 0.1, 8, 5, 88));
    let mut color = air(towards);
    // Three ranges, each nearer, lower and less hazy than the one before.
    for range in 0..3 {
        let peaks = clouds(vec2(turn, 0.37), 8 - range, 6, 81 + 7 * range) - 0.5;
        let ridge = 0.07 - 0.075 * range as f32 + 0.3 * peaks;
        let rock = haze.lerp(ground, range as f32 / 2.0);
        color = color.lerp(rock, step(0.003, -0.003, towards.z - ridge));
    }
    color
}

pub fn save() -> Saved {
    for face in ["px", "nx", "py", "ny", "pz", "nz"] {
        photo(&format!("sky_{face}"), 512, |at| color(direction(face, at)))?;
    }
    Ok(())
}
