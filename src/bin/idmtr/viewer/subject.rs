//! What is selected, and what has been loaded for it.
//!
//! Invariant: a save that brings a new error never takes the last good picture away. The picture of
//! a map is never held back as a whole: the loader keeps its last good level, and the rest goes on.

use std::sync::Arc;

use idmtr::Diagnostic;
use idmtr::diagnostic::{Code, Place};
use idmtr::scene::Scene;

use super::workers::Loaded;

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
