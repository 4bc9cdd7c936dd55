//! The lint `bad-skin`.

use super::Lint;
use crate::decl::{Skin, SkinPair};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::library::{Found, Index, Library};
use crate::syntax::{Lexer, Token, TokenKind};

pub(super) static LINT: Lint = Lint::new(
    Code::BadSkin,
    "A skin is a list of pairs, and one of its words has no partner. Every pair after it is read \
     wrongly, and the last takes the closing brace for a material.",
    "skin demo/wet\n{\n    textures/wall\n}",
    "skin demo/wet\n{\n    textures/wall _white\n}",
);

/// The error for a skin whose words do not pair up.
pub(in crate::check) fn check(
    library: &Library,
    index: &Index,
    found: Found<'_>,
) -> Option<Diagnostic> {
    let source = found.source();
    let lexer = Lexer::new(source.text(), index.dialect);
    let skin = library.compiled::<Skin>(index, found);
    if skin.defaulted {
        let error = Diagnostic::new(Code::BadSkin, "this skin ends in the middle of a pair")
            .note("the game draws every surface of the model black");
        return Some(error.at(source.at(found.declaration().name.span)));
    }
    let second = |pair: &SkinPair| match *pair {
        SkinPair::Model(second) | SkinPair::Remap { to: second, .. } => second,
    };
    let is_brace = |token: Token| token.kind == TokenKind::Punctuation && lexer.is(token, "}");
    let last = skin.pairs.last().filter(|pair| is_brace(second(pair)))?;

    // Pairs are written one to a line, so the first that spans two is the likely mistake.
    let mut pairs = skin.pairs.iter();
    let odd = pairs.find(|pair| second(pair).on_new_line).unwrap_or(last);
    let (expected, span) = match *odd {
        SkinPair::Model(path) => ("a model after `model`".to_owned(), path.span),
        SkinPair::Remap { from, to } => {
            let name = from.map_or_else(|| quote("*"), |from| quote(lexer.text(from)));
            (
                format!("a material to replace {name}"),
                from.unwrap_or(to).span,
            )
        }
    };
    let taken = quote(lexer.text(second(odd)));
    let error = Diagnostic::new(Code::BadSkin, format!("expected {expected}, found {taken}"))
        .note("the game reads a skin as pairs of words, and draws a name that it cannot find black")
        .hint("write each material with its replacement on one line");
    Some(error.at(source.at(span)))
}
