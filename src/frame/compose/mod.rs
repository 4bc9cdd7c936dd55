//! Makes one shader of the ARB programs of a draw's layers.
//!
//! All layers go through one builder, so what they have in common is computed once: a texture
//! read, a varying, the position. Only components that a fragment program reads become varyings.

mod blend;
mod composer;
mod computed;
mod varyings;

use smallvec::SmallVec;

use super::draw::{ArbShading, Blending};
use super::inputs::{ComputedTexture, TextureBinding};
use super::interned::Interned;
use super::layer::LayerShape;
use crate::limits::SHADER_CHAIN;
use crate::shader::{PerStage, Program, ProgramError};

/// Vectors in the uniform block of an instanced draw. Every device allows this many.
pub(crate) const INSTANCE_BLOCK: usize = 1024;

/// How a shader gets the texels of one texture unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Unit {
    Computed(ComputedTexture),
    /// From the draw's bound texture with this index.
    Sampled(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct ComposedLayer {
    shape: Interned<LayerShape>,
    /// One for each texture unit that the fragment program samples.
    units: SmallVec<[Unit; 8]>,
}

/// All that the shader of a draw of layers depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Composition {
    layers: SmallVec<[ComposedLayer; 2]>,
    is_instanced: bool,
    reversed_depth: bool,
    /// The indices of the bound textures that hold depths.
    pub unfiltered: SmallVec<[u8; 8]>,
}

/// Where the value of one vector of a uniform block comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    /// A layer's value with this index.
    Value { layer: usize, index: usize },
    /// The factors of z and w that turn OpenGL's clip depth into wgpu's.
    DepthFactors,
    /// The target's width and height.
    Viewport,
}

pub(crate) struct Composed {
    /// It has one uniform block for each stage.
    pub program: Program,
    /// What the blocks hold. When instanced, the vertex shader's has all slots, for one instance
    /// after another.
    pub slots: PerStage<Vec<Slot>>,
}

/// Why layers cannot be one shader.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ComposeError {
    #[error("it has a chain of {0} dependent instructions, and the limit is {SHADER_CHAIN}")]
    LongChain(usize),
    #[error("it reads more than {INSTANCE_BLOCK} parameters")]
    ManyParameters,
    #[error(transparent)]
    Program(#[from] ProgramError),
}

impl Composition {
    /// `bound` are the draw's bound textures.
    pub fn new(shading: &ArbShading, bound: &[TextureBinding], reversed_depth: bool) -> Self {
        let unit = |texture: &TextureBinding| match *texture {
            TextureBinding::Computed(computed) => Unit::Computed(computed),
            _ => {
                let index = bound.iter().position(|known| known == texture);
                Unit::Sampled(index.unwrap_or_default() as u8)
            }
        };
        let layers = shading.layers.iter().map(|layer| ComposedLayer {
            shape: layer.shape.clone(),
            units: layer.textures.iter().map(unit).collect(),
        });
        Self {
            layers: layers.collect(),
            is_instanced: !shading.instances.is_empty(),
            reversed_depth,
            unfiltered: TextureBinding::unfiltered_among(bound),
        }
    }

    /// The file of its first fragment program, for messages.
    pub fn name(&self) -> &str {
        let program = &self.layers[0].shape.programs.fragment;
        &program.place.source.origin().path
    }

    /// The blending that is left to the GPU.
    pub fn blending(&self) -> Blending {
        self.layers[0].shape.blending
    }

    pub fn compose(&self) -> Result<Composed, ComposeError> {
        composer::compose(self)
    }
}
