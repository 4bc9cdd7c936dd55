//! What a host calls.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use idmtr::arb::{Language, Program, ShaderStage, translate};
use idmtr::diagnostic::{Origin, Source};
use idmtr::gpu::{Canvas, Formats, Fusion, Gpu, Renderer, wgpu};
use idmtr::scene::{Scene, SceneAssets, SceneLight};
use idmtr::syntax::ImageFunction;
use idmtr::{Batch, Inputs, Library, Options, Registers};

use crate::{games, report, timed};

pub fn open() {
    for (name, root) in games::all() {
        let open = || Library::open(&root).unwrap();
        report(&format!("open, {name}"), || timed(open));
        report(
            &format!(
                "open and compile {} materials, {name}",
                open().materials().len()
            ),
            || {
                timed(|| {
                    let library = open();
                    (library.materials(), library)
                })
            },
        );
    }
}

pub fn evaluate() {
    for (name, root) in
        games::all().filter(|(name, _)| ["named", "game", "expressions"].contains(name))
    {
        let mut materials = Library::open(&root).unwrap().materials();
        materials.retain(|material| {
            material
                .values()
                .any(|value| matches!(value, idmtr::Value::Register(_)))
        });
        let (count, inputs, mut registers, mut batch) = (
            materials.len() as u32,
            Inputs::at(12.3),
            Registers::default(),
            Batch::default(),
        );
        // Times are of a thousand, because a duration holds whole nanoseconds.
        report(
            &format!("1000 evaluations, over {count} animated materials, {name}"),
            || {
                timed(|| {
                    materials
                        .iter()
                        .for_each(|material| material.evaluate(black_box(&inputs), &mut registers))
                }) * 1000
                    / count
            },
        );
        let entities: Vec<_> = (0..1000).map(|entity| [entity as f32 * 0.01; 12]).collect();
        report(&format!("1000 entities one by one, {name}"), || {
            let singly = |material: &std::sync::Arc<idmtr::Material>| {
                entities.iter().for_each(|&parms| {
                    material.evaluate(black_box(&inputs.with_parms(parms)), &mut registers)
                })
            };
            timed(|| materials.iter().for_each(singly)) / count
        });
        report(&format!("1000 entities in a batch, {name}"), || {
            timed(|| {
                materials.iter().for_each(|material| {
                    material.evaluate_many(&inputs, black_box(&entities), &mut batch)
                })
            }) / count
        });
    }
}

pub fn images() {
    use ImageFunction::*;
    for side in [256, 1024, 4096] {
        let (images, root) = (
            [1, 2].map(|seed| games::image(side, seed)),
            games::scratch("images"),
        );
        for function in [HeightMap, AddNormals, SmoothNormals, Add, Scale, MakeAlpha] {
            report(&format!("{function:?}, {side}x{side}"), || {
                let first = images[0].clone();
                timed(|| idmtr::image::apply(function, first, &images[1..], [4.0, 0.5, 0.25, 1.0]))
            });
        }
        for (name, image) in ["a.tga", "b.tga"].iter().zip(&images) {
            let mut bytes = Vec::new();
            let encoder = image::codecs::tga::TgaEncoder::new(&mut bytes).disable_rle();
            encoder
                .encode(
                    image.bytes(),
                    side as u32,
                    side as u32,
                    image::ExtendedColorType::Rgba8,
                )
                .unwrap();
            games::write(&root, name, bytes);
        }
        let library = Library::open(&root).unwrap();
        report(
            &format!("addnormals(a, heightmap(b, 4)) from files, {side}x{side}"),
            || {
                timed(|| {
                    library
                        .image_loader()
                        .run("addnormals( a, heightmap( b, 4))")
                        .unwrap()
                })
            },
        );
    }
}

pub fn arb() {
    let source = Source::new(
        Origin::named("interaction.vfp"),
        include_str!("../../glprogs/interaction.vfp"),
    );
    for &stage in ShaderStage::ALL {
        report(
            &format!("ARB text to a validated module, interaction {stage}"),
            || {
                timed(|| {
                    translate(&[&Program::parse(&source, stage).unwrap()], Language::SpirV).unwrap()
                })
            },
        );
    }
}

pub fn frames() {
    let (
        Gpu {
            device,
            queue,
            adapter,
            ..
        },
        folder,
    ) = (
        Gpu::headless().unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/scenes"),
    );
    println!("on {}", adapter.get_info().name);
    let measure = |name: &str, scene: &Scene, library: &Library| {
        let (assets, canvas) = (
            SceneAssets::load(scene, library, &folder).unwrap(),
            Canvas::new(&device, scene.size, Formats::default()).unwrap(),
        );
        for fusion in [Fusion::Off, Fusion::On] {
            let mut renderer = Renderer::new(&device, &queue, Formats::default());
            renderer.fusion = fusion;
            let mut frame = || -> Duration {
                timed(|| {
                    let mut encoder = device.create_command_encoder(&Default::default());
                    renderer.draw(&mut encoder, &canvas.target(), &assets.frame(scene));
                    queue.submit([encoder.finish()]);
                    device.poll(wgpu::PollType::wait_indefinitely()).unwrap()
                })
            };
            frame();
            report(&format!("frame of {name}, fusion {fusion:?}"), frame);
        }
    };
    for name in ["bench-lit", "bench-layers", "bench-many"] {
        let scene =
            Scene::parse(&std::fs::read_to_string(folder.join(format!("{name}.toml"))).unwrap())
                .unwrap();
        let files = idmtr::files::Layers::open([folder.join("game")]).unwrap();
        measure(
            name,
            &scene,
            &Library::new(files, Options::default().with_supply_missing(true)),
        );
    }
    let gallery = Library::new(idmtr::files::builtin(), Options::default());
    let mut scene = Scene {
        size: [1280, 720].into(),
        ..Scene::for_material(&gallery.material("gallery/lava"))
    };
    scene.objects[0].shape = Some(idmtr::mesh::Shape::Sphere);
    let light = |index: u8| SceneLight {
        position: [
            70.0 * f32::from(index).cos(),
            70.0 * f32::from(index).sin(),
            40.0,
        ],
        color: Some([0.2; 3]),
        shadows: Some(false),
        ..Default::default()
    };
    scene.lights = (0..12).map(light).collect();
    measure("a sphere under 12 lights", &scene, &gallery);
}
