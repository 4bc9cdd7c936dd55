//! The lint `bump-order`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::StageGroups;
use crate::expr::Value;
use crate::material::{Lighting, Stage};

pub(super) static LINT: Lint = Lint::new(
    Code::BumpOrder,
    "Bump stages start groups only if the very first stage is one. Otherwise all of them move to \
     the front, and only the last is used.",
    "demo/wall
{
    diffusemap textures/wall
    bumpmap textures/wall
    diffusemap textures/floor
    bumpmap textures/floor
}",
    "demo/wall
{
    bumpmap textures/wall
    diffusemap textures/wall
    bumpmap textures/floor
    diffusemap textures/floor
}",
)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    if !subject.is_whole || subject.rules().stage_groups != StageGroups::AtBump {
        return;
    }
    let stages = &subject.material.stages;
    let as_written = |stage: &&Stage| (stage.implicit, stage.span.start);
    let Some(first) = stages.iter().min_by_key(as_written) else {
        return;
    };
    if first.lighting == Lighting::Bump {
        return;
    }
    // Bump stages with conditions are alternatives, and for those the order does no harm.
    let mut bumps = stages
        .iter()
        .filter(|stage| stage.lighting == Lighting::Bump && stage.condition == Value::ONE);
    if let Some(lost) = bumps.next()
        && bumps.next().is_some()
    {
        let warning = Diagnostic::new(Code::BumpOrder, "this bump stage is never used")
            .note("all bump stages move ahead of the diffuse stages, and the last one wins")
            .hint("start each group, the first too, with its bump stage");
        let label = "the first stage is not a bump stage";
        subject.report_both(lost.span, warning, first.span, label);
    }
}
