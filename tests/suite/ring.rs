//! A ring with bumps or without, as the files of a bake. The benchmarks use it too.

use std::f32::consts::TAU;
use std::fmt::Write;

use glam::{Vec2, Vec3};

const RADIUS: f32 = 24.0;
const TUBE_RADIUS: f32 = 12.0;
/// Round the ring, and round the tube.
const BUMPS: Vec2 = Vec2::new(12.0, 6.0);

/// It has `4 * sides * sides` triangles, which cover the whole image once.
pub struct Ring {
    /// Of the tube. There are twice as many round the ring.
    pub sides: usize,
    pub bump_height: f32,
}

impl Ring {
    fn position(&self, st: Vec2) -> Vec3 {
        let phase = TAU * BUMPS * st;
        let thickness = TUBE_RADIUS + self.bump_height * phase.x.sin() * phase.y.sin();
        let on_tube = thickness * Vec2::from_angle(TAU * st.y);
        (Vec2::from_angle(TAU * st.x) * (RADIUS + on_tube.x)).extend(on_tube.y)
    }

    fn normal(&self, st: Vec2) -> Vec3 {
        const STEP: f32 = 1e-3;
        let along = |axis: Vec2| self.position(st + STEP * axis) - self.position(st - STEP * axis);
        along(Vec2::X).cross(along(Vec2::Y)).normalize()
    }

    fn row_length(&self) -> usize {
        2 * self.sides + 1
    }

    /// The texture coordinates of each vertex.
    fn coordinates(&self) -> Vec<Vec2> {
        let last = Vec2::new(2.0, 1.0) * self.sides as f32;
        let row = |y| (0..self.row_length()).map(move |x| Vec2::new(x as f32, y as f32) / last);
        (0..=self.sides).flat_map(row).collect()
    }

    /// Counter-clockwise.
    fn triangles(&self) -> Vec<[usize; 3]> {
        let mut triangles = Vec::new();
        for y in 0..self.sides {
            for x in 0..2 * self.sides {
                let first = y * self.row_length() + x;
                let above = first + self.row_length();
                triangles.extend([[first, first + 1, above + 1], [first, above + 1, above]]);
            }
        }
        triangles
    }

    pub fn ase(&self, material: &str) -> String {
        let coordinates = self.coordinates();
        let triangles = self.triangles();
        let words = |Vec3 { x, y, z }| format!("{x:.4}\t{y:.4}\t{z:.4}");
        let [mut points, mut places, mut faces, mut mapped, mut normals] =
            [const { String::new() }; 5];
        for (index, &st) in coordinates.iter().enumerate() {
            let position = words(self.position(st.fract()));
            _ = writeln!(points, "*MESH_VERTEX {index} {position}");
            _ = writeln!(places, "*MESH_TVERT {index} {} {} 0", st.x, st.y);
        }
        for (index, &[a, b, c]) in triangles.iter().enumerate() {
            _ = writeln!(faces, "*MESH_FACE {index}: A: {a} B: {b} C: {c}");
            _ = writeln!(mapped, "*MESH_TFACE {index} {a} {b} {c}");
            let normal = |corner: usize| words(self.normal(coordinates[corner]));
            _ = writeln!(normals, "*MESH_FACENORMAL {index} {}", normal(a));
            for corner in [a, b, c] {
                _ = writeln!(normals, "*MESH_VERTEXNORMAL {corner} {}", normal(corner));
            }
        }
        let vertex_count = coordinates.len();
        let face_count = triangles.len();
        format!(
            "*3DSMAX_ASCIIEXPORT 200
*MATERIAL_LIST {{\n*MATERIAL_COUNT 1
*MATERIAL 0 {{\n*MAP_DIFFUSE {{\n*BITMAP \"//base/{material}\"\n}}\n}}\n}}
*GEOMOBJECT {{\n*MESH {{
*MESH_NUMVERTEX {vertex_count}\n*MESH_NUMFACES {face_count}
*MESH_VERTEX_LIST {{\n{points}}}\n*MESH_FACE_LIST {{\n{faces}}}
*MESH_NUMTVERTEX {vertex_count}\n*MESH_TVERTLIST {{\n{places}}}
*MESH_NUMTVFACES {face_count}\n*MESH_TFACELIST {{\n{mapped}}}
*MESH_NORMALS {{\n{normals}}}
}}\n*MATERIAL_REF 0\n}}\n"
        )
    }

    /// Smooth, and without texture coordinates.
    pub fn lwo(&self) -> Vec<u8> {
        let mut points = Vec::new();
        for st in self.coordinates() {
            let Vec3 { x, y, z } = self.position(st);
            points.extend([x, z, y].into_iter().flat_map(f32::to_be_bytes));
        }
        let mut polygons = b"FACE".to_vec();
        let mut tags = b"SURF".to_vec();
        for (index, [a, b, c]) in self.triangles().into_iter().enumerate() {
            polygons.extend([0, 3]);
            polygons.extend([c, b, a].into_iter().flat_map(lwo_index));
            tags.extend(lwo_index(index));
            tags.extend([0, 0]);
        }
        let surface = [&b"s\0\0\0SMAN\0\x04"[..], &1.5_f32.to_be_bytes()].concat();
        let form = [
            b"LWO2".to_vec(),
            lwo_chunk(b"TAGS", b"s\0"),
            lwo_chunk(b"LAYR", &[0; 18]),
            lwo_chunk(b"PNTS", &points),
            lwo_chunk(b"POLS", &polygons),
            lwo_chunk(b"PTAG", &tags),
            lwo_chunk(b"SURF", &surface),
        ];
        lwo_chunk(b"FORM", &form.concat())
    }
}

fn lwo_chunk(name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [name, &(data.len() as u32).to_be_bytes(), data].concat()
}

fn lwo_index(index: usize) -> Vec<u8> {
    if index < 0xff00 {
        (index as u16).to_be_bytes().to_vec()
    } else {
        (index as u32 | 0xff00_0000).to_be_bytes().to_vec()
    }
}
