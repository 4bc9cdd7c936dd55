//! The lint `coverage-overridden`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::material::{Coverage, Reason};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::CoverageOverridden,
    "`alphaTest` makes the whole material perforated, even after `translucent`. This is reported \
     where a stage blends with what is behind the surface, which is then black.",
    "demo/wall
{
    translucent
    {
        blend blend
        map textures/wall
        alphaTest 0.5
    }
}",
    "demo/wall
{
    translucent
    {
        blend blend
        map textures/wall
    }
}",
)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    let Reason::Keyword(_, test) = material.coverage_reason else {
        return;
    };
    if material.coverage != Coverage::Perforated || material.is_lit() {
        return;
    }
    let first = material.stages.first();
    if !first.is_some_and(|stage| stage.blend.reads_destination()) {
        return;
    }
    let is_translucent = |key| key == Key::Coverage(Coverage::Translucent);
    let mut statements = subject.own_statements();
    if let Some(translucent) = statements.find(|it| subject.does(it, is_translucent)) {
        let message = "`alphaTest` makes this material perforated, not translucent";
        let warning = Diagnostic::new(Code::CoverageOverridden, message)
            .note("what passes the test is solid, and its stages blend with black")
            .hint("remove one of the two keywords");
        subject.report_both(test, warning, translucent.span, "this is overridden");
    }
}
