//! Files held in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::sync::RwLock;

use super::{Entry, File, Files, clean, entries_below, key};
use crate::sync;

/// A path as given, and the file's bytes.
type Stored = (String, Cow<'static, [u8]>);

/// Files held in memory. They can be changed through a shared handle.
#[derive(Default)]
pub struct Memory(RwLock<BTreeMap<String, Stored>>);

impl Memory {
    /// Adds or replaces a file. A path that the engine refuses, such as one with `..`, is ignored.
    pub fn insert(&self, path: &str, bytes: impl Into<Cow<'static, [u8]>>) {
        if let Some(path) = clean(path) {
            sync::write(&self.0).insert(path.to_ascii_lowercase(), (path, bytes.into()));
        }
    }

    /// Removes a file, if it is there.
    pub fn remove(&self, path: &str) {
        if let Some(path) = key(path) {
            sync::write(&self.0).remove(&path);
        }
    }

    /// Every path, in order.
    pub fn paths(&self) -> Vec<String> {
        sync::read(&self.0)
            .values()
            .map(|(path, _)| path.clone())
            .collect()
    }
}

impl<P: AsRef<str>, B: Into<Vec<u8>>> FromIterator<(P, B)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        let memory = Self::default();
        files
            .into_iter()
            .for_each(|(path, bytes)| memory.insert(path.as_ref(), bytes.into()));
        memory
    }
}

impl Files for Memory {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        let files = sync::read(&self.0);
        let stored = key(path).and_then(|path| files.get(&path));
        Ok(stored.map(|(path, bytes)| File::new(path, bytes.to_vec())))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let Some(folder) = key(folder) else {
            return Vec::new();
        };
        let files = sync::read(&self.0);
        entries_below(
            &folder,
            files
                .range(folder.clone()..)
                .map(|(key, (path, _))| (key.as_str(), path.as_str())),
        )
    }
}
