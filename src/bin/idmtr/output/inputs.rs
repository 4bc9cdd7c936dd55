//! Notes which files a library reads, so that no output replaces one.

use std::io;
use std::path::PathBuf;

use idmtr::files::{Entry, File, Files};
use idmtr::{Diagnostic, Dialect};

use super::Writer;

pub(super) struct Protected<F> {
    pub files: F,
    pub writer: Writer,
}

impl<F: Files> Files for Protected<F> {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        let file = self.files.read_start(path, length)?;
        if let Some(disk) = file.as_ref().and_then(|file| file.origin.disk.as_ref()) {
            self.writer.protect(disk);
        }
        Ok(file)
    }

    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        self.files.read_all(path, length)
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        self.files.list(folder)
    }

    fn own_paths(&self) -> Vec<String> {
        self.files.own_paths()
    }

    fn search_as(&self, dialect: Option<Dialect>) -> bool {
        self.files.search_as(dialect)
    }

    fn roots(&self) -> Vec<PathBuf> {
        self.files.roots()
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        self.files.refresh(changed)
    }

    fn problems(&self) -> Vec<Diagnostic> {
        self.files.problems()
    }
}
