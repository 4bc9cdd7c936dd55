//! Loads all that drawing a material needs. Loading never fails: what is missing is replaced as the
//! engine replaces it, and reported.

use std::sync::Arc;

use super::compile::{Compile, Scope};
use super::graph::{Name, Node};
use super::guis::gui_node;
use super::lights::DefaultLight;
use super::recorder::Recorder;
use super::stages::Loading;
use super::{Index, Library, LoadId, LoadedMaterial, MaterialAssets, supplied};
use crate::diagnostic::{Code, Diagnostic, Findings, quote};
use crate::dialect::DeclarationKind;
use crate::gui::GuiState;
use crate::material::{Material, lookup_name};

impl Library {
    /// Loads a material with its textures, programs and videos, on all cores.
    ///
    /// Asking again gives an equal handle, until a refresh
    /// [`affects`](super::Changes::affects) it.
    pub fn load(&self, name: &str) -> LoadedMaterial {
        let name = self.material_name(name);
        let node = Node::Surface(Arc::clone(&name));
        LoadedMaterial(self.cached(&node, |recorder, id| {
            let mut assets = self.load_assets(&self.index(), &name, recorder, id);
            self.load_effects(&mut assets, recorder);
            assets.record_hints(recorder);
            assets
        }))
    }

    /// Adds the particles that a material emits, and the GUI that it shows.
    fn load_effects(&self, assets: &mut MaterialAssets, recorder: &Recorder<'_>) {
        let material = Arc::clone(&assets.material);
        let mut findings = Findings::from_iter(std::mem::take(&mut assets.diagnostics));
        if let Some(name) = material.emitted_particle() {
            recorder.uses(self.particle_node(name));
            let particles = assets.particles.insert(self.load_particle(name));
            findings.extend(particles.diagnostics.iter().cloned());
        }
        if let Some(path) = &material.details().gui {
            let state = GuiState::default();
            recorder.uses(gui_node(path, &state));
            let gui = assets.gui.insert(self.load_gui(path, &state));
            findings.extend(gui.diagnostics.iter().cloned());
        }
        assets.diagnostics = findings.into_vec();
    }

    /// Loads a material of a particle system or a GUI for whatever `recorder` is loading. It emits
    /// nothing and shows no GUI, since that could go on without end.
    pub(super) fn load_part(&self, name: &str, recorder: &Recorder<'_>) -> LoadedMaterial {
        let name = self.material_name(name);
        let node = Node::Part(Arc::clone(&name));
        recorder.uses(node.clone());
        LoadedMaterial(self.cached(&node, |recorder, id| {
            let mut assets = self.load_assets(&self.index(), &name, recorder, id);
            let material = &assets.material;
            if material.emitted_particle().is_some() || material.details().gui.is_some() {
                let message = "within a particle system or a GUI, a material's own particles and \
                               GUI are not drawn";
                let note = Diagnostic::new(Code::NotDrawn, message).of(&material.name);
                assets.diagnostics.push(note);
            }
            assets.record_hints(recorder);
            assets
        }))
    }

    /// The canonical name of the material that a caller asks for.
    pub(super) fn material_name(&self, name: &str) -> Arc<str> {
        match self.index().find_listed(DeclarationKind::Material, name) {
            Some(found) => found.name().into(),
            None => lookup_name(name.as_bytes()).into(),
        }
    }

    /// What the cache holds for a loaded material or light.
    pub(super) fn cached<T: Send + Sync + 'static>(
        &self,
        node: &Node,
        load: impl Fn(&Recorder<'_>, LoadId) -> T,
    ) -> Arc<T> {
        self.cache.get_infallible(node, &self.files, |recorder| {
            load(recorder, self.cache.id(node))
        })
    }

    /// Whether a preview takes the material of this canonical name from the built-in game.
    pub(crate) fn is_supplied_material(&self, name: &str) -> bool {
        self.is_supplied(&self.index(), name)
    }

    /// The same by a given index.
    pub(super) fn is_supplied(&self, index: &Index, name: &str) -> bool {
        self.supply_missing
            && (name.starts_with(supplied::STUDIO) || DefaultLight::named(name).is_some())
            && index
                .find_canonical(DeclarationKind::Material, name)
                .is_none()
    }

    pub(super) fn load_assets(
        &self,
        index: &Index,
        name: &str,
        recorder: &Recorder<'_>,
        id: LoadId,
    ) -> MaterialAssets {
        let declared = Name::new(DeclarationKind::Material, name);
        recorder.uses(Node::Declaration(declared.clone()));
        recorder.uses(Node::Place(declared));
        if self.is_supplied(index, name) {
            return self.load_supplied(name, id);
        }

        let found = index.find_canonical(DeclarationKind::Material, name);
        let written = match found {
            Some(found) => self.compiled(index, found),
            None => self.implicit_material(index, name.to_owned()),
        };
        let missing = Loading::new(self, recorder, &written).missing_programs();
        let material = match found {
            // The engine reads such a stage as if it named no program, which can change the sort.
            Some(found) if !missing.is_empty() => {
                let files: Vec<_> = missing.iter().map(|program| program.file).collect();
                let scope = Scope::new(self, index).lacking(&files).recording();
                let material = Material::compile(&scope, found);
                for lookup in scope.into_lookups() {
                    recorder.uses(lookup);
                }
                Arc::new(material)
            }
            _ => Arc::clone(&written),
        };

        let mut loading = Loading::new(self, recorder, &material);
        for program in missing {
            loading.report(program.span, self.missing_program(program.file));
        }
        let stages = loading.stages();
        loading.report_approximations();
        let errors = material.errors.iter().cloned();
        let diagnostics = errors.chain(loading.finish()).collect();
        MaterialAssets {
            material,
            dialect: self.dialect(),
            stages,
            particles: None,
            gui: None,
            diagnostics,
            id,
            is_outline: false,
        }
    }

    /// The built-in game never changes, so nothing that this takes from it is recorded.
    fn load_supplied(&self, name: &str, id: LoadId) -> MaterialAssets {
        let mut assets = MaterialAssets::clone(&supplied::studio(self.dialect()).load(name));
        assets.id = id;
        assets.dialect = self.dialect();
        if let Some(light) = DefaultLight::named(name) {
            let name = quote(light.name());
            let message = format!("the game has no {name}, so a plain one stands in");
            let note = Diagnostic::new(Code::BuiltIn, message);
            assets.diagnostics.push(note);
        }
        assets
    }
}

impl MaterialAssets {
    /// A finding may suggest any other file, so its wording lasts only until the next refresh.
    pub(super) fn record_hints(&self, recorder: &Recorder<'_>) {
        if self.diagnostics.iter().any(|it| it.code != Code::BuiltIn) {
            recorder.uses(Node::Listings);
        }
    }
}
