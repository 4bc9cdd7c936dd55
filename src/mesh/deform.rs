//! Deforms: geometry that is made anew for each view, in object space.

use glam::{Vec2, Vec3, Vec4};

use super::{Aabb, Edge, Mesh, Vertex};
use crate::expr::{Registers, Table};
use crate::material::{Deform, DeformKind};

/// The camera in object space.
#[derive(Clone, Copy)]
pub(crate) struct Viewer {
    pub eye: Vec3,
    pub right: Vec3,
    pub up: Vec3,
}

/// Why the engine leaves a mesh as it is. The message follows the deform's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum UnfitMesh {
    #[error("needs a mesh of separate quads")]
    SeparateQuads,
    #[error("needs a mesh of one quad")]
    OneQuad,
    #[error("needs a small mesh of three separate parts: an eye, its centre and its target")]
    EyeParts,
}

/// The deformed mesh, or `None` for a kind that idmtr does not draw.
pub(crate) fn deform(
    mesh: &Mesh,
    deform: &Deform,
    registers: &Registers,
    viewer: Viewer,
) -> Result<Option<Mesh>, UnfitMesh> {
    let arg = |index: usize| {
        deform
            .args
            .get(index)
            .map_or(0.0, |&value| registers.get(value))
    };
    let deformed = match (deform.kind, &deform.table) {
        (DeformKind::Expand, _) => {
            let distance = arg(0);
            displaced(mesh, |vertex| distance * vertex.normal)
        }
        (DeformKind::Move, _) => {
            let offset = arg(0) * Vec3::X;
            displaced(mesh, |_| offset)
        }
        (DeformKind::Turbulent, Some(table)) => turbulent(mesh, table, arg(0), arg(1), arg(2)),
        (DeformKind::Sprite, _) => sprites(mesh, viewer, square_half_size)?,
        (DeformKind::RectSprite, _) => sprites(mesh, viewer, rectangle_half_size)?,
        (DeformKind::Tube, _) => tubes(mesh, viewer.eye)?,
        (DeformKind::Flare, _) => flare(mesh, viewer.eye, arg(0))?,
        (DeformKind::EyeBall, _) => eye_ball(mesh)?,
        _ => return Ok(None),
    };
    Ok(Some(deformed))
}

/// Matches `R_ExpandDeform` and `R_MoveDeform`.
fn displaced(mesh: &Mesh, offset: impl Fn(&Vertex) -> Vec3) -> Mesh {
    mesh.map(|vertex| Vertex {
        position: vertex.position + offset(&vertex),
        ..vertex
    })
}

/// Matches `R_TurbulentDeform`.
fn turbulent(mesh: &Mesh, table: &Table, range: f32, time: f32, frequency: f32) -> Mesh {
    /// How fast the phase changes along each axis.
    const PHASE_PER_UNIT: Vec3 = Vec3::new(0.003, 0.007, 0.011);
    /// How far the phase of t is ahead of that of s.
    const T_PHASE: f32 = 0.5;
    mesh.map(|vertex| {
        // The engine adds the time twice.
        let phase = 2.0 * time + frequency * vertex.position.dot(PHASE_PER_UNIT);
        let wave = Vec2::new(table.lookup(phase), table.lookup(phase + T_PHASE));
        Vertex {
            st: vertex.st + range * wave,
            ..vertex
        }
    })
}

/// The mesh's vertices in fours, if it has two triangles for each four.
fn quads(mesh: &Mesh) -> Result<&[[Vertex; 4]], UnfitMesh> {
    match mesh.vertices.as_chunks() {
        (quads, []) if mesh.triangles.len() == 2 * quads.len() => Ok(quads),
        _ => Err(UnfitMesh::SeparateQuads),
    }
}

/// A square sprite reaches as far as its quad's first corner.
fn square_half_size(quad: &[Vertex; 4], middle: Vec3) -> Vec2 {
    /// The engine's value for one over the root of 2.
    const SIDE_PER_DIAGONAL: f32 = 0.707;
    Vec2::splat(SIDE_PER_DIAGONAL * quad[0].position.distance(middle))
}

fn rectangle_half_size(quad: &[Vertex; 4], middle: Vec3) -> Vec2 {
    let mut half_size = Vec2::ZERO;
    for vertex in quad {
        let offset = vertex.position - middle;
        half_size.x = half_size.x.max(offset.dot(quad[0].tangent).abs());
        half_size.y = half_size.y.max(offset.dot(quad[0].bitangent).abs());
    }
    half_size
}

/// Turns each quad to face the viewer. Matches `R_AutospriteDeform`.
fn sprites(
    mesh: &Mesh,
    viewer: Viewer,
    half_size: fn(&[Vertex; 4], Vec3) -> Vec2,
) -> Result<Mesh, UnfitMesh> {
    const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let mut vertices = Vec::with_capacity(mesh.vertices.len());
    let mut triangles = Vec::with_capacity(mesh.triangles.len());
    for quad in quads(mesh)? {
        let middle = quad.iter().map(|vertex| vertex.position).sum::<Vec3>() / 4.0;
        let half_size = half_size(quad, middle);
        let first = vertices.len() as u32;
        for (&vertex, st) in quad.iter().zip(CORNERS) {
            let offset = (2.0 * st - 1.0) * half_size;
            vertices.push(Vertex {
                position: middle + offset.x * viewer.right - offset.y * viewer.up,
                st,
                ..vertex
            });
        }
        triangles.push([first, first + 1, first + 2]);
        triangles.push([first, first + 2, first + 3]);
    }
    Ok(Mesh::prepared(vertices, triangles))
}

/// Turns each quad about its long axis to face the viewer. Matches `R_TubeDeform`.
fn tubes(mesh: &Mesh, eye: Vec3) -> Result<Mesh, UnfitMesh> {
    quads(mesh)?;
    let position = |index: u32| mesh.vertices[index as usize].position;
    let length = |edge: Edge| position(edge.from).distance(position(edge.to));
    let middle = |edge: Edge| position(edge.from).midpoint(position(edge.to));
    let mut vertices = mesh.vertices.clone();
    for pair in mesh.triangles.as_chunks::<2>().0 {
        let mut edges = pair.map(Edge::around);
        let edges = edges.as_flattened_mut();
        edges.sort_by(|&a, &b| length(a).total_cmp(&length(b)));
        // The two shortest edges are the ends, and run opposite ways.
        let axis = middle(edges[1]) - middle(edges[0]);
        for (end, share) in [(edges[0], 0.5), (edges[1], -0.5)] {
            let across = axis.cross(middle(end) - eye).normalize_or_zero();
            let offset = across * length(end) * share;
            vertices[end.from as usize].position = middle(end) + offset;
            vertices[end.to as usize].position = middle(end) - offset;
        }
    }
    Ok(Mesh::prepared(vertices, mesh.triangles.clone()))
}

/// A quad's corners in clockwise order, from the first index.
fn outline(mesh: &Mesh) -> Option<[Vec3; 4]> {
    let triangles = mesh.triangles.iter().copied();
    let edges: Vec<_> = triangles.flat_map(Edge::around).collect();
    let is_outer = |edge: &Edge| !edges.contains(&edge.reversed());
    let mut corners = [edges.first()?.from; 4];
    for index in 1..4 {
        let from = corners[index - 1];
        let edge = edges
            .iter()
            .find(|edge| edge.from == from && is_outer(edge))?;
        corners[index] = edge.to;
    }
    Some(corners.map(|index| mesh.vertices[index as usize].position))
}

/// Moves a point that lies behind a plane along the line of sight, onto the plane.
fn kept_in_front(point: Vec3, plane: Vec4, eye: Vec3) -> Vec3 {
    let point_height = plane.dot(point.extend(1.0));
    if point_height < 0.0 {
        let eye_height = plane.dot(eye.extend(1.0));
        return eye + (point - eye) * eye_height / (eye_height - point_height);
    }
    point
}

/// The triangles of a flare: its quad, and a rim of three vertices for each corner.
fn flare_triangles() -> Vec<[u32; 3]> {
    let mut triangles = vec![[0, 1, 2], [0, 2, 3]];
    for corner in 0..4 {
        let next = (corner + 1) % 4;
        let rim = 4 + 3 * corner;
        let next_rim = 4 + 3 * next;
        triangles.push([corner, rim, rim + 1]);
        triangles.push([corner, rim + 1, rim + 2]);
        // The engine cuts the strips beside the quad along alternate diagonals.
        if corner % 2 == 0 {
            triangles.push([corner, rim + 2, next_rim]);
            triangles.push([corner, next_rim, next]);
        } else {
            triangles.push([next, corner, rim + 2]);
            triangles.push([next, rim + 2, next_rim]);
        }
    }
    triangles
}

/// Surrounds a quad with a rim that is `size` wide as the viewer sees it. Matches `R_FlareDeform`.
fn flare(mesh: &Mesh, eye: Vec3, size: f32) -> Result<Mesh, UnfitMesh> {
    /// A flare is at full brightness once the cosine of its angle to the viewer is an eighth.
    const GREY_PER_COSINE: f32 = 8.0 * 256.0;
    /// The quad shows the middle of the image, and the rim its left edge.
    const QUAD_ST: Vec2 = Vec2::new(0.5, 0.5);
    const RIM_ST: Vec2 = Vec2::new(0.0, 0.5);
    if !matches!(quads(mesh), Ok([_])) {
        return Err(UnfitMesh::OneQuad);
    }
    let plane = mesh.planes()[0];
    let is_seen = plane.dot(eye.extend(1.0)) > 0.0;
    let corners = match outline(mesh) {
        Some(corners) if is_seen => corners,
        _ => return Ok(Mesh::default()),
    };

    let middle = corners.iter().sum::<Vec3>() / 4.0;
    let facing = (eye - middle).normalize_or_zero().dot(plane.truncate());
    let grey = (GREY_PER_COSINE * facing) as u8;
    let vertex = |position, st| Vertex {
        color: [grey, grey, grey, 255],
        ..Vertex::new(position, st)
    };
    let mut vertices = corners.map(|corner| vertex(corner, QUAD_ST)).to_vec();
    let sight = corners.map(|corner| (corner - eye).normalize_or_zero());
    for (index, corner) in corners.into_iter().enumerate() {
        // Outwards from the edge that ends at this corner, and from the one that starts there.
        let before = sight[index]
            .cross(sight[(index + 3) % 4])
            .normalize_or_zero();
        let after = -sight[index]
            .cross(sight[(index + 1) % 4])
            .normalize_or_zero();
        for direction in [before, (before + after).normalize_or_zero(), after] {
            let position = kept_in_front(corner + size * direction, plane, eye);
            vertices.push(vertex(position, RIM_ST));
        }
    }
    Ok(Mesh::prepared(vertices, flare_triangles()))
}

/// Triangles that share vertices.
type Island = Vec<[u32; 3]>;

fn islands(triangles: &[[u32; 3]]) -> Vec<Island> {
    let mut islands: Vec<Island> = Vec::new();
    for &triangle in triangles {
        let touches = |island: &mut Island| {
            let mut corners = island.as_flattened().iter();
            corners.any(|corner| triangle.contains(corner))
        };
        let mut joined: Island = islands.extract_if(.., touches).flatten().collect();
        joined.push(triangle);
        islands.push(joined);
    }
    islands
}

/// The surface is an eye and two lone triangles: the nearer marks the eye's centre, the farther
/// what it looks at. The image is projected onto the eye along that line, one unit to a tile.
/// Matches `R_EyeballDeform`.
fn eye_ball(mesh: &Mesh) -> Result<Mesh, UnfitMesh> {
    /// The engine has room for six islands of ten.
    const MOST_TRIANGLES: usize = 60;
    if mesh.triangles.len() > MOST_TRIANGLES {
        return Err(UnfitMesh::EyeParts);
    }
    let Ok([first, second, third]) = <[Island; 3]>::try_from(islands(&mesh.triangles)) else {
        return Err(UnfitMesh::EyeParts);
    };
    let centre = |island: &Island| {
        Aabb::around(island.iter().flat_map(|&triangle| mesh.corners(triangle))).center()
    };

    let mut vertices = mesh.vertices.clone();
    let mut triangles = Vec::new();
    for (eye, mut markers) in [
        (&first, [&second, &third]),
        (&second, [&first, &third]),
        (&third, [&first, &second]),
    ] {
        if eye.len() == 1 {
            continue;
        }
        let distance = |marker: &Island| centre(marker).distance(centre(eye));
        markers.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let [pivot, target] = markers;
        let origin = centre(pivot);
        let gaze = (centre(target) - origin).normalize_or_zero();
        let [a, b, c] = mesh.corners(pivot[0]);
        let pivot_normal = (b - a).cross(c - a);
        let s_axis = pivot_normal
            .reject_from_normalized(gaze)
            .normalize_or_zero();
        let t_axis = s_axis.cross(gaze);
        for &index in eye.as_flattened() {
            let vertex = &mut vertices[index as usize];
            let offset = vertex.position - origin;
            vertex.st = Vec2::new(offset.dot(s_axis), offset.dot(t_axis)) + 0.5;
        }
        triangles.extend(eye);
    }
    Ok(Mesh::prepared(vertices, triangles))
}
