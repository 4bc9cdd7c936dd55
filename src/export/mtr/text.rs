//! Edits to an author's text, which keep its comments, its layout and its line ends.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use memchr::memmem;

use super::TARGET;
use crate::diagnostic::Span;
use crate::dialect::Dialect;
use crate::syntax::Lexer;

/// The line end that a text uses.
pub(super) fn line_end(text: &[u8]) -> &'static str {
    match memchr::memchr(b'\n', text) {
        Some(at) if text[..at].ends_with(b"\r") => "\r\n",
        _ => "\n",
    }
}

/// Text with `//` before each of its lines.
pub(super) fn commented(text: &[u8]) -> Vec<u8> {
    let mut comment = b"// dropped: ".to_vec();
    for (index, line) in text.split_inclusive(|&byte| byte == b'\n').enumerate() {
        let indent = line.iter().take_while(|byte| is_blank(byte)).count();
        let (indent, rest) = line.split_at(indent);
        comment.extend(indent);
        if index > 0 {
            comment.extend(b"// ");
        }
        comment.extend(rest);
    }
    comment
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The order in which edits are made. At one place, insertions come first, and then the longest
/// replacement, which hides the edits within it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EditOrder {
    start: u32,
    replaces: bool,
    end: Reverse<u32>,
}

impl EditOrder {
    fn of(span: Span) -> Self {
        Self {
            start: span.start,
            replaces: span.end > span.start,
            end: Reverse(span.end),
        }
    }
}

/// A part of a text, with the edits that are to be made to it.
pub(super) struct Editor<'a> {
    text: &'a [u8],
    tokens: Vec<Span>,
    edits: BTreeMap<EditOrder, Vec<u8>>,
    pub line_end: &'static str,
}

impl<'a> Editor<'a> {
    pub fn new(text: &'a [u8], part: Span, dialect: Dialect) -> Self {
        let tokens = Lexer::within(text, part, dialect);
        let spans = tokens.map(|token| token.map_or_else(|bad| bad.span, |token| token.span));
        let mut editor = Self {
            text,
            tokens: spans.collect(),
            edits: BTreeMap::new(),
            line_end: line_end(text),
        };
        if TARGET.rules().skips_byte_after_comment && !dialect.rules().skips_byte_after_comment {
            editor.pad_comments(part);
        }
        editor
    }

    /// Gives Doom 3 a space to skip after each `*/`.
    fn pad_comments(&mut self, part: Span) {
        let text = self.text;
        for found in memmem::find_iter(&text[part.range()], b"*/") {
            let end = part.start as usize + found + 2;
            let next = self
                .tokens
                .partition_point(|token| (token.end as usize) < end);
            let is_in_token = self
                .tokens
                .get(next)
                .is_some_and(|token| (token.start as usize) < end);
            if !is_in_token && !matches!(text.get(end), Some(b' ' | b'\t' | b'\r')) {
                self.replace(Span::new(end, end), " ");
            }
        }
    }

    /// The text as it was written.
    pub fn written(&self, span: Span) -> &'a [u8] {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// From the start of `first` to the last token before `limit`.
    pub fn extent(&self, first: Span, limit: u32) -> Span {
        let before = self.tokens.partition_point(|token| token.end <= limit);
        match self.tokens[..before].last() {
            Some(&last) if last.end > first.end => first.to(last),
            _ => first,
        }
    }

    /// Replaces a span, or adds to what is inserted at an empty one.
    pub fn replace(&mut self, span: Span, text: impl AsRef<[u8]>) {
        let order = EditOrder::of(span);
        let edit = self.edits.entry(order).or_default();
        if order.replaces {
            edit.clear();
        }
        edit.extend(text.as_ref());
    }

    /// Removes a word together with the space after it.
    pub fn remove_word(&mut self, mut word: Span) {
        word.end += u32::from(self.text.get(word.end as usize).is_some_and(is_blank));
        self.replace(word, "");
    }

    /// The line end that is needed for nothing but a `//` comment to follow a span on its line.
    pub fn line_break_after(&self, span: Span) -> &'static str {
        let mut rest = self.text[span.end as usize..]
            .iter()
            .skip_while(|byte| is_blank(byte));
        match (rest.next(), rest.next()) {
            (Some(b'\r' | b'\n'), _) | (Some(b'/'), Some(b'/')) => "",
            _ => self.line_end,
        }
    }

    /// The space that is needed for a word in place of a span to stand apart from the one before.
    pub fn space_before(&self, span: Span) -> &'static str {
        match self.text[..span.start as usize].last() {
            Some(&byte) if byte > b' ' => " ",
            _ => "",
        }
    }

    /// Turns a span into a comment.
    pub fn comment_out(&mut self, span: Span) {
        // A name may hold slashes, so the comment must not touch one.
        let mut comment = self.space_before(span).as_bytes().to_vec();
        comment.extend(commented(self.written(span)));
        comment.extend(self.line_break_after(span).bytes());
        self.replace(span, comment);
    }

    /// A span's text, with the edits within it made.
    pub fn edited(&self, span: Span) -> Vec<u8> {
        let mut edited = Vec::new();
        let mut copied = span.start;
        for (order, text) in self.edits.range(EditOrder::of(span.start_point())..) {
            let Reverse(end) = order.end;
            if order.start > span.end {
                break;
            }
            if order.start >= copied && end <= span.end {
                edited.extend(&self.text[copied as usize..order.start as usize]);
                edited.extend(text);
                copied = end;
            }
        }
        edited.extend(&self.text[copied as usize..span.end as usize]);
        edited
    }
}
