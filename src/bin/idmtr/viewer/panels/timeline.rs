//! The game's clock: pause, step, scrub and speed.

use egui::{Button, DragValue, Slider, SliderClamping, Ui, vec2};

use super::widgets::right_aligned;
use crate::viewer::preview::Preview;

/// The slider spans an effect that ends, or else this many seconds, and turns its page as the clock
/// runs on.
const PAGE_SECONDS: f64 = 20.0;
/// The slider stops this far short of the next page, which would otherwise turn under the pointer.
const PAGE_MARGIN: f64 = 0.001;

/// In less width than this, the time has a row of its own.
const ONE_ROW_WIDTH: f32 = 440.0;
/// The room that the speed needs, with its label.
const SPEED_WIDTH: f32 = 90.0;
/// A shorter slider is left out.
const SHORTEST_SLIDER: f32 = 20.0;

pub fn show(ui: &mut Ui, preview: &mut Preview) {
    let is_one_row = ui.available_width() >= ONE_ROW_WIDTH;
    ui.horizontal(|ui| {
        buttons(ui, preview);
        right_aligned(ui, |ui| {
            if ui.available_width() >= SPEED_WIDTH {
                speed(ui, &mut preview.clock.speed);
            }
            if is_one_row {
                time(ui, preview);
            }
        });
    });
    if !is_one_row {
        ui.horizontal(|ui| right_aligned(ui, |ui| time(ui, preview)));
    }
}

fn buttons(ui: &mut Ui, preview: &mut Preview) {
    let is_playing = &mut preview.clock.is_playing;
    let label = if *is_playing { "Pause" } else { "Play" };
    if ui
        .add(Button::new(label).min_size(vec2(54.0, 0.0)))
        .clicked()
    {
        *is_playing ^= true;
    }
    for (label, frames) in [("-1", -1), ("+1", 1)] {
        let button = ui
            .button(label)
            .on_hover_text("Step by one frame of the game");
        if button.clicked() {
            preview.step(frames);
        }
    }
}

fn time(ui: &mut Ui, preview: &mut Preview) {
    if scrubber(ui, &mut preview.scene.time, preview.clock.duration) {
        preview.clock.is_playing = false;
    }
}

fn speed(ui: &mut Ui, speed: &mut f32) {
    let field = DragValue::new(speed)
        .range(0.0..=10.0)
        .speed(0.01)
        .max_decimals(2)
        .suffix("x");
    ui.add(field).labelled_by(ui.weak("Speed").id);
}

/// The time as a number and as a slider. Returns whether the user is setting it.
fn scrubber(ui: &mut Ui, time: &mut f64, duration: Option<f64>) -> bool {
    let field = DragValue::new(time)
        .range(0.0..=1e6)
        .speed(0.01)
        .fixed_decimals(2)
        .suffix(" s");
    let field = ui.add_sized([64.0, 18.0], field);
    let label = ui.weak("Time");
    let field = field.labelled_by(label.id);
    if ui.available_width() < SHORTEST_SLIDER {
        return field.changed();
    }

    let page = duration.unwrap_or(PAGE_SECONDS);
    let start = (*time / page).floor() * page;
    ui.spacing_mut().slider_width = ui.available_width();
    let slider = Slider::new(time, start..=start + page - PAGE_MARGIN)
        .clamping(SliderClamping::Edits)
        .show_value(false);
    let slider = ui.add(slider).labelled_by(label.id);
    slider.is_pointer_button_down_on() || field.changed()
}
