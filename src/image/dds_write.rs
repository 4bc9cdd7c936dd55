//! Writes DDS files, with the mips and the channels that an engine would have made itself.

use std::borrow::Cow;

use dds::header::Header;
use dds::{ColorFormat, CompressionQuality, EncodeOptions, Format, ImageView};
use rayon::prelude::*;

use super::{ALPHA, Image, Texture, functions};
use crate::dialect::{Dialect, NormalX};
use crate::material::{Filter, Usage, Wrap};

words! {
    /// A format that `.dds` files are written in.
    #[non_exhaustive]
    pub enum DdsEncoding {
        /// Colour without alpha.
        Dxt1 = "dxt1",
        /// Colour with alpha.
        Dxt5 = "dxt5",
        /// A normal map with x in alpha, as Doom 3 reads it.
        Rxgb = "rxgb",
        /// A normal map's x and y, as The Dark Mod reads it.
        Ati2 = "ati2",
        /// Four bytes a texel, with nothing lost.
        Uncompressed = "uncompressed",
    }
}

/// What `idmtr compress` leaves in the reserved words of a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stamp {
    /// The checksum of the files that it was made from.
    pub sources: u32,
    /// The checksum of how it was made.
    pub recipe: u32,
}

impl Stamp {
    /// The first two of the reserved words.
    const MARK: [u32; 2] = [u32::from_le_bytes(*b"idmt"), u32::from_le_bytes(*b"r v1")];
    /// How far into a `.dds` file its reserved words reach.
    pub(crate) const WITHIN_BYTES: u64 = 76;

    /// The stamp in the start of a `.dds` file, whatever has become of the rest.
    pub(crate) fn in_file(start: &[u8]) -> Option<Self> {
        let before_end = start.get(..Self::WITHIN_BYTES as usize)?;
        let words = before_end.as_chunks().0.last_chunk()?;
        Self::read(words.map(u32::from_le_bytes))
    }

    pub(crate) fn new(sources: u32, recipe: u32) -> Self {
        Self { sources, recipe }
    }

    pub(super) fn read(reserved: [u32; 11]) -> Option<Self> {
        let [first, second, sources, recipe, ..] = reserved;
        ([first, second] == Self::MARK).then_some(Self { sources, recipe })
    }

    fn write(self, reserved: &mut [u32; 11]) {
        reserved[..2].copy_from_slice(&Self::MARK);
        reserved[2] = self.sources;
        reserved[3] = self.recipe;
    }
}

/// How an image becomes a `.dds` file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DdsRecipe {
    /// The engine that reads it.
    pub dialect: Dialect,
    /// Whether it is a normal map.
    pub is_bump: bool,
    /// The engines paint no border into a `.dds`, so one that this asks for is painted here.
    pub wrap: Wrap,
    /// With `None`, the compressed format that suits the engine and the image.
    pub encoding: Option<DdsEncoding>,
}

impl DdsRecipe {
    /// For an image that repeats.
    pub fn new(dialect: Dialect, is_bump: bool) -> Self {
        Self {
            dialect,
            is_bump,
            wrap: Wrap::default(),
            encoding: None,
        }
    }

    fn encoding_for(self, base: &Image) -> DdsEncoding {
        let usual = match self.dialect.rules().images.normal_x {
            NormalX::Alpha if self.is_bump => DdsEncoding::Rxgb,
            NormalX::Red if self.is_bump => DdsEncoding::Ati2,
            _ if base.is_opaque() => DdsEncoding::Dxt1,
            _ => DdsEncoding::Dxt5,
        };
        self.encoding.unwrap_or(usual)
    }

    /// The texture whose levels are stored. A format for normals decides their layout, whatever the
    /// engine.
    fn texture(self, mut image: Image) -> Texture {
        if self.dialect.rules().images.resizes {
            let size = functions::power_of_two_size(image.size());
            image = functions::shrink(image, size);
        }
        let reads_alpha = self.dialect.rules().images.normal_x == NormalX::Alpha;
        let (dialect, usage) = match self.encoding {
            Some(DdsEncoding::Rxgb) => (Dialect::Doom3, Usage::Bump),
            Some(DdsEncoding::Ati2) => (Dialect::DarkMod, Usage::Bump),
            None if self.is_bump && !reads_alpha => (Dialect::DarkMod, Usage::Bump),
            _ if self.is_bump && reads_alpha => (self.dialect, Usage::Bump),
            _ => (self.dialect, Usage::Default),
        };
        Texture::flat_in(dialect, image, usage, self.wrap, Filter::Mipmapped)
    }
}

impl DdsEncoding {
    fn format(self) -> Format {
        match self {
            Self::Dxt1 => Format::BC1_UNORM,
            Self::Dxt5 | Self::Rxgb => Format::BC3_UNORM,
            Self::Ati2 => Format::BC5_UNORM,
            Self::Uncompressed => Format::B8G8R8A8_UNORM,
        }
    }

    /// The engines go by this code alone.
    fn four_cc(self) -> Option<&'static [u8; 4]> {
        match self {
            Self::Dxt1 => Some(b"DXT1"),
            Self::Dxt5 => Some(b"DXT5"),
            Self::Rxgb => Some(b"RXGB"),
            Self::Ati2 => Some(b"ATI2"),
            Self::Uncompressed => None,
        }
    }

    /// Encodes whole rows of texels.
    fn encode(self, rows: &[u32], width: usize) -> Vec<u8> {
        let mut options = EncodeOptions::default();
        options.quality = CompressionQuality::Fast;
        let size = dds::Size::new(width as u32, (rows.len() / width) as u32);
        let mut encoded = Vec::new();
        if let Some(view) = ImageView::new(bytemuck::cast_slice(rows), size, ColorFormat::RGBA_U8) {
            // Writing to memory in one of these formats cannot fail.
            _ = dds::encode(&mut encoded, view, self.format(), None, &options);
        }
        encoded
    }
}

impl Image {
    /// The image as a DDS file with all its mip levels, encoded on all cores.
    pub fn into_dds(self, recipe: DdsRecipe, stamp: Option<Stamp>) -> Vec<u8> {
        /// Rows that are one piece of work. They are whole blocks.
        const BAND_ROWS: usize = 32;

        let texture = recipe.texture(self);
        let mut levels: Vec<_> = texture.faces[0].iter().map(|it| it.to_rgba8()).collect();
        let encoding = recipe.encoding_for(&levels[0]);
        if encoding == DdsEncoding::Dxt1 && !levels[0].is_opaque() {
            // The encoder would make clear texels black.
            let opaque = |level: Cow<'_, Image>| level.into_owned().map(|texel| texel | ALPHA);
            levels = levels.into_iter().map(opaque).map(Cow::Owned).collect();
        }

        let size = levels[0].size();
        let header = Header::new_image(size.width, size.height, encoding.format()).with_mipmaps();
        let mut header = header.to_dx9().map_or(header.clone(), Header::Dx9).to_raw();
        if let Some(code) = encoding.four_cc() {
            header.pixel_format.four_cc.0 = u32::from_le_bytes(*code);
        }
        if let Some(stamp) = stamp {
            stamp.write(&mut header.reserved1);
        }
        let mut file = b"DDS ".to_vec();
        // Writing to memory cannot fail.
        _ = header.write(&mut file);

        let bands = levels.par_iter().flat_map(|level| {
            let bands = level.texels.par_chunks(BAND_ROWS * level.width);
            bands.map(|rows| encoding.encode(rows, level.width))
        });
        for band in bands.collect::<Vec<_>>() {
            file.extend(band);
        }
        file
    }
}
