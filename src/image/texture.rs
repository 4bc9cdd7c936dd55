//! From an image to what the GPU samples: format, border, bump layout and mip levels.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::dds::{Dds, with_z};
use super::float::FloatImage;
use super::padded::Padded;
use super::raster::{Raster, Rounding};
use super::{
    ALPHA, FileError, Image, ImageFile, Level, RED, TexelFormat, cube, intensity, red_and_green,
};
use crate::dialect::{Dialect, ImageRules, NormalX};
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
    /// What it shows outside 0..1. A sampler clamps to the edge in every clamp mode: a border is
    /// either painted already, or left to the sampler as [`border`](Self::border).
    pub wrap: Wrap,
    /// How it is sampled.
    pub filter: Filter,
    /// Whether it holds normals with x moved to alpha.
    pub has_bump_layout: bool,
    /// The files that it was made from.
    pub files: Vec<ImageFile>,
    pub(super) border: Option<[u8; 4]>,
    pub(super) padded: OnceLock<Padded>,
    pub(super) is_two_channel_normal: bool,
    pub(super) is_rmao: bool,
}

/// `SelectInternalFormat` picks the smallest format that holds an image, and some lose a channel.
#[derive(Clone, Copy, PartialEq)]
enum InternalFormat {
    Rgba,
    Rgb,
    Intensity,
    RedGreen,
}

impl InternalFormat {
    fn of(faces: &[Image], usage: Usage, rules: &ImageRules) -> Self {
        if usage == Usage::Bump && rules.has_two_channel_normals {
            return Self::RedGreen;
        }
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
            Self::RedGreen => image.map(red_and_green),
        }
    }

    fn has_alpha(self) -> bool {
        matches!(self, Self::Rgba | Self::Intensity)
    }
}

/// The texel that a wrap mode paints around an image.
pub(super) fn painted_border(wrap: Wrap) -> Option<u32> {
    const OPAQUE_BLACK: u32 = ALPHA;
    const CLEAR_WHITE: u32 = !ALPHA;
    match wrap {
        Wrap::ZeroClamp => Some(OPAQUE_BLACK),
        Wrap::AlphaZeroClamp => Some(CLEAR_WHITE),
        _ => None,
    }
}

pub(super) fn x_to_alpha(texel: u32) -> u32 {
    texel & !(RED | ALPHA) | texel << 24
}

/// How an engine makes the smaller levels of an image.
#[derive(Clone, Copy)]
struct Mips {
    rounding: Rounding,
    /// Only `zeroclamp` keeps its painted border in those.
    repaints_border: bool,
}

impl Mips {
    fn new(wrap: Wrap, rules: &ImageRules) -> Self {
        Self {
            rounding: if rules.rounds_mips {
                Rounding::Nearest
            } else {
                Rounding::Down
            },
            repaints_border: rules.paints_borders && wrap == Wrap::ZeroClamp,
        }
    }

    /// An image and all its smaller levels.
    fn chain<R: Raster>(self, image: R) -> impl Iterator<Item = R> {
        std::iter::successors(Some(image), move |larger| {
            if larger.texels().len() == 1 {
                return None;
            }
            let mut level = larger.half(self.rounding);
            if self.repaints_border {
                level.paint_border(larger.at(0, 0));
            }
            Some(level)
        })
    }

    fn of_bytes(self, image: Image) -> Vec<Level> {
        self.chain(image).map(Level::from_image).collect()
    }

    fn of_floats(self, image: FloatImage) -> Vec<Level> {
        self.chain(image).map(Level::from_floats).collect()
    }
}

/// The colour around an image whose border is not painted. It is OpenGL's default, in which a
/// format without alpha reads 1.
fn outer_border(wrap: Wrap, has_alpha: bool, rules: &ImageRules) -> Option<[u8; 4]> {
    if rules.paints_borders || painted_border(wrap).is_none() {
        return None;
    }
    Some([0, 0, 0, if has_alpha { 0 } else { u8::MAX }])
}

impl Texture {
    pub(super) fn new(
        faces: Vec<Vec<Level>>,
        format: TexelFormat,
        wrap: Wrap,
        filter: Filter,
    ) -> Self {
        Self {
            faces,
            format,
            wrap,
            filter,
            has_bump_layout: false,
            files: Vec::new(),
            border: None,
            padded: OnceLock::new(),
            is_two_channel_normal: false,
            is_rmao: false,
        }
    }

    /// Makes a flat texture of an image, as Doom 3's `GenerateImage` does.
    pub fn flat(image: Image, usage: Usage, wrap: Wrap, filter: Filter) -> Self {
        Self::flat_in(Dialect::Doom3, image, usage, wrap, filter)
    }

    /// The same, as the engine of a dialect does.
    pub fn flat_in(
        dialect: Dialect,
        mut image: Image,
        usage: Usage,
        wrap: Wrap,
        filter: Filter,
    ) -> Self {
        let rules = &dialect.rules().images;
        let format = InternalFormat::of(std::slice::from_ref(&image), usage, rules);
        if rules.paints_borders
            && let Some(texel) = painted_border(wrap)
        {
            image.paint_border(texel);
        }
        let is_two_channel_normal = format == InternalFormat::RedGreen;
        let has_bump_layout = usage == Usage::Bump && !is_two_channel_normal;
        let image = if has_bump_layout {
            image.map(x_to_alpha)
        } else {
            format.sampled(image)
        };
        let faces = vec![Mips::new(wrap, rules).of_bytes(image)];
        Self {
            has_bump_layout,
            is_two_channel_normal,
            border: outer_border(wrap, format.has_alpha(), rules),
            ..Self::new(faces, TexelFormat::Rgba8, wrap, filter)
        }
    }

    pub(super) fn flat_floats(
        dialect: Dialect,
        mut image: FloatImage,
        wrap: Wrap,
        filter: Filter,
    ) -> Self {
        if let Some(texel) = painted_border(wrap) {
            image.paint_border(FloatImage::widen(texel));
        }
        let faces = vec![Mips::new(wrap, &dialect.rules().images).of_floats(image)];
        Self::new(faces, TexelFormat::Rgba16Float, wrap, filter)
    }

    /// One picture that is sampled as it is, such as a frame of a video.
    pub(crate) fn picture(image: Image) -> Self {
        let faces = vec![vec![Level::from_image(image)]];
        Self::new(faces, TexelFormat::Rgba8, Wrap::Clamp, Filter::Linear)
    }

    /// A table of numbers for a shader, row by row.
    pub(crate) fn table(size: super::Size, values: Vec<[f32; 3]>) -> Self {
        let image = FloatImage::new(size, values.into_iter().map(FloatImage::texel).collect());
        let faces = vec![vec![Level::from_floats(image)]];
        Self::new(faces, TexelFormat::Rgba16Float, Wrap::Clamp, Filter::Linear)
    }

    /// Matches `GenerateCubeImage`.
    pub(super) fn cube(dialect: Dialect, faces: Vec<Image>, usage: Usage, filter: Filter) -> Self {
        let rules = &dialect.rules().images;
        let format = InternalFormat::of(&faces, usage, rules);
        let mips = Mips::new(Wrap::Clamp, rules);
        let levels = |face| mips.of_bytes(format.sampled(face));
        let faces = faces.into_iter().map(levels).collect();
        Self {
            is_two_channel_normal: format == InternalFormat::RedGreen,
            ..Self::new(faces, TexelFormat::Rgba8, Wrap::Clamp, filter)
        }
    }

    pub(super) fn cube_floats(dialect: Dialect, faces: Vec<FloatImage>, filter: Filter) -> Self {
        let mips = Mips::new(Wrap::Clamp, &dialect.rules().images);
        let faces = faces.into_iter().map(|face| mips.of_floats(face)).collect();
        Self::new(faces, TexelFormat::Rgba16Float, Wrap::Clamp, filter)
    }

    /// The levels of a `.dds` file, which get none of the usual steps.
    pub(super) fn stored(
        dialect: Dialect,
        dds: &Dds<'_>,
        image: &ImageRef,
    ) -> Result<Self, FileError> {
        let rules = &dialect.rules().images;
        let is_two_channel_normal = dds.has_two_channels();
        let mut format = TexelFormat::Rgba8;
        let mut levels = Vec::new();
        if let Some(blocks) = dds.block_levels()? {
            format = blocks.format;
            levels = blocks.levels;
        } else {
            for mut level in dds.decoded_levels()? {
                if is_two_channel_normal {
                    level = InternalFormat::RedGreen.sampled(level);
                }
                levels.push(Level::from_image(level));
            }
        }
        Ok(Self {
            has_bump_layout: image.usage == Usage::Bump && rules.normal_x == NormalX::Alpha,
            is_two_channel_normal,
            border: outer_border(image.wrap, dds.has_alpha(), rules),
            ..Self::new(vec![levels], format, image.wrap, image.filter)
        })
    }

    /// The colour of the texels outside it, if it has a border that is not painted: The Dark Mod's
    /// `zeroclamp` and `alphaZeroClamp`. Filtering blends that colour with the texels at its edge.
    pub fn border(&self) -> Option<[u8; 4]> {
        self.border
    }

    /// Whether it holds normals as (x, y, 0, 1), and leaves z to the shader: The Dark Mod's bump
    /// images.
    pub fn is_two_channel_normal(&self) -> bool {
        self.is_two_channel_normal
    }

    /// Whether its red, green and blue are roughness, metalness and occlusion.
    pub fn is_rmao(&self) -> bool {
        self.is_rmao
    }

    /// The largest level of a face for a reader that knows nothing of outer borders or two-channel
    /// normals: the border is painted, and z is in blue.
    pub(crate) fn self_contained(&self, face: usize) -> Cow<'_, Image> {
        let mut image = self.faces[face][0].to_rgba8();
        if let Some(color) = self.border {
            image.to_mut().paint_border(u32::from_le_bytes(color));
        }
        if self.is_two_channel_normal {
            image = Cow::Owned(image.into_owned().map(with_z));
        }
        image
    }

    /// A texture that is sampled like this one, with other texels and no border.
    pub(super) fn with_texels(&self, image: Image) -> Self {
        let mips = Mips {
            rounding: Rounding::Nearest,
            repaints_border: false,
        };
        let faces = vec![mips.of_bytes(image)];
        Self {
            files: self.files.clone(),
            ..Self::new(faces, TexelFormat::Rgba8, Wrap::Clamp, self.filter)
        }
    }

    /// Whether it has six faces.
    pub fn is_cube(&self) -> bool {
        self.faces.len() == cube::FACES
    }

    /// The one colour of a built-in texture that has only one. An image from a file never counts,
    /// so that repainting it changes no shader.
    pub(crate) fn solid_color(&self) -> Option<[u8; 4]> {
        let is_generated = self.files.is_empty() && self.faces[0].len() > 1;
        is_generated.then(|| self.only_color()).flatten()
    }

    /// The colour that a small texture has everywhere, if it has only one.
    pub(crate) fn only_color(&self) -> Option<[u8; 4]> {
        /// Images of one colour are made small, so no larger texture is searched.
        const MOST_TEXELS: u64 = 64 * 16;
        if self.border.is_some() || self.base().size().area() > MOST_TEXELS {
            return None;
        }
        let first = self.base().texels.first()?;
        let mut texels = self.faces.iter().flat_map(|levels| &levels[0].texels);
        let is_solid = texels.all(|texel| texel == first);
        is_solid.then_some(first.to_le_bytes())
    }

    /// The largest level of the first face.
    pub fn base(&self) -> &Level {
        &self.faces[0][0]
    }
}
