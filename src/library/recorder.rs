//! Notes what one loading reads and misses, in a form that can be compared with the files later.

use std::io;
use std::sync::Mutex;
use std::time::{SystemTime, UNIX_EPOCH};

use super::graph::{Node, Record};
use crate::files::{self, Entry, File, Files};
use crate::sync;

/// What was asked of a game's files.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Query {
    /// At least the first `length` bytes of a file.
    File { path: String, length: u64 },
    /// What lies in a folder.
    Listing { path: String },
    /// When a file was saved.
    Date { path: String },
}

impl Query {
    /// The fingerprint of the answer that it has now.
    pub fn ask(&self, files: &dyn Files) -> u64 {
        match self {
            Self::File { path, length } => file_fingerprint(&files.read_start(path, *length)),
            Self::Listing { path } => listing_fingerprint(&files.list(path)),
            Self::Date { path } => date_fingerprint(files.date(path)),
        }
    }
}

/// A query, and the fingerprint of the answer that it had.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Read {
    pub query: Query,
    pub answer: u64,
}

impl Read {
    /// The path under which a change of it is reported. On disk, `a//b` and `a/./b` are `a/b`.
    pub fn key(&self) -> String {
        let (Query::File { path, .. } | Query::Listing { path } | Query::Date { path }) =
            &self.query;
        let parts: Vec<_> = files::components(path).collect();
        files::key(&parts.join("/")).unwrap_or_default()
    }
}

fn file_fingerprint(result: &io::Result<Option<File>>) -> u64 {
    match result {
        Ok(Some(file)) => {
            let origin = files::fingerprint(file.origin.to_string().as_bytes());
            files::fingerprint(&file.bytes) ^ origin ^ file.size
        }
        Ok(None) => 0,
        Err(error) => files::fingerprint(error.to_string().as_bytes()),
    }
}

fn date_fingerprint(date: Option<SystemTime>) -> u64 {
    let age = date.and_then(|date| date.duration_since(UNIX_EPOCH).ok());
    age.map_or(u64::MAX, |age| age.as_secs())
}

/// It does not depend on the order of the entries.
fn listing_fingerprint(entries: &[Entry]) -> u64 {
    entries
        .iter()
        .map(|entry| files::fingerprint(entry.name.as_bytes()) ^ u64::from(entry.is_folder))
        .fold(0, u64::wrapping_add)
}

/// Passes reads on, and notes them.
pub(super) struct Recorder<'a> {
    files: &'a dyn Files,
    record: Mutex<Record>,
}

impl<'a> Recorder<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            record: Mutex::default(),
        }
    }

    /// Notes that the loading takes something which the library has made, or failed to make.
    pub fn uses(&self, node: Node) {
        sync::lock(&self.record).lookups.push(node);
    }

    pub fn finish(self) -> Record {
        std::mem::take(&mut sync::lock(&self.record))
    }

    fn note(&self, query: Query, answer: u64) {
        sync::lock(&self.record).reads.push(Read { query, answer });
    }
}

impl Files for Recorder<'_> {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        let result = self.files.read_start(path, length);
        if let Some(path) = files::clean(path) {
            self.note(Query::File { path, length }, file_fingerprint(&result));
        }
        result
    }

    fn date(&self, path: &str) -> Option<SystemTime> {
        let date = self.files.date(path);
        if let Some(path) = files::clean(path) {
            self.note(Query::Date { path }, date_fingerprint(date));
        }
        date
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let entries = self.files.list(folder);
        if let Some(path) = files::clean(folder) {
            self.note(Query::Listing { path }, listing_fingerprint(&entries));
        }
        entries
    }
}
