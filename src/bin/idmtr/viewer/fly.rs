//! Flies a scene's camera through a map, and maps between its picture and the world.

use egui::{Pos2, Rect, Vec2};
use idmtr::glam::Vec3;
use idmtr::scene::{Ray, SceneCamera};

use super::orbit;

fn forward(camera: &SceneCamera) -> Vec3 {
    (Vec3::from(camera.target) - Vec3::from(camera.position)).normalize_or(Vec3::X)
}

/// Turns the camera where it stands, by a drag in points.
pub fn look(camera: &mut SceneCamera, drag: Vec2) {
    /// Looking round is finer than orbiting.
    const SHARE: f32 = 0.5;
    // The target goes round the eye as an orbiting eye goes round its target.
    let mut swapped = SceneCamera::new(camera.target.into(), camera.position.into());
    orbit::turn(&mut swapped, SHARE * Vec2::new(drag.x, -drag.y));
    camera.target = swapped.position;
}

/// Moves the camera by so many units: `x` along its view, `y` to its left, and `z` straight up.
pub fn step(camera: &mut SceneCamera, units: Vec3) {
    let forward = forward(camera);
    let left = Vec3::Z.cross(forward).normalize_or_zero();
    let shift = units.x * forward + units.y * left + units.z * Vec3::Z;
    camera.position = (Vec3::from(camera.position) + shift).into();
    camera.target = (Vec3::from(camera.target) + shift).into();
}

/// The tangent of the angle that one point of the picture spans at its middle.
fn slope_per_point(camera: &SceneCamera, picture: Rect) -> f32 {
    2.0 * (camera.fov.to_radians() / 2.0).tan() / picture.height()
}

/// The ray from the eye through the middle of the picture.
pub fn ray_ahead(camera: &SceneCamera) -> Ray {
    Ray {
        origin: camera.position.into(),
        direction: forward(camera),
    }
}

/// The ray from the eye through a point of the picture.
pub fn ray_through(camera: &SceneCamera, picture: Rect, point: Pos2) -> Ray {
    let slope = (point - picture.center()) * slope_per_point(camera, picture);
    let in_view = Vec3::new(slope.x, -slope.y, -1.0).normalize();
    Ray {
        origin: camera.position.into(),
        direction: camera.camera().view.inverse().transform_vector3(in_view),
    }
}

/// Where a point of the world is in the picture, if it is in it.
pub fn project(camera: &SceneCamera, picture: Rect, point: Vec3) -> Option<Pos2> {
    let in_view = camera.camera().view.transform_point3(point);
    let slope = Vec2::new(in_view.x, -in_view.y) / -in_view.z;
    let projected = picture.center() + slope / slope_per_point(camera, picture);
    (in_view.z < 0.0 && picture.contains(projected)).then_some(projected)
}
