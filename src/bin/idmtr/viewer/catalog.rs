//! What the workers find out about the whole game.

use std::cmp::Reverse;

use foldhash::HashMap;
use idmtr::check::{Checker, gather_uses};
use idmtr::diagnostic::Severity;
use idmtr::dialect::DeclarationKind;
use idmtr::mesh::Model;
use idmtr::{Diagnostic, Library};

use crate::game::has_extension;

pub struct CatalogEntry {
    pub name: String,
    /// The game path of the file that declares it.
    pub file: String,
}

/// What a game declares.
#[derive(Default)]
pub struct Catalog {
    /// Sorted by name.
    pub materials: Vec<CatalogEntry>,
    pub skins: Vec<String>,
}

impl Catalog {
    pub fn of(library: &Library) -> Self {
        let entry = |name: String| {
            let definition = library.definition(DeclarationKind::Material, &name)?;
            let file = definition.source.origin().path.clone();
            Some(CatalogEntry { name, file })
        };
        let names = library.names(DeclarationKind::Material);
        Self {
            materials: names.into_iter().filter_map(entry).collect(),
            skins: library.names(DeclarationKind::Skin),
        }
    }
}

/// What is wrong with a game, and the models that it has. Both take longer to find.
#[derive(Default)]
pub struct Survey {
    /// Errors first.
    pub problems: Vec<Diagnostic>,
    /// The worst finding of each material.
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
            for material in finding.materials() {
                badges
                    .entry(material.to_owned())
                    .or_insert(finding.severity);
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
