//! Classes, keys, and what is assumed without a base game.

use glam::Vec3;

use super::*;

fn position(transform: glam::Mat4) -> Vec3 {
    transform.w_axis.truncate()
}

#[test]
fn a_key_comes_from_the_map_then_the_class_then_each_parent_in_turn() {
    let classes = r#"entityDef a { "inherit_z" "b" "inherit_a" "c" "shaderParm4" "1" }
        entityDef b { "inherit" "d" "shaderParm4" "2" }
        entityDef c { "inherit" "light" "shaderParm5" "3" "shaderParm6" "3" "shaderParm7" "3" }
        entityDef d { "inherit" "a" "inherit2" "nothing" "shaderParm5" "4" "shaderParm7" "4" }"#;
    let light = entity("classname=A, SHADERPARM7=, _color=0.5 2, shaderParm8=9");
    let level = Game::new(map("", &light))
        .with("def/b.def", classes)
        .level();
    let parms = [0.5, 2.0, 0.0, 1.0, 1.0, 4.0, 3.0, 0.0, 0.0];
    assert_eq!(level.lights[0].parms[..9], parms);
}

#[test]
fn only_an_animated_entity_shows_a_model_declaration() {
    let entities = entity("classname=func_static, model=tall")
        + &entity("classname=func_animate, model=tall, origin=1 2 3");
    let level = Game::new(map("", &entities)).level();
    let materials: Vec<_> = surfaces(&level).iter().map(|it| &it.material).collect();
    assert_eq!(materials, ["blue", "_default"]);
    assert_eq!(
        position(level.models[0].transform),
        Vec3::new(1.0, 2.0, -5.0)
    );
    assert_eq!(surfaces(&level)[1].mesh.bounds().max, Vec3::splat(8.0));
    assert_found(
        &level,
        Code::PartialMap,
        "only an animated entity can show `tall`",
    );
}

#[test]
fn an_open_door_has_moved_by_its_size_less_its_lip() {
    let keys = "classname=func_door, name=d, model=d, angle=90, start_open=1, lip=6";
    let door = entity(keys).replace('}', &(cube(0, "wall") + "}"));
    let level = Game::new(map("", &door)).level();
    let expected = glam::Mat4::from_translation(Vec3::Y * 60.0);
    assert!(level.models[0].transform.abs_diff_eq(expected, 1e-4));
}

#[test]
fn the_dark_mod_attaches_entities_and_hands_keys_down() {
    let level = Game::without_base(Dialect::DarkMod, ROOM_MAP).level();
    let flame = &level.lights[1];
    assert_eq!(level.entities[flame.entity].name, "flame on lantern");
    assert_eq!(flame.parms[..3], [1.0, 0.5, 0.0]);
    assert_eq!(position(flame.transform), Vec3::new(16.0, 4.0, 40.0));
    let forward = flame.transform.transform_vector3(Vec3::X);
    assert!(forward.abs_diff_eq(Vec3::NEG_X, 1e-5));
    assert_eq!(Game::new(ROOM_MAP).level().lights.len(), 1);
}

#[test]
fn without_a_base_game_classes_are_assumed_and_each_kind_of_loss_is_named_once() {
    let entities = [
        "classname=info_player_deathmatch, origin=9 9 9",
        "classname=info_player_start, origin=1 2 3, angle=90",
        "classname=light, texture=lights/biground1",
        "classname=atdm:lamp_oil_lit",
        "classname=atdm:lamp_oil_unlit",
        "classname=func_emitter, model=smoke.prt",
        "classname=func_static, model=models/b.lwo",
        "classname=atdm:chair, model=models/c.lwo",
    ];
    let text = map(
        &cube(0, "textures/common/clip"),
        &entities.map(entity).concat(),
    );
    let game = Game::without_base(Dialect::Doom3, text);
    let level = game.level();
    let start = level.start.unwrap();
    assert_eq!(start.eye, Vec3::new(1.0, 2.0, 71.0));
    assert_eq!(start.yaw.round(), 90.0);
    assert_eq!(level.lights.len(), 2);
    assert_eq!(level.lights[0].material, "_studio/lamp");
    assert!(matches!(
        level.models[..],
        [PlacedModel {
            look: Look::Particle { .. },
            ..
        }]
    ));
    assert_eq!(findings(&level, Code::BuiltIn).lines().count(), 3);
    assert_found(
        &level,
        Code::NotDrawn,
        "2 models: `models/b.lwo`, `models/c.lwo`",
    );

    let level = game.with("def/base.def", BASE).level();
    assert_eq!(level.lights[0].material, "lights/biground1");
    assert_eq!(findings(&level, Code::BuiltIn), "");
    assert_found(&level, Code::BadModel, "1 model: `models/b.lwo`");
    assert_found(&level, Code::PartialMap, "`atdm:chair`");
}

#[test]
fn without_a_base_game_lights_fade_and_guessed_ones_are_dim() {
    let entities = [
        "classname=light",
        "classname=atdm:torch_wall",
        "classname=atdm:torch_wall, _color=0.8 0.5 0.2",
        "classname=atdm:ambient_world, light_radius=900 900 900, _color=0.05 0.05 0.05",
        "classname=atdm:ambient_world, light_radius=900 900 900",
    ];
    let game = Game::without_base(Dialect::DarkMod, map("", &entities.map(entity).concat()));
    let level = game.level();
    let lights = level.lights.iter();
    let found: Vec<_> = lights.map(|it| (&*it.material, it.parms[0])).collect();
    let (lamp, ambient) = ("_studio/lamp", "_studio/ambient_world");
    let expected = [
        (lamp, 1.0),
        (lamp, 0.45),
        (lamp, 0.8),
        (ambient, 0.05),
        (ambient, 0.1),
    ];
    assert_eq!(found, expected);

    let own = "lights/defaultPointLight { { map _white } }";
    let level = game.with("materials/b.mtr", own).level();
    assert_eq!(level.lights[0].material, "lights/defaultpointlight");
}

#[test]
fn a_lamp_that_is_off_keeps_its_model_and_darkens_it() {
    let lamp = entity("classname=light, model=missing.ase, _color=1 1 0, start_off=1");
    let level = Game::new(map("", &lamp)).level();
    assert_eq!(level.models[0].colored_by_light, Some(0));
    assert_eq!(level.models[0].parms[..4], [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(level.lights[0].parms, level.models[0].parms);
}

#[test]
fn the_stand_in_for_an_ambient_light_compiles_in_the_games_dialect() {
    let light = entity("classname=light, texture=lights/ambientlight");
    for dialect in [Dialect::Doom3, Dialect::DarkMod] {
        let game = Game::without_base(dialect, map(&cube(0, "wall"), &light));
        let loaded = game.library.load_light(&game.level().lights[0].material);
        assert!(loaded.compiled().errors.is_empty(), "{dialect:?}");
        assert_eq!(
            loaded.compiled().light,
            idmtr::material::LightKinds::AMBIENT
        );
    }
}
