//! The lint `unreachable-value`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::Op;

pub(super) static LINT: Lint = Lint::new(
    Code::UnreachableValue,
    "A table with both `clamp` and `snap` gives its last value only at an index of 1 or more. This \
     is reported where the index never gets there.",
    "table steps { clamp snap { 0, 0.5, 1 } }
demo/wall
{
    {
        map textures/wall
        rgb steps[(time % 3) / 3]
    }
}",
    "table steps { snap { 0, 0.5, 1 } }
demo/wall
{
    {
        map textures/wall
        rgb steps[(time % 3) / 3]
    }
}",
)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    let program = &subject.material.program;
    let range = std::cell::LazyCell::new(|| program.ranges());
    for (op, span) in program.ops().iter().zip(program.spans()) {
        let &Op::Lookup(table, index) = op else {
            continue;
        };
        let table = &program.tables()[table.index()];
        if table.snap && table.clamp && *range(index).end() < 1.0 {
            let message = format!("this never reaches the last value of `{}`", table.name);
            let warning = Diagnostic::new(Code::UnreachableValue, message)
                .note("with `clamp` and `snap`, that takes an index of at least 1")
                .hint("remove `clamp` from the table, or scale the index");
            subject.report(*span, warning);
        }
    }
}
