//! Drawing with a host's formats, depth and device.

use idmtr::Dialect;
use idmtr::gpu::wgpu::{self, TextureFormat};
use idmtr::gpu::{Canvas, Formats, Gpu, Renderer, Target};
use idmtr::image::Image;
use idmtr::scene::{Scene, SceneAssets};

use crate::support::*;

const MATERIALS: &str =
    "red { { map _white\ncolor 0.8, 0.2, 0, 1 } }\nblue { { map _white\ncolor 0, 0, 1, 1 } }";

/// Draws one quad for each material and distance, each in a call of its own, into the same attachments.
fn paint(
    gpu: &Gpu,
    formats: Formats,
    materials: &str,
    quads: &[(&str, f32)],
) -> (Image, Vec<idmtr::Diagnostic>) {
    let (library, canvas) = (
        game(Dialect::Doom3, materials),
        Canvas::new(&gpu.device, [32, 32], formats).unwrap(),
    );
    let (mut renderer, mut notes) = (Renderer::new(&gpu.device, &gpu.queue, formats), Vec::new());
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for (index, (name, y)) in quads.iter().enumerate() {
        let object =
            format!("[[object]]\nshape = \"quad\"\nmaterial = \"{name}\"\nposition = [0, {y}, 0]");
        let scene = Scene::parse(&format!("[camera]\nposition = [0, -60, 0]\n{object}")).unwrap();
        let frame = SceneAssets::load(&scene, &library, "".as_ref())
            .unwrap()
            .frame(&scene);
        notes.extend(renderer.draw(
            &mut encoder,
            &Target {
                clear: index == 0,
                ..canvas.target()
            },
            &frame,
        ));
    }
    (
        canvas.read(&gpu.device, &gpu.queue, encoder).unwrap(),
        notes,
    )
}

#[test]
fn surfaces_sort_against_what_is_there_in_every_convention() {
    let plain = Formats::default();
    let others = [
        Formats {
            color: TextureFormat::Rgba8UnormSrgb,
            ..plain
        },
        Formats {
            depth: TextureFormat::Depth32Float,
            reversed_depth: true,
            ..plain
        },
        Formats {
            samples: 4,
            ..plain
        },
    ];
    for formats in others.into_iter().chain([plain]) {
        for quads in [[("red", 0.0), ("blue", 9.0)], [("blue", 9.0), ("red", 0.0)]] {
            let seen = paint(&GPU, formats, MATERIALS, &quads).0.texel(16, 16);
            assert!(
                seen.iter()
                    .zip([204, 51, 0])
                    .all(|(a, b)| a.abs_diff(b) <= 1),
                "{formats:?}: {seen:?}"
            );
        }
    }
}

#[test]
fn the_gallery_draws_into_a_multisampled_float_target() {
    let (library, formats) = (
        game(Dialect::Doom3, ""),
        Formats {
            color: TextureFormat::Rgba16Float,
            samples: 4,
            ..Formats::default()
        },
    );
    let (canvas, mut renderer) = (
        Canvas::new(&GPU.device, [32, 32], formats).unwrap(),
        Renderer::new(&GPU.device, &GPU.queue, formats),
    );
    for name in [
        "gallery/window_glass",
        "gallery/mirror",
        "gallery/shadow_lamp",
    ] {
        let scene = Scene::for_material(&library.material(name));
        let frame = SceneAssets::load(&scene, &library, "".as_ref())
            .unwrap()
            .frame(&scene);
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        assert_none(
            renderer
                .draw(&mut encoder, &canvas.target(), &frame)
                .iter()
                .map(ToString::to_string),
        );
        GPU.queue.submit([encoder.finish()]);
    }
}

#[test]
fn what_a_small_device_cannot_hold_is_a_diagnostic() {
    let required_limits = wgpu::Limits {
        max_texture_dimension_2d: 128,
        max_sampled_textures_per_shader_stage: 1,
        ..GPU.adapter.limits()
    };
    let wanted = wgpu::DeviceDescriptor {
        required_limits,
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(GPU.adapter.request_device(&wanted)).unwrap();
    let small = Gpu {
        device,
        queue,
        ..GPU.clone()
    };
    let materials = "big { { map textures/gallery/panel_d } }
        many { { program heatHaze.vfp\nfragmentMap 0 _currentRender\nfragmentMap 1 _fog } }";
    let (picture, notes) = paint(
        &small,
        Formats::default(),
        materials,
        &[("big", 0.0), ("many", -9.0)],
    );
    let report: String = notes.iter().map(ToString::to_string).collect();
    assert!(
        report.contains("panel_d")
            && report.contains("heatHaze")
            && picture.texel(16, 16) != [0, 0, 0, 255],
        "{report}"
    );
    assert!(Canvas::new(&small.device, [256, 1], Formats::default()).is_err());
}

#[test]
fn the_background_is_the_same_on_an_srgb_target() {
    for color in [TextureFormat::Rgba8Unorm, TextureFormat::Rgba8UnormSrgb] {
        let formats = Formats {
            color,
            ..Formats::default()
        };
        let canvas = Canvas::new(&GPU.device, [4, 4], formats).unwrap();
        let scene = Scene {
            clear: [0.05; 3],
            ..Scene::default()
        };
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        Renderer::new(&GPU.device, &GPU.queue, formats).draw(
            &mut encoder,
            &canvas.target(),
            &SceneAssets::default().frame(&scene),
        );
        assert_eq!(
            canvas
                .read(&GPU.device, &GPU.queue, encoder)
                .unwrap()
                .texel(0, 0),
            [13, 13, 13, 255]
        );
    }
}
