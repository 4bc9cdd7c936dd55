//! How the compiler reaches a game's files: one trait, for folders, archives, memory and host engines.
//!
//! Invariant: a path that reaches an implementation in this module never leads outside its root, but for the
//! symbolic links that `links` admits.

mod archive;
mod builtin;
mod folder;
mod game;
mod layers;
pub(crate) mod links;
mod locate;
mod memory;
mod output;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use archive::Archive;
pub use builtin::builtin;
pub use game::GameFolder;
pub use layers::Layers;
pub use locate::{
    find_bases, find_current_mission, find_game_folder, find_installed_game, holds_game_files,
    real_path,
};
pub use memory::Memory;
pub use output::{
    TEMPORARY_PREFIX, WholeFile, check_writable, move_into_place, write_target, write_whole,
};

use crate::diagnostic::{Code, Diagnostic, Origin, Source, quote};
use crate::dialect::{Dialect, FileRole};
use crate::limits;

/// A file's bytes, and where they were found.
#[derive(Clone, Debug)]
pub struct File {
    /// Where the file is.
    pub origin: Origin,
    /// What it holds.
    pub bytes: Vec<u8>,
    /// Its whole length, which `bytes` falls short of after [`Files::read_start`].
    pub size: u64,
}

impl File {
    /// A whole file that is not on disk.
    pub fn new(path: &str, bytes: Vec<u8>) -> Self {
        Self {
            origin: Origin::named(path),
            size: bytes.len() as u64,
            bytes,
        }
    }
}

/// A name directly within a folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The last component of the path.
    pub name: String,
    /// Whether it is a folder.
    pub is_folder: bool,
}

/// A tree of game files. A host engine implements [`read`](Self::read) and [`list`](Self::list).
///
/// Paths are relative, use `/`, and match without regard to ASCII case.
pub trait Files: Send + Sync {
    /// The whole file, or `None` if there is no such file.
    fn read(&self, path: &str) -> io::Result<Option<File>>;

    /// What lies directly in a folder, in any order. The root is `""`.
    fn list(&self, folder: &str) -> Vec<Entry>;

    /// At least the first `length` bytes of a file, for callers that need only its header.
    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        let _ = length;
        self.read(path)
    }

    /// The start of every file of this path that can be read: the one that is used, then those that it hides.
    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        self.read_start(path, length)
            .into_iter()
            .flatten()
            .collect()
    }

    /// The path of every file that is the game's own and not a base's, in any order and perhaps more than once.
    /// Folders such as `.git` are left out.
    fn own_paths(&self) -> Vec<String> {
        walk(self, "", limits::FOLDER_DEPTH)
    }

    /// From now on, searches the archives that this engine does, or with `None` that any engine does. Returns whether
    /// that changes what is found. A [`Library`](crate::Library) calls this as it opens.
    fn search_as(&self, dialect: Option<Dialect>) -> bool {
        let _ = dialect;
        false
    }

    /// The folders and archives on disk whose changes matter.
    fn roots(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Takes note that these absolute paths changed on disk, and returns the game paths that may
    /// differ now. A folder stands for all below it, and `""` for everything.
    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        let _ = changed;
        Vec::new()
    }

    /// What could not be read so far, or was left out: a damaged archive, or a folder that is closed to this user.
    fn problems(&self) -> Vec<Diagnostic> {
        Vec::new()
    }
}

impl<T: Files + ?Sized> Files for Arc<T> {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        T::read(self, path)
    }
    fn list(&self, folder: &str) -> Vec<Entry> {
        T::list(self, folder)
    }
    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        T::read_start(self, path, length)
    }

    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        T::read_all(self, path, length)
    }

    fn own_paths(&self) -> Vec<String> {
        T::own_paths(self)
    }

    fn search_as(&self, dialect: Option<Dialect>) -> bool {
        T::search_as(self, dialect)
    }
    fn roots(&self) -> Vec<PathBuf> {
        T::roots(self)
    }
    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        T::refresh(self, changed)
    }
    fn problems(&self) -> Vec<Diagnostic> {
        T::problems(self)
    }
}

/// A game folder or archive that cannot be opened.
#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {cause}", path.display())]
pub struct OpenError {
    /// What was asked for.
    pub path: PathBuf,
    /// Why it failed.
    pub cause: io::Error,
}

/// A path as the engine takes it: `/` for `\`, less one leading separator. `None` if the engine refuses it.
pub(crate) fn clean(path: &str) -> Option<String> {
    let path = path.strip_prefix(['/', '\\']).unwrap_or(path);
    (!path.contains("..") && !path.contains("::")).then(|| path.replace('\\', "/"))
}

/// The form in which game paths are compared.
pub(crate) fn key(path: &str) -> Option<String> {
    clean(path).map(|mut path| {
        path.make_ascii_lowercase();
        path
    })
}

/// Whether `path` is `prefix` or lies below it. Both are keys.
pub(crate) fn is_within(path: &str, prefix: &str) -> bool {
    prefix.is_empty()
        || path
            .strip_prefix(prefix)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The entries of a map by key that are `prefix` or lie below it.
pub(crate) fn entries_within<'a, T>(
    map: &'a BTreeMap<String, T>,
    prefix: &'a str,
) -> impl Iterator<Item = (&'a String, &'a T)> {
    map.range::<str, _>((Bound::Included(prefix), Bound::Unbounded))
        .take_while(move |(key, _)| key.starts_with(prefix))
        .filter(move |(key, _)| is_within(key, prefix))
}

/// The components of a path that count on disk.
pub(crate) fn components(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !matches!(*part, "" | "."))
}

/// A path's last component, up to its first dot.
pub(crate) fn base_name(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.split('.').next().unwrap_or_default()
}

/// Whether there is a file at a path, be it one that cannot be read.
pub(crate) fn exists(files: &dyn Files, path: &str) -> bool {
    !matches!(files.read_start(path, 0), Ok(None))
}

/// The text after the last dot of a path's last component.
pub(crate) fn extension(path: &str) -> Option<&str> {
    path.rsplit_once('.')
        .map(|(_, extension)| extension)
        .filter(|extension| !extension.contains('/'))
}

/// A path without its [`extension`].
pub(crate) fn stem(path: &str) -> &str {
    extension(path).map_or(path, |extension| &path[..path.len() - extension.len() - 1])
}

/// Whether text was saved as UTF-16, with or without a byte order mark.
pub(crate) fn is_utf16(text: &[u8]) -> bool {
    matches!(
        text,
        [0xff, 0xfe, ..]
            | [0xfe, 0xff, ..]
            | [1..=255, 0, 1..=255, 0, ..]
            | [0, 1..=255, 0, 1..=255, ..]
    )
}

pub(crate) fn has_extension(path: &str, wanted: &str) -> bool {
    extension(path).is_some_and(|found| found.eq_ignore_ascii_case(wanted))
}

/// Whether a path on disk is named like an archive.
pub fn is_archive(path: &Path) -> bool {
    FileRole::Archive.fits(path)
}

/// The paths of the files in a folder and up to `depth` levels below it, less hidden folders such as `.git`.
pub(crate) fn walk(files: &(impl Files + ?Sized), folder: &str, depth: usize) -> Vec<String> {
    let mut found = Vec::new();
    for entry in files.list(folder) {
        let is_hidden = entry.name.starts_with('.');
        let path = if folder.is_empty() {
            entry.name
        } else {
            format!("{folder}/{}", entry.name)
        };
        if !entry.is_folder {
            found.push(path);
        } else if depth > 0 && !is_hidden {
            found.append(&mut walk(files, &path, depth - 1));
        }
    }
    found
}

/// Reads a text file, refusing one past [`limits::TEXT_BYTES`].
pub(crate) fn read_source(
    files: &dyn Files,
    path: &str,
) -> Result<Option<Arc<Source>>, Box<Diagnostic>> {
    match files.read_start(path, limits::TEXT_BYTES + 1) {
        Ok(Some(file)) if file.bytes.len() as u64 > limits::TEXT_BYTES => {
            Err(unreadable(path, &too_large(limits::TEXT_BYTES)))
        }
        Ok(file) => Ok(file.map(|file| Source::new(file.origin, file.bytes))),
        Err(error) => Err(unreadable(path, &error)),
    }
}

pub(crate) fn unreadable(path: &str, error: &io::Error) -> Box<Diagnostic> {
    let code = if error.kind() == io::ErrorKind::FileTooLarge {
        Code::OverLimit
    } else {
        Code::UnreadableFile
    };
    let place = Origin::named(path).place();
    Box::new(Diagnostic::new(code, format!("cannot read {}: {error}", quote(path))).at(place))
}

pub(crate) fn too_large(limit: u64) -> io::Error {
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!("it is larger than the limit of {} MiB", limit >> 20),
    )
}

/// Reads up to `length` bytes of a stream that claims to hold `size`.
fn read_limited(reader: impl Read, size: u64, length: u64) -> io::Result<Vec<u8>> {
    let wanted = size.min(length);
    if wanted > limits::FILE_BYTES {
        return Err(too_large(limits::FILE_BYTES));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(wanted as usize)?;
    reader.take(wanted).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The entries directly in `folder`, among the sorted keys that start with it.
fn entries_below<'a>(folder: &str, paths: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<Entry> {
    let prefix = if folder.is_empty() {
        String::new()
    } else {
        format!("{folder}/")
    };
    let mut entries: Vec<Entry> = Vec::new();
    for (_, stored) in paths
        .skip_while(|(key, _)| *key < prefix.as_str())
        .take_while(|(key, _)| key.starts_with(&prefix))
    {
        let rest = &stored[prefix.len()..];
        let (name, is_folder) = rest
            .split_once('/')
            .map_or((rest, false), |(name, _)| (name, true));
        if entries.last().is_none_or(|last| last.name != name) {
            entries.push(Entry {
                name: name.to_owned(),
                is_folder,
            });
        }
    }
    entries
}

/// A hash of some bytes that is the same throughout one run.
pub(crate) fn fingerprint(bytes: &[u8]) -> u64 {
    use std::hash::BuildHasher;
    static STATE: std::sync::LazyLock<foldhash::quality::RandomState> =
        std::sync::LazyLock::new(Default::default);
    STATE.hash_one(bytes)
}

/// Reads a file on disk that the user named, refusing one of more than `limit` bytes.
pub fn read_file(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    let mut bytes = Vec::new();
    if file.metadata()?.len() <= limit
        && file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit
    {
        Ok(bytes)
    } else {
        Err(too_large(limit))
    }
}
