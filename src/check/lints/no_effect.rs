//! The lint `no-effect`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::material::{Coverage, DepthTest, Material, Sort};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::NoEffect,
    "`ignoreDepth` matters only in translucent materials. It is reported on an opaque one, where \
     the author most likely expected to see it through walls.",
    "demo/wall
{
    {
        map textures/wall
        ignoreDepth
    }
}",
    "demo/wall
{
    {
        blend add
        map textures/wall
        ignoreDepth
    }
}",
)
.on_materials(check);

/// Whether the stage with this opening brace is drawn whatever is in front of it.
fn ignores_depth(material: &Material, open: Span) -> bool {
    let mut stages = material.stages.iter();
    stages.any(|stage| stage.span.start == open.start && stage.depth_test == DepthTest::Always)
}

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    let is_opaque =
        material.coverage != Coverage::Translucent && material.sort != Sort::POST_PROCESS;
    if !is_opaque || !subject.is_whole {
        return;
    }
    for (statement, stage) in subject.tree.statements() {
        if matches!(statement.keyword.key, Key::IgnoreDepth)
            && !stage.is_some_and(|open| ignores_depth(material, open))
        {
            let message = "`ignoreDepth` has no effect in this material";
            let warning = Diagnostic::new(Code::NoEffect, message)
                .note("an opaque material's stages are drawn only where its own depth is")
                .hint("make the material `translucent`, or remove the keyword");
            subject.report(statement.span, warning);
        }
    }
}
