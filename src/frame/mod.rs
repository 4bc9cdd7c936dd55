//! The passes that draw a picture. Nothing here touches a GPU.
//!
//! A [`Plan`] takes what a [`RenderView`] sees of a [`World`](crate::world::World), and lists the
//! engine's draws as plain data, in passes with explicit targets. A [`LightingModel`] decides
//! which draws those are. [`Plan::fused`] then merges draws wherever that gives the same picture.
//! A [`Frame`] is the simple way in: a view with its surfaces and lights, made anew each time.

// Most of a plan is read only by the renderer.
#![cfg_attr(not(feature = "gpu"), allow(dead_code))]

mod call;
mod camera;
#[cfg(feature = "gpu")]
pub(crate) mod compose;
mod debug;
pub(crate) mod draw;
mod evaluated;
mod eye;
mod generated;
mod handover;
mod immediate;
pub(crate) mod inputs;
mod interned;
pub(crate) mod layer;
mod lighting;
pub(crate) mod optimize;
mod output;
mod particles;
pub(crate) mod pass;
mod plan;
mod planner;
mod screens;
mod shadows;
mod soft;
mod stage_images;
mod subviews;
mod surface;
mod view;
mod wgsl;

#[cfg(feature = "gpu")]
pub(crate) use call::CallShape;
pub use camera::Camera;
pub use immediate::Frame;
#[cfg(feature = "gpu")]
pub(crate) use immediate::FrameWorld;
pub(crate) use immediate::LoadedMap;
#[cfg(feature = "gpu")]
pub(crate) use interned::Interned;
pub use lighting::LightingModel;
pub use output::{Encoding, Output};
pub use plan::Plan;
pub use view::{Probe, RenderView, Show};
