//! The shapes that a material can be tried on. Each fits a box of 64 units about the origin.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3};

use super::{Mesh, Normals, Vertex};

words! {
    /// A built-in mesh.
    pub enum Shape {
        /// A square that faces -Y.
        Quad = "quad",
        Cube = "cube",
        Sphere = "sphere",
        Cylinder = "cylinder",
        Torus = "torus",
        /// A square of many cells that faces -Y, for what moves vertices.
        Grid = "grid",
        /// A tall, narrow quad.
        Strip = "strip",
        /// A cube that faces inwards.
        Room = "room",
    }
}

const HALF: f32 = 32.0;

#[derive(Default)]
struct Patches(Vec<Vertex>, Vec<[u32; 3]>);

impl Patches {
    /// Adds a grid of cells. `point` gives the position and normal for coordinates from 0 to 1, which must run
    /// right and down as seen from the front.
    fn grid(
        &mut self,
        [across, down]: [u32; 2],
        tiles: Vec2,
        point: impl Fn(Vec2) -> (Vec3, Vec3),
    ) {
        let first = self.0.len() as u32;
        for (y, x) in (0..=down).flat_map(|y| (0..=across).map(move |x| (y, x))) {
            let at = Vec2::new(x as f32 / across as f32, y as f32 / down as f32);
            let (position, normal) = point(at);
            // Rounding makes the two sides of a seam meet exactly, which shadow volumes need.
            self.0.push(Vertex {
                normal,
                ..Vertex::new((position * 256.0).round() / 256.0, at * tiles)
            });
            if x < across && y < down {
                let (corner, below) = (
                    first + y * (across + 1) + x,
                    first + (y + 1) * (across + 1) + x,
                );
                self.1
                    .extend([[corner, corner + 1, below + 1], [corner, below + 1, below]]);
            }
        }
    }

    fn square(&mut self, cells: u32, centre: Vec3, right: Vec3, down: Vec3) {
        self.grid([cells; 2], Vec2::ONE, |at| {
            (
                centre + (at.x * 2.0 - 1.0) * right + (at.y * 2.0 - 1.0) * down,
                down.cross(right).normalize(),
            )
        });
    }
}

/// The direction from the Z axis that is `turn` of the way round, starting behind.
fn around(turn: f32) -> Vec3 {
    Vec3::new(-(turn * TAU).sin(), (turn * TAU).cos(), 0.0)
}

impl Shape {
    /// The shape's mesh.
    pub fn mesh(self) -> Arc<Mesh> {
        static MESHES: [OnceLock<Arc<Mesh>>; Shape::ALL.len()] =
            [const { OnceLock::new() }; Shape::ALL.len()];
        Arc::clone(MESHES[self as usize].get_or_init(|| {
            let Patches(vertices, triangles) = self.patches();
            Arc::new(Mesh::new(vertices, triangles, Normals::Given).unwrap_or_default())
        }))
    }

    fn patches(self) -> Patches {
        let mut patches = Patches::default();
        match self {
            Self::Quad => patches.square(1, Vec3::ZERO, Vec3::X * HALF, Vec3::NEG_Z * HALF),
            Self::Grid => patches.square(32, Vec3::ZERO, Vec3::X * HALF, Vec3::NEG_Z * HALF),
            Self::Strip => patches.square(1, Vec3::ZERO, Vec3::X * HALF / 4.0, Vec3::NEG_Z * HALF),
            Self::Cube | Self::Room => {
                let side = if self == Self::Cube { HALF } else { -HALF };
                for normal in [
                    Vec3::NEG_Y,
                    Vec3::X,
                    Vec3::Y,
                    Vec3::NEG_X,
                    Vec3::Z,
                    Vec3::NEG_Z,
                ] {
                    let down = if normal.z == 0.0 {
                        Vec3::NEG_Z
                    } else {
                        Vec3::NEG_Y * normal.z
                    };
                    patches.square(1, normal * side, normal.cross(down) * HALF, down * HALF);
                }
            }
            Self::Sphere => patches.grid([64, 32], Vec2::new(2.0, 1.0), |at| {
                let normal = around(at.x) * (at.y * PI).sin() + Vec3::Z * (at.y * PI).cos();
                (normal * HALF, normal)
            }),
            Self::Torus => patches.grid([64, 24], Vec2::new(3.0, 1.0), |at| {
                let normal = -around(at.x) * (at.y * TAU).cos() + Vec3::Z * (at.y * TAU).sin();
                (around(at.x) * 22.0 + normal * 10.0, normal)
            }),
            Self::Cylinder => {
                const RADIUS: f32 = 22.0;
                patches.grid([48, 1], Vec2::new(2.0, 1.0), |at| {
                    (
                        around(at.x) * RADIUS + Vec3::Z * HALF * (1.0 - 2.0 * at.y),
                        around(at.x),
                    )
                });
                let caps = patches.0.len();
                patches.grid([48, 1], Vec2::ONE, |at| {
                    (around(at.x) * RADIUS * at.y + Vec3::Z * HALF, Vec3::Z)
                });
                patches.grid([48, 1], Vec2::ONE, |at| {
                    (
                        around(at.x) * RADIUS * (1.0 - at.y) - Vec3::Z * HALF,
                        Vec3::NEG_Z,
                    )
                });
                for vertex in &mut patches.0[caps..] {
                    vertex.st = vertex.position.truncate() * Vec2::new(1.0, -vertex.normal.z)
                        / (2.0 * HALF)
                        + 0.5;
                }
            }
        }
        patches
    }
}
