//! The picture, with the camera and the lights to drag, and whatever is wrong written over it.

use egui::{
    Align2, Color32, FontId, Frame, PointerButton, Rect, RichText, Sense, Stroke, Ui, UiBuilder,
    vec2,
};
use idmtr::diagnostic::Severity;
use idmtr::glam::Vec3;

use super::widgets::named;
use crate::viewer::state::Workbench;
use crate::viewer::{orbit, theme};

fn navigate(ui: &Ui, bench: &mut Workbench, rect: Rect) {
    let response = named(
        ui.interact(rect, ui.scope_id().with("picture"), Sense::DRAG),
        "Picture",
    );
    let Some(camera) = &mut bench.scene.camera else {
        return;
    };
    let drag = response.drag_delta();
    let mut moved = response
        .dragged_by(PointerButton::Secondary)
        .then_some((bench.light, drag));
    if response.dragged_by(PointerButton::Middle)
        || (response.dragged_by(PointerButton::Primary) && ui.input(|input| input.modifiers.shift))
    {
        orbit::pan(camera, rect, drag);
    } else if response.dragged_by(PointerButton::Primary) && drag != egui::Vec2::ZERO {
        orbit::turn(camera, drag);
    }
    let factor =
        ui.input(|input| (-0.002 * input.smooth_scroll_delta.y).exp() / input.zoom_delta());
    if response.hovered() && factor != 1.0 {
        orbit::zoom(camera, factor);
    }
    for (index, light) in bench.scene.lights.iter().enumerate() {
        let at = orbit::project(camera, rect, light.position.into());
        let handle = named(
            ui.interact(
                Rect::from_center_size(at, vec2(20.0, 20.0)),
                ui.scope_id().with(index),
                Sense::DRAG,
            ),
            &format!("Move light {}", index + 1),
        );
        let handle = handle
            .on_hover_cursor(egui::CursorIcon::Grab)
            .on_hover_text(format!("Light {}: drag to move", index + 1));
        moved = moved.or(handle.dragged().then(|| (index, handle.drag_delta())));
        let [red, green, blue] = light
            .color
            .unwrap_or([1.0; 3])
            .map(|channel| (channel * 255.0) as u8);
        ui.painter().circle(
            at,
            5.0,
            Color32::from_rgb(red, green, blue),
            Stroke::new(
                1.5,
                if index == bench.light {
                    Color32::WHITE
                } else {
                    theme::WELL
                },
            ),
        );
    }
    if let Some((light, (index, drag))) =
        moved.and_then(|moved| Some((bench.scene.lights.get_mut(moved.0)?, moved)))
    {
        let position = Vec3::from(light.position);
        (light.position, bench.light) = (
            (position + orbit::drag_at(camera, rect, position, drag)).into(),
            index,
        );
    }
}

fn tag(ui: &Ui, at: egui::Pos2, anchor: Align2, text: &str, color: Color32) {
    let galley = ui
        .painter()
        .layout_no_wrap(text.to_owned(), FontId::proportional(12.0), color);
    let rect = anchor.anchor_size(at, galley.size() + vec2(12.0, 6.0));
    ui.painter()
        .rect_filled(rect, 4, Color32::from_black_alpha(200));
    ui.painter()
        .galley(rect.min + vec2(6.0, 3.0), galley, color);
}

/// Shows the picture from before the last save to the left of a line that can be dragged.
fn split(ui: &Ui, bench: &mut Workbench, rect: Rect) {
    let Some(share) = &mut bench.split else {
        return;
    };
    if bench.before.is_none() {
        return tag(
            ui,
            rect.center_bottom() - vec2(0.0, 8.0),
            Align2::CENTER_BOTTOM,
            "Save a change to compare before and after",
            theme::TEXT,
        );
    }
    let x = rect.lerp_inside(vec2(*share, 0.0)).x.round();
    bench.picture_areas[1] = rect.with_max_x(x);
    ui.painter()
        .vline(x, rect.y_range(), Stroke::new(1.5, theme::ACCENT));
    tag(
        ui,
        egui::pos2(x - 6.0, rect.bottom() - 8.0),
        Align2::RIGHT_BOTTOM,
        "before",
        theme::TEXT,
    );
    tag(
        ui,
        egui::pos2(x + 6.0, rect.bottom() - 8.0),
        Align2::LEFT_BOTTOM,
        "after",
        theme::TEXT,
    );
    let handle = named(
        ui.interact(
            rect.with_min_x(x - 6.0).with_max_x(x + 6.0),
            ui.scope_id().with("split"),
            Sense::DRAG,
        ),
        "Split",
    );
    *share = (*share
        + handle
            .on_hover_cursor(egui::CursorIcon::ResizeHorizontal)
            .drag_delta()
            .x
            / rect.width())
    .clamp(0.0, 1.0);
}

fn banner(ui: &mut Ui, color: Color32, contents: impl FnOnce(&mut Ui)) {
    Frame::NONE
        .fill(Color32::from_rgba_unmultiplied(24, 18, 20, 238))
        .stroke(Stroke::new(1.0, color))
        .corner_radius(6)
        .inner_margin(9)
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            contents(ui);
        });
}

fn alarm(ui: &mut Ui, bench: &mut Workbench) {
    let (alarms, red) = (bench.alarms(), theme::of(Severity::Error));
    let (Some(error), more) = (
        alarms.first().map(|&error| error.clone()),
        alarms.len().saturating_sub(1),
    ) else {
        return;
    };
    banner(ui, red, |ui| {
        ui.label(RichText::new(&error.message).color(red).strong());
        if let Some(place) = &error.place {
            let (source, at) = (&place.source, place.position());
            if ui
                .link(format!(
                    "{}:{}:{}",
                    source.origin().path,
                    at.line,
                    at.column
                ))
                .on_hover_text("Open it in your editor")
                .clicked()
            {
                bench.open_in_editor(Some(place.clone()));
            }
            ui.add(
                egui::Label::new(super::source::highlighted(
                    source,
                    at.line,
                    bench.game.library.dialect(),
                    std::slice::from_ref(&error),
                ))
                .truncate(),
            );
        }
        error.notes.iter().for_each(|note| _ = ui.weak(note));
        error
            .hints
            .iter()
            .for_each(|hint| _ = ui.colored_label(theme::GREEN, hint));
        if more > 0 {
            ui.weak(format!("and {more} more, marked in the source"));
        }
        if bench.last_good.is_some() {
            ui.checkbox(&mut bench.exact, "Show what the game draws");
        }
    });
}

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    use egui::emath::GuiRounding;
    let rect = ui
        .available_rect_before_wrap()
        .round_to_pixels(ui.pixels_per_point());
    bench.picture_areas = [rect, Rect::NOTHING];
    if !rect.is_positive() {
        return;
    }
    bench.scene.size = [rect.width(), rect.height()]
        .map(|side| ((side * ui.pixels_per_point()).round() as u32).max(1))
        .into();

    navigate(ui, bench, rect);
    split(ui, bench, rect);
    if bench.is_stale() {
        ui.painter().rect_stroke(
            rect,
            0,
            Stroke::new(2.0, theme::of(Severity::Error)),
            egui::StrokeKind::Inside,
        );
        tag(
            ui,
            rect.left_bottom() + vec2(8.0, -8.0),
            Align2::LEFT_BOTTOM,
            "STALE: this is the last good save",
            theme::of(Severity::Error),
        );
    }
    ui.scope_builder(UiBuilder::new().max_rect(rect.shrink(8.0)), |ui| {
        alarm(ui, bench);
        if bench.survey.is_done && bench.catalog.materials.is_empty() {
            let text = format!(
                "{} declares no materials. Open the folder that has materials/ in it, or add a .mtr file there.",
                bench.game.title
            );
            banner(ui, theme::of(Severity::Warning), |ui| _ = ui.label(text));
        }
        if let Some(text) = bench.notice.as_ref().filter(|notice| notice.sticky).map(|notice| notice.text.clone()) {
            banner(ui, theme::of(Severity::Warning), |ui| {
                ui.label(text);
                bench.notice.take_if(|_| ui.button("Close").clicked());
            });
        }
    });
}
