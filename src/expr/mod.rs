//! Register programs: the part of a material that is evaluated each frame.
//!
//! Invariant: an op reads only inputs, constants and the results of earlier ops. Building
//! guarantees this, so one forward pass is enough and cannot fail.

mod batch;
mod build;
mod inputs;
mod range;
mod table;
mod variables;

use std::sync::Arc;

pub use batch::Batch;
pub(crate) use build::{Builder, Term};
pub(crate) use inputs::VIRTUAL_SCREEN;
pub use inputs::{DEFAULT_PARMS, InputSet, Inputs, Parms};
pub use table::Table;
pub(crate) use table::TableError;
pub(crate) use variables::VariableProgram;

use crate::diagnostic::Span;
pub use crate::syntax::{Input, Operator};

/// A register: the inputs come first, and then the result of each op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(u16);

impl Reg {
    /// The register's number.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The op that writes it, unless it is an input.
    pub const fn op(self) -> Option<usize> {
        self.index().checked_sub(Input::COUNT)
    }
}

/// A number in a material: known once and for all, or computed each frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// The same in every frame.
    Constant(f32),
    /// Read from the [`Registers`] after evaluation.
    Register(Reg),
}

impl Value {
    /// The constant 0.
    pub const ZERO: Self = Self::Constant(0.0);
    /// The constant 1.
    pub const ONE: Self = Self::Constant(1.0);

    /// The colour of the entity or light: `parm0` to `parm3`.
    pub(crate) const ENTITY_COLOR: [Self; 4] = [
        Self::input(Input::parm(0)),
        Self::input(Input::parm(1)),
        Self::input(Input::parm(2)),
        Self::input(Input::parm(3)),
    ];

    /// The value of an input.
    pub const fn input(input: Input) -> Self {
        Self::Register(Reg(input.index() as u16))
    }

    /// The number, if it never changes.
    pub const fn constant(self) -> Option<f32> {
        match self {
            Self::Constant(value) => Some(value),
            Self::Register(_) => None,
        }
    }
}

/// An index into [`Program::tables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableId(u16);

impl TableId {
    /// The index.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// One step of a program. It writes the next register.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Op {
    /// An operator and its two sides.
    Binary(Operator, Value, Value),
    /// A table and an index into it.
    Lookup(TableId, Value),
}

impl Op {
    /// The values that it reads. A lookup has only one, which is given twice.
    pub fn operands(self) -> [Value; 2] {
        match self {
            Self::Binary(_, left, right) => [left, right],
            Self::Lookup(_, index) => [index; 2],
        }
    }
}

/// Applies an operator in f32, as `idMaterial::EvaluateRegisters` does.
#[inline(always)]
pub(crate) fn apply(op: Operator, a: f32, b: f32) -> f32 {
    match op {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::DivideOrZero if b == 0.0 => 0.0,
        Operator::Divide | Operator::DivideOrZero => a / b,
        Operator::Remainder => (a as i32).checked_rem(b as i32).unwrap_or(0) as f32,
        Operator::Less => f32::from(a < b),
        Operator::LessEqual => f32::from(a <= b),
        Operator::Greater => f32::from(a > b),
        Operator::GreaterEqual => f32::from(a >= b),
        Operator::Equal => f32::from(a == b),
        Operator::NotEqual => f32::from(a != b),
        Operator::And => f32::from((a != 0.0) & (b != 0.0)),
        Operator::Or => f32::from((a != 0.0) | (b != 0.0)),
        Operator::Min => a.min(b),
        Operator::Max => a.max(b),
        Operator::PowerOfTwoShare => a / u64::from(a as u32).next_power_of_two() as f32,
    }
}

/// The results of one evaluation. Reuse it, and evaluation allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Registers(Vec<f32>);

impl Registers {
    /// The number that a value of the last evaluated program stands for.
    #[inline]
    pub fn get(&self, value: Value) -> f32 {
        read(&self.0, value)
    }

    /// The numbers that several values stand for.
    #[inline]
    pub fn all<const N: usize>(&self, values: [Value; N]) -> [f32; N] {
        values.map(|value| self.get(value))
    }
}

#[inline(always)]
fn read(registers: &[f32], value: Value) -> f32 {
    match value {
        Value::Constant(constant) => constant,
        Value::Register(register) => registers.get(register.index()).copied().unwrap_or(0.0),
    }
}

/// All of a material's expressions, with whatever is constant folded away.
#[derive(Clone, Debug, Default)]
pub struct Program {
    ops: Box<[Op]>,
    tables: Box<[Arc<Table>]>,
    spans: Box<[Span]>,
}

impl Program {
    /// The ops in order. Op `i` writes register [`Input::COUNT`]` + i`.
    pub fn ops(&self) -> &[Op] {
        &self.ops
    }

    /// Every table that the material names, even where the lookup was folded.
    pub fn tables(&self) -> &[Arc<Table>] {
        &self.tables
    }

    /// The text of each op.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// The text that computes a value, unless it is a constant or a bare input.
    pub fn span(&self, value: Value) -> Option<Span> {
        let Value::Register(register) = value else {
            return None;
        };
        self.spans.get(register.op()?).copied()
    }

    /// Runs the program for one entity.
    #[inline]
    pub fn evaluate(&self, inputs: &Inputs, registers: &mut Registers) {
        let count = Input::COUNT + self.ops.len();
        if registers.0.len() < count {
            registers.0.resize(count, 0.0);
        }
        let registers = &mut registers.0[..count];
        registers[..Input::COUNT].copy_from_slice(inputs.as_array());
        run(&self.ops, &self.tables, registers);
    }

    /// The inputs that some values depend on.
    pub fn inputs_of(&self, values: impl IntoIterator<Item = Value>) -> InputSet {
        let mut by_op = Vec::with_capacity(self.ops.len());
        for op in &self.ops {
            let [left, right] = op.operands();
            by_op.push(inputs_behind(left, &by_op) | inputs_behind(right, &by_op));
        }
        let sets = values.into_iter().map(|value| inputs_behind(value, &by_op));
        sets.fold(InputSet::default(), |all, set| all | set)
    }
}

/// Runs ops whose results go to the last of the registers.
#[inline(always)]
fn run(ops: &[Op], tables: &[Arc<Table>], registers: &mut [f32]) {
    let count = registers.len();
    for (op, target) in ops.iter().zip(count - ops.len()..count) {
        // The two commonest operators have arms of their own, which saves them a second jump.
        registers[target] = match *op {
            Op::Binary(Operator::Multiply, left, right) => {
                read(registers, left) * read(registers, right)
            }
            Op::Binary(Operator::Add, left, right) => {
                read(registers, left) + read(registers, right)
            }
            Op::Binary(op, left, right) => apply(op, read(registers, left), read(registers, right)),
            Op::Lookup(table, index) => tables[table.index()].lookup(read(registers, index)),
        };
    }
}

/// The inputs that a value depends on, given those of the ops before it.
fn inputs_behind(value: Value, by_op: &[InputSet]) -> InputSet {
    let Value::Register(register) = value else {
        return InputSet::default();
    };
    match register.op() {
        Some(op) => by_op.get(op).copied().unwrap_or_default(),
        None => InputSet::of_register(register),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialect::Dialect;
    use crate::syntax::Argument;
    use crate::syntax::testing::parse;

    /// Compiles an expression. Every table is `{ 1, 3, 2 }`, clamped if it is named `clamped`.
    pub(super) fn compile_in(dialect: Dialect, expression: &str) -> (Program, Value) {
        let tree = parse(dialect, &format!("{{ red {expression} }}"));
        assert!(tree.errors.is_empty(), "{:?}", tree.errors);
        let (statement, _) = tree.statements().next().unwrap();
        let &[Argument::Expr(root)] = tree.arguments(statement) else {
            panic!("`red` takes one expression");
        };
        Program::of_expression(&tree, root, |name| {
            Some(Arc::new(Table {
                values: vec![1.0, 3.0, 2.0],
                clamp: name == b"clamped",
                ..Table::default()
            }))
        })
    }

    pub(super) fn compile(expression: &str) -> (Program, Value) {
        compile_in(Dialect::Doom3, expression)
    }

    fn at_time(time: f32, expression: &str) -> f32 {
        let (program, value) = compile(expression);
        let mut registers = Registers::default();
        program.evaluate(&Inputs::at(time), &mut registers);
        registers.get(value)
    }

    /// `idMaterial::ParseExpressionPriority` calls itself for the right side.
    #[test]
    fn doom_3_groups_to_the_right() {
        assert_eq!(at_time(10.0, "time - 3 - 2"), 9.0);
        let (_, value) = compile_in(Dialect::DarkMod, "10 - 3 - 2");
        assert_eq!(value, Value::Constant(5.0));
    }

    #[test]
    fn a_remainder_is_that_of_integers() {
        assert_eq!(at_time(7.9, "time % 2.9"), 1.0);
        assert_eq!(at_time(7.9, "time % 0.5"), 0.0);
    }

    #[test]
    fn an_op_reads_only_earlier_registers() {
        let (program, _) = compile("t[time * 2] * (parm1 + time * 2) - sound");
        assert_eq!(program.ops().len(), 5);
        for (index, op) in program.ops().iter().enumerate() {
            for operand in op.operands() {
                if let Value::Register(register) = operand {
                    assert!(register.index() < Input::COUNT + index);
                }
            }
        }
    }

    #[test]
    fn inputs_are_traced_through_ops() {
        let (program, value) = compile("t[time] + parm4 + 0 * sound");
        let inputs: Vec<_> = program.inputs_of([value]).iter().collect();
        assert_eq!(inputs, [Input::TIME, Input::parm(4)]);
    }
}
