//! Derives normals and tangents as the engine does.

use glam::Vec3;

use super::{Mesh, Normals, Vertex, welded};

struct Face {
    normal: Vec3,
    tangent: Vec3,
    bitangent: Vec3,
    /// Twice its area.
    area: f32,
    /// The same in texture space, where it is negative if the image is mirrored.
    texture_area: f32,
}

impl Face {
    fn new(vertices: &[Vertex], triangle: [u32; 3]) -> Self {
        let [a, b, c] = triangle.map(|index| vertices[index as usize]);
        let to_b = b.position - a.position;
        let to_c = c.position - a.position;
        let st_to_b = b.st - a.st;
        let st_to_c = c.st - a.st;
        let texture_area = st_to_b.perp_dot(st_to_c);
        let sign = handedness(texture_area);
        let perpendicular = to_c.cross(to_b);
        Self {
            normal: perpendicular.normalize_or_zero(),
            tangent: sign * (st_to_c.y * to_b - st_to_b.y * to_c).normalize_or_zero(),
            bitangent: sign * (st_to_b.x * to_c - st_to_c.x * to_b).normalize_or_zero(),
            area: perpendicular.length(),
            texture_area,
        }
    }
}

fn handedness(texture_area: f32) -> f32 {
    if texture_area < 0.0 { -1.0 } else { 1.0 }
}

/// Gives mirrored triangles their own copy of each vertex that unmirrored ones use too, as
/// `R_DuplicateMirroredVertexes` does. Returns each vertex's copy.
fn split_mirrored(
    vertices: &mut Vec<Vertex>,
    triangles: &mut [[u32; 3]],
    faces: &[Face],
) -> Vec<Option<u32>> {
    let mut is_used_unmirrored = vec![false; vertices.len()];
    for (triangle, face) in triangles.iter().zip(faces) {
        if face.texture_area >= 0.0 {
            for &index in triangle {
                is_used_unmirrored[index as usize] = true;
            }
        }
    }
    let mut copies = vec![None; vertices.len()];
    for (triangle, face) in triangles.iter_mut().zip(faces) {
        for index in triangle {
            let original = *index as usize;
            if face.texture_area < 0.0 && is_used_unmirrored[original] {
                let next = vertices.len() as u32;
                *index = *copies[original].get_or_insert(next);
                if *index == next {
                    vertices.push(vertices[original]);
                }
            }
        }
    }
    copies
}

/// The vertices that triangles use, in the order of their first use.
fn by_first_use(count: usize, triangles: &[[u32; 3]]) -> Vec<u32> {
    let mut is_used = vec![false; count];
    let mut order = Vec::with_capacity(count);
    for &index in triangles.as_flattened() {
        if !is_used[index as usize] {
            is_used[index as usize] = true;
            order.push(index);
        }
    }
    order
}

/// What a vertex's triangles add up to.
#[derive(Clone, Copy, Default)]
struct Sums {
    normal: Vec3,
    tangent: Vec3,
    bitangent: Vec3,
}

/// Shares normals among vertices at one position, as `R_DeriveTangents` does: each later one adds
/// the first one's sum to its own, and the first then takes the last one's. That is the whole sum
/// only for two.
fn share_normals(vertices: &[Vertex], order: &[u32], sums: &mut [Sums]) {
    let position_of = welded(vertices);
    let mut first_at = vec![None; vertices.len()];
    let mut duplicates = Vec::new();
    for &index in order {
        let index = index as usize;
        let first = *first_at[position_of[index] as usize].get_or_insert(index);
        if first != index {
            sums[index].normal += sums[first].normal;
            duplicates.push((first, index));
        }
    }
    for (first, later) in duplicates {
        sums[first].normal = sums[later].normal;
    }
}

pub(super) fn derive(vertices: &mut Vec<Vertex>, triangles: &mut [[u32; 3]], normals: Normals) {
    let face = |&triangle: &[u32; 3]| Face::new(vertices, triangle);
    let faces: Vec<_> = triangles.iter().map(face).collect();
    let mut order = by_first_use(vertices.len(), triangles);
    let copies = split_mirrored(vertices, triangles, &faces);

    let mut sums = vec![Sums::default(); vertices.len()];
    for (triangle, face) in triangles.iter().zip(&faces) {
        for &index in triangle {
            let sum = &mut sums[index as usize];
            sum.normal += face.normal;
            if face.texture_area != 0.0 {
                sum.tangent += face.tangent;
                sum.bitangent += face.bitangent;
            }
        }
    }
    if normals == Normals::Derived {
        let copy_of = |&index: &u32| copies[index as usize];
        let copied: Vec<_> = order.iter().filter_map(copy_of).collect();
        order.extend(copied);
        share_normals(vertices, &order, &mut sums);
    }

    for (vertex, sum) in vertices.iter_mut().zip(sums) {
        let normal = match normals {
            Normals::Given => vertex.normal.normalize_or_zero(),
            Normals::Derived => sum.normal.normalize_or_zero(),
        };
        let in_plane = |axis: Vec3| axis.reject_from_normalized(normal).normalize_or_zero();
        vertex.normal = normal;
        vertex.tangent = in_plane(sum.tangent);
        vertex.bitangent = in_plane(sum.bitangent);
    }
}

/// Each triangle's tangent is laid into a vertex's plane, and weighted by its angle there. The
/// bitangent is the opposite of the ordinary one, since the engine's triangles run clockwise.
pub(super) fn mikktspace(mesh: &Mesh) -> Mesh {
    let mut sums = vec![Vec3::ZERO; mesh.vertices.len()];
    for &triangle in &mesh.triangles {
        let face = Face::new(&mesh.vertices, triangle);
        if face.texture_area == 0.0 {
            continue;
        }
        let corners = mesh.corners(triangle);
        for (corner, index) in triangle.into_iter().enumerate() {
            let normal = mesh.vertices[index as usize].normal;
            let in_plane = |axis: Vec3| axis.reject_from_normalized(normal).normalize_or_zero();
            let [next, last] =
                [1, 2].map(|step| in_plane(corners[(corner + step) % 3] - corners[corner]));
            sums[index as usize] += in_plane(face.tangent) * next.dot(last).clamp(-1.0, 1.0).acos();
        }
    }
    let mut sums = sums.into_iter();
    mesh.map(|vertex| {
        let tangent = sums.next().unwrap_or_default().normalize_or(vertex.tangent);
        let across = vertex.normal.cross(tangent);
        Vertex {
            tangent,
            bitangent: -across * across.dot(vertex.bitangent).signum(),
            ..vertex
        }
    })
}

/// Each vertex takes the frame of its largest triangle, as in `R_DeriveUnsmoothedTangents`.
pub(super) fn unsmoothed(mesh: &Mesh) -> Mesh {
    let mut vertices = mesh.vertices.clone();
    let mut largest_area = vec![0.0; vertices.len()];
    for &triangle in &mesh.triangles {
        let face = Face::new(&mesh.vertices, triangle);
        let bitangent = face.tangent.cross(face.normal) * handedness(face.texture_area);
        for index in triangle {
            let index = index as usize;
            if face.area >= largest_area[index] {
                largest_area[index] = face.area;
                vertices[index].normal = face.normal;
                vertices[index].tangent = face.tangent;
                vertices[index].bitangent = bitangent;
            }
        }
    }
    Mesh::prepared(vertices, mesh.triangles.clone())
}
