//! The picture of a map: flying through it, and clicking on its surfaces and lights.

use egui::{
    Color32, CursorIcon, Event, InputState, Key, PointerButton, Rect, Response, Sense, Stroke, Ui,
    Vec2,
};
use idmtr::Library;
use idmtr::glam::Vec3;
use idmtr::scene::{LevelPicker, SceneCamera};

use super::widgets::{color_of, named};
use crate::viewer::action::Action;
use crate::viewer::map_view::{Dot, MapView, Picked};
use crate::viewer::{fly, theme};

/// Each key with its direction, as [`fly::step`] takes it.
const FLYING_KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::X),
    (Key::S, Vec3::NEG_X),
    (Key::A, Vec3::Y),
    (Key::D, Vec3::NEG_Y),
    (Key::Q, Vec3::Z),
    (Key::Z, Vec3::NEG_Z),
];

pub fn show(
    ui: &Ui,
    rect: Rect,
    map: &mut MapView,
    camera: &mut SceneCamera,
    library: &Library,
    actions: &mut Vec<Action>,
) {
    let picture = ui.interact(
        rect,
        ui.scope_id().with("picture"),
        Sense::CLICK | Sense::DRAG,
    );
    let picture = named(picture, "Picture");
    if picture.is_pointer_button_down_on() {
        ui.memory_mut(|memory| memory.stop_text_input());
    }
    let before = *camera;
    fly_by_pointer(ui, &picture, camera, map.speed);
    fly_by_keys(ui, camera, map);
    if *camera != before {
        // Finding the dots takes rays, so they wait for the frame after the last move.
        ui.ctx().request_repaint();
        return;
    }

    if picture.clicked()
        && let Some(point) = picture.interact_pointer_pos()
        && let Some(hit) =
            LevelPicker::new(map.level(), library).pick(fly::ray_through(camera, rect, point))
    {
        let picked = Picked::new(map.level(), hit.part);
        actions.push(Action::Pick(Box::new(picked)));
    }
    if map.shows_dots && picture.contains_pointer() && !picture.dragged() {
        let chosen = map.picked.as_ref().map(|it| it.entity_name.clone());
        for (index, dot) in map.dots(library, *camera, rect).iter().enumerate() {
            let is_chosen = chosen.as_ref() == Some(&dot.picked.entity_name);
            paint_dot(
                ui,
                dot,
                if is_chosen {
                    theme::ACCENT
                } else {
                    theme::WELL
                },
            );
            if dot_handle(ui, dot, index).clicked() {
                actions.push(Action::Pick(Box::new(dot.picked.clone())));
            }
        }
    }
}

fn fly_by_pointer(ui: &Ui, picture: &Response, camera: &mut SceneCamera, speed: f32) {
    /// How many seconds of flight one point of scrolling or of panning is worth.
    const SECONDS_PER_POINT: f32 = 0.003;

    let drag = picture.drag_delta();
    let mut points = Vec3::ZERO;
    if picture.dragged_by(PointerButton::Middle) {
        points = Vec3::new(0.0, drag.x, drag.y);
    } else if drag != Vec2::ZERO {
        fly::look(camera, drag);
    }
    if picture.contains_pointer() {
        points.x = ui.input(|input| input.smooth_scroll_delta.y);
    }
    fly::step(camera, points * SECONDS_PER_POINT * speed);
}

/// The seconds of flight that the keys ask for in this frame, in each direction.
fn thrust(input: &InputState, held: &[Key]) -> Vec3 {
    /// A slow frame moves the camera no further than one of this many seconds.
    const LONGEST_FRAME: f32 = 0.25;
    const SHIFT_FACTOR: f32 = 4.0;

    let active = FLYING_KEYS.iter().filter(|(key, _)| held.contains(key));
    let direction: Vec3 = active.map(|(_, direction)| direction).sum();
    let factor = if input.modifiers.shift {
        SHIFT_FACTOR
    } else {
        1.0
    };
    direction.normalize_or_zero() * factor * input.stable_dt.min(LONGEST_FRAME)
}

/// A key flies from when it is pressed by itself, so the S of Ctrl+S never does, even if Ctrl is
/// let go first. A tap that ends within its frame counts for that frame.
fn fly_by_keys(ui: &Ui, camera: &mut SceneCamera, map: &mut MapView) {
    if ui.ctx().text_edit_focused() {
        map.held_keys.clear();
        return;
    }
    ui.input(|input| {
        for event in &input.events {
            if let Event::Key {
                key,
                pressed: true,
                repeat: false,
                modifiers,
                ..
            } = event
                && !modifiers.command
                && !modifiers.alt
            {
                map.held_keys.push(*key);
            }
        }
        fly::step(camera, map.speed * thrust(input, &map.held_keys));
        map.held_keys.retain(|&key| input.key_down(key));
    });
}

fn dot_handle(ui: &Ui, dot: &Dot, index: usize) -> Response {
    let Picked {
        entity_name,
        exhibit,
        ..
    } = &dot.picked;
    let rect = Rect::from_center_size(dot.centre, Vec2::splat(16.0));
    let handle = ui.interact(rect, ui.scope_id().with(("dot", index)), Sense::CLICK);
    named(handle, &format!("Select {entity_name}"))
        .on_hover_cursor(CursorIcon::PointingHand)
        .on_hover_text(format!("{entity_name}: {exhibit}"))
}

fn paint_dot(ui: &Ui, dot: &Dot, outline: Color32) {
    let [red, green, blue, ..] = dot.picked.parms;
    let color = Vec3::new(red, green, blue);
    // A dim light's dot has its hue, at full brightness.
    let fill = color_of((color / color.max_element().max(f32::EPSILON)).into());
    ui.painter()
        .circle(dot.centre, 4.5, fill, Stroke::new(1.5, outline));
}
