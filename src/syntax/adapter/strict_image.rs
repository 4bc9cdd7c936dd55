//! Reads an image program as its author meant it, where the engine would take any token for a
//! bracket or a comma.

use super::{Adapter, Read, Wanted};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::limits;
use crate::syntax::image_program::Mark;
use crate::syntax::keywords::{Key, Keyword, Level};
use crate::syntax::{ImageFunction, ImageKind, Lexer, Token, TokenKind};

/// No deeper program fits in the bytes that the engine keeps, so one is left to the engine's own
/// reading.
const DEEPEST: usize = limits::IMAGE_PROGRAM_BYTES / "add(".len();

/// Looks ahead through a program without taking its tokens.
struct Lookahead<'a, 'r> {
    adapter: &'r Adapter<'a>,
    lexer: Lexer<'a>,
    ahead: Option<Token>,
    last: Span,
    functions: ImageKind,
    /// The parentheses that are open.
    depth: usize,
}

/// The first mistake in a program.
struct Mistake {
    span: Span,
    error: Diagnostic,
}

type Checked = Result<(), Box<Mistake>>;

fn mistake(span: Span, error: Diagnostic) -> Box<Mistake> {
    Box::new(Mistake { span, error })
}

fn image_operand_name(index: usize) -> &'static str {
    match index {
        0 => "the image",
        1 => "the second image",
        _ => "the third image",
    }
}

fn number_operand_name(function: ImageFunction, index: usize) -> &'static str {
    match (function, index) {
        (ImageFunction::Scale, 0) => "the red factor",
        (ImageFunction::Scale, 1) => "the green factor",
        (ImageFunction::Scale, 2) => "the blue factor",
        (ImageFunction::Scale, _) => "the alpha factor",
        (ImageFunction::HeightMap, _) => "the scale",
        _ => "the number",
    }
}

impl Lookahead<'_, '_> {
    fn advance(&mut self) {
        if let Some(token) = self.ahead {
            self.last = token.span;
        }
        self.ahead = self.lexer.next_token();
    }

    fn next_is(&self, word: &str) -> bool {
        self.ahead.is_some_and(|token| self.lexer.is(token, word))
    }

    /// The token ahead, unless it belongs to the next statement.
    fn own_token(&self) -> Option<Token> {
        let token = self.ahead?;
        if !self.adapter.starts_statement(token) {
            return Some(token);
        }
        // `scale` is a stage keyword and an image function.
        let is_function = self.adapter.row(Level::ImageFunction, token).is_some();
        let after = self.lexer.clone().next_token();
        let is_call = is_function && after.is_some_and(|next| self.lexer.is(next, "("));
        is_call.then_some(token)
    }

    /// The mistake of having something else than `what` ahead. The hint shows the row's example.
    fn expected(&self, what: &str, example: Option<&Keyword>) -> Box<Mistake> {
        let mut span = self.last;
        let mut message = format!("expected {what}");
        if let Some(token) = self.own_token() {
            span = token.span;
            message += &format!(", found {}", quote(self.lexer.text(token)));
        }
        let mut error = Diagnostic::new(Code::BadArgument, message);
        if let Some(row) = example {
            error = error.hint(row.example_hint());
        }
        mistake(span, error)
    }

    /// Takes a bracket or a comma. `purpose` says what it is for.
    fn mark(&mut self, mark: Mark, purpose: &str, function: &Keyword) -> Checked {
        if self.next_is(mark.text()) {
            match mark {
                Mark::Open => self.depth += 1,
                Mark::Comma => {}
                Mark::Close => self.depth -= 1,
            }
            self.advance();
            return Ok(());
        }
        let what = format!("{} {purpose} `{}`", mark.quoted(), function.name());
        let is_only_left_out = match self.own_token() {
            Some(token) => token.kind != TokenKind::Punctuation,
            None => mark != Mark::Comma,
        };
        if !is_only_left_out {
            return Err(self.expected(&what, Some(function)));
        }
        let error = self.expected(&what, None).error;
        let error = error.fix(format!("add {}", mark.quoted()), mark.text());
        Err(mistake(self.last.end_point(), error))
    }

    /// `what` names the operand that this program is, and `within` is the row that takes it.
    fn program(&mut self, what: &str, within: Option<&Keyword>) -> Checked {
        match self.own_token() {
            Some(token) if token.kind != TokenKind::Punctuation => {
                self.advance();
                self.file_or_call(token, within)
            }
            _ => {
                let mut mistake = self.expected(what, within);
                if self.next_is("$") {
                    let hint =
                        "Quake 3's `$whiteimage` is `_white` here; remove a stage with `$lightmap`";
                    mistake.error.hints = vec![hint.to_owned()];
                }
                Err(mistake)
            }
        }
    }

    /// Checks what follows the first word of a program.
    fn file_or_call(&mut self, name: Token, within: Option<&Keyword>) -> Checked {
        let row = self.adapter.row(Level::ImageFunction, name);
        if let Some(row) = row
            && let Some(function) = self.functions.function(row)
        {
            return self.call(row, function);
        }
        if !self.next_is("(") {
            return Ok(());
        }
        let word = self.lexer.text(name);
        if row.is_some() {
            let kind = match self.functions {
                ImageKind::Flat => "a flat image",
                ImageKind::Cube => "a cube map",
            };
            let message = format!("{} cannot be used on {kind}", quote(&word));
            return Err(mistake(
                name.span,
                Diagnostic::new(Code::BadArgument, message),
            ));
        }
        // A colour in parentheses may follow the image of a highlight.
        if within.is_none_or(|row| row.key == Key::FrobTexture) {
            return Ok(());
        }
        let levels = [Level::ImageFunction];
        let error = self
            .adapter
            .unknown_word(&levels, &word, Code::UnknownKeyword);
        Err(mistake(name.span, error))
    }

    fn call(&mut self, row: &Keyword, function: ImageFunction) -> Checked {
        if self.depth >= DEEPEST {
            return Err(self.expected("an image", None));
        }
        self.mark(Mark::Open, "after", row)?;
        for index in 0..function.image_count() {
            let operand = image_operand_name(index);
            if index > 0 {
                self.mark(Mark::Comma, &format!("before {operand} of"), row)?;
            }
            self.program(&format!("{operand} of `{}`", row.name()), Some(row))?;
        }
        for index in 0..function.number_count() {
            if function.is_cubic() && !self.next_is(",") {
                break;
            }
            let operand = number_operand_name(function, index);
            self.mark(Mark::Comma, &format!("before {operand} of"), row)?;
            self.number(operand, row)?;
        }
        self.mark(Mark::Close, "to close", row)
    }

    fn number(&mut self, operand: &str, row: &Keyword) -> Checked {
        if let Some(token) = self.ahead
            && matches!(token.kind, TokenKind::Number | TokenKind::String)
        {
            self.advance();
            return Ok(());
        }
        let what = format!("a number for {operand} of `{}`", row.name());
        let mut mistake = self.expected(&what, Some(row));
        if self.next_is("-") {
            let note = "the numbers of an image program have no sign";
            mistake.error.notes.push(note.to_owned());
        }
        Err(mistake)
    }
}

impl Adapter<'_> {
    /// Reports the first mistake in the image program ahead, if it has one, and skips the program.
    pub fn expect_image(&mut self, kind: ImageKind) -> Read<()> {
        self.peek(Wanted::Image)?;
        let mut lookahead = Lookahead {
            adapter: self,
            lexer: self.lexer.clone(),
            ahead: self.ahead,
            last: self.last,
            functions: kind.of_functions(self.dialect()),
            depth: 0,
        };
        let what = format!("an image after `{}`", self.written_word());
        let Err(mistake) = lookahead.program(&what, self.keyword) else {
            return Ok(());
        };
        let depth = lookahead.depth;
        if depth >= DEEPEST {
            return Ok(());
        }
        let stop = self.fail(mistake.span, mistake.error);
        // Within its parentheses a program may run over several lines.
        while let Some(token) = self.ahead {
            let is_past_mistake = token.span.start >= mistake.span.end;
            let ends_program = self.starts_statement(token) || (token.on_new_line && depth == 0);
            if is_past_mistake && ends_program {
                break;
            }
            self.advance();
        }
        Err(stop)
    }
}
