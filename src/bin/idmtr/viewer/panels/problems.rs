//! Every finding in the game. A click leads to its material, and a double click to the editor.

use egui::text::LayoutJob;
use egui::{Button, FontId, ScrollArea, TextFormat, Ui, vec2};
use idmtr::Diagnostic;
use idmtr::diagnostic::Severity;

use super::widgets::path_and_line;
use crate::terminal::count;
use crate::viewer::action::Action;
use crate::viewer::catalog::Survey;
use crate::viewer::theme;

const ROW_HEIGHT: f32 = 19.0;

/// The title of the panel's tab. Notes are counted only when there is nothing worse.
pub fn title(survey: &Survey) -> String {
    if !survey.is_done {
        return "Problems".to_owned();
    }
    let is_note = |finding: &&Diagnostic| finding.severity == Severity::Note;
    let notes = survey.problems.iter().filter(is_note).count();
    match survey.problems.len() - notes {
        0 if notes == 0 => "No problems".to_owned(),
        0 => count(notes, "note"),
        problems => count(problems, "problem"),
    }
}

pub fn show(ui: &mut Ui, survey: &Survey, selected: &str, actions: &mut Vec<Action>) {
    if survey.is_done && survey.problems.is_empty() {
        ui.weak("Nothing is wrong in the game's own files.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(0.0);
    area.show_rows(ui, ROW_HEIGHT, survey.problems.len(), |ui, rows| {
        for finding in &survey.problems[rows] {
            row(ui, finding, selected, actions);
        }
    });
}

fn summary(finding: &Diagnostic) -> LayoutJob {
    let mut place = finding
        .place
        .as_ref()
        .map(path_and_line)
        .unwrap_or_default();
    if !finding.uses.is_empty() {
        place += &format!(", and {}", count(finding.uses.len(), "more use"));
    }
    let mut line = LayoutJob::default();
    for (text, color) in [
        (finding.severity.name(), theme::of(finding.severity)),
        (&finding.message, theme::TEXT),
        (&place, theme::FAINT),
    ] {
        let format = TextFormat::simple(FontId::proportional(12.5), color);
        line.append(&format!("{text}   "), 0.0, format);
    }
    line
}

fn row(ui: &mut Ui, finding: &Diagnostic, selected: &str, actions: &mut Vec<Action>) {
    let is_selected = finding.materials().any(|material| material == selected);
    let button = Button::selectable(is_selected, summary(finding))
        .truncate()
        .min_size(vec2(0.0, ROW_HEIGHT));
    let response = ui.add(button).on_hover_ui(|ui| {
        ui.monospace(finding.render(false));
    });
    if response.double_clicked() {
        actions.push(Action::Edit(finding.place.clone()));
    } else if response.clicked() {
        actions.push(Action::SelectCause(Box::new(finding.clone())));
    }
}
