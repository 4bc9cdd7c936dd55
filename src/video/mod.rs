//! Moving pictures for a stage: RoQ video, and the sound display.
//!
//! RoQ has no key frames, so a [`Video`] keeps a few snapshots of its decoder to seek from.

mod decoder;
mod sound;
mod stream;

use std::sync::{Arc, Mutex};

use decoder::Decoder;
pub(crate) use sound::SoundDisplay;
use stream::Stream;

use crate::image::{Size, SizeError, Texture};
use crate::{limits, sync};

/// Why a video cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VideoError {
    /// It does not start as a RoQ file does.
    #[error("it is not a RoQ video")]
    NotRoq,
    /// A chunk reaches past the end of the file.
    #[error("it ends in the middle of a chunk, after {0} frames")]
    Truncated(usize),
    /// It has no size, or no frame after its size.
    #[error("it has no frames")]
    Empty,
    /// Its size cannot be used.
    #[error("{0}")]
    Size(#[from] SizeError),
    /// Its frames are past [`limits::VIDEO_TEXELS`].
    #[error(
        "its size, {} by {}, is past the limit of {} million texels",
        .0.width,
        .0.height,
        limits::VIDEO_TEXELS >> 20
    )]
    TooLarge(Size),
    /// Its size does not divide into blocks.
    #[error("its size, {} by {}, is not a multiple of 16", .0.width, .0.height)]
    Uneven(Size),
}

struct Shown {
    index: usize,
    texture: Arc<Texture>,
}

struct Playback {
    decoder: Decoder,
    /// The decoder at every multiple of `interval` frames that has been reached.
    snapshots: Vec<Decoder>,
    interval: usize,
    shown: Option<Shown>,
}

impl Playback {
    fn new(stream: &Stream) -> Self {
        /// Texels that all snapshots together may hold.
        const SNAPSHOT_TEXELS: u64 = 16 << 20;
        const SHORTEST_INTERVAL: usize = 16;
        // A decoder holds two frames.
        let most_snapshots = (SNAPSHOT_TEXELS / (2 * stream.size.area())).max(1);
        let interval = stream.frames.len().div_ceil(most_snapshots as usize);
        Self {
            decoder: Decoder::default(),
            snapshots: Vec::new(),
            interval: interval.max(SHORTEST_INTERVAL),
            shown: None,
        }
    }

    /// Decodes up to the frame with this index, from the nearest place before it.
    fn seek(&mut self, stream: &Stream, index: usize) {
        let nearest = self.snapshots.get(index / self.interval);
        if let Some(snapshot) = nearest.or(self.snapshots.last()) {
            let is_past = self.decoder.frames_done > index;
            if is_past || snapshot.frames_done > self.decoder.frames_done {
                self.decoder.clone_from(snapshot);
            }
        }
        while self.decoder.frames_done <= index {
            if self.decoder.frames_done == self.snapshots.len() * self.interval {
                self.snapshots.push(self.decoder.clone());
            }
            self.decoder.advance(stream);
        }
    }

    fn show(&mut self, stream: &Stream, index: usize) -> Arc<Texture> {
        if let Some(shown) = &self.shown
            && shown.index == index
        {
            return Arc::clone(&shown.texture);
        }
        self.seek(stream, index);
        let texture = Arc::new(Texture::picture(self.decoder.picture(stream.size)));
        self.shown = Some(Shown {
            index,
            texture: Arc::clone(&texture),
        });
        texture
    }
}

/// A RoQ video that can be read at any time, in any order.
pub struct Video {
    stream: Stream,
    playback: Mutex<Playback>,
}

impl Video {
    /// Checks a file's structure. Frames are decoded when they are asked for.
    pub fn open(bytes: Vec<u8>) -> Result<Self, VideoError> {
        let stream = Stream::index(bytes)?;
        let playback = Mutex::new(Playback::new(&stream));
        Ok(Self { stream, playback })
    }

    /// The texels that playing it holds in memory.
    pub(crate) fn held_texels(&self) -> u64 {
        self.stream.size.area() * limits::VIDEO_FRAMES_HELD
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.stream.frames.len()
    }

    /// Frames a second.
    pub fn frame_rate(&self) -> u32 {
        self.stream.rate
    }

    /// The picture at a time in seconds. Past its end a video that does not loop has none, and
    /// shows black.
    pub fn at(&self, seconds: f32, looping: bool) -> Option<Arc<Texture>> {
        // The engine's clock counts whole milliseconds.
        let milliseconds = (f64::from(seconds) * 1000.0).round();
        let mut index = (milliseconds * f64::from(self.stream.rate) / 1000.0) as usize;
        if looping {
            index %= self.frame_count();
        }
        self.frame(index)
    }

    /// The frame with this index, if there is one.
    pub fn frame(&self, index: usize) -> Option<Arc<Texture>> {
        if index >= self.frame_count() {
            return None;
        }
        Some(sync::lock(&self.playback).show(&self.stream, index))
    }
}

impl std::fmt::Debug for Video {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Video({}, {} frames)",
            self.stream.size,
            self.frame_count()
        )
    }
}
