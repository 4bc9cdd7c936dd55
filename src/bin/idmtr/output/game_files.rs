//! Tells whether a file on disk is one that a game reads, whichever game that is.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use idmtr::Library;
use idmtr::dialect::{ASSET_FOLDERS, DeclarationKind, FileKind, FileRole};
use idmtr::files::{find_game_folder, holds_game_files};
use idmtr::material::CubeLayout;
use idmtr::syntax::{Argument, ArgumentRole, Tree, canonical_name, parse_material};

/// How many folders above a file its game is looked for.
const MOST_LEVELS: usize = 8;

/// The games that have been asked about.
#[derive(Default)]
pub(super) struct GameFiles {
    /// For each game folder, the images that its materials name. The names have no extensions, so
    /// that it does not matter which file of a name the dialect picks.
    images_by_game: HashMap<PathBuf, HashSet<String>>,
}

/// Adds every word of a material's image programs.
fn add_images(tree: &Tree, names: &mut HashSet<String>) {
    for (statement, _) in tree.statements() {
        for (argument, role) in tree.roles(statement) {
            if let (Argument::Image(text), _) | (Argument::Word(text), ArgumentRole::ImageName) =
                (argument, role)
            {
                let words = tree.text(text).split(|byte| b" ,)".contains(byte));
                names.extend(words.map(canonical_name));
            }
        }
    }
}

fn images_named_in(game: &Path) -> HashSet<String> {
    let mut names = HashSet::default();
    let Ok(library) = Library::open(game) else {
        return names;
    };
    for name in library.names(DeclarationKind::Material) {
        if let Some(found) = library.definition(DeclarationKind::Material, &name) {
            let tree = parse_material(&found.source, &found.declaration, library.dialect());
            add_images(&tree, &mut names);
        }
    }
    names
}

fn is_asset_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    let has_such_name = ASSET_FOLDERS
        .iter()
        .any(|known| name.eq_ignore_ascii_case(known));
    has_such_name && folder.parent().is_some_and(holds_game_files)
}

fn is_game_folder(folder: &Path) -> bool {
    holds_game_files(folder) && find_game_folder(folder).is_some()
}

impl GameFiles {
    /// Whether an existing file is a game's: it has the extension of one, and for a picture, it
    /// also lies in a folder of assets or is named by a material. A picture elsewhere is most
    /// likely an earlier output.
    pub fn holds(&mut self, file: &Path) -> bool {
        let Some(kind) = FileKind::of(file) else {
            return false;
        };
        if !matches!(kind.role, FileRole::Image | FileRole::Shader) {
            return true;
        }
        let Ok(file) = std::path::absolute(file) else {
            return false;
        };
        let mut above = file.ancestors().skip(1).take(MOST_LEVELS);
        if above.clone().any(is_asset_folder) {
            return true;
        }
        match above.find(|folder| is_game_folder(folder)) {
            Some(game) => self.is_named_by_material(game, &file),
            None => false,
        }
    }

    fn is_named_by_material(&mut self, game: &Path, file: &Path) -> bool {
        let within = file.strip_prefix(game).unwrap_or(file);
        let name = canonical_name(within.as_os_str().as_encoded_bytes());
        let entry = self.images_by_game.entry(game.to_owned());
        let named = entry.or_insert_with(|| images_named_in(game));
        let mut cubes = CubeLayout::all_face_suffixes().filter_map(|face| name.strip_suffix(face));
        named.contains(&name) || cubes.any(|cube| named.contains(cube))
    }
}
