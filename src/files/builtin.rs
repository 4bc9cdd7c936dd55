//! The game folder that is embedded in the library.

use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use super::Memory;

static FOLDERS: [(&str, Dir<'static>); 6] = [
    ("materials", include_dir!("$CARGO_MANIFEST_DIR/materials")),
    ("particles", include_dir!("$CARGO_MANIFEST_DIR/particles")),
    ("glprogs", include_dir!("$CARGO_MANIFEST_DIR/glprogs")),
    ("guis", include_dir!("$CARGO_MANIFEST_DIR/guis")),
    ("maps", include_dir!("$CARGO_MANIFEST_DIR/maps")),
    ("textures", include_dir!("$CARGO_MANIFEST_DIR/textures")),
];

fn add(memory: &Memory, root: &str, folder: &Dir<'static>) {
    for file in folder.files() {
        let path = format!("{root}/{}", file.path().display());
        memory.insert(&path, file.contents());
    }
    for inner in folder.dirs() {
        add(memory, root, inner);
    }
}

/// The built-in game folder: the gallery, standard tables, default lights and the fixed ARB
/// programs.
pub fn builtin() -> Arc<Memory> {
    static FILES: LazyLock<Arc<Memory>> = LazyLock::new(|| {
        let memory = Memory::default();
        for (root, folder) in &FOLDERS {
            add(&memory, root, folder);
        }
        Arc::new(memory)
    });
    Arc::clone(&FILES)
}
