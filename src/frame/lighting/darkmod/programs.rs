//! What the engine gives to a stage's own GLSL program.

use std::sync::Arc;

use glam::{Vec2, Vec4};
use smallvec::SmallVec;

use super::object::transform_of;
use crate::frame::call::ModuleCall;
use crate::frame::evaluated::ActiveStage;
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::DrawSurface;
use crate::glsl;
use crate::glsl::darkmod::MAPS;
use crate::shader::Program;

/// The uniforms that `vertexParm` sets, in both shaders.
const PARMS: [&str; 4] = [
    "u_localParam0",
    "u_localParam1",
    "u_localParam2",
    "u_localParam3",
];

pub(super) fn own(
    planner: &mut ViewPlanner<'_>,
    surface: &DrawSurface<'_>,
    active: ActiveStage<'_>,
    program: &Arc<Program>,
) -> ModuleCall {
    let written = active.stage.program.as_deref();
    let images = written.map_or(&[][..], |written| &written.fragment_maps);
    let mut maps = SmallVec::<[_; MAPS.len()]>::new();
    for ((name, image), texture) in MAPS.iter().zip(images).zip(&active.assets.maps) {
        if let (Some(image), Some(texture)) = (image, texture) {
            maps.push((name, planner.named_image(Some(surface), image, texture)));
        }
    }

    let output = planner.plan.output;
    let placement = &surface.placement;
    let eye = planner.eye;
    let size = eye.size.as_vec2();
    let pixel = size.recip();
    let to_window_y = Vec2::new(-1.0, size.y);
    let mut call = planner.inputs().call(program);
    call.set(glsl::CLIP_DEPTH, transform_of(&output, surface).clip_depth)
        .set(glsl::FRAG_COORD, [to_window_y, output.to_window_depth()])
        .set("u_modelViewMatrix", placement.to_eye)
        .set("u_projectionMatrix", placement.projection)
        .set("u_modelMatrixRow0", placement.to_world.row(0))
        .set("u_modelMatrixRow1", placement.to_world.row(1))
        .set("u_modelMatrixRow2", placement.to_world.row(2))
        .set("u_viewOriginGlobal", eye.position.extend(1.0))
        .set("u_viewOriginLocal", placement.eye.extend(1.0))
        .set("u_scaleWindowToUnit", pixel.extend(0.0).extend(1.0))
        .set("u_scalePotToWindow", Vec4::new(1.0, 1.0, 0.0, 1.0))
        .set("u_scaleDepthCoords", pixel.extend(1.0).extend(1.0));
    let parms = written.map_or(&[][..], |written| &written.vertex_parms);
    for (name, &values) in PARMS.iter().zip(parms) {
        call.set(name, surface.evaluated.registers.all(values));
    }
    for (name, texture) in maps {
        call.bind(name, texture);
    }
    call.finish(active.blending())
}
