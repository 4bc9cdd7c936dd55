//! Finds games on disk: the one that a path belongs to, the one in an installation, and the base of a mod.

use std::path::{Path, PathBuf};

use super::is_archive;
use crate::dialect::{DeclarationFolder, Dialect, FileRole};
use crate::limits;

/// With the folders of declarations, these show that the folder above them is a game's.
const TYPICAL_FOLDERS: [&str; 3] = ["glprogs", "textures", "models"];

/// A path in the form that the system reports changes in. Some drives cannot resolve links, and there it is only
/// made absolute.
pub fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path)
        .or_else(|_| std::path::absolute(path))
        .unwrap_or_else(|_| path.to_owned())
}

pub(super) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name()
        .is_some_and(|found| found.eq_ignore_ascii_case(name))
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

fn is_inner_folder(path: &Path) -> bool {
    let of_declarations = DeclarationFolder::ALL.iter().map(|folder| folder.name);
    of_declarations
        .chain(TYPICAL_FOLDERS)
        .any(|name| is_named(path, name))
}

fn is_packed(path: &Path) -> bool {
    is_archive(path) || FileRole::Container.fits(path)
}

fn is_game_folder(folder: &Path) -> bool {
    children(folder)
        .any(|child| is_packed(&child) || (is_named(&child, "materials") && child.is_dir()))
}

/// Whether a path is an archive, or a folder with an archive or one of a game's own folders in it.
pub fn holds_game_files(path: &Path) -> bool {
    is_archive(path) || children(path).any(|child| is_packed(&child) || is_inner_folder(&child))
}

/// The game folder that a file or folder belongs to: the nearest one at or above it that holds
/// `materials/`, or that holds archives and is the path itself or the parent of a game's own folder.
pub fn find_game_folder(path: &Path) -> Option<PathBuf> {
    /// How far above a folder such as `textures/` the game may be, as in `dds/textures/`.
    const LEVELS: usize = 4;
    if is_game_folder(path) {
        return Some(path.to_owned());
    }
    // A relative path keeps messages short, but it may not reach high enough.
    [path.to_owned(), std::path::absolute(path).ok()?]
        .iter()
        .find_map(|path| {
            let inner = path.ancestors().find(|folder| is_inner_folder(folder))?;
            let above = inner.ancestors().skip(1).map(|root| {
                if root == Path::new("") {
                    Path::new(".")
                } else {
                    root
                }
            });
            let game = above.clone().take(LEVELS).find(|root| is_game_folder(root));
            // Names such as `sound` and `fx` are too common to show a game by themselves.
            let is_telling = TYPICAL_FOLDERS
                .iter()
                .chain(&["materials", "skins", "guides", "def"]);
            let parent = above
                .clone()
                .next()
                .filter(|_| is_telling.clone().any(|name| is_named(inner, name)));
            game.or(parent).map(Path::to_owned)
        })
}

/// The game in an installation: for a folder that is no game itself, its `base`, `q4base` or `darkmod`.
pub fn find_installed_game(folder: &Path) -> Option<PathBuf> {
    let is_base = |child: &PathBuf| {
        Dialect::ALL
            .iter()
            .any(|dialect| is_named(child, dialect.rules().base_folder))
    };
    if is_game_folder(folder) {
        return None;
    }
    children(folder)
        .filter(|child| is_base(child) && is_game_folder(child))
        .min()
}

fn missions_folders() -> impl Iterator<Item = &'static str> {
    Dialect::ALL
        .iter()
        .filter_map(|dialect| dialect.rules().missions_folder)
}

/// The mission that an installation's `currentfm.txt` names, which the engine plays over it.
pub fn find_current_mission(installation: &Path) -> Option<PathBuf> {
    let choice =
        children(installation).find(|child| is_named(child, "currentfm.txt") && child.is_file())?;
    let text = super::read_file(&choice, limits::TEXT_BYTES).ok()?;
    let missions = children(installation)
        .find(|child| missions_folders().any(|name| is_named(child, name)))?;
    children(&missions).find(|mission| {
        mission.is_dir() && is_named(mission, String::from_utf8_lossy(&text).trim())
    })
}

/// The base that a mod is played over: a sibling `base` or `q4base`, or the installation above `fms/`.
pub fn find_bases(game: &Path) -> Vec<PathBuf> {
    let is_shared_base = |folder: &Path| {
        let mut rows = Dialect::ALL.iter().map(|dialect| dialect.rules());
        rows.any(|rules| rules.missions_folder.is_none() && is_named(folder, rules.base_folder))
    };
    let game = real_path(game);
    let folder = if game.is_file() {
        game.parent().unwrap_or(&game)
    } else {
        &game
    };
    let missions = folder
        .ancestors()
        .take(2)
        .find(|folder| missions_folders().any(|name| is_named(folder, name)));
    let found = match (missions, folder.parent()) {
        (Some(missions), _) => missions
            .parent()
            .filter(|root| is_game_folder(root))
            .map(Path::to_owned),
        (None, Some(root)) if !is_shared_base(folder) => children(root)
            .filter(|child| is_shared_base(child) && is_game_folder(child))
            .min(),
        _ => None,
    };
    found.into_iter().collect()
}
