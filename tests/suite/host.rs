//! Drawing with a host's formats, depth and device.

use idmtr::glam::Vec3;
use idmtr::gpu::wgpu::{self, TextureFormat, TextureUsages};
use idmtr::gpu::{Canvas, Formats, Fusion, Gpu, Renderer, Target};
use idmtr::image::Image;
use idmtr::mesh::Shape;
use idmtr::scene::{Scene, SceneAssets, SceneCamera, SceneObject};
use idmtr::{Diagnostic, Dialect, Frame, Library};

use crate::support::*;

const MATERIALS: &str = "
    red { { map _white\ncolor 0.8, 0.2, 0, 1 } }
    blue { { map _white\ncolor 0, 0, 1, 1 } }
    halves { { map _black } { blend add\nmap _white\nrgb 0.25 } { blend add\nmap _white\nrgb 0.25 } }
    glow { { blend add\nmap _white\ncolor 0, 0.2, 0.4, 1 } }
    dimmed { { blend filter\nmap _white\nrgb 0.5 } }
    swapped { { blend gl_one, gl_zero\nmap _currentRender\ncolor 0, 1, 1, 1 } }";
const SIZE: [u32; 2] = [64, 64];
const COLOR_FORMATS: [TextureFormat; 5] = [
    TextureFormat::Rgba8Unorm,
    TextureFormat::Bgra8Unorm,
    TextureFormat::Rgba8UnormSrgb,
    TextureFormat::Rgba16Float,
    TextureFormat::Rgba32Float,
];

fn in_format(color: TextureFormat) -> Formats {
    Formats {
        color,
        ..Formats::default()
    }
}

/// One quad that covers the middle of the picture, this far behind the origin.
fn quad(library: &Library, material: &str, distance: f32) -> Frame {
    let mut scene = Scene::default();
    scene.camera = Some(SceneCamera::new(Vec3::NEG_Y * 90.0, Vec3::ZERO));
    scene
        .objects
        .push(SceneObject::of_shape(Shape::Quad, material));
    scene.objects[0].position[1] = distance;
    let assets = SceneAssets::load(&scene, library, "".as_ref()).unwrap();
    assets.frame(&scene)
}

struct Painted {
    picture: Image,
    notes: Vec<Diagnostic>,
}

/// Draws each frame in a call of its own, into the same attachments and the same encoder.
fn paint(gpu: &Gpu, formats: Formats, frames: &[Frame]) -> Painted {
    let canvas = Canvas::new(&gpu.device, SIZE, formats).unwrap();
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue, formats);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut target = canvas.target();
    let mut notes = Vec::new();
    for frame in frames {
        notes.extend(renderer.draw(&mut encoder, &target, frame));
        target.clear = false;
    }
    let picture = canvas.read(&gpu.device, &gpu.queue, encoder).unwrap();
    Painted { picture, notes }
}

#[track_caller]
fn assert_near(seen: [u8; 4], wanted: [u8; 3], context: impl std::fmt::Debug) {
    let is_near = seen.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 1);
    assert!(is_near, "{context:?}: {seen:?}, not {wanted:?}");
}

#[test]
fn surfaces_sort_against_what_is_there_in_every_convention() {
    assert_surfaces_sort(Dialect::Doom3);
    assert_surfaces_sort(Dialect::DarkMod);
}

fn assert_surfaces_sort(dialect: Dialect) {
    let library = game(dialect, MATERIALS);
    let near = quad(&library, "red", 0.0);
    let far = quad(&library, "blue", 9.0);
    let mut all = COLOR_FORMATS.map(in_format).to_vec();
    all.push(Formats {
        depth: TextureFormat::Depth32Float,
        reversed_depth: true,
        ..Formats::default()
    });
    all.push(Formats {
        samples: 4,
        ..Formats::default()
    });
    for formats in all {
        for frames in [[near.clone(), far.clone()], [far.clone(), near.clone()]] {
            assert_near(
                paint(&GPU, formats, &frames).picture.texel(32, 32),
                [204, 51, 0],
                formats,
            );
        }
    }
}

#[test]
fn every_format_gets_the_games_picture() {
    let library = game_with_studio(MATERIALS);
    let draw = |scene: &Scene, formats, fusion| {
        let mut renderer = Renderer::new(&GPU.device, &GPU.queue, formats);
        renderer.fusion = fusion;
        draw(&GPU, &mut renderer, &library, scene, "".as_ref())
    };
    let names = [
        "halves",
        "gallery/window_glass",
        "gallery/mirror",
        "gallery/shadow_lamp",
    ];
    let settings = [
        (Fusion::Off, 1, 1.0),
        (Fusion::On, 1, 1.0),
        (Fusion::On, 4, 1.3),
    ];
    for name in names {
        for (fusion, samples, gamma) in settings {
            let mut scene = Scene::for_material(&library.material(name)).with_size(SIZE);
            scene.clear = [0.05; 3];
            scene.gamma = gamma;
            let formats = |color| Formats {
                samples,
                ..in_format(color)
            };
            let games = draw(&scene, formats(TextureFormat::Rgba8Unorm), fusion);
            assert!(games.bytes().chunks(4).any(|pixel| pixel[0] > 100));
            for color in [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba16Float] {
                let hosts = draw(&scene, formats(color), fusion);
                let worst = greatest_difference(&games, &hosts);
                assert!(
                    worst <= 1,
                    "{name}, {color:?}, {fusion:?}, {samples}: off by {worst}"
                );
            }
        }
    }
}

#[test]
fn blends_act_on_the_hosts_picture_as_in_the_game() {
    let library = game(Dialect::Doom3, MATERIALS);
    let cases = [
        ("glow", [204, 102, 102]),
        ("dimmed", [102, 26, 0]),
        ("halves", [128; 3]),
    ];
    let mut all = COLOR_FORMATS.map(in_format).to_vec();
    all.push(Formats {
        samples: 4,
        ..in_format(TextureFormat::Rgba8UnormSrgb)
    });
    for formats in all {
        for (material, wanted) in cases {
            let frames = [quad(&library, "red", 0.0), quad(&library, material, -5.0)];
            assert_near(
                paint(&GPU, formats, &frames).picture.texel(32, 32),
                wanted,
                (material, formats),
            );
        }
    }
}

/// A host's own attachments, which it has cleared to a colour.
struct Cleared {
    canvas: Canvas,
    /// What is drawn into, and then copied to the canvas.
    color: wgpu::Texture,
    encoder: wgpu::CommandEncoder,
}

impl Cleared {
    fn new(format: TextureFormat, usage: TextureUsages, grey: f64) -> Self {
        let canvas = Canvas::new(&GPU.device, SIZE, in_format(format)).unwrap();
        let color = GPU.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: canvas.picture().texture().size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        let (r, g, b) = (grey, grey, grey);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: clear_to(wgpu::Color { r, g, b, a: 1.0 }),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: canvas.target().depth,
                depth_ops: Some(clear_to(1.0)),
                stencil_ops: Some(clear_to(7)),
            }),
            ..Default::default()
        });
        Self {
            canvas,
            color,
            encoder,
        }
    }

    fn draw(&mut self, frame: &Frame) -> Vec<Diagnostic> {
        let target = Target {
            color: &self.color.create_view(&Default::default()),
            clear: false,
            ..self.canvas.target()
        };
        let formats = in_format(self.color.format());
        Renderer::new(&GPU.device, &GPU.queue, formats).draw(&mut self.encoder, &target, frame)
    }

    /// The bytes of the row through the middle.
    fn middle_row(mut self) -> Vec<u8> {
        let row_bytes = SIZE[0] * self.color.format().block_copy_size(None).unwrap();
        let buffer = GPU.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes * SIZE[1]),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(row_bytes),
            ..Default::default()
        };
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        };
        self.encoder.copy_texture_to_buffer(
            self.color.as_image_copy(),
            destination,
            self.color.size(),
        );
        GPU.queue.submit([self.encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        GPU.device
            .poll(wgpu::PollType::wait_indefinitely())
            .unwrap();
        let bytes = buffer.get_mapped_range(..).unwrap();
        bytes.chunks(row_bytes as usize).nth(32).unwrap().to_vec()
    }
}

fn clear_to<T>(value: T) -> wgpu::Operations<T> {
    wgpu::Operations {
        load: wgpu::LoadOp::Clear(value),
        store: wgpu::StoreOp::Store,
    }
}

#[test]
fn a_float_target_gets_linear_light_and_keeps_its_own_range() {
    let frame = quad(&game(Dialect::Doom3, MATERIALS), "halves", 0.0);
    for usage in [TextureUsages::TEXTURE_BINDING, TextureUsages::empty()] {
        let mut host = Cleared::new(TextureFormat::Rgba16Float, usage, 5.0);
        host.draw(&frame);
        let row = host.middle_row();
        let red = |x: usize| half::f16::from_le_bytes([row[8 * x], row[8 * x + 1]]).to_f32();
        // The game's 128 is this much light.
        assert!((red(32) - 0.2159).abs() < 0.003, "{usage:?}: {}", red(32));
        assert_eq!(red(1), 5.0, "{usage:?}");
    }
}

#[test]
fn a_target_that_cannot_be_read_gets_opaque_surfaces_exactly_and_keeps_the_rest() {
    let library = game(Dialect::Doom3, MATERIALS);
    // The host's grey is the sRGB byte 128.
    let over_grey = |material: &str| {
        let mut host = Cleared::new(
            TextureFormat::Rgba8UnormSrgb,
            TextureUsages::empty(),
            0.2159,
        );
        let notes = host.draw(&quad(&library, material, 0.0));
        let row = host.middle_row();
        let (pixels, _) = row.as_chunks::<4>();
        assert_near(pixels[1], [128; 3], material);
        (pixels[32], notes)
    };
    assert_near(over_grey("red").0, [204, 51, 0], "red");
    assert_near(over_grey("halves").0, [128; 3], "halves");
    // These blend with the host's picture in linear light, and so come close only.
    assert!(over_grey("dimmed").0[0].abs_diff(64) < 8);
    assert!(over_grey("glow").0[2] > 140);
    assert!(
        over_grey("swapped").1[0]
            .message
            .contains("cannot be sampled")
    );
}

#[test]
fn shadows_do_not_depend_on_the_hosts_stencil() {
    let library = game_with_studio("");
    let scene = Scene::for_material(&library.material("gallery/bricks"));
    let frame = SceneAssets::load(&scene, &library, "".as_ref())
        .unwrap()
        .frame(&scene);
    let mut host = Cleared::new(TextureFormat::Rgba8Unorm, TextureUsages::empty(), 0.0);
    host.draw(&frame);
    let wanted = paint(&GPU, Formats::default(), &[frame]).picture;
    for (x, seen) in host.middle_row().chunks(4).enumerate() {
        assert_eq!(seen[..3], wanted.texel(x, 32)[..3]);
    }
}

#[test]
fn what_a_small_device_cannot_hold_is_a_diagnostic() {
    let limits = wgpu::Limits {
        max_texture_dimension_2d: 128,
        max_sampled_textures_per_shader_stage: 1,
        ..GPU.adapter.limits()
    };
    let small = device_with(wgpu::Features::empty(), limits);
    let library = game(
        Dialect::Doom3,
        "big { { map textures/gallery/panel_d } { blend add\nmap textures/gallery/clouds } }
        many { { program heatHaze.vfp\nfragmentMap 0 _currentRender\nfragmentMap 1 _fog } }",
    );
    let frames = [quad(&library, "big", 0.0), quad(&library, "many", -9.0)];
    let Painted { picture, notes } = paint(&small, Formats::default(), &frames);
    let report: String = notes.iter().map(ToString::to_string).collect();
    assert!(
        report.contains("panel_d") && report.contains("heatHaze"),
        "{report}"
    );
    // The two stages of `big` do not fit one shader, and are drawn one by one.
    assert_eq!(report.matches("cannot run").count(), 1, "{report}");
    assert_ne!(picture.texel(32, 32), [0, 0, 0, 255]);
    assert!(Canvas::new(&small.device, [256, 1], Formats::default()).is_err());
}

#[test]
fn a_dds_stays_compressed_where_the_device_takes_that_and_looks_the_same() {
    let with = device_with(wgpu::Features::TEXTURE_COMPRESSION_BC, GPU.adapter.limits());
    let without = device_with(wgpu::Features::empty(), GPU.adapter.limits());
    let files = idmtr::files::Layers::open([conformance("images/game")]).unwrap();
    let library = Library::new(files, options(Dialect::Doom3));
    for name in ["d/dxt1", "d/dxt3", "d/dxt5"] {
        let frame = quad(&library, name, 0.0);
        let draw = |gpu: &Gpu| {
            let canvas = Canvas::new(&gpu.device, SIZE, Formats::default()).unwrap();
            let mut renderer = renderer(gpu, Fusion::Off);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            // The mesh is uploaded first, so that the texture is counted alone.
            renderer.draw(
                &mut encoder,
                &canvas.target(),
                &quad(&library, "_white", 0.0),
            );
            renderer.draw(&mut encoder, &canvas.target(), &frame);
            let picture = canvas.read(&gpu.device, &gpu.queue, encoder).unwrap();
            (picture, renderer.stats().bytes_uploaded)
        };
        let (compressed, compressed_bytes) = draw(&with);
        let (decoded, decoded_bytes) = draw(&without);
        assert!(
            3 * compressed_bytes < decoded_bytes,
            "{name}: {compressed_bytes} and {decoded_bytes}"
        );
        assert!(greatest_difference(&compressed, &decoded) <= 2, "{name}");
    }
}
