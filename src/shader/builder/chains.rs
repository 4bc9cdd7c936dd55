//! Chains of operations that each need the one before. naga's writers and drivers' compilers follow
//! them by recursion.

use naga::ir::{Expression, Function};

use super::Expr;

/// How deep a writer may have to nest values before it meets one with a name.
const MOST_NESTING: usize = 32;

/// The longest chain of operations that leads to a value.
#[derive(Clone, Copy, Default)]
struct Chain {
    length: usize,
    /// The part of it since the last value that is written as a statement.
    nesting: usize,
}

fn longest(chains: &[Chain], operands: &[Expr]) -> Chain {
    let mut longest = Chain::default();
    for operand in operands {
        let chain = chains[operand.index()];
        longest.length = longest.length.max(chain.length);
        longest.nesting = longest.nesting.max(chain.nesting);
    }
    longest
}

fn chain_before(chains: &[Chain], expression: &Expression) -> Chain {
    match *expression {
        Expression::Binary { left, right, .. } => longest(chains, &[left, right]),
        Expression::Math {
            arg, arg1, arg2, ..
        } => longest(chains, &[arg, arg1.unwrap_or(arg), arg2.unwrap_or(arg)]),
        Expression::Select {
            condition,
            accept,
            reject,
        } => longest(chains, &[condition, accept, reject]),
        Expression::Compose { ref components, .. } => longest(chains, components),
        Expression::Unary { expr: inner, .. }
        | Expression::As { expr: inner, .. }
        | Expression::Splat { value: inner, .. }
        | Expression::Swizzle { vector: inner, .. }
        | Expression::AccessIndex { base: inner, .. } => chains[inner.index()],
        // Samples and loads are always written as statements, and a pointer cannot have a name.
        Expression::ImageSample {
            coordinate: inner, ..
        }
        | Expression::Load { pointer: inner }
        | Expression::Access { index: inner, .. } => Chain {
            nesting: 0,
            ..chains[inner.index()]
        },
        _ => Chain::default(),
    }
}

/// Names a value now and then along each chain, so that it is written as a statement. Returns the
/// length of the longest chain.
pub(super) fn break_up(function: &mut Function) -> usize {
    let mut chains = Vec::with_capacity(function.expressions.len());
    for (handle, expression) in function.expressions.iter() {
        let mut chain = chain_before(&chains, expression);
        chain.length += 1;
        if chain.nesting >= MOST_NESTING {
            function
                .named_expressions
                .entry(handle)
                .or_insert_with(|| "step".to_owned());
            chain.nesting = 0;
        } else {
            chain.nesting += 1;
        }
        chains.push(chain);
    }
    chains.iter().map(|chain| chain.length).max().unwrap_or(0)
}
