//! The Dark Mod's picture: depth, lights, stages, fog, blend and volumetric lights,
//! post-processing, and a last pass that makes bytes of it.
//!
//! Until that pass nothing is clamped. Every draw runs our own WGSL, or a stage's GLSL.

mod depth;
mod fog;
mod groups;
mod interactions;
mod light_images;
mod object;
mod programs;
mod stages;
mod volumetric;
mod wgsl;

use crate::frame::draw::{Blending, Phase};
use crate::frame::inputs::TextureBinding;
use crate::frame::pass::{ColorBuffer, RenderTarget, TargetId};
use crate::frame::plan::CopiedAlpha;
use crate::frame::planner::ViewPlanner;
use crate::frame::{Plan, RenderView, Show};
use crate::material::Sort;

pub(super) fn plan_view(planner: &mut ViewPlanner<'_>) {
    let surfaces = planner.surfaces;
    let sorted = planner.sorted_surfaces();
    depth::fill(planner, &sorted);
    if planner.reads_current_depth() || planner.lights.iter().any(volumetric::is_volumetric) {
        planner.copy_to_current_depth(planner.eye.size, CopiedAlpha::Kept);
    }
    interactions::draw_lights(planner);
    if matches!(planner.view.show, Show::Diffuse | Show::Specular) {
        return;
    }

    let is_early = |&index: &usize| surfaces[index].sort() < Sort::POST_PROCESS;
    let (early, post_process) = sorted.split_at(sorted.partition_point(is_early));
    for &index in early {
        stages::draw(planner, index, Phase::Stage);
    }
    fog::draw_over_solids(planner);
    fog::draw_blend_lights(planner);
    volumetric::draw_lights(planner);
    if !post_process.is_empty() {
        planner.copy_to_current_render(planner.eye.size, CopiedAlpha::Kept);
    }
    for &index in post_process {
        stages::draw(planner, index, Phase::Late);
    }
    fog::draw_over_translucent(planner);
}

pub(super) fn finish_picture(plan: &mut Plan, view: &RenderView, scene: TargetId) -> TargetId {
    let mut call = plan.inputs.call(&wgsl::LAST_PASS);
    call.bind("picture", TextureBinding::Target(scene));

    if !view.show.is_numbers() {
        call.specialize("SHARPENS", view.sharpen.is_some())
            .specialize("HAS_CURVE", view.gamma != 1.0 || view.brightness != 1.0)
            .set("sharpness", view.sharpen.unwrap_or_default())
            .set("inverse_gamma", 1.0 / view.gamma)
            .set("brightness", view.brightness);
    }
    let call = call.finish(Blending::REPLACE);
    let target = RenderTarget::without_depth(plan.output.size, ColorBuffer::Bytes);
    plan.fill_new_target(target, call)
}
