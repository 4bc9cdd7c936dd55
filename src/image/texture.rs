//! From an image to what the GPU samples: format, border, bump layout and mip levels.

use super::dds::Dds;
use super::float::FloatImage;
use super::raster::Raster;
use super::{ALPHA, FileError, Image, ImageFile, Level, RED, TexelFormat, cube, intensity};
use crate::dialect::NormalX;
use crate::material::{Filter, ImageRef, Usage, Wrap};

/// An image as the engine uploads it, with each texel as a shader reads it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// One face, or a cube's six in the order +X, -X, +Y, -Y, +Z, -Z; each with its mip levels, the
    /// largest first.
    pub faces: Vec<Vec<Level>>,
    /// How every level is stored. If it is compressed, the sides of the largest are whole blocks.
    pub format: TexelFormat,
    /// What it shows outside 0..1. A border is already painted, so every clamp mode clamps to the
    /// edge.
    pub wrap: Wrap,
    /// How it is sampled.
    pub filter: Filter,
    /// Whether it holds normals with x moved to alpha.
    pub has_bump_layout: bool,
    /// The files that it was made from.
    pub files: Vec<ImageFile>,
}

/// `SelectInternalFormat` picks the smallest format that holds an image, and some lose a channel.
#[derive(Clone, Copy, PartialEq)]
enum InternalFormat {
    Rgba,
    Rgb,
    Intensity,
}

impl InternalFormat {
    fn of(faces: &[Image], usage: Usage) -> Self {
        if usage == Usage::Bump {
            return Self::Rgba;
        }
        let mut in_any = 0;
        let mut in_all = u32::MAX;
        let mut between_channels = 0;
        for face in faces {
            for &texel in &face.texels {
                in_any |= texel;
                in_all &= texel;
                between_channels |= texel ^ texel.rotate_left(8);
            }
        }
        // An alpha that is 0 everywhere counts as none, like one that is 255.
        if in_any & ALPHA == 0 || in_all & ALPHA == ALPHA {
            Self::Rgb
        } else if between_channels == 0 {
            Self::Intensity
        } else {
            Self::Rgba
        }
    }

    fn sampled(self, image: Image) -> Image {
        match self {
            Self::Rgba => image,
            Self::Rgb => image.map(|texel| texel | ALPHA),
            Self::Intensity => image.map(intensity),
        }
    }
}

/// The texel that a wrap mode paints around an image.
fn border(wrap: Wrap) -> Option<u32> {
    const OPAQUE_BLACK: u32 = ALPHA;
    const CLEAR_WHITE: u32 = !ALPHA;
    match wrap {
        Wrap::ZeroClamp => Some(OPAQUE_BLACK),
        Wrap::AlphaZeroClamp => Some(CLEAR_WHITE),
        _ => None,
    }
}

fn x_to_alpha(texel: u32) -> u32 {
    texel & !(RED | ALPHA) | texel << 24
}

/// An image and all its smaller levels. Only `zeroclamp` keeps its border in those.
fn mip_chain<R: Raster>(image: R, wrap: Wrap) -> impl Iterator<Item = R> {
    std::iter::successors(Some(image), move |larger| {
        if larger.texels().len() == 1 {
            return None;
        }
        let mut level = larger.half();
        if wrap == Wrap::ZeroClamp {
            level.paint_border(larger.at(0, 0));
        }
        Some(level)
    })
}

fn byte_levels(image: Image, wrap: Wrap) -> Vec<Level> {
    mip_chain(image, wrap).map(Level::from_image).collect()
}

fn float_levels(image: FloatImage, wrap: Wrap) -> Vec<Level> {
    mip_chain(image, wrap).map(Level::from_floats).collect()
}

impl Texture {
    fn new(faces: Vec<Vec<Level>>, format: TexelFormat, wrap: Wrap, filter: Filter) -> Self {
        Self {
            faces,
            format,
            wrap,
            filter,
            has_bump_layout: false,
            files: Vec::new(),
        }
    }

    /// Makes a flat texture of an image, as the engine's `GenerateImage` does.
    pub fn flat(mut image: Image, usage: Usage, wrap: Wrap, filter: Filter) -> Self {
        let format = InternalFormat::of(std::slice::from_ref(&image), usage);
        if let Some(texel) = border(wrap) {
            image.paint_border(texel);
        }
        let has_bump_layout = usage == Usage::Bump;
        let image = if has_bump_layout {
            image.map(x_to_alpha)
        } else {
            format.sampled(image)
        };
        let faces = vec![byte_levels(image, wrap)];
        Self {
            has_bump_layout,
            ..Self::new(faces, TexelFormat::Rgba8, wrap, filter)
        }
    }

    pub(super) fn flat_floats(mut image: FloatImage, wrap: Wrap, filter: Filter) -> Self {
        if let Some(texel) = border(wrap) {
            image.paint_border(FloatImage::widen(texel));
        }
        let faces = vec![float_levels(image, wrap)];
        Self::new(faces, TexelFormat::Rgba16Float, wrap, filter)
    }

    /// One picture that is sampled as it is, such as a frame of a video.
    pub(crate) fn picture(image: Image) -> Self {
        let faces = vec![vec![Level::from_image(image)]];
        Self::new(faces, TexelFormat::Rgba8, Wrap::Clamp, Filter::Linear)
    }

    /// Matches `GenerateCubeImage`.
    pub(super) fn cube(faces: Vec<Image>, usage: Usage, filter: Filter) -> Self {
        let format = InternalFormat::of(&faces, usage);
        let levels = |face| byte_levels(format.sampled(face), Wrap::Clamp);
        let faces = faces.into_iter().map(levels).collect();
        Self::new(faces, TexelFormat::Rgba8, Wrap::Clamp, filter)
    }

    pub(super) fn cube_floats(faces: Vec<FloatImage>, filter: Filter) -> Self {
        let levels = |face| float_levels(face, Wrap::Clamp);
        let faces = faces.into_iter().map(levels).collect();
        Self::new(faces, TexelFormat::Rgba16Float, Wrap::Clamp, filter)
    }

    /// The levels of a `.dds` file, which get none of the usual steps. If the engine takes it for a
    /// normal map, `normal_x` is the channel that it reads x from.
    pub(super) fn stored(
        dds: &Dds<'_>,
        image: &ImageRef,
        normal_x: Option<NormalX>,
    ) -> Result<Self, FileError> {
        // The lighting program reads x from alpha, so a file for an engine that reads red is moved.
        let moves_x = normal_x == Some(NormalX::Red);
        let mut format = TexelFormat::Rgba8;
        let levels = if !moves_x && let Some(blocks) = dds.block_levels()? {
            format = blocks.format;
            blocks.levels
        } else {
            let mut images = dds.decoded_levels()?;
            if moves_x {
                images = images
                    .into_iter()
                    .map(|level| level.map(x_to_alpha))
                    .collect();
            }
            images.into_iter().map(Level::from_image).collect()
        };
        Ok(Self {
            has_bump_layout: image.usage == Usage::Bump,
            ..Self::new(vec![levels], format, image.wrap, image.filter)
        })
    }

    /// Whether it has six faces.
    pub fn is_cube(&self) -> bool {
        self.faces.len() == cube::FACES
    }

    /// The one colour of a built-in texture that has only one. An image from a file never counts,
    /// so that repainting it changes no shader.
    pub(crate) fn solid_color(&self) -> Option<[u8; 4]> {
        /// No solid built-in image is wider, so no larger texture is searched.
        const WIDEST: usize = 16;
        let is_generated = self.files.is_empty() && self.faces[0].len() > 1;
        if !is_generated || self.base().width() > WIDEST {
            return None;
        }
        let (first, others) = self.base().texels.split_first()?;
        let is_solid = others.iter().all(|texel| texel == first);
        is_solid.then_some(first.to_le_bytes())
    }

    /// The largest level of the first face.
    pub fn base(&self) -> &Level {
        &self.faces[0][0]
    }
}
