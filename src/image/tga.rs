//! TGA as the engine's `LoadTGA` reads it, which is not quite as the format defines it.

use super::{FileError, Image, Size};

const HEADER_BYTES: usize = 18;

/// The kinds of image, in the header's third byte.
const PALETTE: u8 = 1;
const COLOR: u8 = 2;
const GREY: u8 = 3;
const COMPRESSED_PALETTE: u8 = 9;
const COMPRESSED_COLOR: u8 = 10;
const COMPRESSED_GREY: u8 = 11;

/// The bit of the header's last byte that puts the top row first.
const TOP_FIRST: u8 = 0x20;
/// The most texels that one packet gives.
const PACKET_TEXELS: u64 = 128;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowOrder {
    TopFirst,
    BottomFirst,
}

/// How rows of grey, BGR or BGRA bytes lie.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub size: Size,
    pub bytes_per_texel: usize,
    pub order: RowOrder,
}

pub(super) struct Header {
    pub rows: Rows,
    pub is_compressed: bool,
    data_start: usize,
}

/// Whether a file is of a kind that the format defines and only some engines read.
pub(super) fn is_unusual(bytes: &[u8]) -> bool {
    matches!(
        bytes.first_chunk::<HEADER_BYTES>(),
        Some([_, _, PALETTE | COMPRESSED_PALETTE | COMPRESSED_GREY, ..] | [.., 15 | 16, _])
    )
}

/// Whether a file declares a width or a height of 0.
pub(super) fn is_empty(bytes: &[u8]) -> bool {
    const SIZE_END: usize = 16;
    matches!(
        bytes.first_chunk::<SIZE_END>(),
        Some([.., 0, 0, _, _] | [.., 0, 0])
    )
}

impl Header {
    /// Reads the header of a file of `length` bytes, and refuses what the engine refuses.
    pub fn read(bytes: &[u8], length: u64) -> Result<Self, FileError> {
        let header: &[u8; HEADER_BYTES] = bytes.first_chunk().ok_or(FileError::ShortHeader)?;
        let [id_length, color_map, kind, ..] = *header;
        let [.., w0, w1, h0, h1, bits, descriptor] = *header;
        match kind {
            PALETTE | COMPRESSED_PALETTE => return Err(FileError::TgaPalette),
            COMPRESSED_GREY => return Err(FileError::TgaCompressedGrey),
            COLOR | GREY | COMPRESSED_COLOR => {}
            _ => return Err(FileError::NotOfFormat("TGA")),
        }
        if color_map != 0 {
            return Err(FileError::TgaColorMap);
        }
        if !matches!((kind, bits), (_, 24 | 32) | (GREY, 8)) {
            return Err(FileError::TgaDepth(bits));
        }

        let width = u16::from_le_bytes([w0, w1]);
        let height = u16::from_le_bytes([h0, h1]);
        let order = if descriptor & TOP_FIRST != 0 {
            RowOrder::TopFirst
        } else {
            RowOrder::BottomFirst
        };
        let header = Self {
            rows: Rows {
                size: Size::new(width.into(), height.into()),
                bytes_per_texel: usize::from(bits / 8),
                order,
            },
            is_compressed: kind == COMPRESSED_COLOR,
            data_start: HEADER_BYTES + usize::from(id_length),
        };
        if length < header.least_length() {
            return Err(FileError::CutShort);
        }
        Ok(header)
    }

    /// The length of the shortest file that could hold all the texels.
    fn least_length(&self) -> u64 {
        let texels = self.rows.size.area();
        let bytes_per_texel = self.rows.bytes_per_texel as u64;
        let data = if self.is_compressed {
            texels.div_ceil(PACKET_TEXELS) * (1 + bytes_per_texel)
        } else {
            texels * bytes_per_texel
        };
        self.data_start as u64 + data
    }
}

/// Turns grey, BGR or BGRA bytes into texels.
#[inline(always)]
fn expand(bytes: &[u8], bytes_per_texel: usize, out: &mut [u32]) {
    match bytes_per_texel {
        1 => {
            for (out, &grey) in out.iter_mut().zip(bytes) {
                *out = u32::from_le_bytes([grey, grey, grey, 255]);
            }
        }
        3 => {
            for (out, &[b, g, r]) in out.iter_mut().zip(bytes.as_chunks().0) {
                *out = u32::from_le_bytes([r, g, b, 255]);
            }
        }
        _ => {
            for (out, &bgra) in out.iter_mut().zip(bytes.as_chunks().0) {
                *out = u32::from_be_bytes(bgra).rotate_right(8);
            }
        }
    }
}

impl Rows {
    /// Unpacks rows that lie one after another.
    pub fn decode(self, data: &[u8]) -> Result<Image, FileError> {
        let width = self.size.width as usize;
        let height = self.size.height as usize;
        let stride = width * self.bytes_per_texel;
        if data.len() < stride * height {
            return Err(FileError::CutShort);
        }
        let mut image = Image::blank(self.size);
        image.for_bands(
            #[inline(always)]
            |top, band| {
                for (y, row) in (top..).zip(band.chunks_exact_mut(width)) {
                    let stored_y = match self.order {
                        RowOrder::TopFirst => y,
                        RowOrder::BottomFirst => height - 1 - y,
                    };
                    let stored = &data[stored_y * stride..][..stride];
                    expand(stored, self.bytes_per_texel, row);
                }
            },
        );
        Ok(image)
    }
}

/// One packet of a compressed file.
struct Packet<'a> {
    /// How many texels it gives.
    length: usize,
    /// All of them, or the one that is repeated.
    stored: &'a [u8],
}

/// Takes the next packet, of which no more than `wanted` texels count.
#[inline]
fn next_packet<'a>(
    data: &mut &'a [u8],
    bytes_per_texel: usize,
    wanted: usize,
) -> Option<Packet<'a>> {
    const REPEATS: u8 = 0x80;
    let &head = data.split_off_first()?;
    let length = (usize::from(head & !REPEATS) + 1).min(wanted);
    let count = if head & REPEATS == 0 { length } else { 1 };
    let stored = data.split_off(..count * bytes_per_texel)?;
    Some(Packet { length, stored })
}

/// Checks that the packets of a compressed file reach its last texel.
pub(super) fn check_packets(header: &Header, bytes: &[u8]) -> Result<(), FileError> {
    let mut data = bytes.get(header.data_start..).ok_or(FileError::CutShort)?;
    let mut wanted = header.rows.size.area() as usize;
    while wanted > 0 {
        let Some(packet) = next_packet(&mut data, header.rows.bytes_per_texel, wanted) else {
            return Err(FileError::CutShort);
        };
        wanted -= packet.length;
    }
    Ok(())
}

fn flip_rows(image: &mut Image) {
    let (upper, lower) = image.texels.split_at_mut(image.height / 2 * image.width);
    let from_top = upper.chunks_exact_mut(image.width);
    let from_bottom = lower.rchunks_exact_mut(image.width);
    for (upper_row, lower_row) in from_top.zip(from_bottom) {
        upper_row.swap_with_slice(lower_row);
    }
}

/// Decodes a file whose size has been checked.
pub(super) fn decode(header: &Header, bytes: &[u8]) -> Result<Image, FileError> {
    let rows = header.rows;
    let mut data = bytes.get(header.data_start..).ok_or(FileError::CutShort)?;
    if !header.is_compressed {
        return rows.decode(data);
    }
    let mut image = Image::blank(rows.size);
    let mut rest = &mut image.texels[..];
    while !rest.is_empty() {
        let Some(packet) = next_packet(&mut data, rows.bytes_per_texel, rest.len()) else {
            return Err(FileError::CutShort);
        };
        let (run, later) = rest.split_at_mut(packet.length);
        expand(packet.stored, rows.bytes_per_texel, run);
        let first = run[0];
        run[packet.stored.len() / rows.bytes_per_texel..].fill(first);
        rest = later;
    }
    if rows.order == RowOrder::BottomFirst {
        flip_rows(&mut image);
    }
    Ok(image)
}
