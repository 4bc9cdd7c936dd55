//! Tells a game's dialect from its files.
//!
//! A folder that only one game has decides. Otherwise a single word that only one engine reads
//! does, however large the game, and the user's own files count before the base's. A game with no
//! sign is Doom 3.

use std::cell::LazyCell;

use super::Index;
use super::text_signs::{self, Tally};
use crate::dialect::{Dialect, FileRole};
use crate::files::{Entry, Files, has_extension};

/// A game's dialect, and how it was chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Detected {
    /// The dialect.
    pub dialect: Dialect,
    /// What it was detected from. `None` if it was asked for, or if there was no sign and it is
    /// Doom 3.
    pub sign: Option<String>,
}

impl Detected {
    fn by(dialect: Dialect, sign: impl Into<String>) -> Self {
        let sign = Some(sign.into());
        Self { dialect, sign }
    }

    fn by_word(dialect: Dialect, word: &str) -> Self {
        Self::by(dialect, format!("`{word}` in its materials"))
    }

    fn without_sign(dialect: Dialect) -> Self {
        let sign = None;
        Self { dialect, sign }
    }
}

/// Something that a game folder can have.
enum FolderSign {
    /// A file or folder directly in it.
    Entry(&'static str),
    /// The name of the engine's base folder.
    OwnName,
    /// A file with an extension in a folder.
    FileIn {
        folder: &'static str,
        extension: &'static str,
    },
    /// A `.resources` file.
    Container,
    /// Anything in this folder.
    Filled(&'static str),
}

/// The first that a game has decides.
#[rustfmt::skip]
const FOLDER_SIGNS: &[(Dialect, FolderSign)] = &[
    (Dialect::DarkMod, FolderSign::Entry("darkmod.txt")),
    (Dialect::DarkMod, FolderSign::Entry("currentfm.txt")),
    (Dialect::DarkMod, FolderSign::OwnName),
    (Dialect::Quake4, FolderSign::OwnName),
    (Dialect::Quake4, FolderSign::FileIn { folder: "guides", extension: "guide" }),
    (Dialect::Quake4, FolderSign::FileIn { folder: "materials/types", extension: "mtt" }),
    (Dialect::Bfg, FolderSign::Container),
    (Dialect::Bfg, FolderSign::Entry("renderprogs")),
    (Dialect::Bfg, FolderSign::Filled("generated/images")),
];

impl FolderSign {
    /// The sign in words, if the game has it. `top` is the listing of the game folder.
    fn find(&self, dialect: Dialect, files: &dyn Files, top: &[Entry]) -> Option<String> {
        let mut top = top.iter().map(|entry| &entry.name);
        match *self {
            Self::Entry(name) => top
                .any(|found| found.eq_ignore_ascii_case(name))
                .then(|| name.to_owned()),
            Self::OwnName => {
                let name = dialect.rules().base_folder;
                let roots = files.roots();
                let mut names = roots.iter().filter_map(|root| root.file_name());
                let is_named = names.any(|found| found.eq_ignore_ascii_case(name));
                is_named.then(|| format!("a folder named {name}"))
            }
            Self::FileIn { folder, extension } => {
                holds(files, folder, extension).then(|| format!("{folder}/"))
            }
            Self::Container => top
                .any(|found| FileRole::Container.fits(found))
                .then(|| "a .resources file".to_owned()),
            Self::Filled(folder) => (!files.list(folder).is_empty()).then(|| format!("{folder}/")),
        }
    }
}

fn holds(files: &dyn Files, folder: &str, extension: &str) -> bool {
    let entries = files.list(folder);
    entries.iter().any(|it| has_extension(&it.name, extension))
}

fn by_folder(files: &dyn Files) -> Option<Detected> {
    let top = files.list("");
    FOLDER_SIGNS.iter().find_map(|&(dialect, ref sign)| {
        let found = sign.find(dialect, files, &top)?;
        Some(Detected::by(dialect, found))
    })
}

/// Ports of Quake 4 keep GLSL there too, so this gives way to the text.
fn by_shaders(files: &dyn Files) -> Option<Detected> {
    let has_pair = holds(files, "glprogs", "vs") && holds(files, "glprogs", "fs");
    has_pair.then(|| Detected::by(Dialect::DarkMod, "GLSL programs in glprogs/"))
}

/// The later engine that reads all of this one's words and more, and shares its folder signs.
fn descendant_of(dialect: Dialect) -> Option<Dialect> {
    (dialect == Dialect::Bfg).then_some(Dialect::RbDoom)
}

fn is_descendant(dialect: Dialect) -> bool {
    let mut ancestors = Dialect::ALL.iter();
    ancestors.any(|&ancestor| descendant_of(ancestor) == Some(dialect))
}

/// An engine, and then its descendant.
fn family(ancestor: Dialect) -> impl Iterator<Item = Dialect> {
    std::iter::successors(Some(ancestor), |&member| descendant_of(member))
}

/// The engine whose family's words are used most. Of equals, the first in [`Dialect::ALL`] wins.
fn by_words(tally: &Tally) -> Option<Detected> {
    let uses = |&ancestor: &Dialect| -> usize { family(ancestor).map(|it| tally.uses(it)).sum() };
    let ancestors = Dialect::ALL
        .iter()
        .copied()
        .filter(|&it| !is_descendant(it));
    let winner = ancestors.rev().max_by_key(uses)?;
    let word = family(winner).find_map(|member| tally.deciding_word(member))?;
    Some(Detected::by_word(winner, word))
}

fn detect(files: &dyn Files, index: &Index, by_folder: Option<Detected>) -> Detected {
    let own = LazyCell::new(|| text_signs::tally(index, |layer| layer == 0));
    let base = LazyCell::new(|| text_signs::tally(index, |layer| layer > 0));
    let found = by_folder
        .or_else(|| by_words(&own))
        .or_else(|| by_words(&base))
        .or_else(|| by_shaders(files))
        .unwrap_or(Detected::without_sign(Dialect::default()));
    let Some(descendant) = descendant_of(found.dialect) else {
        return found;
    };
    let own_word = own.deciding_word(descendant);
    match own_word.or_else(|| base.deciding_word(descendant)) {
        Some(word) => Detected::by_word(descendant, word),
        None => found,
    }
}

/// Opens a game in the dialect that is given, or else in the one that its signs point to.
pub(super) fn open(files: &dyn Files, given: Option<Dialect>) -> (Index, Detected) {
    files.search_as(given);
    if let Some(dialect) = given {
        return (Index::open(files, dialect), Detected::without_sign(dialect));
    }
    // The words are counted in an index, which is kept if the first guess was right.
    let by_folder = by_folder(files);
    let guess = by_folder.as_ref().map(|found| found.dialect);
    let mut index = Index::open(files, guess.unwrap_or_default());
    let detected = detect(files, &index, by_folder);
    let files_differ = files.search_as(Some(detected.dialect));
    if files_differ || detected.dialect != index.dialect {
        index = Index::open(files, detected.dialect);
    }
    (index, detected)
}
