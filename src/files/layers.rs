//! Several trees searched in order: a mod, then its bases. The first hit wins, except that the
//! BFG engines search all loose files, then all archives, and then all containers.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::listing::merge;
use super::{Archive, Entry, File, Files, GameFolder, Holder, OpenError};
use crate::diagnostic::Diagnostic;
use crate::dialect::Dialect;

struct Tree {
    /// 0 for the game itself, then 1, 2 ... for its bases.
    layer: usize,
    files: Box<dyn Files>,
}

impl Tree {
    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        let mut file = self.files.read_start(path, length)?;
        if let Some(file) = &mut file {
            file.origin.layer += self.layer;
        }
        Ok(file)
    }
}

/// A game folder over its bases.
#[derive(Default)]
pub struct Layers {
    trees: Vec<Tree>,
    /// Whether what holds a file counts before its layer.
    ranks_holders: AtomicBool,
}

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
        let layer = self.trees.last().map_or(0, |last| last.layer + 1);
        let files = Box::new(below);
        self.trees.push(Tree { layer, files });
        self
    }

    /// Adds files that are searched after the others, but count as part of the last layer.
    pub fn beside(mut self, more: impl Files + 'static) -> Self {
        let layer = self.trees.last().map_or(0, |last| last.layer);
        let files = Box::new(more);
        self.trees.push(Tree { layer, files });
        self
    }

    /// The first tree among those that have a file in the best kind of holder.
    fn best_tree(&self, path: &str) -> Option<&Tree> {
        let holder_in = |tree: &Tree| match tree.files.read_start(path, 0) {
            Ok(file) => file.map(|file| Holder::of(&file.origin)),
            // Reading it again reports the error.
            Err(_) => Some(Holder::Container),
        };
        let having = self
            .trees
            .iter()
            .filter_map(|tree| Some((holder_in(tree)?, tree)));
        having
            .min_by_key(|&(holder, _)| holder)
            .map(|(_, tree)| tree)
    }

    /// What each tree answers, in the order of the search.
    fn gather<T>(&self, ask: impl Fn(&dyn Files) -> Vec<T>) -> Vec<T> {
        self.trees
            .iter()
            .flat_map(|tree| ask(&*tree.files))
            .collect()
    }
}

impl Files for Layers {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        if self.ranks_holders.load(Relaxed) {
            return self
                .best_tree(path)
                .map_or(Ok(None), |tree| tree.read_start(path, length));
        }
        for tree in &self.trees {
            if let Some(file) = tree.read_start(path, length)? {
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
        for tree in &self.trees {
            for mut file in tree.files.read_all(path, length) {
                file.origin.layer += tree.layer;
                copies.push(file);
            }
        }
        if self.ranks_holders.load(Relaxed) {
            copies.sort_by_key(|file| Holder::of(&file.origin));
        }
        copies
    }

    fn own_paths(&self) -> Vec<String> {
        let own = self.trees.iter().filter(|tree| tree.layer == 0);
        own.flat_map(|tree| tree.files.own_paths()).collect()
    }

    fn search_as(&self, dialect: Option<Dialect>) -> bool {
        let has_containers = dialect.is_some_and(|dialect| dialect.rules().has_containers);
        let ranks_holders = has_containers && self.trees.len() > 1;
        let mut differs = self.ranks_holders.swap(ranks_holders, Relaxed) != ranks_holders;
        for tree in &self.trees {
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
