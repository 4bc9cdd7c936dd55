//! Picks a decoder by a file's extension, as the engine does. Errors are reasons, to follow the file's name.

use std::io::Cursor;

use ::image::{ImageFormat, ImageReader};

use super::dds::{Dds, DdsFacts};
use super::{Image, tga, whole};
use crate::files::{File, extension};
use crate::limits;
use crate::syntax::Dialect;

pub(super) const CUT_SHORT: &str = "it ends before its last pixel";

enum Decoder<'a> {
    Tga(tga::Header),
    Pcx,
    Dds(Dds<'a>),
    /// 32-bit BMP, whose fourth byte the engine takes for alpha. Holds where the rows start.
    BmpWithAlpha(usize),
    Library(ImageFormat),
}

fn reason(error: impl std::fmt::Display) -> String {
    format!("it is damaged or of a kind that cannot be read ({error})")
}

fn library(bytes: &[u8], format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
    ImageReader::with_format(Cursor::new(bytes), format)
}

fn bmp(bytes: &[u8]) -> Result<Decoder<'static>, String> {
    let word = |at: usize| {
        bytes
            .get(at..)
            .and_then(<[u8]>::first_chunk)
            .map(|&word| i32::from_le_bytes(word))
    };
    match (
        word(10),
        word(22),
        word(28).map(|bits| bits & 0xffff),
        word(30),
    ) {
        (Some(start), Some(0..), Some(32), Some(0)) => Ok(Decoder::BmpWithAlpha(start as usize)),
        (_, Some(0..), Some(8 | 24), Some(0)) => Ok(Decoder::Library(ImageFormat::Bmp)),
        _ => Err(
            "the engine reads only uncompressed, bottom-up BMP files of 8, 24 or 32 bits".into(),
        ),
    }
}

/// Reads as much of a file as tells its size, and refuses what the engine refuses.
fn open(file: &File, dialect: Dialect) -> Result<(Decoder<'_>, [u32; 2]), String> {
    if file.size > limits::FILE_BYTES {
        return Err(crate::files::too_large(limits::FILE_BYTES).to_string());
    }
    let bytes = &file.bytes[..];
    let named = ImageFormat::from_path(&file.origin.path).ok();
    if let Ok(
        actual @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Dds | ImageFormat::WebP),
    ) = ::image::guess_format(bytes)
        && named != Some(actual)
    {
        let actual = actual.extensions_str()[0].to_ascii_uppercase();
        return Err(format!(
            "it is a {actual} file under another extension; convert it, since renaming is not enough"
        ));
    }
    let decoder = match extension(&file.origin.path)
        .unwrap_or_default()
        .to_ascii_lowercase()
        .as_str()
    {
        "tga" => match tga::Header::read(bytes, file.size) {
            Ok(header) => Decoder::Tga(header),
            Err(_)
                if dialect.rules().images.reads_every_tga
                    && (bytes.get(2).is_some_and(|kind| matches!(kind, 1 | 9 | 11))
                        || matches!(bytes.get(16), Some(15 | 16))) =>
            {
                Decoder::Library(ImageFormat::Tga)
            }
            Err(reason) => return Err(reason),
        },
        "bmp" => bmp(bytes)?,
        "pcx" => Decoder::Pcx,
        "dds" => Decoder::Dds(Dds::open(bytes, file.size, dialect)?),
        other => {
            Decoder::Library(ImageFormat::from_extension(other).ok_or("its format is unknown")?)
        }
    };
    let size = match &decoder {
        Decoder::Tga(header) => header.size,
        Decoder::Dds(dds) => dds.size(),
        Decoder::Pcx => match pcx::Reader::from_mem(bytes).map_err(reason)? {
            pcx if pcx.palette_length() == Some(256) && pcx.width().max(pcx.height()) <= 1024 => {
                [pcx.width().into(), pcx.height().into()]
            }
            _ => {
                return Err(
                    "the engine reads only PCX files of 8 bits with a palette, at most 1024 a side"
                        .into(),
                );
            }
        },
        Decoder::BmpWithAlpha(_) => library(bytes, ImageFormat::Bmp)
            .into_dimensions()
            .map_err(reason)?
            .into(),
        Decoder::Library(format) => library(bytes, *format)
            .into_dimensions()
            .map_err(reason)?
            .into(),
    };
    Image::check_size(size[0], size[1]).map_err(|error| error.to_string())?;
    Ok((decoder, size))
}

/// What the start of a file tells.
pub(super) struct Heading {
    pub size: [usize; 2],
    pub dds: Option<DdsFacts>,
    /// Whether its length shows that it is whole. If not, only [`check_whole`] does.
    pub is_whole: bool,
}

/// Only the start of the file need be there.
pub(super) fn heading(file: &File, dialect: Dialect) -> Result<Heading, String> {
    let (decoder, size) = open(file, dialect)?;
    let (dds, is_whole) = match decoder {
        Decoder::Dds(dds) => (Some(dds.facts()), true),
        Decoder::Tga(header) => (None, !header.compressed),
        _ => (None, false),
    };
    Ok(Heading {
        size: size.map(|side| side as usize),
        dds,
        is_whole,
    })
}

/// Checks that a file holds all its pixels. The common formats are not decoded for that.
pub(super) fn check_whole(file: &File, dialect: Dialect) -> Result<(), String> {
    match open(file, dialect)?.0 {
        Decoder::Tga(header) if header.compressed => tga::check_packets(&header, &file.bytes),
        Decoder::Tga(_) | Decoder::Dds(_) => Ok(()),
        Decoder::Library(ImageFormat::Png) => whole::png(&file.bytes),
        Decoder::Library(ImageFormat::Jpeg) => whole::jpeg(&file.bytes),
        _ => decode(file, dialect).map(drop),
    }
}

pub(super) fn decode(file: &File, dialect: Dialect) -> Result<Image, String> {
    let ((decoder, [width, height]), bytes) = (open(file, dialect)?, &file.bytes[..]);
    match decoder {
        Decoder::Tga(header) => tga::decode(&header, bytes),
        Decoder::BmpWithAlpha(start) => tga::raw(
            bytes.get(start..).unwrap_or_default(),
            [width as usize, height as usize],
            4,
            false,
        ),
        Decoder::Dds(dds) => Ok(dds.decode(1)?.swap_remove(0)),
        Decoder::Pcx => {
            let mut rgb = vec![0; width as usize * height as usize * 3];
            pcx::Reader::from_mem(bytes)
                .and_then(|mut pcx| pcx.read_rgb_pixels(&mut rgb))
                .map_err(reason)?;
            let mut texels = rgb.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]);
            Ok(Image::from_fn(width as usize, height as usize, |_, _| {
                texels.next().unwrap_or_default()
            }))
        }
        Decoder::Library(format) => {
            // The JPEG decoder would fill what is missing with grey.
            if format == ImageFormat::Jpeg {
                whole::jpeg(bytes)?;
            }
            let decoded = library(bytes, format)
                .decode()
                .map_err(reason)?
                .into_rgba8();
            Image::from_rgba(decoded.width(), decoded.height(), &decoded).map_err(reason)
        }
    }
}
