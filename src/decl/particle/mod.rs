//! Particles: their declarations, and the quads that they give at a time.
//!
//! Invariant: a particle keeps no state. Its quads are a function of its text and an [`Emission`],
//! so any time costs the same, and they are the same at every level of SIMD.

mod batch;
mod births;
mod bounds;
mod colors;
mod emit;
mod errors;
mod keywords;
mod paths;
mod quads;
mod random;
mod read;
mod stage;
mod surface;
#[cfg(test)]
mod tests;

pub use emit::{Emission, Emitted, Quad};
pub use keywords::{ParticleArguments, ParticleKeyword};
pub use stage::{
    Direction, Distribution, LifeValue, Orientation, ParticlePath, ParticleStage,
    ParticleStatement, Softening,
};
pub use surface::EmittingSurface;

use crate::diagnostic::{Diagnostic, Place, Span};
use crate::dialect::Dialect;

/// A compiled `particle` declaration.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Particle {
    /// The canonical name.
    pub name: String,
    /// The declaration, or `None` if nothing declares the name.
    pub place: Option<Place>,
    /// Whether the engine draws its stand-in, because the text is broken or there is none.
    pub defaulted: bool,
    /// What the engine cannot read. An error at the end of a stage does not default the particle.
    pub errors: Vec<Diagnostic>,
    /// How far towards the eye its depth is moved, when it is a model.
    pub depth_hack: f32,
    /// The stages, in written order.
    pub stages: Box<[ParticleStage]>,
    dialect: Dialect,
}

impl Particle {
    /// The stand-in of `idDeclParticle::DefaultDefinition`.
    pub(crate) fn undeclared(name: &str, dialect: Dialect) -> Self {
        let stage = ParticleStage {
            count: 20,
            life: 1.0,
            ..ParticleStage::new(Span::default())
        };
        Self {
            name: name.to_owned(),
            place: None,
            defaulted: true,
            errors: Vec::new(),
            depth_hack: 0.0,
            stages: Box::new([stage]),
            dialect,
        }
    }
}
