//! Chains of operations that each need the one before. naga's writers and drivers' compilers follow them by recursion.

use naga::ir::{Expression, Function};

use super::builder::Expr;

/// How deep a writer has to nest values before it meets one with a name.
const NESTING: usize = 32;

/// Names a value now and then along each chain, so that it is written as a statement. Returns the longest chain.
pub(super) fn break_up(function: &mut Function) -> usize {
    // For each value, the length of its chain, and of the part since the last name.
    let mut lengths = Vec::<[usize; 2]>::with_capacity(function.expressions.len());
    for (handle, expression) in function.expressions.iter() {
        let of = |operands: &[Expr]| {
            [0, 1].map(|which| {
                operands
                    .iter()
                    .map(|operand| lengths[operand.index()][which])
                    .max()
                    .unwrap_or(0)
            })
        };
        let [whole, unnamed] = match *expression {
            Expression::Binary { left, right, .. } => of(&[left, right]),
            Expression::Math {
                arg, arg1, arg2, ..
            } => of(&[arg, arg1.unwrap_or(arg), arg2.unwrap_or(arg)]),
            Expression::Select {
                condition,
                accept,
                reject,
            } => of(&[condition, accept, reject]),
            Expression::Compose { ref components, .. } => of(components),
            Expression::Unary { expr: inner, .. }
            | Expression::As { expr: inner, .. }
            | Expression::Splat { value: inner, .. }
            | Expression::Swizzle { vector: inner, .. }
            | Expression::AccessIndex { base: inner, .. } => of(&[inner]),
            // Samples and loads are always written as statements, and a pointer cannot have a name.
            Expression::ImageSample {
                coordinate: inner, ..
            }
            | Expression::Load { pointer: inner }
            | Expression::Access { index: inner, .. } => [of(&[inner])[0], 0],
            _ => [0; 2],
        };
        if unnamed >= NESTING {
            function
                .named_expressions
                .entry(handle)
                .or_insert_with(|| "step".to_owned());
        }
        lengths.push([whole + 1, if unnamed >= NESTING { 0 } else { unnamed + 1 }]);
    }
    lengths.iter().map(|&[whole, _]| whole).max().unwrap_or(0)
}
