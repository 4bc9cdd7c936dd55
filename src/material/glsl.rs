//! What a stage gives to its `glslProgram` (Quake 4).

use super::ImageRef;
use crate::diagnostic::Span;
use crate::expr::Value;
use crate::syntax::EngineValue;

/// What a `shaderParm` sets its uniform to.
#[derive(Clone, Debug)]
pub enum ShaderValue {
    /// One to four numbers. The uniform must have as many.
    Numbers(Vec<Value>),
    /// A `vec4` of the engine's, or an array of them.
    Engine {
        /// Which one.
        value: EngineValue,
        /// Its name, as written.
        word: String,
    },
}

/// A `shaderParm`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShaderParm {
    /// The name of the uniform, whose case counts.
    pub name: String,
    /// What it is set to.
    pub value: ShaderValue,
    /// Where the uniform is named.
    pub span: Span,
}

impl ShaderParm {
    /// Its expressions.
    pub fn numbers(&self) -> &[Value] {
        match &self.value {
            ShaderValue::Numbers(numbers) => numbers,
            ShaderValue::Engine { .. } => &[],
        }
    }
}

/// A `shaderTexture`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShaderTexture {
    /// The name of the sampler, whose case counts.
    pub name: String,
    /// The image that it reads.
    pub image: ImageRef,
    /// Where the sampler is named.
    pub span: Span,
}
