//! Finding things: the full grid of thumbnails, the lists, the search and the Problems panel.

use egui::accesskit::Role;
use egui::{Key, Modifiers, OutputCommand};
use egui_kittest::kittest::Queryable;
use idmtr::image::Image;
use tempfile::TempDir;

use super::harness::Window;
use super::{game_with, save, write};

const TRIANGLE: &str = "v 0 0 0\nv 9 0 0\nv 0 9 0\nusemtl wood\nf 1 2 3";

fn write_image(game: &TempDir, path: &str, width: usize, height: usize) {
    let image = Image::from_fn(width, height, |_, _| [200, 0, 0, 255]);
    std::fs::write(game.path().join(path), image.to_tga(&[])).unwrap();
}

impl Window {
    fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    /// Replaces the text of a field.
    fn retype(&mut self, field: &str, text: &str) {
        self.harness.get_by_label(field).focus();
        self.harness.run_steps(2);
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.get_by_label(field).type_text(text);
        self.harness.run_steps(3);
    }

    fn right_click(&mut self, label: &str) {
        self.see(label);
        let mut found = self.harness.query_all_by_label_contains(label);
        found.next().unwrap().click_secondary();
        drop(found);
        self.harness.run_steps(3);
    }

    fn thumbnail_aspect(&mut self, name: &str) -> f32 {
        self.until(|window| window.thumbnail(name).is_some());
        let id = self.thumbnail(name).unwrap();
        let [width, height] = self
            .harness
            .ctx
            .tex_manager()
            .read()
            .meta(id)
            .unwrap()
            .resolution;
        width as f32 / height as f32
    }
}

#[test]
fn the_full_grid_has_true_aspects_and_editor_images_and_leads_back_to_the_picture() {
    let game = game_with("a/door { diffusemap tall }\nb/clip { qer_editorimage wide\n}\nb/z { }");
    write_image(&game, "tall.tga", 16, 64);
    write_image(&game, "wide.tga", 64, 32);
    let mut window = Window::of(&game, "a/door");
    window.press(Modifiers::COMMAND, Key::G);
    assert!(!window.has("Stages"));
    assert_eq!(window.thumbnail_aspect("a/door"), 0.25);
    assert_eq!(window.thumbnail_aspect("b/clip"), 2.0);
    window.see("b/clip is invisible in the game");
    assert!(!window.shows("a/door is invisible"));

    window.click("b/");
    window.see("2 shown");
    window.click("b/clip");
    window.press(Modifiers::NONE, Key::ArrowRight);
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.selected(), "b/z");
    assert!(window.has("Stages"));
}

#[test]
fn the_full_grid_comes_to_rest_though_the_selection_is_animated() {
    let game = game_with("m { { map _white\nrgb time } }");
    let mut window = Window::of(&game, "m");
    window.see("No problems");
    window.click("Play");
    window.click("Full");
    window.harness.remove_cursor();
    window.until(|window| window.thumbnail("m").is_some());
    window.until(|window| !window.harness.ctx.has_requested_repaint());
}

#[test]
fn the_search_finds_images_programs_keywords_and_problems() {
    let game = game_with(
        "one { diffusemap stone }\n\
         two { { program heatHaze.vfp\nfragmentMap 0 _currentRender } }\n\
         six { twoSided { map _white } }\n\
         ten { { map nowhere } }\nstone { }",
    );
    write_image(&game, "stone.tga", 4, 4);
    let mut window = Window::of(&game, "one");
    let search = |window: &mut Window, text: &str, expected: &[&str]| {
        window.retype("Search", text);
        window.until(|window| {
            let listed = |name: &&str| {
                let mut rows = window
                    .harness
                    .query_all_by_role_and_label(Role::Button, name);
                rows.any(|row| row.rect().left() < 100.0)
            };
            let names = ["one", "two", "six", "ten", "stone"].into_iter();
            names.filter(listed).eq(expected.iter().copied())
        });
    };
    search(&mut window, "heatHaze.vfp", &["two"]);
    search(&mut window, "stone", &["one", "stone"]);
    search(&mut window, "image:STONE", &["one"]);
    search(&mut window, "problem:nowhere", &["ten"]);
    search(&mut window, "keyword:twoSided image:_white", &["six"]);
    save(&game, "one { twoSided { map _white } }\nsix { }");
    search(&mut window, "twosided", &["one"]);
}

#[test]
fn models_and_skins_are_listed_and_a_name_is_copied() {
    let game = game_with("wood { { map _white } }\npaint { { map _black } }");
    write(&game, "models/barrel.obj", TRIANGLE);
    write(&game, "models/crate.obj", TRIANGLE);
    let skins = "skin any { wood paint }\nskin red { model models/crate.obj\nwood paint }";
    write(&game, "skins/a.skin", skins);
    let mut window = Window::of(&game, "paint");
    window.click("Models");
    window.click("models/barrel.obj");
    assert_eq!(window.bench().preview.model(), Some("models/barrel.obj"));
    window.press(Modifiers::NONE, Key::ArrowDown);
    assert_eq!(window.bench().preview.model(), Some("models/crate.obj"));
    window.click("models/barrel.obj");

    window.click("Skins");
    window.click("red.skin");
    assert_eq!(window.bench().preview.model(), Some("models/crate.obj"));
    assert_eq!(window.scene().objects[0].skin.as_deref(), Some("red"));
    window.right_click("red.skin");
    window.harness.get_by_label("Copy name").click();
    let copied = OutputCommand::CopyText("red".to_owned());
    window.harness.step();
    assert!(
        window
            .harness
            .output()
            .platform_output
            .commands
            .contains(&copied)
    );

    window.click("Scene");
    window
        .harness
        .get_by_role_and_label(Role::ComboBox, "Skin")
        .click();
    window.see("red (this model's)");
    let top = |label| window.harness.get_by_label(label).rect().top();
    assert!(top("red (this model's)") < top("any"));
    assert!(window.harness.ctx.text_edit_focused());
}

#[test]
fn twenty_thousand_problems_are_grouped_and_filtered() {
    let many = (0..20_000).map(|index| format!("m/{index} {{ {{ map gone/{index} }} }}\n"));
    let game = game_with(&String::from_iter(many));
    write(&game, "materials/b.mtr", "typo { translucnt }\ntypo { }");
    let mut window = Window::of(&game, "m/7");
    window.click(" problems");
    window.see("missing-image  (20000)");
    window.click("unknown-keyword  (1)");
    window.see("translucnt");

    window.click("20001 errors");
    assert!(window.shows("duplicate  (1)") && !window.shows("missing-image  ("));
    window.click("20001 errors");
    window.click("By file");
    window.see("materials/b.mtr  (2)");
    window.click("Selection");
    window.see("materials/a.mtr  (1)");
    window.click("Selection");
    window.retype("Filter the problems", "missing-image gone/1234");
    window.see("materials/a.mtr  (11)");
    window.right_click("gone/1234");
    window.click("Only this file");
    window.see("materials/a.mtr  (20000)");
}

#[test]
fn an_image_is_enlarged_by_a_click_and_its_texel_moves_nothing() {
    let mut window = Window::gallery("gallery/riveted_panel");
    let first = "Picture of textures/gallery/panel_local";
    window.click("Images");
    window.see("Picture of heightmap");
    let top_of_last =
        |window: &Window| window.harness.get_by_label("Picture of the texture").rect();
    let before = top_of_last(&window);
    window.harness.get_by_label(first).hover();
    window.see(") = [");
    assert_eq!(top_of_last(&window), before);

    window.click(first);
    let enlarged = window.harness.get_by_label_contains("Enlarged");
    assert!(enlarged.rect().height() > 500.0);
    window.press(Modifiers::NONE, Key::Escape);
    assert!(!window.shows("Enlarged"));
}

#[test]
fn a_game_opens_on_a_material_that_shows_something() {
    let absent = (0..500).map(|index| format!("m/{index} {{ diffusemap gone }}\n"));
    let game = game_with(&String::from_iter(absent));
    let others = "blank { }\nsky { { map _currentRender } }\n\
                  inked {\ndiffusemap _white\n{ blend filter }\n}\nglow { { map _white } }";
    write(&game, "materials/b.mtr", others);
    let mut window = Window::gallery("gallery/lava");
    let dropped = std::sync::Arc::new(super::Dropped(game.path().to_owned()));
    window.harness.input_mut().dropped_files.push(dropped);
    window.until(|window| window.selected() == "glow");
}
