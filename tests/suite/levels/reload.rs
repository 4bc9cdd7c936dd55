//! What a save changes, and what it leaves.

use idmtr::library::AssetKind;

use super::*;

fn same_meshes(one: &Level, other: &Level) -> Vec<bool> {
    let pairs = surfaces(one).into_iter().zip(surfaces(other));
    pairs.map(|(a, b)| Arc::ptr_eq(&a.mesh, &b.mesh)).collect()
}

#[test]
fn a_level_stays_until_something_changes_that_it_was_made_from() {
    let game = Game::new(ROOM_MAP);
    let changes_level = |path, text: &str| {
        let before = game.level();
        assert!(!game.save(path, text).is_empty(), "{path}");
        game.library.trim();
        !Arc::ptr_eq(&before, &game.level())
    };
    let materials = "materials/a.mtr";
    assert!(!changes_level(
        materials,
        &MATERIALS.replace("_white", "_black")
    ));
    assert!(!changes_level("def/other.def", "entityDef other { }"));
    assert!(changes_level(
        materials,
        &MATERIALS.replace("* blue", "* wall")
    ));
    assert!(changes_level("def/a.def", &ROOM_DEF.replace("-8", "8")));
    assert!(changes_level("models/a.md5mesh", &format!("{MESH}\n")));

    let before = triangle_count(&game.level());
    assert!(changes_level(
        materials,
        &MATERIALS.replace("noShadows", "forceShadows")
    ));
    assert_eq!(triangle_count(&game.level()), before + 6);
    assert!(changes_level("maps/a.proc", ROOM_PROC));
    assert!(changes_level(
        "maps/a.map",
        &ROOM_MAP.replace("16 0 32", "0 0 0")
    ));
}

#[test]
fn a_saved_map_keeps_the_meshes_that_it_does_not_change() {
    let text = |x| map(&(cube(0, "wall") + &cube(x, "blue")), "");
    let game = Game::new(text(128));
    let before = game.level();
    assert!(game.save("maps/a.map", text(128)).is_empty());
    let changes = game.save("maps/a.map", text(256));
    assert!(changes.assets_of(AssetKind::Map).eq(["maps/a.map"]));
    assert_eq!(same_meshes(&before, &game.level()), [true, false]);

    let game = Game::new(ROOM_MAP).with("maps/a.proc", ROOM_PROC);
    let before = game.level();
    game.save("maps/a.map", ROOM_MAP.replace("16 0 32", "0 0 0"));
    assert_eq!(same_meshes(&before, &game.level()), [true; 3]);
}
