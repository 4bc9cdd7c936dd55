//! Between byte offsets and the protocol's positions, and between paths and its URIs.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, PositionEncodingKind, Range, Uri};
use idmtr::diagnostic::Span;
use url::Url;

/// What a column counts.
#[derive(Clone, Copy, Default)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn of(kind: &PositionEncodingKind) -> Option<Self> {
        match kind {
            PositionEncodingKind::UTF8 => Some(Self::Utf8),
            PositionEncodingKind::UTF16 => Some(Self::Utf16),
            PositionEncodingKind::UTF32 => Some(Self::Utf32),
            PositionEncodingKind::Custom(_) => None,
        }
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// The lines of a text, which need not be UTF-8. Unlike the engine, the protocol also ends one at a
/// lone carriage return. The `line-index` crate allows for neither.
pub struct LineIndex<'a> {
    text: &'a [u8],
    starts: Vec<usize>,
    encoding: Encoding,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a [u8], encoding: Encoding) -> Self {
        let mut starts = vec![0];
        for end in memchr::memchr2_iter(b'\n', b'\r', text) {
            if !text[end..].starts_with(b"\r\n") {
                starts.push(end + 1);
            }
        }
        Self {
            text,
            starts,
            encoding,
        }
    }

    /// For a file that is not open. The editor will hide its byte order mark, so that takes no
    /// column.
    pub fn of_file(text: &'a [u8], encoding: Encoding) -> Self {
        const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
        let mut index = Self::new(text, encoding);
        if text.starts_with(BYTE_ORDER_MARK) {
            index.starts[0] = BYTE_ORDER_MARK.len();
        }
        index
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        let lines_begun = self
            .starts
            .partition_point(|&start| start <= offset as usize);
        lines_begun.saturating_sub(1) as u32
    }

    /// The offset at which a line starts.
    pub fn start_of(&self, line: u32) -> usize {
        self.starts[line as usize]
    }

    /// How many columns a part of one line takes.
    pub fn columns(&self, span: Span) -> u32 {
        let part = self.text.get(span.range()).unwrap_or_default();
        if part.is_ascii() {
            return part.len() as u32;
        }
        let part = String::from_utf8_lossy(part);
        part.chars().map(|c| self.encoding.width(c) as u32).sum()
    }

    fn position(&self, offset: u32) -> Position {
        let line = self.line_of(offset);
        let end = self.text.len().min(offset as usize);
        Position::new(line, self.columns(Span::new(self.start_of(line), end)))
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// The offset of a position in text that is UTF-8. One past the end of its line or of the text
    /// is at that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = position.line as usize;
        let Some(&start) = self.starts.get(line) else {
            return self.text.len();
        };
        let end = self
            .starts
            .get(line + 1)
            .copied()
            .unwrap_or(self.text.len());
        let text = String::from_utf8_lossy(&self.text[start..end]);
        let text = text.trim_end_matches(['\r', '\n']);
        let mut column = 0;
        for (index, character) in text.char_indices() {
            column += self.encoding.width(character);
            if column > position.character as usize {
                return start + index;
            }
        }
        start + text.len()
    }

    pub fn span(&self, range: Range) -> Span {
        let start = self.offset(range.start);
        Span::new(start, self.offset(range.end).max(start))
    }
}

pub fn path_of_uri(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(uri.as_ref()).ok()?;
    if url.scheme() != "file" {
        return None;
    }
    url.to_file_path().ok()
}

pub fn uri_of_path(path: &Path) -> Option<Uri> {
    let url = Url::from_file_path(std::path::absolute(path).ok()?).ok()?;
    Some(url.as_str().into())
}
