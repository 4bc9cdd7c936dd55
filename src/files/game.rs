//! One game folder in the engine's order: loose files, then its archives from last name to first.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use rayon::prelude::*;

use super::folder::Folder;
use super::layers::merge;
use super::locate::is_named;
use super::{Archive, Entry, File, Files, OpenError, entries_below, has_extension, key};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::{Dialect, FileKind};
use crate::sync;

/// A game folder with the `.pk4` archives in it.
pub struct GameFolder {
    loose: Folder,
    archives: RwLock<Arc<Archives>>,
}

/// A folder's archives, with one directory for all of them, so that a search costs the same however many they are.
struct Archives {
    /// In search order, with those that are left out.
    all: Vec<Arc<Archive>>,
    skips_binary: bool,
    /// Each path with the index of the first archive that is searched and has it, sorted by path.
    holders: Vec<(Arc<str>, usize)>,
}

impl Archives {
    fn new(all: Vec<Arc<Archive>>, skips_binary: bool) -> Self {
        let mut archives = Self {
            all,
            skips_binary,
            holders: Vec::new(),
        };
        let mut holders = Vec::new();
        for (index, archive) in archives.all.iter().enumerate() {
            if archives.marker_of(archive).is_none() {
                holders.extend(archive.paths().into_iter().map(|path| (path, index)));
            }
        }
        holders.par_sort();
        holders.dedup_by(|later, first| later.0 == first.0);
        archives.holders = holders;
        archives
    }

    /// The file that makes the engine leave an archive out of its search.
    fn marker_of(&self, archive: &Archive) -> Option<&'static str> {
        let markers: &[&str] = if self.skips_binary {
            &["binary.conf", "addon.conf"]
        } else {
            &["addon.conf"]
        };
        markers.iter().copied().find(|marker| archive.holds(marker))
    }

    fn searched(&self) -> impl Iterator<Item = &Arc<Archive>> {
        self.all
            .iter()
            .filter(|archive| self.marker_of(archive).is_none())
    }

    fn holder_of(&self, path: &str) -> Option<&Archive> {
        let path = key(path)?;
        let at = self
            .holders
            .binary_search_by(|(held, _)| (**held).cmp(&path))
            .ok()?;
        Some(&self.all[self.holders[at].1])
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let Some(folder) = key(folder) else {
            return Vec::new();
        };
        let start = self.holders.partition_point(|(path, _)| **path < *folder);
        entries_below(
            &folder,
            self.holders[start..]
                .iter()
                .map(|(path, _)| (&**path, &**path)),
        )
    }

    /// The note for an archive that is left out, unless nothing in it concerns a picture.
    fn left_out_note(&self, archive: &Archive) -> Option<Diagnostic> {
        let marker = self.marker_of(archive)?;
        archive
            .paths()
            .iter()
            .find(|path| FileKind::of(&***path).is_some())?;
        let name = archive.path().display();
        let reason = match marker {
            "addon.conf" => "the game searches an add-on only while one of its maps is loaded",
            _ => "the game looks in such an archive only for its own code",
        };
        let note = Diagnostic::new(
            Code::NotChecked,
            format!("{name} is not read, because it holds `{marker}`"),
        )
        .note(reason)
        .hint("to read it, name the archive itself as the game");
        Some(note.at(archive.origin().place()))
    }
}

/// The folder's archives in search order, reusing those that are `known`.
fn open_archives(folder: &Folder, known: &[Arc<Archive>]) -> Vec<Arc<Archive>> {
    let mut names = folder.list("");
    names.retain(|entry| !entry.is_folder && has_extension(&entry.name, "pk4"));
    names.sort_by_cached_key(|entry| {
        std::cmp::Reverse((entry.name.to_ascii_lowercase(), entry.name.clone()))
    });
    let open = |entry: &Entry| {
        let path = folder.on_disk(&entry.name);
        let known = known.iter().find(|archive| archive.path() == path).cloned();
        known.unwrap_or_else(|| Arc::new(Archive::open_or_empty(&path)))
    };
    names.par_iter().map(open).collect()
}

impl GameFolder {
    /// Opens a folder and reads the directories of its archives.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let path = path.as_ref();
        let loose = Folder::open(path).map_err(|cause| OpenError {
            path: path.to_owned(),
            cause,
        })?;
        let archives = Archives::new(
            open_archives(&loose, &[]),
            Dialect::default().rules().skips_binary_archives,
        );
        Ok(Self {
            loose,
            archives: RwLock::new(Arc::new(archives)),
        })
    }

    fn archives(&self) -> Arc<Archives> {
        Arc::clone(&sync::read(&self.archives))
    }
}

impl Files for GameFolder {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        match self.loose.read_start(path, length)? {
            None => self
                .archives()
                .holder_of(path)
                .map_or(Ok(None), |archive| archive.read_start(path, length)),
            found => Ok(found),
        }
    }

    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        let mut copies = self.loose.read_all(path, length);
        copies.extend(
            self.archives()
                .searched()
                .flat_map(|archive| archive.read_all(path, length)),
        );
        copies
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        merge(
            self.loose
                .list(folder)
                .into_iter()
                .chain(self.archives().list(folder)),
        )
    }

    fn own_paths(&self) -> Vec<String> {
        let mut paths = self.loose.own_paths();
        paths.extend(
            self.archives()
                .holders
                .iter()
                .map(|(path, _)| path.to_string()),
        );
        paths
    }

    fn search_as(&self, dialect: Option<Dialect>) -> bool {
        let skips_binary = dialect.is_some_and(|dialect| dialect.rules().skips_binary_archives);
        let old = self.archives();
        if old.skips_binary == skips_binary {
            return false;
        }
        let matters = old.all.iter().any(|archive| archive.holds("binary.conf"));
        let new = if matters {
            Archives::new(old.all.clone(), skips_binary)
        } else {
            Archives {
                all: old.all.clone(),
                skips_binary,
                holders: old.holders.clone(),
            }
        };
        *sync::write(&self.archives) = Arc::new(new);
        matters
    }

    fn roots(&self) -> Vec<PathBuf> {
        self.loose.roots()
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        let mut paths = self.loose.refresh(changed);
        let may_be_archive =
            |path: &&String| path.is_empty() || (has_extension(path, "pk4") && !path.contains('/'));
        let touched: Vec<_> = paths.iter().filter(may_be_archive).cloned().collect();
        if touched.is_empty() {
            return paths;
        }
        let old = self.archives();
        let was_searched: Vec<_> = old.searched().collect();
        for archive in &old.all {
            if touched
                .iter()
                .any(|name| name.is_empty() || is_named(archive.path(), name))
            {
                paths.append(&mut archive.reopen());
            }
        }
        let new = Archives::new(open_archives(&self.loose, &old.all), old.skips_binary);
        let is_searched: Vec<_> = new.searched().collect();
        for (these, those) in [(&was_searched, &is_searched), (&is_searched, &was_searched)] {
            let only_here = these
                .iter()
                .filter(|this| !those.iter().any(|that| Arc::ptr_eq(this, that)));
            paths.extend(
                only_here
                    .flat_map(|archive| archive.paths())
                    .map(|path| path.to_string()),
            );
        }
        *sync::write(&self.archives) = Arc::new(new);
        paths
    }

    fn problems(&self) -> Vec<Diagnostic> {
        let archives = self.archives();
        let mut problems = self.loose.problems();
        for archive in &archives.all {
            problems.extend(archive.problems());
            problems.extend(archives.left_out_note(archive));
        }
        problems
    }
}
