//! Which declaration each name stands for.
//!
//! Invariant: an [`Index`] does not change while it is shared. A reload changes it in place if
//! nobody holds it, which costs as much as the changed files are long, and changes a copy if
//! somebody does.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rayon::prelude::*;

use super::decl_file::{DeclFile, Found, name_hash, name_into};
use crate::diagnostic::{Diagnostic, Dictionary};
use crate::dialect::{DeclarationFolder, DeclarationKind, Dialect};
use crate::files::{self, Files};

/// Files differ much in size, so a thread that is idle has to be able to take over a few.
const FILES_PER_TASK: usize = 4;

/// The keys of the files of declarations in a folder, and up to `depth` levels below it.
pub(super) fn list(files: &dyn Files, folder: &str, depth: usize, dialect: Dialect) -> Vec<String> {
    files::walk(files, folder, depth)
        .iter()
        .filter_map(|path| files::key(path))
        .filter(|key| DeclarationFolder::of(key, dialect).is_some())
        .collect()
}

/// The form in which a name as written is looked up.
pub(super) fn canonical(kind: DeclarationKind, name: &[u8]) -> String {
    // As in `idDeclManagerLocal::FindType`.
    let name = if name.is_empty() { b"_emptyname" } else { name };
    let mut canonical = String::new();
    name_into(kind, name, &mut canonical);
    canonical
}

/// What a file of declarations holds now.
pub(super) struct Update {
    pub key: String,
    /// `None` if the file is gone.
    pub file: Result<Option<Arc<DeclFile>>, Box<Diagnostic>>,
}

/// A file's place in a [`FileArena`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FileId(u32);

/// A declaration, in the few bytes that the tables of names keep for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Handle {
    file: FileId,
    position: u32,
}

impl Handle {
    const MIN: Self = Self::new(FileId(0), 0);
    const MAX: Self = Self::new(FileId(u32::MAX), u32::MAX as usize);

    const fn new(file: FileId, position: usize) -> Self {
        Self {
            file,
            position: position as u32,
        }
    }
}

/// Files under numbers that are used again once they are free.
#[derive(Clone, Default)]
struct FileArena {
    files: Vec<Option<Arc<DeclFile>>>,
    free: Vec<FileId>,
}

impl FileArena {
    fn insert(&mut self, file: Arc<DeclFile>) -> FileId {
        if let Some(id) = self.free.pop() {
            self.files[id.0 as usize] = Some(file);
            return id;
        }
        let id = FileId(self.files.len() as u32);
        self.files.push(Some(file));
        id
    }

    fn remove(&mut self, id: FileId) -> Option<Arc<DeclFile>> {
        self.free.push(id);
        self.files[id.0 as usize].take()
    }

    fn get(&self, id: FileId) -> Option<&Arc<DeclFile>> {
        self.files[id.0 as usize].as_ref()
    }

    fn resolve(&self, handle: Handle) -> Option<Found<'_>> {
        Some(self.get(handle.file)?.entry(handle.position as usize))
    }

    fn hash(&self, handle: Handle) -> u64 {
        self.resolve(handle).map_or(0, Found::hash)
    }
}

#[derive(Clone)]
pub(crate) struct Index {
    pub dialect: Dialect,
    arena: FileArena,
    by_key: BTreeMap<String, FileId>,
    /// For each name, the declaration that the engine uses.
    winners: HashTable<Handle>,
    /// The declarations that an earlier one of their name hides, each after the hash of that name.
    shadowed: BTreeSet<(u64, Handle)>,
    /// The names of each kind, for did-you-mean.
    names: [OnceLock<Arc<Dictionary>>; DeclarationKind::ALL.len()],
    /// Files that could not be read, by key.
    pub unreadable: BTreeMap<String, Diagnostic>,
}

impl Index {
    pub fn open(files: &dyn Files, dialect: Dialect) -> Self {
        let mut keys: Vec<_> = DeclarationFolder::read_by(dialect)
            .flat_map(|folder| list(files, folder.name, folder.depth(dialect), dialect))
            .collect();
        keys.sort_unstable();
        keys.dedup();
        let mut index = Self {
            dialect,
            arena: FileArena::default(),
            by_key: BTreeMap::new(),
            winners: HashTable::new(),
            shadowed: BTreeSet::new(),
            names: Default::default(),
            unreadable: BTreeMap::new(),
        };
        let updates = keys
            .into_par_iter()
            .with_max_len(FILES_PER_TASK)
            .filter_map(|key| index.read_if_changed(files, key))
            .collect();
        index.update(updates);
        index
    }

    /// Reads and cuts a file, unless the index has it as it is.
    pub(super) fn read_if_changed(&self, files: &dyn Files, key: String) -> Option<Update> {
        let read = files::read_source(files, &key);
        let is_unchanged = match (self.file_by_key(&key), &read) {
            (Some(old), Ok(Some(new))) => {
                old.source.text() == new.text() && old.source.origin() == new.origin()
            }
            (None, Ok(None)) => !self.unreadable.contains_key(&key),
            _ => false,
        };
        if is_unchanged {
            return None;
        }
        let cut = |source| Arc::new(DeclFile::new(&key, source, self.dialect));
        let file = read.map(|source| source.map(cut));
        Some(Update { key, file })
    }

    /// Replaces, adds and removes files.
    pub(super) fn update(&mut self, updates: Vec<Update>) {
        let mut vacated = Vec::new();
        for update in &updates {
            self.remove(&update.key, &mut vacated);
        }
        for hash in vacated {
            let of_name = (hash, Handle::MIN)..=(hash, Handle::MAX);
            let heirs: Vec<_> = self.shadowed.extract_if(of_name, |_| true).collect();
            for (_, heir) in heirs {
                self.declare(heir);
            }
        }

        let new_files = updates.iter().flat_map(|update| &update.file).flatten();
        let count = new_files.map(|file| file.cut.declarations.len()).sum();
        self.winners
            .reserve(count, |&handle| self.arena.hash(handle));
        for Update { key, file } in updates {
            match file {
                Ok(Some(file)) => self.add(key, &file),
                Ok(None) => {}
                Err(problem) => {
                    self.unreadable.insert(key, *problem);
                }
            }
        }
    }

    fn add(&mut self, key: String, file: &Arc<DeclFile>) {
        let id = self.arena.insert(Arc::clone(file));
        self.by_key.insert(key, id);
        for found in file.indexed() {
            self.declare(Handle::new(id, found.position));
        }
    }

    /// Takes a file out, and adds the hashes of the names that lose their winner to `vacated`.
    fn remove(&mut self, key: &str, vacated: &mut Vec<u64>) {
        self.unreadable.remove(key);
        let Some(id) = self.by_key.remove(key) else {
            return;
        };
        let Some(file) = self.arena.remove(id) else {
            return;
        };
        for found in file.indexed() {
            let handle = Handle::new(id, found.position);
            let hash = found.hash();
            if let Ok(winner) = self.winners.find_entry(hash, |&other| other == handle) {
                winner.remove();
                vacated.push(hash);
            } else {
                self.shadowed.remove(&(hash, handle));
            }
        }
    }

    /// Enters a declaration as the winner of its name, or as shadowed by that.
    fn declare(&mut self, handle: Handle) {
        let arena = &self.arena;
        let Some(found) = arena.resolve(handle) else {
            return;
        };
        let has_same_name = |&other: &Handle| {
            let other = arena.resolve(other);
            other.is_some_and(|other| other.is_named(found.kind(), found.name()))
        };
        let rehash = |&other: &Handle| arena.hash(other);
        match self.winners.entry(found.hash(), has_same_name, rehash) {
            Entry::Vacant(entry) => {
                entry.insert(handle);
            }
            Entry::Occupied(mut entry) => {
                let rival = arena.resolve(*entry.get());
                let loser = if rival.is_some_and(|rival| found.rank() < rival.rank()) {
                    std::mem::replace(entry.get_mut(), handle)
                } else {
                    handle
                };
                self.shadowed.insert((found.hash(), loser));
            }
        }
    }

    pub(super) fn file_by_key(&self, key: &str) -> Option<&Arc<DeclFile>> {
        self.arena.get(*self.by_key.get(key)?)
    }

    pub fn file(&self, path: &str) -> Option<&Arc<DeclFile>> {
        self.file_by_key(&files::key(path)?)
    }

    /// Every file, in the order that the engine reads them.
    pub fn files(&self) -> Vec<&Arc<DeclFile>> {
        let mut files: Vec<_> = self.arena.files.iter().flatten().collect();
        files.sort_unstable_by_key(|file| &file.rank);
        files
    }

    /// The keys of the files in and below a folder, readable or not.
    pub(super) fn keys_within<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a String> {
        let readable = files::entries_within(&self.by_key, folder).map(|(key, _)| key);
        let unreadable = files::entries_within(&self.unreadable, folder).map(|(key, _)| key);
        readable.chain(unreadable)
    }

    /// The declaration that the engine uses for a name that is already canonical.
    pub fn find_canonical(&self, kind: DeclarationKind, name: &str) -> Option<Found<'_>> {
        self.winners
            .iter_hash(name_hash(kind, name))
            .filter_map(|&handle| self.arena.resolve(handle))
            .find(|found| found.is_named(kind, name))
    }

    /// The declaration that the engine uses for a name as written.
    pub fn find(&self, kind: DeclarationKind, name: &[u8]) -> Option<Found<'_>> {
        self.find_canonical(kind, &canonical(kind, name))
    }

    /// The same for a name from a caller, which may be one that was listed. A canonical name can
    /// still hold a dot (`a.b.tga` is `a.b`), and making it canonical again would lose that.
    pub fn find_listed(&self, kind: DeclarationKind, name: &str) -> Option<Found<'_>> {
        if name.contains('.')
            && let Some(found) = self.find_canonical(kind, name)
        {
            return Some(found);
        }
        self.find(kind, name.as_bytes())
    }

    pub fn is_winner(&self, found: Found<'_>) -> bool {
        self.shadowed.is_empty()
            || self
                .find_canonical(found.kind(), found.name())
                .is_some_and(|winner| winner.is(found))
    }

    /// The declarations of a kind that the engine uses, in no order.
    pub fn winners(&self, kind: DeclarationKind) -> impl Iterator<Item = Found<'_>> {
        self.winners
            .iter()
            .filter_map(|&handle| self.arena.resolve(handle))
            .filter(move |found| found.kind() == kind)
    }

    /// The same, in the order that the engine reads them.
    pub fn in_order(&self, kind: DeclarationKind) -> impl Iterator<Item = Found<'_>> {
        self.files()
            .into_iter()
            .flat_map(move |file| file.entries_of(kind))
            .filter(|&found| self.is_winner(found))
    }

    /// The declarations that a winner hides, in the order that the engine reads them.
    pub(super) fn shadowed_by(&self, winner: Found<'_>) -> Vec<Found<'_>> {
        let hash = winner.hash();
        let mut shadowed: Vec<_> = self
            .shadowed
            .range((hash, Handle::MIN)..=(hash, Handle::MAX))
            .filter_map(|&(_, handle)| self.arena.resolve(handle))
            .filter(|found| found.is_named(winner.kind(), winner.name()))
            .collect();
        shadowed.sort_by_key(|found| found.rank());
        shadowed
    }

    /// The declared names of a kind. They are listed once, and then kept.
    pub(super) fn names(&self, kind: DeclarationKind) -> &Dictionary {
        self.names[kind as usize].get_or_init(|| {
            let names = self.winners(kind).map(|found| found.name().to_owned());
            Arc::new(Dictionary::new(names.collect()))
        })
    }

    /// Takes note that a name of this kind was added or removed.
    pub(super) fn forget_names(&mut self, kind: DeclarationKind) {
        self.names[kind as usize].take();
    }
}
