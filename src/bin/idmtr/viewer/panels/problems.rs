//! Every finding in the game. A click leads to its material, and a double click to the editor.

use egui::text::LayoutJob;
use egui::{FontId, ScrollArea, TextFormat, Ui};

use crate::viewer::state::Workbench;
use crate::viewer::theme;

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    const HEIGHT: f32 = 19.0;
    if bench.survey.is_done && bench.survey.problems.is_empty() {
        ui.weak("Nothing is wrong in the game's own files.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .show_rows(ui, HEIGHT, bench.survey.problems.len(), |ui, rows| {
            let visible = bench.survey.problems[rows].to_vec();
            for finding in visible {
                let place = finding.place.as_ref().map_or(String::new(), |place| {
                    format!("{}:{}", place.source.origin().path, place.position().line)
                });
                let place = match finding.uses.len() {
                    0 => place,
                    more => format!("{place}, and {}", crate::terminal::count(more, "more use")),
                };
                let mut line = LayoutJob::default();
                for (text, color) in [
                    (finding.severity.name(), theme::of(finding.severity)),
                    (&finding.message, theme::TEXT),
                    (&place, theme::FAINT),
                ] {
                    line.append(
                        &format!("{text}   "),
                        0.0,
                        TextFormat::simple(FontId::proportional(12.5), color),
                    );
                }
                let is_selected = finding
                    .materials()
                    .any(|material| material == bench.selected);
                let response = ui.add(
                    egui::Button::selectable(is_selected, line)
                        .truncate()
                        .min_size(egui::vec2(0.0, HEIGHT)),
                );
                let response = response.on_hover_ui(|ui| _ = ui.monospace(finding.render(false)));
                match &finding.material {
                    _ if response.double_clicked() => bench.open_in_editor(finding.place),
                    Some(name) if response.clicked() => bench.select(name),
                    _ => {}
                }
            }
        });
}
