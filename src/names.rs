//! Names are bytes to the engine and text to idmtr.
//!
//! Invariant: different bytes give different text. A byte that is not UTF-8 becomes a character of
//! its own, from Unicode's last private-use block.

use std::borrow::Cow;

/// The character for byte 0, were it to need one. Only bytes from 0x80 on ever do.
const FIRST_STAND_IN: u32 = 0x10_fe00;

fn stand_in(byte: u8) -> char {
    char::from_u32(FIRST_STAND_IN + u32::from(byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// The byte that a character stands in for, if it does.
pub(crate) fn byte_of(character: char) -> Option<u8> {
    let offset = u32::from(character).checked_sub(FIRST_STAND_IN)?;
    u8::try_from(offset).ok().filter(|byte| !byte.is_ascii())
}

/// The text for a name's bytes.
pub(crate) fn from_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(stand_in));
    }
    text.into()
}

/// The bytes that [`from_bytes`] made a name of.
pub(crate) fn to_bytes(name: &str) -> Cow<'_, [u8]> {
    if name.is_ascii() {
        return name.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(name.len());
    for character in name.chars() {
        match byte_of(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes.into()
}

/// Whether a name starts with `prefix`, ignoring ASCII case as the engine does.
pub(crate) fn has_prefix(name: impl AsRef<[u8]>, prefix: &str) -> bool {
    let start = name.as_ref().get(..prefix.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// A name as it is printed, with U+FFFD for what is not UTF-8.
pub(crate) fn lossy(name: &str) -> String {
    String::from_utf8_lossy(&to_bytes(name)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_are_not_utf8_survive() {
        let latin1 = b"caf\xe9";
        assert_eq!(*to_bytes(&from_bytes(latin1)), *latin1);
        assert_ne!(from_bytes(latin1), from_bytes(b"caf\xe8"));
        assert_eq!(lossy(&from_bytes(latin1)), "caf\u{fffd}");
    }
}
