//! Remembers what was loaded together with what loading it read and missed. Reload is invalidation over
//! that record, so creating a missing file repairs whatever looked for it.

use std::hash::Hash;
use std::io;
use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};

use super::AssetError;
use crate::files::{self, Entry, File, Files};
use crate::sync;

/// What one read of a file gave.
struct Read {
    key: String,
    /// How many bytes were asked for.
    length: u64,
    state: u64,
}

fn state(result: &io::Result<Option<File>>) -> u64 {
    match result {
        Ok(Some(file)) => {
            files::fingerprint(&file.bytes)
                ^ files::fingerprint(file.origin.to_string().as_bytes())
                ^ file.size
        }
        Ok(None) => 0,
        Err(error) => files::fingerprint(error.to_string().as_bytes()),
    }
}

/// Passes reads on, and notes them.
struct Recorder<'a> {
    files: &'a dyn Files,
    reads: Mutex<Vec<Read>>,
}

impl Files for Recorder<'_> {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        let result = self.files.read_start(path, length);
        let read = files::key(path).map(|key| Read {
            key,
            length,
            state: state(&result),
        });
        sync::lock(&self.reads).extend(read);
        result
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        self.files.list(folder)
    }
}

struct Cached<T> {
    /// `None` once it has been trimmed; the record stays, so that changes are still reported.
    value: Option<Result<Arc<T>, AssetError>>,
    reads: Arc<[Read]>,
}

struct State<K, T> {
    entries: HashMap<K, Cached<T>>,
    /// The keys that hold a value, so that trimming need not look at the rest.
    loaded: HashSet<K>,
    /// Rises with each refresh. A load that spans one may have read old files, so it is done again.
    generation: u64,
}

/// No lock is held while loading, so loads may use threads freely. Two threads may load the same thing at
/// once; the first result is kept.
pub(super) struct Cache<K, T>(Mutex<State<K, T>>);

impl<K, T> Default for Cache<K, T> {
    fn default() -> Self {
        Self(Mutex::new(State {
            entries: HashMap::default(),
            loaded: HashSet::default(),
            generation: 0,
        }))
    }
}

impl<K: Hash + Eq + Clone, T> Cache<K, T> {
    pub fn get(
        &self,
        key: &K,
        files: &dyn Files,
        load: impl Fn(&dyn Files) -> Result<T, AssetError>,
    ) -> Result<Arc<T>, AssetError> {
        let mut loaded: Option<(u64, _, _)> = None;
        loop {
            let mut state = sync::lock(&self.0);
            let generation = state.generation;
            if let Some(value) = state
                .entries
                .get(key)
                .and_then(|cached| cached.value.clone())
            {
                return value;
            }
            if let Some((_, value, reads)) =
                loaded.take().filter(|(started, ..)| *started == generation)
            {
                state
                    .loaded
                    .extend(Result::is_ok(&value).then(|| key.clone()));
                state.entries.insert(
                    key.clone(),
                    Cached {
                        value: Some(Result::clone(&value)),
                        reads,
                    },
                );
                return value;
            }
            drop(state);
            let recorder = Recorder {
                files,
                reads: Mutex::default(),
            };
            let value = load(&recorder).map(Arc::new);
            loaded = Some((
                generation,
                value,
                sync::lock(&recorder.reads).drain(..).collect(),
            ));
        }
    }

    /// Forgets whatever read a path for which `is_suspect` holds and whose contents differ now.
    pub fn refresh(&self, files: &dyn Files, is_suspect: &dyn Fn(&str) -> bool) -> Vec<K> {
        let suspects: Vec<_> = {
            let mut state = sync::lock(&self.0);
            state.generation += 1;
            let touched = state
                .entries
                .iter()
                .filter(|(_, cached)| cached.reads.iter().any(|read| is_suspect(&read.key)));
            touched
                .map(|(key, cached)| (key.clone(), Arc::clone(&cached.reads)))
                .collect()
        };
        let mut now = HashMap::default();
        let mut differs = |read: &Read| {
            let current = || state(&files.read_start(&read.key, read.length));
            is_suspect(&read.key)
                && *now
                    .entry((read.key.clone(), read.length))
                    .or_insert_with(current)
                    != read.state
        };
        let changed: Vec<_> = suspects
            .into_iter()
            .filter(|(_, reads)| reads.iter().any(&mut differs))
            .map(|(key, _)| key)
            .collect();
        let mut state = sync::lock(&self.0);
        changed
            .iter()
            .for_each(|key| _ = (state.entries.remove(key), state.loaded.remove(key)));
        changed
    }

    /// Drops the values that nobody else holds.
    pub fn trim(&self) {
        let State {
            entries, loaded, ..
        } = &mut *sync::lock(&self.0);
        let is_unused = |value: &mut Result<Arc<T>, _>| {
            value
                .as_ref()
                .is_ok_and(|value| Arc::strong_count(value) == 1)
        };
        loaded.retain(|key| {
            entries
                .get_mut(key)
                .is_some_and(|cached| cached.value.take_if(is_unused).is_none())
        });
    }
}
