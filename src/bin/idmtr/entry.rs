//! The kinds of thing that the browser lists and a contact sheet shows.
//!
//! Invariant: a name alone tells its kind. A skin goes by its name with `.skin`, as a particle
//! system does with `.prt`.

use idmtr::Library;
use idmtr::dialect::{DeclarationKind, FileRole};
use idmtr::mesh::Model;
use idmtr::scene::ExhibitKind;

use crate::game::has_extension;

const SKIN_SUFFIX: &str = ".skin";

/// Which list something is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntryKind {
    Exhibit(ExhibitKind),
    Model,
    Skin,
    Map,
}

impl Default for EntryKind {
    fn default() -> Self {
        Self::MATERIAL
    }
}

impl EntryKind {
    pub const MATERIAL: Self = Self::Exhibit(ExhibitKind::Material);
    pub const PARTICLE: Self = Self::Exhibit(ExhibitKind::Particle);
    pub const GUI: Self = Self::Exhibit(ExhibitKind::Gui);

    pub fn of(name: &str) -> Self {
        if FileRole::Map.fits(name) {
            Self::Map
        } else if has_extension(name, &Model::EXTENSIONS) {
            Self::Model
        } else if has_extension(name, &["skin"]) {
            Self::Skin
        } else {
            Self::Exhibit(ExhibitKind::of(name))
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Exhibit(kind) => kind.name(),
            Self::Model => "model",
            Self::Skin => "skin",
            Self::Map => "map",
        }
    }

    /// `None` for what is a file of its own.
    pub fn declared_as(self) -> Option<DeclarationKind> {
        match self {
            Self::MATERIAL => Some(DeclarationKind::Material),
            Self::PARTICLE => Some(DeclarationKind::Particle),
            Self::Skin => Some(DeclarationKind::Skin),
            _ => None,
        }
    }

    /// The names of all of this kind in a game, in lower case.
    pub fn names(self, library: &Library) -> Vec<String> {
        let files = |folder, extensions: &[&str]| {
            let paths = library.paths_in(folder).into_iter();
            let fitting = paths.filter(|path| has_extension(path, extensions));
            fitting.map(|path| path.to_ascii_lowercase()).collect()
        };
        match self {
            Self::Exhibit(kind) => kind.names(library),
            Self::Model => files("models", &Model::EXTENSIONS),
            Self::Map => files("maps", &["map"]),
            Self::Skin => {
                let names = library.names(DeclarationKind::Skin);
                names.iter().map(|name| skin_entry(name)).collect()
            }
        }
    }
}

/// The name that a skin is listed by.
pub fn skin_entry(skin: &str) -> String {
    format!("{skin}{SKIN_SUFFIX}")
}

/// The name that a particle system is listed by.
pub fn particle_entry(particle: &str) -> String {
    format!("{particle}.prt")
}

/// The last part of a name or a path.
pub fn leaf(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// Whether a material is one of those that the studio's props and lamps have.
pub fn is_of_studio(material: &str) -> bool {
    material.starts_with("_studio/")
}

/// An entry's name as a map or a declaration writes it.
pub fn name_in_game(entry: &str) -> &str {
    entry.strip_suffix(SKIN_SUFFIX).unwrap_or(entry)
}

/// What a skin is best shown on.
pub enum SkinWearer {
    /// The first of the models that it names and that can be read.
    Model(String),
    /// It names no such model, so the first material that it puts on stands for it.
    Material(String),
}

impl SkinWearer {
    pub fn of(library: &Library, skin: &str) -> Self {
        let skin = library.skin(skin);
        if let Some(path) = skin.models.iter().find(|it| library.model(it).is_ok()) {
            return Self::Model(path.clone());
        }
        let first = skin.remaps.first();
        Self::Material(first.map_or("_default", |remap| &remap.to).to_owned())
    }
}
