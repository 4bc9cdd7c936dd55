//! The decals and overlays of a scene file.

use serde::{Deserialize, Serialize};

use crate::mesh::Projection;

/// A mark that the game projects on the static objects, such as a bullet hole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SceneDecal {
    /// Its material.
    pub material: String,
    /// Its middle.
    pub position: [f32; 3],
    /// Points into the wall.
    pub direction: [f32; 3],
    /// The side of its square.
    pub size: f32,
    /// Its turn, in degrees.
    #[serde(default)]
    pub angle: f32,
    /// How far it reaches along its direction.
    #[serde(default = "SceneDecal::default_depth")]
    pub depth: f32,
    /// Whether its volume is a box, and not a pyramid.
    #[serde(default = "SceneDecal::default_parallel")]
    pub parallel: bool,
    /// The second at which it was made.
    #[serde(default)]
    pub start: f32,
    /// Indices of stages to leave out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden_stages: Vec<usize>,
}

/// A wound on the animated models.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SceneOverlay {
    /// Its material.
    pub material: String,
    /// Its middle.
    pub position: [f32; 3],
    /// Points into the model.
    pub direction: [f32; 3],
    /// The side of its square.
    pub size: f32,
    /// Its turn, in degrees.
    #[serde(default)]
    pub angle: f32,
}

impl SceneDecal {
    fn default_depth() -> f32 {
        Projection::IMPACT_DEPTH
    }

    fn default_parallel() -> bool {
        true
    }

    /// A decal that was made at time 0.
    pub fn new(material: impl Into<String>, projection: &Projection) -> Self {
        Self {
            material: material.into(),
            position: projection.position.into(),
            direction: projection.direction.into(),
            size: projection.size,
            angle: projection.angle,
            depth: projection.depth,
            parallel: projection.parallel,
            start: 0.0,
            hidden_stages: Vec::new(),
        }
    }

    pub(super) fn projection(&self) -> Projection {
        Projection {
            angle: self.angle,
            depth: self.depth,
            parallel: self.parallel,
            ..Projection::new(self.position.into(), self.direction.into(), self.size)
        }
    }
}

impl SceneOverlay {
    pub(super) fn projection(&self) -> Projection {
        Projection {
            angle: self.angle,
            ..Projection::new(self.position.into(), self.direction.into(), self.size)
        }
    }
}

pub(super) fn has_volume(projection: Projection) -> bool {
    projection.direction.try_normalize().is_some()
        && projection.size > 0.0
        && projection.depth > 0.0
}
