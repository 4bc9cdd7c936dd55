//! Marks that are projected on a mesh: decals, which are cut to a volume, and overlays.

use glam::{Mat4, Vec2, Vec3, Vec4};
use smallvec::SmallVec;

use super::{Mesh, Normals, PlaneSide, Vertex};

/// A corner this near to a plane counts as lying in it, and causes no cut.
const ON_PLANE: f32 = 0.1;
/// A triangle whose normal points along the projection by more than this faces away from it.
const FACES_AWAY: f32 = 0.1;
/// A corner with less weight than this gets none.
const LEAST_WEIGHT: f32 = 0.01;

/// Where a mark is made, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projection {
    /// Its middle.
    pub position: Vec3,
    /// Points into the surface.
    pub direction: Vec3,
    /// The side of its square.
    pub size: f32,
    /// Its turn about the direction, in degrees.
    pub angle: f32,
    /// How far a decal reaches along the direction. An overlay goes right through.
    pub depth: f32,
    /// Whether a decal's volume is a box. If not, it is a pyramid with its tip at the position.
    pub parallel: bool,
}

/// The planes of a projection in object space. `x` and `y` run from -½ to ½ across its square.
struct Axes {
    x: Vec4,
    y: Vec4,
    z: Vec4,
}

/// A decal's triangles on one mesh.
pub(crate) struct DecalMesh {
    pub mesh: Mesh,
    /// For each vertex, how little it has faded with depth.
    pub weights: Vec<f32>,
}

type Polygon = SmallVec<[Vertex; 12]>;

/// The parts of a convex polygon in front of a plane and behind it. Either may be empty.
fn split(polygon: Polygon, plane: Vec4) -> (Polygon, Polygon) {
    let plane = plane / plane.truncate().length();
    let distance = |vertex: &Vertex| {
        let distance = plane.dot(vertex.position.extend(1.0));
        if distance.abs() > ON_PLANE {
            distance
        } else {
            0.0
        }
    };
    if polygon.iter().all(|vertex| distance(vertex) >= 0.0) {
        return (polygon, Polygon::new());
    }
    if polygon.iter().all(|vertex| distance(vertex) <= 0.0) {
        return (Polygon::new(), polygon);
    }

    let mut front = Polygon::new();
    let mut back = Polygon::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let here = distance(from);
        let there = distance(to);
        if here >= 0.0 {
            front.push(*from);
        }
        if here <= 0.0 {
            back.push(*from);
        }
        if here * there < 0.0 {
            let share = here / (here - there);
            let position = from.position.lerp(to.position, share);
            let crossing = Vertex::new(position, from.st.lerp(to.st, share));
            front.push(crossing);
            back.push(crossing);
        }
    }
    (front, back)
}

impl Projection {
    /// How far the game's impact marks reach.
    pub const IMPACT_DEPTH: f32 = 8.0;

    /// A mark as the game makes it for an impact, but at the angle 0.
    pub fn new(position: Vec3, direction: Vec3, size: f32) -> Self {
        Self {
            position,
            direction,
            size,
            angle: 0.0,
            depth: Self::IMPACT_DEPTH,
            parallel: true,
        }
    }

    /// The axes that `idVec3::NormalVectors` gives for a normal, turned by the angle.
    fn axes(&self, normal: Vec3, to_world: &Mat4) -> Axes {
        let left = Vec3::new(-normal.y, normal.x, 0.0).normalize_or(Vec3::X);
        let down = left.cross(normal);
        let (sine, cosine) = self.angle.to_radians().sin_cos();
        let plane = |along: Vec3| to_world.transpose() * along.extend(-along.dot(self.position));
        Axes {
            x: plane((cosine * left - sine * down) / self.size),
            y: plane((-sine * left - cosine * down) / self.size),
            z: plane(normal),
        }
    }

    /// Where a decal's volume starts along its direction.
    fn near(&self) -> f32 {
        if self.parallel { -self.depth } else { 0.0 }
    }

    /// The planes around a decal's volume, each positive inside it.
    fn sides(&self, axes: &Axes) -> [Vec4; 6] {
        let half_width = if self.parallel {
            Vec4::W / 2.0
        } else {
            axes.z / (2.0 * self.depth)
        };
        [
            half_width - axes.x,
            half_width + axes.x,
            half_width - axes.y,
            half_width + axes.y,
            axes.z - Vec4::W * self.near(),
            Vec4::W * self.depth - axes.z,
        ]
    }

    fn decal_vertex(&self, axes: &Axes, position: Vec3) -> Vertex {
        let point = position.extend(1.0);
        let mut across = Vec2::new(axes.x.dot(point), axes.y.dot(point));
        if !self.parallel {
            across *= self.depth / axes.z.dot(point);
        }
        Vertex::new(position, across + 0.5)
    }

    fn weight(&self, z: f32) -> f32 {
        let from_nearest_end = (z - self.near()).min(self.depth - z);
        let weight = (2.0 * from_nearest_end / self.depth).min(1.0);
        if weight < LEAST_WEIGHT { 0.0 } else { weight }
    }

    /// What `idRenderModelDecal::CreateDecal` makes on a mesh, if anything.
    pub(crate) fn decal(&self, mesh: &Mesh, to_world: &Mat4) -> Option<DecalMesh> {
        let axes = self.axes(self.direction.try_normalize()?, to_world);
        let sides = self.sides(&axes);
        let is_outside = |&side: &Vec4| mesh.bounds().side_of(side) == PlaneSide::Back;
        if sides.iter().any(is_outside) {
            return None;
        }

        let fades_in_until = axes.z - Vec4::W * (self.near() + self.depth / 2.0);
        let fades_out_from = axes.z - Vec4::W * (self.depth / 2.0);
        let direction = axes.z.truncate().normalize_or_zero();
        let mut vertices = Vec::new();
        let mut triangles = Vec::new();
        for (&triangle, plane) in mesh.triangles.iter().zip(mesh.planes()) {
            if plane.truncate().dot(direction) > FACES_AWAY {
                continue;
            }
            let corners = mesh.corners(triangle);
            let mut polygon = Polygon::from_iter(corners.map(|at| self.decal_vertex(&axes, at)));
            for side in sides {
                (polygon, _) = split(polygon, side);
            }
            let (deeper, near_part) = split(polygon, fades_in_until);
            let (far_part, middle_part) = split(deeper, fades_out_from);
            for piece in [near_part, middle_part, far_part] {
                let first = vertices.len() as u32;
                let fan = (2..piece.len() as u32).map(|last| [0, last - 1, last]);
                triangles.extend(fan.map(|corners| corners.map(|corner| first + corner)));
                vertices.extend(piece);
            }
        }
        if triangles.is_empty() {
            return None;
        }
        let weight = |vertex: &Vertex| self.weight(axes.z.dot(vertex.position.extend(1.0)));
        Some(DecalMesh {
            weights: vertices.iter().map(weight).collect(),
            mesh: Mesh::prepared(vertices, triangles),
        })
    }

    /// What `idRenderModelOverlay::CreateOverlay` makes on a mesh, if anything: whole copies of
    /// the triangles that the square touches.
    pub(crate) fn overlay(&self, mesh: &Mesh, to_world: &Mat4) -> Option<Mesh> {
        let axes = self.axes(-self.direction.try_normalize()?, to_world);
        let marked = |index: u32| {
            let vertex = mesh.vertices[index as usize];
            let point = vertex.position.extend(1.0);
            Vertex {
                st: Vec2::new(axes.x.dot(point), axes.y.dot(point)) + 0.5,
                color: [0; 4],
                ..vertex
            }
        };
        let mut vertices = Vec::new();
        let mut triangles = Vec::new();
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(marked);
            let is_before = a.st.max(b.st).max(c.st).min_element() < 0.0;
            let is_past = a.st.min(b.st).min(c.st).max_element() > 1.0;
            if !is_before && !is_past {
                let first = vertices.len() as u32;
                triangles.push([first, first + 1, first + 2]);
                vertices.extend([a, b, c]);
            }
        }
        let overlay = Mesh::new(vertices, triangles, Normals::Given).ok()?;
        (!overlay.triangles.is_empty()).then_some(overlay)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Shape;

    #[test]
    fn a_decal_is_cut_to_its_square_and_skips_what_faces_away() {
        let wall = Shape::Quad.mesh();
        let shot = Projection::new(Vec3::ZERO, Vec3::Y, 10.0);
        let decal = shot.decal(&wall, &Mat4::IDENTITY).unwrap();
        assert!(
            decal
                .mesh
                .bounds()
                .max
                .abs_diff_eq(Vec3::new(5.0, 0.0, 5.0), 1e-4)
        );
        assert!(decal.weights.iter().all(|&weight| weight == 1.0));

        let from_behind = Projection::new(Vec3::ZERO, Vec3::NEG_Y, 10.0);
        assert!(from_behind.decal(&wall, &Mat4::IDENTITY).is_none());
        assert!(from_behind.overlay(&wall, &Mat4::IDENTITY).is_some());
    }
}
