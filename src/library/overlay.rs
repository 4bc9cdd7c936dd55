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
        let Some(mut file) = self.unsaved.read(path)? else {
            return Ok(None);
        };
        if let Ok(Some(saved)) = self.saved.read_start(path, 0) {
            file.origin = saved.origin;
        }
        Ok(Some(file))
    }
}

impl Files for Overlay {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        match self.unsaved(path)? {
            Some(file) => Ok(Some(file)),
            None => self.saved.read(path),
        }
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        match self.unsaved(path)? {
            Some(file) => Ok(Some(file)),
            None => self.saved.read_start(path, length),
        }
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let mut entries = self.saved.list(folder);
        entries.extend(self.unsaved.list(folder));
        entries
    }

    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        let mut copies = self.saved.read_all(path, length);
        if let Ok(Some(unsaved)) = self.unsaved(path) {
            match copies.first_mut() {
                Some(used) => *used = unsaved,
                None => copies.push(unsaved),
            }
        }
        copies
    }

    fn own_paths(&self) -> Vec<String> {
        let mut paths = self.saved.own_paths();
        paths.extend(self.unsaved.paths());
        paths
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
