//! Finds the name that a word most likely misspells.

use std::cmp::Ordering;

/// Names on each side of a word that a [`Dictionary`] looks at, in each of its two orders.
const NEIGHBOURS: usize = 256;
/// Candidates that are glanced at. With [`MOST_MEASURED`], this keeps a file with very many
/// mistakes among very many names from taking quadratic time.
const MOST_GLANCED: usize = 16384;
/// Candidates whose edit distance is computed: the likeliest of those that were glanced at.
const MOST_MEASURED: usize = 64;
/// A shorter word is one edit away from too many others.
const SHORTEST_WORD: usize = 3;
/// A word may have one edit for every so many bytes, but always one.
const BYTES_PER_EDIT: usize = 4;
const MOST_EDITS: usize = 3;

/// The bytes that occur in a name, ignoring case. Some bytes share a bit.
fn letters(name: &str) -> u64 {
    let bit = |byte: u8| 1 << (byte.to_ascii_lowercase() % 64);
    name.bytes().fold(0, |set, byte| set | bit(byte))
}

/// The bytes that are left between the start and the end that two names share: few, for a slip of
/// the hand.
fn differing_bytes(one: &str, other: &str) -> usize {
    let is_same = |(a, b): &(u8, u8)| a.eq_ignore_ascii_case(b);
    let forwards = one.bytes().zip(other.bytes());
    let backwards = one.bytes().rev().zip(other.bytes().rev());
    let shared = forwards.take_while(is_same).count() + backwards.take_while(is_same).count();
    one.len().max(other.len()).saturating_sub(shared)
}

/// The candidate that `word` most likely misspells, ignoring case.
pub(crate) fn closest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if word.len() < SHORTEST_WORD {
        return None;
    }
    let word = word.to_ascii_lowercase();
    let edits = (word.len() / BYTES_PER_EDIT).clamp(1, MOST_EDITS);
    let own_letters = letters(&word);
    // An edit brings in at most one letter, and takes out at most one.
    let may_be_near = |name: &&str| {
        name.len().abs_diff(word.len()) <= edits
            && (letters(name) ^ own_letters).count_ones() as usize <= 2 * edits
    };
    let mut near: Vec<_> = candidates
        .into_iter()
        .take(MOST_GLANCED)
        .filter(may_be_near)
        .map(|name| (differing_bytes(&word, name), name))
        .collect();
    if near.len() > MOST_MEASURED {
        near.select_nth_unstable(MOST_MEASURED);
        near.truncate(MOST_MEASURED);
    }
    let distance_to = |name: &str| strsim::osa_distance(&word, &name.to_ascii_lowercase());
    near.into_iter()
        .map(|(_, name)| (distance_to(name), name))
        .filter(|(distance, _)| (1..=edits).contains(distance))
        .min()
        .map(|(_, name)| name)
}

/// The names of a game, which may be very many. A search looks only at those that start or end most
/// like its word, so it costs the same among any number.
#[derive(Debug, Default)]
pub(crate) struct Dictionary {
    /// In lower case, and sorted.
    names: Vec<String>,
    /// Indices of the names, sorted as they read backwards.
    by_ending: Vec<usize>,
}

fn compare_endings(one: &str, other: &str) -> Ordering {
    one.bytes().rev().cmp(other.bytes().rev())
}

/// The [`NEIGHBOURS`] on each side of a place in a list. Near an end, the other side gives more.
fn around<T>(list: &[T], place: usize) -> &[T] {
    let end = (place.max(NEIGHBOURS) + NEIGHBOURS).min(list.len());
    &list[end.saturating_sub(2 * NEIGHBOURS)..end]
}

impl Dictionary {
    /// Takes names in lower case.
    pub fn new(mut names: Vec<String>) -> Self {
        names.sort_unstable();
        let mut by_ending = Vec::from_iter(0..names.len());
        by_ending.sort_unstable_by(|&one, &other| compare_endings(&names[one], &names[other]));
        Self { names, by_ending }
    }

    fn ending_alike(&self, word: &str) -> impl Iterator<Item = &str> + use<'_> {
        let is_before = |&index: &usize| compare_endings(&self.names[index], word).is_lt();
        let near = around(&self.by_ending, self.by_ending.partition_point(is_before));
        near.iter().map(|&index| self.names[index].as_str())
    }

    /// The name that a word most likely misspells, ignoring case.
    pub fn closest(&self, word: &str) -> Option<&str> {
        let word = word.to_ascii_lowercase();
        let starting_alike = around(&self.names, self.names.partition_point(|name| *name < word));
        let found = [
            closest(&word, starting_alike.iter().map(String::as_str)),
            closest(&word, self.ending_alike(&word)),
        ];
        closest(&word, found.into_iter().flatten())
    }

    /// A name that ends in some text in lower case. Among a few it is the first in the alphabet.
    pub fn ending_in(&self, ending: &str) -> Option<&str> {
        self.ending_alike(ending)
            .filter(|name| name.ends_with(ending))
            .min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_word_may_have_more_slips() {
        let names = ["map", "twoSided"];
        assert_eq!(closest("mpa", names), Some("map"));
        assert_eq!(closest("TOWSIDE", names), None);
        assert_eq!(closest("TOWSIDET", names), Some("twoSided"));
        assert_eq!(closest("ma", names), None);
    }

    #[test]
    fn a_slip_at_either_end_is_found_among_very_many_names() {
        let names = (0..50_000).map(|number| format!("textures/{number}/wall"));
        let names = Dictionary::new(names.collect());
        for word in [
            "extures/31415/wall",
            "textures/31415/WAL",
            "textures/31415x/wall",
        ] {
            assert_eq!(names.closest(word), Some("textures/31415/wall"), "{word}");
        }
        assert_eq!(names.ending_in("/777/wall"), Some("textures/777/wall"));
        assert_eq!(names.ending_in("/floor"), None);
    }

    #[test]
    fn a_word_is_no_misspelling_of_itself() {
        assert_eq!(closest("MAP", ["map"]), None);
    }
}
