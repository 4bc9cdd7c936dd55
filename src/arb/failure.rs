//! A check that failed, before it is placed in its file.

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

/// A hint that names the choice that a word was probably meant to be.
pub(super) fn did_you_mean<'a>(
    word: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    closest(word, choices).map(|likely| format!("did you mean `{likely}`?"))
}
