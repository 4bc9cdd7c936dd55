//! Doom 3's picture, in the order of `RB_STD_DrawView`: depth, lights, stages, fog, and
//! post-processing.
//!
//! Every draw runs ARB programs: the game's own, or ours in place of OpenGL's fixed functions.

mod depth;
mod fixed;
mod fog;
mod glsl;
mod interactions;
mod mega;
mod programs;
mod stages;

use crate::frame::draw::{Blending, Phase};
use crate::frame::inputs::TextureBinding;
use crate::frame::pass::{ColorBuffer, RenderTarget, TargetId};
use crate::frame::plan::CopiedAlpha;
use crate::frame::planner::ViewPlanner;
use crate::frame::{Plan, RenderView, Show, wgsl};
use crate::material::{Flags, Sort};

pub(crate) use fixed::stage_coordinates;
pub(super) use fog::FogPlanes;
pub(super) use stages::{depth_offset, sky_turn};

pub(super) fn plan_view(planner: &mut ViewPlanner<'_>) {
    let surfaces = planner.surfaces;
    let sorted = planner.sorted_surfaces();
    for &index in &sorted {
        depth::fill(planner, index);
    }
    if planner.view.soft_particles && planner.reads_current_depth() {
        planner.copy_to_current_depth(planner.eye.current_render_size(), CopiedAlpha::One);
    }
    interactions::draw_lights(planner);
    if matches!(planner.view.show, Show::Diffuse | Show::Specular) {
        return;
    }

    let is_early = |&index: &usize| surfaces[index].sort() < Sort::POST_PROCESS;
    let (early, post_process) = sorted.split_at(sorted.partition_point(is_early));
    for &index in early {
        // Only a portal sky reads the picture this early.
        if surfaces[index]
            .material()
            .flags
            .contains(Flags::NEED_CURRENT_RENDER)
        {
            copy_to_current_render(planner);
            stages::draw(planner, index, Phase::Late);
        } else {
            stages::draw(planner, index, Phase::Stage);
        }
    }
    fog::draw_lights(planner);
    if !post_process.is_empty() {
        copy_to_current_render(planner);
    }
    for &index in post_process {
        stages::draw(planner, index, Phase::Late);
    }
}

/// The copy's sides are powers of two.
fn copy_to_current_render(planner: &mut ViewPlanner<'_>) {
    planner.copy_to_current_render(planner.eye.current_render_size(), CopiedAlpha::One);
}

pub(super) fn finish_picture(plan: &mut Plan, view: &RenderView, scene: TargetId) -> TargetId {
    if view.gamma == 1.0 && view.brightness == 1.0 {
        return scene;
    }
    let call = plan
        .inputs
        .call(&wgsl::GAMMA)
        .set("brightness", view.brightness)
        .set("inverse_gamma", 1.0 / view.gamma)
        .bind("picture", TextureBinding::Target(scene))
        .finish(Blending::REPLACE);
    let target = RenderTarget::without_depth(plan.output.size, ColorBuffer::Bytes);
    plan.fill_new_target(target, call)
}
