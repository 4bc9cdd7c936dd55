//! Tells whether a compressed image file is whole, without decoding it.

use super::FileError::{self, CutShort, WrongChecksum};

/// Every chunk must be there and match its checksum, up to the last.
pub(super) fn png(bytes: &[u8]) -> Result<(), FileError> {
    const SIGNATURE_BYTES: usize = 8;
    const KIND_BYTES: usize = 4;
    let mut rest = bytes.get(SIGNATURE_BYTES..).ok_or(CutShort)?;
    loop {
        let (&length, after) = rest.split_first_chunk().ok_or(CutShort)?;
        let length = KIND_BYTES.saturating_add(u32::from_be_bytes(length) as usize);
        let (chunk, after) = after.split_at_checked(length).ok_or(CutShort)?;
        let (&checksum, after) = after.split_first_chunk().ok_or(CutShort)?;
        if chunk.starts_with(b"IEND") {
            return Ok(());
        }
        if chunk.starts_with(b"IDAT") && crc32fast::hash(chunk) != u32::from_be_bytes(checksum) {
            return Err(WrongChecksum);
        }
        rest = after;
    }
}

/// The end marker must follow the first scan. One before it belongs to a thumbnail.
pub(super) fn jpeg(bytes: &[u8]) -> Result<(), FileError> {
    const MARKER: u8 = 0xff;
    const MARKER_BYTES: usize = 2;
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: u8 = 0xd9;
    let mut rest = bytes.get(MARKER_BYTES..).ok_or(CutShort)?;
    while let &[first, kind, high, low, ..] = rest {
        let skipped = match (first, kind) {
            (MARKER, START_OF_SCAN) => break,
            (MARKER, 0 | MARKER) => 1,
            (MARKER, _) => MARKER_BYTES + usize::from(u16::from_be_bytes([high, low])),
            _ => 1,
        };
        rest = rest.get(skipped..).ok_or(CutShort)?;
    }
    match memchr::memmem::rfind(rest, &[MARKER, END_OF_IMAGE]) {
        Some(_) => Ok(()),
        None => Err(CutShort),
    }
}
