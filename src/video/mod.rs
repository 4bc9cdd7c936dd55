//! Moving pictures for a stage: RoQ video, and the sound display.
//!
//! RoQ has no key frames, so a [`Video`] keeps a few snapshots of its decoder to seek from.

mod roq;
mod sound;

use std::sync::{Arc, Mutex};

use roq::{Decoder, Stream};
pub(crate) use sound::sound_display;

use crate::image::{SizeError, Texture};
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
    #[error("its size, {0} by {1}, is past the limit of {most} million texels", most = limits::VIDEO_TEXELS >> 20)]
    TooLarge(usize, usize),
    /// Its size does not divide into blocks.
    #[error("its size, {0} by {1}, is not a multiple of 16")]
    Uneven(usize, usize),
}

struct Playback {
    decoder: Decoder,
    /// The decoder at every multiple of `interval` frames that has been reached.
    snapshots: Vec<Decoder>,
    shown: Option<(usize, Arc<Texture>)>,
}

/// A RoQ video that can be read at any time, in any order.
pub struct Video {
    stream: Stream,
    interval: usize,
    playback: Mutex<Playback>,
}

impl Video {
    /// Checks a file's structure. Frames are decoded when they are asked for.
    pub fn open(bytes: Vec<u8>) -> Result<Self, VideoError> {
        /// Texels that all snapshots together may hold.
        const SNAPSHOT_TEXELS: usize = 16 << 20;
        let stream = Stream::index(bytes)?;
        let snapshots = (SNAPSHOT_TEXELS / (2 * stream.width * stream.height)).max(1);
        let playback = Playback {
            decoder: Decoder::default(),
            snapshots: Vec::new(),
            shown: None,
        };
        Ok(Self {
            interval: stream.frames.len().div_ceil(snapshots).max(16),
            stream,
            playback: Mutex::new(playback),
        })
    }

    /// The texels that playing it holds in memory.
    pub(crate) fn held_texels(&self) -> u64 {
        (self.stream.width * self.stream.height) as u64 * limits::VIDEO_FRAMES_HELD
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.stream.frames.len()
    }

    /// Frames a second.
    pub fn frame_rate(&self) -> u32 {
        self.stream.rate
    }

    /// The picture at a time in seconds. Past its end a video that does not loop has none, and shows black.
    pub fn at(&self, seconds: f32, looping: bool) -> Option<Arc<Texture>> {
        let index =
            ((f64::from(seconds) * 1000.0).round() * f64::from(self.stream.rate) / 1000.0) as usize;
        self.frame(if looping {
            index % self.frame_count()
        } else {
            index
        })
    }

    /// The frame with this index, if there is one.
    pub fn frame(&self, index: usize) -> Option<Arc<Texture>> {
        self.stream.frames.get(index)?;
        let Playback {
            decoder,
            snapshots,
            shown,
        } = &mut *sync::lock(&self.playback);
        if shown.as_ref().is_none_or(|(shown, _)| *shown != index) {
            let nearest = snapshots.get(index / self.interval).or(snapshots.last());
            if let Some(snapshot) = nearest.filter(|snapshot| {
                decoder.frames_done > index || snapshot.frames_done > decoder.frames_done
            }) {
                decoder.clone_from(snapshot);
            }
            while decoder.frames_done <= index {
                if decoder.frames_done == snapshots.len() * self.interval {
                    snapshots.push(decoder.clone());
                }
                decoder.advance(&self.stream);
            }
            *shown = Some((
                index,
                Arc::new(Texture::picture(decoder.picture(&self.stream))),
            ));
        }
        shown.as_ref().map(|(_, texture)| Arc::clone(texture))
    }
}

impl std::fmt::Debug for Video {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Video({}x{}, {} frames)",
            self.stream.width,
            self.stream.height,
            self.frame_count()
        )
    }
}
