//! The lint `lost-mask`.

use std::collections::BTreeSet;

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::LostMask,
    "A `blend` that sets factors cancels the masks above it.",
    "demo/wall
{
    {
        maskColor
        blend add
        map textures/wall
    }
}",
    "demo/wall
{
    {
        blend add
        maskColor
        map textures/wall
    }
}",
)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    for (_, statements) in subject.stages() {
        let Some(blend) = statements
            .clone()
            .filter(|statement| matches!(subject.key(statement), Key::Blend(_) | Key::Factor(..)))
            .last()
        else {
            continue;
        };
        let masks = statements.filter(|mask| {
            matches!(
                mask.keyword.key,
                Key::Mask(_) | Key::MaskDepth | Key::IgnoreDepth
            )
        });
        let (before, after): (Vec<_>, Vec<_>) =
            masks.partition(|mask| mask.span.start < blend.span.start);
        let repeated: BTreeSet<_> = after.iter().map(|mask| mask.keyword.name()).collect();
        for mask in before
            .iter()
            .filter(|mask| !repeated.contains(mask.keyword.name()))
        {
            let warning = Diagnostic::new(
                Code::LostMask,
                format!("`{}` has no effect here", mask.keyword.name()),
            )
            .hint("move it below `blend`");
            subject.report_both(mask.span, warning, blend.span, "this cancels it");
        }
    }
}
