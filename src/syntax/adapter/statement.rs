//! Reads the stages and statements of a body, as `idMaterial::ParseMaterial` and `ParseStage` do.

use super::{Adapter, Read, Stop, Terminal, Wanted};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::Token;
use crate::syntax::keywords::{Keyword, Level, Shape};

impl Adapter<'_> {
    pub fn open_stage(&mut self, span: Span) {
        self.stage = Some(span);
        self.emit(Terminal::OpenStage, span);
    }

    /// Closes the stage, if one is open.
    pub fn close_stage(&mut self, span: Span) {
        if self.stage.take().is_some() {
            self.emit(Terminal::CloseStage, span);
        }
    }

    /// Reads to the end of the material, or of a shortcut's stage. `Err` if the text ends first.
    pub fn body(&mut self) -> Read<()> {
        loop {
            let level = match self.stage {
                Some(_) => Level::Stage,
                None => Level::Material,
            };
            let before = self.last;
            let token = self.take(Wanted::Word(level))?;
            let word = self.lexer.text(token);
            match (&*word, self.stage) {
                (b"}", None) => return Ok(()),
                (b"}", Some(_)) => {
                    self.close_stage(token.span);
                    if self.shortcut.is_some() {
                        return Ok(());
                    }
                }
                (b"{", None) => self.open_stage(token.span),
                _ => {
                    let read = match level.find(&word, self.dialect()) {
                        Some(keyword) => self.statement(keyword, token),
                        None => self.unknown_keyword(level, token, before),
                    };
                    match read {
                        Ok(()) => {}
                        Err(Stop::Statement) => self.skip_statement(),
                        Err(Stop::Body) => return Err(Stop::Body),
                    }
                }
            }
        }
    }

    /// Reads a keyword's arguments. If they have an error, the statement is left out.
    pub fn statement(&mut self, keyword: &'static Keyword, word: Token) -> Read<()> {
        let terminals_before = self.out.len();
        let stage_before = self.stage;
        if matches!(keyword.shapes, [Shape::Shortcut]) {
            self.open_stage(word.span);
        }
        self.emit(Terminal::Keyword(keyword), word.span);
        self.word = word.span;
        if self.is_strict() && self.eat("=") {
            let message = format!("unexpected `=` after `{}`", self.written_word());
            let error = Diagnostic::new(Code::BadArgument, message).fix("remove it", "");
            self.report(self.last, error)?;
        }
        let read = self.arguments(keyword);
        if read.is_ok() {
            self.statement_end = self.last.end;
        } else {
            self.out.truncate(terminals_before);
            self.stage = stage_before;
        }
        read
    }

    /// Skips what is left of a statement with an error in it.
    fn skip_statement(&mut self) {
        while let Some(token) = self.ahead
            && !token.on_new_line
            && !self.is_brace(token)
        {
            self.advance();
        }
    }
}
