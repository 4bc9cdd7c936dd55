//! A game's files with an editor's unsaved text over them.

use std::io;
use std::path::PathBuf;

use crate::diagnostic::Diagnostic;
use crate::dialect::Dialect;
use crate::files::{Entry, File, Files, Memory};

pub(super) struct Overlay {
    pub unsaved: Memory,
    saved: Box<dyn Files>,
}

impl Overlay {
    pub fn new(saved: Box<dyn Files>) -> Self {
        Self {
            unsaved: Memory::default(),
            saved,
        }
    }

    /// Unsaved text keeps the place of the file that it stands for.
    fn unsaved(&self, path: &str) -> io::Result<Option<File>> {
        let Some(file) = self.unsaved.read(path)? else {
            return Ok(None);
        };
        let saved = self.saved.read_start(path, 0).ok().flatten();
        Ok(Some(File {
            origin: saved.map_or(file.origin, |saved| saved.origin),
            ..file
        }))
    }
}

impl Files for Overlay {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.unsaved(path)?
            .map_or_else(|| self.saved.read(path), |file| Ok(Some(file)))
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        self.unsaved(path)?.map_or_else(
            || self.saved.read_start(path, length),
            |file| Ok(Some(file)),
        )
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        [self.saved.list(folder), self.unsaved.list(folder)].concat()
    }

    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        let mut copies = self.saved.read_all(path, length);
        if let Ok(Some(unsaved)) = self.unsaved(path) {
            copies.splice(..copies.len().min(1), [unsaved]);
        }
        copies
    }

    fn own_paths(&self) -> Vec<String> {
        [self.saved.own_paths(), self.unsaved.paths()].concat()
    }

    fn search_as(&self, dialect: Option<Dialect>) -> bool {
        self.saved.search_as(dialect)
    }

    fn roots(&self) -> Vec<PathBuf> {
        self.saved.roots()
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        self.saved.refresh(changed)
    }

    fn problems(&self) -> Vec<Diagnostic> {
        self.saved.problems()
    }
}
