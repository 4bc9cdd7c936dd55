//! One game folder in the engine's order: loose files, then its archives from last name to first,
//! and in the BFG engines its containers after those.

use std::cmp::Reverse;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use rayon::prelude::*;

use super::folder::Folder;
use super::listing::{Listed, entries_below, merge};
use super::{Archive, Entry, File, Files, OpenError, has_extension, join, key};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::{Dialect, FileKind};
use crate::sync;

/// The files that make `idFileSystemLocal::LoadZipFile` take an archive for one of the game's code,
/// or for an add-on.
const BINARY_MARKER: &str = "binary.conf";
const ADDON_MARKER: &str = "addon.conf";

/// A place where archives are looked for.
struct ArchivePlace {
    within: &'static str,
    extension: &'static str,
}

/// In the order of the search.
#[rustfmt::skip]
const PLACES: [ArchivePlace; 3] = [
    ArchivePlace { within: "", extension: "pk4" },
    ArchivePlace { within: "maps", extension: "resources" },
    ArchivePlace { within: "", extension: "resources" },
];

/// Which archives an engine leaves out.
#[derive(Clone, Copy, PartialEq)]
struct Search {
    skips_binary: bool,
    skips_containers: bool,
}

impl Search {
    /// With `None`, it leaves out what every engine does.
    fn of(dialect: Option<Dialect>) -> Self {
        let rules = dialect.map(Dialect::rules);
        Self {
            skips_binary: rules.is_some_and(|rules| rules.skips_binary_archives),
            skips_containers: rules.is_some_and(|rules| !rules.has_containers),
        }
    }

    /// The file that makes the engine leave an archive out.
    fn marker_of(self, archive: &Archive) -> Option<&'static str> {
        if archive.is_container() {
            None
        } else if self.skips_binary && archive.holds(BINARY_MARKER) {
            Some(BINARY_MARKER)
        } else if archive.holds(ADDON_MARKER) {
            Some(ADDON_MARKER)
        } else {
            None
        }
    }

    fn opens(self, archive: &Archive) -> bool {
        !(self.skips_containers && archive.is_container())
    }

    fn includes(self, archive: &Archive) -> bool {
        self.opens(archive) && self.marker_of(archive).is_none()
    }
}

/// A game folder with the `.pk4` archives and `.resources` containers in it.
pub struct GameFolder {
    loose: Folder,
    archives: RwLock<Arc<Archives>>,
}

/// A file in an archive.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Packed {
    key: Arc<str>,
    /// The archive's place in [`Archives::all`].
    archive: usize,
}

/// A folder's archives, with one directory for all of them, so that a search costs the same however
/// many they are.
#[derive(Clone)]
struct Archives {
    /// In search order, with those that are left out.
    all: Vec<Arc<Archive>>,
    search: Search,
    /// The files of the archives that are searched, by key, and the copies of one in search order.
    directory: Vec<Packed>,
}

impl Archives {
    fn new(all: Vec<Arc<Archive>>, search: Search) -> Self {
        let mut archives = Self {
            all,
            search,
            directory: Vec::new(),
        };
        let mut directory = Vec::new();
        for (position, archive) in archives.all.iter().enumerate() {
            if search.includes(archive) {
                directory.extend(archive.keys().into_iter().map(|key| Packed {
                    key,
                    archive: position,
                }));
            }
        }
        directory.par_sort();
        archives.directory = directory;
        archives
    }

    fn searched(&self) -> impl Iterator<Item = &Arc<Archive>> {
        let all = self.all.iter();
        all.filter(|archive| self.search.includes(archive))
    }

    /// The directory from a key on.
    fn starting_at(&self, key: &str) -> &[Packed] {
        let start = self.directory.partition_point(|packed| *packed.key < *key);
        &self.directory[start..]
    }

    /// The archives that are searched and have a path, in search order.
    fn holders_of(&self, path: &str) -> impl Iterator<Item = &Archive> {
        key(path).into_iter().flat_map(|key| {
            let copies = self.starting_at(&key).iter();
            copies
                .take_while(move |packed| *packed.key == *key)
                .map(|packed| &*self.all[packed.archive])
        })
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let Some(folder) = key(folder) else {
            return Vec::new();
        };
        let packed = self.starting_at(&folder).iter();
        entries_below(&folder, packed.map(|packed| Listed::key(&packed.key)))
    }

    /// The note for an archive that is left out, unless nothing in it concerns a picture.
    fn left_out_note(&self, archive: &Archive) -> Option<Diagnostic> {
        let marker = self.search.marker_of(archive)?;
        let keys = archive.keys();
        if keys.iter().all(|key| FileKind::of(&**key).is_none()) {
            return None;
        }
        let reason = if marker == ADDON_MARKER {
            "the game searches an add-on only while one of its maps is loaded"
        } else {
            "the game looks in such an archive only for its own code"
        };
        let name = archive.path().display();
        let message = format!("{name} is not read, because it holds `{marker}`");
        let note = Diagnostic::new(Code::NotChecked, message)
            .note(reason)
            .hint("to read it, name the archive itself as the game")
            .at(archive.origin().place());
        Some(note)
    }
}

/// The folder's archives in search order, reusing those that are `known`.
fn open_archives(folder: &Folder, known: &[Arc<Archive>]) -> Vec<Arc<Archive>> {
    let mut paths = Vec::new();
    for ArchivePlace { within, extension } in PLACES {
        let mut entries = folder.list(within);
        entries.retain(|entry| !entry.is_folder && has_extension(&entry.name, extension));
        entries.sort_by_cached_key(|entry| {
            Reverse((entry.name.to_ascii_lowercase(), entry.name.clone()))
        });
        for entry in &entries {
            paths.extend(folder.find_on_disk(&join(within, &entry.name)));
        }
    }
    let open = |path: &PathBuf| match known.iter().find(|archive| archive.path() == path) {
        Some(archive) => Arc::clone(archive),
        None => Arc::new(Archive::open_or_empty(path)),
    };
    paths.par_iter().map(open).collect()
}

/// Whether a change of a path may be that of an archive.
fn may_hold_archive(path: &str) -> bool {
    let folder = path.rsplit_once('/').unwrap_or_default().0;
    PLACES.iter().any(|ArchivePlace { within, extension }| {
        path.eq_ignore_ascii_case(within)
            || (folder.eq_ignore_ascii_case(within) && has_extension(path, extension))
    })
}

/// The paths in those of some archives that are not among the others.
fn paths_only_in(archives: &[&Arc<Archive>], others: &[&Arc<Archive>]) -> Vec<String> {
    archives
        .iter()
        .filter(|archive| !others.iter().any(|other| Arc::ptr_eq(archive, other)))
        .flat_map(|archive| archive.own_paths())
        .collect()
}

impl GameFolder {
    /// Opens a folder and reads the directories of its archives.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let path = path.as_ref();
        let loose = Folder::open(path).map_err(|cause| OpenError {
            path: path.to_owned(),
            cause,
        })?;
        let search = Search::of(Some(Dialect::default()));
        let archives = Archives::new(open_archives(&loose, &[]), search);
        Ok(Self {
            loose,
            archives: RwLock::new(Arc::new(archives)),
        })
    }

    /// The same folder as if it lacked some archives, which are told by their paths on disk. That
    /// lasts until it is refreshed.
    #[must_use]
    pub fn without_archives(self, is_unwanted: impl Fn(&Path) -> bool) -> Self {
        let old = self.archives();
        let mut all = old.all.clone();
        all.retain(|archive| !is_unwanted(archive.path()));
        *sync::write(&self.archives) = Arc::new(Archives::new(all, old.search));
        self
    }

    fn archives(&self) -> Arc<Archives> {
        Arc::clone(&sync::read(&self.archives))
    }

    /// Reads the archives at or within these paths again, and looks for new ones.
    /// Returns the paths that may differ now.
    fn refresh_archives(&self, changed: &[&String]) -> Vec<String> {
        let old = self.archives();
        let was_searched: Vec<_> = old.searched().collect();
        let mut paths = Vec::new();
        for archive in &old.all {
            // A host may report a path in another case than it has on disk.
            let on_disk = PathBuf::from(archive.path().as_os_str().to_ascii_lowercase());
            let is_changed = |path: &&String| {
                on_disk.starts_with(self.loose.on_disk(path).as_os_str().to_ascii_lowercase())
            };
            if changed.iter().any(is_changed) {
                paths.extend(archive.reopen());
            }
        }
        let new = Archives::new(open_archives(&self.loose, &old.all), old.search);
        let is_searched: Vec<_> = new.searched().collect();
        paths.extend(paths_only_in(&was_searched, &is_searched));
        paths.extend(paths_only_in(&is_searched, &was_searched));
        *sync::write(&self.archives) = Arc::new(new);
        paths
    }
}

impl Files for GameFolder {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        if let Some(file) = self.loose.read_start(path, length)? {
            return Ok(Some(file));
        }
        match self.archives().holders_of(path).next() {
            Some(archive) => archive.read_start(path, length),
            None => Ok(None),
        }
    }

    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        let mut copies = self.loose.read_all(path, length);
        for archive in self.archives().holders_of(path) {
            copies.extend(archive.read_all(path, length));
        }
        copies
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let mut entries = self.loose.list(folder);
        entries.extend(self.archives().list(folder));
        merge(entries)
    }

    fn own_paths(&self) -> Vec<String> {
        let mut paths = self.loose.own_paths();
        let archives = self.archives();
        let by_key = archives.directory.chunk_by(|a, b| a.key == b.key);
        paths.extend(by_key.map(|copies| copies[0].key.to_string()));
        paths
    }

    fn search_as(&self, dialect: Option<Dialect>) -> bool {
        let search = Search::of(dialect);
        let mut archives = sync::write(&self.archives);
        let is_alike = |it: &Arc<Archive>| search.includes(it) == archives.search.includes(it);
        if archives.all.iter().all(is_alike) {
            Arc::make_mut(&mut archives).search = search;
            return false;
        }
        let all = archives.all.clone();
        // Making the directory uses other threads, whose work may be to read from this folder.
        drop(archives);
        let new = Archives::new(all, search);
        *sync::write(&self.archives) = Arc::new(new);
        true
    }

    fn roots(&self) -> Vec<PathBuf> {
        self.loose.roots()
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        let mut paths = self.loose.refresh(changed);
        let of_archives: Vec<_> = paths.iter().filter(|path| may_hold_archive(path)).collect();
        if !of_archives.is_empty() {
            paths.extend(self.refresh_archives(&of_archives));
        }
        paths
    }

    fn problems(&self) -> Vec<Diagnostic> {
        let archives = self.archives();
        let mut problems = self.loose.problems();
        for archive in archives.all.iter().filter(|it| archives.search.opens(it)) {
            problems.extend(archive.problems());
            problems.extend(archives.left_out_note(archive));
        }
        problems
    }
}
