//! The high model, and where rays meet it.
//!
//! Neighbouring rays search the hierarchy together, as one beam, and each triangle in the beam is
//! then tested against several rays at once.

use glam::{Vec3, Vec3A};
use obvhs::bvh2::Bvh2;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

use super::BakeError;
use crate::mesh::{Aabb, Model, Vertex};

/// The side of the square of texels whose rays make a beam.
pub(super) const TILE: usize = 8;
/// Rays that meet a triangle in one step.
const LANES: usize = 8;
/// A beam that holds more triangles is split.
const MOST_IN_BEAM: usize = 128;
/// The engine passes over a triangle whose normal has no more than this along the ray.
const LEAST_FACING: f32 = 0.0001;
/// Triangles are this much larger, in barycentric weight, so that no ray slips between two.
const EDGE_SLOP: f32 = 1e-4;
/// Products of three coordinates below this are finite.
const FARTHEST: f32 = 1e9;

/// A line, which is followed both ways.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub origin: Vec3A,
    /// Of unit length.
    pub direction: Vec3A,
}

/// Where a ray meets a triangle.
#[derive(Clone, Copy)]
pub(super) struct Hit<'a> {
    face: &'a Face<'a>,
    /// The weights of the second and the third corner.
    u: f32,
    v: f32,
}

impl Hit<'_> {
    #[inline(always)]
    fn mix(self, value: impl Fn(&Vertex) -> Vec3A) -> Vec3A {
        let [a, b, c] = self.face.corners;
        let first = value(a);
        first + self.u * (value(b) - first) + self.v * (value(c) - first)
    }

    /// Not of unit length.
    #[inline(always)]
    pub fn normal(self) -> Vec3A {
        self.mix(|vertex| vertex.normal.into())
    }

    /// From 0 to 255.
    pub fn color(self) -> Vec3A {
        self.mix(|vertex| glam::U8Vec4::from(vertex.color).truncate().as_vec3a())
    }
}

struct Face<'a> {
    corners: [&'a Vertex; 3],
}

/// A face, prepared for many rays.
struct Plane {
    corner: Vec3,
    to_second: Vec3,
    to_third: Vec3,
    /// Its length is twice the area.
    normal: Vec3,
    least_facing: f32,
}

struct Crossing {
    is_hit: bool,
    distance: f32,
    u: f32,
    v: f32,
}

impl Plane {
    #[inline(always)]
    fn of(face: &Face<'_>) -> Self {
        let [a, b, c] = face.corners;
        let to_second = b.position - a.position;
        let to_third = c.position - a.position;
        let normal = to_third.cross(to_second);
        Self {
            corner: a.position,
            to_second,
            to_third,
            normal,
            least_facing: LEAST_FACING * normal.length(),
        }
    }

    /// It has no branch, so that a loop over rays is vectorised.
    #[inline(always)]
    fn cross(&self, origin: Vec3, direction: Vec3) -> Crossing {
        let to_corner = self.corner - origin;
        let facing = self.normal.dot(direction);
        let scale = 1.0 / facing;
        let moment = to_corner.cross(direction);
        let u = -self.to_third.dot(moment) * scale;
        let v = self.to_second.dot(moment) * scale;
        let is_inside = (u >= -EDGE_SLOP) & (v >= -EDGE_SLOP) & (u + v <= 1.0 + EDGE_SLOP);
        Crossing {
            is_hit: is_inside & (facing > self.least_facing),
            distance: self.normal.dot(to_corner) * scale,
            u,
            v,
        }
    }
}

/// Several rays, one component to an array, and the outermost hit of each so far.
#[derive(Clone, Copy, Default)]
struct Bundle {
    origin: [[f32; LANES]; 3],
    direction: [[f32; LANES]; 3],
    distance: [f32; LANES],
    u: [f32; LANES],
    v: [f32; LANES],
    face: [u32; LANES],
}

impl Bundle {
    const NO_FACE: u32 = u32::MAX;

    #[inline(always)]
    fn new(rays: &[Ray], reach: f32) -> Self {
        let mut bundle = Self {
            distance: [-reach; LANES],
            face: [Self::NO_FACE; LANES],
            ..Self::default()
        };
        for (lane, ray) in rays.iter().enumerate() {
            for axis in 0..3 {
                bundle.origin[axis][lane] = ray.origin[axis];
                bundle.direction[axis][lane] = ray.direction[axis];
            }
        }
        bundle
    }

    #[inline(always)]
    fn meet(&mut self, plane: &Plane, face: u32, reach: f32) {
        let mut is_better = [0_u32; LANES];
        let mut found = [[0.0; LANES]; 3];
        for lane in 0..LANES {
            let at = |[x, y, z]: &[[f32; LANES]; 3]| Vec3::new(x[lane], y[lane], z[lane]);
            let crossing = plane.cross(at(&self.origin), at(&self.direction));
            let is_outer = (crossing.distance > self.distance[lane]) & (crossing.distance <= reach);
            is_better[lane] = u32::from(crossing.is_hit & is_outer).wrapping_neg();
            found[0][lane] = crossing.distance;
            found[1][lane] = crossing.u;
            found[2][lane] = crossing.v;
        }
        // Masks keep the compiler from making branches of the choice.
        for (lane, mask) in is_better.into_iter().enumerate() {
            let pick = |new: u32, old: u32| (new & mask) | (old & !mask);
            let pick_float =
                |new: f32, old: f32| f32::from_bits(pick(new.to_bits(), old.to_bits()));
            self.distance[lane] = pick_float(found[0][lane], self.distance[lane]);
            self.u[lane] = pick_float(found[1][lane], self.u[lane]);
            self.v[lane] = pick_float(found[2][lane], self.v[lane]);
            self.face[lane] = pick(face, self.face[lane]);
        }
    }
}

/// All the triangles of a model, in a hierarchy of boxes.
pub(super) struct HighModel<'a> {
    faces: Vec<Face<'a>>,
    hierarchy: Bvh2,
    pub bounds: Aabb,
}

impl<'a> HighModel<'a> {
    /// The model must have an extent along each of `axes`, which are among `XYZ`.
    pub fn new(model: &'a Model, axes: &str) -> Result<Self, BakeError> {
        let bounds = model.bounds();
        for (axis, half) in "XYZ".chars().zip(bounds.half_size().to_array()) {
            if half <= 0.0 && axes.contains(axis) {
                return Err(BakeError::Flat(axis));
            }
        }
        if bounds.max.max(-bounds.min).max_element() > FARTHEST {
            return Err(BakeError::TooFar);
        }
        let mut faces = Vec::with_capacity(model.triangle_count());
        let mut boxes = Vec::with_capacity(model.triangle_count());
        for surface in &model.surfaces {
            for triangle in surface.mesh.triangles() {
                let corners = triangle.map(|index| &surface.mesh.vertices()[index as usize]);
                let points = corners.map(|corner| corner.position.into());
                boxes.push(obvhs::aabb::Aabb::from_points(&points));
                faces.push(Face { corners });
            }
        }
        let mut corners = faces.iter().flat_map(|face| face.corners);
        if corners.all(|corner| corner.normal == Vec3::ZERO) {
            return Err(BakeError::NoNormals);
        }
        let hierarchy = PlocBuilder::with_capacity(boxes.len()).build(
            PlocSearchDistance::Minimum,
            &boxes,
            (0..boxes.len() as u32).collect(),
            SortPrecision::U64,
            0,
        );
        Ok(Self {
            faces,
            hierarchy,
            bounds,
        })
    }

    pub fn longest_side(&self) -> f32 {
        2.0 * self.bounds.half_size().max_element()
    }

    pub fn tracer(&'a self) -> Tracer<'a> {
        Tracer {
            model: self,
            unvisited: Vec::new(),
            in_beam: Vec::new(),
            bundles: Vec::new(),
            hits: Vec::new(),
        }
    }
}

/// One thread's working memory.
pub(super) struct Tracer<'a> {
    model: &'a HighModel<'a>,
    unvisited: Vec<u32>,
    in_beam: Vec<u32>,
    bundles: Vec<Bundle>,
    hits: Vec<Option<Hit<'a>>>,
}

impl<'a> Tracer<'a> {
    /// A reach that takes in all of the model from each of these rays.
    fn whole_reach(&self, rays: &[Ray]) -> f32 {
        let center = Vec3A::from(self.model.bounds.center());
        let distances = rays.iter().map(|ray| ray.origin.distance(center));
        distances.fold(0.0, f32::max) + self.model.longest_side()
    }

    /// Lists the faces that these rays may meet. Returns false if they are too many for one beam.
    fn gather(&mut self, rays: &[Ray], reach: f32) -> bool {
        use obvhs::aabb::Aabb;
        /// It covers rounding, as a share of the coordinates.
        const BOX_SLOP: f32 = 1e-5;

        let mut origins = Aabb::empty();
        let mut directions = Aabb::empty();
        for ray in rays {
            origins.extend(ray.origin);
            directions.extend(ray.direction);
        }
        // No ray strays further than this from the middle one.
        let spread = (origins.diagonal() + reach * directions.diagonal()) / 2.0;
        let margin = spread + BOX_SLOP * (origins.center().abs() + reach);
        let start = origins.center() - reach * directions.center();
        self.in_beam.clear();
        if !start.is_finite() || self.model.faces.is_empty() {
            return true;
        }
        let middle = obvhs::ray::Ray::new(start, directions.center(), 0.0, 2.0 * reach);

        let hierarchy = &self.model.hierarchy;
        self.unvisited.clear();
        self.unvisited.push(0);
        while let Some(index) = self.unvisited.pop() {
            let node = &hierarchy.nodes[index as usize];
            let widened = Aabb::new(node.aabb().min - margin, node.aabb().max + margin);
            if widened.intersect_ray(&middle) > middle.tmax {
                continue;
            }
            if !node.is_leaf() {
                self.unvisited
                    .extend([node.first_index, node.first_index + 1]);
                continue;
            }
            let faces = &hierarchy.primitive_indices[node.first_index as usize..];
            self.in_beam.extend(&faces[..node.prim_count as usize]);
            if self.in_beam.len() > MOST_IN_BEAM && rays.len() > 1 {
                return false;
            }
        }
        true
    }

    fn trace_beam(&mut self, rays: &[Ray], reach: f32) {
        if !self.gather(rays, reach) {
            let (first, second) = rays.split_at(rays.len() / 2);
            self.trace_beam(first, reach);
            self.trace_beam(second, reach);
            return;
        }
        let faces = &self.model.faces;
        self.bundles.clear();
        let bundles = rays.chunks(LANES).map(|rays| Bundle::new(rays, reach));
        self.bundles.extend(bundles);
        crate::simd::vectorized(
            #[inline(always)]
            || {
                for &face in &self.in_beam {
                    let plane = Plane::of(&faces[face as usize]);
                    for bundle in &mut self.bundles {
                        bundle.meet(&plane, face, reach);
                    }
                }
            },
        );
        self.hits.extend((0..rays.len()).map(|ray| {
            let bundle = &self.bundles[ray / LANES];
            let lane = ray % LANES;
            Some(Hit {
                face: faces.get(bundle.face[lane] as usize)?,
                u: bundle.u[lane],
                v: bundle.v[lane],
            })
        }));
    }

    /// For each ray, the hit furthest along it that is within reach and faces along it.
    pub fn outermost(&mut self, rays: &[Ray], reach: f32) -> &[Option<Hit<'a>>] {
        self.hits.clear();
        if !rays.is_empty() {
            // Going further than the model would only widen the beam.
            let is_long = reach > self.model.longest_side();
            let reach = if is_long {
                reach.min(self.whole_reach(rays))
            } else {
                reach
            };
            self.trace_beam(rays, reach);
        }
        &self.hits
    }

    /// The least reach with which a ray hits, if any does.
    pub fn reach_needed(&mut self, ray: Ray) -> Option<f32> {
        self.gather(&[ray], self.whole_reach(&[ray]));
        let distances = self.in_beam.iter().filter_map(|&face| {
            let plane = Plane::of(&self.model.faces[face as usize]);
            let crossing = plane.cross(ray.origin.into(), ray.direction.into());
            crossing.is_hit.then_some(crossing.distance.abs())
        });
        distances.reduce(f32::min)
    }
}
