//! The planes that map a light's volume onto its images, and the solid that they enclose.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use super::LightShape;
use super::frustum::HEXAHEDRON_FACES;
use crate::dialect::LightingModel;
use crate::mesh::{Aabb, Mesh, Vertex};

/// How far away the engine puts the source of a parallel light (`R_DeriveLightData`).
const PARALLEL_DISTANCE: f32 = 100_000.0;

/// In RBDOOM, a projected light starts no nearer than this, and is no shorter.
const LEAST_NEAR: f32 = 8.0;
const LEAST_FAR: f32 = 16.0;

/// A light's image is read at (S / Q, T / Q), and its falloff image at F.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LightPlanes {
    pub s: Vec4,
    pub t: Vec4,
    pub q: Vec4,
    pub falloff: Vec4,
}

impl LightPlanes {
    /// In the light's own space.
    fn of(shape: LightShape, model: LightingModel) -> Self {
        match shape {
            LightShape::Point { radius, .. } => Self {
                s: Vec4::new(0.5 / radius.x, 0.0, 0.0, 0.5),
                t: Vec4::new(0.0, 0.5 / radius.y, 0.0, 0.5),
                q: Vec4::W,
                falloff: Vec4::new(0.0, 0.0, 0.5 / radius.z, 0.5),
            },
            LightShape::Projected {
                target,
                right,
                up,
                start,
                end,
            } => {
                let looks_at_target = model == LightingModel::RbDoom;
                let normal = if looks_at_target {
                    target
                } else {
                    up.cross(right)
                }
                .normalize_or_zero();
                let forward = if normal.dot(target) < 0.0 {
                    -normal
                } else {
                    normal
                };
                let distance = forward.dot(target);
                let plane_across = |edge: Vec3| {
                    let across = edge * distance / (2.0 * edge.length_squared());
                    (across + (0.5 - across.dot(target) / distance) * forward).extend(0.0)
                };
                let falloff = if looks_at_target {
                    let near = forward.dot(start).max(LEAST_NEAR);
                    forward.extend(-near) / forward.dot(end).max(LEAST_FAR)
                } else {
                    let along = (end - start) / (end - start).length_squared();
                    along.extend(-along.dot(start))
                };
                Self {
                    s: plane_across(right),
                    t: plane_across(-up),
                    q: forward.extend(0.0),
                    falloff,
                }
            }
        }
    }

    pub fn map(self, change: impl Fn(Vec4) -> Vec4) -> Self {
        Self {
            s: change(self.s),
            t: change(self.t),
            q: change(self.q),
            falloff: change(self.falloff),
        }
    }

    /// The six planes around the volume, each positive inside it: for s, t and the falloff in
    /// turn, where it is 0 and where it is 1.
    pub fn sides(self) -> [Vec4; 6] {
        let Self { s, t, q, falloff } = self;
        [s, q - s, t, q - t, falloff, Vec4::W - falloff]
    }
}

/// A light's volume in the world.
#[derive(Clone, Debug)]
pub(crate) struct LightVolume {
    pub planes: LightPlanes,
    /// Where its rays start.
    pub source: Vec3,
    /// Bits 0, 1 and 2 of an index say whether s, t and the falloff are 1 there.
    pub corners: [Vec3; 8],
    /// `None` for a pyramid whose end does not cut all its edges, which goes on for ever.
    pub bounds: Option<Aabb>,
}

impl LightVolume {
    pub fn new(shape: LightShape, transform: &Mat4, model: LightingModel) -> Self {
        let planes_to_world = transform.inverse().transpose();
        let planes = LightPlanes::of(shape, model).map(|plane| planes_to_world * plane);
        let origin = transform.w_axis.truncate();
        let source = match shape {
            LightShape::Point {
                center,
                parallel: true,
                ..
            } => origin + PARALLEL_DISTANCE * center.normalize_or(Vec3::Z),
            LightShape::Point { center, .. } => transform.transform_point3(center),
            LightShape::Projected { .. } => origin,
        };
        let sides = planes.sides();
        let corners = std::array::from_fn(|index| corner(&sides, index));
        // The corners of an open pyramid's end lie behind its tip, where Q is negative.
        let is_closed = corners.iter().all(|corner| corner.is_finite())
            && corners[4..]
                .iter()
                .all(|corner| planes.q.dot(corner.extend(1.0)) > 0.0);
        Self {
            planes,
            source,
            corners,
            bounds: is_closed.then(|| Aabb::around(corners)),
        }
    }

    /// Its faces, turned inwards.
    pub fn inside_faces(&self) -> Mesh {
        let mut triangles = Vec::new();
        for (face, side) in HEXAHEDRON_FACES.iter().zip(self.planes.sides()) {
            for half in [[face[0], face[1], face[2]], [face[0], face[2], face[3]]] {
                let [a, b, c] = half.map(|index| self.corners[index]);
                let mut triangle = half.map(|index| index as u32);
                let faces_inwards = (c - a).cross(b - a).dot(side.truncate()) >= 0.0;
                if !faces_inwards {
                    triangle.swap(1, 2);
                }
                triangles.push(triangle);
            }
        }
        let vertices = self.corners.map(|corner| Vertex::new(corner, Vec2::ZERO));
        Mesh::prepared(vertices.to_vec(), triangles)
    }
}

/// The point where three of a volume's sides meet.
fn corner(sides: &[Vec4; 6], index: usize) -> Vec3 {
    let [a, b, c]: [Vec4; 3] = std::array::from_fn(|axis| sides[2 * axis + (index >> axis & 1)]);
    let normals = Mat3::from_cols(a.truncate(), b.truncate(), c.truncate()).transpose();
    normals.inverse() * -Vec3::new(a.w, b.w, c.w)
}
