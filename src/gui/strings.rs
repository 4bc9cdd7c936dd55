//! The game's strings, which text that begins with `#str_` stands for.

use foldhash::HashMap;

use super::lexer::{Kind, Lexer};
use crate::dialect::Dialect;

/// By name, in lower case.
#[derive(Default)]
pub(crate) struct Strings(HashMap<String, Vec<u8>>);

impl Strings {
    /// Adds the pairs of a `.lang` file.
    pub fn add(&mut self, text: &[u8], dialect: Dialect) {
        let mut strings = Lexer::new(text, dialect)
            .flatten()
            .filter(|token| token.kind == Kind::String);
        while let Some(name) = strings.next() {
            if name.content().starts_with('#')
                && let Some(text) = strings.next()
            {
                self.0
                    .insert(name.content().to_ascii_lowercase(), text.bytes());
            }
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.get(&name.to_ascii_lowercase()).map(Vec::as_slice)
    }
}
