//! Finds where an expression ends, and gives its tokens their roles. The grammar groups them.

use super::adapter::{Adapter, Read, Stop, Tok, Wanted};
use super::keywords::{Key, Level};
use super::{Input, NodeKind, Operator, Token, errors};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::dialect::Grouping;
use crate::limits;

/// A bracket that is still open.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Paren,
    Table,
    /// A function that has had one value so far.
    Call,
    /// A function that has had more.
    FullCall,
}

/// The infix operator with this text.
pub(super) fn operator(text: &[u8]) -> Option<Operator> {
    matches!(text, [b'!'..=b'>' | b'|'] | [b'!'..=b'>' | b'|', _])
        .then(|| Operator::from_name(text))
        .flatten()
}

impl Adapter<'_> {
    pub fn expression(&mut self) -> Read<()> {
        let first = self.peek(Wanted::Word(Level::Term))?;
        let grouping = match self.dialect().rules().grouping {
            Grouping::Left => Tok::GroupingLeft,
            Grouping::Right => Tok::GroupingRight,
        };
        self.emit(grouping, first.span);
        let mut open: Vec<(Open, Span)> = Vec::new();
        loop {
            while let Some(bracket) = self.term()? {
                open.push((bracket, self.last));
                if open.len() > limits::NESTING {
                    let message = format!(
                        "this expression is nested more than {} deep",
                        limits::NESTING
                    );
                    self.fail(first.span, Diagnostic::new(Code::OverLimit, message));
                    return Err(Stop::Body);
                }
            }
            while !self.operator() {
                let Some((bracket, at)) = open.pop() else {
                    return Ok(());
                };
                let token = self.peek(Wanted::Other)?;
                let tok = match (bracket, &*self.lexer.text(token)) {
                    (Open::Paren | Open::FullCall, b")") => Tok::CloseParen,
                    (Open::Table, b"]") => Tok::CloseBracket,
                    (Open::Call | Open::FullCall, b",") => Tok::Comma,
                    _ => return Err(self.unclosed(bracket, at, token)),
                };
                self.advance();
                self.emit(tok, token.span);
                if matches!(tok, Tok::Comma) {
                    open.push((Open::FullCall, at));
                    break;
                }
            }
        }
    }

    /// Takes an operator, if one comes next.
    fn operator(&mut self) -> bool {
        let Some(op) = self
            .ahead
            .and_then(|token| operator(&self.lexer.text(token)))
        else {
            return false;
        };
        self.advance();
        let role = [
            Tok::Product,
            Tok::Sum,
            Tok::Order,
            Tok::Equality,
            Tok::And,
            Tok::Or,
        ][usize::from(op.rank(self.dialect())) - 1];
        self.emit(role(op), self.last);
        true
    }

    /// Takes a whole term, or only its opening bracket, which is then returned.
    fn term(&mut self) -> Read<Option<Open>> {
        let token = self.peek(Wanted::Word(Level::Term))?;
        let text = self.lexer.text(token);
        let literal = |adapter: &Self, token| {
            adapter
                .lexer
                .number(token)
                .or(adapter.lexer.is(token, ".").then_some(0.0))
        };
        if matches!(&*text, b"{" | b"}") {
            return Err(errors::unknown_term(self, token));
        }
        let before = self.last;
        self.advance();
        let leaf = if let Some(value) = literal(self, token) {
            NodeKind::Number(value)
        } else if *text == *b"(" {
            self.emit(Tok::OpenParen, token.span);
            return Ok(Some(Open::Paren));
        } else if *text == *b"-" {
            let next = self.peek(Wanted::Other)?;
            let Some(value) = literal(self, next) else {
                let error = Diagnostic::new(
                    Code::BadExpression,
                    format!(
                        "expected a number after `-`, found {}",
                        quote(self.lexer.text(next))
                    ),
                )
                .note("the language has no negation")
                .fix(
                    format!(
                        "write `-1 * {}`",
                        String::from_utf8_lossy(&self.lexer.text(next))
                    ),
                    "-1 * ",
                );
                return Err(self.fail(token.span, error));
            };
            self.advance();
            NodeKind::Number(-value)
        } else if let Some(row) = Level::Term.find(&text, self.dialect()) {
            match row.key {
                Key::Input(first) => NodeKind::Input(
                    Input::all()
                        .nth(first.index() + row.spelling(&text))
                        .unwrap_or(first),
                ),
                Key::PowerOfTwoShare(input) => NodeKind::PowerOfTwoShare(input),
                Key::Constant(value) => NodeKind::Number(value),
                Key::Function(op) if self.eat("(") => {
                    self.emit(Tok::Function(op), token.span);
                    return Ok(Some(Open::Call));
                }
                _ => {
                    return Err(self.fail(
                        token.span,
                        Diagnostic::new(
                            Code::BadExpression,
                            format!("expected `(` after `{}`", row.name()),
                        )
                        .hint(format!("write it like `{}`", row.example())),
                    ));
                }
            }
        } else if self.eat("[") {
            let name = self.store(token);
            self.emit(Tok::Table(name), token.span);
            return Ok(Some(Open::Table));
        } else {
            self.peek(Wanted::Other)?;
            self.last = before;
            return Err(errors::unknown_term(self, token));
        };
        self.emit(Tok::Leaf(leaf), token.span.to(self.last));
        Ok(None)
    }

    fn unclosed(&mut self, bracket: Open, at: Span, found: Token) -> Stop {
        let wanted = match bracket {
            Open::Paren | Open::FullCall => ")",
            Open::Table => "]",
            Open::Call => ",",
        };
        let text = self.lexer.text(found);
        let at_end = found.on_new_line || self.is_brace(found);
        let message = match bracket {
            Open::Call if at_end || *text == *b")" => "expected `,` and a second value".to_owned(),
            _ if at_end => format!("expected `{wanted}` before the end of the line"),
            _ => format!("expected an operator or `{wanted}`, found {}", quote(&text)),
        };
        let error = Diagnostic::new(Code::BadExpression, message)
            .also(self.source.at(self.written(at)), "opened here");
        let is_between_digits = matches!(
            self.lexer
                .source()
                .get(found.span.start as usize - 1..=found.span.end as usize),
            Some([b'0'..=b'9', b',', b'0'..=b'9'])
        );
        if bracket != Open::Call && is_between_digits {
            self.fail(found.span, error.fix("a decimal point is written `.`", "."))
        } else if bracket != Open::Call && (at_end || *text == *b",") {
            self.fail(
                self.last.end_point(),
                error.fix(format!("add `{wanted}`"), wanted),
            )
        } else if at_end {
            self.fail(self.last, error)
        } else {
            self.fail(found.span, errors::with_token_hints(self, found, error))
        }
    }
}
