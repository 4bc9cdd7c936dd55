//! A part of a file as text to edit, and the way back from that text to the file's bytes.
//!
//! Invariant: an edit changes only the bytes of the characters that differ. What it adds has the
//! file's own encoding and line ends.

use std::sync::Arc;

use idmtr::diagnostic::{Diagnostic, Edit, Place, Source, Span};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Where a character starts.
#[derive(Clone, Copy)]
struct Start {
    in_text: u32,
    in_file: u32,
}

pub struct Excerpt {
    place: Place,
    /// With `\n` for each line end.
    text: String,
    /// One for each character, and one for the end.
    starts: Vec<Start>,
    /// Any other file has one byte to a character, which is shown as Latin-1.
    is_utf8: bool,
}

/// How many items two lists share at their start, and how many more at their end.
fn shared_ends<T: PartialEq>(old: &[T], new: &[T]) -> (usize, usize) {
    let is_same = |(one, other): &(&T, &T)| one == other;
    let start = old.iter().zip(new).take_while(is_same).count();
    let from_end = old[start..].iter().rev().zip(new[start..].iter().rev());
    (start, from_end.take_while(is_same).count())
}

impl Excerpt {
    pub fn new(mut place: Place) -> Self {
        if place.text().starts_with(BYTE_ORDER_MARK) {
            place.span.start += BYTE_ORDER_MARK.len() as u32;
        }
        let bytes = place.text();
        let as_utf8 = str::from_utf8(place.source.text()).and(str::from_utf8(bytes));
        let characters: Vec<_> = match as_utf8 {
            Ok(text) => text.char_indices().collect(),
            Err(_) => bytes
                .iter()
                .map(|&byte| char::from(byte))
                .enumerate()
                .collect(),
        };
        let mut text = String::new();
        let mut starts = Vec::new();
        for (at, character) in characters {
            if character == '\n' && bytes[..at].ends_with(b"\r") {
                text.pop();
            } else {
                starts.push(Start {
                    in_text: text.len() as u32,
                    in_file: place.span.start + at as u32,
                });
            }
            text.push(character);
        }
        starts.push(Start {
            in_text: text.len() as u32,
            in_file: place.span.end,
        });
        Self {
            is_utf8: as_utf8.is_ok(),
            place,
            text,
            starts,
        }
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where a part of the file is in the text, as far as it is in it.
    pub fn span_in_text(&self, span: Span) -> Span {
        let in_text = |offset| {
            let after = self.starts.partition_point(|start| start.in_file <= offset);
            self.starts[after.saturating_sub(1)].in_text
        };
        Span {
            start: in_text(span.start),
            end: in_text(span.end),
        }
    }

    /// How many characters come before an offset in the text.
    pub fn characters_before(&self, offset: u32) -> usize {
        self.starts.partition_point(|start| start.in_text < offset)
    }

    /// That of the line at an offset, or else of the line before.
    fn line_end_near(&self, offset: usize) -> &'static str {
        let file = self.place.source.text();
        let next = memchr::memchr(b'\n', &file[offset..]).map(|distance| offset + distance);
        match next.or(memchr::memrchr(b'\n', file)) {
            Some(at) if file[..at].ends_with(b"\r") => "\r\n",
            _ => "\n",
        }
    }

    /// The same part of the file, once it reads `text`.
    pub fn edited(&self, text: &str) -> Self {
        let old: Vec<_> = self.text.chars().collect();
        let new: Vec<_> = text.chars().collect();
        let (before, after) = shared_ends(&old, &new);
        let start = self.starts[before].in_file as usize;
        let end = self.starts[old.len() - after].in_file as usize;

        let added: String = new[before..new.len() - after]
            .iter()
            .filter(|&&it| it != '\r')
            .collect();
        let added = added.replace('\n', self.line_end_near(start));
        let added = if self.is_utf8 {
            added.into_bytes()
        } else {
            added
                .chars()
                .map(|it| u8::try_from(it).unwrap_or(b'?'))
                .collect()
        };
        let file = self.place.source.text();
        let bytes = [&file[..start], &added, &file[end..]].concat();
        let span = Span::new(
            self.place.span.start as usize,
            self.place.span.end as usize + bytes.len() - file.len(),
        );
        Self::new(Source::new(self.place.source.origin().clone(), bytes).at(span))
    }

    /// The text with a finding's repair made, if it has one that lies within this very text.
    pub fn repaired(&self, finding: &Diagnostic) -> Option<String> {
        let mut edits = finding.repair();
        edits.sort_by_key(|edit| std::cmp::Reverse(edit.place.span.start));
        let mut text = self.text.clone();
        for Edit {
            place,
            text: replacement,
            ..
        } in &edits
        {
            let is_inside = place.source.text() == self.place.source.text()
                && self.place.span.start <= place.span.start
                && place.span.end <= self.place.span.end;
            if !is_inside {
                return None;
            }
            text.replace_range(self.span_in_text(place.span).range(), replacement);
        }
        (!edits.is_empty()).then_some(text)
    }

    /// The same part of another version of the file, unless the differences reach across its ends.
    pub fn within(&self, source: &Arc<Source>) -> Option<Self> {
        let (old, new) = (self.place.source.text(), source.text());
        let (before, after) = shared_ends(old, new);
        let moved = |offset: usize| match offset {
            _ if offset >= old.len() - after && offset > before => {
                Some(offset + new.len() - old.len())
            }
            _ if offset <= before => Some(offset),
            _ => None,
        };
        let range = self.place.span.range();
        let span = Span::new(moved(range.start)?, moved(range.end)?);
        Some(Self::new(source.at(span)))
    }
}

#[cfg(test)]
mod tests {
    use idmtr::diagnostic::Origin;

    use super::*;

    fn edit(file: &[u8], from: &str, to: &str) -> Vec<u8> {
        let source = Source::new(Origin::named("a"), file);
        let excerpt = Excerpt::new(source.at(Span::new(0, file.len())));
        assert!(excerpt.text().contains(from), "{}", excerpt.text());
        let edited = excerpt.edited(&excerpt.text().replacen(from, to, 1));
        edited.place().source.text().to_vec()
    }

    #[test]
    fn an_edit_keeps_the_encoding_and_each_line_end() {
        assert_eq!(edit(b"a\r\nb\nc\r\n", "a", "x\ny"), b"x\r\ny\r\nb\nc\r\n");
        assert_eq!(edit(b"a\r\nb\nc", "a\nb", "ab"), b"ab\nc");
        assert_eq!(edit(b"// \xe9\n1", "é\n1", "éü€\n2"), b"// \xe9\xfc?\n2");
        assert_eq!(
            edit("\u{feff}é 1".as_bytes(), "é", "ü"),
            "\u{feff}ü 1".as_bytes()
        );
    }
}
