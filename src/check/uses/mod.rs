//! The graph of who uses what. `check`, `uses`, the unused list, renaming and `pack` all read it.
//!
//! Invariant: a name that idmtr does not understand is never taken for no name. What is not parsed
//! is searched, and a mention there counts as a use.

mod aliases;
mod declarations;
mod digest;
mod entity_keys;
mod materials;
mod mentions;
mod rename;
mod unused;

use std::sync::Arc;

pub use declarations::references_in;
pub(super) use declarations::references_of;
pub(super) use digest::Digest;
use mentions::Searched;
use rayon::prelude::*;
pub use rename::{Edit, RenameError};
use smallvec::SmallVec;
pub use unused::Unused;

use crate::diagnostic::{Place, Source, Span, Subject, SubjectKind};
use crate::dialect::{DeclarationKind, FileRole};
use crate::files::{self, WorkingFile};
use crate::gui::Target;
use crate::library::{Library, MATERIALS_PER_TASK};
use crate::material::CubeLayout;
use crate::names;
use crate::syntax::canonical_name;

/// How something is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// The game loads it.
    Loaded,
    /// The same for the faces of a cube map.
    CubeMap(CubeLayout),
    /// The `.dds` file that the game may take in place of an image program.
    StandIn,
    /// A definition inherits from it.
    Parent,
    /// A skin replaces this material.
    Replaced,
    /// Editors offer a skin for this model.
    Offered,
    /// A material's `renderbump` line names it, as the high model or as the image to write.
    Baked,
    /// Its name stands in text that idmtr does not parse, such as a script.
    Mention,
}

/// One user's naming of one thing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reference {
    /// The declaration or the file that names it.
    pub user: Subject,
    /// What is named. A declaration has its canonical name, an image its path in lower case without
    /// the extension, and any other file its path in lower case.
    pub target: Subject,
    /// How it is used.
    pub role: Role,
    /// The file that it is named in.
    pub source: Arc<Source>,
    /// Each time that the name is written. A binary file has none.
    pub spans: SmallVec<[Span; 1]>,
}

impl Reference {
    /// Where it is first named, or else its file.
    pub fn place(&self) -> Place {
        let first = self.spans.first();
        self.source.at(first.copied().unwrap_or_default())
    }
}

impl SubjectKind {
    /// The kind that stands for declarations of a kind, if they concern looks.
    pub fn of_declaration(kind: DeclarationKind) -> Option<Self> {
        Some(match kind {
            DeclarationKind::Material => Self::Material,
            DeclarationKind::Table => Self::Table,
            DeclarationKind::Skin => Self::Skin,
            DeclarationKind::Particle => Self::Particle,
            DeclarationKind::EntityDef => Self::Class,
            DeclarationKind::Model => Self::Model,
            DeclarationKind::Guide | DeclarationKind::InlineGuide => Self::Guide,
            DeclarationKind::Other => return None,
        })
    }

    /// The kind of declaration that has such a name. A model may also be a file.
    pub fn declared_as(self) -> Option<DeclarationKind> {
        let mut kinds = DeclarationKind::ALL.iter().copied();
        kinds.find(|&kind| Self::of_declaration(kind) == Some(self))
    }
}

/// A path as it is compared. One that the engine refuses stays as it is.
fn path_key(path: &str) -> String {
    files::key(path).unwrap_or_else(|| path.to_owned())
}

/// What a name as written stands for.
fn target(kind: SubjectKind, written: &[u8]) -> Subject {
    let path = || path_key(&names::from_bytes(written));
    match kind {
        SubjectKind::Model if files::has_extension(&path(), "prt") => {
            target(SubjectKind::Particle, written)
        }
        SubjectKind::Image => Subject::new(kind, files::stem(&path())),
        SubjectKind::Model | SubjectKind::Guide => Subject::new(kind, path()),
        _ if kind.declared_as().is_some() => Subject::new(kind, canonical_name(written)),
        _ => Subject::new(kind, path()),
    }
}

/// Gathers the references of one user in one file.
struct Collector {
    user: Subject,
    source: Arc<Source>,
    found: Vec<Reference>,
}

impl Collector {
    fn new(user: Subject, source: &Arc<Source>) -> Self {
        Self {
            user,
            source: Arc::clone(source),
            found: Vec::new(),
        }
    }

    fn add(&mut self, target: Subject, role: Role, span: Option<Span>) {
        self.found.push(Reference {
            user: self.user.clone(),
            target,
            role,
            source: Arc::clone(&self.source),
            spans: span.into_iter().collect(),
        });
    }

    /// Adds the name that is written in a span.
    fn add_written(&mut self, kind: SubjectKind, role: Role, span: Span) {
        let target = target(kind, &self.source.text()[span.range()]);
        self.add(target, role, Some(span));
    }
}

/// Which files a [`UseGraph`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The game's own files, and of its bases only the declarations. This is quick.
    Own,
    /// Also the bases' maps, models, GUIs and scripts.
    Everything,
}

/// Who uses what in a game, as its files were when this was made.
///
/// ```
/// use idmtr::check::{Reach, UseGraph};
/// use idmtr::{Library, Options};
///
/// let library = Library::new(idmtr::files::builtin(), Options::default());
/// let graph = UseGraph::new(&library, Reach::Own);
/// let users = graph.users_of("gallery/lava");
/// assert!(users.iter().any(|it| it.user.name == "maps/gallery.map"));
/// ```
#[derive(Debug)]
pub struct UseGraph<'a> {
    library: &'a Library,
    /// Those of the declarations and the GUIs.
    parsed: Vec<Reference>,
    digests: Vec<Arc<Digest>>,
    /// Every file within its reach.
    paths: Vec<String>,
}

impl<'a> UseGraph<'a> {
    /// Reads a game on all cores. What is found in maps and models is kept by the library, so a
    /// second graph costs little.
    pub fn new(library: &'a Library, reach: Reach) -> Self {
        let mut paths = super::own_paths(library, |_| true);
        if reach == Reach::Everything {
            let own: foldhash::HashSet<_> = paths.iter().map(|path| path_key(path)).collect();
            // These only repeat the names in the files that they were made from.
            let is_compiled = |path: &str| matches!(files::extension(path), Some("proc" | "cm"));
            let mut others = library.paths_in("");
            others.retain(|path| {
                !own.contains(&path_key(path))
                    && !is_compiled(path)
                    && !super::is_in_other_mission(library, path)
            });
            paths.extend(others);
        }
        paths.retain(|path| WorkingFile::of(path).is_none() || FileRole::Declarations.fits(path));

        let index = library.index();
        let files = index.files();
        let declarations: Vec<_> = files.iter().flat_map(|file| file.indexed()).collect();
        let mut parsed: Vec<_> = declarations
            .par_iter()
            .with_min_len(MATERIALS_PER_TASK)
            .flat_map_iter(|&found| references_of(library, &index, found))
            .collect();
        parsed.extend(gui_references(library, &paths));
        Self {
            library,
            parsed,
            digests: Digest::of_each(library, &paths),
            paths,
        }
    }

    /// Every reference in what idmtr parses.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        let digested = self.digests.iter().flat_map(|digest| &digest.references);
        self.parsed.iter().chain(digested)
    }

    /// What a declaration or a file names, in written order.
    pub fn uses_of(&self, user: &Subject) -> Vec<Reference> {
        let own = self.references().filter(|it| it.user == *user);
        own.filter(|it| it.role != Role::StandIn).cloned().collect()
    }

    /// Who names anything of this name, be that a declaration or a file. For a picture or a model
    /// with no other user, it gives the mentions that keep it off the [unused](Self::unused) list,
    /// such as those in comments.
    pub fn users_of(&self, name: &str) -> Vec<Reference> {
        let subjects = aliases::subjects_named(self.library, name);
        let users = self.users_of_any(&subjects, Searched::Unparsed);
        let roles = [FileRole::Image, FileRole::CompressedImage, FileRole::Model];
        if users.is_empty() && roles.iter().any(|role| role.fits(name)) {
            return self.users_of_any(&subjects, Searched::AllText);
        }
        users
    }

    /// Who names this thing, sorted by file.
    pub fn users_of_subject(&self, subject: &Subject) -> Vec<Reference> {
        self.users_of_any(std::slice::from_ref(subject), Searched::Unparsed)
    }

    fn users_of_any(&self, subjects: &[Subject], searched: Searched) -> Vec<Reference> {
        let named = self.references().filter(|it| subjects.contains(&it.target));
        let mut found: Vec<_> = named.cloned().collect();
        found.extend(self.mentions_of(subjects, searched));
        found.sort_by_cached_key(|it| {
            let origin = it.source.origin();
            (origin.layer, path_key(&origin.path), it.place().span)
        });
        found
    }
}

/// What the GUIs at some paths and their includes name.
fn gui_references(library: &Library, paths: &[String]) -> Vec<Reference> {
    let mut found = Vec::new();
    let mut seen = foldhash::HashSet::default();
    for gui in library.guis_holding(paths) {
        for mention in gui.mentions() {
            let named = match &mention.target {
                Target::Material(name) => target(SubjectKind::Material, name.as_bytes()),
                Target::Table(name) => target(SubjectKind::Table, name.as_bytes()),
                Target::File(file) => Subject::new(SubjectKind::Gui, path_key(&file.origin().path)),
                Target::Definition(_) => continue,
            };
            let Place { source, span } = &mention.place;
            let user = Subject::new(SubjectKind::Gui, path_key(&source.origin().path));
            if seen.insert((user.clone(), *span, named.clone())) {
                let mut collector = Collector::new(user, source);
                collector.add(named, Role::Loaded, Some(*span));
                found.append(&mut collector.found);
            }
        }
    }
    found
}
