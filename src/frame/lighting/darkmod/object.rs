//! What every draw of a mesh is given: its place, its depth offset, and its tint.

use bytemuck::NoUninit;
use glam::{Mat4, Vec4};

use crate::frame::Output;
use crate::frame::draw::Draw;
use crate::frame::eye::Placement;
use crate::frame::surface::DrawSurface;
use crate::material::VertexColor;

/// The depth units that `polygonOffset 1` stands for (`r_offsetUnits`).
const POLYGON_OFFSET_UNITS: f32 = -0.1;
/// The pixels of its own slope that any polygon offset moves a surface by (`r_offsetFactor`).
const POLYGON_OFFSET_SLOPE: u8 = 2;

/// `Transform` of `transform.wgsl`.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub(super) struct Transform {
    model_view: Mat4,
    projection: Mat4,
    pub clip_depth: Vec4,
}

impl Transform {
    /// `depth_offset` is in the engine's units.
    pub fn new(output: &Output, placement: &Placement, depth_offset: f32) -> Self {
        Self {
            model_view: placement.to_eye,
            projection: placement.projection,
            clip_depth: output.depth_factors(depth_offset).extend(0.0).extend(0.0),
        }
    }

    /// With the surface's polygon offset, which holds in every pass.
    pub fn of(output: &Output, surface: &DrawSurface<'_>) -> Self {
        Self::new(output, &surface.placement, depth_offset(surface))
    }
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

/// `Tint` of `transform.wgsl`.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub(super) struct Tint {
    constant: Vec4,
    of_vertex: Vec4,
}

impl Tint {
    pub fn new(color: Vec4, mode: Option<VertexColor>) -> Self {
        match mode {
            None => Self {
                constant: color,
                of_vertex: Vec4::ZERO,
            },
            Some(VertexColor::Modulate) => Self {
                constant: Vec4::ZERO,
                of_vertex: color,
            },
            // The vertex's alpha is taken from the stage's, and not multiplied with it.
            Some(VertexColor::InverseModulate) => Self {
                constant: color,
                of_vertex: -color.with_w(1.0),
            },
        }
    }
}
