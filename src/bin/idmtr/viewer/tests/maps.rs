//! The panels while a map is open.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use idmtr::glam::Vec3;
use idmtr::scene::SceneCamera;

use super::{Window, game_with, write};

const HALL: &str = "maps/gallery.map";

impl Window {
    fn camera(&self) -> SceneCamera {
        self.scene().camera.unwrap()
    }

    fn eye(&self) -> Vec3 {
        self.camera().position.into()
    }

    fn hover_over_picture(&mut self) {
        self.harness.get_by_label("Picture").hover();
        self.harness.run_steps(3);
    }
}

#[test]
fn a_map_from_the_browser_stays_whatever_is_selected_until_it_is_left() {
    let mut window = Window::gallery("gallery/chrome");
    window.click("Maps");
    window.click(HALL);
    window.see("Built from the .map");
    assert_eq!(window.scene().map.as_deref(), Some("maps/gallery"));
    let camera = window.camera();

    window.click("Materials");
    window.click("gallery/lava");
    window.see("Plot of");
    assert_eq!(window.camera(), camera);
    assert!(window.scene().objects.is_empty());

    window.click("Back to the studio");
    assert_eq!(window.scene().map, None);
    let subject = &window.scene().objects[0];
    assert_eq!(subject.material.as_deref(), Some("gallery/lava"));
}

#[test]
fn keys_fly_with_the_lamp_unless_they_are_typed() {
    let mut window = Window::gallery(HALL);
    let start = window.eye();
    window.click("Lamp");
    window.press(Modifiers::NONE, Key::W);
    window.press(Modifiers::NONE, Key::A);
    window.press(Modifiers::NONE, Key::Q);
    let eye = window.eye();
    assert!(eye.cmpgt(start).all(), "{eye}");
    assert_eq!(window.scene().lights[0].position[..2], [eye.x, eye.y]);

    let before = window.camera();
    window.drag("Picture");
    let after = window.camera();
    assert_eq!(after.position, before.position);
    assert!(after.target[1] < before.target[1], "it turns right");
    assert!(after.target[2] < before.target[2], "it looks down");

    window.press(Modifiers::NONE, Key::R);
    assert_eq!(window.eye(), start);
    window.press(Modifiers::COMMAND, Key::F);
    window.press(Modifiers::NONE, Key::W);
    assert_eq!(window.eye(), start);
}

#[test]
fn show_in_map_visits_each_place_from_within_the_room() {
    let mut window = Window::gallery(HALL);
    for name in ["bricks", "lava", "console", "shadow_lamp", "campfire.prt"] {
        window.bench_mut().select(&format!("gallery/{name}"));
        for _ in 0..3 {
            window.click("Show in map");
            let eye = window.eye();
            let is_inside = eye.cmpgt(Vec3::new(0.0, -192.0, 0.0)).all()
                && eye.cmplt(Vec3::new(576.0, 192.0, 256.0)).all();
            assert!(is_inside, "{name}: {eye}");
        }
    }
    window.bench_mut().select("gallery/shadow_lamp");
    window.click("Show in map");
    window.see("On lava_glow");
    window.click("Show in map");
    window.see("On screen_glow");

    window.bench_mut().select("gallery/water");
    window.click("Show in map");
    window.see("does not use gallery/water");
}

#[test]
fn a_light_is_picked_with_its_parms_which_follow_the_map() {
    let map = |red: f32| {
        format!(
            "Version 2\n{{\n\"classname\" \"worldspawn\"\n}}\n\
             {{\n\"classname\" \"info_player_start\"\n}}\n\
             {{\n\"classname\" \"light\"\n\"name\" \"bulb\"\n\"origin\" \"200 60 0\"\n\
             \"texture\" \"glow\"\n\"_color\" \"{red} 1 1\"\n}}\n"
        )
    };
    let game = game_with("glow { { map _white\ncolored } }");
    write(&game, "maps/x.map", &map(0.25));
    let mut window = Window::of(&game, "maps/x.map");
    window.hover_over_picture();
    window.click("Select bulb");
    assert_eq!(window.selected(), "glow");
    window.see("maps/x.map:8");
    let red = |window: &Window| window.bench().preview.inputs("glow").parms[0];
    assert_eq!(red(&window), 0.25);

    window.press(Modifiers::NONE, Key::S);
    let camera = window.camera();
    write(&game, "maps/x.map", &map(0.5));
    window.until(|window| red(window) == 0.5);
    assert_eq!(window.camera(), camera);

    write(&game, "maps/x.map", map(0.75).trim_end_matches("}\n"));
    window.until(|window| window.bench().subject.is_stale());
    assert_eq!(red(&window), 0.5);
}

#[test]
fn the_key_of_a_shortcut_does_not_fly_once_its_modifier_is_let_go() {
    let mut window = Window::gallery(HALL);
    let start = window.eye();
    window
        .harness
        .key_down_modifiers(Modifiers::COMMAND, Key::D);
    window.harness.run_steps(3);
    window.harness.key_up(Key::D);
    window.harness.run_steps(3);
    assert_eq!(window.eye(), start);
}

#[test]
fn a_bad_line_of_the_map_is_named_above_the_picture() {
    let game = game_with("a { }");
    let world = "Version 2\n{\n\"classname\" \"worldspawn\"\n\"_color\" \"0 1 0\n}\n";
    write(&game, "maps/a.map", world);
    let mut window = Window::of(&game, "maps/a.map");
    window.see("a.map:4: ");
}
