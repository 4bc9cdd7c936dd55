//! The stages that lights do not draw.

use super::object::{apply_polygon_offset, tint, transform_of};
use super::{programs, wgsl};
use crate::frame::call::ModuleCall;
use crate::frame::draw::{Blending, Phase};
use crate::frame::evaluated::ActiveStage;
use crate::frame::inputs::TextureBinding;
use crate::frame::lighting::uniforms::NormalLayout;
use crate::frame::pass::TargetId;
use crate::frame::planner::ViewPlanner;
use crate::frame::stage_images::MappedImage;
use crate::frame::surface::DrawSurface;
use crate::library::StageDrawing;
use crate::material::{Blend, Lighting, TexGen};

/// Where a stage's image is read. `stage.wgsl` has the same numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Coordinates {
    Mesh = 0,
    Screen = 1,
    Sky = 2,
    Reflect = 3,
}

impl Coordinates {
    fn of(texgen: Option<TexGen>) -> Self {
        match texgen {
            Some(TexGen::Screen | TexGen::Screen2) => Self::Screen,
            // This engine's sky does not wobble.
            Some(TexGen::Skybox | TexGen::WobbleSky) => Self::Sky,
            Some(TexGen::Reflect) => Self::Reflect,
            _ => Self::Mesh,
        }
    }
}

pub(super) fn draw(planner: &mut ViewPlanner<'_>, index: usize, phase: Phase) {
    let surface = &planner.surfaces[index];
    let material = surface.material();
    for active in surface.unlit_stages() {
        let stage = active.stage;
        if planner.draw_if_soft(index, active, phase) {
            continue;
        }
        let call = match &active.assets.drawing {
            StageDrawing::Glsl(program) => programs::own(planner, surface, active, program),
            StageDrawing::Programs(_) | StageDrawing::Stock(_) | StageDrawing::Nothing => continue,
            _ if changes_nothing(active) => continue,
            StageDrawing::Plain | StageDrawing::Reflection(_) => plain(planner, surface, active),
        };
        let draw = planner.draw_surface(phase, index, call);
        draw.state.depth_test = stage.depth_test;
        draw.state.depth_write = stage.depth_write;
        draw.state.cull = material.cull;
        apply_polygon_offset(draw, surface);
    }
}

/// Shows the picture of the portal sky in a surface, and fills in its depth.
pub(super) fn draw_sky(planner: &mut ViewPlanner<'_>, index: usize, sky: TargetId) {
    let transform = transform_of(&planner.plan.output, &planner.surfaces[index]);
    let call = planner
        .inputs()
        .call(&wgsl::STAGE)
        .specialize("COORDINATES", Coordinates::Screen as u32)
        .set("transform", transform)
        .set("tint", tint(glam::Vec4::ONE, None))
        .bind("image", TextureBinding::Target(sky))
        .finish(Blending::REPLACE);
    planner.draw_with_depth(Phase::Depth, index, call);
}

fn changes_nothing(active: ActiveStage<'_>) -> bool {
    let color = active.color();
    let adds_black = active.stage.blend == Blend::ADD && color.truncate() == glam::Vec3::ZERO;
    let is_clear = active.stage.blend == Blend::ALPHA && color.w == 0.0;
    adds_black || is_clear
}

fn plain(
    planner: &mut ViewPlanner<'_>,
    surface: &DrawSurface<'_>,
    active: ActiveStage<'_>,
) -> ModuleCall {
    let coordinates = Coordinates::of(active.stage.texgen);
    let MappedImage { image, matrix } = match coordinates {
        Coordinates::Mesh => planner.mapped_image(Some(surface), active),
        _ => planner.unpadded_image(Some(surface), active),
    };
    let mut vertex_color = active.stage.vertex_color;
    let mut bump = None;
    if coordinates == Coordinates::Reflect {
        vertex_color = None;
        let mut stages = surface.shown_stages();
        if let Some(first) = stages.find(|it| it.stage.lighting == Lighting::Bump) {
            bump = Some((first, planner.mapped_image(Some(surface), first)));
        }
    }

    let transform = transform_of(&planner.plan.output, surface);
    let mut call = planner.inputs().call(&wgsl::STAGE);
    call.specialize("COORDINATES", coordinates as u32)
        .set("transform", transform)
        .set("to_world", surface.placement.to_world)
        .set("eye", surface.placement.eye)
        .set("matrix", matrix)
        .set("tint", tint(active.color(), vertex_color));
    match coordinates {
        Coordinates::Mesh | Coordinates::Screen => call.bind("image", image),
        Coordinates::Sky | Coordinates::Reflect => call.bind("cube", image),
    };
    if let Some((bump, mapped)) = bump {
        call.specialize("NORMAL_LAYOUT", NormalLayout::of(bump) as u32)
            .set("matrix", mapped.matrix)
            .bind("image", mapped.image);
    }
    call.finish(active.blending())
}
