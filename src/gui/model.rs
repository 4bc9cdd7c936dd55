//! A lowered GUI: windows, and the programs and scripts that change their variables.
//!
//! Invariant: every name has been resolved to an index, so ticking looks nothing up.

use glam::Vec2;

use super::SCREEN;
use super::font::Font;
use super::value::{Texts, Type, Value};
use crate::expr::{self, VariableProgram};

const DEFAULT_TEXT_SCALE: f32 = 0.35;

/// An index into [`Model::variables`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct VariableId(pub usize);

words! {
    /// The variables that every window has.
    pub enum Field {
        Rect = "rect",
        BackColor = "backcolor",
        BorderColor = "bordercolor",
        MatColor = "matcolor",
        ForeColor = "forecolor",
        HoverColor = "hovercolor",
        Visible = "visible",
        Rotate = "rotate",
        TextScale = "textscale",
        NoEvents = "noevents",
        HideCursor = "hidecursor",
        Text = "text",
        Background = "background",
        NoTime = "notime",
    }
}

impl Field {
    pub(super) fn default_value(self) -> Value {
        match self {
            Self::Rect | Self::BackColor | Self::BorderColor => Value::Vec4([0.0; 4]),
            Self::MatColor | Self::ForeColor | Self::HoverColor => Value::Vec4([1.0; 4]),
            Self::Visible => Value::Bool(true),
            Self::Rotate => Value::Float(0.0),
            Self::TextScale => Value::Float(DEFAULT_TEXT_SCALE),
            Self::NoEvents | Self::HideCursor | Self::NoTime => Value::Bool(false),
            Self::Text | Self::Background => Value::EMPTY,
        }
    }
}

/// The constants of a window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Setting {
    MatScaleX,
    MatScaleY,
    NaturalMatScale,
    BorderSize,
    TextAlign,
    TextAlignX,
    TextAlignY,
    Shadow,
    Shear,
    NoClip,
    NoWrap,
    InvertRect,
    AspectWidth,
    AspectHeight,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Align {
    #[default]
    Left,
    Center,
    Right,
}

#[derive(Debug)]
pub(super) struct Style {
    pub material_scale: Vec2,
    pub has_natural_scale: bool,
    pub border: f32,
    pub align: Align,
    pub text_offset: Vec2,
    pub shadow: f32,
    pub shear: Vec2,
    pub clips: bool,
    pub wraps: bool,
    pub is_inverted: bool,
    pub screen: Vec2,
    /// An index into [`Model::fonts`].
    pub font: Option<usize>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            material_scale: Vec2::ONE,
            has_natural_scale: false,
            border: 0.0,
            align: Align::Left,
            text_offset: Vec2::ZERO,
            shadow: 0.0,
            shear: Vec2::ZERO,
            clips: true,
            wraps: true,
            is_inverted: false,
            screen: SCREEN,
            font: None,
        }
    }
}

impl Style {
    pub fn set(&mut self, setting: Setting, numbers: Vec2) {
        let number = numbers.x;
        let integer = number as i32;
        match setting {
            Setting::MatScaleX => self.material_scale.x = number,
            Setting::MatScaleY => self.material_scale.y = number,
            Setting::NaturalMatScale => self.has_natural_scale = integer != 0,
            Setting::BorderSize => self.border = number,
            Setting::TextAlign => {
                self.align = match integer {
                    1 => Align::Center,
                    2 => Align::Right,
                    _ => Align::Left,
                }
            }
            Setting::TextAlignX => self.text_offset.x = number,
            Setting::TextAlignY => self.text_offset.y = number,
            Setting::Shadow => self.shadow = number.trunc(),
            Setting::Shear => self.shear = numbers,
            Setting::NoClip => self.clips = integer == 0,
            Setting::NoWrap => self.wraps = integer == 0,
            Setting::InvertRect => self.is_inverted = integer != 0,
            Setting::AspectWidth => self.screen.x = number,
            Setting::AspectHeight => self.screen.y = number,
        }
    }
}

#[derive(Debug)]
pub(super) struct Variable {
    pub ty: Type,
    /// The state that it is a copy of, which setting it changes too.
    pub state: Option<VariableId>,
    /// Whether its expression depends on the time.
    pub follows_time: bool,
}

/// A variable that takes the results of expressions while it is live.
#[derive(Debug)]
pub(super) struct Binding {
    pub variable: VariableId,
    pub results: [expr::Value; 4],
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operand {
    Constant(Value),
    Variable(VariableId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Transition {
    pub variable: VariableId,
    pub from: [f32; 4],
    pub to: [f32; 4],
    pub milliseconds: i32,
    /// The share of its time in which it speeds up.
    pub acceleration: f32,
    /// The share in which it slows down.
    pub deceleration: f32,
}

#[derive(Debug)]
pub(super) enum Step {
    Set(VariableId, Operand),
    Transition(Transition),
    ResetTime {
        window: usize,
        milliseconds: i32,
    },
    Evaluate,
    If {
        condition: VariableId,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
}

#[derive(Debug)]
pub(super) struct TimedScript {
    pub milliseconds: i32,
    pub steps: Vec<Step>,
}

#[derive(Debug, Default)]
pub(super) struct WindowModel {
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Its [`Field`]s start here.
    pub first_variable: VariableId,
    pub style: Style,
    /// Whether it has children, scripts or operations. The engine makes any other an
    /// `idSimpleWindow`, which never ticks.
    pub is_full: bool,
    /// Whether it has operations, and so evaluates at every tick.
    pub computes: bool,
    /// Its first variable is the time, and the rest are `loads`.
    pub program: VariableProgram,
    pub loads: Vec<Operand>,
    pub bindings: Vec<Binding>,
    /// The copies of the state that it reads anew at each tick.
    pub copies: Vec<VariableId>,
    pub on_time: Vec<TimedScript>,
    /// The greatest time among those.
    pub last_time: i32,
    pub on_event: Vec<Step>,
}

impl WindowModel {
    pub fn field(&self, field: Field) -> VariableId {
        VariableId(self.first_variable.0 + field as usize)
    }
}

#[derive(Debug, Default)]
pub(super) struct Model {
    /// In written order, which is also the order in which they tick.
    pub windows: Vec<WindowModel>,
    /// The windows that have anything to do in a tick.
    pub ticking: Vec<usize>,
    pub variables: Vec<Variable>,
    pub texts: Texts,
    pub fonts: Vec<Font>,
    /// The index of the material of fills and borders.
    pub white: usize,
    /// The variables before the first tick.
    pub start: super::machine::Memory,
    pub is_animated: bool,
    /// Whether the time bears on what scripts do, or on later ticks. If not, a GUI that is once as
    /// it was before repeats itself from then on.
    pub remembers_time: bool,
}
