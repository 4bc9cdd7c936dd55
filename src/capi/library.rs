//! Opening a game, through idmtr's files or the host's, and following its changes.

use std::ffi::{c_char, c_void};
use std::sync::Mutex;

use super::{
    Failure, IdmtrStatus, IdmtrStrings, bad, c_text, failed, free, given, guarded, hand_over,
    optional_text, slice,
};
use crate::dialect::Dialect;
use crate::files::{self, Entry, File, Files, Layers};
use crate::library::{AssetKind, Changes, Library, Options, Watcher};
use crate::sync;
use crate::syntax::DeclarationKind;

/// One game. It can be used from several threads at once.
pub struct IdmtrLibrary {
    pub(super) library: Library,
    watcher: Mutex<Option<Watcher>>,
}

/// Collects what a host's callback finds. It is valid only during that call.
#[derive(Default)]
pub struct IdmtrSink {
    bytes: Option<Vec<u8>>,
    entries: Vec<Entry>,
}

/// A host's own file system. The callbacks are called from several threads at once, for as long as the
/// library lives. Paths are relative, use `/`, and should match without regard to case.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IdmtrFiles {
    /// Passed to both callbacks.
    pub user: *mut c_void,
    /// Calls `idmtr_sink_file` if the file exists.
    pub read:
        Option<unsafe extern "C" fn(user: *mut c_void, path: *const c_char, sink: *mut IdmtrSink)>,
    /// Calls `idmtr_sink_entry` for each name directly in the folder.
    pub list: Option<
        unsafe extern "C" fn(user: *mut c_void, folder: *const c_char, sink: *mut IdmtrSink),
    >,
}

struct HostFiles(IdmtrFiles);

// SAFETY: the host promises that its callbacks can be called from any thread.
unsafe impl Send for HostFiles {}
// SAFETY: and from several at once.
unsafe impl Sync for HostFiles {}

impl HostFiles {
    /// A path that the engine refuses, such as one with `..`, never reaches the host.
    fn ask(
        &self,
        callback: Option<unsafe extern "C" fn(*mut c_void, *const c_char, *mut IdmtrSink)>,
        path: &str,
    ) -> IdmtrSink {
        let mut sink = IdmtrSink::default();
        if let Some((callback, path)) = callback
            .zip(files::clean(path).filter(|path| !path.starts_with('/') && !path.contains(':')))
        {
            // SAFETY: the host gave this callback for these arguments, and both outlive the call.
            unsafe { callback(self.0.user, c_text(path).as_ptr(), &raw mut sink) };
        }
        sink
    }
}

impl Files for HostFiles {
    fn read(&self, path: &str) -> std::io::Result<Option<File>> {
        Ok(self
            .ask(self.0.read, path)
            .bytes
            .map(|bytes| File::new(path, bytes)))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        self.ask(self.0.list, folder).entries
    }
}

/// Gives a file's bytes to idmtr, which copies them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_sink_file(
    sink: Option<&mut IdmtrSink>,
    bytes: *const u8,
    length: usize,
) -> IdmtrStatus {
    guarded(|| {
        // SAFETY: the interface's contract.
        given(sink)?.bytes = Some(unsafe { slice(bytes, length) }?.to_vec());
        Ok(())
    })
}

/// Gives one name in a folder to idmtr, which copies it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_sink_entry(
    sink: Option<&mut IdmtrSink>,
    name: *const c_char,
    is_folder: bool,
) -> IdmtrStatus {
    guarded(|| {
        // SAFETY: the interface's contract.
        let name = given(unsafe { optional_text(name) }?)?.to_owned();
        given(sink)?.entries.push(Entry { name, is_folder });
        Ok(())
    })
}

fn open(files: impl Files + 'static, dialect: Option<&str>) -> Result<IdmtrLibrary, Failure> {
    let dialect = dialect
        .map(|name| {
            Dialect::from_name(name)
                .ok_or_else(|| bad("the dialects are doom3, darkmod, bfg, rbdoom, quake4 and prey"))
        })
        .transpose()?;
    Ok(IdmtrLibrary {
        library: Library::new(files, Options::default().with_dialect(dialect)),
        watcher: Mutex::default(),
    })
}

/// Opens `count` game folders or archives: a mod first, then its bases. With none it opens the built-in
/// gallery. `dialect` is a name such as "doom3", or null to detect it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_library_open(
    paths: *const *const c_char,
    count: usize,
    dialect: *const c_char,
    out: *mut *mut IdmtrLibrary,
) -> IdmtrStatus {
    // SAFETY: the interface's contract.
    guarded(|| unsafe {
        let paths = slice(paths, count)?
            .iter()
            .map(|&path| given(optional_text(path)?))
            .collect::<Result<Vec<_>, _>>()?;
        let layers = if paths.is_empty() {
            Layers::default().over(files::builtin())
        } else {
            Layers::open(paths).map_err(failed)?
        };
        hand_over(out, open(layers, optional_text(dialect)?)?)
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
    guarded(|| unsafe { hand_over(out, open(HostFiles(files), optional_text(dialect)?)?) })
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
    // SAFETY: the interface's contract.
    guarded(|| unsafe {
        hand_over(
            out,
            given(library)?
                .library
                .names(DeclarationKind::Material)
                .into_iter()
                .collect(),
        )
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
        let assets = |kind| changes.assets_of(kind).map(str::to_owned).collect();
        Self {
            images: list(assets(AssetKind::Image)),
            programs: list(assets(AssetKind::Program)),
            materials: list(changes.materials.into_iter().collect()),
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
        let watcher = slot
            .take()
            .map_or_else(|| Watcher::new(library), Ok)
            .map_err(failed)?;
        let watcher = slot.insert(watcher);
        // SAFETY: the interface's contract.
        unsafe { super::put(out, || watcher.poll(library).into()) }
    })
}

/// Reads a game path again, for a host with its own files. A folder stands for all below it, and "" for everything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_library_refresh(
    library: Option<&IdmtrLibrary>,
    path: *const c_char,
    out: *mut IdmtrChanges,
) -> IdmtrStatus {
    // SAFETY: the interface's contract.
    guarded(|| unsafe {
        let (library, path) = (&given(library)?.library, given(optional_text(path)?)?);
        super::put(out, || library.refresh_paths([path]).into())
    })
}
