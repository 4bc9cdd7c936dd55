//! Scenes: frames that are described by names and numbers, so that they can be stored in a file.
//!
//! A [`Scene`] is the description, and [`SceneAssets`] holds what it names. The studio makes the scene that suits a
//! material or a model.

mod assets;
mod file;
mod studio;

pub use assets::{SceneAssets, SceneError};
pub use file::{Radius, Scene, SceneCamera, SceneLight, SceneObject};
pub use studio::{Backdrop, Setting};
