//! The game's strings, which text that begins with `#str_` stands for.

use std::sync::Arc;

use foldhash::HashMap;

use super::lexer::{Kind, Lexer};
use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::dialect::Dialect;
use crate::files;
use crate::syntax::swallowed_lines;

#[derive(Default)]
pub(crate) struct Strings {
    /// By name, in lower case.
    texts: HashMap<String, Vec<u8>>,
    /// Why some files were not read in full.
    pub problems: Vec<Diagnostic>,
}

impl Strings {
    /// Adds the pairs of a `.lang` file.
    pub fn add(&mut self, source: &Arc<Source>, dialect: Dialect) {
        let text = source.text();
        if files::is_utf16(text) {
            let error = Diagnostic::new(Code::Utf16File, "this file is saved as UTF-16")
                .note("the game reads none of its strings");
            self.problems.push(error.at(source.at(Span::default())));
            return;
        }
        if let Some((span, error)) = swallowed_lines(text) {
            self.problems.push(error.at(source.at(span)));
        }
        let mut strings = Lexer::new(text, dialect)
            .flatten()
            .filter(|token| token.kind == Kind::String);
        while let Some(name) = strings.next() {
            if name.content().starts_with('#')
                && let Some(text) = strings.next()
            {
                self.texts
                    .insert(name.content().to_ascii_lowercase(), text.bytes());
            }
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&[u8]> {
        self.texts
            .get(&name.to_ascii_lowercase())
            .map(Vec::as_slice)
    }
}
