//! The bar above the studio's picture: what stays from one material to the next.

use egui::{Button, Ui};
use idmtr::diagnostic::printable;

use super::widgets::{aside, right_aligned};
use crate::viewer::action::Action;
use crate::viewer::preview::Preview;

pub fn bar(ui: &mut Ui, preview: &mut Preview, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        if preview.file_name().is_some() {
            if ui.button("Back to the studio").clicked() {
                actions.push(Action::CloseMap);
            }
        } else {
            ui.add_enabled_ui(preview.can_pin(), |ui| {
                pins(ui, preview);
                ui.separator();
                let is_paired = preview.staging.neighbour().is_some();
                let hint = "Keep this material, and show the next ones beside it (C)";
                let button = ui.selectable_label(is_paired, "Side by side");
                if button.on_hover_text(hint).clicked() {
                    actions.push(Action::ToggleNeighbour);
                }
            });
        }
        let orbit = Button::selectable(preview.staging.orbits, "Orbit the light");
        let orbit = ui.add_enabled(!preview.scene.lights.is_empty(), orbit);
        let hint = "The active light circles while the clock runs (O)";
        if orbit.on_hover_text(hint).clicked() {
            actions.push(Action::ToggleOrbit);
        }
        if let Some(name) = preview.file_name() {
            right_aligned(ui, |ui| aside(ui, printable(&name).to_string()));
        }
    });
}

fn pins(ui: &mut Ui, preview: &mut Preview) {
    let staging = &mut preview.staging;
    let is_free = staging.neighbour().is_none();
    let mut pins = staging.pins_in_force();
    ui.weak("Pin");
    for (pin, label) in [
        (&mut pins.shape, "Shape"),
        (&mut pins.camera, "Camera"),
        (&mut pins.lights, "Lights"),
    ] {
        let button = ui.add_enabled(is_free, Button::selectable(*pin, label));
        let hint = "Stays when another material is selected (P pins all three)";
        *pin ^= button.on_hover_text(hint).clicked();
    }
    if is_free {
        staging.pins = pins;
    }
}
