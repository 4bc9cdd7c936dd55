//! What the workers find out about the whole game.

use std::cmp::Reverse;

use foldhash::HashMap;
use idmtr::check::{Checker, gather_uses};
use idmtr::diagnostic::Severity;
use idmtr::dialect::DeclarationKind;
use idmtr::mesh::Model;
use idmtr::scene::ExhibitKind;
use idmtr::{Diagnostic, Library};

use crate::game::has_extension;

/// Which of the browser's lists something is in.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum EntryKind {
    Exhibit(ExhibitKind),
    Map,
}

impl Default for EntryKind {
    fn default() -> Self {
        Self::Exhibit(ExhibitKind::Material)
    }
}

pub struct CatalogEntry {
    pub name: String,
    pub kind: EntryKind,
    /// The game path of the file that declares it.
    pub file: String,
}

/// `None` for what is a file of its own.
pub fn declared_as(kind: ExhibitKind) -> Option<DeclarationKind> {
    match kind {
        ExhibitKind::Material => Some(DeclarationKind::Material),
        ExhibitKind::Particle => Some(DeclarationKind::Particle),
        _ => None,
    }
}

/// The name of the particle or GUI that a finding lies in, if it does.
pub fn effect_of(library: &Library, finding: &Diagnostic) -> Option<String> {
    let place = finding.place.as_ref()?;
    let path = &place.source.origin().path;
    match ExhibitKind::of(path) {
        ExhibitKind::Gui => Some(path.to_ascii_lowercase()),
        ExhibitKind::Particle => {
            let mut definitions = library.definitions_in(path).into_iter();
            let start = place.span.start;
            let around = definitions.rfind(|found| found.declaration.span().start <= start)?;
            let is_particle = around.declaration.kind == DeclarationKind::Particle;
            is_particle.then(|| around.name + ".prt")
        }
        _ => None,
    }
}

/// What a game declares.
#[derive(Default)]
pub struct Catalog {
    /// Materials, then particles, then GUIs, then maps, each sorted by name.
    pub entries: Vec<CatalogEntry>,
    pub skins: Vec<String>,
}

impl Catalog {
    pub fn of(library: &Library) -> Self {
        let mut entries = Vec::new();
        for &kind in ExhibitKind::ALL {
            for name in kind.names(library) {
                let file = match declared_as(kind) {
                    Some(declared) => library
                        .definition(declared, &name)
                        .map(|found| found.source.origin().path.clone()),
                    None => Some(name.clone()),
                };
                let kind = EntryKind::Exhibit(kind);
                entries.extend(file.map(|file| CatalogEntry { name, kind, file }));
            }
        }
        for path in library.paths_in("maps") {
            if has_extension(&path, &["map"]) {
                entries.push(CatalogEntry {
                    name: path.to_ascii_lowercase(),
                    kind: EntryKind::Map,
                    file: path,
                });
            }
        }
        Self {
            entries,
            skins: library.names(DeclarationKind::Skin),
        }
    }

    pub fn names(&self, kind: ExhibitKind) -> impl Iterator<Item = &str> + Clone {
        let kind = EntryKind::Exhibit(kind);
        let of_kind = self.entries.iter().filter(move |entry| entry.kind == kind);
        of_kind.map(|entry| entry.name.as_str())
    }
}

/// What is wrong with a game, and the models that it has. Both take longer to find.
#[derive(Default)]
pub struct Survey {
    /// Errors first.
    pub problems: Vec<Diagnostic>,
    /// The worst finding of each material, particle and GUI.
    pub badges: HashMap<String, Severity>,
    pub models: Vec<String>,
    /// Whether the game has been surveyed yet.
    pub is_done: bool,
}

impl Survey {
    pub fn of(library: &Library, checker: &Checker) -> Self {
        let mut problems = gather_uses(checker.check(library, |origin| origin.layer == 0));
        problems.sort_by_key(|finding| Reverse(finding.severity));
        let mut badges = HashMap::default();
        for finding in &problems {
            let materials = finding.materials().map(str::to_owned);
            for name in materials.chain(effect_of(library, finding)) {
                badges.entry(name).or_insert(finding.severity);
            }
        }
        let mut models = library.paths_in("models");
        models.retain(|path| has_extension(path, &Model::EXTENSIONS));
        Self {
            problems,
            badges,
            models,
            is_done: true,
        }
    }
}
