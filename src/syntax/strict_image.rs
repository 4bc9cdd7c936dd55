//! Reads an image program as its author meant it, where the engine would take any token for a bracket or a comma.

use super::adapter::{Adapter, Read, Stop, Wanted};
use super::keywords::{Key, Keyword, Level};
use super::{ImageFunction, Token, TokenKind, errors};
use crate::diagnostic::{Code, Diagnostic, Span, quote};

/// No deeper program fits in the bytes that the engine keeps, so one is left to the engine's own reading.
const DEEPEST: usize = crate::limits::IMAGE_PROGRAM_BYTES / "add(".len();

/// Looks ahead through a program without taking its tokens.
struct Preview<'a, 'r> {
    adapter: &'r Adapter<'a>,
    lexer: super::Lexer<'a>,
    ahead: Option<Token>,
    last: Span,
    cube: bool,
    /// The parentheses that are open.
    open: usize,
}

/// The first mistake in a program.
struct Mistake {
    span: Span,
    error: Box<Diagnostic>,
}

/// What the operand with this index is called, of a function that takes `images` of them and then numbers.
fn operand_name(function: ImageFunction, index: usize) -> &'static str {
    match (function, index.checked_sub(function.arity().0)) {
        (_, None) => ["the image", "the second image", "the third image"][index.min(2)],
        (ImageFunction::Scale, Some(number)) => [
            "the red factor",
            "the green factor",
            "the blue factor",
            "the alpha factor",
        ][number.min(3)],
        (ImageFunction::HeightMap, _) => "the scale",
        _ => "the number",
    }
}

impl Preview<'_, '_> {
    fn advance(&mut self) {
        self.last = self.ahead.map_or(self.last, |token| token.span);
        self.ahead = self.lexer.next().and_then(Result::ok);
    }

    fn next_is(&self, word: &str) -> bool {
        self.ahead.is_some_and(|token| self.lexer.is(token, word))
    }

    /// The token ahead, unless it belongs to the next statement.
    fn own_token(&self) -> Option<Token> {
        let token = self.ahead?;
        // `scale` is a stage keyword and an image function.
        let is_call = || {
            self.lexer
                .clone()
                .next()
                .and_then(Result::ok)
                .is_some_and(|next| self.lexer.is(next, "("))
        };
        let is_function = Level::ImageFunction
            .find(&self.lexer.text(token), self.adapter.dialect())
            .is_some();
        (!self.adapter.starts_statement(token) || (is_function && is_call())).then_some(token)
    }

    fn expected(&self, what: &str, example: Option<&Keyword>) -> Mistake {
        let (span, found) = match self.own_token() {
            Some(token) => (
                token.span,
                format!(", found {}", quote(self.lexer.text(token))),
            ),
            None => (self.last, String::new()),
        };
        let mut error = Diagnostic::new(Code::BadArgument, format!("expected {what}{found}"));
        error
            .hints
            .extend(example.map(|keyword| format!("write it like `{}`", keyword.example())));
        Mistake {
            span,
            error: Box::new(error),
        }
    }

    /// Takes a bracket or a comma. `role` says what it is for.
    fn mark(&mut self, mark: &str, role: &str, function: &Keyword) -> Result<(), Mistake> {
        if self.next_is(mark) {
            self.open = self.open + usize::from(mark == "(") - usize::from(mark == ")");
            self.advance();
            return Ok(());
        }
        let what = format!("`{mark}` {role} `{}`", function.name());
        let is_punctuation = self
            .own_token()
            .is_some_and(|token| token.kind == TokenKind::Punctuation);
        if is_punctuation || (mark == "," && self.own_token().is_none()) {
            return Err(self.expected(&what, Some(function)));
        }
        let error = self
            .expected(&what, None)
            .error
            .fix(format!("add `{mark}`"), mark);
        Err(Mistake {
            span: self.last.end_point(),
            error: Box::new(error),
        })
    }

    /// `what` names the operand that this program is.
    fn program(&mut self, what: &str, within: Option<&Keyword>) -> Result<(), Mistake> {
        let Some(token) = self
            .own_token()
            .filter(|token| token.kind != TokenKind::Punctuation)
        else {
            let mut mistake = self.expected(what, within);
            if self.next_is("$") {
                mistake.error.hints = vec![
                    "Quake 3's `$whiteimage` is `_white` here; remove a stage with `$lightmap`"
                        .into(),
                ];
            }
            return Err(mistake);
        };
        self.advance();
        let word = self.lexer.text(token);
        let row = Level::ImageFunction.find(&word, self.adapter.dialect());
        match row.map(|row| (row, row.key)) {
            Some((row, Key::ImageFunction(function))) if function.is_cubic() == self.cube => {
                if self.open < DEEPEST {
                    self.call(row, function)
                } else {
                    Err(self.expected("an image", None))
                }
            }
            Some(_) if self.next_is("(") => {
                let kind = if self.cube {
                    "a cube map"
                } else {
                    "a flat image"
                };
                let error = Diagnostic::new(
                    Code::BadArgument,
                    format!("{} cannot be used on {kind}", quote(&word)),
                );
                Err(Mistake {
                    span: token.span,
                    error: Box::new(error),
                })
            }
            // A colour in parentheses may follow the image of a highlight.
            None if self.next_is("(")
                && (within.is_some_and(|row| row.key != Key::FrobTexture)) =>
            {
                let error = errors::unknown_word(
                    self.adapter,
                    &[Level::ImageFunction],
                    &word,
                    Code::UnknownKeyword,
                );
                Err(Mistake {
                    span: token.span,
                    error: Box::new(error),
                })
            }
            _ => Ok(()),
        }
    }

    fn call(&mut self, row: &Keyword, function: ImageFunction) -> Result<(), Mistake> {
        let (images, numbers) = function.arity();
        self.mark("(", "after", row)?;
        for index in 0..images + numbers {
            let name = operand_name(function, index);
            if index >= images && function.is_cubic() && !self.next_is(",") {
                break;
            }
            if index > 0 {
                self.mark(",", &format!("before {name} of"), row)?;
            }
            let what = format!("{name} of `{}`", row.name());
            if index < images {
                self.program(&what, Some(row))?;
            } else if self
                .ahead
                .is_some_and(|token| matches!(token.kind, TokenKind::Number | TokenKind::String))
            {
                self.advance();
            } else {
                let mut mistake = self.expected(&format!("a number for {what}"), Some(row));
                mistake.error.notes.extend(
                    self.next_is("-")
                        .then(|| "the numbers of an image program have no sign".into()),
                );
                return Err(mistake);
            }
        }
        self.mark(")", "to close", row)
    }
}

impl Adapter<'_> {
    /// Reports the first mistake in the image program ahead, if it has one, and skips the program.
    pub fn expect_image(&mut self, cube: bool) -> Read<()> {
        self.peek(Wanted::Image)?;
        let mut preview = Preview {
            adapter: self,
            lexer: self.lexer.clone(),
            ahead: self.ahead,
            last: self.last,
            cube,
            open: 0,
        };
        let what = format!("an image after `{}`", self.written_word());
        let Err(Mistake { span, error }) = preview.program(&what, self.keyword) else {
            return Ok(());
        };
        if preview.open >= DEEPEST {
            return Ok(());
        }
        // A program may run over several lines, and none of them is a statement.
        let is_open = preview.open > 0;
        let stop = self.fail(span, *error);
        while let Some(token) = self
            .ahead
            .filter(|&token| token.span.start < span.end || !self.starts_statement(token))
        {
            if token.span.start >= span.end && token.on_new_line && !is_open {
                break;
            }
            self.advance();
        }
        Err::<(), Stop>(stop)
    }
}
