//! Finds the frames of a RoQ file among its chunks.
//!
//! Invariant: a stream has a frame, its size is whole macroblocks, and each of its chunks lies
//! within its bytes.

use std::ops::Range;

use super::VideoError;
use crate::image::{Image, Size};
use crate::limits;

/// The kinds of chunk. The first of a file is its signature.
const SIGNATURE: u16 = 0x1084;
const INFO: u16 = 0x1001;
const CODEBOOK: u16 = 0x1002;
const FRAME: u16 = 0x1011;
const JPEG_FRAME: u16 = 0x1012;
/// A wrapper whose data is more chunks.
const PACKET: u16 = 0x1030;

/// A kind, a length and an argument.
const HEADER_BYTES: usize = 8;
/// Frames a second, for a file that says 0.
const USUAL_RATE: u32 = 30;

/// A frame is made of squares of this side.
pub(super) const MACROBLOCK: usize = 16;

pub(super) struct Chunk {
    kind: u16,
    /// Its two bytes mean something else for each kind.
    pub argument: [u8; 2],
    data: Range<usize>,
}

impl Chunk {
    /// The chunk at an offset, unless the file ends within it.
    fn read(bytes: &[u8], offset: usize) -> Option<Self> {
        let &[k0, k1, l0, l1, l2, l3, a0, a1] = bytes.get(offset..)?.first_chunk()?;
        let kind = u16::from_le_bytes([k0, k1]);
        let length = match kind {
            SIGNATURE if offset == 0 => 0,
            PACKET => 0,
            _ => u32::from_le_bytes([l0, l1, l2, l3]) as usize,
        };
        let start = offset + HEADER_BYTES;
        let end = start.checked_add(length)?;
        (end <= bytes.len()).then_some(Self {
            kind,
            argument: [a0, a1],
            data: start..end,
        })
    }
}

pub(super) struct Frame {
    /// Those since the frame before.
    pub codebooks: Vec<Chunk>,
    pub picture: Chunk,
}

impl Frame {
    /// Only the first frame can be one.
    pub fn is_jpeg(&self) -> bool {
        self.picture.kind == JPEG_FRAME
    }
}

pub(super) struct Stream {
    bytes: Vec<u8>,
    pub rate: u32,
    pub size: Size,
    pub frames: Vec<Frame>,
}

fn declared_size(info: &[u8]) -> Option<Size> {
    let &[w0, w1, h0, h1] = info.first_chunk()?;
    let width = u16::from_le_bytes([w0, w1]);
    let height = u16::from_le_bytes([h0, h1]);
    Some(Size::new(width.into(), height.into()))
}

fn check_size(size: Size) -> Result<(), VideoError> {
    if size.area() > limits::VIDEO_TEXELS {
        return Err(VideoError::TooLarge(size));
    }
    Image::check_size(size)?;
    let is_whole = |side: u32| side.is_multiple_of(MACROBLOCK as u32);
    if !is_whole(size.width) || !is_whole(size.height) {
        return Err(VideoError::Uneven(size));
    }
    Ok(())
}

impl Stream {
    pub fn index(bytes: Vec<u8>) -> Result<Self, VideoError> {
        let rate = match Chunk::read(&bytes, 0) {
            Some(first) if first.kind == SIGNATURE => u16::from_le_bytes(first.argument),
            _ => return Err(VideoError::NotRoq),
        };
        let mut size = None;
        let mut frames = Vec::new();
        let mut codebooks = Vec::new();
        let mut offset = HEADER_BYTES;
        while offset < bytes.len() {
            let chunk = Chunk::read(&bytes, offset).ok_or(VideoError::Truncated(frames.len()))?;
            offset = chunk.data.end;
            match chunk.kind {
                INFO if size.is_none() => size = declared_size(&bytes[chunk.data]),
                CODEBOOK => codebooks.push(chunk),
                FRAME => frames.push(Frame {
                    codebooks: std::mem::take(&mut codebooks),
                    picture: chunk,
                }),
                JPEG_FRAME if frames.is_empty() => frames.push(Frame {
                    codebooks: Vec::new(),
                    picture: chunk,
                }),
                _ => {}
            }
        }
        let size = match size {
            Some(size) if !frames.is_empty() => size,
            _ => return Err(VideoError::Empty),
        };
        check_size(size)?;
        Ok(Self {
            bytes,
            rate: if rate == 0 { USUAL_RATE } else { rate.into() },
            size,
            frames,
        })
    }

    pub fn data(&self, chunk: &Chunk) -> &[u8] {
        &self.bytes[chunk.data.clone()]
    }
}
