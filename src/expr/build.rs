//! Builds a program from syntax.
//!
//! Two foldings happen here. The engine's own is visible, in its results (`0 * x` is 0 even for an
//! infinite `x`) and in its slot limit, so it is copied exactly. Ours folds whatever else is
//! constant, and shares repeated ops, which changes no result.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Input, Op, Operator, Program, Reg, Table, TableId, Value, apply};
use crate::diagnostic::Span;
use crate::dialect::Dialect;
use crate::limits;
use crate::syntax::{ExprId, NodeKind, Text, Tree};

/// How far back to look for the same op. Repeats are nearly always in one stage or the next.
const SHARING_WINDOW: usize = 64;

/// A value while it is being built.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub value: Value,
    /// Whether the engine knows it to be constant.
    literal: bool,
}

impl Term {
    /// Stands for what is missing, and takes none of the engine's slots.
    const PLACEHOLDER: Self = Self {
        value: Value::ZERO,
        literal: false,
    };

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

/// Whether two ops always give the same result. Equality alone would confuse 0 with -0, which a
/// division tells apart.
fn is_same(one: Op, other: Op) -> bool {
    let sign = |value: Value| value.constant().map(f32::is_sign_negative);
    one == other && one.operands().map(sign) == other.operands().map(sign)
}

/// What a dialect computes for an operator that is written with this right side.
fn as_computed(op: Operator, right: Term, dialect: Dialect) -> Operator {
    let may_be_zero = right.value.constant().is_none_or(|number| number == 0.0);
    if op == Operator::Divide && may_be_zero && dialect.rules().guards_division {
        Operator::DivideOrZero
    } else {
        op
    }
}

/// Collects the ops of one material, and counts the slots that the engine would need for them.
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

    /// Equal constants share a slot in `idMaterial::GetExpressionConstant`, so the first of 0 and
    /// -0 sets the sign of both.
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

    /// Applies an operator, with the short cuts of `idMaterial::EmitOp`.
    pub fn binary(&mut self, op: Operator, left: Term, right: Term) -> Term {
        let folded = match (left.value, right.value) {
            (Value::Constant(a), Value::Constant(b)) => Some(apply(op, a, b)),
            _ => None,
        };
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

    /// `factor * term`.
    pub fn scaled(&mut self, factor: f32, term: Term) -> Term {
        let factor = self.constant(factor);
        self.binary(Operator::Multiply, factor, term)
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

    /// Records that the material names a table.
    pub fn table(&mut self, table: &Arc<Table>) -> TableId {
        let is_it = |known| Arc::ptr_eq(known, table);
        if let Some(index) = self.tables.iter().position(is_it) {
            return TableId(index as u16);
        }
        // Past the limit the material is defaulted, so any table will do.
        if self.tables.len() <= limits::EXPRESSION_SLOTS {
            self.tables.push(Arc::clone(table));
        }
        TableId((self.tables.len() - 1) as u16)
    }

    /// The result of an op for which the engine takes a slot, even if it is `folded` here.
    fn temporary(&mut self, folded: Option<f32>, op: Op) -> Term {
        self.temporaries += 1;
        let value = match folded {
            Some(result) => Value::Constant(result),
            None if self.is_over_limit() => Value::ZERO,
            None => Value::Register(self.register_for(op)),
        };
        Term {
            value,
            literal: false,
        }
    }

    /// The register of a recent op that is the same, or else of a new one.
    fn register_for(&mut self, op: Op) -> Reg {
        let start = self.ops.len().saturating_sub(SHARING_WINDOW);
        let recent = &self.ops[start..];
        let index = match recent.iter().rposition(|&known| is_same(known, op)) {
            Some(offset) => start + offset,
            None => {
                self.ops.push(op);
                self.spans.push(self.span);
                self.ops.len() - 1
            }
        };
        Reg((Input::COUNT + index) as u16)
    }

    /// Builds an expression. A table that `tables` does not find counts as 0.
    pub fn expression(
        &mut self,
        tree: &Tree,
        root: ExprId,
        tables: &mut dyn FnMut(Text) -> Option<Arc<Table>>,
    ) -> Term {
        let mut stack: SmallVec<[Term; 8]> = SmallVec::new();
        let outer = self.span;
        for node in &tree.nodes[tree.subtree(root)] {
            self.span = node.span;
            let term = match node.kind {
                NodeKind::Group(_) => continue,
                NodeKind::Number(number) => self.constant(number),
                NodeKind::Input(input) => {
                    // The engine has no register for the sound, and reads it with an op.
                    if input == Input::SOUND {
                        self.temporaries += 1;
                    }
                    Term::input(input)
                }
                NodeKind::PowerOfTwoShare(input) => {
                    let size = Term::input(input);
                    self.binary(Operator::PowerOfTwoShare, size, Term::PLACEHOLDER)
                }
                NodeKind::Lookup(name, _) => {
                    let index = stack.pop().unwrap_or(Term::PLACEHOLDER);
                    match tables(name) {
                        Some(table) => self.lookup(&table, index),
                        None => Term::PLACEHOLDER,
                    }
                }
                NodeKind::Binary(op, ..) => {
                    let right = stack.pop().unwrap_or(Term::PLACEHOLDER);
                    let left = stack.pop().unwrap_or(Term::PLACEHOLDER);
                    self.binary(as_computed(op, right, tree.dialect), left, right)
                }
            };
            stack.push(term);
        }
        self.span = outer;
        stack.pop().unwrap_or(Term::PLACEHOLDER)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expr::tests::compile;

    #[test]
    fn what_is_constant_leaves_no_op() {
        let (program, value) = compile("t[1 - 1] / 4");
        assert_eq!(value, Value::Constant(0.25));
        assert!(program.ops().is_empty());
        assert_eq!(program.tables().len(), 1);
    }

    #[test]
    fn only_a_zero_that_the_engine_sees_cancels_a_product() {
        assert_eq!(compile("0 * (1 / 0)").1, Value::ZERO);
        let (_, value) = compile("(1 - 1) * (1 / 0)");
        assert!(value.constant().unwrap().is_nan());
    }

    #[test]
    fn the_first_zero_sets_the_sign_of_all() {
        let (_, value) = compile("-0 + 1 / 0");
        assert_eq!(value, Value::Constant(f32::NEG_INFINITY));
    }

    #[test]
    fn a_repeated_op_is_shared_unless_a_zero_differs_in_sign() {
        assert_eq!(compile("time * 2 - time * 2").0.ops().len(), 2);
        let (program, _) = compile("time / (0 / 1) - time / (0 / -1)");
        assert_eq!(program.ops().len(), 3);
    }

    #[test]
    fn a_folded_op_still_takes_one_of_the_engines_slots() {
        let mut builder = Builder::default();
        let two = builder.constant(2.0);
        for _ in 0..limits::EXPRESSION_SLOTS {
            assert!(!builder.is_over_limit());
            builder.binary(Operator::Subtract, two, two);
        }
        assert!(builder.is_over_limit());
    }
}
