//! Picks a decoder by a file's extension, as the engine does. Errors are reasons, to follow the file's name.

use std::io::Cursor;

use ::image::{ImageFormat, ImageReader};

use super::{Image, dds, tga};
use crate::files::{File, extension};
use crate::syntax::Dialect;

enum Decoder {
    Tga(tga::Header),
    Pcx,
    Dds,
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

fn bmp(bytes: &[u8]) -> Result<Decoder, String> {
    let word = |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).map(|&word| i32::from_le_bytes(word));
    match (word(10), word(22), word(28).map(|bits| bits & 0xffff), word(30)) {
        (Some(start), Some(0..), Some(32), Some(0)) => Ok(Decoder::BmpWithAlpha(start as usize)),
        (_, Some(0..), Some(8 | 24), Some(0)) => Ok(Decoder::Library(ImageFormat::Bmp)),
        _ => Err("the engine reads only uncompressed, bottom-up BMP files of 8, 24 or 32 bits".into()),
    }
}

/// Reads as much of a file as tells its size, and refuses what the engine refuses.
fn open(file: &File, dialect: Dialect) -> Result<(Decoder, [u32; 2]), String> {
    let bytes = &file.bytes[..];
    let decoder = match extension(&file.origin.path).unwrap_or_default().to_ascii_lowercase().as_str() {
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
        "dds" => Decoder::Dds,
        other => Decoder::Library(ImageFormat::from_extension(other).ok_or("its format is unknown")?),
    };
    let size = match &decoder {
        Decoder::Tga(header) => header.size,
        Decoder::Dds => dds::size(bytes, dialect)?,
        Decoder::Pcx => match pcx::Reader::from_mem(bytes).map_err(reason)? {
            pcx if pcx.palette_length() == Some(256) && pcx.width().max(pcx.height()) <= 1024 => {
                [pcx.width().into(), pcx.height().into()]
            }
            _ => return Err("the engine reads only PCX files of 8 bits with a palette, at most 1024 a side".into()),
        },
        Decoder::BmpWithAlpha(_) => library(bytes, ImageFormat::Bmp).into_dimensions().map_err(reason)?.into(),
        Decoder::Library(format) => library(bytes, *format).into_dimensions().map_err(reason)?.into(),
    };
    Image::check_size(size[0], size[1]).map_err(|error| error.to_string())?;
    Ok((decoder, size))
}

/// A file's width and height. Only the start of the file need be there.
pub(super) fn size(file: &File, dialect: Dialect) -> Result<[usize; 2], String> {
    Ok(open(file, dialect)?.1.map(|side| side as usize))
}

pub(super) fn decode(file: &File, dialect: Dialect) -> Result<Image, String> {
    let ((decoder, [width, height]), bytes) = (open(file, dialect)?, &file.bytes[..]);
    match decoder {
        Decoder::Tga(header) => tga::decode(&header, bytes),
        Decoder::BmpWithAlpha(start) => {
            tga::raw(bytes.get(start..).unwrap_or_default(), [width as usize, height as usize], 4, false)
        }
        Decoder::Dds => Ok(dds::decode(bytes, dialect, 1)?.levels.swap_remove(0)),
        Decoder::Pcx => {
            let mut rgb = vec![0; width as usize * height as usize * 3];
            pcx::Reader::from_mem(bytes).and_then(|mut pcx| pcx.read_rgb_pixels(&mut rgb)).map_err(reason)?;
            let mut texels = rgb.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]);
            Ok(Image::from_fn(width as usize, height as usize, |_, _| texels.next().unwrap_or_default()))
        }
        Decoder::Library(format) => {
            let decoded = library(bytes, format).decode().map_err(reason)?.into_rgba8();
            Image::from_rgba(decoded.width(), decoded.height(), &decoded).map_err(reason)
        }
    }
}
