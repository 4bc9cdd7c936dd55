//! Source text and positions in it. Text is bytes, as it is to the engine.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// Bytes of a line whose characters are counted. Counting all of a very long line for each of its
/// findings would take quadratic time.
const COUNTED_BYTES: usize = 4096;

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub const fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    /// From the start of this span to the end of another.
    pub fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end.max(self.start),
        }
    }

    /// The empty span at its start, where text can be inserted.
    pub const fn start_point(self) -> Self {
        Self {
            end: self.start,
            ..self
        }
    }

    /// The empty span at its end.
    pub const fn end_point(self) -> Self {
        Self {
            start: self.end,
            ..self
        }
    }

    /// The span as a slice index.
    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether a cursor at `offset` is in the span or at either end of it.
    pub fn touches(self, offset: usize) -> bool {
        (self.start as usize..=self.end as usize).contains(&offset)
    }
}

/// Where a file was found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Origin {
    /// The path within the game, in the case it is stored in.
    pub path: String,
    /// The loose file or the archive on disk, if there is one.
    pub disk: Option<PathBuf>,
    /// Whether `disk` is an archive that holds the file.
    pub archived: bool,
    /// 0 for the game folder itself, then 1, 2 ... for its bases.
    pub layer: usize,
}

impl Origin {
    /// A file that is not on disk.
    pub fn named(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    /// A loose file: its path within the game, and where it is on disk.
    pub fn on_disk(path: impl Into<String>, disk: impl Into<PathBuf>) -> Self {
        Self {
            disk: Some(disk.into()),
            ..Self::named(path)
        }
    }

    /// The file as a whole, as the place of a finding.
    pub fn place(self) -> Place {
        Source::new(self, []).at(Span::default())
    }

    /// The file on disk that an editor can open, unless it is archived or held in memory.
    pub fn loose(&self) -> Option<&std::path::Path> {
        if self.archived {
            None
        } else {
            self.disk.as_deref()
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(disk) = &self.disk else {
            return f.write_str(&self.path);
        };
        let disk = disk.strip_prefix(".").unwrap_or(disk).display();
        if self.archived {
            write!(f, "{disk}/{}", self.path)
        } else {
            write!(f, "{disk}")
        }
    }
}

/// A run of an expanded guide's text, and where that run was written.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// Where the run starts in the expanded text.
    pub start: u32,
    pub written: Place,
    /// Where the guide was used, unless the run is the material's own text.
    pub used: Option<Place>,
}

/// The text of one file, as it was when it was read.
pub struct Source {
    origin: Origin,
    text: Vec<u8>,
    pieces: Vec<Piece>,
    line_starts: OnceLock<Vec<u32>>,
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

impl Source {
    /// Wraps a file's bytes.
    pub fn new(origin: Origin, text: impl Into<Vec<u8>>) -> Arc<Self> {
        Self::expanded(origin, text.into(), Vec::new())
    }

    /// Text put together from other sources. `pieces` are in order of their `start`.
    pub(crate) fn expanded(origin: Origin, text: Vec<u8>, pieces: Vec<Piece>) -> Arc<Self> {
        Arc::new(Self {
            origin,
            text,
            pieces,
            line_starts: OnceLock::new(),
        })
    }

    /// A copy that keeps only the lines of some spans, which are in order and are moved to match.
    /// Lines and columns stay as they are, so a few names of a large file can be kept cheaply.
    pub(crate) fn excerpt<'a>(&self, spans: impl IntoIterator<Item = &'a mut Span>) -> Arc<Self> {
        let mut text = Vec::new();
        // How far the file has been gone through. The copy ends with the bytes before that.
        let mut passed = 0;
        for span in spans {
            let Range { start, end } = span.range();
            if end > passed {
                let skipped = &self.text[passed..start.max(passed)];
                let line_start = memchr::memrchr(b'\n', skipped).map_or(0, |at| at + 1);
                let line_count = memchr::memchr_iter(b'\n', skipped).count();
                text.resize(text.len() + line_count, b'\n');
                let rest = memchr::memchr(b'\n', &self.text[end..]);
                let line_end = rest.map_or(self.text.len(), |length| end + length);
                text.extend_from_slice(&self.text[passed + line_start..line_end]);
                passed = line_end;
            }
            let shift = passed - text.len();
            *span = Span::new(start - shift, end - shift);
        }
        Self::new(self.origin.clone(), text)
    }

    /// Where the file was found.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// The file's bytes.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// A place in this file.
    pub fn at(self: &Arc<Self>, span: Span) -> Place {
        Place {
            source: Arc::clone(self),
            span,
        }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_line_ends = memchr::memchr_iter(b'\n', &self.text).map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_line_ends).collect()
        })
    }

    /// The line that holds a byte, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts()
            .partition_point(|&start| start as usize <= offset)
    }

    /// The bytes of a line, without its line end. Past the last line this is the end of the text.
    pub fn line_span(&self, line: usize) -> Span {
        let starts = self.line_starts();
        let start = starts
            .get(line.saturating_sub(1))
            .map_or(self.text.len(), |&start| start as usize);
        let end = starts
            .get(line.max(1))
            .map_or(self.text.len(), |&next| next as usize - 1);
        if self.text[start..end].ends_with(b"\r") {
            Span::new(start, end - 1)
        } else {
            Span::new(start, end)
        }
    }

    /// The line and column of a byte. A byte order mark takes no column, and past 4 KiB along a
    /// line each byte takes one.
    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.text.len());
        let line = self.line_of(offset);
        let before = &self.text[self.line_span(line).start as usize..offset];
        let before = before.strip_prefix("\u{feff}".as_bytes()).unwrap_or(before);
        let (near, far) = before.split_at(before.len().min(COUNTED_BYTES));
        Position {
            line,
            column: String::from_utf8_lossy(near).chars().count() + far.len() + 1,
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({})", self.origin)
    }
}

/// A span together with its source.
#[derive(Clone, Debug)]
pub struct Place {
    /// The file.
    pub source: Arc<Source>,
    /// The bytes within it.
    pub span: Span,
}

impl Place {
    /// The bytes at this place.
    pub fn text(&self) -> &[u8] {
        self.source.text.get(self.span.range()).unwrap_or_default()
    }

    /// Where the place starts.
    pub fn position(&self) -> Position {
        self.source.position(self.span.start as usize)
    }

    /// The place in a real file. Text that a guide put together is traced to where it was written.
    pub fn written(self) -> Place {
        let Some(piece) = self.piece() else {
            return self;
        };
        let written = piece.written.span;
        let trace = |at: u32| (written.start + at.saturating_sub(piece.start)).min(written.end);
        piece.written.source.at(Span {
            start: trace(self.span.start),
            end: trace(self.span.end),
        })
    }

    /// Where the guide is used, if this text comes from a guide's template.
    pub fn guide_use(&self) -> Option<Place> {
        self.piece()?.used.clone()
    }

    /// The place, cut wherever its source goes on with text from somewhere else.
    pub(crate) fn split_at_pieces(&self) -> Vec<Place> {
        let pieces = &self.source.pieces;
        let first_cut = pieces.partition_point(|piece| piece.start <= self.span.start);
        let cuts = pieces[first_cut..].iter().map(|piece| piece.start);
        let mut parts = Vec::new();
        let mut rest = self.span;
        for cut in cuts.take_while(|&cut| cut < self.span.end) {
            parts.push(self.source.at(Span { end: cut, ..rest }));
            rest.start = cut;
        }
        parts.push(self.source.at(rest));
        parts
    }

    /// The piece that the place starts in, if its source was put together from pieces.
    fn piece(&self) -> Option<&Piece> {
        let pieces = &self.source.pieces;
        let after = pieces.partition_point(|piece| piece.start <= self.span.start);
        pieces[..after].last()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.position();
        write!(f, "{}:{line}:{column}", self.source.origin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_keeps_lines_and_columns() {
        let source = Source::new(Origin::default(), "long line\n a b\nlong line\n\nc");
        let written = [Span::new(11, 12), Span::new(13, 14), Span::new(26, 27)];
        let mut moved = written;
        let excerpt = source.excerpt(&mut moved);
        assert_eq!(excerpt.text(), b"\n a b\n\n\nc");
        for (written, moved) in written.into_iter().zip(moved) {
            assert_eq!(source.at(written).text(), excerpt.at(moved).text());
            assert_eq!(source.at(written).position(), excerpt.at(moved).position());
        }
    }

    #[test]
    fn columns_count_characters_and_no_byte_order_mark() {
        let source = Source::new(Origin::default(), "\u{feff}é=\r\nb");
        assert_eq!(source.position(5), Position { line: 1, column: 2 });
        assert_eq!(source.position(99), Position { line: 2, column: 2 });
        assert_eq!(source.line_span(1), Span::new(0, 6));
    }
}
