//! The changes that lints offer, laid out as the text around them is.

use memchr::{memchr, memrchr};

use crate::diagnostic::Span;

/// A span, and the text that takes its place.
pub(super) type Change = (Span, String);

/// What stands before a span on its line.
fn line_before(text: &[u8], span: Span) -> &[u8] {
    let before = text.get(..span.start as usize).unwrap_or_default();
    &before[memrchr(b'\n', before).map_or(0, |end| end + 1)..]
}

/// What follows a span on its line, with the line's end.
fn line_after(text: &[u8], span: Span) -> &[u8] {
    let after = text.get(span.end as usize..).unwrap_or_default();
    &after[..memchr(b'\n', after).map_or(after.len(), |end| end + 1)]
}

/// A line end, and the indentation of the line that a span starts on.
fn new_line(text: &[u8], span: Span) -> String {
    let line = line_before(text, span);
    let indentation = &line[..line.len() - line.trim_ascii_start().len()];
    format!("\n{}", String::from_utf8_lossy(indentation))
}

/// Removes a statement, with its line if that holds nothing else.
pub(super) fn remove(text: &[u8], span: Span) -> Change {
    let before = line_before(text, span);
    let after = line_after(text, span);
    if !before.trim_ascii().is_empty() || !after.trim_ascii().is_empty() {
        return (span, String::new());
    }
    let start = span.start as usize - before.len();
    let line = Span::new(start, span.end as usize + after.len());
    (line, String::new())
}

/// Adds a statement on a line of its own before another.
pub(super) fn insert_above(text: &[u8], other: Span, statement: &str) -> Change {
    let inserted = format!("{statement}{}", new_line(text, other));
    (other.start_point(), inserted)
}

/// Adds a statement on the line after another, which keeps its comment.
pub(super) fn insert_below(text: &[u8], other: Span, statement: &str) -> Change {
    let rest = line_after(text, other).trim_ascii_end();
    let mut at = other.end as usize;
    if rest.trim_ascii_start().starts_with(b"//") {
        at += rest.len();
    }
    let inserted = format!("{}{statement}", new_line(text, other));
    (Span::new(at, at), inserted)
}

/// Starts a new line before a word that has others before it.
pub(super) fn break_line_before(text: &[u8], word: Span) -> Change {
    let before = line_before(text, word);
    let gap = before.len() - before.trim_ascii_end().len();
    let start = word.start as usize;
    (Span::new(start - gap, start), new_line(text, word))
}
