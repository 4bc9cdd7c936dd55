//! What the workers find out about the whole game.

use std::cmp::Reverse;

use foldhash::HashMap;
use idmtr::check::{Checker, gather_uses};
use idmtr::diagnostic::Severity;
use idmtr::dialect::DeclarationKind;

use idmtr::scene::ExhibitKind;
use idmtr::{Diagnostic, Library};

use crate::entry::{EntryKind, name_in_game, particle_entry, skin_entry};

pub struct CatalogEntry {
    pub name: String,
    pub kind: EntryKind,
    /// The game path of the file that declares it.
    pub file: String,
}

/// `None` for what is a file of its own.
pub fn declared_as(kind: ExhibitKind) -> Option<DeclarationKind> {
    EntryKind::Exhibit(kind).declared_as()
}

/// The name of the particle, GUI, skin or model that a finding lies in, if it does.
pub fn entry_around(library: &Library, finding: &Diagnostic) -> Option<String> {
    let place = finding.place.as_ref()?;
    let path = &place.source.origin().path;
    let declared = |kind| {
        let mut definitions = library.definitions_in(path).into_iter();
        let start = place.span.start;
        let around = definitions.rfind(|found| found.declaration.span().start <= start)?;
        (around.declaration.kind == kind).then_some(around.name)
    };
    match EntryKind::of(path) {
        EntryKind::GUI | EntryKind::Model => Some(path.to_ascii_lowercase()),
        EntryKind::PARTICLE => Some(particle_entry(&declared(DeclarationKind::Particle)?)),
        EntryKind::Skin => Some(skin_entry(&declared(DeclarationKind::Skin)?)),
        _ => None,
    }
}

/// What a game declares.
#[derive(Default)]
pub struct Catalog {
    /// One kind after another, each sorted by name.
    pub entries: Vec<CatalogEntry>,
    pub skins: Vec<String>,
    counts: HashMap<EntryKind, usize>,
    /// The skins that name a model, by its path in lower case.
    skins_by_model: HashMap<String, Vec<String>>,
}

fn model_key(path: &str) -> String {
    path.replace('\\', "/").to_ascii_lowercase()
}

impl Catalog {
    /// All but models and skins, which take longer to find than the first picture should wait.
    pub fn first(library: &Library) -> Self {
        let mut catalog = Self::default();
        for &kind in ExhibitKind::ALL {
            catalog.add(library, EntryKind::Exhibit(kind));
        }
        catalog.add(library, EntryKind::Map);
        catalog
    }

    pub fn of(library: &Library) -> Self {
        let mut catalog = Self::first(library);
        catalog.add(library, EntryKind::Model);
        catalog.add(library, EntryKind::Skin);
        catalog.skins = library.names(DeclarationKind::Skin);
        for skin in &catalog.skins {
            for model in &library.skin(skin).models {
                let own = catalog.skins_by_model.entry(model_key(model));
                own.or_default().push(skin.clone());
            }
        }
        catalog
    }

    fn add(&mut self, library: &Library, kind: EntryKind) {
        for name in kind.names(library) {
            let file = match kind.declared_as() {
                Some(declared) => library
                    .definition(declared, name_in_game(&name))
                    .map(|found| found.source.origin().path.clone()),
                None => Some(name.clone()),
            };
            if let Some(file) = file {
                self.entries.push(CatalogEntry { name, kind, file });
                *self.counts.entry(kind).or_default() += 1;
            }
        }
    }

    pub fn count(&self, kind: EntryKind) -> usize {
        self.counts.get(&kind).copied().unwrap_or(0)
    }

    /// The skins that name a model.
    pub fn skins_of(&self, model: &str) -> &[String] {
        let own = self.skins_by_model.get(&model_key(model));
        own.map_or(&[], Vec::as_slice)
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
    /// For each entry of the catalog that has findings, their indices in `problems`.
    pub by_entry: HashMap<String, Vec<usize>>,
    /// The worst of those.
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
        let mut by_entry = HashMap::<_, Vec<_>>::default();
        for (index, finding) in problems.iter().enumerate() {
            let materials = finding.materials().map(str::to_owned);
            for name in materials.chain(entry_around(library, finding)) {
                badges.entry(name.clone()).or_insert(finding.severity);
                by_entry.entry(name).or_default().push(index);
            }
        }
        Self {
            problems,
            by_entry,
            badges,
            models: EntryKind::Model.names(library),
            is_done: true,
        }
    }
}
