//! The areas of a compiled map, the portals between them, and the tree that finds them.
//!
//! Invariant: every index is in range, and no node has two parents, so a walk from the root ends.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use smallvec::{SmallVec, smallvec};

/// An opening between two areas.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Portal {
    /// A convex polygon of at least three points, clockwise as seen from the area `front`.
    pub points: Vec<Vec3>,
    /// The area on one side.
    pub front: usize,
    /// The area on the other.
    pub back: usize,
    /// Whether a door or another entity shuts it.
    pub is_shut: bool,
}

/// What lies on one side of a node's plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Child {
    Node(u32),
    Area(u32),
    /// A wall, or the outside of the map.
    Solid,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Node {
    pub plane: Vec4,
    pub positive: Child,
    pub negative: Child,
}

/// How a map is divided.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Areas {
    /// How many areas there are.
    pub count: usize,
    /// The portals between them.
    pub portals: Vec<Portal>,
    /// The first is the root, and there is one.
    pub(super) nodes: Arc<[Node]>,
}

impl Areas {
    /// The area that a point is in. It is in none if it is in a wall, or outside the map.
    pub fn area_of(&self, point: Vec3) -> Option<usize> {
        let mut node = &self.nodes[0];
        loop {
            let child = if node.plane.dot(point.extend(1.0)) > 0.0 {
                node.positive
            } else {
                node.negative
            };
            match child {
                Child::Node(index) => node = &self.nodes[index as usize],
                Child::Area(area) => return Some(area as usize),
                Child::Solid => return None,
            }
        }
    }

    /// The areas that a box or a pyramid with these corners touches, sorted. Like the engine's
    /// `PushVolumeIntoTree`, it may name one that the volume only comes near.
    pub fn areas_touching(&self, corners: &[Vec3; 8]) -> SmallVec<[usize; 4]> {
        let mut areas = SmallVec::new();
        let mut pending: SmallVec<[Child; 32]> = smallvec![Child::Node(0)];
        while let Some(child) = pending.pop() {
            match child {
                Child::Node(index) => {
                    let node = &self.nodes[index as usize];
                    let distances = corners.map(|corner| node.plane.dot(corner.extend(1.0)));
                    if distances.iter().any(|&distance| distance >= 0.0) {
                        pending.push(node.positive);
                    }
                    if distances.iter().any(|&distance| distance <= 0.0) {
                        pending.push(node.negative);
                    }
                }
                Child::Area(area) if areas.last() != Some(&(area as usize)) => {
                    areas.push(area as usize);
                }
                Child::Area(_) | Child::Solid => {}
            }
        }
        areas.sort_unstable();
        areas.dedup();
        areas
    }
}
