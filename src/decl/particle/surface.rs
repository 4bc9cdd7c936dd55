//! Surfaces that emit particles, as `R_ParticleDeform` has them.

use glam::Vec3;

use super::batch::Vectors;
use super::births::Batch;
use crate::dialect::ParticleModel;
use crate::mesh::{Mesh, Vertex};
use crate::simd::truncate;

/// The area that emits `count` particles under `deform particle`.
const AREA_PER_COUNT: f32 = 4096.0;
/// What the engine adds to the sum of three weights before it divides by that.
const WEIGHT_GUARD: f32 = 0.0001;

/// The triangles that the particles of `deform particle` or `deform particle2` start on.
#[derive(Clone, Copy, Debug)]
pub struct EmittingSurface<'a> {
    mesh: &'a Mesh,
    triangle: Option<usize>,
}

/// Which of a cycle's particles to emit.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub first: i32,
    pub count: i32,
    /// The particles in the whole cycle.
    pub total: i32,
}

impl Share {
    pub fn all(count: i32) -> Self {
        Self {
            first: 0,
            count,
            total: count,
        }
    }
}

/// The point and the axes of the surface where each particle of a batch starts.
#[derive(Default)]
pub(super) struct Bases {
    pub origin: Vectors,
    tangent: Vectors,
    bitangent: Vectors,
    normal: Vectors,
}

impl Bases {
    /// A vector of a particle's own space, in object space.
    #[inline(always)]
    pub fn turn(&self, lane: usize, vector: Vec3) -> Vec3 {
        self.tangent.get(lane) * vector.x
            + self.bitangent.get(lane) * vector.y
            + self.normal.get(lane) * vector.z
    }
}

impl<'a> EmittingSurface<'a> {
    /// A whole mesh, which emits by its area (`deform particle`).
    pub fn whole(mesh: &'a Mesh) -> Self {
        Self {
            mesh,
            triangle: None,
        }
    }

    /// One triangle, which emits a stage's whole count (`deform particle2`). One that the mesh does
    /// not have emits nothing.
    pub fn triangle(mesh: &'a Mesh, index: usize) -> Self {
        Self {
            mesh,
            triangle: Some(index),
        }
    }

    /// What it emits of a stage with this count.
    pub(super) fn share(&self, count: i32, model: ParticleModel) -> Share {
        let triangles = self.mesh.triangles().len();
        match (self.triangle, model) {
            (None, _) if triangles > 0 => {
                let area = self.mesh.running_areas()[triangles];
                Share::all(truncate(count as f32 * area / AREA_PER_COUNT))
            }
            (Some(index), ParticleModel::Doom3) if index < triangles => Share::all(count),
            (Some(index), ParticleModel::DarkMod) if index < triangles => Share {
                first: count.saturating_mul(index as i32),
                count,
                total: count.saturating_mul(triangles as i32),
            },
            _ => Share::all(0),
        }
    }

    /// The last triangle before which lies no more than this fraction of the area.
    #[inline(always)]
    fn triangle_at(&self, fraction: f32) -> usize {
        let areas = self.mesh.running_areas();
        let triangles = areas.len() - 1;
        let area = fraction * areas[triangles];
        areas[1..triangles].partition_point(|&before| before <= area)
    }

    /// Draws where each living particle starts. The surface must have a share.
    #[inline(always)]
    pub(super) fn draw(&self, batch: &mut Batch, bases: &mut Bases) {
        let vertices = self.mesh.vertices();
        for lane in (0..batch.len).filter(|&lane| batch.is_alive[lane]) {
            let random = &mut batch.random[lane];
            let triangle = match self.triangle {
                Some(index) => index,
                None => self.triangle_at(random.fraction()),
            };
            let drawn = Vec3::new(random.fraction(), random.fraction(), random.fraction());
            let weights = drawn * (1.0 / (drawn.element_sum() + WEIGHT_GUARD));
            let [a, b, c] = self.mesh.triangles()[triangle].map(|it| &vertices[it as usize]);
            let mix = |part: fn(&Vertex) -> Vec3| {
                part(a) * weights.x + part(b) * weights.y + part(c) * weights.z
            };
            bases.origin.set(lane, mix(|vertex| vertex.position));
            bases.tangent.set(lane, mix(|vertex| vertex.tangent));
            bases.bitangent.set(lane, mix(|vertex| vertex.bitangent));
            bases.normal.set(lane, mix(|vertex| vertex.normal));
        }
    }
}
