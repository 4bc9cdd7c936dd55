//! Loads what a scene names. Loading is slow and happens when files change; making a frame from the result
//! is quick and happens whenever the camera moves.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::file::{padded, transform};
use super::{Scene, SceneCamera, SceneObject};
use crate::decl::Skin;
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::expr::DEFAULT_PARMS;
use crate::frame::{Frame, Light, Surface};
use crate::library::{AssetError, Library, LoadedLight, LoadedMaterial};
use crate::limits::SCENE_VERTICES;
use crate::mesh::{Mesh, ModelSurface, Normals, Shape, Vertex, read_obj};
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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Source {
    Model(String),
    Mesh(PathBuf),
    Shape(Shape),
}

/// What an object changes in each vertex. The factors are the bits of numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Adjustment {
    scale: u32,
    tiling: u32,
    color: Option<[u8; 4]>,
}

impl Adjustment {
    fn of(object: &SceneObject) -> Option<Self> {
        let [scale, tiling] = [object.scale, object.tiling].map(|factor| factor.unwrap_or(1.0));
        let color = object
            .vertex_color
            .as_ref()
            .map(|color| padded(color, [1.0; 4]).map(|channel| (channel * 255.0).round() as u8));
        ((scale, tiling, color) != (1.0, 1.0, None)).then(|| Self {
            scale: scale.to_bits(),
            tiling: tiling.to_bits(),
            color,
        })
    }

    fn apply(&self, mesh: &Mesh) -> Mesh {
        mesh.map(|vertex| Vertex {
            position: vertex.position * f32::from_bits(self.scale),
            st: vertex.st * f32::from_bits(self.tiling),
            color: self.color.unwrap_or(vertex.color),
            ..vertex
        })
    }
}

/// All that decides an object's meshes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Geometry {
    source: Source,
    adjustment: Option<Adjustment>,
}

/// All that decides an object's surfaces.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Look {
    geometry: Geometry,
    material: Option<String>,
    skin: Option<String>,
}

impl Look {
    fn of(object: &SceneObject) -> Self {
        let source = (object.model.clone().map(Source::Model))
            .or_else(|| object.mesh.clone().map(Source::Mesh))
            .unwrap_or(Source::Shape(object.shape.unwrap_or(Shape::Quad)));
        let geometry = Geometry {
            source,
            adjustment: Adjustment::of(object),
        };
        Self {
            geometry,
            material: object.material.clone(),
            skin: object.skin.clone(),
        }
    }
}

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
        let names = super::SceneLight::material_name;
        self.objects
            .iter()
            .map(Look::of)
            .eq(other.objects.iter().map(Look::of))
            && self
                .lights
                .iter()
                .map(names)
                .eq(other.lights.iter().map(names))
    }
}

fn read_mesh(path: &Path) -> Result<Arc<Mesh>, AssetError> {
    let name = path.display().to_string();
    let bytes = crate::files::read_file(path, crate::limits::FILE_BYTES)
        .map_err(|error| AssetError::unreadable(&name, error))?;
    read_obj(&bytes)
        .map(Arc::new)
        .map_err(|error| AssetError::Model(name, error))
}

/// Each surface's own material, and its mesh.
type Parts = Arc<[(String, Arc<Mesh>)]>;

/// Loads each thing once, however many objects use it.
struct Loading<'a> {
    library: &'a Library,
    folder: &'a Path,
    assets: SceneAssets,
    parts: HashMap<Geometry, Parts>,
    skins: HashMap<String, Arc<Skin>>,
    vertices: usize,
}

impl Loading<'_> {
    fn model_parts(&mut self, path: &str) -> Result<Parts, AssetError> {
        let model = self.library.model(path)?;
        self.assets.diagnostics.extend(model.diagnostics(path));
        let part = |ModelSurface { material, mesh }: &ModelSurface| {
            // A normal map from `renderbump` is made against derived normals, so the engine ignores the file's.
            let is_baked = !self
                .library
                .material(material)
                .details()
                .renderbump
                .is_empty();
            let derive = || {
                Mesh::new(
                    mesh.vertices().to_vec(),
                    mesh.triangles().to_vec(),
                    Normals::Derived,
                )
                .ok()
            };
            (
                material.clone(),
                is_baked
                    .then(derive)
                    .flatten()
                    .map_or_else(|| Arc::clone(mesh), Arc::new),
            )
        };
        Ok(model.surfaces.iter().map(part).collect())
    }

    fn parts(&mut self, geometry: &Geometry) -> Result<Parts, SceneError> {
        if let Some(parts) = self.parts.get(geometry) {
            return Ok(Arc::clone(parts));
        }
        let parts = match (&geometry.source, &geometry.adjustment) {
            (source, Some(adjustment)) => {
                let plain = self.parts(&Geometry {
                    source: source.clone(),
                    adjustment: None,
                })?;
                plain
                    .iter()
                    .map(|(material, mesh)| (material.clone(), Arc::new(adjustment.apply(mesh))))
                    .collect()
            }
            (Source::Model(path), None) => self.model_parts(path)?,
            (Source::Mesh(path), None) => {
                [(String::new(), read_mesh(&self.folder.join(path))?)].into()
            }
            (Source::Shape(shape), None) => [(String::new(), shape.mesh())].into(),
        };
        self.vertices += parts
            .iter()
            .map(|(_, mesh)| mesh.vertices().len())
            .sum::<usize>();
        if self.vertices > SCENE_VERTICES {
            return Err(SceneError::Invalid(format!(
                "its meshes have more than the limit of {SCENE_VERTICES} vertices"
            )));
        }
        self.parts.insert(geometry.clone(), Arc::clone(&parts));
        Ok(parts)
    }

    fn skin(&mut self, name: &str) -> &Skin {
        let library = self.library;
        self.skins.entry(name.to_owned()).or_insert_with(|| {
            if [DeclarationKind::Skin, DeclarationKind::Material]
                .iter()
                .all(|&kind| library.definition(kind, name).is_none())
            {
                let error =
                    Diagnostic::new(Code::BadModel, format!("no skin is named {}", quote(name)))
                        .note("the game draws every surface with `_default`");
                self.assets
                    .diagnostics
                    .push(error.suggest(library.suggest(DeclarationKind::Skin, name).as_deref()));
            }
            library.skin(name)
        })
    }

    fn material(&mut self, name: &str, skin: Option<&str>) -> LoadedMaterial {
        let library = self.library;
        let name = skin.map_or(name.to_owned(), |skin| {
            self.skin(skin).remap(&library.material(name)).to_owned()
        });
        let loaded = self
            .assets
            .materials
            .entry(name)
            .or_insert_with_key(|name| {
                let loaded = library.load(name);
                self.assets
                    .diagnostics
                    .extend(loaded.diagnostics.iter().cloned());
                loaded
            });
        loaded.clone()
    }
}

impl SceneAssets {
    /// Loads what a scene names. Its `mesh` files are relative to `folder`.
    pub fn load(scene: &Scene, library: &Library, folder: &Path) -> Result<Self, SceneError> {
        let (assets, parts, skins, vertices) = Default::default();
        let mut loading = Loading {
            library,
            folder,
            assets,
            parts,
            skins,
            vertices,
        };
        for look in scene.objects.iter().map(Look::of) {
            if !loading.assets.surfaces.contains_key(&look) {
                let parts = loading.parts(&look.geometry)?;
                let surface = |(own, mesh): &(String, Arc<Mesh>)| {
                    Surface::new(
                        Arc::clone(mesh),
                        loading
                            .material(look.material.as_ref().unwrap_or(own), look.skin.as_deref()),
                    )
                };
                let surfaces = parts.iter().map(surface).collect();
                loading.assets.surfaces.insert(look, surfaces);
            }
        }
        let mut assets = loading.assets;
        for name in scene.lights.iter().map(|light| light.material_name()) {
            if !assets.lights.contains_key(name) {
                let light = library.load_light(name);
                assets
                    .diagnostics
                    .extend(light.material.diagnostics.iter().cloned());
                assets.lights.insert(name.to_owned(), light);
            }
        }
        let mut seen = foldhash::HashSet::default();
        assets
            .diagnostics
            .retain(|finding| seen.insert(finding.to_string()));
        assets
            .diagnostics
            .sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        Ok(assets)
    }

    /// Whether everything that a scene names has been loaded.
    pub fn covers(&self, scene: &Scene) -> bool {
        scene
            .objects
            .iter()
            .all(|object| self.surfaces.contains_key(&Look::of(object)))
            && scene
                .lights
                .iter()
                .all(|light| self.lights.contains_key(light.material_name()))
    }

    /// Every material that was loaded, those of lights included.
    pub fn materials(&self) -> impl Iterator<Item = &LoadedMaterial> {
        self.materials
            .values()
            .chain(self.lights.values().map(|light| &light.material))
    }

    /// The frame that a scene describes. Whatever has not been loaded is left out.
    pub fn frame(&self, scene: &Scene) -> Frame {
        let camera = scene.camera.unwrap_or(SceneCamera::new(
            glam::Vec3::NEG_Y * 100.0,
            glam::Vec3::ZERO,
        ));
        let surfaces = scene.objects.iter().flat_map(|object| {
            let (transform, parms) = (
                transform(object.position, object.rotation),
                padded(&object.parms, DEFAULT_PARMS),
            );
            let loaded = self.surfaces.get(&Look::of(object)).into_iter().flatten();
            loaded.map(move |surface| Surface {
                transform,
                parms,
                hidden_stages: object.hidden_stages.clone(),
                ..surface.clone()
            })
        });
        let lights = scene.lights.iter().filter_map(|light| {
            let material = self.lights.get(light.material_name())?.clone();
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
