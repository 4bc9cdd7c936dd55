//! Every word of the language as a table row: its spellings, dialects, argument shapes, doc and
//! example.
//!
//! The parser, lowering, did-you-mean, hover, completion and the reference page all read these
//! rows.

mod key;
mod material;
mod role;
mod stage;
mod values;

use std::sync::LazyLock;

use hashbrown::HashTable;
pub(crate) use key::{ImageOption, Key, ParallaxSetting, Shape, Sides, Transform};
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
        let is_call = matches!(self.key, Key::ImageFunction(_) | Key::Function(_));
        if is_call || self.arguments.is_empty() {
            format!("{}{}", self.name(), self.arguments)
        } else {
            format!("{} {}", self.name(), self.arguments)
        }
    }

    /// Whether it is a blend factor that may come first.
    pub fn is_source_factor(&self, dialect: Dialect) -> bool {
        matches!(self.key, Key::Factor(_, sides) if sides.source.contains(dialect))
    }

    /// Whether it is a blend factor that may come second.
    pub fn is_destination_factor(&self, dialect: Dialect) -> bool {
        matches!(self.key, Key::Factor(_, sides) if sides.destination.contains(dialect))
    }

    /// The hint for a mistake in its arguments.
    pub(crate) fn example_hint(&self) -> String {
        format!("write it like `{}`", self.example())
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
        if self.name().starts_with(['a', 'i']) {
            format!("an {self}")
        } else {
            format!("a {self}")
        }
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

/// One name of a row.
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
    /// The bit in which a letter's two cases differ.
    const CASE_BIT: u8 = 0x20;
    /// 2^64 over the golden ratio, which spreads a few bits over all.
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let letter = |at: usize| word.get(at).map_or(0, |&byte| u64::from(byte | CASE_BIT));
    let first = letter(0);
    let middle = letter(word.len() / 2);
    let last = letter(word.len().wrapping_sub(1));
    let packed = ((word.len() as u64) << 24) | (first << 16) | (middle << 8) | last;
    let spread = packed.wrapping_mul(GOLDEN_RATIO);
    spread ^ (spread >> 32)
}

/// The spellings of each level, in the order of [`Level::ALL`].
static INDEX: LazyLock<Vec<HashTable<Spelling>>> =
    LazyLock::new(|| Level::ALL.iter().copied().map(spellings).collect());

fn spellings(level: Level) -> HashTable<Spelling> {
    // A sparse table keeps the probes short.
    let mut table = HashTable::with_capacity(level.rows().len() * 4);
    for row in level.reachable() {
        for name in row.names.iter().map(|name| name.as_bytes()) {
            table.insert_unique(hash(name), Spelling { name, row }, |entry| hash(entry.name));
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_selects_its_own_row_in_any_case() {
        for &level in Level::ALL {
            for &dialect in Dialect::ALL {
                for row in level.keywords(dialect) {
                    for name in row.names {
                        let found = level.find(name.to_uppercase().as_bytes(), dialect);
                        let is_own = found.is_some_and(|found| std::ptr::eq(found, row));
                        assert!(is_own, "{level} `{name}` in {dialect}");
                    }
                }
            }
        }
    }
}
