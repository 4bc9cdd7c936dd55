//! Finds the Doom 3 words that do what another dialect's keyword does, by the rows' keys.

use super::TARGET;
use crate::material::{Flags, Sort};
use crate::syntax::keywords::{Key, Keyword, Level};

/// A key with its bundles taken apart.
pub(super) fn effects(key: Key) -> Vec<Key> {
    match key {
        Key::Bundle(keys) => keys.iter().flat_map(|&key| effects(key)).collect(),
        _ => vec![key],
    }
}

/// Whether a key says all that its row does. These others are shared by rows that differ.
fn is_telling(key: Key) -> bool {
    !matches!(
        key,
        Key::Inert | Key::Unshown | Key::Chosen | Key::SurfaceType
    )
}

/// Doom 3's row at a level that has the same effect as `row`, and the same arguments.
pub(super) fn twin(row: &Keyword, level: Level) -> Option<&'static Keyword> {
    let is_twin = |other: &&Keyword| other.key == row.key && other.shapes == row.shapes;
    level
        .keywords(TARGET)
        .find(is_twin)
        .filter(|_| is_telling(row.key))
}

/// The statement that sets a sort.
pub(super) fn sort_statement(sort: Sort) -> String {
    let mut names = Level::Sort.keywords(TARGET);
    match names.find(|row| row.key == Key::SortAs(sort)) {
        Some(row) => format!("sort {}", row.name()),
        // A minus sign would be a token of its own.
        None if sort.0 < 0.0 => format!("sort \"{}\"", sort.0),
        None => format!("sort {}", sort.0),
    }
}

/// Statements that do as much of a key as Doom 3 can.
pub(super) struct Spelled {
    pub statements: Vec<String>,
    /// Whether they do all of it.
    pub is_whole: bool,
}

/// Spells a key out in words that take no argument of its own.
pub(super) fn spell(key: Key, level: Level) -> Spelled {
    let wanted = effects(key);
    // A word may also imply `noShadows`, which `forceShadows` undoes in the end.
    let is_allowed = |key: &Key| wanted.contains(key) || *key == Key::Flags(Flags::NO_SHADOWS);
    let mut candidates: Vec<(String, Vec<Key>)> = Vec::new();
    for row in level.keywords(TARGET).filter(|row| row.shapes.is_empty()) {
        candidates.push((row.name().to_owned(), effects(row.key)));
    }
    for row in Level::TexGen
        .keywords(TARGET)
        .filter(|row| row.shapes.is_empty())
    {
        candidates.push((format!("texGen {}", row.name()), vec![row.key]));
    }
    candidates.retain(|(_, keys)| keys.iter().all(|key| is_telling(*key) && is_allowed(key)));

    let mut statements = Vec::new();
    let mut missing = wanted.clone();
    loop {
        let gain = |keys: &[Key]| keys.iter().filter(|key| missing.contains(key)).count();
        // Of two that gain as much, the one that does less besides.
        let rank = |keys: &[Key]| (gain(keys), std::cmp::Reverse(keys.len()));
        let best = candidates.iter().max_by_key(|(_, keys)| rank(keys));
        let Some((statement, keys)) = best.filter(|(_, keys)| gain(keys) > 0) else {
            break;
        };
        statements.push(statement.clone());
        missing.retain(|key| !keys.contains(key));
    }
    Spelled {
        statements,
        is_whole: missing.is_empty(),
    }
}
