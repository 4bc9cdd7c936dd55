//! Brushes, patches and compiled geometry.

use glam::{Vec2, Vec3};
use idmtr::mesh::Aabb;

use super::*;

#[test]
fn a_brush_faces_outwards_and_drops_the_whole_part_of_its_offset() {
    let level = Game::new(map(&cube(0, "wall"), "")).level();
    let mesh = &surfaces(&level)[0].mesh;
    assert_eq!(mesh.triangles().len(), 12);
    assert_eq!(mesh.bounds(), Aabb::around([Vec3::ZERO, Vec3::splat(64.0)]));
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|index| mesh.vertices()[index as usize]);
        let front = (c.position - a.position).cross(b.position - a.position);
        assert_eq!(front.normalize(), a.normal);
        assert!(a.normal.dot(a.position - 32.0) > 0.0);
    }
    for top in mesh.vertices().iter().filter(|it| it.normal == Vec3::Z) {
        let expected = Vec2::new(0.5 * top.position.y + 0.25, top.position.x);
        assert_eq!(top.st, expected);
    }
}

#[test]
fn the_world_is_cut_by_material_and_cell_and_discrete_faces_stay_apart() {
    let count = |brushes: &[String]| {
        let level = Game::new(map(&brushes.concat(), "")).level();
        surfaces(&level).len()
    };
    assert_eq!(count(&[cube(0, "wall"), cube(128, "wall")]), 1);
    assert_eq!(count(&[cube(0, "wall"), cube(128, "blue")]), 2);
    assert_eq!(count(&[cube(0, "wall"), cube(4096, "wall")]), 2);
    assert_eq!(count(&[cube(0, "flare")]), 6);
    assert_eq!(count(&[cube(0, "caulk")]), 0);
}

#[test]
fn a_patch_is_cut_until_it_is_near_its_curve_and_no_further() {
    let triangles = |header: &str, height: i32| {
        let list = |x| format!("( ( {x} 0 0 0 0 ) ( {x} 32 {height} 0 0 ) ( {x} 64 0 0 0 ) )");
        let patch = format!("{{ {header} ( {} ) }} }}", [0, 32, 64].map(list).concat());
        triangle_count(&Game::new(map(&patch, "")).level())
    };
    let automatic = "patchDef2 { wall ( 3 3 0 0 0 )";
    assert_eq!(triangles(automatic, 0), 2);
    assert_eq!(triangles(automatic, 8), 2 * 2);
    assert_eq!(triangles(automatic, 16), 2 * 4);
    assert_eq!(
        triangles("patchDef3 { wall ( 3 3 3 5 0 0 0 )", 0),
        2 * 3 * 5
    );
}

#[test]
fn the_world_can_override_materials_take_groups_and_remove_classes() {
    let keys = r#""overrideMaterial" "blue"
        "moveFuncGroups" "1"
        "removeEntities2" "LIGHT""#;
    let group = format!("{{ \"classname\" \"func_group\"\n{} }}", cube(0, "caulk"));
    let entities = group + &entity("classname=light");
    let level = Game::new(map(keys, &entities)).level();
    assert_eq!(surfaces(&level)[0].material, "blue");
    assert!(level.lights.is_empty());
    assert!(Game::new(map("", &entities)).level().models.is_empty());
}

#[test]
fn the_proc_gives_areas_and_the_map_stands_in_for_it() {
    let game = Game::new(ROOM_MAP);
    assert_eq!(game.level().geometry, Geometry::Source);
    assert_found(
        &game.level(),
        Code::UncompiledMap,
        "there is no `maps/a.proc`",
    );

    let game = game.with("maps/a.proc", ROOM_PROC);
    let level = game.level();
    assert_eq!(level.geometry, Geometry::Compiled);
    assert_eq!(findings(&level, Code::UncompiledMap), "");
    assert!(level.lights[0].is_confined);
    let areas = level.areas.as_ref().unwrap();
    assert!(areas.portals[0].is_shut);
    assert_eq!(areas.area_of(Vec3::new(5.0, 0.0, 5.0)), Some(0));
    assert_eq!(areas.area_of(Vec3::new(-5.0, 0.0, 5.0)), Some(1));
    assert_eq!(areas.area_of(Vec3::NEG_Z), None);
    let touched = |x| {
        let bounds = Aabb::around([Vec3::new(x, 0.0, 5.0)]).grown(2.0);
        areas.areas_touching(&bounds.corners()).to_vec()
    };
    assert_eq!(touched(1.0), [0, 1]);
    assert_eq!(touched(-3.0), [1]);
    assert!(
        game.library
            .level("maps/a", Geometry::Source)
            .areas
            .is_none()
    );
}

#[test]
fn a_proc_that_is_out_of_date_is_said_to_be() {
    let game = Game::new(ROOM_MAP).with("maps/a.proc", ROOM_PROC.replace("door", "gate"));
    assert_found(
        &game.level(),
        Code::UncompiledMap,
        "lacks the brushes of `door`",
    );

    let game = folder(&[
        ("maps/a.map", ROOM_MAP.as_bytes()),
        ("maps/a.proc", ROOM_PROC.as_bytes()),
    ]);
    let library = Library::open(&game).unwrap();
    let level = || library.level("maps/a", Geometry::Compiled);
    assert_eq!(findings(&level(), Code::UncompiledMap), "");
    let proc = std::fs::File::options()
        .append(true)
        .open(game.path().join("maps/a.proc"));
    let hour = std::time::Duration::from_secs(3600);
    proc.unwrap()
        .set_modified(std::time::SystemTime::now() - hour)
        .unwrap();
    assert_found(&level(), Code::UncompiledMap, "is older than");
}

#[test]
fn quake_4_has_its_own_forms() {
    let brush = cube(0, "wall").replace("\" 0 0 0", "\"");
    let text = map(&brush, "").replace("Version 2", "Version 3");
    let game = Game::without_base(Dialect::Quake4, text);
    assert_eq!(triangle_count(&game.level()), 12);

    let proc = ROOM_PROC
        .replace("mapProcFile003", "PROC \"4\"\n3982170113")
        .replace("\"_area0\" 1", "\"_area0\" 1 1")
        .replace("( 0 0 0 0 0 0 0 1 )", "( 0 0 0 0 0 0 0 1 10 20 30 255 )")
        .replace("( 0 8 0 )\n", "( 0 8 0 ) ( \"_black\" 128 256 )\n");
    let level = game.with("maps/a.proc", proc).level();
    assert!(level.is_whole, "{:?}", level.diagnostics);
    assert_eq!(
        surfaces(&level)[0].mesh.vertices()[0].color,
        [10, 20, 30, 255]
    );
    assert_eq!(level.areas.as_ref().unwrap().portals.len(), 1);
}
