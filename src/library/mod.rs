//! A game's materials: an index of declarations, compilation on demand, loaded assets, and reload.
//!
//! Invariant: whatever a [`Library`] hands out is immutable and stays valid. After a refresh,
//! asking again gives what a fresh library would give.

mod assets;
mod cache;
mod changes;
mod compile;
mod compress;
mod decl_file;
mod detect;
mod failures;
mod glsl;
mod graph;
mod guis;
mod image_set;
mod index;
mod levels;
mod lights;
mod load;
mod loaded;
mod options;
mod outline;
mod overlay;
mod particles;
mod recorder;
mod reload;
mod shown_temporary;
mod stages;
mod suggest;
mod supplied;
mod text_signs;
mod watch;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, RwLock};

pub use assets::AssetError;
pub(crate) use assets::{mega_path, program_path, video_path};
pub use changes::{AssetKind, Cause, ChangedAsset, ChangedDeclaration, Changes};
use compile::Compile;
pub(crate) use compile::Scope;
pub use compress::{DdsJob, DdsPlan, DdsState};
pub use decl_file::Definition;
pub(crate) use decl_file::{DeclFile, Found};
pub use detect::Detected;
pub use glsl::GlslProgram;
pub use guis::{GuiAssets, GuiMaterial, LoadedGui};
pub use image_set::ImageSet;
pub(crate) use index::Index;
pub(crate) use levels::read_map_text;
pub use loaded::{
    LightAssets, LoadId, LoadedLight, LoadedMaterial, LoadedStage, MaterialAssets, StageDrawing,
    StockProgram,
};
pub use options::Options;
pub use particles::{LoadedParticle, ParticleAssets};
use rayon::prelude::*;
pub use shown_temporary::ShownTemporary;
pub use watch::{WatchError, Watcher};

use crate::decl::{Particle, Skin};
use crate::diagnostic::{Diagnostic, Origin, Source};
use crate::dialect::{DeclarationKind, Dialect};
use crate::expr::Table;
use crate::files::{self, Files, Layers, OpenError};
use crate::image::{ImageChoice, ImageError, Loader};
use crate::material::{self, Context, Material, lookup_name};
use crate::{limits, sync};

/// The fewest materials that are worth handing to another thread.
pub(crate) const MATERIALS_PER_TASK: usize = 64;

/// One game's declarations and assets. All methods take `&self`, and it can be shared among
/// threads.
pub struct Library {
    files: overlay::Overlay,
    detected: Detected,
    supply_missing: bool,
    image_choice: ImageChoice,

    index: RwLock<Arc<Index>>,
    cache: cache::Cache,
    levels: levels::Levels,
    listings: suggest::Listings,
    /// Whether each image file that has been read to its end was whole, by key.
    wholeness: Mutex<BTreeMap<String, Result<(), ImageError>>>,
    shown_temporary: Mutex<Option<ShownTemporary>>,
    /// Held while refreshing, so that refreshes happen one after another.
    refreshing: Mutex<()>,
}

impl Library {
    /// Opens a game folder or `.pk4` over the base that lies beside it, with default options. An
    /// installation stands for the game in it.
    pub fn open(game: impl AsRef<Path>) -> Result<Self, OpenError> {
        let path = game.as_ref();
        let game = files::find_installed_game(path).unwrap_or_else(|| path.to_owned());
        let bases = files::find_bases(&game);
        let layers = Layers::open(std::iter::once(game).chain(bases))?;
        Ok(Self::new(layers, Options::default()))
    }

    /// Finds the declarations in `files`. Nothing is compiled or loaded until it is asked for.
    pub fn new(files: impl Files + 'static, options: Options) -> Self {
        let files = overlay::Overlay::new(Box::new(files));
        let (index, detected) = detect::open(&files, options.dialect);
        Self {
            files,
            detected,
            supply_missing: options.supply_missing,
            image_choice: options.images,
            index: RwLock::new(Arc::new(index)),
            cache: cache::Cache::default(),
            levels: levels::Levels::default(),
            listings: suggest::Listings::default(),
            wholeness: Mutex::default(),
            shown_temporary: Mutex::default(),
            refreshing: Mutex::default(),
        }
    }

    /// The dialect that the game is read in.
    pub fn dialect(&self) -> Dialect {
        self.detected.dialect
    }

    /// The dialect, and the sign that it was detected from.
    pub fn detected(&self) -> &Detected {
        &self.detected
    }

    pub(crate) fn supplies_missing(&self) -> bool {
        self.supply_missing
    }

    /// The game's files, with any unsaved text in place.
    pub fn files(&self) -> &dyn Files {
        &self.files
    }

    /// The origin of a file of the game's own, also if it cannot be read.
    pub(crate) fn origin_of(&self, path: &str) -> Origin {
        if let Ok(Some(file)) = self.files.read_start(path, 0) {
            return file.origin;
        }
        let roots = self.files.roots();
        let mut candidates = roots.iter().map(|root| root.join(path));
        match candidates.find(|disk| disk.symlink_metadata().is_ok()) {
            Some(disk) => Origin::on_disk(path, disk),
            None => Origin::named(path),
        }
    }

    /// The paths of the files in a folder and all folders below it.
    pub fn paths_in(&self, folder: &str) -> Vec<String> {
        files::walk(&self.files, folder, limits::FOLDER_DEPTH)
    }

    /// The folders, archives and files of declarations that could not be read so far, or were left
    /// out.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let mut problems = self.files.problems();
        for (path, problem) in &self.index().unreadable {
            problems.push(problem.clone().at(self.origin_of(path).place()));
        }

        problems
    }

    /// Loads images without caching them.
    pub fn image_loader(&self) -> Loader<'_> {
        self.loader_of(&self.files)
    }

    /// The same through other files, such as those that record what is read.
    fn loader_of<'a>(&self, files: &'a dyn Files) -> Loader<'a> {
        Loader::new(files, self.dialect()).choosing(self.image_choice)
    }

    /// The declarations as they are now. Holding this blocks nothing.
    pub(crate) fn index(&self) -> Arc<Index> {
        Arc::clone(&sync::read(&self.index))
    }

    /// Asks again if another thread reloaded meanwhile, since that reload could not have reported
    /// an answer which did not exist yet.
    fn with_current_index<T>(&self, ask: impl Fn(&Index) -> T) -> T {
        loop {
            let index = self.index();
            let answer = ask(&index);
            if Arc::ptr_eq(&index, &sync::read(&self.index)) {
                return answer;
            }
        }
    }

    /// The compiled declaration that the engine uses for a name.
    fn declared<T: Compile>(&self, name: &str) -> Option<Arc<T>> {
        self.with_current_index(|index| {
            let found = index.find_listed(T::KIND, name)?;
            Some(self.compiled(index, found))
        })
    }

    /// The canonical names of all declarations of a kind, sorted.
    pub fn names(&self, kind: DeclarationKind) -> Vec<String> {
        let index = self.index();
        let winners = index.winners(kind);
        let mut names: Vec<_> = winners.map(|found| found.name().to_owned()).collect();
        names.sort_unstable();
        names
    }

    /// The declaration that the engine uses for a name.
    pub fn definition(&self, kind: DeclarationKind, name: &str) -> Option<Definition> {
        self.index().find_listed(kind, name).map(Found::definition)
    }

    /// Every declaration of a name: the one that the engine uses, then those that it ignores.
    pub fn definitions(&self, kind: DeclarationKind, name: &str) -> Vec<Definition> {
        let index = self.index();
        let Some(winner) = index.find_listed(kind, name) else {
            return Vec::new();
        };
        std::iter::once(winner)
            .chain(index.shadowed_by(winner))
            .map(Found::definition)
            .collect()
    }

    /// The declarations in one file, in order, whether or not the engine uses them.
    pub fn definitions_in(&self, path: &str) -> Vec<Definition> {
        match self.index().file(path) {
            Some(file) => file.entries().map(Found::definition).collect(),
            None => Vec::new(),
        }
    }

    /// The text of every file of declarations, in the order that the engine reads them.
    pub fn sources(&self) -> Vec<Arc<Source>> {
        let index = self.index();
        let files = index.files().into_iter();
        files.map(|file| Arc::clone(&file.source)).collect()
    }

    /// The text of one file of declarations.
    pub fn source(&self, path: &str) -> Option<Arc<Source>> {
        self.index().file(path).map(|file| Arc::clone(&file.source))
    }

    /// The material with this name. As in the engine, a name that is not declared gives an implicit
    /// material that shows the image of that name, and a broken one gives the default material.
    pub fn material(&self, name: &str) -> Arc<Material> {
        self.declared(name)
            .unwrap_or_else(|| self.implicit_material(&self.index(), lookup_name(name.as_bytes())))
    }

    fn implicit_material(&self, index: &Index, name: String) -> Arc<Material> {
        Arc::new(material::compile_implicit(&Scope::new(self, index), name))
    }

    /// Compiles every declared material, on all cores. They come in the order that the engine reads
    /// them.
    pub fn materials(&self) -> Vec<Arc<Material>> {
        self.with_current_index(|index| {
            let all: Vec<_> = index.in_order(DeclarationKind::Material).collect();
            self.compile_materials(index, &all)
        })
    }

    pub(crate) fn compile_materials(&self, index: &Index, all: &[Found<'_>]) -> Vec<Arc<Material>> {
        all.par_iter()
            .with_min_len(MATERIALS_PER_TASK)
            .with_max_len(2 * MATERIALS_PER_TASK)
            .map(|&found| self.compiled(index, found))
            .collect()
    }

    /// The table with this name.
    pub fn table(&self, name: &str) -> Option<Arc<Table>> {
        Scope::new(self, &self.index()).table(name.as_bytes())
    }

    /// The skin with this name. For a name that is not declared, the engine makes one up.
    pub fn skin(&self, name: &str) -> Arc<Skin> {
        if let Some(skin) = self.declared(name) {
            return skin;
        }
        let name = lookup_name(name.as_bytes());
        let index = self.index();
        match index.find_canonical(DeclarationKind::Material, &name) {
            Some(_) => Arc::new(Skin::of_material(&name)),
            None => Arc::new(Skin::undeclared(&name)),
        }
    }

    /// The particle with this name, with or without `.prt`. A name that is not declared gives the
    /// engine's stand-in.
    pub fn particle(&self, name: &str) -> Arc<Particle> {
        self.declared(name).unwrap_or_else(|| {
            let name = lookup_name(name.as_bytes());
            Arc::new(Particle::undeclared(&name, self.dialect()))
        })
    }

    /// The declared name that `name` most likely misspells, or else the one that ends in it.
    pub fn suggest(&self, kind: DeclarationKind, name: &str) -> Option<String> {
        let index = self.index();
        let name = lookup_name(name.as_bytes());
        let names = index.names(kind);
        names
            .closest(&name)
            .or_else(|| names.ending_in(&format!("/{name}")))
            .map(str::to_owned)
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
