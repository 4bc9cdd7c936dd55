//! The RoQ format: blocks that are kept, moved, or painted from a codebook of 2x2 cells.

use std::ops::Range;

use super::VideoError;
use crate::image::Image;

const INFO: u16 = 0x1001;
const CODEBOOK: u16 = 0x1002;
const FRAME: u16 = 0x1011;
const JPEG_FRAME: u16 = 0x1012;
/// A wrapper whose data is more chunks.
const PACKET: u16 = 0x1030;

#[derive(Clone)]
pub(super) struct Chunk {
    argument: [u8; 2],
    data: Range<usize>,
}

pub(super) struct Stream {
    bytes: Vec<u8>,
    pub rate: u32,
    starts_with_jpeg: bool,
    pub width: usize,
    pub height: usize,
    /// Each frame, with the codebooks that come before it.
    pub frames: Vec<(Vec<Chunk>, Chunk)>,
}

impl Stream {
    pub fn index(bytes: Vec<u8>) -> Result<Self, VideoError> {
        let Some(&[0x84, 0x10, _, _, _, _, low, high]) = bytes.first_chunk() else {
            return Err(VideoError::NotRoq);
        };
        let rate = Some(u16::from_le_bytes([low, high]))
            .filter(|&rate| rate != 0)
            .unwrap_or(30)
            .into();
        let (mut size, mut frames, mut codebooks, mut at) = (None, Vec::new(), Vec::new(), 8);
        let mut starts_with_jpeg = false;
        while at < bytes.len() {
            let &[k0, k1, l0, l1, l2, l3, a0, a1] = bytes[at..]
                .first_chunk()
                .ok_or(VideoError::Truncated(frames.len()))?;
            let kind = u16::from_le_bytes([k0, k1]);
            let length = if kind == PACKET {
                0
            } else {
                u32::from_le_bytes([l0, l1, l2, l3]) as usize
            };
            let chunk = Chunk {
                argument: [a0, a1],
                data: at + 8..(at + 8).saturating_add(length),
            };
            at = chunk.data.end;
            match (
                kind,
                bytes
                    .get(chunk.data.clone())
                    .ok_or(VideoError::Truncated(frames.len()))?,
            ) {
                (INFO, &[w0, w1, h0, h1, ..]) => {
                    _ = size.get_or_insert([[w0, w1], [h0, h1]].map(u16::from_le_bytes))
                }
                (CODEBOOK, _) => codebooks.push(chunk),
                (FRAME, _) => frames.push((std::mem::take(&mut codebooks), chunk)),
                (JPEG_FRAME, _) if frames.is_empty() => {
                    frames.push((Vec::new(), chunk));
                    starts_with_jpeg = true;
                }
                _ => {}
            }
        }
        let [width, height] = size
            .filter(|_| !frames.is_empty())
            .ok_or(VideoError::Empty)?;
        if u64::from(width) * u64::from(height) > crate::limits::VIDEO_TEXELS {
            return Err(VideoError::TooLarge(width.into(), height.into()));
        }
        Image::check_size(crate::image::Size::new(width.into(), height.into()))?;
        let (width, height) = (usize::from(width), usize::from(height));
        if (width | height) % 16 != 0 {
            return Err(VideoError::Uneven(width, height));
        }
        Ok(Self {
            bytes,
            rate,
            width,
            height,
            frames,
            starts_with_jpeg,
        })
    }

    /// The texels of a first frame that is a JPEG, unless it is damaged or of another size.
    fn jpeg_frame(&self, chunk: &Chunk) -> Option<Vec<Texel>> {
        let data = &self.bytes[chunk.data.clone()];
        let reader = || {
            image::ImageReader::with_format(std::io::Cursor::new(data), image::ImageFormat::Jpeg)
        };
        if reader().into_dimensions().ok()? != (self.width as u32, self.height as u32) {
            return None;
        }
        Some(reader().decode().ok()?.into_rgba8().as_chunks().0.to_vec())
    }
}

type Texel = [u8; 4];

fn rgb(luma: u8, blue: u8, red: u8) -> Texel {
    let (y, u, v) = (
        f32::from(luma),
        f32::from(blue) - 128.0,
        f32::from(red) - 128.0,
    );
    [
        y + 1.402 * v,
        y - 0.34414 * u - 0.71414 * v,
        y + 1.772 * u,
        255.0,
    ]
    .map(|channel| channel.round() as u8)
}

/// The state between frames. A kept block shows the frame before the last, since two buffers alternate.
#[derive(Clone)]
pub(super) struct Decoder {
    pub frames_done: usize,
    cells: [[Texel; 4]; 256],
    blocks: [[u8; 4]; 256],
    latest: Vec<Texel>,
    older: Vec<Texel>,
}

impl Default for Decoder {
    fn default() -> Self {
        Self {
            frames_done: 0,
            cells: [[[0, 0, 0, 255]; 4]; 256],
            blocks: [[0; 4]; 256],
            latest: Vec::new(),
            older: Vec::new(),
        }
    }
}

/// A frame's data: bytes, with words of eight two-bit codes among them.
struct Codes<'a> {
    bytes: std::iter::Copied<std::slice::Iter<'a, u8>>,
    word: u16,
    left: u32,
    /// The mean motion, which every vector is relative to.
    drift: [isize; 2],
    width: usize,
}

impl Codes<'_> {
    fn code(&mut self) -> Option<u16> {
        if self.left == 0 {
            (self.word, self.left) = (
                u16::from_le_bytes([self.bytes.next()?, self.bytes.next()?]),
                8,
            );
        }
        self.left -= 1;
        Some(self.word >> (2 * self.left) & 3)
    }
}

fn quarters([x, y]: [usize; 2], half: usize) -> [[usize; 2]; 4] {
    [[x, y], [x + half, y], [x, y + half], [x + half, y + half]]
}

impl Decoder {
    fn read_codebook(&mut self, [blocks, cells]: [u8; 2], data: &[u8]) {
        let cells = if cells == 0 { 256 } else { usize::from(cells) };
        let (cell_data, block_data) = data.split_at(data.len().min(6 * cells));
        for (cell, &[a, b, c, d, blue, red]) in self.cells.iter_mut().zip(cell_data.as_chunks().0) {
            *cell = [a, b, c, d].map(|luma| rgb(luma, blue, red));
        }
        let blocks = if blocks == 0 {
            256
        } else {
            usize::from(blocks)
        };
        self.blocks
            .iter_mut()
            .zip(block_data.as_chunks().0)
            .take(blocks)
            .for_each(|(block, read)| *block = *read);
    }

    /// Paints a cell as a square of `size` texels.
    fn paint(&mut self, cell: u8, corner: [usize; 2], size: usize, width: usize) {
        for ([x, y], texel) in quarters(corner, size / 2)
            .into_iter()
            .zip(self.cells[usize::from(cell)])
        {
            (y..y + size / 2).for_each(|y| self.older[y * width + x..][..size / 2].fill(texel));
        }
    }

    /// Decodes a square of 8 or 4 texels. `None` where the data runs out.
    fn block(&mut self, codes: &mut Codes<'_>, [x, y]: [usize; 2], size: usize) -> Option<()> {
        let (width, parts) = (codes.width, quarters([x, y], size / 2));
        match codes.code()? {
            0 => {}
            1 => {
                let motion = codes.bytes.next()?;
                let from = |at: usize, part: u8, drift: isize| {
                    at.checked_add_signed(8 - isize::from(part) - drift)
                };
                let source =
                    from(x, motion >> 4, codes.drift[0]).zip(from(y, motion & 15, codes.drift[1]));
                if let Some((sx, sy)) = source.filter(|&(sx, sy)| {
                    sx + size <= width && (sy + size) * width <= self.latest.len()
                }) {
                    (0..size).for_each(|row| {
                        self.older[(y + row) * width + x..][..size]
                            .copy_from_slice(&self.latest[(sy + row) * width + sx..][..size])
                    });
                }
            }
            2 => parts
                .into_iter()
                .zip(self.blocks[usize::from(codes.bytes.next()?)])
                .for_each(|(corner, cell)| self.paint(cell, corner, size / 2, width)),
            _ if size == 8 => parts
                .into_iter()
                .try_for_each(|corner| self.block(codes, corner, 4))?,
            _ => parts.into_iter().try_for_each(|corner| {
                codes
                    .bytes
                    .next()
                    .map(|cell| self.paint(cell, corner, 2, width))
            })?,
        }
        Some(())
    }

    /// Decodes the next frame, which must exist.
    pub fn advance(&mut self, stream: &Stream) {
        let (codebooks, frame) = &stream.frames[self.frames_done];
        codebooks.iter().for_each(|chunk| {
            self.read_codebook(chunk.argument, &stream.bytes[chunk.data.clone()])
        });
        self.latest
            .resize(stream.width * stream.height, [0, 0, 0, 255]);
        if self.frames_done == 0 && stream.starts_with_jpeg {
            if let Some(texels) = stream.jpeg_frame(frame) {
                self.latest = texels;
            }
            self.frames_done = 1;
            return;
        }
        if self.frames_done < 2 {
            self.older.clone_from(&self.latest);
        }
        let drift = [frame.argument[1], frame.argument[0]].map(|byte| isize::from(byte as i8));
        let mut codes = Codes {
            bytes: stream.bytes[frame.data.clone()].iter().copied(),
            word: 0,
            left: 0,
            drift,
            width: stream.width,
        };
        let corners = (0..stream.height).step_by(16).flat_map(|y| {
            (0..stream.width)
                .step_by(16)
                .flat_map(move |x| quarters([x, y], 8))
        });
        for corner in corners {
            if self.block(&mut codes, corner, 8).is_none() {
                break;
            }
        }
        std::mem::swap(&mut self.latest, &mut self.older);
        self.frames_done += 1;
    }

    pub fn picture(&self, stream: &Stream) -> Image {
        Image::from_fn(stream.width, stream.height, |x, y| {
            self.latest[y * stream.width + x]
        })
    }
}
