//! What a preview supplies when a game lacks it. Each item fills in one name; this is not a search
//! layer, and the gallery's materials never appear in a user's game.

use std::sync::{Arc, LazyLock};

use super::{Library, Options};
use crate::diagnostic::{Origin, Source};
use crate::dialect::{Dialect, LightingModel};
use crate::expr::Table;
use crate::files::{self, Files, Layers, Memory};
use crate::syntax::canonical_name;

/// The materials of the built-in scenes start with this.
pub(super) const STUDIO: &str = "_studio/";

/// The canonical names of the tables that every base game declares.
const STANDARD_TABLES: [&str; 2] = ["sintable", "costable"];

/// The built-in game folder, with the studio's materials in sight.
pub(super) static LIBRARY: LazyLock<Library> = LazyLock::new(|| open(Dialect::Doom3));

fn open(dialect: Dialect) -> Library {
    let studio = Memory::default();
    if let Ok(Some(file)) = files::builtin().read("materials/studio/studio.mtr") {
        studio.insert("materials/studio.mtr", file.bytes);
    }
    let layers = Layers::default().over(studio).over(files::builtin());
    Library::new(layers, Options::default().with_dialect(dialect))
}

/// The built-in game folder, read as the engine reads it whose picture is drawn for a dialect.
pub(super) fn studio(dialect: Dialect) -> &'static Library {
    static DARK_MOD: LazyLock<Library> = LazyLock::new(|| open(Dialect::DarkMod));
    static RBDOOM: LazyLock<Library> = LazyLock::new(|| open(Dialect::RbDoom));
    match dialect.rules().lighting {
        LightingModel::RbDoom => &RBDOOM,
        LightingModel::Doom3 => &LIBRARY,
        LightingModel::DarkMod => &DARK_MOD,
    }
}

/// The table that stands in for one of the standard ones, by its name as written.
pub(super) fn table(name: &[u8]) -> Option<Arc<Table>> {
    static TABLES: LazyLock<Vec<Arc<Table>>> =
        LazyLock::new(|| STANDARD_TABLES.into_iter().filter_map(stand_in).collect());

    fn stand_in(name: &str) -> Option<Arc<Table>> {
        let mut table = Table::clone(&*LIBRARY.table(name)?);
        table.built_in = true;
        Some(Arc::new(table))
    }

    // Any other name must not cost the opening of the built-in game.
    let name = canonical_name(name);
    if !STANDARD_TABLES.contains(&name.as_str()) {
        return None;
    }
    TABLES.iter().find(|table| table.name == name).cloned()
}

/// The built-in file that stands in for one of the engine's stock programs.
pub(super) fn program(file: &str) -> Option<&'static str> {
    let stem = canonical_name(file);
    Some(match &*stem {
        "interaction" => "interaction.vfp",
        "environment" => "environment.vfp",
        "bumpyenvironment" => "bumpyEnvironment.vfp",
        "heathaze" => "heatHaze.vfp",
        "heathazewithmask" => "heatHazeWithMask.vfp",
        "heathazewithmaskandvertex" => "heatHazeWithMaskAndVertex.vfp",
        _ => return None,
    })
}

/// Where the built-in game keeps what stands in for the files of The Dark Mod's `glprogs/`.
const GLSL_FOLDER: &str = "glprogs/darkmod";

/// What stands before the path of such a file in messages, so that it is not taken for the game's.
const BUILT_IN: &str = "<built in>";

const GLSL_INCLUDES: [&str; 2] = ["tdm_utils.glsl", "tdm_transform.glsl"];

const GLSL_PROGRAMS: [&str; 8] = [
    "fresnel",
    "heatHaze",
    "heatHaze_v2",
    "heatHazeWithAlphaDepth",
    "heatHazeWithDepth",
    "heatHazeWithMask",
    "heatHazeWithMaskAndBlur",
    "HeatHazeWithMaskAndDepth",
];

/// How The Dark Mod spells one of its stock programs that is built in.
pub(super) fn glsl_program(name: &str) -> Option<&'static str> {
    GLSL_PROGRAMS
        .into_iter()
        .find(|stock| stock.eq_ignore_ascii_case(name))
}

/// Whether it is one of The Dark Mod's stock includes that are built in.
pub(super) fn is_glsl_include(file: &str) -> bool {
    GLSL_INCLUDES
        .iter()
        .any(|stock| stock.eq_ignore_ascii_case(file))
}

pub(super) fn glsl_file(file: &str) -> Option<Arc<Source>> {
    let found = files::builtin()
        .read(&format!("{GLSL_FOLDER}/{file}"))
        .ok()??;
    Some(Source::new(
        Origin::named(format!("{BUILT_IN}/{file}")),
        found.bytes,
    ))
}

/// Whether a text came from [`glsl_file`].
pub(super) fn is_glsl_file(origin: &Origin) -> bool {
    origin.disk.is_none() && origin.path.starts_with(BUILT_IN)
}
