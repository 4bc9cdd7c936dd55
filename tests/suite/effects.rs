//! Particles, GUIs and marks, where no recorded scene says what they have to be.

use idmtr::files::Memory;
use idmtr::frame::{Output, Plan};
use idmtr::gpu::Fusion;
use idmtr::image::Image;
use idmtr::scene::{Exhibit, Scene, SceneAssets};
use idmtr::{Dialect, Library};

use crate::support::*;

fn library_of(dialect: Dialect, texts: &[(&str, &str)]) -> Library {
    let files = Memory::default();
    for (path, text) in texts {
        files.insert(path, text.as_bytes().to_vec());
    }
    Library::new(files, options(dialect).with_supply_missing(true))
}

fn scene_of(library: &Library, name: &str) -> Scene {
    let scene = Exhibit::named(library, name).scene(library);
    scene.with_size([64, 64])
}

fn drawn(library: &Library, scene: &Scene) -> Image {
    let mut renderer = renderer(&GPU, Fusion::On);
    draw(&GPU, &mut renderer, library, scene, "".as_ref())
}

fn plan(library: &Library, scene: &Scene) -> Plan {
    let assets = SceneAssets::load(scene, library, "".as_ref()).unwrap();
    let frame = assets.frame(scene);
    Plan::new(&frame.to_world(), &frame, Output::new(scene.size))
}

#[test]
fn a_material_with_decal_info_is_shown_as_a_mark_that_fades() {
    let text = "hole { polygonOffset\ndecalInfo 1 2 ( 1 1 1 1 ) ( 0 0 0 0 )
        { blend add\nmap _white\ncolor 0, 0, 1, 1\nvertexColor } }";
    let library = library_of(Dialect::Doom3, &[("materials/a.mtr", text)]);
    assert_eq!(Exhibit::named(&library, "hole").duration(), Some(3.5));
    let mut scene = scene_of(&library, "hole");
    scene.lights.clear();
    for (time, blue) in [(0.5, 255), (2.0, 127), (3.0, 0)] {
        scene.time = time;
        assert_eq!(drawn(&library, &scene).texel(32, 32)[2], blue, "at {time}");
    }
}

#[test]
fn what_emits_or_shows_itself_comes_to_an_end() {
    let library = library_of(
        Dialect::Doom3,
        &[
            (
                "materials/a.mtr",
                "both { deform particle again\nguiSurf guis/a.gui\n{ map _white } }",
            ),
            ("particles/a.prt", "particle again { { material both\n} }"),
            (
                "guis/a.gui",
                "windowDef all { rect 0, 0, 640, 480 background \"both\" }",
            ),
        ],
    );
    let loaded = library.load("both");
    let mut messages = loaded.diagnostics.iter().map(|finding| &finding.message);
    assert!(messages.any(|message| message.contains("are not drawn")));
    assert!(
        loaded.particles.as_ref().unwrap().materials[0]
            .particles
            .is_none()
    );
    assert!(plan(&library, &scene_of(&library, "both")).draw_count() < 20);
}

#[test]
fn a_view_has_a_limit_of_particles() {
    let stages = "{ material m\ncount 2000000000\nbunching 0\n}".repeat(40);
    let flood = format!("particle flood {{ {stages} }}");
    let library = library_of(Dialect::Doom3, &[("particles/a.prt", &flood)]);
    let mut scene = Scene::for_particle(&library.particle("other"));
    scene.objects[0].model = Some("flood.prt".into());
    let plan = plan(&library, &scene);
    assert!(plan.notes()[0].message.contains("than the limit"));
    assert!(plan.draw_count() < 40);
}

#[test]
fn particles_and_guis_are_drawn_in_the_dark_mods_picture_too() {
    let library = library_of(
        Dialect::DarkMod,
        &[
            (
                "materials/a.mtr",
                "glow { { blend add\nmap _white\nvertexColor } }",
            ),
            (
                "particles/a.prt",
                "particle ball { { material glow\nspeed 0\ncolor 1 0 0 1\n} }",
            ),
            (
                "guis/a.gui",
                "windowDef all { rect 0, 0, 640, 480 backcolor 1, 0, 0, 1 }",
            ),
        ],
    );
    for name in ["ball", "guis/a.gui"] {
        let [red, green, ..] = drawn(&library, &scene_of(&library, name)).texel(32, 32);
        assert!(red == 255 && green < 128, "{name}: {red}, {green}");
    }
}

#[test]
fn a_world_follows_the_saves_of_its_particles() {
    let game = folder(&[("particles/a.prt", b"particle p { { count 1\n} }")]);
    let library = Library::open(game.path()).unwrap();
    let mut world = idmtr::World::default();
    let id = world.add_surface(idmtr::Surface::of_particles(&library.load_particle("p")).unwrap());

    write(
        game.path(),
        "particles/a.prt",
        "particle p { { count 7\n} }",
    );
    world.reload(
        &library,
        &library.refresh(&[game.path().join("particles/a.prt")]),
    );
    let particles = world.surface(id).unwrap().particles.as_ref().unwrap();
    assert_eq!(particles.particle.stages[0].count, 7);
}

#[test]
fn render_takes_their_names_for_stills_animations_and_sheets() {
    let game = conformance("effects/scenes/game");
    let out = tempfile::tempdir().unwrap();
    let render = |arguments: &str| {
        run_in(
            &out,
            &format!("render --size 32 --game {} {arguments}", game.display()),
        )
    };
    for arguments in [
        "material.prt -o a.png",
        "guis/card_red.gui -o b.png",
        "material --until 0.2 -o c.gif",
        "--sheet mat*.prt -o d.png",
        "--sheet guis/card*.gui -o e.png",
    ] {
        let outcome = render(arguments);
        assert_eq!(outcome.status, 0, "{}", outcome.text);
    }
    let [red, green, ..] = picture(&out.path().join("b.png")).texel(8, 16);
    assert!(red > green);

    let outcome = render("materail.prt -o f.png");
    assert_eq!(outcome.status, 1);
    assert!(outcome.text.contains("mean `material`"), "{}", outcome.text);
    assert_eq!(render("guis/card_rde.gui -o f.png").status, 1);
}

#[test]
fn a_misspelt_material_of_a_particle_gets_its_line_and_the_right_name() {
    let library = library_of(
        Dialect::Doom3,
        &[
            ("materials/a.mtr", "fx/flare { { map _white } }"),
            ("particles/a.prt", "particle p { {\nmaterial fx/flaer\n} }"),
        ],
    );
    let finding = library.load_particle("p").diagnostics[0].clone();
    assert_eq!(finding.place.unwrap().position().line, 2);
    assert!(finding.hints[0].contains("`fx/flare`"));
}
