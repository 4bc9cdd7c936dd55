//! The `.bimage` format, in which the BFG engines keep an image that is ready for one use.
//!
//! Invariant: nothing is allocated for texels before the file is known to hold them.

use dds::{ColorFormat, Format, ImageViewMut};

use super::dds::with_z;
use super::float::FloatImage;
use super::raster::Raster;
use super::size::BLOCK_SIDE;
use super::{ALPHA, DdsFormat, FileError, GREEN, Image, Size, channel, cube, widened};
use crate::dialect::BlockFormat;
use crate::files::File;

/// BFG's version and RBDOOM's, which have one layout.
const VERSIONS: [u8; 2] = [10, 11];
const HEADER_BYTES: u64 = 36;
/// The bytes before the texels of each level of each face.
const RECORD_BYTES: u64 = 20;

/// How texels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Rgba8,
    Bc1,
    Bc3,
    Rgb565,
    PackedFloats,
    Bc6h,
}

impl Encoding {
    fn numbered(number: u32) -> Option<Self> {
        Some(match number {
            1 => Self::Rgba8,
            7 => Self::Bc1,
            8 => Self::Bc3,
            12 => Self::Rgb565,
            19 => Self::PackedFloats,
            20 => Self::Bc6h,
            _ => return None,
        })
    }

    fn bytes_for(self, size: Size) -> u64 {
        let blocks = size.map(|side| side.div_ceil(BLOCK_SIDE)).area();
        match self {
            Self::Rgba8 | Self::PackedFloats => 4 * size.area(),
            Self::Rgb565 => 2 * size.area(),
            Self::Bc1 => 8 * blocks,
            Self::Bc3 | Self::Bc6h => 16 * blocks,
        }
    }

    pub fn is_high_range(self) -> bool {
        matches!(self, Self::PackedFloats | Self::Bc6h)
    }
}

/// What the stored channels mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Channels {
    Plain,
    /// A normal's x in alpha, and its y in green.
    Normal,
    /// Two colour differences, their scale, and the brightness.
    YCoCg,
    /// The alpha of a white picture, in green.
    Alpha,
}

impl Channels {
    fn numbered(number: u32) -> Option<Self> {
        let all = [Self::Plain, Self::Normal, Self::YCoCg, Self::Alpha];
        all.get(number as usize).copied()
    }

    /// A picture as an image editor would save it.
    pub fn to_plain(self, stored: Image) -> Image {
        match self {
            Self::Plain => stored,
            Self::Normal => stored.map(|texel| with_z(texel >> 24 | texel & GREEN)),
            Self::YCoCg => stored.map(from_ycocg),
            Self::Alpha => stored.map(|texel| (texel & GREEN) << 16 | !ALPHA),
        }
    }
}

#[inline(always)]
fn from_ycocg(texel: u32) -> u32 {
    let scale = 1.0 + channel(texel, 2) as f32 / 8.0;
    let orange = (channel(texel, 0) - 128) as f32 / scale;
    let green = (channel(texel, 1) - 128) as f32 / scale;
    let brightness = channel(texel, 3) as f32;
    let byte = |difference: f32| (brightness + difference + 0.5) as u8;
    u32::from_le_bytes([
        byte(orange - green),
        byte(green),
        byte(-orange - green),
        u8::MAX,
    ])
}

fn from_565(bytes: [u8; 2]) -> u32 {
    let bits = u32::from(u16::from_be_bytes(bytes));
    let red = widened(bits >> 11, 5);
    let green = widened(bits >> 5, 6);
    let blue = widened(bits, 5);
    u32::from_le_bytes([red, green, blue, u8::MAX])
}

/// One mip level of one face.
pub(super) struct Record<'a> {
    pub size: Size,
    encoding: Encoding,
    /// Exactly the bytes that cover `size`.
    pub data: &'a [u8],
}

impl Record<'_> {
    /// Its channels as they are stored, with any value above 1 cut to it.
    pub fn bytes(&self) -> Result<Image, FileError> {
        let blocks = |format| DdsFormat::Block(format).decode(self.data, self.size);
        match self.encoding {
            Encoding::Rgba8 => Ok(Image::from_rgba(
                self.size.width,
                self.size.height,
                self.data,
            )?),
            Encoding::Bc1 => blocks(BlockFormat::Dxt1).ok_or(FileError::CutShort),
            Encoding::Bc3 => blocks(BlockFormat::Dxt5).ok_or(FileError::CutShort),
            Encoding::Rgb565 => {
                let texels = self.data.as_chunks().0.iter().copied().map(from_565);
                Ok(Image::from_texels(self.size, texels.collect()))
            }
            Encoding::PackedFloats | Encoding::Bc6h => Ok(self.floats()?.to_image()),
        }
    }

    /// The picture in a record of high range.
    pub fn floats(&self) -> Result<FloatImage, FileError> {
        let format = match self.encoding {
            Encoding::Bc6h => Format::BC6H_UF16,
            _ => Format::R11G11B10_FLOAT,
        };
        let mut colors = vec![[0.0_f32; 3]; self.size.area() as usize];
        let size = dds::Size::new(self.size.width, self.size.height);
        let view = ImageViewMut::new(
            bytemuck::cast_slice_mut(&mut colors),
            size,
            ColorFormat::RGB_F32,
        );
        let view = view.ok_or(FileError::CutShort)?;
        let mut data = self.data;
        dds::decode(&mut data, view, format, &Default::default())
            .map_err(FileError::undecodable)?;
        let texels = colors.into_iter().map(FloatImage::texel).collect();
        Ok(FloatImage::new(self.size, texels))
    }
}

/// The header of a file that is long enough for what it declares.
#[derive(Clone, Copy)]
pub(super) struct Bimage {
    /// When its newest source was saved, in Unix seconds.
    pub source_date: u64,
    pub is_cube: bool,
    pub encoding: Encoding,
    pub channels: Channels,
    pub size: Size,
    levels: u32,
}

fn take<const N: usize>(data: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = data.split_first_chunk()?;
    *data = rest;
    Some(*first)
}

fn numbers<const N: usize>(data: &mut &[u8]) -> Option<[u32; N]> {
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = u32::from_be_bytes(take(data)?);
    }
    Some(numbers)
}

fn unknown(field: &str, number: u32) -> FileError {
    FileError::Undecodable(format!("its {field} is {number}"))
}

impl Bimage {
    /// Only the start of the file need be there.
    pub fn open(file: &File) -> Result<Self, FileError> {
        let data = &mut &file.bytes[..];
        let source_date = u64::from_be_bytes(take(data).ok_or(FileError::ShortHeader)?);
        let [version, b'M', b'I', b'B'] = take(data).ok_or(FileError::ShortHeader)? else {
            return Err(FileError::NotOfFormat("`.bimage`"));
        };
        if !VERSIONS.contains(&version) {
            return Err(unknown("version", version.into()));
        }
        let [kind, format, color, width, height, levels] =
            numbers(data).ok_or(FileError::ShortHeader)?;
        let header = Self {
            source_date,
            is_cube: match kind {
                1 => false,
                2 => true,
                _ => return Err(unknown("kind", kind)),
            },
            encoding: Encoding::numbered(format).ok_or_else(|| unknown("format", format))?,
            channels: Channels::numbered(color).ok_or_else(|| unknown("colour format", color))?,
            size: Size::new(width, height),
            levels,
        };
        Image::check_size(header.size)?;
        if !(1..=header.size.most_mip_levels()).contains(&levels) {
            return Err(unknown("number of levels", levels));
        }
        if header.is_cube && width != height {
            let cause = format!("it is a cube with faces of {}", header.size);
            return Err(FileError::Undecodable(cause));
        }
        if header.least_length() > file.size {
            return Err(FileError::CutShort);
        }
        Ok(header)
    }

    pub fn faces(&self) -> usize {
        if self.is_cube { cube::FACES } else { 1 }
    }

    fn least_length(&self) -> u64 {
        let record = |level| RECORD_BYTES + self.encoding.bytes_for(self.size.mip_level(level));
        HEADER_BYTES + self.faces() as u64 * (0..self.levels).map(record).sum::<u64>()
    }

    /// The levels of each face, given the whole file.
    pub fn records<'a>(&self, file: &'a File) -> Result<Vec<Vec<Record<'a>>>, FileError> {
        let mut rest = file.bytes.get(HEADER_BYTES as usize..).unwrap_or_default();
        let mut faces: Vec<_> = (0..self.faces()).map(|_| Vec::new()).collect();
        for level in 0..self.levels {
            let size = self.size.mip_level(level);
            for (face, records) in (0..).zip(&mut faces) {
                let [its_level, its_face, _, _, length] =
                    numbers(&mut rest).ok_or(FileError::CutShort)?;
                let data = rest
                    .split_off(..length as usize)
                    .ok_or(FileError::CutShort)?;
                let data = data.get(..self.encoding.bytes_for(size) as usize);
                let Some(data) = data.filter(|_| its_level == level && its_face == face) else {
                    let cause = format!("level {level} does not fit its header");
                    return Err(FileError::Undecodable(cause));
                };
                records.push(Record {
                    size,
                    encoding: self.encoding,
                    data,
                });
            }
        }
        Ok(faces)
    }
}
