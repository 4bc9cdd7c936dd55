//! Words the errors that many kinds of argument share, and finds their likely cause.

use super::{Adapter, Stop};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::syntax::keywords::Level;
use crate::syntax::{BadToken, Dialect, Dialects, LexError, Token, TokenKind};

fn is_inside_name(span: Span, text: &[u8]) -> bool {
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_/.".contains(byte);
    before.last().is_some_and(is_in_name) && after.first().is_some_and(is_in_name)
}

/// The error, not yet placed, for a bad token in `text`.
pub(crate) fn lexical_error(bad: BadToken, text: &[u8]) -> Diagnostic {
    let found = quote(&text[bad.span.range()]);
    let error = |message: &str| Diagnostic::new(Code::BadToken, message);
    match bad.error {
        LexError::BadByte => {
            let error = error(&format!("unexpected {found} outside a string or comment"));
            if is_inside_name(bad.span, text) {
                // Without it, the name would be that of another file.
                error.hint("remove it; if it is part of a file's name, rename the file too")
            } else {
                error.fix("remove it", "")
            }
        }
        LexError::TwoDots => error(&format!("the number {found} has more than one dot"))
            .hint("remove a dot, or add the missing comma"),
        LexError::OpenString => error("unterminated string")
            .hint("add the closing quote on this line, or remove this one"),
        LexError::NothingToJoin => {
            error("expected a string after the backslash").hint("remove the backslash")
        }
    }
}

/// The error for a word that is `what` only in the dialects `owners`, unless there are none.
pub(crate) fn foreign_keyword(
    word: &[u8],
    what: &str,
    dialect: Dialect,
    owners: Dialects,
) -> Option<Diagnostic> {
    let first = owners.iter().next()?;
    let message = format!("{} is not {what} in {}", quote(word), dialect.title());
    let hint = format!("remove it, or if that is your game, use `--dialect {first}`");
    let error = Diagnostic::new(Code::ForeignKeyword, message);
    Some(error.note(format!("it belongs to {owners}")).hint(hint))
}

impl Adapter<'_> {
    /// The error for a word that none of `levels` knows: another dialect's, or perhaps misspelt. It
    /// names the first level.
    pub fn unknown_word(&self, levels: &[Level], word: &[u8], code: Code) -> Diagnostic {
        let level = levels[0];
        let dialect = self.dialect();
        let found = quote(word);
        for owners in levels.iter().map(|level| level.dialects_with(word)) {
            if let Some(error) = foreign_keyword(word, &level.with_article(), dialect, owners) {
                return error;
            }
        }
        let message = if code == Code::UnknownKeyword {
            format!("unknown {level} {found}")
        } else if level == Level::Term {
            format!("expected a value, found {found}")
        } else {
            format!("expected {}, found {found}", level.with_article())
        };
        let likely = levels.iter().find_map(|level| level.suggest(word, dialect));
        Diagnostic::new(code, message).suggest(likely)
    }

    /// Reports an argument that is not there, at the last token taken.
    pub fn missing_argument(&mut self, code: Code, what: &str) -> Stop {
        let last = quote(self.raw_text(self.last));
        let mut error = Diagnostic::new(code, format!("expected {what} after {last}"));
        if let Some(keyword) = self.keyword {
            error = error.hint(keyword.example_hint());
        }
        self.fail(self.last, error)
    }

    /// Adds what the lexer's quirks may have to do with an unexpected token.
    pub fn with_token_hints(&self, token: Token, error: Diagnostic) -> Diagnostic {
        let text = self.lexer.text(token);
        let before = &self.lexer.source()[..token.span.start as usize];
        let byte_before = before.last().copied().unwrap_or(b' ');
        let is_name = token.kind == TokenKind::Name;
        let mut comments = self.lexer.block_comments.iter();
        let follows_comment = self.dialect().rules().skips_byte_after_comment
            && comments.any(|comment| comment.end == token.span.start);

        if follows_comment && byte_before > b' ' {
            error.hint("the engine skips the character after `*/`; put a space there")
        } else if is_name && let Some(at) = memchr::memmem::find(&text, b"//") {
            let (name, comment) = text.split_at(at);
            let spaced = [name, b" ", comment].concat();
            let advice = "`//` starts a comment only after a space";
            error.fix(advice, String::from_utf8_lossy(&spaced))
        } else if is_name && self.looks_like_division(&text) {
            let spaced = String::from_utf8_lossy(&text).replace('/', " / ");
            let advice =
                "put spaces around `/`, which otherwise joins what touches it into one name";
            error.fix(advice, spaced.trim_end())
        } else if is_name && byte_before.is_ascii_digit() {
            error.hint(
                "a number ends before this: an exponent is a lower-case `e`, and only a number \
                 with a dot may end in `f`",
            )
        } else if *text == *b"-" && byte_before.is_ascii_alphanumeric() {
            error.hint("a name cannot hold `-`, even in quotes; rename the file")
        } else if *text == *b"--" {
            error.fix("put a space between the two minus signs", "- -")
        } else {
            error
        }
    }

    /// Whether a name is more likely `time/2` or `/2` than a path.
    fn looks_like_division(&self, name: &[u8]) -> bool {
        match memchr::memchr(b'/', name) {
            Some(0) => name.len() > 1,
            Some(slash) => Level::Term.find(&name[..slash], self.dialect()).is_some(),
            None => false,
        }
    }

    /// Whether a span is a comma with a digit on each side.
    pub fn is_decimal_comma(&self, span: Span) -> bool {
        let around = Span {
            start: span.start.saturating_sub(1),
            end: span.end + 1,
        };
        matches!(self.raw_text(around), [b'0'..=b'9', b',', b'0'..=b'9'])
    }
}
