//! Reads a picture of any format that idmtr can decode, whether or not an engine does.

use ::image::ImageFormat;
use dds::{ColorFormat, ImageViewMut};

use super::dds::{Dds, has_magic};
use super::decode::{Opened, decode_general, general_size};
use super::{ALPHA, DdsFormat, FileError, Image, ImageError, RED, Size};
use crate::dialect::{BlockFormat, Dialect};
use crate::files::File;

fn x_to_red(texel: u32) -> u32 {
    texel & !RED | texel >> 24 | ALPHA
}

fn decode_dds(file: &File) -> Result<Image, FileError> {
    if let Ok(dds) = Dds::open(file, Dialect::DarkMod) {
        let facts = dds.facts();
        if facts.format == DdsFormat::Block(BlockFormat::Rxgb) {
            return Ok(dds.first_level()?.map(x_to_red));
        }
        if !facts.is_misread {
            return dds.first_level();
        }
    }
    let mut decoder =
        dds::Decoder::new(std::io::Cursor::new(&file.bytes)).map_err(FileError::undecodable)?;
    let stored = decoder.main_size();
    let size = Size::new(stored.width, stored.height);
    Image::check_size(size)?;
    let mut image = Image::blank(size);
    let bytes = bytemuck::cast_slice_mut(&mut image.texels);
    let view = ImageViewMut::new(bytes, stored, ColorFormat::RGBA_U8).ok_or(FileError::CutShort)?;
    decoder.read_surface(view).map_err(FileError::undecodable)?;
    Ok(image)
}

fn decode(file: &File) -> Result<Image, FileError> {
    if has_magic(&file.bytes) {
        return decode_dds(file);
    }
    // Of all the engines, this one reads the most kinds of TGA.
    let refusal = match Opened::new(file, Dialect::DarkMod).and_then(|it| it.decode()) {
        Ok(image) => return Ok(image),
        Err(refusal) => refusal,
    };
    let format = ::image::guess_format(&file.bytes)
        .ok()
        .filter(ImageFormat::reading_enabled);
    let format = format.ok_or(refusal)?;
    Image::check_size(general_size(&file.bytes, format)?)?;
    let rgba = decode_general(&file.bytes, format)?.into_rgba8();
    Ok(Image::from_rgba(rgba.width(), rgba.height(), &rgba)?)
}

impl Image {
    /// Decodes a TGA, JPEG, PNG, BMP, PCX, EXR, HDR or DDS file at its own size. A normal map comes
    /// with x in red, however it is stored.
    pub fn decode_any(file: &File) -> Result<Self, ImageError> {
        decode(file).map_err(|error| error.of(file))
    }

    /// Turns a normal map whose green points up the picture into one whose green points down, as
    /// the engines have it, or back.
    #[must_use]
    pub fn with_green_flipped(self) -> Self {
        self.map(|texel| texel ^ super::GREEN)
    }
}
