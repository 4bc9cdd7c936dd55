//! Materials with all that drawing them needs.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{LoadedGui, LoadedParticle};
use crate::arb::Program;
use crate::diagnostic::Diagnostic;
use crate::dialect::Dialect;
use crate::image::{MegaTexture, Size, Texture};
use crate::material::{Lighting, Material};
use crate::shader::{self, PerStage};
use crate::video::Video;

/// Stands for one loading of a material or a light, among those of all libraries. Unlike the
/// handle, it keeps no texture alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LoadId(u64);

impl LoadId {
    pub(super) fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl AsRef<LoadId> for LoadId {
    fn as_ref(&self) -> &LoadId {
        self
    }
}

words! {
    /// A shader that is compiled into RBDOOM, and that a stage can name.
    #[non_exhaustive]
    pub enum StockProgram {
        HeatHaze = "heathaze",
        HeatHazeWithMask = "heathazewithmask",
        HeatHazeWithMaskAndVertex = "heathazewithmaskandvertex",
        ColorProcess = "colorprocess",
    }
}

/// How a stage that is not lit is drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum StageDrawing {
    /// Its image times its colour.
    Plain,
    /// With its own vertex and fragment programs.
    Programs(PerStage<Arc<Program>>),
    /// With its own GLSL program. The renderer sets the uniforms and textures that it has by name.
    Glsl(Arc<shader::Program>),
    /// With our own version of one of the engine's shaders.
    Stock(StockProgram),
    /// With the game's programs for `texGen reflect`.
    Reflection(PerStage<Arc<Program>>),
    /// Not at all: a program is absent, broken, or in a language that idmtr does not run.
    Nothing,
}

/// The assets of one stage.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedStage {
    /// Its image, or `_default` if that failed to load.
    pub texture: Option<Arc<Texture>>,
    /// Its programs' images: by texture unit, and then one for each `shaderTexture`.
    pub maps: Vec<Option<Arc<Texture>>>,
    /// Its video.
    pub video: Option<Arc<Video>>,
    /// Its mega texture.
    pub mega_texture: Option<Arc<MegaTexture>>,
    /// How it is drawn.
    pub drawing: StageDrawing,
}

/// What a [`LoadedMaterial`] holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MaterialAssets {
    /// The material. A stage whose program file is missing is a plain stage here, as in the game.
    pub material: Arc<Material>,
    /// The engine that it was loaded for.
    pub dialect: Dialect,
    /// One for each of its stages.
    pub stages: Vec<LoadedStage>,
    /// What `deform particle` or `deform particle2` emits.
    pub particles: Option<LoadedParticle>,
    /// The file that `guiSurf` names.
    pub gui: Option<LoadedGui>,
    /// What is wrong with it, and what is supplied or not drawn.
    pub diagnostics: Vec<Diagnostic>,
    pub(super) id: LoadId,
    pub(super) is_outline: bool,
}

/// A material with its textures, programs and videos. It needs no library to be drawn.
///
/// It is a shared handle: cloning is cheap, and two are equal if they come from one loading. Equal
/// handles draw the same. Their places and hints can differ, since those follow the files as they
/// were when each was asked for.
#[derive(Clone, Debug)]
pub struct LoadedMaterial(pub(super) Arc<MaterialAssets>);

impl LoadedMaterial {
    /// The size of the file that gives it its look: the diffuse map, or else the first image that
    /// lies where the mesh puts it.
    pub fn image_size(&self) -> Option<Size> {
        let stages = self.material.stages.iter().zip(&self.stages);
        let sizes = stages.filter_map(|(stage, assets)| {
            let texture = assets.texture.as_ref()?;
            let size = texture.files.first()?.size;
            (stage.texgen.is_none() && !texture.is_cube()).then_some((stage.lighting, size))
        });
        let best = sizes.min_by_key(|&(lighting, _)| lighting != Lighting::Diffuse);
        best.map(|(_, size)| size)
    }

    /// What equal handles share.
    pub fn id(&self) -> LoadId {
        self.0.id
    }

    /// Whether it comes from [`Library::load_outline`](super::Library::load_outline).
    pub fn is_outline(&self) -> bool {
        self.0.is_outline
    }
}

impl AsRef<LoadId> for LoadedMaterial {
    fn as_ref(&self) -> &LoadId {
        &self.0.id
    }
}

impl Deref for LoadedMaterial {
    type Target = MaterialAssets;

    fn deref(&self) -> &MaterialAssets {
        &self.0
    }
}

impl PartialEq for LoadedMaterial {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for LoadedMaterial {}

/// What a [`LoadedLight`] holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct LightAssets {
    /// The material; its diagnostics include the light's.
    pub material: LoadedMaterial,
    /// The falloff image when it is used for a point light.
    pub point_falloff: Arc<Texture>,
    /// The falloff image when it is used for a projected light.
    pub projected_falloff: Arc<Texture>,
    /// The cube that gives an ambient light's diffuse term by the direction of the normal.
    pub ambient_diffuse: Option<Arc<Texture>>,
    /// The cube that an ambient light's specular term mirrors.
    pub ambient_specular: Option<Arc<Texture>>,
    /// The programs of `glprogs/interaction.vfp`, if the engine lights with them and they work.
    pub interaction: Option<PerStage<Arc<Program>>>,
}

/// A material for use as a light. Like a [`LoadedMaterial`], it is a shared handle.
#[derive(Clone, Debug)]
pub struct LoadedLight(pub(super) Arc<LightAssets>);

impl LoadedLight {
    /// The compiled material.
    pub fn compiled(&self) -> &Material {
        &self.material.material
    }

    /// What equal handles share.
    pub fn id(&self) -> LoadId {
        self.material.id()
    }
}

impl AsRef<LoadId> for LoadedLight {
    fn as_ref(&self) -> &LoadId {
        self.material.as_ref()
    }
}

impl Deref for LoadedLight {
    type Target = LightAssets;

    fn deref(&self) -> &LightAssets {
        &self.0
    }
}

impl PartialEq for LoadedLight {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for LoadedLight {}
