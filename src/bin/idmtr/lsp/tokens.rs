//! Semantic tokens, from which an editor takes its colours.

use gen_lsp_types::{SemanticToken, SemanticTokens, SemanticTokensLegend};
use idmtr::diagnostic::Span;

use super::document::DocumentView;
use crate::highlight::{Class, Language, words};

/// The protocol's type for each class that has a colour. A token names its type by its index here.
const TYPES: [(Class, &str); 6] = [
    (Class::Comment, "comment"),
    (Class::Number, "number"),
    (Class::String, "string"),
    (Class::Keyword, "keyword"),
    (Class::Choice, "enumMember"),
    // Few themes give `variable` a colour.
    (Class::Input, "macro"),
];

pub fn legend() -> SemanticTokensLegend {
    let types = TYPES.iter().map(|&(_, name)| name.to_owned());
    SemanticTokensLegend::new(types.collect(), Vec::new())
}

/// The parts of a span on each of its lines, since not every editor takes a token of several.
fn lines_of(text: &[u8], span: Span) -> impl Iterator<Item = Span> {
    let mut start = span.start as usize;
    let lines = text[span.range()].split(|byte| b"\r\n".contains(byte));
    lines.filter_map(move |line| {
        let part = Span::new(start, start + line.len());
        start += line.len() + 1;
        (!line.is_empty()).then_some(part)
    })
}

pub fn tokens(view: &DocumentView<'_>) -> Option<SemanticTokens> {
    let dialect = view.library.dialect();
    let language = if view.document.is_program() {
        Language::Arb
    } else {
        Language::of(&view.document.path, dialect)
    };
    let text = view.document.text.as_bytes();
    let mut data = Vec::new();
    let mut last_start = 0;
    let mut last_line = 0;
    for word in words(text, Span::new(0, text.len()), language, dialect) {
        let Some(index) = TYPES.iter().position(|&(class, _)| class == word.class) else {
            continue;
        };
        for part in lines_of(text, word.span) {
            let line = view.lines.line_of(part.start);
            // Counting from the last token keeps a very long line from being read for each one.
            let counted_from = if line == last_line {
                last_start
            } else {
                view.lines.start_of(line)
            };
            data.push(SemanticToken {
                delta_line: line - last_line,
                delta_start: view
                    .lines
                    .columns(Span::new(counted_from, part.start as usize)),
                length: view.lines.columns(part),
                token_type: index as u32,
                token_modifiers_bitset: 0,
            });
            last_start = part.start as usize;
            last_line = line;
        }
    }
    Some(SemanticTokens::new(None, data))
}
