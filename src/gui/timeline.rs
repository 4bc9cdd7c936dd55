//! Brings a GUI to any time: by ticking on, from a checkpoint, or by leaving out whole periods once
//! it repeats itself.
//!
//! Invariant: short of [`limits::GUI_SEEK_STEPS`], the result is that of ticking from the start.

use super::Gui;
use super::machine::{Machine, Memory, TICK_MILLISECONDS};
use super::model::Model;
use crate::expr::Registers;
use crate::limits;

/// Ticks between checkpoints at first. It doubles whenever there are too many.
const FIRST_SPACING: i32 = 64;
const MOST_CHECKPOINTS: usize = 64;

#[derive(Clone, Debug)]
struct Moment {
    tick: i32,
    memory: Memory,
}

/// From `start` on, the GUI is the same every `ticks`.
#[derive(Clone, Copy, Debug)]
struct Period {
    start: i32,
    ticks: i32,
}

/// How far one GUI has been played.
#[derive(Debug)]
pub(crate) struct Timeline {
    now: Moment,
    /// In order, starting with tick 0.
    checkpoints: Vec<Moment>,
    spacing: i32,
    /// What later ticks are compared with. It moves on at twice its tick, as in Brent's search for
    /// a cycle.
    anchor: Moment,
    period: Option<Period>,
    registers: Registers,
}

impl Timeline {
    pub fn new(gui: &Gui) -> Self {
        let start = Moment {
            tick: 0,
            memory: gui.model.start.clone(),
        };
        Self {
            now: start.clone(),
            anchor: start.clone(),
            checkpoints: vec![start],
            spacing: FIRST_SPACING,
            period: None,
            registers: Registers::default(),
        }
    }

    /// The memory as the last tick up to a time leaves it.
    pub(super) fn seek(&mut self, model: &Model, milliseconds: i32) -> &Memory {
        let target = milliseconds.max(0) / TICK_MILLISECONDS;
        let before = self
            .checkpoints
            .partition_point(|moment| moment.tick <= target);
        let checkpoint = &self.checkpoints[before - 1];
        if self.now.tick > target || self.now.tick < checkpoint.tick {
            self.now.clone_from(checkpoint);
        }
        let mut steps = 0;
        while self.now.tick < target {
            if steps > limits::GUI_SEEK_STEPS {
                self.stand_still_until(target - 1);
            } else if let Some(period) = self.period
                && self.now.tick >= period.start
            {
                // One whole period is left, in which all that follows the time is worked out anew.
                let periods = (target - self.now.tick) / period.ticks;
                self.now.tick += (periods - 1).max(0) * period.ticks;
            }
            steps += self.tick(model);
            self.look_for_period(model);
            self.keep_checkpoint();
        }
        &self.now.memory
    }

    fn stand_still_until(&mut self, tick: i32) {
        self.now.tick = tick;
        // A repeat across the gap would give a false period.
        self.anchor.clone_from(&self.now);
    }

    /// Returns the steps that it took.
    fn tick(&mut self, model: &Model) -> usize {
        self.now.tick += 1;
        let mut machine = Machine {
            model,
            memory: &mut self.now.memory,
            registers: &mut self.registers,
            milliseconds: self.now.tick * TICK_MILLISECONDS,
            steps: 1,
        };
        machine.tick();
        machine.steps
    }

    fn look_for_period(&mut self, model: &Model) {
        let ticks = self.now.tick - self.anchor.tick;
        if self.period.is_some() || model.remembers_time || ticks <= 0 {
            return;
        }
        if self.now.memory.repeats(&self.anchor.memory, model) {
            self.period = Some(Period {
                start: self.anchor.tick,
                ticks,
            });
        } else if ticks >= self.anchor.tick {
            self.anchor.clone_from(&self.now);
        }
    }

    fn keep_checkpoint(&mut self) {
        let after = self
            .checkpoints
            .partition_point(|moment| moment.tick <= self.now.tick);
        if self.now.tick - self.checkpoints[after - 1].tick < self.spacing {
            return;
        }
        self.checkpoints.insert(after, self.now.clone());
        if self.checkpoints.len() > MOST_CHECKPOINTS {
            self.checkpoints = std::mem::take(&mut self.checkpoints)
                .into_iter()
                .step_by(2)
                .collect();
            self.spacing = self.spacing.saturating_mul(2);
        }
    }
}
