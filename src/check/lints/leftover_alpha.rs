//! The lint `leftover-alpha`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::material::{Blend, BlendFactor, Channels, Stage};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::LeftoverAlpha,
    "A blend reads destination alpha that no earlier stage of the material wrote, so its colour \
     depends on whatever was drawn there before. The Dark Mod prints a warning for it.",
    "demo/sheen
{
    translucent
    { blend gl_dst_alpha, gl_one map textures/wall }
}",
    "demo/sheen
{
    translucent
    { maskColor map makeAlpha(textures/floor) }
    { blend gl_dst_alpha, gl_one map textures/wall }
}",
)
.in_dialect(Dialect::DarkMod)
.on_materials(check);

fn reads_alpha(blend: Blend) -> bool {
    use BlendFactor::{DstAlpha, OneMinusDstAlpha, SrcAlphaSaturate};
    let reads = |factor| matches!(factor, DstAlpha | OneMinusDstAlpha | SrcAlphaSaturate);
    reads(blend.source) || reads(blend.destination)
}

fn keeps_color(blend: Blend) -> bool {
    use BlendFactor::{DstColor, OneMinusDstColor, Zero};
    blend.destination != Zero || matches!(blend.source, DstColor | OneMinusDstColor)
}

/// The first stage that lets the leftover alpha into the final colour.
fn culprit(stages: &[Stage]) -> Option<&Stage> {
    let mut alpha_is_leftover = true;
    let mut culprit = None;
    for stage in stages.iter().filter(|stage| !stage.is_lit()) {
        let writes_color = !stage.masked.contains(Channels::rgb());
        let writes_alpha = !stage.masked.contains(Channels::ALPHA);
        if writes_color && !keeps_color(stage.blend) {
            culprit = None;
        }
        if writes_color && alpha_is_leftover && reads_alpha(stage.blend) {
            culprit.get_or_insert(stage);
        }
        if writes_alpha && !keeps_color(stage.blend) && !reads_alpha(stage.blend) {
            alpha_is_leftover = false;
        }
    }
    culprit
}

fn check(subject: &mut Subject<'_>) {
    if !subject.is_whole || !subject.rules().warns_of_leftover_alpha {
        return;
    }
    let Some(stage) = culprit(&subject.material.stages) else {
        return;
    };
    let message = "this blend reads alpha that no earlier stage wrote";
    let warning = Diagnostic::new(Code::LeftoverAlpha, message)
        .note("the colour depends on what other surfaces left in the picture")
        .hint(
            "use `gl_one` in place of the alpha factor, or write alpha first in a stage with \
             `maskColor`",
        );
    let blend = subject.last_in(stage, |key| matches!(key, Key::Factor(..)));
    subject.report(blend, warning);
}
