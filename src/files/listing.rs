//! Makes listings of folders, and walks them.

use super::{Entry, Files, join};

/// The paths of the files in a folder and up to `depth` levels below it, less hidden folders such
/// as `.git`.
pub(crate) fn walk(files: &(impl Files + ?Sized), folder: &str, depth: usize) -> Vec<String> {
    let mut found = Vec::new();
    for entry in files.list(folder) {
        let path = join(folder, &entry.name);
        if !entry.is_folder {
            found.push(path);
        } else if depth > 0 && !entry.name.starts_with('.') {
            found.extend(walk(files, &path, depth - 1));
        }
    }
    found
}

/// Each name once, in the spelling that comes first, sorted by lower-cased name.
pub(super) fn merge(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by_cached_key(|entry| (entry.name.to_ascii_lowercase(), entry.is_folder));
    entries.dedup_by(|a, b| a.is_folder == b.is_folder && a.name.eq_ignore_ascii_case(&b.name));
    entries
}

/// A path in a flat list of files.
pub(super) struct Listed<'a> {
    pub key: &'a str,
    /// The same in the case that it is stored in.
    pub stored: &'a str,
}

impl<'a> Listed<'a> {
    /// A path that is stored in lower case.
    pub fn key(key: &'a str) -> Self {
        Self { key, stored: key }
    }
}

/// The entries directly in the folder with a key, from paths that are sorted by theirs.
pub(super) fn entries_below<'a>(
    folder: &str,
    paths: impl Iterator<Item = Listed<'a>>,
) -> Vec<Entry> {
    let prefix = join(folder, "");
    let below = paths
        .skip_while(|path| path.key < prefix.as_str())
        .take_while(|path| path.key.starts_with(&prefix));
    let mut entries: Vec<Entry> = Vec::new();
    for path in below {
        let rest = &path.stored[prefix.len()..];
        let name = rest.split_once('/').map_or(rest, |(name, _)| name);
        if entries.last().is_none_or(|last| last.name != name) {
            entries.push(Entry {
                name: name.to_owned(),
                is_folder: name.len() < rest.len(),
            });
        }
    }
    entries
}
