//! Several trees searched in order: a mod, then its bases. The first hit wins.

use std::io;
use std::path::{Path, PathBuf};

use super::listing::merge;
use super::{Archive, Entry, File, Files, GameFolder, OpenError};
use crate::diagnostic::Diagnostic;
use crate::dialect::Dialect;

struct Tree {
    /// 0 for the game itself, then 1, 2 ... for its bases.
    layer: usize,
    files: Box<dyn Files>,
}

/// A game folder over its bases.
#[derive(Default)]
pub struct Layers(Vec<Tree>);

impl Layers {
    /// Opens game folders or `.pk4` archives, the highest priority first.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, OpenError> {
        let mut layers = Self::default();
        for path in paths {
            layers = if path.as_ref().is_file() {
                layers.over(Archive::open(path)?)
            } else {
                layers.over(GameFolder::open(path)?)
            };
        }
        Ok(layers)
    }

    /// Adds a layer that is searched after the others.
    pub fn over(mut self, below: impl Files + 'static) -> Self {
        let layer = self.0.last().map_or(0, |last| last.layer + 1);
        let files = Box::new(below);
        self.0.push(Tree { layer, files });
        self
    }

    /// Adds files that are searched after the others, but count as part of the last layer.
    pub fn beside(mut self, more: impl Files + 'static) -> Self {
        let layer = self.0.last().map_or(0, |last| last.layer);
        let files = Box::new(more);
        self.0.push(Tree { layer, files });
        self
    }

    /// What each tree answers, in the order of the search.
    fn gather<T>(&self, ask: impl Fn(&dyn Files) -> Vec<T>) -> Vec<T> {
        self.0.iter().flat_map(|tree| ask(&*tree.files)).collect()
    }
}

impl Files for Layers {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        for tree in &self.0 {
            if let Some(mut file) = tree.files.read_start(path, length)? {
                file.origin.layer += tree.layer;
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        merge(self.gather(|files| files.list(folder)))
    }

    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        let mut copies = Vec::new();
        for tree in &self.0 {
            for mut file in tree.files.read_all(path, length) {
                file.origin.layer += tree.layer;
                copies.push(file);
            }
        }
        copies
    }

    fn own_paths(&self) -> Vec<String> {
        let own = self.0.iter().filter(|tree| tree.layer == 0);
        own.flat_map(|tree| tree.files.own_paths()).collect()
    }

    fn search_as(&self, dialect: Option<Dialect>) -> bool {
        let mut differs = false;
        for tree in &self.0 {
            differs |= tree.files.search_as(dialect);
        }
        differs
    }

    fn roots(&self) -> Vec<PathBuf> {
        self.gather(|files| files.roots())
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        self.gather(|files| files.refresh(changed))
    }

    fn problems(&self) -> Vec<Diagnostic> {
        self.gather(|files| files.problems())
    }
}
