//! The Dark Mod's picture, where no recorded scene says what it has to be.

use std::path::PathBuf;

use idmtr::files::Layers;
use idmtr::frame::{Output, Plan};
use idmtr::glam::Vec3;
use idmtr::gpu::{Formats, Fusion, Gpu, Renderer, wgpu};
use idmtr::image::Image;
use idmtr::scene::{Radius, Scene, SceneAssets, SceneLight};
use idmtr::{Dialect, Library, Options};

use crate::support::*;

fn scenes_folder() -> PathBuf {
    conformance("darkmod/scenes")
}

fn recorded_game() -> Library {
    let files = Layers::open([scenes_folder().join("game")]).unwrap();
    Library::new(files, Options::default().with_supply_missing(true))
}

fn recorded_scene(name: &str) -> Scene {
    let path = scenes_folder().join(name).with_extension("toml");
    Scene::parse(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn drawn(gpu: &Gpu, renderer: &mut Renderer, library: &Library, scene: &Scene) -> Image {
    draw(gpu, renderer, library, scene, &scenes_folder())
}

fn plan(library: &Library, scene: &Scene) -> Plan {
    let assets = SceneAssets::load(scene, library, &scenes_folder()).unwrap();
    let frame = assets.frame(scene);
    Plan::new(&frame.to_world(), &frame, Output::new(scene.size))
}

#[test]
fn what_reads_or_offsets_depth_matches_with_reversed_depth() {
    let formats = Formats {
        reversed_depth: true,
        ..Formats::default()
    };
    let mut renderer = Renderer::new(&GPU.device, &GPU.queue, formats);
    let library = recorded_game();
    for name in ["light-decal", "volume-projected", "program-murky-water"] {
        let expected = picture(&scenes_folder().join(name).with_extension("png"));
        let actual = drawn(&GPU, &mut renderer, &library, &recorded_scene(name));
        assert_eq!(mismatch(&expected, &actual), None, "{name}");
    }
}

#[test]
fn four_samples_change_only_edges() {
    let formats = Formats {
        samples: 4,
        ..Formats::default()
    };
    let mut renderer = Renderer::new(&GPU.device, &GPU.queue, formats);
    let expected = picture(&scenes_folder().join("volume-point.png"));
    let scene = recorded_scene("volume-point");
    let actual = drawn(&GPU, &mut renderer, &recorded_game(), &scene);
    assert!(share_over(4, &expected, &actual) < 5.0);
}

#[test]
fn a_device_that_samples_no_borders_gets_the_same_picture() {
    let plain = device_with(wgpu::Features::empty(), GPU.adapter.limits());
    let expected = picture(&scenes_folder().join("stage-zero-clamp.png"));
    let scene = recorded_scene("stage-zero-clamp");
    let mut renderer = renderer(&plain, Fusion::Off);
    let actual = drawn(&plain, &mut renderer, &recorded_game(), &scene);
    assert_eq!(mismatch(&expected, &actual), None);
}

#[test]
fn a_surfaces_lights_share_a_draw() {
    let plan = plan(&recorded_game(), &recorded_scene("bench-lit"));
    // The depth pass, the lights, and the last pass.
    assert_eq!(plan.draw_count(), 1 + 4 + 1);
    assert_eq!(plan.fused().draw_count(), 1 + 1 + 1);
}

#[test]
fn lights_of_every_kind_add_up_to_the_same_when_fused() {
    let mut scene = recorded_scene("light-sphere");
    scene.objects[0].material = Some("textures/parallax/default".into());
    scene.lights.clear();
    let materials = [
        "lights/ambient_world",
        "lights/cubic",
        "lights/ambient_cubes",
        "lights/two_stages",
        "lights/ambient_cubic",
        "lights/turning",
        "lights/defaultPointLight",
    ];
    for (index, material) in (0_u8..).zip(materials) {
        let (sine, cosine) = f32::from(index).sin_cos();
        let mut light = SceneLight::at(Vec3::new(50.0 * cosine, -45.0, 50.0 * sine));
        light.material = Some(material.into());
        light.radius = Some(Radius::Even(130.0));
        light.color = Some([0.12; 3]);
        light.shadows = Some(false);
        scene.lights.push(light);
    }
    let library = recorded_game();
    let [apart, fused, waiting] = [Fusion::Off, Fusion::On, Fusion::Background]
        .map(|fusion| drawn(&GPU, &mut renderer(&GPU, fusion), &library, &scene));
    let black = Image::from_fn(apart.width(), apart.height(), |_, _| [0, 0, 0, 255]);
    assert!(share_over(32, &apart, &black) > 10.0);
    assert!(greatest_difference(&apart, &fused) <= 1);
    assert!(greatest_difference(&apart, &waiting) <= 1);
}

#[test]
fn parallax_steps_past_the_limit_are_left_out_and_named() {
    let text =
        "deep { diffusemap _white\n{ blend parallaxmap\nmap _black\nlinearSteps 2000000000 } }";
    let options = options(Dialect::DarkMod).with_supply_missing(true);
    let files = idmtr::files::Memory::default();
    files.insert("materials/a.mtr", text.as_bytes().to_vec());
    let library = Library::new(files, options);
    let scene = Scene::for_material(&library.material("deep")).with_size([32, 32]);
    let plan = plan(&library, &scene);
    assert!(plan.notes()[0].message.contains("at most 256 steps"));
    let picture = drawn(&GPU, &mut renderer(&GPU, Fusion::Off), &library, &scene);
    assert!(picture.texel(16, 16)[0] > 0);
}

#[test]
fn a_preview_starts_as_the_player_sees_it_and_can_show_the_highlight() {
    let wall = b"wall { { blend diffusemap\nmap _white\nrgb 0.3 } }";
    let mission = folder(&[("darkmod.txt", b""), ("materials/a.mtr", wall)]);
    let render = |arguments: &str| {
        let line = format!("render wall --game . --size 64 -o out.png --force {arguments}");
        assert_eq!(run_in(&mission, line.trim_end()).status, 0);
        picture(&mission.path().join("out.png"))
    };
    let plain = render("");
    assert!(render("--frob").texel(32, 32)[0] > plain.texel(32, 32)[0] + 16);

    let library = Library::new(
        Layers::open([mission.path()]).unwrap(),
        Options::default().with_supply_missing(true),
    );
    let studio = Scene::for_material(&library.material("wall")).with_size([64, 64]);
    let played = studio.clone().as_played_in(Dialect::DarkMod);
    assert_eq!((played.gamma, played.sharpen), (1.2, Some(0.5)));
    assert_eq!(played.lights.len(), studio.lights.len() + 1);
    let expected = drawn(&GPU, &mut renderer(&GPU, Fusion::Off), &library, &played);
    assert_eq!(greatest_difference(&expected, &plain), 0);
    assert_eq!(studio.clone().as_played_in(Dialect::Prey), studio);
}

#[test]
fn the_export_holds_a_glsl_stage_in_the_language_asked_for() {
    let out = tempfile::tempdir().unwrap();
    let mut command = idmtr([
        "export",
        "textures/glsl/thickness",
        "--shaders",
        "wgsl",
        "--game",
    ]);
    run(command
        .arg(scenes_folder().join("game"))
        .arg("-o")
        .arg(out.path()));
    let exported = read_json(&out.path().join("materials.json"));
    let shader = &exported["materials"][0]["stages"][0]["glsl_shader"];
    let fragment = out.path().join(text(&shader["files"]["fragment"]));
    assert!(
        std::fs::read_to_string(fragment)
            .unwrap()
            .contains("@fragment")
    );
    assert_eq!(shader["layout"]["textures"][0]["name"], "u_texture0");
}

/// What `check` says of a mission whose one stage has this fragment shader.
fn findings_of_shader(fragment: &str) -> String {
    let material = "m { { program own\nvertexParm 0 1\nfragmentMap 0 _white } }";
    let vertex = "#version 330\nvoid main() { gl_Position = vec4(0); }";
    let mission = folder(&[
        ("darkmod.txt", b""),
        ("materials/a.mtr", material.as_bytes()),
        ("glprogs/own.vs", vertex.as_bytes()),
        ("glprogs/own.fs", fragment.as_bytes()),
        ("glprogs/my_common.glsl", b""),
    ]);
    run_in(&mission, "check .").text
}

#[test]
fn inputs_that_a_shader_reads_in_vain_are_named() {
    let findings = findings_of_shader(
        "#version 330
        uniform sampler2D u_texture0, u_texture1, u_texture2;
        uniform vec4 u_localParam0, u_localParam1, u_localParam2, u_localParm3;
        out vec4 color;
        void main() {
            color = texture(u_texture0, u_localParam0.xy) + texture(u_texture1, u_localParam1.xy);
            color += u_localParm3;
        }",
    );
    for wanted in [
        "no `fragmentMap 1`",
        "no `vertexParm 1`",
        "mean `u_localParam3`",
    ] {
        assert!(findings.contains(wanted), "{findings}");
    }
    assert_eq!(findings.matches("[stale-binding]").count(), 3, "{findings}");
}

#[test]
fn a_misspelt_include_gets_its_line_and_the_right_name() {
    let findings = findings_of_shader("#version 330\n#pragma tdm_include \"my_comon.glsl\"\n");
    assert!(findings.contains("own.fs:2"), "{findings}");
    assert!(findings.contains("mean `my_common.glsl`"), "{findings}");
}
