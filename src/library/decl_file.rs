//! One file cut into declarations, each with a slot for what it compiles to.

use std::sync::{Arc, Mutex};

use super::compile::Compiled;
use crate::diagnostic::{Place, Source, Span};
use crate::dialect::{DeclarationFolder, DeclarationKind, Dialect};
use crate::syntax::{self, Cut, Declaration, Lexer, canonical_into};
use crate::{files, sync};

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

/// Appends the form in which a name is compared. A guide's name is no path, so it keeps its dots.
pub(super) fn name_into(kind: DeclarationKind, name: &[u8], out: &mut String) {
    match kind {
        DeclarationKind::Guide | DeclarationKind::InlineGuide => {
            out.push_str(&String::from_utf8_lossy(name).to_ascii_lowercase());
        }
        _ => canonical_into(name, out),
    }
}

/// The hash under which the index keeps a canonical name.
pub(super) fn name_hash(kind: DeclarationKind, name: &str) -> u64 {
    files::fingerprint(name.as_bytes()).wrapping_add(kind as u64)
}

/// Where a file stands in the order that the engine reads. The first declaration of a name wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// 0 in every dialect that does not read a mod before its base.
    layer: usize,
    folder: usize,
    key: String,
}

struct Slot {
    /// Within the file's `names`.
    name: Span,
    hash: u64,
    compiled: Mutex<Option<Compiled>>,
}

/// One file, cut into declarations.
pub(crate) struct DeclFile {
    pub(super) rank: Rank,
    pub folder: &'static DeclarationFolder,
    pub source: Arc<Source>,
    pub cut: Cut,
    /// The canonical names of all its declarations, in one allocation.
    names: String,
    slots: Vec<Slot>,
}

impl DeclFile {
    pub fn new(key: &str, source: Arc<Source>, dialect: Dialect) -> Self {
        let folder = DeclarationFolder::of(key, dialect).unwrap_or(&DeclarationFolder::MATERIALS);
        let text = source.text();
        let mut cut = syntax::cut(text, Span::new(0, text.len()), folder, dialect);
        cut.declarations.shrink_to_fit();

        let lexer = Lexer::new(text, dialect);
        let name_length = |declaration: &Declaration| declaration.name.span.range().len();
        let mut names = String::with_capacity(cut.declarations.iter().map(name_length).sum());
        let mut slots = Vec::with_capacity(cut.declarations.len());
        for declaration in &cut.declarations {
            let start = names.len();
            name_into(declaration.kind, &lexer.text(declaration.name), &mut names);
            slots.push(Slot {
                name: Span::new(start, names.len()),
                hash: name_hash(declaration.kind, &names[start..]),
                compiled: Mutex::default(),
            });
        }

        let layer = if dialect.rules().mod_declarations_win {
            source.origin().layer
        } else {
            0
        };
        let rank = Rank {
            layer,
            folder: folder.rank(),
            key: key.to_owned(),
        };
        Self {
            rank,
            folder,
            source,
            cut,
            names,
            slots,
        }
    }

    /// Its declarations, in order.
    pub fn entries(&self) -> impl Iterator<Item = Found<'_>> {
        (0..self.slots.len()).map(|position| self.entry(position))
    }

    /// Its declarations that can be looked up, in order.
    pub fn indexed(&self) -> impl Iterator<Item = Found<'_>> {
        let all = self.entries();
        all.filter(|found| found.kind() != DeclarationKind::Other)
    }

    /// Its declarations of one kind, in order.
    pub fn entries_of(&self, kind: DeclarationKind) -> impl Iterator<Item = Found<'_>> {
        self.entries().filter(move |found| found.kind() == kind)
    }

    pub(super) fn entry(&self, position: usize) -> Found<'_> {
        Found {
            file: self,
            position,
        }
    }
}

/// A declaration in its file.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    pub file: &'a DeclFile,
    pub(super) position: usize,
}

impl<'a> Found<'a> {
    fn slot(self) -> &'a Slot {
        &self.file.slots[self.position]
    }

    pub fn name(self) -> &'a str {
        &self.file.names[self.slot().name.range()]
    }

    pub fn declaration(self) -> &'a Declaration {
        &self.file.cut.declarations[self.position]
    }

    pub fn kind(self) -> DeclarationKind {
        self.declaration().kind
    }

    pub fn source(self) -> &'a Arc<Source> {
        &self.file.source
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

    /// All that decides what it means: from after its name to its end.
    pub fn content(self) -> Place {
        let declaration = self.declaration();
        let after_name = declaration.name.span.end_point();
        self.source().at(after_name.to(declaration.body))
    }

    pub(super) fn hash(self) -> u64 {
        self.slot().hash
    }

    pub(super) fn is_named(self, kind: DeclarationKind, name: &str) -> bool {
        self.kind() == kind && self.name() == name
    }

    /// Orders declarations as the engine reads them.
    pub(super) fn rank(self) -> (&'a Rank, usize) {
        (&self.file.rank, self.position)
    }

    /// What is in its slot.
    pub(super) fn compiled(self) -> Option<Compiled> {
        sync::lock(&self.slot().compiled).clone()
    }

    /// Fills its slot, unless another thread was faster, and returns what is in there.
    pub(super) fn keep(self, compiled: Compiled) -> Compiled {
        let mut slot = sync::lock(&self.slot().compiled);
        slot.get_or_insert(compiled).clone()
    }

    /// Empties its slot.
    pub(super) fn forget(self) {
        *sync::lock(&self.slot().compiled) = None;
    }
}
