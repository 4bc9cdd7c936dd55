//! The lint `two-sided-lit`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::material::{Coverage, Flags};
use crate::syntax::Statement;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::TwoSidedLit,
    "`twoSided` doubles the geometry of a lit material and turns its shadows off. Most authors \
     mean that, so this is a note, given only where `noSelfShadow` shows that shadows were \
     expected.",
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
)
.on_materials(check);

fn turns_shadows_off(statement: &Statement) -> bool {
    let keyword = statement.keyword;
    keyword.key == Key::Flags(Flags::NO_SHADOWS) || keyword.name().ends_with("MACRO")
}

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    let suspect = Flags::DUPLICATE_BACK_SIDES | Flags::NO_SELF_SHADOW;
    if !material.flags.contains(suspect)
        || material.casts_shadows()
        || material.coverage == Coverage::Translucent
        || subject.own_statements().any(turns_shadows_off)
    {
        return;
    }
    let mut statements = subject.own_statements();
    if let Some(statement) = statements.find(|it| it.keyword.name() == "twoSided") {
        let message = "`twoSided` turns this material's shadows off";
        let note = Diagnostic::new(Code::TwoSidedLit, message)
            .note("so `noSelfShadow` has nothing to act on")
            .hint("add `forceShadows`, or `noShadows` if that is what you mean");
        subject.report(statement.span, note);
    }
}
