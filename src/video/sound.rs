//! What `soundMap` shows. The engine draws its own mix of the sound, and in dhewm3 that is always
//! silent, since OpenAL does the mixing.

use std::sync::{Arc, LazyLock};

use crate::image::{Image, Texture};

const WIDTH: usize = 256;
const HEIGHT: usize = 128;

const CLEAR: [u8; 4] = [0; 4];
const GREEN: [u8; 4] = [0, 127, 0, 255];
const YELLOW: [u8; 4] = [127, 127, 0, 255];

/// How sound is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SoundDisplay {
    Waveform,
    Meters,
}

impl SoundDisplay {
    fn texel(self, x: usize, y: usize) -> [u8; 4] {
        /// Each of the two speakers has half of the width, and its meter this much of that.
        const METER_WIDTH: usize = 63;
        /// The height of a meter in silence.
        const METER_HEIGHT: usize = 4;
        match self {
            Self::Waveform if y == HEIGHT / 2 => YELLOW,
            Self::Meters if y >= HEIGHT - METER_HEIGHT && x % (WIDTH / 2) < METER_WIDTH => GREEN,
            _ => CLEAR,
        }
    }

    fn draw(self) -> Arc<Texture> {
        let image = Image::from_fn(WIDTH, HEIGHT, |x, y| self.texel(x, y));
        Arc::new(Texture::picture(image))
    }

    pub fn texture(self) -> &'static Arc<Texture> {
        static WAVEFORM: LazyLock<Arc<Texture>> = LazyLock::new(|| SoundDisplay::Waveform.draw());
        static METERS: LazyLock<Arc<Texture>> = LazyLock::new(|| SoundDisplay::Meters.draw());
        match self {
            Self::Waveform => &WAVEFORM,
            Self::Meters => &METERS,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_displays_show_silence() {
        let meters = SoundDisplay::Meters.texture().base();
        assert_eq!(meters.texel(190, 124), GREEN);
        assert_eq!(meters.texel(191, 124), CLEAR);
        assert_eq!(meters.texel(0, 123), CLEAR);
        assert_eq!(SoundDisplay::Waveform.texture().base().texel(9, 64), YELLOW);
    }
}
