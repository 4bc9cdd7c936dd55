//! Reads the arguments that are chosen from a list of words.

use super::{Adapter, Read, Stop, Wanted};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::keywords::{Key, Keyword, Level};
use crate::syntax::{Argument, Token};

const STENCIL_COMPARISONS: &[&str] = &[
    "Greater", "GEqual", "Less", "LEqual", "Equal", "NotEqual", "Always", "Never",
];
const STENCIL_ACTIONS: &[&str] = &[
    "Keep", "Zero", "Replace", "IncrSat", "DecrSat", "Invert", "IncrWrap", "DecrWrap",
];
const LARGEST_STENCIL_VALUE: f32 = 255.0;

/// A place in `blend source, destination`.
#[derive(Clone, Copy)]
enum Side {
    Source,
    Destination,
}

impl Side {
    fn other(self) -> Self {
        match self {
            Self::Source => Self::Destination,
            Self::Destination => Self::Source,
        }
    }

    fn ordinal(self) -> &'static str {
        match self {
            Self::Source => "first",
            Self::Destination => "second",
        }
    }
}

impl Adapter<'_> {
    /// Takes `token`, which is the next one, if it is a word of `level`.
    pub fn try_choice(&mut self, level: Level, token: Token) -> Option<&'static Keyword> {
        let chosen = self.row(level, token)?;
        self.advance();
        let argument = Argument::Keyword(chosen, self.written(token.span));
        self.emit_argument(argument, token.span);
        Some(chosen)
    }

    pub fn choice(&mut self, level: Level) -> Read<&'static Keyword> {
        let token = self.peek(Wanted::Word(level))?;
        match self.try_choice(level, token) {
            Some(chosen) => Ok(chosen),
            None => Err(self.unknown_choice(&[level], token)),
        }
    }

    /// Reads a mode or two factors, as `idMaterial::ParseBlend` does.
    pub fn blend(&mut self, keyword: &'static Keyword) -> Read<()> {
        let token = self.peek(Wanted::Word(Level::Blend))?;
        if self.try_choice(Level::Blend, token).is_some() {
            return Ok(());
        }
        let Some(source) = self.try_choice(Level::Factor, token) else {
            return Err(self.unknown_choice(&[Level::Blend, Level::Factor], token));
        };
        self.check_side(source, Side::Source)?;
        self.comma(keyword)?;
        let destination = self.choice(Level::Factor)?;
        self.check_side(destination, Side::Destination)
    }

    fn check_side(&mut self, factor: &Keyword, side: Side) -> Read<()> {
        let Key::Factor(_, sides) = factor.key else {
            return Ok(());
        };
        let allowed = match side {
            Side::Source => sides.source,
            Side::Destination => sides.destination,
        };
        if allowed.contains(self.dialect()) {
            return Ok(());
        }
        let game = self.dialect().title();
        let name = factor.name();
        let message = format!("`{name}` cannot be the {} blend factor", side.ordinal());
        let hint = format!("{game} takes it only as the {}", side.other().ordinal());
        let error = Diagnostic::new(Code::BadArgument, message).hint(hint);
        Err(self.fail(self.last, error))
    }

    /// Reads RBDOOM's `{ Ref 1 Comp Equal }`, which makes no argument. The engine warns of a wrong
    /// token there, and reads on.
    pub fn stencil(&mut self, keyword: &'static Keyword) -> Read<()> {
        if !self.eat("{") {
            let token = self.take(Wanted::Other)?;
            self.skip(token, keyword, Some("`{`"));
            return Ok(());
        }
        while !self.eat("}") {
            let setting = self.take(Wanted::Other)?;
            let (choices, expected) = if self.lexer.is(setting, "Ref") {
                (None, "a number from 0 to 255")
            } else if self.lexer.is(setting, "Comp") {
                (Some(STENCIL_COMPARISONS), "a comparison such as `Equal`")
            } else if self.is_one_of(setting, &["Pass", "Fail", "ZFail"]) {
                (Some(STENCIL_ACTIONS), "an action such as `Keep`")
            } else {
                self.skip(setting, keyword, Some("a setting such as `Ref`"));
                continue;
            };
            let Some(value) = self.take_on_line(Wanted::Other) else {
                continue;
            };
            let is_valid = match choices {
                Some(choices) => self.is_one_of(value, choices),
                None => self
                    .lexer
                    .number(value)
                    .is_some_and(|number| number <= LARGEST_STENCIL_VALUE),
            };
            if !is_valid {
                self.skip(value, keyword, Some(expected));
            }
        }
        Ok(())
    }

    /// Reports the token ahead, which should have been a word of one of `levels`.
    fn unknown_choice(&mut self, levels: &[Level], token: Token) -> Stop {
        let level = levels[0];
        let word = self.lexer.text(token);
        if token.on_new_line || *word == *b"}" {
            return self.missing_argument(Code::BadArgument, &level.with_article());
        }
        let mut error = self.unknown_word(levels, &word, Code::BadArgument);
        if error.hints.is_empty() {
            let names: Vec<_> = level.keywords(self.dialect()).map(Keyword::name).collect();
            error = error.hint(format!("the choices are {}", names.join(", ")));
        }
        self.fail(token.span, self.with_token_hints(token, error))
    }
}
