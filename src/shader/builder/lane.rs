//! The components of values.

use smallvec::SmallVec;

use super::Expr;

/// One component of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lane {
    /// The bits of a number.
    Constant(u32),
    Scalar(Expr),
    Component {
        vector: Expr,
        length: u8,
        index: u8,
    },
}

pub(crate) type Vector = [Lane; 4];
/// Up to four components.
pub(crate) type Lanes = SmallVec<[Lane; 4]>;

impl Lane {
    pub const ZERO: Self = Self::number(0.0);
    pub const ONE: Self = Self::number(1.0);

    pub const fn number(value: f32) -> Self {
        Self::Constant(value.to_bits())
    }

    pub fn constant(self) -> Option<f32> {
        match self {
            Self::Constant(bits) => Some(f32::from_bits(bits)),
            _ => None,
        }
    }

    /// The components of a vector of this length.
    pub fn components(vector: Expr, length: usize) -> Lanes {
        let length = length as u8;
        (0..length)
            .map(|index| Self::Component {
                vector,
                length,
                index,
            })
            .collect()
    }

    /// The components of a vec4.
    pub fn split(vector: Expr) -> Vector {
        std::array::from_fn(|index| Self::Component {
            vector,
            length: 4,
            index: index as u8,
        })
    }

    /// Which component of a vector it is, if it is one of that vector's.
    pub(super) fn index_in(self, wanted: Expr) -> Option<u8> {
        match self {
            Self::Component { vector, index, .. } if vector == wanted => Some(index),
            _ => None,
        }
    }
}
