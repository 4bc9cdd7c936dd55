//! Finds where an expression ends, and gives its tokens their roles. The grammar groups them.

use super::{Adapter, Read, Stop, Terminal, Wanted};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::dialect::Grouping;
use crate::limits;
use crate::syntax::keywords::{Key, Keyword, Level};
use crate::syntax::{NodeKind, Operator, Precedence, Token, TokenKind};

/// What an opening bracket belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Parenthesis,
    Table,
    /// A function that has had one value so far.
    Call,
    /// A function that has had more.
    FullCall,
}

/// A bracket that is still open.
#[derive(Clone, Copy)]
struct Open {
    bracket: Bracket,
    span: Span,
}

/// The infix operator with this text.
fn infix_operator(text: &[u8]) -> Option<Operator> {
    // Most tokens after a term are keywords, and this spares them the search.
    match text {
        [b'!'..=b'>' | b'|'] | [b'!'..=b'>' | b'|', _] => Operator::from_name(text),
        _ => None,
    }
}

impl Adapter<'_> {
    pub fn expression(&mut self) -> Read<()> {
        let first = self.peek(Wanted::Word(Level::Term))?;
        let grouping = match self.dialect().rules().grouping {
            Grouping::Left => Terminal::GroupingLeft,
            Grouping::Right => Terminal::GroupingRight,
        };
        self.emit(grouping, first.span);
        let mut open = Vec::new();
        loop {
            while let Some(bracket) = self.term()? {
                let span = self.last;
                open.push(Open { bracket, span });
                if open.len() > limits::NESTING {
                    return Err(self.fail_too_deep(first.span, "expression"));
                }
            }
            // Brackets close until an operator or a comma calls for another term.
            while !self.operator() {
                let Some(innermost) = open.pop() else {
                    return Ok(());
                };
                if let Terminal::Comma = self.end_of_value(innermost)? {
                    let bracket = Bracket::FullCall;
                    open.push(Open {
                        bracket,
                        ..innermost
                    });
                    break;
                }
            }
        }
    }

    /// Takes an operator, if one comes next.
    fn operator(&mut self) -> bool {
        let Some(token) = self.ahead else {
            return false;
        };
        let Some(op) = infix_operator(&self.lexer.text(token)) else {
            return false;
        };
        let terminal = match op.precedence(self.dialect()) {
            Precedence::Call => return false,
            Precedence::Product => Terminal::Product(op),
            Precedence::Sum => Terminal::Sum(op),
            Precedence::Order => Terminal::Order(op),
            Precedence::Equality => Terminal::Equality(op),
            Precedence::And => Terminal::And(op),
            Precedence::Or => Terminal::Or(op),
        };
        self.advance();
        self.emit(terminal, token.span);
        true
    }

    /// Takes the bracket or the comma that ends a value within brackets.
    fn end_of_value(&mut self, open: Open) -> Read<Terminal> {
        let token = self.peek(Wanted::Other)?;
        let terminal = match (open.bracket, &*self.lexer.text(token)) {
            (Bracket::Parenthesis | Bracket::FullCall, b")") => Terminal::CloseParen,
            (Bracket::Table, b"]") => Terminal::CloseBracket,
            (Bracket::Call | Bracket::FullCall, b",") => Terminal::Comma,
            _ => return Err(self.unclosed_bracket(open, token)),
        };
        self.advance();
        self.emit(terminal, token.span);
        Ok(terminal)
    }

    /// The value of a number. The engine takes a lone dot for one too.
    fn literal(&self, token: Token) -> Option<f32> {
        match self.lexer.number(token) {
            None if self.lexer.is(token, ".") => Some(0.0),
            number => number,
        }
    }

    /// Takes a whole term, as `idMaterial::ParseTerm` does, or only its opening bracket, which is
    /// then returned.
    fn term(&mut self) -> Read<Option<Bracket>> {
        let token = self.peek(Wanted::Word(Level::Term))?;
        let text = self.lexer.text(token);
        if matches!(&*text, b"{" | b"}") {
            return Err(self.unknown_term(token));
        }
        let before = self.last;
        self.advance();
        let leaf = if let Some(value) = self.literal(token) {
            NodeKind::Number(value)
        } else if *text == *b"(" {
            self.emit(Terminal::OpenParen, token.span);
            return Ok(Some(Bracket::Parenthesis));
        } else if *text == *b"-" {
            NodeKind::Number(-self.number_after_minus(token)?)
        } else if let Some(row) = Level::Term.find(&text, self.dialect()) {
            match row.key {
                Key::Input(first) => {
                    NodeKind::Input(first.nth_of(row.spelling(&text), row.names.len()))
                }
                Key::PowerOfTwoShare(input) => NodeKind::PowerOfTwoShare(input),
                Key::Constant(value) => NodeKind::Number(value),
                _ => {
                    self.open_call(row, token)?;
                    return Ok(Some(Bracket::Call));
                }
            }
        } else if self.eat("[") {
            let name = self.store(token);
            self.emit(Terminal::Table(name), token.span);
            return Ok(Some(Bracket::Table));
        } else {
            // At the end of the text, the word may yet become a table's name.
            self.peek(Wanted::Other)?;
            self.last = before;
            return Err(self.unknown_term(token));
        };
        self.emit(Terminal::Leaf(leaf), token.span.to(self.last));
        Ok(None)
    }

    fn number_after_minus(&mut self, minus: Token) -> Read<f32> {
        let token = self.peek(Wanted::Other)?;
        if let Some(value) = self.literal(token) {
            self.advance();
            return Ok(value);
        }
        let found = self.lexer.text(token);
        let message = format!("expected a number after `-`, found {}", quote(&found));
        let advice = format!("write `-1 * {}`", String::from_utf8_lossy(&found));
        let error = Diagnostic::new(Code::BadExpression, message)
            .note("the language has no negation")
            .fix(advice, "-1 * ");
        Err(self.fail(minus.span, error))
    }

    /// Takes the `(` after the name of a function.
    fn open_call(&mut self, row: &Keyword, name: Token) -> Read<()> {
        if let Key::Function(op) = row.key
            && self.eat("(")
        {
            self.emit(Terminal::Function(op), name.span);
            return Ok(());
        }
        let message = format!("expected `(` after `{}`", row.name());
        let error = Diagnostic::new(Code::BadExpression, message).hint(row.example_hint());
        Err(self.fail(name.span, error))
    }

    /// Reports a token that is no term. The last token taken is the one before it.
    fn unknown_term(&mut self, token: Token) -> Stop {
        let is_next_lines_mark = token.on_new_line && token.kind == TokenKind::Punctuation;
        if self.starts_statement(token) || is_next_lines_mark {
            return self.missing_argument(Code::BadExpression, "a value");
        }
        let word = self.lexer.text(token);
        let error = self.unknown_word(&[Level::Term], &word, Code::BadExpression);
        let mut error = self.with_token_hints(token, error);
        if error.hints.is_empty() {
            let next_byte = self.lexer.source().get(token.span.end as usize);
            error = error.hint(
                if token.kind == TokenKind::Name && next_byte == Some(&b'(') {
                    "there are no functions; look a value up in a table, as in `sinTable[time]`"
                } else {
                    "a value is a number, `time`, `parm0` to `parm11`, `global0` to `global7`, \
                 `sound`, or `table[index]`"
                },
            );
        }
        self.fail(token.span, error)
    }

    /// Reports a token that neither goes on with a value within brackets nor ends it.
    fn unclosed_bracket(&mut self, open: Open, found: Token) -> Stop {
        let wanted = match open.bracket {
            Bracket::Parenthesis | Bracket::FullCall => ")",
            Bracket::Table => "]",
            Bracket::Call => ",",
        };
        let text = self.lexer.text(found);
        let at_end = found.on_new_line || self.is_brace(found);
        let needs_second_value = open.bracket == Bracket::Call;
        let message = if needs_second_value && (at_end || *text == *b")") {
            "expected `,` and a second value".to_owned()
        } else if at_end {
            format!("expected `{wanted}` before the end of the line")
        } else {
            format!("expected an operator or `{wanted}`, found {}", quote(&text))
        };
        let opening = self.source.at(self.written(open.span));
        let error = Diagnostic::new(Code::BadExpression, message).also(opening, "opened here");
        if !needs_second_value && self.is_decimal_comma(found.span) {
            self.fail(found.span, error.fix("a decimal point is written `.`", "."))
        } else if !needs_second_value && (at_end || *text == *b",") {
            let error = error.fix(format!("add `{wanted}`"), wanted);
            self.fail(self.last.end_point(), error)
        } else if at_end {
            self.fail(self.last, error)
        } else {
            self.fail(found.span, self.with_token_hints(found, error))
        }
    }
}
