//! Finds the name that a word most likely misspells.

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
    fn a_word_is_no_misspelling_of_itself() {
        assert_eq!(closest("MAP", ["map"]), None);
    }
}
