//! The material's text, with its findings in place.

use std::ops::RangeInclusive;

use egui::{Label, RichText, Sense, Ui, WidgetText};
use idmtr::diagnostic::{Place, Severity, Source};
use idmtr::{Diagnostic, Dialect};

use super::code::{self, Highlighter, span_in};
use super::widgets::{aside, path_and_line};
use crate::viewer::action::Action;
use crate::viewer::theme;
use crate::viewer::workers::Loaded;

/// A line of the text, or a finding below its line.
struct Row<'a> {
    line: usize,
    finding: Option<&'a Diagnostic>,
}

pub fn edit_button(ui: &mut Ui, place: &Place, actions: &mut Vec<Action>) {
    let button = ui
        .button("Edit")
        .on_hover_text("Open it in your editor (E)");
    if button.clicked() {
        actions.push(Action::EditSubject);
    }
    aside(ui, path_and_line(&place.clone().written()));
}

/// The lines of a declaration, and of the comment directly above it.
fn lines_of(declaration: &Place) -> RangeInclusive<usize> {
    let source = &declaration.source;
    let is_comment = |line| source.text()[source.line_span(line).range()].starts_with(b"//");
    let mut first = source.line_of(declaration.span.start as usize);
    while first > 1 && is_comment(first - 1) {
        first -= 1;
    }
    first..=source.line_of((declaration.span.end as usize).saturating_sub(1))
}

fn rows<'a>(
    source: &Source,
    lines: RangeInclusive<usize>,
    findings: &'a [Diagnostic],
) -> Vec<Row<'a>> {
    let row_of = |finding: &'a Diagnostic| {
        let place = finding.place.as_ref()?;
        let line = place.source.line_of(place.span.start as usize);
        let finding = Some(finding);
        lines.contains(&line).then_some(Row { line, finding })
    };
    let finding_rows = findings
        .iter()
        .filter(|finding| finding.severity > Severity::Note)
        .filter(|finding| span_in(finding, source).is_some())
        .filter_map(row_of)
        .take(idmtr::limits::ERRORS);
    let text_rows = lines.clone().map(|line| Row {
        line,
        finding: None,
    });
    let mut rows: Vec<_> = text_rows.chain(finding_rows).collect();
    rows.sort_by_key(|row| row.line);
    rows
}

fn message(finding: &Diagnostic) -> RichText {
    let text = match finding.hints.first() {
        Some(hint) => format!("{}: {hint}", finding.message),
        None => finding.message.clone(),
    };
    RichText::new(text)
        .size(12.0)
        .color(theme::of(finding.severity))
}

pub fn show(ui: &mut Ui, loaded: &Loaded, dialect: Dialect, actions: &mut Vec<Action>) {
    let Some(place) = &loaded.compiled().place else {
        ui.weak("No file declares this material, so the engine shows the image of its name.");
        return;
    };
    let source = &place.source;
    let rows = rows(source, lines_of(place), &loaded.findings);
    let findings: Vec<_> = rows.iter().filter_map(|row| row.finding).collect();
    let highlighter = Highlighter {
        source,
        dialect,
        findings: &findings,
    };
    code::list(ui, &loaded.name, rows.len(), |ui, index| {
        let Row { line, finding } = rows[index];
        let number = match finding {
            Some(_) => String::new(),
            None => line.to_string(),
        };
        let gutter = RichText::new(format!("{number:>4} ")).monospace();
        ui.label(gutter.color(theme::LINE.lerp_to_gamma(theme::FAINT, 0.6)));
        let text: WidgetText = match finding {
            Some(finding) => message(finding).into(),
            None => highlighter.line(line).into(),
        };
        if ui
            .add(Label::new(text).sense(Sense::CLICK))
            .double_clicked()
        {
            actions.push(Action::Edit(Some(source.at(source.line_span(line)))));
        }
    });
}
