//! Reads the tokens of a flat declaration, such as a table or a skin, one at a time.
//!
//! As in the engine's `idLexer`, a token that is not the expected one is consumed all the same. A
//! lexical error ends the text; the cut has already reported it.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::{Dialect, Lexer, Token};
use crate::diagnostic::{Code, Diagnostic, Source, Span, quote};

/// A place in a declaration's body. As an iterator, it gives the tokens that are left.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    lexer: Lexer<'a>,
    ahead: Option<Token>,
    body: Span,
}

/// A token that is not what was expected, or the end of the text in its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unexpected {
    /// What should have stood there, such as `a number`.
    pub expected: Cow<'static, str>,
    /// The text of the token, or `None` at the end of the text.
    pub found: Option<Vec<u8>>,
    /// The token, or the last byte of the text.
    pub span: Span,
}

impl fmt::Display for Unexpected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.found {
            Some(text) => write!(f, "expected {}, found {}", self.expected, quote(text)),
            None => write!(f, "expected {}, found the end of the text", self.expected),
        }
    }
}

impl std::error::Error for Unexpected {}

impl Unexpected {
    /// The finding for it, in the file that it was read from.
    pub fn report(&self, code: Code, source: &Arc<Source>) -> Diagnostic {
        let place = source.at(self.span);
        let mut message = self.to_string();
        if memchr::memmem::find(place.text(), "\u{a0}".as_bytes()).is_some() {
            message += ", which holds a no-break space";
        }
        Diagnostic::new(code, message).at(place)
    }
}

impl<'a> Cursor<'a> {
    /// Reads the part of `text` in `body`.
    pub fn new(text: &'a [u8], body: Span, dialect: Dialect) -> Self {
        let mut lexer = Lexer::within(text, body, dialect);
        let ahead = lexer.next_token();
        Self { lexer, ahead, body }
    }

    /// A token's text, without quotes or suffix.
    pub fn text(&self, token: Token) -> Cow<'a, [u8]> {
        self.lexer.text(token)
    }

    /// Whether a token's text is `word`, ignoring ASCII case.
    pub fn is(&self, token: Token, word: &str) -> bool {
        self.lexer.is(token, word)
    }

    /// The last byte of the body, which is its closing brace if it has one.
    pub fn end(&self) -> Span {
        Span {
            start: self.body.end.saturating_sub(1),
            end: self.body.end,
        }
    }

    /// The next token, without taking it.
    pub fn peek(&self) -> Option<Token> {
        self.ahead
    }

    /// Takes the next token if it is `word`.
    pub fn eat(&mut self, word: &str) -> bool {
        self.next_if(|lexer, token| lexer.is(token, word)).is_some()
    }

    /// Takes the next token if it is a minus sign that is not in quotes.
    pub fn eat_minus(&mut self) -> bool {
        self.next_if(Lexer::is_minus).is_some()
    }

    /// Takes the next token if it is on this line.
    pub fn next_on_line(&mut self) -> Option<Token> {
        self.next_if(|_, token| !token.on_new_line)
    }

    /// Takes the next token of a block. Its closing `}` is taken too, and gives `None`.
    pub fn next_in_block(&mut self) -> Option<Token> {
        if self.eat("}") { None } else { self.next() }
    }

    /// Takes the next token, whatever it is. `expected` says what it is for.
    pub fn word(&mut self, expected: &'static str) -> Result<Token, Unexpected> {
        self.next().ok_or_else(|| self.unexpected(expected, None))
    }

    /// Takes the next token, which has to be `word`.
    pub fn expect(&mut self, word: &str) -> Result<Token, Unexpected> {
        match self.next() {
            Some(token) if self.is(token, word) => Ok(token),
            found => Err(self.unexpected(format!("`{word}`"), found)),
        }
    }

    /// Takes the next token, which has to be a number that is not in quotes.
    pub fn unsigned_number(&mut self) -> Result<f32, Unexpected> {
        let found = self.next();
        let value = found.and_then(|token| self.lexer.number(token));
        value.ok_or_else(|| self.unexpected("a number", found))
    }

    /// Takes a number, after an optional minus sign.
    pub fn number(&mut self) -> Result<f32, Unexpected> {
        let is_negative = self.eat_minus();
        let value = self.unsigned_number()?;
        Ok(if is_negative { -value } else { value })
    }

    /// The error for finding a token, or the end of the text, where `expected` should stand.
    pub fn unexpected(
        &self,
        expected: impl Into<Cow<'static, str>>,
        found: Option<Token>,
    ) -> Unexpected {
        Unexpected {
            expected: expected.into(),
            found: found.map(|token| self.text(token).into_owned()),
            span: found.map_or(self.end(), |token| token.span),
        }
    }

    fn next_if(&mut self, fits: impl FnOnce(&Lexer<'a>, Token) -> bool) -> Option<Token> {
        if fits(&self.lexer, self.ahead?) {
            self.next()
        } else {
            None
        }
    }
}

impl Iterator for Cursor<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let token = self.ahead?;
        self.ahead = self.lexer.next_token();
        Some(token)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Origin;

    fn cursor(text: &str) -> Cursor<'_> {
        Cursor::new(text.as_bytes(), Span::new(0, text.len()), Dialect::Doom3)
    }

    #[test]
    fn a_wrong_token_is_named_and_consumed() {
        let mut cursor = cursor("\"5\" - 2 ]");
        let error = cursor.number().unwrap_err();
        assert_eq!(error.to_string(), "expected a number, found `5`");
        assert_eq!(error.span, Span::new(0, 3));
        assert_eq!(cursor.number(), Ok(-2.0));
        let error = cursor.expect(")").unwrap_err();
        assert_eq!(error.to_string(), "expected `)`, found `]`");
        assert_eq!(cursor.peek(), None);
    }

    #[test]
    fn the_end_of_the_text_is_reported_at_its_last_byte() {
        let source = Source::new(Origin::named("a.def"), "mesh");
        let mut cursor = cursor("mesh");
        assert!(cursor.eat("MESH"));
        let error = cursor.word("a file").unwrap_err();
        assert_eq!(
            error.report(Code::BadArgument, &source).to_string(),
            "a.def:1:4: error[bad-argument]: expected a file, found the end of the text"
        );
    }

    #[test]
    fn the_rest_of_a_line_takes_braces_too() {
        let mut cursor = cursor("cone 20 }\nnext } after");
        assert_eq!(std::iter::from_fn(|| cursor.next_on_line()).count(), 3);
        assert!(cursor.next_in_block().is_some());
        assert_eq!(cursor.next_in_block(), None);
        assert!(cursor.eat("after"));
    }

    #[test]
    fn a_lexical_error_ends_the_text() {
        assert_eq!(cursor("a 1.2.3 b").count(), 1);
    }
}
