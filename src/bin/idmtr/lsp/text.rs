//! Between byte offsets and the protocol's positions.

use std::path::{Path, PathBuf};

use idmtr::diagnostic::Span;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// What a column counts.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum Encoding {
    #[serde(rename = "utf-8")]
    Utf8,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
    #[serde(rename = "utf-32")]
    Utf32,
}

impl Encoding {
    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// The lines of a text. Unlike the engine, the protocol also ends one at a lone carriage return.
pub struct Lines<'a> {
    text: &'a [u8],
    starts: Vec<usize>,
    encoding: Encoding,
}

impl<'a> Lines<'a> {
    /// An editor hides the byte order mark of a file that it reads, so for text `from_disk` that takes no column.
    pub fn new(text: &'a [u8], encoding: Encoding, from_disk: bool) -> Self {
        let first = if from_disk && text.starts_with("\u{feff}".as_bytes()) {
            3
        } else {
            0
        };
        let ends =
            memchr::memchr2_iter(b'\n', b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n"));
        Self {
            text,
            starts: [first].into_iter().chain(ends.map(|at| at + 1)).collect(),
            encoding,
        }
    }

    pub fn line_of(&self, offset: u32) -> usize {
        self.starts
            .partition_point(|&start| start <= offset as usize)
            .saturating_sub(1)
    }

    pub fn position(&self, offset: u32) -> Value {
        let line = self.line_of(offset);
        let before = self
            .text
            .get(self.starts[line]..self.text.len().min(offset as usize))
            .unwrap_or_default();
        let width = || {
            String::from_utf8_lossy(before)
                .chars()
                .map(|character| self.encoding.width(character))
                .sum()
        };
        json!({ "line": line, "character": if before.is_ascii() { before.len() } else { width() } })
    }

    pub fn range(&self, span: Span) -> Value {
        json!({ "start": self.position(span.start), "end": self.position(span.end) })
    }

    /// The offset of a position in text that is UTF-8. One past the end of its line or of the text is at that end.
    pub fn offset(&self, position: &Value) -> usize {
        let [line, column] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap_or(0) as usize);
        let Some(&start) = self.starts.get(line) else {
            return self.text.len();
        };
        let text = String::from_utf8_lossy(
            &self.text[start
                ..self
                    .starts
                    .get(line + 1)
                    .copied()
                    .unwrap_or(self.text.len())],
        );
        let mut counted = 0;
        let within = text
            .chars()
            .take_while(|&character| !matches!(character, '\r' | '\n'))
            .take_while(|&character| {
                counted += self.encoding.width(character);
                counted <= column
            });
        start + within.map(char::len_utf8).sum::<usize>()
    }

    pub fn span(&self, range: &Value) -> Span {
        let start = self.offset(&range["start"]);
        Span::new(start, self.offset(&range["end"]).max(start))
    }
}

pub fn to_path(uri: &str) -> Option<PathBuf> {
    url::Url::parse(uri)
        .ok()
        .filter(|url| url.scheme() == "file")?
        .to_file_path()
        .ok()
}

pub fn to_uri(path: &Path) -> Option<String> {
    url::Url::from_file_path(std::path::absolute(path).ok()?)
        .ok()
        .map(String::from)
}

/// Text as a Markdown code span, whatever it holds.
pub fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'").replace(['\n', '\r'], " "))
}
