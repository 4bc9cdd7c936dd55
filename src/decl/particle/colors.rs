//! The colours of particles, and the frames of their image.

use super::batch::{Column, clamp, lanes};
use super::births::Batch;
use super::{Emission, ParticleStage};
use crate::dialect::ParticleModel;
use crate::simd::truncate;

const FULL: f32 = 255.0;

/// One frame of the image, for each particle of a batch.
#[derive(Default)]
pub(super) struct Frame {
    /// The s of its left edge.
    pub left: Column<f32>,
    /// Red in the lowest byte.
    pub color: Column<u32>,
}

/// What the particles of a batch show.
#[derive(Default)]
pub(super) struct Colors {
    /// Each channel, from 0 to 255.
    levels: [Column<f32>; 4],
    pub current: Frame,
    /// The frame that fades in, if the stage is animated.
    pub next: Frame,
    /// The width of a frame, in s.
    pub width: f32,
}

/// The factor of a fade that lasts until `progress` reaches `length`.
#[inline(always)]
fn fade(progress: f32, length: f32) -> f32 {
    let factor = progress / length;
    if progress < length { factor } else { 1.0 }
}

impl Colors {
    /// Colours a batch as `idParticleStage::ParticleColors` does, and drops what has faded to
    /// nothing. `count` is the number of particles that `fadeIndex` refers to.
    #[inline(always)]
    pub fn fade(
        &mut self,
        stage: &ParticleStage,
        model: ParticleModel,
        emission: &Emission,
        count: i32,
        batch: &mut Batch,
    ) {
        let mut strengths = Column::<f32>::default();
        for lane in lanes(batch.len) {
            let fraction = batch.fraction[lane];
            strengths[lane] = fade(fraction, stage.fade_in) * fade(1.0 - fraction, stage.fade_out);
        }
        if stage.fade_index != 0.0 {
            for lane in lanes(batch.len) {
                let left = count.wrapping_sub(batch.number(lane)) as f32 / count as f32;
                strengths[lane] *= fade(left, stage.fade_index);
            }
        }
        let keeps_fractions = model == ParticleModel::DarkMod;
        for (channel, levels) in self.levels.iter_mut().enumerate() {
            let full = if stage.entity_color {
                emission.parms[channel]
            } else {
                stage.color[channel]
            };
            let faded = stage.fade_color[channel];
            for lane in lanes(batch.len) {
                let mixed = full * strengths[lane] + faded * (1.0 - strengths[lane]);
                let level = clamp(mixed * FULL, 0.0, FULL);
                let whole = truncate(level) as f32;
                levels[lane] = if keeps_fractions { level } else { whole };
            }
        }
        let [red, green, blue, alpha] = &self.levels;
        for lane in lanes(batch.len) {
            batch.is_alive[lane] &= red[lane] + green[lane] + blue[lane] + alpha[lane] > 0.0;
        }
    }

    /// The bytes of a colour times a weight. Out of range, they wrap.
    #[inline(always)]
    fn packed(&self, lane: usize, weight: f32) -> u32 {
        let mut packed = 0;
        for (channel, levels) in self.levels.iter().enumerate() {
            packed |= (truncate(levels[lane] * weight) as u32 & 0xff) << (8 * channel);
        }
        packed
    }

    /// Shares each colour between the two frames that show.
    #[inline(always)]
    pub fn choose_frames(&mut self, stage: &ParticleStage, model: ParticleModel, batch: &Batch) {
        if !stage.is_animated() {
            self.width = 1.0;
            for lane in lanes(batch.len) {
                self.current.color[lane] = self.packed(lane, 1.0);
            }
            return;
        }
        let frames = stage.animation_frames as f32;
        self.width = 1.0 / frames;
        let least_share = match model {
            ParticleModel::Doom3 => -1.0,
            ParticleModel::DarkMod => 0.0,
        };
        for lane in lanes(batch.len) {
            let fraction = batch.fraction[lane];
            let position = if stage.animation_rate == 0.0 {
                fraction * frames
            } else {
                fraction * stage.life * stage.animation_rate
            };
            let frame = truncate(position) as f32;
            let share = clamp(position - frame, least_share, 1.0);
            self.current.left[lane] = frame * self.width;
            self.current.color[lane] = self.packed(lane, 1.0 - share);
            self.next.left[lane] = frame * self.width + self.width;
            self.next.color[lane] = self.packed(lane, share);
        }
    }
}
