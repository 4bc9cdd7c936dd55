//! The lint `no-effect`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::material::{Coverage, DepthTest, Sort};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::NoEffect,
    "`ignoreDepth` matters only in translucent materials. It is reported on an opaque one, where the author most likely expected to see it through walls.",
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
).on_materials(check);

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    if material.coverage == Coverage::Translucent
        || material.sort == Sort::POST_PROCESS
        || !subject.is_whole
    {
        return;
    }
    for (statement, stage) in subject.tree.statements() {
        let ignores_depth = || {
            material.stages.iter().any(|known| {
                stage.is_some_and(|open| open.start == known.span.start)
                    && known.depth_test == DepthTest::Always
            })
        };
        if !matches!(statement.keyword.key, Key::IgnoreDepth) || ignores_depth() {
            continue;
        }
        let warning = Diagnostic::new(
            Code::NoEffect,
            "`ignoreDepth` has no effect in this material",
        )
        .note("an opaque material's stages are drawn only where its own depth is");
        subject.report(
            statement.span,
            warning.hint("make the material `translucent`, or remove the keyword"),
        );
    }
}
