//! The lint `empty-stage`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::material::{LightKinds, Stage};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::EmptyStage,
    "A stage with no image draws `_default`, which is black.",
    "demo/wall
{
    {
        blend add
        rgb 0.5
    }
}",
    "demo/wall
{
    {
        blend add
        map _white
        rgb 0.5
    }
}",
)
.on_materials(check);

/// The `_default` that lowering fills in has the span of its whole stage.
fn names_no_image(stage: &Stage) -> bool {
    let image = stage.image.as_ref();
    image.is_some_and(|image| image.span == stage.span && &*image.name == "_default")
}

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    // A fog light reads only the colour.
    if !subject.is_whole || material.light.contains(LightKinds::FOG) {
        return;
    }
    for stage in material.stages.iter().filter(|stage| names_no_image(stage)) {
        // A stage that lacks its program has been reported for that.
        let mut statements = subject.statements_of(stage);
        if statements.any(|statement| statement.keyword.key == Key::FragmentMap) {
            continue;
        }
        let warning = Diagnostic::new(Code::EmptyStage, "this stage has no image")
            .note("it draws `_default`, which is black")
            .hint("add a `map`; `map _white` gives a plain colour");
        subject.report(stage.span, warning);
    }
}
