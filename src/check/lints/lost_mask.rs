//! The lint `lost-mask`.

use std::collections::BTreeSet;

use super::{Lint, Subject};
use crate::check::rewrite::{insert_below, remove};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::Statement;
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

fn is_mask(statement: &&Statement) -> bool {
    let key = statement.keyword.key;
    matches!(key, Key::Mask(_) | Key::MaskDepth | Key::IgnoreDepth)
}

fn check(subject: &mut Subject<'_>) {
    for stage in subject.stages() {
        let sets_factors = |statement: &&Statement| {
            matches!(subject.key(statement), Key::Blend(_) | Key::Factor(..))
        };
        let Some(blend) = stage.statements().rfind(sets_factors) else {
            continue;
        };
        let is_above = |mask: &&Statement| mask.span.start < blend.span.start;
        let masks = stage.statements().filter(is_mask);
        let below = masks.clone().filter(|mask| !is_above(mask));
        let repeated: BTreeSet<_> = below.map(|mask| mask.keyword.name()).collect();
        for mask in masks.filter(is_above) {
            let name = mask.keyword.name();
            if !repeated.contains(name) {
                let message = format!("`{name}` has no effect here");
                let warning =
                    Diagnostic::new(Code::LostMask, message).hint("move it below `blend`");
                let text = subject.source();
                let moved = [
                    remove(text, mask.span),
                    insert_below(text, blend.span, name),
                ];
                let warning = subject.repaired(warning, moved);
                subject.report_both(mask.span, warning, blend.span, "this cancels it");
            }
        }
    }
}
