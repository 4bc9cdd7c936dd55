//! The window's layout. Each panel has a file of its own, and works on the [`Workbench`] alone.

mod browser;
pub mod images;
mod inputs;
mod menu;
mod preview;
mod problems;
mod scene;
mod source;
mod stages;
mod widgets;

use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

use super::settings::{BottomTab, SideTab};
use super::state::Workbench;
use crate::terminal::count;

fn side(ui: &mut Ui, bench: &mut Workbench) {
    let tab = &mut bench.settings.values.side_tab;
    ui.horizontal(|ui| {
        for (value, label) in [(SideTab::Stages, "Stages"), (SideTab::Images, "Images"), (SideTab::Scene, "Scene")] {
            ui.selectable_value(tab, value, label);
        }
    });
    ui.separator();
    ScrollArea::vertical().id_salt(*tab as u8).auto_shrink(false).show(ui, |ui| match bench.settings.values.side_tab {
        SideTab::Stages => stages::show(ui, bench),
        SideTab::Images => images::show(ui, bench),
        SideTab::Scene => scene::show(ui, bench),
    });
}

fn bottom(ui: &mut Ui, bench: &mut Workbench) {
    ui.horizontal(|ui| {
        let problems = if bench.survey.problems.is_empty() {
            "No problems".to_owned()
        } else {
            count(bench.survey.problems.len(), "problem")
        };
        for (value, label) in
            [(BottomTab::Source, "Source"), (BottomTab::Shader, "Shader"), (BottomTab::Problems, &problems)]
        {
            ui.selectable_value(&mut bench.settings.values.bottom_tab, value, label);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| source::edit_button(ui, bench));
    });
    match bench.settings.values.bottom_tab {
        BottomTab::Source => source::show(ui, bench),
        BottomTab::Shader => source::shader(ui, bench),
        BottomTab::Problems => problems::show(ui, bench),
    }
}

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    menu::handle_input(ui, bench);
    // The window is cleared to the panels' colour, so they need not paint it.
    let frame = Frame::NONE.inner_margin(Margin::symmetric(8, 6));
    let ([left, right, low], room) = (bench.settings.values.panels, ui.available_size());
    Panel::top("menu").frame(frame).show(ui, |ui| menu::bar(ui, bench));
    let sized = |panel: Panel, size, most: f32| {
        panel.frame(frame).resizable(true).default_size(size).size_range(60.0..=most.max(60.0))
    };
    let left =
        sized(Panel::left("browser"), left, 0.3 * room.x).show(ui, |ui| browser::show(ui, bench)).response.rect.width();
    let right =
        sized(Panel::right("inspector"), right, 0.4 * room.x).show(ui, |ui| side(ui, bench)).response.rect.width();
    let low = sized(Panel::bottom("text"), low, 0.7 * room.y).show(ui, |ui| bottom(ui, bench)).response.rect.height();
    bench.settings.values.panels = [left, right, low];
    Panel::bottom("timeline").frame(frame).show(ui, |ui| inputs::timeline(ui, bench));
    CentralPanel::no_frame().show(ui, |ui| preview::show(ui, bench));
    menu::shortcuts(ui, bench);
    bench.request_assets();
}
