//! The places where a level uses a material, and a good view of each.

use std::collections::BTreeMap;

use glam::Vec3;

use super::SceneCamera;
use super::picking::{LevelPart, LevelPicker, PartKind, Ray};
use super::walk::PLAYER_FOV;
use crate::mesh::Mesh;

/// A surface is one place in each cube of this side that it has triangles in: about a room.
const PLACE_SIZE: f32 = 512.0;
/// This many spots of a place are tried, those on its largest triangles.
const MOST_SPOTS: usize = 12;
/// The least and the greatest distance that a view would like to have.
const NEAREST: f32 = 48.0;
const FARTHEST: f32 = 176.0;
/// The camera keeps this far from what is behind it.
const HEADROOM: f32 = 12.0;
/// A ray starts this far along, so that it does not meet the surface that it leaves.
const LIFT: f32 = 1.0;

/// A point to look at.
#[derive(Clone, Copy)]
struct Spot {
    point: Vec3,
    /// Zero for a light, which is seen from any side.
    normal: Vec3,
    area: f32,
}

impl Spot {
    fn wanted_distance(self) -> f32 {
        /// The distance that suits a triangle, in sides of a square of its area.
        const SIDES: f32 = 2.0;
        (SIDES * self.area.sqrt()).clamp(NEAREST, FARTHEST)
    }

    /// The directions that it is seen well from: a wall nearly head on, and a floor at a slant.
    fn directions(self) -> [Vec3; 4] {
        const STEEP: f32 = 0.7;
        let sides = if self.normal == Vec3::ZERO {
            [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]
        } else if self.normal.z.abs() > STEEP {
            [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].map(|side| 1.4 * side)
        } else {
            let side = 0.3 * self.normal.cross(Vec3::Z);
            [side, -side, Vec3::ZERO, 0.5 * Vec3::Z]
        };
        sides.map(|side| (self.normal + side).normalize())
    }
}

/// A place where a level uses a material.
#[derive(Clone)]
struct Place<'a> {
    part: LevelPart<'a>,
    /// The largest first.
    spots: Vec<Spot>,
}

fn places_on<'a>(part: LevelPart<'a>, mesh: &Mesh) -> impl Iterator<Item = Place<'a>> + use<'a> {
    let least_corner = mesh.bounds().transformed(part.transform).min;
    let mut by_cube: BTreeMap<[i32; 3], Vec<Spot>> = BTreeMap::new();
    for &triangle in mesh.triangles() {
        let corners = mesh.corners(triangle);
        let [a, b, c] = corners.map(|corner| part.transform.transform_point3(corner));
        let area_vector = (c - a).cross(b - a) / 2.0;
        // The middle of the longest side is that of a rectangle which the triangle is half of.
        let sides = [(a, b), (b, c), (c, a)].into_iter();
        let length = |(from, to): &(Vec3, Vec3)| from.distance(*to);
        let (from, to) = sides
            .max_by(|x, y| length(x).total_cmp(&length(y)))
            .unwrap_or_default();
        let middle = from.midpoint(to);
        if let Some(normal) = area_vector.try_normalize() {
            let cube = ((middle - least_corner) / PLACE_SIZE).as_ivec3();
            let spots = by_cube.entry(cube.into()).or_default();
            let area = area_vector.length();
            for point in [middle, (a + b + c) / 3.0] {
                spots.push(Spot {
                    point,
                    normal,
                    area,
                });
            }
        }
    }
    by_cube.into_values().map(move |mut spots| {
        spots.sort_by(|a, b| b.area.total_cmp(&a.area));
        spots.truncate(MOST_SPOTS);
        Place { part, spots }
    })
}

/// One stop of a [`Tour`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Stop<'a> {
    /// What is looked at.
    pub part: LevelPart<'a>,
    /// The view of it.
    pub camera: SceneCamera,
    /// Which of the tour's places it is.
    pub index: usize,
}

/// The places where a level uses a material or a particle system.
pub struct Tour<'a> {
    picker: LevelPicker<'a>,
    places: Vec<Place<'a>>,
}

impl<'a> Tour<'a> {
    /// `name` is that of an [`Exhibit`](super::Exhibit).
    pub fn new(picker: LevelPicker<'a>, name: &str) -> Self {
        let mut places = Vec::new();
        for part in picker.parts_with(name) {
            match part.kind {
                PartKind::Surface(mesh) => places.extend(places_on(part, mesh)),
                PartKind::Light | PartKind::Emitter => places.push(Place {
                    part,
                    spots: vec![Spot {
                        point: part.origin(),
                        // An emitter most often stands on a floor.
                        normal: match part.kind {
                            PartKind::Emitter => Vec3::Z,
                            _ => Vec3::ZERO,
                        },
                        area: FARTHEST * FARTHEST,
                    }],
                }),
            }
        }
        Self { picker, places }
    }

    /// How many places it has.
    pub fn place_count(&self) -> usize {
        self.places.len()
    }

    /// The first place from `index` on, going round, that can be seen from within the level. If
    /// none of the next few can, it is the one at `index`. `None` if there are no places.
    pub fn stop(&self, index: usize) -> Option<Stop<'a>> {
        /// Each place costs up to four rays for each of its spots.
        const MOST_TRIED: usize = 8;
        let count = self.places.len();
        let first = index.checked_rem(count)?;
        let stop = |index: usize, camera: SceneCamera| Stop {
            part: self.places[index].part,
            camera: camera.with_fov(PLAYER_FOV),
            index,
        };
        for index in (first..first + count.min(MOST_TRIED)).map(|index| index % count) {
            if let Some(camera) = self.best_view(&self.places[index]) {
                return Some(stop(index, camera));
            }
        }
        let spot = self.places[first].spots[0];
        let eye = spot.point + NEAREST * spot.directions()[0];
        Some(stop(first, SceneCamera::new(eye, spot.point)))
    }

    /// How far from a spot a camera can stand in a direction. A ray that meets nothing has left
    /// the level, and one that meets the back of a surface was within a wall.
    fn room(&self, spot: Spot, direction: Vec3) -> Option<f32> {
        let ray = Ray {
            origin: spot.point + LIFT * direction,
            direction,
        };
        let obstacle = self.picker.obstacle(ray, f32::INFINITY)?;
        obstacle
            .is_drawn_side
            .then_some(obstacle.distance - HEADROOM)
    }

    /// The first view of a place that has all the room it wants, or else the one that has most.
    fn best_view(&self, place: &Place<'_>) -> Option<SceneCamera> {
        let mut best = None;
        let mut most_room = 0.0;
        for &spot in &place.spots {
            let Some(offset) = self.best_offset(spot) else {
                continue;
            };
            let camera = SceneCamera::new(spot.point + offset, spot.point);
            if offset.length().round() >= spot.wanted_distance().floor() {
                return Some(camera);
            }
            if offset.length() > most_room {
                most_room = offset.length();
                best = Some(camera);
            }
        }
        best
    }

    /// From a spot to the camera.
    fn best_offset(&self, spot: Spot) -> Option<Vec3> {
        let wanted = spot.wanted_distance();
        let offset = |direction| {
            let distance = self.room(spot, direction)?.min(wanted);
            (distance > HEADROOM).then_some(distance * direction)
        };
        // Of equal ones `max_by_key` takes the last, and the best direction is the first.
        let offsets = spot.directions().into_iter().rev().filter_map(offset);
        offsets.max_by_key(|offset| offset.length().round() as u32)
    }
}
