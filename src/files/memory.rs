//! Files held in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::sync::RwLock;

use super::listing::{Listed, entries_below};
use super::{Entry, File, Files, clean, key};
use crate::sync;

struct Stored {
    /// In the case that it was given in.
    path: String,
    bytes: Cow<'static, [u8]>,
}

/// Files held in memory. They can be changed through a shared handle.
#[derive(Default)]
pub struct Memory(RwLock<BTreeMap<String, Stored>>);

impl Memory {
    /// Adds or replaces a file. A path that the engine refuses, such as one with `..`, is ignored.
    pub fn insert(&self, path: &str, bytes: impl Into<Cow<'static, [u8]>>) {
        if let Some(path) = clean(path) {
            let bytes = bytes.into();
            sync::write(&self.0).insert(path.to_ascii_lowercase(), Stored { path, bytes });
        }
    }

    /// Removes a file, if it is there.
    pub fn remove(&self, path: &str) {
        if let Some(key) = key(path) {
            sync::write(&self.0).remove(&key);
        }
    }

    /// Every path, in order.
    pub fn paths(&self) -> Vec<String> {
        let files = sync::read(&self.0);
        files.values().map(|file| file.path.clone()).collect()
    }
}

impl<P: AsRef<str>, B: Into<Vec<u8>>> FromIterator<(P, B)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        let memory = Self::default();
        for (path, bytes) in files {
            memory.insert(path.as_ref(), bytes.into());
        }
        memory
    }
}

impl Files for Memory {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        let files = sync::read(&self.0);
        let stored = key(path).and_then(|key| files.get(&key));
        Ok(stored.map(|file| File::new(&file.path, file.bytes.to_vec())))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let Some(folder) = key(folder) else {
            return Vec::new();
        };
        let files = sync::read(&self.0);
        let paths = files.range(folder.clone()..).map(|(key, file)| Listed {
            key,
            stored: &file.path,
        });
        entries_below(&folder, paths)
    }
}
