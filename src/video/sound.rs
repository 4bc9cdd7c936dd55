//! What `soundMap` shows. The game draws the sound that it mixes; with only a level, this draws a stand-in.

use crate::image::{Image, Texture};

/// A waveform or a row of level meters, for a loudness from 0 to 1. Silence is black, as in the game.
pub(crate) fn sound_display(waveform: bool, level: f32, time: f32) -> Texture {
    const SIZE: [usize; 2] = [256, 128];
    let level = level.clamp(0.0, 1.0);
    let wave = |x: usize| {
        let phase = x as f32 * 0.11 + time * 9.0;
        0.5 + 0.5 * level * (0.7 * phase.sin() + 0.3 * (2.7 * phase).sin())
    };
    let spans: Vec<_> = (0..SIZE[0])
        .map(|x| {
            if waveform {
                wave(x).min(wave(x + 1)) - 0.012..wave(x).max(wave(x + 1)) + 0.012
            } else {
                0.0..level * f32::from(x % 32 >= 6)
            }
        })
        .collect();
    Texture::picture(Image::from_fn(SIZE[0], SIZE[1], |x, y| {
        let height = 1.0 - (y as f32 + 0.5) / SIZE[1] as f32;
        match level > 0.0 && spans[x].contains(&height) {
            true if !waveform && height > 0.8 => [255, 48, 32, 255],
            true => [48, 255, 64, 255],
            false => [0, 0, 0, 255],
        }
    }))
}
