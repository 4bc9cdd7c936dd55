//! Fused and pass-by-pass pictures agree on materials that nobody chose.

use std::time::Duration;

use fastrand::Rng;
use idmtr::frame::{Output, Plan};
use idmtr::glam::Vec3;
use idmtr::gpu::wgpu::TextureFormat;
use idmtr::gpu::{Formats, Fusion, Renderer};
use idmtr::image::Image;
use idmtr::mesh::Shape;
use idmtr::scene::{Radius, Scene, SceneAssets, SceneCamera, SceneLight, SceneObject};
use idmtr::{Dialect, Library};

use crate::support::*;

const BLENDS: &[&str] = &[
    "add",
    "add",
    "blend",
    "filter",
    "gl_one, gl_zero",
    "gl_dst_alpha, gl_one",
    "gl_zero, gl_one_minus_src_color",
    "gl_dst_color, gl_src_color",
    "diffusemap",
    "specularmap",
];
const IMAGES: &[&str] = &[
    "textures/gallery/panel_d",
    "makeAlpha(textures/gallery/glass_mask)",
    "textures/gallery/waves_h",
    "_white",
];
const EXTRAS: &[&str] = &[
    "",
    "",
    "rotate time * 0.1",
    "rgb 0.6",
    "alpha 0.5",
    "color 0.9, 0.4, 0.2, 0.7",
    "maskRed",
    "maskAlpha",
    "alphaTest 0.4",
    "scale 2, 3",
    "if parm5 > 0",
    "vertexColor",
    "clamp",
];
const HEADS: &[&str] = &[
    "",
    "",
    "translucent",
    "twoSided",
    "bumpmap textures/gallery/panel_local",
];
const LIGHTS: &[&str] = &["lights/defaultPointLight", "_studio/lamp", "hard"];

fn pick(random: &mut Rng, words: &[&'static str]) -> &'static str {
    random.choice(words).copied().unwrap()
}

fn random_material(random: &mut Rng, name: &str) -> String {
    let mut text = format!("{name} {{\n{}\n", pick(random, HEADS));
    for _ in 0..random.usize(2..6) {
        let blend = pick(random, BLENDS);
        let image = pick(random, IMAGES);
        let first = pick(random, EXTRAS);
        let second = pick(random, EXTRAS);
        text += &format!("{{\nblend {blend}\nmap {image}\n{first}\n{second}\n}}\n");
    }
    text + "}\n"
}

/// Objects of two materials on a grid, some touching, under a few lights.
fn random_scene(random: &mut Rng) -> Scene {
    let mut scene = Scene::default().with_size([128, 128]);
    scene.time = 1.3;
    scene.clear = [0.2, 0.3, 0.1];
    scene.camera = Some(SceneCamera::new(Vec3::new(30.0, -190.0, 50.0), Vec3::ZERO));
    let shape = random
        .choice([Shape::Cube, Shape::Quad, Shape::Torus])
        .unwrap();
    let spacing = random.choice([35.0, 70.0]).unwrap();
    for row in [-1.0, 0.0, 1.0] {
        for column in [-1.0, 0.0, 1.0] {
            let mut object =
                SceneObject::of_shape(shape, pick(random, &["first", "first", "second"]));
            object.position = [spacing * column, 20.0 * random.f32(), spacing * row];
            object.scale = Some(0.7);
            scene.objects.push(object);
        }
    }
    for _ in 0..random.usize(1..7) {
        let mut coordinate = || 200.0 * random.f32() - 100.0;
        let mut light = SceneLight::at(Vec3::new(coordinate(), -70.0, coordinate()));
        light.material = Some(pick(random, LIGHTS).to_owned());
        light.radius = Some(Radius::Even(80.0 + 150.0 * random.f32()));
        light.color = Some([0.3; 3]);
        light.shadows = Some(random.u8(..4) == 0);
        scene.lights.push(light);
    }
    scene
}

/// Fusion skips the rounding between draws, and computes two tables in place of sampling them.
fn differs_by_more_than_rounding(plain: &Image, fused: &Image) -> Option<String> {
    let over = |step| share_over(step, plain, fused);
    (over(2) > 2.0 || over(8) > 0.05)
        .then(|| format!("{:.2} % over 2, {:.2} % over 8", over(2), over(8)))
}

#[test]
fn random_scenes_look_the_same() {
    let srgb = Formats {
        color: TextureFormat::Rgba8UnormSrgb,
        ..Formats::default()
    };
    let mut plain = renderer(&GPU, Fusion::Off);
    let mut fused = [
        renderer(&GPU, Fusion::On),
        Renderer::new(&GPU.device, &GPU.queue, srgb),
    ];
    let mut failures = Vec::new();
    for seed in 0..24 {
        let mut random = Rng::with_seed(seed);
        let source = random_material(&mut random, "first")
            + &random_material(&mut random, "second")
            + "hard { lightFalloffImage _white { map _white\ncolored } }";
        let library = game_with_studio(&source);
        let scene = random_scene(&mut random);
        let wanted = draw(&GPU, &mut plain, &library, &scene, "".as_ref());
        let seen = draw(
            &GPU,
            &mut fused[seed as usize % 2],
            &library,
            &scene,
            "".as_ref(),
        );
        if let Some(found) = differs_by_more_than_rounding(&wanted, &seen) {
            failures.push(format!("seed {seed}: {found}\n{source}"));
        }
    }
    assert_none(failures);
}

/// Four small consoles under two lights.
fn consoles() -> Scene {
    let mut scene = Scene::default().with_size([128, 128]);
    scene.camera = Some(SceneCamera::new(Vec3::NEG_Y * 100.0, Vec3::ZERO));
    for x in [-36.0, -12.0, 12.0, 36.0] {
        let mut object = SceneObject::of_shape(Shape::Quad, "gallery/console");
        object.scale = Some(0.3);
        object.position[0] = x;
        scene.objects.push(object);
    }
    let mut light = SceneLight::at(Vec3::NEG_Y * 50.0);
    light.shadows = Some(false);
    light.color = Some([0.4; 3]);
    scene.lights = vec![light; 2];
    scene
}

#[test]
fn lights_and_stages_share_a_draw_and_equal_objects_are_instanced() {
    let scene = consoles();
    let assets = SceneAssets::load(&scene, &game(Dialect::Doom3, ""), "".as_ref()).unwrap();
    let frame = assets.frame(&scene);
    let plan = Plan::new(&frame.to_world(), &frame, Output::new(scene.size));
    assert!(plan.draw_count() >= 12);
    assert_eq!(plan.fused().draw_count(), 1);
}

fn paint(renderer: &mut Renderer, library: &Library, scene: &Scene) -> Image {
    draw(&GPU, renderer, library, scene, "".as_ref())
}

#[test]
fn a_draw_is_made_pass_by_pass_until_its_fused_pipeline_is_ready() {
    let library = game(Dialect::Doom3, "");
    let scene = consoles();
    let wanted = paint(&mut renderer(&GPU, Fusion::Off), &library, &scene);
    let mut renderer = renderer(&GPU, Fusion::Background);
    let first = paint(&mut renderer, &library, &scene);
    let stats = renderer.stats();
    assert!(
        stats.not_yet_fused > 0 && stats.draws >= 12 && stats.held_back == 0,
        "{stats:?}"
    );
    assert_eq!(differs_by_more_than_rounding(&wanted, &first), None);

    let look = || {
        let picture = paint(&mut renderer, &library, &scene);
        assert_eq!(differs_by_more_than_rounding(&wanted, &picture), None);
        renderer.stats()
    };
    eventually(look, |stats| stats.draws == 1 && stats.not_yet_fused == 0);
}

#[test]
fn a_pipeline_that_is_not_ready_holds_back_only_its_own_draw() {
    let library = game(
        Dialect::Doom3,
        "new { { blend gl_src_alpha, gl_one\nmap _white } }",
    );
    let mut scene = consoles();
    let mut renderer = renderer(&GPU, Fusion::On);
    let before = paint(&mut renderer, &library, &scene);

    renderer.patience = Some(Duration::ZERO);
    scene
        .objects
        .push(SceneObject::of_shape(Shape::Quad, "new"));
    assert!(paint(&mut renderer, &library, &scene) == before);
    assert_eq!(renderer.stats().held_back, 1);
    let look = || paint(&mut renderer, &library, &scene).texel(64, 64);
    eventually(look, |&pixel| pixel == [255; 4]);
    assert_eq!(renderer.stats().held_back, 0);
}
