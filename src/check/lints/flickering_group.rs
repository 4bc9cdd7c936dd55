//! The lint `flickering-group`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::{Dialect, StageGroups};
use crate::expr::Value;
use crate::material::{Lighting, Stage};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::FlickeringGroup,
    "The Dark Mod reads a group of lit stages forwards and backwards on alternate frames, and the \
     stage read last wins. So a surface flickers if a group has two enabled stages of one kind, \
     or if its diffuse and specular stages differ in `vertexColor` or `inverseVertexColor`.",
    "demo/wall
{
    { blend diffusemap map textures/wall vertexColor }
    { blend specularmap map textures/wall }
}",
    "demo/wall
{
    { blend diffusemap map textures/wall vertexColor }
    { blend specularmap map textures/wall vertexColor }
}",
)
.in_dialect(Dialect::DarkMod)
.on_materials(check);

const WHY: &str = "the game reads a group forwards and backwards on alternate frames";

/// Whether one stage is certain to be enabled whenever the other is. Two different conditions are
/// taken for alternatives.
fn are_enabled_together(one: &Stage, other: &Stage) -> bool {
    let is_ever_on = |stage: &Stage| stage.condition != Value::ZERO;
    let is_fixed = |stage: &Stage| stage.condition.constant().is_some();
    let is_tied = is_fixed(one) || is_fixed(other) || one.condition == other.condition;
    is_ever_on(one) && is_ever_on(other) && is_tied
}

fn report_repeat(subject: &mut Subject<'_>, first: &Stage, second: &Stage) {
    let kind = second.lighting;
    let message = format!("the surface flickers, because this group has two {kind} stages");
    let warning = Diagnostic::new(Code::FlickeringGroup, message)
        .note(WHY)
        .hint("put `interactionSeparator` between them; one use turns automatic grouping off");
    subject.report_both(second.span, warning, first.span, "the other is here");
}

fn report_modes(subject: &mut Subject<'_>, diffuse: &Stage, specular: &Stage) {
    let (tinted, other) = match diffuse.vertex_color {
        Some(_) => (diffuse, specular),
        None => (specular, diffuse),
    };
    let kind = other.lighting;
    let message =
        format!("the surface flickers, because the {kind} stage uses vertex colours differently");
    let warning = Diagnostic::new(Code::FlickeringGroup, message)
        .note(WHY)
        .hint("give both stages the same `vertexColor` or `inverseVertexColor`");
    let mode = subject.last_in(tinted, |key| matches!(key, Key::VertexColor(_)));
    subject.report_both(mode, warning, other.span, "this stage is in the same group");
}

/// Reports a group's first pair of stages that the engine takes in turns.
fn check_group(subject: &mut Subject<'_>, group: &[Stage]) {
    for (index, later) in group.iter().enumerate() {
        for earlier in &group[..index] {
            if !are_enabled_together(earlier, later) {
                continue;
            }
            if earlier.lighting == later.lighting {
                report_repeat(subject, earlier, later);
                return;
            }
            if earlier.lighting == Lighting::Diffuse
                && later.lighting == Lighting::Specular
                && earlier.vertex_color != later.vertex_color
            {
                report_modes(subject, earlier, later);
                return;
            }
        }
    }
}

fn check(subject: &mut Subject<'_>) {
    if !subject.is_whole || subject.rules().stage_groups != StageGroups::AtRepeat {
        return;
    }
    for group in subject.material.groups() {
        check_group(subject, group);
    }
}
