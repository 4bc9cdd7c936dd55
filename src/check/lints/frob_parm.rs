//! The lint `frob-parm`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::expr::{Input, Op, Operator, Value};

pub(super) static LINT: Lint = Lint::new(
    Code::FrobParm,
    "In The Dark Mod, a stage whose condition reads `parm11` replaces the automatic highlight, and \
     the game warns unless the condition is `parm11 > 0`.",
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
)
.in_dialect(Dialect::DarkMod)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    // The game looks for a highlight only among the unlit stages of a lit material.
    if !subject.rules().has_frob_highlight || !subject.material.is_lit() {
        return;
    }
    let program = &subject.material.program;
    let frob = Input::FROB;
    let usual = Op::Binary(Operator::Greater, Value::input(frob), Value::ZERO);
    for stage in subject
        .material
        .stages
        .iter()
        .filter(|stage| !stage.is_lit())
    {
        let Value::Register(register) = stage.condition else {
            continue;
        };
        let is_usual = register.op().is_some_and(|op| program.ops()[op] == usual);
        if !is_usual && program.inputs_of([stage.condition]).contains(frob) {
            let message = "this condition reads `parm11`, which is kept for the frob highlight";
            let warning = Diagnostic::new(Code::FrobParm, message)
                .note("the game warns, and adds no highlight of its own")
                .hint("write `if parm11 > 0`, or use another parm");
            subject.report(program.span(stage.condition).unwrap_or(stage.span), warning);
        }
    }
}
