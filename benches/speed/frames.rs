//! Whole frames: from a scene to the device's last pixel, and idmtr's own share of that.

use std::path::{Path, PathBuf};
use std::time::Duration;

use idmtr::files::{Layers, Memory};
use idmtr::glam::Vec3;
use idmtr::gpu::{Canvas, Formats, Fusion, Gpu, Renderer, wgpu};
use idmtr::mesh::Shape;
use idmtr::scene::{Scene, SceneAssets, SceneLight};
use idmtr::{Dialect, Library, Options};

use crate::{crowd, report, storeys, timed};

fn conformance_folder(name: &str) -> PathBuf {
    let all = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance");
    all.join(name)
}

struct FrameTimes {
    /// Making the frame, planning it and encoding its commands.
    own: Duration,
    whole: Duration,
}

fn measure(gpu: &Gpu, name: &str, scene: &Scene, library: &Library, folder: &Path) {
    let assets = SceneAssets::load(scene, library, folder).unwrap();
    let canvas = Canvas::new(&gpu.device, scene.size, Formats::default()).unwrap();
    for fusion in [Fusion::Off, Fusion::On] {
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, Formats::default());
        renderer.fusion = fusion;
        let mut frame = || {
            let mut commands = None;
            let own = timed(|| {
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                renderer.draw(&mut encoder, &canvas.target(), &assets.frame(scene));
                commands = Some(encoder.finish());
            });
            let on_device = timed(|| {
                gpu.queue.submit(commands);
                gpu.device
                    .poll(wgpu::PollType::wait_indefinitely())
                    .unwrap()
            });
            FrameTimes {
                own,
                whole: own + on_device,
            }
        };
        frame();
        let mut own_times = Vec::new();
        report(&format!("frame of {name}, fusion {fusion:?}"), || {
            let times = frame();
            own_times.push(times.own);
            times.whole
        });
        own_times.sort();
        let own = own_times[own_times.len() / 2];
        println!("    {} draws; own time {own:.2?}", renderer.stats().draws);
    }
}

/// The window's scene for a material, with its key light's shadow.
fn studio(gallery: &Library, material: &str) -> Scene {
    Scene::for_material(&gallery.material(material)).with_size([1280, 720])
}

/// The floor is black and unlit, so that the lights' cost is the sphere's.
fn sphere_under_lights(gallery: &Library, count: u8) -> Scene {
    let mut scene = studio(gallery, "gallery/lava");
    scene.objects[0].shape = Some(Shape::Sphere);
    scene.objects[1].material = Some("_default".into());
    scene.lights.clear();
    for index in 0..count {
        let (sine, cosine) = f32::from(index).sin_cos();
        let mut light = SceneLight::at(Vec3::new(70.0 * cosine, 70.0 * sine, 40.0));
        light.color = Some([0.2; 3]);
        light.shadows = Some(false);
        scene.lights.push(light);
    }
    scene
}

fn options() -> Options {
    Options::default().with_supply_missing(true)
}

/// Scenes of which the engine's own frame has been timed.
fn measure_recorded(gpu: &Gpu, folder: &str, names: &[&str]) {
    let folder = conformance_folder(folder);
    let game = Library::new(Layers::open([folder.join("game")]).unwrap(), options());
    for name in names {
        let text = std::fs::read_to_string(folder.join(format!("{name}.toml"))).unwrap();
        let title = format!("{name} of {}", game.dialect().title());
        measure(gpu, &title, &Scene::parse(&text).unwrap(), &game, &folder);
    }
}

/// `bench-map`, and the same view in a map ten times as large.
pub fn maps() {
    let gpu = Gpu::headless().unwrap();
    let folder = conformance_folder("maps/scenes");
    let text = std::fs::read_to_string(folder.join("bench-map.toml")).unwrap();
    let scene = Scene::parse(&text).unwrap();
    for count in [1, 10] {
        let own = Memory::from_iter([
            ("maps/bench.map", storeys::map(count)),
            ("maps/bench.proc", storeys::proc(count)),
        ]);
        let files = Layers::default()
            .over(own)
            .over(Layers::open([storeys::game()]).unwrap());
        let library = Library::new(files, options());
        let level = library.level("maps/bench", scene.map_geometry);
        assert!(level.is_whole, "{:?}", level.diagnostics);
        let areas = level.areas.as_ref().unwrap().count;
        let name = format!(
            "bench-map with {areas} areas and {} lights",
            level.lights.len()
        );
        measure(&gpu, &name, &scene, &library, &folder);
    }
}

pub fn all() {
    let gpu = Gpu::headless().unwrap();
    println!("on {}", gpu.adapter.get_info().name);
    measure_recorded(&gpu, "scenes", &["bench-lit", "bench-layers", "bench-many"]);
    measure_recorded(&gpu, "darkmod/scenes", &["bench-lit", "bench-parallax"]);

    let rbdoom = Library::new(
        idmtr::files::builtin(),
        options().with_dialect(Dialect::RbDoom),
    );
    let scene = studio(&rbdoom, "gallery/bricks");
    measure(
        &gpu,
        "RBDOOM's studio, with a shadow",
        &scene,
        &rbdoom,
        Path::new(""),
    );

    let gallery = Library::new(idmtr::files::builtin(), options());
    let scenes = [
        (
            "a sphere under 12 lights",
            sphere_under_lights(&gallery, 12),
        ),
        (
            "a room with shadows",
            studio(&gallery, "gallery/shadow_lamp"),
        ),
        (
            "the studio, with a shadow",
            studio(&gallery, "gallery/bricks"),
        ),
        ("a crowd behind the camera", crowd::unseen()),
        ("a crowd in view", crowd::seen()),
    ];
    for (name, scene) in scenes {
        measure(&gpu, name, &scene, &gallery, Path::new(""));
    }
}
