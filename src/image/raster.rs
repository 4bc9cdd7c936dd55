//! The steps that pictures of bytes and of floats share on their way to a texture.

use super::functions::mean;
use super::{Image, Size};

/// How a mean becomes a byte.
#[derive(Clone, Copy)]
pub(super) enum Rounding {
    Down,
    Nearest,
}

/// Rows of texels, the top row first. There is at least one texel.
pub(super) trait Raster: Sized + Send + Sync {
    type Texel: Copy;

    fn new(size: Size, texels: Vec<Self::Texel>) -> Self;

    fn size(&self) -> Size;

    fn texels(&self) -> &[Self::Texel];

    fn texels_mut(&mut self) -> &mut [Self::Texel];

    /// The next mip level, in which each texel is the mean of four.
    fn half(&self, rounding: Rounding) -> Self;

    /// One texel. Coordinates past an edge give the texel at that edge.
    fn at(&self, x: usize, y: usize) -> Self::Texel {
        let width = self.size().width as usize;
        let height = self.size().height as usize;
        self.texels()[y.min(height - 1) * width + x.min(width - 1)]
    }

    /// Computes each texel from its x and y.
    fn generate(size: Size, texel: impl Fn(usize, usize) -> Self::Texel) -> Self {
        let mut texels = Vec::with_capacity(size.area() as usize);
        for y in 0..size.height as usize {
            texels.extend((0..size.width as usize).map(|x| texel(x, y)));
        }
        Self::new(size, texels)
    }

    /// Overwrites the outermost ring of texels, as `R_SetBorderTexels` does.
    fn paint_border(&mut self, texel: Self::Texel) {
        let width = self.size().width as usize;
        let last_row = self.size().height as usize - 1;
        for (y, row) in self.texels_mut().chunks_exact_mut(width).enumerate() {
            if y == 0 || y == last_row {
                row.fill(texel);
            } else {
                row[0] = texel;
                row[width - 1] = texel;
            }
        }
    }
}

impl Image {
    /// Overwrites the outermost ring of texels.
    #[cfg(feature = "gpu")]
    pub(crate) fn frame_with(&mut self, color: [u8; 4]) {
        self.paint_border(u32::from_le_bytes(color));
    }

    /// The image at half its size, with means rounded down.
    pub(crate) fn halved(&self) -> Self {
        self.half(Rounding::Down)
    }
}

impl Raster for Image {
    type Texel = u32;

    fn new(size: Size, texels: Vec<u32>) -> Self {
        Self::from_texels(size, texels)
    }

    fn size(&self) -> Size {
        Image::size(self)
    }

    fn texels(&self) -> &[u32] {
        &self.texels
    }

    fn texels_mut(&mut self) -> &mut [u32] {
        &mut self.texels
    }

    /// Matches `R_MipMap`.
    fn half(&self, rounding: Rounding) -> Self {
        let mut out = Self::blank(self.size().mip_level(1));
        let width = out.width;
        out.for_bands(
            #[inline(always)]
            |top, band| {
                for (y, row) in (top..).zip(band.chunks_exact_mut(width)) {
                    let upper = self.row(2 * y);
                    let lower = self.row((2 * y + 1).min(self.height - 1));
                    // An image that is one texel wide has no pair to overwrite this.
                    row[0] = mean([upper[0], upper[0], lower[0], lower[0]], rounding);
                    let pairs = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
                    for (texel, (&[a, b], &[c, d])) in row.iter_mut().zip(pairs) {
                        *texel = mean([a, b, c, d], rounding);
                    }
                }
            },
        );
        out
    }
}
