//! One run of an ARB vertex and fragment program, with what the engine binds for them.
//!
//! A layer's *shape* decides its pipeline, and its numbers go in uniforms. Editing a number in a
//! material therefore builds no pipeline.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use glam::Vec4;
use smallvec::SmallVec;

use super::draw::Blending;
use super::eye::Placement;
use super::inputs::{ShaderInputs, TextureBinding};
use super::interned::Interned;
use crate::arb::engine::VertexFeed;
use crate::arb::{Matrix, MatrixForm, Parameter, Program, Target};
use crate::shader::{PerStage, ShaderStage};

/// How widely a uniform's value is shared. Layers of one draw that read the same parameter in the
/// same scope use one slot, which lets their shader share the work that depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    /// It follows from the structure, so it is compiled into the shader.
    Constant,
    Surface,
    /// Of the surface's stage with this index.
    Stage(u8),
    Layer,
}

/// The value of one of a program's parameters.
#[derive(Clone, Copy, Debug)]
pub(super) struct Uniform {
    pub value: Vec4,
    pub scope: Scope,
}

impl Uniform {
    pub const ZERO: Self = Self::constant(Vec4::ZERO);

    pub const fn constant(value: Vec4) -> Self {
        Self::shared(value, Scope::Constant)
    }

    pub const fn own(value: Vec4) -> Self {
        Self::shared(value, Scope::Layer)
    }

    pub const fn shared(value: Vec4, scope: Scope) -> Self {
        Self { value, scope }
    }
}

/// A program that is equal to any other with the same text.
#[derive(Clone, Debug)]
pub(crate) struct ProgramKey(Arc<Program>);

impl Deref for ProgramKey {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.0
    }
}

impl PartialEq for ProgramKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.place.text() == other.place.text()
    }
}

impl Eq for ProgramKey {}

impl Hash for ProgramKey {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.fingerprint.hash(hasher);
    }
}

/// All of a layer but its numbers and textures.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LayerShape {
    pub programs: PerStage<ProgramKey>,
    /// One for each value of the layer: the vertex program's parameters, the fragment program's,
    /// and then the constant colour if there is one.
    pub scopes: SmallVec<[Scope; 32]>,
    /// The bits of the values whose scope is [`Scope::Constant`], in their order.
    pub constants: SmallVec<[[u32; 4]; 12]>,
    pub feed: VertexFeed,
    /// Whether `vertex.color` is one more value, and not the mesh's.
    pub has_constant_color: bool,
    pub blending: Blending,
}

impl LayerShape {
    /// The index among the layer's values of a program's parameter with this index.
    pub fn value_index(&self, stage: ShaderStage, parameter: usize) -> usize {
        match stage {
            ShaderStage::Vertex => parameter,
            ShaderStage::Fragment => self.programs.vertex.parameters.len() + parameter,
        }
    }

    /// Whether it only computes a colour, and so covers the same pixels as any other such layer.
    pub fn only_shades(&self) -> bool {
        self.programs.iter().all(|program| program.only_shades())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub shape: Interned<LayerShape>,
    /// Where its values start in [`ShaderInputs::values`].
    pub first_value: usize,
    /// One for each texture unit that the fragment program samples, in their order.
    pub textures: SmallVec<[TextureBinding; 7]>,
}

impl Layer {
    /// The value of a parameter, if its vertex program reads that.
    pub fn vertex_value(&self, parameter: &Parameter, inputs: &ShaderInputs) -> Option<Vec4> {
        let reads = &self.shape.programs.vertex.parameters;
        let index = reads.iter().position(|read| read.parameter == *parameter)?;
        Some(inputs.values[self.first_value + index].into())
    }
}

/// What the engine has bound when it runs a pair of programs. Whatever is left out reads as zeros.
pub(super) struct ArbState<'a> {
    pub env: PerStage<&'a [Uniform]>,
    pub local: PerStage<&'a [Uniform]>,
    /// By texture unit.
    pub units: &'a [TextureBinding],
    pub feed: VertexFeed,
    /// Takes the place of the mesh's vertex colours.
    pub constant_color: Option<Vec4>,
    pub blending: Blending,
}

impl Default for ArbState<'_> {
    fn default() -> Self {
        Self {
            env: PerStage::default(),
            local: PerStage::default(),
            units: &[],
            feed: VertexFeed::Stage,
            constant_color: None,
            blending: Blending::REPLACE,
        }
    }
}

fn matrix_row(placement: &Placement, matrix: Matrix, form: MatrixForm, row: usize) -> Uniform {
    let matrix = match matrix {
        Matrix::Mvp => &placement.to_clip,
        Matrix::ModelView => &placement.to_eye,
        Matrix::Projection => &placement.projection,
        // The engine leaves all others the identity while programs run.
        _ => return Uniform::constant(Vec4::AXES[row]),
    };
    let value = match form {
        MatrixForm::Plain => matrix.row(row),
        MatrixForm::Transpose => matrix.col(row),
        MatrixForm::Inverse => matrix.inverse().row(row),
        MatrixForm::InverseTranspose => matrix.inverse().col(row),
    };
    Uniform::shared(value, Scope::Surface)
}

impl ArbState<'_> {
    fn parameter(
        &self,
        placement: &Placement,
        stage: ShaderStage,
        parameter: &Parameter,
    ) -> Uniform {
        let set = match *parameter {
            Parameter::Matrix(matrix, form, row) => {
                return matrix_row(placement, matrix, form, row.into());
            }
            Parameter::Env(index) => self.env[stage].get(usize::from(index)),
            Parameter::Local(index) => self.local[stage].get(usize::from(index)),
            _ => None,
        };
        set.copied().unwrap_or(Uniform::ZERO)
    }
}

impl ShaderInputs {
    pub(super) fn layer(
        &mut self,
        programs: PerStage<&Arc<Program>>,
        placement: &Placement,
        state: &ArbState<'_>,
    ) -> Layer {
        let mut shape = LayerShape {
            programs: programs.map(|program| ProgramKey(Arc::clone(program))),
            scopes: SmallVec::new(),
            constants: SmallVec::new(),
            feed: state.feed,
            has_constant_color: state.constant_color.is_some(),
            blending: state.blending,
        };
        let first_value = self.values.len();
        let mut add = |uniform: Uniform| {
            let value = uniform.value.to_array();
            self.values.push(value);
            shape.scopes.push(uniform.scope);
            if uniform.scope == Scope::Constant {
                shape.constants.push(value.map(f32::to_bits));
            }
        };
        for &stage in ShaderStage::ALL {
            for read in &programs[stage].parameters {
                add(state.parameter(placement, stage, &read.parameter));
            }
        }
        if let Some(color) = state.constant_color {
            add(Uniform::own(color));
        }

        let mut textures = SmallVec::new();
        for read in &programs.fragment.textures {
            textures.push(
                match (state.units.get(usize::from(read.unit)), read.target) {
                    (Some(&bound), Target::D2) => self.seen_as(bound, false),
                    (Some(&bound), Target::Cube) => self.seen_as(bound, true),
                    _ => TextureBinding::UNBOUND,
                },
            );
        }
        Layer {
            shape: self.layer_shapes.intern(shape),
            first_value,
            textures,
        }
    }
}
