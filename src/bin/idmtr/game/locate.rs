//! Finds where a game and its bases are. It opens nothing.

use std::path::{Path, PathBuf};

use idmtr::files::{self, real_path};
use idmtr::limits;

use super::paths::{game_path, root_of};
use crate::args::GameOptions;
use crate::config::{self, Config};

/// The file in which The Dark Mod notes the mission that is installed.
const CURRENT_MISSION: &str = "currentfm.txt";
/// The file that describes a mission, and so marks a folder as one.
const MISSION_DESCRIPTION: &str = "darkmod.txt";

/// How closely a path is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Locate {
    /// The game that it lies in, or that it is the installation of.
    Around,
    /// A folder is the game, or the installation of one.
    Here,
    /// A folder is the game, even where a mission would be played over it.
    Exactly,
    /// The gallery, wherever we stand.
    Gallery,
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    if !path.is_file() {
        return None;
    }
    files::read_file(path, limits::TEXT_BYTES).ok()
}

/// A file that decides how a game is opened, with what it held then.
#[derive(Clone)]
pub struct DecidingFile {
    path: PathBuf,
    /// `None` if it was not there.
    contents: Option<Vec<u8>>,
}

impl DecidingFile {
    pub fn is_changed_by(&self, changed: &[PathBuf]) -> bool {
        let is_touched = changed.iter().any(|path| self.path.starts_with(path));
        is_touched && contents(&self.path) != self.contents
    }
}

/// The mission that is played over an installation of The Dark Mod.
fn current_mission(root: &Path, remarks: &mut Vec<String>) -> Option<PathBuf> {
    if let Some(mission) = files::find_current_mission(root) {
        remarks.push(format!(
            "{CURRENT_MISSION} names the mission in {}, so that is read too",
            mission.display()
        ));
        return Some(mission);
    }
    let text = contents(&root.join(CURRENT_MISSION))?;
    let name = text.trim_ascii();
    if !name.is_empty() {
        let name = name.escape_ascii();
        remarks.push(format!(
            "{CURRENT_MISSION} names `{name}`, which is not in fms/"
        ));
    }
    None
}

/// Says so if only an archive makes a game of the current folder. `pack` leaves one anywhere.
fn note_deciding_archive(root: &Path, remarks: &mut Vec<String>) {
    if real_path(root) == real_path(Path::new("."))
        && let Some(archive) = files::find_deciding_archive(root)
    {
        let name = archive.file_name().unwrap_or_default().display();
        remarks.push(format!(
            "the current folder holds {name}, so its archives are read as the game (name a mod's \
             folder to read that instead)"
        ));
    }
}

/// Where a game is. Its methods add to `remarks` whatever they find rather than are told.
pub struct Location {
    /// The game folder or archive; `None` for the gallery.
    pub root: Option<PathBuf>,
    /// The installation under it, if it is that one's current mission.
    pub installation: Option<PathBuf>,
}

impl Location {
    pub fn find(path: Option<&Path>, how: Locate, remarks: &mut Vec<String>) -> Self {
        let named = path.unwrap_or(Path::new("."));
        if !matches!(how, Locate::Exactly | Locate::Gallery)
            && let Some(game) = files::find_installed_game(named)
        {
            let shown = game.display();
            remarks.push(format!(
                "this is an installation, so the game in {shown} is read"
            ));
            return Self::with_mission(game, remarks);
        }
        let root = match path {
            _ if how == Locate::Gallery => None,
            None => files::find_game_folder(named),
            Some(path) if how != Locate::Around && path.is_dir() => Some(path.to_owned()),
            Some(path) => Some(root_of(path)),
        };
        match root {
            // Someone who names a part of a game means that part, and no mission over it.
            Some(root) if how != Locate::Exactly && real_path(&root) == real_path(named) => {
                note_deciding_archive(&root, remarks);
                Self::with_mission(root, remarks)
            }
            root => Self {
                root,
                installation: None,
            },
        }
    }

    /// A whole game, or its current mission if it has one.
    fn with_mission(game: PathBuf, remarks: &mut Vec<String>) -> Self {
        match current_mission(&game, remarks) {
            Some(mission) => Self {
                root: Some(mission),
                installation: Some(game),
            },
            None => Self {
                root: Some(game),
                installation: None,
            },
        }
    }

    /// The game path of a file or a folder below the root.
    pub fn path_within(&self, path: &Path) -> Option<String> {
        game_path(self.root.as_ref()?, path).filter(|within| !within.is_empty())
    }

    pub fn deciding_files(&self) -> Vec<DecidingFile> {
        let mut deciding = Vec::new();
        for folder in self.root.iter().chain(&self.installation) {
            let folder = real_path(folder);
            for name in [config::FILE_NAME, CURRENT_MISSION, MISSION_DESCRIPTION] {
                let path = folder.join(name);
                let contents = contents(&path);
                deciding.push(DecidingFile { path, contents });
            }
        }
        deciding
    }

    /// Its `idmtr.toml`. A mission without one takes that of its installation.
    pub fn config(&self) -> anyhow::Result<Config> {
        match (&self.root, &self.installation) {
            (Some(root), Some(installation)) if !root.join(config::FILE_NAME).exists() => {
                Config::of(installation)
            }
            (Some(root), _) => Config::of(root),
            (None, _) => Ok(Config::default()),
        }
    }

    /// The games to search below it, the topmost first.
    pub fn bases(
        &self,
        options: &GameOptions,
        config: &Config,
        remarks: &mut Vec<String>,
    ) -> anyhow::Result<Vec<PathBuf>> {
        let is_told = self.installation.is_some() || options.no_base || !options.base.is_empty();
        if let Some(root) = &self.root
            && !is_told
        {
            return find_bases(root, config, remarks);
        }
        let mut bases = Vec::from_iter(self.installation.clone());
        for base in &options.base {
            bases.push(files::find_installed_game(base).unwrap_or_else(|| base.clone()));
        }
        Ok(bases)
    }
}

/// The bases that `idmtr.toml` names, or else those that lie where a game keeps them.
fn find_bases(
    root: &Path,
    config: &Config,
    remarks: &mut Vec<String>,
) -> anyhow::Result<Vec<PathBuf>> {
    let (bases, reason) = match config.bases(root)? {
        Some(bases) => (bases, "idmtr.toml names it; "),
        None => (files::find_bases(root), ""),
    };
    for base in &bases {
        let base = base.display();
        remarks.push(format!(
            "using the base game in {base} ({reason}--no-base turns that off)"
        ));
    }
    Ok(bases)
}
