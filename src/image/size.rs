//! The size of a picture.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Texels along a side of a compressed block.
pub(super) const BLOCK_SIDE: u32 = 4;

/// A width and a height, in pixels or texels. In a file it is written as `[width, height]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
pub struct Size {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

impl Size {
    /// A size of this width and height.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// The size with each side changed.
    pub fn map(self, change: impl Fn(u32) -> u32) -> Self {
        Self::new(change(self.width), change(self.height))
    }

    /// The size of a mip level, where level 0 is this size.
    pub fn mip_level(self, level: u32) -> Self {
        self.map(|side| side.unbounded_shr(level).max(1))
    }

    /// How many mip levels an image of this size can have, down to one texel.
    pub(super) fn most_mip_levels(self) -> u32 {
        self.width.max(self.height).max(1).ilog2() + 1
    }

    /// Whether compressed blocks cover it exactly. wgpu makes no other compressed texture.
    pub(super) fn is_whole_blocks(self) -> bool {
        self.width.is_multiple_of(BLOCK_SIDE) && self.height.is_multiple_of(BLOCK_SIDE)
    }

    /// How many pixels it has.
    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The width as x and the height as y.
    pub fn as_vec2(self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }
}

impl From<[u32; 2]> for Size {
    fn from([width, height]: [u32; 2]) -> Self {
        Self { width, height }
    }
}

impl From<Size> for [u32; 2] {
    fn from(size: Size) -> Self {
        [size.width, size.height]
    }
}

impl std::fmt::Display for Size {
    /// As in `640x480`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
