//! The lint `two-sided-lit`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::material::{Coverage, Flags};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::TwoSidedLit,
    "`twoSided` doubles the geometry of a lit material and turns its shadows off. Most authors mean that, so this is a note, given only where `noSelfShadow` shows that shadows were expected.",
    "demo/wall
{
    twoSided
    noSelfShadow
    diffusemap textures/wall
}",
    "demo/wall
{
    twoSided
    noSelfShadow
    forceShadows
    diffusemap textures/wall
}",
).on_materials(check);

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    if !material
        .flags
        .contains(Flags::DUPLICATE_BACK_SIDES | Flags::NO_SELF_SHADOW)
        || material.casts_shadows()
        || material.coverage == Coverage::Translucent
    {
        return;
    }
    let is_meant = subject.own_statements().any(|statement| {
        statement.keyword.key == Key::Flags(Flags::NO_SHADOWS)
            || statement.keyword.name().ends_with("MACRO")
    });
    if let Some(statement) = subject
        .own_statements()
        .find(|statement| !is_meant && statement.keyword.name() == "twoSided")
    {
        let warning = Diagnostic::new(
            Code::TwoSidedLit,
            "`twoSided` turns this material's shadows off",
        )
        .note("so `noSelfShadow` has nothing to act on");
        subject.report(
            statement.span,
            warning.hint("add `forceShadows`, or `noShadows` if that is what you mean"),
        );
    }
}
