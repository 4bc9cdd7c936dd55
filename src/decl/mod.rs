//! The declarations other than materials and tables: skins.
//!
//! Each is a flat list of words, read with a [`Cursor`](crate::syntax::Cursor). It holds the names
//! of what it refers to, and loads nothing.

mod skin;

pub use skin::{Remap, Skin};
