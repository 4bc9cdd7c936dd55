//! Cuts a polygon into triangles.

use glam::{Vec2, Vec3};

use crate::limits::CONCAVE_CORNERS;

/// The polygon in its own plane, turning counter-clockwise.
fn flattened(corners: &[Vec3]) -> Vec<Vec2> {
    let origin = corners[0];
    let area_vector = |edge: &[Vec3]| (edge[0] - origin).cross(edge[1] - origin);
    let area: Vec3 = corners.windows(2).map(area_vector).sum();
    let normal = area.normalize_or(Vec3::Z);
    let across = normal.any_orthonormal_vector();
    let up = normal.cross(across);
    let in_plane = |&corner: &Vec3| {
        let offset = corner - origin;
        Vec2::new(offset.dot(across), offset.dot(up))
    };
    corners.iter().map(in_plane).collect()
}

/// Twice a triangle's area, which is negative if it turns clockwise.
fn turn(points: &[Vec2], [a, b, c]: [usize; 3]) -> f32 {
    (points[b] - points[a]).perp_dot(points[c] - points[a])
}

fn cut_ears(points: &[Vec2]) -> Vec<[usize; 3]> {
    let outline = points.iter().map(|point| point.as_dvec2().to_array());
    let mut indices = Vec::<u32>::new();
    earcut::Earcut::<f64>::new().earcut(outline, &[], &mut indices);
    let counter_clockwise = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| index as usize);
        if turn(points, [a, b, c]) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    let (triangles, _) = indices.as_chunks();
    triangles.iter().map(counter_clockwise).collect()
}

/// Triangles that cover a polygon and turn as it does, as indices of its corners. `None` if it has
/// too many.
pub(super) fn triangulate(corners: &[Vec3]) -> Option<Vec<[usize; 3]>> {
    let fan: Vec<_> = (2..corners.len()).map(|last| [0, last - 1, last]).collect();
    if fan.len() < 2 {
        return Some(fan);
    }
    let points = flattened(corners);
    let is_finite = points.iter().all(|point| point.is_finite());
    let fan_fits = fan.iter().all(|&triangle| turn(&points, triangle) >= 0.0);
    if fan_fits || !is_finite {
        return Some(fan);
    }
    if corners.len() > CONCAVE_CORNERS {
        return None;
    }
    Some(cut_ears(&points))
}
