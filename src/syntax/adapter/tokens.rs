//! Takes tokens from the lexer, hands terminals to the grammar, and records errors.

use super::{Adapter, Read, Reading, Stop, Terminal, Wanted};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits;
use crate::syntax::keywords::{Keyword, Level};
use crate::syntax::{Argument, Dialect, Skipped, Text, Token};

impl<'a> Adapter<'a> {
    pub fn dialect(&self) -> Dialect {
        self.tree.dialect
    }

    pub fn is_strict(&self) -> bool {
        self.reading == Reading::Strict
    }

    /// Where a span of the text being read is in the file.
    pub fn written(&self, span: Span) -> Span {
        self.shortcut.unwrap_or(span)
    }

    /// The bytes of a span of the text being read, with any quotes.
    pub fn raw_text(&self, span: Span) -> &'a [u8] {
        self.lexer.source().get(span.range()).unwrap_or_default()
    }

    /// The first word of the statement being read, as it was written.
    pub fn written_word(&self) -> String {
        String::from_utf8_lossy(self.raw_text(self.word)).into_owned()
    }

    #[inline]
    pub fn advance(&mut self) {
        if let Some(token) = self.ahead {
            self.last = token.span;
        }
        self.ahead = match self.lexer.next() {
            Some(Ok(token)) => Some(token),
            Some(Err(bad)) => {
                self.bad_token = Some(bad);
                None
            }
            None => None,
        };
    }

    /// The next token, which must exist.
    #[inline]
    pub fn peek(&mut self, wanted: Wanted) -> Read<Token> {
        let Some(token) = self.ahead else {
            self.tree.wanted.get_or_insert(wanted);
            return Err(Stop::Body);
        };
        Ok(token)
    }

    #[inline]
    pub fn take(&mut self, wanted: Wanted) -> Read<Token> {
        let token = self.peek(wanted)?;
        self.advance();
        Ok(token)
    }

    /// The next token, if it is on this line.
    pub fn peek_on_line(&mut self, wanted: Wanted) -> Option<Token> {
        if self.ahead.is_none() && !self.lexer.on_new_line {
            self.tree.wanted.get_or_insert(wanted);
        }
        self.ahead.filter(|token| !token.on_new_line)
    }

    pub fn take_on_line(&mut self, wanted: Wanted) -> Option<Token> {
        let token = self.peek_on_line(wanted)?;
        self.advance();
        Some(token)
    }

    pub fn is_ahead(&self, word: &str) -> bool {
        self.ahead.is_some_and(|token| self.lexer.is(token, word))
    }

    /// Takes the next token if its text is `word`.
    pub fn eat(&mut self, word: &str) -> bool {
        let is_ahead = self.is_ahead(word);
        if is_ahead {
            self.advance();
        }
        is_ahead
    }

    pub fn is_one_of(&self, token: Token, words: &[&str]) -> bool {
        words.iter().any(|word| self.lexer.is(token, word))
    }

    pub fn is_brace(&self, token: Token) -> bool {
        matches!(*self.lexer.text(token), [b'{' | b'}'])
    }

    /// The row that a token selects at a level.
    #[inline]
    pub fn row(&self, level: Level, token: Token) -> Option<&'static Keyword> {
        level.find(&self.lexer.text(token), self.dialect())
    }

    /// Whether a token most likely starts the next statement, and so is no argument of this one.
    pub fn starts_statement(&self, token: Token) -> bool {
        let is_keyword = |level| self.row(level, token).is_some();
        self.is_brace(token)
            || (token.on_new_line && (is_keyword(Level::Stage) || is_keyword(Level::Material)))
    }

    #[inline]
    pub fn emit(&mut self, terminal: Terminal, span: Span) {
        let span = self.written(span);
        self.out.push((span.start, terminal, span.end));
    }

    #[inline]
    pub fn emit_argument(&mut self, argument: Argument, span: Span) {
        self.emit(Terminal::Argument(argument), span);
    }

    /// Copies a token's text into the tree.
    pub fn store(&mut self, token: Token) -> Text {
        let span = self.written(token.span);
        self.tree.store(&self.lexer.text(token), span)
    }

    /// Records that the engine consumes a token and ignores it.
    pub fn skip(&mut self, token: Token, by: &'static Keyword, expected: Option<&'static str>) {
        // A shortcut's tokens were recorded when they were first read.
        if self.shortcut.is_none() {
            let span = token.span;
            self.tree.skipped.push(Skipped { span, by, expected });
        }
    }

    /// Records an error that has been repaired, so that reading goes on.
    pub fn report(&mut self, span: Span, error: Diagnostic) -> Read<()> {
        match self.fail(span, error) {
            Stop::Statement => Ok(()),
            Stop::Body => Err(Stop::Body),
        }
    }

    /// Records an error, and gives the statement up.
    pub fn fail(&mut self, span: Span, mut error: Diagnostic) -> Stop {
        if self.shortcut.is_some() {
            error = error_in_shortcut(&error);
        }
        let place = self.source.at(self.written(span));
        self.tree.errors.push(error.at(place));
        if self.tree.errors.len() < limits::ERRORS && self.shortcut.is_none() {
            Stop::Statement
        } else {
            Stop::Body
        }
    }

    /// Records that something is nested too deeply, and gives the body up.
    pub fn fail_too_deep(&mut self, span: Span, what: &str) -> Stop {
        let message = format!("this {what} is nested more than {} deep", limits::NESTING);
        self.fail(span, Diagnostic::new(Code::OverLimit, message));
        Stop::Body
    }
}

/// What to tell the author of an error in text that only the engine wrote.
fn error_in_shortcut(error: &Diagnostic) -> Diagnostic {
    let message = "this image's name is not one word, and quotes do not make it one";
    let cause = &error.message;
    Diagnostic::new(Code::BadArgument, message)
        .note(format!(
            "the engine removes the quotes and reads the name again: {cause}"
        ))
        .hint("rename the file, with only letters, digits and underscores")
}
