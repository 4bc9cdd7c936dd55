//! Picks a decoder by a file's extension, as the engine's `R_LoadImage` does.

use std::io::Cursor;

use ::image::{DynamicImage, ImageFormat, ImageReader};

use super::dds::{Dds, DdsFacts};
use super::float::FloatImage;
use super::tga::{self, RowOrder, Rows};
use super::{FileError, Image, Size, whole};
use crate::dialect::Dialect;
use crate::files::{self, File};
use crate::limits;

enum Decoder<'a> {
    Tga(tga::Header),
    Pcx,
    Dds(Dds<'a>),
    /// 32-bit BMP, whose fourth byte the engine takes for alpha.
    BmpWithAlpha {
        data_start: usize,
    },
    /// A format that the `image` crate reads as the engine does.
    General(ImageFormat),
}

fn reader(bytes: &[u8], format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
    ImageReader::with_format(Cursor::new(bytes), format)
}

pub(super) fn general_size(bytes: &[u8], format: ImageFormat) -> Result<Size, FileError> {
    match reader(bytes, format).into_dimensions() {
        Ok((width, height)) => Ok(Size::new(width, height)),
        Err(error) => Err(FileError::undecodable(error)),
    }
}

pub(super) fn decode_general(bytes: &[u8], format: ImageFormat) -> Result<DynamicImage, FileError> {
    // The JPEG decoder would fill what is missing with grey.
    if format == ImageFormat::Jpeg {
        whole::jpeg(bytes)?;
    }
    let decoded = reader(bytes, format).decode();
    decoded.map_err(FileError::undecodable)
}

/// The decoder for a BMP file that `LoadBMP` accepts.
fn bmp_decoder(bytes: &[u8]) -> Option<Decoder<'static>> {
    // The offsets of the header's fields.
    const DATA_START: usize = 10;
    const HEIGHT: usize = 22;
    const BITS: usize = 28;
    const COMPRESSION: usize = 30;
    let word = |at: usize| Some(i32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let is_top_first = word(HEIGHT)? < 0;
    if is_top_first || word(COMPRESSION)? != 0 {
        return None;
    }
    match word(BITS)? as u16 {
        8 | 24 => Some(Decoder::General(ImageFormat::Bmp)),
        32 => Some(Decoder::BmpWithAlpha {
            data_start: word(DATA_START)? as usize,
        }),
        _ => None,
    }
}

/// The size of a PCX file that `LoadPCX` accepts.
fn pcx_size(bytes: &[u8]) -> Result<Size, FileError> {
    const COLORS: u16 = 256;
    const LONGEST_SIDE: u16 = 1024;
    let pcx = pcx::Reader::from_mem(bytes).map_err(FileError::undecodable)?;
    if pcx.palette_length() != Some(COLORS) || pcx.width().max(pcx.height()) > LONGEST_SIDE {
        return Err(FileError::PcxKind);
    }
    Ok(Size::new(pcx.width().into(), pcx.height().into()))
}

fn decode_pcx(bytes: &[u8], size: Size) -> Result<Image, FileError> {
    let mut rgb = vec![[0; 3]; size.area() as usize];
    pcx::Reader::from_mem(bytes)
        .and_then(|mut pcx| pcx.read_rgb_pixels(rgb.as_flattened_mut()))
        .map_err(FileError::undecodable)?;
    let opaque = |&[r, g, b]: &[u8; 3]| u32::from_le_bytes([r, g, b, 255]);
    Ok(Image::from_texels(size, rgb.iter().map(opaque).collect()))
}

/// Refuses a file whose first bytes are those of another format than its extension names.
fn check_extension(file: &File) -> Result<(), FileError> {
    let Ok(actual) = ::image::guess_format(&file.bytes) else {
        return Ok(());
    };
    let name = match actual {
        ImageFormat::Png => "PNG",
        ImageFormat::Jpeg => "JPG",
        ImageFormat::Dds => "DDS",
        ImageFormat::WebP => "WEBP",
        // A TGA file may start as the other formats do.
        _ => return Ok(()),
    };
    if ImageFormat::from_path(&file.origin.path).ok() != Some(actual) {
        return Err(FileError::Renamed(name));
    }
    Ok(())
}

impl<'a> Decoder<'a> {
    fn choose(file: &'a File, dialect: Dialect) -> Result<Self, FileError> {
        let bytes = &file.bytes[..];
        let extension = files::extension(&file.origin.path).unwrap_or_default();
        match extension.to_ascii_lowercase().as_str() {
            "tga" if dialect.rules().images.reads_every_tga && tga::is_unusual(bytes) => {
                Ok(Self::General(ImageFormat::Tga))
            }
            "tga" => tga::Header::read(bytes, file.size).map(Self::Tga),
            "bmp" => bmp_decoder(bytes).ok_or(FileError::BmpKind),
            "pcx" => Ok(Self::Pcx),
            "dds" => Dds::open(file, dialect).map(Self::Dds),
            other => ImageFormat::from_extension(other)
                .map(Self::General)
                .ok_or(FileError::UnknownFormat),
        }
    }

    fn size(&self, bytes: &[u8]) -> Result<Size, FileError> {
        match self {
            Self::Tga(header) => Ok(header.rows.size),
            Self::Dds(dds) => Ok(dds.size()),
            Self::Pcx => pcx_size(bytes),
            Self::BmpWithAlpha { .. } => general_size(bytes, ImageFormat::Bmp),
            Self::General(format) => general_size(bytes, *format),
        }
    }
}

/// A file whose header the engine accepts.
pub(super) struct Opened<'a> {
    bytes: &'a [u8],
    decoder: Decoder<'a>,
    pub size: Size,
}

impl<'a> Opened<'a> {
    /// Only the start of the file need be there.
    pub fn new(file: &'a File, dialect: Dialect) -> Result<Self, FileError> {
        if file.size > limits::FILE_BYTES {
            return Err(FileError::unreadable(&files::too_large(limits::FILE_BYTES)));
        }
        check_extension(file)?;
        let decoder = Decoder::choose(file, dialect)?;
        let size = decoder.size(&file.bytes)?;
        Image::check_size(size)?;
        Ok(Self {
            bytes: &file.bytes,
            decoder,
            size,
        })
    }

    pub fn dds_facts(&self) -> Option<DdsFacts> {
        match &self.decoder {
            Decoder::Dds(dds) => Some(dds.facts()),
            _ => None,
        }
    }

    /// Whether its length shows that it is whole. If not, only [`Self::check_whole`] does.
    pub fn is_known_whole(&self) -> bool {
        match &self.decoder {
            Decoder::Dds(_) => true,
            Decoder::Tga(header) => !header.is_compressed,
            _ => false,
        }
    }

    /// Checks that it holds all its pixels. The common formats are not decoded for that.
    pub fn check_whole(&self) -> Result<(), FileError> {
        if self.is_known_whole() {
            return Ok(());
        }
        match &self.decoder {
            Decoder::Tga(header) => tga::check_packets(header, self.bytes),
            Decoder::General(ImageFormat::Png) => whole::png(self.bytes),
            Decoder::General(ImageFormat::Jpeg) => whole::jpeg(self.bytes),
            _ => self.decode().map(drop),
        }
    }

    /// Decodes an `.exr` or `.hdr` file.
    pub fn decode_floats(&self) -> Result<FloatImage, FileError> {
        let Decoder::General(format) = self.decoder else {
            return Err(FileError::UnknownFormat);
        };
        decode_general(self.bytes, format).map(FloatImage::from_decoded)
    }

    pub fn decode(&self) -> Result<Image, FileError> {
        match &self.decoder {
            Decoder::Tga(header) => tga::decode(header, self.bytes),
            Decoder::BmpWithAlpha { data_start } => {
                let rows = Rows {
                    size: self.size,
                    bytes_per_texel: 4,
                    order: RowOrder::BottomFirst,
                };
                rows.decode(self.bytes.get(*data_start..).unwrap_or_default())
            }
            Decoder::Dds(dds) => dds.first_level(),
            Decoder::Pcx => decode_pcx(self.bytes, self.size),
            Decoder::General(format) => {
                let rgba = decode_general(self.bytes, *format)?.into_rgba8();
                Ok(Image::from_rgba(rgba.width(), rgba.height(), &rgba)?)
            }
        }
    }
}
