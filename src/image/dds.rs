//! DDS files as the engines' `UploadPrecompressedImage` reads them: by their four-letter code or
//! their bit count, whatever their masks say.

use dds::header::{DxgiFormat, Header, RawHeader};
use dds::{ColorFormat, Format, ImageViewMut};

use super::size::BLOCK_SIDE;
use super::{ALPHA, FileError, Image, Level, Size, Stamp, TexelFormat, channel, red_and_green};
use crate::dialect::{BlockFormat, Dialect, NormalX};
use crate::files::File;

/// Flags of the pixel format.
const HAS_ALPHA: u32 = 1;
const HAS_FOUR_CC: u32 = 4;
/// A flag of the header.
const HAS_MIP_COUNT: u32 = 0x2_0000;
/// The one format behind a DX10 header that an engine reads.
const DXGI_BC7: u32 = 98;
/// The mask of blue, which the engines take the first byte for.
const FIRST_BYTE: u32 = 0xff;

/// How the texels of a DDS file are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DdsFormat {
    /// Compressed.
    Block(BlockFormat),
    /// Four bytes, taken for blue, green, red and alpha.
    Bgra,
    /// Three bytes, taken for blue, green and red.
    Bgr,
    /// One byte, taken for alpha.
    Alpha,
}

impl DdsFormat {
    /// The format by which an engine would know a header, if any engine does.
    fn of(header: &RawHeader) -> Option<Self> {
        let Some(code) = four_cc(header) else {
            return match header.pixel_format.rgb_bit_count {
                32 => Some(Self::Bgra),
                24 => Some(Self::Bgr),
                8 => Some(Self::Alpha),
                _ => None,
            };
        };
        let has_code = |format: &&BlockFormat| format.name().as_bytes() == code;
        let block = match &code {
            b"BC70" | b"BC7L" => BlockFormat::Bc7,
            b"DX10" if header.dx10.as_ref()?.dxgi_format == DXGI_BC7 => BlockFormat::Bc7,
            _ => *BlockFormat::ALL.iter().find(has_code)?,
        };
        Some(Self::Block(block))
    }

    fn decoder(self) -> Format {
        match self {
            Self::Block(BlockFormat::Dxt1) => Format::BC1_UNORM,
            Self::Block(BlockFormat::Dxt3) => Format::BC2_UNORM,
            Self::Block(BlockFormat::Dxt5 | BlockFormat::Rxgb) => Format::BC3_UNORM,
            Self::Block(BlockFormat::Ati1) => Format::BC4_UNORM,
            Self::Block(BlockFormat::Ati2) => Format::BC5_UNORM,
            Self::Block(BlockFormat::Bc7) => Format::BC7_UNORM,
            Self::Bgra => Format::B8G8R8A8_UNORM,
            Self::Bgr => Format::B8G8R8_UNORM,
            Self::Alpha => Format::A8_UNORM,
        }
    }

    fn bytes_for(self, size: Size) -> usize {
        let texels = size.area() as usize;
        let blocks = size.map(|side| side.div_ceil(BLOCK_SIDE)).area() as usize;
        match self {
            Self::Block(BlockFormat::Dxt1 | BlockFormat::Ati1) => 8 * blocks,
            Self::Block(_) => 16 * blocks,
            Self::Bgra => 4 * texels,
            Self::Bgr => 3 * texels,
            Self::Alpha => texels,
        }
    }

    /// Decodes the start of `data` as an image of this size, unless there is too little.
    pub(super) fn decode(self, mut data: &[u8], size: Size) -> Option<Image> {
        let mut image = Image::blank(size);
        let view = ImageViewMut::new(
            bytemuck::cast_slice_mut(&mut image.texels),
            dds::Size::new(size.width, size.height),
            ColorFormat::RGBA_U8,
        )?;
        dds::decode(&mut data, view, self.decoder(), &Default::default()).ok()?;
        Some(image)
    }
}

impl std::fmt::Display for DdsFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Block(format) => format.fmt(f),
            Self::Bgra => f.write_str("32-bit"),
            Self::Bgr => f.write_str("24-bit"),
            Self::Alpha => f.write_str("8-bit"),
        }
    }
}

/// What the start of a DDS file tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DdsFacts {
    /// How the engine takes its texels.
    pub format: DdsFormat,
    /// Whether its masks say that the channels are other than the engine takes them for.
    pub is_misread: bool,
    /// The mip levels that its header counts and its data does not hold.
    pub missing_levels: u32,
    /// If it is a normal map, the channel that holds x, as far as its format and its first texels
    /// tell.
    pub normal_x: Option<NormalX>,
    /// What it was made from, if `idmtr compress` wrote it.
    pub stamp: Option<Stamp>,
}

/// A file whose header has been accepted.
pub(super) struct Dds<'a> {
    header: RawHeader,
    format: DdsFormat,
    /// As much of the texels as was read.
    data: &'a [u8],
    /// The mip levels that the whole file holds: at least one.
    levels: u32,
    missing_levels: u32,
}

/// The bytes of one mip level.
struct StoredLevel<'a> {
    size: Size,
    data: &'a [u8],
}

/// Mip levels that keep their blocks.
pub(super) struct BlockLevels {
    pub format: TexelFormat,
    pub levels: Vec<Level>,
}

impl StoredLevel<'_> {
    /// Whether a DXT1 block picks the fourth of three colours, which BC1 samples as clear.
    fn has_clear_texel(&self) -> bool {
        /// The low bit of each of the sixteen indices.
        const LOW_BITS: u32 = 0x5555_5555;
        let is_clear = |&[a0, a1, b0, b1, i0, i1, i2, i3]: &[u8; 8]| {
            let has_three_colors = u16::from_le_bytes([a0, a1]) <= u16::from_le_bytes([b0, b1]);
            let indices = u32::from_le_bytes([i0, i1, i2, i3]);
            has_three_colors && indices & (indices >> 1) & LOW_BITS != 0
        };
        self.data.as_chunks().0.iter().any(is_clear)
    }
}

pub(super) fn has_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(b"DDS ")
}

/// The compressed formats that an engine reads.
pub(super) fn readable_formats(dialect: Dialect) -> &'static [BlockFormat] {
    let rules = dialect.rules().images.dds;
    rules.map_or(&[], |rules| rules.formats)
}

fn four_cc(header: &RawHeader) -> Option<[u8; 4]> {
    let pixels = &header.pixel_format;
    (pixels.flags.bits() & HAS_FOUR_CC != 0).then_some(pixels.four_cc.0.to_le_bytes())
}

/// A format's name as tools show it.
fn format_name(header: &RawHeader) -> String {
    let Some(code) = four_cc(header) else {
        return format!("{} bits a pixel", header.pixel_format.rgb_bit_count);
    };
    let code = code.escape_ascii();
    let checked = Header::from_raw(header, &Default::default()).ok();
    let Some(format) = checked.and_then(|checked| Format::from_header(&checked).ok()) else {
        return code.to_string();
    };
    match &header.dx10 {
        Some(dx10) => {
            let name = DxgiFormat::try_from(dx10.dxgi_format).map(|format| format!("{format:?}"));
            format!("{} with a DX10 header", name.unwrap_or_default())
        }
        None => format!("{code} ({format:?})"),
    }
}

/// The mip levels that a header counts, as far as an image of its size can have them.
fn counted_levels(header: &RawHeader) -> u32 {
    if header.flags.bits() & HAS_MIP_COUNT == 0 {
        return 1;
    }
    let most = Size::new(header.width, header.height).most_mip_levels();
    header.mipmap_count.clamp(1, most)
}

/// Two-channel normal maps leave z to the shader.
pub(super) fn with_z(texel: u32) -> u32 {
    let x = channel(texel, 0) as f32 / 127.5 - 1.0;
    let y = channel(texel, 1) as f32 / 127.5 - 1.0;
    let z = (1.0 - x * x - y * y).max(0.0).sqrt();
    let blue = (z * 127.5 + 127.5) as u32;
    red_and_green(texel) | blue << 16
}

/// Whether a channel could hold a normal's x. That is near the middle on average, and a channel
/// that is not used is 0 or 255.
fn could_hold_x(sample: &Image, index: u32) -> bool {
    const MIDDLE: std::ops::Range<i32> = 8..248;
    let values = sample.texels.iter().map(|&texel| channel(texel, index));
    let mean = values.sum::<i32>() / sample.texels.len() as i32;
    MIDDLE.contains(&mean)
}

impl<'a> Dds<'a> {
    /// Refuses what the engine refuses. Only the start of the file need be there.
    pub fn open(file: &'a File, dialect: Dialect) -> Result<Self, FileError> {
        let mut data = &file.bytes[..];
        Header::read_magic(&mut data).map_err(|_| FileError::NotOfFormat("DDS"))?;
        let header = RawHeader::read(&mut data).map_err(|_| FileError::ShortHeader)?;
        let is_readable = |format: &DdsFormat| match format {
            DdsFormat::Block(block) => readable_formats(dialect).contains(block),
            _ => true,
        };
        let Some(format) = DdsFormat::of(&header).filter(is_readable) else {
            let format = format_name(&header);
            return Err(FileError::DdsFormat { format, dialect });
        };
        let size = Size::new(header.width, header.height);
        Image::check_size(size)?;

        let counted = counted_levels(&header);
        let mut end = file.bytes.len() - data.len();
        let mut levels = 0;
        while levels < counted {
            end += format.bytes_for(size.mip_level(levels));
            if end as u64 > file.size {
                break;
            }
            levels += 1;
        }
        if levels == 0 {
            return Err(FileError::CutShort);
        }
        Ok(Self {
            header,
            format,
            data,
            levels,
            missing_levels: counted - levels,
        })
    }

    pub fn size(&self) -> Size {
        Size::new(self.header.width, self.header.height)
    }

    /// Without the flag for alpha, the engine uploads DXT1 in a format that has none.
    fn is_opaque_dxt1(&self) -> bool {
        self.format == DdsFormat::Block(BlockFormat::Dxt1)
            && self.header.pixel_format.flags.bits() & HAS_ALPHA == 0
    }

    pub fn has_two_channels(&self) -> bool {
        self.format == DdsFormat::Block(BlockFormat::Ati2)
    }

    /// Whether the format that the engine uploads it in has an alpha channel.
    pub fn has_alpha(&self) -> bool {
        match self.format {
            DdsFormat::Block(BlockFormat::Ati1 | BlockFormat::Ati2) | DdsFormat::Bgr => false,
            _ => !self.is_opaque_dxt1(),
        }
    }

    fn decode(&self, data: &[u8], size: Size) -> Result<Image, FileError> {
        let image = self.format.decode(data, size).ok_or(FileError::CutShort)?;
        if self.has_two_channels() {
            Ok(image.map(with_z))
        } else if self.is_opaque_dxt1() {
            Ok(image.map(|texel| texel | ALPHA))
        } else {
            Ok(image)
        }
    }

    pub fn first_level(&self) -> Result<Image, FileError> {
        self.decode(self.data, self.size())
    }

    fn stored_levels(&self) -> Result<Vec<StoredLevel<'a>>, FileError> {
        let mut rest = self.data;
        let mut levels = Vec::new();
        for level in 0..self.levels {
            let size = self.size().mip_level(level);
            let data = rest.split_off(..self.format.bytes_for(size));
            let data = data.ok_or(FileError::CutShort)?;
            levels.push(StoredLevel { size, data });
        }
        Ok(levels)
    }

    /// The mip levels as they are stored, if a GPU samples them as the engine does.
    pub fn block_levels(&self) -> Result<Option<BlockLevels>, FileError> {
        let DdsFormat::Block(block) = self.format else {
            return Ok(None);
        };
        let format = match block {
            BlockFormat::Dxt1 => TexelFormat::Bc1,
            BlockFormat::Dxt3 => TexelFormat::Bc2,
            BlockFormat::Dxt5 | BlockFormat::Rxgb => TexelFormat::Bc3,
            BlockFormat::Ati2 => TexelFormat::Bc5,
            BlockFormat::Bc7 => TexelFormat::Bc7,
            // The Dark Mod samples it as grey, and BC4 is red.
            BlockFormat::Ati1 => return Ok(None),
        };
        if !self.size().is_whole_blocks() {
            return Ok(None);
        }
        let stored = self.stored_levels()?;
        if self.is_opaque_dxt1() && stored.iter().any(StoredLevel::has_clear_texel) {
            return Ok(None);
        }
        let keep =
            |level: &StoredLevel<'_>| Level::from_blocks(block, level.size, level.data.to_vec());
        let levels = stored.iter().map(keep).collect();
        Ok(Some(BlockLevels { format, levels }))
    }

    /// Decodes all the mip levels.
    pub fn decoded_levels(&self) -> Result<Vec<Image>, FileError> {
        let decode = |level: &StoredLevel<'_>| self.decode(level.data, level.size);
        self.stored_levels()?.iter().map(decode).collect()
    }

    fn normal_x(&self) -> Option<NormalX> {
        const SAMPLE: Size = Size::new(64, BLOCK_SIDE);
        match self.format {
            DdsFormat::Block(BlockFormat::Rxgb) => return Some(NormalX::Alpha),
            DdsFormat::Block(BlockFormat::Dxt1 | BlockFormat::Ati2) | DdsFormat::Bgr => {
                return Some(NormalX::Red);
            }
            _ => {}
        }
        let size = Size::new(
            self.header.width.min(SAMPLE.width),
            self.header.height.min(SAMPLE.height),
        );
        let sample = self.format.decode(self.data, size)?;
        let in_red = could_hold_x(&sample, 0);
        let in_alpha = could_hold_x(&sample, 3);
        match (in_red, in_alpha) {
            (true, false) => Some(NormalX::Red),
            (false, true) => Some(NormalX::Alpha),
            _ => None,
        }
    }

    pub fn facts(&self) -> DdsFacts {
        let pixels = &self.header.pixel_format;
        let is_misread = match self.format {
            DdsFormat::Block(_) => false,
            DdsFormat::Bgra | DdsFormat::Bgr => !matches!(pixels.b_bit_mask, 0 | FIRST_BYTE),
            DdsFormat::Alpha => pixels.r_bit_mask != 0 || pixels.a_bit_mask == 0,
        };
        DdsFacts {
            format: self.format,
            is_misread,
            missing_levels: self.missing_levels,
            normal_x: self.normal_x(),
            stamp: Stamp::read(self.header.reserved1),
        }
    }
}
