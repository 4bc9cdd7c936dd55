//! Why a bake cannot be made.

use crate::diagnostic::quote;
use crate::image::Size;
use crate::limits::{BAKE_AA, BAKE_REPEATS, IMAGE_SIDE, IMAGE_TEXELS};

/// Why a bake cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// This word is no option.
    #[error(
        "unknown option {}; the options are size, aa, trace, outline, globalMap and colorMap",
        quote(.0)
    )]
    UnknownOption(String),
    /// An option has a wrong value, or none.
    #[error("expected {expected} after `{option}`, found {}", found.as_ref().map_or("nothing".into(), quote))]
    BadValue {
        /// The option.
        option: &'static str,
        /// What it takes.
        expected: &'static str,
        /// What follows it.
        found: Option<String>,
    },
    /// The options are not followed by two names.
    #[error("expected the image to write and the high model after the options, and nothing else")]
    NoNames,
    /// This name of an image is no path within a game.
    #[error("{} is not a path within the game", quote(.0))]
    OutsideGame(String),
    /// A side is not a power of two.
    #[error("the engine cannot bake at {0}: each side must be a power of two")]
    NotPowerOfTwo(Size),
    /// `aa` is past [`BAKE_AA`].
    #[error("`aa {0}` is more than the limit of {BAKE_AA}")]
    TooMuchAa(u32),
    /// The size that is traced is past the limits of an image.
    #[error(
        "tracing at {0} is past the limit of {IMAGE_SIDE} texels a side and {IMAGE_TEXELS} in all"
    )]
    TooLarge(Size),
    /// The high model has no extent along this axis.
    #[error("the high model is flat along {0}, which the engine cannot bake")]
    Flat(char),
    /// The high model is too large for single precision.
    #[error("the high model's coordinates are too large to trace")]
    TooFar,
    /// The high model's file has no normals.
    #[error("the high model has no normals, so the map would be empty; export it with them")]
    NoNormals,
    /// No triangle of the low model has an area in the image.
    #[error("the low model has no texture coordinates, or they cover none of the image")]
    NoCoordinates,
    /// A triangle of the low model is past [`BAKE_REPEATS`].
    #[error(
        "the image repeats more than the limit of {BAKE_REPEATS} times across a triangle of the \
         low model"
    )]
    TooManyRepeats,
}
