//! Scene files, which are stored as TOML.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::marks::has_volume;
use super::{SceneDecal, SceneError, SceneLight, SceneObject, SceneOverlay, padded};
use crate::expr::{DEFAULT_PARMS, Parms};
use crate::frame::{Camera, RenderView, Show};
use crate::image::{Image, Size};
use crate::limits::{SCENE_LIGHTS, SCENE_MARKS, SCENE_OBJECTS};
use crate::map::Geometry;

const DEFAULT_GLOBALS: [f32; 8] = [0.0; 8];

fn is_compiled(geometry: &Geometry) -> bool {
    *geometry == Geometry::Compiled
}

/// A scene file. `docs/scenes.md` describes each key. Start from [`Scene::default`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scene {
    /// The path of a map in the game, which its objects and lights are added to.
    pub map: Option<String>,
    /// Where that map's brushes and patches are taken from.
    #[serde(skip_serializing_if = "is_compiled")]
    pub map_geometry: Geometry,
    /// Whether that map's surfaces are drawn in grey if their material is neither declared nor an
    /// image.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub map_stand_ins: bool,
    /// Width and height in pixels.
    pub size: Size,
    /// Seconds; rounded to whole milliseconds, as the engine's clock is.
    pub time: f64,
    /// Up to eight numbers: `global0` and on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub globals: Vec<f32>,
    /// The loudness that `sound` follows.
    pub sound: f32,
    /// The background colour.
    pub clear: [f32; 3],
    /// A debug view.
    pub show: Show,
    /// The game's `r_gamma`.
    pub gamma: f32,
    /// The game's `r_brightness`.
    pub brightness: f32,
    /// How strongly The Dark Mod's last pass sharpens, from 0 to 1; not at all if left out.
    pub sharpen: Option<f32>,
    /// Whether particles fade where they meet a surface. In dhewm3 this also fills `_currentDepth`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub soft_particles: bool,
    /// RBDOOM's `r_exposure`, in stops; 0.5 if left out.
    pub exposure: Option<f32>,
    /// RBDOOM's `r_forceAmbient`; 0.5 if left out.
    pub ambient: Option<f32>,
    /// In RBDOOM, the images of this name with `_amb` and `_spec` light the scene.
    pub probe: Option<String>,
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
    /// The marks on its static objects.
    #[serde(rename = "decal", skip_serializing_if = "Vec::is_empty")]
    pub decals: Vec<SceneDecal>,
    /// The marks on its animated models.
    #[serde(rename = "overlay", skip_serializing_if = "Vec::is_empty")]
    pub overlays: Vec<SceneOverlay>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            map: None,
            map_geometry: Geometry::Compiled,
            map_stand_ins: false,
            size: Size::new(512, 512),
            time: 0.0,
            globals: Vec::new(),
            sound: 0.0,
            clear: [0.0; 3],
            show: Show::Final,
            gamma: 1.0,
            brightness: 1.0,
            sharpen: None,
            soft_particles: false,
            exposure: None,
            ambient: None,
            probe: None,
            anisotropy: 1,
            msaa: 1,
            camera: None,
            second_camera: None,
            objects: Vec::new(),
            lights: Vec::new(),
            decals: Vec::new(),
            overlays: Vec::new(),
        }
    }
}

/// A scene's camera.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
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

    /// The same with another vertical field of view, in degrees.
    pub fn with_fov(self, fov: f32) -> Self {
        Self { fov, ..self }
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

    fn can_see(&self) -> bool {
        self.fov > 0.0 && self.fov < 180.0 && self.camera().view.is_finite()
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

/// All the values, with the one at `index` replaced if there is one.
fn with_value<const N: usize>(mut values: [f32; N], index: usize, value: f32) -> Vec<f32> {
    if let Some(old) = values.get_mut(index) {
        *old = value;
    }
    values.to_vec()
}

impl Scene {
    /// The parm that The Dark Mod sets to 1 on the object that the player points at.
    pub const FROB_PARM: usize = 11;

    /// Reads a scene file's text. An unknown key is an error.
    pub fn parse(text: &str) -> Result<Self, SceneError> {
        let scene: Self =
            toml::from_str(text).map_err(|error| SceneError::Syntax(Box::new(error)))?;
        scene.check()?;
        Ok(scene)
    }

    /// The scene as the text of a scene file.
    pub fn to_toml(&self) -> Result<String, SceneError> {
        toml::to_string(self).map_err(SceneError::Unwritable)
    }

    /// The same scene at another size.
    #[must_use]
    pub fn with_size(mut self, size: impl Into<Size>) -> Self {
        self.size = size.into();
        self
    }

    /// Checks what the types cannot.
    pub fn check(&self) -> Result<(), SceneError> {
        Image::check_size(self.size).map_err(SceneError::Size)?;
        if self.objects.len() > SCENE_OBJECTS
            || self.lights.len() > SCENE_LIGHTS
            || self.decals.len() + self.overlays.len() > SCENE_MARKS
        {
            return Err(SceneError::TooManyParts);
        }
        if let Some(rule) = self.broken_rule() {
            return Err(SceneError::Setting(rule));
        }
        for (number, object) in (1..).zip(&self.objects) {
            if let Some(problem) = object.problem() {
                return Err(SceneError::Object { number, problem });
            }
        }
        for (number, light) in (1..).zip(&self.lights) {
            if let Some(problem) = light.problem() {
                return Err(SceneError::Light { number, problem });
            }
        }
        Ok(())
    }

    fn broken_rule(&self) -> Option<&'static str> {
        let mut cameras = self.camera.iter().chain(&self.second_camera);
        let of_decals = self.decals.iter().map(SceneDecal::projection);
        let mut marks = of_decals.chain(self.overlays.iter().map(SceneOverlay::projection));
        if toml::Value::try_from(self).is_ok_and(|all| has_non_finite(&all)) {
            Some("every number must be finite")
        } else if self.camera.is_none() {
            Some("a scene needs a `[camera]` with a `position`")
        } else if !cameras.all(SceneCamera::can_see) {
            Some("a camera needs a `fov` between 0 and 180, and a view that is not along its `up`")
        } else if self.globals.len() > DEFAULT_GLOBALS.len() {
            Some("there are more than 8 `globals`")
        } else if !(1..=16).contains(&self.anisotropy) {
            Some("`anisotropy` runs from 1 to 16")
        } else if !matches!(self.msaa, 1 | 4) {
            Some("`msaa` is 1 or 4")
        } else if !marks.all(has_volume) {
            Some("a decal or overlay needs a `direction`, and a positive `size` and `depth`")
        } else if self.gamma <= 0.0 {
            Some("`gamma` must be positive")
        } else if self.sharpen.is_some_and(|it| !(0.0..=1.0).contains(&it)) {
            Some("`sharpen` runs from 0 to 1")
        } else {
            None
        }
    }

    /// Its camera, time and settings. Without a camera, the origin is seen from the front.
    pub fn view(&self) -> RenderView {
        let from_front = SceneCamera::new(Vec3::NEG_Y * 100.0, Vec3::ZERO);
        let milliseconds = (self.time * 1000.0).round() as f32;
        let mut view = RenderView::new(
            self.camera.unwrap_or(from_front).camera(),
            milliseconds * 0.001,
        );
        view.second_camera = self.second_camera.map(|camera| camera.camera());
        view.globals = padded(&self.globals, DEFAULT_GLOBALS);
        view.sound = self.sound;
        view.background = self.clear;
        view.show = self.show;
        view.gamma = self.gamma;
        view.brightness = self.brightness;
        view.sharpen = self.sharpen;
        view.soft_particles = self.soft_particles;
        view.exposure = self.exposure.unwrap_or(view.exposure);
        view.ambient = self.ambient.unwrap_or(view.ambient);
        view
    }

    /// Sets `global0` to `global7`.
    pub fn set_global(&mut self, index: usize, value: f32) {
        self.globals = with_value(padded(&self.globals, DEFAULT_GLOBALS), index, value);
    }

    /// The index of the light that has the material `subject`, if one does.
    fn subject_light(&self, subject: Option<&str>) -> Option<usize> {
        let subject = crate::syntax::canonical_name(subject?);
        self.lights
            .iter()
            .position(|light| light.material.as_ref() == Some(&subject))
    }

    /// The parms of the light whose material is `subject`, or else of the first object.
    pub fn parms(&self, subject: Option<&str>) -> Parms {
        match self.subject_light(subject) {
            Some(light) => self.lights[light].all_parms(),
            None => self
                .objects
                .first()
                .map_or(DEFAULT_PARMS, SceneObject::all_parms),
        }
    }

    /// Sets one of those [`parms`](Self::parms).
    pub fn set_parm(&mut self, subject: Option<&str>, index: usize, value: f32) {
        let parms = with_value(self.parms(subject), index, value);
        if let Some(light) = self.subject_light(subject) {
            self.lights[light].parms = parms;
            self.lights[light].color = None;
        } else if let Some(object) = self.objects.first_mut() {
            object.parms = parms;
        }
    }
}
