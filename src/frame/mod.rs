//! What to draw, and the plan for drawing it. Nothing here touches a GPU.
//!
//! A [`Frame`] lists surfaces and lights. A [`Plan`] turns it into the engine's passes, as plain draws that
//! each run ARB programs; even the fixed-function passes are written as such. [`Plan::fused`] then merges
//! draws wherever that gives the same picture.

mod debug;
mod draw;
mod fog;
mod fuse;
mod instance;
mod interactions;
pub(crate) mod keys;
mod light;
mod magnify;
mod plan;
mod programs;

mod stages;

mod subviews;
mod surface;

use std::borrow::Borrow;
use std::sync::Arc;

#[cfg(feature = "gpu")]
pub(crate) use draw::{Draw, Layer, Picture, Scope, State, Stencil, Step, View};
use glam::{Mat4, Vec3, Vec4};
pub use light::{Light, LightShape};
pub use plan::Plan;

use crate::expr::{DEFAULT_PARMS, Parms};
use crate::library::LoadedMaterial;
use crate::mesh::Mesh;

/// A point of view. Space is the engine's: right-handed, with Z up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From world space to eye space, which has x right and y up, and looks down -z.
    pub view: Mat4,
    lens: Lens,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lens {
    /// The vertical field of view in degrees.
    Engine(f32),
    /// To OpenGL's clip space.
    Given(Mat4),
}

impl Camera {
    /// The engine's camera, with a vertical field of view in degrees. It sees from 3 units to infinity.
    pub fn looking_at(position: Vec3, target: Vec3, up: Vec3, fov: f32) -> Self {
        Self {
            view: glam::camera::rh::view::look_at_mat4(position, target, up),
            lens: Lens::Engine(fov),
        }
    }

    /// A host's own camera. `projection` leads to wgpu's clip space, with depth from 0 to 1, or from 1 to 0
    /// if `reversed_depth`.
    pub fn from_matrices(view: Mat4, projection: Mat4, reversed_depth: bool) -> Self {
        let sign = if reversed_depth { -1.0 } else { 1.0 };
        let to_opengl = Mat4::from_cols(
            Vec4::X,
            Vec4::Y,
            Vec4::Z * 2.0 * sign,
            Vec4::new(0.0, 0.0, -sign, 1.0),
        );
        Self {
            view,
            lens: Lens::Given(to_opengl * projection),
        }
    }

    /// From eye space to OpenGL's clip space, for a picture of this size.
    pub fn projection(&self, [width, height]: [u32; 2]) -> Mat4 {
        match self.lens {
            Lens::Given(projection) => projection,
            Lens::Engine(fov) => {
                let scale = 1.0 / (fov.to_radians() / 2.0).tan();
                Mat4::from_cols(
                    Vec4::X * scale * height as f32 / width as f32,
                    Vec4::Y * scale,
                    Vec4::new(0.0, 0.0, -0.999, -1.0),
                    Vec4::Z * -6.0,
                )
            }
        }
    }
}

/// A mesh with a material, somewhere in the world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Surface {
    /// The geometry.
    pub mesh: Arc<Mesh>,
    /// The material.
    pub material: LoadedMaterial,
    /// From object space to world space.
    pub transform: Mat4,
    /// The entity's `parm0` to `parm11`.
    pub parms: Parms,
    /// Indices of stages to leave out.
    pub hidden_stages: Vec<usize>,
}

impl Surface {
    /// A surface at the origin, with default parms.
    pub fn new(mesh: Arc<Mesh>, material: impl Borrow<LoadedMaterial>) -> Self {
        Self {
            mesh,
            material: material.borrow().clone(),
            transform: Mat4::IDENTITY,
            parms: DEFAULT_PARMS,
            hidden_stages: Vec::new(),
        }
    }

    /// Places it.
    pub fn at(self, transform: Mat4) -> Self {
        Self { transform, ..self }
    }
}

words! {
    /// What a picture shows.
    #[derive(Default)]
    pub enum Show {
        /// What the game draws.
        #[default]
        Final = "final",
        /// Lighting without highlights, and no unlit stages.
        Diffuse = "diffuse",
        /// Highlights alone.
        Specular = "specular",
        /// Bump-mapped normals in world space, as colours.
        Normals = "normals",
        /// Tangents in world space, as colours.
        Tangents = "tangents",
        /// Brighter for each draw that covers a pixel.
        Overdraw = "overdraw",
        /// The final picture under the edges of its triangles.
        Wireframe = "wireframe",
    }
}

/// Everything that one picture shows. Surfaces and lights are taken in order wherever order matters.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The point of view.
    pub camera: Camera,
    /// The camera for `remoteRenderMap` and `xrayRenderMap`.
    pub second_camera: Option<Camera>,
    /// Seconds on the game's clock.
    pub time: f32,
    /// `global0` to `global7`.
    pub globals: [f32; 8],
    /// The loudness that `sound` and `soundMap` follow, from 0 to 1.
    pub sound: f32,
    /// The colour where nothing is drawn.
    pub background: [f32; 3],
    /// What is drawn.
    pub surfaces: Vec<Surface>,
    /// What lights it.
    pub lights: Vec<Light>,
    /// A debug view.
    pub show: Show,
    /// The game's `r_gamma`.
    pub gamma: f32,
    /// The game's `r_brightness`.
    pub brightness: f32,
}

impl Frame {
    /// An empty frame at a time in seconds.
    pub fn new(camera: Camera, time: f32) -> Self {
        let (surfaces, lights) = (Vec::new(), Vec::new());
        Self {
            camera,
            second_camera: None,
            time,
            globals: [0.0; 8],
            sound: 0.0,
            background: [0.0; 3],
            surfaces,
            lights,
            show: Show::Final,
            gamma: 1.0,
            brightness: 1.0,
        }
    }
}
