//! Loads what a scene names. Loading is slow and happens when files change; making a frame from the result
//! is quick and happens whenever the camera moves.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::scene::{padded, transform};
use super::{Frame, Light, Scene, SceneCamera, SceneObject, Surface};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::expr::DEFAULT_PARMS;
use crate::library::{AssetError, Library, LoadedLight, LoadedMaterial};
use crate::mesh::{Mesh, Normals, Shape, Vertex, read_obj};
use crate::syntax::DeclarationKind;

/// Why a scene cannot be drawn.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The text is no scene file, or its values make no sense.
    #[error("{0}")]
    Invalid(String),
    /// A mesh or a model cannot be used.
    #[error(transparent)]
    Asset(#[from] AssetError),
}

/// All that decides an object's surfaces.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Look {
    geometry: (Option<PathBuf>, Option<Shape>, Option<String>),
    names: [Option<String>; 2],
    scale: [u32; 2],
    color: Option<[u8; 4]>,
}

impl Look {
    fn of(object: &SceneObject) -> Self {
        Self {
            geometry: (object.mesh.clone(), object.shape, object.model.clone()),
            names: [object.material.clone(), object.skin.clone()],
            scale: [object.scale, object.tiling].map(|factor| factor.unwrap_or(1.0).to_bits()),
            color: object
                .vertex_color
                .as_ref()
                .map(|color| padded(color, [1.0; 4]).map(|channel| (channel * 255.0).round() as u8)),
        }
    }

    fn adjust(&self, mesh: Arc<Mesh>) -> Arc<Mesh> {
        let [scale, tiling] = self.scale.map(f32::from_bits);
        if (scale, tiling, self.color) == (1.0, 1.0, None) {
            return mesh;
        }
        Arc::new(mesh.map(|vertex| Vertex {
            position: vertex.position * scale,
            st: vertex.st * tiling,
            color: self.color.unwrap_or(vertex.color),
            ..vertex
        }))
    }
}

/// The meshes, materials and lights of a scene.
#[derive(Clone, Debug, Default)]
pub struct SceneAssets {
    surfaces: HashMap<Look, Vec<Surface>>,
    materials: HashMap<String, Arc<LoadedMaterial>>,
    lights: HashMap<String, Arc<LoadedLight>>,
    /// What is wrong with them, and what is supplied or not drawn; errors first.
    pub diagnostics: Vec<Diagnostic>,
}

impl Scene {
    /// Whether the assets of one scene serve the other too.
    pub fn has_same_assets(&self, other: &Self) -> bool {
        let names = super::SceneLight::material_name;
        self.objects.iter().map(Look::of).eq(other.objects.iter().map(Look::of))
            && self.lights.iter().map(names).eq(other.lights.iter().map(names))
    }
}

fn read_mesh(path: &Path) -> Result<Arc<Mesh>, AssetError> {
    let name = path.display().to_string();
    let bytes = crate::files::read_file(path, crate::limits::FILE_BYTES)
        .map_err(|error| AssetError::Unreadable { path: name.clone(), reason: error.to_string() })?;
    read_obj(&bytes).map(Arc::new).map_err(|error| AssetError::Model(name, error))
}

impl SceneAssets {
    /// Loads what a scene names. Its `mesh` files are relative to `folder`.
    pub fn load(scene: &Scene, library: &Library, folder: &Path) -> Result<Self, SceneError> {
        let mut assets = Self::default();
        let mut meshes = HashMap::<Look, Arc<Mesh>>::default();
        for object in &scene.objects {
            let look = Look::of(object);
            if assets.surfaces.contains_key(&look) {
                continue;
            }
            let parts = match &object.model {
                Some(path) => assets.model_parts(library, path, &look)?,
                None => {
                    // Objects that differ only in their material share one mesh.
                    let geometry = Look { names: [None, None], ..look.clone() };
                    let load = || {
                        object.mesh.as_ref().map_or_else(
                            || Ok(object.shape.unwrap_or(Shape::Quad).mesh()),
                            |path| read_mesh(&folder.join(path)),
                        )
                    };
                    let mesh =
                        meshes.get(&geometry).cloned().map_or_else(|| load().map(|mesh| look.adjust(mesh)), Ok)?;
                    vec![(String::new(), Arc::clone(meshes.entry(geometry).or_insert(mesh)))]
                }
            };
            let surfaces = parts
                .into_iter()
                .map(|(own, mesh)| {
                    Surface::new(
                        mesh,
                        assets.skinned(library, object.material.as_deref().unwrap_or(&own), object.skin.as_deref()),
                    )
                })
                .collect();
            assets.surfaces.insert(look, surfaces);
        }
        for name in scene.lights.iter().map(|light| light.material_name()) {
            if !assets.lights.contains_key(name) {
                let light = library.load_light(name);
                assets.diagnostics.extend(light.material.diagnostics.iter().cloned());
                assets.lights.insert(name.to_owned(), Arc::new(light));
            }
        }
        let mut seen = foldhash::HashSet::default();
        assets.diagnostics.retain(|finding| seen.insert(finding.to_string()));
        assets.diagnostics.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        Ok(assets)
    }

    fn model_parts(
        &mut self,
        library: &Library,
        path: &str,
        look: &Look,
    ) -> Result<Vec<(String, Arc<Mesh>)>, AssetError> {
        let model = library.model(path)?;
        self.diagnostics.extend(
            model.warnings.iter().map(|warning| Diagnostic::new(Code::NotDrawn, format!("{}: {warning}", quote(path)))),
        );
        let part = |surface: &crate::mesh::ModelSurface| {
            // A normal map from `renderbump` is made against derived normals, so the engine ignores the file's.
            let is_baked = !library.material(&surface.material).details().renderbump.is_empty();
            let derived = is_baked
                .then(|| {
                    Mesh::new(surface.mesh.vertices().to_vec(), surface.mesh.triangles().to_vec(), Normals::Derived)
                        .ok()
                })
                .flatten();
            (surface.material.clone(), look.adjust(derived.map_or_else(|| Arc::clone(&surface.mesh), Arc::new)))
        };
        Ok(model.surfaces.iter().map(part).collect())
    }

    fn skinned(&mut self, library: &Library, material: &str, skin: Option<&str>) -> Arc<LoadedMaterial> {
        if let Some(name) = skin.filter(|name| {
            [DeclarationKind::Skin, DeclarationKind::Material]
                .iter()
                .all(|&kind| library.definition(kind, name).is_none())
        }) {
            let error = Diagnostic::new(Code::BadModel, format!("no skin is named {}", quote(name)))
                .note("the game draws every surface with `_default`");
            self.diagnostics.push(error.suggest(library.suggest(DeclarationKind::Skin, name).as_deref()));
        }
        let name = skin.map_or_else(
            || material.to_owned(),
            |skin| library.skin(skin).remap(&library.material(material)).to_owned(),
        );
        Arc::clone(self.materials.entry(name).or_insert_with_key(|name| {
            let loaded = library.load(name);
            self.diagnostics.extend(loaded.diagnostics.iter().cloned());
            Arc::new(loaded)
        }))
    }

    /// Whether everything that a scene names has been loaded.
    pub fn covers(&self, scene: &Scene) -> bool {
        scene.objects.iter().all(|object| self.surfaces.contains_key(&Look::of(object)))
            && scene.lights.iter().all(|light| self.lights.contains_key(light.material_name()))
    }

    /// Every material that was loaded, those of lights included.
    pub fn materials(&self) -> impl Iterator<Item = &LoadedMaterial> {
        self.materials.values().map(|material| &**material).chain(self.lights.values().map(|light| &light.material))
    }

    /// The frame that a scene describes. Whatever has not been loaded is left out.
    pub fn frame(&self, scene: &Scene) -> Frame {
        let camera = scene.camera.unwrap_or(SceneCamera::new(glam::Vec3::NEG_Y * 100.0, glam::Vec3::ZERO));
        let surfaces = scene.objects.iter().flat_map(|object| {
            let (transform, parms) =
                (transform(object.position, object.rotation), padded(&object.parms, DEFAULT_PARMS));
            let loaded = self.surfaces.get(&Look::of(object)).into_iter().flatten();
            loaded.map(move |surface| Surface {
                transform,
                parms,
                hidden_stages: object.hidden_stages.clone(),
                ..surface.clone()
            })
        });
        let lights = scene.lights.iter().filter_map(|light| {
            let material = Arc::clone(self.lights.get(light.material_name())?);
            Some(Light {
                material,
                transform: transform(light.position, light.rotation),
                shape: light.shape(),
                parms: light.all_parms(),
                shadows: light.shadows.unwrap_or(true),
            })
        });
        Frame {
            camera: camera.camera(),
            second_camera: scene.second_camera.map(|camera| camera.camera()),
            time: (scene.time * 1000.0).round() as f32 * 0.001,
            globals: padded(&scene.globals, [0.0; 8]),
            sound: scene.sound,
            background: scene.clear,
            surfaces: surfaces.collect(),
            lights: lights.collect(),
            show: scene.show,
            gamma: scene.gamma,
            brightness: scene.brightness,
        }
    }
}
