//! Register programs: the part of a material that is evaluated each frame.
//!
//! Invariant: an op reads only inputs, constants and the results of earlier ops. Building guarantees
//! this, so one forward pass is enough and cannot fail.

mod batch;
mod build;
mod range;
mod table;

use std::sync::Arc;

pub use batch::Batch;
pub(crate) use build::{Builder, Term};
pub use table::Table;

use crate::diagnostic::Span;
pub use crate::syntax::{Input, Operator};

/// An entity's or light's `parm0` to `parm11`.
pub type Parms = [f32; 12];

/// The parms of an entity that sets none: a white, opaque colour and zeros.
pub const DEFAULT_PARMS: Parms = [1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];

/// Everything that the game supplies to a material's expressions.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Inputs {
    /// Seconds on the game's clock.
    pub time: f32,
    /// The entity's values.
    pub parms: Parms,
    /// The view's values.
    pub globals: [f32; 8],
    /// The loudness of the entity's sound, from 0 to 1.
    pub sound: f32,
    /// The distance from the viewer (Prey).
    pub distance: f32,
    /// The size of the screen in pixels (Quake 4).
    pub screen: [f32; 2],
}

impl Default for Inputs {
    fn default() -> Self {
        Self::at(0.0)
    }
}

impl Inputs {
    /// The default inputs at a time in seconds.
    pub const fn at(time: f32) -> Self {
        Self {
            time,
            parms: DEFAULT_PARMS,
            globals: [0.0; 8],
            sound: 0.0,
            distance: 0.0,
            screen: [640.0, 480.0],
        }
    }

    /// The same inputs at another time.
    #[inline]
    pub const fn with_time(self, time: f32) -> Self {
        Self { time, ..self }
    }

    /// The same inputs for another entity.
    #[inline]
    pub const fn with_parms(self, parms: Parms) -> Self {
        Self { parms, ..self }
    }

    #[inline]
    fn as_array(&self) -> &[f32; Input::COUNT] {
        bytemuck::cast_ref(self)
    }
}

impl std::ops::Index<Input> for Inputs {
    type Output = f32;

    fn index(&self, input: Input) -> &f32 {
        &self.as_array()[input.index()]
    }
}

impl std::ops::IndexMut<Input> for Inputs {
    fn index_mut(&mut self, input: Input) -> &mut f32 {
        &mut bytemuck::cast_mut::<_, [f32; Input::COUNT]>(self)[input.index()]
    }
}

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

    /// The value of an input.
    pub const fn input(input: Input) -> Self {
        Self::Register(Reg(input.index() as u16))
    }

    /// The number, if it never changes.
    pub const fn constant(self) -> Option<f32> {
        if let Self::Constant(value) = self {
            Some(value)
        } else {
            None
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
    /// The values that it reads.
    pub fn operands(self) -> [Value; 2] {
        match self {
            Self::Binary(_, left, right) => [left, right],
            Self::Lookup(_, index) => [index; 2],
        }
    }
}

/// A set of inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InputSet(u32);

impl InputSet {
    /// Whether the set holds an input.
    pub const fn contains(self, input: Input) -> bool {
        self.0 >> input.index() & 1 != 0
    }

    /// The members, in order.
    pub fn iter(self) -> impl Iterator<Item = Input> {
        Input::all().filter(move |&input| self.contains(input))
    }

    /// Whether the set is empty.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl std::ops::BitOr for InputSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Applies an operator in f32, as the engine does.
#[inline(always)]
pub(crate) fn apply(op: Operator, a: f32, b: f32) -> f32 {
    match op {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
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
        for (op, target) in self.ops.iter().zip(Input::COUNT..count) {
            registers[target] = match *op {
                Op::Binary(Operator::Multiply, left, right) => {
                    read(registers, left) * read(registers, right)
                }
                Op::Binary(Operator::Add, left, right) => {
                    read(registers, left) + read(registers, right)
                }
                Op::Binary(op, left, right) => {
                    apply(op, read(registers, left), read(registers, right))
                }
                Op::Lookup(table, index) => {
                    self.tables[table.index()].lookup(read(registers, index))
                }
            };
        }
    }

    /// The inputs that some values depend on.
    pub fn inputs_of(&self, values: impl IntoIterator<Item = Value>) -> InputSet {
        let of = |sets: &[InputSet], value| match value {
            Value::Constant(_) => InputSet::default(),
            Value::Register(register) => match register.op() {
                None => InputSet(1 << register.index()),
                Some(op) => sets.get(op).copied().unwrap_or_default(),
            },
        };
        let mut sets = Vec::with_capacity(self.ops.len());
        for [left, right] in self.ops.iter().map(|op| op.operands()) {
            sets.push(of(&sets, left) | of(&sets, right));
        }
        values
            .into_iter()
            .fold(InputSet::default(), |all, value| all | of(&sets, value))
    }
}
