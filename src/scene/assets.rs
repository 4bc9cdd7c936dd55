//! What a scene names. Loading it is slow and happens when files change; making a frame from it is
//! quick and happens whenever the camera moves.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::loading::{Loading, Look};
use super::{Scene, SceneError, SceneLight, SceneObject};
use crate::diagnostic::Diagnostic;
use crate::expr::Input;
use crate::frame::{Frame, LoadedMap, Probe};
use crate::library::{Library, LoadId, LoadedGui, LoadedLight, LoadedMaterial, LoadedParticle};
use crate::map::{Geometry, Level};
use crate::world::{Light, Surface};

/// A scene's `map` and `map_geometry`.
#[derive(Clone, Debug, PartialEq)]
struct MapChoice {
    path: String,
    geometry: Geometry,
}

/// A scene's `probe`.
#[derive(Clone, Debug)]
struct ProbeAssets {
    name: String,
    /// `None` if they cannot be loaded.
    images: Option<Probe>,
}

/// A scene's map.
#[derive(Clone, Debug)]
struct MapAssets {
    asked_for: MapChoice,
    level: Arc<Level>,
    loaded: Arc<LoadedMap>,
}

/// The meshes, materials and lights of a scene.
#[derive(Clone, Debug, Default)]
pub struct SceneAssets {
    map: Option<MapAssets>,
    stand_in_count: usize,
    surfaces: HashMap<Look, Vec<Surface>>,
    /// The decals or overlays of each object, if the scene has any.
    marks: Vec<Vec<Surface>>,
    materials: HashMap<String, LoadedMaterial>,
    lights: HashMap<String, LoadedLight>,
    particles: Vec<LoadedParticle>,
    guis: Vec<LoadedGui>,
    probe: Option<ProbeAssets>,
    /// What is wrong with them, and what is supplied or not drawn; errors first.
    pub diagnostics: Vec<Diagnostic>,
}

impl Scene {
    fn has_marks(&self) -> bool {
        !self.decals.is_empty() || !self.overlays.is_empty()
    }

    fn wanted_map(&self) -> Option<MapChoice> {
        Some(MapChoice {
            path: self.map.clone()?,
            geometry: self.map_geometry,
        })
    }

    /// Whether the assets of one scene serve the other too.
    pub fn has_same_assets(&self, other: &Self) -> bool {
        let looks = self.objects.iter().map(Look::of);
        let lights = self.lights.iter().map(SceneLight::material_name);
        // A mark is projected on an object where that stands.
        let places = self.objects.iter().map(SceneObject::transform);
        let has_same_marks = self.decals == other.decals
            && self.overlays == other.overlays
            && (!self.has_marks() || places.eq(other.objects.iter().map(SceneObject::transform)));
        has_same_marks
            && self.probe == other.probe
            && self.wanted_map() == other.wanted_map()
            && self.map_stand_ins == other.map_stand_ins
            && looks.eq(other.objects.iter().map(Look::of))
            && lights.eq(other.lights.iter().map(SceneLight::material_name))
    }
}

impl SceneAssets {
    /// Loads what a scene names. Its `mesh` files are relative to `folder`.
    pub fn load(scene: &Scene, library: &Library, folder: &Path) -> Result<Self, SceneError> {
        Self::load_some(scene, library, folder, &|_| true)
    }

    /// The same, but a material of the scene's map gets only its
    /// [outline](Library::load_outline) unless `is_wanted` says yes to its name.
    pub fn load_some(
        scene: &Scene,
        library: &Library,
        folder: &Path,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Self, SceneError> {
        let level = scene
            .wanted_map()
            .map(|map| library.level(&map.path, map.geometry));
        Self::load_with_level(scene, library, folder, level, is_wanted)
    }

    /// Like [`load_some`](Self::load_some), with a level that stands for the scene's map, such as
    /// the last one that was whole.
    pub fn load_with_level(
        scene: &Scene,
        library: &Library,
        folder: &Path,
        level: Option<Arc<Level>>,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Self, SceneError> {
        let mut loading = Loading::new(library, folder);
        let mut assets = Self::default();
        for look in scene.objects.iter().map(Look::of) {
            if let std::collections::hash_map::Entry::Vacant(entry) = assets.surfaces.entry(look) {
                let surfaces = loading.surfaces(entry.key())?;
                entry.insert(surfaces);
            }
        }
        if scene.has_marks() {
            for object in &scene.objects {
                let surfaces = &assets.surfaces[&Look::of(object)];
                assets.marks.push(loading.marks(scene, object, surfaces)?);
            }
        }
        for name in scene.lights.iter().map(SceneLight::material_name) {
            loading.light(name);
        }
        if let Some((asked_for, level)) = scene.wanted_map().zip(level) {
            if scene.map_stand_ins {
                assets.stand_in_count = loading.stand_ins(&level);
            }
            assets.map = Some(MapAssets {
                asked_for,
                loaded: Arc::new(loading.map(&level, is_wanted)),
                level,
            });
        }
        assets.probe = scene.probe.as_ref().map(|name| ProbeAssets {
            name: name.clone(),
            images: loading.probe(name),
        });
        assets.lights = loading.lights;
        assets.materials = loading.materials;
        assets.particles = loading.particles;
        assets.guis = loading.guis;
        assets.diagnostics = loading.findings.into_vec();
        assets
            .diagnostics
            .sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        Ok(assets)
    }

    /// Whether everything that a scene names has been loaded.
    pub fn covers(&self, scene: &Scene) -> bool {
        let mut looks = scene.objects.iter().map(Look::of);
        let mut lights = scene.lights.iter().map(SceneLight::material_name);
        looks.all(|look| self.surfaces.contains_key(&look))
            && scene.probe.as_ref() == self.probe.as_ref().map(|probe| &probe.name)
            && lights.all(|name| self.lights.contains_key(name))
            && scene
                .wanted_map()
                .is_none_or(|it| self.map_for(&it).is_some())
    }

    fn map_for(&self, wanted: &MapChoice) -> Option<&MapAssets> {
        self.map.as_ref().filter(|map| map.asked_for == *wanted)
    }

    /// What stands in the scene's map.
    pub fn level(&self) -> Option<&Arc<Level>> {
        Some(&self.map.as_ref()?.level)
    }

    /// How many of the map's materials are absent, and are drawn in grey.
    pub fn stand_in_count(&self) -> usize {
        self.stand_in_count
    }

    /// Every material that was loaded, those of lights, particle models and entities' GUIs
    /// included.
    pub fn materials(&self) -> impl Iterator<Item = &LoadedMaterial> {
        let of_lights = self.lights.values().map(|light| &light.material);
        let of_particles = self.particles.iter().flat_map(|it| &it.materials);
        let of_guis = self.guis.iter().flat_map(|gui| &gui.materials);
        let own = self.materials.values().chain(of_lights);
        own.chain(of_particles).chain(of_guis.map(|it| &it.loaded))
    }

    /// What [`Changes::affects`](crate::Changes::affects) has to be asked about, to know whether
    /// a save has changed any material, light, particle system or GUI of it.
    pub fn ids(&self) -> impl Iterator<Item = LoadId> {
        let of_particles = self.particles.iter().map(|it| *it.as_ref());
        let of_guis = self.guis.iter().map(|it| *it.as_ref());
        let of_materials = self.materials().map(LoadedMaterial::id);
        of_materials.chain(of_particles).chain(of_guis)
    }

    /// Whether its picture can change with time alone.
    pub fn is_animated(&self) -> bool {
        let is_moving = |gui: &LoadedGui| {
            let mut materials = gui.materials.iter().map(|it| &it.loaded.material);
            gui.gui.is_animated() || materials.any(|it| it.inputs().contains(Input::TIME))
        };
        let changes = |loaded: &LoadedMaterial| {
            loaded.material.inputs().contains(Input::TIME)
                || loaded.particles.is_some()
                || loaded.gui.as_ref().is_some_and(is_moving)
        };
        !self.particles.is_empty()
            || self.marks.iter().flatten().any(|mark| mark.fade.is_some())
            || self.guis.iter().any(is_moving)
            || self.materials().any(changes)
    }

    /// The light material of this name, if a light of the scene has it.
    pub fn light(&self, name: &str) -> Option<&LoadedLight> {
        self.lights.get(name)
    }

    /// The frame that a scene describes. Whatever has not been loaded is left out.
    pub fn frame(&self, scene: &Scene) -> Frame {
        let map = scene.wanted_map().and_then(|wanted| self.map_for(&wanted));
        let mut frame = Frame {
            map: map.map(|map| Arc::clone(&map.loaded)),
            view: scene.view(),
            surfaces: Vec::with_capacity(scene.objects.len()),
            lights: Vec::with_capacity(scene.lights.len()),
        };
        frame.view.probe = self.probe.as_ref().and_then(|probe| probe.images.clone());
        for (index, object) in scene.objects.iter().enumerate() {
            let transform = object.transform();
            for surface in self.surfaces.get(&Look::of(object)).into_iter().flatten() {
                frame.surfaces.push(Surface {
                    transform,
                    parms: object.all_parms(),
                    hidden_stages: object.hidden_stages.clone(),
                    hidden_windows: object.hidden_windows.clone(),
                    ..surface.clone()
                });
            }
            for mark in self.marks.get(index).into_iter().flatten() {
                frame.surfaces.push(Surface {
                    parms: object.all_parms(),
                    ..mark.clone()
                });
            }
        }
        for light in &scene.lights {
            if let Some(material) = self.lights.get(light.material_name()) {
                frame.lights.push(Light {
                    material: material.clone(),
                    transform: light.transform(),
                    shape: light.shape(),
                    parms: light.all_parms(),
                    shadows: light.shadows.unwrap_or(true),
                    volumetric_dust: light.volumetric_dust.unwrap_or(0.0),
                    is_confined: false,
                });
            }
        }
        frame
    }
}
