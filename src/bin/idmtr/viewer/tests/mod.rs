//! Each panel, used as a user would use it, with the real workers and no window.

mod editing;
mod finding;
mod harness;
mod maps;
mod scenes;
mod welcome;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use idmtr::Dialect;
use idmtr::frame::Show;
use idmtr::mesh::Shape;
use tempfile::TempDir;

use super::settings::{PanelSizes, SettingsFile};
use harness::{WINDOW_SIZE, Window};

/// Replaces a file in one step, so that the watcher never sees it empty.
fn write(game: &TempDir, path: &str, text: &str) {
    let path = game.path().join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    idmtr::files::write_whole(&path, text.as_bytes()).unwrap();
}

/// Writes the game's one material file.
fn save(game: &TempDir, materials: &str) {
    write(game, "materials/a.mtr", materials);
}

fn game_with(materials: &str) -> TempDir {
    let game = tempfile::tempdir().unwrap();
    save(&game, materials);
    game
}

#[test]
fn the_browser_selects_searches_and_fills_its_grid() {
    let mut window = Window::gallery("gallery/chrome");
    window.click("gallery/bricks");
    assert_eq!(window.selected(), "gallery/bricks");
    window.click("Files");
    window.see("gallery_effects.mtr");
    window.press(Modifiers::COMMAND, Key::F);
    window.harness.get_by_label("Search").type_text("rvtpnl");
    window.until(|window| !window.shows("gallery/bricks"));
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.selected(), "gallery/riveted_panel");

    window.click("Grid");
    window.until(|window| window.thumbnail("gallery/riveted_panel").is_some());
}

#[test]
fn the_uses_tab_leads_to_a_user_and_a_models_missing_material_has_a_badge() {
    let game = game_with("wall { { map _white } }");
    let triangle = "f 1 2 3\n";
    let model =
        format!("v 0 0 0\nv 9 0 0\nv 0 9 0\nusemtl wall\n{triangle}usemtl nope\n{triangle}");
    write(&game, "models/crate.obj", &model);
    let mut window = Window::of(&game, "wall");
    window.click("Uses");
    window.see("image  _white");
    window.click("model  models/crate.obj");
    window.click("Scene");
    window.see("error in nope");
    assert!(!window.shows("error in wall"));
    assert_eq!(window.selected(), "nope");
    window.click("wall");

    write(&game, "skins/a.skin", "skin wet { * wall }");
    window.see("skin  wet");
}

#[test]
fn a_dropped_image_is_previewed_with_its_set_and_the_menu_switches_to_its_dds() {
    let game = game_with("a { }");
    let red = idmtr::image::Image::from_fn(8, 8, |_, _| [200, 0, 0, 255]);
    let folder = game.path().join("textures");
    std::fs::create_dir_all(game.path().join("dds/textures")).unwrap();
    std::fs::create_dir(&folder).unwrap();
    for name in ["wall_d.tga", "wall_h.tga"] {
        std::fs::write(folder.join(name), red.to_tga(&[])).unwrap();
    }
    let recipe = idmtr::image::DdsRecipe::new(Dialect::Doom3, false);
    std::fs::write(
        game.path().join("dds/textures/wall_d.dds"),
        red.into_dds(recipe, None),
    )
    .unwrap();

    let mut window = Window::of(&game, "a");
    let context = window.harness.ctx.clone();
    window.bench_mut().apply(
        &context,
        super::action::Action::Open(folder.join("wall_h.tga")),
    );
    window.see("A draft made from 2 images");
    assert_eq!(window.selected(), "textures/wall");
    let draws = |window: &Window, path: &str| {
        let stages = window
            .bench()
            .subject
            .latest()
            .into_iter()
            .flat_map(|it| &it.material.stages);
        let mut textures = stages.filter_map(|stage| stage.texture.as_ref());
        textures.any(|texture| texture.files.iter().any(|file| file.origin.path == path))
    };
    window.until(|window| draws(window, "textures/wall_d.tga"));
    window.click("Game");
    window.click(".dds files, as on lower settings");
    window.until(|window| draws(window, "dds/textures/wall_d.dds"));
}

#[test]
fn the_arrow_keys_step_through_the_list_and_stop_at_its_ends() {
    let game = game_with("a { } b { }");
    let mut window = Window::of(&game, "a");
    for (key, expected) in [
        (Key::ArrowUp, "a"),
        (Key::ArrowDown, "b"),
        (Key::ArrowDown, "b"),
        (Key::ArrowUp, "a"),
    ] {
        window.press(Modifiers::NONE, key);
        assert_eq!(window.selected(), expected);
    }
}

#[test]
fn stages_can_be_hidden_and_show_their_plots() {
    let mut window = Window::gallery("gallery/lava");
    window.click("Hide stage 4");
    assert_eq!(window.scene().objects[0].hidden_stages, [4]);
    let material = window.bench().subject.drawn().unwrap().compiled();
    assert_eq!(material.stages[4].role(), "diffuse");
    window.click("Solo stage 1");
    assert_eq!(window.scene().objects[0].hidden_stages, [0, 2, 3, 4]);
    window.see("Plot of");
    window.see("Curve of");
}

#[test]
fn inputs_offer_only_what_is_read_and_the_clock_steps() {
    let game = game_with("m { { map _white\nrgb parm7 + time } }");
    let mut window = Window::of(&game, "m");
    assert!(!window.shows("parm4"));
    window
        .harness
        .get_by_role_and_label(Role::Slider, "parm7")
        .click();
    window.until(|window| window.bench().preview.inputs("m").parms[7] > 0.4);
    window.click("+1");
    assert_eq!(window.scene().time, 1.0 / 60.0);
    window.click("Play");
    window.until(|window| window.scene().time > 0.5);
}

#[test]
fn images_say_how_they_are_read() {
    let game =
        game_with("m { mikktspace normalmap plate_local basecolormap _white specularmap plate_s }");
    let image = idmtr::image::Image::from_fn(4, 4, |_, _| [128; 4]);
    for file in ["plate_local.png", "plate_rmao.png"] {
        std::fs::write(game.path().join(file), image.to_png()).unwrap();
    }
    let mut window = Window::of(&game, "m");
    window.click("Images");
    window.see("green points up the picture");
    window.click("plate_s");
    window.see("Read as roughness (red), metalness (green) and occlusion (blue)");
}

#[test]
fn images_show_each_step_its_file_and_its_texels() {
    let mut window = Window::gallery("gallery/riveted_panel");
    let first_step = "Picture of textures/gallery/panel_local";
    window.click("Images");
    window.see(first_step);
    window.see("Picture of heightmap");
    window.see("panel_local.tga");
    window.harness.get_by_label(first_step).hover();
    window.see(") = [");
}

#[test]
fn an_ambient_lights_cube_leads_from_the_stages_to_its_faces() {
    let game = game_with(
        "sky { ambientLight lightAmbientDiffuse _ambientWorldDiffuseCubeMap { map _white } }",
    );
    write(&game, "darkmod.txt", "Title: Test");
    let mut window = Window::of(&game, "sky");
    window.see("ambient diffuse");
    window.click("_ambientWorldDiffuseCubeMap");
    window.see("+Z");
    window.see("32x32");
}

#[test]
fn source_shows_the_text_and_the_shader() {
    let mut window = Window::gallery("gallery/window_glass");
    window.see("materials/gallery_effects.mtr:");
    window.click("Shader");
    window.see("// Stage 0: glprogs/gallery_haze.vfp");
}

#[test]
fn source_shows_glsl_and_its_translation() {
    let game = game_with("m { { program p } }");
    std::fs::create_dir(game.path().join("glprogs")).unwrap();
    for file in ["glprogs/p.vs", "glprogs/p.fs"] {
        std::fs::write(game.path().join(file), "void main() { }").unwrap();
    }
    let mut window = Window::of(&game, "m");
    window.click("Show p.fs");
    assert_eq!(window.source_text(), "void main() { }");
    window.click("Shader");
    window.see("// Stage 0: glprogs/p.vs");
}

#[test]
fn source_shows_the_shaders_of_a_glsl_program_stage() {
    let game = game_with("m { { glslProgram p.glsl } }");
    std::fs::create_dir(game.path().join("glprogs")).unwrap();
    for file in ["glprogs/p.glslvp", "glprogs/p.glslfp"] {
        std::fs::write(game.path().join(file), "void main() { }").unwrap();
    }
    let mut window = Window::of(&game, "m");
    window.click("Show p.glslfp");
    assert_eq!(window.source_text(), "void main() { }");
    window.click("Shader");
    window.see("// Stage 0: glprogs/p.glslvp");
}

#[test]
fn a_problem_leads_to_its_material() {
    let game = game_with("good { { map _white } }\nbad { translucnt }");
    let mut window = Window::of(&game, "good");
    window.click("1 problem");
    window.click("translucnt");
    assert_eq!(window.selected(), "bad");
    window.click("Source");
    window.see("did you mean `translucent`?");
}

#[test]
fn the_scene_panel_and_the_picture_change_the_scene() {
    let mut window = Window::gallery("gallery/riveted_panel");
    let before = window.scene().clone();
    window.drag("Picture");
    assert_ne!(window.scene().camera, before.camera);
    window.drag("Move light 1");
    assert_ne!(window.scene().lights[0].position, before.lights[0].position);

    for label in ["Scene", "sphere", "Add", "projected"] {
        window.click(label);
    }
    window
        .harness
        .get_by_role_and_label(Role::ComboBox, "View")
        .click();
    window.click("normals");
    let scene = window.scene();
    assert_eq!(scene.objects[0].shape, Some(Shape::Sphere));
    assert_eq!(scene.lights.len(), before.lights.len() + 1);
    assert!(scene.lights.last().unwrap().target.is_some());
    assert_eq!(scene.show, Show::Normals);
}

#[test]
fn a_bad_save_is_marked_stale_until_it_is_repaired() {
    let game = game_with("m { { map _white } }\nn { }");
    let mut window = Window::of(&game, "m");
    save(&game, "m { { mapp _white } }\nn { }");
    window.see("materials/a.mtr:1:7");
    assert!(window.bench().subject.is_stale());
    window.click("Show what the game draws");
    let drawn = window.bench().subject.drawn().unwrap();
    assert!(drawn.compiled().is_defaulted());

    save(&game, "m { { map _black } }\nn { }");
    window.until(|window| window.bench().subject.errors().is_empty());
    window.press(Modifiers::NONE, Key::B);
    window.see("Split");
    save(&game, "m { { map _black } }\nn { twoSided }");
    window.until(|window| window.selected() == "n");
}

#[test]
fn a_save_has_only_the_pictures_drawn_again_that_it_affects() {
    let text = |a: &str, b: &str| format!("b {{ {b} }}\na {{ {{ map _white\nrgb {a} }} }}");
    let game = game_with(&text("1", ""));
    let mut window = Window::of(&game, "a");
    window.click("Follow");
    window.click("Grid");
    let revision = |window: &Window| window.bench().subject.latest().unwrap().revision;
    window.until(|window| window.thumbnail("a").is_some() && window.thumbnail("b").is_some());
    let first_revision = revision(&window);
    let first_a = window.thumbnail("a");
    let first_b = window.thumbnail("b");

    save(&game, &text("1", "twoSided\n\n"));
    window.see("materials/a.mtr:4");
    window.until(|window| window.thumbnail("b") != first_b);
    assert_eq!(revision(&window), first_revision);
    assert_eq!(window.thumbnail("a"), first_a);

    save(&game, &text("0.5", "twoSided\n\n"));
    window.until(|window| window.thumbnail("a") != first_a);
    assert_ne!(revision(&window), first_revision);
}

#[test]
fn the_menu_opens_recent_games_and_lists_shortcuts() {
    let game = game_with("m { }");
    let path = game.path().join("settings.toml");
    let mut settings = SettingsFile::load(&path);
    settings.values.remember(game.path());
    settings.save().unwrap();

    let mut window = Window::open(None, "gallery/lava", SettingsFile::load(&path));
    window.click("File");
    window.click(game.path().file_name().unwrap().to_str().unwrap());
    window.until(|window| window.selected() == "m");
    window.click("Shortcuts");
    window.see("Save a screenshot");
}

#[test]
fn damaged_settings_are_reported_and_kept() {
    let game = game_with("m { }");
    write(&game, "settings.toml", "window = [");
    let path = game.path().join("settings.toml");
    let mut window = Window::open(Some(game.path()), "m", SettingsFile::load(&path));
    window.see("is damaged");
    window.bench_mut().settings.save().unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), "window = [");
}

#[test]
fn a_save_is_followed_to_its_material_while_a_log_is_written() {
    let game = game_with("one { { map _white } }\n");
    let mut window = Window::of(&game, "one");
    window.see("No problems");
    save(
        &game,
        "one { { map _white } }\ntable ft { { 0, 1 } }\nbad { nonsense }\n\
         two { { map _white\nrgb ft[time] } }",
    );
    window.until(|window| {
        write(&game, "qconsole.log", "line");
        window.shows("1 problem") && window.selected() == "two"
    });
}

#[test]
fn the_dialect_follows_idmtr_toml_and_the_menu() {
    let game = game_with("m { { map _white\nrgb 1 - 0.5 - 0.25 } }");
    let mut window = Window::of(&game, "m");
    window.see("1 problem");
    write(&game, "idmtr.toml", "dialect = 'darkmod'");
    window.see("The Dark Mod");
    window.see("No problems");
    assert_eq!(window.scene().lights.len(), 3);
    assert_eq!(window.scene().sharpen, Some(0.5));
    window.harness.key_press(Key::H);
    window.until(|window| window.bench().preview.is_frobbed());
    window.click("Game");
    window.click("Prey");
    window.see("1 problem");
    assert_eq!(window.bench().session.library().dialect(), Dialect::Prey);
    assert_eq!(window.scene().lights.len(), 2);
    assert_eq!(window.scene().gamma, 1.0);
    assert_eq!(window.selected(), "m");
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_game_is_opened_and_says_if_it_has_no_materials() {
    let game = game_with("");
    let mut window = Window::gallery("gallery/lava");
    let dropped = Arc::new(Dropped(game.path().to_owned()));
    window.harness.input_mut().dropped_files.push(dropped);
    window.see("declares no materials");
}

#[test]
fn only_a_drag_changes_the_size_of_a_panel() {
    let game = game_with("m { }");
    let model = "models/mapobjects/furniture/tables/victorian_endtable_broken_01.obj";
    write(&game, model, "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3");
    let mut window = Window::of(&game, "no/such");
    window.bench_mut().show_model(model).unwrap();
    let before = window.layout();
    assert_eq!(before.0, PanelSizes::from([250.0, 330.0, 220.0]));

    window.click("Scene");
    window.harness.set_size(vec2(200.0, 150.0));
    window.layout();
    window.harness.set_size(WINDOW_SIZE);
    assert_eq!(window.layout(), before);
    for label in window.harness.query_all_by_label("Model") {
        assert!(label.rect().height() < 30.0);
    }

    let edge = egui::pos2(250.0, 300.0);
    window.harness.hover_at(edge);
    window.harness.run_steps(2);
    window.harness.drag_at(edge);
    window.harness.run_steps(2);
    window.harness.hover_at(edge + vec2(50.0, 0.0));
    window.harness.run_steps(2);
    window.harness.drop_at(edge + vec2(50.0, 0.0));
    let (panels, _) = window.layout();
    assert!(panels.left > 280.0, "{panels:?}");
    assert_eq!(panels.right, 330.0);
    assert_eq!(panels.bottom, 220.0);
}

#[test]
fn a_particle_is_listed_and_its_stages_can_be_hidden() {
    let game = game_with("m { { map _white } }");
    let burst = "particle burst { { material m\ncycles 1\ntime 0.5\n} { material m\ncycles 1\n} }";
    write(&game, "particles/a.prt", burst);
    let mut window = Window::of(&game, "m");
    window.click("Particles");
    window.click("burst.prt");
    window.see("2 stages");
    window.click("Solo stage 1");
    assert_eq!(window.scene().objects[0].hidden_stages, [0]);

    // It has died out after three seconds, and is then played again.
    let preview = &mut window.bench_mut().preview;
    preview.scene.time = 3.4;
    preview.advance(0.2);
    assert_eq!(preview.scene.time, 0.0);
}

#[test]
fn a_guis_parms_have_fields_and_its_windows_can_be_hidden() {
    let game = game_with("m { { map _white } }");
    let sign = "windowDef all { rect 0, 0, 640, 480 windowDef label { text \"gui::gui_parm1\" } }";
    write(&game, "guis/sign.gui", sign);
    let mut window = Window::of(&game, "guis/sign.gui");
    window.click("Hide window 1");
    assert_eq!(window.scene().objects[0].hidden_windows, [1]);

    let field = window
        .harness
        .get_by_role_and_label(Role::TextInput, "gui_parm1");
    field.focus();
    field.type_text("Door 7");
    window.until(|window| !window.scene().objects[0].gui_parms.is_empty());
    assert_eq!(window.scene().objects[0].gui_parms["gui_parm1"], "Door 7");
}
