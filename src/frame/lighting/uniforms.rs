//! The values that the models share, laid out as `wgsl/` reads them.

use bytemuck::NoUninit;
use glam::{Mat4, Vec4};

use crate::frame::Output;
use crate::frame::evaluated::ActiveStage;
use crate::frame::eye::Placement;
use crate::material::VertexColor;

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
        Self::from_matrices(output, placement.to_eye, placement.projection, depth_offset)
    }

    pub fn from_matrices(
        output: &Output,
        model_view: Mat4,
        projection: Mat4,
        depth_offset: f32,
    ) -> Self {
        let clip_depth = output.depth_factors(depth_offset).extend(0.0).extend(0.0);
        Self {
            model_view,
            projection,
            clip_depth,
        }
    }
}

/// `Tint` of `transform.wgsl`: the vertex colour times `of_vertex`, plus `constant`.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub(super) struct Tint {
    pub constant: Vec4,
    pub of_vertex: Vec4,
}

impl Tint {
    /// The vertex colour, its inverse in all four channels, or 1.
    pub fn of(mode: Option<VertexColor>) -> Self {
        let (constant, of_vertex) = match mode {
            None => (Vec4::ONE, Vec4::ZERO),
            Some(VertexColor::Modulate) => (Vec4::ZERO, Vec4::ONE),
            Some(VertexColor::InverseModulate) => (Vec4::ONE, Vec4::NEG_ONE),
        };
        Self {
            constant,
            of_vertex,
        }
    }
}

/// Where a bump image keeps a normal. `normal.wgsl` has the same numbers.
#[derive(Clone, Copy, Default)]
pub(super) enum NormalLayout {
    /// There is no image.
    #[default]
    Flat = 0,
    TwoChannels = 1,
    Rgb = 2,
    /// The image was loaded for Doom 3.
    XInAlpha = 3,
}

impl NormalLayout {
    pub fn of(active: ActiveStage<'_>) -> Self {
        match &active.assets.texture {
            Some(texture) if texture.is_two_channel_normal() => Self::TwoChannels,
            Some(texture) if texture.has_bump_layout => Self::XInAlpha,
            _ => Self::Rgb,
        }
    }
}
