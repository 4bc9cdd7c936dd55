//! Compiles a declaration of any kind when it is first asked for, and records what it looked up.
//!
//! Invariant: compilations do not nest in a circle. One takes the compiled form only of kinds that
//! never ask for its own, as a material takes a table. Of any other, such as a guide or a parent to
//! inherit from, it takes the text.

use std::cell::RefCell;
use std::sync::Arc;

use super::decl_file::Found;
use super::graph::{Name, Node, Record};
use super::index::{self, Index};
use super::{Library, supplied};
use crate::decl::{EntityDef, ModelDef, Particle, Skin};
use crate::diagnostic::Dictionary;
use crate::dialect::{DeclarationKind, Dialect};
use crate::expr::Table;
use crate::material::{self, Context, Material};
use crate::sync;
use crate::syntax::Declared;

/// What the declarations of one kind compile to.
pub(crate) trait Compile: Sized {
    const KIND: DeclarationKind;
    fn compile(scope: &Scope<'_>, found: Found<'_>) -> Self;
    fn into_slot(value: Arc<Self>) -> Compiled;
    fn from_slot(compiled: Compiled) -> Option<Arc<Self>>;
}

/// Declares [`Compiled`] from one line for each kind: the variant, which is named like its
/// [`DeclarationKind`], the type in it, and the function that makes one.
macro_rules! compiled_kinds {
    ($($kind:ident($compiled:ty) = $compile:ident,)*) => {
        /// What a declaration's slot holds. A guide is used as text, and never fills its slot.
        #[derive(Clone)]
        pub(crate) enum Compiled {
            $($kind(Arc<$compiled>),)*
        }

        $(impl Compile for $compiled {
            const KIND: DeclarationKind = DeclarationKind::$kind;

            fn compile(scope: &Scope<'_>, found: Found<'_>) -> Self {
                $compile(scope, found)
            }

            fn into_slot(value: Arc<Self>) -> Compiled {
                Compiled::$kind(value)
            }

            fn from_slot(compiled: Compiled) -> Option<Arc<Self>> {
                match compiled {
                    Compiled::$kind(value) => Some(value),
                    _ => None,
                }
            }
        })*
    };
}

compiled_kinds! {
    Material(Material) = compile_material,
    Table(Table) = compile_table,
    Skin(Skin) = compile_skin,
    Particle(Particle) = compile_particle,
    EntityDef(EntityDef) = compile_entity_def,
    Model(ModelDef) = compile_model_def,
}

fn compile_material(scope: &Scope<'_>, found: Found<'_>) -> Material {
    material::compile(scope, found.name(), found.source(), found.declaration())
}

fn compile_table(scope: &Scope<'_>, found: Found<'_>) -> Table {
    let text = found.source().text();
    Table::parse(
        found.name(),
        text,
        found.declaration().body,
        scope.dialect(),
    )
    .unwrap_or_else(|_| Table::broken(found.name()))
}

fn compile_skin(scope: &Scope<'_>, found: Found<'_>) -> Skin {
    Skin::compile(
        found.name(),
        found.source(),
        found.declaration(),
        scope.dialect(),
    )
}

fn compile_particle(scope: &Scope<'_>, found: Found<'_>) -> Particle {
    Particle::compile(scope, found.name(), found.source(), found.declaration())
}

fn compile_entity_def(scope: &Scope<'_>, found: Found<'_>) -> EntityDef {
    EntityDef::compile(found.source(), found.declaration(), scope.dialect())
}

fn compile_model_def(scope: &Scope<'_>, found: Found<'_>) -> ModelDef {
    ModelDef::compile(found.source(), found.declaration(), scope.dialect())
}

/// What a declaration's text can refer to.
pub(crate) struct Scope<'a> {
    library: &'a Library,
    index: &'a Index,
    /// Whether the standard tables stand in for those that the game lacks.
    supplies_tables: bool,
    /// The files that a material names in vain, once that is known.
    missing_programs: &'a [&'a str],
    /// What has been looked up, found or not. `None` if the result is not going to be kept.
    lookups: Option<RefCell<Vec<Node>>>,
}

impl<'a> Scope<'a> {
    /// A scope for a compilation whose result is not kept.
    pub fn new(library: &'a Library, index: &'a Index) -> Self {
        Self {
            library,
            index,
            supplies_tables: library.supplies_missing(),
            missing_programs: &[],
            lookups: None,
        }
    }

    /// Supplies no table.
    pub fn strict(mut self) -> Self {
        self.supplies_tables = false;
        self
    }

    pub(super) fn lacking(mut self, programs: &'a [&'a str]) -> Self {
        self.missing_programs = programs;
        self
    }

    pub(super) fn recording(mut self) -> Self {
        self.lookups = Some(RefCell::default());
        self
    }

    pub(super) fn into_lookups(self) -> Vec<Node> {
        self.lookups.unwrap_or_default().into_inner()
    }

    fn record(&self, node: impl FnOnce() -> Node) {
        if let Some(lookups) = &self.lookups {
            lookups.borrow_mut().push(node());
        }
    }

    /// The compiled form of a declaration, by its name as written.
    fn compiled<T: Compile>(&self, name: &[u8]) -> Option<Arc<T>> {
        let name = index::canonical(T::KIND, name);
        self.record(|| Node::Declaration(Name::new(T::KIND, &name)));
        let found = self.index.find_canonical(T::KIND, &name)?;
        Some(self.library.compiled(self.index, found))
    }

    /// A declaration whose text is read, and pointed into, by its name as written.
    fn text(&self, kind: DeclarationKind, name: &[u8]) -> Option<Found<'a>> {
        let name = index::canonical(kind, name);
        self.record(|| Node::Declaration(Name::new(kind, &name)));
        self.record(|| Node::Place(Name::new(kind, &name)));
        self.index.find_canonical(kind, &name)
    }

    /// The names of a kind, for did-you-mean.
    fn names(&self, kind: DeclarationKind) -> &'a Dictionary {
        self.record(|| Node::Names(kind));
        self.index.names(kind)
    }
}

impl Context for Scope<'_> {
    fn dialect(&self) -> Dialect {
        self.index.dialect
    }

    fn table(&self, name: &[u8]) -> Option<Arc<Table>> {
        match self.compiled(name) {
            None if self.supplies_tables => supplied::table(name),
            own => own,
        }
    }

    fn suggest_table(&self, name: &str) -> Option<&str> {
        self.names(DeclarationKind::Table).closest(name)
    }

    fn guide(&self, kind: DeclarationKind, name: &[u8]) -> Option<Declared> {
        let found = self.text(kind, name)?;
        Some(Declared {
            source: Arc::clone(found.source()),
            declaration: *found.declaration(),
        })
    }

    fn has_program(&self, file: &str) -> bool {
        !self.missing_programs.contains(&file)
    }
}

impl Library {
    /// The compiled form of a declaration of `index`, from its slot if it is there.
    ///
    /// No lock is held while compiling. Two threads may compile the same; the first result is kept.
    pub(crate) fn compiled<T: Compile>(&self, index: &Index, found: Found<'_>) -> Arc<T> {
        debug_assert_eq!(found.kind(), T::KIND);
        if let Some(known) = found.compiled().and_then(T::from_slot) {
            return known;
        }
        let scope = Scope::new(self, index).recording();
        let value = Arc::new(T::compile(&scope, found));
        let keep = |value: Arc<T>| {
            let kept = found.keep(T::into_slot(Arc::clone(&value)));
            T::from_slot(kept).unwrap_or(value)
        };
        let lookups = scope.into_lookups();
        if lookups.is_empty() {
            return keep(value);
        }

        // The record goes by name in the current index, so it can vouch for no other declaration.
        // The lock keeps a reload from coming between the record and the slot.
        let current = sync::read(&self.index);
        if !std::ptr::eq(index, &**current) || !index.is_winner(found) {
            return value;
        }
        let node = Node::Declaration(Name::new(T::KIND, found.name()));
        let reads = Vec::new();
        self.cache.record(&node, Record { lookups, reads });
        keep(value)
    }
}
