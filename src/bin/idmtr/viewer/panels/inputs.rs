//! What the game would supply: the clock, and sliders for the parms, globals and sound that a material reads.

use egui::{Button, DragValue, Slider, SliderClamping, Ui, vec2};
use idmtr::Material;
use idmtr::expr::Input;

use super::widgets::section;
use crate::viewer::state::Workbench;

/// The game runs at 60 frames a second.
const FRAME: f64 = 1.0 / 60.0;

pub fn step(bench: &mut Workbench, frames: f64) {
    (bench.scene.time, bench.clock.playing) = ((bench.scene.time + frames * FRAME).max(0.0), false);
}

pub fn timeline(ui: &mut Ui, bench: &mut Workbench) {
    /// The slider spans this many seconds, and turns its page as the clock runs on.
    const PAGE: f64 = 20.0;
    ui.horizontal(|ui| {
        if ui
            .add(
                Button::new(if bench.clock.playing { "Pause" } else { "Play" })
                    .min_size(vec2(54.0, 0.0)),
            )
            .clicked()
        {
            bench.clock.playing ^= true;
        }
        for (label, frames) in [("-1", -1.0), ("+1", 1.0)] {
            if ui
                .button(label)
                .on_hover_text("Step by one frame of the game")
                .clicked()
            {
                step(bench, frames);
            }
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let speed = ui.add(
                DragValue::new(&mut bench.clock.speed)
                    .range(0.0..=10.0)
                    .speed(0.01)
                    .max_decimals(2)
                    .suffix("x"),
            );
            speed.labelled_by(ui.weak("Speed").id);
            let seconds = ui.add_sized(
                [64.0, 18.0],
                DragValue::new(&mut bench.scene.time)
                    .range(0.0..=1e6)
                    .speed(0.01)
                    .fixed_decimals(2)
                    .suffix(" s"),
            );
            let label = ui.weak("Time");
            let start = (bench.scene.time / PAGE).floor() * PAGE;
            ui.spacing_mut().slider_width = ui.available_width().max(20.0);
            let scrub = ui
                .add(
                    Slider::new(&mut bench.scene.time, start..=start + PAGE - 0.001)
                        .clamping(SliderClamping::Edits)
                        .show_value(false),
                )
                .labelled_by(label.id);
            bench.clock.playing &=
                !(scrub.is_pointer_button_down_on() || seconds.labelled_by(label.id).changed());
        });
    });
}

pub fn sliders(ui: &mut Ui, bench: &mut Workbench, material: &Material) {
    let read = material.inputs();
    let is_settable = |input: &Input| *input != Input::TIME && *input <= Input::SOUND;
    if read.iter().any(|input| is_settable(&input)) {
        section(ui, "Inputs");
    }
    let (inputs, selected) = (bench.inputs(), bench.selected.clone());
    if (0..3).any(|parm| read.contains(Input::parm(parm))) {
        ui.horizontal(|ui| {
            let mut color = [0, 1, 2].map(|parm| (inputs.parms[parm] * 255.0).round() as u8);
            if ui
                .color_edit_button_srgb(&mut color)
                .labelled_by(ui.label("Entity colour").id)
                .changed()
            {
                (0..3).for_each(|parm| {
                    bench
                        .scene
                        .set_parm(Some(&selected), parm, f32::from(color[parm]) / 255.0)
                });
            }
        });
    }
    for input in read.iter().filter(is_settable) {
        let range = if input == Input::parm(4) {
            -10.0..=10.0
        } else {
            0.0..=1.0
        };
        let mut value = inputs[input];
        ui.spacing_mut().slider_width = 110.0;
        let slider = Slider::new(&mut value, range)
            .clamping(SliderClamping::Never)
            .max_decimals(3)
            .text(input.name());
        if ui
            .horizontal(|ui| {
                (
                    ui.add(slider),
                    ui.add(
                        egui::Label::new(egui::RichText::new(input.meaning()).weak()).truncate(),
                    ),
                )
                    .0
            })
            .inner
            .changed()
            && value.is_finite()
        {
            match input.index().checked_sub(Input::global(0).index()) {
                _ if input == Input::SOUND => bench.scene.sound = value,
                Some(global) => bench.scene.set_global(global, value),
                None => bench.scene.set_parm(
                    Some(&selected),
                    input.index() - Input::parm(0).index(),
                    value,
                ),
            }
        }
    }
}
