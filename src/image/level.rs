//! One mip level of a texture, in the format that a GPU samples.
//!
//! Invariant: a level's RGBA8 image is what sampling its stored bytes gives, cut to bytes.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::float::FloatImage;
use super::raster::Raster;
use super::size::BLOCK_SIDE;
use super::{DdsFormat, Image, Size};
use crate::dialect::BlockFormat;

/// How the texels of a texture are stored. None is sRGB, and each is sampled as in wgpu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TexelFormat {
    /// Four bytes: red, green, blue and alpha.
    Rgba8,
    /// Four 16-bit floats, which are finite and not negative.
    Rgba16Float,
    /// DXT1, with one bit of alpha.
    Bc1,
    /// DXT3.
    Bc2,
    /// DXT5 and RXGB.
    Bc3,
    /// ATI2, which samples as (red, green, 0, 1).
    Bc5,
    /// BC7.
    Bc7,
}

impl TexelFormat {
    /// Whether texels are stored in blocks of 4 by 4.
    pub const fn is_compressed(self) -> bool {
        !matches!(self, Self::Rgba8 | Self::Rgba16Float)
    }

    /// Texels along a side of a block. Without compression, each texel is a block.
    pub const fn block_side(self) -> u32 {
        if self.is_compressed() { BLOCK_SIDE } else { 1 }
    }

    /// The bytes of one block.
    pub const fn block_bytes(self) -> u32 {
        match self {
            Self::Rgba8 => 4,
            Self::Rgba16Float | Self::Bc1 => 8,
            Self::Bc2 | Self::Bc3 | Self::Bc5 | Self::Bc7 => 16,
        }
    }

    /// How many blocks across and down cover a level of this size.
    pub fn blocks(self, size: Size) -> Size {
        size.map(|side| side.div_ceil(self.block_side()))
    }
}

#[derive(Clone, PartialEq)]
enum Stored {
    Bytes(Image),
    Floats(FloatImage),
    /// Exactly the blocks that cover `size`.
    Blocks {
        format: BlockFormat,
        size: Size,
        bytes: Vec<u8>,
    },
}

/// One mip level of one face of a [`Texture`](super::Texture).
///
/// It dereferences to an RGBA8 [`Image`]. In any other format, that is decoded on first use and
/// then kept. The level's own methods keep nothing.
#[derive(Clone)]
pub struct Level {
    stored: Stored,
    decoded: OnceLock<Image>,
}

impl Level {
    fn new(stored: Stored) -> Self {
        Self {
            stored,
            decoded: OnceLock::new(),
        }
    }

    pub(super) fn from_image(image: Image) -> Self {
        Self::new(Stored::Bytes(image))
    }

    pub(super) fn from_floats(image: FloatImage) -> Self {
        Self::new(Stored::Floats(image))
    }

    /// `bytes` are exactly the blocks that cover `size`.
    pub(super) fn from_blocks(format: BlockFormat, size: Size, bytes: Vec<u8>) -> Self {
        Self::new(Stored::Blocks {
            format,
            size,
            bytes,
        })
    }

    /// Its width and height in texels, which need not be multiples of a block's.
    pub fn size(&self) -> Size {
        match &self.stored {
            Stored::Bytes(image) => image.size(),
            Stored::Floats(image) => image.size(),
            Stored::Blocks { size, .. } => *size,
        }
    }

    /// Texels across.
    pub fn width(&self) -> usize {
        self.size().width as usize
    }

    /// Texels down.
    pub fn height(&self) -> usize {
        self.size().height as usize
    }

    /// Its texels in the texture's format: rows of whole blocks with no padding, the top row first.
    pub fn stored_bytes(&self) -> &[u8] {
        match &self.stored {
            Stored::Bytes(image) => image.bytes(),
            Stored::Floats(image) => image.bytes(),
            Stored::Blocks { bytes, .. } => bytes,
        }
    }

    /// Its texels as RGBA8, for a device that lacks the format. A decoded image is not kept.
    pub fn to_rgba8(&self) -> Cow<'_, Image> {
        if let Some(image) = self.decoded.get() {
            return Cow::Borrowed(image);
        }
        // Nothing here may use the thread pool: a worker that waited for `decoded` in a job that
        // it took while filling it would never wake.
        match &self.stored {
            Stored::Bytes(image) => Cow::Borrowed(image),
            Stored::Floats(image) => Cow::Owned(image.to_image()),
            Stored::Blocks {
                format,
                size,
                bytes,
            } => {
                // Every block is there, and any bits make a block, so decoding does not fail.
                let image = DdsFormat::Block(*format).decode(bytes, *size);
                Cow::Owned(image.unwrap_or_else(|| Image::blank(*size)))
            }
        }
    }
}

impl std::ops::Deref for Level {
    type Target = Image;

    fn deref(&self) -> &Image {
        match &self.stored {
            Stored::Bytes(image) => image,
            _ => self.decoded.get_or_init(|| self.to_rgba8().into_owned()),
        }
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.stored == other.stored
    }
}

impl std::fmt::Debug for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Level({})", self.size())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_dereferencing_keeps_a_decoded_image() {
        let red = [0x00, 0xf8, 0, 0, 0, 0, 0, 0];
        let level = Level::from_blocks(BlockFormat::Dxt1, Size::new(2, 1), red.to_vec());
        assert_eq!((level.width(), level.height()), (2, 1));
        assert_eq!(level.stored_bytes(), red);
        assert_eq!(level.to_rgba8().bytes(), [255, 0, 0, 255].repeat(2));
        assert!(level.decoded.get().is_none());

        assert_eq!(level.texel(1, 0), [255, 0, 0, 255]);
        assert!(matches!(level.to_rgba8(), Cow::Borrowed(_)));
    }
}
