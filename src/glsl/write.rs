//! Writes a compiled program for another API, and says where it expects its inputs.

use std::collections::BTreeSet;

use naga::ir::Expression;
use serde::Serialize;

use crate::shader::{self, Language, Program, ShaderStage, TextureSlot, UniformField};

/// Why a shader cannot be written in a language.
#[derive(Debug, thiserror::Error)]
#[error("cannot write the shader as {language}")]
pub struct WriteError {
    language: Language,
    #[source]
    cause: Box<dyn std::error::Error + Send + Sync>,
}

/// One shader of a program from [`compile`](super::compile), as text, or for SPIR-V as
/// little-endian words.
pub fn write(
    program: &Program,
    stage: ShaderStage,
    language: Language,
) -> Result<Vec<u8>, WriteError> {
    let module = program.module(stage);
    let failed = |cause| WriteError { language, cause };
    let info = shader::validate(module).map_err(|cause| failed(cause.into()))?;
    shader::write(module, &info, language, Some(stage)).map_err(|cause| failed(cause.into()))
}

/// The names of the samplers and uniforms that a program's own code reads. Each uniform is copied
/// to a variable of its name before that code runs.
pub(crate) fn names_read(program: &Program) -> BTreeSet<&str> {
    let fields = program.blocks().iter().flat_map(|block| &block.fields);
    let textures = program.textures().iter().map(|slot| &slot.name);
    let bound: Vec<_> = fields.map(|field| &field.name).chain(textures).collect();

    let mut names = BTreeSet::new();
    for module in ShaderStage::ALL.iter().map(|&stage| program.module(stage)) {
        for (_, function) in module.functions.iter() {
            for (_, expression) in function.expressions.iter() {
                if let Expression::Load { pointer: read }
                | Expression::AccessIndex { base: read, .. }
                | Expression::ImageSample { image: read, .. }
                | Expression::ImageLoad { image: read, .. } = *expression
                    && let Expression::GlobalVariable(global) = function.expressions[read]
                    && let Some(name) = &module.global_variables[global].name
                    && bound.contains(&name)
                {
                    names.insert(name.as_str());
                }
            }
        }
    }
    names
}

/// The bindings of a program, as `idmtr shader --reflect` prints them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Layout {
    /// The members of the uniform block at binding 0 of group 0, which both shaders share.
    pub uniforms: Vec<UniformLayout>,
    /// The textures in group 1.
    pub textures: Vec<TextureLayout>,
    /// The locations of the vertex attributes that it reads.
    pub attributes: Vec<u32>,
}

/// One member of the uniform block.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UniformLayout {
    /// Its name.
    pub name: String,
    /// Bytes from the start of the block.
    pub offset: usize,
    /// How many bytes it takes.
    pub size: usize,
}

/// A texture with its sampler.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TextureLayout {
    /// Its name.
    pub name: String,
    /// Whether it is a cube map.
    pub cube: bool,
    /// The texture's binding in group 1.
    pub binding: usize,
    /// The sampler's binding in group 1.
    pub sampler_binding: usize,
}

impl Layout {
    /// That of a program from [`compile`](super::compile).
    pub fn of(program: &Program) -> Self {
        let uniform = |field: &UniformField| UniformLayout {
            name: field.name.clone(),
            offset: field.offset,
            size: field.size,
        };
        let texture = |(index, slot): (usize, &TextureSlot)| TextureLayout {
            name: slot.name.clone(),
            cube: slot.is_cube,
            binding: 2 * index,
            sampler_binding: 2 * index + 1,
        };
        let fields = program.blocks().iter().flat_map(|block| &block.fields);
        Self {
            uniforms: fields.map(uniform).collect(),
            textures: program.textures().iter().enumerate().map(texture).collect(),
            attributes: program.input_locations(ShaderStage::Vertex),
        }
    }
}
