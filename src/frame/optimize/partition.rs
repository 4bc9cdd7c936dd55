//! Sorts a mesh's triangles by which of a few lights reach them, and keeps the result while the
//! same lights go on reaching the same triangles.

use std::sync::Arc;

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::merge::MOST_LIGHTS;
use crate::frame::draw::Draw;
use crate::mesh::{IndexList, Mesh};
use crate::world::Triangles;

/// Some of a list of lights, as a bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LightSet(usize);

impl LightSet {
    fn first(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    fn insert(&mut self, index: usize) {
        self.0 |= 1 << index;
    }

    pub fn pick(self, lights: &[Draw]) -> impl Iterator<Item = &Draw> {
        let indices = (0..lights.len()).filter(move |index| self.0 >> index & 1 != 0);
        indices.map(|index| &lights[index])
    }
}

/// The triangles that one set of lights reaches.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub lights: LightSet,
    pub triangles: Triangles,
}

type Parts = SmallVec<[Part; 2]>;

#[derive(Debug, PartialEq, Eq, Hash)]
struct Key {
    mesh_address: usize,
    /// What each light reaches.
    reached: SmallVec<[Triangles; MOST_LIGHTS]>,
}

#[derive(Debug)]
struct Kept {
    parts: Parts,
    /// Keeps its address from being used again.
    _mesh: Arc<Mesh>,
    is_used: bool,
}

#[derive(Debug, Default)]
pub(super) struct Partitions(HashMap<Key, Kept>);

impl Partitions {
    pub fn of(&mut self, mesh: &Arc<Mesh>, lights: &[Draw]) -> Parts {
        if lights.iter().all(|light| light.triangles == Triangles::All) {
            return smallvec![Part {
                lights: LightSet::first(lights.len()),
                triangles: Triangles::All,
            }];
        }
        let key = Key {
            mesh_address: Arc::as_ptr(mesh).addr(),
            reached: lights.iter().map(|light| light.triangles.clone()).collect(),
        };
        let kept = self.0.entry(key).or_insert_with_key(|key| Kept {
            parts: partition(mesh, &key.reached),
            _mesh: Arc::clone(mesh),
            is_used: true,
        });
        kept.is_used = true;
        kept.parts.clone()
    }

    /// Drops what the last plan had no use for.
    pub fn end_frame(&mut self) {
        self.0.retain(|_, kept| std::mem::take(&mut kept.is_used));
    }
}

/// Each light's triangles are in the mesh's order, so one pass over all of them finds each.
fn partition(mesh: &Mesh, reached: &[Triangles]) -> Parts {
    let mut still_to_find: Vec<&[u32]> = reached
        .iter()
        .map(|triangles| triangles.indices(mesh))
        .collect();
    let mut groups = vec![Vec::new(); 1 << reached.len()];
    for triangle in mesh.triangles() {
        let mut lights = LightSet::default();
        for (light, remaining) in still_to_find.iter_mut().enumerate() {
            if let Some(later) = remaining.strip_prefix(triangle) {
                *remaining = later;
                lights.insert(light);
            }
        }
        groups[lights.0].extend(triangle);
    }

    let mut parts = Parts::new();
    for (lights, indices) in groups.into_iter().enumerate() {
        if !indices.is_empty() {
            parts.push(Part {
                lights: LightSet(lights),
                triangles: Triangles::Listed(Arc::new(IndexList::new(indices))),
            });
        }
    }
    parts
}
