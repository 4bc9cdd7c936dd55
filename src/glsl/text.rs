//! The text that is written for naga, which knows what each part of it was written for.

use std::ops::Range;

use crate::diagnostic::Span;

#[derive(Clone)]
struct Mark {
    written: Range<usize>,
    source: Span,
}

#[derive(Clone, Default)]
pub(super) struct Text {
    string: String,
    marks: Vec<Mark>,
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self {
            string,
            marks: Vec::new(),
        }
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        string.to_owned().into()
    }
}

impl Text {
    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn push(&mut self, next: impl Into<Self>) {
        let next = next.into();
        let shift = self.string.len();
        self.string.push_str(&next.string);
        self.marks.extend(next.marks.into_iter().map(|mark| Mark {
            written: mark.written.start + shift..mark.written.end + shift,
            ..mark
        }));
    }

    pub fn then(mut self, next: impl Into<Self>) -> Self {
        self.push(next);
        self
    }

    /// Adds items in brackets, with commas between them.
    pub fn then_list(mut self, items: Vec<Self>) -> Self {
        self.push("(");
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.push(", ");
            }
            self.push(item);
        }
        self.then(")")
    }

    /// Notes that all of it stands for a span of the shader.
    pub fn written_for(mut self, source: Span) -> Self {
        let written = 0..self.string.len();
        self.marks.push(Mark { written, source });
        self
    }

    /// The span of the innermost construct that a range of the text lies in.
    pub fn source_of(&self, range: &Range<usize>) -> Option<Span> {
        let covers =
            |mark: &&Mark| mark.written.start <= range.start && range.end <= mark.written.end;
        let innermost = self
            .marks
            .iter()
            .filter(covers)
            .min_by_key(|mark| mark.written.len());
        innermost.map(|mark| mark.source)
    }
}
