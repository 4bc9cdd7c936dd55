//! Loads what a light needs beyond its material: a falloff image, and the interaction program.

use std::sync::Arc;

use super::compile::{Compile, Scope};
use super::graph::Node;
use super::recorder::Recorder;
use super::stages::{Loading, ProgramUse};
use super::{Index, Library, LightAssets, LoadId, LoadedLight, LoadedMaterial, supplied};
use crate::diagnostic::{Diagnostic, Findings, Span};
use crate::dialect::{DeclarationKind, LightingModel};
use crate::material::{ImageRef, Material};

/// A material that `R_DeriveLightData` takes the falloff image from, for a light that has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum DefaultLight {
    Point,
    Projected,
}

impl DefaultLight {
    const ALL: [Self; 2] = [Self::Point, Self::Projected];

    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "lights/defaultPointLight",
            Self::Projected => "lights/defaultProjectedLight",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let is_it = |light: &Self| light.name().eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(is_it)
    }
}

/// The falloff image that a default light passes on.
#[derive(PartialEq)]
pub(super) struct Falloff {
    light: DefaultLight,
    image: ImageRef,
}

impl Library {
    /// Loads a material for use as a light, with its falloff image and the game's interaction
    /// program. It is kept as [`load`](Self::load) keeps a material.
    pub fn load_light(&self, name: &str) -> LoadedLight {
        let name = self.material_name(name);
        let node = Node::Light(Arc::clone(&name));
        LoadedLight(self.cached(&node, |recorder, id| {
            self.load_light_assets(&name, recorder, id)
        }))
    }

    fn load_light_assets(&self, name: &str, recorder: &Recorder<'_>, id: LoadId) -> LightAssets {
        let index = self.index();
        let mut assets = self.load_assets(&index, name, recorder, id);
        let material = Arc::clone(&assets.material);

        let mut loading = Loading::new(self, recorder, &material);
        let is_supplied = self.is_supplied(&index, name);
        let load_own = |loading: &mut Loading<'_>, image| {
            if is_supplied {
                loading.accept_texture(image, supplied::studio(self.dialect()).texture(image))
            } else {
                loading.texture(image)
            }
        };
        let mut load_cube = |cube: Option<_>| Some(load_own(&mut loading, cube?));
        let ambient_diffuse = load_cube(material.ambient_diffuse.as_ref());
        let ambient_specular = load_cube(material.ambient_specular.as_ref());
        let mut load_falloff = |light| match &material.falloff_image {
            Some(own) => load_own(&mut loading, own),
            None => {
                recorder.uses(Node::Falloff(light));
                loading.texture(&self.default_falloff(&index, light).image)
            }
        };
        let point_falloff = load_falloff(DefaultLight::Point);
        let projected_falloff = load_falloff(DefaultLight::Projected);
        let mut diagnostics = Findings::ignoring_places();
        diagnostics.extend(assets.diagnostics.iter().cloned());
        for finding in loading.finish() {
            if diagnostics.insert(finding.clone()) {
                assets.diagnostics.push(finding);
            }
        }

        // The program is the game's, whoever made the light, so its findings belong to no material.
        let nobody = Material::default();
        let mut loading = Loading::new(self, recorder, &nobody);
        let program = ProgramUse {
            file: "interaction.vfp",
            span: Span::default(),
        };
        let interaction = match self.dialect().rules().lighting {
            LightingModel::Doom3 => loading.programs(program, program),
            LightingModel::DarkMod | LightingModel::RbDoom => None,
        };
        for finding in loading.finish() {
            assets.diagnostics.push(Diagnostic {
                material: None,
                ..finding
            });
        }

        assets.record_hints(recorder);
        LightAssets {
            material: LoadedMaterial(Arc::new(assets)),
            point_falloff,
            projected_falloff,
            ambient_diffuse,
            ambient_specular,
            interaction,
        }
    }

    /// It compiles outside the slot, so that a reload can ask without leaving a record.
    fn default_falloff(&self, index: &Index, light: DefaultLight) -> Falloff {
        let found = index.find(DeclarationKind::Material, light.name().as_bytes());
        let material = found.map(|found| Material::compile(&Scope::new(self, index), found));
        let mut image = material
            .and_then(|material| material.falloff_image)
            .unwrap_or_else(|| ImageRef::named("_noFalloff"));
        image.span = Span::default();
        Falloff { light, image }
    }

    pub(super) fn default_falloffs(&self) -> [Falloff; 2] {
        let index = self.index();
        DefaultLight::ALL.map(|light| self.default_falloff(&index, light))
    }

    /// The default falloffs that differ from `old`. Any other edit of a default light leaves the
    /// other lights as they are.
    pub(super) fn changed_falloffs(&self, old: &[Falloff]) -> Vec<Node> {
        self.default_falloffs()
            .into_iter()
            .filter(|falloff| !old.contains(falloff))
            .map(|falloff| Node::Falloff(falloff.light))
            .collect()
    }
}
