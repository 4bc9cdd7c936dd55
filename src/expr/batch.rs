//! Runs a program for many entities at once, one op at a time over columns.
//!
//! Invariant: every result equals that of [`Program::evaluate`] bit for bit. What does not depend on
//! a parm is computed once.

use super::{Input, Inputs, Op, Operator, Parms, Program, Registers, Table, Value, apply};
use crate::simd::{self, truncate};

/// The results of evaluating one program for many entities. Reuse it, and evaluation allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    count: usize,
    /// The results that all entities share.
    shared: Registers,
    /// For each register that differs among entities, which column holds it.
    column_of: Vec<Option<usize>>,
    columns: Vec<f32>,
}

impl Batch {
    /// The number that a value stands for, for the entity with this index.
    #[inline]
    pub fn get(&self, value: Value, entity: usize) -> f32 {
        self.column(value)
            .and_then(|column| column.get(entity))
            .copied()
            .unwrap_or_else(|| self.shared.get(value))
    }

    /// The numbers of all entities, or `None` if they share one.
    #[inline]
    pub fn column(&self, value: Value) -> Option<&[f32]> {
        column_in(&self.columns, &self.column_of, self.count, value)
    }
}

fn column_in<'a>(
    columns: &'a [f32],
    column_of: &[Option<usize>],
    count: usize,
    value: Value,
) -> Option<&'a [f32]> {
    let Value::Register(register) = value else {
        return None;
    };
    let column = (*column_of.get(register.index())?)?;
    columns.get(column * count..(column + 1) * count)
}

/// A column, or one number that stands for all of it.
type Operand<'a> = Result<&'a [f32], f32>;

#[inline(always)]
fn each(out: &mut [f32], left: Operand<'_>, right: Operand<'_>, f: impl Fn(f32, f32) -> f32) {
    match (left, right) {
        (Ok(left), Ok(right)) => out
            .iter_mut()
            .zip(left)
            .zip(right)
            .for_each(|((out, &a), &b)| *out = f(a, b)),
        (Ok(left), Err(b)) => out
            .iter_mut()
            .zip(left)
            .for_each(|(out, &a)| *out = f(a, b)),
        (Err(a), Ok(right)) => out
            .iter_mut()
            .zip(right)
            .for_each(|(out, &b)| *out = f(a, b)),
        (Err(a), Err(b)) => out.fill(f(a, b)),
    }
}

#[inline(always)]
fn binary(op: Operator, out: &mut [f32], left: Operand<'_>, right: Operand<'_>) {
    // Naming each operator gives it a loop of its own, which is what vectorises.
    macro_rules! by_operator {
        ($($name:ident)*) => {
            match op {
                $(Operator::$name => each(out, left, right, |a, b| apply(Operator::$name, a, b)),)*
                _ => each(out, left, right, |a, b| apply(op, a, b)),
            }
        };
    }
    by_operator!(Add Subtract Multiply Divide Less LessEqual Greater GreaterEqual Equal NotEqual And Or Min Max);
}

/// [`Table::lookup`] without branches: the arithmetic in whole blocks, and the reads between.
#[inline(always)]
fn lookup(table: &Table, out: &mut [f32], indices: &[f32]) {
    const BLOCK: usize = 64;
    let (values, count) = (&table.values[..], table.values.len() as i32);
    let Some(last) = values.len().checked_sub(1) else {
        return;
    };
    for (out, indices) in out.chunks_mut(BLOCK).zip(indices.chunks(BLOCK)) {
        let (mut positions, mut firsts) = ([0.0; BLOCK], [0u32; BLOCK]);
        for (position, &index) in positions.iter_mut().zip(indices) {
            *position = table.position(index);
        }
        let mut fractions = positions;
        for (first, fraction) in firsts.iter_mut().zip(&mut fractions) {
            let whole = truncate(*fraction);
            *fraction -= whole as f32;
            // Exact: both are below 2^31, so the quotient is off by less than its distance to an integer.
            let periods = (f64::from(whole) / f64::from(count)).floor();
            *first = truncate((f64::from(whole) - periods * f64::from(count)) as f32) as u32;
        }
        let (mut here, mut next) = ([0.0; BLOCK], [0.0; BLOCK]);
        for ((here, next), &first) in here.iter_mut().zip(&mut next).zip(&firsts) {
            let first = (first as usize).min(last);
            *here = values[first];
            *next = values[if first == last { 0 } else { first + 1 }];
        }
        for (lane, out) in out.iter_mut().enumerate().take(BLOCK) {
            let holds = table.snap
                | (table.clamp & ((positions[lane] == 0.0) | (firsts[lane] as usize == last)));
            *out = if holds {
                here[lane]
            } else {
                here[lane] * (1.0 - fractions[lane]) + next[lane] * fractions[lane]
            };
        }
    }
}

impl Program {
    /// Runs the program for many entities that share all `inputs` but their parms. `used` names the values
    /// that will be read, so that parms which nothing reads are not copied.
    pub fn evaluate_many(
        &self,
        inputs: &Inputs,
        entities: &[Parms],
        used: impl IntoIterator<Item = Value>,
        batch: &mut Batch,
    ) {
        self.evaluate(inputs, &mut batch.shared);
        let Batch {
            count,
            shared,
            column_of,
            columns,
        } = batch;
        *count = entities.len();
        column_of.clear();
        column_of.resize(Input::COUNT + self.ops.len(), None);
        let parms = Input::parm(0).index()..=Input::parm(11).index();
        let mut next = 0;
        for value in self.ops.iter().flat_map(|op| op.operands()).chain(used) {
            if let Value::Register(register) = value
                && parms.contains(&register.index())
                && column_of[register.index()].is_none()
            {
                column_of[register.index()] = Some(next);
                next += 1;
            }
        }
        if columns.len() < (next + self.ops.len()) * *count {
            columns.resize((next + self.ops.len()) * *count, 0.0);
        }
        let count = *count;
        simd::vectorized(
            #[inline(always)]
            || {
                for (parm, column) in column_of[parms].iter().enumerate().take(12) {
                    let Some(column) = column else { continue };
                    columns[column * count..]
                        .iter_mut()
                        .zip(entities)
                        .for_each(|(out, parms)| *out = parms[parm]);
                }
                for (index, op) in self.ops.iter().enumerate() {
                    let (done, rest) = columns.split_at_mut(next * count);
                    let operand = |value| {
                        column_in(done, column_of, count, value).ok_or_else(|| shared.get(value))
                    };
                    match (*op, op.operands().map(operand)) {
                        (Op::Binary(op, ..), [left, right]) if left.is_ok() || right.is_ok() => {
                            binary(op, &mut rest[..count], left, right)
                        }
                        (Op::Lookup(table, _), [Ok(indices), _]) => {
                            lookup(&self.tables[table.index()], &mut rest[..count], indices)
                        }
                        _ => continue,
                    }
                    column_of[Input::COUNT + index] = Some(next);
                    next += 1;
                }
            },
        );
    }
}
