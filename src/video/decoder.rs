//! Decodes RoQ frames: blocks that are kept, moved, or painted from a codebook of 2x2 cells.

use std::io::Cursor;

use image::{ImageFormat, ImageReader};

use super::stream::{Chunk, MACROBLOCK, Stream};
use crate::image::{Image, Size};

type Texel = [u8; 4];

const BLACK: Texel = [0, 0, 0, 255];
/// The most entries of each kind in a codebook. A count of 0 stands for this.
const ENTRIES: usize = 256;
/// The side of the smallest square that has a code of its own.
const SMALL_BLOCK: usize = 4;

/// What a code of two bits does to its block. The fourth splits it.
const KEEP: u16 = 0;
const MOVE: u16 = 1;
const PAINT: u16 = 2;

/// JPEG's conversion from YCbCr.
fn rgb(luma: u8, blue: u8, red: u8) -> Texel {
    let y = f32::from(luma);
    let u = f32::from(blue) - 128.0;
    let v = f32::from(red) - 128.0;
    let red = y + 1.402 * v;
    let green = y - 0.34414 * u - 0.71414 * v;
    let blue = y + 1.772 * u;
    [red, green, blue, 255.0].map(|channel| channel.round() as u8)
}

/// The texels of a JPEG frame, unless it is damaged or of another size.
fn decode_jpeg(data: &[u8], size: Size) -> Option<Vec<Texel>> {
    let reader = || ImageReader::with_format(Cursor::new(data), ImageFormat::Jpeg);
    if reader().into_dimensions().ok()? != (size.width, size.height) {
        return None;
    }
    let rgba = reader().decode().ok()?.into_rgba8();
    Some(rgba.as_chunks().0.to_vec())
}

/// A part of a frame.
#[derive(Clone, Copy)]
struct Square {
    x: usize,
    y: usize,
    side: usize,
}

impl Square {
    fn quarters(self) -> [Self; 4] {
        let side = self.side / 2;
        [(0, 0), (side, 0), (0, side), (side, side)].map(|(right, down)| Self {
            x: self.x + right,
            y: self.y + down,
            side,
        })
    }

    /// Where one of its rows lies among the texels of a frame.
    fn row(self, row: usize, frame_width: usize) -> std::ops::Range<usize> {
        let start = (self.y + row) * frame_width + self.x;
        start..start + self.side
    }
}

#[derive(Clone)]
struct Codebook {
    /// The four texels of each 2x2 cell.
    cells: [[Texel; 4]; ENTRIES],
    /// The four cells of each 4x4 block.
    blocks: [[u8; 4]; ENTRIES],
}

impl Codebook {
    fn read(&mut self, chunk: &Chunk, data: &[u8]) {
        /// Four values of luma, and one each of blue and red.
        const CELL_BYTES: usize = 6;
        let count = |byte: u8| if byte == 0 { ENTRIES } else { byte.into() };
        let [block_count, cell_count] = chunk.argument.map(count);
        let (cell_data, block_data) = data.split_at(data.len().min(CELL_BYTES * cell_count));
        let (cells, _) = cell_data.as_chunks::<CELL_BYTES>();
        for (cell, &[a, b, c, d, blue, red]) in self.cells.iter_mut().zip(cells) {
            *cell = [a, b, c, d].map(|luma| rgb(luma, blue, red));
        }
        let (blocks, _) = block_data.as_chunks();
        for (block, &cells) in self.blocks[..block_count].iter_mut().zip(blocks) {
            *block = cells;
        }
    }
}

/// Paints one frame from its data: bytes, with words of eight codes among them.
struct Painter<'a> {
    codebook: &'a Codebook,
    previous: &'a [Texel],
    target: &'a mut [Texel],
    width: usize,
    /// The mean motion, which every vector is relative to.
    drift_x: isize,
    drift_y: isize,
    data: &'a [u8],
    code_word: u16,
    codes_left: u32,
}

impl Painter<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.data.split_off_first().copied()
    }

    fn code(&mut self) -> Option<u16> {
        if self.codes_left == 0 {
            self.code_word = u16::from_le_bytes([self.byte()?, self.byte()?]);
            self.codes_left = u16::BITS / 2;
        }
        self.codes_left -= 1;
        Some(self.code_word >> (2 * self.codes_left) & 0b11)
    }

    /// `None` where the data runs out, which leaves the rest as it was.
    fn frame(&mut self) -> Option<()> {
        let height = self.target.len() / self.width;
        for y in (0..height).step_by(MACROBLOCK) {
            for x in (0..self.width).step_by(MACROBLOCK) {
                let side = MACROBLOCK;
                for block in (Square { x, y, side }).quarters() {
                    self.block(block)?;
                }
            }
        }
        Some(())
    }

    fn block(&mut self, block: Square) -> Option<()> {
        match self.code()? {
            KEEP => {}
            MOVE => {
                let motion = self.byte()?;
                if let Some(source) = self.moved_from(block, motion) {
                    self.copy(source, block);
                }
            }
            PAINT => {
                let cells = self.codebook.blocks[usize::from(self.byte()?)];
                for (quarter, cell) in block.quarters().into_iter().zip(cells) {
                    self.paint(quarter, cell);
                }
            }
            _ if block.side > SMALL_BLOCK => {
                for quarter in block.quarters() {
                    self.block(quarter)?;
                }
            }
            _ => {
                for quarter in block.quarters() {
                    let cell = self.byte()?;
                    self.paint(quarter, cell);
                }
            }
        }
        Some(())
    }

    /// Where a block was in the previous frame, unless that is outside it.
    fn moved_from(&self, block: Square, motion: u8) -> Option<Square> {
        /// What each half of the byte holds for no motion.
        const STILL: isize = 8;
        let right = STILL - isize::from(motion >> 4) - self.drift_x;
        let down = STILL - isize::from(motion & 0xf) - self.drift_y;
        let x = block.x.checked_add_signed(right)?;
        let y = block.y.checked_add_signed(down)?;
        let side = block.side;
        let is_inside = x + side <= self.width && (y + side) * self.width <= self.previous.len();
        is_inside.then_some(Square { x, y, side })
    }

    fn copy(&mut self, source: Square, block: Square) {
        for row in 0..block.side {
            let texels = &self.previous[source.row(row, self.width)];
            self.target[block.row(row, self.width)].copy_from_slice(texels);
        }
    }

    /// Stretches a cell over a square.
    fn paint(&mut self, square: Square, cell: u8) {
        let texels = self.codebook.cells[usize::from(cell)];
        for (quarter, texel) in square.quarters().into_iter().zip(texels) {
            for row in 0..quarter.side {
                self.target[quarter.row(row, self.width)].fill(texel);
            }
        }
    }
}

/// The state between frames. A kept block shows the frame before the last, since two buffers
/// alternate.
#[derive(Clone)]
pub(super) struct Decoder {
    pub frames_done: usize,
    codebook: Codebook,
    latest: Vec<Texel>,
    older: Vec<Texel>,
}

impl Default for Decoder {
    fn default() -> Self {
        Self {
            frames_done: 0,
            codebook: Codebook {
                cells: [[BLACK; 4]; ENTRIES],
                blocks: [[0; 4]; ENTRIES],
            },
            latest: Vec::new(),
            older: Vec::new(),
        }
    }
}

impl Decoder {
    /// Decodes the next frame, which must exist.
    pub fn advance(&mut self, stream: &Stream) {
        let frame = &stream.frames[self.frames_done];
        for chunk in &frame.codebooks {
            self.codebook.read(chunk, stream.data(chunk));
        }
        self.latest.resize(stream.size.area() as usize, BLACK);
        if !frame.is_jpeg() {
            self.paint(stream, &frame.picture);
        } else if let Some(texels) = decode_jpeg(stream.data(&frame.picture), stream.size) {
            self.latest = texels;
        }
        self.frames_done += 1;
    }

    fn paint(&mut self, stream: &Stream, picture: &Chunk) {
        // Until there are two frames, the second buffer starts as a copy of the first.
        if self.frames_done < 2 {
            self.older.clone_from(&self.latest);
        }
        let [drift_y, drift_x] = picture.argument.map(|byte| isize::from(byte as i8));
        let mut painter = Painter {
            codebook: &self.codebook,
            previous: &self.latest,
            target: &mut self.older,
            width: stream.size.width as usize,
            drift_x,
            drift_y,
            data: stream.data(picture),
            code_word: 0,
            codes_left: 0,
        };
        painter.frame();
        std::mem::swap(&mut self.latest, &mut self.older);
    }

    pub fn picture(&self, size: Size) -> Image {
        let width = size.width as usize;
        Image::from_fn(width, size.height as usize, |x, y| {
            self.latest[y * width + x]
        })
    }
}
