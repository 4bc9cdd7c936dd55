//! The lint `material-clamp`.

use super::{Lint, Subject};
use crate::check::rewrite::{insert_above, remove};
use crate::diagnostic::{Code, Diagnostic};
use crate::material::{Stage, Wrap};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::MaterialClamp,
    "A clamp keyword outside the stages applies only to the stages after it, and there \
     `alphazeroclamp` acts as `zeroclamp`.",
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
)
.on_materials(check);

fn repeats(stage: &Stage) -> bool {
    let image = stage.image.as_ref();
    image.is_some_and(|image| image.wrap == Wrap::Repeat)
}

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    let written = || material.stages.iter().filter(|stage| !stage.implicit);
    for statement in subject.own_statements() {
        if !matches!(statement.keyword.key, Key::DefaultWrap(_)) {
            continue;
        }
        let name = statement.keyword.name();
        if name == "alphazeroclamp" {
            let message = "outside a stage, `alphazeroclamp` acts as `zeroclamp`";
            let warning = Diagnostic::new(Code::MaterialClamp, message)
                .note("the border is opaque black, not transparent")
                .hint("move it into the stages");
            subject.report(statement.span, warning);
        } else if let Some(stage) = written().find(|stage| repeats(stage))
            && written().all(|stage| stage.span.start < statement.span.start)
        {
            let message = format!("`{name}` applies only to later stages, and there are none");
            let warning =
                Diagnostic::new(Code::MaterialClamp, message).hint("move it above the stages");
            let text = subject.source();
            let first = written()
                .map(|stage| stage.span)
                .min()
                .unwrap_or(stage.span);
            let moved = [
                insert_above(text, first, name),
                remove(text, statement.span),
            ];
            let warning = subject.repaired(warning, moved);
            let label = "this stage still repeats";
            subject.report_both(statement.span, warning, stage.span, label);
        }
    }
}
