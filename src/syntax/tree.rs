//! The syntax tree of one material, in flat vectors.
//!
//! Invariant: a node's operands come before it, and the nodes of one expression are contiguous.

use std::ops::Range;

use super::keywords::Keyword;
use super::{Dialect, ImageStep, Input, Operator, Wanted};
use crate::diagnostic::{Diagnostic, Span};

/// A token's text, held in the tree. See [`Tree::text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Text {
    /// Where it is in the tree's own buffer.
    pub(super) stored: Span,
    /// Where it was written.
    pub span: Span,
}

/// The index of a [`Node`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExprId(u32);

impl ExprId {
    /// The index into [`Tree::nodes`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What an expression node is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeKind {
    /// A literal, or a term that is constant.
    Number(f32),
    /// A number that the game supplies.
    Input(Input),
    /// An input over the power of two at or above it.
    PowerOfTwoShare(Input),
    /// Parentheses, or the extent of a function call.
    Group(ExprId),
    /// `table[index]`.
    Lookup(Text, ExprId),
    /// An operator and its two sides.
    Binary(Operator, ExprId, ExprId),
}

/// One node of an expression.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// What it is.
    pub kind: NodeKind,
    /// Where it is, operands included.
    pub span: Span,
    /// The first node of the expression that it is the root of.
    first: u32,
}

/// One argument of a keyword.
#[derive(Clone, Copy, Debug)]
pub enum Argument {
    /// An optional argument that is not there.
    Absent,
    /// A token that is not a number token.
    Word(Text),
    /// A number. Where the engine takes any token for one, its text may be no number.
    Number(f32, Text),
    /// An expression, by its root.
    Expr(ExprId),
    /// An image program's text, as the engine rebuilds it.
    Image(Text),
    /// A word from the keyword table.
    Keyword(&'static Keyword, Span),
}

/// A keyword with its arguments.
#[derive(Clone, Debug)]
pub struct Statement {
    /// Its row in the keyword table.
    pub keyword: &'static Keyword,
    /// The keyword as written.
    pub word: Span,
    /// The keyword and its arguments.
    pub span: Span,
    arguments: Range<u32>,
}

/// One thing in a material's body, in written order.
#[derive(Clone, Debug)]
pub enum Item {
    /// A stage begins: at its brace, or at a shortcut such as `diffusemap`.
    OpenStage(Span),
    /// A keyword, of the open stage if there is one.
    Statement(Statement),
    /// The stage ends. The span is the whole stage.
    CloseStage(Span),
}

/// A token that the engine consumes and ignores.
#[derive(Clone, Copy, Debug)]
pub struct Skipped {
    /// The token.
    pub span: Span,
    /// The keyword or image function that consumed it.
    pub by: &'static Keyword,
    /// What was expected there, or `None` if the rest of the line is ignored.
    pub expected: Option<&'static str>,
}

/// A parsed material body, together with its errors.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tree {
    /// The dialect that it was read in.
    pub dialect: Dialect,
    /// Stages and keywords, in written order. A keyword with an error in it is left out.
    pub items: Vec<Item>,
    /// The nodes of all expressions.
    pub nodes: Vec<Node>,
    /// The files and calls of all image programs, operands first.
    pub image_steps: Vec<ImageStep>,
    /// Tokens that were consumed and ignored.
    pub skipped: Vec<Skipped>,
    /// What makes the engine default the material. The engine sees only the first.
    pub errors: Vec<Diagnostic>,
    /// What was expected where the text ran out, which is what an editor should offer there.
    pub wanted: Option<Wanted>,
    /// Where parsing stopped. The engine ignores the rest of the body.
    pub end: u32,
    arguments: Vec<Argument>,
    pub(super) text: Vec<u8>,
}

impl Tree {
    /// Empties the tree but keeps its buffers.
    pub(super) fn reset(&mut self, dialect: Dialect) {
        self.dialect = dialect;
        self.wanted = None;
        self.items.clear();
        self.nodes.clear();
        self.image_steps.clear();
        self.skipped.clear();
        self.errors.clear();
        self.arguments.clear();
        self.text.clear();
    }

    /// The bytes of a [`Text`].
    pub fn text(&self, text: Text) -> &[u8] {
        &self.text[text.stored.range()]
    }

    /// A statement's arguments.
    pub fn arguments(&self, statement: &Statement) -> &[Argument] {
        &self.arguments[statement.arguments.start as usize..statement.arguments.end as usize]
    }

    /// Every statement, with the opening of the stage that it is in.
    pub fn statements(&self) -> impl Iterator<Item = (&Statement, Option<Span>)> {
        let mut items = self.items.iter();
        let mut stage = None;
        std::iter::from_fn(move || {
            loop {
                match items.next()? {
                    Item::OpenStage(open) => stage = Some(*open),
                    Item::CloseStage(_) => stage = None,
                    Item::Statement(statement) => return Some((statement, stage)),
                }
            }
        })
    }

    /// The node with this index.
    pub fn node_at(&self, id: ExprId) -> &Node {
        &self.nodes[id.index()]
    }

    /// The indices of the nodes under a root, operands first and the root last.
    pub fn subtree(&self, root: ExprId) -> Range<usize> {
        self.node_at(root).first as usize..root.index() + 1
    }

    /// An expression with every grouping shown by parentheses. `source` is the text it was parsed
    /// from.
    pub fn parenthesized(&self, root: ExprId, source: &[u8]) -> String {
        let mut stack: Vec<Printed> = Vec::new();
        for node in &self.nodes[self.subtree(root)] {
            let mut pop = || stack.pop().unwrap_or_default();
            let printed = match node.kind {
                NodeKind::Group(_) => continue,
                NodeKind::Lookup(name, _) => {
                    let name = String::from_utf8_lossy(self.text(name));
                    Printed::term(format!("{name}[{}]", pop().text))
                }
                NodeKind::Binary(op, ..) => {
                    let right = pop();
                    Printed::binary(op, pop(), right)
                }
                _ => {
                    let written = source.get(node.span.range()).unwrap_or_default();
                    Printed::term(String::from_utf8_lossy(written).into_owned())
                }
            };
            stack.push(printed);
        }
        stack.pop().unwrap_or_default().text
    }

    pub(super) fn store(&mut self, text: &[u8], span: Span) -> Text {
        let start = self.text.len();
        self.text.extend_from_slice(text);
        Text {
            stored: Span::new(start, self.text.len()),
            span,
        }
    }

    pub(super) fn open_stage(&mut self, span: Span) {
        self.items.push(Item::OpenStage(span));
    }

    pub(super) fn close_stage(&mut self, span: Span) {
        self.items.push(Item::CloseStage(span));
    }

    pub(super) fn statement(&mut self, keyword: &'static Keyword, word: Span) {
        let next = self.arguments.len() as u32;
        self.items.push(Item::Statement(Statement {
            keyword,
            word,
            span: word,
            arguments: next..next,
        }));
    }

    /// Adds an argument, which ends at `end`, to the last statement.
    pub(super) fn argument(&mut self, argument: Argument, end: u32) {
        self.arguments.push(argument);
        if let Some(Item::Statement(statement)) = self.items.last_mut() {
            statement.arguments.end += 1;
            statement.span.end = statement.span.end.max(end);
        }
    }

    pub(super) fn node(&mut self, kind: NodeKind, span: Span) -> ExprId {
        let id = self.nodes.len() as u32;
        let first = match kind {
            NodeKind::Group(inner) | NodeKind::Lookup(_, inner) | NodeKind::Binary(_, inner, _) => {
                self.node_at(inner).first
            }
            _ => id,
        };
        self.nodes.push(Node { kind, span, first });
        ExprId(id)
    }

    pub(super) fn binary(&mut self, op: Operator, left: ExprId, right: ExprId) -> ExprId {
        let span = self.node_at(left).span.to(self.node_at(right).span);
        self.node(NodeKind::Binary(op, left, right), span)
    }
}

/// The text of an expression.
#[derive(Default)]
struct Printed {
    text: String,
    /// Whether its root is an operator between two sides.
    is_infix: bool,
}

impl Printed {
    fn term(text: String) -> Self {
        Self {
            text,
            is_infix: false,
        }
    }

    fn binary(op: Operator, left: Self, right: Self) -> Self {
        if matches!(op, Operator::Min | Operator::Max) {
            return Self::term(format!("{op}({}, {})", left.text, right.text));
        }
        Self {
            text: format!("{} {op} {}", left.into_operand(), right.into_operand()),
            is_infix: true,
        }
    }

    fn into_operand(self) -> String {
        if self.is_infix {
            format!("({})", self.text)
        } else {
            self.text
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::testing::{material_text, parse};

    /// The first expression of a stage, with its grouping shown.
    fn grouped(dialect: Dialect, expression: &str) -> String {
        let body = format!("{{ red {expression} green 1 + 2 }}");
        let tree = parse(dialect, &body);
        let (statement, _) = tree.statements().next().unwrap();
        let &[Argument::Expr(root)] = tree.arguments(statement) else {
            panic!("`red` takes one expression");
        };
        tree.parenthesized(root, material_text(&body).as_bytes())
    }

    #[test]
    fn doom_3_has_four_ranks_that_group_to_the_right() {
        let grouped = |expression| grouped(Dialect::Doom3, expression);
        assert_eq!(grouped("1 - 2 * 3 - t[(4)]"), "1 - ((2 * 3) - t[4])");
        assert_eq!(
            grouped("1 && 2 || 3 < 4 == 5"),
            "1 && (2 || (3 < (4 == 5)))"
        );
    }

    #[test]
    fn the_dark_mod_groups_as_c_does() {
        let grouped = |expression| grouped(Dialect::DarkMod, expression);
        assert_eq!(
            grouped("1 && 2 || 3 == 4 < 5"),
            "(1 && 2) || (3 == (4 < 5))"
        );
        assert_eq!(
            grouped("min(1, 2, 3 - 4 - 5)"),
            "min(min(1, 2), (3 - 4) - 5)"
        );
    }
}
