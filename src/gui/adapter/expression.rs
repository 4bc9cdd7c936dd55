//! Reads expressions. One ends at the first token that cannot continue it.

use super::Adapter;
use crate::diagnostic::{Code, SubjectKind, quote};
use crate::expr::Operator;
use crate::gui::lexer::{Kind, Token};
use crate::gui::tree::{NodeKind, Terminal};
use crate::gui::{Target, TrapKind};
use crate::preprocess::Checked;

fn operator(token: &Token) -> Option<Terminal> {
    use Operator::*;
    Some(match Operator::from_name(token.content())? {
        op @ (Multiply | Divide | Remainder) => Terminal::Product(op),
        op @ (Add | Subtract) => Terminal::Sum(op),
        op @ (And | Or) => Terminal::Logic(op),
        op @ (Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual) => Terminal::Order(op),
        _ => return None,
    })
}

/// Whether grouping two operators in a row to the right changes the result.
fn groups_unexpectedly(first: &Terminal, second: &Terminal) -> bool {
    matches!(
        (first, second),
        (Terminal::Sum(Operator::Subtract), Terminal::Sum(_))
            | (
                Terminal::Product(Operator::Divide | Operator::Remainder),
                Terminal::Product(_)
            )
    )
}

impl Adapter<'_> {
    pub(super) fn expression(&mut self) -> Checked<()> {
        let mut open_conditionals = 0;
        let mut is_in_else = false;
        let mut previous = Terminal::OpenParen;
        loop {
            self.term()?;
            let terminal = match self.rest.first().and_then(operator) {
                Some(Terminal::Logic(_)) if is_in_else => break,
                Some(terminal) => terminal,
                None if self.is_at("?") && !is_in_else => {
                    open_conditionals += 1;
                    Terminal::Question
                }
                None if self.is_at(":") && open_conditionals > 0 => {
                    open_conditionals -= 1;
                    is_in_else = true;
                    Terminal::Colon
                }
                None => break,
            };
            self.next();
            if groups_unexpectedly(&previous, &terminal) {
                self.log.trap(TrapKind::Grouping, self.last, None);
            }
            previous = terminal.clone();
            self.feed(terminal);
        }
        if open_conditionals > 0 {
            return Err(self.expected(Code::BadExpression, "`:`"));
        }
        Ok(())
    }

    fn term(&mut self) -> Checked<()> {
        if self.eat("(") {
            self.feed(Terminal::OpenParen);
            return self.bracketed(")", Terminal::CloseParen);
        }
        match self.rest.first() {
            Some(token) if token.is("-") || token.kind == Kind::Number => self.plain_number(),
            Some(token) if token.kind != Kind::Punctuation => {
                self.next();
                self.name(token)
            }
            _ => Err(self.expected(Code::BadExpression, "a number, a name or `(`")),
        }
    }

    fn bracketed(&mut self, close: &str, terminal: Terminal) -> Checked<()> {
        self.nested(Self::expression)?;
        self.expect(close, Code::BadExpression)?;
        self.feed(terminal);
        Ok(())
    }

    fn name(&mut self, token: &Token) -> Checked<()> {
        if token.content().eq_ignore_ascii_case("time") {
            self.feed(Terminal::Leaf(NodeKind::Time));
            return Ok(());
        }
        let name = token.name();
        let table = self.context.table(&name);
        if table.is_some() {
            self.log.mention(token.span, Target::Table(name));
        } else if !self.is_at("[") {
            self.feed(Terminal::Leaf(NodeKind::Name(token.clone())));
            return Ok(());
        } else if name.contains("::") || self.keyword(token).is_some() {
            let message = "idmtr takes a part of a colour or a `rect` for 0";
            self.note_once(token.span, message.into());
        } else if self.log.has_room() {
            let error = self.error(
                Code::UnknownTable,
                token.span,
                format!("unknown table {}", quote(&name)),
            );
            let error = error.suggest(self.context.suggest_table(&name));
            self.log.report(error.about(SubjectKind::Table, name));
        }
        self.feed(Terminal::Table(NodeKind::Lookup(table)));
        self.expect("[", Code::BadExpression)?;
        self.bracketed("]", Terminal::CloseBracket)
    }
}
