//! Reads a keyword's arguments by their shapes.

use super::{Adapter, Read, Stop, Wanted};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::syntax::image_program::{A_NUMBER, Mark};
use crate::syntax::keywords::{ArgumentRole, Keyword, Level, Shape};
use crate::syntax::{Argument, EngineValue, ImageKind, Token, TokenKind, is_numeric};

const RGB: usize = 3;
const RGBA: usize = 4;

impl Adapter<'_> {
    pub fn arguments(&mut self, keyword: &'static Keyword) -> Read<()> {
        self.keyword = Some(keyword);
        for &shape in keyword.shapes {
            self.argument(keyword, shape)?;
        }
        Ok(())
    }

    fn argument(&mut self, keyword: &'static Keyword, shape: Shape) -> Read<()> {
        match shape {
            Shape::Expr => self.expression()?,
            Shape::Comma => self.comma(keyword)?,
            Shape::MoreExprs => self.more_expressions(keyword)?,
            Shape::BindingOrExprs => self.binding_or_expressions(keyword)?,
            Shape::Image => self.image(ImageKind::Flat)?,
            Shape::Cube => self.image(ImageKind::Cube)?,
            Shape::Shortcut => self.shortcut_image()?,
            Shape::OptionsAndImage => self.options_and_image()?,
            Shape::Token(role) => self.any_token(role)?,
            Shape::OnLine(role) => match self.take_on_line(role.into()) {
                Some(token) => self.emit_token(token),
                None => self.emit_absent(),
            },
            Shape::NeededOnLine(role) => {
                let token = self.needed_on_line(keyword, role.into(), "a value")?;
                self.emit_token(token);
            }
            Shape::Rest => {
                while let Some(token) = self.take_on_line(Wanted::Other) {
                    self.emit_token(token);
                }
            }
            Shape::SkipRest => {
                while let Some(token) = self.take_on_line(Wanted::Other) {
                    self.skip(token, keyword, None);
                }
            }
            Shape::Loose => self.loose_number(keyword)?,
            Shape::LooseOnLine => match self.peek_on_line(Wanted::Other) {
                Some(_) => self.loose_number(keyword)?,
                None => self.emit_absent(),
            },
            Shape::MoreLoose => self.next_loose_number(keyword)?,
            Shape::GreyOrColor => self.grey_or_color(keyword)?,
            Shape::Color => self.color(keyword)?,
            Shape::Index(count) => self.index(keyword, count)?,
            Shape::Switch(word) => {
                self.switch(&[word]);
            }
            Shape::Switches(words) => while self.switch(words) {},
            Shape::Choice(level) => {
                let chosen = self.choice(level)?;
                self.arguments(chosen)?;
            }
            Shape::Blend => self.blend(keyword)?,
            Shape::Stencil => self.stencil(keyword)?,
        }
        Ok(())
    }

    /// Makes an argument of the token that was just taken.
    fn emit_token(&mut self, token: Token) {
        let text = self.store(token);
        let argument = match self.lexer.number(token) {
            Some(value) => Argument::Number(value, text),
            None => Argument::Word(text),
        };
        self.emit_argument(argument, token.span);
    }

    fn emit_absent(&mut self) {
        self.emit_argument(Argument::Absent, self.last);
    }

    /// Reports an argument that is wrong, and shows the keyword's example.
    pub fn bad_argument(&mut self, keyword: &Keyword, span: Span, message: &str) -> Stop {
        let error = Diagnostic::new(Code::BadArgument, message);
        self.fail(span, error.hint(keyword.example_hint()))
    }

    /// In a strict reading, refuses to take the start of the next statement for an argument.
    fn expect_own_token(&mut self, what: &str) -> Read<()> {
        if self.is_strict() && self.ahead.is_some_and(|token| self.starts_statement(token)) {
            return Err(self.missing_argument(Code::BadArgument, what));
        }
        Ok(())
    }

    fn any_token(&mut self, role: ArgumentRole) -> Read<()> {
        self.expect_own_token(match role {
            ArgumentRole::Table => "a table",
            _ => "a value",
        })?;
        let token = self.take(role.into())?;
        self.emit_token(token);
        Ok(())
    }

    fn needed_on_line(&mut self, keyword: &Keyword, wanted: Wanted, what: &str) -> Read<Token> {
        if let Some(token) = self.take_on_line(wanted) {
            return Ok(token);
        }
        if self.ahead.is_none() {
            return Err(Stop::Body);
        }
        let name = self.written_word();
        let message = format!("expected {what} after `{name}`, on the same line");
        Err(self.bad_argument(keyword, self.last, &message))
    }

    /// Takes the next token if it is one of `words`, and tells whether it was.
    fn switch(&mut self, words: &[&str]) -> bool {
        match self.ahead {
            Some(token) if self.is_one_of(token, words) => {
                self.advance();
                self.emit_token(token);
                true
            }
            _ => false,
        }
    }

    fn expected_comma(&self, found: Token) -> String {
        let name = self.written_word();
        let found = quote(self.lexer.text(found));
        format!("expected `,` before the next value of `{name}`, found {found}")
    }

    pub fn comma(&mut self, keyword: &Keyword) -> Read<()> {
        let token = self.peek(Wanted::Other)?;
        if self.eat(",") {
            return Ok(());
        }
        if token.on_new_line || self.is_brace(token) {
            let name = self.written_word();
            let message = format!("expected `,` and another value for `{name}`");
            return Err(self.bad_argument(keyword, self.last, &message));
        }
        let message = self.expected_comma(token);
        if token.kind == TokenKind::Punctuation && !self.lexer.is(token, "(") {
            return Err(self.bad_argument(keyword, token.span, &message));
        }
        let error = self.with_token_hints(token, Diagnostic::new(Code::BadArgument, message));
        if error.hints.is_empty() {
            Err(self.fail(self.last.end_point(), error.fix("add `,`", ",")))
        } else {
            Err(self.fail(token.span, error))
        }
    }

    /// Reads the rest of a vector, as `idMaterial::ParseVertexParm` does.
    fn more_expressions(&mut self, keyword: &'static Keyword) -> Read<()> {
        for _ in 1..RGBA {
            let before = self.last;
            let Some(token) = self.take_on_line(Wanted::Other) else {
                break;
            };
            if self.lexer.is(token, ",") {
                self.expression()?;
            } else if self.is_strict() && !self.is_one_of(token, &["{", "}", ";"]) {
                let error = Diagnostic::new(Code::BadArgument, self.expected_comma(token));
                return Err(self.fail(before.end_point(), error.fix("add `,`", ",")));
            } else {
                self.skip(token, keyword, Some("a comma"));
                break;
            }
        }
        Ok(())
    }

    fn binding_or_expressions(&mut self, keyword: &'static Keyword) -> Read<()> {
        let token = self.peek(Wanted::Word(Level::Term))?;
        if EngineValue::named(&self.lexer.text(token)).is_some() {
            self.advance();
            self.emit_token(token);
            return Ok(());
        }
        self.expression()?;
        self.more_expressions(keyword)
    }

    /// Reads a number as `idLexer::ParseFloat` does: any other token counts as 0.
    fn loose_number(&mut self, keyword: &'static Keyword) -> Read<()> {
        self.expect_own_token(A_NUMBER)?;
        let first = self.take(Wanted::Other)?;
        let is_negative = self.lexer.is_minus(first);
        let token = if is_negative {
            self.take(Wanted::Other)?
        } else {
            first
        };
        let number = self.lexer.number(token);
        if number.is_none() {
            self.skip(token, keyword, Some(A_NUMBER));
        }
        let magnitude = number.unwrap_or(0.0);
        let value = if is_negative { -magnitude } else { magnitude };
        let text = self.store(token);
        self.emit_argument(Argument::Number(value, text), first.span.to(token.span));
        Ok(())
    }

    fn next_loose_number(&mut self, keyword: &'static Keyword) -> Read<()> {
        if self.eat(",") {
            return self.loose_number(keyword);
        }
        self.emit_absent();
        Ok(())
    }

    /// Consumes any token where a mark should stand, and tells whether it was that mark.
    fn loose_mark(&mut self, keyword: &'static Keyword, mark: Mark) -> Read<bool> {
        let token = self.take(Wanted::Other)?;
        let is_mark = self.lexer.is(token, mark.text());
        if !is_mark {
            self.skip(token, keyword, Some(mark.quoted()));
        }
        Ok(is_mark)
    }

    /// Reads `( r g b a )` as `idLexer::Parse1DMatrix` does, which gives up if the `(` is wrong.
    fn color(&mut self, keyword: &'static Keyword) -> Read<()> {
        if self.loose_mark(keyword, Mark::Open)? {
            for _ in 0..RGBA {
                self.loose_number(keyword)?;
            }
            self.loose_mark(keyword, Mark::Close)?;
        } else {
            for _ in 0..RGBA {
                self.emit_absent();
            }
        }
        Ok(())
    }

    /// Reads `( r g b )`, or one number that becomes all three arguments.
    fn grey_or_color(&mut self, keyword: &'static Keyword) -> Read<()> {
        if !self.eat("(") {
            self.loose_number(keyword)?;
            let grey = self.out[self.out.len() - 1];
            self.out.extend([grey; RGB - 1]);
            return Ok(());
        }
        for _ in 0..RGB {
            self.loose_number(keyword)?;
        }
        let token = self.peek(Wanted::Other)?;
        if self.eat(")") {
            return Ok(());
        }
        let found = quote(self.lexer.text(token));
        let message = format!("expected `)` after a colour's three numbers, found {found}");
        Err(self.bad_argument(keyword, token.span, &message))
    }

    fn index(&mut self, keyword: &Keyword, count: u8) -> Read<()> {
        let token = self.needed_on_line(keyword, Wanted::Other, "a slot number")?;
        let text = self.lexer.text(token);
        let slot = self.lexer.number(token).unwrap_or(0.0).trunc();
        if !is_numeric(&text) || slot >= f32::from(count) {
            let message = format!(
                "expected a slot from 0 to {} after `{}`, found {}",
                count - 1,
                self.written_word(),
                quote(text)
            );
            return Err(self.bad_argument(keyword, token.span, &message));
        }
        let text = self.store(token);
        self.emit_argument(Argument::Number(slot, text), token.span);
        Ok(())
    }
}
