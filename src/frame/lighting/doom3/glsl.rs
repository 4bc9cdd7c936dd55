//! What Quake 4 gives to a stage's `glslProgram`.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec4};
use smallvec::{SmallVec, smallvec};

use super::stages::depth_offset;
use crate::frame::call::ModuleCall;
use crate::frame::evaluated::ActiveStage;
use crate::frame::lighting::uniforms::Tint;
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::DrawSurface;
use crate::glsl::{self, quake4, quake4::state};
use crate::material::{ShaderValue, StageProgram};
use crate::shader::Program;
use crate::syntax::{EngineValue, Gaussian};

/// The length of each table for a blur.
const TAPS: usize = 15;
/// How many steps along the axes a tap of the round blur is from its centre, at most.
const ROUND_REACH: i8 = 2;
const ROUND_DEVIATION: f32 = 1.0;
const LINE_DEVIATION: f32 = 3.0;

type Vectors = SmallVec<[Vec4; TAPS]>;

fn bell(distance: f32, deviation: f32) -> f32 {
    (-0.5 * (distance / deviation).powi(2)).exp() / (deviation * TAU.sqrt())
}

/// In pixels, row by row.
fn round_taps() -> impl Iterator<Item = Vec2> {
    (-ROUND_REACH..=ROUND_REACH).flat_map(|y| {
        let reach = ROUND_REACH - y.abs();
        (-reach..=reach).map(move |x| Vec2::new(x.into(), y.into()))
    })
}

/// In pixels: from the centre to one end, and then from the other end back.
fn line_taps() -> impl Iterator<Item = f32> {
    let reach = (TAPS / 2) as i8;
    (0..=reach).chain(-reach..0).map(f32::from)
}

fn gaussian(table: Gaussian, size: Vec2) -> Vectors {
    let round_weight = |tap: Vec2| bell(tap.length(), ROUND_DEVIATION);
    let mut vectors: Vectors = match table {
        Gaussian::Offsets => round_taps()
            .map(|tap| (tap / size).extend(0.0).extend(0.0))
            .collect(),
        Gaussian::Weights => {
            let total: f32 = round_taps().map(round_weight).sum();
            round_taps()
                .map(|tap| Vec4::splat(round_weight(tap) / total))
                .collect()
        }
        Gaussian::RowOffsets => line_taps().map(|tap| Vec4::X * tap / size.x).collect(),
        // openQ4 divides these by the width too.
        Gaussian::ColumnOffsets => line_taps().map(|tap| Vec4::Y * tap / size.x).collect(),
        Gaussian::LineWeights => line_taps()
            .map(|tap| Vec4::splat(bell(tap, LINE_DEVIATION)).with_w(1.0))
            .collect(),
    };
    vectors.resize(TAPS, Vec4::ZERO);
    vectors
}

/// `None` for one that an unlit stage is not given.
fn engine_value(
    value: EngineValue,
    planner: &ViewPlanner<'_>,
    surface: &DrawSurface<'_>,
    active: ActiveStage<'_>,
) -> Option<Vectors> {
    let tint = Tint::of(active.stage.vertex_color);
    Some(smallvec![match value {
        EngineValue::ViewOrigin => planner.eye.position.extend(1.0),
        EngineValue::ColorModulate => tint.of_vertex,
        EngineValue::ColorAdd => tint.constant,
        EngineValue::ColorRow(row) => Mat4::IDENTITY.row(row),
        EngineValue::ProjectionRow(row) => surface.placement.projection.row(row),
        EngineValue::ModelRow(row) => surface.placement.to_world.row(row),
        EngineValue::Gaussian(table) => return Some(gaussian(table, planner.eye.size.as_vec2())),
        EngineValue::OfLight => return None,
    }])
}

pub(super) fn own(
    planner: &mut ViewPlanner<'_>,
    surface: &DrawSurface<'_>,
    active: ActiveStage<'_>,
    given: &StageProgram,
    program: &Arc<Program>,
) -> ModuleCall {
    let mut maps = Vec::new();
    let textures = active.assets.maps.iter().skip(given.fragment_maps.len());
    for (named, texture) in given.shader_textures.iter().zip(textures.flatten()) {
        maps.push((
            &named.name,
            planner.named_image(Some(surface), &named.image, texture),
        ));
    }
    let mut parms = Vec::new();
    for parm in given
        .shader_parms
        .iter()
        .filter(|parm| quake4::takes(program, parm))
    {
        let vectors = match &parm.value {
            ShaderValue::Numbers(numbers) => {
                let mut vector = [0.0; 4];
                for (component, &number) in vector.iter_mut().zip(numbers) {
                    *component = surface.evaluated.registers.get(number);
                }
                Some(smallvec![vector.into()])
            }
            &ShaderValue::Engine { value, .. } => engine_value(value, planner, surface, active),
        };
        parms.extend(vectors.map(|vectors| (&parm.name, vectors)));
    }

    let output = planner.plan.output;
    let placement = &surface.placement;
    let to_window_y = Vec2::new(-1.0, planner.eye.size.as_vec2().y);
    let normals = Mat3::from_mat4(placement.to_eye).inverse().transpose();
    let rows = active.texture_matrix();
    // The stage's colour stands in for the vertex's, unless the stage asks for that.
    let (color_scale, color_offset) = match active.stage.vertex_color {
        None => (Vec4::ZERO, active.color()),
        Some(_) => (Vec4::ONE, Vec4::ZERO),
    };
    let mut call = planner.inputs().call(program);
    call.set(
        glsl::CLIP_DEPTH,
        output.depth_factors(depth_offset(surface, Some(active.stage))),
    )
    .set(glsl::FRAG_COORD, [to_window_y, output.to_window_depth()])
    .set(state::MODEL_VIEW, placement.to_eye)
    .set(state::PROJECTION, placement.projection)
    .set(state::MODEL_VIEW_PROJECTION, placement.to_clip)
    .set(state::NORMAL_MATRIX, Mat4::from_mat3(normals))
    .set(
        state::TEXTURE_MATRIX,
        Mat4::from_cols(rows.s, rows.t, Vec4::Z, Vec4::W).transpose(),
    )
    .set(state::COLOR_SCALE, color_scale)
    .set(state::COLOR_OFFSET, color_offset);
    for (name, vectors) in parms {
        call.set_bytes(&quake4::bound_name(name), bytemuck::cast_slice(&vectors))
            .set(&quake4::is_set_name(name), 1.0_f32);
    }
    // A sampler that is not set reads the first unit.
    if let Some(&(_, first)) = maps.first() {
        for slot in program.textures() {
            call.bind(&slot.name, first);
        }
    }
    for (name, texture) in maps {
        call.bind(&quake4::bound_name(name), texture);
    }
    call.finish(active.blending())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_for_blurs_have_their_taps_in_the_engines_order() {
        let table = |table| gaussian(table, Vec2::new(4.0, 2.0));
        let offsets = table(Gaussian::Offsets);
        assert_eq!(offsets[0], Vec4::new(0.0, -1.0, 0.0, 0.0));
        assert_eq!(offsets[1], Vec4::new(-0.25, -0.5, 0.0, 0.0));
        let weights = table(Gaussian::Weights);
        assert!(weights.iter().sum::<Vec4>().abs_diff_eq(Vec4::ONE, 1e-6));
        assert_eq!(weights[13..], [Vec4::ZERO; 2]);
        let row = table(Gaussian::RowOffsets);
        assert_eq!([row[7].x, row[8].x, row[14].x], [1.75, -1.75, -0.25]);
        assert!((table(Gaussian::LineWeights)[0].x - 0.132_98).abs() < 1e-5);
    }
}
