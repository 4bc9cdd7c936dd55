//! Tells a game's dialect from its files.
//!
//! A folder that only one game has decides. Otherwise a single word that only one engine reads does, however large the
//! game, and the user's own files count before the base's. A game with no sign is Doom 3.

use super::Index;
use super::text_signs::{self, Tally};
use crate::dialect::{Dialect, FileRole};
use crate::files::{Files, has_extension};

/// A game's dialect, and how it was chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Detected {
    /// The dialect.
    pub dialect: Dialect,
    /// What it was detected from. `None` if it was asked for, or if there was no sign and it is Doom 3.
    pub sign: Option<String>,
}

impl Detected {
    fn by(dialect: Dialect, sign: impl Into<String>) -> Self {
        Self {
            dialect,
            sign: Some(sign.into()),
        }
    }
}

/// Something that a game folder can have.
enum FolderSign {
    /// A file or folder directly in it.
    Entry(&'static str),
    /// The name of the engine's base folder.
    OwnName,
    /// A file with this extension in this folder.
    FileIn(&'static str, &'static str),
    /// A `.resources` file.
    Container,
    /// Anything in this folder.
    Filled(&'static str),
}

const FOLDER_SIGNS: &[(Dialect, FolderSign)] = &[
    (Dialect::DarkMod, FolderSign::Entry("darkmod.txt")),
    (Dialect::DarkMod, FolderSign::Entry("currentfm.txt")),
    (Dialect::DarkMod, FolderSign::OwnName),
    (Dialect::Quake4, FolderSign::OwnName),
    (Dialect::Quake4, FolderSign::FileIn("guides", "guide")),
    (
        Dialect::Quake4,
        FolderSign::FileIn("materials/types", "mtt"),
    ),
    (Dialect::Bfg, FolderSign::Container),
    (Dialect::Bfg, FolderSign::Entry("renderprogs")),
    (Dialect::Bfg, FolderSign::Filled("generated/images")),
];

fn holds(files: &dyn Files, folder: &str, extension: &str) -> bool {
    files
        .list(folder)
        .iter()
        .any(|entry| has_extension(&entry.name, extension))
}

fn folder_sign(files: &dyn Files) -> Option<Detected> {
    let top = files.list("");
    let roots = files.roots();
    FOLDER_SIGNS.iter().find_map(|(dialect, sign)| {
        let found = match *sign {
            FolderSign::Entry(name) => top
                .iter()
                .any(|entry| entry.name.eq_ignore_ascii_case(name))
                .then(|| name.to_owned()),
            FolderSign::OwnName => {
                let name = dialect.rules().base_folder;
                let mut names = roots.iter().filter_map(|root| root.file_name());
                names
                    .any(|found| found.eq_ignore_ascii_case(name))
                    .then(|| format!("a folder named {name}"))
            }
            FolderSign::FileIn(folder, extension) => {
                holds(files, folder, extension).then(|| format!("{folder}/"))
            }
            FolderSign::Container => top
                .iter()
                .any(|entry| FileRole::Container.fits(&entry.name))
                .then(|| "a .resources file".to_owned()),
            FolderSign::Filled(folder) => {
                (!files.list(folder).is_empty()).then(|| format!("{folder}/"))
            }
        };
        Some(Detected::by(*dialect, found?))
    })
}

/// Ports of Quake 4 keep GLSL there too, so this gives way to the text.
fn weak_folder_sign(files: &dyn Files) -> Option<Detected> {
    (holds(files, "glprogs", "vs") && holds(files, "glprogs", "fs"))
        .then(|| Detected::by(Dialect::DarkMod, "GLSL programs in glprogs/"))
}

/// Each engine whose words are most of a descendant's, with that descendant. The two share their folder signs.
const DESCENDANTS: [(Dialect, Dialect); 1] = [(Dialect::Bfg, Dialect::RbDoom)];

fn descendant_of(dialect: Dialect) -> Option<Dialect> {
    DESCENDANTS
        .iter()
        .find(|(ancestor, _)| *ancestor == dialect)
        .map(|(_, descendant)| *descendant)
}

fn from_word(dialect: Dialect, word: &str) -> Detected {
    Detected::by(dialect, format!("`{word}` in its materials"))
}

/// The engine with the most uses of its words. A descendant's count for its ancestor.
fn most_used(tally: &Tally) -> Option<Detected> {
    let ancestors = Dialect::ALL
        .iter()
        .copied()
        .filter(|dialect| DESCENDANTS.iter().all(|pair| pair.1 != *dialect));
    let family = |dialect| std::iter::once(dialect).chain(descendant_of(dialect));
    let uses = |dialect| {
        family(dialect)
            .map(|member| tally.uses(member))
            .sum::<usize>()
    };
    let winner = ancestors.rev().max_by_key(|&dialect| uses(dialect))?;
    Some(from_word(
        winner,
        family(winner).find_map(|member| tally.deciding_word(member))?,
    ))
}

fn detect(files: &dyn Files, index: &Index, in_folder: Option<Detected>) -> Detected {
    let own = std::cell::LazyCell::new(|| text_signs::tally(index, |layer| layer == 0));
    let base = std::cell::LazyCell::new(|| text_signs::tally(index, |layer| layer > 0));
    let found = in_folder
        .or_else(|| most_used(&own))
        .or_else(|| most_used(&base))
        .or_else(|| weak_folder_sign(files))
        .unwrap_or(Detected {
            dialect: Dialect::default(),
            sign: None,
        });
    let later = descendant_of(found.dialect).and_then(|descendant| {
        let word = own
            .deciding_word(descendant)
            .or_else(|| base.deciding_word(descendant))?;
        Some(from_word(descendant, word))
    });
    later.unwrap_or(found)
}

/// Opens a game in the dialect that is given, or else in the one that its signs point to.
pub(super) fn open(files: &dyn Files, given: Option<Dialect>) -> (Index, Detected) {
    files.search_as(given);
    if let Some(dialect) = given {
        return (
            Index::open(files, dialect),
            Detected {
                dialect,
                sign: None,
            },
        );
    }
    let in_folder = folder_sign(files);
    let index = Index::open(
        files,
        in_folder
            .as_ref()
            .map_or(Dialect::default(), |found| found.dialect),
    );
    let detected = detect(files, &index, in_folder);
    let files_differ = files.search_as(Some(detected.dialect));
    if files_differ || detected.dialect != index.dialect {
        return (Index::open(files, detected.dialect), detected);
    }
    (index, detected)
}
