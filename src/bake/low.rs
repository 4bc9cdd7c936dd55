//! The triangles of the low model, as they lie in the image.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3A};

use super::BakeError;
use super::high::Ray;
use crate::image::Size;
use crate::limits::BAKE_REPEATS;
use crate::material::{Flags, Material};
use crate::mesh::{Mesh, Vertex};

/// Texels round a triangle that it traces too, where no other has a hit.
const RIM: f64 = 4.0;

/// A surface of the low model, in the tangent space that it is lit with.
#[derive(Clone, Debug)]
pub struct LowSurface(Arc<Mesh>);

impl LowSurface {
    /// Takes a mesh as it was loaded, and the material that has the `renderbump` line.
    pub fn new(mesh: &Mesh, material: &Material) -> Self {
        let mut mesh = mesh.with_derived_normals();
        if material.flags.contains(Flags::UNSMOOTHED_TANGENTS) {
            mesh = mesh.unsmoothed();
        }
        Self(Arc::clone(mesh))
    }
}

/// Which of the texels that a triangle covers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Inside,
    Rim,
}

/// A value at each corner.
struct Corners([Vec3A; 3]);

impl Corners {
    #[inline(always)]
    fn at(&self, weights: Vec3A) -> Vec3A {
        let [a, b, c] = self.0;
        weights.x * a + weights.y * b + weights.z * c
    }
}

pub(super) struct LowTriangle {
    /// The texels that it may cover, before they wrap round.
    pub columns: Range<i32>,
    pub rows: Range<i32>,
    /// Its corners, in texels.
    places: [DVec2; 3],
    /// Twice its signed area.
    area: f64,
    /// The least weight of each corner within the rim.
    rim_weights: DVec3,
    position: Corners,
    ray_normal: Corners,
    tangent: Corners,
    bitangent: Corners,
    normal: Corners,
}

impl LowTriangle {
    /// `None` if it has no area in the image.
    fn new(
        corners: [&Vertex; 3],
        ray_normals: [Vec3A; 3],
        size: Size,
    ) -> Result<Option<Self>, BakeError> {
        let repeat = corners[0].st.floor();
        let [a, b, c] = corners.map(|corner| corner.st.as_dvec2() - repeat.as_dvec2());
        if (a.max(b).max(c) - a.min(b).min(c)).max_element() > BAKE_REPEATS.into() {
            return Err(BakeError::TooManyRepeats);
        }
        let [a, b, c] = [a, b, c].map(|st| st * size.as_vec2().as_dvec2());
        let area = (b - a).perp_dot(c - a);
        if !area.is_normal() {
            return Ok(None);
        }
        let first = (a.min(b).min(c) - RIM - 0.5).ceil().as_ivec2();
        let last = (a.max(b).max(c) + RIM - 0.5).floor().as_ivec2();
        let opposite_edges = DVec3::new(b.distance(c), c.distance(a), a.distance(b));
        let each = |value: fn(&Vertex) -> glam::Vec3| Corners(corners.map(|at| value(at).into()));
        Ok(Some(Self {
            columns: first.x..last.x + 1,
            rows: first.y..last.y + 1,
            places: [a, b, c],
            area,
            rim_weights: -RIM * opposite_edges / area.abs(),
            position: each(|vertex| vertex.position),
            ray_normal: Corners(ray_normals),
            tangent: each(|vertex| vertex.tangent),
            bitangent: each(|vertex| vertex.bitangent),
            normal: each(|vertex| vertex.normal),
        }))
    }

    /// The triangles of these surfaces that have an area in an image of this size, in order.
    pub fn all(surfaces: &[LowSurface], size: Size) -> Result<Vec<Self>, BakeError> {
        let mut triangles = Vec::new();
        for LowSurface(mesh) in surfaces {
            let smooth = mesh.smooth_normals();
            for triangle in mesh.triangles() {
                let corners = triangle.map(|index| &mesh.vertices()[index as usize]);
                let ray_normals = triangle.map(|index| smooth[index as usize].into());
                triangles.extend(Self::new(corners, ray_normals, size)?);
            }
        }
        if triangles.is_empty() {
            return Err(BakeError::NoCoordinates);
        }
        Ok(triangles)
    }

    /// The barycentric weights of a texel, if it is in that part.
    #[inline(always)]
    pub fn weights(&self, x: i32, y: i32, part: Part) -> Option<Vec3A> {
        let center = DVec2::new(x.into(), y.into()) + 0.5;
        let [a, b, c] = self.places;
        let [a, b, c] = [a - center, b - center, c - center];
        let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) * self.area.recip();
        let is_inside = weights.cmpge(DVec3::ZERO).all();
        let is_in_part = match part {
            Part::Inside => is_inside,
            Part::Rim => !is_inside && weights.cmpge(self.rim_weights).all(),
        };
        is_in_part.then(|| weights.as_vec3a())
    }

    #[inline(always)]
    pub fn ray(&self, weights: Vec3A) -> Ray {
        Ray {
            origin: self.position.at(weights),
            direction: self.ray_normal.at(weights).normalize_or_zero(),
        }
    }

    /// A direction in tangent space, at any length. The axes are neither perpendicular nor of unit
    /// length, so this solves for it by Cramer's rule.
    #[inline(always)]
    pub fn to_tangent_space(&self, weights: Vec3A, direction: Vec3A) -> Vec3A {
        let tangent = self.tangent.at(weights);
        let bitangent = self.bitangent.at(weights);
        let normal = self.normal.at(weights);
        let across = bitangent.cross(normal);
        let solution = Vec3A::new(
            direction.dot(across),
            direction.dot(normal.cross(tangent)),
            direction.dot(tangent.cross(bitangent)),
        );
        solution * tangent.dot(across).signum()
    }
}
