//! Shadow volumes, made from the triangles that face away from a light.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Mesh, Vertex, edges, welded};

/// What a mesh needs to cast shadows from any light.
#[derive(Debug)]
pub(super) struct Caster {
    /// Each vertex twice: with s = 1 to stay, then with s = 0 to go to infinity.
    doubled: Arc<Mesh>,
    /// The triangle across each edge, by position.
    neighbours: Vec<[Option<u32>; 3]>,
}

impl Caster {
    fn new(mesh: &Mesh) -> Self {
        let place = welded(&mesh.vertices);
        let mut neighbours = vec![[None; 3]; mesh.triangles.len()];
        let mut waiting: foldhash::HashMap<[u32; 2], Vec<(u32, usize)>> = Default::default();
        for (index, triangle) in (0..).zip(&mesh.triangles) {
            for (side, [from, to]) in edges(triangle.map(|corner| place[corner as usize]))
                .into_iter()
                .enumerate()
            {
                match waiting.get_mut(&[to, from]).and_then(Vec::pop) {
                    Some((other, other_side)) => {
                        neighbours[index as usize][side] = Some(other);
                        neighbours[other as usize][other_side] = Some(index);
                    }
                    None => waiting.entry([from, to]).or_default().push((index, side)),
                }
            }
        }
        let doubled = mesh
            .vertices
            .iter()
            .flat_map(|vertex| [Vec2::X, Vec2::ZERO].map(|st| Vertex::new(vertex.position, st)));
        Self {
            doubled: Arc::new(Mesh::prepared(doubled.collect(), Vec::new())),
            neighbours,
        }
    }
}

impl Mesh {
    /// Appends the indices of the closed volume that a light at `source` casts, and returns the vertices
    /// that they refer to.
    pub(crate) fn shadow_volume(&self, source: Vec3, indices: &mut Vec<u32>) -> &Arc<Mesh> {
        let (caster, planes) = (self.caster.get_or_init(|| Caster::new(self)), self.planes());
        let faces_away = |triangle: u32| planes[triangle as usize].dot(source.extend(1.0)) < 0.0;
        for (index, triangle) in (0..)
            .zip(&self.triangles)
            .filter(|&(index, _)| faces_away(index))
        {
            let [a, b, c] = triangle.map(|corner| 2 * corner);
            indices.extend([c, b, a, a + 1, b + 1, c + 1]);
            for ([from, to], neighbour) in edges([a, b, c])
                .into_iter()
                .zip(caster.neighbours[index as usize])
            {
                if !neighbour.is_some_and(faces_away) {
                    indices.extend([from, to, to + 1, from, to + 1, from + 1]);
                }
            }
        }
        &caster.doubled
    }
}
