//! All that a level asks of the rest of its game. Whoever answers can note the questions, and so
//! tell later whether the level would still be the same.

use std::sync::Arc;

use crate::decl::{EntityDef, ModelDef, Skin};
use crate::dialect::Dialect;
use crate::material::{Flags, Material, Sort, SurfaceFlags};
use crate::mesh::Model;

pub(crate) trait Game {
    fn dialect(&self) -> Dialect;

    /// Whether this is a preview of a mod whose base game is absent.
    fn is_preview_without_base(&self) -> bool;

    fn entity_def(&mut self, name: &str) -> Option<Arc<EntityDef>>;

    fn model_def(&mut self, name: &str) -> Option<Arc<ModelDef>>;

    fn model(&mut self, path: &str) -> Result<Arc<Model>, ModelFailure>;

    fn skin(&mut self, name: &str) -> Arc<Skin>;

    fn material(&mut self, name: &str) -> MaterialFacts;

    /// Whether there is an image for the implicit material of this name.
    fn has_image(&mut self, name: &str) -> bool;
}

/// Why a model file cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ModelFailure {
    Missing,
    /// With the message that says why.
    Broken(String),
}

/// The little of a material that a level depends on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MaterialFacts {
    /// The canonical name.
    pub name: Arc<str>,
    /// Whether the game declares it, or a preview supplies it.
    pub is_declared: bool,
    /// Whether a preview supplies it.
    pub is_supplied: bool,
    /// Whether it is taken for one of the base game's that only editors show, such as caulk.
    pub is_assumed_tool: bool,
    pub is_drawn: bool,
    pub casts_shadows: bool,
    pub light_casts_shadows: bool,
    /// Whether each of its faces is a surface of its own (`idMaterial::IsDiscrete`).
    pub is_discrete: bool,
    pub is_deformed: bool,
    pub has_back_sides: bool,
    pub has_derived_normals: bool,
}

impl MaterialFacts {
    /// The folders where the base games keep caulk, clips, triggers and portals.
    const TOOL_FOLDERS: [&str; 2] = ["textures/common/", "textures/editor/"];

    pub fn of(material: &Material, is_preview_without_base: bool) -> Self {
        let is_declared = material.place.is_some();
        let is_in = |folder| {
            let name = material.name.strip_prefix(folder);
            name.is_some_and(|name: &str| !name.contains('/'))
        };
        let is_assumed_tool =
            is_preview_without_base && !is_declared && Self::TOOL_FOLDERS.into_iter().any(is_in);
        Self {
            name: material.name.as_str().into(),
            is_declared,
            is_supplied: false,
            is_assumed_tool,
            is_drawn: material.is_drawn() && !is_assumed_tool,
            casts_shadows: material.casts_shadows() && !is_assumed_tool,
            light_casts_shadows: material.light_casts_shadows(),
            is_discrete: material.has_gui()
                || material.deform.is_some()
                || material.sort == Sort::SUBVIEW
                || material.surface_flags.contains(SurfaceFlags::DISCRETE),
            is_deformed: material.deform.is_some(),
            has_back_sides: material.flags.contains(Flags::DUPLICATE_BACK_SIDES),
            has_derived_normals: material.has_derived_normals(),
        }
    }

    /// Whether a surface of it changes the picture.
    pub fn shows(&self) -> bool {
        self.is_drawn || self.casts_shadows
    }
}
