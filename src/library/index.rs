//! Which declaration each name stands for.
//!
//! An [`Index`] is immutable once shared. A reload copies it, which is a copy of a few flat tables, and
//! swaps the changed files; files that did not change keep what has been compiled from them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use hashbrown::HashTable;
use rayon::prelude::*;

use super::supplied;
use crate::diagnostic::{Diagnostic, Place, Source, Span};
use crate::dialect::DeclarationFolder;
use crate::expr::Table;
use crate::files::{self, Files};
use crate::material::{self, Context, Material};
use crate::sync;
use crate::syntax::{
    self, Cut, Declaration, DeclarationKind, Dialect, Guide, Lexer, canonical_into,
};

/// The keys of the files of declarations in a folder.
pub(super) fn list(files: &dyn Files, folder: &DeclarationFolder, dialect: Dialect) -> Vec<String> {
    let paths = files::walk(files, folder.name, folder.depth(dialect));
    let keys = paths.iter().filter_map(|path| files::key(path));
    keys.filter(|key| DeclarationFolder::of(key, dialect).is_some())
        .collect()
}

/// One declaration, and where it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition {
    /// The canonical name.
    pub name: String,
    /// Its file.
    pub source: Arc<Source>,
    /// Its kind and its spans.
    pub declaration: Declaration,
}

impl Definition {
    /// Its name as written.
    pub fn place(&self) -> Place {
        self.source.at(self.declaration.name.span)
    }
}

struct Slot {
    /// Within the file's `names`.
    name: Span,
    hash: u64,
    /// With the epoch that it was compiled in.
    material: Mutex<Option<(Arc<Material>, u32)>>,
    table: OnceLock<Arc<Table>>,
}

/// One file, cut into declarations.
pub(crate) struct DeclFile {
    /// Where it stands in the engine's order; the last part is its key.
    rank: (usize, usize, String),
    pub folder: &'static DeclarationFolder,
    pub source: Arc<Source>,
    pub cut: Cut,
    names: String,
    slots: Vec<Slot>,
}

fn hash(kind: DeclarationKind, name: &str) -> u64 {
    files::fingerprint(name.as_bytes()).wrapping_add(kind as u64)
}

/// Guides keep their case; all other names are made canonical.
fn name_into(kind: DeclarationKind, name: &[u8], out: &mut String) {
    match kind {
        DeclarationKind::Guide | DeclarationKind::InlineGuide => {
            out.push_str(&String::from_utf8_lossy(name).to_ascii_lowercase())
        }
        _ => canonical_into(name, out),
    }
}

impl DeclFile {
    pub fn new(key: &str, source: Arc<Source>, dialect: Dialect) -> Self {
        let folder = DeclarationFolder::of(key, dialect).unwrap_or(&DeclarationFolder::MATERIALS);
        let text = source.text();
        let mut cut = syntax::cut(text, Span::new(0, text.len()), folder, dialect);
        cut.declarations.shrink_to_fit();
        let lexer = Lexer::new(text);
        let mut names = String::with_capacity(
            cut.declarations
                .iter()
                .map(|declaration| declaration.name.span.range().len())
                .sum(),
        );
        let slot = |declaration: &Declaration| {
            let start = names.len();
            name_into(declaration.kind, &lexer.text(declaration.name), &mut names);
            Slot {
                name: Span::new(start, names.len()),
                hash: hash(declaration.kind, &names[start..]),
                material: Mutex::default(),
                table: OnceLock::new(),
            }
        };
        let slots = cut.declarations.iter().map(slot).collect();
        let layer = if dialect.rules().mod_declarations_win {
            source.origin().layer
        } else {
            0
        };
        Self {
            rank: (layer, folder.rank(), key.to_owned()),
            folder,
            source,
            cut,
            names,
            slots,
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = Found<'_>> {
        (0..self.slots.len()).map(|index| Found { file: self, index })
    }
}

/// A declaration in an index.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    pub file: &'a DeclFile,
    index: usize,
}

impl<'a> Found<'a> {
    fn slot(self) -> &'a Slot {
        &self.file.slots[self.index]
    }

    pub fn name(self) -> &'a str {
        &self.file.names[self.slot().name.range()]
    }

    pub fn declaration(self) -> &'a Declaration {
        &self.file.cut.declarations[self.index]
    }

    pub fn kind(self) -> DeclarationKind {
        self.declaration().kind
    }

    pub fn source(self) -> &'a Arc<Source> {
        &self.file.source
    }

    /// All that decides what it means: from after its name to its end.
    pub fn text(self) -> &'a [u8] {
        &self.source().text()
            [self.declaration().name.span.end as usize..self.declaration().body.end as usize]
    }

    pub fn is(self, other: Found<'_>) -> bool {
        std::ptr::eq(self.slot(), other.slot())
    }

    pub fn definition(self) -> Definition {
        Definition {
            name: self.name().to_owned(),
            source: Arc::clone(self.source()),
            declaration: *self.declaration(),
        }
    }

    /// The material, if it has been compiled at some time.
    pub fn compiled(self) -> Option<Arc<Material>> {
        sync::lock(&self.slot().material)
            .as_ref()
            .map(|(material, _)| Arc::clone(material))
    }

    pub fn material(self, scope: &Scope<'_>) -> Arc<Material> {
        let mut slot = sync::lock(&self.slot().material);
        let is_current = |(material, epoch): &(Arc<Material>, u32)| {
            *epoch == scope.index.epoch || !material.has_dependencies
        };
        let compile = || {
            (
                Arc::new(material::compile(
                    scope,
                    self.name(),
                    self.source(),
                    self.declaration(),
                )),
                scope.index.epoch,
            )
        };
        let current = slot.take().filter(is_current).unwrap_or_else(compile);
        Arc::clone(&slot.insert(current).0)
    }

    pub fn table(self) -> &'a Arc<Table> {
        let parse = || {
            Table::parse(self.name(), self.source().text(), self.declaration().body)
                .unwrap_or_else(|_| Table::broken(self.name()))
        };
        self.slot().table.get_or_init(|| Arc::new(parse()))
    }
}

/// A file's place in [`Index::files`], and a declaration's place in the file.
type Handle = [u32; 2];

#[derive(Clone)]
pub(crate) struct Index {
    pub dialect: Dialect,
    /// Rises whenever a table or a guide changes.
    epoch: u32,
    files: Vec<Option<Arc<DeclFile>>>,
    free: Vec<u32>,
    /// Files by the hash of their key.
    by_key: HashTable<u32>,
    winners: HashTable<Handle>,
    /// Declarations that an earlier one of the same name hides.
    shadowed: Vec<Handle>,
    /// For did-you-mean. Kept while no table changes.
    table_names: OnceLock<Arc<[String]>>,
    /// Files that could not be read, by key.
    pub unreadable: BTreeMap<String, Diagnostic>,
}

fn resolve(files: &[Option<Arc<DeclFile>>], [file, index]: Handle) -> Option<Found<'_>> {
    Some(Found {
        file: files[file as usize].as_deref()?,
        index: index as usize,
    })
}

/// What reading a file of declarations gave: nothing if it is gone.
pub(super) type Update = (String, Result<Option<DeclFile>, Box<Diagnostic>>);

impl Index {
    pub fn open(files: &dyn Files, dialect: Dialect) -> Self {
        let mut keys: Vec<_> = DeclarationFolder::read_by(dialect)
            .flat_map(|folder| list(files, folder, dialect))
            .collect();
        keys.sort_unstable();
        keys.dedup();
        let read = |key: String| {
            let file = files::read_source(files, &key)
                .map(|source| source.map(|source| DeclFile::new(&key, source, dialect)));
            (key, file)
        };
        let mut index = Self {
            dialect,
            epoch: 0,
            files: Vec::new(),
            free: Vec::new(),
            by_key: HashTable::new(),
            winners: HashTable::new(),
            shadowed: Vec::new(),
            table_names: OnceLock::new(),
            unreadable: BTreeMap::new(),
        };
        index.update(keys.into_par_iter().map(read).collect());
        index
    }

    fn position(&self, key: &str) -> Option<u32> {
        let is_it = |&at: &u32| {
            self.files[at as usize]
                .as_ref()
                .is_some_and(|file| file.rank.2 == key)
        };
        self.by_key
            .find(files::fingerprint(key.as_bytes()), is_it)
            .copied()
    }

    pub fn file(&self, path: &str) -> Option<&Arc<DeclFile>> {
        self.files[self.position(&files::key(path)?)? as usize].as_ref()
    }

    /// Every file, in the order that the engine reads them.
    pub fn files(&self) -> Vec<&Arc<DeclFile>> {
        let mut files: Vec<_> = self.files.iter().flatten().collect();
        files.sort_unstable_by_key(|file| &file.rank);
        files
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.files
            .iter()
            .flatten()
            .map(|file| &file.rank.2)
            .chain(self.unreadable.keys())
    }

    fn remove(&mut self, key: &str) {
        self.unreadable.remove(key);
        let Some(at) = self.position(key) else { return };
        _ = self
            .by_key
            .find_entry(files::fingerprint(key.as_bytes()), |&other| other == at)
            .map(|entry| entry.remove());
        let file = self.files[at as usize].take();
        for (index, slot) in (0..).zip(file.iter().flat_map(|file| &file.slots)) {
            _ = self
                .winners
                .find_entry(slot.hash, |&handle| handle == [at, index])
                .map(|entry| entry.remove());
        }
        self.free.push(at);
    }

    /// Takes note that a table or a guide has changed, so that what was compiled with it is compiled again.
    pub(super) fn next_epoch(&mut self) {
        (self.epoch, self.table_names) = (self.epoch.wrapping_add(1), OnceLock::new());
    }

    /// Replaces, adds and removes files.
    pub(super) fn update(&mut self, updates: Vec<Update>) {
        updates.iter().for_each(|(key, _)| self.remove(key));
        let mut contenders = std::mem::take(&mut self.shadowed);
        contenders.retain(|&handle| resolve(&self.files, handle).is_some());
        for (key, read) in updates {
            match read {
                Ok(None) => {}
                Err(error) => _ = self.unreadable.insert(key, *error),
                Ok(Some(file)) => {
                    let at = self.free.pop().unwrap_or(self.files.len() as u32);
                    self.files
                        .resize(self.files.len().max(at as usize + 1), None);
                    contenders.extend(
                        (0..)
                            .zip(file.entries())
                            .filter(|(_, found)| found.kind() != DeclarationKind::Other)
                            .map(|(index, _)| [at, index]),
                    );
                    self.files[at as usize] = Some(Arc::new(file));
                    let rehash = |&at: &u32| {
                        self.files[at as usize]
                            .as_ref()
                            .map_or(0, |file| files::fingerprint(file.rank.2.as_bytes()))
                    };
                    self.by_key.insert_unique(rehash(&at), at, rehash);
                }
            }
        }
        let rehash =
            |&handle: &Handle| resolve(&self.files, handle).map_or(0, |found| found.slot().hash);
        self.winners.reserve(contenders.len(), rehash);
        for (mut handle, found) in contenders
            .into_iter()
            .filter_map(|handle| Some((handle, resolve(&self.files, handle)?)))
        {
            let is_same = |&other: &Handle| {
                resolve(&self.files, other).is_some_and(|other| {
                    other.kind() == found.kind() && other.name() == found.name()
                })
            };
            match self.winners.entry(found.slot().hash, is_same, rehash) {
                hashbrown::hash_table::Entry::Vacant(entry) => _ = entry.insert(handle),
                hashbrown::hash_table::Entry::Occupied(mut entry) => {
                    if resolve(&self.files, *entry.get()).is_some_and(|other| {
                        (&found.file.rank, found.index) < (&other.file.rank, other.index)
                    }) {
                        std::mem::swap(entry.get_mut(), &mut handle);
                    }
                    self.shadowed.push(handle);
                }
            }
        }
    }

    /// The declaration that the engine uses for a name that is already canonical.
    pub fn find_canonical(&self, kind: DeclarationKind, name: &str) -> Option<Found<'_>> {
        let mut candidates = self
            .winners
            .iter_hash(hash(kind, name))
            .filter_map(|&handle| resolve(&self.files, handle));
        candidates.find(|found| found.kind() == kind && found.name() == name)
    }

    /// The declaration that the engine uses for a name as written.
    pub fn find(&self, kind: DeclarationKind, name: &[u8]) -> Option<Found<'_>> {
        let mut canonical = String::new();
        name_into(
            kind,
            if name.is_empty() { b"_emptyname" } else { name },
            &mut canonical,
        );
        self.find_canonical(kind, &canonical)
    }

    /// The same for a name from a caller, which may be one that was listed. A canonical name can still hold
    /// a dot (`a.b.tga` is `a.b`), and making it canonical again would lose that.
    pub fn find_listed(&self, kind: DeclarationKind, name: &str) -> Option<Found<'_>> {
        name.contains('.')
            .then(|| self.find_canonical(kind, name))
            .flatten()
            .or_else(|| self.find(kind, name.as_bytes()))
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
            .filter_map(|&handle| resolve(&self.files, handle))
            .filter(move |found| found.kind() == kind)
    }

    /// The same, in the order that the engine reads them.
    pub fn in_order(&self, kind: DeclarationKind) -> impl Iterator<Item = Found<'_>> {
        self.files()
            .into_iter()
            .flat_map(|file| file.entries())
            .filter(move |&found| found.kind() == kind && self.is_winner(found))
    }

    pub fn shadowed(&self) -> impl Iterator<Item = Found<'_>> {
        self.shadowed
            .iter()
            .filter_map(|&handle| resolve(&self.files, handle))
    }
}

/// What a material's text can refer to.
pub(crate) struct Scope<'a> {
    pub index: &'a Index,
    pub supply_missing: bool,
    pub missing_programs: &'a [&'a str],
}

impl Context for Scope<'_> {
    fn dialect(&self) -> Dialect {
        self.index.dialect
    }

    fn table(&self, name: &[u8]) -> Option<Arc<Table>> {
        let own = self
            .index
            .find(DeclarationKind::Table, name)
            .map(|found| Arc::clone(found.table()));
        own.or_else(|| self.supply_missing.then(|| supplied::table(name)).flatten())
    }

    fn table_names(&self) -> &[String] {
        self.index.table_names.get_or_init(|| {
            self.index
                .winners(DeclarationKind::Table)
                .map(|found| found.name().to_owned())
                .collect()
        })
    }

    fn guide(&self, kind: DeclarationKind, name: &[u8]) -> Option<Guide> {
        self.index
            .find(kind, name)
            .map(|found| (Arc::clone(found.source()), *found.declaration()))
    }

    fn has_program(&self, file: &str) -> bool {
        !self.missing_programs.contains(&file)
    }
}
