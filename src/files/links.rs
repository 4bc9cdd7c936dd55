//! Which symbolic links are followed. Modders link archives and art folders into a game, and the
//! engine follows them. A mod from elsewhere can bring links too, and those must not show the
//! user's other files.

use std::fs::FileType;
use std::io;
use std::path::Path;

use crate::diagnostic::quote;
use crate::dialect::FileKind;

fn is_game_file(path: &Path) -> bool {
    FileKind::of(path).is_some()
}

/// Whether a link leads to or above a folder on the way to it, so that a walk would go round in
/// circles.
pub(crate) fn leads_back(link: &Path) -> bool {
    let Ok(target) = link.canonicalize() else {
        return true;
    };
    link.ancestors()
        .skip(1)
        .filter_map(|passed| passed.canonicalize().ok())
        .any(|passed| passed.starts_with(&target))
}

/// Refuses a file that is none of a game's, if links lead to it outside the canonical `root` or in
/// its repository. `own_type` is that of the path itself, which may be a link.
pub(super) fn admit(root: &Path, file: &Path, own_type: FileType) -> io::Result<()> {
    let real = if own_type.is_symlink() {
        dunce::canonicalize(file)?
    } else if is_game_file(file) {
        return Ok(());
    } else {
        // A folder on the way to it may be a link.
        super::real_path(file)
    };
    let below_root = real.strip_prefix(root);
    if is_game_file(&real) || below_root.is_ok_and(|below| !below.starts_with(".git")) {
        return Ok(());
    }
    let target = quote(real.as_os_str().as_encoded_bytes());
    let reason = format!(
        "a link leads out of the game to {target}, which does not have the extension of a game file"
    );
    Err(io::Error::new(io::ErrorKind::PermissionDenied, reason))
}
