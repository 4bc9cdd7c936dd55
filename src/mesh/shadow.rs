//! Shadow volumes, made from the triangles that face away from a light.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{Vec2, Vec3};

use super::{Aabb, Edge, IndexList, Mesh, Vertex, welded};

/// What a mesh needs to cast shadows from any light.
#[derive(Debug)]
pub(super) struct Caster {
    /// Each vertex twice: with s = 1 to stay, then with s = 0 to go to infinity.
    doubled: Arc<Mesh>,
    /// For each triangle, the triangle across each of its edges.
    neighbours: Vec<[Option<u32>; 3]>,
}

/// One edge of one triangle.
struct TriangleEdge {
    triangle: usize,
    side: usize,
}

/// Edges are matched by the positions of their ends, so a seam in the texture is no gap.
fn find_neighbours(mesh: &Mesh) -> Vec<[Option<u32>; 3]> {
    let first_at_position = welded(&mesh.vertices);
    let mut neighbours = vec![[None; 3]; mesh.triangles.len()];
    let mut unmatched: HashMap<Edge, Vec<TriangleEdge>> = HashMap::default();
    for (triangle, corners) in mesh.triangles.iter().enumerate() {
        let corners = corners.map(|corner| first_at_position[corner as usize]);
        for (side, edge) in Edge::around(corners).into_iter().enumerate() {
            match unmatched.get_mut(&edge.reversed()).and_then(Vec::pop) {
                Some(other) => {
                    neighbours[triangle][side] = Some(other.triangle as u32);
                    neighbours[other.triangle][other.side] = Some(triangle as u32);
                }
                None => {
                    let waiting = unmatched.entry(edge).or_default();
                    waiting.push(TriangleEdge { triangle, side });
                }
            }
        }
    }
    neighbours
}

impl Caster {
    fn new(mesh: &Mesh) -> Self {
        let mut doubled = Vec::with_capacity(2 * mesh.vertices.len());
        for vertex in &mesh.vertices {
            doubled.push(Vertex::new(vertex.position, Vec2::X));
            doubled.push(Vertex::new(vertex.position, Vec2::ZERO));
        }
        Self {
            doubled: Arc::new(Mesh::prepared(doubled, Vec::new())),
            neighbours: find_neighbours(mesh),
        }
    }
}

/// The closed volume that a mesh shades from one light.
#[derive(Clone, Debug)]
pub(crate) struct ShadowVolume {
    /// A vertex with s = 1 stays where it is, and one with s = 0 goes to infinity.
    pub vertices: Arc<Mesh>,
    pub triangles: Arc<IndexList>,
    /// The box around the triangles that cast it.
    pub bounds: Aabb,
}

impl Mesh {
    /// The volume that a light at `source` casts, unless every triangle faces the light. Triangles
    /// for which `may_cast` is false are left out.
    pub(crate) fn shadow_volume(
        &self,
        source: Vec3,
        may_cast: impl Fn([u32; 3]) -> bool,
    ) -> Option<ShadowVolume> {
        let triangles = self.triangles.iter().zip(self.planes());
        let casts: Vec<bool> = triangles
            .map(|(&triangle, plane)| plane.dot(source.extend(1.0)) < 0.0 && may_cast(triangle))
            .collect();
        if !casts.contains(&true) {
            return None;
        }
        let casting = self
            .triangles
            .iter()
            .zip(&casts)
            .filter(|(_, casts)| **casts);
        let bounds = Aabb::around(casting.flat_map(|(&triangle, _)| self.corners(triangle)));

        let caster = self.caster.get_or_init(|| Caster::new(self));
        let mut indices = Vec::new();
        for (index, triangle) in self.triangles.iter().enumerate() {
            if !casts[index] {
                continue;
            }
            // A vertex stays at twice its index, and its far copy follows it.
            let [a, b, c] = triangle.map(|corner| 2 * corner);
            indices.extend([c, b, a]);
            indices.extend([a + 1, b + 1, c + 1]);
            let edges = Edge::around([a, b, c]);
            for (Edge { from, to }, neighbour) in edges.into_iter().zip(caster.neighbours[index]) {
                let is_silhouette = neighbour.is_none_or(|other| !casts[other as usize]);
                if is_silhouette {
                    indices.extend([from, to, to + 1]);
                    indices.extend([from, to + 1, from + 1]);
                }
            }
        }
        Some(ShadowVolume {
            vertices: Arc::clone(&caster.doubled),
            triangles: Arc::new(IndexList::new(indices)),
            bounds,
        })
    }
}
