//! What a plan has to know of the host's attachments and device.

use glam::{Mat4, Vec2, Vec4};

use crate::image::Size;

/// One unit of polygon offset, as a share of the depth range. It is the least step of a 24-bit
/// depth buffer as Mesa counts it.
const DEPTH_UNIT: f32 = f32::EPSILON;

/// What the numbers in a colour attachment mean, as a shader reads and writes them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// The game's own: four channels of eight bits, used as they are.
    #[default]
    Bytes,
    /// The game's values, in channels of other sizes.
    Gamma,
    /// Linear light, as in sRGB and float formats.
    Linear,
}

/// The attachments that a picture ends up in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Their size.
    pub size: Size,
    /// What the colours mean.
    pub encoding: Encoding,
    /// Whether there is a stencil buffer. Without one there are no shadows.
    pub has_stencil: bool,
    /// Whether depth runs from 1 at the near plane to 0.
    pub reversed_depth: bool,
    /// Whether the colour and depth that are there already stay, behind and among what is drawn.
    pub keeps_contents: bool,
    /// Whether a shader can read the colours.
    pub is_readable: bool,
    /// Whether the device can draw into 32-bit floats.
    pub draws_full_floats: bool,
    /// Whether its samplers can supply a colour for what lies outside a texture.
    pub samples_borders: bool,
}

impl Output {
    /// The engine's own attachments, of this size.
    pub fn new(size: impl Into<Size>) -> Self {
        Self {
            size: size.into().map(|side| side.max(1)),
            encoding: Encoding::Bytes,
            has_stencil: true,
            reversed_depth: false,
            keeps_contents: false,
            is_readable: true,
            draws_full_floats: true,
            samples_borders: true,
        }
    }

    /// The factors of z and w that turn OpenGL's clip depth into wgpu's, with an offset in the
    /// engine's units.
    pub(crate) fn depth_factors(&self, offset: f32) -> Vec2 {
        let sign = if self.reversed_depth { -1.0 } else { 1.0 };
        Vec2::new(0.5 * sign, 0.5 + sign * offset * DEPTH_UNIT)
    }

    /// The scale and offset that turn a fragment's depth into OpenGL's window depth.
    pub(super) fn to_window_depth(self) -> Vec2 {
        if self.reversed_depth {
            Vec2::new(-1.0, 1.0)
        } else {
            Vec2::X
        }
    }

    /// The depth factors as a matrix, from OpenGL's clip space to wgpu's.
    pub(super) fn clip_correction(&self, offset: f32) -> Mat4 {
        let factors = self.depth_factors(offset);
        Mat4::from_cols(
            Vec4::X,
            Vec4::Y,
            Vec4::Z * factors.x,
            Vec4::new(0.0, 0.0, factors.y, 1.0),
        )
    }
}
