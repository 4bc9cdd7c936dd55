//! Tells whether a file on disk is one that a game reads, whichever game that is.

use std::path::{Path, PathBuf};

use idmtr::Library;
use idmtr::dialect::{ASSET_FOLDERS, FileKind, FileRole};
use idmtr::files::{find_game_folder, holds_game_files, real_path};

/// How far above a file its game is looked for.
const LEVELS: usize = 8;

/// The games that have been asked about, each with the image files that its materials name.
#[derive(Default)]
pub(super) struct GameFiles(foldhash::HashMap<PathBuf, foldhash::HashSet<PathBuf>>);

fn images_named_in(game: &Path) -> foldhash::HashSet<PathBuf> {
    let Ok(library) = Library::open(game) else { return foldhash::HashSet::default() };
    let mut paths = foldhash::HashSet::default();
    for material in library.materials() {
        let images = material.images().chain(&material.editor_image);
        let files = images.flat_map(|image| library.image_loader().probe(image)).flatten();
        paths.extend(files.filter_map(|file| file.origin.loose().map(real_path)));
    }
    paths
}

impl GameFiles {
    /// Whether an existing file is a game's: it has the extension of one, and for a picture, it also lies in a folder
    /// of assets or is named by a material. A picture elsewhere is most likely an earlier output.
    pub fn holds(&mut self, file: &Path) -> bool {
        let Some(kind) = FileKind::of(file) else { return false };
        if !matches!(kind.role, FileRole::Image | FileRole::Shader) {
            return true;
        }
        let Ok(file) = std::path::absolute(file) else { return false };
        let mut above = file.ancestors().skip(1).take(LEVELS);
        let is_game = |folder: &Path| holds_game_files(folder) && find_game_folder(folder).is_some();
        let is_in_assets = above.clone().any(|folder| {
            let name = folder.file_name().unwrap_or_default();
            ASSET_FOLDERS.iter().any(|known| name.eq_ignore_ascii_case(known))
                && folder.parent().is_some_and(holds_game_files)
        });
        is_in_assets
            || above.find(|folder| is_game(folder)).is_some_and(|game| {
                self.0.entry(game.to_owned()).or_insert_with(|| images_named_in(game)).contains(&real_path(&file))
            })
    }
}
