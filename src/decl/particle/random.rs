//! The engine's `idRandom`, with a way to skip ahead.

use super::batch::LANES;

const MULTIPLIER: u32 = 69069;
/// Only so many of the state's values can be told apart.
const STATES: u32 = 1 << 15;

/// The state of a generator.
#[derive(Clone, Copy, Default)]
pub(super) struct Random(pub u32);

/// A state after `n + 1` steps is `multipliers[n] * state + increments[n]`.
struct Skips {
    multipliers: [u32; LANES],
    increments: [u32; LANES],
}

const SKIPS: Skips = {
    let mut multipliers = [MULTIPLIER; LANES];
    let mut increments = [1u32; LANES];
    let mut lane = 1;
    while lane < LANES {
        multipliers[lane] = multipliers[lane - 1].wrapping_mul(MULTIPLIER);
        increments[lane] = increments[lane - 1]
            .wrapping_mul(MULTIPLIER)
            .wrapping_add(1);
        lane += 1;
    }
    Skips {
        multipliers,
        increments,
    }
};

impl Random {
    /// The state after `lane + 1` steps.
    #[inline(always)]
    pub fn for_lane(self, lane: usize) -> Self {
        let scaled = self.0.wrapping_mul(SKIPS.multipliers[lane]);
        Self(scaled.wrapping_add(SKIPS.increments[lane]))
    }

    /// Draws a number from 0 to 1.
    #[inline(always)]
    pub fn fraction(&mut self) -> f32 {
        *self = self.for_lane(0);
        (self.0 % STATES) as i32 as f32 / STATES as f32
    }

    /// Draws a number from -1 to 1.
    #[inline(always)]
    pub fn signed(&mut self) -> f32 {
        2.0 * self.fraction() - 1.0
    }
}
