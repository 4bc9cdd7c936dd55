//! What makes two draws alike: enough to share a pipeline, or to be instances of one another.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use super::draw::{Draw, Layer, Picture, Scope, State};
use crate::arb::Program;
use crate::material::{Blend, Channels};

/// A program, equal to any other with the same text.
#[derive(Clone)]
struct ProgramKey(Arc<Program>);

impl PartialEq for ProgramKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.place.text() == other.0.place.text()
    }
}

impl Eq for ProgramKey {}

impl Hash for ProgramKey {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.fingerprint.hash(hasher);
    }
}

/// How a shader gets the texels of one texture unit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum UnitKey {
    Solid([u8; 4]),
    Normalize,
    SpecularCurve,
    /// From the draw's sampled picture with this index.
    Sampled(Option<usize>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct LayerKey {
    programs: [ProgramKey; 2],
    fed: crate::arb::engine::VertexFeed,
    has_constant_color: bool,
    blend: Blend,
    masked: Channels,
    scopes: SmallVec<[Scope; 32]>,
    /// The bits of the uniforms that are compiled in.
    fixed: SmallVec<[[u32; 4]; 4]>,
    units: SmallVec<[UnitKey; 8]>,
}

impl LayerKey {
    fn of(layer: &Layer, sampled: &[&Picture]) -> Self {
        let uniforms = || layer.uniforms.iter().flatten();
        let fixed = uniforms().filter(|uniform| uniform.scope == Scope::Fixed);
        let unit = |picture: &Picture| match *picture {
            Picture::Solid(color) => UnitKey::Solid(color),
            Picture::Normalize => UnitKey::Normalize,
            Picture::SpecularCurve => UnitKey::SpecularCurve,
            _ => UnitKey::Sampled(
                sampled
                    .iter()
                    .position(|known| known.identity() == picture.identity()),
            ),
        };
        Self {
            programs: layer.programs.clone().map(ProgramKey),
            fed: layer.fed,
            has_constant_color: layer.has_constant_color,
            blend: layer.blend,
            masked: layer.masked,
            scopes: uniforms().map(|uniform| uniform.scope).collect(),
            fixed: fixed
                .map(|uniform| uniform.value.map(f32::to_bits))
                .collect(),
            units: layer.pictures.iter().map(unit).collect(),
        }
    }
}

/// Everything that a draw's pipeline depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    state: State,
    is_instanced: bool,
    layers: Vec<LayerKey>,
}

impl PipelineKey {
    pub fn of(draw: &Draw) -> Self {
        let sampled = draw.sampled();
        Self {
            state: draw.state,
            is_instanced: !draw.instances.is_empty(),
            layers: draw
                .layers
                .iter()
                .map(|layer| LayerKey::of(layer, &sampled))
                .collect(),
        }
    }
}

/// Equal for draws that can be instances of each other.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct InstanceKey<'a> {
    pipeline: PipelineKey,
    mesh_address: usize,
    triangles: Option<&'a [u32]>,
    pictures: SmallVec<[Option<usize>; 8]>,
    depth_offset_bits: u32,
}

impl<'a> InstanceKey<'a> {
    /// `indices` are those of the draw's plan.
    pub fn of(draw: &Draw, indices: &'a [u32]) -> Self {
        Self {
            pipeline: PipelineKey::of(draw),
            mesh_address: Arc::as_ptr(&draw.mesh).addr(),
            triangles: draw
                .indices
                .as_ref()
                .map(|range| &indices[range.start as usize..range.end as usize]),
            pictures: draw
                .sampled()
                .iter()
                .map(|picture| picture.identity())
                .collect(),
            depth_offset_bits: draw.depth_offset.to_bits(),
        }
    }
}
