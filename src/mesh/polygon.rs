//! Cuts a polygon into triangles.

use glam::{Vec2, Vec3};

/// The most corners of a concave polygon. Cutting one takes time by the square of their number at worst.
pub(super) const MOST_CONCAVE_CORNERS: usize = 16384;

/// The polygon in its own plane, turning counter-clockwise.
fn flattened(corners: &[Vec3]) -> Vec<Vec2> {
    let spokes = corners
        .windows(2)
        .map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0]));
    let normal = spokes.sum::<Vec3>().normalize_or(Vec3::Z);
    let across = normal.any_orthonormal_vector();
    let up = normal.cross(across);
    corners
        .iter()
        .map(|&corner| {
            Vec2::new(
                (corner - corners[0]).dot(across),
                (corner - corners[0]).dot(up),
            )
        })
        .collect()
}

fn turn(points: &[Vec2], [a, b, c]: [usize; 3]) -> f32 {
    (points[b] - points[a]).perp_dot(points[c] - points[a])
}

/// Triangles that cover a polygon and turn as it does, as indices of its corners. `None` if it has too many.
pub(super) fn triangulate(corners: &[Vec3]) -> Option<Vec<[usize; 3]>> {
    let fan: Vec<_> = (2..corners.len()).map(|last| [0, last - 1, last]).collect();
    if fan.len() < 2 || !corners.iter().all(|corner| corner.is_finite()) {
        return Some(fan);
    }
    let points = flattened(corners);
    if fan.iter().all(|&triangle| turn(&points, triangle) >= 0.0)
        || !points.iter().all(|point| point.is_finite())
    {
        return Some(fan);
    }
    if corners.len() > MOST_CONCAVE_CORNERS {
        return None;
    }
    let mut indices = Vec::<u32>::new();
    earcut::Earcut::<f64>::new().earcut(
        points.iter().map(|point| point.as_dvec2().to_array()),
        &[],
        &mut indices,
    );
    let turned = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| index as usize);
        if turn(&points, [a, b, c]) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    Some(indices.as_chunks().0.iter().map(turned).collect())
}
