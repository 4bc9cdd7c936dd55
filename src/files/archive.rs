//! One `.pk4` archive or `.resources` container. No handle stays open, so that other programs can
//! replace the file.

use std::collections::BTreeMap;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use super::container::Container;
use super::listing::{Listed, entries_below};
use super::zip::Zip;
use super::{Entry, File, Files, OpenError, key, real_path};
use crate::diagnostic::{Code, Diagnostic, Origin};
use crate::dialect::FileRole;
use crate::{limits, names, sync};

#[derive(Clone, Copy)]
pub(super) struct Member {
    /// What its directory finds it by.
    pub position: u64,
    pub size: u64,
    pub checksum: Option<u32>,
}

impl Member {
    /// Whether the two are known to hold the same.
    fn has_contents_of(&self, other: &Self) -> bool {
        self.size == other.size && self.checksum.is_some() && self.checksum == other.checksum
    }
}

/// By key.
pub(super) type Members = BTreeMap<Arc<str>, Member>;

/// The key for a name in a directory, unless that is a folder's or one that the engine refuses.
pub(super) fn member_key(name: &[u8]) -> Option<String> {
    key(&names::from_bytes(name)).filter(|key| !key.is_empty() && !key.ends_with('/'))
}

/// What a format of archive provides.
pub(super) trait Directory: Send + Sync {
    fn members(&self) -> &Members;

    /// Up to `length` bytes of one of the members.
    fn unpack(&self, key: &str, member: Member, length: u64) -> io::Result<Vec<u8>>;

    /// The faults of members that are known so far.
    fn damage(&self) -> Vec<Diagnostic>;
}

type ReadDirectory = io::Result<Box<dyn Directory>>;

fn read_directory(path: &Path) -> ReadDirectory {
    if FileRole::Container.fits(path) {
        Ok(Box::new(Container::read(path)?))
    } else {
        Ok(Box::new(Zip::read(path)?))
    }
}

pub(super) fn too_many_entries() -> io::Error {
    let limit = limits::ARCHIVE_ENTRIES;
    io::Error::other(format!("it has more than {limit} entries"))
}

/// An archive that cannot be read has no members.
fn members(directory: &ReadDirectory) -> &Members {
    static NONE: Members = Members::new();
    directory.as_ref().map_or(&NONE, |read| read.members())
}

fn unopened(error: &io::Error, is_container: bool) -> Diagnostic {
    // The game may be allowed to read what this user is not.
    if error.raw_os_error().is_some() {
        let message = format!("cannot read this archive: {error}");
        return Diagnostic::new(Code::UnreadableFile, message);
    }
    let message = format!("cannot open this archive: {error}");
    let effect = if is_container {
        "the game may refuse to start; idmtr skips it"
    } else {
        "the game skips it without a message"
    };
    Diagnostic::new(Code::SkippedArchive, message).note(effect)
}

/// A `.pk4` archive, or a `.resources` container of the BFG engines.
pub struct Archive {
    path: PathBuf,
    /// The path as a watcher reports it.
    absolute: PathBuf,
    directory: RwLock<ReadDirectory>,
}

impl Archive {
    /// Reads an archive's directory.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let path = path.as_ref();
        let directory = read_directory(path).map_err(|cause| OpenError {
            path: path.to_owned(),
            cause,
        })?;
        Ok(Self::new(path, Ok(directory)))
    }

    /// Like [`open`](Self::open), but a damaged archive is empty and has a problem to report.
    pub(super) fn open_or_empty(path: &Path) -> Self {
        Self::new(path, read_directory(path))
    }

    fn new(path: &Path, directory: ReadDirectory) -> Self {
        Self {
            path: path.to_owned(),
            absolute: real_path(path),
            directory: RwLock::new(directory),
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn is_container(&self) -> bool {
        FileRole::Container.fits(&self.path)
    }

    /// The archive itself, as the origin of a finding.
    pub(super) fn origin(&self) -> Origin {
        let name = self.path.file_name().unwrap_or_default();
        Origin::on_disk(name.to_string_lossy(), &self.path)
    }

    pub(super) fn holds(&self, key: &str) -> bool {
        members(&sync::read(&self.directory)).contains_key(key)
    }

    /// The key of every file in the archive, sorted.
    pub(super) fn keys(&self) -> Vec<Arc<str>> {
        let directory = sync::read(&self.directory);
        members(&directory).keys().cloned().collect()
    }

    /// Reads the directory again, and returns the paths that were added, removed or changed.
    pub(super) fn reopen(&self) -> Vec<String> {
        let mut directory = sync::write(&self.directory);
        let old_directory = std::mem::replace(&mut *directory, read_directory(&self.path));
        let old = members(&old_directory);
        let new = members(&directory);
        let has_changed = |key: &&Arc<str>| match (old.get(*key), new.get(*key)) {
            (Some(old), Some(new)) => !old.has_contents_of(new),
            _ => true,
        };
        let changed = old.keys().chain(new.keys()).filter(has_changed);
        changed.map(|key| key.to_string()).collect()
    }
}

impl Files for Archive {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        let directory = sync::read(&self.directory);
        let (Ok(directory), Some(key)) = (&*directory, key(path)) else {
            return Ok(None);
        };
        let Some(&member) = directory.members().get(key.as_str()) else {
            return Ok(None);
        };
        let bytes = directory.unpack(&key, member, length)?;
        let origin = Origin {
            archived: true,
            ..Origin::on_disk(key, &self.path)
        };
        Ok(Some(File {
            origin,
            bytes,
            size: member.size,
        }))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let Some(folder) = key(folder) else {
            return Vec::new();
        };
        let directory = sync::read(&self.directory);
        let from_folder = (Bound::Included(folder.as_str()), Bound::Unbounded);
        let members = members(&directory).range::<str, _>(from_folder);
        entries_below(&folder, members.map(|(key, _)| Listed::key(key)))
    }

    fn own_paths(&self) -> Vec<String> {
        self.keys().iter().map(|key| key.to_string()).collect()
    }

    fn roots(&self) -> Vec<PathBuf> {
        vec![self.absolute.clone()]
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        if changed.iter().any(|path| self.absolute.starts_with(path)) {
            self.reopen()
        } else {
            Vec::new()
        }
    }

    fn problems(&self) -> Vec<Diagnostic> {
        let place = |problem: Diagnostic| problem.at(self.origin().place());
        match &*sync::read(&self.directory) {
            Ok(directory) => directory.damage().into_iter().map(place).collect(),
            Err(error) => vec![place(unopened(error, self.is_container()))],
        }
    }
}
