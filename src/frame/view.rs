//! From where, when and how a world is looked at.

use super::{Camera, LightingModel};

words! {
    /// What a picture shows.
    #[derive(Default)]
    #[non_exhaustive]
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

/// All that a picture depends on besides the world's surfaces and lights.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RenderView {
    /// The point of view.
    pub camera: Camera,
    /// The camera for `remoteRenderMap` and `xrayRenderMap`.
    pub second_camera: Option<Camera>,
    /// Seconds on the game's clock.
    pub time: f32,
    /// `global0` to `global7`.
    pub globals: [f32; 8],
    /// The loudness that `sound` follows, from 0 to 1.
    pub sound: f32,
    /// The colour where nothing is drawn.
    pub background: [f32; 3],
    /// A debug view.
    pub show: Show,
    /// The game's `r_gamma`.
    pub gamma: f32,
    /// The game's `r_brightness`.
    pub brightness: f32,
    /// How strongly The Dark Mod's last pass sharpens, from 0 to 1. 0 is the mildest, not none.
    pub sharpen: Option<f32>,
    /// Whether particles fade where they meet a surface, as in dhewm3 and The Dark Mod by default.
    /// In dhewm3 this also fills `_currentDepth`.
    pub soft_particles: bool,
    /// Whose picture is drawn. With `None` it is that of the engine that the world's materials
    /// were loaded for.
    pub lighting: Option<LightingModel>,
}

impl RenderView {
    /// The game's picture at a time in seconds, over black.
    pub fn new(camera: Camera, time: f32) -> Self {
        Self {
            camera,
            second_camera: None,
            time,
            globals: [0.0; 8],
            sound: 0.0,
            background: [0.0; 3],
            show: Show::Final,
            gamma: 1.0,
            brightness: 1.0,
            sharpen: None,
            soft_particles: false,
            lighting: None,
        }
    }
}
