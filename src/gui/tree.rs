//! A GUI's syntax tree, and the terminals that the grammar builds it from.

use std::ops::Range;
use std::sync::Arc;

use super::keywords::Key;
use super::lexer::Token;
use crate::diagnostic::Span;
use crate::expr::{Operator, Table};

/// A keyword where it is used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    pub key: Key,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Terminal {
    Window(Head),
    Property(Head),
    Event(Head),
    Command(Head),
    Word(Token),
    Leaf(NodeKind),
    /// A table's name and its `[`.
    Table(NodeKind),
    Product(Operator),
    Sum(Operator),
    Order(Operator),
    Logic(Operator),
    If,
    Else,
    OpenBrace,
    CloseBrace,
    OpenParen,
    CloseParen,
    CloseBracket,
    Question,
    Colon,
}

pub(crate) struct WindowDef {
    pub head: Head,
    pub name: Token,
    pub items: Vec<Item>,
    pub end: u32,
}

pub(crate) enum Item {
    Window(WindowDef),
    Property {
        head: Head,
        arguments: Vec<Argument>,
    },
    Event {
        head: Head,
        word: Option<Token>,
        script: Vec<Command>,
    },
}

pub(crate) enum Argument {
    Word(Token),
    Expr(Expr),
}

pub(crate) enum Command {
    Call {
        head: Head,
        words: Vec<Token>,
    },
    If {
        condition: Expr,
        then: Vec<Command>,
        otherwise: Vec<Command>,
    },
}

/// A run of nodes, each of which comes after its operands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr {
    pub first: usize,
    pub root: usize,
    pub span: Span,
}

impl Expr {
    pub fn nodes(self) -> Range<usize> {
        self.first..self.root + 1
    }
}

pub(crate) struct Node {
    pub kind: NodeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum NodeKind {
    Number(f32),
    Time,
    Name(Token),
    /// With `None` it is 0.
    Lookup(Option<Arc<Table>>),
    Binary(Operator),
    /// `a ? b : c`, which holds `c`.
    Conditional(Expr),
}

pub(crate) fn push_node(
    nodes: &mut Vec<Node>,
    kind: NodeKind,
    first_operand: Option<Expr>,
    span: Span,
) -> Expr {
    let root = nodes.len();
    nodes.push(Node { kind, span });
    Expr {
        first: first_operand.map_or(root, |operand| operand.first),
        root,
        span,
    }
}
