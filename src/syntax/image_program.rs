//! Image programs. The engine never checks their shape: any token passes for a bracket or a comma.
//!
//! A program is read twice, both times by `R_ParseImageProgram_r`. In a material it is reduced to
//! its text; loading reads that text again.

use super::keywords::{Key, Keyword, Level};
use super::{Dialect, ImageFunction, Lexer, Skipped, Token, Wanted};
use crate::diagnostic::Span;
use crate::limits;

/// What [`Skipped::expected`] says of a token that stands in place of a number.
pub(super) const A_NUMBER: &str = "a number";

/// What an image program makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageKind {
    /// A two-dimensional image.
    Flat,
    /// A cube map.
    Cube,
}

impl ImageKind {
    /// The kind of the functions that such a program may call. Only The Dark Mod has any for cubes;
    /// the others run the flat ones on each face.
    pub(super) fn of_functions(self, dialect: Dialect) -> Self {
        if dialect.rules().images.has_cube_functions {
            self
        } else {
            Self::Flat
        }
    }

    /// The function of a row, if it is one of this kind.
    pub(super) fn function(self, row: &Keyword) -> Option<ImageFunction> {
        match row.key {
            Key::ImageFunction(function) if function.is_cubic() == (self == Self::Cube) => {
                Some(function)
            }
            _ => None,
        }
    }
}

/// One step of an image program. A call comes after the steps of its operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImageStep {
    /// The name of a file, or `None` where the text ends before it.
    File(Option<Token>),
    /// A function, its numbers, and its extent from name to closing parenthesis.
    Call(ImageFunction, [f32; 4], Span),
}

/// A bracket or a comma.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Open,
    Comma,
    Close,
}

impl Mark {
    pub fn text(self) -> &'static str {
        match self {
            Self::Open => "(",
            Self::Comma => ",",
            Self::Close => ")",
        }
    }

    pub fn quoted(self) -> &'static str {
        match self {
            Self::Open => "`(`",
            Self::Comma => "`,`",
            Self::Close => "`)`",
        }
    }
}

/// Where an image program's tokens come from, and where what is found goes.
pub(super) trait Tokens<'a> {
    fn lexer(&self) -> &Lexer<'a>;
    fn dialect(&self) -> Dialect;
    fn next_is(&self, word: &str) -> bool;
    fn next_token(&mut self, wanted: Wanted) -> Option<Token>;
    fn step(&mut self, step: ImageStep);
    fn skipped(&mut self, token: Token, by: &'static Keyword, expected: &'static str);
}

/// What reading a program's rebuilt text would give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reread {
    SameTokens,
    /// Quotes, suffixes or wrong marks were dropped, or the text was cut short.
    OtherTokens,
}

/// A program is nested more deeply than [`limits::NESTING`].
pub(super) struct TooDeep;

struct Reader<'r, T> {
    tokens: &'r mut T,
    /// The program's text is appended to this, from `start` on.
    text: &'r mut Vec<u8>,
    start: usize,
    functions: ImageKind,
    reread: Reread,
    last: Span,
}

impl<'a, T: Tokens<'a>> Reader<'_, T> {
    fn take(&mut self, wanted: Wanted) -> Option<Token> {
        let token = self.tokens.next_token(wanted)?;
        if !token.is_verbatim() {
            self.reread = Reread::OtherTokens;
        }
        self.last = token.span;
        Some(token)
    }

    /// Takes a token, and appends it after a space.
    fn word(&mut self, wanted: Wanted) -> Option<Token> {
        let token = self.take(wanted)?;
        if self.text.len() > self.start {
            self.text.push(b' ');
        }
        let text = self.tokens.lexer().text(token);
        self.text.extend_from_slice(&text);
        Some(token)
    }

    /// Takes a token, and appends it only if it is the mark.
    fn mark(&mut self, function: &'static Keyword, mark: Mark) {
        match self.take(Wanted::Other) {
            Some(token) if self.tokens.lexer().is(token, mark.text()) => {
                self.text.extend_from_slice(mark.text().as_bytes());
            }
            Some(token) => {
                self.tokens.skipped(token, function, mark.quoted());
                self.reread = Reread::OtherTokens;
            }
            None => self.reread = Reread::OtherTokens,
        }
    }

    fn program(&mut self, depth_left: usize) -> Result<(), TooDeep> {
        let token = self.word(Wanted::Image);
        if let Some(name) = token
            && let Some(row) = self.function_row(name)
            && let Some(function) = self.functions.function(row)
        {
            for operand in 0..function.image_count() {
                let before = match operand {
                    0 => Mark::Open,
                    _ => Mark::Comma,
                };
                self.mark(row, before);
                self.program(depth_left.checked_sub(1).ok_or(TooDeep)?)?;
            }
            let numbers = self.numbers(row, function);
            self.mark(row, Mark::Close);
            let span = name.span.to(self.last);
            self.tokens.step(ImageStep::Call(function, numbers, span));
        } else {
            self.tokens.step(ImageStep::File(token));
        }
        Ok(())
    }

    fn function_row(&self, name: Token) -> Option<&'static Keyword> {
        Level::ImageFunction.find(&self.tokens.lexer().text(name), self.tokens.dialect())
    }

    /// Reads the numbers after a function's images.
    fn numbers(&mut self, row: &'static Keyword, function: ImageFunction) -> [f32; 4] {
        let mut numbers = [0.0; 4];
        // The number of a cube function is a factor that may be left out.
        if function.is_cubic() {
            numbers.fill(1.0);
            if !self.tokens.next_is(",") {
                return numbers;
            }
        }
        for index in 0..function.number_count() {
            self.mark(row, Mark::Comma);
            if let Some(token) = self.word(Wanted::Other) {
                let value = self.tokens.lexer().number(token);
                if value.is_none() {
                    self.tokens.skipped(token, row, A_NUMBER);
                }
                // Should the text end here, the engine repeats this number for the rest.
                numbers[index..].fill(value.unwrap_or(0.0));
            }
        }
        numbers
    }
}

/// Reads one program, and appends as much of its text as the engine keeps.
pub(super) fn read<'a>(
    tokens: &mut impl Tokens<'a>,
    text: &mut Vec<u8>,
    kind: ImageKind,
) -> Result<Reread, TooDeep> {
    let limit = text.len() + limits::IMAGE_PROGRAM_BYTES;
    let mut reader = Reader {
        functions: kind.of_functions(tokens.dialect()),
        tokens,
        start: text.len(),
        text,
        reread: Reread::SameTokens,
        last: Span::default(),
    };
    reader.program(limits::NESTING)?;
    if reader.text.len() > limit {
        reader.text.truncate(limit);
        return Ok(Reread::OtherTokens);
    }
    Ok(reader.reread)
}

/// An image program that was read from text of its own.
pub struct ImageProgram<'a> {
    /// Reads the text of the steps' tokens.
    pub lexer: Lexer<'a>,
    /// Files and calls, operands first. Empty if the program is nested too deeply.
    pub steps: Vec<ImageStep>,
    /// Tokens that stood where something else was expected.
    pub skipped: Vec<Skipped>,
    /// The program's text as the engine rebuilds it.
    pub text: Vec<u8>,
    /// Whether the text was exactly one whole program.
    pub is_whole: bool,
    dialect: Dialect,
    ahead: Option<Token>,
}

impl<'a> ImageProgram<'a> {
    /// Reads the program at the start of `text`.
    pub fn parse(text: &'a [u8], dialect: Dialect, kind: ImageKind) -> Self {
        let mut lexer = Lexer::new(text, dialect);
        let mut program = Self {
            ahead: lexer.next_token(),
            lexer,
            steps: Vec::new(),
            skipped: Vec::new(),
            text: Vec::new(),
            is_whole: true,
            dialect,
        };
        let mut rebuilt = Vec::new();
        if read(&mut program, &mut rebuilt, kind).is_err() {
            program.steps.clear();
        }
        program.is_whole &= program.ahead.is_none() && program.skipped.is_empty();
        program.text = rebuilt;
        program
    }

    /// Whether a token follows the program's end.
    pub(crate) fn has_rest(&self) -> bool {
        self.ahead.is_some()
    }
}

impl<'a> Tokens<'a> for ImageProgram<'a> {
    fn lexer(&self) -> &Lexer<'a> {
        &self.lexer
    }

    fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn next_is(&self, word: &str) -> bool {
        self.ahead.is_some_and(|token| self.lexer.is(token, word))
    }

    fn next_token(&mut self, _: Wanted) -> Option<Token> {
        let Some(token) = self.ahead else {
            self.is_whole = false;
            return None;
        };
        self.ahead = self.lexer.next_token();
        Some(token)
    }

    fn step(&mut self, step: ImageStep) {
        self.steps.push(step);
    }

    fn skipped(&mut self, token: Token, by: &'static Keyword, expected: &'static str) {
        self.skipped.push(Skipped {
            span: token.span,
            by,
            expected: Some(expected),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> ImageProgram<'_> {
        ImageProgram::parse(text.as_bytes(), Dialect::Doom3, ImageKind::Flat)
    }

    #[test]
    fn the_text_is_rebuilt_with_a_space_before_each_word() {
        let program = parse("add ( \"a\" ,heightmap(b,4) )");
        assert_eq!(program.text, b"add( a, heightmap( b, 4))");
        assert!(program.is_whole);
    }

    #[test]
    fn any_token_passes_for_a_mark() {
        let program = parse("heightmap [ a 4 5 ]");
        assert_eq!(program.text, b"heightmap a 5");
        assert_eq!(program.skipped.len(), 3);
        assert!(!program.is_whole);
    }

    #[test]
    fn the_last_number_is_repeated_where_the_text_ends() {
        let steps = parse("scale(a, 1, 2").steps;
        assert!(matches!(
            steps[1],
            ImageStep::Call(_, [1.0, 2.0, 2.0, 2.0], _)
        ));
    }

    #[test]
    fn only_the_dark_mod_has_other_functions_for_cubes() {
        let steps = |dialect| {
            let program = ImageProgram::parse(b"makeAlpha(a)", dialect, ImageKind::Cube);
            program.steps.len()
        };
        assert_eq!(steps(Dialect::Doom3), 2);
        assert_eq!(steps(Dialect::DarkMod), 1);
    }
}
