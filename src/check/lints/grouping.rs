//! The lint `grouping`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Grouping;
use crate::expr::{Input, Inputs, Operator, Registers, apply};
use crate::syntax::{ExprId, NodeKind};

pub(super) static LINT: Lint = Lint::new(
    Code::Grouping,
    "Operators of one rank group to the right, so `10 - 3 - 2` is 9. This is reported only where the usual grouping gives another value.",
    "demo/wall
{
    {
        map textures/wall
        rgb 1 - time * 0.1 - 0.5
    }
}",
    "demo/wall
{
    {
        map textures/wall
        rgb (1 - time * 0.1) - 0.5
    }
}",
).on_materials(check);

/// The value as most languages would have it: from the left, and `&&` before `||`.
fn usual(operands: &[f32], operators: &[Operator]) -> f32 {
    match operators.iter().rposition(|&op| op == Operator::Or) {
        Some(at) if operators.contains(&Operator::And) => {
            let (left, right) = (
                usual(&operands[..=at], &operators[..at]),
                usual(&operands[at + 1..], &operators[at + 1..]),
            );
            apply(Operator::Or, left, right)
        }
        _ => operators
            .iter()
            .zip(&operands[1..])
            .fold(operands[0], |value, (&op, &next)| apply(op, value, next)),
    }
}

/// Varied inputs, among them the zeros and ones that conditions turn on.
fn sample(round: usize) -> Inputs {
    const VALUES: [f32; 7] = [0.0, 1.0, 0.37, 2.6, 0.0, 11.3, 1.0];
    let mut inputs = Inputs::default();
    Input::all().for_each(|input| {
        inputs[input] =
            VALUES[(round * (input.index() + 3) + round / 7 * input.index().pow(2) + round / 3)
                % VALUES.len()]
    });
    inputs
}

fn changes_value(subject: &Subject<'_>, operands: &[ExprId], operators: &[Operator]) -> bool {
    let programs: Vec<_> = operands
        .iter()
        .map(|&operand| subject.expression(operand))
        .collect();
    let mut registers = Registers::default();
    (0..49).map(sample).any(|inputs| {
        let value = |(program, value): &(crate::expr::Program, _)| {
            program.evaluate(&inputs, &mut registers);
            registers.get(*value)
        };
        let values: Vec<_> = programs.iter().map(value).collect();
        let engine = operators
            .iter()
            .zip(&values)
            .rfold(values[operators.len()], |right, (&op, &left)| {
                apply(op, left, right)
            });
        let expected = usual(&values, operators);
        engine.is_finite()
            && expected.is_finite()
            && (engine - expected).abs() > 1e-4 * (1.0 + expected.abs())
    })
}

fn check(subject: &mut Subject<'_>) {
    /// A longer chain is surely generated, and testing it would take too long.
    const LONGEST: usize = 32;
    let (tree, dialect) = (subject.tree, subject.tree.dialect);
    // A node's right operand is the node just before it, so a chain is a run of nodes.
    let rank = |node: &crate::syntax::Node| {
        if let NodeKind::Binary(op, ..) = node.kind {
            op.rank(dialect)
        } else {
            0
        }
    };
    for chain in tree
        .nodes
        .chunk_by(|a, b| rank(a) == rank(b))
        .filter(|chain| {
            dialect.rules().grouping == Grouping::Right
                && rank(&chain[0]) != 0
                && (2..LONGEST).contains(&chain.len())
        })
    {
        let links: Vec<_> = chain
            .iter()
            .rev()
            .filter_map(|node| {
                if let NodeKind::Binary(op, left, right) = node.kind {
                    Some((op, left, right))
                } else {
                    None
                }
            })
            .collect();
        let operators: Vec<_> = links.iter().map(|link| link.0).collect();
        let operands: Vec<_> = links
            .iter()
            .map(|link| link.1)
            .chain(links.last().map(|link| link.2))
            .collect();
        let is_harmless = operators[..operators.len() - 1]
            .iter()
            .all(|&op| op == Operator::Add)
            || operators.iter().all(|&op| op == Operator::Multiply);
        if !is_harmless && changes_value(subject, &operands, &operators) {
            let left = String::from_utf8_lossy(subject.text(tree.node_at(links[0].1).span));
            let warning = Diagnostic::new(
                Code::Grouping,
                "these operators group to the right, which changes the value",
            )
            .note(format!(
                "the engine computes `{left} {} ({})`",
                operators[0],
                tree.parenthesized(links[0].2, subject.source())
            ))
            .hint("add parentheses to say which grouping you mean");
            subject.report(chain[chain.len() - 1].span, warning);
        }
    }
}
