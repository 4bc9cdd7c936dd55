//! Reads a keyword's arguments by their shapes.

use super::adapter::{Adapter, Read, Stop, Tok, Wanted};
use super::image_program::{self, Tokens};
use super::keywords::{ArgumentRole, Key, Keyword, Level, Shape};
use super::{Argument, Dialect, Dialects, Lexer, Skipped, Token, TokenKind, errors};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::limits;

/// The engine values that Quake 4's `shaderParm` can name, by the start of their names.
const SHADER_BINDINGS: [&str; 16] = [
    "viewOrigin",
    "lightOrigin",
    "colorModulate",
    "colorAdd",
    "diffuseColor",
    "specularColor",
    "lightFalloff_",
    "lightProject_",
    "bumpMatrix_",
    "diffuseMatrix_",
    "specularMatrix_",
    "colorMatrix",
    "projectionMatrix",
    "modelRow",
    "globalEye",
    "gaussianSample",
];

impl<'a> Adapter<'a> {
    pub fn arguments(&mut self, keyword: &'static Keyword) -> Read<()> {
        self.keyword = Some(keyword);
        keyword
            .shapes
            .iter()
            .try_for_each(|&shape| self.argument(keyword, shape))
    }

    fn argument(&mut self, keyword: &'static Keyword, shape: Shape) -> Read<()> {
        match shape {
            Shape::Expr => self.expression()?,
            Shape::Comma => self.comma(keyword)?,
            Shape::MoreExprs => self.more_expressions(keyword)?,
            Shape::BindingOrExprs => self.binding_or_expressions(keyword)?,
            Shape::Image | Shape::Cube => drop(self.image(shape == Shape::Cube)?),
            Shape::Shortcut => self.shortcut_image()?,
            Shape::OptionsAndImage => self.options_and_image()?,
            Shape::Token(role) => {
                self.expect_own_token(match role {
                    ArgumentRole::Table => "a table",
                    _ => "a value",
                })?;
                let token = self.take(role.into())?;
                self.word(Some(token));
            }
            Shape::OnLine(role) => {
                let token = self.take_on_line(role.into());
                self.word(token);
            }
            Shape::NeededOnLine(role) => {
                let token = self.needed_on_line(keyword, role.into(), "a value")?;
                self.word(Some(token));
            }
            Shape::Rest | Shape::SkipRest => {
                while let Some(token) = self.take_on_line(Wanted::Other) {
                    if shape == Shape::Rest {
                        self.word(Some(token))
                    } else {
                        self.skip(token, keyword, "")
                    }
                }
            }
            Shape::LooseOnLine if self.peek_on_line(Wanted::Other).is_none() => self.word(None),
            Shape::MoreLoose if !self.eat(",") => self.word(None),
            Shape::Loose | Shape::LooseOnLine | Shape::MoreLoose => self.loose(keyword)?,
            Shape::GreyOrColor => self.grey_or_color(keyword)?,
            Shape::Color => self.color(keyword)?,
            Shape::Index(count) => self.index(keyword, count)?,
            Shape::Switches(words) => {
                // Doom 3 takes one switch; a second `loop` is the file's name.
                for _ in 0..if words.len() == 1 { 1 } else { usize::MAX } {
                    let Some(token) = self
                        .ahead
                        .filter(|&token| words.iter().any(|word| self.lexer.is(token, word)))
                    else {
                        break;
                    };
                    self.advance();
                    self.word(Some(token));
                }
            }
            Shape::Choice(level) => {
                let chosen = self.choice(level)?;
                self.arguments(chosen)?;
            }
            Shape::Blend => self.blend(keyword)?,
            Shape::Stencil => self.stencil(keyword)?,
        }
        Ok(())
    }

    /// In a strict reading, refuses to take the start of the next statement for an argument.
    fn expect_own_token(&mut self, what: &str) -> Read<()> {
        if self.is_strict && self.ahead.is_some_and(|token| self.starts_statement(token)) {
            return Err(self.fail(
                self.last,
                errors::missing_argument(self, Code::BadArgument, what),
            ));
        }
        Ok(())
    }

    fn word(&mut self, token: Option<Token>) {
        let argument = token.map_or(Argument::Absent, |token| {
            match (self.lexer.number(token), self.store(token)) {
                (Some(value), text) => Argument::Number(value, text),
                (None, text) => Argument::Word(text),
            }
        });
        self.emit(Tok::Argument(argument), self.last);
    }

    fn skip(&mut self, token: Token, by: &'static Keyword, due: &'static str) {
        if self.shortcut.is_none() {
            self.tree.skipped.push(Skipped {
                span: token.span,
                by,
                due,
            });
        }
    }

    fn bad_argument(&mut self, keyword: &Keyword, span: Span, message: String) -> Stop {
        self.fail(
            span,
            Diagnostic::new(Code::BadArgument, message)
                .hint(format!("write it like `{}`", keyword.example())),
        )
    }

    fn needed_on_line(&mut self, keyword: &Keyword, wanted: Wanted, what: &str) -> Read<Token> {
        match self.take_on_line(wanted) {
            Some(token) => Ok(token),
            None if self.ahead.is_none() => Err(Stop::Body),
            None => Err(self.bad_argument(
                keyword,
                self.last,
                format!(
                    "expected {what} after `{}`, on the same line",
                    self.written_word()
                ),
            )),
        }
    }

    fn comma(&mut self, keyword: &Keyword) -> Read<()> {
        let token = self.peek(Wanted::Other)?;
        if self.eat(",") {
            return Ok(());
        }
        let name = self.written_word();
        if token.on_new_line || self.is_brace(token) {
            return Err(self.bad_argument(
                keyword,
                self.last,
                format!("expected `,` and another value for `{name}`"),
            ));
        }
        let message = format!(
            "expected `,` before the next value of `{name}`, found {}",
            quote(self.lexer.text(token))
        );
        if token.kind == TokenKind::Punctuation && !self.lexer.is(token, "(") {
            return Err(self.bad_argument(keyword, token.span, message));
        }
        let error =
            errors::with_token_hints(self, token, Diagnostic::new(Code::BadArgument, message));
        Err(if error.hints.is_empty() {
            self.fail(self.last.end_point(), error.fix("add `,`", ","))
        } else {
            self.fail(token.span, error)
        })
    }

    fn more_expressions(&mut self, keyword: &'static Keyword) -> Read<()> {
        for _ in 0..3 {
            let before = self.last;
            match self.take_on_line(Wanted::Other) {
                Some(token) if self.lexer.is(token, ",") => self.expression()?,
                Some(token)
                    if self.is_strict && !self.is_brace(token) && !self.lexer.is(token, ";") =>
                {
                    let message = format!(
                        "expected `,` before the next value of `{}`, found {}",
                        self.written_word(),
                        quote(self.lexer.text(token))
                    );
                    return Err(self.fail(
                        before.end_point(),
                        Diagnostic::new(Code::BadArgument, message).fix("add `,`", ","),
                    ));
                }
                Some(token) => {
                    self.skip(token, keyword, "a comma");
                    return Ok(());
                }
                None => break,
            }
        }
        Ok(())
    }

    fn binding_or_expressions(&mut self, keyword: &'static Keyword) -> Read<()> {
        let token = self.peek(Wanted::Word(Level::Term))?;
        let text = self.lexer.text(token);
        if SHADER_BINDINGS.iter().any(|name| {
            text.get(..name.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
        }) {
            self.advance();
            self.word(Some(token));
            return Ok(());
        }
        self.expression()?;
        self.more_expressions(keyword)
    }

    fn loose(&mut self, keyword: &'static Keyword) -> Read<()> {
        self.expect_own_token("a number")?;
        let first = self.take(Wanted::Other)?;
        let negative = self.lexer.is_minus(first);
        let token = if negative {
            self.take(Wanted::Other)?
        } else {
            first
        };
        let value = self.lexer.number(token).unwrap_or_else(|| {
            self.skip(token, keyword, "a number");
            0.0
        });
        let text = self.store(token);
        self.emit(
            Tok::Argument(Argument::Number(
                if negative { -value } else { value },
                text,
            )),
            first.span.to(token.span),
        );
        Ok(())
    }

    /// Consumes any token where `due` should stand, and tells whether it was the right one.
    fn lenient(&mut self, keyword: &'static Keyword, word: &str, due: &'static str) -> Read<bool> {
        let token = self.take(Wanted::Other)?;
        let right = self.lexer.is(token, word);
        if !right {
            self.skip(token, keyword, due);
        }
        Ok(right)
    }

    fn color(&mut self, keyword: &'static Keyword) -> Read<()> {
        if self.lenient(keyword, "(", "`(`")? {
            (0..4).try_for_each(|_| self.loose(keyword))?;
            self.lenient(keyword, ")", "`)`")?;
        } else {
            (0..4).for_each(|_| self.word(None));
        }
        Ok(())
    }

    fn grey_or_color(&mut self, keyword: &'static Keyword) -> Read<()> {
        if !self.eat("(") {
            self.loose(keyword)?;
            let grey = self.out.len() - 1..;
            (0..2).for_each(|_| self.out.extend_from_within(grey.start..=grey.start));
            return Ok(());
        }
        (0..3).try_for_each(|_| self.loose(keyword))?;
        let token = self.peek(Wanted::Other)?;
        if self.eat(")") {
            Ok(())
        } else {
            Err(self.bad_argument(
                keyword,
                token.span,
                format!(
                    "expected `)` after a colour's three numbers, found {}",
                    quote(self.lexer.text(token))
                ),
            ))
        }
    }

    fn index(&mut self, keyword: &Keyword, count: u8) -> Read<()> {
        let token = self.needed_on_line(keyword, Wanted::Other, "a slot number")?;
        let text = self.lexer.text(token);
        let digits = text.strip_prefix(b"-").unwrap_or(&text);
        let numeric = digits
            .splitn(2, |&byte| byte == b'.')
            .flatten()
            .all(u8::is_ascii_digit);
        let slot = self.lexer.number(token).unwrap_or(0.0).trunc();
        if !numeric || slot >= f32::from(count) {
            let message = format!(
                "expected a slot from 0 to {} after `{}`, found {}",
                count - 1,
                self.written_word(),
                quote(text)
            );
            return Err(self.bad_argument(keyword, token.span, message));
        }
        let text = self.store(token);
        self.emit(Tok::Argument(Argument::Number(slot, text)), token.span);
        Ok(())
    }

    /// Takes the next token if it is a word of `level`.
    fn try_choice(&mut self, level: Level, token: Token) -> Option<&'static Keyword> {
        let chosen = level.find(&self.lexer.text(token), self.dialect())?;
        self.advance();
        self.emit(
            Tok::Argument(Argument::Keyword(chosen, self.written(token.span))),
            token.span,
        );
        Some(chosen)
    }

    fn choice(&mut self, level: Level) -> Read<&'static Keyword> {
        let token = self.peek(Wanted::Word(level))?;
        self.try_choice(level, token)
            .ok_or_else(|| errors::unknown_argument(self, &[level], token))
    }

    fn blend(&mut self, keyword: &'static Keyword) -> Read<()> {
        let token = self.peek(Wanted::Word(Level::Blend))?;
        if self.try_choice(Level::Blend, token).is_some() {
            return Ok(());
        }
        let Some(source) = self.try_choice(Level::Factor, token) else {
            return Err(errors::unknown_argument(
                self,
                &[Level::Blend, Level::Factor],
                token,
            ));
        };
        self.check_side(source, true)?;
        self.comma(keyword)?;
        let destination = self.choice(Level::Factor)?;
        self.check_side(destination, false)
    }

    fn check_side(&mut self, factor: &Keyword, is_source: bool) -> Read<()> {
        let Key::Factor(_, source, destination) = factor.key else {
            return Ok(());
        };
        if Dialects(if is_source { source } else { destination }).contains(self.dialect()) {
            return Ok(());
        }
        let (side, other) = if is_source {
            ("first", "second")
        } else {
            ("second", "first")
        };
        let error = Diagnostic::new(
            Code::BadArgument,
            format!("`{}` cannot be the {side} blend factor", factor.name()),
        );
        Err(self.fail(
            self.last,
            error.hint(format!(
                "{} takes it only as the {other}",
                self.dialect().title()
            )),
        ))
    }

    fn stencil(&mut self, keyword: &'static Keyword) -> Read<()> {
        const COMPARISONS: &[&str] = &[
            "Greater", "GEqual", "Less", "LEqual", "Equal", "NotEqual", "Always", "Never",
        ];
        const ACTIONS: &[&str] = &[
            "Keep", "Zero", "Replace", "IncrSat", "DecrSat", "Invert", "IncrWrap", "DecrWrap",
        ];
        if !self.eat("{") {
            return Err(self.bad_argument(
                keyword,
                self.last,
                "expected `{` after `stencil`".into(),
            ));
        }
        while !self.eat("}") {
            let (setting, value) = (self.take(Wanted::Other)?, self.peek(Wanted::Other)?);
            let among = |token, words: &[&str]| words.iter().any(|word| self.lexer.is(token, word));
            let valid = (among(setting, &["Ref"])
                && self
                    .lexer
                    .number(value)
                    .is_some_and(|number| number <= 255.0))
                || (among(setting, &["Comp"]) && among(value, COMPARISONS))
                || (among(setting, &["Pass", "Fail", "ZFail"]) && among(value, ACTIONS));
            if !valid {
                while !self.eat("}") {
                    self.take(Wanted::Other)?;
                }
                return Err(self.bad_argument(
                    keyword,
                    setting.span.to(value.span),
                    "expected a stencil setting, such as `Ref 1` or `Comp Equal`".into(),
                ));
            }
            self.advance();
        }
        Ok(())
    }

    fn options_and_image(&mut self) -> Read<()> {
        let mut cube = false;
        while let Some(token) = self.peek_on_line(Wanted::Image) {
            match self.try_choice(Level::MapOption, token) {
                Some(option) => {
                    cube |= matches!(
                        option.key,
                        Key::Option(super::keywords::ImageOption::Cube(_))
                    )
                }
                None => return self.image(cube).map(drop),
            }
        }
        let empty = self.tree.store(b"", self.written(self.last));
        self.emit(Tok::Argument(Argument::Image(empty)), self.last);
        Ok(())
    }

    /// Reads an image program, and tells whether reading its text again would give the same tokens.
    fn image(&mut self, cube: bool) -> Read<bool> {
        let cube = cube && self.dialect().rules().images.has_cube_functions;
        if self.is_strict && self.shortcut.is_none() {
            self.expect_image(cube)?;
        }
        let start = self.peek(Wanted::Image)?.span;
        let mut text = std::mem::take(&mut self.tree.text);
        let from = text.len();
        let read = image_program::read(self, &mut text, cube);
        let stored = Span::new(from, text.len());
        self.tree.text = text;
        let Some(verbatim) = read else {
            let message = format!(
                "this image program is nested more than {} deep",
                limits::NESTING
            );
            self.fail(start, Diagnostic::new(Code::OverLimit, message));
            return Err(Stop::Body);
        };
        let span = self.written(start.to(self.last));
        self.emit(
            Tok::Argument(Argument::Image(super::Text { stored, span })),
            span,
        );
        Ok(verbatim)
    }

    /// The engine turns a shortcut into the text of a stage, and reads that. It matters only if the text changed.
    fn shortcut_image(&mut self) -> Read<()> {
        let verbatim = self.image(false)?;
        let Some(&(_, Tok::Argument(Argument::Image(image)), _)) =
            self.out.last().filter(|_| !verbatim)
        else {
            self.close_stage(self.last);
            return Ok(());
        };
        self.out.pop();
        let text = [b"map ", self.tree.text(image), b"\n}\n"].concat();
        let (lexer, shortcut) = (Lexer::new(&text), Some(image.span));
        let mut again = Adapter {
            lexer,
            shortcut,
            tree: self.tree,
            out: self.out,
            ahead: None,
            lexical: None,
            ..*self
        };
        again.advance();
        let (errors, wanted) = (again.tree.errors.len(), again.tree.wanted);
        let read = again.body();
        if read.is_err() && again.tree.errors.len() == errors {
            again.fail(
                image.span,
                Diagnostic::new(Code::BadArgument, "the text ends before the stage does"),
            );
        }
        (self.stage, self.tree.wanted) = (None, wanted);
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
        self.ahead.is_some_and(|token| self.lexer.is(token, word))
    }

    fn next_token(&mut self, wanted: Wanted) -> Option<Token> {
        self.take(wanted).ok()
    }

    fn step(&mut self, step: super::ImageStep) {
        if self.shortcut.is_none() {
            self.tree.image_steps.push(step);
        }
    }

    fn skipped(&mut self, token: Token, by: &'static Keyword, due: &'static str) {
        // A quoted number reads as a number when the text is loaded.
        if due != "a number" || !matches!(token.kind, TokenKind::String) {
            self.skip(token, by, due);
        }
    }
}
