//! A scene that stays: pins, lights, proportions, pairs and scene files.

use std::time::{Duration, Instant};

use egui::{Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use idmtr::glam::{Vec2, Vec3};
use idmtr::image::Image;
use idmtr::mesh::{Mesh, Shape};
use idmtr::scene::Scene;

use super::harness::Window;
use super::{game_with, write};
use crate::viewer::Args;
use crate::viewer::action::Action;
use crate::viewer::lamps::{self, Frustum};
use crate::viewer::settings::SettingsFile;

const MATERIALS: &str = "a { diffusemap _white }\nb { diffusemap _white }\n\
    glass { translucent\n{ blend add\nmap _white } }\nlights/lamp { { map _white } }\n\
    sprite { deform sprite\n{ map _white } }\nwet { water\ntranslucent\ndiffusemap _white }";

impl Window {
    fn place_of(&self, label: &str) -> Pos2 {
        self.harness.get_by_label(label).rect().center()
    }

    fn drag_to(&mut self, label: &str, to: Pos2) {
        let from = self.place_of(label);
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        self.harness.hover_at(from.lerp(to, 0.5));
        self.harness.hover_at(to);
        self.harness.drop_at(to);
        self.harness.run_steps(3);
    }

    fn subject_shape(&self) -> Option<Shape> {
        self.scene().objects[0].shape
    }

    /// The mesh that the first object is drawn with, once that has loaded.
    fn subject_mesh(&mut self) -> std::sync::Arc<Mesh> {
        let assets = |window: &Self| window.bench().subject.latest().unwrap().assets.clone();
        self.until(|window| assets(window).covers(window.scene()));
        assets(self).frame(self.scene()).surfaces[0].mesh.clone()
    }

    fn open_path(&mut self, path: std::path::PathBuf) {
        let context = self.harness.ctx.clone();
        self.bench_mut().apply(&context, Action::Open(path));
        self.harness.run_steps(3);
    }
}

#[test]
fn a_chosen_shape_and_moved_lights_stay_and_come_back_after_other_kinds_of_scene() {
    let game = game_with(MATERIALS);
    let mut window = Window::of(&game, "a");
    window.press(Modifiers::NONE, Key::Num3);
    window.drag("Move light 1");
    window.drag("Picture");
    window.click("Camera");
    let staged = window.scene().clone();

    for name in ["b", "glass", "lights/lamp", "sprite", "a"] {
        window.click(name);
        assert_eq!(window.selected(), name);
        let is_surface = name != "lights/lamp";
        assert_eq!(window.scene().lights == staged.lights, is_surface, "{name}");
        assert_eq!(window.scene().camera == staged.camera, is_surface, "{name}");
        let is_sphere = window.subject_shape() == Some(Shape::Sphere);
        assert_eq!(is_sphere, is_surface && name != "sprite", "{name}");
    }

    window.press(Modifiers::NONE, Key::P);
    window.click("glass");
    assert_eq!(window.subject_shape(), Some(Shape::Quad));
    assert_ne!(window.scene().lights, staged.lights);
    assert_ne!(window.scene().camera, staged.camera);
}

#[test]
fn a_light_comes_in_from_the_edge_to_the_pointer_and_orbits() {
    let mut window = Window::gallery("gallery/riveted_panel");
    let to = window.place_of("Picture") + vec2(60.0, -40.0);
    window.drag_to("Move light 1", to);
    assert!(window.place_of("Move light 1").distance(to) < 1.0);

    let centre = window.place_of("Picture");
    window.click("Orbit the light");
    window.until(|window| window.place_of("Move light 1").x < centre.x);
    let radius = window.place_of("Move light 1").distance(centre);
    assert!((radius - to.distance(centre)).abs() < 1.0, "{radius}");
    window.click("Pause");
    let stopped = window.scene().clone();
    window.harness.run_steps(3);
    assert_eq!(*window.scene(), stopped);
}

#[test]
fn a_projected_light_is_aimed_and_keeps_its_aim_when_it_moves() {
    let mut window = Window::gallery("gallery/riveted_panel");
    window.click("Scene");
    window.click("projected");
    let angle = |window: &Window| lamps::angle(&window.scene().lights[0]).unwrap();
    let aim = |window: &Window| Frustum::of(&window.scene().lights[0]).unwrap().aim;
    let first_angle = angle(&window);
    assert!(aim(&window).length() < 0.01);

    let to = window.place_of("Picture") + vec2(-80.0, 50.0);
    window.drag_to("Aim light 1", to);
    assert!(window.place_of("Aim light 1").distance(to) < 1.0);
    let aimed = aim(&window);
    window.drag_to("Move light 1", to + vec2(200.0, -120.0));
    assert!(aim(&window).distance(aimed) < 0.01);
    assert!((angle(&window) - first_angle).abs() < 0.01);

    let slider = egui::accesskit::Role::Slider;
    window
        .harness
        .get_by_role_and_label(slider, "Angle")
        .click();
    window.until(|window| angle(window) > first_angle + 10.0);
    window.scene().check().unwrap();
}

#[test]
fn a_tall_image_has_square_texels_and_water_lies_flat() {
    let game = game_with(&format!("door {{ diffusemap door }}\n{MATERIALS}"));
    let image = Image::from_fn(8, 32, |_, _| [200; 4]);
    std::fs::write(game.path().join("door.tga"), image.to_tga(&[])).unwrap();
    let mut window = Window::of(&game, "door");
    let cube = window.subject_mesh();
    let repeats = cube
        .vertices()
        .iter()
        .fold(Vec2::ZERO, |most, it| most.max(it.st));
    assert_eq!(repeats, Vec2::new(4.0, 1.0));

    window.click("wet");
    let water = window.subject_mesh();
    assert!(water.vertices().iter().all(|it| it.normal == Vec3::Z));

    window.click("door");
    window.press(Modifiers::NONE, Key::Num1);
    let quad = window.subject_mesh().bounds();
    assert_eq!(quad.half_size(), Vec3::new(8.0, 0.0, 32.0));
    window.click("Scene");
    window.click("Keep the image's proportions");
    let quad = window.subject_mesh().bounds();
    assert_eq!(quad.half_size(), Vec3::new(32.0, 0.0, 32.0));
}

#[test]
fn a_material_stands_beside_the_next_ones_until_it_is_let_go() {
    let game = game_with(MATERIALS);
    let mut window = Window::of(&game, "a");
    let alone = window.scene().objects.len();
    window.click("Side by side");
    for name in ["lights/lamp", "glass", "b", "Scene", "lit wall"] {
        window.click(name);
    }
    let [left, right] = window.bench().preview.pair().unwrap();
    assert_eq!(left.material.as_deref(), Some("a"));
    assert_eq!(right.material.as_deref(), Some("b"));
    assert_eq!(left.shape, right.shape);
    assert!(right.position[0] - left.position[0] > 64.0);
    assert_eq!(window.scene().objects.len(), alone + 1);

    window.press(Modifiers::NONE, Key::C);
    assert_eq!(window.scene().objects.len(), alone);
    assert_eq!(window.scene().objects[0].position, [0.0; 3]);
}

#[test]
fn a_saved_scene_opens_as_it_was_from_the_command_line_and_from_a_drop() {
    let game = game_with(MATERIALS);
    let mut window = Window::of(&game, "a");
    for label in ["Side by side", "b", "+1", "Scene", "projected"] {
        window.click(label);
    }
    window.drag("Picture");
    let saved = window.scene().clone();
    assert_eq!(saved.anisotropy, 8);
    write(&game, "scenes/pair.toml", &saved.to_toml().unwrap());
    let path = game.path().join("scenes/pair.toml");

    let args = Args {
        path: Some(path.clone()),
        ..Args::default()
    };
    let started = args.workbench(&window.harness.ctx, SettingsFile::default());
    let started = started.unwrap();
    assert_eq!(started.preview.scene.clone().with_size(saved.size), saved);
    assert_eq!(started.subject.material, "b");
    assert_eq!(started.session.game.root.as_deref(), Some(game.path()));

    let mut window = Window::gallery("gallery/lava");
    window.open_path(path);
    window.see("pair.toml");
    window.until(|window| window.harness.query_by_label("glass").is_some());
    assert_eq!(*window.scene(), saved);
    window.click("glass");
    assert_eq!(window.selected(), "glass");
    assert_eq!(window.scene().objects[0].material.as_deref(), Some("glass"));
    assert_eq!(window.scene().objects[1..], saved.objects[1..]);
    window.drag("Picture");
    window.press(Modifiers::NONE, Key::R);
    assert_eq!(window.scene().camera, saved.camera);
    window.click("Back to the studio");
    assert_eq!(window.subject_shape(), Some(Shape::Quad));
}

#[test]
fn a_scene_file_finds_its_mesh_and_a_bad_one_is_refused() {
    let game = game_with(MATERIALS);
    let elsewhere = tempfile::tempdir().unwrap();
    let text = "[camera]\nposition = [0, -90, 0]\n[[object]]\nmesh = 'm.obj'\nmaterial = 'b'\n";
    write(&elsewhere, "good.toml", text);
    write(&elsewhere, "m.obj", "v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n");
    write(&elsewhere, "bad.toml", "cmaera = 1");
    let mut window = Window::of(&game, "a");
    let before = window.scene().clone();
    window.open_path(elsewhere.path().join("bad.toml"));
    window.see("cmaera");
    assert_eq!(*window.scene(), before);

    window.open_path(elsewhere.path().join("good.toml"));
    assert_eq!(window.subject_mesh().triangles().len(), 1);
    assert_eq!(window.selected(), "b");
    let written = Scene::parse(text).unwrap();
    assert_eq!(window.scene().anisotropy, written.anisotropy);
}

#[test]
fn saves_of_a_scene_file_and_of_its_mesh_are_followed() {
    let game = game_with(MATERIALS);
    let elsewhere = tempfile::tempdir().unwrap();
    let text = "[camera]\nposition = [0, -90, 0]\n[[object]]\nmesh = 'm.obj'\nmaterial = 'b'\n";
    let triangle = "v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n";
    write(&elsewhere, "s.toml", text);
    write(&elsewhere, "m.obj", triangle);
    let mut window = Window::of(&game, "a");
    window.open_path(elsewhere.path().join("s.toml"));
    window.drag("Picture");
    let camera = window.scene().camera;

    write(&elsewhere, "s.toml", "cmaera = 1");
    window.see("cmaera");
    write(&elsewhere, "s.toml", &text.replace("'b'", "'glass'"));
    window.until(|window| window.selected() == "glass" && !window.shows("cmaera"));
    assert_eq!(window.scene().camera, camera);

    write(&elsewhere, "m.obj", &format!("{triangle}f 1 3 2\n"));
    window.until(|window| {
        let assets = &window.bench().subject.latest().unwrap().assets;
        let surfaces = assets.frame(window.scene()).surfaces;
        surfaces.iter().any(|it| it.mesh.triangles().len() == 2)
    });

    write(&elsewhere, "s.toml", &text.replace("-90", "-50"));
    window.until(|window| window.scene().camera.unwrap().position == [0.0, -50.0, 0.0]);
}

#[test]
fn escape_closes_the_list_of_keys_and_a_status_does_not_stay() {
    let game = game_with(MATERIALS);
    let mut window = Window::of(&game, "a");
    window.press(Modifiers::NONE, Key::F1);
    window.see("Previous material");
    window.press(Modifiers::NONE, Key::Escape);
    window.until(|window| !window.shows("Previous material"));

    window.bench_mut().ui.show_status("Saved a.png".to_owned());
    window.see("Saved a.png");
    let later = Instant::now() + Duration::from_secs(60);
    window.bench_mut().ui.expire_status(later);
    window.see("Following saves");
}

#[test]
fn the_time_slider_overlaps_nothing_in_a_small_window() {
    let mut window = Window::gallery("gallery/lava");
    for width in [1280.0, 1050.0, 900.0, 700.0] {
        window.harness.set_size(egui::vec2(width, 600.0));
        window.layout();
        let harness = &window.harness;
        let slider = harness.get_by_role_and_label(egui::accesskit::Role::Slider, "Time");
        let slider = slider.rect();
        assert!(slider.width() >= 60.0, "{width}: {slider:?}");
        let others = harness
            .get_all_by_label("+1")
            .chain(harness.get_all_by_value("Time"));
        for other in others {
            assert!(!other.rect().intersects(slider), "{width}: {slider:?}");
        }
    }
}
