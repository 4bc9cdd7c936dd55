//! Each panel, used as a user would use it, with the real workers and no window.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use idmtr::frame::Show;
use idmtr::mesh::Shape;

use super::settings::Store;
use super::{Args, Workbench, panels, theme};

struct Window(egui_kittest::Harness<'static, Option<Workbench>>);

impl Window {
    fn open(path: Option<&Path>, material: &str, settings: Store) -> Self {
        let show = |ui: &mut egui::Ui, bench: &mut Option<Workbench>| {
            if let Some(bench) = bench {
                bench.update(ui.ctx(), 0.125);
                panels::show(ui, bench);
            }
        };
        let mut harness = egui_kittest::Harness::builder()
            .with_size(vec2(1280.0, 720.0))
            .build_ui_state(show, None);
        theme::install(&harness.ctx);
        let args = Args {
            path: path.map(Into::into),
            material: Some(material.to_owned()),
            paused: true,
            ..Args::default()
        };
        *harness.state_mut() = Some(args.workbench(&harness.ctx, settings).unwrap());
        let mut window = Self(harness);
        window.until(|window| {
            window.bench().latest.is_some() && !window.bench().catalog.materials.is_empty()
        });
        window
    }

    fn gallery(material: &str) -> Self {
        Self::open(None, material, Store::load(None))
    }

    fn bench(&self) -> &Workbench {
        self.0.state().as_ref().unwrap()
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        self.0.run_steps(2);
        while !holds(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "{:#?}", self.0);
            std::thread::sleep(Duration::from_millis(10));
            self.0.step();
        }
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn see(&mut self, text: &str) {
        self.until(|window| window.shows(text));
    }

    #[track_caller]
    fn click(&mut self, text: &str) {
        self.see(text);
        self.0
            .query_all_by_label(text)
            .chain(self.0.query_all_by_label_contains(text))
            .next()
            .unwrap()
            .click();
        self.0.run_steps(3);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(3);
    }

    fn drag(&mut self, label: &str) {
        let from = self.0.get_by_label(label).rect().center();
        self.0.hover_at(from);
        self.0.drag_at(from);
        self.0.hover_at(from + vec2(20.0, 10.0));
        self.0.hover_at(from + vec2(40.0, 20.0));
        self.0.drop_at(from + vec2(40.0, 20.0));
        self.0.run_steps(3);
    }
}

fn game(materials: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("materials")).unwrap();
    std::fs::write(folder.path().join("materials/a.mtr"), materials).unwrap();
    folder
}

#[test]
fn the_browser_selects_searches_and_fills_its_grid() {
    let mut window = Window::gallery("gallery/chrome");
    window.click("gallery/water");
    assert_eq!(window.bench().selected, "gallery/water");
    window.click("Files");
    window.see("gallery_effects.mtr");
    window.press(Modifiers::COMMAND, Key::F);
    window.0.get_by_label("Search").type_text("rvtpnl");
    window.until(|window| !window.shows("gallery/bricks"));
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.bench().selected, "gallery/riveted_panel");
    window.click("Grid");

    window.until(|window| {
        window
            .0
            .ctx
            .tex_manager()
            .read()
            .allocated()
            .any(|(_, texture)| texture.resolution == [144; 2])
    });
}

#[test]
fn stages_can_be_hidden_and_show_their_plots() {
    let mut window = Window::gallery("gallery/lava");
    let hidden = |window: &Window| window.bench().scene.objects[0].hidden_stages.clone();
    window.click("Hide stage 4");
    assert_eq!(hidden(&window), [4]);
    let role =
        |index: usize| window.bench().shown().unwrap().material.material.stages[index].role();
    assert_eq!(
        hidden(&window).into_iter().map(role).collect::<Vec<_>>(),
        ["diffuse"]
    );
    window.click("Solo stage 1");
    assert_eq!(hidden(&window).len(), 4);
    window.see("Plot of");
    window.see("Curve of");
}

#[test]
fn inputs_offer_only_what_is_read_and_the_clock_steps() {
    let folder = game("m { { map _white\nrgb parm7 + time } }");
    let mut window = Window::open(Some(folder.path()), "m", Store::load(None));
    assert!(!window.shows("parm4"));
    window
        .0
        .get_by_role_and_label(Role::Slider, "parm7")
        .click();
    window.until(|window| window.bench().inputs().parms[7] > 0.4);
    window.click("+1");
    assert_eq!(window.bench().scene.time, 1.0 / 60.0);
    window.click("Play");
    window.until(|window| window.bench().scene.time > 0.5);
}

#[test]
fn images_show_each_step_its_file_and_its_texels() {
    let mut window = Window::gallery("gallery/riveted_panel");
    window.click("Images");
    window.see("Picture of textures/gallery/panel_local");
    window.see("Picture of heightmap");
    window.see("panel_local.tga");
    window
        .0
        .get_by_label("Picture of textures/gallery/panel_local")
        .hover();
    window.see(") = [");
}

#[test]
fn source_shows_the_text_and_the_shader() {
    let mut window = Window::gallery("gallery/window_glass");
    window.see("materials/gallery_effects.mtr:");
    window.click("Shader");
    window.see("// Stage 0: glprogs/gallery_haze.vfp");
}

#[test]
fn a_problem_leads_to_its_material() {
    let folder = game("good { { map _white } }\nbad { translucnt }");
    let mut window = Window::open(Some(folder.path()), "good", Store::load(None));
    window.click("1 problem");
    window.click("translucnt");
    assert_eq!(window.bench().selected, "bad");
    window.click("Source");
    window.see("did you mean `translucent`?");
}

#[test]
fn the_scene_panel_and_the_picture_change_the_scene() {
    let mut window = Window::gallery("gallery/riveted_panel");
    let before = window.bench().scene.clone();
    window.drag("Picture");
    window.drag("Move light 1");
    let scene = &window.bench().scene;
    assert!(scene.camera != before.camera && scene.lights[0].position != before.lights[0].position);
    for label in ["Scene", "sphere", "Add", "projected"] {
        window.click(label);
    }
    window
        .0
        .get_by_role_and_label(Role::ComboBox, "View")
        .click();
    window.click("normals");
    let scene = &window.bench().scene;
    assert_eq!(
        (scene.objects[0].shape, scene.lights.len(), scene.show),
        (Some(Shape::Sphere), before.lights.len() + 1, Show::Normals)
    );
    assert!(scene.lights.last().unwrap().target.is_some());
}

#[test]
fn a_bad_save_is_marked_stale_until_it_is_repaired() {
    let folder = game("m { { map _white } }\nn { }");
    let save = |text: &str| std::fs::write(folder.path().join("materials/a.mtr"), text).unwrap();
    let mut window = Window::open(Some(folder.path()), "m", Store::load(None));
    save("m { { mapp _white } }\nn { }");
    window.see("materials/a.mtr:1:7");
    assert!(window.bench().is_stale());
    window.click("Show what the game draws");
    assert!(
        window
            .bench()
            .shown()
            .unwrap()
            .material
            .material
            .is_defaulted()
    );
    save("m { { map _black } }\nn { }");
    window.until(|window| window.bench().alarms().is_empty());
    window.press(Modifiers::NONE, Key::B);
    window.see("Split");
    save("m { { map _black } }\nn { twoSided }");
    window.until(|window| window.bench().selected == "n");
}

#[test]
fn the_menu_lists_shortcuts_and_damaged_settings_are_kept() {
    let folder = game("m { }");
    let path = folder.path().join("settings.toml");
    let mut store = Store::load(Some(path.clone()));
    store.remember(folder.path());
    store.save().unwrap();
    let mut window = Window::open(None, "gallery/lava", Store::load(Some(path.clone())));
    window.click("File");
    window.click(folder.path().file_name().unwrap().to_str().unwrap());
    window.until(|window| window.bench().selected == "m");
    window.click("Shortcuts");
    window.see("Save a screenshot");

    std::fs::write(&path, "window = [").unwrap();
    let mut window = Window::open(Some(folder.path()), "m", Store::load(Some(path.clone())));
    window.see("is damaged");
    _ = window.0.state_mut().as_mut().unwrap().settings.save();
    assert_eq!(std::fs::read_to_string(path).unwrap(), "window = [");
}

fn game_with(text: &str) -> tempfile::TempDir {
    let game = tempfile::tempdir().unwrap();
    std::fs::create_dir(game.path().join("materials")).unwrap();
    std::fs::write(game.path().join("materials/a.mtr"), text).unwrap();
    game
}

#[test]
fn a_save_is_followed_to_its_material_while_a_log_is_written() {
    let game = game_with("one { { map _white } }\n");
    let mut window = Window::open(Some(game.path()), "one", Store::load(None));
    window.see("No problems");
    let text = "one { { map _white } }\ntable ft { { 0, 1 } }\nbad { nonsense }\ntwo { { map _white\nrgb ft[time] } }";
    std::fs::write(game.path().join("materials/a.mtr"), text).unwrap();
    window.until(|window| {
        std::fs::write(game.path().join("qconsole.log"), "line").unwrap();
        window.shows("1 problem") && window.bench().selected == "two"
    });
}

#[test]
fn the_dialect_follows_idmtr_toml_and_the_menu() {
    let game = game_with("m { { map _white\nrgb 1 - 0.5 - 0.25 } }");
    let mut window = Window::open(Some(game.path()), "m", Store::load(None));
    window.see("1 problem");
    std::fs::write(game.path().join("idmtr.toml"), "dialect = 'darkmod'").unwrap();
    window.see("The Dark Mod");
    window.see("No problems");
    window.click("Game");
    window.click("Prey");
    window.see("1 problem");
    assert_eq!(
        (
            window.bench().game.library.dialect(),
            &*window.bench().selected
        ),
        (idmtr::Dialect::Prey, "m")
    );
}

#[test]
fn a_game_with_no_materials_says_so() {
    let game = game_with("");
    let mut window = Window::gallery("gallery/lava");
    let context = window.0.ctx.clone();
    window
        .0
        .state_mut()
        .as_mut()
        .unwrap()
        .open(&context, game.path());
    window.see("declares no materials");
}

#[test]
fn only_a_drag_changes_the_size_of_a_panel() {
    let game = game_with("m { }");
    let model = "models/mapobjects/furniture/tables/victorian_endtable_broken_01.obj";
    std::fs::create_dir_all(game.path().join(model).parent().unwrap()).unwrap();
    std::fs::write(
        game.path().join(model),
        "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3",
    )
    .unwrap();
    let mut window = Window::open(Some(game.path()), "no/such", Store::load(None));
    window
        .0
        .state_mut()
        .as_mut()
        .unwrap()
        .show_model(model)
        .unwrap();
    let layout = |window: &mut Window| {
        window.0.run_steps(10);
        (
            window.bench().settings.values.panels,
            window.bench().picture_areas[0].size(),
        )
    };
    let before = layout(&mut window);
    assert_eq!(before.0, [250.0, 330.0, 180.0]);
    window.click("Scene");
    window.0.set_size(vec2(200.0, 150.0));
    layout(&mut window);
    window.0.set_size(vec2(1280.0, 720.0));
    assert_eq!(layout(&mut window), before);
    assert!(
        window
            .0
            .query_all_by_label("Model")
            .all(|label| label.rect().height() < 30.0)
    );

    let edge = egui::pos2(250.0, 300.0);
    window.0.hover_at(edge);
    window.0.run_steps(2);
    window.0.drag_at(edge);
    window.0.run_steps(2);
    window.0.hover_at(edge + vec2(50.0, 0.0));
    window.0.run_steps(2);
    window.0.drop_at(edge + vec2(50.0, 0.0));
    let [left, others @ ..] = layout(&mut window).0;
    assert!(
        left > 280.0 && others == [330.0, 180.0],
        "{left} {others:?}"
    );
}

#[test]
fn settings_keep_their_comments_and_another_windows_games() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    std::fs::write(&path, "# mine\nfollow_edits = true # why\n").unwrap();
    let [mut first, mut second] = [(); 2].map(|()| Store::load(Some(path.clone())));
    first.remember(Path::new("/games/one"));
    second.remember(Path::new("/games/two"));
    first.save().unwrap();
    second.save().unwrap();
    first.values.follow_edits = false;
    first.save().unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(
        text.starts_with("# mine\nfollow_edits = false # why\n"),
        "{text}"
    );
    assert_eq!(
        Store::load(Some(path)).values.recent,
        ["/games/two", "/games/one"].map(Path::new)
    );
}
