//! Images: files are decoded, image programs are run on them, and the result becomes a texture with mips.
//!
//! Invariant: results equal the engine's bit for bit, at every SIMD level and thread count. Nothing is
//! sRGB; bytes are used as they are.

mod builtin;
mod cube;
mod dds;
mod dds_path;
mod decode;
mod find;
mod functions;
mod normals;
mod patterns;
mod program;
mod size;
mod texture;
mod tga;
mod whole;

pub use builtin::{BuiltinImage, builtin, builtin_names, developer_default};
pub(crate) use builtin::{is_builtin, is_stand_in};
pub use dds::{DdsFacts, DdsFormat};
pub use dds_path::{dds_path, stand_in_path};
pub use find::{ImageError, ImageFile};
pub use functions::apply;
pub(crate) use program::is_light_image;
pub use program::{Loader, Step};
pub use size::Size;
pub use texture::Texture;

use crate::limits;

const _: () = assert!(
    cfg!(target_endian = "little"),
    "texels are handled as little-endian words"
);

/// An RGBA8 picture. Row 0 is at the top, where t = 0.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: usize,
    height: usize,
    /// Red is the low byte.
    texels: Vec<u32>,
}

/// Why a size cannot be that of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// A side is 0.
    #[error("it has no texels")]
    Empty,
    /// It is past [`limits::IMAGE_SIDE`] or [`limits::IMAGE_TEXELS`].
    #[error("{0} by {1} is past the limit of {side} a side and {most} million in all", side = limits::IMAGE_SIDE, most = limits::IMAGE_TEXELS >> 20)]
    TooLarge(u32, u32),
    /// The bytes are not four for each texel.
    #[error("its data does not fit its size")]
    WrongLength,
}

impl Image {
    /// Checks that an image can have this size.
    pub fn check_size(width: u32, height: u32) -> Result<(), SizeError> {
        match u64::from(width) * u64::from(height) {
            0 => Err(SizeError::Empty),
            texels if texels > limits::IMAGE_TEXELS || width.max(height) > limits::IMAGE_SIDE => {
                Err(SizeError::TooLarge(width, height))
            }
            _ => Ok(()),
        }
    }

    /// Copies rows of RGBA bytes, the top row first.
    pub fn from_rgba(width: u32, height: u32, bytes: &[u8]) -> Result<Self, SizeError> {
        Self::check_size(width, height)?;
        let (width, height) = (width as usize, height as usize);
        if bytes.len() != width * height * 4 {
            return Err(SizeError::WrongLength);
        }
        Ok(Self {
            width,
            height,
            texels: bytemuck::pod_collect_to_vec(bytes),
        })
    }

    /// Computes each texel from its x and y. A side of 0 counts as 1.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut texel: impl FnMut(usize, usize) -> [u8; 4],
    ) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let mut texels = Vec::with_capacity(width * height);
        (0..height)
            .for_each(|y| texels.extend((0..width).map(|x| u32::from_le_bytes(texel(x, y)))));
        Self {
            width,
            height,
            texels,
        }
    }

    fn blank(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            texels: vec![0; width * height],
        }
    }

    /// Texels across.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Texels down.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        Size::new(self.width as u32, self.height as u32)
    }

    /// Red, green, blue and alpha of every texel, the top row first.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.texels)
    }

    /// One texel. Coordinates past an edge give the texel at that edge.
    pub fn texel(&self, x: usize, y: usize) -> [u8; 4] {
        self.texels[y.min(self.height - 1) * self.width + x.min(self.width - 1)].to_le_bytes()
    }

    fn row(&self, y: usize) -> &[u32] {
        &self.texels[y * self.width..][..self.width]
    }

    /// The image as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        use ::image::ImageEncoder;
        let mut file = Vec::new();
        let encoder = ::image::codecs::png::PngEncoder::new(&mut file);
        // Writing to memory fails only for a size that an `Image` cannot have.
        let _ = encoder.write_image(
            self.bytes(),
            self.width as u32,
            self.height as u32,
            ::image::ExtendedColorType::Rgba8,
        );
        file
    }

    /// How many rows make one piece of work for a thread.
    fn band_rows(&self) -> usize {
        ((1 << 16) / self.width).max(1)
    }

    /// Calls `work` on bands of whole rows, with the first row's y. Large images use all cores. Mark the
    /// closure `#[inline(always)]`, and it is compiled for the processor's vector instructions.
    fn for_bands(&mut self, work: impl Fn(usize, &mut [u32]) + Sync) {
        use rayon::prelude::*;
        let rows = self.band_rows();
        let run = |(index, band): (usize, &mut [u32])| {
            crate::simd::vectorized(
                #[inline(always)]
                || work(index * rows, band),
            );
        };
        if self.height <= rows {
            run((0, &mut self.texels))
        } else {
            self.texels
                .par_chunks_mut(rows * self.width)
                .enumerate()
                .for_each(run)
        }
    }

    /// Replaces each texel with a function of it.
    fn map(mut self, texel: impl Fn(u32) -> u32 + Sync) -> Self {
        self.for_bands(
            #[inline(always)]
            |_, band| {
                for value in band {
                    *value = texel(*value);
                }
            },
        );
        self
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}

const ALPHA: u32 = 0xff00_0000;

/// One channel of a texel.
#[inline(always)]
fn channel(texel: u32, index: u32) -> i32 {
    (texel >> (8 * index) & 0xff) as i32
}
