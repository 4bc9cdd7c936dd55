//! The lint `still-sky`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::material::TexGen;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::StillSky,
    "The Dark Mod reads `texGen wobbleSky` and its numbers, but draws it as `texGen skybox`.",
    "demo/sky
{
    {
        cubeMap env/room
        texGen wobbleSky 5 1 0.5
    }
}",
    "demo/sky
{
    {
        cubeMap env/room
        texGen skybox
    }
}",
)
.in_dialect(Dialect::DarkMod)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    if !subject.is_drawn_as_dark_mod() {
        return;
    }
    for stage in &subject.material.stages {
        if stage.texgen == Some(TexGen::WobbleSky) {
            let warning = Diagnostic::new(Code::StillSky, "`wobbleSky` does not move in this game")
                .note("it is drawn as `skybox`")
                .hint("write `texGen skybox`, and turn the entity if the sky should move");
            let span = subject.last_in(stage, |key| key == Key::TexGen(TexGen::WobbleSky));
            // Without a statement, the span is the whole stage.
            let change = (span != stage.span).then(|| (span, "texGen skybox".to_owned()));
            subject.report(span, subject.repaired(warning, change));
        }
    }
}
