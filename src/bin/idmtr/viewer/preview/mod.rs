//! The scene around the subject, with its camera, lights and clock. It loads and draws nothing.

mod clock;
mod from_file;
mod in_map;
mod staging;

use idmtr::mesh::{Aabb, Shape};
use idmtr::scene::{Backdrop, Exhibit, ExhibitKind, Scene, SceneAssets, Setting};
use idmtr::{Diagnostic, Dialect, Inputs, Library};

use clock::Clock;
pub use from_file::SceneFile;
use staging::Staging;

use super::map_view::MapView;

/// The built-in light material of the studio.
pub const LAMP: &str = "_studio/lamp";

/// The `image_anisotropy` of the game's high quality settings (`Com_ExecMachineSpec_f`).
const GAME_ANISOTROPY: u16 = 8;

/// Where the line between before and after starts: in the middle.
const FIRST_SPLIT: f32 = 0.5;

pub struct Preview {
    /// Its first object is the subject, unless that is a light or a map is open.
    pub scene: Scene,
    /// It is there exactly while the scene has a map.
    pub map: Option<MapView>,
    pub clock: Clock,
    pub staging: Staging,
    /// The scene file that is open, as it was read.
    pub file: Option<SceneFile>,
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

fn has_material(loaded: Option<&SceneAssets>, name: &str) -> bool {
    let mut in_scene = loaded.into_iter().flat_map(SceneAssets::materials);
    in_scene.any(|own| own.material.name == name)
}

impl Preview {
    pub fn new(library: &Library, exhibit: &Exhibit) -> Self {
        let setting = exhibit.setting();
        let mut scene = exhibit.scene(library);
        scene.anisotropy = GAME_ANISOTROPY;
        Self {
            scene,
            staging: Staging::default(),
            file: None,
            map: None,
            clock: Clock {
                is_playing: true,
                speed: 1.0,
                duration: exhibit.duration(),
            },
            active_light: 0,
            material_on_model: false,
            split: None,
            draw_notes: Vec::new(),
            dialect: library.dialect(),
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
        let model = self.scene.objects.first()?.model.as_deref()?;
        (ExhibitKind::of(model) != ExhibitKind::Particle).then_some(model)
    }

    /// The shape that the subject is on, if it is on one.
    pub fn shape(&self) -> Option<Shape> {
        first_shape(&self.scene).filter(|_| self.can_have_shape())
    }

    pub fn can_have_shape(&self) -> bool {
        !matches!(self.setting, Setting::Light | Setting::Particles)
    }

    /// What a material of the scene is evaluated with.
    pub fn inputs(&self, material: &str) -> Inputs {
        let mut inputs = Inputs::at(self.scene.time as f32);
        inputs.parms = self.scene.parms(Some(material));
        if let Some(picked) = self.map.as_ref().and_then(|map| map.picked_with(material)) {
            inputs.parms = picked.parms;
        }
        inputs.sound = self.scene.sound;
        for (global, value) in inputs.globals.iter_mut().zip(&self.scene.globals) {
            *global = *value;
        }
        inputs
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
        self.file = None;
        self.staging.forget_neighbour_object();
        self.scene.camera = new.camera;
        self.scene.second_camera = new.second_camera;
        let was_frobbed = self.is_frobbed();
        self.scene.objects = new.objects;
        if was_frobbed && self.setting != Setting::Light {
            self.set_frobbed(true);
        }
        self.scene.lights = new.lights;
        self.scene.map = new.map;
        self.scene.map_geometry = new.map_geometry;
        self.scene.map_stand_ins = new.map_stand_ins;
        self.scene.decals = new.decals;
        self.scene.overlays = new.overlays;
        self.scene.clear = new.clear;
        let last_light = self.scene.lights.len().saturating_sub(1);
        self.active_light = self.active_light.min(last_light);
    }

    /// Whether the model that is shown stays for a material: if it is to wear it, or if `loaded`
    /// shows that it already does.
    fn keep_model(&mut self, material: &str, loaded: Option<&SceneAssets>) -> bool {
        if self.model().is_none() || ExhibitKind::of(material) != ExhibitKind::Material {
            return false;
        }
        if self.material_on_model {
            let object = &mut self.scene.objects[0];
            object.material = Some(material.to_owned());
            object.hidden_stages.clear();
            return true;
        }
        has_material(loaded, material)
    }

    /// Shows a material, a particle or a GUI. What is pinned stays, and so do the camera and the
    /// lights if it is shown in the same way as the last.
    pub fn show(&mut self, library: &Library, exhibit: &Exhibit, loaded: Option<&SceneAssets>) {
        self.note_pinned();
        let setting_before = self.setting;
        self.setting = exhibit.setting();
        self.clock.duration = None;
        if self.map.is_some()
            || self.keep_model(&exhibit.name(), loaded)
            || self.keep_file(exhibit, loaded)
        {
            return;
        }

        let mut new = exhibit.scene(library);
        self.staging.restore_shape(&mut new, exhibit);
        if self.setting == setting_before
            && self.file.is_none()
            && self.can_have_shape()
            && first_shape(&new) == first_shape(&self.scene)
        {
            new.camera = self.scene.camera;
            new.lights = self.scene.lights.clone();
        }
        self.staging.restore_view(&mut new, self.setting);
        // An effect starts at a time of its own. For anything else the clock goes on.
        self.clock.duration = exhibit.duration();
        if new.time != 0.0 || self.clock.duration.is_some() {
            self.scene.time = new.time;
        }
        self.adopt(new);
        self.backdrop = self.setting.backdrop();
    }

    /// Rebuilds the scene after a save has changed what kind of material this is. The camera stays,
    /// unless either kind is seen from a place of its own.
    pub fn refit(&mut self, library: &Library, exhibit: &Exhibit, loaded: Option<&SceneAssets>) {
        let places_camera = |setting| matches!(setting, Setting::Sky | Setting::Light);
        let camera = self.scene.camera;
        let setting_before = self.setting;
        self.show(library, exhibit, loaded);
        if !places_camera(setting_before) && !places_camera(self.setting) {
            self.scene.camera = camera;
        }
    }

    /// Shows a model, with `material` selected on it.
    pub fn show_model(&mut self, path: &str, bounds: Aabb, material: &Exhibit) {
        self.note_pinned();
        let mut new = Scene::for_model(path, bounds).as_played_in(self.dialect);
        if self.material_on_model {
            new.objects[0].material = Some(material.name());
        }
        self.adopt(new);
        self.setting = material.setting();
        self.clock.duration = None;
        self.backdrop = Backdrop::Floor;
    }

    /// Puts what is selected on a shape, in place of a model or another shape.
    pub fn show_shape(&mut self, library: &Library, shape: Shape, selected: &str) {
        if self.model().is_some() {
            self.scene.objects.clear();
            self.show(library, &Exhibit::named(library, selected), None);
        }
        if self.can_have_shape()
            && let Some(object) = self.scene.objects.first_mut()
        {
            // A mark's wall is larger than a shape, and the mark has to reach the new one.
            if let Some(mark) = self.scene.decals.first_mut() {
                object.scale = None;
                object.tiling = None;
                mark.depth = mark.size;
            }
            object.shape = Some(shape);
            self.keep_shape();
        }
    }

    /// Puts the camera and the lights back where they start.
    pub fn reset(&mut self, library: &Library, material: &str) {
        if let Some(file) = &self.file {
            self.scene.camera = file.scene.camera;
            self.scene.lights.clone_from(&file.scene.lights);
            self.light_map(library);
            return;
        }
        if let Some(map) = &self.map {
            self.scene.camera = Scene::for_map(map.level(), library).camera;
            self.light_map(library);
            return;
        }
        let fresh = match self.model() {
            Some(path) => match library.model(path) {
                Ok(model) => Scene::for_model(path, model.bounds()).as_played_in(self.dialect),
                Err(_) => return,
            },
            None => Exhibit::named(library, material).scene(library),
        };

        self.scene.camera = fresh.camera;
        self.scene.lights = fresh.lights;
        self.active_light = 0;
        self.release_view();
    }

    /// Starts over with the lights and the last pass that suit the library's dialect.
    pub fn change_dialect(&mut self, library: &Library, material: &str) {
        self.dialect = library.dialect();
        let settings = Scene::default().as_played_in(self.dialect);
        self.scene.gamma = settings.gamma;
        self.scene.sharpen = settings.sharpen;
        self.scene.soft_particles = settings.soft_particles;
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
        self.staging.forget_neighbour_object();
        self.backdrop = backdrop;
    }
}
