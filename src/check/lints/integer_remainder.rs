//! The lint `integer-remainder`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::{NodeKind, Operator};

pub(super) static LINT: Lint = Lint::new(
    Code::IntegerRemainder,
    "`%` drops the fraction of both sides, so `time % 1` and `time % 0.5` are always 0.",
    "demo/wall
{
    {
        map textures/wall
        rgb time % 1
    }
}",
    "table ramp { { 0, 0.25, 0.5, 0.75 } }
demo/wall
{
    {
        map textures/wall
        rgb ramp[time]
    }
}",
)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    for node in &subject.tree.nodes {
        let NodeKind::Binary(Operator::Remainder, _, right) = node.kind else {
            continue;
        };
        let (_, divisor) = subject.expression(right);
        let message = match divisor.constant() {
            // The engine divides by 1 in place of 0.
            Some(divisor) if divisor.abs() < 2.0 => "this remainder is always 0".to_owned(),
            Some(divisor) if divisor.fract() != 0.0 => {
                format!("this divides by {}, not by {divisor}", divisor.trunc())
            }
            _ => continue,
        };
        let warning = Diagnostic::new(Code::IntegerRemainder, message)
            .note("`%` works on whole numbers")
            .hint("for a value that repeats, look it up in a table");
        subject.report(node.span, warning);
    }
}
