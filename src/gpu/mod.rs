//! Runs a [`Plan`](crate::frame::Plan) on wgpu.
//!
//! The [`Renderer`] records into the host's encoder and draws into the host's target. It opens no
//! window, submits nothing and prints nothing. [`Gpu`] and [`Canvas`] are for hosts that have no
//! device of their own.

mod attachments;
mod bind_groups;
mod canvas;
mod device;
mod float_bits;
mod geometry;
mod in_flight;
mod pipeline;
mod prepare;
mod record;
mod renderer;
mod search;
mod target;
mod textures;
mod uniforms;
mod uploads;

pub use canvas::Canvas;
pub use device::{Gpu, GpuError};
pub use renderer::{FrameStats, Fusion, Renderer};
pub use search::AdapterSearch;
pub use target::{Formats, Target};
pub use wgpu;
