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
    let (e1, e2, d1, d2) = (b.position - a.position, c.position - a.position, b.st - a.st, c.st - a.st);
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

/// Gives mirrored triangles their own copy of each vertex that unmirrored ones use too.
fn split_mirrored(vertices: &mut Vec<Vertex>, triangles: &mut [[u32; 3]], faces: &[Face]) {
    let mut unmirrored = vec![false; vertices.len()];
    for (triangle, _) in triangles.iter().zip(faces).filter(|(_, face)| face.area >= 0.0) {
        triangle.iter().for_each(|&index| unmirrored[index as usize] = true);
    }
    let mut copies = vec![None; vertices.len()];
    for (triangle, _) in triangles.iter_mut().zip(faces).filter(|(_, face)| face.area < 0.0) {
        for index in triangle.iter_mut().filter(|index| unmirrored[**index as usize]) {
            *index = *copies[*index as usize].get_or_insert_with(|| {
                vertices.push(vertices[*index as usize]);
                vertices.len() as u32 - 1
            });
        }
    }
}

pub(super) fn derive(vertices: &mut Vec<Vertex>, triangles: &mut [[u32; 3]], normals: Normals) {
    let faces: Vec<_> = triangles.iter().map(|&triangle| face(vertices, triangle)).collect();
    split_mirrored(vertices, triangles, &faces);
    let place = welded(vertices);
    let mut sums = vec![[Vec3::ZERO; 3]; vertices.len()];
    for (triangle, face) in triangles.iter().zip(&faces) {
        for index in triangle.map(|index| index as usize) {
            sums[place[index] as usize][0] += face.normal;
            if face.area != 0.0 {
                sums[index][1] += face.tangent;
                sums[index][2] += face.bitangent;
            }
        }
    }
    for (index, vertex) in vertices.iter_mut().enumerate() {
        let normal =
            if normals == Normals::Given { vertex.normal } else { sums[place[index] as usize][0] }.normalize_or_zero();
        let [tangent, bitangent] =
            [1, 2].map(|which| sums[index][which].reject_from_normalized(normal).normalize_or_zero());
        *vertex = Vertex { normal, tangent, bitangent, ..*vertex };
    }
}

/// Each vertex takes the frame of its largest triangle.
pub(super) fn unsmoothed(mesh: &Mesh) -> Mesh {
    let mut vertices = mesh.vertices.clone();
    let mut largest = vec![-1.0; vertices.len()];
    for &triangle in &mesh.triangles {
        let Face { normal, size, tangent, area, .. } = face(&mesh.vertices, triangle);
        let bitangent = tangent.cross(normal) * if area < 0.0 { -1.0 } else { 1.0 };
        for index in triangle.map(|index| index as usize) {
            if size >= largest[index] {
                largest[index] = size;
                vertices[index] = Vertex { normal, tangent, bitangent, ..vertices[index] };
            }
        }
    }
    Mesh::prepared(vertices, mesh.triangles.clone())
}
