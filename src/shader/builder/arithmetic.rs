//! Arithmetic on components, with constants folded where the style allows.

use naga::ir::{self, BinaryOperator, Expression, MathFunction};
use smallvec::SmallVec;

use super::{Builder, Expr, Key, Lane, Lanes, Style};

/// An operation on each component by itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Negate,
    Binary(BinaryOperator),
    Math(MathFunction),
    /// Compares the first two operands; gives the third where that holds, else the fourth.
    Choose(BinaryOperator),
}

fn are_constant(lanes: &[Lane]) -> bool {
    lanes.iter().all(|lane| lane.constant().is_some())
}

/// The result of arithmetic with a constant 0 or 1, or with two constants.
fn simplified_binary(operator: BinaryOperator, left: Lane, right: Lane) -> Option<Lane> {
    use BinaryOperator::{Add, Divide, Multiply, Subtract};
    Some(match (operator, left.constant(), right.constant()) {
        (Add, Some(a), Some(b)) => Lane::number(a + b),
        (Subtract, Some(a), Some(b)) => Lane::number(a - b),
        (Multiply, Some(a), Some(b)) => Lane::number(a * b),
        (Multiply, Some(0.0), _) | (Multiply, _, Some(0.0)) => Lane::ZERO,
        (Add, Some(0.0), _) | (Multiply, Some(1.0), _) => right,
        (Add | Subtract, _, Some(0.0)) | (Multiply | Divide, _, Some(1.0)) => left,
        _ => return None,
    })
}

impl Builder {
    /// A constant that compilers cannot see. They refuse constant expressions that are infinite or
    /// undefined.
    pub fn opaque(&mut self, lane: Lane) -> Lane {
        if lane.constant().is_none() {
            return lane;
        }
        let ty = self.floats(1);
        let value = self.gather(&[lane]);
        let pointer = self.local("number", ty, value);
        Lane::Scalar(self.load(pointer))
    }

    fn operation(&mut self, operation: Operation, operands: &[&[Lane]]) -> Expr {
        let values: SmallVec<[Expr; 4]> = operands.iter().map(|lanes| self.gather(lanes)).collect();
        let compare = |op| Expression::Binary {
            op,
            left: values[0],
            right: values[1],
        };
        self.shared(
            Key::Operation(operation, values.clone()),
            |this| match operation {
                Operation::Negate => Expression::Unary {
                    op: ir::UnaryOperator::Negate,
                    expr: values[0],
                },
                Operation::Binary(operator) => compare(operator),
                Operation::Math(fun) => Expression::Math {
                    fun,
                    arg: values[0],
                    arg1: values.get(1).copied(),
                    arg2: values.get(2).copied(),
                    arg3: None,
                },
                Operation::Choose(operator) => Expression::Select {
                    condition: this.append(compare(operator)),
                    accept: values[2],
                    reject: values[3],
                },
            },
        )
    }

    /// The result of an operation on one component, if no instruction is needed for it.
    fn simplified(&self, operation: Operation, operands: &[Lane]) -> Option<Lane> {
        let result = match operation {
            Operation::Negate => Lane::number(-operands[0].constant()?),
            _ if self.style == Style::Readable => return None,
            Operation::Binary(operator) => simplified_binary(operator, operands[0], operands[1])?,
            Operation::Math(MathFunction::Saturate) => {
                Lane::number(operands[0].constant()?.clamp(0.0, 1.0))
            }
            _ => return None,
        };
        // naga has no literal for a number that is not finite.
        result
            .constant()
            .is_none_or(f32::is_finite)
            .then_some(result)
    }

    /// Applies an operation to operands of equal length.
    pub fn each(&mut self, operation: Operation, operands: &[&[Lane]]) -> Lanes {
        let length = operands[0].len();
        let stays_whole = self.style == Style::Readable
            && length > 1
            && !operands.iter().all(|lanes| are_constant(lanes));
        if stays_whole {
            return Lane::components(self.operation(operation, operands), length);
        }
        let mut results = Lanes::new();
        for index in 0..length {
            let column: Lanes = operands.iter().map(|lanes| lanes[index]).collect();
            results.push(self.one(operation, &column));
        }
        results
    }

    /// Applies an operation to single components.
    pub fn one(&mut self, operation: Operation, operands: &[Lane]) -> Lane {
        if let Some(result) = self.simplified(operation, operands) {
            return result;
        }
        let mut operands = Lanes::from(operands);
        if are_constant(&operands) {
            operands[0] = self.opaque(operands[0]);
        }
        let operands: SmallVec<[_; 4]> = operands.iter().map(std::slice::from_ref).collect();
        Lane::Scalar(self.operation(operation, &operands))
    }

    pub fn add(&mut self, left: Lane, right: Lane) -> Lane {
        self.one(Operation::Binary(BinaryOperator::Add), &[left, right])
    }

    pub fn subtract(&mut self, left: Lane, right: Lane) -> Lane {
        self.one(Operation::Binary(BinaryOperator::Subtract), &[left, right])
    }

    pub fn multiply(&mut self, left: Lane, right: Lane) -> Lane {
        self.one(Operation::Binary(BinaryOperator::Multiply), &[left, right])
    }

    pub fn divide(&mut self, left: Lane, right: Lane) -> Lane {
        self.one(Operation::Binary(BinaryOperator::Divide), &[left, right])
    }

    pub fn math(&mut self, function: MathFunction, operands: &[Lane]) -> Lane {
        self.one(Operation::Math(function), operands)
    }

    pub fn dot(&mut self, left: &[Lane], right: &[Lane]) -> Lane {
        if self.style == Style::Readable && !(are_constant(left) && are_constant(right)) {
            return Lane::Scalar(
                self.operation(Operation::Math(MathFunction::Dot), &[left, right]),
            );
        }
        let products = self.each(Operation::Binary(BinaryOperator::Multiply), &[left, right]);
        let sum = products
            .into_iter()
            .reduce(|sum, product| self.add(sum, product));
        sum.unwrap_or(Lane::ZERO)
    }
}
