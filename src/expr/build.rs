//! Builds a program from syntax.
//!
//! Two foldings happen here. The engine's own is visible, in its results (`0 * x` is 0 even for an infinite
//! `x`) and in its slot limit, so it is copied exactly. Ours folds whatever else is constant, and shares
//! repeated ops, which changes no result.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Input, Op, Operator, Program, Reg, Table, TableId, Value, apply};
use crate::diagnostic::Span;
use crate::limits;
use crate::syntax::{ExprId, NodeKind, Text, Tree};

/// A value while it is being built.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub value: Value,
    /// Whether the engine knows it to be constant.
    literal: bool,
}

impl Term {
    pub const fn input(input: Input) -> Self {
        Self {
            value: Value::input(input),
            literal: false,
        }
    }

    fn is(self, number: f32) -> bool {
        self.literal && self.value == Value::Constant(number)
    }
}

#[derive(Default)]
pub(crate) struct Builder {
    ops: SmallVec<[Op; 32]>,
    spans: SmallVec<[Span; 32]>,
    tables: Vec<Arc<Table>>,
    constants: SmallVec<[f32; 16]>,
    /// The engine's slots that hold something else than a constant.
    temporaries: usize,
    /// The text that new ops are ascribed to.
    pub span: Span,
}

impl Builder {
    /// Whether the engine would have run out of slots.
    pub fn is_over_limit(&self) -> bool {
        self.constants.len() + self.temporaries > limits::EXPRESSION_SLOTS
    }

    /// Equal constants share a slot, so the first of 0 and -0 sets the sign of both.
    pub fn constant(&mut self, number: f32) -> Term {
        let known = self
            .constants
            .iter()
            .copied()
            .find(|&known| known == number);
        if known.is_none() && !self.is_over_limit() {
            self.constants.push(number);
        }
        Term {
            value: Value::Constant(known.unwrap_or(number)),
            literal: true,
        }
    }

    pub fn binary(&mut self, op: Operator, left: Term, right: Term) -> Term {
        let folded = left
            .value
            .constant()
            .zip(right.value.constant())
            .map(|(a, b)| apply(op, a, b));
        match (op, folded) {
            (Operator::Add, _) if left.is(0.0) => right,
            (Operator::Add, _) if right.is(0.0) => left,
            (Operator::Multiply, _) if left.is(1.0) => right,
            (Operator::Multiply, _) if left.is(0.0) || right.is(1.0) => left,
            (Operator::Multiply, _) if right.is(0.0) => right,
            (Operator::Add | Operator::Multiply, Some(result)) if left.literal && right.literal => {
                self.constant(result)
            }
            _ => self.temporary(folded, Op::Binary(op, left.value, right.value)),
        }
    }

    pub fn lookup(&mut self, table: &Arc<Table>, index: Term) -> Term {
        let folded = if table.values.len() < 2 {
            Some(1.0)
        } else {
            index.value.constant().map(|index| table.lookup(index))
        };
        let id = self.table(table);
        self.temporary(folded, Op::Lookup(id, index.value))
    }

    pub fn table(&mut self, table: &Arc<Table>) -> TableId {
        let known = self
            .tables
            .iter()
            .position(|known| Arc::ptr_eq(known, table));
        if known.is_none() && self.tables.len() <= limits::EXPRESSION_SLOTS {
            self.tables.push(Arc::clone(table));
        }
        TableId(known.unwrap_or(self.tables.len() - 1) as u16)
    }

    fn temporary(&mut self, folded: Option<f32>, op: Op) -> Term {
        /// How far back to look for the same op. Repeats are nearly always in one stage or the next.
        const WINDOW: usize = 64;
        self.temporaries += 1;
        let value = match folded {
            Some(result) => Value::Constant(result),
            None if self.is_over_limit() => Value::ZERO,
            None => {
                // Equality would confuse 0 with -0, which a division tells apart.
                let signs = |op: &Op| {
                    op.operands()
                        .map(|value| value.constant().map(f32::is_sign_negative))
                };
                let same = self
                    .ops
                    .iter()
                    .enumerate()
                    .rev()
                    .take(WINDOW)
                    .find(|(_, known)| **known == op && signs(known) == signs(&op));
                let index = same.map(|(index, _)| index).unwrap_or_else(|| {
                    self.ops.push(op);
                    self.spans.push(self.span);
                    self.ops.len() - 1
                });
                Value::Register(Reg((Input::COUNT + index) as u16))
            }
        };
        Term {
            value,
            literal: false,
        }
    }

    /// Builds an expression. A table that `tables` does not find counts as 0.
    pub fn expression(
        &mut self,
        tree: &Tree,
        root: ExprId,
        tables: &mut dyn FnMut(Text) -> Option<Arc<Table>>,
    ) -> Term {
        let zero = Term {
            value: Value::ZERO,
            literal: false,
        };
        let mut stack: SmallVec<[Term; 8]> = SmallVec::new();
        let outer = self.span;
        for node in &tree.nodes[tree.subtree(root)] {
            self.span = node.span;
            let term = match node.kind {
                NodeKind::Group(_) => continue,
                NodeKind::Number(number) => self.constant(number),
                NodeKind::Input(input) => {
                    self.temporaries += usize::from(input == Input::SOUND);
                    Term::input(input)
                }
                NodeKind::PowerOfTwoShare(input) => {
                    self.binary(Operator::PowerOfTwoShare, Term::input(input), zero)
                }
                NodeKind::Lookup(name, _) => {
                    let index = stack.pop().unwrap_or(zero);
                    tables(name).map_or(zero, |table| self.lookup(&table, index))
                }
                NodeKind::Binary(op, ..) => {
                    let (right, left) = (stack.pop().unwrap_or(zero), stack.pop().unwrap_or(zero));
                    self.binary(op, left, right)
                }
            };
            stack.push(term);
        }
        self.span = outer;
        stack.pop().unwrap_or(zero)
    }

    /// The program so far.
    pub fn program(&self) -> Program {
        Program {
            ops: self.ops[..].into(),
            tables: self.tables[..].into(),
            spans: self.spans[..].into(),
        }
    }
}

impl Program {
    /// Compiles one expression of a tree on its own. `tables` finds a table by its name as written.
    pub fn of_expression(
        tree: &Tree,
        root: ExprId,
        mut tables: impl FnMut(&[u8]) -> Option<Arc<Table>>,
    ) -> (Self, Value) {
        let mut builder = Builder::default();
        let term = builder.expression(tree, root, &mut |name| tables(tree.text(name)));
        (builder.program(), term.value)
    }
}
