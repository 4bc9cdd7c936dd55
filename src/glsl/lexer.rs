//! Cuts a shader into the preprocessor's tokens, line by line. Comments may hold any bytes.

use std::sync::Arc;

use logos::Logos;

use super::failure::{Checked, error_with_hint};
use crate::diagnostic::{Source, Span};
use crate::preprocess;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(utf8 = false)]
#[logos(skip br"[ \t\x0b\x0c]+|\\(\r\n|\r|\n)")]
pub(super) enum Kind {
    #[regex(b"[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(br"\.?[0-9]([A-Za-z0-9_.]|[eE][+-])*")]
    Number,
    #[regex(br"[-+*/%<>=!&|^]=|<<=?|>>=?|\+\+|--|&&|\|\||\^\^|##")]
    #[regex(br"[-+*/%<>=!&|^~?:;,.(){}\[\]#]")]
    Punctuation,
    #[regex(br"\r\n|\r|\n")]
    LineEnd,
    #[token(b"//")]
    LineComment,
    #[token(b"/*")]
    BlockComment,
    /// It is an error only if it reaches the parser.
    Invalid,
}

pub(super) type Token = preprocess::Token<Kind>;

impl preprocess::TokenKind for Kind {
    const WORD: Self = Self::Word;
    const NUMBER: Self = Self::Number;

    fn of(text: &str) -> Option<Self> {
        let mut lexer = Self::lexer(text.as_bytes());
        let kind = lexer.next()?.ok()?;
        let is_comment = matches!(kind, Self::LineComment | Self::BlockComment);
        (lexer.remainder().is_empty() && !is_comment).then_some(kind)
    }
}

/// A backslash at the end of a line carries the comment on to the next.
fn line_comment_length(rest: &[u8]) -> usize {
    let is_continued =
        |end: usize| rest[..end].ends_with(b"\\") || rest[..=end].ends_with(b"\\\r\n");
    let mut ends = memchr::memchr2_iter(b'\n', b'\r', rest);
    ends.find(|&end| !is_continued(end)).unwrap_or(rest.len())
}

/// The lines that have tokens.
pub(super) fn lines(source: &Arc<Source>) -> Checked<Vec<Vec<Token>>> {
    let mut lines = Vec::new();
    let mut line = Vec::new();
    let mut lexer = Kind::lexer(source.text());
    while let Some(kind) = lexer.next() {
        let span = Span::new(lexer.span().start, lexer.span().end);
        match kind.unwrap_or(Kind::Invalid) {
            Kind::LineEnd => lines.push(std::mem::take(&mut line)),
            Kind::LineComment => lexer.bump(line_comment_length(lexer.remainder())),
            Kind::BlockComment => match memchr::memmem::find(lexer.remainder(), b"*/") {
                Some(end) => lexer.bump(end + "*/".len()),
                None => {
                    let message = "this comment is never closed";
                    return Err(error_with_hint(source.at(span), message, "add `*/`"));
                }
            },
            kind => line.push(Token {
                kind,
                text: String::from_utf8_lossy(lexer.slice()).into(),
                span,
            }),
        }
    }
    lines.push(line);
    lines.retain(|line| !line.is_empty());
    Ok(lines)
}
