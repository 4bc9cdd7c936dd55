//! What every draw of a mesh is given: its place, its depth offset, and its tint.

use glam::Vec4;

use crate::frame::Output;
use crate::frame::draw::Draw;
use crate::frame::lighting::uniforms::{Tint, Transform};
use crate::frame::surface::DrawSurface;
use crate::material::VertexColor;

/// The depth units that `polygonOffset 1` stands for (`r_offsetUnits`).
const POLYGON_OFFSET_UNITS: f32 = -0.1;
/// The pixels of its own slope that any polygon offset moves a surface by (`r_offsetFactor`).
const POLYGON_OFFSET_SLOPE: u8 = 2;

/// A surface's transform with its polygon offset, which holds in every pass.
pub(super) fn transform_of(output: &Output, surface: &DrawSurface<'_>) -> Transform {
    Transform::new(output, &surface.placement, depth_offset(surface))
}

fn depth_offset(surface: &DrawSurface<'_>) -> f32 {
    POLYGON_OFFSET_UNITS * surface.material().polygon_offset.unwrap_or(0.0)
}

/// Gives a draw the part of a surface's polygon offset that is not in its [`Transform`].
pub(super) fn apply_polygon_offset(draw: &mut Draw, surface: &DrawSurface<'_>) {
    if surface.material().polygon_offset.is_some() {
        draw.state.slope_offset = POLYGON_OFFSET_SLOPE;
        draw.depth_offset = depth_offset(surface);
    }
}

pub(super) fn tint(color: Vec4, mode: Option<VertexColor>) -> Tint {
    let (constant, of_vertex) = match mode {
        None => (color, Vec4::ZERO),
        Some(VertexColor::Modulate) => (Vec4::ZERO, color),
        // The vertex's alpha is taken from the stage's, and not multiplied with it.
        Some(VertexColor::InverseModulate) => (color, -color.with_w(1.0)),
    };
    Tint {
        constant,
        of_vertex,
    }
}
