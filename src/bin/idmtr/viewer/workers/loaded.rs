//! What the window asks the loader for, and what it gets back.

use std::sync::atomic::{AtomicU64, Ordering};

use idmtr::diagnostic::{Place, Span};
use idmtr::library::{AssetKind, LoadedGui, LoadedMaterial, LoadedParticle};
use idmtr::scene::{ExhibitKind, Scene, SceneAssets};
use idmtr::{Changes, Diagnostic, Library, Material};

use crate::viewer::editing::Part;

/// The selected material, and the scene that it is shown in.
#[derive(Clone)]
pub struct LoadRequest {
    pub material: String,
    pub scene: Scene,
}

/// Loads of one revision draw the same picture, and differ at most in their findings and places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Revision(u64);

impl Revision {
    pub(super) fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// What is selected, if it is not a material.
pub enum Effect {
    Particle(LoadedParticle),
    Gui(LoadedGui),
}

impl Effect {
    pub(super) fn load(library: &Library, request: &LoadRequest) -> Option<Self> {
        let name = &request.material;
        match ExhibitKind::of(name) {
            ExhibitKind::Particle => Some(Self::Particle(library.load_particle(name))),
            ExhibitKind::Gui => {
                let objects = request.scene.objects.iter().take(1);
                let state = objects.flat_map(|object| &object.gui_parms).collect();
                Some(Self::Gui(library.load_gui(name, &state)))
            }
            _ => None,
        }
    }

    pub(super) fn materials(&self) -> Vec<&LoadedMaterial> {
        match self {
            Self::Particle(loaded) => loaded.materials.iter().collect(),
            Self::Gui(loaded) => loaded.materials.iter().map(|it| &it.loaded).collect(),
        }
    }

    pub(super) fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            Self::Particle(loaded) => &loaded.diagnostics,
            Self::Gui(loaded) => &loaded.diagnostics,
        }
    }

    /// A GUI is all of its file.
    pub(super) fn place(&self) -> Option<Place> {
        match self {
            Self::Particle(loaded) => loaded.particle.place.clone(),
            Self::Gui(loaded) => {
                let source = &loaded.gui.place.as_ref()?.source;
                Some(source.at(Span::new(0, source.text().len())))
            }
        }
    }
}

/// What a request names, as it was when it was loaded.
pub struct Loaded {
    /// The name that was selected.
    pub name: String,
    /// The selected material, or else the first of the effect's.
    pub material: LoadedMaterial,
    pub effect: Option<Effect>,
    /// Where what is selected is written.
    pub place: Option<Place>,
    pub assets: SceneAssets,
    /// The findings about the material, and about the scene unless that is a map; errors first.
    pub findings: Vec<Diagnostic>,
    /// Why the map's files are not whole, if they are not.
    pub map_errors: Vec<Diagnostic>,
    /// Whether the last good state of the map stands in for a bad save.
    pub has_old_map: bool,
    /// The texts that make it.
    pub parts: Vec<Part>,
    pub revision: Revision,
}

impl Loaded {
    /// The selected material without its images and programs.
    pub fn compiled(&self) -> &Material {
        &self.material.material
    }

    /// Whether the engine draws something else in place of what is selected.
    pub fn is_defaulted(&self) -> bool {
        match &self.effect {
            Some(Effect::Particle(loaded)) => loaded.particle.defaulted,
            Some(Effect::Gui(_)) => false,
            None => self.compiled().is_defaulted(),
        }
    }

    /// Whether a finding is about the text of the selected particle or GUI.
    pub fn is_in_effect(&self, finding: &Diagnostic) -> bool {
        self.effect.is_some() && finding.material.is_none() && finding.subject.is_none()
    }

    /// Whether the selected particle or GUI has the material of this name, or the selected material
    /// emits the particle of this name.
    pub fn has_part(&self, name: &str) -> bool {
        let mut materials = self.effect.iter().flat_map(Effect::materials);
        let emitted = self.material.particles.as_ref();
        materials.any(|loaded| loaded.material.name == name)
            || emitted.is_some_and(|loaded| loaded.particle.name == name)
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.findings.iter().filter(|finding| finding.is_error())
    }

    /// Whether these changes may have changed its picture in `scene`.
    pub(super) fn is_affected_by(&self, changes: &Changes, scene: &Scene) -> bool {
        // What a skin picks depends also on the materials that it replaces, which are not loaded.
        let has_skin = scene.objects.iter().any(|object| object.skin.is_some());
        has_skin
            || scene.map.is_some()
            || changes.assets_of(AssetKind::Model).next().is_some()
            || self.assets.ids().any(|id| changes.affects(&id))
    }
}
