//! What a preview supplies when a game lacks it. Each item fills in one name; this is not a search layer,
//! and the gallery's materials never appear in a user's game.

use std::sync::{Arc, LazyLock};

use super::{Library, Options};
use crate::expr::Table;
use crate::files::{self, Files, Layers, Memory};
use crate::syntax::{Dialect, canonical_name};

/// The materials of the built-in scenes start with this.
pub(super) const STUDIO: &str = "_studio/";

/// The built-in game folder, with the studio's materials in sight.
pub(super) static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let studio = files::builtin()
        .read("materials/studio/studio.mtr")
        .ok()
        .flatten();
    let studio: Memory = studio
        .into_iter()
        .map(|file| ("materials/studio.mtr", file.bytes))
        .collect();
    Library::new(
        Layers::default().over(studio).over(files::builtin()),
        Options {
            dialect: Some(Dialect::Doom3),
            supply_missing: false,
        },
    )
});

pub(super) fn table(name: &[u8]) -> Option<Arc<Table>> {
    static TABLES: LazyLock<Vec<Arc<Table>>> = LazyLock::new(|| {
        let standard = ["sinTable", "cosTable"]
            .into_iter()
            .filter_map(|name| LIBRARY.table(name));
        standard
            .map(|table| {
                Arc::new(Table {
                    built_in: true,
                    ..Table::clone(&table)
                })
            })
            .collect()
    });
    let name = canonical_name(name);
    matches!(&*name, "sintable" | "costable")
        .then(|| TABLES.iter().find(|table| table.name == name).cloned())
        .flatten()
}

pub(super) fn is_default_light(name: &str) -> bool {
    matches!(
        name,
        "lights/defaultpointlight" | "lights/defaultprojectedlight"
    )
}

/// The built-in file that stands in for one of the engine's stock programs.
pub(super) fn program(file: &str) -> Option<&'static str> {
    let stem = canonical_name(file);
    Some(match &*stem {
        "interaction" => "interaction.vfp",
        "environment" => "environment.vfp",
        "bumpyenvironment" => "bumpyEnvironment.vfp",
        "heathaze" | "heathazewithdepth" => "heatHaze.vfp",
        "heathazewithmaskandvertex" => "heatHazeWithMaskAndVertex.vfp",
        // The Dark Mod's variants also blur, or test depth.
        _ if stem.starts_with("heathazewithmask") => "heatHazeWithMask.vfp",
        _ => return None,
    })
}
