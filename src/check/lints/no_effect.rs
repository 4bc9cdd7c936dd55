//! The lint `no-effect`.

use super::{Lint, ParticleSubject, Subject};
use crate::decl::ParticleArguments;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::material::{Coverage, DepthTest, Material, Sort};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::NoEffect,
    "`ignoreDepth` matters only in translucent materials. It is reported on an opaque one, where \
     the author most likely expected to see it through walls. In a particle, a table for `speed` or \
     `rotation` counts as 0.",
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
.on_materials(check)
.on_particles(check_particle);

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

fn check_particle(subject: &mut ParticleSubject<'_>) {
    for statement in subject.statements(ParticleArguments::Range) {
        let name = statement.keyword.name;
        let ("speed" | "rotation", [token]) = (name, &statement.arguments[..]) else {
            continue;
        };
        let table = String::from_utf8_lossy(subject.word(token.span));
        if subject.library.table(&table).is_some() {
            let message = format!("a table for `{name}` counts as 0");
            let warning = Diagnostic::new(Code::NoEffect, message)
                .note("tables work only for `size` and `aspect`")
                .hint(format!("write it like `{}`", statement.keyword.example()));
            subject.report(token.span, warning);
        }
    }
}
