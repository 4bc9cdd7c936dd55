//! Puts numbers, and text from a game's files, into messages.

use std::borrow::Cow;

/// Names that a list shows before it says how many more there are.
const LISTED_NAMES: usize = 8;
/// Bytes of a user's text that a message shows.
const QUOTED_BYTES: usize = 120;

/// `3 images`, `1 table`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = match number {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{number} {noun}{plural}")
}

/// `a`, `a or b`, `a, b or c`.
pub fn alternatives(choices: impl IntoIterator<Item = String>) -> String {
    let mut choices = Vec::from_iter(choices);
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() {
        last
    } else {
        format!("{} or {last}", choices.join(", "))
    }
}

/// `512 bytes`, `3.4 kB`, `12.0 MB`.
pub fn byte_size(bytes: u64) -> String {
    match bytes {
        0..1000 => count(bytes as usize, "byte"),
        1000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

/// A user's text for use in a message: lossy UTF-8, shortened if it is very long.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    let shown = String::from_utf8_lossy(&text[..text.len().min(QUOTED_BYTES)]);
    let more = if text.len() > QUOTED_BYTES { "…" } else { "" };
    format!("`{shown}{more}`")
}

/// Names for use in a message: the first few, and how many more there are.
pub(crate) fn quote_some(names: impl ExactSizeIterator<Item = impl AsRef<[u8]>>) -> String {
    let more = names.len().saturating_sub(LISTED_NAMES);
    let shown: Vec<_> = names.take(LISTED_NAMES).map(quote).collect();
    let shown = shown.join(", ");
    if more == 0 {
        shown
    } else {
        format!("{shown} and {more} more")
    }
}

fn is_unprintable(character: char) -> bool {
    let is_control = character.is_control() && character != '\t';
    let turns_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    is_control || turns_direction || crate::names::byte_of(character).is_some()
}

/// Replaces control characters, so that a name from a game cannot drive the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(is_unprintable) {
        text.replace(is_unprintable, "\u{fffd}").into()
    } else {
        text.into()
    }
}
