//! Opening a game, and following its changes.

use std::ffi::c_char;
use std::sync::Mutex;

use super::boundary::{
    Outcome, bad_argument, failed, free, given, guarded, hand_over, optional_text, put, slice, text,
};
use super::host_files::HostFiles;
use super::{IdmtrFiles, IdmtrStatus, IdmtrStrings};
use crate::dialect::Dialect;
use crate::files::{self, Files, Layers};
use crate::library::{AssetKind, Changes, Library, Options, Watcher};
use crate::sync;
use crate::syntax::DeclarationKind;

/// One game. It can be used from several threads at once.
pub struct IdmtrLibrary {
    pub(super) library: Library,
    watcher: Mutex<Option<Watcher>>,
}

fn dialect_named(name: &str) -> Outcome<Dialect> {
    Dialect::from_name(name).ok_or_else(|| {
        bad_argument("the dialects are doom3, darkmod, bfg, rbdoom, quake4 and prey")
    })
}

impl IdmtrLibrary {
    fn open(files: impl Files + 'static, dialect: Option<&str>) -> Outcome<Self> {
        let dialect = dialect.map(dialect_named).transpose()?;
        Ok(Self {
            library: Library::new(files, Options::default().with_dialect(dialect)),
            watcher: Mutex::default(),
        })
    }
}

/// Opens `count` game folders or archives: a mod first, then its bases. With none it opens the
/// built-in gallery. `dialect` is a name such as "doom3", or null to detect it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_library_open(
    paths: *const *const c_char,
    count: usize,
    dialect: *const c_char,
    out: *mut *mut IdmtrLibrary,
) -> IdmtrStatus {
    // SAFETY: the interface's contract.
    guarded(|| unsafe {
        let mut games = Vec::new();
        for &path in slice(paths, count)? {
            games.push(text(path)?);
        }
        let layers = if games.is_empty() {
            Layers::default().over(files::builtin())
        } else {
            Layers::open(games).map_err(failed)?
        };
        hand_over(out, IdmtrLibrary::open(layers, optional_text(dialect)?)?)
    })
}

/// Opens a game through the host's own files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_library_open_host(
    files: IdmtrFiles,
    dialect: *const c_char,
    out: *mut *mut IdmtrLibrary,
) -> IdmtrStatus {
    // SAFETY: the interface's contract.
    guarded(|| unsafe {
        let library = IdmtrLibrary::open(HostFiles(files), optional_text(dialect)?)?;
        hand_over(out, library)
    })
}

/// Frees a library. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_library_free(library: *mut IdmtrLibrary) {
    // SAFETY: the interface's contract.
    unsafe { free(library) }
}

/// Lists the names of all declared materials, sorted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_library_materials(
    library: Option<&IdmtrLibrary>,
    out: *mut *mut IdmtrStrings,
) -> IdmtrStatus {
    guarded(|| {
        let names = given(library)?.library.names(DeclarationKind::Material);
        // SAFETY: the interface's contract.
        unsafe { hand_over(out, IdmtrStrings::from_iter(names)) }
    })
}

/// What a reload changed. The caller frees each list.
#[repr(C)]
pub struct IdmtrChanges {
    /// Materials to get again.
    pub materials: *mut IdmtrStrings,
    /// Images to get again, by their name in lower case.
    pub images: *mut IdmtrStrings,
    /// Programs to translate again, by their path in lower case.
    pub programs: *mut IdmtrStrings,
}

impl From<Changes> for IdmtrChanges {
    fn from(changes: Changes) -> Self {
        let list = |names: IdmtrStrings| Box::into_raw(Box::new(names));
        Self {
            materials: list(changes.materials.iter().collect()),
            images: list(changes.assets_of(AssetKind::Image).collect()),
            programs: list(changes.assets_of(AssetKind::Program).collect()),
        }
    }
}

/// Takes in whatever has been saved on disk, without waiting. The first call starts watching.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_library_poll(
    library: Option<&IdmtrLibrary>,
    out: *mut IdmtrChanges,
) -> IdmtrStatus {
    guarded(|| {
        let IdmtrLibrary { library, watcher } = given(library)?;
        let mut slot = sync::lock(watcher);
        let watcher = match &mut *slot {
            Some(watcher) => watcher,
            None => slot.insert(Watcher::new(library).map_err(failed)?),
        };
        // SAFETY: the interface's contract.
        unsafe { put(out, || watcher.poll(library).into()) }
    })
}

/// Reads a game path again, for a host with its own files. A folder stands for all below it, and ""
/// for everything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_library_refresh(
    library: Option<&IdmtrLibrary>,
    path: *const c_char,
    out: *mut IdmtrChanges,
) -> IdmtrStatus {
    // SAFETY: the interface's contract.
    guarded(|| unsafe {
        let library = &given(library)?.library;
        let path = text(path)?;
        put(out, || library.refresh_paths([path]).into())
    })
}
