//! The lights in the picture: a dot to drag for each, and a projected one's frustum and aim.

use egui::{Color32, CursorIcon, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2};
use idmtr::glam::Vec3;
use idmtr::scene::{SceneCamera, SceneLight};

use super::widgets::{color_of, named};
use crate::viewer::lamps::{self, Frustum, REACH_PER_DISTANCE};
use crate::viewer::{orbit, theme};

pub struct LightHandles<'a> {
    pub ui: &'a Ui,
    /// The picture, which a right drag anywhere in moves the active light.
    pub picture: &'a Response,
    pub camera: &'a SceneCamera,
}

impl LightHandles<'_> {
    /// Returns whether the user has moved or aimed a light, which is then the active one.
    pub fn show(&self, lights: &mut [SceneLight], active: &mut usize) -> bool {
        let mut changed = None;
        for (index, light) in lights.iter_mut().enumerate() {
            if lamps::is_ambient(light) {
                continue;
            }
            let is_active = index == *active;
            let is_aimed = is_active && self.aim(light, index + 1);
            if self.dot(light, index + 1, is_active) || is_aimed {
                changed = Some(index);
            }
        }
        *active = changed.unwrap_or(*active);
        changed.is_some()
    }

    fn place_of(&self, point: Vec3) -> Pos2 {
        orbit::project(self.camera, self.picture.rect, point)
    }

    fn handle(&self, point: Vec3, name: &str, hint: &str) -> Response {
        let rect = Rect::from_center_size(self.place_of(point), Vec2::splat(20.0));
        let id = self.ui.scope_id().with(name);
        named(self.ui.interact(rect, id, Sense::DRAG), name)
            .on_hover_cursor(CursorIcon::Grab)
            .on_hover_text(hint)
    }

    /// Where a point goes to be under the pointer, if that has moved it.
    fn dragged(&self, point: Vec3, drag: &Response) -> Option<Vec3> {
        let pointer = drag.interact_pointer_pos()?;
        (drag.drag_delta() != Vec2::ZERO)
            .then(|| orbit::under_pointer(self.camera, self.picture.rect, point, pointer))
    }

    /// Where the wheel takes a point, along the line from the camera.
    fn scrolled(&self, point: Vec3, handle: &Response) -> Option<Vec3> {
        /// The logarithm of the factor by which one point of scrolling moves it away.
        const DISTANCE_PER_POINT: f32 = 0.001;
        let scrolled = self.ui.input(|input| input.smooth_scroll_delta.y);
        let eye = Vec3::from(self.camera.position);
        (handle.hovered() && scrolled != 0.0)
            .then(|| eye + (point - eye) * (DISTANCE_PER_POINT * scrolled).exp())
    }

    fn dot(&self, light: &mut SceneLight, number: usize, is_active: bool) -> bool {
        let position = Vec3::from(light.position);
        let hint = format!("Light {number}: drag to move, scroll for nearer or farther");
        let handle = self.handle(position, &format!("Move light {number}"), &hint);
        let drag = if is_active && self.picture.dragged_by(PointerButton::Secondary) {
            self.picture
        } else {
            &handle
        };
        let dragged = self.dragged(position, drag);
        let moved = dragged.or_else(|| self.scrolled(position, &handle));
        if let Some(position) = moved {
            lamps::move_to(light, position);
        }

        let fill = light.color.map_or(Color32::WHITE, color_of);
        let centre = self.place_of(light.position.into());
        let painter = self.ui.painter();
        painter.circle(centre, 5.5, fill, Stroke::new(1.5, theme::WELL));
        if is_active {
            painter.circle_stroke(centre, 8.0, Stroke::new(1.5, Color32::WHITE));
        }
        moved.is_some()
    }

    fn aim(&self, light: &mut SceneLight, number: usize) -> bool {
        let Some(Frustum { aim, .. }) = Frustum::of(light) else {
            return false;
        };
        let handle = self.handle(aim, &format!("Aim light {number}"), "Drag to aim the light");
        let aimed = self.dragged(aim, &handle);
        if let Some(point) = aimed {
            lamps::aim_at(light, point);
        }
        if let Some(frustum) = Frustum::of(light) {
            self.paint_frustum(&frustum);
        }
        aimed.is_some()
    }

    /// It is strong as far as the point that it is aimed at, and faint beyond.
    fn paint_frustum(&self, frustum: &Frustum) {
        let painter = self.ui.painter_at(self.picture.rect);
        let line = |from, to, strength| {
            if let Some(ends) = orbit::project_line(self.camera, self.picture.rect, [from, to]) {
                let color = theme::ACCENT.gamma_multiply(strength);
                painter.line_segment(ends, Stroke::new(1.0, color));
            }
        };
        let near = |corner| frustum.apex.lerp(corner, 1.0 / REACH_PER_DISTANCE);
        for (index, &corner) in frustum.corners.iter().enumerate() {
            let next = frustum.corners[(index + 1) % frustum.corners.len()];
            line(frustum.apex, near(corner), 0.8);
            line(near(corner), near(next), 0.8);
            line(near(corner), corner, 0.25);
            line(corner, next, 0.25);
        }
        let centre = self.place_of(frustum.aim);
        painter.circle_stroke(centre, 7.0, Stroke::new(4.0, theme::WELL));
        painter.circle_stroke(centre, 7.0, Stroke::new(2.0, theme::ACCENT));
        painter.circle_filled(centre, 2.0, theme::ACCENT);
    }
}
