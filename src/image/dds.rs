//! DDS files as the engines read them: by their four-letter code or their bit count, whatever their masks say.

use dds::header::{Header, RawHeader};
use dds::{ColorFormat, Format, ImageViewMut, Size};

use super::decode::CUT_SHORT;
use super::{ALPHA, Image, channel};
use crate::dialect::{BlockFormat, Dialect, NormalX};

const HAS_ALPHA: u32 = 1;
const HAS_FOUR_CC: u32 = 4;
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

    fn bytes_for(self, size: Size) -> u64 {
        let blocks = u64::from(size.width.div_ceil(4)) * u64::from(size.height.div_ceil(4));
        match self {
            Self::Block(BlockFormat::Dxt1 | BlockFormat::Ati1) => 8 * blocks,
            Self::Block(_) => 16 * blocks,
            Self::Bgra => 4 * size.pixels(),
            Self::Bgr => 3 * size.pixels(),
            Self::Alpha => size.pixels(),
        }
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
    /// If it is a normal map, the channel that holds x, as far as its format and its first texels tell.
    pub normal_x: Option<NormalX>,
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

pub(super) fn has_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(b"DDS ")
}

/// The format by which an engine would know a header, if any engine does.
fn known_format(header: &RawHeader) -> Option<DdsFormat> {
    let pixels = &header.pixel_format;
    if pixels.flags.bits() & HAS_FOUR_CC == 0 {
        return match pixels.rgb_bit_count {
            32 => Some(DdsFormat::Bgra),
            24 => Some(DdsFormat::Bgr),
            8 => Some(DdsFormat::Alpha),
            _ => None,
        };
    }
    let block = match &pixels.four_cc.0.to_le_bytes() {
        b"BC70" | b"BC7L" => BlockFormat::Bc7,
        b"DX10" if header.dx10.as_ref()?.dxgi_format == DXGI_BC7 => BlockFormat::Bc7,
        code => BlockFormat::ALL
            .iter()
            .copied()
            .find(|format| format.name().as_bytes() == code)?,
    };
    Some(DdsFormat::Block(block))
}

/// A format's name as tools show it.
fn format_name(header: &RawHeader) -> String {
    let pixels = &header.pixel_format;
    let code = pixels.four_cc.0.to_le_bytes();
    let modern = Header::from_raw(header, &Default::default())
        .ok()
        .and_then(|read| Format::from_header(&read).ok());
    match modern {
        _ if pixels.flags.bits() & HAS_FOUR_CC == 0 => {
            format!("{} bits a pixel", pixels.rgb_bit_count)
        }
        Some(_) if let Some(more) = &header.dx10 => {
            let name = dds::header::DxgiFormat::try_from(more.dxgi_format)
                .map(|format| format!("{format:?}"));
            format!("{} with a DX10 header", name.unwrap_or_default())
        }
        Some(format) => format!("{} ({format:?})", code.escape_ascii()),
        None => code.escape_ascii().to_string(),
    }
}

fn refusal(header: &RawHeader, readable: &[BlockFormat], dialect: Dialect) -> String {
    let for_normals = match dialect.rules().images.normal_x {
        NormalX::Alpha => BlockFormat::Rxgb,
        NormalX::Red => BlockFormat::Ati2,
    };
    let choices: Vec<_> = readable.iter().map(|format| format.name()).collect();
    format!(
        "its format is {}, and {} reads {} (use {for_normals} for a normal map)",
        format_name(header),
        dialect.title(),
        choices.join(", ")
    )
}

fn level_size(header: &RawHeader, level: u32) -> Size {
    Size::new(
        (header.width >> level).max(1),
        (header.height >> level).max(1),
    )
}

/// Two-channel normal maps leave z to the shader.
fn with_z(texel: u32) -> u32 {
    let [x, y] = [0, 1].map(|index| channel(texel, index) as f32 / 127.5 - 1.0);
    let z = (1.0 - x * x - y * y).max(0.0).sqrt();
    texel & 0xffff | ((z * 127.5 + 127.5) as u32) << 16 | ALPHA
}

impl<'a> Dds<'a> {
    /// Reads the start of a file of `length` bytes, and refuses what the engine refuses.
    pub fn open(start: &'a [u8], length: u64, dialect: Dialect) -> Result<Self, String> {
        let mut data = start;
        Header::read_magic(&mut data).map_err(|_| "it is not a DDS file")?;
        let header = RawHeader::read(&mut data).map_err(|_| "it ends within its header")?;
        let readable = dialect
            .rules()
            .images
            .dds
            .map_or(&[][..], |rules| rules.formats);
        let format = match known_format(&header) {
            Some(DdsFormat::Block(block)) if !readable.contains(&block) => None,
            known => known,
        };
        let format = format.ok_or_else(|| refusal(&header, readable, dialect))?;
        Image::check_size(header.width, header.height).map_err(|error| error.to_string())?;

        let counted = if header.flags.bits() & HAS_MIP_COUNT != 0 {
            header.mipmap_count
        } else {
            1
        };
        let counted = counted.clamp(1, header.width.max(header.height).ilog2() + 1);
        let mut end = (start.len() - data.len()) as u64;
        let mut levels = 0;
        for level in 0..counted {
            end += format.bytes_for(level_size(&header, level));
            levels += u32::from(end <= length);
        }
        if levels == 0 {
            return Err(CUT_SHORT.into());
        }
        Ok(Self {
            header,
            format,
            data,
            levels,
            missing_levels: counted - levels,
        })
    }

    pub fn size(&self) -> [u32; 2] {
        [self.header.width, self.header.height]
    }

    /// Decodes the next texels as an image of this size.
    fn decode_next(&self, data: &mut &[u8], size: Size) -> Option<Image> {
        let mut image = Image::blank(size.width as usize, size.height as usize);
        let view = ImageViewMut::new(
            bytemuck::cast_slice_mut(&mut image.texels),
            size,
            ColorFormat::RGBA_U8,
        )?;
        dds::decode(data, view, self.format.decoder(), &Default::default()).ok()?;
        let has_alpha = self.header.pixel_format.flags.bits() & HAS_ALPHA != 0;
        Some(match self.format {
            DdsFormat::Block(BlockFormat::Ati2) => image.map(with_z),
            DdsFormat::Block(BlockFormat::Dxt1) if !has_alpha => image.map(|texel| texel | ALPHA),
            _ => image,
        })
    }

    /// Decodes up to `most` of the mip levels, and at least one.
    pub fn decode(&self, most: u32) -> Result<Vec<Image>, String> {
        let mut data = self.data;
        let levels = (0..self.levels.min(most))
            .map(|level| self.decode_next(&mut data, level_size(&self.header, level)));
        levels
            .collect::<Option<_>>()
            .ok_or_else(|| CUT_SHORT.into())
    }

    /// A normal's x is near the middle of its channel on average, and a channel that is not used is 0 or 255.
    fn normal_x(&self) -> Option<NormalX> {
        const SAMPLE_WIDTH: u32 = 64;
        const RED: u32 = 0;
        const ALPHA: u32 = 3;
        match self.format {
            DdsFormat::Block(BlockFormat::Rxgb) => return Some(NormalX::Alpha),
            DdsFormat::Block(BlockFormat::Dxt1 | BlockFormat::Ati2) | DdsFormat::Bgr => {
                return Some(NormalX::Red);
            }
            _ => {}
        }
        let size = Size::new(
            self.header.width.min(SAMPLE_WIDTH),
            self.header.height.min(4),
        );
        let sample = self.decode_next(&mut &*self.data, size)?;
        let is_used = |index| {
            let sum: i32 = sample
                .texels
                .iter()
                .map(|&texel| channel(texel, index))
                .sum();
            (8..248).contains(&(sum / sample.texels.len() as i32))
        };
        match (is_used(RED), is_used(ALPHA)) {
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
        }
    }
}
