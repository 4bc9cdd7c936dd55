//! The lint `lost-bump`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::{Dialect, StageGroups};
use crate::expr::Value;
use crate::material::{Lighting, Stage};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::LostBump,
    "In The Dark Mod a second diffuse or specular stage starts a new group, and nothing carries \
     over. So it is lit flat, without the bump map above it, even if the two stages are never \
     enabled together.",
    "demo/wall
{
    bumpmap textures/wall
    { if parm7 == 0 blend diffusemap map textures/wall }
    { if parm7 == 1 blend diffusemap map textures/floor }
}",
    "demo/wall
{
    bumpmap textures/wall
    { if parm7 == 0 blend diffusemap map textures/wall }
    bumpmap textures/wall
    { if parm7 == 1 blend diffusemap map textures/floor }
}",
)
.in_dialect(Dialect::DarkMod)
.on_materials(check);

fn has_relief(bump: &Stage) -> bool {
    let image = bump.image.as_ref();
    image.is_some_and(|image| !image.name.eq_ignore_ascii_case("_flat"))
}

fn shows_color(stage: &Stage) -> bool {
    matches!(stage.lighting, Lighting::Diffuse | Lighting::Specular)
        && stage.condition != Value::ZERO
}

fn report(subject: &mut Subject<'_>, stage: &Stage, bump: &Stage) {
    let kind = stage.lighting;
    let message = format!("this {kind} stage is lit without a bump map");
    let warning = Diagnostic::new(Code::LostBump, message)
        .note("a kind of lit stage that repeats starts a new group, and nothing carries over")
        .hint("repeat the bump stage above it, or write `bumpmap _flat` there");
    let role = subject.last_in(stage, |key| matches!(key, Key::Lighting(_)));
    let label = "this bump stage belongs to an earlier group";
    subject.report_both(role, warning, bump.span, label);
}

fn check(subject: &mut Subject<'_>) {
    if !subject.is_whole || subject.rules().stage_groups != StageGroups::AtRepeat {
        return;
    }
    // Whoever makes groups by hand knows what is in them.
    if subject
        .last_own(|key| key == Key::InteractionSeparator)
        .is_some()
    {
        return;
    }
    let mut last_bump = None;
    for group in subject.material.groups() {
        if let Some(bump) = group.iter().find(|stage| stage.lighting == Lighting::Bump) {
            last_bump = Some(bump);
        } else if let Some(bump) = last_bump
            && has_relief(bump)
            && let Some(stage) = group.iter().find(|stage| shows_color(stage))
        {
            report(subject, stage, bump);
        }
    }
}
