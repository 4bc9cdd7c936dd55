//! The lint `empty-stage`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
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

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    for stage in material.stages.iter().filter(|stage| {
        stage
            .image
            .as_ref()
            .is_some_and(|image| image.span == stage.span && &*image.name == "_default")
    }) {
        let mut statements = subject.statements_of(stage);
        // A stage that lacks its program has been reported for that, and a fog light reads only the colour.
        if subject.is_whole
            && !material.light.contains(crate::material::LightKinds::FOG)
            && !statements.any(|statement| statement.keyword.key == Key::FragmentMap)
        {
            subject.report(
                stage.span,
                Diagnostic::new(Code::EmptyStage, "this stage has no image")
                    .note("it draws `_default`, which is black")
                    .hint("add a `map`; `map _white` gives a plain colour"),
            );
        }
    }
}
