//! Relates paths on disk to the games that they lie in.

use std::path::{Component, Path, PathBuf};

use idmtr::files::{self, real_path};

pub fn has_extension(path: impl AsRef<Path>, known: &[&str]) -> bool {
    let Some(extension) = path.as_ref().extension() else {
        return false;
    };
    known
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// What follows the first folder on the way up from `path` that is `real_root`, if that is plain.
fn path_below(real_root: &Path, path: &Path) -> Option<String> {
    let top = path
        .ancestors()
        .find(|folder| real_path(folder) == real_root)?;
    let below = path.strip_prefix(top).ok()?;
    if !below
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
    {
        return None;
    }
    Some(below.to_str()?.replace('\\', "/"))
}

/// The game path of something on disk, if it lies in the game folder. Links on the way count as the
/// folders that they stand for, as they do for the game.
pub fn game_path(root: &Path, path: &Path) -> Option<String> {
    let root = real_path(root);
    let path = std::path::absolute(path).ok()?;
    if let Some(below) = path_below(&root, &path) {
        return Some(below);
    }
    let resolved = if path.is_dir() {
        real_path(&path)
    } else {
        // A file that an editor has not saved yet does not exist, but its folder does.
        real_path(path.parent()?).join(path.file_name()?)
    };
    path_below(&root, &resolved)
}

/// The game folder or archive that a path belongs to.
pub fn root_of(path: &Path) -> PathBuf {
    if files::is_archive(path) {
        return path.to_owned();
    }
    if let Some(game) = files::find_game_folder(path) {
        return game;
    }
    if path.is_dir() {
        return path.to_owned();
    }
    folder_of(path).to_owned()
}

/// The folder that a path is in, which for a bare name is the current one.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if folder != Path::new("") => folder,
        _ => Path::new("."),
    }
}
