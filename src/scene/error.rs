//! Why a scene cannot be drawn.

use crate::image::SizeError;
use crate::library::AssetError;
use crate::limits::{SCENE_LIGHTS, SCENE_MARKS, SCENE_OBJECTS, SCENE_VERTICES};

/// Why a scene cannot be drawn.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The text is not TOML, or has a key or a type that a scene file has not.
    #[error("{}", .0.to_string().trim_end())]
    Syntax(Box<toml::de::Error>),
    /// The scene cannot be written as TOML.
    #[error(transparent)]
    Unwritable(toml::ser::Error),
    /// No picture can have its `size`.
    #[error("`size` cannot be used: {0}")]
    Size(SizeError),
    /// A key of the top level or of a camera breaks the rule that this states.
    #[error("{0}")]
    Setting(&'static str),
    /// An object's keys make no sense.
    #[error("object {number} {problem}")]
    Object {
        /// Which object it is, counted from 1.
        number: usize,
        /// What it needs.
        problem: &'static str,
    },
    /// A light's keys make no sense.
    #[error("light {number} {problem}")]
    Light {
        /// Which light it is, counted from 1.
        number: usize,
        /// What it needs.
        problem: &'static str,
    },
    /// It is past [`SCENE_OBJECTS`], [`SCENE_LIGHTS`] or [`SCENE_MARKS`].
    #[error(
        "a scene can have at most {SCENE_OBJECTS} objects, {SCENE_LIGHTS} lights, and \
         {SCENE_MARKS} decals and overlays"
    )]
    TooManyParts,
    /// It is past [`SCENE_VERTICES`].
    #[error("its meshes have more than the limit of {SCENE_VERTICES} vertices")]
    TooManyVertices,
    /// A mesh or a model cannot be used.
    #[error(transparent)]
    Asset(#[from] AssetError),
}
