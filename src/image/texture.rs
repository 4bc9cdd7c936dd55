//! From an image to what the GPU samples: format, border, bump layout and mip levels.

use super::functions::mean;
use super::{ALPHA, Image, ImageFile};
use crate::material::{Filter, ImageRef, Usage, Wrap};

/// An image as the engine uploads it, with each texel as a shader reads it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// One face, or a cube's six in the order +X, -X, +Y, -Y, +Z, -Z; each with its mip levels, the largest first.
    pub faces: Vec<Vec<Image>>,
    /// What it shows outside 0..1. A border is already painted, so every clamp mode clamps to the edge.
    pub wrap: Wrap,
    /// How it is sampled.
    pub filter: Filter,
    /// Whether it holds normals with x moved to alpha.
    pub has_bump_layout: bool,
    /// The files that it was made from.
    pub files: Vec<ImageFile>,
}

/// The engine picks the smallest format that holds an image, and some lose a channel.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    Rgba,
    Rgb,
    Intensity,
}

impl Format {
    fn of(faces: &[Image], usage: Usage) -> Self {
        if usage == Usage::Bump {
            return Self::Rgba;
        }
        let (mut any, mut all, mut differs) = (0, u32::MAX, 0);
        for &texel in faces.iter().flat_map(|face| &face.texels) {
            (any, all, differs) = (
                any | texel,
                all & texel,
                differs | texel ^ texel.rotate_left(8),
            );
        }
        match (any & ALPHA, all & ALPHA, differs) {
            (0, ..) | (_, ALPHA, _) => Self::Rgb,
            (.., 0) => Self::Intensity,
            _ => Self::Rgba,
        }
    }

    fn sampled(self, image: Image) -> Image {
        match self {
            Self::Rgba => image,
            Self::Rgb => image.map(|texel| texel | ALPHA),
            Self::Intensity => image.map(|texel| (texel & 0xff) * 0x0101_0101),
        }
    }
}

fn paint_border(image: &mut Image, texel: u32) {
    let (width, last) = (image.width, image.height - 1);
    for (y, row) in image.texels.chunks_exact_mut(width).enumerate() {
        if y == 0 || y == last {
            row.fill(texel)
        } else {
            (row[0], row[width - 1]) = (texel, texel)
        }
    }
}

fn x_to_alpha(texel: u32) -> u32 {
    texel & 0x00ff_ff00 | texel << 24
}

fn half(image: &Image) -> Image {
    let mut out = Image::blank(image.size().mip_level(1));
    let width = out.width;
    out.for_bands(
        #[inline(always)]
        |top, band| {
            for (y, row) in (top..).zip(band.chunks_exact_mut(width)) {
                let (upper, lower) = (
                    image.row(2 * y),
                    image.row((2 * y + 1).min(image.height - 1)),
                );
                row[0] = mean([upper[0], upper[0], lower[0], lower[0]]);
                for ((texel, &[a, b]), &[c, d]) in row
                    .iter_mut()
                    .zip(upper.as_chunks().0)
                    .zip(lower.as_chunks().0)
                {
                    *texel = mean([a, b, c, d]);
                }
            }
        },
    );
    out
}

fn mip_chain(image: Image, keeps_border: bool) -> Vec<Image> {
    let next = |before: &Image| {
        let mut level = Some(before)
            .filter(|before| before.texels.len() > 1)
            .map(half)?;
        if keeps_border {
            paint_border(&mut level, before.texels[0]);
        }
        Some(level)
    };
    std::iter::successors(Some(image), next).collect()
}

impl Texture {
    /// Makes a flat texture of an image, as the engine does.
    pub fn flat(mut image: Image, usage: Usage, wrap: Wrap, filter: Filter) -> Self {
        let format = Format::of(std::slice::from_ref(&image), usage);
        match wrap {
            Wrap::ZeroClamp => paint_border(&mut image, ALPHA),
            Wrap::AlphaZeroClamp => paint_border(&mut image, !ALPHA),
            _ => {}
        }
        let has_bump_layout = usage == Usage::Bump;
        let image = if has_bump_layout {
            image.map(x_to_alpha)
        } else {
            format.sampled(image)
        };
        Self {
            faces: vec![mip_chain(image, wrap == Wrap::ZeroClamp)],
            wrap,
            filter,
            has_bump_layout,
            files: Vec::new(),
        }
    }

    /// One picture that is sampled as it is, such as a frame of a video.
    pub(crate) fn picture(image: Image) -> Self {
        Self {
            faces: vec![vec![image]],
            wrap: Wrap::Clamp,
            filter: Filter::Linear,
            has_bump_layout: false,
            files: Vec::new(),
        }
    }

    pub(super) fn cube(faces: Vec<Image>, usage: Usage, filter: Filter) -> Self {
        let format = Format::of(&faces, usage);
        let faces = faces
            .into_iter()
            .map(|face| mip_chain(format.sampled(face), false))
            .collect();
        Self {
            faces,
            wrap: Wrap::Clamp,
            filter,
            has_bump_layout: false,
            files: Vec::new(),
        }
    }

    /// Levels from a `.dds` file, which get none of the usual steps.
    pub(super) fn stored(levels: Vec<Image>, moves_x: bool, options: &ImageRef) -> Self {
        let levels = levels
            .into_iter()
            .map(|level| {
                if moves_x {
                    level.map(x_to_alpha)
                } else {
                    level
                }
            })
            .collect();
        Self {
            faces: vec![levels],
            wrap: options.wrap,
            filter: options.filter,
            has_bump_layout: options.usage == Usage::Bump,
            files: Vec::new(),
        }
    }

    /// Whether it has six faces.
    pub fn is_cube(&self) -> bool {
        self.faces.len() == 6
    }

    /// The one colour of a built-in texture that has only one. An image from a file never counts, so that
    /// repainting it changes no shader.
    pub(crate) fn solid_color(&self) -> Option<[u8; 4]> {
        let base = self.base();
        let is_generated = self.files.is_empty() && self.faces[0].len() > 1 && base.width <= 16;
        (is_generated && base.texels.iter().all(|&texel| texel == base.texels[0]))
            .then(|| base.texel(0, 0))
    }

    /// The largest level of the first face.
    pub fn base(&self) -> &Image {
        &self.faces[0][0]
    }
}
