//! The commands that need no window, one to a module.

pub mod bake;
pub mod check;
pub mod compress;
pub mod dump;
pub mod explain;
pub mod export;
pub mod image;
pub mod material;
pub mod new;
pub mod pack;
pub mod render;
pub mod shader;
pub mod uses;
