//! Reading maps, and making their levels.

use std::fmt::Write;
use std::sync::Arc;

use idmtr::files::{Files, Layers, Memory};
use idmtr::map::Geometry;
use idmtr::{Library, Options};

use crate::{report, timed};

const EMPTY_MAP: &[u8] = b"Version 2 { \"classname\" \"worldspawn\" }";
const EMPTY_PROC: &[u8] = b"mapProcFile003 model { \"_area0\" 0 }";
const MATERIALS: usize = 16;

/// A `.map` of 1.1 MB: boxes in rows, and a light for every eighth.
fn generated_map() -> String {
    const BOXES: usize = 1800;
    let position = |index: usize| [index % 40 * 128, index / 40 * 128, index % 3 * 64];
    let mut text = String::from("Version 2\n{\n\"classname\" \"worldspawn\"\n");
    for index in 0..BOXES {
        _ = writeln!(text, "// primitive {index}\n{{\n brushDef3\n {{");
        for (axis, normal) in ["1 0 0", "0 1 0", "0 0 1"].into_iter().enumerate() {
            let low = position(index)[axis];
            let mapping = "( ( 0.0078125 0 0 ) ( 0 0.0078125 0.25 ) )";
            let rest = format!("{mapping} \"textures/map/m{}\" 0 0 0", index % MATERIALS);
            _ = writeln!(text, "  ( {normal} -{} ) {rest}", low + 96);
            _ = writeln!(text, "  ( {} {low} ) {rest}", normal.replace('1', "-1"));
        }
        text.push_str(" }\n}\n");
    }
    text.push_str("}\n");
    for index in (0..BOXES).step_by(8) {
        let [x, y, z] = position(index);
        _ = writeln!(
            text,
            "{{\n\"classname\" \"light\"\n\"name\" \"light_{index}\"\n\
             \"origin\" \"{x} {y} {z}\"\n}}"
        );
    }
    text
}

/// A `.proc` of 5 MB, with 54,000 triangles in 24 models.
fn generated_proc() -> String {
    const VERTICES: usize = 143;
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = String::from("mapProcFile003\n");
    for model in 0..24 {
        let name = if model == 0 { "_area" } else { "part" };
        _ = writeln!(text, "model {{ \"{name}{model}\" {MATERIALS}");
        for material in 0..MATERIALS {
            let indices = 3 * (VERTICES - 2);
            _ = writeln!(text, "{{ \"textures/map/m{material}\" {VERTICES} {indices}");
            for _ in 0..VERTICES {
                _ = write!(text, "( {} {} 64", random.i16(..), random.i16(..));
                for _ in 0..5 {
                    _ = write!(text, " {:.10}", random.f32());
                }
                text.push_str(" )\n");
            }
            for last in 2..VERTICES {
                _ = write!(text, "{} {} {last} ", last - 2, last - 1);
            }
            text.push_str("\n}\n");
        }
        text.push_str("}\n");
    }
    text + "interAreaPortals { 1 0 }\n"
}

/// A game, with files in memory that stand in for some of its own.
struct Game {
    library: Library,
    over: Arc<Memory>,
}

impl Game {
    fn open(files: &Arc<Layers>) -> Self {
        let over = Arc::new(Memory::default());
        let layers = Layers::default()
            .over(Arc::clone(&over))
            .over(Arc::clone(files));
        let library = Library::new(layers, Options::default().with_supply_missing(true));
        Self { library, over }
    }

    fn save(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.over.insert(path, bytes.into());
        self.library.refresh_paths([path]);
    }
}

fn rows(files: &Arc<Layers>, name: &str) {
    let map = format!("{name}.map");
    let proc = format!("{name}.proc");
    let text = files.read(&map).unwrap().unwrap().bytes;

    // With the other file empty, the time of a level is that of one file.
    let alone = |row: &str, other: &str, empty: &[u8]| {
        report(&format!("{name}: {row}"), || {
            let game = Game::open(files);
            game.save(other, empty);
            timed(|| game.library.level(name, Geometry::Compiled))
        });
    };
    if files.read_start(&proc, 0).unwrap().is_some() {
        alone("read the .proc", &map, EMPTY_MAP);
    }
    alone("read the .map, with its models", &proc, EMPTY_PROC);

    for geometry in [Geometry::Compiled, Geometry::Source] {
        let game = Game::open(files);
        let level = || game.library.level(name, geometry);
        let mut edited = text.clone();
        let _held = level();
        report(&format!("{name}: a saved .map, {geometry:?}"), || {
            edited.push(b'\n');
            game.save(&map, edited.clone());
            timed(level)
        });
        report(&format!("{name}: nothing changed, {geometry:?}"), || {
            timed(level)
        });
    }
}

pub fn all() {
    let files = match std::env::var_os("IDMTR_GAME") {
        Some(game) => Layers::open([std::path::PathBuf::from(game)]).unwrap(),
        None => Layers::default().over(Memory::from_iter([
            ("maps/generated.map", generated_map().as_str()),
            ("maps/generated.proc", generated_proc().as_str()),
        ])),
    };
    let files = Arc::new(files);
    let mut paths = Game::open(&files).library.paths_in("maps");
    paths.retain(|path| path.ends_with(".map"));
    let size = |path: &&String| files.read_start(path, 0).unwrap().unwrap().size;
    if let Some(largest) = paths.iter().max_by_key(size) {
        rows(&files, largest.trim_end_matches(".map"));
    }
}
