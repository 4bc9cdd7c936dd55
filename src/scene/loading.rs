//! Loads the meshes, skins and materials of a scene, each once however many objects use it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::aspect::{self, Fit};
use super::{Scene, SceneError, SceneObject, padded};
use crate::decl::Skin;
use crate::diagnostic::{Code, Diagnostic, Findings, quote};
use crate::files::has_extension;
use crate::gui::GuiState;
use crate::library::{AssetError, Library, LoadedGui, LoadedLight, LoadedMaterial, LoadedParticle};
use crate::limits::{FILE_BYTES, SCENE_VERTICES};
use crate::mesh::{Mesh, ModelSurface, Shape, Vertex, read_obj};
use crate::syntax::DeclarationKind;
use crate::world::Surface;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum MeshSource {
    Model(String),
    ObjFile(PathBuf),
    Shape(Shape),
}

/// What an object changes in each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Adjustment {
    scale_bits: u32,
    tiling_bits: u32,
    /// The proportions of the image that a shape is fitted to.
    aspect_bits: u32,
    color: Option<[u8; 4]>,
}

impl Adjustment {
    const NONE: Self = Self {
        scale_bits: 1f32.to_bits(),
        tiling_bits: 1f32.to_bits(),
        aspect_bits: 1f32.to_bits(),
        color: None,
    };

    fn of(object: &SceneObject) -> Self {
        let to_bytes =
            |color: &[f32]| padded(color, [1.0; 4]).map(|channel| (channel * 255.0).round() as u8);
        Self {
            scale_bits: object.scale.unwrap_or(1.0).to_bits(),
            tiling_bits: object.tiling.unwrap_or(1.0).to_bits(),
            color: object.vertex_color.as_deref().map(to_bytes),
            ..Self::NONE
        }
    }

    fn apply(self, source: &MeshSource, mesh: &Mesh) -> Mesh {
        let fit = match source {
            MeshSource::Shape(shape) => Fit::of(*shape, f32::from_bits(self.aspect_bits)),
            _ => Fit::NONE,
        };
        mesh.map(|vertex| Vertex {
            position: vertex.position * fit.position * f32::from_bits(self.scale_bits),
            st: vertex.st * fit.st * f32::from_bits(self.tiling_bits),
            color: self.color.unwrap_or(vertex.color),
            ..vertex
        })
    }
}

/// All that decides an object's meshes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Geometry {
    source: MeshSource,
    adjustment: Adjustment,
}

/// All that decides an object's surfaces.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Look {
    geometry: Geometry,
    fits_image: bool,
    material: Option<String>,
    skin: Option<String>,
    guis: [Option<String>; 3],
    gui_parms: BTreeMap<String, String>,
}

impl Look {
    pub fn of(object: &SceneObject) -> Self {
        let source = match (&object.model, &object.mesh) {
            (Some(model), _) => MeshSource::Model(model.clone()),
            (None, Some(file)) => MeshSource::ObjFile(file.clone()),
            (None, None) => MeshSource::Shape(object.shape.unwrap_or(Shape::Quad)),
        };
        Self {
            geometry: Geometry {
                source,
                adjustment: Adjustment::of(object),
            },
            fits_image: object.fit_image && object.shape.is_some(),
            material: object.material.clone(),
            skin: object.skin.clone(),
            guis: [&object.gui, &object.gui2, &object.gui3].map(Clone::clone),
            gui_parms: object.gui_parms.clone(),
        }
    }
}

fn read_obj_file(path: &Path) -> Result<Arc<Mesh>, AssetError> {
    let name = path.display().to_string();
    let bytes = crate::files::read_file(path, FILE_BYTES)
        .map_err(|error| AssetError::unreadable(&name, error))?;
    let mesh = read_obj(&bytes).map_err(|error| AssetError::Model(name, error))?;
    Ok(Arc::new(mesh))
}

pub(super) struct Loading<'a> {
    pub library: &'a Library,
    /// Where `mesh` files are.
    folder: &'a Path,
    meshes: HashMap<Geometry, Arc<[ModelSurface]>>,
    skins: HashMap<String, Arc<Skin>>,
    vertex_count: usize,
    pub materials: HashMap<String, LoadedMaterial>,
    pub lights: HashMap<String, LoadedLight>,
    pub particles: Vec<LoadedParticle>,
    pub guis: Vec<LoadedGui>,
    pub findings: Findings,
}

impl<'a> Loading<'a> {
    pub fn new(library: &'a Library, folder: &'a Path) -> Self {
        Self {
            library,
            folder,
            meshes: HashMap::default(),
            skins: HashMap::default(),
            vertex_count: 0,
            materials: HashMap::default(),
            lights: HashMap::default(),
            particles: Vec::new(),
            guis: Vec::new(),
            findings: Findings::default(),
        }
    }

    pub fn surfaces(&mut self, look: &Look) -> Result<Vec<Surface>, SceneError> {
        let (material, skin) = (look.material.as_deref(), look.skin.as_deref());
        if let MeshSource::Model(name) = &look.geometry.source
            && has_extension(name, "prt")
        {
            return Ok(Vec::from_iter(self.particle_model(name, material, skin)));
        }
        let guis = self.guis(&look.guis, &GuiState::from_iter(&look.gui_parms));
        let mut surfaces = Vec::new();
        let mut geometry = look.geometry.clone();
        if look.fits_image
            && let Some(material) = material
        {
            let name = self.worn(material, skin);
            geometry.adjustment.aspect_bits = aspect::of_material(self.material(&name)).to_bits();
        }
        for part in self.meshes(&geometry)?.iter() {
            let name = self.worn(material.unwrap_or(&part.material), skin);
            let surface = surfaces.push_mut(Surface {
                guis: guis.clone(),
                ..Surface::new(Arc::clone(&part.mesh), self.material(&name))
            });
            let material = &surface.material.material;
            if material.has_gui() && surface.gui().is_none() {
                let message = "`guiSurf` shows the GUI of its entity, and this one has none";
                let note = Diagnostic::new(Code::NotDrawn, message)
                    .of(&material.name)
                    .hint("pick one in the window's Scene panel, or with `render --gui FILE`");
                self.findings.insert(note);
            }
        }
        Ok(surfaces)
    }

    /// The name of the material that a skin puts in place of another.
    fn worn(&mut self, name: &str, skin: Option<&str>) -> String {
        match skin {
            Some(skin) => {
                let material = self.library.material(name);
                self.skin(skin).remap(&material).to_owned()
            }
            None => name.to_owned(),
        }
    }

    pub fn particle_model(
        &mut self,
        name: &str,
        material: Option<&str>,
        skin: Option<&str>,
    ) -> Option<Surface> {
        let mut loaded = self.library.load_particle(name);
        self.findings.extend(loaded.diagnostics.iter().cloned());
        if material.is_some() || skin.is_some() {
            loaded = loaded.with_materials(|own| {
                let name = self.worn(material.unwrap_or(&own.material.name), skin);
                self.material(&name).clone()
            });
        }
        Surface::of_particles(self.particles.push_mut(loaded))
    }

    pub fn guis(
        &mut self,
        paths: &[Option<String>; 3],
        state: &GuiState,
    ) -> [Option<LoadedGui>; 3] {
        paths
            .each_ref()
            .map(|path| Some(self.gui(path.as_ref()?, state)))
    }

    fn gui(&mut self, path: &str, state: &GuiState) -> LoadedGui {
        let loaded = self.library.load_gui(path, state);
        self.findings.extend(loaded.diagnostics.iter().cloned());
        self.guis.push(loaded.clone());
        loaded
    }

    /// The scene's decals or overlays on an object that has these surfaces.
    pub fn marks(
        &mut self,
        scene: &Scene,
        object: &SceneObject,
        surfaces: &[Surface],
    ) -> Result<Vec<Surface>, SceneError> {
        /// A model keeps this many of the newest overlays of one material, counted once for each
        /// of its surfaces (`MAX_OVERLAY_SURFACES`).
        const MOST_OVERLAYS: usize = 16;

        let placed = || surfaces.iter().map(|it| it.clone().at(object.transform()));
        let mut marks = Vec::new();
        if object.is_animated_model() {
            for overlay in &scene.overlays {
                let material = self.material(&overlay.material).clone();
                let projection = overlay.projection();
                marks.extend(placed().filter_map(|it| it.overlay(&projection, &material)));
                let is_same = |mark: &Surface| mark.material == material;
                let count = marks.iter().filter(|mark| is_same(mark)).count();
                let mut surplus = count.saturating_sub(MOST_OVERLAYS);
                marks.retain(|mark| {
                    let is_dropped = surplus > 0 && is_same(mark);
                    surplus -= usize::from(is_dropped);
                    !is_dropped
                });
            }
        } else {
            for decal in &scene.decals {
                let material = self.material(&decal.material).clone();
                for surface in placed() {
                    if let Some(mark) = surface.decal(&decal.projection(), &material, decal.start) {
                        self.count_vertices(mark.mesh.vertices().len())?;
                        let hidden_stages = decal.hidden_stages.clone();
                        marks.push(Surface {
                            hidden_stages,
                            ..mark
                        });
                    }
                }
            }
        }
        Ok(marks)
    }

    fn count_vertices(&mut self, count: usize) -> Result<(), SceneError> {
        self.vertex_count += count;
        if self.vertex_count > SCENE_VERTICES {
            return Err(SceneError::TooManyVertices);
        }
        Ok(())
    }

    pub fn light(&mut self, name: &str) -> &LoadedLight {
        self.lights.entry(name.to_owned()).or_insert_with(|| {
            let light = self.library.load_light(name);
            let diagnostics = light.material.diagnostics.iter();
            self.findings.extend(diagnostics.cloned());
            light
        })
    }

    /// A name with no declaration stands for its image, so saves of these are followed like any.
    pub fn probe(&mut self, name: &str) -> Option<crate::frame::Probe> {
        let mut texture = |ending| {
            let loaded = self.material(&format!("{name}_{ending}"));
            let texture = loaded.stages.first()?.texture.clone()?;
            (!texture.files.is_empty()).then_some(texture)
        };
        let (irradiance, radiance) = (texture("amb"), texture("spec"));
        Some(crate::frame::Probe::new(irradiance?, radiance?))
    }

    fn model(&mut self, path: &str) -> Result<Vec<ModelSurface>, AssetError> {
        let model = self.library.model(path)?;
        self.findings.extend(model.diagnostics(path));
        let mut parts = model.surfaces.clone();
        for part in &mut parts {
            if self.library.material(&part.material).has_derived_normals() {
                part.mesh = Arc::clone(part.mesh.with_derived_normals());
            }
        }
        Ok(parts)
    }

    fn unadjusted(&mut self, source: &MeshSource) -> Result<Vec<ModelSurface>, AssetError> {
        let mesh = match source {
            MeshSource::Model(path) => return self.model(path),
            MeshSource::ObjFile(path) => read_obj_file(&self.folder.join(path))?,
            MeshSource::Shape(shape) => shape.mesh(),
        };
        let material = String::new();
        Ok(vec![ModelSurface { material, mesh }])
    }

    fn meshes(&mut self, geometry: &Geometry) -> Result<Arc<[ModelSurface]>, SceneError> {
        if let Some(known) = self.meshes.get(geometry) {
            return Ok(Arc::clone(known));
        }
        let parts = if geometry.adjustment == Adjustment::NONE {
            self.unadjusted(&geometry.source)?
        } else {
            let plain = Geometry {
                source: geometry.source.clone(),
                adjustment: Adjustment::NONE,
            };
            let mut parts = self.meshes(&plain)?.to_vec();
            for part in &mut parts {
                part.mesh = Arc::new(geometry.adjustment.apply(&geometry.source, &part.mesh));
            }
            parts
        };
        self.count_vertices(parts.iter().map(|part| part.mesh.vertices().len()).sum())?;
        let parts = Arc::from(parts);
        self.meshes.insert(geometry.clone(), Arc::clone(&parts));
        Ok(parts)
    }

    fn skin(&mut self, name: &str) -> &Skin {
        let library = self.library;
        self.skins.entry(name.to_owned()).or_insert_with(|| {
            // The name of a material makes a skin that puts it on every surface.
            let is_declared = |kind| library.definition(kind, name).is_some();
            if !is_declared(DeclarationKind::Skin) && !is_declared(DeclarationKind::Material) {
                let error =
                    Diagnostic::new(Code::BadModel, format!("no skin is named {}", quote(name)))
                        .note("the game draws every surface with `_default`")
                        .suggest(library.suggest(DeclarationKind::Skin, name).as_deref());
                self.findings.insert(error);
            }
            library.skin(name)
        })
    }

    pub fn material(&mut self, name: &str) -> &LoadedMaterial {
        self.materials.entry(name.to_owned()).or_insert_with(|| {
            let loaded = self.library.load(name);
            self.findings.extend(loaded.diagnostics.iter().cloned());
            loaded
        })
    }
}
