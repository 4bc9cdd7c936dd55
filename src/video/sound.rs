//! What `soundMap` shows. The game draws the sound that it mixes; with only a level, this draws a
//! stand-in.

use std::ops::Range;

use crate::image::{Image, Texture};

const WIDTH: usize = 256;
const HEIGHT: usize = 128;

const BLACK: [u8; 4] = [0, 0, 0, 255];
const GREEN: [u8; 4] = [48, 255, 64, 255];
const RED: [u8; 4] = [255, 48, 32, 255];

/// How sound is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SoundDisplay {
    Waveform,
    Meters,
}

/// The heights, from 0 to 1, that the line of a waveform covers in one column.
fn waveform(x: usize, level: f32, time: f32) -> Range<f32> {
    const RADIANS_PER_COLUMN: f32 = 0.11;
    const RADIANS_PER_SECOND: f32 = 9.0;
    const HALF_THICKNESS: f32 = 0.012;
    let height = |x: usize| {
        let phase = x as f32 * RADIANS_PER_COLUMN + time * RADIANS_PER_SECOND;
        let tone_and_overtone = 0.7 * phase.sin() + 0.3 * (2.7 * phase).sin();
        0.5 + 0.5 * level * tone_and_overtone
    };
    let here = height(x);
    let next = height(x + 1);
    here.min(next) - HALF_THICKNESS..here.max(next) + HALF_THICKNESS
}

/// The same for a row of bars.
fn meter(x: usize, level: f32) -> Range<f32> {
    const PITCH: usize = 32;
    const GAP: usize = 6;
    if x % PITCH < GAP {
        0.0..0.0
    } else {
        0.0..level
    }
}

impl SoundDisplay {
    /// The picture for a loudness from 0 to 1. Silence is black, as in the game.
    pub fn texture(self, level: f32, time: f32) -> Texture {
        /// A meter is red above this.
        const TOO_LOUD: f32 = 0.8;
        let level = level.clamp(0.0, 1.0);
        let column = |x| match self {
            Self::Waveform => waveform(x, level, time),
            Self::Meters => meter(x, level),
        };
        let columns: Vec<_> = (0..WIDTH).map(column).collect();
        Texture::picture(Image::from_fn(WIDTH, HEIGHT, |x, y| {
            let height = 1.0 - (y as f32 + 0.5) / HEIGHT as f32;
            if level == 0.0 || !columns[x].contains(&height) {
                BLACK
            } else if self == Self::Meters && height > TOO_LOUD {
                RED
            } else {
                GREEN
            }
        }))
    }
}
