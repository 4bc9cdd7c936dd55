//! Reads the arguments that are image programs.

use super::{Adapter, Read, Stop, Wanted};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::image_program::{self, A_NUMBER, Reread, Tokens};
use crate::syntax::keywords::{Keyword, Level};
use crate::syntax::{Argument, Dialect, ImageKind, ImageStep, Lexer, Text, Token, TokenKind};

/// An image program that has been read.
struct ReadImage {
    text: Text,
    reread: Reread,
}

impl Adapter<'_> {
    fn read_image(&mut self, kind: ImageKind) -> Read<ReadImage> {
        if self.is_strict() && self.shortcut.is_none() {
            self.expect_image(kind)?;
        }
        let layout = match kind {
            ImageKind::Cube => self.keyword.and_then(|row| row.key.cube_layout()),
            _ => None,
        };
        let first = self
            .peek(layout.map_or(Wanted::Image, Wanted::CubeMap))?
            .span;
        // The reader borrows all of the adapter, so the tree lends it the buffer.
        let mut buffer = std::mem::take(&mut self.tree.text);
        let start = buffer.len();
        let read = image_program::read(self, &mut buffer, kind);
        let stored = Span::new(start, buffer.len());
        self.tree.text = buffer;
        let Ok(reread) = read else {
            return Err(self.fail_too_deep(first, "image program"));
        };
        let span = self.written(first.to(self.last));
        Ok(ReadImage {
            text: Text { stored, span },
            reread,
        })
    }

    fn emit_image(&mut self, text: Text) {
        self.emit_argument(Argument::Image(text), text.span);
    }

    pub fn image(&mut self, kind: ImageKind) -> Read<()> {
        let image = self.read_image(kind)?;
        self.emit_image(image.text);
        Ok(())
    }

    /// Reads what follows the unit of a `fragmentMap`, as `idMaterial::ParseFragmentMap` does.
    pub fn options_and_image(&mut self) -> Read<()> {
        let mut wanted = Wanted::Image;
        while let Some(token) = self.peek_on_line(wanted) {
            let Some(option) = self.try_choice(Level::MapOption, token) else {
                // Even after `cubeMap`, The Dark Mod's cube functions are not known here.
                return self.image(ImageKind::Flat);
            };
            wanted = option.key.cube_layout().map_or(wanted, Wanted::CubeMap);
        }
        let empty = self.tree.store(b"", self.written(self.last));
        self.emit_image(empty);
        Ok(())
    }

    /// Reads the image of a shortcut such as `diffusemap`, and closes its stage.
    pub fn shortcut_image(&mut self) -> Read<()> {
        let image = self.read_image(ImageKind::Flat)?;
        if image.reread == Reread::OtherTokens {
            return self.read_as_stage(image.text);
        }
        self.emit_image(image.text);
        self.close_stage(self.last);
        Ok(())
    }

    /// The engine pastes a shortcut's image into the text of a stage, and reads that. Whatever the
    /// image's text holds then counts as keywords of the stage.
    fn read_as_stage(&mut self, image: Text) -> Read<()> {
        let text = [b"map ", self.tree.text(image), b"\n}\n"].concat();
        let errors_before = self.tree.errors.len();
        let wanted_before = self.tree.wanted;
        let mut again = Adapter {
            lexer: Lexer::new(&text, self.dialect()),
            shortcut: Some(image.span),
            tree: self.tree,
            out: self.out,
            ahead: None,
            bad_token: None,
            ..*self
        };
        again.advance();
        let read = again.body();
        if read.is_err() && again.tree.errors.len() == errors_before {
            let error = Diagnostic::new(Code::BadArgument, "the text ends before the stage does");
            again.fail(image.span, error);
        }
        self.stage = None;
        self.tree.wanted = wanted_before;
        read.map_err(|_| Stop::Statement)
    }
}

impl<'a> Tokens<'a> for Adapter<'a> {
    fn lexer(&self) -> &Lexer<'a> {
        &self.lexer
    }

    fn dialect(&self) -> Dialect {
        self.tree.dialect
    }

    fn next_is(&self, word: &str) -> bool {
        self.is_ahead(word)
    }

    fn next_token(&mut self, wanted: Wanted) -> Option<Token> {
        self.take(wanted).ok()
    }

    fn step(&mut self, step: ImageStep) {
        if self.shortcut.is_none() {
            self.tree.image_steps.push(step);
        }
    }

    fn skipped(&mut self, token: Token, by: &'static Keyword, expected: &'static str) {
        // A quoted number reads as a number when the text is loaded.
        let is_quoted_number = expected == A_NUMBER && token.kind == TokenKind::String;
        if !is_quoted_number {
            self.skip(token, by, Some(expected));
        }
    }
}
