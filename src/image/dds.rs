//! The `dds/` folder, whose files stand in for whole image programs.

use dds::header::{Header, RawHeader};
use dds::{ColorFormat, Format, ImageViewMut, Size};

use super::{ALPHA, Image};
use crate::syntax::Dialect;

/// The path of the `.dds` file that stands in for the image with this name.
pub fn dds_path(name: &str) -> String {
    let mut path = String::from("dds/");
    let mut folders = 0;
    for character in name.chars() {
        match character {
            '/' | '\\' | '(' => {
                path.push(if folders < 4 { '/' } else { ' ' });
                folders += 1;
            }
            '.' | ':' | '<' | '>' | '"' | '|' => path.push('_'),
            ')' | ',' => {}
            ' ' if path.ends_with('/') => {}
            other => path.push(other),
        }
    }
    path + ".dds"
}

pub(super) struct Decoded {
    /// At least one.
    pub levels: Vec<Image>,
    /// Whether a normal's x is already in alpha.
    pub has_bump_layout: bool,
}

/// Reads the header, and leaves `bytes` at the data.
fn header(bytes: &mut &[u8], dialect: Dialect) -> Result<(RawHeader, Format), String> {
    Header::read_magic(bytes).map_err(|_| "it is not a DDS file")?;
    let header = RawHeader::read(bytes).map_err(|_| "it ends within its header")?;
    let pixels = &header.pixel_format;
    let format = match (&pixels.four_cc.0.to_le_bytes(), pixels.rgb_bit_count) {
        (_, 32) if pixels.flags.bits() & 4 == 0 => Format::B8G8R8A8_UNORM,
        (_, 24) if pixels.flags.bits() & 4 == 0 => Format::B8G8R8_UNORM,
        (_, 8) if pixels.flags.bits() & 4 == 0 => Format::A8_UNORM,
        (b"DXT1", _) => Format::BC1_UNORM,
        (b"DXT3", _) => Format::BC2_UNORM,
        (b"DXT5" | b"RXGB", _) => Format::BC3_UNORM,
        (b"BC70" | b"BC7L", _) => Format::BC7_UNORM,
        (b"DX10", _) if header.dx10.as_ref().is_some_and(|more| more.dxgi_format == 98) => Format::BC7_UNORM,
        (b"ATI1", _) if dialect == Dialect::DarkMod => Format::BC4_UNORM,
        (b"ATI2", _) if dialect == Dialect::DarkMod => Format::BC5_UNORM,
        _ => return Err("the engine does not read its pixel format".into()),
    };
    Ok((header, format))
}

pub(super) fn size(mut bytes: &[u8], dialect: Dialect) -> Result<[u32; 2], String> {
    header(&mut bytes, dialect).map(|(header, _)| [header.width, header.height])
}

/// Two-channel normal maps leave z to the shader.
fn with_z(texel: u32) -> u32 {
    let [x, y] = [0, 1].map(|index| super::channel(texel, index) as f32 / 127.5 - 1.0);
    texel & 0xffff | (((1.0 - x * x - y * y).max(0.0).sqrt() * 127.5 + 127.5) as u32) << 16 | ALPHA
}

/// Decodes up to `most` of the stored mip levels.
pub(super) fn decode(mut bytes: &[u8], dialect: Dialect, most: u32) -> Result<Decoded, String> {
    let (header, format) = header(&mut bytes, dialect)?;
    Image::check_size(header.width, header.height).map_err(|error| error.to_string())?;
    let stored = if header.flags.bits() & 0x2_0000 != 0 { header.mipmap_count } else { 1 };
    let is_opaque = match format {
        Format::BC1_UNORM => header.pixel_format.flags.bits() & 1 == 0,
        Format::B8G8R8A8_UNORM => header.pixel_format.flags.bits() & 1 == 0,
        _ => false,
    };
    let level = |level: u32| {
        let size = Size::new((header.width >> level).max(1), (header.height >> level).max(1));
        // No format has fewer than four bits a texel, so this bounds the allocation by the file's size.
        (bytes.len() as u64 * 2 >= size.pixels()).then_some(())?;
        let mut image = Image::blank(size.width as usize, size.height as usize);
        let view = ImageViewMut::new(bytemuck::cast_slice_mut(&mut image.texels), size, ColorFormat::RGBA_U8)?;
        dds::decode(&mut bytes, view, format, &Default::default()).ok()?;
        Some(match format {
            Format::BC5_UNORM => image.map(with_z),
            _ if is_opaque => image.map(|texel| texel | ALPHA),
            _ => image,
        })
    };
    let count = stored.min(most).clamp(1, header.width.max(header.height).ilog2() + 1);
    let levels = (0..count).map(level).collect::<Option<_>>().ok_or("it ends before its last pixel")?;
    Ok(Decoded { levels, has_bump_layout: header.pixel_format.four_cc.0.to_le_bytes() == *b"RXGB" })
}
