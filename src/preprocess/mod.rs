//! The part of C's preprocessor that GLSL and GUIs share: macros and conditionals. It knows no
//! files, and each [`Language`] cuts its own text into tokens.

mod conditionals;
mod macros;

use std::rc::Rc;

pub(crate) use conditionals::Directives;

use crate::diagnostic::{Code, Diagnostic, Place, Span};

pub(crate) type Checked<T> = Result<T, Box<Diagnostic>>;

/// The kinds of token of one language.
pub(crate) trait TokenKind: Copy + PartialEq {
    const WORD: Self;
    const NUMBER: Self;

    /// The kind of a text that is just one token.
    fn of(text: &str) -> Option<Self>;
}

#[derive(Clone, Debug)]
pub(crate) struct Token<K> {
    pub kind: K,
    pub text: Rc<str>,
    /// For a token of a macro's body, this is where the macro is used.
    pub span: Span,
}

impl<K: TokenKind> Token<K> {
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn is_word(&self) -> bool {
        self.kind == K::WORD
    }

    pub fn number(value: impl ToString, span: Span) -> Self {
        Self {
            kind: K::NUMBER,
            text: value.to_string().into(),
            span,
        }
    }
}

/// Whose rules for macros a language follows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MacroRules {
    Glsl,
    /// Those of `idParser`: a macro may be defined anew, `#` quotes an argument, and arguments are
    /// expanded before they are split at commas.
    Engine,
}

/// What differs between the languages that are preprocessed.
pub(crate) trait Language: Copy {
    type Kind: TokenKind;

    const RULES: MacroRules;
    /// What one text is called in a message, such as "shader".
    const NOUN: &'static str;
    /// The code of its errors.
    const ERROR: Code;
    /// The most bytes that all its macros may give.
    const MACRO_BYTES: usize;
    /// The most macros within macros, and likewise parameters of one.
    const NESTING: usize;

    fn place(self, span: Span) -> Place;

    /// The value of a condition whose macros have been expanded.
    fn integer(self, tokens: &[Token<Self::Kind>]) -> Option<i32>;

    fn error(self, span: Span, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::new(Self::ERROR, message).at(self.place(span)))
    }

    fn over_limit(self, span: Span, limit: usize, what: &str) -> Box<Diagnostic> {
        let message = format!("a {} can have at most {limit} {what}", Self::NOUN);
        Box::new(Diagnostic::new(Code::OverLimit, message).at(self.place(span)))
    }
}
