//! The shapes that a material can be tried on. All but the pool fit a box of 64 units about the
//! origin.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec2, Vec3};

use super::{Mesh, Normals, Vertex};

words! {
    /// A built-in mesh.
    #[non_exhaustive]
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
        /// A cube whose vertex colours run from white to black, for vertex blends.
        PaintedCube = "painted_cube",
        /// A quad with the proportions of a GUI, 4 to 3.
        Screen = "screen",
        /// A wide, level sheet of many cells a little below the origin, for water and floors.
        Pool = "pool",
    }
}

/// Half the side of the box.
const HALF: f32 = 32.0;

/// A place on a surface.
struct Point {
    position: Vec3,
    normal: Vec3,
}

/// The direction from the Z axis that is `turn` of the way round, starting behind.
fn around(turn: f32) -> Vec3 {
    Vec3::new(-(turn * TAU).sin(), (turn * TAU).cos(), 0.0)
}

#[derive(Default)]
struct Patches {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

impl Patches {
    /// Adds a grid of cells, over which the image repeats `tiles` times. `point` takes coordinates
    /// from 0 to 1, which must run right and down as seen from the front.
    fn grid(&mut self, cells: UVec2, tiles: Vec2, point: impl Fn(Vec2) -> Point) {
        /// Positions are rounded to make the two sides of a seam meet exactly, which shadow
        /// volumes need.
        const STEPS_PER_UNIT: f32 = 256.0;
        for y in 0..=cells.y {
            for x in 0..=cells.x {
                let at = UVec2::new(x, y).as_vec2() / cells.as_vec2();
                let Point { position, normal } = point(at);
                let position = (position * STEPS_PER_UNIT).round() / STEPS_PER_UNIT;
                let corner = self.vertices.len() as u32;
                self.vertices.push(Vertex {
                    normal,
                    ..Vertex::new(position, at * tiles)
                });
                if x < cells.x && y < cells.y {
                    let below = corner + cells.x + 1;
                    self.triangles.push([corner, corner + 1, below + 1]);
                    self.triangles.push([corner, below + 1, below]);
                }
            }
        }
    }

    /// `right` and `down` reach from the centre to the sides.
    fn rectangle(&mut self, cells: u32, centre: Vec3, right: Vec3, down: Vec3) {
        self.grid(UVec2::splat(cells), Vec2::ONE, |at| Point {
            position: centre + (at.x * 2.0 - 1.0) * right + (at.y * 2.0 - 1.0) * down,
            normal: down.cross(right).normalize(),
        });
    }

    /// Each face lies `distance` along its normal, so a negative one makes them face inwards.
    fn cube(&mut self, cells: u32, distance: f32) {
        let walls = [Vec3::NEG_Y, Vec3::X, Vec3::Y, Vec3::NEG_X];
        for normal in walls.into_iter().chain([Vec3::Z, Vec3::NEG_Z]) {
            let down = if normal.z == 0.0 {
                Vec3::NEG_Z
            } else {
                Vec3::NEG_Y * normal.z
            };
            self.rectangle(
                cells,
                normal * distance,
                normal.cross(down) * HALF,
                down * HALF,
            );
        }
    }

    /// Paints the vertices white above and black below, with a wavy slope between.
    fn paint(&mut self) {
        for vertex in &mut self.vertices {
            let at = vertex.position / HALF;
            let wave = 0.25 * (4.0 * at.x).sin() + 0.2 * (5.0 * at.y).cos();
            let height = at.z - 0.5 * at.x + wave;
            let grey = ((0.5 + 1.2 * height) * 255.0) as u8;
            vertex.color = [grey, grey, grey, u8::MAX];
        }
    }

    fn pool(&mut self) {
        const SIDE: f32 = 20.0 * HALF;
        const LEVEL: f32 = -18.0;
        self.grid(UVec2::splat(48), Vec2::splat(5.0), |at| Point {
            position: Vec3::new((at.x - 0.5) * SIDE, (0.5 - at.y) * SIDE, LEVEL),
            normal: Vec3::Z,
        });
    }

    fn sphere(&mut self) {
        self.grid(UVec2::new(64, 32), Vec2::new(2.0, 1.0), |at| {
            let normal = around(at.x) * (at.y * PI).sin() + Vec3::Z * (at.y * PI).cos();
            let position = normal * HALF;
            Point { position, normal }
        });
    }

    fn torus(&mut self) {
        const TUBE_RADIUS: f32 = 10.0;
        const RING_RADIUS: f32 = HALF - TUBE_RADIUS;
        self.grid(UVec2::new(64, 24), Vec2::new(3.0, 1.0), |at| {
            let normal = -around(at.x) * (at.y * TAU).cos() + Vec3::Z * (at.y * TAU).sin();
            let position = around(at.x) * RING_RADIUS + normal * TUBE_RADIUS;
            Point { position, normal }
        });
    }

    fn cylinder(&mut self) {
        const RADIUS: f32 = 22.0;
        const CELLS: UVec2 = UVec2::new(48, 1);
        self.grid(CELLS, Vec2::new(2.0, 1.0), |at| Point {
            position: around(at.x) * RADIUS + Vec3::Z * HALF * (1.0 - 2.0 * at.y),
            normal: around(at.x),
        });
        let first_of_caps = self.vertices.len();
        self.grid(CELLS, Vec2::ONE, |at| Point {
            position: around(at.x) * RADIUS * at.y + Vec3::Z * HALF,
            normal: Vec3::Z,
        });
        self.grid(CELLS, Vec2::ONE, |at| Point {
            position: around(at.x) * RADIUS * (1.0 - at.y) - Vec3::Z * HALF,
            normal: Vec3::NEG_Z,
        });
        // The image lies flat on each cap.
        for vertex in &mut self.vertices[first_of_caps..] {
            let seen_from_outside = vertex.position.truncate() * Vec2::new(1.0, -vertex.normal.z);
            vertex.st = seen_from_outside / (2.0 * HALF) + 0.5;
        }
    }
}

impl Shape {
    /// The shape's mesh.
    pub fn mesh(self) -> Arc<Mesh> {
        static MESHES: [OnceLock<Arc<Mesh>>; Shape::ALL.len()] =
            [const { OnceLock::new() }; Shape::ALL.len()];
        Arc::clone(MESHES[self as usize].get_or_init(|| Arc::new(self.build())))
    }

    fn build(self) -> Mesh {
        const GRID_CELLS: u32 = 32;
        const PAINTED_CELLS: u32 = 16;
        let right = Vec3::X * HALF;
        let down = Vec3::NEG_Z * HALF;
        let mut patches = Patches::default();
        match self {
            Self::Screen => patches.rectangle(1, Vec3::ZERO, right, 0.75 * down),
            Self::Quad => patches.rectangle(1, Vec3::ZERO, right, down),
            Self::Grid => patches.rectangle(GRID_CELLS, Vec3::ZERO, right, down),
            Self::Strip => patches.rectangle(1, Vec3::ZERO, right / 4.0, down),
            Self::Cube => patches.cube(1, HALF),
            Self::Room => patches.cube(1, -HALF),
            Self::PaintedCube => {
                patches.cube(PAINTED_CELLS, HALF);
                patches.paint();
            }
            Self::Pool => patches.pool(),
            Self::Sphere => patches.sphere(),
            Self::Torus => patches.torus(),
            Self::Cylinder => patches.cylinder(),
        }
        // The patches are small, finite and in range, so this does not fail.
        Mesh::new(patches.vertices, patches.triangles, Normals::Given).unwrap_or_default()
    }
}
