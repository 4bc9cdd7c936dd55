//! Saves screenshots, scenes and backups under names that are still free.
//!
//! Invariant: no file is written over, and none is left half written.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use idmtr::files::TEMPORARY_PREFIX;

use crate::entry::leaf;

/// The last part of a material's name, with only the characters that every file system takes.
pub fn file_stem(material: &str) -> String {
    const LONGEST: usize = 80;
    leaf(material)
        .chars()
        .filter(|&c| c.is_ascii_alphanumeric() || c == '_')
        .take(LONGEST)
        .collect()
}

/// Writes a file in the current folder that is named after a material.
pub fn under_new_name(material: &str, extension: &str, bytes: &[u8]) -> anyhow::Result<PathBuf> {
    numbered(Path::new("."), &file_stem(material), extension, bytes)
}

/// Writes another version of a file beside it, where no engine reads it.
pub fn backup_of(file: &Path, bytes: &[u8]) -> anyhow::Result<PathBuf> {
    let file = std::path::absolute(file)?;
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    numbered(file.parent().unwrap_or(&file), &name, "bak", bytes)
}

/// Writes a file with the first number that is free.
fn numbered(folder: &Path, stem: &str, extension: &str, bytes: &[u8]) -> anyhow::Result<PathBuf> {
    let folder = std::path::absolute(folder)?;
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(&folder, |path| File::create_new(path))
        .with_context(|| format!("cannot write in {}", folder.display()))?;
    file.write_all(bytes)?;
    for number in 1..u32::MAX {
        let path = folder.join(format!("{stem}-{number:03}.{extension}"));
        match file.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => file = failure.file,
            Err(failure) => return Err(failure.error.into()),
        }
    }
    anyhow::bail!("no free name was found")
}
