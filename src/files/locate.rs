//! Finds games on disk: the one that a path belongs to, the one in an installation, and the base of
//! a mod.

use std::path::{Path, PathBuf};

use crate::dialect::{ASSET_FOLDERS, DeclarationFolder, Dialect, FileRole};
use crate::limits;

/// With the folders of declarations, these show that the folder above them is a game's.
const TYPICAL_FOLDERS: [&str; 5] = ["glprogs", "textures", "models", "guis", "maps"];

/// The folders of declarations that show a game by themselves. Names such as `sound` and `fx` are
/// too common for that.
const TELLING_FOLDERS: [&str; 4] = ["materials", "skins", "guides", "def"];

/// A path in the form that the system reports changes in. Some drives cannot resolve links, and
/// there it is only made absolute.
pub fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path)
        .or_else(|_| std::path::absolute(path))
        .unwrap_or_else(|_| path.to_owned())
}

/// Whether a path on disk is named like an archive.
pub fn is_archive(path: &Path) -> bool {
    FileRole::Archive.fits(path)
}

pub(super) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name()
        .is_some_and(|found| found.eq_ignore_ascii_case(name))
}

/// What can be listed of a folder.
fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = std::fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(Result::ok).map(|entry| entry.path())
}

/// Whether a path is named like one of the folders directly in a game.
fn is_inner_folder(path: &Path) -> bool {
    let of_declarations = DeclarationFolder::ALL.iter().map(|folder| folder.name);
    let mut names = of_declarations.chain(TYPICAL_FOLDERS);
    names.any(|name| is_named(path, name))
}

fn is_packed(path: &Path) -> bool {
    is_archive(path) || FileRole::Container.fits(path)
}

fn holds_materials(folder: &Path) -> bool {
    children(folder).any(|child| is_named(&child, "materials") && child.is_dir())
}

fn first_archive(folder: &Path) -> Option<PathBuf> {
    children(folder).filter(|child| is_packed(child)).min()
}

/// The `base`, `q4base` or `darkmod` folder in a folder, if it has a game in it.
fn base_within(folder: &Path) -> Option<PathBuf> {
    let is_base = |child: &Path| {
        let mut rules = Dialect::ALL.iter().map(|dialect| dialect.rules());
        rules.any(|rules| is_named(child, rules.base_folder))
    };
    children(folder)
        .filter(|child| is_base(child))
        .filter(|base| holds_materials(base) || first_archive(base).is_some())
        .min()
}

/// An archive beside a base folder is a stray one, such as a release. The Dark Mod has its own at
/// the top, beside its missions.
fn is_game_folder(folder: &Path) -> bool {
    let has_missions = || children(folder).any(|child| is_missions_folder(&child));
    holds_materials(folder)
        || (first_archive(folder).is_some() && (base_within(folder).is_none() || has_missions()))
}

/// For a folder that is a game only because it holds archives, the first of those.
pub fn find_deciding_archive(folder: &Path) -> Option<PathBuf> {
    first_archive(folder).filter(|_| !holds_materials(folder) && is_game_folder(folder))
}

/// Whether a path is named like the folder that an installation keeps its missions in.
fn is_missions_folder(path: &Path) -> bool {
    let rules = Dialect::ALL.iter().map(|dialect| dialect.rules());
    rules
        .filter_map(|rules| rules.missions_folder)
        .any(|name| is_named(path, name))
}

/// Whether a path is an archive, or a folder with an archive or one of a game's own folders in it.
pub fn holds_game_files(path: &Path) -> bool {
    is_archive(path) || children(path).any(|child| is_packed(&child) || is_inner_folder(&child))
}

/// The game folder that a file or folder belongs to: the nearest one at or above it that holds
/// `materials/`, or that holds archives and is the path itself or the parent of a game's own
/// folder. An installation is not the game in it.
pub fn find_game_folder(path: &Path) -> Option<PathBuf> {
    if is_game_folder(path) {
        return Some(path.to_owned());
    }
    // A relative path keeps messages short, but it may not reach high enough.
    game_above(path).or_else(|| game_above(&std::path::absolute(path).ok()?))
}

/// The game above the nearest of a path's folders that is named like one of a game's.
fn game_above(path: &Path) -> Option<PathBuf> {
    /// How far above a folder such as `textures/` the game may be, as in `dds/textures/`.
    const LEVELS: usize = 4;
    let inner = path.ancestors().find(|folder| is_inner_folder(folder))?;
    for below in inner.ancestors().take(LEVELS) {
        let Some(folder) = below.parent().map(or_current) else {
            break;
        };
        // A release that lies beside a mod's folder does not make the mod a part of a game.
        let is_games_own =
            is_inner_folder(below) || ASSET_FOLDERS.iter().any(|name| is_named(below, name));
        if holds_materials(folder) || (is_games_own && is_game_folder(folder)) {
            return Some(folder.to_owned());
        }
    }
    let mut telling = TYPICAL_FOLDERS.iter().chain(&TELLING_FOLDERS);
    if telling.any(|name| is_named(inner, name)) {
        Some(or_current(inner.parent()?).to_owned())
    } else {
        None
    }
}

/// The parent of a relative path of one component is empty, which the system does not take.
pub(super) fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    }
}

/// The game in an installation: for a folder that is no game itself, its `base`, `q4base` or
/// `darkmod`.
pub fn find_installed_game(folder: &Path) -> Option<PathBuf> {
    base_within(folder).filter(|_| !is_game_folder(folder))
}

/// The mission that an installation's `currentfm.txt` names, which the engine plays over it.
pub fn find_current_mission(installation: &Path) -> Option<PathBuf> {
    let choice =
        children(installation).find(|child| is_named(child, "currentfm.txt") && child.is_file())?;
    let text = super::read_file(&choice, limits::TEXT_BYTES).ok()?;
    let name = String::from_utf8_lossy(&text);
    let missions = children(installation).find(|child| is_missions_folder(child))?;
    children(&missions).find(|mission| mission.is_dir() && is_named(mission, name.trim()))
}

/// The base that a mod is played over: a sibling `base` or `q4base`, or the installation above
/// `fms/`.
pub fn find_bases(game: &Path) -> Vec<PathBuf> {
    Vec::from_iter(find_base(&real_path(game)))
}

fn find_base(game: &Path) -> Option<PathBuf> {
    let folder = if game.is_file() { game.parent()? } else { game };
    // A mission's archive may lie directly in the folder of missions, or in a folder of its own.
    let mut near = folder.ancestors().take(2);
    if let Some(missions) = near.find(|folder| is_missions_folder(folder)) {
        let installation = missions.parent()?;
        return is_game_folder(installation).then(|| installation.to_owned());
    }
    if is_shared_base(folder) {
        return None;
    }
    children(folder.parent()?)
        .filter(|sibling| is_shared_base(sibling) && is_game_folder(sibling))
        .min()
}

/// Whether a folder is named like a base that has its mods beside it.
fn is_shared_base(folder: &Path) -> bool {
    let mut rules = Dialect::ALL.iter().map(|dialect| dialect.rules());
    rules.any(|rules| rules.missions_folder.is_none() && is_named(folder, rules.base_folder))
}
