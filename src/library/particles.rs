//! Particle systems with the materials of their stages.

use std::ops::Deref;
use std::sync::Arc;

use super::graph::{Name, Node};
use super::{Library, LoadId, LoadedMaterial};
use crate::decl::{Particle, ParticleStage};
use crate::diagnostic::{Code, Diagnostic, Findings, quote};
use crate::dialect::DeclarationKind;

/// What a [`LoadedParticle`] holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParticleAssets {
    /// The declaration.
    pub particle: Arc<Particle>,
    /// One for each of its stages.
    pub materials: Vec<LoadedMaterial>,
    /// What is wrong with it and with its materials, and what is supplied or not drawn.
    pub diagnostics: Vec<Diagnostic>,
    id: LoadId,
}

/// A particle system that needs no library to be drawn. Like a [`LoadedMaterial`], it is a shared
/// handle.
#[derive(Clone, Debug)]
pub struct LoadedParticle(Arc<ParticleAssets>);

impl LoadedParticle {
    /// The same system with other materials, as a skin or an entity's own material gives it.
    #[must_use]
    pub fn with_materials(&self, replace: impl FnMut(&LoadedMaterial) -> LoadedMaterial) -> Self {
        Self(Arc::new(ParticleAssets {
            materials: self.materials.iter().map(replace).collect(),
            ..ParticleAssets::clone(self)
        }))
    }
}

impl AsRef<LoadId> for LoadedParticle {
    fn as_ref(&self) -> &LoadId {
        &self.0.id
    }
}

impl Deref for LoadedParticle {
    type Target = ParticleAssets;

    fn deref(&self) -> &ParticleAssets {
        &self.0
    }
}

impl Library {
    pub(super) fn particle_node(&self, name: &str) -> Node {
        Node::Particle(self.particle(name).name.as_str().into())
    }

    /// Loads a particle system with its materials. It is kept as [`load`](Self::load) keeps a
    /// material.
    pub fn load_particle(&self, name: &str) -> LoadedParticle {
        let name = self.particle(name).name.clone();
        let node = Node::Particle(name.as_str().into());
        LoadedParticle(self.cached(&node, |recorder, id| {
            let declared = Name::new(DeclarationKind::Particle, &name);
            recorder.uses(Node::Declaration(declared.clone()));
            recorder.uses(Node::Place(declared));
            let particle = self.particle(&name);
            let mut findings = Findings::from_iter(particle.errors.iter().cloned());
            if particle.place.is_none() {
                recorder.uses(Node::Names(DeclarationKind::Particle));
                findings.insert(self.undeclared_particle(&name));
            }
            let mut materials = Vec::new();
            for stage in &particle.stages {
                let material = self.load_part(&stage.material, recorder);
                for finding in &material.diagnostics {
                    findings.insert(match material.material.place {
                        Some(_) => finding.clone(),
                        None => self.of_undeclared_material(finding, &particle, stage),
                    });
                }
                materials.push(material);
            }
            ParticleAssets {
                particle,
                materials,
                diagnostics: findings.into_vec(),
                id,
            }
        }))
    }

    /// An undeclared material has no place, so its finding gets that of the stage's `material`.
    fn of_undeclared_material(
        &self,
        finding: &Diagnostic,
        particle: &Particle,
        stage: &ParticleStage,
    ) -> Diagnostic {
        let mut statements = stage.statements.iter();
        let named = statements.rfind(|statement| statement.keyword.name == "material");
        let span = named.map_or(stage.span, |statement| statement.span);
        let mut finding = finding.clone();
        finding.place = particle.place.as_ref().map(|place| place.source.at(span));
        finding.replacement = None;
        if let Some(likely) = self.suggest(DeclarationKind::Material, &stage.material) {
            finding.hints = vec![format!("did you mean the material `{likely}`?")];
        }
        finding
    }

    fn undeclared_particle(&self, name: &str) -> Diagnostic {
        let message = format!("no particle is named {}", quote(name));
        let error = Diagnostic::new(Code::MissingReference, message)
            .note("the game emits twenty squares of `_default` in its place");
        match self.suggest(DeclarationKind::Particle, name) {
            Some(likely) => error.hint(format!("did you mean `{likely}`?")),
            None => error,
        }
    }
}
