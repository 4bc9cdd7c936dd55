//! Turns draws that differ only in their numbers into instances of one draw.

use super::draw::{Draw, Step};
use super::keys::InstanceKey;

/// Fewer draws than this are not worth a pipeline of their own.
const FEWEST: usize = 4;

/// Brings like draws together, in the order of the first of each kind. The draws' order must not matter.
pub(super) fn group(mut draws: Vec<Draw>, indices: &[u32]) -> Vec<Draw> {
    let mut kinds = foldhash::HashMap::default();
    draws.sort_by_cached_key(|draw| {
        let next = kinds.len();
        *kinds.entry(InstanceKey::of(draw, indices)).or_insert(next)
    });
    draws
}

/// Merges each run of like draws. Instances are drawn in order, so blending is unchanged.
pub(super) fn merge(steps: Vec<Step>, indices: &[u32]) -> Vec<Step> {
    let keys: Vec<_> = steps
        .iter()
        .map(|step| {
            if let Step::Draw(draw) = step {
                Some(InstanceKey::of(draw, indices))
            } else {
                None
            }
        })
        .collect();
    let (mut steps, mut merged) = (steps.into_iter(), Vec::new());
    for run in keys.chunk_by(|a, b| a.is_some() && a == b) {
        let mut alike = steps.by_ref().take(run.len());
        merged.extend(alike.next());
        match merged.last_mut() {
            Some(Step::Draw(first)) if run.len() >= FEWEST => {
                first.instances.extend(alike.filter_map(|step| {
                    if let Step::Draw(draw) = step {
                        Some(draw.layers)
                    } else {
                        None
                    }
                }))
            }
            _ => merged.extend(alike),
        }
    }
    merged
}
