//! Fog lights and blend lights: Doom 3's, with their colours made linear.

use std::sync::Arc;

use glam::Vec4;

use super::lights::LightImages;
use super::{depth_offset, transform_of, wgsl};
use crate::frame::draw::{Blending, Phase};
use crate::frame::eye::Placement;
use crate::frame::lighting::doom3::FogPlanes;
use crate::frame::lighting::uniforms::Transform;
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::{DrawSurface, Fog, ViewLight};
use crate::image::BuiltinImage;
use crate::material::{Cull, DepthTest};
use crate::world::Receiver;

pub(super) fn draw_lights(planner: &mut ViewPlanner<'_>) {
    for light in planner
        .lights
        .iter()
        .filter(|light| light.kept.is_fog_or_blend())
    {
        match light.fog() {
            Some(fog) => draw_fog(planner, light, fog),
            None => draw_blend_light(planner, light),
        }
    }
}

fn solids<'a>(
    surfaces: &'a [DrawSurface<'a>],
    light: &'a ViewLight<'_>,
) -> impl Iterator<Item = (&'a Receiver, &'a DrawSurface<'a>)> {
    let all = light
        .receivers
        .iter()
        .map(|receiver| (receiver, &surfaces[receiver.surface]));
    all.filter(|(_, surface)| !surface.is_translucent())
}

fn draw_blend_light(planner: &mut ViewPlanner<'_>, light: &ViewLight<'_>) {
    for active in light.evaluated.active_stages() {
        let images = LightImages::new(planner, light, active);
        for (receiver, surface) in solids(planner.surfaces, light) {
            let transform = transform_of(planner, surface);
            let call = planner
                .inputs()
                .call(&wgsl::BLEND_LIGHT)
                .set("transform", transform)
                .set("projection", images.projection(&surface.placement))
                .set("color", active.clamped_color())
                .bind("image", images.image)
                .bind("falloff", images.falloff)
                .finish(active.blending());
            planner
                .draw_receiver(Phase::Late, light, receiver, call)
                .depth_offset = depth_offset(surface, None);
        }
    }
}

fn draw_fog(planner: &mut ViewPlanner<'_>, light: &ViewLight<'_>, fog: Fog) {
    let planes = FogPlanes::new(fog, planner.eye);
    let call = |planner: &mut ViewPlanner<'_>, placement: &Placement, transform: Transform| {
        let inputs = planner.inputs();
        let density = inputs.bind_builtin(BuiltinImage::Fog);
        let entering = inputs.bind_builtin(BuiltinImage::FogEnter);
        inputs
            .call(&wgsl::FOG)
            .set("transform", transform)
            .set("depth", placement.plane(planes.depth))
            .set("height", placement.plane(planes.height))
            .set("eye_height", planes.eye_height.w)
            .set("color", fog.color.extend(1.0).clamp(Vec4::ZERO, Vec4::ONE))
            .bind("density", density)
            .bind("entering", entering)
            .finish(Blending::ALPHA)
    };
    for (receiver, surface) in solids(planner.surfaces, light) {
        let call = call(planner, &surface.placement, transform_of(planner, surface));
        planner
            .draw_receiver(Phase::Late, light, receiver, call)
            .depth_offset = depth_offset(surface, None);
    }

    // The engine draws the outer faces of the volume, so from within it fogs no background.
    let world = planner.eye.place_world();
    let call = call(
        planner,
        &world,
        Transform::new(&planner.plan.output, &world, 0.0),
    );
    let faces = Arc::new(light.kept.volume.inside_faces());
    let draw = planner.draw_mesh(Phase::Late, &faces, &world, call);
    draw.state.depth_test = DepthTest::LessEqual;
    draw.state.cull = Cull::BackSided;
}
