//! How the compiler reaches a game's files: one trait, for folders, archives, memory and host
//! engines.
//!
//! Invariant: a path that reaches an implementation in this module never leads outside its root,
//! but for the symbolic links that `links` admits.

mod archive;
mod builtin;
mod container;
mod folder;
mod game;
mod layers;
pub(crate) mod links;
mod listing;
mod locate;
mod memory;
mod output;
mod path;
mod read;
mod working;
mod zip;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

pub use archive::Archive;
pub use builtin::builtin;
pub use game::GameFolder;
pub use layers::Layers;
pub(crate) use listing::walk;
pub use locate::find_deciding_archive;
pub use locate::{find_bases, find_current_mission, find_game_folder, find_installed_game};
pub use memory::Memory;
pub(crate) use path::{
    base_name, clean, components, entries_within, extension, has_extension, is_within, join, key,
    stem,
};
pub(crate) use read::{exists, fingerprint, is_utf16, read_source, read_source_up_to, too_large};
pub use working::WorkingFile;
// These serve the `idmtr` program, and are no part of the stable interface.
#[doc(hidden)]
pub use {
    locate::{holds_game_files, is_archive, real_path},
    output::{
        TEMPORARY_PREFIX, WholeFile, check_writable, move_into_place, write_target, write_whole,
    },
    read::read_file,
};

use crate::diagnostic::{Diagnostic, Origin};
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

/// What a file lies in, in the order that the BFG engines search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Folder,
    Archive,
    Container,
}

impl Holder {
    fn of(origin: &Origin) -> Self {
        match origin.disk.as_ref().filter(|_| origin.archived) {
            None => Self::Folder,
            Some(disk) if FileRole::Container.fits(disk) => Self::Container,
            Some(_) => Self::Archive,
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

    /// When a loose file on disk was saved. BFG's engines choose between an image and its
    /// `.bimage` by this.
    fn date(&self, path: &str) -> Option<std::time::SystemTime> {
        let file = self.read_start(path, 0).ok()??;
        file.origin.loose()?.metadata().ok()?.modified().ok()
    }

    /// The start of every file of this path that can be read: the one that is used, then those that
    /// it hides.
    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        match self.read_start(path, length) {
            Ok(Some(file)) => vec![file],
            Ok(None) | Err(_) => Vec::new(),
        }
    }

    /// The path of every file that is the game's own and not a base's, in any order and perhaps
    /// more than once. Folders such as `.git` are left out.
    fn own_paths(&self) -> Vec<String> {
        walk(self, "", limits::FOLDER_DEPTH)
    }

    /// From now on, searches the archives that this engine does, or with `None` that any engine
    /// does. Returns whether that changes what is found. A [`Library`](crate::Library) calls this
    /// as it opens.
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

    /// What could not be read so far, or was left out: a damaged archive, or a folder that is
    /// closed to this user.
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
