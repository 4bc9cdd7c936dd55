//! Shaders as validated naga modules, whatever language they were written in.
//!
//! A front end, such as [`arb`](crate::arb), makes modules. A [`Program`] holds them with their
//! bindings by name, which is all that the renderer needs to know. A [`Language`] is one that they
//! can be written out in.

pub(crate) mod builder;
mod program;
mod stage;
mod vertex_field;
mod write;

pub use program::{Program, ProgramError, TextureSlot, UniformBlock, UniformField};
pub(crate) use program::{TEXTURE_GROUP, UNIFORM_GROUP, VECTOR_BYTES, validate};
pub use stage::{PerStage, ShaderStage};
pub(crate) use vertex_field::VertexField;
pub use write::Language;
pub(crate) use write::{WriteError, write};
