//! What is selected, and what has been loaded for it.
//!
//! Invariant: a save that brings a new error never takes the last good picture away. The picture of
//! a map is never held back as a whole: the loader keeps its last good level, and the rest goes on.

use std::sync::Arc;

use idmtr::diagnostic::{Code, Place};
use idmtr::dialect::DeclarationKind;
use idmtr::material::ImageRef;
use idmtr::{Diagnostic, Material};

use idmtr::scene::{ExhibitKind, Scene};

use super::workers::Loaded;
use crate::game::Game;

/// What the loader has delivered.
enum Shown {
    Nothing,
    /// What the files say now.
    Current(Arc<Loaded>),
    /// A save has brought a new error.
    Stale {
        /// The last state without that error.
        good: Arc<Loaded>,
        /// What the files say now.
        broken: Arc<Loaded>,
    },
}

/// Why something was loaded.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// The selection or the scene changed.
    Request,
    /// The files changed.
    Save,
    /// Their text was edited in the window.
    Edit,
}

pub struct Subject {
    /// The name of the selected material, particle or GUI. What is loaded lags behind it.
    pub material: String,
    /// Whether a broken material is drawn as the game draws it, and not as it last was.
    pub draws_broken: bool,
    shown: Shown,
    before_save: Option<Arc<Loaded>>,
    /// Whether the last change was an edit. A row of edits counts as one save.
    is_edited: bool,
}

impl Subject {
    pub fn new(material: String) -> Self {
        Self {
            material,
            draws_broken: false,
            shown: Shown::Nothing,
            before_save: None,
            is_edited: false,
        }
    }

    /// What the files say now.
    pub fn latest(&self) -> Option<&Arc<Loaded>> {
        match &self.shown {
            Shown::Nothing => None,
            Shown::Current(latest) | Shown::Stale { broken: latest, .. } => Some(latest),
        }
    }

    fn last_good(&self) -> Option<&Arc<Loaded>> {
        match &self.shown {
            Shown::Nothing => None,
            Shown::Current(good) | Shown::Stale { good, .. } => Some(good),
        }
    }

    /// What the picture shows.
    pub fn drawn(&self) -> Option<&Arc<Loaded>> {
        if self.draws_broken {
            self.latest()
        } else {
            self.last_good()
        }
    }

    /// What the picture showed before the last save.
    pub fn before_save(&self) -> Option<&Arc<Loaded>> {
        self.before_save.as_ref()
    }

    /// Whether a save has broken what was good.
    pub fn is_broken(&self) -> bool {
        matches!(self.shown, Shown::Stale { .. })
    }

    /// Whether the picture is older than the files.
    pub fn is_stale(&self) -> bool {
        let has_old_map = self.latest().is_some_and(|latest| latest.has_old_map);
        has_old_map || (self.is_broken() && !self.draws_broken)
    }

    pub fn is_animated(&self) -> bool {
        self.drawn().is_some_and(|drawn| drawn.assets.is_animated())
    }

    /// The errors to show over the picture: those of a bad save, or else those that leave nothing
    /// of the subject, or of one of its stages, to see.
    pub fn errors(&self) -> Vec<&Diagnostic> {
        match &self.shown {
            Shown::Nothing => Vec::new(),
            Shown::Current(loaded) if !loaded.map_errors.is_empty() => {
                loaded.map_errors.iter().collect()
            }
            Shown::Current(loaded) => loaded
                .errors()
                .filter(|error| {
                    loaded.is_in_effect(error)
                        || error.defaulted
                        || matches!(error.code, Code::BadModel | Code::BadProgram)
                })
                .collect(),
            Shown::Stale { good, broken } => new_errors(good, broken),
        }
    }

    /// Where it is declared now.
    pub fn place(&self) -> Option<&Place> {
        self.latest()?.place.as_ref()
    }

    /// Takes in what the loader has delivered. `scene` is the one that it has to be drawn in.
    pub fn accept(&mut self, loaded: Arc<Loaded>, cause: Cause, scene: &Scene) {
        let previous = self
            .last_good()
            .filter(|previous| previous.name == loaded.name)
            .cloned();
        self.shown = match &previous {
            Some(good) if cause != Cause::Request && can_stand_in(good, &loaded, scene) => {
                Shown::Stale {
                    good: Arc::clone(good),
                    broken: loaded,
                }
            }
            _ => Shown::Current(loaded),
        };
        let is_first_edit = cause == Cause::Edit && !self.is_edited;
        if cause == Cause::Save || is_first_edit || previous.is_none() {
            self.is_edited = cause == Cause::Edit;
            self.before_save = previous;
        }
    }
}

/// The errors of `now` that `before` did not have. One that an edit has only moved is not new.
fn new_errors<'a>(before: &Loaded, now: &'a Loaded) -> Vec<&'a Diagnostic> {
    let identity = |finding: &Diagnostic| finding.identity().anywhere();
    let known: foldhash::HashSet<_> = before.findings.iter().map(identity).collect();
    now.errors()
        .filter(|error| !known.contains(&identity(error)))
        .collect()
}

/// Whether a save has made things worse, and the state before it is still fit to be drawn.
fn can_stand_in(before: &Loaded, now: &Loaded, scene: &Scene) -> bool {
    // A material that had vanished is not a state to go back to.
    let has_come_back = before.place.is_none() && now.place.is_some();
    !has_come_back
        && scene.map.is_none()
        && !before.is_defaulted()
        && before.assets.covers(scene)
        && !new_errors(before, now).is_empty()
}

/// What to start with: the first of the file that was named, or one that shows something.
pub fn first_material(game: &Game) -> String {
    /// Each candidate is compiled, and the first picture waits for that.
    const MOST_CANDIDATES: usize = 400;
    /// The images of one file's materials tend to be absent together, so the next file gets a turn.
    const MOST_OF_A_FILE: usize = 16;
    const SHOWCASE: &str = "materials/gallery_surfaces.mtr";

    let library = &game.library;
    match game.within.as_deref() {
        Some(path) if ExhibitKind::of(path) == ExhibitKind::Gui => return path.to_owned(),
        Some(path) if ExhibitKind::of(path) == ExhibitKind::Particle => {
            let mut definitions = library.definitions_in(path).into_iter();
            if let Some(first) =
                definitions.find(|it| it.declaration.kind == DeclarationKind::Particle)
            {
                return first.name + ".prt";
            }
        }
        _ => {}
    }
    let sources = library.sources();
    let own_files = sources
        .iter()
        .map(|source| source.origin())
        .filter(|origin| origin.layer == 0)
        .map(|origin| origin.path.as_str());
    let named_file = game.within.as_deref();
    let files = named_file.into_iter().chain([SHOWCASE]).chain(own_files);
    let materials_in = |path| {
        let mut definitions = library.definitions_in(path);
        definitions.retain(|found| found.declaration.kind == DeclarationKind::Material);
        let names = definitions.into_iter().map(|found| found.name);
        names.take(MOST_OF_A_FILE)
    };
    let mut candidates = files.flat_map(materials_in).take(MOST_CANDIDATES);

    let loader = library.image_loader();
    let is_found = |image: &ImageRef| {
        let is_blank = &*image.name == "_default" || image.is_current_render();
        !is_blank && loader.probe(image).iter().all(Result::is_ok)
    };
    let shows = |name: &String, is_wanted: fn(&Material) -> bool| {
        let material = library.material(name);
        let has_images = material.stages.iter().all(|stage| stage.image.is_some());
        is_wanted(&material) && has_images && material.images().all(is_found)
    };
    let is_unlit = |material: &Material| !material.is_lit() && !material.stages.is_empty();
    if named_file.is_none() {
        for is_wanted in [Material::is_lit, is_unlit] {
            if let Some(name) = candidates.clone().find(|name| shows(name, is_wanted)) {
                return name;
            }
        }
    }
    let first_of = |kind: &ExhibitKind| kind.names(library).into_iter().next();
    let mut effects = [ExhibitKind::Particle, ExhibitKind::Gui].iter();
    let first = candidates.next();
    let first = first.or_else(|| effects.find_map(first_of));
    first.unwrap_or_else(|| "_default".to_owned())
}
