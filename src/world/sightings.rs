//! The surfaces and lights in the areas that a view sees, each with the rectangle on the screen
//! that the openings on the way to it leave.

use foldhash::HashMap;
use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use super::areas::AreaIndex;
use super::portals::{Planes, Visitor, Walk};
use super::{Frustum, LightId, ScreenRect, SurfaceId, World};
use crate::limits::VIEW_PORTAL_CUTS;

/// An area that is seen along more paths than this is culled by their rectangle alone.
const MOST_SIGHTINGS: usize = 8;

/// Where a view is taken from.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint {
    pub eye: Vec3,
    /// The point whose area the view starts in. It is not the eye if the view is a mirror's.
    pub start: Vec3,
}

/// An area as it is seen along one path.
struct Sighting {
    planes: Planes,
    rect: ScreenRect,
}

struct SeenAreas<'a> {
    frustum: &'a Frustum,
    by_area: HashMap<usize, SmallVec<[Sighting; 1]>>,
}

impl Visitor for SeenAreas<'_> {
    type Path = ScreenRect;
    const PASSES_SHUT: bool = false;

    fn through(&self, rect: ScreenRect, opening: &[Vec4]) -> ScreenRect {
        rect.intersection(self.frustum.rect_of_opening(opening))
    }

    fn visit(&mut self, area: usize, planes: &[Vec4], rect: ScreenRect) {
        let sightings = self.by_area.entry(area).or_default();
        if let Some(last) = sightings.get_mut(MOST_SIGHTINGS - 1) {
            last.planes.clear();
            last.rect = last.rect.union(rect);
        } else {
            let planes = planes.into();
            sightings.push(Sighting { planes, rect });
        }
    }
}

/// The rectangle of the sightings that may show a solid with these corners.
fn rect_showing(sightings: &[Sighting], corners: &[Vec3]) -> ScreenRect {
    let hides = |plane: &Vec4| {
        let mut heights = corners.iter().map(|corner| plane.dot(corner.extend(1.0)));
        !corners.is_empty() && heights.all(|height| height < 0.0)
    };
    let showing = sightings.iter().filter(|it| !it.planes.iter().any(hides));
    ScreenRect::around(showing.map(|it| it.rect))
}

/// What a view may show, before each is tested against its frustum.
#[derive(Default)]
pub(super) struct InSight {
    pub surfaces: Vec<(SurfaceId, ScreenRect)>,
    pub lights: Vec<(LightId, ScreenRect)>,
}

/// Leaves each id once, with the union of its rectangles, unless that is empty.
fn merge<K: Ord>(found: &mut Vec<(K, ScreenRect)>) {
    found.retain(|(_, rect)| !rect.is_empty());
    found.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    found.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        if is_same {
            first.1 = first.1.union(later.1);
        }
        is_same
    });
}

impl AreaIndex {
    /// From outside the map, or where there are too many paths to follow, all areas are seen.
    fn seen_areas<'a>(
        &self,
        frustum: &'a Frustum,
        eye: Vec3,
        start: Option<usize>,
    ) -> SeenAreas<'a> {
        let mut seen = SeenAreas {
            frustum,
            by_area: HashMap::default(),
        };
        let walk = Walk::new(
            &self.passages,
            eye,
            frustum.sides(),
            &mut seen,
            VIEW_PORTAL_CUTS,
        );
        if start.is_none_or(|area| walk.start(area, frustum.rect).is_err()) {
            seen.by_area.clear();
            for area in 0..self.areas().count {
                seen.visit(area, &[], frustum.rect);
            }
        }
        seen
    }
}

impl World {
    pub(super) fn in_sight(&self, frustum: &Frustum, from: Viewpoint) -> InSight {
        let Some(index) = &self.areas else {
            return InSight {
                surfaces: self.surfaces.keys().map(|id| (id, frustum.rect)).collect(),
                lights: self.lights.keys().map(|id| (id, frustum.rect)).collect(),
            };
        };

        let start = index.areas().area_of(from.start);
        let mut found = InSight::default();
        for (&area, sightings) in &index.seen_areas(frustum, from.eye, start).by_area {
            for id in index.surfaces.in_area(area) {
                let kept = &self.surfaces[id];
                if !frustum.excludes(kept.bounds) {
                    let corners = kept.model_corners();
                    found.surfaces.push((id, rect_showing(sightings, &corners)));
                }
            }
            for id in index.lights.in_area(area) {
                let volume = &self.lights[id].volume;
                let corners = volume.bounds.map_or(&[][..], |_| &volume.corners);
                found.lights.push((id, rect_showing(sightings, corners)));
            }
        }
        merge(&mut found.surfaces);
        merge(&mut found.lights);

        // A shut door stops a light that casts shadows, even where it has a gap.
        found.lights.retain(|&(id, _)| {
            let light = &self.lights[id];
            let ends = start.zip(index.home_of(light));
            !light.casts_shadows() || ends.is_none_or(|(a, b)| index.passages.connects(a, b))
        });
        found
    }
}
