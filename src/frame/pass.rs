//! Passes, and the targets that they draw into.

use std::sync::Arc;

use glam::Vec4;

use super::draw::Draw;
use crate::image::Size;
use crate::mesh::Aabb;

/// An index into a plan's targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TargetId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ColorBuffer {
    /// The host's colour attachment.
    Host,
    /// RGBA with eight bits a channel, as Doom 3 has it.
    Bytes,
    /// RGBA in 16-bit floats, which are never clamped.
    Float,
    /// Window depths in all four channels. They cannot be filtered.
    Depths,
    /// The same for a device that cannot draw into 32-bit floats. A shader writes their bits as
    /// integers, and later passes read them as floats.
    DepthBits,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DepthBuffer {
    None,
    /// The host's depth attachment.
    Host,
    /// One like the host's.
    Own,
    /// One that later passes can read, with one sample and no stencil.
    Readable,
}

/// A set of attachments. One with the host's depth buffer, or one like it, has as many samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RenderTarget {
    pub size: Size,
    pub color: ColorBuffer,
    pub depth: DepthBuffer,
}

impl RenderTarget {
    /// A target for a flat picture.
    pub(super) fn without_depth(size: Size, color: ColorBuffer) -> Self {
        Self {
            size,
            color,
            depth: DepthBuffer::None,
        }
    }
}

/// What a pass clears before it draws.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clear {
    pub color: Option<Vec4>,
    pub depth_and_stencil: bool,
}

impl Clear {
    pub(super) const NOTHING: Self = Self {
        color: None,
        depth_and_stencil: false,
    };
    pub(super) const TO_FARTHEST: Self = Self {
        color: Some(Vec4::ONE),
        depth_and_stencil: true,
    };
    pub(super) const TO_BLACK: Self = Self {
        color: Some(Vec4::W),
        depth_and_stencil: false,
    };
}

/// Where a surface is, as far as the order of draws is concerned.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SurfaceExtent {
    /// Its box in the world, after any deform.
    pub bounds: Aabb,
    pub distance_from_eye: f32,
}

/// Draws into one target. None of them reads that target.
#[derive(Clone, Debug)]
pub(crate) struct Pass {
    pub target: TargetId,
    pub clear: Clear,
    pub draws: Vec<Draw>,
    /// What [`Draw::surface`] refers to.
    pub surfaces: Arc<[SurfaceExtent]>,
}

impl Pass {
    /// A pass of draws that belong to no surface.
    pub(super) fn flat(target: TargetId, clear: Clear, draws: Vec<Draw>) -> Self {
        Self {
            target,
            clear,
            draws,
            surfaces: Arc::default(),
        }
    }
}
