//! RBDOOM-3-BFG's picture: depth, the surroundings, lights with shadow maps, stages, fog,
//! post-processing, and tone mapping.
//!
//! Until that last pass, colour is linear light and nothing is clamped.

mod depth;
mod environment;
mod fog;
mod lights;
mod shadow_maps;
mod stages;
mod surfaces;
mod wgsl;

use super::doom3::depth_offset;
use super::uniforms::Transform;
use crate::frame::draw::{Blending, Phase};
use crate::frame::inputs::TextureBinding;
use crate::frame::pass::{ColorBuffer, RenderTarget, TargetId};
use crate::frame::plan::CopiedAlpha;
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::DrawSurface;
use crate::frame::{Plan, RenderView, Show};
use crate::material::Sort;

pub(in crate::frame) use environment::show_surface_values;

/// The brightness that the engine's eye is adapted to, in all but the brightest views.
const ADAPTED_LUMINANCE: f32 = 0.5;

/// With the material's polygon offset, which holds in every pass.
fn transform_of(planner: &ViewPlanner<'_>, surface: &DrawSurface<'_>) -> Transform {
    Transform::new(
        &planner.plan.output,
        &surface.placement,
        depth_offset(surface, None),
    )
}

/// Surfaces of equal sort go from far to near, by the nearest corner of their boxes.
fn sorted_surfaces(planner: &ViewPlanner<'_>) -> Vec<usize> {
    let nearest_depth = |surface: &DrawSurface<'_>| {
        let corners = surface.mesh.bounds().corners().into_iter();
        let depths = corners.map(|corner| -surface.placement.to_eye.transform_point3(corner).z);
        depths.fold(f32::MAX, f32::min).max(0.0)
    };
    // The surfaces that one object makes, such as a GUI's, keep the order of their making.
    let mut depths = foldhash::HashMap::default();
    let depth_of = |surface: &DrawSurface<'_>| {
        *depths
            .entry(surface.kept.order)
            .or_insert_with(|| nearest_depth(surface))
    };
    let depths: Vec<f32> = planner.surfaces.iter().map(depth_of).collect();
    let mut sorted = planner.sorted_surfaces();
    sorted.sort_by(|&a, &b| {
        let [first, second] = [a, b].map(|index| planner.surfaces[index].sort().0);
        first
            .total_cmp(&second)
            .then(depths[b].total_cmp(&depths[a]))
    });
    sorted
}

pub(super) fn plan_view(planner: &mut ViewPlanner<'_>) {
    let surfaces = planner.surfaces;
    let sorted = sorted_surfaces(planner);
    for &index in sorted.iter().rev() {
        depth::fill(planner, index);
    }
    let lit: Vec<_> = surfaces
        .iter()
        .map(|surface| surfaces::lit_draws(planner, surface))
        .collect();
    environment::draw(planner, &lit);
    lights::draw(planner, &lit);
    if matches!(planner.view.show, Show::Diffuse | Show::Specular) {
        return;
    }

    let is_early = |&index: &usize| surfaces[index].sort() < Sort::POST_PROCESS;
    let (early, post_process) = sorted.split_at(sorted.partition_point(is_early));
    for &index in early {
        stages::draw(planner, index, Phase::Stage);
    }
    fog::draw_lights(planner);
    if !post_process.is_empty() {
        planner.copy_to_current_render(planner.eye.size, CopiedAlpha::Kept);
    }
    for &index in post_process {
        stages::draw(planner, index, Phase::Late);
    }
}

pub(super) fn finish_picture(plan: &mut Plan, view: &RenderView, scene: TargetId) -> TargetId {
    let call = plan
        .inputs
        .call(&wgsl::TONE_MAP)
        .specialize("MAPS_TONES", !view.show.is_numbers())
        .set("exposure", view.exposure.exp2() / ADAPTED_LUMINANCE)
        .set("inverse_gamma", 1.0 / view.gamma)
        .set("brightness", view.brightness)
        .bind("picture", TextureBinding::Target(scene))
        .finish(Blending::REPLACE);
    let target = RenderTarget::without_depth(plan.output.size, ColorBuffer::Bytes);
    plan.fill_new_target(target, call)
}
