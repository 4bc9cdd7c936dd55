//! Image programs. The engine never checks their shape: any token passes for a bracket or a comma.
//!
//! A program is read twice. In a material it is reduced to its text; loading reads that text again.

use super::keywords::{Key, Keyword, Level};
use super::{Dialect, ImageFunction, Lexer, Skipped, Token, Wanted};
use crate::diagnostic::Span;
use crate::limits;

/// One step of an image program. A call comes after the steps of its operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImageStep {
    /// The name of a file, or `None` where the text ends before it.
    File(Option<Token>),
    /// A function, its numbers, and its extent from name to closing parenthesis.
    Call(ImageFunction, [f32; 4], Span),
}

/// Where an image program's tokens come from, and where what is found goes.
pub(super) trait Tokens<'a> {
    fn lexer(&self) -> &Lexer<'a>;
    fn dialect(&self) -> Dialect;
    fn next_is(&self, word: &str) -> bool;
    fn next_token(&mut self, wanted: Wanted) -> Option<Token>;
    fn step(&mut self, step: ImageStep);
    fn skipped(&mut self, token: Token, by: &'static Keyword, due: &'static str);
}

struct Reader<'r, T> {
    tokens: &'r mut T,
    text: &'r mut Vec<u8>,
    start: usize,
    cube: bool,
    verbatim: bool,
    last: Span,
}

impl<'a, T: Tokens<'a>> Reader<'_, T> {
    fn take(&mut self, wanted: Wanted) -> Option<Token> {
        let token = self.tokens.next_token(wanted)?;
        self.verbatim &= token.is_verbatim();
        self.last = token.span;
        Some(token)
    }

    fn word(&mut self, wanted: Wanted) -> Option<Token> {
        let token = self.take(wanted)?;
        if self.text.len() > self.start {
            self.text.push(b' ');
        }
        self.text
            .extend_from_slice(&self.tokens.lexer().text(token));
        Some(token)
    }

    /// `due` is the mark in backticks.
    fn mark(&mut self, function: &'static Keyword, due: &'static str) {
        let mark = due.trim_matches('`');
        match self.take(Wanted::Other) {
            Some(token) if self.tokens.lexer().is(token, mark) => {
                return self.text.extend_from_slice(mark.as_bytes());
            }
            Some(token) => self.tokens.skipped(token, function, due),
            None => {}
        }
        self.verbatim = false;
    }

    fn program(&mut self, depth: usize) -> Option<()> {
        let token = self.word(Wanted::Image);
        let row = token.and_then(|token| {
            Level::ImageFunction.find(&self.tokens.lexer().text(token), self.tokens.dialect())
        });
        let (name, row, function) = match (token, row) {
            (
                Some(name),
                Some(
                    row @ &Keyword {
                        key: Key::ImageFunction(function),
                        ..
                    },
                ),
            ) if function.is_cubic() == self.cube => (name, row, function),
            _ => {
                self.tokens.step(ImageStep::File(token));
                return Some(());
            }
        };
        let (images, numbers) = function.arity();
        for operand in 0..images {
            self.mark(row, if operand == 0 { "`(`" } else { "`,`" });
            self.program(depth.checked_sub(1)?)?;
        }
        // A number that is due at the end of the text repeats the one before.
        let mut values = [f32::from(function.is_cubic()); 4];
        for index in 0..if function.is_cubic() && !self.tokens.next_is(",") {
            0
        } else {
            numbers
        } {
            self.mark(row, "`,`");
            if let Some(token) = self.word(Wanted::Other) {
                let value = self.tokens.lexer().number(token);
                if value.is_none() {
                    self.tokens.skipped(token, row, "a number");
                }
                values[index..].fill(value.unwrap_or(0.0));
            }
        }
        self.mark(row, "`)`");
        self.tokens
            .step(ImageStep::Call(function, values, name.span.to(self.last)));
        Some(())
    }
}

/// Reads one program and appends its text. Returns whether that text reads the same again, or `None` if
/// it is nested too deeply. `cube` selects The Dark Mod's cube functions in place of the flat ones.
pub(super) fn read<'a>(
    tokens: &mut impl Tokens<'a>,
    text: &mut Vec<u8>,
    cube: bool,
) -> Option<bool> {
    let start = text.len();
    let mut reader = Reader {
        tokens,
        text,
        start,
        cube,
        verbatim: true,
        last: Span::default(),
    };
    reader.program(limits::NESTING)?;
    let verbatim = reader.verbatim && text.len() - start <= limits::IMAGE_PROGRAM_BYTES;
    text.truncate(start + limits::IMAGE_PROGRAM_BYTES);
    Some(verbatim)
}

/// An image program that was read from text of its own.
pub struct ImageProgram<'a> {
    /// Reads the text of the steps' tokens.
    pub lexer: Lexer<'a>,
    /// Files and calls, operands first. Empty if the program is nested too deeply.
    pub steps: Vec<ImageStep>,
    /// Tokens that stood where something else was due.
    pub skipped: Vec<Skipped>,
    /// The program's text as the engine rebuilds it.
    pub text: Vec<u8>,
    /// Whether the text was exactly one whole program.
    pub is_whole: bool,
    dialect: Dialect,
    ahead: Option<Token>,
}

impl<'a> ImageProgram<'a> {
    /// Reads the program at the start of `text`. `cube` tells whether it is that of a cube map.
    pub fn parse(text: &'a [u8], dialect: Dialect, cube: bool) -> Self {
        let mut lexer = Lexer::new(text);
        let ahead = lexer.next().and_then(Result::ok);
        let mut program = Self {
            lexer,
            steps: Vec::new(),
            skipped: Vec::new(),
            text: Vec::new(),
            is_whole: true,
            dialect,
            ahead,
        };
        let mut text = Vec::new();
        if read(
            &mut program,
            &mut text,
            cube && dialect.rules().images.has_cube_functions,
        )
        .is_none()
        {
            program.steps.clear();
        }
        program.is_whole &= program.ahead.is_none() && program.skipped.is_empty();
        program.text = text;
        program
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
        self.is_whole &= self.ahead.is_some();
        let token = self.ahead?;
        self.ahead = self.lexer.next().and_then(Result::ok);
        Some(token)
    }

    fn step(&mut self, step: ImageStep) {
        self.steps.push(step);
    }

    fn skipped(&mut self, token: Token, by: &'static Keyword, due: &'static str) {
        self.skipped.push(Skipped {
            span: token.span,
            by,
            due,
        });
    }
}

/// Cleans a program's text into the name that identifies its image: no `.tga`, and `/` for `\`.
pub fn image_name(text: &[u8]) -> String {
    if text.is_empty()
        || text.eq_ignore_ascii_case(b"default")
        || text.eq_ignore_ascii_case(b"_default")
    {
        return "_default".to_owned();
    }
    let text = String::from_utf8_lossy(text);
    let mut name = String::with_capacity(text.len());
    let mut rest = &*text;
    while let Some(at) = memchr::memchr2(b'.', b'\\', rest.as_bytes()) {
        let (skip, keep) = match &rest.as_bytes()[at..] {
            [b'.', b't', b'g', b'a', ..] => (4, ""),
            [b'.', ..] => (1, "."),
            _ => (1, "/"),
        };
        name.extend([&rest[..at], keep]);
        rest = &rest[at + skip..];
    }
    name + rest
}
