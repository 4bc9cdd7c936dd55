//! The game's findings, grouped and filtered. A click leads to a finding's material, and a double
//! click to the editor.

use egui::text::LayoutJob;
use egui::{Button, FontId, RichText, ScrollArea, Sense, TextEdit, TextFormat, Ui, vec2};
use idmtr::Diagnostic;
use idmtr::diagnostic::Severity;

use super::browser::caption;
use super::widgets::{copy_item, fold_arrow, named, path_and_line};
use crate::terminal::count;
use crate::viewer::action::Action;
use crate::viewer::catalog::Survey;
use crate::viewer::problem_list::{Filter, Grouping, Line, ProblemList, file_of};
use crate::viewer::theme;

const ROW_HEIGHT: f32 = 19.0;
const FONT_SIZE: f32 = 12.5;
/// How far a finding stands in from the side, as the title of its group does.
const INDENT: f32 = 12.0;

/// How many findings have a severity. They are sorted by it, so this does not go through them.
fn total(survey: &Survey, severity: Severity) -> usize {
    let problems = &survey.problems;
    problems.partition_point(|it| it.severity >= severity)
        - problems.partition_point(|it| it.severity > severity)
}

/// The title of the panel's tab. Notes are counted only when there is nothing worse.
pub fn title(survey: &Survey) -> String {
    if !survey.is_done {
        return "Problems".to_owned();
    }
    let notes = total(survey, Severity::Note);
    match survey.problems.len() - notes {
        0 if notes == 0 => "No problems".to_owned(),
        0 => count(notes, "note"),
        problems => count(problems, "problem"),
    }
}

pub fn show(
    ui: &mut Ui,
    survey: &Survey,
    list: &mut ProblemList,
    selected: &str,
    actions: &mut Vec<Action>,
) {
    if survey.problems.is_empty() {
        if survey.is_done {
            ui.weak("Nothing is wrong in the game's own files.");
        }
        return;
    }
    ui.horizontal(|ui| controls(ui, survey, &mut list.filter));
    let mut filter = list.filter.clone();
    let lines = list.lines(survey, selected);
    if lines.is_empty() {
        ui.weak("No finding passes the filter.");
    }
    let own = survey.by_entry.get(selected).map_or(&[][..], Vec::as_slice);
    let mut clicked_group = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(0.0);
    area.show_rows(ui, ROW_HEIGHT, lines.len(), |ui, rows| {
        for line in &lines[rows] {
            match line {
                Line::Group {
                    title,
                    count,
                    worst,
                    is_open,
                } => {
                    if group(ui, title, *count, *worst, *is_open) {
                        clicked_group = Some(title.clone());
                    }
                }
                Line::Finding(index) => {
                    let finding = &survey.problems[*index];
                    row(ui, finding, own.contains(index), &mut filter, actions);
                }
            }
        }
    });
    list.filter = filter;
    if let Some(title) = clicked_group {
        list.toggle(&title);
    }
}

fn controls(ui: &mut Ui, survey: &Survey, filter: &mut Filter) {
    ui.spacing_mut().item_spacing.x = 4.0;
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let total = total(survey, severity);
        let mut is_shown = !filter.hidden.contains(&severity);
        let text = RichText::new(count(total, severity.name())).color(theme::of(severity));
        if total > 0 && ui.checkbox(&mut is_shown, text).changed() {
            filter.hidden.retain(|&hidden| hidden != severity);
            filter.hidden.extend((!is_shown).then_some(severity));
        }
    }
    ui.separator();
    ui.toggle_value(&mut filter.is_selection_only, "Selection")
        .on_hover_text("Only the findings about what is selected");
    ui.separator();
    ui.selectable_value(&mut filter.grouping, Grouping::Code, "By code");
    ui.selectable_value(&mut filter.grouping, Grouping::File, "By file");
    let field = TextEdit::singleline(&mut filter.text)
        .hint_text("Code, file or text")
        .desired_width(f32::INFINITY);
    let field = ui.add(field);
    ui.ctx()
        .accesskit_node_builder(field.id, |node| node.set_label("Filter the problems"));
}

/// The title of a group. Returns whether it was clicked.
fn group(ui: &mut Ui, title: &str, length: usize, worst: Severity, is_open: bool) -> bool {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    if response.hovered() {
        ui.painter().rect_filled(rect, 4, theme::CARD);
    }
    fold_arrow(ui, rect.left_center() + vec2(6.0, 0.0), is_open);
    let text = format!("{title}  ({length})");
    let start = rect.left_center() + vec2(INDENT + 7.0, 0.0);
    let width = rect.right() - start.x;
    caption(ui, start, width, &text, FONT_SIZE, theme::of(worst));
    named(response, &text).clicked()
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
        let format = TextFormat::simple(FontId::proportional(FONT_SIZE), color);
        line.append(&format!("{text}   "), 0.0, format);
    }
    line
}

fn row(
    ui: &mut Ui,
    finding: &Diagnostic,
    is_selected: bool,
    filter: &mut Filter,
    actions: &mut Vec<Action>,
) {
    let button = Button::selectable(is_selected, summary(finding))
        .truncate()
        .min_size(vec2(0.0, ROW_HEIGHT));
    let line = ui.horizontal(|ui| {
        ui.add_space(INDENT);
        ui.add(button)
    });
    let response = line.inner.on_hover_ui(|ui| {
        ui.monospace(finding.render(false));
    });
    response.context_menu(|ui| {
        for (label, text) in [
            ("Only this code", finding.code.name()),
            ("Only this file", file_of(finding)),
        ] {
            if ui.button(label).clicked() {
                text.clone_into(&mut filter.text);
            }
        }
        if let Some(subject) = &finding.subject {
            copy_item(ui, "Copy name", &subject.name);
        }
        copy_item(ui, "Copy the finding", &finding.to_string());
    });
    if response.double_clicked() {
        actions.push(Action::Edit(finding.place.clone()));
    } else if response.clicked() {
        actions.push(Action::SelectCause(Box::new(finding.clone())));
    }
}
