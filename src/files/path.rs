//! Game paths as text. A key is a path in the form in which paths are compared.

use std::collections::BTreeMap;
use std::ops::Bound;

/// A path as the engine takes it: `/` for `\`, less one leading separator. `None` if the engine
/// refuses it, as `idFileSystemLocal::OpenFileReadFlags` does any with `..` or `::`.
pub(crate) fn clean(path: &str) -> Option<String> {
    let path = path.strip_prefix(['/', '\\']).unwrap_or(path);
    if path.contains("..") || path.contains("::") {
        return None;
    }
    Some(path.replace('\\', "/"))
}

/// A path's key: [`clean`], and in lower case.
pub(crate) fn key(path: &str) -> Option<String> {
    let mut key = clean(path)?;
    key.make_ascii_lowercase();
    Some(key)
}

/// The path of a name in a folder. The root is `""`.
pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

/// Whether `path` is `prefix` or lies below it. Both are keys.
pub(crate) fn is_within(path: &str, prefix: &str) -> bool {
    prefix.is_empty()
        || path
            .strip_prefix(prefix)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The entries of a map by key that are `prefix` or lie below it.
pub(crate) fn entries_within<'a, T>(
    map: &'a BTreeMap<String, T>,
    prefix: &'a str,
) -> impl Iterator<Item = (&'a String, &'a T)> {
    map.range::<str, _>((Bound::Included(prefix), Bound::Unbounded))
        .take_while(move |(key, _)| key.starts_with(prefix))
        .filter(move |(key, _)| is_within(key, prefix))
}

/// The components of a path that count on disk.
pub(crate) fn components(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !matches!(*part, "" | "."))
}

/// A path's last component, up to its first dot.
pub(crate) fn base_name(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.split('.').next().unwrap_or_default()
}

/// The text after the last dot of a path's last component.
pub(crate) fn extension(path: &str) -> Option<&str> {
    let (_, extension) = path.rsplit_once('.')?;
    (!extension.contains('/')).then_some(extension)
}

/// A path without its [`extension`].
pub(crate) fn stem(path: &str) -> &str {
    match extension(path) {
        Some(extension) => &path[..path.len() - extension.len() - 1],
        None => path,
    }
}

pub(crate) fn has_extension(path: &str, wanted: &str) -> bool {
    extension(path).is_some_and(|found| found.eq_ignore_ascii_case(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_holds_no_sibling_whose_name_starts_like_its_own() {
        let keys = ["a", "a-b/c", "a.tga", "a/b", "a/c/d", "ab"];
        let map = BTreeMap::from(keys.map(|key| (key.to_owned(), ())));
        let within = |prefix| entries_within(&map, prefix).map(|(key, _)| key);
        assert!(within("a").eq(["a", "a/b", "a/c/d"]));
        assert!(within("").eq(keys));
    }
}
