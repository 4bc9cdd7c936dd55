//! Bounds on what a value can be, whatever the inputs.

use std::ops::RangeInclusive;

use super::{Input, Op, Operator, Program, Table, Value, apply};

/// A longer table is not searched, since every material that uses it would search it again.
const LONGEST_SEARCHED_TABLE: usize = 4096;

/// An interval that holds every value of a register.
#[derive(Clone, Copy)]
struct Bounds {
    low: f32,
    high: f32,
}

impl Bounds {
    const ANY: Self = Self::new(f32::NEG_INFINITY, f32::INFINITY);
    const NOT_NEGATIVE: Self = Self::new(0.0, f32::INFINITY);
    const UNIT: Self = Self::new(0.0, 1.0);

    const fn new(low: f32, high: f32) -> Self {
        Self { low, high }
    }

    fn enclosing(values: &[f32]) -> Self {
        let mut bounds = Self::new(f32::INFINITY, f32::NEG_INFINITY);
        for &value in values {
            bounds.low = bounds.low.min(value);
            bounds.high = bounds.high.max(value);
        }
        bounds
    }

    fn of_input(input: Input) -> Self {
        match input {
            Input::SOUND => Self::UNIT,
            Input::TIME | Input::DISTANCE | Input::SCREEN_WIDTH | Input::SCREEN_HEIGHT => {
                Self::NOT_NEGATIVE
            }
            _ => Self::ANY,
        }
    }

    fn of_table(table: &Table) -> Self {
        if table.values.len() > LONGEST_SEARCHED_TABLE {
            Self::ANY
        } else {
            Self::enclosing(&table.values)
        }
    }

    fn of_value(value: Value, registers: &[Self]) -> Self {
        match value {
            Value::Constant(number) => Self::new(number, number),
            Value::Register(register) => {
                let known = registers.get(register.index());
                known.copied().unwrap_or(Self::ANY)
            }
        }
    }

    fn of_binary(op: Operator, a: Self, b: Self) -> Self {
        match op {
            Operator::Divide | Operator::DivideOrZero if b.low <= 0.0 && b.high >= 0.0 => Self::ANY,
            Operator::Add => Self::new(a.low + b.low, a.high + b.high),
            Operator::Subtract => Self::new(a.low - b.high, a.high - b.low),
            Operator::Multiply
            | Operator::Divide
            | Operator::DivideOrZero
            | Operator::Min
            | Operator::Max => Self::enclosing(&[
                corner(op, a.low, b.low),
                corner(op, a.low, b.high),
                corner(op, a.high, b.low),
                corner(op, a.high, b.high),
            ]),
            Operator::Remainder => {
                let largest_divisor = b.low.abs().max(b.high.abs()).trunc();
                let most = (largest_divisor - 1.0).max(0.0);
                Self {
                    low: if a.low < 0.0 { -most } else { 0.0 },
                    high: if a.high > 0.0 { most } else { 0.0 },
                }
            }
            // A truth value, or a share.
            _ => Self::UNIT,
        }
    }
}

/// An operator's result at the ends of two intervals. Zero times an unbounded end is zero, since
/// the values themselves are finite.
fn corner(op: Operator, a: f32, b: f32) -> f32 {
    let result = apply(op, a, b);
    if result.is_nan() { 0.0 } else { result }
}

impl Program {
    /// A function from a value to an interval that holds its every result, taking time as positive
    /// and sound as 0 to 1.
    pub fn ranges(&self) -> impl Fn(Value) -> RangeInclusive<f32> + use<> {
        let tables = self.tables.iter();
        let tables: Vec<_> = tables.map(|table| Bounds::of_table(table)).collect();
        let mut registers: Vec<_> = Input::all().map(Bounds::of_input).collect();
        for &op in &self.ops {
            let bounds = match op {
                Op::Binary(op, left, right) => {
                    let left = Bounds::of_value(left, &registers);
                    let right = Bounds::of_value(right, &registers);
                    Bounds::of_binary(op, left, right)
                }
                Op::Lookup(table, _) => tables[table.index()],
            };
            registers.push(bounds);
        }
        move |value| {
            let bounds = Bounds::of_value(value, &registers);
            bounds.low..=bounds.high
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expr::tests::compile;

    fn range(expression: &str) -> RangeInclusive<f32> {
        let (program, value) = compile(expression);
        program.ranges()(value)
    }

    #[test]
    fn bounds_follow_the_operators() {
        assert_eq!(range("1 - t[time] * 2"), -5.0..=-1.0);
        assert_eq!(range("time % 4"), 0.0..=3.0);
        assert_eq!(range("sound * time"), 0.0..=f32::INFINITY);
        assert_eq!(range("1 / sound"), f32::NEG_INFINITY..=f32::INFINITY);
    }
}
