//! The commands that need no window, one to a file.

mod animation;
pub mod check;
pub mod dump;
pub mod explain;
pub mod export;
pub mod image;
pub mod new;

pub mod render;
pub mod shader;
mod sheet;
