//! Reads files within the limits, and words the failures.

use std::hash::BuildHasher;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::Files;
use crate::diagnostic::{Code, Diagnostic, Origin, Source, quote};
use crate::limits;

/// Whether there is a file at a path, be it one that cannot be read.
pub(crate) fn exists(files: &dyn Files, path: &str) -> bool {
    !matches!(files.read_start(path, 0), Ok(None))
}

/// Reads a text file, refusing one past [`limits::TEXT_BYTES`].
pub(crate) fn read_source(
    files: &dyn Files,
    path: &str,
) -> Result<Option<Arc<Source>>, Box<Diagnostic>> {
    read_source_up_to(files, path, limits::TEXT_BYTES)
}

/// Reads a text file, refusing one of more than `limit` bytes.
pub(crate) fn read_source_up_to(
    files: &dyn Files,
    path: &str,
    limit: u64,
) -> Result<Option<Arc<Source>>, Box<Diagnostic>> {
    match files.read_start(path, limit + 1) {
        Ok(Some(file)) if file.bytes.len() as u64 > limit => {
            Err(unreadable(path, &too_large(limit)))
        }
        Ok(file) => Ok(file.map(|file| Source::new(file.origin, file.bytes))),
        Err(error) => Err(unreadable(path, &error)),
    }
}

/// Reads a file on disk that the user named, refusing one of more than `limit` bytes.
pub fn read_file(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(too_large(limit));
    }
    // A pipe or a device has no length to go by.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(too_large(limit));
    }
    Ok(bytes)
}

/// Reads up to `length` bytes of a stream that claims to hold `size`.
pub(super) fn read_limited(reader: impl Read, size: u64, length: u64) -> io::Result<Vec<u8>> {
    let wanted = size.min(length);
    if wanted > limits::FILE_BYTES {
        return Err(too_large(limits::FILE_BYTES));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(wanted as usize)?;
    reader.take(wanted).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn unreadable(path: &str, error: &io::Error) -> Box<Diagnostic> {
    let code = if error.kind() == io::ErrorKind::FileTooLarge {
        Code::OverLimit
    } else {
        Code::UnreadableFile
    };
    let message = format!("cannot read {}: {error}", quote(path));
    Box::new(Diagnostic::new(code, message).at(Origin::named(path).place()))
}

pub(crate) fn too_large(limit: u64) -> io::Error {
    let message = format!("it is larger than the limit of {} MiB", limit >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}

/// Whether text was saved as UTF-16, with or without a byte order mark.
pub(crate) fn is_utf16(text: &[u8]) -> bool {
    let has_mark = matches!(text, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let starts_wide = matches!(
        text,
        [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..]
    );
    has_mark || starts_wide
}

/// A hash of some bytes that is the same throughout one run.
pub(crate) fn fingerprint(bytes: &[u8]) -> u64 {
    static STATE: LazyLock<foldhash::quality::RandomState> = LazyLock::new(Default::default);
    STATE.hash_one(bytes)
}
