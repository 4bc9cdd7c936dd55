//! Files as people save them, damaged files, and the limits.

use idmtr::limits;

use super::*;

#[test]
fn files_as_people_save_them_give_the_same_level() {
    let sign = entity("classname=func_animate, model=tall, gui_parm1=café {1}");
    let plain = map(&cube(0, "t/a"), &format!("// café }}\n/* {{\n*/{sign}"));
    let latin_1 = |text: String| Vec::from_iter(text.chars().map(|letter| letter as u8));
    let saved = [
        latin_1(plain.clone()),
        latin_1(plain.replace('\n', "\r\n")),
        latin_1(format!("\u{ef}\u{bb}\u{bf}{}", plain.trim_end())),
        latin_1(plain.replace("t/a", "T\\A").replace("tall", "TALL ")),
        latin_1(plain.replace("brushDef3 {", "BRUSHDEF3 { // }\n/* }\n } */ \"a\" \"}\"")),
    ];
    for (index, text) in saved.into_iter().enumerate() {
        let level = Game::new(text)
            .library
            .level("Maps\\A.MAP", Geometry::Source);
        assert_eq!(findings(&level, Code::BadMap), "", "{index}");
        assert_eq!(level.path, "maps/a");
        assert_eq!(level.models[0].gui_state.get("gui_parm1"), "café {1}");
        assert_eq!(surfaces(&level)[1].material, "t/a");
    }
}

#[test]
fn a_comma_among_numbers_ends_them_and_is_named() {
    let light = "{\n\"classname\" \"light\"\n\"_Color\" \"1,5 1 1\"\n\"text\" \"a, b\"\n}";
    let level = Game::new(map(&cube(0, "wall"), light)).level();
    assert_eq!(level.lights[0].parms[..3], [1.0, 0.0, 0.0]);
    let said = findings(&level, Code::PartialMap);
    assert_eq!(said.matches("at the comma").count(), 1, "{said}");
}

#[test]
fn a_bad_brush_or_line_costs_only_itself() {
    let bad = cube(128, "wall").replace("0 1 0 -64", "0 1 x -64");
    let flat = cube(256, "wall").replace("0 0 1 -64", "0 0 1 0");
    let open = cube(384, "wall").replace("0 0 1 -64", "0 0 -1 0");
    let lights = "{\n\"classname\" \"light\"\n\"_color\" \"1 0\n}".to_owned()
        + &entity("classname=light, light_up=1 0 0");
    let level = Game::new(map(&[bad, cube(0, "wall"), flat, open].concat(), &lights)).level();
    assert!(level.is_whole);
    assert_eq!(triangle_count(&level), 12);
    assert_eq!(level.lights.len(), 1);
    let cause = "maps/a.map:7:7: error[bad-map]: expected a number, found `x`";
    assert_found(&level, Code::BadMap, cause);
    assert_found(&level, Code::BadMap, "a string that ends on its line");
    assert_eq!(findings(&level, Code::PartialMap).lines().count(), 3);
}

#[test]
fn a_map_that_is_cut_off_is_whole_only_between_entities() {
    let text = map(&cube(0, "wall"), &entity("classname=light"));
    let mut whole = Vec::new();
    for end in 0..text.len() {
        let level = Game::new(&text[..end]).level();
        if level.is_whole {
            whole.push(level.entities.len());
        } else {
            assert_found(&level, Code::BadMap, "maps/a.map:");
        }
    }
    // The world, without and with its line end; then the light.
    assert_eq!(whole, [1, 1, 2]);
}

#[test]
fn a_proc_is_whole_only_with_its_nodes() {
    let game = Game::new(ROOM_MAP);
    let end_of_nodes = ROOM_PROC.find("\nshadowModel").unwrap();
    let first_area = ROOM_PROC.find("\nmodel { \"_area1").unwrap();
    for end in first_area + 2..end_of_nodes {
        game.save("maps/a.proc", &ROOM_PROC[..end]);
        let level = game.level();
        assert!(!level.is_whole, "{}", &ROOM_PROC[..end]);
        assert_found(&level, Code::BadMap, "maps/a.proc:");
    }
}

#[test]
fn a_missing_map_and_one_in_utf_16_are_named() {
    let game = Game::new(b"\xff\xfeV\0e\0");
    assert_found(&game.level(), Code::BadMap, "UTF-16");
    let level = game.library.level("maps/b", Geometry::Compiled);
    assert!(!level.is_whole);
    assert_found(&level, Code::BadMap, "cannot find `maps/b.map`");
}

#[test]
fn the_counts_and_indices_of_a_proc_are_checked() {
    let cases = [
        (
            "\"wall\" 3 3\n",
            "\"wall\" 999999999 3\n",
            "at most 4194304 vertices",
        ),
        ("\"wall\" 3 3\n", "\"wall\" 4000000 3\n", "expected `(`"),
        ("\"_area1\" 0", "\"_area1\" 999999999", "expected `{`"),
        ("0 1 2 }\n}", "0 1 3 }\n}", "the index of a vertex, below 3"),
        ("{ 2 1", "{ 999999999 1", "at most 16384 areas"),
        ("4 0 1", "4 0 2", "the index of an area, below 2"),
        ("nodes { 2", "nodes { 999999999", "the number of the nodes"),
        ("-1 -2", "-1 -3", "one of the 2 areas"),
        ("-1 -2", "-1 1", "a node that no other leads to"),
        ("-1 -2", "-1 2", "a node below 2"),
    ];
    for (right, wrong, message) in cases {
        let game = Game::new(ROOM_MAP).with("maps/a.proc", ROOM_PROC.replace(right, wrong));
        assert!(!game.level().is_whole);
        assert_found(&game.level(), Code::BadMap, message);
    }
}

#[test]
fn the_tree_of_a_proc_has_a_limit_on_its_depth() {
    let level_with_chain = |depth: usize| {
        let (start, _) = ROOM_PROC.split_once("nodes {").unwrap();
        let mut text = format!("{start}nodes {{ {depth}\n");
        for next in 1..depth {
            text += &format!("( 1 0 0 0 ) {next} -1\n");
        }
        text += "( 1 0 0 0 ) -1 -2 }";
        Game::new(ROOM_MAP).with("maps/a.proc", text).level()
    };
    assert!(level_with_chain(limits::MAP_TREE_DEPTH).is_whole);
    let too_deep = level_with_chain(limits::MAP_TREE_DEPTH + 1);
    assert!(!too_deep.is_whole);
    assert_found(&too_deep, Code::BadMap, "at most 1024 nodes deep");
}

#[test]
fn brushes_and_patches_have_limits() {
    let side = "( 0 0 1 0 ) ( ( 1 0 0 ) ( 0 1 0 ) ) wall\n";
    let patch = |header: &str| {
        let list = "( ( 0 0 0 0 0 ) ( 0 1 1e16 0 0 ) ( 0 2 0 0 0 ) )";
        format!("{{ {header} ( {} ) }} }}", list.repeat(3))
    };
    let primitives = [
        format!(
            "{{ brushDef3 {{ {} }} }}",
            side.repeat(limits::BRUSH_SIDES + 1)
        ),
        patch("patchDef2 { wall ( 999999 3 0 0 0 )"),
        patch("patchDef3 { wall ( 3 3 999999 1 0 0 0 )"),
        patch("patchDef3 { wall ( 3 3 256 256 0 0 0 )"),
        patch("patchDef2 { wall ( 3 3 0 0 0 )"),
        cube(0, "wall"),
    ];
    let level = Game::new(map(&primitives.join("\n"), "")).level();
    assert_eq!(triangle_count(&level), 12);
    assert_found(&level, Code::BadMap, "the limit of 256 sides");
    assert_found(&level, Code::BadMap, "at most 255 control points");
    assert_found(&level, Code::BadMap, "at most 256 steps");
    assert_eq!(findings(&level, Code::OverLimit).lines().count(), 2);
}

#[test]
fn entities_inheritance_and_attachments_have_limits() {
    let level = Game::new(map("", &"{}".repeat(limits::MAP_ENTITIES))).level();
    assert_found(&level, Code::BadMap, "at most 65536 entities");

    let link = |index| format!("entityDef c{index} {{ \"inherit\" \"c{}\" }}\n", index + 1);
    let mut classes: String = (0..100).map(link).collect();
    classes += r#"entityDef twin { "inherit" "light" "def_attach1" "twin" "def_attach2" "twin" }
        model circle { inherit circle }"#;
    let entities = entity("classname=c0, model=circle") + &entity("classname=twin");
    let game = Game::without_base(Dialect::DarkMod, map("", &entities));
    let level = game.with("def/b.def", classes).level();
    assert_eq!(level.lights.len(), (2 << limits::ATTACHMENT_DEPTH) - 1);
    assert_found(&level, Code::OverLimit, "64 ancestors is passed by `c0`");
    assert_found(&level, Code::OverLimit, "is passed by `twin`");
}

#[test]
fn a_long_value_that_many_entities_inherit_has_a_limit() {
    let value = "x".repeat(1 << 20);
    let class = format!(r#"entityDef long {{ "inherit" "light" "note" "{value}" }}"#);
    let game = Game::new(map("", &entity("classname=long").repeat(2000)));
    let level = game.with("def/b.def", class).level();
    assert_eq!(level.lights.len(), (limits::MAP_KEY_BYTES >> 20) - 1);
    assert_found(&level, Code::OverLimit, "1024 MiB of keys");
}

#[test]
fn a_comment_that_runs_over_old_mac_line_ends_is_named() {
    let map = b"Version 2\r// entity 0\r{\r\"classname\" \"worldspawn\"\r}\r";
    let game = crate::support::folder(&[("maps/a.map", map), ("materials/a.mtr", b"")]);
    crate::support::run_in(&game, "check").is(1, &["carriage return alone"]);
}

#[test]
fn a_map_past_the_limit_of_vertices_keeps_those_within_it() {
    // Each has 65,536 vertices, and all lie in one cell.
    let row = |x| format!("( ( {x} 0 0 0 0 ) ( {x} 9 9 0 0 ) ( {x} 18 0 0 0 ) )");
    let rows = [0, 9, 18].map(row).concat();
    let patch = format!("{{ patchDef3 {{ \"wall\" ( 3 3 255 255 0 0 0 ) ( {rows} ) }} }}\n");
    let level = Game::new(map(&patch.repeat(33), "")).level();
    assert_found(&level, Code::OverLimit, "2097152 vertices");
    let all = surfaces(&level).into_iter();
    let count: usize = all.map(|surface| surface.mesh.vertices().len()).sum();
    assert_eq!(count, 32 << 16);
}

#[test]
fn keys_that_a_limit_leaves_out_are_reported() {
    let parms = |count| {
        let keys: String = (0..count)
            .map(|index| format!(", gui_parm{index}=a"))
            .collect();
        Game::new(map("", &entity(&format!("classname=func_static{keys}")))).level()
    };
    assert_eq!(findings(&parms(256), Code::OverLimit), "");
    assert_found(&parms(257), Code::OverLimit, "`gui_parm`");

    let world = format!(
        "\"overrideMaterial\" \"{}\"\n{}",
        "a".repeat(5000),
        cube(0, "wall")
    );
    let level = Game::new(map(&world, "")).level();
    assert_found(&level, Code::OverLimit, "`overrideMaterial`");
    assert_eq!(surfaces(&level)[0].material, "wall");
}

#[test]
fn a_no_break_space_is_named() {
    let proc = ROOM_PROC.replace("nodes {", "nodes\u{a0}{");
    let level = Game::new(ROOM_MAP).with("maps/a.proc", proc).level();
    assert_found(&level, Code::BadMap, "holds a no-break space");
}
