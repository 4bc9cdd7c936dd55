//! Moves and aims a scene's lights.

use idmtr::glam::{Mat3, Vec3};
use idmtr::scene::SceneLight;

/// A projected light reaches this many times as far as the point that it is aimed at.
pub const REACH_PER_DISTANCE: f32 = 2.5;

pub fn is_ambient(light: &SceneLight) -> bool {
    light.material.as_deref() == Some(SceneLight::AMBIENT_WORLD)
}

/// A projected light's pyramid, in the world.
pub struct Frustum {
    pub apex: Vec3,
    /// The point on its axis that it is aimed at.
    pub aim: Vec3,
    /// The corners of its far end, in order round it.
    pub corners: [Vec3; 4],
}

impl Frustum {
    pub fn of(light: &SceneLight) -> Option<Self> {
        let target = Vec3::from(light.target?);
        let right = Vec3::from(light.right?);
        let up = Vec3::from(light.up?);
        let in_world = |point| light.transform().transform_point3(point);
        let corners = [right + up, right - up, -right - up, up - right];
        Some(Self {
            apex: light.position.into(),
            aim: in_world(target / REACH_PER_DISTANCE),
            corners: corners.map(|corner| in_world(target + corner)),
        })
    }
}

/// Upright axes whose third is `forward`, each as long as that.
fn axes_along(forward: Vec3) -> Mat3 {
    let right = forward.cross(Vec3::Z).normalize_or(Vec3::X);
    Mat3::from_cols(right * forward.length(), forward.cross(right), forward)
}

/// Turns and stretches a projected light towards a point. Its angle stays.
pub fn aim_at(light: &mut SceneLight, point: Vec3) {
    /// Nearer than this, the light would lose its volume.
    const LEAST_REACH: f32 = 4.0;

    let Some(old) = light.target.map(Vec3::from) else {
        return;
    };
    let new = light.transform().inverse().transform_point3(point) * REACH_PER_DISTANCE;
    let turn = axes_along(new) * axes_along(old).inverse();
    if new.length() < LEAST_REACH || !turn.is_finite() {
        return;
    }
    let vectors = [
        &mut light.target,
        &mut light.right,
        &mut light.up,
        &mut light.start,
        &mut light.end,
    ];
    for vector in vectors.into_iter().flatten() {
        *vector = (turn * Vec3::from(*vector)).into();
    }
}

/// A projected light stays aimed at the same point, and a parallel one shines from its new place.
pub fn move_to(light: &mut SceneLight, position: Vec3) {
    let frustum = Frustum::of(light);
    light.position = position.into();
    if let Some(frustum) = frustum {
        aim_at(light, frustum.aim);
    } else if light.parallel == Some(true) {
        light.center = Some(light.position);
    }
}

/// The degrees from the left side of a projected light to its right.
pub fn angle(light: &SceneLight) -> Option<f32> {
    let half_width = Vec3::from(light.right?).length();
    let reach = Vec3::from(light.target?).length();
    Some(2.0 * half_width.atan2(reach).to_degrees())
}

/// Widens or narrows a projected light. Its proportions stay.
pub fn set_angle(light: &mut SceneLight, degrees: f32) {
    let spread = |degrees: f32| (degrees / 2.0).to_radians().tan();
    if let Some(old) = angle(light) {
        let factor = spread(degrees) / spread(old);
        for side in [&mut light.right, &mut light.up].into_iter().flatten() {
            *side = side.map(|length| length * factor);
        }
    }
}
