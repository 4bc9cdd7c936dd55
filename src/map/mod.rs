//! Levels: `.map` and `.proc` files, and what their entities show when a map starts.
//!
//! A [`Level`] is plain data, which names materials, GUIs and particles without loading them.
//! [`Library::level`](crate::Library::level) makes one.
//!
//! Invariant: no count from a file sizes an allocation unchecked, and a bad brush, patch or entity
//! costs only itself.

mod areas;
mod attachments;
mod brush;
mod classes;
mod game;
mod lamps;
mod light;
mod looks;
mod map_file;
mod omissions;
mod patch;
mod primitive;
mod proc_file;
mod scanner;
mod spawn;
mod spawn_args;
mod surfaces;

use std::sync::Arc;

pub use areas::{Areas, Portal};
pub(crate) use classes::is_basic_class;
pub(crate) use game::{Game, MaterialFacts, ModelFailure};
use glam::{Mat4, Vec3};
pub use light::{LightShape, PlacedLight};
pub(crate) use map_file::MapFile;
pub(crate) use proc_file::ProcFile;
pub(crate) use spawn::{Solids, spawn};
pub(crate) use surfaces::BuiltGeometry;

use crate::diagnostic::{Diagnostic, Place};
use crate::expr::Parms;
use crate::gui::GuiState;
use crate::mesh::Mesh;

/// Where a level's brushes and patches come from. Its entities always come from the `.map`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Geometry {
    /// The `.proc`, as in the game. Without one, the `.map` stands in, and a note says so.
    #[default]
    Compiled,
    /// The `.map`, as one area with nothing removed.
    Source,
}

/// A map as it stands just after loading, with no player and no scripts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Level {
    /// Its game path in lower case, without an extension.
    pub path: String,
    /// The geometry that was used.
    pub geometry: Geometry,
    /// False if a file is missing, malformed or half saved. The error is among the diagnostics, and
    /// the level holds what could be read.
    pub is_whole: bool,
    /// What is wrong, assumed or left out.
    pub diagnostics: Vec<Diagnostic>,
    /// The entities of the `.map` in its order, and then those that are attached to them.
    pub entities: Vec<Entity>,
    /// What is to be seen, in the order that the engine draws equal sorts: the world comes last.
    pub models: Vec<PlacedModel>,
    /// The lights, in the order of the file.
    pub lights: Vec<PlacedLight>,
    /// `None` if it is all one area.
    pub areas: Option<Arc<Areas>>,
    /// Where the player starts.
    pub start: Option<Start>,
    /// The portal sky's camera: its position, and in The Dark Mod its turn.
    pub sky: Option<Mat4>,
}

/// The player's first view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Start {
    /// The position of the eye.
    pub eye: Vec3,
    /// Degrees from +X towards +Y.
    pub yaw: f32,
}

/// An entity, whether or not it shows anything.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entity {
    /// Its `name`, which may be empty.
    pub name: String,
    /// Its `classname`.
    pub class: String,
    /// Its opening brace in the `.map`; for an attachment, that of what it is attached to.
    pub place: Place,
}

/// An entity's model, or a part of the world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlacedModel {
    /// An index into [`Level::entities`].
    pub entity: usize,
    /// What it shows.
    pub look: Look,
    /// From its own space to world space. It may scale.
    pub transform: Mat4,
    /// Its `parm0` to `parm11`.
    pub parms: Parms,
    /// The area whose walls it is.
    pub area: Option<usize>,
    /// Whether it may cast shadows.
    pub casts_shadows: bool,
    /// Whether it is lit on triangles that face away from a light.
    pub lights_back_faces: bool,
    /// The index into [`Level::lights`] of the light whose colour is its `parm0` to `parm2`.
    pub colored_by_light: Option<usize>,
    /// The GUIs of `guiSurf entity`, `entity2` and `entity3`.
    pub guis: [Option<String>; 3],
    /// The state that they start in.
    pub gui_state: GuiState,
}

/// What a model shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Look {
    /// Triangles. There is at least one surface.
    Surfaces(Vec<PlacedSurface>),
    /// A particle system.
    Particle {
        /// Its name, with `.prt`.
        name: String,
        /// The material that replaces all of its own.
        material: Option<String>,
        /// The skin that it wears.
        skin: Option<String>,
    },
}

/// One material's part of a model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlacedSurface {
    /// The canonical name of its material, after the entity's `skin` and `shader`.
    pub material: String,
    /// The geometry, in the model's space.
    pub mesh: Arc<Mesh>,
    /// False if a skin or `shader` replaced a material that has no back sides, since neither adds
    /// any.
    pub may_have_back: bool,
}
