//! A compiler and renderer for Doom 3 (id Tech 4) materials, with the engine's exact results.
//!
//! There are three depths at which to use it.
//!
//! # 1. Data only
//!
//! With `default-features = false` there is no GPU dependency. A [`Library`] reads a game through
//! [`Files`]: folders and archives by [`Library::open`], or the host's own. A [`Material`] is
//! immutable, `Send + Sync`, and evaluates without allocating.
//!
//! ```
//! use idmtr::{Inputs, Library, Options, Registers};
//!
//! // For a game on disk: `Library::open("base")?`.
//! let library = Library::new(idmtr::files::builtin(), Options::default());
//! let lava = library.material("gallery/lava");
//!
//! let mut registers = Registers::default();
//! lava.evaluate(&Inputs::at(1.5), &mut registers);
//! for stage in &lava.stages {
//!     let color = registers.all(stage.color);
//!     let texture = library.texture(stage.image.as_ref().unwrap())?;
//!     println!("{}: {color:?}, {} mip levels", stage.role(), texture.faces[0].len());
//! }
//!
//! // Follow saves: poll once a frame, and ask again for whatever changed.
//! let mut watcher = idmtr::Watcher::new(&library)?;
//! assert!(watcher.poll(&library).materials.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Material::evaluate_many`] evaluates thousands of entities at once, [`arb`] translates
//! programs, and [`check`] finds mistakes.
//!
//! # 2. Drawing in a host's wgpu frame
//!
//! With the feature `gpu`, a `gpu::Renderer` records a [`Frame`] into the host's encoder, against
//! the host's colour and depth attachments.
//!
//! ```
//! # #[cfg(feature = "gpu")] {
//! use idmtr::glam::Vec3;
//! use idmtr::gpu::{Canvas, Formats, Gpu, Renderer};
//! use idmtr::{Camera, Frame, Library, Light, Options, Surface, mesh::Shape};
//!
//! // A host brings its own device and attachments.
//! let Gpu { device, queue, .. } = Gpu::headless()?;
//! let canvas = Canvas::new(&device, [64, 64], Formats::default())?;
//!
//! let library = Library::new(idmtr::files::builtin(), Options::default());
//! let panel = library.load("gallery/riveted_panel");
//! let lamp = library.load_light("lights/defaultPointLight");
//! let mut renderer = Renderer::new(&device, &queue, Formats::default());
//!
//! // Every frame:
//! let camera = Camera::looking_at(Vec3::new(0.0, -60.0, 0.0), Vec3::ZERO, Vec3::Z, 60.0);
//! let mut frame = Frame::new(camera, 0.0);
//! frame.surfaces.push(Surface::new(Shape::Quad.mesh(), &panel));
//! frame.lights.push(Light::point(&lamp, Vec3::new(20.0, -40.0, 20.0), 200.0));
//! let mut encoder = device.create_command_encoder(&Default::default());
//! renderer.draw(&mut encoder, &canvas.target(), &frame);
//!
//! assert_ne!(canvas.read(&device, &queue, encoder)?.texel(20, 20), [0, 0, 0, 255]);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A host with many surfaces keeps them in a [`World`], and calls `draw_world`.
//!
//! # 3. From C and C++
//!
//! The feature `capi` offers the first depth through `include/idmtr.h`. Build it with
//! `cargo rustc --release --lib --no-default-features --features capi --crate-type cdylib` (or
//! `staticlib`). The same calls, from Rust:
//!
//! ```
//! # #[cfg(feature = "capi")] {
//! use idmtr::capi::*;
//!
//! let mut library = std::ptr::null_mut();
//! let mut material = std::ptr::null_mut();
//! // SAFETY: every pointer is null where that is allowed, or valid, and each handle is freed once.
//! unsafe {
//!     let status = idmtr_library_open(std::ptr::null(), 0, std::ptr::null(), &mut library);
//!     assert_eq!(status, IdmtrStatus::Ok);
//!     let status = idmtr_material_get(library.as_ref(), c"gallery/lava".as_ptr(), &mut material);
//!     assert_eq!(status, IdmtrStatus::Ok);
//!     idmtr_material_free(material);
//!     idmtr_library_free(library);
//! }
//! # }
//! ```

#[macro_use]
mod words;
mod names;
mod simd;
mod sync;

// A module imports only from those above it.
pub mod limits;

pub mod diagnostic;

pub mod dialect;

pub mod files;

pub mod syntax;

mod preprocess;

pub mod expr;

pub mod material;

pub mod image;

pub mod shader;

pub mod arb;

pub mod glsl;

pub mod mesh;

pub mod decl;

pub mod video;

pub mod bake;

pub mod gui;

pub mod map;

pub mod library;

pub mod check;

pub mod world;

pub mod frame;

pub mod scene;

pub mod export;

#[cfg(feature = "gpu")]
pub mod gpu;

#[cfg(feature = "capi")]
pub mod capi;

pub use diagnostic::Diagnostic;
pub use dialect::Dialect;
pub use expr::{Batch, Inputs, Parms, Registers, Value};
pub use files::Files;
pub use frame::{Camera, Frame, RenderView};
pub use glam;
pub use library::{Changes, Library, Options, Watcher};
pub use material::{Material, Stage};
pub use naga;
pub use world::{Light, Surface, World};
