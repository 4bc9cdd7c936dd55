//! Turns draws that differ only in their numbers into instances of one draw.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;

use crate::frame::draw::{Draw, Shading};
use crate::frame::layer::Layer;

/// Fewer draws than this are not worth a pipeline of their own.
const FEWEST_INSTANCES: usize = 4;

/// A draw that is equal to those that it can be an instance of.
struct Alike<'a>(&'a Draw);

impl<'a> Alike<'a> {
    fn structure(&self) -> impl Hash + Eq {
        let draw = self.0;
        let needed_scissor = draw.scissor.cuts.then_some(draw.scissor.rect);
        let mesh = Arc::as_ptr(&draw.mesh);
        (
            mesh,
            &draw.triangles,
            draw.state,
            draw.depth_offset.to_bits(),
            needed_scissor,
            draw.clip,
        )
    }

    fn layers(&self) -> impl Iterator<Item = impl Hash + Eq> {
        let layers = self.0.layers().iter();
        layers.map(|layer: &'a Layer| (&layer.shape, &layer.textures))
    }
}

impl PartialEq for Alike<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.structure() == other.structure() && self.layers().eq(other.layers())
    }
}

impl Eq for Alike<'_> {}

impl Hash for Alike<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.structure().hash(hasher);
        for layer in self.layers() {
            layer.hash(hasher);
        }
    }
}

/// Brings like draws together, in the order of the first of each kind. Their order must not matter.
#[expect(
    clippy::mutable_key_type,
    reason = "a mesh's caches take no part in the key"
)]
pub(super) fn bring_together(draws: &mut Vec<Draw>) {
    let mut kinds = HashMap::default();
    let mut kind_of_draw = Vec::with_capacity(draws.len());
    for draw in draws.iter() {
        let next_kind = kinds.len();
        kind_of_draw.push(*kinds.entry(Alike(draw)).or_insert(next_kind));
    }
    if kinds.len() == draws.len() {
        return;
    }

    let mut groups: Vec<Vec<Draw>> = Vec::new();
    groups.resize_with(kinds.len(), Vec::new);
    for (draw, kind) in draws.drain(..).zip(kind_of_draw) {
        groups[kind].push(draw);
    }
    draws.extend(groups.into_iter().flatten());
}

/// Merges each run of like draws. Instances are drawn in order, so blending is unchanged.
pub(super) fn merge_runs(draws: Vec<Draw>) -> Vec<Draw> {
    let are_alike = |a: &Draw, b: &Draw| !a.layers().is_empty() && Alike(a) == Alike(b);
    let run_lengths: Vec<usize> = draws.chunk_by(are_alike).map(<[Draw]>::len).collect();
    if run_lengths.iter().all(|&length| length < FEWEST_INSTANCES) {
        return draws;
    }

    let mut merged = Vec::with_capacity(run_lengths.len());
    let mut draws = draws.into_iter();
    for length in run_lengths {
        let mut run = draws.by_ref().take(length);
        if length < FEWEST_INSTANCES {
            merged.extend(run);
        } else if let Some(mut first) = run.next() {
            for other in run {
                add_instance(&mut first, other);
            }
            merged.push(first);
        }
    }
    merged
}

fn add_instance(draw: &mut Draw, other: Draw) {
    draw.scissor.rect = draw.scissor.rect.union(other.scissor.rect);
    if let (Shading::Arb(arb), Shading::Arb(instance)) = (&mut draw.shading, other.shading) {
        arb.instances.push(instance.layers);
    }
}
