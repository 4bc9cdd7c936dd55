//! What a refresh changed.

use super::LoadId;
use crate::dialect::DeclarationKind;

/// Why a declaration is among the [`Changes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// Its own text is new or different.
    Edited,
    /// It is no longer declared.
    Removed,
    /// It had been compiled, and something that it looked up has changed, such as a table.
    Dependency,
}

/// A declaration to ask for again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangedDeclaration {
    /// What it declares.
    pub kind: DeclarationKind,
    /// Its canonical name.
    pub name: String,
    /// What happened to it.
    pub cause: Cause,
}

/// The kinds of thing that a library loads from files of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum AssetKind {
    /// An image, which goes by its image program.
    Image,
    /// A program, which goes by its path.
    Program,
    /// A video, which goes by its path.
    Video,
    /// A model, which goes by its path.
    Model,
    /// A GUI, which goes by its path.
    Gui,
    /// A `.map` or a `.proc`, which goes by its path.
    Map,
}

/// An asset that had been asked for, and whose files have changed, appeared or gone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct ChangedAsset {
    /// What it is.
    pub kind: AssetKind,
    /// Its name or path, in lower case.
    pub name: String,
}

/// What a refresh changed. Each list is sorted; saving a file unchanged changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// Declarations of every kind: those that were added, removed or edited, and the compiled ones
    /// that depend on those.
    pub declarations: Vec<ChangedDeclaration>,
    /// The names of the materials among them.
    pub materials: Vec<String>,
    /// Images, programs, videos, models, GUIs and maps.
    pub assets: Vec<ChangedAsset>,
    /// Files of declarations whose text differs, by their path in lower case.
    pub files: Vec<String>,
    pub(super) expired: Vec<LoadId>,
}

impl Changes {
    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether these changes put a loaded material or light out of date, so that it has to be
    /// loaded again. It takes a handle or its [`LoadId`], and costs one binary search.
    ///
    /// A handle goes out of date once. Whoever skips a refresh has to [`merge`](Self::merge) it.
    pub fn affects(&self, loaded: &impl AsRef<LoadId>) -> bool {
        self.expired.binary_search(loaded.as_ref()).is_ok()
    }

    /// The changed declarations of one kind.
    pub fn declarations_of(
        &self,
        kind: DeclarationKind,
    ) -> impl Iterator<Item = &ChangedDeclaration> {
        let all = self.declarations.iter();
        all.filter(move |changed| changed.kind == kind)
    }

    /// The names of the declarations of one kind whose own text is new or different.
    pub fn edited(&self, kind: DeclarationKind) -> impl Iterator<Item = &str> {
        self.declarations_of(kind)
            .filter(|changed| changed.cause == Cause::Edited)
            .map(|changed| changed.name.as_str())
    }

    /// The names of the changed assets of one kind.
    pub fn assets_of(&self, kind: AssetKind) -> impl Iterator<Item = &str> {
        self.assets
            .iter()
            .filter(move |changed| changed.kind == kind)
            .map(|changed| changed.name.as_str())
    }

    /// Adds the changes of a later refresh.
    pub fn merge(&mut self, later: Self) {
        self.declarations.extend(later.declarations);
        self.assets.extend(later.assets);
        self.files.extend(later.files);
        self.expired.extend(later.expired);
        self.put_in_order();
    }

    /// Sorts each list and drops its repeats. Of two causes the later counts, unless it says less.
    pub(super) fn put_in_order(&mut self) {
        self.declarations
            .sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        self.declarations.dedup_by(|later, kept| {
            let is_repeat = later.kind == kept.kind && later.name == kept.name;
            if is_repeat && later.cause != Cause::Dependency {
                kept.cause = later.cause;
            }
            is_repeat
        });
        self.materials = self
            .declarations_of(DeclarationKind::Material)
            .map(|changed| changed.name.clone())
            .collect();
        sort_and_dedup(&mut self.assets);
        sort_and_dedup(&mut self.files);
        sort_and_dedup(&mut self.expired);
    }
}

fn sort_and_dedup<T: Ord>(list: &mut Vec<T>) {
    list.sort();
    list.dedup();
}
