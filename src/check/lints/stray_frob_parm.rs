//! The lint `stray-frob-parm`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::expr::Input;
use crate::syntax::NodeKind;

pub(super) static LINT: Lint = Lint::new(
    Code::StrayFrobParm,
    "The Dark Mod keeps `parm11` for the highlight of what the player points at. It warns of a \
     stage that reads it without having it in its condition, and does not take that stage for the \
     highlight.",
    "demo/wall
{
    diffusemap textures/wall
    { blend add map textures/wall rgb 0.2 * parm11 }
}",
    "demo/wall
{
    diffusemap textures/wall
    { if parm11 > 0 blend add map textures/wall rgb 0.2 * parm11 }
}",
)
.in_dialect(Dialect::DarkMod)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    if !subject.is_whole || !subject.rules().has_frob_highlight {
        return;
    }
    let material = subject.material;
    let nodes = subject.tree.nodes.iter();
    let reads = nodes.filter(|node| matches!(node.kind, NodeKind::Input(Input::FROB)));
    let reads: Vec<_> = reads.map(|node| node.span).collect();
    for stage in &material.stages {
        let Some(&read) = reads
            .iter()
            .find(|read| stage.span.touches(read.start as usize))
        else {
            continue;
        };
        if stage.implicit
            || material
                .program
                .inputs_of([stage.condition])
                .contains(Input::FROB)
        {
            continue;
        }
        let message = "this stage reads `parm11`, but its condition does not";
        let warning = Diagnostic::new(Code::StrayFrobParm, message)
            .note("the game warns, and does not take the stage for the frob highlight")
            .hint("add `if parm11 > 0` to the stage, or use another parm");
        subject.report(read, warning);
    }
}
