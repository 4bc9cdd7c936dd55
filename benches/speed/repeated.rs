//! A game of a retail game's size, made by repeating real mods' materials under new names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use idmtr::dialect::{DeclarationKind, Dialect};
use idmtr::files::GameFolder;
use idmtr::image::Image;
use idmtr::{Library, Options};

use crate::games::GameFile;

/// The mods in the corpus that Doom 3 reads.
const MODS: [&str; 3] = ["d3-base-assets", "opentechbfg", "stormengine2-dhewm3"];

/// The folder of real mods, if `IDMTR_REFERENCE` names one.
pub fn corpus() -> Option<PathBuf> {
    Some(PathBuf::from(std::env::var_os("IDMTR_REFERENCE")?).join("corpus"))
}

/// The text after each declaration's opening brace, by its name.
fn bodies(library: &Library, kind: DeclarationKind) -> BTreeMap<String, Vec<u8>> {
    let mut bodies = BTreeMap::new();
    for name in library.names(kind) {
        let found = library.definition(kind, &name).unwrap();
        let body = &found.source.text()[found.declaration.body.range()];
        bodies.insert(name, body.to_vec());
    }
    bodies
}

fn declarations(path: String, prefix: &str, bodies: &BTreeMap<String, Vec<u8>>) -> GameFile {
    let mut bytes = Vec::new();
    for (name, body) in bodies {
        bytes.extend([prefix.as_bytes(), name.as_bytes(), b"\n{", body, b"\n\n"].concat());
    }
    GameFile { path, bytes }
}

/// A small grey TGA for each file that a mod's materials name.
fn images(library: &Library) -> Vec<GameFile> {
    let grey = Image::from_fn(8, 8, |_, _| [128; 4]).to_tga(&[]);
    let mut files = Vec::new();
    for material in library.materials() {
        for image in material.images().chain(&material.editor_image) {
            let words = image.name.split([' ', '(', ')', ',']);
            for name in words.filter(|word| word.contains('/')) {
                let stem = name.split('.').next().unwrap().to_ascii_lowercase();
                files.push(GameFile {
                    path: format!("{}.tga", stem.trim_start_matches('/')),
                    bytes: grey.clone(),
                });
            }
        }
    }
    files
}

/// So many copies of each mod's materials, with their tables and images once.
pub fn files(corpus: &Path, copies: usize) -> Vec<GameFile> {
    let mut files = Vec::new();
    let mut tables = BTreeMap::new();
    for (number, name) in MODS.iter().enumerate() {
        let folder = GameFolder::open(corpus.join(name)).unwrap();
        let library = Library::new(folder, Options::default().with_dialect(Dialect::Doom3));
        let materials = bodies(&library, DeclarationKind::Material);
        for copy in 0..copies {
            let path = format!("materials/set{number}_{copy:03}.mtr");
            let prefix = format!("set{number}/copy{copy}/");
            files.push(declarations(path, &prefix, &materials));
        }
        tables.extend(bodies(&library, DeclarationKind::Table));
        files.extend(images(&library));
    }
    files.push(declarations(
        "materials/tables.mtr".into(),
        "table ",
        &tables,
    ));
    files.sort_by(|one, other| one.path.cmp(&other.path));
    files.dedup_by(|later, first| later.path == first.path);
    files
}
