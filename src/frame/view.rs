//! From where, when and how a world is looked at.

use std::sync::Arc;

use super::{Camera, LightingModel};
use crate::image::Texture;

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
        /// Roughness as RBDOOM has it, from black for a mirror. For a plain specular image it is an
        /// estimate.
        Roughness = "roughness",
        /// White for metal.
        Metalness = "metalness",
        /// Black where the surroundings are shut out.
        Occlusion = "occlusion",
    }
}

impl Show {
    /// Whether its colours stand for numbers, which no last pass may change.
    pub(super) fn is_numbers(self) -> bool {
        !matches!(
            self,
            Self::Final | Self::Diffuse | Self::Specular | Self::Wireframe
        )
    }
}

/// The surroundings that light every surface in RBDOOM, as two octahedral images.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Probe {
    /// The light that falls on a surface, by its normal: `NAME_amb`.
    pub irradiance: Arc<Texture>,
    /// What it mirrors, with a level for each roughness: `NAME_spec`.
    pub radiance: Arc<Texture>,
}

impl Probe {
    /// A probe of two textures.
    pub fn new(irradiance: Arc<Texture>, radiance: Arc<Texture>) -> Self {
        Self {
            irradiance,
            radiance,
        }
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
    /// RBDOOM's `r_exposure`, in stops.
    pub exposure: f32,
    /// RBDOOM's `r_forceAmbient`: how strongly the surroundings light every surface.
    pub ambient: f32,
    /// Those surroundings. Without a probe they are a dim, warm room.
    pub probe: Option<Probe>,
    /// Whose picture is drawn. With `None` it is that of the engine that the world's materials
    /// were loaded for.
    pub lighting: Option<LightingModel>,
}

impl RenderView {
    /// RBDOOM's default for both [`exposure`](Self::exposure) and [`ambient`](Self::ambient).
    pub(crate) const RBDOOM_DEFAULT: f32 = 0.5;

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
            exposure: Self::RBDOOM_DEFAULT,
            ambient: Self::RBDOOM_DEFAULT,
            probe: None,
            lighting: None,
        }
    }
}
