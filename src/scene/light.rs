//! The lights of a scene file.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::padded;
use crate::expr::{DEFAULT_PARMS, Parms};
use crate::world::LightShape;

/// That of a light in a map that has no `light_radius`.
const DEFAULT_RADIUS: Radius = Radius::Even(300.0);

/// Half the sizes of a point light's box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a radius is one number or three")]
pub enum Radius {
    /// The same along each axis.
    Even(f32),
    /// Along x, y and z.
    Axes([f32; 3]),
}

/// One light of a scene. With `target` it is projected, and needs `right` and `up`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SceneLight {
    /// The light material; one of the two default lights if left out.
    pub material: Option<String>,
    /// Where it is.
    pub position: [f32; 3],
    /// Pitch, yaw and roll in degrees.
    pub rotation: [f32; 3],
    /// Up to twelve numbers: `parm0` and on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parms: Vec<f32>,
    /// Replaces the first three parms.
    pub color: Option<[f32; 3]>,
    /// Whether it casts shadows; it does if left out.
    pub shadows: Option<bool>,
    /// A point light's size; 300 if left out.
    pub radius: Option<Radius>,
    /// Where a point light comes from, in its own space.
    pub center: Option<[f32; 3]>,
    /// Whether `center` is a direction in the world towards the light.
    pub parallel: Option<bool>,
    /// The middle of a projected light's image.
    pub target: Option<[f32; 3]>,
    /// From `target` to the image's right edge.
    pub right: Option<[f32; 3]>,
    /// From `target` to the image's top edge.
    pub up: Option<[f32; 3]>,
    /// Where the falloff image begins.
    pub start: Option<[f32; 3]>,
    /// Where the falloff image ends; `target` if left out.
    pub end: Option<[f32; 3]>,
    /// Makes it one of The Dark Mod's volumetric lights, which show in the air.
    pub volumetric_dust: Option<f32>,
}

impl SceneLight {
    /// The material of the ambient light in [`Scene::as_played_in`](super::Scene::as_played_in).
    pub const AMBIENT_WORLD: &str = "_studio/ambient_world";

    /// The default point light, at a position.
    pub fn at(position: Vec3) -> Self {
        Self {
            position: position.into(),
            ..Self::default()
        }
    }

    /// The name of its material.
    pub fn material_name(&self) -> &str {
        match (&self.material, self.target) {
            (Some(name), _) => name,
            (None, Some(_)) => "lights/defaultProjectedLight",
            (None, None) => "lights/defaultPointLight",
        }
    }

    /// From its own space, which `target` and `center` are in, to the world.
    pub fn transform(&self) -> glam::Mat4 {
        super::transform(self.position, self.rotation)
    }

    pub(super) fn all_parms(&self) -> Parms {
        let parms = padded(&self.parms, DEFAULT_PARMS);
        self.color.map_or(parms, |color| padded(&color, parms))
    }

    pub(super) fn shape(&self) -> LightShape {
        let vector = |given: Option<[f32; 3]>| Vec3::from(given.unwrap_or_default());
        if self.target.is_some() {
            return LightShape::Projected {
                target: vector(self.target),
                right: vector(self.right),
                up: vector(self.up),
                start: vector(self.start),
                end: vector(self.end.or(self.target)),
            };
        }
        LightShape::Point {
            radius: match self.radius.unwrap_or(DEFAULT_RADIUS) {
                Radius::Even(radius) => Vec3::splat(radius),
                Radius::Axes(radius) => radius.into(),
            },
            center: vector(self.center),
            parallel: self.parallel.unwrap_or(false),
        }
    }

    pub(super) fn problem(&self) -> Option<&'static str> {
        if self.parms.len() > DEFAULT_PARMS.len() {
            return Some("has more than 12 `parms`");
        }
        if self.volumetric_dust.is_some_and(|dust| dust < 0.0) {
            return Some("has a negative `volumetric_dust`");
        }
        let has_point_keys =
            self.radius.is_some() || self.center.is_some() || self.parallel.is_some();
        let has_projected_keys = [self.right, self.up, self.start, self.end]
            .iter()
            .any(Option::is_some);
        match self.shape() {
            LightShape::Point { .. } if has_projected_keys => {
                Some("needs a `target` to be a projected light")
            }
            LightShape::Point { radius, .. } if radius.min_element() <= 0.0 => {
                Some("needs a positive `radius`")
            }
            LightShape::Projected { .. } if has_point_keys => {
                Some("is projected, so it takes no `radius`, `center` or `parallel`")
            }
            LightShape::Projected {
                target,
                right,
                up,
                start,
                end,
            } if right.cross(up).dot(target) == 0.0 || start == end => Some(
                "needs a `target`, `right` and `up` that span a volume, and an `end` apart from \
                 its `start`",
            ),
            _ => None,
        }
    }
}
