//! The faces of a brush: each side's plane, cut by all the others.

use glam::{DVec3, DVec4, Vec2, Vec3};
use smallvec::SmallVec;

use super::primitive::{Brush, Side};
use super::surfaces::UNSET_COLOR;
use crate::mesh::Vertex;

/// The engine's `MAX_WORLD_SIZE`. A brush that reaches this far is open on one side.
const WORLD_SIZE: f64 = 262_144.0;
/// A corner this close to a plane lies on it.
const ON_PLANE: f64 = 1e-4;
/// Normals that differ by less on every axis are the same (`NORMAL_EPSILON`).
const SAME_NORMAL: f64 = 1e-5;
/// The same for the distances of planes (`DIST_EPSILON`).
const SAME_DISTANCE: f64 = 0.01;
/// Smaller components of a normal count as zero in `ComputeAxisBase`.
const TINY_COMPONENT: f64 = 1e-6;

/// A convex polygon, clockwise seen from outside.
type Winding = SmallVec<[DVec3; 12]>;

pub(super) struct Face<'a> {
    pub side: &'a Side,
    pub corners: SmallVec<[Vertex; 4]>,
}

/// The two directions in a plane that textures are measured along.
struct TextureAxes {
    u: DVec3,
    v: DVec3,
}

impl TextureAxes {
    /// As `ComputeAxisBase` finds them, with its sines and cosines written as ratios.
    fn of(normal: DVec3) -> Self {
        let is_tiny = normal.abs().cmplt(DVec3::splat(TINY_COMPONENT));
        let normal = DVec3::select(is_tiny, DVec3::ZERO, normal);
        let level = normal.truncate();
        let heading = level.try_normalize().unwrap_or(glam::DVec2::X);
        Self {
            u: heading.perp().extend(0.0),
            v: (heading * normal.z).extend(-level.length()),
        }
    }

    /// The plane whose distance is one texture coordinate.
    fn coordinate(&self, row: Vec3, origin: Vec3) -> DVec4 {
        let row = row.as_dvec3();
        let direction = row.x * self.u + row.y * self.v;
        // The engine has this in single precision, where it is often a whole number.
        let offset = row.z as f32 + direction.as_vec3().dot(origin);
        direction.extend(f64::from(offset - offset.floor()))
    }
}

fn is_same_plane(one: DVec4, other: DVec4) -> bool {
    one.truncate().abs_diff_eq(other.truncate(), SAME_NORMAL)
        && (one.w - other.w).abs() < SAME_DISTANCE
}

/// Puts the part of a winding that is not in front of a plane into `kept`.
fn clip(winding: &Winding, plane: DVec4, kept: &mut Winding) {
    kept.clear();
    let Some(&(mut from)) = winding.last() else {
        return;
    };
    let mut from_distance = plane.dot(from.extend(1.0));
    for &to in winding {
        let distance = plane.dot(to.extend(1.0));
        if from_distance.min(distance) < -ON_PLANE && from_distance.max(distance) > ON_PLANE {
            kept.push(from + (to - from) * (from_distance / (from_distance - distance)));
        }
        if distance <= ON_PLANE {
            kept.push(to);
        }
        from = to;
        from_distance = distance;
    }
}

fn winding(index: usize, planes: &[DVec4], axes: &TextureAxes) -> Winding {
    let middle = -planes[index].w * planes[index].truncate();
    let u = axes.u * 4.0 * WORLD_SIZE;
    let v = planes[index].truncate().cross(-u);
    let mut winding = Winding::new();
    winding.extend([-u - v, u - v, u + v, v - u].map(|corner| middle + corner));
    let mut kept = Winding::new();
    for (other, &plane) in planes.iter().enumerate() {
        if other != index {
            clip(&winding, plane, &mut kept);
            std::mem::swap(&mut winding, &mut kept);
        }
    }
    winding
}

/// The faces of the sides that are wanted, or `None` if the brush has no volume or is not closed.
pub(super) fn faces(
    brush: &Brush,
    mut is_wanted: impl FnMut(&Side) -> bool,
) -> Option<Vec<Face<'_>>> {
    let mut sides = SmallVec::<[&Side; 8]>::new();
    let mut planes = SmallVec::<[DVec4; 8]>::new();
    for side in &brush.sides {
        let plane = side.plane.as_dvec4();
        let plane = plane / plane.truncate().length();
        if planes.iter().any(|&other| is_same_plane(other, -plane)) {
            return None;
        }
        if plane.is_finite() && !planes.iter().any(|&other| is_same_plane(other, plane)) {
            sides.push(side);
            planes.push(plane);
        }
    }

    let mut faces = Vec::new();
    for (index, side) in sides.into_iter().enumerate() {
        if !is_wanted(side) {
            continue;
        }
        let normal = planes[index].truncate();
        let axes = TextureAxes::of(normal);
        let winding = winding(index, &planes, &axes);
        let is_inside = |corner: &DVec3| corner.abs().cmplt(DVec3::splat(WORLD_SIZE)).all();
        if !winding.iter().all(is_inside) {
            return None;
        }
        let s = axes.coordinate(side.mapping[0], brush.origin);
        let t = axes.coordinate(side.mapping[1], brush.origin);
        let vertex = |corner: &DVec3| {
            let point = corner.extend(1.0);
            let st = Vec2::new(s.dot(point) as f32, t.dot(point) as f32);
            Vertex {
                normal: normal.as_vec3(),
                color: UNSET_COLOR,
                ..Vertex::new(snapped(*corner), st)
            }
        };
        if winding.len() >= 3 {
            let corners = winding.iter().map(vertex).collect();
            faces.push(Face { side, corners });
        }
    }
    Some(faces)
}

/// Rounds away the noise of clipping, so that faces which meet have equal corners.
fn snapped(corner: DVec3) -> Vec3 {
    const GRID: f64 = 4096.0;
    ((corner * GRID).round() / GRID).as_vec3()
}
