//! The text of the material and of its GLSL files, with their findings in place.

use std::ops::RangeInclusive;
use std::sync::Arc;

use egui::{Label, RichText, Sense, Ui, WidgetText};
use idmtr::diagnostic::{Place, Severity, Source};
use idmtr::{Diagnostic, Dialect};

use super::code::{self, Highlighter, span_in};
use super::widgets::{aside, path_and_line};
use crate::viewer::action::Action;
use crate::viewer::theme;
use crate::viewer::workers::Loaded;

/// What a row of the list shows.
#[derive(Clone, Copy)]
enum Content<'a> {
    Text,
    /// It stands below its line.
    Finding(&'a Diagnostic),
    /// The name of a file, above its text.
    Heading,
}

struct Row<'a> {
    source: &'a Arc<Source>,
    line: usize,
    content: Content<'a>,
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
    source: &'a Arc<Source>,
    lines: RangeInclusive<usize>,
    findings: &'a [Diagnostic],
) -> Vec<Row<'a>> {
    let row_of = |finding: &'a Diagnostic| {
        let place = finding.place.as_ref()?;
        let line = place.source.line_of(place.span.start as usize);
        let content = Content::Finding(finding);
        lines.contains(&line).then_some(Row {
            source,
            line,
            content,
        })
    };
    let finding_rows = findings
        .iter()
        .filter(|finding| finding.severity > Severity::Note)
        .filter(|finding| span_in(finding, source).is_some())
        .filter_map(row_of)
        .take(idmtr::limits::ERRORS);
    let text_rows = lines.clone().map(|line| Row {
        source,
        line,
        content: Content::Text,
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

pub fn show<'a>(ui: &mut Ui, loaded: &'a Loaded, dialect: Dialect, actions: &mut Vec<Action>) {
    let Some(place) = &loaded.place else {
        ui.weak(match loaded.effect {
            Some(_) => "The game has nothing of this name.",
            None => "No file declares this material, so the engine shows the image of its name.",
        });
        return;
    };
    let mut all_rows = rows(&place.source, lines_of(place), &loaded.findings);
    for source in &loaded.shaders {
        all_rows.push(Row {
            source,
            line: 1,
            content: Content::Heading,
        });
        let last_line = source.line_of(source.text().len().saturating_sub(1));
        all_rows.extend(rows(source, 1..=last_line, &loaded.findings));
    }
    let shown_finding = |row: &Row<'a>| match row.content {
        Content::Finding(finding) => Some(finding),
        _ => None,
    };
    let findings: Vec<_> = all_rows.iter().filter_map(shown_finding).collect();
    code::list(ui, &loaded.name, all_rows.len(), |ui, index| {
        let Row {
            source,
            line,
            content,
        } = all_rows[index];
        let number = match content {
            Content::Text => line.to_string(),
            _ => String::new(),
        };
        let gutter = RichText::new(format!("{number:>4} ")).monospace();
        ui.label(gutter.color(theme::LINE.lerp_to_gamma(theme::FAINT, 0.6)));
        let highlighter = Highlighter {
            source,
            dialect,
            findings: &findings,
        };
        let text: WidgetText = match content {
            Content::Text => highlighter.line(line).into(),
            Content::Finding(finding) => message(finding).into(),
            Content::Heading => RichText::new(&source.origin().path)
                .color(theme::ACCENT)
                .into(),
        };
        if ui
            .add(Label::new(text).sense(Sense::CLICK))
            .double_clicked()
        {
            actions.push(Action::Edit(Some(source.at(source.line_span(line)))));
        }
    });
}
