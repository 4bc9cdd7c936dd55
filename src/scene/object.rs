//! The objects of a scene file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::padded;
use crate::expr::{DEFAULT_PARMS, Parms};
use crate::files::has_extension;
use crate::mesh::Shape;

/// One object of a scene. It has exactly one of `mesh`, `shape` and `model`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SceneObject {
    /// An OBJ file, relative to the scene file.
    pub mesh: Option<PathBuf>,
    /// A built-in shape.
    pub shape: Option<Shape>,
    /// A model, by its path in the game, or a particle system, as `NAME.prt`.
    pub model: Option<String>,
    /// The material. A model needs none; with one, all its surfaces get it.
    pub material: Option<String>,
    /// A skin that replaces materials.
    pub skin: Option<String>,
    /// Where it is.
    pub position: [f32; 3],
    /// Pitch, yaw and roll in degrees.
    pub rotation: [f32; 3],
    /// Multiplies the mesh's positions.
    pub scale: Option<f32>,
    /// Multiplies the mesh's texture coordinates.
    pub tiling: Option<f32>,
    /// Whether a shape takes the proportions of its material's image.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fit_image: bool,
    /// Up to twelve numbers: `parm0` and on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parms: Vec<f32>,
    /// Red, green, blue and perhaps alpha, for every vertex.
    pub vertex_color: Option<Vec<f32>>,
    /// Indices of stages to leave out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden_stages: Vec<usize>,
    /// The GUI file for `guiSurf entity`.
    pub gui: Option<String>,
    /// That for `guiSurf entity2`.
    pub gui2: Option<String>,
    /// That for `guiSurf entity3`.
    pub gui3: Option<String>,
    /// The state that those GUIs start with.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub gui_parms: BTreeMap<String, String>,
    /// Indices of windows that its GUI leaves out, in written order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden_windows: Vec<usize>,
}

impl SceneObject {
    /// A built-in shape with a material, at the origin.
    pub fn of_shape(shape: Shape, material: impl Into<String>) -> Self {
        Self {
            shape: Some(shape),
            material: Some(material.into()),
            ..Self::default()
        }
    }

    /// Gives it one GUI, or none, for every kind of `guiSurf entity`.
    pub fn set_guis(&mut self, path: Option<String>) {
        self.gui2.clone_from(&path);
        self.gui3.clone_from(&path);
        self.gui = path;
    }

    pub(super) fn all_parms(&self) -> Parms {
        padded(&self.parms, DEFAULT_PARMS)
    }

    pub(super) fn transform(&self) -> glam::Mat4 {
        super::transform(self.position, self.rotation)
    }

    /// Whether it is of a format that the game animates, and so takes overlays and no decals.
    pub(super) fn is_animated_model(&self) -> bool {
        let has = |extension| {
            self.model
                .as_ref()
                .is_some_and(|it| has_extension(it, extension))
        };
        has("md5mesh") || has("md3")
    }

    pub(super) fn problem(&self) -> Option<&'static str> {
        let sources = [
            self.mesh.is_some(),
            self.shape.is_some(),
            self.model.is_some(),
        ];
        if sources.into_iter().filter(|&is_given| is_given).count() != 1 {
            Some("needs exactly one of `mesh`, `shape` and `model`")
        } else if self.material.is_none() && self.model.is_none() {
            Some("needs a `material`")
        } else if self.scale.is_some_and(|scale| scale <= 0.0) {
            Some("needs a positive `scale`")
        } else if self.parms.len() > DEFAULT_PARMS.len() {
            Some("has more than 12 `parms`")
        } else if self
            .vertex_color
            .as_ref()
            .is_some_and(|color| !matches!(color.len(), 3 | 4))
        {
            Some("needs three or four numbers for `vertex_color`")
        } else {
            None
        }
    }
}
