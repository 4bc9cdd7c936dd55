//! The operators and inputs of expressions.

use crate::dialect::{Dialect, Grouping};

words! {
    /// An operation on two numbers.
    #[non_exhaustive]
    pub enum Operator {
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        /// The Dark Mod's `/`, which gives 0 if the right side is 0.
        DivideOrZero = "/0",
        /// The remainder of both sides truncated to integers.
        Remainder = "%",
        Less = "<",
        LessEqual = "<=",
        Greater = ">",
        GreaterEqual = ">=",
        Equal = "==",
        NotEqual = "!=",
        And = "&&",
        Or = "||",
        Min = "min",
        Max = "max",
        /// The left side over the power of two at or above it; the right side is unused.
        PowerOfTwoShare = "pot",
    }
}

/// How tightly an operator binds, from the tightest to the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precedence {
    /// It is not written between its sides.
    Call,
    Product,
    Sum,
    Order,
    Equality,
    And,
    Or,
}

impl Operator {
    /// How tightly the operator binds in a dialect: 1 for `*`, and rising as it gets looser.
    pub fn rank(self, dialect: Dialect) -> u8 {
        self.precedence(dialect) as u8
    }

    /// Doom 3 ranks `==` with `<`, and `||` with `&&`. The Dark Mod ranks them as C does.
    pub(crate) fn precedence(self, dialect: Dialect) -> Precedence {
        let is_like_c = dialect.rules().grouping == Grouping::Left;
        match self {
            Self::Min | Self::Max | Self::PowerOfTwoShare => Precedence::Call,
            Self::Multiply | Self::Divide | Self::DivideOrZero | Self::Remainder => {
                Precedence::Product
            }
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Less | Self::LessEqual | Self::Greater | Self::GreaterEqual => Precedence::Order,
            Self::Equal | Self::NotEqual if is_like_c => Precedence::Equality,
            Self::Equal | Self::NotEqual => Precedence::Order,
            Self::Or if is_like_c => Precedence::Or,
            Self::And | Self::Or => Precedence::And,
        }
    }
}

/// What is known of an input.
struct InputRow {
    name: &'static str,
    meaning: &'static str,
}

const fn row(name: &'static str, meaning: &'static str) -> InputRow {
    InputRow { name, meaning }
}

const INPUTS: &[InputRow] = &[
    row("time", "seconds"),
    row("parm0", "red"),
    row("parm1", "green"),
    row("parm2", "blue"),
    row("parm3", "alpha or time scale"),
    row("parm4", "time offset"),
    row("parm5", "diversity"),
    row("parm6", "set by the entity"),
    row("parm7", "mode or time of death"),
    row("parm8", "set by the entity"),
    row("parm9", "set by the entity"),
    row("parm10", "set by the entity"),
    row("parm11", "frob highlight in The Dark Mod"),
    row("global0", "set by the view"),
    row("global1", "set by the view"),
    row("global2", "set by the view"),
    row("global3", "set by the view"),
    row("global4", "set by the view"),
    row("global5", "set by the view"),
    row("global6", "set by the view"),
    row("global7", "set by the view"),
    row("sound", "loudness"),
    row("distance", "distance from the viewer"),
    row("VideoWidth", "pixels"),
    row("VideoHeight", "pixels"),
];

/// A number that the game supplies to expressions each frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Input(u8);

impl Input {
    /// How many parms an entity has: the engine's `MAX_ENTITY_SHADER_PARMS`.
    pub const PARMS: usize = 12;
    /// How many values a view has.
    pub const GLOBALS: usize = 8;
    /// How many inputs there are.
    pub const COUNT: usize = INPUTS.len();
    /// Seconds on the game's clock.
    pub const TIME: Self = Self(0);
    const FIRST_PARM: Self = Self(1);
    const FIRST_GLOBAL: Self = Self(13);
    /// `parm11`, which says how strongly The Dark Mod highlights an object.
    pub const FROB: Self = Self::parm(11);
    /// The loudness of the entity's sound.
    pub const SOUND: Self = Self(21);
    /// The distance from the viewer (Prey).
    pub const DISTANCE: Self = Self(22);
    /// The width of the screen in pixels (Quake 4).
    pub const SCREEN_WIDTH: Self = Self(23);
    /// The height of the screen in pixels (Quake 4).
    pub const SCREEN_HEIGHT: Self = Self(24);

    /// `parm0` to `parm11`; a larger index gives the last.
    pub const fn parm(index: u8) -> Self {
        Self::FIRST_PARM.nth_of(index as usize, Self::PARMS)
    }

    /// `global0` to `global7`; a larger index gives the last.
    pub const fn global(index: u8) -> Self {
        Self::FIRST_GLOBAL.nth_of(index as usize, Self::GLOBALS)
    }

    /// One of the `count` inputs that start with this one; a larger index gives the last.
    pub(crate) const fn nth_of(self, index: usize, count: usize) -> Self {
        let index = if index < count { index } else { count - 1 };
        Self(self.0 + index as u8)
    }

    /// Every input, in order of [`index`](Self::index).
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The input's register.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The term that reads it.
    pub const fn name(self) -> &'static str {
        INPUTS[self.index()].name
    }

    /// What the game usually puts there.
    pub fn meaning(self) -> &'static str {
        INPUTS[self.index()].meaning
    }
}
