//! What a changed path on disk means for a game.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::dialect::{DeclarationFolder, FileKind};

/// Whether a path that changed is, or may hold, something that a game with these roots reads.
pub(in crate::library) fn may_concern_game(roots: &[impl AsRef<Path>], path: &Path) -> bool {
    roots.iter().any(|root| may_concern(root.as_ref(), path))
}

fn may_concern(root: &Path, path: &Path) -> bool {
    let Ok(below) = path.strip_prefix(root) else {
        return root.starts_with(path);
    };
    let Some(top) = below.iter().next() else {
        return true;
    };
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    if below.iter().any(is_hidden) {
        return false;
    }
    // What these folders hold can have any name, and a misnamed file of declarations is reported.
    let of_declarations = DeclarationFolder::ALL.iter().map(|folder| folder.name);
    let mut any_name = of_declarations.chain([
        "glprogs",
        "guis",
        "video",
        "fonts",
        "strings",
        "megatextures",
    ]);
    let may_have_been_folder = || path.extension().is_none() && !path.exists();
    FileKind::of(path).is_some()
        || any_name.any(|name| top.eq_ignore_ascii_case(name))
        || path.is_dir()
        || may_have_been_folder()
}

/// Whether another program keeps a file from being read, as many do on Windows while they save.
pub(super) fn is_locked(path: &Path) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows)
        && std::fs::File::open(path)
            .is_err_and(|error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION))
}

/// Windows may report a file or folder by its short name, such as `MATERI~1`. The folder above then
/// stands for it.
pub(super) fn above_short_names(root: &Path, path: &Path) -> PathBuf {
    let is_long = |name: &&OsStr| {
        let mut pairs = name.as_encoded_bytes().windows(2);
        !pairs.any(|pair| matches!(pair, [b'~', b'0'..=b'9']))
    };
    let below = path.iter().skip(root.iter().count());
    root.iter().chain(below.take_while(is_long)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_name_below_the_root_stands_for_its_folder() {
        let root = Path::new("/GAMES~1/mod");
        let above = |path: &str| above_short_names(root, &root.join(path));
        assert_eq!(above("materials/LONGNA~1.MTR"), root.join("materials"));
        assert_eq!(above("MATERI~2/a.mtr"), root);
        assert_eq!(above("materials/a.mtr~"), root.join("materials/a.mtr~"));
    }
}
