//! A light, and the planes that map its volume onto its images.

use std::borrow::Borrow;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use crate::expr::{DEFAULT_PARMS, Parms};
use crate::library::LoadedLight;
use crate::mesh::{Mesh, Vertex};

/// The volume that a light fills, in its own space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightShape {
    /// A box about the origin.
    Point {
        /// Half its sizes.
        radius: Vec3,
        /// Where the light comes from; for a parallel light, a direction in the world towards it.
        center: Vec3,
        /// Whether its rays are parallel.
        parallel: bool,
    },
    /// A pyramid with its tip at the origin.
    Projected {
        /// The middle of the image.
        target: Vec3,
        /// From `target` to the image's right edge.
        right: Vec3,
        /// From `target` to the image's top edge.
        up: Vec3,
        /// Where the falloff image begins.
        start: Vec3,
        /// Where the falloff image ends.
        end: Vec3,
    },
}

/// A light in the world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Light {
    /// Its material.
    pub material: LoadedLight,
    /// From its own space to world space.
    pub transform: Mat4,
    /// Its volume.
    pub shape: LightShape,
    /// Its `parm0` to `parm11`; the first three are its colour.
    pub parms: Parms,
    /// Whether it may cast shadows.
    pub shadows: bool,
}

impl Light {
    /// A white point light that casts shadows.
    pub fn point(material: impl Borrow<LoadedLight>, position: Vec3, radius: f32) -> Self {
        let shape = LightShape::Point {
            radius: Vec3::splat(radius),
            center: Vec3::ZERO,
            parallel: false,
        };
        Self {
            material: material.borrow().clone(),
            transform: Mat4::from_translation(position),
            shape,
            parms: DEFAULT_PARMS,
            shadows: true,
        }
    }

    /// Where its rays start, in the world.
    pub(super) fn source(&self) -> Vec3 {
        match self.shape {
            LightShape::Point {
                center,
                parallel: true,
                ..
            } => self.transform.w_axis.truncate() + 100_000.0 * center.normalize_or(Vec3::Z),
            LightShape::Point { center, .. } => self.transform.transform_point3(center),
            LightShape::Projected { .. } => self.transform.w_axis.truncate(),
        }
    }

    /// The planes S, T, Q and F in the world. The light's image is read at (S/Q, T/Q), and its falloff at F.
    pub(super) fn planes(&self) -> [Vec4; 4] {
        let own = match self.shape {
            LightShape::Point { radius, .. } => {
                let [s, t, f] = Vec3::AXES.map(|axis| (axis * 0.5 / radius.dot(axis)).extend(0.5));
                [s, t, Vec4::W, f]
            }
            LightShape::Projected {
                target,
                right,
                up,
                start,
                end,
            } => {
                let forward = up.cross(right).normalize_or_zero();
                let forward = if forward.dot(target) < 0.0 {
                    -forward
                } else {
                    forward
                };
                let distance = forward.dot(target);
                let [s, t] = [right, -up].map(|edge| {
                    let across = edge * distance / (2.0 * edge.length_squared());
                    (across + (0.5 - across.dot(target) / distance) * forward).extend(0.0)
                });
                let along = (end - start) / (end - start).length_squared();
                [s, t, forward.extend(0.0), along.extend(-along.dot(start))]
            }
        };
        let to_world = self.transform.inverse().transpose();
        own.map(|plane| to_world * plane)
    }
}

/// The six planes around a volume, each positive inside it.
pub(super) fn sides([s, t, q, f]: [Vec4; 4]) -> [Vec4; 6] {
    [s, q - s, t, q - t, f, Vec4::W - f]
}

/// The faces of a volume, turned inwards.
pub(super) fn inside_faces(planes: [Vec4; 4]) -> Mesh {
    let sides = sides(planes);
    let corner = |index: usize| {
        let meeting = [0, 1, 2].map(|axis| sides[2 * axis + (index >> axis & 1)]);
        let [a, b, c] = meeting.map(Vec4::truncate);
        Vertex::new(
            Mat3::from_cols(a, b, c).transpose().inverse()
                * -Vec3::from(meeting.map(|plane| plane.w)),
            Vec2::ZERO,
        )
    };
    let vertices: Vec<_> = (0..8).map(corner).collect();
    let face = |(side, plane): (usize, &Vec4)| {
        let (axis, first) = (side / 2, (side as u32 % 2) << (side / 2));
        let (across, up) = (1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3));
        [
            [first, first + across, first + across + up],
            [first, first + across + up, first + up],
        ]
        .map(|[a, b, c]| {
            let [p, q, r] = [a, b, c].map(|index| vertices[index as usize].position);
            if (r - p).cross(q - p).dot(plane.truncate()) >= 0.0 {
                [a, b, c]
            } else {
                [a, c, b]
            }
        })
    };
    let triangles = sides.iter().enumerate().flat_map(face).collect();
    Mesh::prepared(vertices, triangles)
}
