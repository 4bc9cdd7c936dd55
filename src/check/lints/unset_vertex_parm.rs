//! The lint `unset-vertex-parm`.

use super::{Lint, Subject};
use crate::check::rewrite::insert_above;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::keywords::Key;
use crate::syntax::{Argument, Statement};

pub(super) static LINT: Lint = Lint::new(
    Code::UnsetVertexParm,
    "A `vertexParm` slot that is left out, below one that is set, holds the time in all four \
     places.",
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
    if !subject.is_whole {
        return;
    }
    let tree = subject.tree;
    let slot = |statement: &Statement| match *tree.arguments(statement) {
        [Argument::Number(slot, _), ..] => slot as u32,
        _ => 0,
    };
    for stage in subject.stages() {
        let statements = stage.statements();
        let parms = statements.filter(|statement| statement.keyword.key == Key::VertexParm);
        let Some(highest) = parms.clone().max_by_key(|parm| slot(parm)) else {
            continue;
        };
        let is_set = |wanted| parms.clone().any(|parm| slot(parm) == wanted);
        let gaps = (0..slot(highest)).filter(|&lower| !is_set(lower));
        if let Some(gap) = gaps.clone().next() {
            let message = format!("`vertexParm {gap}` is not set");
            let note = format!("the program reads the time in `program.local[{gap}]`");
            let warning = Diagnostic::new(Code::UnsetVertexParm, message)
                .note(note)
                .hint(format!("add `vertexParm {gap} 0`"));
            let text = subject.source();
            let fill = |gap| insert_above(text, highest.span, &format!("vertexParm {gap} 0"));
            subject.report(highest.span, subject.repaired(warning, gaps.map(fill)));
        }
    }
}
