//! The declarations other than materials and tables: skins and particles.
//!
//! Each is read word by word with a [`Cursor`](crate::syntax::Cursor). It holds the names of the
//! materials that it refers to, and loads nothing.

mod particle;
mod skin;

pub use particle::*;
pub use skin::{Remap, Skin};
