//! What a variable holds. The engine passes every value through text, so each conversion here gives
//! what writing the value out and reading it again would.

use std::borrow::Cow;

use crate::syntax::{leading_float, leading_integer};

/// `idVec4::ToString` keeps two decimals.
const VECTOR_PRECISION: f64 = 1e2;
/// C's `%f` keeps six.
const FLOAT_PRECISION: f64 = 1e6;

/// An index into [`Texts`]. The default is the empty text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct TextId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Text(TextId),
    Bool(bool),
    Float(f32),
    Vec4([f32; 4]),
}

impl Value {
    pub const EMPTY: Self = Self::Text(TextId(0));
}

/// A text, and what it is when it is read in each way.
#[derive(Debug, Default)]
pub(super) struct Text {
    pub bytes: Vec<u8>,
    /// The numbers that it starts with, at most four.
    numbers: Vec<f32>,
    integer: i32,
    /// Its index among the GUI's materials, if it can come to be a background.
    pub material: Option<usize>,
}

/// As `sscanf` reads four numbers: apart by commas if the text has one, and else by spaces.
fn leading_numbers(text: &[u8]) -> Vec<f32> {
    let has_commas = text.contains(&b',');
    let is_separator = |byte: &u8| {
        if has_commas {
            *byte == b','
        } else {
            byte.is_ascii_whitespace()
        }
    };
    let mut numbers = Vec::new();
    for part in text
        .split(is_separator)
        .filter(|part| has_commas || !part.is_empty())
        .take(4)
    {
        let Some(number) = leading_float(part) else {
            break;
        };
        numbers.push(number);
        if part.trim_ascii_start().iter().any(u8::is_ascii_whitespace) {
            break;
        }
    }
    numbers
}

impl Text {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self {
            numbers: leading_numbers(&bytes),
            integer: leading_integer(&bytes),
            material: None,
            bytes,
        }
    }
}

fn rounded(number: f32, precision: f64) -> f32 {
    ((f64::from(number) * precision).round_ties_even() / precision) as f32
}

/// Every text that a GUI can come to hold.
#[derive(Debug, Default)]
pub(super) struct Texts(pub Vec<Text>);

impl Texts {
    /// Writes the numbers that a value's text starts with over the first of `numbers`.
    pub fn read_numbers(&self, value: Value, mut numbers: [f32; 4]) -> [f32; 4] {
        match value {
            Value::Text(id) => {
                let read = &self.0[id.0].numbers;
                numbers[..read.len()].copy_from_slice(read);
            }
            Value::Bool(flag) => numbers[0] = f32::from(flag),
            Value::Float(number) => numbers[0] = rounded(number, FLOAT_PRECISION),
            Value::Vec4(all) => numbers = all.map(|number| rounded(number, VECTOR_PRECISION)),
        }
        numbers
    }

    /// By `atof`.
    pub fn float(&self, value: Value) -> f32 {
        self.read_numbers(value, [0.0; 4])[0]
    }

    /// By `atoi`.
    pub fn flag(&self, value: Value) -> bool {
        match value {
            Value::Text(id) => self.0[id.0].integer != 0,
            _ => self.float(value) as i32 != 0,
        }
    }

    pub fn bytes(&self, value: Value) -> Cow<'_, [u8]> {
        let text = match value {
            Value::Text(id) => return Cow::Borrowed(&self.0[id.0].bytes),
            Value::Bool(flag) => u8::from(flag).to_string(),
            Value::Float(number) => format!("{number:.6}"),
            Value::Vec4(all) => all
                .map(|number| rounded(number, VECTOR_PRECISION).to_string())
                .join(" "),
        };
        Cow::Owned(text.into_bytes())
    }

    pub fn material(&self, value: Value) -> Option<usize> {
        match value {
            Value::Text(id) => self.0[id.0].material,
            _ => None,
        }
    }
}

/// What a variable can hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Type {
    /// Any value, as its text.
    Text,
    Bool,
    Float,
    Vec4,
}

impl Value {
    /// The type of a variable that starts with this value.
    pub fn ty(self) -> Type {
        match self {
            Self::Text(_) => Type::Text,
            Self::Bool(_) => Type::Bool,
            Self::Float(_) => Type::Float,
            Self::Vec4(_) => Type::Vec4,
        }
    }

    /// The exact numbers of a variable that is not text.
    pub fn numbers(self) -> [f32; 4] {
        match self {
            Self::Text(_) => [0.0; 4],
            Self::Bool(flag) => [f32::from(flag), 0.0, 0.0, 0.0],
            Self::Float(number) => [number, 0.0, 0.0, 0.0],
            Self::Vec4(all) => all,
        }
    }

    /// A value of the same type, from computed numbers.
    pub fn with_numbers(self, numbers: [f32; 4]) -> Self {
        match self {
            Self::Text(_) => self,
            Self::Bool(_) => Self::Bool(numbers[0] != 0.0),
            Self::Float(_) => Self::Float(numbers[0]),
            Self::Vec4(_) => Self::Vec4(numbers),
        }
    }
}
