//! A check that failed, before it is placed in its file.

use super::syntax::Word;
use crate::diagnostic::{Code, Diagnostic, Span, closest};

pub(super) struct Failure {
    pub span: Span,
    pub diagnostic: Box<Diagnostic>,
    /// Whether it only follows from an earlier failure, so that it is not reported.
    pub is_consequence: bool,
}

pub(super) type Checked<T> = Result<T, Failure>;

impl Failure {
    fn of(span: Span, diagnostic: Diagnostic) -> Self {
        Self {
            span,
            diagnostic: Box::new(diagnostic),
            is_consequence: false,
        }
    }

    pub fn new(span: Span, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::of(span, Diagnostic::new(Code::BadProgram, message).hint(hint))
    }

    /// For a word that is probably meant to be one of `choices`. If it is not, `hint` is given.
    pub fn misspelt<'a>(
        word: Word<'_>,
        message: String,
        choices: impl IntoIterator<Item = &'a str>,
        hint: impl Into<String>,
    ) -> Self {
        let error = Diagnostic::new(Code::BadProgram, message);
        let error = match closest(word.text, choices) {
            Some(likely) => error.suggest(Some(likely)),
            None => error.hint(hint),
        };
        Self::of(word.span, error)
    }

    /// For a mistake that `replacement` repairs.
    pub fn fixed(span: Span, message: String, advice: &str, replacement: String) -> Self {
        let error = Diagnostic::new(Code::BadProgram, message);
        Self::of(span, error.fix(advice, replacement))
    }

    pub fn over_limit(span: Span, what: &str, limit: usize) -> Self {
        let message = format!("a program can have at most {limit} {what}");
        Self::of(span, Diagnostic::new(Code::OverLimit, message))
    }
}

pub(super) fn fail<T>(
    span: Span,
    message: impl Into<String>,
    hint: impl Into<String>,
) -> Checked<T> {
    Err(Failure::new(span, message, hint))
}
