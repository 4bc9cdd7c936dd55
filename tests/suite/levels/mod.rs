//! What `Library::level` makes of a map's files. The pictures are tested with the scenes.

mod entities;
mod geometry;
mod mistakes;
mod reload;

use std::sync::Arc;

use idmtr::diagnostic::Code;
use idmtr::files::Memory;
use idmtr::map::{Geometry, Level, Look, PlacedModel, PlacedSurface};
use idmtr::{Dialect, Library};

use crate::support::*;

const ROOM_MAP: &str = include_str!("../../../fuzz/seeds/room.map");
const ROOM_PROC: &str = include_str!("../../../fuzz/seeds/room.proc");
const ROOM_DEF: &str = include_str!("../../../fuzz/seeds/room.def");
const MESH: &str = include_str!("../../../fuzz/seeds/triangle.md5mesh");

const MATERIALS: &str = "wall { diffusemap _white }
    blue { diffusemap _white }
    caulk { noShadows }
    flare { deform flare 4 { map _white } }
    skin skins/blue { * blue }";

const BASE: &str = r#"entityDef worldspawn { "spawnclass" "idWorldspawn" }
    entityDef light { "spawnclass" "idLight" }
    entityDef func_static { "spawnclass" "idStaticEntity" }
    entityDef func_animate { "spawnclass" "idAnimated" }
    entityDef func_door { "spawnclass" "idDoor" }"#;

/// A game in memory, whose map is `maps/a`.
struct Game {
    files: Arc<Memory>,
    library: Library,
}

impl Game {
    /// A preview of a mod with no base game.
    fn without_base(dialect: Dialect, map: impl AsRef<[u8]>) -> Self {
        let files = Arc::new(Memory::from_iter([
            ("materials/a.mtr", MATERIALS.as_bytes()),
            ("def/a.def", ROOM_DEF.as_bytes()),
            ("models/a.md5mesh", MESH.as_bytes()),
            ("maps/a.map", map.as_ref()),
        ]));
        let options = options(dialect).with_supply_missing(true);
        let library = Library::new(Arc::clone(&files), options);
        Self { files, library }
    }

    fn new(map: impl AsRef<[u8]>) -> Self {
        Self::without_base(Dialect::Doom3, map).with("def/base.def", BASE)
    }

    fn with(self, path: &str, text: impl AsRef<[u8]>) -> Self {
        self.save(path, text);
        self
    }

    fn save(&self, path: &str, text: impl AsRef<[u8]>) -> idmtr::library::Changes {
        self.files.insert(path, text.as_ref().to_vec());
        self.library.refresh_paths([path])
    }

    fn level(&self) -> Arc<Level> {
        self.library.level("maps/a", Geometry::Compiled)
    }
}

/// A map with these primitives in its world, and these entities after it.
fn map(world: &str, entities: &str) -> String {
    format!("Version 2\n{{\n\"classname\" \"worldspawn\"\n{world}\n}}\n{entities}")
}

/// An entity whose keys are written as `key=value, key=value`.
fn entity(keys: &str) -> String {
    let line = |pair: &str| format!("\"{}\"\n", pair.replacen('=', "\" \"", 1));
    format!("{{\n{}}}\n", String::from_iter(keys.split(", ").map(line)))
}

/// A cube of 64 units, whose least corner is at this x.
fn cube(x: i32, material: &str) -> String {
    let planes = [
        format!("1 0 0 {}", -x - 64),
        format!("-1 0 0 {x}"),
        "0 1 0 -64".to_owned(),
        "0 -1 0 0".to_owned(),
        "0 0 1 -64".to_owned(),
        "0 0 -1 0".to_owned(),
    ];
    let side = |plane| format!("( {plane} ) ( ( 0.5 0 2.25 ) ( 0 1 0 ) ) \"{material}\" 0 0 0\n");
    format!("{{ brushDef3 {{\n{}}} }}\n", planes.map(side).concat())
}

fn surfaces_of(model: &PlacedModel) -> &[PlacedSurface] {
    match &model.look {
        Look::Surfaces(surfaces) => surfaces,
        _ => &[],
    }
}

fn surfaces(level: &Level) -> Vec<&PlacedSurface> {
    level.models.iter().flat_map(surfaces_of).collect()
}

fn triangle_count(level: &Level) -> usize {
    let all = surfaces(level).into_iter();
    all.map(|surface| surface.mesh.triangles().len()).sum()
}

/// The findings with a code, one on each line.
fn findings(level: &Level, code: Code) -> String {
    let all = level.diagnostics.iter().filter(|found| found.code == code);
    all.map(|found| format!("{found}\n")).collect()
}

#[track_caller]
fn assert_found(level: &Level, code: Code, part: &str) {
    let all: Vec<_> = level.diagnostics.iter().map(ToString::to_string).collect();
    assert!(findings(level, code).contains(part), "{all:#?}");
}

#[test]
#[ignore = "needs IDMTR_REFERENCE"]
fn corpus_maps_load_with_no_error() {
    let maps = [
        ("d3-base-assets", "maps/dm1", Dialect::Doom3),
        ("tdm-lt4", "maps/lt4", Dialect::DarkMod),
    ];
    for (game, path, dialect) in maps {
        let folder = outside("IDMTR_REFERENCE").join("corpus").join(game);
        let files = idmtr::files::Layers::open([folder]).unwrap();
        let library = Library::new(files, options(dialect).with_supply_missing(true));
        for geometry in [Geometry::Compiled, Geometry::Source] {
            let level = library.level(path, geometry);
            for finding in &level.diagnostics {
                println!("{finding}");
            }
            assert!(level.is_whole);
            assert!(!level.diagnostics.iter().any(|found| found.is_error()));
            assert!(level.start.is_some());
            assert!(level.lights.len() > 40);
            assert!(triangle_count(&level) > 1000);
        }
    }
}
