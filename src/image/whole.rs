//! Tells whether a compressed image file is whole, without decoding it.

use super::decode::CUT_SHORT;

/// Every chunk must be there and match its checksum, up to the last.
pub(super) fn png(bytes: &[u8]) -> Result<(), String> {
    const SIGNATURE: usize = 8;
    const KIND: usize = 4;
    let mut rest = bytes.get(SIGNATURE..).ok_or(CUT_SHORT)?;
    loop {
        let (&length, after) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
        let (chunk, after) = after
            .split_at_checked(KIND + u32::from_be_bytes(length) as usize)
            .ok_or(CUT_SHORT)?;
        let (&checksum, after) = after.split_first_chunk().ok_or(CUT_SHORT)?;
        if chunk.starts_with(b"IEND") {
            return Ok(());
        }
        if chunk.starts_with(b"IDAT") && crc32fast::hash(chunk) != u32::from_be_bytes(checksum) {
            return Err("its pixels do not match their checksum".into());
        }
        rest = after;
    }
}

/// The end marker must follow the first scan. One before it belongs to a thumbnail.
pub(super) fn jpeg(bytes: &[u8]) -> Result<(), String> {
    const MARKER: u8 = 0xff;
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: u8 = 0xd9;
    let mut rest = bytes.get(2..).ok_or(CUT_SHORT)?;
    while let &[first, kind, high, low, ..] = rest {
        let skipped = match (first, kind) {
            (MARKER, START_OF_SCAN) => break,
            (MARKER, 0 | MARKER) => 1,
            (MARKER, _) => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => 1,
        };
        rest = rest.get(skipped..).ok_or(CUT_SHORT)?;
    }
    memchr::memmem::rfind(rest, &[MARKER, END_OF_IMAGE])
        .map(drop)
        .ok_or_else(|| CUT_SHORT.into())
}
