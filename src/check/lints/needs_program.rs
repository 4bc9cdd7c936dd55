//! The lint `needs-program`.

use super::missing_argument::lacking;
use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::material::Stage;
use crate::syntax::Statement;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::NeedsProgram,
    "A stage with no program drops its `vertexParm` and `fragmentMap` lines, and one with only \
     half of a pair of programs draws nothing.",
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
)
.on_materials(check);

fn concerns_programs(statement: &&Statement) -> bool {
    matches!(
        statement.keyword.key,
        Key::VertexParm
            | Key::FragmentParm
            | Key::FragmentMap
            | Key::VertexProgram
            | Key::FragmentProgram
    )
}

/// What is wrong with a stage in which `first` is the first statement that concerns programs.
fn fault(subject: &Subject<'_>, stage: &Stage, first: &Statement) -> Option<Diagnostic> {
    let Some(program) = &stage.program else {
        let name = first.keyword.name();
        let message = format!("`{name}` is dropped, because the stage has no program");
        return Some(Diagnostic::new(Code::NeedsProgram, message).hint("add a `program` line"));
    };
    let is_half = program.vertex.is_some() != program.fragment.is_some();
    if !is_half || !subject.tree.dialect.runs_arb() {
        return None;
    }
    let message = "this stage draws nothing, because it has only one of its two programs";
    Some(Diagnostic::new(Code::NeedsProgram, message).hint("use `program`, which names both"))
}

fn check(subject: &mut Subject<'_>) {
    if !subject.is_whole {
        return;
    }
    let stages = &subject.material.stages;
    for written in subject.stages() {
        // `missing-argument` reports a `program` with no file.
        if let Some(first) = written.statements().find(concerns_programs)
            && written
                .statements()
                .all(|it| lacking(subject, it).is_none())
            && let Some(stage) = stages.iter().find(|stage| stage.span == written.span)
            && let Some(warning) = fault(subject, stage, first)
        {
            subject.report(first.span, warning);
        }
    }
}
