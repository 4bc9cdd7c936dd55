//! Tells whether a file on disk is one that a game reads, whichever game that is.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use idmtr::Library;
use idmtr::dialect::{ASSET_FOLDERS, DeclarationKind, FileKind, FileRole};
use idmtr::files::{find_game_folder, holds_game_files};
use idmtr::syntax::{Argument, canonical_name, parse_material};

/// How far above a file its game is looked for.
const LEVELS: usize = 8;

/// The games that have been asked about, each with the images that its materials name.
#[derive(Default)]
pub(super) struct GameFiles(foldhash::HashMap<PathBuf, HashSet<String>>);

/// The names without their extensions, so that it does not matter which file of a name the dialect picks.
fn images_named_in(game: &Path) -> HashSet<String> {
    let mut names = HashSet::default();
    let Ok(library) = Library::open(game) else {
        return names;
    };
    for name in library.names(DeclarationKind::Material) {
        let Some(found) = library.definition(DeclarationKind::Material, &name) else {
            continue;
        };
        let tree = parse_material(&found.source, &found.declaration, library.dialect());
        for (statement, _) in tree.statements() {
            for argument in tree.arguments(statement) {
                let words = match *argument {
                    Argument::Image(text) => tree.text(text),
                    Argument::Word(text) if statement.keyword.name() == "qer_editorimage" => {
                        tree.text(text)
                    }
                    _ => continue,
                };
                names.extend(
                    words
                        .split(|byte| b" ,)".contains(byte))
                        .map(canonical_name),
                );
            }
        }
    }
    names
}

fn is_asset_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    ASSET_FOLDERS
        .iter()
        .any(|known| name.eq_ignore_ascii_case(known))
        && folder.parent().is_some_and(holds_game_files)
}

impl GameFiles {
    /// Whether an existing file is a game's: it has the extension of one, and for a picture, it also lies in a folder
    /// of assets or is named by a material. A picture elsewhere is most likely an earlier output.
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
        let mut above = file.ancestors().skip(1).take(LEVELS);
        if above.clone().any(is_asset_folder) {
            return true;
        }
        let Some(game) =
            above.find(|folder| holds_game_files(folder) && find_game_folder(folder).is_some())
        else {
            return false;
        };
        let name = canonical_name(
            file.strip_prefix(game)
                .unwrap_or(&file)
                .as_os_str()
                .as_encoded_bytes(),
        );
        let named = self
            .0
            .entry(game.to_owned())
            .or_insert_with(|| images_named_in(game));
        let mut cubes = idmtr::material::CubeLayout::all_face_suffixes()
            .filter_map(|face| name.strip_suffix(face));
        named.contains(&name) || cubes.any(|cube| named.contains(cube))
    }
}
