//! A game's materials: an index of declarations, compilation on demand, loaded assets, and reload.
//!
//! Invariant: whatever a [`Library`] hands out is immutable and stays valid. After a refresh, asking again
//! gives what a fresh library would give.

mod assets;
mod cache;
mod detect;
mod failures;
mod index;
mod load;
mod loaded;
mod overlay;
mod reload;
mod suggest;
mod supplied;
mod text_signs;
mod watch;

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, RwLock};

pub use assets::AssetError;
pub use detect::Detected;
pub use index::Definition;
pub(crate) use index::{DeclFile, Found, Index};
pub use loaded::{
    LightAssets, LoadedLight, LoadedMaterial, LoadedStage, MaterialAssets, StageDrawing,
};
use rayon::prelude::*;
pub use reload::Changes;
pub use watch::{WatchError, Watcher};

use crate::decl::Skin;
use crate::diagnostic::{Diagnostic, Origin, Source};
use crate::dialect::FileRole;
pub use crate::dialect::declaration_kind_of;
use crate::expr::Table;
use crate::files::{self, Files, Layers, OpenError};
use crate::image::Loader;
use crate::material::{self, Material, lookup_name};
use crate::sync;
use crate::syntax::{DeclarationKind, Dialect};

/// How a game is read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The engine that the game is for. With `None` it is detected from the game's files.
    pub dialect: Option<Dialect>,
    /// Whether to supply what a mod expects of a base game that is absent: the fixed programs, the standard
    /// tables and the default lights. Previews want this; verdicts do not.
    pub supply_missing: bool,
}

/// One game's declarations and assets. All methods take `&self`, and it can be shared among threads.
pub struct Library {
    files: overlay::Overlay,
    detected: Detected,
    supply_missing: bool,
    index: RwLock<Arc<Index>>,
    caches: assets::Caches,
    /// Held while refreshing, so that refreshes happen one after another.
    refreshing: Mutex<()>,
    refreshes: AtomicU64,
    /// The `.resources` files, which are not read.
    containers: Vec<String>,
}

impl Library {
    /// Opens a game folder or `.pk4` over the base that lies beside it, with default options. An installation stands
    /// for the game in it.
    pub fn open(game: impl AsRef<Path>) -> Result<Self, OpenError> {
        let game =
            files::find_installed_game(game.as_ref()).unwrap_or_else(|| game.as_ref().to_owned());
        let bases = files::find_bases(&game);
        Ok(Self::new(
            Layers::open(std::iter::once(game).chain(bases))?,
            Options::default(),
        ))
    }

    /// Finds the declarations in `files`. Nothing is compiled or loaded until it is asked for.
    pub fn new(files: impl Files + 'static, options: Options) -> Self {
        let files = overlay::Overlay::new(Box::new(files));
        let (index, detected) = detect::open(&files, options.dialect);
        let has_containers = FileRole::Container
            .extensions(detected.dialect)
            .next()
            .is_some();
        Self {
            containers: if has_containers {
                failures::find_containers(&files)
            } else {
                Vec::new()
            },
            files,
            detected,
            supply_missing: options.supply_missing,
            index: RwLock::new(Arc::new(index)),
            caches: assets::Caches::default(),
            refreshing: Mutex::default(),
            refreshes: AtomicU64::new(0),
        }
    }

    /// Rises with each refresh, so that what was read across one can be told.
    fn refresh_count(&self) -> u64 {
        self.refreshes.load(Ordering::SeqCst)
    }

    /// The dialect that the game is read in.
    pub fn dialect(&self) -> Dialect {
        self.detected.dialect
    }

    pub(crate) fn supplies_missing(&self) -> bool {
        self.supply_missing
    }

    /// The origin of a file of the game's own, also if it cannot be read.
    pub(crate) fn origin_of(&self, path: &str) -> Origin {
        if let Ok(Some(file)) = self.files.read_start(path, 0) {
            return file.origin;
        }
        let disk = self
            .files
            .roots()
            .iter()
            .map(|root| root.join(path))
            .find(|disk| disk.symlink_metadata().is_ok());
        Origin {
            disk,
            ..Origin::named(path)
        }
    }

    /// The dialect, and the sign that it was detected from.
    pub fn detected(&self) -> &Detected {
        &self.detected
    }

    /// The game's files, with any unsaved text in place.
    pub fn files(&self) -> &dyn Files {
        &self.files
    }

    /// The folders, archives and files of declarations that could not be read so far, or were left out.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let mut problems = self.files.problems();
        for (path, problem) in &self.index().unreadable {
            problems.push(problem.clone().at(self.origin_of(path).place()));
        }
        problems.extend(self.unread_containers());
        problems
    }

    /// Loads images without caching them.
    pub fn image_loader(&self) -> Loader<'_> {
        Loader {
            files: &self.files,
            dialect: self.dialect(),
        }
    }

    /// The declarations as they are now. Holding this blocks nothing.
    pub(crate) fn index(&self) -> Arc<Index> {
        Arc::clone(&sync::read(&self.index))
    }

    pub(crate) fn context<'a>(&self, index: &'a Index) -> index::Scope<'a> {
        self.context_with(index, self.supply_missing)
    }

    pub(crate) fn context_with<'a>(
        &self,
        index: &'a Index,
        supply_missing: bool,
    ) -> index::Scope<'a> {
        // A game's containers surely hold the standard tables.
        let supply_missing = supply_missing || !self.containers.is_empty();
        index::Scope {
            index,
            supply_missing,
            missing_programs: &[],
        }
    }

    /// The canonical names of all declarations of a kind, sorted.
    pub fn names(&self, kind: DeclarationKind) -> Vec<String> {
        let index = self.index();
        let mut names: Vec<_> = index
            .winners(kind)
            .map(|found| found.name().to_owned())
            .collect();
        names.sort_unstable();
        names
    }

    /// The declaration that the engine uses for a name.
    pub fn definition(&self, kind: DeclarationKind, name: &str) -> Option<Definition> {
        self.index()
            .find_listed(kind, name)
            .map(|found| found.definition())
    }

    /// Every declaration of a name: the one that the engine uses, then those that it ignores.
    pub fn definitions(&self, kind: DeclarationKind, name: &str) -> Vec<Definition> {
        let index = self.index();
        let winner = index.find_listed(kind, name);
        let losers = index.shadowed().filter(|other| {
            other.kind() == kind && winner.is_some_and(|winner| winner.name() == other.name())
        });
        winner
            .into_iter()
            .chain(losers)
            .map(|found| found.definition())
            .collect()
    }

    /// The text of every file of declarations, in the order that the engine reads them.
    pub fn sources(&self) -> Vec<Arc<Source>> {
        self.index()
            .files()
            .into_iter()
            .map(|file| Arc::clone(&file.source))
            .collect()
    }

    /// The text of one file of declarations.
    pub fn source(&self, path: &str) -> Option<Arc<Source>> {
        self.index().file(path).map(|file| Arc::clone(&file.source))
    }

    /// The declarations in one file, in order, whether or not the engine uses them.
    pub fn definitions_in(&self, path: &str) -> Vec<Definition> {
        self.index()
            .file(path)
            .map(|file| file.entries().map(|found| found.definition()).collect())
            .unwrap_or_default()
    }

    /// The material with this name. As in the engine, a name that is not declared gives an implicit
    /// material that shows the image of that name, and a broken one gives the default material.
    pub fn material(&self, name: &str) -> Arc<Material> {
        let index = self.index();
        let scope = self.context(&index);
        match index.find_listed(DeclarationKind::Material, name) {
            Some(found) => found.material(&scope),
            None => Arc::new(material::compile_implicit(
                &scope,
                lookup_name(name.as_bytes()),
            )),
        }
    }

    /// Compiles every declared material, on all cores. They come in the order that the engine reads them.
    pub fn materials(&self) -> Vec<Arc<Material>> {
        let index = self.index();
        let scope = self.context(&index);
        let all: Vec<_> = index.in_order(DeclarationKind::Material).collect();
        all.par_iter()
            .with_min_len(64)
            .map(|found| found.material(&scope))
            .collect()
    }

    /// The table with this name.
    pub fn table(&self, name: &str) -> Option<Arc<Table>> {
        material::Context::table(&self.context(&self.index()), name.as_bytes())
    }

    /// The skin with this name. For a name that is not declared, the engine makes one up.
    pub fn skin(&self, name: &str) -> Skin {
        let index = self.index();
        match index.find_listed(DeclarationKind::Skin, name) {
            Some(found) => Skin::compile(found.name(), found.source(), found.declaration()),
            None => match index.find(DeclarationKind::Material, name.as_bytes()) {
                Some(_) => Skin::of_material(&lookup_name(name.as_bytes())),
                None => Skin::undeclared(&lookup_name(name.as_bytes())),
            },
        }
    }

    /// The declared name that `name` most likely misspells.
    pub fn suggest(&self, kind: DeclarationKind, name: &str) -> Option<String> {
        let (index, name) = (self.index(), lookup_name(name.as_bytes()));
        let names = || index.winners(kind).map(|found| found.name());
        let by_ending = || {
            names()
                .filter(|known| {
                    known
                        .strip_suffix(&name)
                        .is_some_and(|start| start.ends_with('/'))
                })
                .min()
        };
        crate::diagnostic::closest(&name, names())
            .or_else(by_ending)
            .map(str::to_owned)
    }

    /// The paths of the files in a folder and all folders below it.
    pub fn paths_in(&self, folder: &str) -> Vec<String> {
        files::walk(&self.files, folder, crate::limits::FOLDER_DEPTH)
    }
}

impl std::fmt::Debug for Library {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Library")
            .field("roots", &self.files.roots())
            .field("dialect", &self.dialect())
            .finish_non_exhaustive()
    }
}
