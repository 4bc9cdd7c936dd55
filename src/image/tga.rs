//! TGA as the engine reads it, which is not quite as the format defines it.

use super::Image;
use super::decode::CUT_SHORT;

const HEADER: usize = 18;

pub(super) struct Header {
    pub size: [u32; 2],
    bytes_per_texel: usize,
    pub compressed: bool,
    top_first: bool,
    data: usize,
}

impl Header {
    /// Reads the header of a file of `length` bytes, and refuses what the engine refuses.
    pub fn read(bytes: &[u8], length: u64) -> Result<Self, String> {
        let Some(&[id, colour_map, kind, .., w0, w1, h0, h1, bits, descriptor]) =
            bytes.first_chunk::<HEADER>()
        else {
            return Err("it ends within its header".into());
        };
        match (kind, bits) {
            (1 | 9, _) => {
                return Err(
                    "it has a palette, which the engine does not read; save it as 24-bit or 32-bit"
                        .into(),
                );
            }
            (11, _) => {
                return Err(
                    "it is compressed grey, which the engine does not read; save it as 24-bit"
                        .into(),
                );
            }
            (2 | 3 | 10, _) if colour_map != 0 => {
                return Err("it has a colour map, which the engine does not read".into());
            }
            (2 | 3 | 10, 24 | 32) | (3, 8) => {}
            (2 | 3 | 10, _) => {
                return Err(format!(
                    "it has {bits} bits a pixel; the engine reads 24, 32 and 8-bit grey"
                ));
            }
            _ => return Err("it is not a TGA file".into()),
        }
        let size = [[w0, w1], [h0, h1]].map(|side| u32::from(u16::from_le_bytes(side)));
        let header = Self {
            size,
            bytes_per_texel: usize::from(bits / 8),
            compressed: kind == 10,
            top_first: descriptor & 0x20 != 0,
            data: HEADER + usize::from(id),
        };
        let texels = u64::from(size[0]) * u64::from(size[1]);
        let stride = header.bytes_per_texel as u64;
        let least = if header.compressed {
            texels.div_ceil(128) * (stride + 1)
        } else {
            texels * stride
        };
        if length < header.data as u64 + least {
            Err(CUT_SHORT.into())
        } else {
            Ok(header)
        }
    }
}

/// Turns grey, BGR or BGRA bytes into texels.
#[inline(always)]
pub(super) fn expand(bytes: &[u8], bytes_per_texel: usize, out: &mut [u32]) {
    match bytes_per_texel {
        1 => out
            .iter_mut()
            .zip(bytes)
            .for_each(|(out, &grey)| *out = u32::from_le_bytes([grey, grey, grey, 255])),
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

/// Unpacks rows that lie one after another.
pub(super) fn raw(
    data: &[u8],
    [width, height]: [usize; 2],
    bytes_per_texel: usize,
    top_first: bool,
) -> Result<Image, String> {
    let stride = width * bytes_per_texel;
    if data.len() < stride * height {
        return Err(CUT_SHORT.into());
    }
    let mut image = Image::blank(width, height);
    image.for_bands(
        #[inline(always)]
        |top, band| {
            for (y, row) in (top..).zip(band.chunks_exact_mut(width)) {
                expand(
                    &data[if top_first { y } else { height - 1 - y } * stride..][..stride],
                    bytes_per_texel,
                    row,
                );
            }
        },
    );
    Ok(image)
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
    stride: usize,
    wanted: usize,
) -> Result<Packet<'a>, &'static str> {
    const REPEATS: u8 = 0x80;
    let &head = data.split_off_first().ok_or(CUT_SHORT)?;
    let length = (usize::from(head & !REPEATS) + 1).min(wanted);
    let count = if head & REPEATS == 0 { length } else { 1 };
    Ok(Packet {
        length,
        stored: data.split_off(..count * stride).ok_or(CUT_SHORT)?,
    })
}

/// Checks that the packets of a compressed file reach its last texel.
pub(super) fn check_packets(header: &Header, bytes: &[u8]) -> Result<(), String> {
    let mut data = bytes.get(header.data..).ok_or(CUT_SHORT)?;
    let mut wanted = header.size[0] as usize * header.size[1] as usize;
    while wanted > 0 {
        wanted -= next_packet(&mut data, header.bytes_per_texel, wanted)?.length;
    }
    Ok(())
}

/// Decodes a file whose size has been checked.
pub(super) fn decode(header: &Header, bytes: &[u8]) -> Result<Image, String> {
    let ([width, height], stride) = (
        header.size.map(|side| side as usize),
        header.bytes_per_texel,
    );
    let mut data = bytes.get(header.data..).ok_or(CUT_SHORT)?;
    if !header.compressed {
        return raw(data, [width, height], stride, header.top_first);
    }
    let mut image = Image::blank(width, height);
    let mut rest = &mut image.texels[..];
    while !rest.is_empty() {
        let packet = next_packet(&mut data, stride, rest.len())?;
        let (run, later) = rest.split_at_mut(packet.length);
        expand(packet.stored, stride, run);
        let first = run[0];
        run[packet.stored.len() / stride..].fill(first);
        rest = later;
    }
    if !header.top_first {
        let (upper, lower) = image.texels.split_at_mut(height / 2 * width);
        upper
            .chunks_exact_mut(width)
            .zip(lower.rchunks_exact_mut(width))
            .for_each(|(a, b)| a.swap_with_slice(b));
    }
    Ok(image)
}
