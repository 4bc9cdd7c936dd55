//! One game folder in the engine's order: loose files, then its archives from last name to first.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use rayon::prelude::*;

use super::folder::Folder;
use super::layers::merge;
use super::{Archive, Entry, File, Files, OpenError, has_extension, is_archive};
use crate::diagnostic::Diagnostic;
use crate::sync;

const GAME_FOLDERS: [&str; 7] = ["materials", "skins", "guides", "glprogs", "textures", "models", "def"];

/// A game folder with the `.pk4` archives in it.
pub struct GameFolder {
    loose: Folder,
    /// In search order.
    archives: RwLock<Arc<[Arc<Archive>]>>,
}

impl GameFolder {
    /// Opens a folder and reads the directories of its archives.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let path = path.as_ref();
        let loose = Folder::open(path).map_err(|cause| OpenError { path: path.to_owned(), cause })?;
        let archives = RwLock::new(archives_in(&loose, &[]));
        Ok(Self { loose, archives })
    }

    fn archives(&self) -> Arc<[Arc<Archive>]> {
        Arc::clone(&sync::read(&self.archives))
    }
}

/// The folder's archives, reusing those that are `known`.
fn archives_in(folder: &Folder, known: &[Arc<Archive>]) -> Arc<[Arc<Archive>]> {
    let mut names = folder.list("");
    names.retain(|entry| !entry.is_folder && has_extension(&entry.name, "pk4"));
    names.sort_by_cached_key(|entry| std::cmp::Reverse((entry.name.to_ascii_lowercase(), entry.name.clone())));
    let open = |entry: &Entry| {
        let path = folder.root().join(&entry.name);
        let known = known.iter().find(|archive| archive.path() == path).cloned();
        Some(known.unwrap_or_else(|| Arc::new(Archive::open_or_empty(&path)))).filter(|archive| !archive.is_left_out())
    };
    names.par_iter().filter_map(open).collect::<Vec<_>>().into()
}

impl Files for GameFolder {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        match self.loose.read_start(path, length)? {
            None => self.archives().iter().find_map(|archive| archive.read_start(path, length).transpose()).transpose(),
            found => Ok(found),
        }
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        merge(
            self.loose.list(folder).into_iter().chain(self.archives().iter().flat_map(|archive| archive.list(folder))),
        )
    }

    fn roots(&self) -> Vec<PathBuf> {
        self.loose.roots()
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        let mut paths = self.loose.refresh(changed);
        let touched: Vec<_> = paths
            .iter()
            .filter(|path| path.is_empty() || (has_extension(path, "pk4") && !path.contains('/')))
            .cloned()
            .collect();
        if touched.is_empty() {
            return paths;
        }
        let old = self.archives();
        for archive in old.iter() {
            if touched.iter().any(|name| name.is_empty() || is_named(archive.path(), name)) {
                paths.append(&mut archive.reopen());
            }
        }
        let new = archives_in(&self.loose, &old);
        for (these, those) in [(&old, &new), (&new, &old)] {
            let only_here = these.iter().filter(|this| !those.iter().any(|that| Arc::ptr_eq(this, that)));
            paths.extend(only_here.flat_map(|archive| archive.paths()));
        }
        *sync::write(&self.archives) = new;
        paths
    }

    fn problems(&self) -> Vec<Diagnostic> {
        self.archives().iter().flat_map(|archive| archive.problems()).chain(self.loose.problems()).collect()
    }
}

fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name))
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_game_folder(folder: &Path) -> bool {
    children(folder).any(|child| is_archive(&child) || (is_named(&child, "materials") && child.is_dir()))
}

/// Whether a path is an archive, or a folder with an archive or one of a game's own folders in it.
pub fn holds_game_files(path: &Path) -> bool {
    let is_sign = |child: PathBuf| is_archive(&child) || GAME_FOLDERS.iter().any(|name| is_named(&child, name));
    is_archive(path) || children(path).any(is_sign)
}

/// The game folder that a file or folder belongs to: the nearest one at or above it that holds
/// `materials/`, or that holds archives and is the path itself or the parent of a game's own folder.
pub fn find_game_folder(path: &Path) -> Option<PathBuf> {
    if is_game_folder(path) {
        return Some(path.to_owned());
    }
    // A relative path keeps messages short, but it may not reach high enough.
    [path.to_owned(), std::path::absolute(path).ok()?].iter().find_map(|path| {
        let inner = path.ancestors().find(|folder| GAME_FOLDERS.iter().any(|name| is_named(folder, name)))?;
        let root = inner.ancestors().skip(1).map(|root| if root == Path::new("") { Path::new(".") } else { root });
        root.clone().take(4).find(|root| is_game_folder(root)).or(root.clone().next()).map(Path::to_owned)
    })
}

/// The base that a mod is played over: a sibling `base` or `q4base`, or the installation above `fms/MISSION`.
pub fn find_bases(game: &Path) -> Vec<PathBuf> {
    let Ok(game) = dunce::canonicalize(game) else { return Vec::new() };
    let game = if game.is_dir() { &game } else { game.parent().unwrap_or(&game) };
    let is_base = |folder: &Path| is_named(folder, "base") || is_named(folder, "q4base");
    let found = match game.parent() {
        Some(missions) if is_named(missions, "fms") => {
            missions.parent().filter(|root| is_game_folder(root)).map(Path::to_owned)
        }
        Some(root) if !is_base(game) => children(root).filter(|child| is_base(child) && is_game_folder(child)).min(),
        _ => None,
    };
    found.into_iter().collect()
}
