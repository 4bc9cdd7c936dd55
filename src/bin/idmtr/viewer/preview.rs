//! The scene around the subject, with its camera, lights and clock. It loads and draws nothing.

use idmtr::mesh::{Aabb, Shape};
use idmtr::scene::{Backdrop, Scene, SceneAssets, Setting};
use idmtr::{Diagnostic, Dialect, Inputs, Library, Material};

/// The game runs at 60 frames a second (`USERCMD_HZ`).
const GAME_FRAME_SECONDS: f64 = 1.0 / 60.0;

/// Where the line between before and after starts: in the middle.
const FIRST_SPLIT: f32 = 0.5;

pub struct Clock {
    pub is_playing: bool,
    pub speed: f32,
}

pub struct Preview {
    /// Its first object is the subject, unless that is a light.
    pub scene: Scene,
    pub clock: Clock,
    /// The index of the light that dragging moves.
    pub active_light: usize,
    /// Whether a model gets the selected material in place of its own.
    pub material_on_model: bool,
    /// Where the picture is split into before and after the last save, from 0 to 1.
    pub split: Option<f32>,
    /// What the renderer left out of the last picture.
    pub draw_notes: Vec<Diagnostic>,
    dialect: Dialect,
    setting: Setting,
    backdrop: Backdrop,
}

fn first_shape(scene: &Scene) -> Option<Shape> {
    scene.objects.first()?.shape
}

impl Preview {
    pub fn new(material: &Material, dialect: Dialect) -> Self {
        let setting = Setting::of(material);
        Self {
            scene: Scene::for_material(material).as_played_in(dialect),
            clock: Clock {
                is_playing: true,
                speed: 1.0,
            },
            active_light: 0,
            material_on_model: false,
            split: None,
            draw_notes: Vec::new(),
            dialect,
            setting,
            backdrop: setting.backdrop(),
        }
    }

    /// The setting that the scene was built for.
    pub fn setting(&self) -> Setting {
        self.setting
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Whether the subject is highlighted, as when The Dark Mod's player points at it.
    pub fn is_frobbed(&self) -> bool {
        self.dialect.rules().has_frob_highlight && self.scene.parms(None)[Scene::FROB_PARM] > 0.0
    }

    pub fn set_frobbed(&mut self, is_frobbed: bool) {
        if self.dialect.rules().has_frob_highlight {
            let value = f32::from(is_frobbed);
            self.scene.set_parm(None, Scene::FROB_PARM, value);
        }
    }

    pub fn backdrop(&self) -> Backdrop {
        self.backdrop
    }

    /// The game path of the model that is shown, if one is.
    pub fn model(&self) -> Option<&str> {
        self.scene.objects.first()?.model.as_deref()
    }

    /// The shape that the subject is on, if it is on one.
    pub fn shape(&self) -> Option<Shape> {
        match self.setting {
            Setting::Light => None,
            _ => first_shape(&self.scene),
        }
    }

    /// What a material of the scene is evaluated with.
    pub fn inputs(&self, material: &str) -> Inputs {
        let mut inputs = Inputs::at(self.scene.time as f32);
        inputs.parms = self.scene.parms(Some(material));
        inputs.sound = self.scene.sound;
        for (global, value) in inputs.globals.iter_mut().zip(&self.scene.globals) {
            *global = *value;
        }
        inputs
    }

    /// Moves the clock on by so many seconds of real time.
    pub fn advance(&mut self, seconds: f32) {
        self.scene.time += f64::from(seconds * self.clock.speed);
    }

    /// Stops the clock, and moves it by so many frames of the game.
    pub fn step(&mut self, frames: i32) {
        let time = self.scene.time + f64::from(frames) * GAME_FRAME_SECONDS;
        self.scene.time = time.max(0.0);
        self.clock.is_playing = false;
    }

    pub fn toggle_split(&mut self) {
        self.split = match self.split {
            Some(_) => None,
            None => Some(FIRST_SPLIT),
        };
    }

    /// Takes over what another preview has set to suit the window and the device.
    pub fn inherit_display(&mut self, other: &Self) {
        self.scene.size = other.scene.size;
        self.scene.anisotropy = other.scene.anisotropy;
        self.scene.msaa = other.scene.msaa;
    }

    /// Takes what stands in a new scene. The clock, the inputs and the display settings stay.
    fn adopt(&mut self, new: Scene) {
        self.scene.camera = new.camera;
        self.scene.second_camera = new.second_camera;
        let was_frobbed = self.is_frobbed();
        self.scene.objects = new.objects;
        if was_frobbed && self.setting != Setting::Light {
            self.set_frobbed(true);
        }
        self.scene.lights = new.lights;
        let last_light = self.scene.lights.len().saturating_sub(1);
        self.active_light = self.active_light.min(last_light);
    }

    /// Shows a material. A model stays if it is to wear the material, or if `loaded` shows that it
    /// already does. Otherwise the camera and the lights stay if the material is shown in the same
    /// way as the last.
    pub fn show_material(&mut self, material: &Material, loaded: Option<&SceneAssets>) {
        let setting_before = self.setting;
        self.setting = Setting::of(material);

        if let Some(object) = self.scene.objects.first_mut()
            && object.model.is_some()
        {
            if self.material_on_model {
                object.material = Some(material.name.clone());
                object.hidden_stages.clear();
                return;
            }
            let mut in_scene = loaded.into_iter().flat_map(SceneAssets::materials);
            if in_scene.any(|own| own.material.name == material.name) {
                return;
            }
        }

        let mut new = Scene::for_material(material).as_played_in(self.dialect);
        if self.setting == setting_before
            && self.setting != Setting::Light
            && first_shape(&new) == first_shape(&self.scene)
        {
            new.camera = self.scene.camera;
            new.lights = self.scene.lights.clone();
        }
        self.adopt(new);
        self.backdrop = self.setting.backdrop();
    }

    /// Rebuilds the scene after a save has changed what kind of material this is. The camera stays,
    /// unless either kind is seen from a place of its own.
    pub fn refit(&mut self, material: &Material, loaded: Option<&SceneAssets>) {
        let places_camera = |setting| matches!(setting, Setting::Sky | Setting::Light);
        let camera = self.scene.camera;
        let setting_before = self.setting;
        self.show_material(material, loaded);
        if !places_camera(setting_before) && !places_camera(self.setting) {
            self.scene.camera = camera;
        }
    }

    /// Shows a model, with `material` selected on it.
    pub fn show_model(&mut self, path: &str, bounds: Aabb, material: &Material) {
        let mut new = Scene::for_model(path, bounds).as_played_in(self.dialect);
        if self.material_on_model {
            new.objects[0].material = Some(material.name.clone());
        }
        self.adopt(new);
        self.setting = Setting::of(material);
        self.backdrop = Backdrop::Floor;
    }

    /// Puts `material` on a shape, in place of a model or another shape.
    pub fn show_shape(&mut self, shape: Shape, material: &Material) {
        if self.model().is_some() {
            self.scene.objects.clear();
            self.show_material(material, None);
        }
        if self.setting != Setting::Light
            && let Some(object) = self.scene.objects.first_mut()
        {
            object.shape = Some(shape);
        }
    }

    /// Puts the camera and the lights back where they start.
    pub fn reset(&mut self, library: &Library, material: &str) {
        let fresh = match self.model() {
            Some(path) => match library.model(path) {
                Ok(model) => Scene::for_model(path, model.bounds()),
                Err(_) => return,
            },
            None => Scene::for_material(&library.material(material)),
        };
        let fresh = fresh.as_played_in(self.dialect);
        self.scene.camera = fresh.camera;
        self.scene.lights = fresh.lights;
        self.active_light = 0;
    }

    /// Starts over with the lights and the last pass that suit the library's dialect.
    pub fn change_dialect(&mut self, library: &Library, material: &str) {
        self.dialect = library.dialect();
        let settings = Scene::default().as_played_in(self.dialect);
        self.scene.gamma = settings.gamma;
        self.scene.sharpen = settings.sharpen;
        let camera = self.scene.camera;
        self.reset(library, material);
        self.scene.camera = camera;
    }

    pub fn set_backdrop(&mut self, library: &Library, backdrop: Backdrop) {
        let model = self.model().and_then(|path| library.model(path).ok());
        let objects = &mut self.scene.objects;
        let props = match &model {
            Some(model) => backdrop.around_model(model.bounds(), objects[0].scale.unwrap_or(1.0)),
            None => backdrop.around_shape(),
        };
        if model.is_some() || self.setting != Setting::Light {
            objects.truncate(1);
        } else {
            objects.clear();
        }
        objects.extend(props);
        self.backdrop = backdrop;
    }
}
