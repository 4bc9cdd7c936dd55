//! The lint `after-fog`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::material::Sort;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::AfterFog,
    "In spite of its name, The Dark Mod draws `sort afterFog` before fog lights. Only `sort \
     postProcess` and `sort last` come after them.",
    "demo/glow
{
    sort afterFog
    { blend add map textures/wall }
}",
    "demo/glow
{
    sort last
    { blend add map textures/wall }
}",
)
.in_dialect(Dialect::DarkMod)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    if !subject.is_drawn_as_dark_mod() || subject.material.sort != Sort::AFTER_FOG {
        return;
    }
    let Some(statement) = subject.last_own(|key| key == Key::Sort) else {
        return;
    };
    // Whoever writes the number asks for an order, and says nothing of fog.
    if subject.text(statement.span).iter().any(u8::is_ascii_digit) {
        return;
    }
    let warning = Diagnostic::new(Code::AfterFog, "`sort afterFog` is drawn before the fog")
        .note("so fog covers the surface like any other")
        .hint("write `sort last` to draw it over the fog");
    let change = subject.renaming(statement, "last");
    subject.report(statement.span, subject.repaired(warning, change));
}
