//! The numbers that a game supplies to expressions.
//!
//! Invariant: the fields of [`Inputs`] lie in the order of [`Input::index`].

use super::{Input, Reg};

/// An entity's or light's `parm0` to `parm11`.
pub type Parms = [f32; Input::PARMS];

/// The parms of an entity that sets none: a white, opaque colour and zeros.
pub const DEFAULT_PARMS: Parms = [1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];

/// Everything that the game supplies to a material's expressions.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Inputs {
    /// Seconds on the game's clock.
    pub time: f32,
    /// The entity's values.
    pub parms: Parms,
    /// The view's values.
    pub globals: [f32; Input::GLOBALS],
    /// The loudness of the entity's sound, from 0 to 1.
    pub sound: f32,
    /// The distance from the viewer (Prey).
    pub distance: f32,
    /// The size of the screen in pixels (Quake 4).
    pub screen: [f32; 2],
}

/// The width and height of the screen that the engine measures GUIs and subviews on.
pub(crate) const VIRTUAL_SCREEN: [f32; 2] = [640.0, 480.0];

impl Default for Inputs {
    fn default() -> Self {
        Self::at(0.0)
    }
}

impl Inputs {
    /// The default inputs at a time in seconds.
    pub const fn at(time: f32) -> Self {
        Self {
            time,
            parms: DEFAULT_PARMS,
            globals: [0.0; Input::GLOBALS],
            sound: 0.0,
            distance: 0.0,
            screen: VIRTUAL_SCREEN,
        }
    }

    /// The same inputs at another time.
    #[inline]
    pub const fn with_time(self, time: f32) -> Self {
        Self { time, ..self }
    }

    /// The same inputs for another entity.
    #[inline]
    pub const fn with_parms(self, parms: Parms) -> Self {
        Self { parms, ..self }
    }

    #[inline]
    pub(super) fn as_array(&self) -> &[f32; Input::COUNT] {
        bytemuck::cast_ref(self)
    }
}

impl std::ops::Index<Input> for Inputs {
    type Output = f32;

    fn index(&self, input: Input) -> &f32 {
        &self.as_array()[input.index()]
    }
}

impl std::ops::IndexMut<Input> for Inputs {
    fn index_mut(&mut self, input: Input) -> &mut f32 {
        let array: &mut [f32; Input::COUNT] = bytemuck::cast_mut(self);
        &mut array[input.index()]
    }
}

/// A set of inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InputSet(u32);

impl InputSet {
    /// The set of just the input that a register holds.
    pub(super) const fn of_register(register: Reg) -> Self {
        Self(1 << register.index())
    }

    /// Whether the set holds an input.
    pub const fn contains(self, input: Input) -> bool {
        self.0 & (1 << input.index()) != 0
    }

    /// The members, in order.
    pub fn iter(self) -> impl Iterator<Item = Input> {
        Input::all().filter(move |&input| self.contains(input))
    }

    /// Whether the set is empty.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl std::ops::BitOr for InputSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_input_indexes_its_own_field() {
        let mut inputs = Inputs::at(1.0);
        inputs[Input::parm(11)] = 2.0;
        inputs[Input::global(0)] = 3.0;
        inputs[Input::SOUND] = 4.0;
        inputs[Input::DISTANCE] = 5.0;
        inputs[Input::SCREEN_HEIGHT] = 6.0;
        assert_eq!(inputs[Input::TIME], 1.0);
        assert_eq!(inputs.parms[11], 2.0);
        assert_eq!(inputs.globals[0], 3.0);
        assert_eq!(inputs.sound, 4.0);
        assert_eq!(inputs.distance, 5.0);
        assert_eq!(inputs.screen, [640.0, 6.0]);
    }
}
