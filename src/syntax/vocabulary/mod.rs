//! The values that keywords stand for. The keyword table names them and the IR holds them.

mod expression;
mod flags;
mod image;
mod stage;
mod surface;

pub use expression::*;
pub use flags::*;
pub use image::*;
pub use stage::*;
pub use surface::*;
