//! Triangle meshes as the engine prepares them: shapes, model formats, tangents, deforms, decals
//! and shadow volumes.
//!
//! Invariant: every index of a [`Mesh`] names one of its vertices. Triangles are clockwise seen
//! from the front.

mod aabb;
mod ase;
mod bytes;
mod decal;
mod deform;
mod error;
mod indices;
mod lwo;
mod lwo_mesh;
mod ma;
mod ma_mesh;
mod md3;
mod md5;
mod model;
mod ms3d;
mod obj;
mod polygon;
mod shadow;
mod shapes;
mod tangents;
mod weld;
mod words;

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3};

pub use aabb::Aabb;
pub(crate) use aabb::PlaneSide;
pub use decal::Projection;
pub(crate) use deform::{Viewer, deform};
pub use error::{LineError, ModelError};
pub(crate) use indices::IndexList;
pub use model::{Model, ModelSurface};
pub(crate) use obj::read_obj;
pub(crate) use shadow::ShadowVolume;
pub use shapes::Shape;
use weld::Preparation;

use crate::material::Flags;

/// One vertex, as it is laid out for the GPU.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In object space.
    pub position: Vec3,
    /// Of unit length.
    pub normal: Vec3,
    /// Along rising s. [`Mesh::new`] derives it.
    pub tangent: Vec3,
    /// Along rising t, which is down the picture. [`Mesh::new`] derives it.
    pub bitangent: Vec3,
    /// Texture coordinates; t = 0 is an image's top row.
    pub st: Vec2,
    /// Red, green, blue and alpha.
    pub color: [u8; 4],
}

impl Vertex {
    /// A white vertex with no normal.
    pub const fn new(position: Vec3, st: Vec2) -> Self {
        Self {
            position,
            normal: Vec3::ZERO,
            tangent: Vec3::ZERO,
            bitangent: Vec3::ZERO,
            st,
            color: [255; 4],
        }
    }
}

/// Where a mesh's normals come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Normals {
    /// Those of the vertices are kept.
    Given,
    /// Each is the mean of the triangles that touch its position. Where three or more vertices
    /// share one, the engine's sum leaves some of them out, and so does this.
    Derived,
}

/// One surface's geometry. It is immutable, and what is derived from it is computed once.
#[derive(Debug, Default)]
pub struct Mesh {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    has_derived_normals: bool,
    unsmoothed: OnceLock<Arc<Mesh>>,
    mikktspace: OnceLock<Arc<Mesh>>,
    with_derived_normals: OnceLock<Arc<Mesh>>,
    back: OnceLock<Arc<Mesh>>,
    planes: OnceLock<Vec<glam::Vec4>>,
    bounds: OnceLock<Aabb>,
    running_areas: OnceLock<Vec<f32>>,
    has_duplicates: OnceLock<bool>,
    caster: OnceLock<shadow::Caster>,
}

impl Mesh {
    /// Prepares a mesh as the engine does: triangles with two corners in one place are dropped,
    /// vertices on a mirrored seam are split, and tangents are derived.
    pub fn new(
        mut vertices: Vec<Vertex>,
        mut triangles: Vec<[u32; 3]>,
        normals: Normals,
    ) -> Result<Self, ModelError> {
        error::check_count(vertices.len().max(triangles.len()))?;
        if let Some(index) = triangles
            .as_flattened()
            .iter()
            .find(|&&index| index as usize >= vertices.len())
        {
            return Err(ModelError::MissingVertex {
                index: *index,
                count: vertices.len(),
            });
        }
        error::check_finite(&vertices)?;
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
            a != b && b != c && c != a
        });
        tangents::derive(&mut vertices, &mut triangles, normals);
        Ok(Self {
            has_derived_normals: normals == Normals::Derived,
            ..Self::prepared(vertices, triangles)
        })
    }

    /// Takes vertices as they are. The caller keeps the indices in range.
    pub(crate) fn prepared(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Self {
        Self {
            vertices,
            triangles,
            ..Self::default()
        }
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The triangles, as indices of vertices.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The box around it.
    pub fn bounds(&self) -> Aabb {
        *self
            .bounds
            .get_or_init(|| Aabb::around(self.vertices.iter().map(|vertex| vertex.position)))
    }

    /// Whether two triangles have the same corners and face the same way, so that the engine lights
    /// both.
    pub(crate) fn has_duplicates(&self) -> bool {
        *self.has_duplicates.get_or_init(|| {
            let first_at_position = welded(&self.vertices);
            let mut seen = foldhash::HashSet::default();
            for triangle in &self.triangles {
                let [a, b, c] = triangle.map(|corner| first_at_position[corner as usize]);
                let from_least_corner = [a, b, c].min([b, c, a]).min([c, a, b]);
                if !seen.insert(from_least_corner) {
                    return true;
                }
            }
            false
        })
    }

    /// A copy with each vertex changed. Normals and tangents are kept.
    pub fn map(&self, change: impl FnMut(Vertex) -> Vertex) -> Self {
        let vertices = self.vertices.iter().copied().map(change).collect();
        Self {
            has_derived_normals: self.has_derived_normals,
            ..Self::prepared(vertices, self.triangles.clone())
        }
    }

    pub(crate) fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|index| self.vertices[index as usize].position)
    }

    /// Each triangle's plane: a point `p` is in front where `plane · (p, 1)` is positive.
    pub(crate) fn planes(&self) -> &[glam::Vec4] {
        let plane = |&triangle| {
            let [a, b, c] = self.corners(triangle);
            let normal = (c - a).cross(b - a).normalize_or_zero();
            normal.extend(-normal.dot(a))
        };
        self.planes
            .get_or_init(|| self.triangles.iter().map(plane).collect())
    }

    /// For each vertex, the mean normal of all the triangles that touch its position.
    pub(crate) fn smooth_normals(&self) -> Vec<Vec3> {
        let first_at_position = welded(&self.vertices);
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for (triangle, plane) in self.triangles.iter().zip(self.planes()) {
            for &corner in triangle {
                sums[first_at_position[corner as usize] as usize] += plane.truncate();
            }
        }
        let normal = |&first: &u32| sums[first as usize].normalize_or_zero();
        first_at_position.iter().map(normal).collect()
    }

    /// For each triangle, the area of those before it; and then the area of all.
    #[inline]
    pub(crate) fn running_areas(&self) -> &[f32] {
        self.running_areas.get_or_init(|| {
            let mut total = 0.0;
            let mut areas = vec![total];
            for &triangle in &self.triangles {
                let [a, b, c] = self.corners(triangle);
                total += 0.5 * (b - a).cross(c - a).length();
                areas.push(total);
            }
            areas
        })
    }

    /// The mesh as a material with `unsmoothedTangents` has it.
    pub(crate) fn unsmoothed(&self) -> &Arc<Self> {
        self.unsmoothed
            .get_or_init(|| Arc::new(tangents::unsmoothed(self)))
    }

    /// The mesh with the tangents that a material's flags ask for.
    pub(crate) fn with_tangents_for(self: &Arc<Self>, flags: Flags) -> &Arc<Self> {
        if flags.contains(Flags::UNSMOOTHED_TANGENTS) {
            self.unsmoothed()
        } else if flags.contains(Flags::MIKKTSPACE) {
            self.mikktspace()
        } else {
            self
        }
    }

    /// The mesh as a material with `mikktspace` has it. That needs normals from its file.
    fn mikktspace(self: &Arc<Self>) -> &Arc<Self> {
        if self.has_derived_normals {
            return self;
        }
        self.mikktspace
            .get_or_init(|| Arc::new(tangents::mikktspace(self)))
    }

    /// The mesh with its normals derived from its triangles.
    pub(crate) fn with_derived_normals(&self) -> &Arc<Self> {
        self.with_derived_normals.get_or_init(|| {
            let mut vertices = self.vertices.clone();
            let mut triangles = self.triangles.clone();
            tangents::derive(&mut vertices, &mut triangles, Normals::Derived);
            Arc::new(Self {
                has_derived_normals: true,
                ..Self::prepared(vertices, triangles)
            })
        })
    }

    /// The second surface of a lit, two-sided material.
    pub(crate) fn back(&self) -> &Arc<Self> {
        self.back.get_or_init(|| {
            let vertices = self
                .vertices
                .iter()
                .map(|&vertex| Vertex {
                    normal: -vertex.normal,
                    ..vertex
                })
                .collect();
            Arc::new(Self::prepared(
                vertices,
                self.triangles.iter().map(|&[a, b, c]| [b, a, c]).collect(),
            ))
        })
    }
}

/// One side of a triangle, as the indices of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Edge {
    pub from: u32,
    pub to: u32,
}

impl Edge {
    /// A triangle's edges, in its order.
    pub fn around([a, b, c]: [u32; 3]) -> [Self; 3] {
        [
            Self { from: a, to: b },
            Self { from: b, to: c },
            Self { from: c, to: a },
        ]
    }

    pub fn reversed(self) -> Self {
        Self {
            from: self.to,
            to: self.from,
        }
    }
}

/// For each vertex, the first vertex at the same position.
fn welded(vertices: &[Vertex]) -> Vec<u32> {
    let mut first = foldhash::HashMap::default();
    // Adding zero makes -0 the same as 0.
    (0..)
        .zip(vertices)
        .map(|(index, vertex)| {
            *first
                .entry((vertex.position + 0.0).to_array().map(f32::to_bits))
                .or_insert(index)
        })
        .collect()
}
