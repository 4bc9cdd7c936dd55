//! Moves a scene's camera about its target, and maps between the picture and the world.

use egui::{Pos2, Rect, Vec2};
use idmtr::glam::Vec3;
use idmtr::scene::SceneCamera;

/// The camera comes no nearer to its target, which keeps that beyond the near plane.
const NEAREST: f32 = 4.0;
const FARTHEST: f32 = 100_000.0;

/// From the camera's target to the camera.
fn offset(camera: &SceneCamera) -> Vec3 {
    Vec3::from(camera.position) - Vec3::from(camera.target)
}

fn set_offset(camera: &mut SceneCamera, offset: Vec3) {
    camera.position = (Vec3::from(camera.target) + offset).into();
}

/// How many units of the world the picture's height spans at this distance from the camera.
fn visible_height(camera: &SceneCamera, distance: f32) -> f32 {
    2.0 * distance.max(NEAREST) * (camera.fov.to_radians() / 2.0).tan()
}

/// Turns the camera about its target, by a drag in points.
pub fn turn(camera: &mut SceneCamera, drag: Vec2) {
    const RADIANS_PER_POINT: f32 = 0.008;
    /// Just short of a right angle, where the view would be along the camera's `up`.
    const STEEPEST: f32 = 1.55;

    let from = offset(camera);
    let yaw = from.y.atan2(from.x) - drag.x * RADIANS_PER_POINT;
    let pitch = from.z.atan2(from.truncate().length()) + drag.y * RADIANS_PER_POINT;
    let pitch = pitch.clamp(-STEEPEST, STEEPEST);
    let direction = Vec3::new(
        yaw.cos() * pitch.cos(),
        yaw.sin() * pitch.cos(),
        pitch.sin(),
    );
    set_offset(camera, from.length() * direction);
}

/// Multiplies the camera's distance from its target.
pub fn zoom(camera: &mut SceneCamera, factor: f32) {
    let zoomed = (offset(camera) * factor).clamp_length(NEAREST, FARTHEST);
    set_offset(camera, zoomed);
}

/// The move in the world that keeps a point under the pointer as that is dragged.
fn drag_at(camera: &SceneCamera, picture: Rect, point: Vec3, drag: Vec2) -> Vec3 {
    let view = camera.camera().view;
    let distance = view.transform_point3(point).z.abs();
    let units_per_point = visible_height(camera, distance) / picture.height();
    let in_view = Vec3::new(drag.x, -drag.y, 0.0) * units_per_point;
    view.inverse().transform_vector3(in_view)
}

pub fn pan(camera: &mut SceneCamera, picture: Rect, drag: Vec2) {
    let shift = drag_at(camera, picture, camera.target.into(), -drag);
    camera.position = (Vec3::from(camera.position) + shift).into();
    camera.target = (Vec3::from(camera.target) + shift).into();
}

/// Where a point of the world is in the picture. One that is out of sight is shown at the nearest
/// edge.
pub fn project(camera: &SceneCamera, picture: Rect, point: Vec3) -> Pos2 {
    const MARGIN: f32 = 12.0;
    let in_view = camera.camera().view.transform_point3(point);
    let projected = in_picture(camera, picture, in_view);
    let inner = picture.shrink(MARGIN);
    projected.min(inner.max).max(inner.min)
}

/// The point of the world that is at `at` in the picture, and as far ahead as `point`. One that is
/// beside or behind the camera comes halfway to the target.
pub fn under_pointer(camera: &SceneCamera, picture: Rect, point: Vec3, at: Pos2) -> Vec3 {
    let view = camera.camera().view;
    let mut distance = -view.transform_point3(point).z;
    if distance < NEAREST {
        distance = (offset(camera).length() / 2.0).max(NEAREST);
    }
    let units_per_point = visible_height(camera, distance) / picture.height();
    let across = (picture.clamp(at) - picture.center()) * units_per_point;
    let in_view = Vec3::new(across.x, -across.y, -distance);
    view.inverse().transform_point3(in_view)
}

/// Where the part of a line is in the picture that lies ahead of the camera, if any does.
pub fn project_line(camera: &SceneCamera, picture: Rect, ends: [Vec3; 2]) -> Option<[Pos2; 2]> {
    let view = camera.camera().view;
    let [from, to] = ends.map(|end| view.transform_point3(end));
    let is_ahead = |point: Vec3| -point.z >= NEAREST;
    let crossing = || from.lerp(to, (-NEAREST - from.z) / (to.z - from.z));
    let ahead = match (is_ahead(from), is_ahead(to)) {
        (true, true) => [from, to],
        (true, false) => [from, crossing()],
        (false, true) => [crossing(), to],
        (false, false) => return None,
    };
    Some(ahead.map(|in_view| in_picture(camera, picture, in_view)))
}

fn in_picture(camera: &SceneCamera, picture: Rect, in_view: Vec3) -> Pos2 {
    let points_per_unit = picture.height() / visible_height(camera, -in_view.z);
    picture.center() + Vec2::new(in_view.x, -in_view.y) * points_per_unit
}
