//! Moves a scene's camera about its target, and maps between the picture and the world.

use egui::{Pos2, Rect, Vec2};
use idmtr::glam::Vec3;
use idmtr::scene::SceneCamera;

fn offset(camera: &SceneCamera) -> Vec3 {
    Vec3::from(camera.position) - Vec3::from(camera.target)
}

/// Turns the camera about its target, by a drag in points.
pub fn turn(camera: &mut SceneCamera, drag: Vec2) {
    const RADIANS_A_POINT: f32 = 0.008;
    let from = offset(camera);
    let yaw = from.y.atan2(from.x) - drag.x * RADIANS_A_POINT;
    let pitch =
        (from.z.atan2(from.truncate().length()) + drag.y * RADIANS_A_POINT).clamp(-1.55, 1.55);
    camera.position = (Vec3::from(camera.target)
        + from.length()
            * Vec3::new(
                yaw.cos() * pitch.cos(),
                yaw.sin() * pitch.cos(),
                pitch.sin(),
            ))
    .into();
}

pub fn zoom(camera: &mut SceneCamera, factor: f32) {
    camera.position =
        (Vec3::from(camera.target) + (offset(camera) * factor).clamp_length(4.0, 100_000.0)).into();
}

/// The move in the world that keeps a point under the pointer as that is dragged.
pub fn drag_at(camera: &SceneCamera, picture: Rect, point: Vec3, drag: Vec2) -> Vec3 {
    let view = camera.camera().view;
    let units_a_point =
        2.0 * view.transform_point3(point).z.abs().max(4.0) * (camera.fov.to_radians() / 2.0).tan()
            / picture.height();
    view.inverse()
        .transform_vector3(Vec3::new(drag.x, -drag.y, 0.0) * units_a_point)
}

pub fn pan(camera: &mut SceneCamera, picture: Rect, drag: Vec2) {
    let shift = drag_at(camera, picture, camera.target.into(), -drag);
    (camera.position, camera.target) = (
        (Vec3::from(camera.position) + shift).into(),
        (Vec3::from(camera.target) + shift).into(),
    );
}

/// Where a point of the world is in the picture. One that is out of sight is shown at the nearest edge.
pub fn project(camera: &SceneCamera, picture: Rect, point: Vec3) -> Pos2 {
    let seen = camera.camera().view.transform_point3(point);
    let scale =
        picture.height() / (2.0 * (-seen.z).max(4.0) * (camera.fov.to_radians() / 2.0).tan());
    let inner = picture.shrink(12.0);
    (picture.center() + Vec2::new(seen.x, -seen.y) * scale)
        .min(inner.max)
        .max(inner.min)
}
