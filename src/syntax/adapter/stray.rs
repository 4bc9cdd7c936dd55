//! Finds out why a statement starts with no keyword, so that one mistake gives one message.

use super::braces::Block;
use super::{Adapter, Read, Stop, habits};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::syntax::keywords::{Keyword, Level};
use crate::syntax::{Token, TokenKind};

impl Adapter<'_> {
    /// Reports a token that is no keyword where it stands; `before` is the token before it. Returns
    /// `Ok` if it repaired the structure instead.
    pub fn unknown_keyword(&mut self, level: Level, token: Token, before: Span) -> Read<()> {
        let is_in_file = self.shortcut.is_none();
        if is_in_file
            && let Some(open) = self.stage
            && self.lexer.is(token, "{")
        {
            self.supply_closing_brace(open, before)?;
            self.open_stage(token.span);
            return Ok(());
        }
        if is_in_file && self.starts_declaration(token) {
            self.last = before;
            return Err(Stop::Body);
        }
        let other_level = match level {
            Level::Stage => Level::Material,
            _ => Level::Stage,
        };
        let Some(keyword) = self.row(other_level, token) else {
            return Err(self.stray_token(level, token));
        };
        match self.stage {
            Some(open) if is_in_file && self.declaration.is_unclosed => {
                self.supply_closing_brace(open, before)?;
            }
            None if self.has_spare_closing_brace() => self.supply_opening_brace(token)?,
            _ => return Err(self.misplaced_keyword(token, other_level, level)),
        }
        self.statement(keyword, token)
    }

    /// Reports the open stage as not closed after `last`, and closes it.
    fn supply_closing_brace(&mut self, open: Span, last: Span) -> Read<()> {
        self.report(last.end_point(), self.unclosed(Block::Stage, open))?;
        self.close_stage(last);
        Ok(())
    }

    /// Reports that no stage was opened before a stage's keyword, and opens one.
    fn supply_opening_brace(&mut self, keyword: Token) -> Read<()> {
        let word = quote(self.lexer.text(keyword));
        let message = format!("expected `{{` before the stage keyword {word}");
        let error = Diagnostic::new(Code::MissingBrace, message).fix("add `{`", "{ ");
        self.report(keyword.span.start_point(), error)?;
        self.open_stage(keyword.span);
        Ok(())
    }

    fn misplaced_keyword(&mut self, token: Token, own_level: Level, level: Level) -> Stop {
        let word = quote(self.lexer.text(token));
        let message = format!("{word} is a {own_level}, not a {level}");
        let error = Diagnostic::new(Code::UnknownKeyword, message).hint(match level {
            Level::Stage => "move it out of the stage's braces",
            _ => "move it into a stage",
        });
        self.fail(token.span, self.with_token_hints(token, error))
    }

    /// Reports a token that is no keyword anywhere.
    fn stray_token(&mut self, level: Level, token: Token) -> Stop {
        let word = self.lexer.text(token);
        if token.kind == TokenKind::Name || *word == *b"#" {
            let statement = self.rest_of_statement(token);
            if let Some(error) = habits::explain(self.raw_text(statement), self.dialect()) {
                let span = match error.replacement {
                    Some(_) => statement,
                    None => token.span,
                };
                return self.fail(span, error);
            }
        }
        if *word == *b","
            && self.keyword_before(token).is_some()
            && let Some(comma) = self.only_decimal_comma(token)
        {
            let error = Diagnostic::new(Code::BadArgument, "expected a decimal point, found `,`");
            return self.fail(comma, error.fix("write `.`", "."));
        }
        let error = self.stray_token_error(level, token);
        self.fail(token.span, self.with_token_hints(token, error))
    }

    fn stray_token_error(&self, level: Level, token: Token) -> Diagnostic {
        let word = self.lexer.text(token);
        let unknown = self.unknown_word(&[level], &word, Code::UnknownKeyword);
        let unknown = habits::advise(unknown, &word, level, self.dialect());
        let is_name = token.kind == TokenKind::Name;
        if is_name && (token.on_new_line || !unknown.hints.is_empty()) {
            return unknown;
        }
        let found = quote(&word);
        let error = |message: &str| Diagnostic::new(Code::UnknownKeyword, message);
        match (&*word, self.keyword_before(token)) {
            (b";", _) => error("unexpected `;`: a statement ends without one").fix("remove it", ""),
            (b",", Some(keyword)) if keyword.name() == "rgb" => {
                error("`rgb` takes one value, for all three channels")
                    .hint("for a colour, write `color 1, 0.5, 0.2, 1`")
            }
            (b")" | b"]", Some(_)) => {
                error(&format!("unmatched {found}")).hint("add its partner, or remove it")
            }
            (_, Some(keyword)) if self.statement_ends_before(token) => {
                let name = self.written_word();
                error(&format!("expected the end of `{name}`, found {found}"))
                    .hint(format!("it is written like `{}`", keyword.example()))
            }
            _ if is_name => unknown,
            _ => error(&format!("expected a {level}, found {found}")),
        }
    }

    /// The keyword of the last statement, if a token is on the line where that ends.
    fn keyword_before(&self, token: Token) -> Option<&'static Keyword> {
        if token.on_new_line || token.span.start <= self.word.end {
            return None;
        }
        self.keyword
    }

    /// Whether only space lies between the last whole statement and a token.
    fn statement_ends_before(&self, token: Token) -> bool {
        let between = self.statement_end as usize..token.span.start as usize;
        let between = self.lexer.source().get(between);
        between.is_some_and(|text| text.trim_ascii().is_empty())
    }

    /// From a token that was just taken to the last one on its line before any brace.
    fn rest_of_statement(&self, first: Token) -> Span {
        let mut span = first.span;
        let mut lexer = self.lexer.clone();
        let mut next = self.ahead.or_else(|| lexer.next_token());
        while let Some(token) = next
            && !token.on_new_line
            && !self.is_brace(token)
        {
            span = span.to(token.span);
            next = lexer.next_token();
        }
        span
    }

    /// The comma between two digits in a statement that has a comma left over, that one included.
    /// If there are several, the commas between the values have no spaces either, and which one is
    /// wrong cannot be told.
    fn only_decimal_comma(&self, left_over: Token) -> Option<Span> {
        let offsets = self.word.end as usize + 1..left_over.span.end as usize;
        let bytes = offsets.map(|at| Span::new(at, at + 1));
        let mut commas = bytes.filter(|&byte| self.is_decimal_comma(byte));
        match (commas.next(), commas.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }
}
