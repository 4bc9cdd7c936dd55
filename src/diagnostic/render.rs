//! Writes a diagnostic for people. Invariant: users' text never becomes control characters.

use std::borrow::Cow;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Place, Related, Severity, count, printable};

/// Bytes shown on each side of the start of a mark, however long its line is.
const CONTEXT_BYTES: usize = 400;
/// The other uses of a subject that are listed one by one.
const LISTED_USES: usize = 4;

/// The first line of a place, as safe text.
struct Excerpt {
    text: String,
    /// The part of `text` to mark.
    mark: Range<usize>,
    /// Whether the line starts too far before the mark to be shown from its start.
    is_cut: bool,
}

impl Excerpt {
    fn of(place: &Place) -> Self {
        let source = &place.source;
        let span = place.span.range();
        let line = source.line_span(source.line_of(span.start)).range();
        let mark_start = span.start.clamp(line.start, line.end);
        let start = line.start.max(mark_start.saturating_sub(CONTEXT_BYTES));
        let end = line.end.min(mark_start + CONTEXT_BYTES);
        let mark_end = span.end.clamp(mark_start, end);

        let before = safe_text(&source.text()[start..mark_start]);
        let marked = safe_text(&source.text()[mark_start..mark_end]);
        let after = safe_text(&source.text()[mark_end..end]);
        Self {
            text: format!("{before}{marked}{after}"),
            mark: before.len()..before.len() + marked.len(),
            is_cut: span.start > line.start + CONTEXT_BYTES,
        }
    }
}

fn safe_text(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    printable(text.trim_start_matches('\u{feff}')).into_owned()
}

/// Adds a place to a report: its file, and its line with a mark.
fn with_place<'a>(
    mut group: Group<'a>,
    place: &Place,
    kind: AnnotationKind,
    label: Option<Cow<'a, str>>,
) -> Group<'a> {
    let path = printable(&place.source.origin().to_string()).into_owned();
    if place.source.text().is_empty() {
        return group.element(Origin::path(path));
    }
    let at = place.position();
    let excerpt = Excerpt::of(place);
    let mut snippet = Snippet::source(excerpt.text).line_start(at.line);
    if excerpt.is_cut {
        // The column cannot be counted in the excerpt, so it is given apart from it.
        group = group.element(Origin::path(path).line(at.line).char_column(at.column));
    } else {
        snippet = snippet.path(path);
    }
    group.element(snippet.annotation(kind.span(excerpt.mark).label(label)))
}

impl Diagnostic {
    /// The full report in rustc's style, with source lines, notes and hints; with ANSI colours if
    /// `color`.
    pub fn render(&self, color: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let title = level.primary_title(printable(&self.message));
        let mut group = Group::with_title(title.id(self.code.name()));
        let mut hints = self.hints.iter().map(|hint| printable(hint));
        if let Some(place) = &self.place {
            // The advice that goes with an edit stands at the mark.
            let advice = match self.replacement {
                Some(_) => hints.next(),
                None => None,
            };
            group = with_place(group, place, AnnotationKind::Primary, advice);
        }
        for Related { place, label } in &self.related {
            let label = Some(printable(label));
            group = with_place(group, place, AnnotationKind::Context, label);
        }
        for note in &self.notes {
            group = group.element(Level::NOTE.message(printable(note)));
        }
        for line in self.use_lines() {
            group = group.element(Level::NOTE.message(line));
        }
        for hint in hints {
            group = group.element(Level::HELP.message(hint));
        }
        let renderer = if color {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[group])
    }

    fn use_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for other in self.uses.iter().take(LISTED_USES) {
            let line = format!("also used at {}", other.place);
            lines.push(printable(&line).into_owned());
        }
        if self.uses.len() > LISTED_USES {
            let more = count(self.uses.len() - LISTED_USES, "more place");
            lines.push(format!("and at {more}"));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostic::{Code, Diagnostic, Origin, Source, Span};

    #[test]
    fn no_text_of_a_game_drives_the_terminal() {
        let source = Source::new(Origin::named("a\x1b.mtr"), "x \x1b[2J");
        let finding = Diagnostic::new(Code::BadToken, "\x1b")
            .at(source.at(Span::new(2, 3)))
            .note("\x1b")
            .fix("\x1b", "");
        assert!(!finding.render(false).contains('\x1b'));
        assert!(!finding.to_string().contains('\x1b'));
    }

    #[test]
    fn a_mark_far_along_a_line_keeps_its_column() {
        let source = Source::new(Origin::named("a.mtr"), "x".repeat(2000));
        let finding = Diagnostic::new(Code::BadToken, "").at(source.at(Span::new(1500, 1501)));
        assert!(finding.render(false).contains("a.mtr:1:1501"));
    }
}
