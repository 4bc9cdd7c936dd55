//! Deforms: geometry that is made anew for each view, in object space.

use glam::{Vec2, Vec3};

use super::{Aabb, Mesh, Vertex, edges};
use crate::expr::Registers;
use crate::material::{Deform, DeformKind};

/// The camera in object space.
#[derive(Clone, Copy)]
pub(crate) struct Viewer {
    pub eye: Vec3,
    pub right: Vec3,
    pub up: Vec3,
}

/// The deformed mesh, or why the engine leaves it as it is. Kinds that idmtr does not draw give `Ok(None)`.
pub(crate) fn deform(
    mesh: &Mesh,
    deform: &Deform,
    registers: &Registers,
    viewer: Viewer,
) -> Result<Option<Mesh>, &'static str> {
    let [first, second, third] = [0, 1, 2].map(|index| {
        deform
            .args
            .get(index)
            .map_or(0.0, |&value| registers.get(value))
    });
    let are_quads =
        mesh.vertices.len().is_multiple_of(4) && mesh.triangles.len() == mesh.vertices.len() / 2;
    Ok(Some(match (deform.kind, &deform.table) {
        (DeformKind::Sprite | DeformKind::RectSprite | DeformKind::Tube, _) if !are_quads => {
            return Err("needs a mesh of separate quads");
        }
        (DeformKind::Flare, _) if !are_quads || mesh.vertices.len() != 4 => {
            return Err("needs a mesh of one quad");
        }
        (DeformKind::Expand, _) => mesh.map(|vertex| Vertex {
            position: vertex.position + first * vertex.normal,
            ..vertex
        }),
        (DeformKind::Move, _) => mesh.map(|vertex| Vertex {
            position: vertex.position + first * Vec3::X,
            ..vertex
        }),
        (DeformKind::Turbulent, Some(table)) => mesh.map(|vertex| {
            let phase = 2.0 * second + third * vertex.position.dot(Vec3::new(0.003, 0.007, 0.011));
            Vertex {
                st: vertex.st + first * Vec2::new(table.lookup(phase), table.lookup(phase + 0.5)),
                ..vertex
            }
        }),
        (DeformKind::Sprite | DeformKind::RectSprite, _) => {
            sprite(mesh, viewer, deform.kind == DeformKind::Sprite)
        }
        (DeformKind::Tube, _) => tube(mesh, viewer.eye),
        (DeformKind::Flare, _) => flare(mesh, viewer.eye, first),
        (DeformKind::EyeBall, _) => eye_ball(mesh).ok_or(
            "needs a small mesh of three separate parts: an eye, its centre and its target",
        )?,
        _ => return Ok(None),
    }))
}

fn sprite(mesh: &Mesh, viewer: Viewer, is_square: bool) -> Mesh {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (quad, first) in mesh
        .vertices
        .as_chunks::<4>()
        .0
        .iter()
        .zip((0..).step_by(4))
    {
        let middle = quad.iter().map(|vertex| vertex.position).sum::<Vec3>() / 4.0;
        let reach = |axis: Vec3| {
            quad.iter()
                .map(|vertex| (vertex.position - middle).dot(axis).abs())
                .fold(0.0, f32::max)
        };
        let half = if is_square {
            Vec2::splat(0.707 * quad[0].position.distance(middle))
        } else {
            Vec2::new(reach(quad[0].tangent), reach(quad[0].bitangent))
        };
        vertices.extend(
            quad.iter()
                .zip([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y])
                .map(|(&vertex, st)| {
                    let offset = (2.0 * st - 1.0) * half;
                    Vertex {
                        position: middle + offset.x * viewer.right - offset.y * viewer.up,
                        st,
                        ..vertex
                    }
                }),
        );
        triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }
    Mesh::prepared(vertices, triangles)
}

fn tube(mesh: &Mesh, eye: Vec3) -> Mesh {
    let mut vertices = mesh.vertices.clone();
    let at = |index: u32| mesh.vertices[index as usize].position;
    for pair in mesh.triangles.as_chunks::<2>().0 {
        let mut edges: Vec<_> = pair.iter().copied().flat_map(edges).collect();
        let length = |[from, to]: [u32; 2]| at(from).distance(at(to));
        edges.sort_by(|&a, &b| length(a).total_cmp(&length(b)));
        let middles = [0, 1].map(|end| at(edges[end][0]).midpoint(at(edges[end][1])));
        for ((edge, middle), sign) in edges.into_iter().zip(middles).zip([0.5, -0.5]) {
            let offset = (middles[1] - middles[0])
                .cross(middle - eye)
                .normalize_or_zero()
                * length(edge)
                * sign;
            vertices[edge[0] as usize].position = middle + offset;
            vertices[edge[1] as usize].position = middle - offset;
        }
    }
    Mesh::prepared(vertices, mesh.triangles.clone())
}

/// A quad's corners in clockwise order, from the first index.
fn outline(mesh: &Mesh) -> Option<[Vec3; 4]> {
    let edges: Vec<_> = mesh.triangles.iter().copied().flat_map(edges).collect();
    let next = |&from: &u32| {
        edges
            .iter()
            .find(|edge| edge[0] == from && !edges.contains(&[edge[1], from]))
            .map(|edge| edge[1])
    };
    let corners: Vec<_> = std::iter::successors(Some(edges.first()?[0]), next)
        .take(4)
        .map(|index| mesh.vertices[index as usize].position)
        .collect();
    corners.try_into().ok()
}

fn flare(mesh: &Mesh, eye: Vec3, size: f32) -> Mesh {
    let plane = mesh.planes()[0];
    let height = plane.dot(eye.extend(1.0));
    let Some(corners) = outline(mesh).filter(|_| height > 0.0) else {
        return Mesh::default();
    };
    let facing = (eye - corners.iter().sum::<Vec3>() / 4.0)
        .normalize_or_zero()
        .dot(plane.truncate());
    let grey = (2048.0 * facing) as u8;
    let vertex = |position, s| Vertex {
        color: [grey, grey, grey, 255],
        ..Vertex::new(position, Vec2::new(s, 0.5))
    };
    let mut vertices = corners.map(|corner| vertex(corner, 0.5)).to_vec();
    let mut triangles = vec![[0, 1, 2], [0, 2, 3]];
    let sight = corners.map(|corner| (corner - eye).normalize_or_zero());
    for index in 0..4 {
        let (before, after) = (
            sight[index]
                .cross(sight[(index + 3) % 4])
                .normalize_or_zero(),
            -sight[index]
                .cross(sight[(index + 1) % 4])
                .normalize_or_zero(),
        );
        for direction in [before, (before + after).normalize_or_zero(), after] {
            let point = corners[index] + size * direction;
            let depth = plane.dot(point.extend(1.0));
            vertices.push(vertex(
                if depth < 0.0 {
                    eye + (point - eye) * height / (height - depth)
                } else {
                    point
                },
                0.0,
            ));
        }
        let (this, next) = (index as u32, (index as u32 + 1) % 4);
        let (rim, next_rim) = (4 + 3 * this, 4 + 3 * next);
        triangles.extend([[this, rim, rim + 1], [this, rim + 1, rim + 2]]);
        triangles.extend(if index % 2 == 0 {
            [[this, rim + 2, next_rim], [this, next_rim, next]]
        } else {
            [[next, this, rim + 2], [next, rim + 2, next_rim]]
        });
    }
    Mesh::prepared(vertices, triangles)
}

/// The surface is an eye and two lone triangles: the nearer marks the eye's centre, the farther what it
/// looks at. The image is projected onto the eye along that line, one unit to a tile.
fn eye_ball(mesh: &Mesh) -> Option<Mesh> {
    const MOST_TRIANGLES: usize = 60;
    let mut parts: Vec<Vec<[u32; 3]>> = Vec::new();
    for &triangle in Some(&mesh.triangles).filter(|triangles| triangles.len() <= MOST_TRIANGLES)? {
        let touches = |part: &mut Vec<[u32; 3]>| {
            part.as_flattened()
                .iter()
                .any(|corner| triangle.contains(corner))
        };
        let joined = parts
            .extract_if(.., touches)
            .flatten()
            .chain([triangle])
            .collect();
        parts.push(joined);
    }
    let centre = |part: &[[u32; 3]]| {
        Aabb::around(part.iter().flat_map(|&triangle| mesh.corners(triangle))).center()
    };
    let (mut vertices, mut triangles) = (mesh.vertices.clone(), Vec::new());
    for eye in Some(&parts)
        .filter(|parts| parts.len() == 3)?
        .iter()
        .filter(|part| part.len() > 1)
    {
        let mut others: Vec<_> = parts.iter().filter(|&part| part != eye).collect();
        others.sort_by(|a, b| {
            centre(a)
                .distance(centre(eye))
                .total_cmp(&centre(b).distance(centre(eye)))
        });
        let (origin, [a, b, c]) = (centre(others.first()?), mesh.corners(others.first()?[0]));
        let gaze = (centre(others.get(1)?) - origin).normalize_or_zero();
        let across = (b - a)
            .cross(c - a)
            .reject_from_normalized(gaze)
            .normalize_or_zero();
        for &index in eye.as_flattened() {
            let vertex = &mut vertices[index as usize];
            vertex.st = Vec2::new(
                (vertex.position - origin).dot(across),
                (vertex.position - origin).dot(across.cross(gaze)),
            ) + 0.5;
        }
        triangles.extend(eye);
    }
    Some(Mesh::prepared(vertices, triangles))
}
