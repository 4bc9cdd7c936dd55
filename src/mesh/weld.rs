//! Joins points and corners that are nearly the same, as the engine does when it loads an ASE or
//! LWO model.

use smallvec::SmallVec;

use super::{Mesh, ModelError, Normals, Vertex};

/// The engine's `r_slopVertex`: positions this close on every axis are one.
const POSITION_SLOP: f32 = 0.01;
/// Its `r_slopTexCoord`: the same for texture coordinates.
const COORDINATE_SLOP: f32 = 0.001;
/// One less its `r_slopNormal`: normals with a larger dot product are one.
const SAME_NORMAL: f32 = 0.98;
/// How many vertices at one point are compared. It bounds the work on a degenerate file.
const MOST_COMPARED: usize = 64;

/// What is done to a file's triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Preparation {
    /// They are welded, and get tangents.
    #[default]
    ForDrawing,
    /// Nothing is welded or derived, as `renderbump` has its high model.
    AsStored,
}

impl Preparation {
    /// The positions that a file's points get.
    pub(super) fn positions(self, points: &[glam::Vec3]) -> Vec<glam::Vec3> {
        match self {
            Self::ForDrawing => positions(points),
            Self::AsStored => points.to_vec(),
        }
    }
}

/// The points met so far that are not near an earlier one, on a grid.
struct NearPoints<const N: usize> {
    slop: f32,
    cells: foldhash::HashMap<[i32; N], SmallVec<[[f32; N]; 1]>>,
}

impl<const N: usize> NearPoints<N> {
    fn new(slop: f32) -> Self {
        Self {
            slop,
            cells: foldhash::HashMap::default(),
        }
    }

    /// The cell of a point that is moved by `offset` on every axis.
    fn cell(&self, point: [f32; N], offset: f32) -> [i32; N] {
        /// Cells this much wider than the slop keep most searches within one.
        const CELL_WIDTH: f32 = 4.0;
        point.map(|value| ((value + offset) / (CELL_WIDTH * self.slop)).floor() as i32)
    }

    /// The one or two cells along each axis that may hold a point near this one.
    fn cells_around(&self, point: [f32; N]) -> SmallVec<[[i32; N]; 8]> {
        let low = self.cell(point, -self.slop);
        let high = self.cell(point, self.slop);
        let mut cells = SmallVec::from_elem(low, 1);
        for axis in 0..N {
            if high[axis] == low[axis] {
                continue;
            }
            for index in 0..cells.len() {
                let mut upper: [i32; N] = cells[index];
                upper[axis] = high[axis];
                cells.push(upper);
            }
        }
        cells
    }

    /// An earlier point that is near this one, or else the point itself.
    fn snap(&mut self, point: [f32; N]) -> [f32; N] {
        let is_near =
            |other: &&[f32; N]| (0..N).all(|axis| (other[axis] - point[axis]).abs() <= self.slop);
        for cell in self.cells_around(point) {
            if let Some(points) = self.cells.get(&cell)
                && let Some(&earlier) = points.iter().find(is_near)
            {
                return earlier;
            }
        }
        let cell = self.cells.entry(self.cell(point, 0.0)).or_default();
        if cell.len() < MOST_COMPARED {
            cell.push(point);
        }
        point
    }
}

/// Each position, or an earlier one that is near it.
pub(super) fn positions(points: &[glam::Vec3]) -> Vec<glam::Vec3> {
    let mut near = NearPoints::new(POSITION_SLOP);
    let mut welded = Vec::with_capacity(points.len());
    for point in points {
        welded.push(near.snap(point.to_array()).into());
    }
    welded
}

/// All of a vertex but its normal, as bits.
#[derive(PartialEq, Eq, Hash)]
struct Corner {
    position: [u32; 3],
    st: [u32; 2],
    color: [u8; 4],
}

/// Collects triangles, giving one vertex to corners that are nearly the same.
pub(super) struct MeshBuilder {
    preparation: Preparation,
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    coordinates: NearPoints<2>,
    known: foldhash::HashMap<Corner, SmallVec<[u32; 2]>>,
}

impl Default for MeshBuilder {
    fn default() -> Self {
        Self::new(Preparation::default())
    }
}

impl MeshBuilder {
    pub fn new(preparation: Preparation) -> Self {
        Self {
            preparation,
            vertices: Vec::new(),
            triangles: Vec::new(),
            coordinates: NearPoints::new(COORDINATE_SLOP),
            known: foldhash::HashMap::default(),
        }
    }

    fn vertex(&mut self, mut vertex: Vertex) -> u32 {
        vertex.st = self.coordinates.snap(vertex.st.into()).into();
        let corner = Corner {
            position: vertex.position.to_array().map(f32::to_bits),
            st: vertex.st.to_array().map(f32::to_bits),
            color: vertex.color,
        };
        let alike = self.known.entry(corner).or_default();
        for &index in alike.iter().rev().take(MOST_COMPARED) {
            let normal = self.vertices[index as usize].normal;
            if normal == vertex.normal || normal.dot(vertex.normal) > SAME_NORMAL {
                return index;
            }
        }
        let index = self.vertices.len() as u32;
        alike.push(index);
        self.vertices.push(vertex);
        index
    }

    pub fn triangle(&mut self, corners: [Vertex; 3]) {
        let triangle = match self.preparation {
            Preparation::ForDrawing => corners.map(|corner| self.vertex(corner)),
            Preparation::AsStored => {
                let first = self.vertices.len() as u32;
                self.vertices.extend(corners);
                [first, first + 1, first + 2]
            }
        };
        self.triangles.push(triangle);
    }

    pub fn finish(self, normals: Normals) -> Result<Mesh, ModelError> {
        if self.preparation == Preparation::ForDrawing {
            return Mesh::new(self.vertices, self.triangles, normals);
        }
        super::error::check_finite(&self.vertices)?;
        Ok(Mesh::prepared(self.vertices, self.triangles))
    }
}
