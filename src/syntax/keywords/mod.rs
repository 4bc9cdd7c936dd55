//! Every word of the language as a table row: its spellings, dialects, argument shapes, doc and example.
//!
//! The parser, lowering, did-you-mean, hover, completion and the reference page all read these rows.

mod key;
mod material;
mod role;
mod stage;
mod values;

use std::sync::LazyLock;

use hashbrown::HashTable;
pub(crate) use key::{ImageOption, Key, Shape, Transform};
pub use role::ArgumentRole;

use super::{Dialect, Dialects};

words! {
    /// A position in the text that has its own set of words.
    #[non_exhaustive]
    pub enum Level {
        Material = "material keyword",
        Stage = "stage keyword",
        /// A stage keyword that can also stand before a `fragmentMap` image.
        ImageOption = "image option",
        /// A word that stands only before a `fragmentMap` image.
        MapOption = "fragmentMap option",
        Blend = "blend mode",
        Factor = "blend factor",
        Sort = "sort name",
        Deform = "deform",
        TexGen = "texGen",
        AlphaFunc = "alphaFunc",
        Term = "term",
        ImageFunction = "image function",
    }
}

/// One row of the keyword table.
#[derive(Debug)]
#[non_exhaustive]
pub struct Keyword {
    /// Its spellings. The engine ignores case.
    pub names: &'static [&'static str],
    /// The engines that know it in this form.
    pub dialects: Dialects,
    /// What it does, in a sentence or two.
    pub doc: &'static str,
    /// Example arguments, to follow the name.
    pub arguments: &'static str,
    pub(crate) shapes: &'static [Shape],
    pub(crate) key: Key,
}

const fn row(
    names: &'static [&'static str],
    dialects: u8,
    key: Key,
    shapes: &'static [Shape],
    arguments: &'static str,
    doc: &'static str,
) -> Keyword {
    Keyword {
        names,
        dialects: Dialects(dialects),
        doc,
        arguments,
        shapes,
        key,
    }
}

/// A row that takes no arguments.
const fn word(
    names: &'static [&'static str],
    dialects: u8,
    key: Key,
    doc: &'static str,
) -> Keyword {
    row(names, dialects, key, &[], "", doc)
}

impl Keyword {
    /// Its main spelling.
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// The keyword as it might be written.
    pub fn example(&self) -> String {
        let space = if self.arguments.is_empty()
            || matches!(self.key, Key::ImageFunction(_) | Key::Function(_))
        {
            ""
        } else {
            " "
        };
        format!("{}{space}{}", self.name(), self.arguments)
    }

    /// Which spelling `word` is.
    pub(crate) fn spelling(&self, word: &[u8]) -> usize {
        self.names
            .iter()
            .position(|name| name.as_bytes().eq_ignore_ascii_case(word))
            .unwrap_or(0)
    }
}

impl Level {
    /// Its name after "a" or "an".
    pub(crate) fn with_article(self) -> String {
        format!(
            "{} {self}",
            if self.name().starts_with(['a', 'i']) {
                "an"
            } else {
                "a"
            }
        )
    }

    /// The rows that belong to this level itself, in all dialects.
    pub fn rows(self) -> &'static [Keyword] {
        match self {
            Self::Material => material::MATERIAL,
            Self::Stage => stage::STAGE,
            Self::ImageOption => stage::IMAGE_OPTIONS,
            Self::MapOption => stage::MAP_OPTIONS,
            Self::Blend => values::BLENDS,
            Self::Factor => values::FACTORS,
            Self::Sort => values::SORTS,
            Self::Deform => values::DEFORMS,
            Self::TexGen => values::TEXGENS,
            Self::AlphaFunc => values::ALPHA_FUNCS,
            Self::Term => values::TERMS,
            Self::ImageFunction => values::IMAGE_FUNCTIONS,
        }
    }

    /// The rows that can stand at this level, in all dialects.
    fn reachable(self) -> impl Iterator<Item = &'static Keyword> {
        let shared = if matches!(self, Self::Stage | Self::MapOption) {
            Self::ImageOption.rows()
        } else {
            &[]
        };
        self.rows().iter().chain(shared)
    }

    /// The rows that can stand at this level in one dialect.
    pub fn keywords(self, dialect: Dialect) -> impl Iterator<Item = &'static Keyword> {
        self.reachable()
            .filter(move |row| row.dialects.contains(dialect))
    }

    /// The row that `word` selects here.
    #[inline]
    pub fn find(self, word: &[u8], dialect: Dialect) -> Option<&'static Keyword> {
        let fits = |entry: &Spelling| entry.row.dialects.contains(dialect) && entry.is(word);
        INDEX[self as usize]
            .find(hash(word), fits)
            .map(|entry| entry.row)
    }

    /// The dialects that know `word` here.
    pub(crate) fn dialects_with(self, word: &[u8]) -> Dialects {
        let rows = INDEX[self as usize]
            .iter_hash(hash(word))
            .filter(|entry| entry.is(word));
        Dialects(rows.fold(0, |set, entry| set | entry.row.dialects.0))
    }

    /// The word that `word` most likely misspells.
    pub fn suggest(self, word: &[u8], dialect: Dialect) -> Option<&'static str> {
        let names = self
            .keywords(dialect)
            .flat_map(|row| row.names.iter().copied());
        crate::diagnostic::closest(&String::from_utf8_lossy(word), names)
    }
}

struct Spelling {
    name: &'static [u8],
    row: &'static Keyword,
}

impl Spelling {
    #[inline]
    fn is(&self, word: &[u8]) -> bool {
        self.name == word || self.name.eq_ignore_ascii_case(word)
    }
}

/// Hashes a word's length and three of its letters, ignoring case.
#[inline]
fn hash(word: &[u8]) -> u64 {
    let letter = |index: usize| word.get(index).map_or(0, |&byte| u64::from(byte | 0x20));
    let mixed = (word.len() as u64) << 24
        | letter(0) << 16
        | letter(word.len() / 2) << 8
        | letter(word.len().wrapping_sub(1));
    let spread = mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    spread ^ spread >> 32
}

static INDEX: LazyLock<Vec<HashTable<Spelling>>> = LazyLock::new(|| {
    let index = |level: &Level| {
        let mut table = HashTable::with_capacity(level.rows().len() * 4);
        for row in level.reachable() {
            for name in row.names.iter().map(|name| name.as_bytes()) {
                table.insert_unique(hash(name), Spelling { name, row }, |entry| hash(entry.name));
            }
        }
        table
    };
    Level::ALL.iter().map(index).collect()
});
