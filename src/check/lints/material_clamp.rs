//! The lint `material-clamp`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::material::Wrap;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::MaterialClamp,
    "A clamp keyword outside the stages applies only to the stages after it, and there `alphazeroclamp` acts as `zeroclamp`.",
    "demo/wall
{
    { map textures/wall }
    clamp
}",
    "demo/wall
{
    clamp
    { map textures/wall }
}",
).on_materials(check);

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    for statement in subject
        .own_statements()
        .filter(|statement| matches!(statement.keyword.key, Key::DefaultWrap(_)))
    {
        let written = || material.stages.iter().filter(|stage| !stage.implicit);
        let repeats = written().find(|stage| {
            stage
                .image
                .as_ref()
                .is_some_and(|image| image.wrap == Wrap::Repeat)
        });
        if statement.keyword.name() == "alphazeroclamp" {
            let warning = Diagnostic::new(
                Code::MaterialClamp,
                "outside a stage, `alphazeroclamp` acts as `zeroclamp`",
            )
            .note("the border is opaque black, not transparent");
            subject.report(statement.span, warning.hint("move it into the stages"));
        } else if let Some(stage) =
            repeats.filter(|_| written().all(|stage| stage.span.start < statement.span.start))
        {
            let warning = Diagnostic::new(
                Code::MaterialClamp,
                format!(
                    "`{}` applies only to later stages, and there are none",
                    statement.keyword.name()
                ),
            )
            .hint("move it above the stages");
            subject.report_both(
                statement.span,
                warning,
                stage.span,
                "this stage still repeats",
            );
        }
    }
}
