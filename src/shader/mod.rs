//! Shaders as validated naga modules, whatever language they were written in.

pub(crate) mod builder;
mod chains;
mod stage;

pub use stage::{PerStage, ShaderStage};
