//! Bounds on what a value can be, whatever the inputs.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Input, Op, Operator, Program, Table, Value, apply};

type Bounds = (f32, f32);

const ANY: Bounds = (f32::NEG_INFINITY, f32::INFINITY);

fn enclose(values: impl IntoIterator<Item = f32>) -> Bounds {
    values
        .into_iter()
        .fold((ANY.1, ANY.0), |(low, high), value| {
            (low.min(value), high.max(value))
        })
}

fn binary(op: Operator, a: Bounds, b: Bounds) -> Bounds {
    // Zero times an unbounded value is zero, since the value itself is finite.
    let corner = |(a, b)| {
        Some(apply(op, a, b))
            .filter(|result| !result.is_nan())
            .unwrap_or(0.0)
    };
    match op {
        Operator::Divide if b.0 <= 0.0 && b.1 >= 0.0 => ANY,
        Operator::Add => (a.0 + b.0, a.1 + b.1),
        Operator::Subtract => (a.0 - b.1, a.1 - b.0),
        Operator::Multiply | Operator::Divide | Operator::Min | Operator::Max => {
            enclose([(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].map(corner))
        }
        Operator::Remainder => {
            let most = (b.0.abs().max(b.1.abs()).trunc() - 1.0).max(0.0);
            (
                if a.0 < 0.0 { -most } else { 0.0 },
                if a.1 > 0.0 { most } else { 0.0 },
            )
        }
        _ => (0.0, 1.0),
    }
}

fn of(bounds: &[Bounds], value: Value) -> Bounds {
    match value {
        Value::Constant(number) => (number, number),
        Value::Register(register) => bounds.get(register.index()).copied().unwrap_or(ANY),
    }
}

impl Program {
    /// A function from a value to an interval that holds its every result, taking time as positive and sound as 0 to 1.
    pub fn ranges(&self) -> impl Fn(Value) -> RangeInclusive<f32> + use<> {
        /// A longer table is not searched, since every material that uses it would search it again.
        const LONGEST: usize = 4096;
        let input = |input| match input {
            Input::SOUND => (0.0, 1.0),
            Input::TIME | Input::DISTANCE | Input::SCREEN_WIDTH | Input::SCREEN_HEIGHT => {
                (0.0, ANY.1)
            }
            _ => ANY,
        };
        let table = |table: &Arc<Table>| {
            if table.values.len() > LONGEST {
                ANY
            } else {
                enclose(table.values.iter().copied())
            }
        };
        let tables: Vec<_> = self.tables.iter().map(table).collect();
        let mut bounds: Vec<_> = Input::all().map(input).collect();
        for op in &self.ops {
            bounds.push(match *op {
                Op::Binary(op, left, right) => binary(op, of(&bounds, left), of(&bounds, right)),
                Op::Lookup(table, _) => tables[table.index()],
            });
        }
        move |value| {
            let (low, high) = of(&bounds, value);
            low..=high
        }
    }
}
