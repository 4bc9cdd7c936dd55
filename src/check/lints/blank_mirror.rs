//! The lint `blank-mirror`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::material::{Reason, Sort};

pub(super) static LINT: Lint = Lint::new(
    Code::BlankMirror,
    "The Dark Mod draws no reflection for `mirror` or `sort subview` alone. It needs a stage with \
     `mirrorRenderMap`.",
    "demo/mirror
{
    mirror
    { blend filter map textures/wall }
}",
    "demo/mirror
{
    {
        mirrorRenderMap
    }
    { blend filter map textures/wall }
}",
)
.in_dialect(Dialect::DarkMod)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    if !subject.is_whole || !subject.is_drawn_as_dark_mod() || material.sort != Sort::SUBVIEW {
        return;
    }
    let has_view = material.stages.iter().any(|stage| stage.subview.is_some());
    if !has_view && let Reason::Keyword(_, span) = material.sort_reason {
        let warning = Diagnostic::new(Code::BlankMirror, "this alone draws no reflection")
            .note("the surface keeps the colour that the picture was cleared to")
            .hint("replace it with a first stage that has `mirrorRenderMap` on a line of its own");
        subject.report(span, warning);
    }
}
