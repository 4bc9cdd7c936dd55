//! The lint `frob-parm`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Input, Op, Operator, Value};
use crate::syntax::Dialect;

pub(super) static LINT: Lint = Lint::new(
    Code::FrobParm,
    "In The Dark Mod, a stage whose condition reads `parm11` replaces the automatic highlight, and the game warns unless the condition is `parm11 > 0`.",
    "demo/wall
{
    diffusemap textures/wall
    { if parm11 == 1 blend add map textures/wall }
}",
    "demo/wall
{
    diffusemap textures/wall
    { if parm11 > 0 blend add map textures/wall }
}",
).in_dialect(Dialect::DarkMod).on_materials(check);

fn check(subject: &mut Subject<'_>) {
    let (material, frob) = (subject.material, Input::parm(11));
    for stage in material
        .stages
        .iter()
        .filter(|_| subject.tree.dialect.rules().has_frob_highlight)
    {
        let Value::Register(register) = stage.condition else {
            continue;
        };
        let is_usual = register.op().is_some_and(|op| {
            material.program.ops()[op]
                == Op::Binary(Operator::Greater, Value::input(frob), Value::ZERO)
        });
        if !is_usual && material.program.inputs_of([stage.condition]).contains(frob) {
            let warning = Diagnostic::new(
                Code::FrobParm,
                "this condition reads `parm11`, which is kept for the frob highlight",
            )
            .note("the game warns, and adds no highlight of its own");
            subject.report(
                material.program.span(stage.condition).unwrap_or(stage.span),
                warning.hint("write `if parm11 > 0`, or use another parm"),
            );
        }
    }
}
