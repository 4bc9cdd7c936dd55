//! Runs a program for many entities at once, one op at a time over columns.
//!
//! Invariant: every result equals that of [`Program::evaluate`] bit for bit. What does not depend
//! on a parm is computed once.

use std::ops::Range;

use super::{Input, Inputs, Op, Operator, Parms, Program, Registers, Table, Value, apply};
use crate::simd::{self, truncate};

/// The registers that hold an entity's parms.
const PARM_REGISTERS: Range<usize> = Input::parm(0).index()..Input::parm(0).index() + Input::PARMS;

/// Entities whose table lookups are made together, in arrays on the stack.
const BLOCK: usize = 64;

/// The results of evaluating one program for many entities. Reuse it, and evaluation allocates
/// nothing.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// The results that all entities share.
    shared: Registers,
    layout: Layout,
    /// One column after another, each with a number for every entity.
    columns: Vec<f32>,
}

/// Which registers differ among entities, and where their columns are.
#[derive(Clone, Debug, Default)]
struct Layout {
    entities: usize,
    /// For each register, where its column starts.
    starts: Vec<Option<usize>>,
    /// Where the next column will start.
    end: usize,
}

impl Layout {
    fn reset(&mut self, entities: usize, registers: usize) {
        self.entities = entities;
        self.starts.clear();
        self.starts.resize(registers, None);
        self.end = 0;
    }

    /// Gives a register the next column, unless it has one.
    #[inline(always)]
    fn add(&mut self, register: usize) {
        if self.starts[register].is_none() {
            self.starts[register] = Some(self.end);
            self.end += self.entities;
        }
    }

    #[inline(always)]
    fn column<'a>(&self, value: Value, columns: &'a [f32]) -> Option<&'a [f32]> {
        let Value::Register(register) = value else {
            return None;
        };
        let start = (*self.starts.get(register.index())?)?;
        columns.get(start..start + self.entities)
    }
}

/// What an op reads.
#[derive(Clone, Copy)]
enum Operand<'a> {
    Column(&'a [f32]),
    /// One number for all entities.
    Shared(f32),
}

impl Batch {
    /// The number that a value stands for, for the entity with this index.
    #[inline]
    pub fn get(&self, value: Value, entity: usize) -> f32 {
        match self.column(value).and_then(|column| column.get(entity)) {
            Some(&number) => number,
            None => self.shared.get(value),
        }
    }

    /// The numbers of all entities, or `None` if they share one.
    #[inline]
    pub fn column(&self, value: Value) -> Option<&[f32]> {
        self.layout.column(value, &self.columns)
    }

    /// Fills the columns of the parms that have one.
    #[inline(always)]
    fn copy_parms(&mut self, entities: &[Parms]) {
        let starts = &self.layout.starts[PARM_REGISTERS];
        for (parm, &start) in starts.iter().enumerate() {
            let Some(start) = start else { continue };
            for (out, parms) in self.columns[start..].iter_mut().zip(entities) {
                *out = parms[parm];
            }
        }
    }

    /// Gives each op that reads a column a column of its own, and fills that.
    #[inline(always)]
    fn run(&mut self, program: &Program) {
        for (index, &op) in program.ops.iter().enumerate() {
            let (filled, free) = self.columns.split_at_mut(self.layout.end);
            let out = &mut free[..self.layout.entities];
            let operand = |value| match self.layout.column(value, filled) {
                Some(column) => Operand::Column(column),
                None => Operand::Shared(self.shared.get(value)),
            };
            match op {
                Op::Binary(op, left, right) => match (operand(left), operand(right)) {
                    (Operand::Shared(_), Operand::Shared(_)) => continue,
                    (left, right) => binary(op, left, right, out),
                },
                Op::Lookup(table, index) => match operand(index) {
                    Operand::Shared(_) => continue,
                    Operand::Column(indices) => {
                        lookup(&program.tables[table.index()], indices, out);
                    }
                },
            }
            self.layout.add(Input::COUNT + index);
        }
    }
}

#[inline(always)]
fn combine(left: Operand<'_>, right: Operand<'_>, out: &mut [f32], f: impl Fn(f32, f32) -> f32) {
    match (left, right) {
        (Operand::Column(left), Operand::Column(right)) => {
            for ((out, &a), &b) in out.iter_mut().zip(left).zip(right) {
                *out = f(a, b);
            }
        }
        (Operand::Column(left), Operand::Shared(b)) => {
            for (out, &a) in out.iter_mut().zip(left) {
                *out = f(a, b);
            }
        }
        (Operand::Shared(a), Operand::Column(right)) => {
            for (out, &b) in out.iter_mut().zip(right) {
                *out = f(a, b);
            }
        }
        (Operand::Shared(a), Operand::Shared(b)) => out.fill(f(a, b)),
    }
}

#[inline(always)]
fn binary(op: Operator, left: Operand<'_>, right: Operand<'_>, out: &mut [f32]) {
    // Naming each operator gives it a loop of its own, which is what vectorises.
    macro_rules! by_operator {
        ($($name:ident)*) => {
            match op {
                $(Operator::$name => {
                    combine(left, right, out, |a, b| apply(Operator::$name, a, b))
                })*
                _ => combine(left, right, out, |a, b| apply(op, a, b)),
            }
        };
    }
    by_operator!(
        Add Subtract Multiply Divide DivideOrZero Min Max
        Less LessEqual Greater GreaterEqual Equal NotEqual And Or
    );
}

#[inline(always)]
fn lookup(table: &Table, indices: &[f32], out: &mut [f32]) {
    for (indices, out) in indices.chunks(BLOCK).zip(out.chunks_mut(BLOCK)) {
        lookup_block(table, indices, out);
    }
}

/// [`Table::lookup`] without branches. The arithmetic vectorises and the reads of the table do not,
/// so each has loops of its own.
#[inline(always)]
fn lookup_block(table: &Table, indices: &[f32], out: &mut [f32]) {
    let values = &table.values[..];
    let Some(last) = values.len().checked_sub(1) else {
        return;
    };
    let count = f64::from(values.len() as i32);

    let mut positions = [0.0; BLOCK];
    for (position, &index) in positions.iter_mut().zip(indices) {
        *position = table.position(index);
    }

    let mut firsts = [0u32; BLOCK];
    let mut fractions = [0.0; BLOCK];
    for lane in 0..BLOCK {
        let whole = truncate(positions[lane]);
        fractions[lane] = positions[lane] - whole as f32;
        // This is `whole % count`, exactly: both are below 2^31, so the quotient is off by less
        // than its distance to an integer.
        let periods = (f64::from(whole) / count).floor();
        firsts[lane] = truncate((f64::from(whole) - periods * count) as f32) as u32;
    }

    let mut here = [0.0; BLOCK];
    let mut next = [0.0; BLOCK];
    for lane in 0..BLOCK {
        let first = (firsts[lane] as usize).min(last);
        let second = if first == last { 0 } else { first + 1 };
        here[lane] = values[first];
        next[lane] = values[second];
    }

    for (lane, out) in out.iter_mut().enumerate().take(BLOCK) {
        let is_at_an_end = (positions[lane] == 0.0) | (firsts[lane] as usize == last);
        *out = if table.snap | (table.clamp & is_at_an_end) {
            here[lane]
        } else {
            here[lane] * (1.0 - fractions[lane]) + next[lane] * fractions[lane]
        };
    }
}

impl Program {
    /// Runs the program for many entities that share all `inputs` but their parms. `used` names the
    /// values that will be read, so that parms which nothing reads are not copied.
    pub fn evaluate_many(
        &self,
        inputs: &Inputs,
        entities: &[Parms],
        used: impl IntoIterator<Item = Value>,
        batch: &mut Batch,
    ) {
        self.evaluate(inputs, &mut batch.shared);
        let layout = &mut batch.layout;
        layout.reset(entities.len(), Input::COUNT + self.ops.len());
        for value in self.ops.iter().flat_map(|op| op.operands()).chain(used) {
            if let Value::Register(register) = value
                && PARM_REGISTERS.contains(&register.index())
            {
                layout.add(register.index());
            }
        }
        let most_needed = layout.end + self.ops.len() * entities.len();
        if batch.columns.len() < most_needed {
            batch.columns.resize(most_needed, 0.0);
        }
        simd::vectorized(
            #[inline(always)]
            || {
                batch.copy_parms(entities);
                batch.run(self);
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expr::tests::compile;

    #[test]
    fn a_batch_equals_single_evaluations_bit_for_bit() {
        let odd = [f32::NAN, f32::INFINITY, -0.0, 3e9, -3e9];
        let steps = (0..BLOCK + 9).map(|step| step as f32 * 0.07 - 2.0);
        let entities: Vec<Parms> = steps.chain(odd).map(|parm| [parm; Input::PARMS]).collect();
        let inputs = Inputs::at(1.3);
        let mut batch = Batch::default();
        let mut registers = Registers::default();
        for expression in [
            "parm3",
            "t[parm0] - time",
            "clamped[parm1 * time]",
            "7 % parm2 + (parm2 < parm11)",
        ] {
            let (program, value) = compile(expression);
            program.evaluate_many(&inputs, &entities, [value], &mut batch);
            for (entity, &parms) in entities.iter().enumerate() {
                program.evaluate(&inputs.with_parms(parms), &mut registers);
                let one = registers.get(value);
                let many = batch.get(value, entity);
                let is_same = one.to_bits() == many.to_bits() || (one.is_nan() && many.is_nan());
                assert!(is_same, "{expression} at {}: {one}, {many}", parms[0]);
            }
        }
    }

    #[test]
    fn what_reads_no_parm_has_no_column() {
        let (program, value) = compile("time * 2");
        let mut batch = Batch::default();
        let entities = [[0.0; Input::PARMS]; 3];
        program.evaluate_many(&Inputs::at(4.0), &entities, [value], &mut batch);
        assert_eq!(batch.column(value), None);
        assert_eq!(batch.get(value, 2), 8.0);
    }
}
