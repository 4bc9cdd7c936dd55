//! The triangles of a patch, as `idSurface_Patch` subdivides it.
//!
//! Each step works across the lists of a grid; turning the grid over applies it the other way.

use glam::{IVec2, Vec2, Vec3};

use super::primitive::Patch;
use super::surfaces::{Triangles, UNSET_COLOR};
use crate::limits;
use crate::mesh::Vertex;

/// A patch is flat if no point is further from its plane (`COPLANAR_EPSILON`).
const FLAT: f32 = 0.1;
/// A patch is closed if its first and last lists are no further apart.
const CLOSED: f32 = 1.0;
/// How far a control point may be from its curve (`DEFAULT_CURVE_MAX_ERROR`).
const CURVE_ERROR: f32 = 4.0;
/// A list nearer than this to the line through its neighbours is dropped.
const STRAIGHT: f32 = 0.2;
/// How many steps away a neighbour is looked for that lies elsewhere.
const NEIGHBOR_STEPS: i32 = 3;
/// Where neighbours are looked for, all the way round.
const DIRECTIONS: [IVec2; 8] = [
    IVec2::new(0, 1),
    IVec2::new(1, 1),
    IVec2::new(1, 0),
    IVec2::new(1, -1),
    IVec2::new(0, -1),
    IVec2::new(-1, -1),
    IVec2::new(-1, 0),
    IVec2::new(-1, 1),
];

#[derive(Clone, Copy)]
struct Point {
    position: Vec3,
    normal: Vec3,
    st: Vec2,
}

type List = Vec<Point>;
/// Lists of equal length.
type Grid = Vec<List>;

fn between(from: &[Point], to: &[Point], share: f32) -> List {
    let point = |(from, to): (&Point, &Point)| Point {
        position: from.position + (to.position - from.position) * share,
        normal: from.normal + (to.normal - from.normal) * share,
        st: from.st + (to.st - from.st) * share,
    };
    from.iter().zip(to).map(point).collect()
}

/// The points at one parameter of the curves through three lists.
fn on_curves(span: &[List], share: f32) -> List {
    let first = between(&span[0], &span[1], share);
    let second = between(&span[1], &span[2], share);
    between(&first, &second, share)
}

fn turned(grid: &Grid) -> Grid {
    let column = |index| grid.iter().map(|list: &List| list[index]).collect();
    (0..grid[0].len()).map(column).collect()
}

/// The normal of a grid whose points all lie in one plane.
fn flat_normal(grid: &Grid) -> Option<Vec3> {
    let last = grid[0].len() - 1;
    let corner = grid[0][0].position;
    let a = grid[grid.len() - 1][0].position - corner;
    let b = grid[grid.len() - 1][last].position - corner;
    let c = grid[0][last].position - corner;
    let candidates = [a.cross(b), a.cross(c), b.cross(c)];
    let normal = candidates.into_iter().find_map(Vec3::try_normalize)?;
    let is_in_plane = |point: &Point| (point.position - corner).dot(normal).abs() <= FLAT;
    grid.iter().flatten().all(is_in_plane).then_some(normal)
}

/// The indices along one direction of a grid.
#[derive(Clone, Copy)]
struct Axis {
    length: i32,
    is_closed: bool,
}

impl Axis {
    fn across(grid: &Grid) -> Self {
        let mut ends = grid[0].iter().zip(&grid[grid.len() - 1]);
        Self {
            length: grid.len() as i32,
            is_closed: ends.all(|(first, last)| first.position.distance(last.position) <= CLOSED),
        }
    }

    fn index(self, mut index: i32) -> Option<usize> {
        if self.is_closed && index < 0 {
            index += self.length - 1;
        } else if self.is_closed && index >= self.length {
            index -= self.length - 1;
        }
        (0..self.length).contains(&index).then_some(index as usize)
    }
}

/// Gives the control points their normals, as `idSurface_Patch::GenerateNormals` does.
fn set_normals(grid: &mut Grid) {
    if let Some(normal) = flat_normal(grid) {
        for point in grid.iter_mut().flatten() {
            point.normal = normal;
        }
        return;
    }
    let across = Axis::across(grid);
    let along = Axis::across(&turned(grid));
    for i in 0..grid.len() {
        for j in 0..grid[i].len() {
            let here = grid[i][j].position;
            let position = |at: IVec2| Some(grid[across.index(at.x)?][along.index(at.y)?].position);
            let towards = DIRECTIONS.map(|direction| {
                (1..=NEIGHBOR_STEPS)
                    .map_while(|steps| position(IVec2::new(i as i32, j as i32) + direction * steps))
                    .find_map(|there| (there - here).try_normalize())
            });
            let between = |k: usize| towards[(k + 1) % 8]?.cross(towards[k]?).try_normalize();
            grid[i][j].normal = (0..8).filter_map(between).sum::<Vec3>().normalize_or_zero();
        }
    }
}

fn is_too_large(lists: usize, length: usize) -> bool {
    lists * length > limits::PATCH_VERTICES
}

fn cut_evenly(grid: &Grid, steps: usize) -> Option<Grid> {
    if is_too_large(grid.len() / 2 * steps + 1, grid[0].len()) {
        return None;
    }
    let mut cut = vec![grid[0].clone()];
    for span in grid.windows(3).step_by(2) {
        cut.extend((1..steps).map(|step| on_curves(span, step as f32 / steps as f32)));
        cut.push(span[2].clone());
    }
    Some(cut)
}

/// Halves each span until its middle list is near its curves.
fn cut_where_bent(mut pending: Grid) -> Option<Grid> {
    pending.reverse();
    let mut cut = vec![pending.pop()?];
    while let [.., end, middle] = &pending[..] {
        if is_too_large(cut.len() + pending.len(), end.len()) {
            return None;
        }
        let first = between(&cut[cut.len() - 1], middle, 0.5);
        let second = between(middle, end, 0.5);
        let on_curve = between(&first, &second, 0.5);
        let mut pairs = middle.iter().zip(&on_curve);
        if pairs.any(|(control, on)| control.position.distance(on.position) > CURVE_ERROR) {
            pending.pop();
            pending.extend([second, on_curve, first]);
        } else {
            cut.push(pending.pop()?);
            cut.push(pending.pop()?);
        }
    }
    Some(cut)
}

fn put_on_curves(grid: &mut Grid) {
    for middle in (1..grid.len()).step_by(2) {
        grid[middle] = on_curves(&grid[middle - 1..], 0.5);
    }
}

fn without_straight_lists(grid: &Grid) -> Grid {
    let mut kept = vec![grid[0].clone()];
    for pair in grid[1..].windows(2) {
        let before = &kept[kept.len() - 1];
        let is_straight = (0..before.len()).all(|index| {
            let start = before[index].position;
            let direction = (pair[1][index].position - start).normalize_or_zero();
            let offset = pair[0][index].position - start;
            (offset - direction * offset.dot(direction)).length() < STRAIGHT
        });
        if !is_straight {
            kept.push(pair[0].clone());
        }
    }
    kept.push(grid[grid.len() - 1].clone());
    kept
}

fn subdivided(patch: &Patch, grid: Grid) -> Option<Grid> {
    if let Some(steps) = patch.steps {
        let grid = cut_evenly(&grid, steps.across_lists)?;
        return Some(turned(&cut_evenly(&turned(&grid), steps.along_lists)?));
    }
    let mut grid = cut_where_bent(turned(&cut_where_bent(grid)?))?;
    put_on_curves(&mut grid);
    let mut grid = turned(&grid);
    put_on_curves(&mut grid);
    let grid = without_straight_lists(&grid);
    Some(turned(&without_straight_lists(&turned(&grid))))
}

/// The triangles, or `None` if they would have more than [`limits::PATCH_VERTICES`].
pub(super) fn triangles(patch: &Patch) -> Option<Triangles> {
    let mut grid = Grid::new();
    for list in patch.points.chunks(patch.list_length) {
        let points = list.iter().map(|point| Point {
            position: point.position,
            normal: Vec3::ZERO,
            st: point.st,
        });
        grid.push(points.collect());
    }
    set_normals(&mut grid);
    let grid = subdivided(patch, grid)?;

    let vertex = |point: &Point| Vertex {
        normal: point.normal,
        color: UNSET_COLOR,
        ..Vertex::new(point.position, point.st)
    };
    let vertices: Vec<_> = grid.iter().flatten().map(vertex).collect();
    if !vertices.iter().all(|vertex| vertex.position.is_finite()) {
        return None;
    }
    let length = grid[0].len() as u32;
    let mut corners = Vec::new();
    for i in 0..grid.len() as u32 - 1 {
        for j in 0..length - 1 {
            let here = i * length + j;
            let next = here + length;
            corners.push([here, next + 1, next]);
            corners.push([here, here + 1, next + 1]);
        }
    }
    corners.retain(|triangle| {
        let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
        (b - a).cross(c - a) != Vec3::ZERO
    });
    Some(Triangles { vertices, corners })
}
