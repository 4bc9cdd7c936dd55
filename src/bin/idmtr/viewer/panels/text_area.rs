//! An excerpt of a file to type in, with line numbers, and each finding at the end of its line.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use egui::text::CCursor;
use egui::text_edit::TextEditOutput;
use egui::{
    Align2, Frame, Id, Label, Rect, RichText, ScrollArea, TextBuffer, TextEdit, Ui, UiBuilder, vec2,
};
use idmtr::diagnostic::{Severity, Span};
use idmtr::{Diagnostic, Dialect};

use super::code::{self, LINE_HEIGHT, Mark};
use super::tuning::Tuner;
use crate::highlight::Language;
use crate::viewer::action::Action;
use crate::viewer::editing::{Change, EditAction, Excerpt, Gesture, is_editable};
use crate::viewer::theme;

/// Room for a line's number and for a colour.
const GUTTER_WIDTH: f32 = 52.0;

/// Where the text has been laid out.
pub struct Laid<'a> {
    pub excerpt: &'a Excerpt,
    pub output: &'a TextEditOutput,
}

impl Laid<'_> {
    pub fn cursor_at(&self, offset: u32) -> CCursor {
        CCursor::new(self.excerpt.characters_before(offset))
    }

    /// Where a part of one line is on the screen.
    pub fn rect_of(&self, span: Span) -> Rect {
        let rect_at = |offset| self.output.galley.pos_from_cursor(self.cursor_at(offset));
        let rect = rect_at(span.start).union(rect_at(span.end));
        rect.translate(self.output.galley_pos.to_vec2())
    }

    /// The screen's rectangle of each line.
    fn lines(&self) -> impl Iterator<Item = Rect> {
        let rows = self.output.galley.rows.iter();
        rows.map(|row| row.rect().translate(self.output.galley_pos.to_vec2()))
    }

    /// The part of the text that is in sight, in whole lines.
    pub fn span_in_sight(&self, ui: &Ui) -> Span {
        let sight = ui.clip_rect().translate(-self.output.galley_pos.to_vec2());
        let offset_at = |x, y| {
            let cursor = self.output.galley.cursor_from_pos(vec2(x, y));
            self.excerpt
                .text()
                .byte_index_from_char_index(cursor.index)
                .0
        };
        Span::new(
            offset_at(0.0, sight.top()),
            offset_at(f32::MAX, sight.bottom()),
        )
    }
}

#[derive(Default)]
pub struct TextArea {
    /// That of the word that is being typed.
    typing: Gesture,
    tuner: Tuner,
}

impl TextArea {
    pub fn id() -> Id {
        Id::unique("source text")
    }

    /// Whether the user is typing in it, or dragging one of its numbers.
    pub fn is_in_use(&self, context: &egui::Context) -> bool {
        self.tuner.is_dragging() || context.memory(|memory| memory.has_focus(Self::id()))
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        scroll_id: impl Hash + Debug,
        excerpt: &mut Excerpt,
        findings: &[Diagnostic],
        dialect: Dialect,
        actions: &mut Vec<Action>,
    ) {
        let frame = Frame::NONE
            .fill(theme::WELL)
            .corner_radius(4)
            .inner_margin(6);
        let area = ScrollArea::both()
            .id_salt(scroll_id)
            .auto_shrink(false)
            .min_scrolled_height(0.0);
        let contents = |ui: &mut Ui| {
            let row = ui.horizontal_top(|ui| self.contents(ui, excerpt, findings, dialect));
            row.inner
        };
        let edit = frame.show(ui, |ui| area.show(ui, contents).inner).inner;
        if let Some((text, gesture)) = edit {
            let from = Arc::clone(&excerpt.place().source);
            *excerpt = excerpt.edited(&text);
            let to = Arc::clone(&excerpt.place().source);
            actions.push(Action::Editing(EditAction::Change(Change {
                from,
                to,
                gesture,
            })));
        }
    }

    /// Returns the new text, if it was edited.
    fn contents(
        &mut self,
        ui: &mut Ui,
        excerpt: &Excerpt,
        findings: &[Diagnostic],
        dialect: Dialect,
    ) -> Option<(String, Gesture)> {
        let origin = excerpt.place().source.origin();
        let language = Language::of(&origin.path, dialect);
        let findings = findings_in(excerpt, findings);
        let marks: Vec<_> = findings
            .iter()
            .map(|(span, finding)| Mark {
                span: excerpt.span_in_text(*span),
                color: theme::of(finding.severity),
            })
            .collect();
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _width| {
            let job = code::colored(text.as_str(), language, dialect, &marks);
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };

        let mut text = excerpt.text().to_owned();
        let mut read_only = excerpt.text();
        let buffer: &mut dyn TextBuffer = if is_editable(origin) {
            &mut text
        } else {
            &mut read_only
        };
        ui.add_space(GUTTER_WIDTH);
        let output = TextEdit::multiline(buffer)
            .id(Self::id())
            .code_editor()
            .frame(Frame::NONE)
            .desired_rows(1)
            .desired_width(f32::INFINITY)
            .min_size(ui.available_size())
            .layouter(&mut layouter)
            .show(ui);
        ui.ctx()
            .accesskit_node_builder(Self::id(), |node| node.set_label("Source text"));

        let laid = Laid {
            excerpt,
            output: &output,
        };
        line_numbers(ui, &laid);
        if let Some(repaired) = messages(ui, &laid, &findings) {
            return Some((repaired, Gesture::default()));
        }
        if text != excerpt.text() {
            let count_spaces = |text: &str| text.matches(char::is_whitespace).count();
            if count_spaces(&text) != count_spaces(excerpt.text()) {
                self.typing = Gesture::default();
            }
            return Some((text, self.typing));
        }
        if output.response.clicked() || !output.response.has_focus() {
            self.typing = Gesture::default();
        }
        is_editable(origin).then(|| self.tuner.show(ui, &laid, language, dialect))?
    }
}

/// The errors and warnings in an excerpt, each with its place in the file.
fn findings_in<'a>(excerpt: &Excerpt, findings: &'a [Diagnostic]) -> Vec<(Span, &'a Diagnostic)> {
    let place = excerpt.place();
    let placed = |finding: &'a Diagnostic| {
        let written = finding.place.clone()?.written();
        let is_inside = written.source.origin() == place.source.origin()
            && place.span.touches(written.span.start as usize);
        is_inside.then_some((written.span, finding))
    };
    let serious = findings.iter().filter(|it| it.severity > Severity::Note);
    serious
        .filter_map(placed)
        .take(idmtr::limits::ERRORS)
        .collect()
}

fn line_numbers(ui: &Ui, laid: &Laid<'_>) {
    let first = laid.excerpt.place().position().line;
    let color = theme::LINE.lerp_to_gamma(theme::FAINT, 0.6);
    for (index, line) in laid.lines().enumerate() {
        if ui.clip_rect().y_range().intersects(line.y_range()) {
            let corner = line.left_top() - vec2(20.0, 0.0);
            ui.painter().text(
                corner,
                Align2::RIGHT_TOP,
                first + index,
                theme::CODE_FONT,
                color,
            );
        }
    }
}

/// Writes the findings of each line after its end. Returns the new text if one is to be repaired.
fn messages(ui: &mut Ui, laid: &Laid<'_>, findings: &[(Span, &Diagnostic)]) -> Option<String> {
    let mut chosen = None;
    let place = laid.excerpt.place();
    let mut by_line = BTreeMap::<_, Vec<_>>::new();
    for (span, finding) in findings {
        let line = place.source.line_of(span.start as usize) - place.position().line;
        by_line.entry(line).or_default().push(*finding);
    }
    for (index, line) in laid.lines().enumerate() {
        let Some(findings) = by_line.get(&index) else {
            continue;
        };
        let start = line.right_top() + vec2(24.0, 0.0);
        let room = Rect::from_min_size(start, vec2(ui.clip_rect().right() - start.x, LINE_HEIGHT));
        let mut row = ui
            .new_child(UiBuilder::new().max_rect(room.with_max_x(room.max.x.max(start.x + 40.0))));
        row.spacing_mut().interact_size.y = LINE_HEIGHT;
        for finding in findings {
            if is_editable(place.source.origin())
                && let Some(repaired) = laid.excerpt.repaired(finding)
            {
                let link = row.link(RichText::new("Fix").size(12.0));
                if link.on_hover_text(finding.hints.join("\n")).clicked() {
                    chosen = Some(repaired);
                }
            }
            let text = match finding.hints.first() {
                Some(hint) => format!("{}: {hint}", finding.message),
                None => finding.message.clone(),
            };
            let text = RichText::new(text)
                .size(12.0)
                .color(theme::of(finding.severity));
            row.add(Label::new(text).truncate().selectable(false));
        }
    }
    chosen
}
