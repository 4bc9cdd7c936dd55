//! The lint `needs-program`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::NeedsProgram,
    "A stage with no program drops its `vertexParm` and `fragmentMap` lines, and one with only half of a pair of programs draws nothing.",
    "demo/wall
{
    {
        map textures/wall
        vertexParm 0 1
    }
}",
    "demo/wall
{
    {
        program tint.vfp
        vertexParm 0 1
        fragmentMap 0 textures/wall
    }
}",
).on_materials(check);

fn check(subject: &mut Subject<'_>) {
    for (span, mut statements) in subject.stages() {
        if statements
            .clone()
            .any(|statement| super::missing_argument::lacking(subject, statement).is_some())
        {
            continue;
        }
        let Some(first) = statements.find(|statement| {
            matches!(
                statement.keyword.key,
                Key::VertexParm
                    | Key::FragmentParm
                    | Key::FragmentMap
                    | Key::VertexProgram
                    | Key::FragmentProgram
            )
        }) else {
            continue;
        };
        let stage = subject
            .material
            .stages
            .iter()
            .find(|stage| stage.span == span)
            .filter(|_| subject.is_whole);
        let warning = match stage.map(|stage| stage.program.as_deref()) {
            Some(None) => Diagnostic::new(
                Code::NeedsProgram,
                format!(
                    "`{}` is dropped, because the stage has no program",
                    first.keyword.name()
                ),
            )
            .hint("add a `program` line"),
            Some(Some(program))
                if program.vertex.is_some() != program.fragment.is_some()
                    && subject.tree.dialect.runs_arb() =>
            {
                Diagnostic::new(
                    Code::NeedsProgram,
                    "this stage draws nothing, because it has only one of its two programs",
                )
                .hint("use `program`, which names both")
            }
            _ => continue,
        };
        subject.report(first.span, warning);
    }
}
