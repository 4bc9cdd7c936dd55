//! The syntax tree of an ARB program.

use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug)]
pub struct Word<'s> {
    pub text: &'s str,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Plus,
    Minus,
}

impl Sign {
    pub fn apply<T: std::ops::Neg<Output = T>>(self, number: T) -> T {
        match self {
            Self::Plus => number,
            Self::Minus => -number,
        }
    }
}

/// What stands in square brackets.
#[derive(Clone, Copy, Debug)]
pub enum Index<'s> {
    One(u32),
    Range { first: u32, last: u32 },
    Relative(RelativeIndex<'s>),
}

/// As in `A0.x + 3`.
#[derive(Clone, Copy, Debug)]
pub struct RelativeIndex<'s> {
    pub address: Word<'s>,
    pub component: Word<'s>,
    pub offset: i64,
}

#[derive(Clone, Copy, Debug)]
pub enum Segment<'s> {
    Field(Word<'s>),
    Index(Index<'s>, Span),
}

impl Segment<'_> {
    pub fn span(&self) -> Span {
        match self {
            Self::Field(word) => word.span,
            Self::Index(_, span) => *span,
        }
    }
}

#[derive(Debug)]
pub enum Base<'s> {
    Name(Word<'s>),
    Scalar(f32),
    Vector(Vec<f32>),
}

/// Anything between commas: a register or constant, then fields and indices, the last perhaps a
/// swizzle.
#[derive(Debug)]
pub struct Operand<'s> {
    pub sign: Option<Sign>,
    pub base: Base<'s>,
    pub path: Vec<Segment<'s>>,
    pub span: Span,
}

impl<'s> Operand<'s> {
    /// Its word, if nothing follows that.
    pub fn as_word(&self) -> Option<&'s str> {
        match self.base {
            Base::Name(word) if self.path.is_empty() => Some(word.text),
            _ => None,
        }
    }

    pub fn is_negated(&self) -> bool {
        self.sign == Some(Sign::Minus)
    }
}

/// The keyword that gives a binding a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Declared {
    Attrib,
    Output,
    Param,
}

#[derive(Debug)]
pub enum Statement<'s> {
    Option(Word<'s>),
    Temps(Vec<Word<'s>>),
    Addresses(Vec<Word<'s>>),
    Alias {
        name: Word<'s>,
        target: Word<'s>,
    },
    Binding {
        kind: Declared,
        name: Word<'s>,
        value: Operand<'s>,
    },
    Array {
        name: Word<'s>,
        size: Option<u32>,
        items: Vec<Operand<'s>>,
    },
    Instruction {
        name: Word<'s>,
        operands: Vec<Operand<'s>>,
    },
    Broken,
}

/// The value of a literal. No shading language can write an infinite one, so a huge one becomes the
/// largest there is.
pub fn number(text: &str) -> f32 {
    text.parse().unwrap_or(0f32).min(f32::MAX)
}
