//! Writes an expression so that Doom 3 gives it the value that its own engine does.

use super::TARGET;
use super::material::Porter;
use crate::diagnostic::{Span, quote};
use crate::expr::{Input, Inputs, Operator, apply};
use crate::syntax::keywords::Level;
use crate::syntax::{ExprId, Lexer, NodeKind};

/// The longest operand that is written more than once. Nested calls multiply their text.
const LONGEST_REPEATED: usize = 2048;

/// An expression as Doom 3 text.
#[derive(Default)]
struct Written {
    text: String,
    /// How loosely its outermost operator binds; 0 for a term.
    rank: u8,
    /// Its value, if it is a number.
    number: Option<f32>,
    /// Whether the author's text would not do.
    is_changed: bool,
}

impl Written {
    fn term(text: String, is_changed: bool) -> Self {
        Self {
            text,
            is_changed,
            ..Self::default()
        }
    }

    /// Its text as an operand that may bind no looser than `rank`.
    fn within(&self, rank: u8) -> String {
        if self.rank > rank {
            format!("({})", self.text)
        } else {
            self.text.clone()
        }
    }

    /// Doom 3 groups to the right, so only the right side may have the operator's own rank.
    fn infix(op: Operator, left: &Self, right: &Self) -> Self {
        let rank = op.rank(TARGET);
        let is_regrouped = left.rank >= rank || right.rank > rank;
        Self {
            text: format!("{} {op} {}", left.within(rank - 1), right.within(rank)),
            rank,
            number: None,
            is_changed: is_regrouped || left.is_changed || right.is_changed,
        }
    }
}

impl Porter<'_> {
    pub fn expression(&mut self, root: ExprId) {
        let tree = self.tree;
        let mut stack: Vec<Written> = Vec::new();
        for node in &tree.nodes[tree.subtree(root)] {
            let mut pop = || stack.pop().unwrap_or_default();
            let written = match node.kind {
                NodeKind::Group(_) => {
                    let inner = pop();
                    Written {
                        text: inner.within(0),
                        rank: 0,
                        ..inner
                    }
                }
                NodeKind::Lookup(table, _) => {
                    let index = pop();
                    let text = format!("{}[{}]", self.string(table.span), index.text);
                    Written::term(text, index.is_changed)
                }
                NodeKind::Binary(op, ..) => {
                    let right = pop();
                    self.binary(op, pop(), &right)
                }
                leaf => self.leaf(leaf, node.span),
            };
            stack.push(written);
        }
        if let Some(whole) = stack.pop().filter(|whole| whole.is_changed) {
            self.editor.replace(tree.node_at(root).span, whole.text);
        }
    }

    fn binary(&mut self, op: Operator, left: Written, right: &Written) -> Written {
        let may_divide_by_zero = op == Operator::Divide
            && self.tree.dialect.rules().guards_division
            && right.number.is_none_or(|number| number == 0.0);
        let is_call = matches!(op, Operator::Min | Operator::Max);
        if !may_divide_by_zero && !is_call {
            return Written::infix(op, &left, right);
        }
        if left.text.len().max(right.text.len()) > LONGEST_REPEATED {
            if is_call {
                self.lose(format!("a `{op}` that is too long to write out"));
                return Written {
                    is_changed: true,
                    ..left
                };
            }
            self.lose("the 0 that a long division by zero gives".to_owned());
            return Written::infix(op, &left, right);
        }
        let a = left.within(0);
        let b = right.within(0);
        let text = match op {
            Operator::Min => format!("(({a} < {b}) * {a} + ({a} >= {b}) * {b})"),
            Operator::Max => format!("(({a} > {b}) * {a} + ({a} <= {b}) * {b})"),
            _ => format!("(({b} != 0) * {a} / ({b} + ({b} == 0)))"),
        };
        Written::term(text, true)
    }

    fn leaf(&mut self, leaf: NodeKind, span: Span) -> Written {
        let dialect = self.tree.dialect;
        let mut lexer = Lexer::new(self.editor.written(span), dialect);
        let word = lexer
            .next_token()
            .map(|token| lexer.text(token))
            .unwrap_or_default();
        let row = Level::Term.find(&word, dialect);
        if row.is_none_or(|row| row.dialects.contains(TARGET)) {
            return Written {
                number: match leaf {
                    NodeKind::Number(number) => Some(number),
                    _ => None,
                },
                ..Written::term(self.string(span), false)
            };
        }
        let usual = |input: Input| Inputs::default()[input];
        let number = match leaf {
            NodeKind::Input(input)
                if Level::Term.find(input.name().as_bytes(), TARGET).is_some() =>
            {
                return Written::term(input.name().to_owned(), true);
            }
            NodeKind::Input(input) => usual(input),
            NodeKind::PowerOfTwoShare(input) => apply(Operator::PowerOfTwoShare, usual(input), 0.0),
            NodeKind::Number(number) => number,
            _ => 0.0,
        };
        self.lose(format!("{}, which is now {number}", quote(&word)));
        Written::term(number.to_string(), true)
    }
}
