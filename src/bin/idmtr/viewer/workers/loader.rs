//! The thread that loads what the window shows, and loads it again after each save.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use foldhash::HashSet;
use idmtr::diagnostic::{Code, Findings};
use idmtr::dialect::DeclarationKind;
use idmtr::library::ShownTemporary;
use idmtr::map::Level;
use idmtr::scene::{ExhibitKind, SceneAssets};
use idmtr::{Changes, Diagnostic};

use super::loaded::{Effect, LoadRequest, Loaded, Revision};
use super::residency::{KEPT_UNSEEN, Residency};
use super::{Event, EventSender};
use crate::game::Game;
use crate::viewer::action::Action;
use crate::viewer::catalog::declared_as;
use crate::viewer::editing::parts_of;
use crate::viewer::subject::Cause;

/// What the checker has to add to the findings of loading. Those say the same of errors, and know
/// what a preview supplies.
fn beyond_loading(mut lints: Vec<Diagnostic>, of_loading: &[Diagnostic]) -> Vec<Diagnostic> {
    let identity = |finding: &Diagnostic| finding.identity().anywhere();
    let known: HashSet<_> = of_loading.iter().map(identity).collect();
    lints.retain(|lint| {
        let is_denied_lint = lint.code.severity() != lint.severity;
        (!lint.is_error() || is_denied_lint) && !known.contains(&identity(lint))
    });
    lints
}

fn errors_of(level: &Level) -> Vec<Diagnostic> {
    let errors = level
        .diagnostics
        .iter()
        .filter(|finding| finding.is_error());
    let mut errors: Vec<_> = errors.cloned().collect();
    // What is wrong with the map's own text comes first.
    errors.sort_by_key(|error| error.code != Code::BadMap);
    errors
}

pub enum Job {
    /// Load this now, and after every change.
    Load(Box<LoadRequest>),
    /// The picture of a map has these materials.
    See(HashSet<String>),
    /// These paths have changed on disk.
    Refresh(Vec<PathBuf>),
    SetUnsaved {
        path: String,
        text: Option<Vec<u8>>,
    },
    /// The same for an edit in the window, which is confirmed.
    Edit {
        path: String,
        text: Option<Vec<u8>>,
    },
    ShowTemporary(Option<ShownTemporary>),
    /// Run the image program of this name, and keep the result of each step.
    ImageSteps(String),
}

/// What is left to do once all waiting jobs have been taken in.
#[derive(Default)]
struct Batch {
    changes: Changes,
    edit_count: usize,
    image_steps: Option<String>,
}

/// A material, and the game path of the file that declared it.
struct LastSeen {
    material: String,
    file: String,
}

pub struct Loader {
    game: Game,
    sender: EventSender,
    surveys: Sender<()>,
    request: Option<LoadRequest>,
    /// The last answer to that request.
    loaded: Option<Arc<Loaded>>,
    last_seen: Option<LastSeen>,
    residency: Residency,
    /// The map that is open, as it last was when its files were whole.
    last_whole_level: Option<Arc<Level>>,
}

impl Loader {
    pub fn new(game: Game, sender: EventSender, surveys: Sender<()>) -> Self {
        Self {
            game,
            sender,
            surveys,
            request: None,
            loaded: None,
            last_seen: None,
            residency: Residency::default(),
            last_whole_level: None,
        }
    }

    pub fn run(mut self, jobs: &Receiver<Job>) {
        loop {
            let patience = if self.residency.is_complete() {
                KEPT_UNSEEN
            } else {
                Duration::ZERO
            };
            let mut batch = Batch::default();
            match jobs.recv_timeout(patience) {
                Ok(first) => self.take_in(first, &mut batch),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            for job in jobs.try_iter() {
                self.take_in(job, &mut batch);
            }
            self.finish(batch);
        }
    }

    fn take_in(&mut self, job: Job, batch: &mut Batch) {
        let library = &self.game.library;
        match job {
            Job::Load(request) => {
                self.request = Some(*request);
                self.loaded = None;
            }
            Job::See(materials) => self.residency.see(materials, Instant::now()),
            Job::Refresh(paths) => {
                batch.changes.merge(library.refresh(&paths));
                // A new file can repair a material that nothing has loaded yet.
                if library.is_concerned_by(&paths) {
                    _ = self.surveys.send(());
                    self.sender.send(Event::DiskChanged);
                }
                if self.game.is_outdated_by(&paths) {
                    self.sender.send(Event::Action(Action::Reload));
                }
            }
            Job::SetUnsaved { path, text } => batch.changes.merge(library.set_unsaved(&path, text)),
            Job::Edit { path, text } => {
                batch.changes.merge(library.set_unsaved(&path, text));
                batch.edit_count += 1;
            }
            Job::ShowTemporary(shown) => batch.changes.merge(library.show_temporary(shown)),
            Job::ImageSteps(image) => batch.image_steps = Some(image),
        }
    }

    fn finish(&mut self, batch: Batch) {
        let has_changes = !batch.changes.is_empty();
        if has_changes {
            _ = self.surveys.send(());
        }
        // What the user has asked for, or saved, comes before more of a map's materials.
        let is_urgent = has_changes || self.loaded.is_none();
        let arrivals = if is_urgent {
            Vec::new()
        } else {
            self.residency.load_batch(&self.game.library)
        };
        let has_evicted = self.residency.evict(Instant::now());
        if (is_urgent || has_evicted || !arrivals.is_empty())
            && let Some(request) = self.request.clone()
        {
            let revision = match &self.loaded {
                Some(last) if !last.is_affected_by(&batch.changes, &request.scene) => last.revision,
                _ => Revision::next(),
            };
            // Even a save that affects nothing can move lines, or bring a duplicate.
            let loaded = Arc::new(self.load_with_first_sight(request, revision));
            self.loaded = Some(Arc::clone(&loaded));
            if has_changes {
                let changes = Box::new(batch.changes);
                let cause = if batch.edit_count > 0 {
                    Cause::Edit
                } else {
                    Cause::Save
                };
                self.sender.send(Event::Reloaded {
                    loaded,
                    changes,
                    cause,
                });
            } else {
                self.sender.send(Event::Loaded(loaded));
            }
            self.game.library.trim();
        }
        if batch.edit_count > 0 {
            self.sender.send(Event::Edited(batch.edit_count));
        }
        if let Some(image) = batch.image_steps {
            let steps = self.game.library.image_loader().steps(&image);
            self.sender.send(Event::ImageSteps { image, steps });
        }
    }

    /// A map that has just been opened gets a first batch of the materials in its view. For a
    /// small map that is all of them, and no picture is spent on outlines.
    fn load_with_first_sight(&mut self, request: LoadRequest, revision: Revision) -> Loaded {
        let open_map = self.last_whole_level.as_ref().map(|level| &level.path);
        if request.scene.map.is_none() || request.scene.map.as_ref() == open_map {
            return self.load(request, revision);
        }
        let outlines = self.load(request.clone(), revision);
        let seen = outlines.assets.materials_seen(&request.scene);
        let names = seen.iter().map(|loaded| loaded.material.name.clone());
        self.residency.see(names.collect(), Instant::now());
        let _arrivals = self.residency.load_batch(&self.game.library);
        self.load(request, revision)
    }

    /// The level to draw for the one that the files give.
    fn level_to_draw(&mut self, saved: Option<&Arc<Level>>) -> Option<Arc<Level>> {
        let last_whole = self.last_whole_level.take();
        let saved = saved?;
        self.last_whole_level = if saved.is_whole {
            Some(Arc::clone(saved))
        } else {
            last_whole.filter(|level| level.path == saved.path)
        };
        Some(Arc::clone(self.last_whole_level.as_ref().unwrap_or(saved)))
    }

    fn load(&mut self, request: LoadRequest, revision: Revision) -> Loaded {
        let effect = Effect::load(&self.game.library, &request);
        let name = request.material;
        let mut findings = Findings::from_iter(self.why_vanished(&name));
        let scene = &request.scene;
        let map = scene.map.as_ref();
        let saved_level = map.map(|path| self.game.library.level(path, scene.map_geometry));
        let level = self.level_to_draw(saved_level.as_ref());
        let broken_level = saved_level.filter(|level| !level.is_whole);
        let library = &self.game.library;
        let is_wanted = |material: &str| self.residency.contains(material);
        let assets =
            match SceneAssets::load_with_level(scene, library, Path::new(""), level, &is_wanted) {
                Ok(assets) => assets,
                Err(error) => {
                    findings.insert(Diagnostic::new(Code::BadModel, error.to_string()));
                    SceneAssets::default()
                }
            };
        match &effect {
            _ if map.is_none() => findings.extend(assets.diagnostics.iter().cloned()),
            Some(effect) => findings.extend(effect.diagnostics().iter().cloned()),
            None => {}
        }
        let material = match &effect {
            Some(effect) => {
                findings.extend(self.lints_of_effect(effect, &assets));
                let first = effect.materials().into_iter().next().cloned();
                first.unwrap_or_else(|| library.load("_default"))
            }
            None => {
                let material = library.load(&name);
                findings.extend(material.diagnostics.iter().cloned());
                let lints = self.game.checker().check_material(library, &name);
                findings.extend(beyond_loading(lints, &material.diagnostics));
                material
            }
        };

        let mut findings = findings.into_vec();
        findings.sort_by_key(|finding| Reverse(finding.severity));
        Loaded {
            name,
            place: match &effect {
                Some(effect) => effect.place(),
                None => material.material.place.clone(),
            },
            parts: parts_of(library, &material, effect.as_ref()),
            material,
            effect,
            assets,
            findings,
            has_old_map: broken_level.is_some() && self.last_whole_level.is_some(),
            map_errors: broken_level.as_deref().map(errors_of).unwrap_or_default(),
            revision,
        }
    }

    fn lints_of_effect(&self, effect: &Effect, assets: &SceneAssets) -> Vec<Diagnostic> {
        let Some(own) = effect.place() else {
            return Vec::new();
        };
        let path = &own.source.origin().path;
        let mut lints = self.game.checker().check_file(&self.game.library, path);
        lints.retain(|lint| {
            let place = lint.place.as_ref();
            place.is_some_and(|place| own.span.range().contains(&(place.span.start as usize)))
        });
        beyond_loading(lints, &assets.diagnostics)
    }

    /// Explains the loss of a material that was declared when it was last loaded. It was most
    /// likely lost to a mistake elsewhere in its file.
    fn why_vanished(&mut self, name: &str) -> Vec<Diagnostic> {
        let library = &self.game.library;
        let Some(kind) = declared_as(ExhibitKind::of(name)) else {
            return Vec::new();
        };
        if let Some(definition) = library.definition(kind, name) {
            self.last_seen = Some(LastSeen {
                material: name.to_owned(),
                file: definition.source.origin().path.clone(),
            });
            return Vec::new();
        }
        self.last_seen.take_if(|seen| seen.material != name);
        let Some(LastSeen { file, .. }) = &self.last_seen else {
            return Vec::new();
        };

        let mut causes = self.game.checker().check_file(library, file);
        causes.retain(|finding| {
            matches!(
                finding.code,
                Code::LostDeclaration | Code::MissingBrace | Code::BadToken | Code::Utf16File
            )
        });
        let message = format!("`{name}` is no longer declared in {file}");
        let loss = Diagnostic::new(Code::LostDeclaration, message);
        causes.push(match kind {
            DeclarationKind::Material => {
                loss.note("the game shows the image of that name, or black")
            }
            _ => loss,
        });
        causes
    }
}
