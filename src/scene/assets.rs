//! What a scene names. Loading it is slow and happens when files change; making a frame from it is
//! quick and happens whenever the camera moves.

use std::path::Path;

use foldhash::HashMap;

use super::loading::{Loading, Look};
use super::{Scene, SceneError, SceneLight, transform};
use crate::diagnostic::Diagnostic;
use crate::frame::Frame;
use crate::library::{Library, LoadedLight, LoadedMaterial};
use crate::world::{Light, Surface};

/// The meshes, materials and lights of a scene.
#[derive(Clone, Debug, Default)]
pub struct SceneAssets {
    surfaces: HashMap<Look, Vec<Surface>>,
    materials: HashMap<String, LoadedMaterial>,
    lights: HashMap<String, LoadedLight>,
    /// What is wrong with them, and what is supplied or not drawn; errors first.
    pub diagnostics: Vec<Diagnostic>,
}

impl Scene {
    /// Whether the assets of one scene serve the other too.
    pub fn has_same_assets(&self, other: &Self) -> bool {
        let looks = self.objects.iter().map(Look::of);
        let lights = self.lights.iter().map(SceneLight::material_name);
        looks.eq(other.objects.iter().map(Look::of))
            && lights.eq(other.lights.iter().map(SceneLight::material_name))
    }
}

impl SceneAssets {
    /// Loads what a scene names. Its `mesh` files are relative to `folder`.
    pub fn load(scene: &Scene, library: &Library, folder: &Path) -> Result<Self, SceneError> {
        let mut loading = Loading::new(library, folder);
        let mut assets = Self::default();
        for look in scene.objects.iter().map(Look::of) {
            if let std::collections::hash_map::Entry::Vacant(entry) = assets.surfaces.entry(look) {
                let surfaces = loading.surfaces(entry.key())?;
                entry.insert(surfaces);
            }
        }
        for name in scene.lights.iter().map(SceneLight::material_name) {
            if !assets.lights.contains_key(name) {
                assets.lights.insert(name.to_owned(), loading.light(name));
            }
        }
        assets.materials = loading.materials;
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
            && lights.all(|name| self.lights.contains_key(name))
    }

    /// Every material that was loaded, those of lights included.
    pub fn materials(&self) -> impl Iterator<Item = &LoadedMaterial> {
        let of_lights = self.lights.values().map(|light| &light.material);
        self.materials.values().chain(of_lights)
    }

    /// The light material of this name, if a light of the scene has it.
    pub fn light(&self, name: &str) -> Option<&LoadedLight> {
        self.lights.get(name)
    }

    /// The frame that a scene describes. Whatever has not been loaded is left out.
    pub fn frame(&self, scene: &Scene) -> Frame {
        let mut frame = Frame {
            view: scene.view(),
            surfaces: Vec::with_capacity(scene.objects.len()),
            lights: Vec::with_capacity(scene.lights.len()),
        };
        for object in &scene.objects {
            let transform = transform(object.position, object.rotation);
            for surface in self.surfaces.get(&Look::of(object)).into_iter().flatten() {
                frame.surfaces.push(Surface {
                    transform,
                    parms: object.all_parms(),
                    hidden_stages: object.hidden_stages.clone(),
                    ..surface.clone()
                });
            }
        }
        for light in &scene.lights {
            if let Some(material) = self.lights.get(light.material_name()) {
                frame.lights.push(Light {
                    material: material.clone(),
                    transform: transform(light.position, light.rotation),
                    shape: light.shape(),
                    parms: light.all_parms(),
                    shadows: light.shadows.unwrap_or(true),
                    volumetric_dust: light.volumetric_dust.unwrap_or(0.0),
                });
            }
        }
        frame
    }
}
