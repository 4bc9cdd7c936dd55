//! Images: files are decoded, image programs are run on them, and the result becomes a texture.
//!
//! Invariant: results equal the engine's bit for bit, at every SIMD level and thread count. Nothing
//! is sRGB; bytes are used as they are.

mod ambient;
mod any_format;
mod bimage;
mod bimage_path;
mod bimage_texture;
mod builtin;
mod by_use;
mod converted;
mod cube;
mod dds;
mod dds_path;
mod dds_write;
mod decode;
mod encode;
mod error;
mod find;
mod float;
mod functions;
mod level;
mod loader;
mod mega;
mod normals;
pub(crate) mod padded;
mod patterns;
mod program;
mod raster;
mod size;
mod srgb;
mod stand_in;
mod texture;
mod tga;
mod whole;

pub(crate) use bimage_path::Alias;
pub use builtin::{BuiltinImage, builtin, builtin_names, developer_default};
pub(crate) use builtin::{is_builtin, is_stand_in};
pub use dds::{DdsFacts, DdsFormat};
pub use dds_path::stand_in_path;
pub use dds_write::{DdsEncoding, DdsRecipe, Stamp};
pub use error::{FileError, ImageError, ProgramError, SizeError};
pub use find::ImageFile;
pub use functions::apply;
pub use level::{Level, TexelFormat};
pub use loader::{Loader, Step};
pub use mega::{MegaError, MegaTexture};
pub use size::Size;
pub(crate) use srgb::{linear, srgb_byte};
pub use stand_in::ImageChoice;
pub(crate) use stand_in::is_light_image;
pub use texture::Texture;

use rayon::prelude::*;

use crate::limits;

const _: () = assert!(
    cfg!(target_endian = "little"),
    "texels are handled as little-endian words"
);

/// The bits of each channel in a texel.
const RED: u32 = 0x0000_00ff;
const GREEN: u32 = 0x0000_ff00;
const ALPHA: u32 = 0xff00_0000;

/// One channel of a texel, by its index from red to alpha.
#[inline(always)]
fn channel(texel: u32, index: u32) -> i32 {
    (texel >> (8 * index) & 0xff) as i32
}

/// A texel with its red in all four channels.
#[inline(always)]
fn intensity(texel: u32) -> u32 {
    (texel & RED) * 0x0101_0101
}

/// A texel as a format of only red and green samples it.
#[inline(always)]
fn red_and_green(texel: u32) -> u32 {
    texel & (RED | GREEN) | ALPHA
}

/// The byte that a channel of so many bits is sampled as.
#[inline(always)]
fn widened(value: u32, bits: u32) -> u8 {
    let most = (1 << bits) - 1;
    (((value & most) * 255 + most / 2) / most) as u8
}

/// An RGBA8 picture. Row 0 is at the top, where t = 0.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: usize,
    height: usize,
    /// Red is the low byte.
    texels: Vec<u32>,
}

impl Image {
    /// Checks that an image can have this size.
    pub fn check_size(size: Size) -> Result<(), SizeError> {
        if size.area() == 0 {
            return Err(SizeError::Empty);
        }
        if size.area() > limits::IMAGE_TEXELS || size.width.max(size.height) > limits::IMAGE_SIDE {
            return Err(SizeError::TooLarge(size));
        }
        Ok(())
    }

    /// Copies rows of RGBA bytes, the top row first.
    pub fn from_rgba(width: u32, height: u32, bytes: &[u8]) -> Result<Self, SizeError> {
        let size = Size::new(width, height);
        Self::check_size(size)?;
        if bytes.len() as u64 != 4 * size.area() {
            return Err(SizeError::WrongLength);
        }
        Ok(Self::from_texels(size, bytemuck::pod_collect_to_vec(bytes)))
    }

    /// Computes each texel from its x and y. A side of 0 counts as 1.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut texel: impl FnMut(usize, usize) -> [u8; 4],
    ) -> Self {
        let width = width.max(1);
        let height = height.max(1);
        let mut texels = Vec::with_capacity(width * height);
        for y in 0..height {
            texels.extend((0..width).map(|x| u32::from_le_bytes(texel(x, y))));
        }
        Self {
            width,
            height,
            texels,
        }
    }

    pub(crate) fn from_texels(size: Size, texels: Vec<u32>) -> Self {
        Self {
            width: size.width as usize,
            height: size.height as usize,
            texels,
        }
    }

    fn blank(size: Size) -> Self {
        Self::from_texels(size, vec![0; size.area() as usize])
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

    /// How many rows make one piece of work for a thread.
    fn band_rows(&self) -> usize {
        const BAND_TEXELS: usize = 1 << 16;
        (BAND_TEXELS / self.width).max(1)
    }

    /// Calls `work` on bands of whole rows, with the first row's y. Large images use all cores.
    /// Mark the closure `#[inline(always)]`, and it is compiled for the processor's vector
    /// instructions.
    fn for_bands(&mut self, work: impl Fn(usize, &mut [u32]) + Sync) {
        let rows = self.band_rows();
        let run = |(index, band): (usize, &mut [u32])| {
            crate::simd::vectorized(
                #[inline(always)]
                || work(index * rows, band),
            );
        };
        if self.height <= rows {
            run((0, &mut self.texels));
        } else {
            let bands = self.texels.par_chunks_mut(rows * self.width);
            bands.enumerate().for_each(run);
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
        write!(f, "Image({})", self.size())
    }
}
