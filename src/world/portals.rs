//! Finds the areas that can be seen from a point, by looking through one portal after another.
//!
//! The number of paths through a web of portals can grow exponentially, so each walk has a budget.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use super::frustum::{Polygon, clipped};
use crate::map::Areas;

/// A point this near to a portal's plane looks through it without being narrowed.
const NEAR_PORTAL: f32 = 1.0;
/// A point may lie this far behind a portal's plane, and still look through it.
const BEHIND_PORTAL: f32 = 0.1;
/// Portals in one path, which bounds the depth of the walk's recursion.
const LONGEST_PATH: usize = 256;

/// Planes around what is seen, each positive inside.
pub(super) type Planes = SmallVec<[Vec4; 8]>;

/// A portal, as it leads out of one of its two areas.
#[derive(Debug)]
struct Exit {
    portal: usize,
    into: usize,
    /// Positive on the side of the area that it leads out of.
    plane: Vec4,
}

/// A map's areas, with the ways out of each.
#[derive(Debug)]
pub(super) struct Passages {
    pub areas: Arc<Areas>,
    exits: Vec<Vec<Exit>>,
    /// For each area, a number that it shares with those that open portals connect it to.
    groups: Vec<usize>,
}

/// The plane of a convex polygon, positive on the side from which it runs clockwise.
fn plane_of(points: &[Vec3]) -> Option<Vec4> {
    let (&first, others) = points.split_first()?;
    let of_triangle = |pair: &[Vec3]| (pair[1] - first).cross(pair[0] - first);
    let normal = others.windows(2).map(of_triangle).sum::<Vec3>();
    let normal = normal.try_normalize()?;
    Some(normal.extend(-normal.dot(first)))
}

impl Passages {
    pub fn new(areas: Arc<Areas>) -> Self {
        let mut exits: Vec<Vec<Exit>> = Vec::new();
        exits.resize_with(areas.count, Vec::new);
        for (index, portal) in areas.portals.iter().enumerate() {
            let is_within = portal.front.max(portal.back) < areas.count;
            let Some(plane) = plane_of(&portal.points).filter(|_| is_within) else {
                continue;
            };
            let exit = |into, plane| Exit {
                portal: index,
                into,
                plane,
            };
            exits[portal.front].push(exit(portal.back, plane));
            exits[portal.back].push(exit(portal.front, -plane));
        }
        let groups = connected_groups(&areas, &exits);
        Self {
            areas,
            exits,
            groups,
        }
    }

    /// Whether a chain of open portals leads from one area to another.
    pub fn connects(&self, first: usize, second: usize) -> bool {
        self.groups[first] == self.groups[second]
    }
}

fn connected_groups(areas: &Areas, exits: &[Vec<Exit>]) -> Vec<usize> {
    let mut groups = vec![None; exits.len()];
    for first in 0..exits.len() {
        let mut waiting = vec![first];
        while let Some(area) = waiting.pop() {
            if groups[area].is_none() {
                groups[area] = Some(first);
                let is_open = |exit: &&Exit| !areas.portals[exit.portal].is_shut;
                waiting.extend(exits[area].iter().filter(is_open).map(|exit| exit.into));
            }
        }
    }
    groups.into_iter().flatten().collect()
}

/// A walk has used up its budget. What it has found so far is not all.
pub(super) struct TooManyPaths;

/// What a walk does with the areas that it comes to.
pub(super) trait Visitor {
    /// What it keeps for each path.
    type Path: Copy;

    /// Whether it passes portals that are shut.
    const PASSES_SHUT: bool;

    /// A path after it has been narrowed to a convex polygon in the world.
    fn through(&self, path: Self::Path, opening: &[Vec4]) -> Self::Path;

    fn visit(&mut self, area: usize, planes: &[Vec4], path: Self::Path);
}

/// One walk from one point.
pub(super) struct Walk<'a, V> {
    passages: &'a Passages,
    origin: Vec3,
    /// What can be seen at most.
    bounding: &'a [Vec4],
    visitor: &'a mut V,
    /// How many more corners may be cut by a plane.
    budget: usize,
    /// The portals of the path so far.
    passed: Vec<usize>,
}

impl<'a, V: Visitor> Walk<'a, V> {
    pub fn new(
        passages: &'a Passages,
        origin: Vec3,
        bounding: &'a [Vec4],
        visitor: &'a mut V,
        budget: usize,
    ) -> Self {
        Self {
            passages,
            origin,
            bounding,
            visitor,
            budget,
            passed: Vec::new(),
        }
    }

    pub fn start(mut self, area: usize, path: V::Path) -> Result<(), TooManyPaths> {
        self.enter(area, &[], path)
    }

    /// `narrowed` holds the planes of the last opening, which come on top of the bounding ones.
    fn enter(&mut self, area: usize, narrowed: &[Vec4], path: V::Path) -> Result<(), TooManyPaths> {
        if self.passed.len() > LONGEST_PATH {
            return Err(TooManyPaths);
        }
        self.visitor.visit(area, narrowed, path);
        let passages = self.passages;
        for exit in &passages.exits[area] {
            let portal = &passages.areas.portals[exit.portal];
            let cost = portal.points.len() * (self.bounding.len() + narrowed.len());
            self.budget = self.budget.checked_sub(cost).ok_or(TooManyPaths)?;

            let distance = exit.plane.dot(self.origin.extend(1.0));
            if (portal.is_shut && !V::PASSES_SHUT)
                || distance < -BEHIND_PORTAL
                || self.passed.contains(&exit.portal)
            {
                continue;
            }
            self.passed.push(exit.portal);
            if distance < NEAR_PORTAL {
                self.enter(exit.into, narrowed, path)?;
            } else {
                let whole: Polygon = portal.points.iter().map(|it| it.extend(1.0)).collect();
                let planes = self.bounding.iter().chain(narrowed).copied();
                let opening = planes.fold(whole, clipped);
                if opening.len() >= 3 {
                    let path = self.visitor.through(path, &opening);
                    self.enter(exit.into, &self.planes_through(&opening, exit), path)?;
                }
            }
            self.passed.pop();
        }
        Ok(())
    }

    /// The planes around what is seen through an opening.
    fn planes_through(&self, opening: &[Vec4], exit: &Exit) -> Planes {
        /// A shorter edge gives no trustworthy plane.
        const SHORTEST_EDGE: f32 = 0.01;

        let middle = opening.iter().sum::<Vec4>() / opening.len() as f32;
        let mut planes = Planes::new();
        planes.push(-exit.plane);
        for (index, from) in opening.iter().enumerate() {
            let edge = (opening[(index + 1) % opening.len()] - from).truncate();
            let normal = edge.cross(from.truncate() - self.origin).try_normalize();
            if let Some(normal) = normal.filter(|_| edge.length() > SHORTEST_EDGE) {
                let plane = normal.extend(-normal.dot(self.origin));
                planes.push(plane * plane.dot(middle).signum());
            }
        }
        planes
    }
}
