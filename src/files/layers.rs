//! Several trees searched in order: a mod, then its bases. The first hit wins.

use std::io;
use std::path::{Path, PathBuf};

use super::{Archive, Entry, File, Files, GameFolder, OpenError};
use crate::diagnostic::Diagnostic;
use crate::dialect::Dialect;

/// A game folder over its bases.
#[derive(Default)]
pub struct Layers(Vec<(usize, Box<dyn Files>)>);

impl Layers {
    /// Opens game folders or `.pk4` archives, the highest priority first.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, OpenError> {
        paths.into_iter().try_fold(Self::default(), |layers, path| {
            let path = path.as_ref();
            Ok(if path.is_file() {
                layers.over(Archive::open(path)?)
            } else {
                layers.over(GameFolder::open(path)?)
            })
        })
    }

    /// Adds a layer that is searched after the others.
    pub fn over(mut self, below: impl Files + 'static) -> Self {
        self.0.push((
            self.0.last().map_or(0, |(layer, _)| layer + 1),
            Box::new(below),
        ));
        self
    }

    /// Adds files that are searched after the others, but count as part of the last layer.
    pub fn beside(mut self, more: impl Files + 'static) -> Self {
        self.0
            .push((self.0.last().map_or(0, |(layer, _)| *layer), Box::new(more)));
        self
    }
}

/// Each name once, in the spelling that comes first, sorted by lower-cased name.
pub(super) fn merge(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_cached_key(|entry| (entry.name.to_ascii_lowercase(), entry.is_folder));
    entries.dedup_by(|a, b| a.is_folder == b.is_folder && a.name.eq_ignore_ascii_case(&b.name));
    entries
}

impl Files for Layers {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        for (layer, files) in &self.0 {
            if let Some(mut file) = files.read_start(path, length)? {
                file.origin.layer += layer;
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        merge(self.0.iter().flat_map(|(_, files)| files.list(folder)))
    }

    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        let mut copies = Vec::new();
        for (layer, files) in &self.0 {
            for mut file in files.read_all(path, length) {
                file.origin.layer += layer;
                copies.push(file);
            }
        }
        copies
    }

    fn own_paths(&self) -> Vec<String> {
        self.0
            .iter()
            .filter(|(layer, _)| *layer == 0)
            .flat_map(|(_, files)| files.own_paths())
            .collect()
    }

    fn search_as(&self, dialect: Option<Dialect>) -> bool {
        let mut differs = false;
        for (_, files) in &self.0 {
            differs |= files.search_as(dialect);
        }
        differs
    }

    fn roots(&self) -> Vec<PathBuf> {
        self.0.iter().flat_map(|(_, files)| files.roots()).collect()
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        self.0
            .iter()
            .flat_map(|(_, files)| files.refresh(changed))
            .collect()
    }

    fn problems(&self) -> Vec<Diagnostic> {
        self.0
            .iter()
            .flat_map(|(_, files)| files.problems())
            .collect()
    }
}
