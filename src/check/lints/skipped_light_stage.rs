//! The lint `skipped-light-stage`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::material::{Blend, BlendFactor, LightKinds};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::SkippedLightStage,
    "The Dark Mod skips a stage of a blend light unless its second blend factor is `gl_one`, \
     `gl_one_minus_src_alpha` or `gl_one_minus_src_color`. So `blend filter` does nothing there.",
    "lights/shade
{
    blendLight
    { blend filter map textures/wall }
}",
    "lights/shade
{
    blendLight
    { blend gl_zero, gl_one_minus_src_color map invertColor(textures/wall) }
}",
)
.in_dialect(Dialect::DarkMod)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    use BlendFactor::{One, OneMinusSrcAlpha, OneMinusSrcColor};
    let material = subject.material;
    let is_blend_light =
        material.light.contains(LightKinds::BLEND) && !material.light.contains(LightKinds::FOG);
    if !subject.is_whole || !subject.is_drawn_as_dark_mod() || !is_blend_light {
        return;
    }
    for stage in material.stages.iter().filter(|stage| !stage.implicit) {
        if matches!(
            stage.blend.destination,
            One | OneMinusSrcAlpha | OneMinusSrcColor
        ) {
            continue;
        }
        let message = match stage.blend {
            Blend::REPLACE => "a blend light skips a stage that does not blend".to_owned(),
            blend => format!("a blend light skips a stage with `blend {blend}`"),
        };
        let warning = Diagnostic::new(Code::SkippedLightStage, message)
            .note("the game draws only blends that keep the picture where the light is black")
            .hint(
                "to darken, use `blend gl_zero, gl_one_minus_src_color` with the inverted image; \
                 otherwise `blend add` or `blend blend`",
            );
        let span = subject.last_in(stage, |key| matches!(key, Key::Blend(_) | Key::Factor(..)));
        subject.report(span, warning);
    }
}
