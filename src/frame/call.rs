//! One run of a [`Program`], whose uniforms, textures and overrides are set by name.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use super::draw::Blending;
use super::inputs::{ShaderInputs, TextureBinding};
use super::interned::Interned;
use crate::shader::{Program, VECTOR_BYTES};

/// The value of a WGSL `override`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Override {
    pub name: &'static str,
    pub value: u32,
}

/// All of a call that its pipeline depends on.
#[derive(Clone, Debug)]
pub(crate) struct CallShape {
    pub program: Arc<Program>,
    pub overrides: SmallVec<[Override; 4]>,
    pub blending: Blending,
    /// The indices of the program's textures that are given depths.
    pub unfiltered: SmallVec<[u8; 8]>,
}

impl CallShape {
    fn identity(&self) -> impl Hash + Eq {
        let program = Arc::as_ptr(&self.program);
        (program, &self.overrides, self.blending, &self.unfiltered)
    }
}

impl PartialEq for CallShape {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for CallShape {}

impl Hash for CallShape {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ModuleCall {
    pub shape: Interned<CallShape>,
    /// Where its uniform blocks start in [`ShaderInputs::values`], one after the other.
    pub first_value: usize,
    /// One for each of the program's textures.
    pub textures: SmallVec<[TextureBinding; 7]>,
    /// Set if it adds one light to a surface, in a way that [`sum`](super::optimize) can merge.
    pub summand: Option<Summand>,
    /// The calls that it is the sum of, if it is one.
    pub parts: Vec<ModuleCall>,
}

/// Marks a call of a program that can add up several lights.
///
/// Such a program's second uniform block is an array with an element for each light. Its last
/// textures are those of each light in turn, and the override `LIGHT_n` says what kind of light
/// number `n` is, or with 0 that there is none. A marked call sets only the first light. Any other
/// texture is either the surface's, or is left unbound by the lights that do not need it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Summand {
    /// Calls on one surface with the same number here differ in their light alone.
    pub group: u16,
    pub textures_per_light: u8,
}

/// A call whose inputs are being set. A name that the program lacks is passed over, and what is
/// not set reads as zeros or opaque black.
pub(super) struct CallBuilder<'a> {
    inputs: &'a mut ShaderInputs,
    shape: CallShape,
    first_value: usize,
    textures: SmallVec<[TextureBinding; 7]>,
}

impl ShaderInputs {
    pub(super) fn call(&mut self, program: &Arc<Program>) -> CallBuilder<'_> {
        let first_value = self.values.len();
        let vectors: usize = program.blocks().iter().map(|block| block.vectors()).sum();
        self.values.resize(first_value + vectors, [0.0; 4]);
        CallBuilder {
            inputs: self,
            shape: CallShape {
                program: Arc::clone(program),
                overrides: SmallVec::new(),
                blending: Blending::REPLACE,
                unfiltered: SmallVec::new(),
            },
            first_value,
            textures: smallvec::smallvec![TextureBinding::UNBOUND; program.textures().len()],
        }
    }
}

impl CallBuilder<'_> {
    /// Sets a uniform in each block that has it, to as much of `value` as it holds.
    pub fn set(&mut self, name: &str, value: impl bytemuck::NoUninit) -> &mut Self {
        self.set_bytes(name, bytemuck::bytes_of(&value))
    }

    /// The same for a value of any length.
    pub fn set_bytes(&mut self, name: &str, value: &[u8]) -> &mut Self {
        let mut blocks: &mut [u8] =
            bytemuck::cast_slice_mut(&mut self.inputs.values[self.first_value..]);
        for block in self.shape.program.blocks() {
            if let Some(field) = block.fields.iter().find(|field| field.name == name) {
                let length = field.size.min(value.len());
                blocks[field.offset..][..length].copy_from_slice(&value[..length]);
            }
            blocks = &mut blocks[block.vectors() * VECTOR_BYTES..];
        }
        self
    }

    pub fn bind(&mut self, name: &str, binding: TextureBinding) -> &mut Self {
        let slots = self.shape.program.textures();
        if let Some(index) = slots.iter().position(|slot| slot.name == name) {
            self.textures[index] = self.inputs.seen_as(binding, slots[index].is_cube);
        }
        self
    }

    /// Gives an `override` its value. Each value makes a pipeline of its own.
    pub fn specialize(&mut self, name: &'static str, value: impl Into<u32>) -> &mut Self {
        let value = value.into();
        self.shape.overrides.push(Override { name, value });
        self
    }

    pub fn finish(&mut self, blending: Blending) -> ModuleCall {
        let shape = CallShape {
            blending,
            unfiltered: TextureBinding::unfiltered_among(&self.textures),
            ..self.shape.clone()
        };
        ModuleCall {
            shape: self.inputs.call_shapes.intern(shape),
            first_value: self.first_value,
            textures: std::mem::take(&mut self.textures),
            summand: None,
            parts: Vec::new(),
        }
    }
}
