//! What an engine gives the shaders that it loads, and under which names.

use crate::shader::VertexField;

/// A uniform that the engine sets.
#[derive(Debug)]
pub(crate) struct EngineUniform {
    pub name: &'static str,
    /// OpenGL refuses to set one that is declared with another type.
    pub type_name: &'static str,
}

/// The names by which an engine finds a shader's attributes, uniforms and samplers.
#[derive(Debug)]
pub struct Conventions {
    pub(super) attributes: &'static [(&'static str, VertexField)],
    pub(crate) uniforms: &'static [EngineUniform],
    /// The sampler of each texture unit. Any other keeps the value 0, and so reads the first unit.
    pub(super) samplers: &'static [&'static str],
    /// Whether a material can set any uniform that holds floats, by its name.
    pub(super) has_named_parms: bool,
    /// Whether it keeps OpenGL's old state, such as `gl_ModelViewMatrix` and `gl_Vertex`.
    pub(super) has_fixed_function: bool,
}

impl Conventions {
    pub(super) fn attribute(&self, name: &str) -> Option<VertexField> {
        let found = self.attributes.iter().find(|(known, _)| *known == name);
        found.map(|&(_, field)| field)
    }

    pub(super) fn uniform(&self, name: &str) -> Option<&EngineUniform> {
        self.uniforms.iter().find(|uniform| uniform.name == name)
    }

    /// The name of the texture that a sampler reads.
    pub(super) fn texture(&self, sampler: &str) -> String {
        super::builtins::safe_name(match self.samplers.first() {
            Some(first) if !self.samplers.contains(&sampler) => first,
            _ => sampler,
        })
    }
}
