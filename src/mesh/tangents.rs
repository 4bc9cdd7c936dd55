//! Derives normals and tangents as the engine does.

use glam::Vec3;

use super::{Mesh, Normals, Vertex, welded};

struct Face {
    normal: Vec3,
    /// Twice the triangle's area.
    size: f32,
    tangent: Vec3,
    bitangent: Vec3,
    /// The signed area in texture space; negative where the image is mirrored.
    area: f32,
}

fn face(vertices: &[Vertex], triangle: [u32; 3]) -> Face {
    let [a, b, c] = triangle.map(|index| vertices[index as usize]);
    let (e1, e2, d1, d2) = (
        b.position - a.position,
        c.position - a.position,
        b.st - a.st,
        c.st - a.st,
    );
    let area = d1.perp_dot(d2);
    let sign = if area < 0.0 { -1.0 } else { 1.0 };
    Face {
        normal: e2.cross(e1).normalize_or_zero(),
        size: e2.cross(e1).length(),
        tangent: sign * (d2.y * e1 - d1.y * e2).normalize_or_zero(),
        bitangent: sign * (d1.x * e2 - d2.x * e1).normalize_or_zero(),
        area,
    }
}

/// Gives mirrored triangles their own copy of each vertex that unmirrored ones use too. Returns each vertex's copy.
fn split_mirrored(
    vertices: &mut Vec<Vertex>,
    triangles: &mut [[u32; 3]],
    faces: &[Face],
) -> Vec<Option<u32>> {
    let mut unmirrored = vec![false; vertices.len()];
    for (triangle, _) in triangles
        .iter()
        .zip(faces)
        .filter(|(_, face)| face.area >= 0.0)
    {
        triangle
            .iter()
            .for_each(|&index| unmirrored[index as usize] = true);
    }
    let mut copies = vec![None; vertices.len()];
    for (triangle, _) in triangles
        .iter_mut()
        .zip(faces)
        .filter(|(_, face)| face.area < 0.0)
    {
        for index in triangle
            .iter_mut()
            .filter(|index| unmirrored[**index as usize])
        {
            *index = *copies[*index as usize].get_or_insert_with(|| {
                vertices.push(vertices[*index as usize]);
                vertices.len() as u32 - 1
            });
        }
    }
    copies
}

/// The vertices that triangles use, in the order of their first use.
fn by_first_use(count: usize, triangles: &[[u32; 3]]) -> Vec<u32> {
    let mut is_new = vec![true; count];
    let corners = triangles.as_flattened().iter().copied();
    corners
        .filter(|&index| std::mem::take(&mut is_new[index as usize]))
        .collect()
}

/// Shares normals among vertices at one position, as the engine's `R_DeriveTangents` does: each later one adds the
/// first one's sum to its own, and the first then takes the last one's. That is the whole sum only for two.
fn share_normals(vertices: &[Vertex], order: &[u32], sums: &mut [Sums]) {
    let place = welded(vertices);
    let mut first_at = vec![None; vertices.len()];
    let mut pairs = Vec::new();
    for index in order.iter().map(|&index| index as usize) {
        let first = *first_at[place[index] as usize].get_or_insert(index);
        if first != index {
            sums[index].normal += sums[first].normal;
            pairs.push((first, index));
        }
    }
    for (first, later) in pairs {
        sums[first].normal = sums[later].normal;
    }
}

/// What a vertex's triangles add up to.
#[derive(Clone, Copy, Default)]
struct Sums {
    normal: Vec3,
    tangent: Vec3,
    bitangent: Vec3,
}

pub(super) fn derive(vertices: &mut Vec<Vertex>, triangles: &mut [[u32; 3]], normals: Normals) {
    let faces: Vec<_> = triangles
        .iter()
        .map(|&triangle| face(vertices, triangle))
        .collect();
    let mut order = by_first_use(vertices.len(), triangles);
    let copies = split_mirrored(vertices, triangles, &faces);
    let mut sums = vec![Sums::default(); vertices.len()];
    for (triangle, face) in triangles.iter().zip(&faces) {
        for &index in triangle {
            let sum = &mut sums[index as usize];
            sum.normal += face.normal;
            if face.area != 0.0 {
                sum.tangent += face.tangent;
                sum.bitangent += face.bitangent;
            }
        }
    }
    if normals == Normals::Derived {
        let copied: Vec<_> = order
            .iter()
            .filter_map(|&index| copies[index as usize])
            .collect();
        order.extend(copied);
        share_normals(vertices, &order, &mut sums);
    }
    for (vertex, sum) in vertices.iter_mut().zip(sums) {
        let normal = if normals == Normals::Given {
            vertex.normal
        } else {
            sum.normal
        };
        vertex.normal = normal.normalize_or_zero();
        vertex.tangent = sum
            .tangent
            .reject_from_normalized(vertex.normal)
            .normalize_or_zero();
        vertex.bitangent = sum
            .bitangent
            .reject_from_normalized(vertex.normal)
            .normalize_or_zero();
    }
}

/// Each vertex takes the frame of its largest triangle.
pub(super) fn unsmoothed(mesh: &Mesh) -> Mesh {
    let mut vertices = mesh.vertices.clone();
    let mut largest = vec![-1.0; vertices.len()];
    for &triangle in &mesh.triangles {
        let Face {
            normal,
            size,
            tangent,
            area,
            ..
        } = face(&mesh.vertices, triangle);
        let bitangent = tangent.cross(normal) * if area < 0.0 { -1.0 } else { 1.0 };
        for index in triangle.map(|index| index as usize) {
            if size >= largest[index] {
                largest[index] = size;
                vertices[index] = Vertex {
                    normal,
                    tangent,
                    bitangent,
                    ..vertices[index]
                };
            }
        }
    }
    Mesh::prepared(vertices, mesh.triangles.clone())
}
