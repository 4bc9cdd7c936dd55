//! The lint `unset-vertex-parm`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::Argument;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::UnsetVertexParm,
    "A `vertexParm` slot that is left out, below one that is set, holds the time in all four places.",
    "demo/wall
{
    {
        program tint.vfp
        vertexParm 1 0.5
        fragmentMap 0 textures/wall
    }
}",
    "demo/wall
{
    {
        program tint.vfp
        vertexParm 0 0.5
        fragmentMap 0 textures/wall
    }
}",
)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    for (_, statements) in subject.stages() {
        let slot = |statement| {
            if let [Argument::Number(slot, _), ..] = *subject.tree.arguments(statement) {
                slot as u32
            } else {
                0
            }
        };
        let parms = statements.filter(|statement| statement.keyword.key == Key::VertexParm);
        let Some(highest) = parms
            .clone()
            .max_by_key(|statement| slot(statement))
            .filter(|_| subject.is_whole)
        else {
            continue;
        };
        if let Some(gap) = (0..slot(highest))
            .find(|&wanted| parms.clone().all(|statement| slot(statement) != wanted))
        {
            let warning = Diagnostic::new(
                Code::UnsetVertexParm,
                format!("`vertexParm {gap}` is not set"),
            )
            .note(format!(
                "the program reads the time in `program.local[{gap}]`"
            ));
            subject.report(
                highest.span,
                warning.hint(format!("add `vertexParm {gap} 0`")),
            );
        }
    }
}
