//! The stages that lights do not draw.

use glam::{Vec3, Vec4};

use super::{depth_offset, transform_of, wgsl};
use crate::frame::call::ModuleCall;
use crate::frame::draw::{Blending, Phase};
use crate::frame::evaluated::ActiveStage;
use crate::frame::inputs::TextureBinding;
use crate::frame::lighting::doom3::sky_turn;
use crate::frame::lighting::uniforms::{NormalLayout, Tint, Transform};
use crate::frame::pass::TargetId;
use crate::frame::planner::ViewPlanner;
use crate::frame::stage_images::MappedImage;
use crate::frame::surface::DrawSurface;
use crate::library::{StageDrawing, StockProgram};
use crate::material::{Cull, ImageRef, Lighting, TexGen};

/// Where a stage's image is read. `stage.wgsl` has the same numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Coordinates {
    Mesh = 0,
    Screen = 1,
    Sky = 2,
    Reflect = 3,
    BumpyReflect = 4,
    /// On the screen, in a picture that is light already.
    Subview = 5,
}

pub(super) fn draw(planner: &mut ViewPlanner<'_>, index: usize, phase: Phase) {
    let surface = &planner.surfaces[index];
    for active in surface.unlit_stages() {
        let offset = depth_offset(surface, Some(active.stage));
        let transform = Transform::new(&planner.plan.output, &surface.placement, offset);
        let call = match active.assets.drawing {
            StageDrawing::Plain | StageDrawing::Reflection(_) => {
                plain(planner, surface, active, transform)
            }
            StageDrawing::Stock(program) => stock(planner, surface, active, transform, program),
            _ => continue,
        };
        let draw = planner.draw_surface(phase, index, call);
        draw.state.depth_test = active.stage.depth_test;
        draw.state.depth_write = active.stage.depth_write;
        draw.depth_offset = offset;
        // `backSided` draws the front.
        if surface.material().cull == Cull::TwoSided {
            draw.state.cull = Cull::TwoSided;
        }
    }
}

/// Shows a mirror's or a portal sky's picture in a surface, and fills in its depth.
pub(super) fn draw_subview(planner: &mut ViewPlanner<'_>, index: usize, picture: TargetId) {
    let transform = transform_of(planner, &planner.surfaces[index]);
    let call = planner
        .inputs()
        .call(&wgsl::STAGE)
        .specialize("COORDINATES", Coordinates::Subview as u32)
        .set("transform", transform)
        .bind("image", TextureBinding::Target(picture))
        .finish(Blending::REPLACE);
    planner.draw_with_depth(Phase::Depth, index, call);
}

fn plain(
    planner: &mut ViewPlanner<'_>,
    surface: &DrawSurface<'_>,
    active: ActiveStage<'_>,
    transform: Transform,
) -> ModuleCall {
    let stage = active.stage;
    let bump = surface
        .shown_stages()
        .find(|it| it.stage.lighting == Lighting::Bump);
    let coordinates = match stage.texgen {
        Some(TexGen::Screen | TexGen::Screen2) => Coordinates::Screen,
        Some(TexGen::Skybox | TexGen::WobbleSky) => Coordinates::Sky,
        Some(TexGen::Reflect) if bump.is_some() => Coordinates::BumpyReflect,
        Some(TexGen::Reflect) => Coordinates::Reflect,
        _ => Coordinates::Mesh,
    };
    let MappedImage { image, mut matrix } = match coordinates {
        Coordinates::Mesh => planner.mapped_image(Some(surface), active),
        _ => planner.unpadded_image(Some(surface), active),
    };
    // Our copy of the picture has its bottom row first, and this engine's its top row.
    if stage
        .image
        .as_ref()
        .is_some_and(ImageRef::is_current_render)
    {
        matrix.t = Vec4::W - matrix.t;
    }
    let wobbles = stage.texgen == Some(TexGen::WobbleSky);
    let turn = sky_turn(surface, planner.view.time)
        .filter(|_| wobbles)
        .unwrap_or(Vec3::AXES);
    let color = if wobbles {
        Vec4::ONE
    } else {
        active.clamped_color()
    };
    let ignores_vertices = stage.texgen == Some(TexGen::Skybox);
    let vertex_color = stage.vertex_color.filter(|_| !ignores_vertices);
    let bump = bump.filter(|_| coordinates == Coordinates::BumpyReflect);
    let bump = bump.map(|bump| {
        (
            NormalLayout::of(bump),
            planner.stage_image(Some(surface), bump),
        )
    });

    let mut call = planner.inputs().call(&wgsl::STAGE);
    call.specialize("COORDINATES", coordinates as u32)
        .set("transform", transform)
        .set("to_world", surface.placement.to_world)
        .set("eye", surface.placement.eye)
        .set("turn", turn.map(|row| row.extend(0.0)))
        .set("matrix", matrix)
        .set("color", color)
        .set("tint", Tint::of(vertex_color));
    match coordinates {
        Coordinates::Mesh | Coordinates::Screen => call.bind("image", image),
        _ => call.bind("cube", image),
    };
    if let Some((layout, image)) = bump {
        call.specialize("NORMAL_LAYOUT", layout as u32)
            .bind("image", image);
    }
    call.finish(active.blending())
}

fn stock(
    planner: &mut ViewPlanner<'_>,
    surface: &DrawSurface<'_>,
    active: ActiveStage<'_>,
    transform: Transform,
    program: StockProgram,
) -> ModuleCall {
    let written = active.stage.program.as_deref();
    let images = written.map_or(&[][..], |written| &written.fragment_maps);
    let mut maps = [TextureBinding::UNBOUND; 3];
    for ((map, image), texture) in maps.iter_mut().zip(images).zip(&active.assets.maps) {
        if let (Some(image), Some(texture)) = (image, texture) {
            *map = planner.named_image(Some(surface), image, texture);
        }
    }
    let parm = |index: usize| {
        let values = written.and_then(|written| written.vertex_parms.get(index));
        values.map_or([0.0; 4], |&values| surface.evaluated.registers.all(values))
    };
    // `program.wgsl` has the same numbers.
    let number: u32 = match program {
        StockProgram::HeatHaze => 0,
        StockProgram::HeatHazeWithMask => 1,
        StockProgram::HeatHazeWithMaskAndVertex => 2,
        StockProgram::ColorProcess => 3,
    };
    let size = planner.eye.size.as_vec2();
    planner
        .inputs()
        .call(&wgsl::PROGRAM)
        .specialize("PROGRAM", number)
        .specialize(
            "IS_BOTTOM_FIRST",
            matches!(maps[0], TextureBinding::Target(_)),
        )
        .set("transform", transform)
        .set("parm_0", parm(0))
        .set("parm_1", parm(1))
        .set("window_size", size)
        .bind("map_0", maps[0])
        .bind("map_1", maps[1])
        .bind("map_2", maps[2])
        .finish(active.blending())
}
