//! Which particles live at a time, how old they are, and where their random numbers start.
//!
//! Invariant: times are computed in `f32` and in the order of `InstantiateDynamicModel`, since a
//! millisecond shows.

use super::batch::{Column, LANES, lanes};
use super::random::Random;
use super::{Emission, ParticleStage};
use crate::dialect::ParticleModel;
use crate::simd::truncate;

/// The parm that is added to the clock, in seconds (`SHADERPARM_TIMEOFFSET`).
const TIME_OFFSET_PARM: usize = 4;
/// The parm that varies the random numbers (`SHADERPARM_DIVERSITY`).
const DIVERSITY_PARM: usize = 5;
/// The parm with the time from which nothing is born (`SHADERPARM_PARTICLE_STOPTIME`).
const STOP_TIME_PARM: usize = 8;
/// The Dark Mod ignores a greater `diversityPeriod`.
const LONGEST_DIVERSITY_PERIOD: i32 = 1000;

/// Particles with consecutive numbers.
#[derive(Default)]
pub(super) struct Batch {
    /// The number of the particle in lane 0.
    pub first: i32,
    /// How many lanes hold a particle.
    pub len: usize,
    pub is_alive: Column<bool>,
    /// The fraction of life that has passed.
    pub fraction: Column<f32>,
    pub random: Column<Random>,
    cycle: Column<i32>,
}

impl Batch {
    /// The number of the particle in a lane.
    #[inline(always)]
    pub fn number(&self, lane: usize) -> i32 {
        self.first.wrapping_add(lane as i32)
    }
}

enum Seeds {
    /// Each particle steps on from the one before, in the sequence of the stage's cycle or in that
    /// of the cycle before.
    Stepped {
        cycle: i32,
        current: Random,
        previous: Random,
    },
    /// `idParticle_GetRandomSeed`.
    Hashed { diversity: u32, period: i32 },
}

impl Seeds {
    fn stepped(cycle: i32, diversity: f32) -> Self {
        /// `idRandom::MAX_RAND`.
        const DIVERSITY_SCALE: f32 = 32767.0;
        const CYCLE_SHIFT: u32 = 10;
        let diversity = truncate(diversity * DIVERSITY_SCALE) as u32;
        let seed = |cycle: i32| Random((cycle as u32) << CYCLE_SHIFT ^ diversity);
        Self::Stepped {
            cycle,
            current: seed(cycle),
            previous: seed(cycle.wrapping_sub(1)),
        }
    }

    /// The engine also hashes the emitter's name in its map, which a preview does not have.
    fn hashed(stage: &ParticleStage, number: usize, diversity: f32) -> Self {
        // The constants of `idParticle_ComputeRandomizer`.
        const DIVERSITY_SCALE: f32 = 46341.0;
        const STAGE_FACTOR: u64 = 1_367_130_551;
        const HASHES: u64 = 999_983;
        let hash = number as u64 * STAGE_FACTOR % HASHES;
        let diversity = hash as f32 / DIVERSITY_SCALE + diversity;
        Self::Hashed {
            diversity: truncate(diversity * DIVERSITY_SCALE) as u32,
            period: match stage.diversity_period {
                period @ 1..=LONGEST_DIVERSITY_PERIOD => period,
                _ => i32::MAX,
            },
        }
    }

    /// Starts the generator of each particle of a batch.
    #[inline(always)]
    fn seed(&mut self, batch: &mut Batch) {
        const CYCLE_FACTOR: u32 = 1_580_030_168;
        const NUMBER_FACTOR: u32 = 2_654_435_769;
        match self {
            Self::Stepped {
                cycle,
                current,
                previous,
            } => {
                for lane in lanes(batch.len) {
                    let is_current = batch.cycle[lane] == *cycle;
                    let sequence = if is_current { current.0 } else { previous.0 };
                    batch.random[lane] = Random(sequence).for_lane(lane);
                }
                *current = current.for_lane(LANES - 1);
                *previous = previous.for_lane(LANES - 1);
            }
            Self::Hashed { diversity, period } => {
                for lane in lanes(batch.len) {
                    let cycle = batch.cycle[lane];
                    let repeated = quotient(cycle, *period).wrapping_mul(*period);
                    let by_cycle = (cycle.wrapping_sub(repeated) as u32).wrapping_mul(CYCLE_FACTOR);
                    let number = batch.number(lane) as u32;
                    let by_number = number.wrapping_mul(number).wrapping_mul(NUMBER_FACTOR);
                    let seed = by_cycle.wrapping_add(by_number).wrapping_add(*diversity);
                    batch.random[lane] = Random(seed);
                }
            }
        }
    }
}

/// A whole division that vectorises. `f64` is exact enough for any `i32`. A divisor below 1 counts
/// as 1.
#[inline(always)]
fn quotient(dividend: i32, divisor: i32) -> i32 {
    let exact = f64::from(dividend) / f64::from(divisor.max(1));
    // SAFETY: the divisor is at least 1, so the result lies between 0 and the dividend.
    unsafe { exact.to_int_unchecked() }
}

/// A stage's clock at one time.
pub(super) struct Births {
    /// The game's clock, in milliseconds as are the next five.
    now: i32,
    stage_age: i32,
    period: i32,
    life: f32,
    /// The time over which the births of one cycle are spread.
    spread: f32,
    /// From when nothing is born.
    stop: f32,
    /// The first cycle that does not happen.
    last_cycle: f32,
    /// The particles in a cycle.
    total: f32,
    seeds: Seeds,
}

impl Births {
    /// The clock of the stage with this number, or `None` if nothing ever lives in it.
    pub fn new(
        stage: &ParticleStage,
        number: usize,
        model: ParticleModel,
        emission: &Emission,
        total: i32,
    ) -> Option<Self> {
        let period = stage.cycle_milliseconds();
        if period == 0 || stage.life <= 0.0 {
            return None;
        }
        let parms = &emission.parms;
        let shifted = emission.milliseconds as f32 + parms[TIME_OFFSET_PARM] * 1000.0;
        let stage_age = truncate(shifted - stage.time_offset * 1000.0);
        let never_if_zero = |limit: f32| if limit == 0.0 { f32::INFINITY } else { limit };
        Some(Self {
            now: emission.milliseconds,
            stage_age,
            period,
            life: stage.life * 1000.0,
            spread: stage.life * 1000.0 * stage.bunching,
            stop: never_if_zero(parms[STOP_TIME_PARM] * 1000.0),
            last_cycle: never_if_zero(stage.cycles),
            total: total as f32,
            seeds: match model {
                ParticleModel::Doom3 => Seeds::stepped(stage_age / period, parms[DIVERSITY_PARM]),
                ParticleModel::DarkMod => Seeds::hashed(stage, number, parms[DIVERSITY_PARM]),
            },
        })
    }

    /// Fills a batch whose `first` and `len` are set. Batches have to come in order.
    #[inline(always)]
    pub fn fill(&mut self, batch: &mut Batch) {
        for lane in lanes(batch.len) {
            let delay = truncate(self.spread * batch.number(lane) as f32 / self.total);
            let age = self.stage_age.wrapping_sub(delay);
            let cycle = quotient(age, self.period);
            let since_birth = age.wrapping_sub(cycle.wrapping_mul(self.period));
            let fraction = since_birth as f32 / self.life;
            let birth = self.now.wrapping_sub(since_birth) as f32;
            let is_born = (age >= 0) & ((cycle as f32) < self.last_cycle) & (birth < self.stop);
            batch.is_alive[lane] = is_born & (fraction <= 1.0);
            batch.fraction[lane] = fraction;
            batch.cycle[lane] = cycle;
        }
        self.seeds.seed(batch);
    }
}
