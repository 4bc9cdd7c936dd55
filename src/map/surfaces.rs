//! Builds the surfaces of a `.map` that has not been compiled.
//!
//! There are no areas to cull by, so the world is cut into cells. A mesh that comes out as it did
//! the last time is the same mesh, so a save uploads only what it changed.

use std::sync::Arc;

use foldhash::HashMap;
use glam::IVec3;
use rayon::prelude::*;

use super::game::{Game, MaterialFacts};
use super::map_file::MapFile;
use super::primitive::{MaterialName, Primitive, Shape, whole_name};
use super::{brush, patch};
use crate::diagnostic::{Code, Diagnostic};
use crate::mesh::{Aabb, Mesh, ModelSurface, Normals, Vertex};
use crate::{files, limits};

/// The engine never sets the colour of a brush's or a patch's vertex.
pub(super) const UNSET_COLOR: [u8; 4] = [0; 4];

/// The width of the cubes that the world's faces are sorted into.
const CELL_SIZE: f32 = 1024.0;

#[derive(Default)]
pub(super) struct Triangles {
    pub vertices: Vec<Vertex>,
    pub corners: Vec<[u32; 3]>,
}

impl Triangles {
    fn fingerprint(&self) -> u64 {
        files::fingerprint(bytemuck::cast_slice(&self.vertices))
            ^ files::fingerprint(bytemuck::cast_slice(&self.corners))
    }
}

/// What becomes of the faces of a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Treatment {
    Dropped,
    Merged,
    Apart,
}

impl Treatment {
    fn of(material: &MaterialFacts) -> Self {
        if !material.shows() {
            Self::Dropped
        } else if material.is_discrete {
            Self::Apart
        } else {
            Self::Merged
        }
    }
}

#[derive(Debug)]
struct UsedMaterial {
    name: String,
    treatment: Treatment,
}

/// What has one mesh, unless its material is discrete.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Group {
    entity: usize,
    cell: IVec3,
    /// An index into the used materials.
    material: usize,
}

/// The surfaces of all brushes and patches of a `.map`.
#[derive(Debug)]
pub(crate) struct BuiltGeometry {
    /// The world's surfaces, cell by cell.
    pub(super) cells: Vec<Vec<ModelSurface>>,
    /// Those of the other entities that have primitives, by their names in lower case.
    pub(super) models: HashMap<String, Vec<ModelSurface>>,
    pub(super) findings: Vec<Diagnostic>,
    materials: Vec<UsedMaterial>,
    /// By the fingerprint of the triangles that each was made from.
    meshes: HashMap<u64, Arc<Mesh>>,
}

impl BuiltGeometry {
    pub fn new(map: &MapFile, game: &mut dyn Game, earlier: Option<&Self>) -> Self {
        let mut builder = Builder {
            map,
            game,
            materials: Vec::new(),
            material_indices: HashMap::default(),
            overriding: None,
            groups: Vec::new(),
            group_indices: HashMap::default(),
            vertex_count: 0,
            findings: Vec::new(),
        };
        builder.read_override();
        builder.add_entities();

        let finish = |(group, triangles): (Group, Triangles)| {
            let fingerprint = triangles.fingerprint();
            let known = earlier.and_then(|earlier| earlier.meshes.get(&fingerprint));
            let mesh = known.cloned().unwrap_or_else(|| {
                let mesh = Mesh::new(triangles.vertices, triangles.corners, Normals::Given);
                Arc::new(mesh.unwrap_or_default())
            });
            (group, fingerprint, mesh)
        };
        let finished: Vec<_> = builder.groups.into_par_iter().map(finish).collect();

        let mut built = Self {
            cells: Vec::new(),
            models: HashMap::default(),
            findings: builder.findings,
            materials: builder.materials,
            meshes: HashMap::default(),
        };
        let mut cell_indices = HashMap::default();
        let mut of_entities = vec![Vec::new(); map.entities.len()];
        for (group, fingerprint, mesh) in finished {
            // Equal entities share a mesh, and so can be instanced.
            let mesh = Arc::clone(built.meshes.entry(fingerprint).or_insert(mesh));
            let material = built.materials[group.material].name.clone();
            let surfaces = if group.entity == 0 {
                let index = *cell_indices.entry(group.cell).or_insert(built.cells.len());
                built.cells.resize_with(cell_indices.len(), Vec::new);
                &mut built.cells[index]
            } else {
                &mut of_entities[group.entity]
            };
            if !mesh.triangles().is_empty() {
                surfaces.push(ModelSurface { material, mesh });
            }
        }
        for (entity, surfaces) in map.entities.iter().zip(of_entities).skip(1) {
            if entity.has_primitives() {
                let name = entity.name().to_ascii_lowercase();
                built.models.insert(name, surfaces);
            }
        }
        built
    }

    /// The materials of all faces, also of those that were dropped.
    pub(super) fn materials(&self) -> impl Iterator<Item = &str> {
        self.materials.iter().map(|used| used.name.as_str())
    }

    /// Whether building the same file again would give the same.
    pub fn is_current(&self, game: &mut dyn Game) -> bool {
        let mut materials = self.materials.iter();
        materials.all(|used| Treatment::of(&game.material(&used.name)) == used.treatment)
    }
}

struct Builder<'a> {
    map: &'a MapFile,
    game: &'a mut dyn Game,
    materials: Vec<UsedMaterial>,
    /// By the name as it is written, and whether that is short.
    material_indices: HashMap<(&'a [u8], bool), usize>,
    /// The material that the world puts on everything.
    overriding: Option<usize>,
    groups: Vec<(Group, Triangles)>,
    group_indices: HashMap<Group, usize>,
    vertex_count: usize,
    findings: Vec<Diagnostic>,
}

impl<'a> Builder<'a> {
    fn read_override(&mut self) {
        let name = self.map.world_key("overridematerial").unwrap_or_default();
        if name.len() > limits::NAME_BYTES {
            let message = format!(
                "`overrideMaterial` is longer than the limit of {} bytes, and is left out",
                limits::NAME_BYTES
            );
            let place = self.map.source.at(self.map.entities[0].span);
            self.findings
                .push(Diagnostic::new(Code::OverLimit, message).at(place));
        } else if !name.is_empty() {
            self.overriding = Some(self.material_index(name.as_bytes(), false));
        }
    }

    fn add_entities(&mut self) {
        for entity in 0..self.map.entities.len() {
            for primitive in self.map.primitives_of(entity) {
                self.add_primitive(entity, primitive);
                if self.vertex_count > limits::MAP_VERTICES {
                    let message = format!(
                        "the map has more than the limit of {} vertices; the rest is left out",
                        limits::MAP_VERTICES
                    );
                    let place = self.map.source.at(primitive.span);
                    self.findings
                        .push(Diagnostic::new(Code::OverLimit, message).at(place));
                    return;
                }
            }
        }
    }

    fn add_primitive(&mut self, entity: usize, primitive: &Primitive) {
        match &primitive.shape {
            Shape::Brush(brush) => {
                let Some(faces) = brush::faces(brush, |side| self.is_kept(side.material)) else {
                    let message = "this brush encloses no space, and is left out";
                    self.report(primitive, Diagnostic::new(Code::PartialMap, message));
                    return;
                };
                for face in faces {
                    let fan = (2..face.corners.len() as u32).map(|last| [0, last - 1, last]);
                    self.add(entity, face.side.material, &face.corners, fan);
                }
            }
            Shape::Patch(patch) if self.is_kept(patch.material) => match patch::triangles(patch) {
                Some(Triangles { vertices, corners }) => {
                    self.add(entity, patch.material, &vertices, corners.into_iter());
                }
                None => {
                    self.vertex_count += limits::PATCH_VERTICES;
                    let message = format!(
                        "this patch has more than the limit of {} vertices, and is left out",
                        limits::PATCH_VERTICES
                    );
                    self.report(primitive, Diagnostic::new(Code::OverLimit, message));
                }
            },
            Shape::Patch(_) => {}
        }
    }

    fn report(&mut self, primitive: &Primitive, finding: Diagnostic) {
        if self.findings.len() < limits::ERRORS {
            let place = self.map.source.at(primitive.span);
            self.findings.push(finding.at(place));
        }
    }

    fn is_kept(&mut self, name: MaterialName) -> bool {
        let index = self.material(name);
        self.materials[index].treatment != Treatment::Dropped
    }

    fn material(&mut self, name: MaterialName) -> usize {
        let written = &self.map.source.text()[name.span.range()];
        self.overriding
            .unwrap_or_else(|| self.material_index(written, name.is_short))
    }

    fn material_index(&mut self, written: &'a [u8], is_short: bool) -> usize {
        let key = (written, is_short);
        *self.material_indices.entry(key).or_insert_with(|| {
            let name = whole_name(written, is_short);
            let treatment = Treatment::of(&self.game.material(&name));
            self.materials.push(UsedMaterial { name, treatment });
            self.materials.len() - 1
        })
    }

    fn add(
        &mut self,
        entity: usize,
        material: MaterialName,
        vertices: &[Vertex],
        corners: impl Iterator<Item = [u32; 3]>,
    ) {
        // Within the limit, one group never has too many triangles for a mesh.
        self.vertex_count += vertices.len();
        if self.vertex_count > limits::MAP_VERTICES {
            return;
        }
        let mut group = Group {
            entity,
            cell: IVec3::ZERO,
            material: self.material(material),
        };
        if entity == 0 {
            let middle = Aabb::around(vertices.iter().map(|vertex| vertex.position)).center();
            group.cell = (middle / CELL_SIZE).round().as_ivec3();
        }
        let mut index = self.groups.len();
        if self.materials[group.material].treatment == Treatment::Merged {
            index = *self.group_indices.entry(group).or_insert(index);
        }
        if index == self.groups.len() {
            self.groups.push((group, Triangles::default()));
        }
        let (_, triangles) = &mut self.groups[index];
        let first = triangles.vertices.len() as u32;
        triangles.vertices.extend_from_slice(vertices);
        let moved = corners.map(|triangle| triangle.map(|corner| first + corner));
        triangles.corners.extend(moved);
    }
}
