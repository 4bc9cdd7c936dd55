//! Scene files: a frame described by names and numbers, stored as TOML.

use std::path::PathBuf;

use glam::{EulerRot, Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::SceneError;
use crate::expr::{DEFAULT_PARMS, Parms};
use crate::frame::{Camera, LightShape, Show};
use crate::image::{Image, Size};
use crate::limits::{SCENE_LIGHTS, SCENE_OBJECTS, SCENE_PAIRS};
use crate::mesh::Shape;

/// A scene file. `docs/scenes.md` describes each key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// Width and height in pixels.
    pub size: Size,
    /// Seconds; rounded to whole milliseconds, as the engine's clock is.
    pub time: f64,
    /// Up to eight numbers: `global0` and on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub globals: Vec<f32>,
    /// The loudness that `sound` and `soundMap` follow.
    pub sound: f32,
    /// The background colour.
    pub clear: [f32; 3],
    /// A debug view.
    pub show: Show,
    /// The game's `r_gamma`.
    pub gamma: f32,
    /// The game's `r_brightness`.
    pub brightness: f32,
    /// The most anisotropy that filtering uses, from 1 to 16.
    pub anisotropy: u16,
    /// Samples for each pixel: 1 or 4.
    pub msaa: u32,
    /// The point of view. A file must have one.
    pub camera: Option<SceneCamera>,
    /// The camera for `remoteRenderMap` and `xrayRenderMap`.
    pub second_camera: Option<SceneCamera>,
    /// What is drawn.
    #[serde(rename = "object", skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<SceneObject>,
    /// What lights it.
    #[serde(rename = "light", skip_serializing_if = "Vec::is_empty")]
    pub lights: Vec<SceneLight>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            size: Size::new(512, 512),
            time: 0.0,
            globals: Vec::new(),
            sound: 0.0,
            clear: [0.0; 3],
            show: Show::Final,
            gamma: 1.0,
            brightness: 1.0,
            anisotropy: 1,
            msaa: 1,
            camera: None,
            second_camera: None,
            objects: Vec::new(),
            lights: Vec::new(),
        }
    }
}

/// A scene's camera.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SceneCamera {
    /// Where it is.
    pub position: [f32; 3],
    /// The point in the middle of the picture.
    #[serde(default)]
    pub target: [f32; 3],
    /// Need not be perpendicular to the view.
    #[serde(default = "SceneCamera::default_up")]
    pub up: [f32; 3],
    /// The vertical field of view in degrees.
    #[serde(default = "SceneCamera::default_fov")]
    pub fov: f32,
}

impl SceneCamera {
    fn default_up() -> [f32; 3] {
        [0.0, 0.0, 1.0]
    }

    fn default_fov() -> f32 {
        60.0
    }

    /// An upright camera with the default field of view.
    pub fn new(position: Vec3, target: Vec3) -> Self {
        Self {
            position: position.into(),
            target: target.into(),
            up: Self::default_up(),
            fov: Self::default_fov(),
        }
    }

    /// The camera of a frame.
    pub fn camera(&self) -> Camera {
        Camera::looking_at(
            self.position.into(),
            self.target.into(),
            self.up.into(),
            self.fov,
        )
    }
}

/// One object of a scene. It has exactly one of `mesh`, `shape` and `model`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneObject {
    /// An OBJ file, relative to the scene file.
    pub mesh: Option<PathBuf>,
    /// A built-in shape.
    pub shape: Option<Shape>,
    /// A model, by its path in the game.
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
    /// Up to twelve numbers: `parm0` and on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parms: Vec<f32>,
    /// Red, green, blue and perhaps alpha, for every vertex.
    pub vertex_color: Option<Vec<f32>>,
    /// Indices of stages to leave out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden_stages: Vec<usize>,
}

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
}

pub(super) fn transform(position: [f32; 3], rotation: [f32; 3]) -> Mat4 {
    let [pitch, yaw, roll] = rotation.map(f32::to_radians);
    Mat4::from_translation(position.into()) * Mat4::from_euler(EulerRot::ZYX, yaw, pitch, roll)
}

/// `defaults`, with its first values replaced.
pub(super) fn padded<const N: usize>(values: &[f32], defaults: [f32; N]) -> [f32; N] {
    std::array::from_fn(|index| values.get(index).copied().unwrap_or(defaults[index]))
}

fn with_value<const N: usize>(
    values: &[f32],
    defaults: [f32; N],
    index: usize,
    value: f32,
) -> Vec<f32> {
    (0..)
        .zip(padded(values, defaults))
        .map(|(at, old)| if at == index { value } else { old })
        .collect()
}

impl SceneLight {
    /// The name of its material.
    pub fn material_name(&self) -> &str {
        self.material
            .as_deref()
            .unwrap_or(if self.target.is_some() {
                "lights/defaultProjectedLight"
            } else {
                "lights/defaultPointLight"
            })
    }

    pub(super) fn all_parms(&self) -> Parms {
        padded(
            self.color.as_ref().map_or(&[], |color| color),
            padded(&self.parms, DEFAULT_PARMS),
        )
    }

    pub(super) fn shape(&self) -> LightShape {
        let vector = |given: Option<[f32; 3]>| Vec3::from(given.unwrap_or_default());
        let radius = match self.radius.unwrap_or(Radius::Even(300.0)) {
            Radius::Even(radius) => Vec3::splat(radius),
            Radius::Axes(radius) => radius.into(),
        };
        match self.target {
            None => LightShape::Point {
                radius,
                center: vector(self.center),
                parallel: self.parallel.unwrap_or(false),
            },
            target => LightShape::Projected {
                target: vector(target),
                right: vector(self.right),
                up: vector(self.up),
                start: vector(self.start),
                end: vector(self.end.or(target)),
            },
        }
    }

    fn problem(&self) -> Option<&'static str> {
        let has_point_keys =
            self.radius.is_some() || self.center.is_some() || self.parallel.is_some();
        Some(match self.shape() {
            _ if self.parms.len() > 12 => "has more than 12 `parms`",
            LightShape::Point { .. }
                if [self.right, self.up, self.start, self.end]
                    .iter()
                    .any(Option::is_some) =>
            {
                "needs a `target` to be a projected light"
            }
            LightShape::Point { radius, .. } if radius.min_element() <= 0.0 => {
                "needs a positive `radius`"
            }
            LightShape::Projected { .. } if has_point_keys => {
                "is projected, so it takes no `radius`, `center` or `parallel`"
            }
            LightShape::Projected {
                target,
                right,
                up,
                start,
                end,
            } if right.cross(up).dot(target) == 0.0 || start == end => {
                "needs a `target`, `right` and `up` that span a volume, and an `end` apart from its `start`"
            }
            _ => return None,
        })
    }
}

impl SceneObject {
    fn problem(&self) -> Option<&'static str> {
        Some(match () {
            () if [
                self.mesh.is_some(),
                self.shape.is_some(),
                self.model.is_some(),
            ]
            .iter()
            .filter(|&&given| given)
            .count()
                != 1 =>
            {
                "needs exactly one of `mesh`, `shape` and `model`"
            }
            () if self.material.is_none() && self.model.is_none() => "needs a `material`",
            () if self.scale.is_some_and(|scale| scale <= 0.0) => "needs a positive `scale`",
            () if self.parms.len() > 12 => "has more than 12 `parms`",
            () if self
                .vertex_color
                .as_ref()
                .is_some_and(|color| !(3..=4).contains(&color.len())) =>
            {
                "needs three or four numbers for `vertex_color`"
            }
            () => return None,
        })
    }
}

/// Whether a document holds a number that is not finite in single precision.
fn has_non_finite(value: &toml::Value) -> bool {
    match value {
        toml::Value::Float(number) => !(*number as f32).is_finite(),
        toml::Value::Array(items) => items.iter().any(has_non_finite),
        toml::Value::Table(table) => table.values().any(has_non_finite),
        _ => false,
    }
}

impl Scene {
    /// Reads a scene file's text. An unknown key is an error.
    pub fn parse(text: &str) -> Result<Self, SceneError> {
        let scene: Self = toml::from_str(text)
            .map_err(|error| SceneError::Invalid(error.to_string().trim_end().to_owned()))?;
        scene.check().map(|()| scene)
    }

    /// Checks what the types cannot.
    pub fn check(&self) -> Result<(), SceneError> {
        let invalid = |message: String| Err(SceneError::Invalid(message));
        let is_blind = |camera: &SceneCamera| {
            !(camera.fov > 0.0 && camera.fov < 180.0 && camera.camera().view.is_finite())
        };
        Image::check_size(self.size)
            .or_else(|error| invalid(format!("`size` cannot be used: {error}")))?;
        let (objects, lights) = (self.objects.len(), self.lights.len());
        let problem = match () {
            () if objects > SCENE_OBJECTS
                || lights > SCENE_LIGHTS
                || objects * lights > SCENE_PAIRS =>
            {
                return invalid(format!(
                    "a scene can have at most {SCENE_OBJECTS} objects, {SCENE_LIGHTS} lights, and {SCENE_PAIRS} objects times lights"
                ));
            }
            () if toml::Value::try_from(self).is_ok_and(|all| has_non_finite(&all)) => {
                "every number must be finite"
            }
            () if self.camera.is_none() => "a scene needs a `[camera]` with a `position`",
            () if self.camera.iter().chain(&self.second_camera).any(is_blind) => {
                "a camera needs a `fov` between 0 and 180, and a view that is not along its `up`"
            }
            () if self.globals.len() > 8 => "there are more than 8 `globals`",
            () if !(1..=16).contains(&self.anisotropy) => "`anisotropy` runs from 1 to 16",
            () if !matches!(self.msaa, 1 | 4) => "`msaa` is 1 or 4",
            () if self.gamma <= 0.0 => "`gamma` must be positive",
            () => {
                let objects = (1..).zip(&self.objects).filter_map(|(number, object)| {
                    Some(format!("object {number} {}", object.problem()?))
                });
                let lights = (1..).zip(&self.lights).filter_map(|(number, light)| {
                    Some(format!("light {number} {}", light.problem()?))
                });
                return objects.chain(lights).next().map_or(Ok(()), invalid);
            }
        };
        invalid(problem.to_owned())
    }

    /// Sets `global0` to `global7`.
    pub fn set_global(&mut self, index: usize, value: f32) {
        self.globals = with_value(&self.globals, [0.0; 8], index, value);
    }

    /// The light that has the material `subject`, if one does.
    fn subject_light(&self, subject: Option<&str>) -> Option<usize> {
        let subject = crate::syntax::canonical_name(subject?);
        self.lights
            .iter()
            .position(|light| light.material.as_ref() == Some(&subject))
    }

    /// The parms of the light whose material is `subject`, or else of the first object.
    pub fn parms(&self, subject: Option<&str>) -> Parms {
        let of_object = || {
            padded(
                self.objects.first().map_or(&[], |object| &object.parms),
                DEFAULT_PARMS,
            )
        };
        self.subject_light(subject)
            .map_or_else(of_object, |index| self.lights[index].all_parms())
    }

    /// Sets one of those [`parms`](Self::parms).
    pub fn set_parm(&mut self, subject: Option<&str>, index: usize, value: f32) {
        let parms = with_value(&[], self.parms(subject), index, value);
        match (self.subject_light(subject), self.objects.first_mut()) {
            (Some(light), _) => {
                (self.lights[light].parms, self.lights[light].color) = (parms, None)
            }
            (None, Some(object)) => object.parms = parms,
            (None, None) => {}
        }
    }

    /// The scene as the text of a scene file.
    pub fn to_toml(&self) -> Result<String, SceneError> {
        toml::to_string(self).map_err(|error| SceneError::Invalid(error.to_string()))
    }
}
