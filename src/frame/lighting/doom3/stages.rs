//! The stages that lights do not draw (`RB_STD_T_RenderShaderPasses`).

use std::f32::consts::TAU;

use glam::Vec3;

use super::fixed::{self, Coordinates, Fixed, MatrixRows, StageVertex};
use super::{glsl, programs};
use crate::frame::draw::{Phase, Shading};
use crate::frame::evaluated::ActiveStage;
use crate::frame::layer::Layer;
use crate::frame::lighting::uniforms::Tint;
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::DrawSurface;
use crate::library::StageDrawing;
use crate::material::{Blend, Stage, TexGen, VertexColor};
use crate::shader::PerStage;

/// The depth units that `polygonOffset 1` stands for (`r_offsetUnits`).
const POLYGON_OFFSET_UNITS: f32 = -600.0;

/// The depth offset of a stage, or else of its material.
pub fn depth_offset(surface: &DrawSurface<'_>, stage: Option<&Stage>) -> f32 {
    let offset = match stage {
        Some(stage) if stage.program.is_none() && stage.polygon_offset != 0.0 => {
            stage.polygon_offset
        }
        _ => surface.material().polygon_offset.unwrap_or(0.0),
    };
    POLYGON_OFFSET_UNITS * offset
}

pub(super) fn draw(planner: &mut ViewPlanner<'_>, index: usize, phase: Phase) {
    let surface = &planner.surfaces[index];
    let material = surface.material();
    for active in surface.unlit_stages() {
        let stage = active.stage;
        if planner.draw_if_soft(index, active, phase) {
            continue;
        }
        let shading: Shading = match &active.assets.drawing {
            StageDrawing::Programs(own) => programs::own(planner, surface, active, own).into(),
            StageDrawing::Glsl(own) if let Some(given) = &stage.program => {
                glsl::own(planner, surface, active, given, own).into()
            }
            _ if changes_nothing(active) => continue,
            StageDrawing::Reflection(games) => {
                programs::reflection(planner, surface, active, games).into()
            }
            StageDrawing::Plain => plain(planner, surface, active).into(),
            StageDrawing::Glsl(_) | StageDrawing::Stock(_) | StageDrawing::Nothing => continue,
        };
        let draw = planner.draw_surface(phase, index, shading);
        draw.state.depth_test = stage.depth_test;
        draw.state.depth_write = stage.depth_write;
        draw.state.cull = material.cull;
        draw.depth_offset = depth_offset(surface, Some(stage));
    }
}

fn changes_nothing(active: ActiveStage<'_>) -> bool {
    let color = active.color();
    let adds_black = active.stage.blend == Blend::ADD && color.truncate().max_element() <= 0.0;
    let is_clear = active.stage.blend == Blend::ALPHA && color.w <= 0.0;
    adds_black || is_clear
}

fn plain(
    planner: &mut ViewPlanner<'_>,
    surface: &DrawSurface<'_>,
    active: ActiveStage<'_>,
) -> Layer {
    let programs = PerStage {
        vertex: stage_vertex(planner, surface, active).into(),
        fragment: Fixed::stage_color(active.clamped_color()),
    };
    let image = planner.stage_image(Some(surface), active);
    let units = fixed::stage_units(planner.inputs(), image);
    fixed::layer(
        planner.inputs(),
        &surface.placement,
        programs,
        &units,
        active.blending(),
    )
}

pub(super) fn stage_vertex(
    planner: &ViewPlanner<'_>,
    surface: &DrawSurface<'_>,
    active: ActiveStage<'_>,
) -> StageVertex {
    let eye = surface.placement.eye;
    let coordinates = match active.stage.texgen {
        Some(TexGen::Normal) => Coordinates::Normal,
        Some(TexGen::Skybox) => Coordinates::Sky { eye, turn: None },
        Some(TexGen::WobbleSky) => Coordinates::Sky {
            eye,
            turn: sky_turn(surface, planner.view.time),
        },
        Some(TexGen::Screen | TexGen::Screen2) => Coordinates::Screen,
        _ => Coordinates::Mesh,
    };
    let mut tint = Tint::of(active.stage.vertex_color);
    // Here the vertex colour's alpha is not inverted with the rest.
    if active.stage.vertex_color == Some(VertexColor::InverseModulate) {
        tint.of_vertex.w = 1.0;
        tint.constant.w = 0.0;
    }
    StageVertex {
        coordinates,
        matrix: MatrixRows::of(active),
        tint,
        clip_plane: None,
    }
}

/// The rows that turn a surface's sky, if it wobbles.
pub fn sky_turn(surface: &DrawSurface<'_>, time: f32) -> Option<[Vec3; 3]> {
    let values = surface.evaluated.registers.all(surface.material().wobble?);
    Some(wobble(values, time))
}

/// The rows that turn a wobbling sky (`R_WobbleskyTexGen`). Its axis is tilted by some degrees and
/// goes round, and the sky turns about that axis; both speeds are in turns a minute.
fn wobble([tilt_degrees, wobble_speed, turn_speed]: [f32; 3], time: f32) -> [Vec3; 3] {
    let (tilt_sin, tilt_cos) = tilt_degrees.to_radians().sin_cos();
    let around = TAU * wobble_speed * time / 60.0;
    let (turn_sin, turn_cos) = (TAU * turn_speed * time / 60.0).sin_cos();

    let z = Vec3::new(around.cos() * tilt_sin, around.sin() * tilt_sin, tilt_cos);
    let mut y = Vec3::new(
        -(2.0 * around).sin() * tilt_sin,
        0.0,
        -around.sin() * tilt_sin * tilt_sin,
    );
    y.y = (1.0 - y.length_squared()).max(0.0).sqrt();
    let y = y.reject_from_normalized(z).normalize_or_zero();
    let x = y.cross(z);
    [x * turn_cos + y * turn_sin, y * turn_cos - x * turn_sin, z]
}
