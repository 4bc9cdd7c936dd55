//! Long series of saves of every kind of file, with a map open.
//!
//! `IDMTR_SAVES=10000` makes them longer, and `--nocapture` shows the memory.

use std::path::PathBuf;
use std::process::Command;

use idmtr::library::LoadedLight;
use idmtr::map::Geometry;

use super::saves::{MAP, random_save, restore};
use super::state::{describe, findings, level_state};
use super::*;
use crate::allocations;

/// Between them, they read every kind of file.
const DIALECTS: [Dialect; 4] = [
    Dialect::Doom3,
    Dialect::DarkMod,
    Dialect::Quake4,
    Dialect::RbDoom,
];
const GEOMETRIES: [Geometry; 2] = [Geometry::Compiled, Geometry::Source];
/// The saves after which the game is restored.
const ROUND: usize = 100;

fn rounds() -> usize {
    let saves = std::env::var("IDMTR_SAVES").map_or(2 * ROUND, |count| count.parse().unwrap());
    saves.div_ceil(ROUND)
}

fn open(root: &Path, dialect: Dialect) -> Library {
    let options = options(dialect).with_supply_missing(true);
    Library::new(Layers::open([root]).unwrap(), options)
}

fn whole_state(library: &Library) -> Vec<String> {
    let mut all = state(library);
    for geometry in GEOMETRIES {
        all.extend(level_state(library, &library.level(MAP, geometry)));
    }
    all.extend(findings(library));
    all
}

/// Catches up as a host does that holds the map and every material, and asks again only for those
/// that are affected. Returns how many it could keep.
fn follow(game: &mut Watched<'_>, held: &mut Vec<LoadedLight>) -> usize {
    let fresh = open(game.root, game.library.dialect());
    let changes = game.catch_up_with(&fresh, whole_state);
    let mut kept = 0;
    for light in held.iter() {
        let name = &light.compiled().name;
        let is_declared = fresh.definition(DeclarationKind::Material, name).is_some();
        if changes.affects(light) {
            assert_ne!(*light, game.library.load_light(name), "{name}");
        } else {
            assert!(is_declared, "{name}");
            assert_eq!(*light, game.library.load_light(name), "{name}");
            assert_eq!(describe(light), describe(&fresh.load_light(name)));
            kept += 1;
        }
    }
    let names = game.library.names(DeclarationKind::Material);
    let load = |name: &String| game.library.load_light(name);
    *held = names.iter().map(load).collect();
    let _levels = GEOMETRIES.map(|geometry| game.library.level(MAP, geometry));
    game.library.trim();
    kept
}

#[test]
fn any_saves_end_in_the_state_of_a_fresh_load() {
    /// Of each round, so many saves come at once.
    const BURST: usize = 30;
    let mut random = fastrand::Rng::with_seed(7);
    for dialect in DIALECTS {
        let root = folder(&[]);
        let mut game = Watched::with(root.path(), open(root.path(), dialect));
        let mut held = Vec::new();
        let mut kept = 0;
        for _ in 0..rounds() {
            restore(root.path());
            for _ in BURST..ROUND {
                if random.u8(..4) == 0 {
                    kept += follow(&mut game, &mut held);
                }
                random_save(&mut random, root.path());
            }
            for _ in 0..BURST {
                random_save(&mut random, root.path());
            }
            kept += follow(&mut game, &mut held);
        }
        assert!(kept > 0, "every save affected every handle");
    }
}

/// The bytes that the process holds each time that it has followed the same series of saves. The
/// first time makes what is made only once, and the record of each name that is looked for.
fn bytes_after_series(dialect: Dialect) -> [usize; 3] {
    const AT_ONCE: usize = 4;
    let root = folder(&[]);
    let library = open(root.path(), dialect);
    let root = &library.files().roots()[0];
    let show = |changed: &[PathBuf]| {
        library.refresh(changed);
        let _levels = GEOMETRIES.map(|geometry| library.level(MAP, geometry));
        whole_state(&library);
        library.trim();
    };
    [(); 3].map(|()| {
        let mut random = fastrand::Rng::with_seed(11);
        for _ in 0..rounds().div_ceil(2) {
            restore(root);
            show(std::slice::from_ref(root));
            for _ in 0..ROUND / AT_ONCE {
                show(&[(); AT_ONCE].map(|()| random_save(&mut random, root)));
            }
        }
        allocations::held()
    })
}

#[test]
fn any_saves_leave_the_memory_as_it_was() {
    const NAME: &str = "reload::soak::any_saves_leave_the_memory_as_it_was";
    const IS_ALONE: &str = "IDMTR_TEST_IS_ALONE";
    /// Hash tables keep the room that they once needed.
    const SPARE_BYTES: usize = 32 << 10;

    // Other tests allocate too, so this one runs again in a process of its own.
    if std::env::var_os(IS_ALONE).is_none() {
        let mut alone = Command::new(std::env::current_exe().unwrap());
        let report = run(alone
            .args([NAME, "--exact", "--nocapture"])
            .env(IS_ALONE, "1"));
        assert!(report.contains("1 passed"), "{report}");
        println!("{report}");
        return;
    }
    // Each thread keeps buffers of its own.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    for dialect in DIALECTS {
        let bytes = pool.install(|| bytes_after_series(dialect));
        println!("{dialect:?} holds {bytes:?} bytes");
        assert!(bytes.iter().all(|&held| held < bytes[0] + SPARE_BYTES));
    }
}
