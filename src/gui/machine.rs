//! Ticks a GUI.
//!
//! Invariant: [`Memory`] holds no absolute time, and its clocks stop once they no longer matter. So
//! a GUI that repeats itself comes back to equal memory.

use super::model::{Field, Model, Operand, Step, Transition, VariableId, WindowModel};
use super::value::{Type, Value};
use crate::expr::Registers;
use crate::limits;

/// The game ticks once in each of its frames, of `USERCMD_MSEC`.
pub(super) const TICK_MILLISECONDS: i32 = 16;

impl Transition {
    /// The share of its way that it has covered, as `idInterpolateAccelDecelLinear` moves.
    fn progress(&self, age: i32) -> f32 {
        if age >= self.milliseconds {
            return 1.0;
        }
        let x = age as f32 / self.milliseconds as f32;
        let sum = (self.acceleration + self.deceleration).max(1.0);
        let rise = self.acceleration / sum;
        let fall = self.deceleration / sum;
        let speed = 1.0 / (1.0 - (rise + fall) / 2.0);
        if x < rise {
            speed * x * x / (2.0 * rise)
        } else if x < 1.0 - fall {
            speed * (x - rise / 2.0)
        } else {
            1.0 - speed * (1.0 - x) * (1.0 - x) / (2.0 * fall)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Running {
    transition: Transition,
    age: i32,
}

impl Running {
    fn is_finished(&self) -> bool {
        self.age >= self.transition.milliseconds
    }

    fn numbers(&self) -> [f32; 4] {
        let Transition { from, to, .. } = self.transition;
        if self.is_finished() {
            return to;
        }
        let progress = self.transition.progress(self.age);
        std::array::from_fn(|part| from[part] + (to[part] - from[part]) * progress)
    }
}

/// Where one window's scripts have got to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Progress {
    /// `None` until it starts.
    clock: Option<i32>,
    is_armed: Vec<bool>,
    transitions: Vec<Running>,
}

impl Progress {
    pub fn new(window: &WindowModel) -> Self {
        Self {
            is_armed: vec![true; window.on_time.len()],
            ..Self::default()
        }
    }
}

/// All that changes in a GUI.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    pub values: Vec<Value>,
    /// Whether each variable still takes the results of its expressions.
    pub is_live: Vec<bool>,
    pub windows: Vec<Progress>,
}

impl Memory {
    /// Whether they differ only in what the time gives.
    pub fn repeats(&self, other: &Self, model: &Model) -> bool {
        let is_same = |index: usize| {
            self.values[index] == other.values[index]
                || (model.variables[index].follows_time && self.is_live[index])
        };
        model
            .ticking
            .iter()
            .all(|&window| self.windows[window] == other.windows[window])
            && self.is_live == other.is_live
            && (0..self.values.len()).all(is_same)
    }

    fn read(&self, operand: Operand) -> Value {
        match operand {
            Operand::Constant(value) => value,
            Operand::Variable(variable) => self.values[variable.0],
        }
    }

    fn store(&mut self, variable: VariableId, numbers: [f32; 4]) {
        let value = &mut self.values[variable.0];
        *value = value.with_numbers(numbers);
    }
}

/// One tick while it runs.
pub(super) struct Machine<'a> {
    pub model: &'a Model,
    pub memory: &'a mut Memory,
    pub registers: &'a mut Registers,
    pub milliseconds: i32,
    /// The work done so far.
    pub steps: usize,
}

impl Machine<'_> {
    pub fn tick(&mut self) {
        let model = self.model;
        for &index in &model.ticking {
            let progress = &mut self.memory.windows[index];
            if let Some(clock) = &mut progress.clock {
                *clock = clock
                    .saturating_add(TICK_MILLISECONDS)
                    .min(model.windows[index].last_time);
            }
            for running in &mut progress.transitions {
                running.age = running
                    .age
                    .saturating_add(TICK_MILLISECONDS)
                    .min(running.transition.milliseconds);
            }
        }
        for &index in &model.ticking {
            self.update(index);
            self.run_transitions(index);
            self.run_timed_scripts(index);
            self.run(index, &model.windows[index].on_event);
        }
    }

    /// Reads the state anew, and evaluates if the window computes.
    pub fn update(&mut self, index: usize) {
        let window = &self.model.windows[index];
        self.steps += 1 + window.copies.len() + window.on_time.len();
        for copy in &window.copies {
            if let Some(state) = self.model.variables[copy.0].state {
                self.memory.values[copy.0] = self.memory.values[state.0];
            }
        }
        if window.computes {
            self.evaluate(index);
        }
    }

    pub fn evaluate(&mut self, index: usize) {
        let model = self.model;
        let window = &model.windows[index];
        self.steps += window.program.register_count() + window.bindings.len();
        let load = |&operand: &Operand| match operand {
            Operand::Variable(variable) if model.variables[variable.0].ty != Type::Text => {
                self.memory.values[variable.0].numbers()[0]
            }
            _ => model.texts.float(self.memory.read(operand)),
        };
        let variables =
            std::iter::once(self.milliseconds as f32).chain(window.loads.iter().map(load));
        window.program.evaluate(variables, self.registers);
        for binding in &window.bindings {
            if self.memory.is_live[binding.variable.0] {
                self.memory
                    .store(binding.variable, self.registers.all(binding.results));
            }
        }
    }

    fn run_transitions(&mut self, index: usize) {
        let mut transitions = std::mem::take(&mut self.memory.windows[index].transitions);
        self.steps += transitions.len();
        for running in &transitions {
            self.memory
                .store(running.transition.variable, running.numbers());
        }
        if transitions.iter().all(Running::is_finished) {
            transitions.clear();
        }
        self.memory.windows[index].transitions = transitions;
    }

    fn run_timed_scripts(&mut self, index: usize) {
        let window = &self.model.windows[index];
        if self.memory.values[window.field(Field::NoTime).0] == Value::Bool(true) {
            return;
        }
        for (position, script) in window.on_time.iter().enumerate() {
            let progress = &mut self.memory.windows[index];
            let clock = *progress.clock.get_or_insert(0);
            if progress.is_armed[position] && clock >= script.milliseconds {
                progress.is_armed[position] = false;
                self.run(index, &script.steps);
            }
        }
    }

    fn run(&mut self, index: usize, steps: &[Step]) {
        for step in steps {
            self.steps += 1;
            if self.steps > limits::GUI_TICK_STEPS {
                return;
            }
            match step {
                Step::Set(variable, operand) => self.set(*variable, self.memory.read(*operand)),
                Step::Transition(transition) => self.start(index, *transition),
                Step::ResetTime {
                    window,
                    milliseconds,
                } => self.reset_time(*window, *milliseconds),
                Step::Evaluate => self.evaluate(index),
                Step::If { .. } if !self.model.windows[index].computes => {}
                Step::If {
                    condition,
                    then,
                    otherwise,
                } => {
                    let holds = self.memory.values[condition.0] == Value::Bool(true);
                    self.run(index, if holds { then } else { otherwise });
                }
            }
        }
    }

    fn set(&mut self, id: VariableId, value: Value) {
        let variable = &self.model.variables[id.0];
        let texts = &self.model.texts;
        let stored = &mut self.memory.values[id.0];
        *stored = match variable.ty {
            Type::Text => value,
            Type::Bool => Value::Bool(texts.flag(value)),
            Type::Float => Value::Float(texts.float(value)),
            Type::Vec4 => Value::Vec4(texts.read_numbers(value, stored.numbers())),
        };
        self.memory.is_live[id.0] = false;
        if let Some(state) = variable.state {
            self.memory.values[state.0] = value;
        }
    }

    fn start(&mut self, index: usize, transition: Transition) {
        self.memory.is_live[transition.variable.0] = false;
        let transitions = &mut self.memory.windows[index].transitions;
        self.steps += transitions.len();
        // The new one writes over these for as long as they would stay.
        transitions
            .retain(|old| !(old.is_finished() && old.transition.variable == transition.variable));
        if transitions.len() >= limits::GUI_TRANSITIONS {
            transitions.remove(0);
        }
        transitions.push(Running { transition, age: 0 });
    }

    fn reset_time(&mut self, index: usize, milliseconds: i32) {
        let window = &self.model.windows[index];
        let progress = &mut self.memory.windows[index];
        self.steps += window.on_time.len() + progress.transitions.len();
        progress.clock = Some(milliseconds);
        for (is_armed, script) in progress.is_armed.iter_mut().zip(&window.on_time) {
            *is_armed |= script.milliseconds >= milliseconds;
        }
        progress
            .transitions
            .retain(|running| !running.is_finished());
        self.memory.values[window.field(Field::NoTime).0] = Value::Bool(false);
        self.evaluate(index);
    }
}
