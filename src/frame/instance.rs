//! Turns draws that differ only in their numbers into instances of one draw.

use std::hash::BuildHasher;
use std::sync::Arc;

use super::draw::{Draw, Step};

/// Fewer draws than this are not worth a pipeline of their own.
const FEWEST: usize = 4;

/// Equal for draws that can be instances of each other.
fn likeness(draw: &Draw, indices: &[u32]) -> u64 {
    let triangles = draw.indices.as_ref().map(|range| &indices[range.start as usize..range.end as usize]);
    let pictures: smallvec::SmallVec<[_; 8]> = draw.sampled().iter().map(|picture| picture.identity()).collect();
    foldhash::quality::FixedState::default().hash_one((
        draw.structure(),
        Arc::as_ptr(&draw.mesh),
        triangles,
        pictures,
        draw.depth_offset.to_bits(),
    ))
}

/// Brings like draws together, in the order of the first of each kind. The draws' order must not matter.
pub(super) fn group(mut draws: Vec<Draw>, indices: &[u32]) -> Vec<Draw> {
    let mut kinds = foldhash::HashMap::default();
    draws.sort_by_cached_key(|draw| {
        let next = kinds.len();
        *kinds.entry(likeness(draw, indices)).or_insert(next)
    });
    draws
}

/// Merges each run of like draws. Instances are drawn in order, so blending is unchanged.
pub(super) fn merge(steps: Vec<Step>, indices: &[u32]) -> Vec<Step> {
    let keys: Vec<_> = steps
        .iter()
        .map(|step| if let Step::Draw(draw) = step { Some(likeness(draw, indices)) } else { None })
        .collect();
    let (mut steps, mut merged) = (steps.into_iter(), Vec::new());
    for run in keys.chunk_by(|a, b| a.is_some() && a == b) {
        let mut alike = steps.by_ref().take(run.len());
        merged.extend(alike.next());
        match merged.last_mut() {
            Some(Step::Draw(first)) if run.len() >= FEWEST => first
                .instances
                .extend(alike.filter_map(|step| if let Step::Draw(draw) = step { Some(draw.layers) } else { None })),
            _ => merged.extend(alike),
        }
    }
    merged
}
