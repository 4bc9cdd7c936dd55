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
        for (value, label) in [
            (SideTab::Stages, "Stages"),
            (SideTab::Images, "Images"),
            (SideTab::Scene, "Scene"),
        ] {
            ui.selectable_value(tab, value, label);
        }
    });
    ui.separator();
    ScrollArea::vertical()
        .id_salt(*tab as u8)
        .auto_shrink(false)
        .show(ui, |ui| match bench.settings.values.side_tab {
            SideTab::Stages => stages::show(ui, bench),
            SideTab::Images => images::show(ui, bench),
            SideTab::Scene => scene::show(ui, bench),
        });
}

fn bottom(ui: &mut Ui, bench: &mut Workbench) {
    ui.horizontal(|ui| {
        let problems = if !bench.survey.is_done {
            "Problems".to_owned()
        } else if bench.survey.problems.is_empty() {
            "No problems".to_owned()
        } else {
            let is_note = |finding: &&idmtr::Diagnostic| {
                finding.severity == idmtr::diagnostic::Severity::Note
            };
            let notes = bench.survey.problems.iter().filter(is_note).count();
            match bench.survey.problems.len() - notes {
                0 => count(notes, "note"),
                others => count(others, "problem"),
            }
        };
        for (value, label) in [
            (BottomTab::Source, "Source"),
            (BottomTab::Shader, "Shader"),
            (BottomTab::Problems, &problems),
        ] {
            ui.selectable_value(&mut bench.settings.values.bottom_tab, value, label);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            source::edit_button(ui, bench)
        });
    });
    match bench.settings.values.bottom_tab {
        BottomTab::Source => source::show(ui, bench),
        BottomTab::Shader => source::shader(ui, bench),
        BottomTab::Problems => problems::show(ui, bench),
    }
}

/// The window is cleared to the panels' colour, so they need not paint it.
const FRAME: Frame = Frame {
    inner_margin: Margin::symmetric(8, 6),
    ..Frame::NONE
};

/// A panel whose size the user can drag.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
enum Side {
    Left,
    Right,
    Bottom,
}

/// Shows a panel at the size in the settings, or as near as there is room for. Only a drag changes that size: neither
/// the contents nor a small window do.
fn resizable(
    ui: &mut Ui,
    bench: &mut Workbench,
    side: Side,
    most: f32,
    contents: fn(&mut Ui, &mut Workbench),
) {
    const LEAST: f32 = 100.0;
    // egui remembers a size under each id, so with other room the panel starts from the settings again.
    let id = (side, most as u32);
    let panel = match side {
        Side::Left => Panel::left(id),
        Side::Right => Panel::right(id),
        Side::Bottom => Panel::bottom(id),
    };
    let range = egui::Rangef::new(LEAST.min(most), most);
    let wanted = range.clamp(bench.settings.values.panels[side as usize]);
    let shown = panel
        .frame(FRAME)
        .resizable(true)
        .default_size(wanted)
        .size_range(range)
        .show(ui, |ui| {
            let room = ui.available_rect_before_wrap();
            contents(
                &mut ui.new_child(
                    egui::UiBuilder::new()
                        .scope_id(egui::Id::unique(side))
                        .max_rect(room),
                ),
                bench,
            );
            ui.advance_cursor_after_rect(room);
        });
    let size = if side == Side::Bottom {
        shown.response.rect.height()
    } else {
        shown.response.rect.width()
    };
    if (size - wanted).abs() >= 1.0 {
        bench.settings.values.panels[side as usize] = size;
    }
}

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    menu::handle_input(ui, bench);
    let room = ui.available_size();
    Panel::top("menu")
        .frame(FRAME)
        .show(ui, |ui| menu::bar(ui, bench));
    resizable(ui, bench, Side::Left, 0.3 * room.x, browser::show);
    resizable(ui, bench, Side::Right, 0.4 * room.x, side);
    resizable(ui, bench, Side::Bottom, 0.7 * room.y, bottom);
    Panel::bottom("timeline")
        .frame(FRAME)
        .show(ui, |ui| inputs::timeline(ui, bench));
    CentralPanel::no_frame().show(ui, |ui| preview::show(ui, bench));
    menu::shortcuts(ui, bench);
    bench.request_assets();
}
