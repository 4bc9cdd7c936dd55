//! Writes a diagnostic for people and for programs. Users' text never becomes control characters.

use std::borrow::Cow;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::json;

use super::{Diagnostic, Place, Severity};

/// Replaces control characters, so that a name from a game cannot drive the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unsafe_char = |c: char| {
        let turns_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        (c.is_control() && c != '\t') || turns_direction || crate::names::byte_of(c).is_some()
    };
    if text.contains(unsafe_char) {
        text.replace(unsafe_char, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// Bytes shown on each side of the start of a mark, however long its line is.
const AROUND: usize = 400;

/// The first line of a place as safe text, and the part of that text to mark.
fn excerpt(place: &Place) -> (String, Range<usize>) {
    let line = place
        .source
        .line_span(place.source.line_of(place.span.start as usize))
        .range();
    let start = (place.span.start as usize).clamp(line.start, line.end);
    let last = line.end.min(start + AROUND);
    let end = (place.span.end as usize).clamp(start, last);
    let show = |range: Range<usize>| {
        printable(
            String::from_utf8_lossy(&place.source.text()[range]).trim_start_matches('\u{feff}'),
        )
        .into_owned()
    };
    let (before, marked, after) = (
        show(line.start.max(start.saturating_sub(AROUND))..start),
        show(start..end),
        show(end..last),
    );
    (
        format!("{before}{marked}{after}"),
        before.len()..before.len() + marked.len(),
    )
}

impl Diagnostic {
    /// The full report in rustc's style, with source lines, notes and hints; with ANSI colours if `color`.
    pub fn render(&self, color: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(
            level
                .primary_title(printable(&self.message))
                .id(self.code.name()),
        );
        // The advice that goes with an edit stands at the mark.
        let (at_mark, hints) = match self.hints.split_first() {
            Some((first, rest)) if self.replacement.is_some() && self.place.is_some() => {
                (Some(printable(first)), rest)
            }
            _ => (None, &self.hints[..]),
        };
        let primary = self
            .place
            .iter()
            .map(|place| (place, AnnotationKind::Primary, at_mark.clone()));
        let related = self
            .related
            .iter()
            .map(|(place, label)| (place, AnnotationKind::Context, Some(printable(label))));
        for (place, kind, label) in primary.chain(related) {
            let (text, mark) = excerpt(place);
            let path = printable(&place.source.origin().to_string()).into_owned();
            if place.source.text().is_empty() {
                group = group.element(annotate_snippets::Origin::path(path));
                continue;
            }
            let at = place.position();
            let mut snippet = Snippet::source(text).line_start(at.line);
            if place.span.start as usize > place.source.line_span(at.line).start as usize + AROUND {
                // The excerpt has lost the start of its line, so the column cannot be counted in it.
                group = group.element(
                    annotate_snippets::Origin::path(path)
                        .line(at.line)
                        .char_column(at.column),
                );
            } else {
                snippet = snippet.path(path);
            }
            group = group.element(snippet.annotation(kind.span(mark).label(label)));
        }
        let notes = self
            .notes
            .iter()
            .map(|note| Level::NOTE.message(printable(note)));
        let uses = self
            .use_lines()
            .into_iter()
            .map(|line| Level::NOTE.message(line));
        let hints = hints
            .iter()
            .map(|hint| Level::HELP.message(printable(hint)));
        let renderer = if color {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[group.elements(notes.chain(uses).chain(hints))])
    }

    fn use_lines(&self) -> Vec<String> {
        const MOST: usize = 4;
        let line =
            |other: &super::Use| printable(&format!("also used at {}", other.place)).into_owned();
        let mut lines: Vec<_> = self.uses.iter().take(MOST).map(line).collect();
        if self.uses.len() > MOST {
            lines.push(format!(
                "and at {}",
                super::count(self.uses.len() - MOST, "more place")
            ));
        }
        lines
    }

    /// The finding as one JSON object, as `idmtr check --format json` prints it.
    pub fn to_json(&self) -> serde_json::Value {
        let locate = |place: Option<&Place>| {
            let position = place.map(Place::position);
            json!({
                "file": place.map(|place| crate::names::lossy(&place.source.origin().path)),
                "line": position.map(|at| at.line),
                "column": position.map(|at| at.column),
            })
        };
        let mut object = locate(self.place.as_ref());
        object["severity"] = json!(self.severity);
        object["code"] = json!(self.code);
        object["message"] = json!(self.message);
        if let Some(material) = &self.material {
            object["material"] = json!(material);
        }
        if self.defaulted {
            object["defaulted"] = json!(true);
        }
        if let Some(subject) = &self.subject {
            object["subject"] = json!({ "kind": subject.kind, "name": subject.name });
        }
        if let (Some(replacement), Some(place)) = (&self.replacement, &self.place) {
            let end = place.source.position(place.span.end as usize);
            object["fix"] = json!({ "end_line": end.line, "end_column": end.column, "replacement": replacement });
        }
        object["notes"] = json!(self.notes);
        object["hints"] = json!(self.hints);
        let related = self.related.iter().map(|(place, label)| {
            let mut object = locate(Some(place));
            object["message"] = json!(label);
            object
        });
        let uses = self.uses.iter().map(|other| {
            let mut object = locate(Some(&other.place));
            object["message"] = json!("also used here");
            object["material"] = json!(other.material);
            object
        });
        object["related"] = related.chain(uses).collect();
        object
    }
}
