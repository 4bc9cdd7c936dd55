//! The declarations other than materials and tables: skins, particles, and the definitions of
//! entities and their models.
//!
//! Each is read word by word with a `syntax::Cursor`. It holds the names of the
//! materials that it refers to, and loads nothing.

mod entity;
mod keys;
mod particle;
mod skin;

pub(crate) use entity::{EntityDef, ModelDef};
pub(crate) use keys::{Keys, WrittenKey};
pub use particle::*;
pub(crate) use skin::SkinPair;
pub use skin::{Remap, Skin};
