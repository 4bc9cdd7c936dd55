//! Why a model or a mesh cannot be used.

use std::str::FromStr;

use super::Vertex;

use crate::diagnostic::quote;
use crate::limits::{CONCAVE_CORNERS, MODEL_PATH_BYTES, MODEL_TRIANGLES};

/// Why a model or mesh cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The extension names no format that idmtr reads.
    #[error("models are .ase, .lwo, .ma, .md5mesh, .md3, .ms3d or .obj files")]
    UnknownFormat,
    /// It does not start as this kind of file does.
    #[error("it is not {0}")]
    NotOfFormat(&'static str),
    /// The file ends too soon.
    #[error("it ends in the middle of its data")]
    Truncated,
    /// The file is text in an encoding that the engine does not read.
    #[error("it is UTF-16; save it as UTF-8")]
    Utf16,
    /// A `//` comment takes in the lines after it.
    #[error("its lines end in a carriage return alone; save it with Windows or Unix line ends")]
    MacLineEnds,
    /// A line of a text file cannot be read.
    #[error("line {line}: {error}")]
    Line {
        /// Its number, counted from 1.
        line: usize,
        /// What is wrong with it.
        error: LineError,
    },
    /// An index is past the end of its list.
    #[error("it uses {kind} {index}, but has only {count}")]
    MissingElement {
        /// What the list holds, such as `joint`.
        kind: &'static str,
        /// The index.
        index: usize,
        /// The length of the list.
        count: usize,
    },
    /// A triangle's index is past the last vertex.
    #[error("a triangle uses vertex {index} of {count}")]
    MissingVertex {
        /// The index.
        index: u32,
        /// How many vertices there are.
        count: usize,
    },
    /// A vertex of an MD5 mesh uses weights that are not there, or far too many.
    #[error("a vertex uses {used} weights from {first} on, of {count}")]
    BadWeights {
        /// The index of its first weight.
        first: usize,
        /// How many it uses.
        used: usize,
        /// How many there are.
        count: usize,
    },
    /// A position is infinite or not a number.
    #[error("a position is not a finite number")]
    NotFinite,
    /// The file has nothing to draw.
    #[error("it has no triangles")]
    Empty,
    /// The engine leaves out all that the file has, for these reasons.
    #[error("nothing is left to draw: {}", .0.join("; "))]
    NothingLeft(Vec<String>),
    /// It is past [`MODEL_TRIANGLES`].
    #[error("it has more than the limit of {MODEL_TRIANGLES} triangles or vertices")]
    TooLarge,
    /// It is past another of the [`limits`](crate::limits).
    #[error("it has more than the limit of {limit} {what}")]
    OverLimit {
        /// The most that it may have.
        limit: usize,
        /// What that counts, such as `nodes`.
        what: &'static str,
    },
}

/// What is wrong with a line of a model's text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LineError {
    /// This word is missing.
    #[error("expected `{0}`")]
    Expected(&'static str),
    /// This word stands in place of a number.
    #[error("expected a number, found {}", quote(.0))]
    NotANumber(String),
    /// The statement with this keyword lacks a number.
    #[error("`{0}` has too few numbers")]
    TooFewNumbers(&'static str),
    /// This word is no index of an earlier element.
    #[error("{} is not the index of an element above", quote(.0))]
    BadIndex(String),
    /// A corner of a face has no index of a position.
    #[error("a corner has no position")]
    NoPosition,
    /// This corner lacks coordinates or a normal, which the engine needs.
    #[error("expected a corner like `1/2/3`, found {}; export UVs and normals too", quote(.0))]
    IncompleteCorner(String),
    /// A concave face has too many corners to be cut into triangles.
    #[error("a concave face has more than the limit of {CONCAVE_CORNERS} corners")]
    TooManyCorners,
    /// A normal names a vertex of another face.
    #[error("this normal is for a vertex that its face does not have")]
    StrayNormal,
    /// The path of a texture is past [`MODEL_PATH_BYTES`].
    #[error("this path is longer than the limit of {MODEL_PATH_BYTES} bytes")]
    LongPath,
}

pub(super) type Result<T, E = ModelError> = std::result::Result<T, E>;

pub(super) fn check_count(count: usize) -> Result<()> {
    if count > MODEL_TRIANGLES {
        return Err(ModelError::TooLarge);
    }
    Ok(())
}

pub(super) fn checked_path(path: &str) -> Result<&str, LineError> {
    if path.len() > MODEL_PATH_BYTES {
        return Err(LineError::LongPath);
    }
    Ok(path)
}

pub(super) fn check_limit(count: usize, limit: usize, what: &'static str) -> Result<()> {
    if count > limit {
        return Err(ModelError::OverLimit { limit, what });
    }
    Ok(())
}

pub(super) fn check_finite(vertices: &[Vertex]) -> Result<()> {
    if vertices.iter().any(|vertex| !vertex.position.is_finite()) {
        return Err(ModelError::NotFinite);
    }
    Ok(())
}

/// The number that a whole word is.
pub(super) fn number<T: FromStr>(word: &str) -> Result<T, LineError> {
    word.parse()
        .map_err(|_| LineError::NotANumber(word.to_owned()))
}

/// The element that a file's index refers to.
pub(super) fn element<T: Copy>(list: &[T], index: usize, kind: &'static str) -> Result<T> {
    match list.get(index) {
        Some(&element) => Ok(element),
        None => Err(ModelError::MissingElement {
            kind,
            index,
            count: list.len(),
        }),
    }
}
