//! Which areas of a map each surface and each light belongs to.
//!
//! Invariant: both directions are kept, so a view costs only what its own areas hold.

use std::sync::Arc;

use foldhash::HashSet;
use glam::Vec4;
use slotmap::{Key, SecondaryMap};
use smallvec::SmallVec;

use super::portals::{Passages, Visitor, Walk};
use super::{LightId, SurfaceId, WorldLight, WorldSurface};
use crate::limits::LIGHT_PORTAL_CUTS;
use crate::map::Areas;

/// Rising numbers of areas, each once.
type AreaList = SmallVec<[usize; 2]>;

/// The surfaces, or the lights, of each area.
#[derive(Debug)]
pub(super) struct Members<K: Key> {
    by_area: Vec<HashSet<K>>,
    areas: SecondaryMap<K, AreaList>,
}

impl<K: Key> Members<K> {
    fn new(area_count: usize) -> Self {
        Self {
            by_area: vec![HashSet::default(); area_count],
            areas: SecondaryMap::new(),
        }
    }

    pub fn in_area(&self, area: usize) -> impl Iterator<Item = K> {
        self.by_area[area].iter().copied()
    }

    pub fn areas_of(&self, member: K) -> &[usize] {
        self.areas.get(member).map_or(&[], |areas| areas)
    }

    fn place(&mut self, member: K, areas: impl IntoIterator<Item = usize>) {
        self.remove(member);
        let mut areas = AreaList::from_iter(areas);
        areas.retain(|area| *area < self.by_area.len());
        areas.sort_unstable();
        areas.dedup();
        for &area in &areas {
            self.by_area[area].insert(member);
        }
        self.areas.insert(member, areas);
    }

    pub fn remove(&mut self, member: K) {
        for area in self.areas.remove(member).unwrap_or_default() {
            self.by_area[area].remove(&member);
        }
    }
}

/// The areas that a light's source sees.
struct Reached(Vec<usize>);

impl Visitor for Reached {
    type Path = ();
    const PASSES_SHUT: bool = true;

    fn through(&self, (): (), _: &[Vec4]) {}

    fn visit(&mut self, area: usize, _: &[Vec4], (): ()) {
        self.0.push(area);
    }
}

/// A world's surfaces and lights by area.
#[derive(Debug)]
pub(super) struct AreaIndex {
    pub passages: Passages,
    pub surfaces: Members<SurfaceId>,
    pub lights: Members<LightId>,
}

impl AreaIndex {
    pub fn new(areas: Arc<Areas>) -> Self {
        Self {
            surfaces: Members::new(areas.count),
            lights: Members::new(areas.count),
            passages: Passages::new(areas),
        }
    }

    pub fn areas(&self) -> &Arc<Areas> {
        &self.passages.areas
    }

    pub fn place_surface(&mut self, id: SurfaceId, kept: &WorldSurface) {
        match kept.exposure.area {
            Some(area) => self.surfaces.place(id, [area]),
            None => {
                let corners = kept.model_corners();
                let areas = &self.passages.areas;
                self.surfaces.place(id, areas.areas_touching(&corners));
            }
        }
    }

    /// The area of a light's source, or else that of its position.
    pub fn home_of(&self, kept: &WorldLight) -> Option<usize> {
        let position = kept.light.transform.w_axis.truncate();
        let of_source = self.areas().area_of(kept.volume.source);
        of_source.or_else(|| self.areas().area_of(position))
    }

    pub fn place_light(&mut self, id: LightId, kept: &WorldLight) {
        let seen = kept.light.is_confined.then(|| self.seen_by(kept));
        let areas = match seen.flatten() {
            Some(seen) => seen,
            None if kept.volume.bounds.is_none() => (0..self.areas().count).collect(),
            None => Vec::from_iter(self.areas().areas_touching(&kept.volume.corners)),
        };
        self.lights.place(id, areas);
    }

    /// The areas that a light's source sees, unless there are too many paths to follow.
    fn seen_by(&self, kept: &WorldLight) -> Option<Vec<usize>> {
        let mut reached = Reached(Vec::new());
        if let Some(home) = self.home_of(kept) {
            let sides = kept.volume.planes.sides();
            let source = kept.volume.source;
            Walk::new(
                &self.passages,
                source,
                &sides,
                &mut reached,
                LIGHT_PORTAL_CUTS,
            )
            .start(home, ())
            .ok()?;
        }
        Some(reached.0)
    }

    pub fn share_an_area(&self, light: LightId, surface: SurfaceId) -> bool {
        let of_light = self.lights.areas_of(light);
        let mut of_surface = self.surfaces.areas_of(surface).iter();
        of_surface.any(|area| of_light.binary_search(area).is_ok())
    }

    /// The surfaces of a light's areas, some of them more than once.
    pub fn surfaces_near(&self, light: LightId) -> impl Iterator<Item = SurfaceId> {
        let areas = self.lights.areas_of(light).iter();
        areas.flat_map(|&area| self.surfaces.in_area(area))
    }
}
