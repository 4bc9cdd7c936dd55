//! Fog lights and blend lights, which are drawn over the finished stages.

use std::sync::Arc;

use glam::Vec4;

use super::light_images::LightImages;
use super::object::{apply_polygon_offset, transform_of};
use super::wgsl;
use crate::frame::call::ModuleCall;
use crate::frame::draw::{Blending, Phase};
use crate::frame::eye::Placement;
use crate::frame::lighting::uniforms::Transform;
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::{Fog, ViewLight};
use crate::material::{BlendFactor, Cull, DepthTest, Flags, LightKinds};

/// The view's fog lights, each with its fog.
fn fogs<'a>(planner: &ViewPlanner<'a>) -> impl Iterator<Item = (&'a ViewLight<'a>, Fog)> + use<'a> {
    let lights = planner.lights.iter();
    lights.filter_map(|light| Some((light, light.fog()?)))
}

fn fog_call(
    planner: &mut ViewPlanner<'_>,
    fog: Fog,
    placement: &Placement,
    transform: Transform,
    alpha: f32,
) -> ModuleCall {
    let eye = planner.eye;
    planner
        .inputs()
        .call(&wgsl::FOG)
        .set("transform", transform)
        .set("distance", -placement.to_eye.row(2) / fog.distance)
        .set("above_top", placement.plane(fog.above_top))
        .set("color", fog.color.extend(alpha))
        .set("eye_above_top", fog.above_top.dot(eye.position.extend(1.0)))
        .finish(Blending::ALPHA)
}

/// Fogs opaque and perforated surfaces, and the background.
pub(super) fn draw_over_solids(planner: &mut ViewPlanner<'_>) {
    let output = planner.plan.output;
    for (light, fog) in fogs(planner) {
        for receiver in &light.receivers {
            let surface = &planner.surfaces[receiver.surface];
            if surface.is_translucent() || surface.material().flags.contains(Flags::NO_FOG) {
                continue;
            }
            let transform = transform_of(&output, surface);
            let call = fog_call(planner, fog, &surface.placement, transform, 1.0);
            let draw = planner.draw_receiver(Phase::Late, light, receiver, call);
            apply_polygon_offset(draw, surface);
        }

        let world = planner.eye.place_world();
        let transform = Transform::new(&output, &world, 0.0);
        let call = fog_call(planner, fog, &world, transform, 1.0);
        let faces = Arc::new(light.kept.volume.inside_faces());
        let draw = planner.draw_mesh(Phase::Late, &faces, &world, call);
        draw.state.depth_test = DepthTest::LessEqual;
    }
}

/// Fogs lit translucent surfaces, as far as their `fogAlpha` says.
pub(super) fn draw_over_translucent(planner: &mut ViewPlanner<'_>) {
    for (light, fog) in fogs(planner) {
        for receiver in &light.receivers {
            let surface = &planner.surfaces[receiver.surface];
            let material = surface.material();
            let alpha = material.fog_alpha;
            if !surface.is_translucent() || alpha == 0.0 || material.flags.contains(Flags::NO_FOG) {
                continue;
            }
            let transform = transform_of(&planner.plan.output, surface);
            let call = fog_call(planner, fog, &surface.placement, transform, alpha);
            let draw = planner.draw_receiver(Phase::Late, light, receiver, call);
            draw.state.depth_test = DepthTest::LessEqual;
            draw.state.cull = Cull::TwoSided;
            apply_polygon_offset(draw, surface);
        }
    }
}

/// Outside its volume a blend light is (0, 0, 0, 0). The engine skips a stage unless that leaves
/// the picture as it is.
fn leaves_outside_alone(destination: BlendFactor) -> bool {
    matches!(
        destination,
        BlendFactor::One | BlendFactor::OneMinusSrcAlpha | BlendFactor::OneMinusSrcColor
    )
}

pub(super) fn draw_blend_lights(planner: &mut ViewPlanner<'_>) {
    for light in planner.lights {
        let kinds = light.material().light;
        if !kinds.contains(LightKinds::BLEND) || kinds.contains(LightKinds::FOG) {
            continue;
        }
        for active in light.evaluated.active_stages() {
            if leaves_outside_alone(active.stage.blend.destination) {
                let images = LightImages::new(planner, light, active);
                draw_blend_stage(planner, light, images, active.color(), active.blending());
            }
        }
    }
}

fn draw_blend_stage(
    planner: &mut ViewPlanner<'_>,
    light: &ViewLight<'_>,
    images: LightImages,
    color: Vec4,
    blending: Blending,
) {
    for receiver in &light.receivers {
        let surface = &planner.surfaces[receiver.surface];
        if surface.is_translucent() {
            continue;
        }
        let transform = transform_of(&planner.plan.output, surface);
        let call = planner
            .inputs()
            .call(&wgsl::BLEND_LIGHT)
            .set("transform", transform)
            .set(
                "volume",
                images.planes.in_space(&surface.placement.to_world),
            )
            .set("color", color)
            .bind("image", images.image)
            .bind("falloff", images.falloff)
            .finish(blending);
        let draw = planner.draw_receiver(Phase::Late, light, receiver, call);
        apply_polygon_offset(draw, surface);
    }
}
