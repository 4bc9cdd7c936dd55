//! The room for the picture, with the camera, the lights and the split to drag. The window paints
//! the picture itself, under all that is here.

use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, CursorIcon, FontId, PointerButton, Pos2, Rect, Response, Sense, Stroke,
    StrokeKind, Ui, Vec2, pos2, vec2,
};
use idmtr::Library;
use idmtr::diagnostic::{Severity, printable};
use idmtr::glam::Vec3;
use idmtr::image::Size;
use idmtr::scene::SceneCamera;

use super::flight;
use super::light_handles::LightHandles;
use super::widgets::named;
use crate::entry::leaf;
use crate::viewer::action::Action;
use crate::viewer::preview::Preview;
use crate::viewer::subject::Subject;
use crate::viewer::{orbit, theme};

/// Where the window puts the scene, in points.
#[derive(Clone, Copy)]
pub struct PictureAreas {
    /// For the picture as it is now.
    pub whole: Rect,
    /// The part of that which shows the picture from before the last save.
    pub before_save: Option<Rect>,
}

impl PictureAreas {
    /// For a window that shows no picture.
    pub const NONE: Self = Self {
        whole: Rect::ZERO,
        before_save: None,
    };
}

pub fn show(
    ui: &mut Ui,
    preview: &mut Preview,
    subject: &Subject,
    library: &Library,
    actions: &mut Vec<Action>,
) -> PictureAreas {
    let scale = ui.pixels_per_point();
    let rect = ui.available_rect_before_wrap().round_to_pixels(scale);
    let mut areas = PictureAreas {
        whole: rect,
        before_save: None,
    };
    if !rect.is_positive() {
        return areas;
    }
    let pixels = |points: f32| ((points * scale).round() as u32).max(1);
    preview.scene.size = Size::new(pixels(rect.width()), pixels(rect.height()));

    match (&mut preview.map, &mut preview.scene.camera) {
        (Some(map), Some(camera)) => flight::show(ui, rect, map, camera, library, actions),
        _ => navigate(ui, rect, preview),
    }
    if let Some(share) = &mut preview.split {
        if subject.before_save().is_some() {
            areas.before_save = Some(split(ui, rect, share));
        } else {
            let text = "Save a change to compare before and after";
            let at = rect.center_bottom() - vec2(0.0, 8.0);
            tag(ui, at, Align2::CENTER_BOTTOM, text, theme::TEXT);
        }
    }
    if subject.is_stale() {
        let red = theme::of(Severity::Error);
        let outline = Stroke::new(2.0, red);
        ui.painter()
            .rect_stroke(rect, 0, outline, StrokeKind::Inside);
        let at = rect.left_bottom() + vec2(8.0, -8.0);
        tag(
            ui,
            at,
            Align2::LEFT_BOTTOM,
            "STALE: this is the last good picture",
            red,
        );
    }
    areas
}

/// Lets the pointer move the camera and the lights.
fn navigate(ui: &Ui, rect: Rect, preview: &mut Preview) {
    let picture = ui.interact(rect, ui.scope_id().with("picture"), Sense::DRAG);
    let picture = named(picture, "Picture");
    let Some(camera) = &mut preview.scene.camera else {
        return;
    };
    move_camera(ui, &picture, camera);

    let handles = LightHandles {
        ui,
        picture: &picture,
        camera,
    };
    if handles.show(&mut preview.scene.lights, &mut preview.active_light) {
        preview.keep_lights();
    }
    name_pair(ui, rect, preview);
}

/// Says which of two materials that stand side by side is which.
fn name_pair(ui: &Ui, rect: Rect, preview: &Preview) {
    /// The built-in shapes reach this far down.
    const FOOT: Vec3 = Vec3::new(0.0, 0.0, -32.0);
    let (Some(pair), Some(camera)) = (preview.pair(), &preview.scene.camera) else {
        return;
    };
    let x = pair.map(|object| orbit::project(camera, rect, Vec3::from(object.position) + FOOT).x);
    for (index, color) in [theme::TEXT, theme::ACCENT].into_iter().enumerate() {
        let name = pair[index].material.as_deref().unwrap_or_default();
        let (anchor, gap) = if x[index] < x[1 - index] {
            (Align2::RIGHT_TOP, -12.0)
        } else {
            (Align2::LEFT_TOP, 12.0)
        };
        let at = rect.center_top() + vec2(gap, 8.0);
        tag(ui, at, anchor, &printable(leaf(name)), color);
    }
}

fn move_camera(ui: &Ui, picture: &Response, camera: &mut SceneCamera) {
    /// The logarithm of the factor by which one point of scrolling zooms.
    const ZOOM_PER_POINT: f32 = 0.002;

    let drag = picture.drag_delta();
    let is_dragged = picture.dragged_by(PointerButton::Primary);
    let is_shifted = ui.input(|input| input.modifiers.shift);
    if picture.dragged_by(PointerButton::Middle) || (is_dragged && is_shifted) {
        orbit::pan(camera, picture.rect, drag);
    } else if is_dragged && drag != Vec2::ZERO {
        orbit::turn(camera, drag);
    }
    let scrolled = ui.input(|input| input.smooth_scroll_delta.y);
    let pinched = ui.input(|input| input.zoom_delta());
    let factor = (-ZOOM_PER_POINT * scrolled).exp() / pinched;
    if picture.hovered() && factor != 1.0 {
        orbit::zoom(camera, factor);
    }
}

/// A line that can be dragged, at `share` of the picture's width. Returns the part to its left.
fn split(ui: &Ui, rect: Rect, share: &mut f32) -> Rect {
    const REACH: f32 = 6.0;
    let x = rect.lerp_inside(vec2(*share, 0.0)).x.round();
    let stroke = Stroke::new(1.5, theme::ACCENT);
    ui.painter().vline(x, rect.y_range(), stroke);
    let y = rect.bottom() - 8.0;
    tag(
        ui,
        pos2(x - REACH, y),
        Align2::RIGHT_BOTTOM,
        "before",
        theme::TEXT,
    );
    tag(
        ui,
        pos2(x + REACH, y),
        Align2::LEFT_BOTTOM,
        "after",
        theme::TEXT,
    );

    let grip = rect.with_min_x(x - REACH).with_max_x(x + REACH);
    let handle = ui.interact(grip, ui.scope_id().with("split"), Sense::DRAG);
    let handle = named(handle, "Split").on_hover_cursor(CursorIcon::ResizeHorizontal);
    *share = (*share + handle.drag_delta().x / rect.width()).clamp(0.0, 1.0);
    rect.with_max_x(x)
}

/// A few words on a dark ground.
fn tag(ui: &Ui, at: Pos2, anchor: Align2, text: &str, color: Color32) {
    const PADDING: Vec2 = vec2(6.0, 3.0);
    let painter = ui.painter();
    let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(12.0), color);
    let rect = anchor.anchor_size(at, galley.size() + 2.0 * PADDING);
    painter.rect_filled(rect, 4, Color32::from_black_alpha(200));
    painter.galley(rect.min + PADDING, galley, color);
}
