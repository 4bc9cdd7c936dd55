//! A host engine's own window, device, attachments and geometry, with an idmtr material drawn among them.
//!
//! `cargo run --example host -- [GAME MATERIAL]` follows saves. With `FRAMES=n` it ends after that many frames.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use idmtr::glam::{Mat4, Vec3};
use idmtr::gpu::{Formats, Gpu, Renderer, Target, wgpu};
use idmtr::library::{LoadedLight, LoadedMaterial};
use idmtr::mesh::Shape;
use idmtr::{Camera, Frame, Library, Light, Options, Surface, Watcher};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

/// The host's own geometry: a triangle as far away as the middle of the cube, so that each hides part of the other.
const TRIANGLE: &str = "
@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(array(vec2f(-0.9, -0.6), vec2f(0.9, -0.6), vec2f(0.0, 0.9))[index], 0.5, 1.0);
}
@fragment fn fragment() -> @location(0) vec4f { return vec4f(0.02, 0.1, 0.3, 1.0); }";

struct Host {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    triangle: wgpu::RenderPipeline,
    renderer: Renderer,
    gpu: Gpu,
    window: Arc<Window>,
}

impl Host {
    fn new(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(
            events.create_window(Window::default_attributes().with_title("A host of idmtr"))?,
        );
        let instance = || {
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(
                events.owned_display_handle(),
            ))
        };
        let (gpu, surface) = Gpu::find(instance, |instance| {
            instance.create_surface(Arc::clone(&window)).ok()
        })?;
        let surface = surface.ok_or("no surface")?;
        let config = surface
            .get_default_config(&gpu.adapter, 0, 0)
            .ok_or("no surface format")?;
        // The host's conventions: whatever colour format the surface likes, and reversed depth.
        let formats = Formats {
            color: config.format,
            reversed_depth: true,
            ..Formats::default()
        };
        let module = gpu
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(TRIANGLE.into()),
            });
        let triangle = gpu
            .device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: None,
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(formats.color.into())],
                }),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: formats.depth,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::Greater),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                primitive: Default::default(),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
        Ok(Self {
            surface,
            config,
            triangle,
            renderer: Renderer::new(&gpu.device, &gpu.queue, formats),
            gpu,
            window,
        })
    }

    fn draw(&mut self, seconds: f32, material: &LoadedMaterial, lamp: &LoadedLight) {
        let (device, size) = (&self.gpu.device, self.window.inner_size());
        if (size.width, size.height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
            self.surface.configure(device, &self.config);
        }
        let wgpu::CurrentSurfaceTexture::Success(picture) = self.surface.get_current_texture()
        else {
            return self.config.width = 0;
        };
        let depth = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: picture.texture.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: self.renderer.formats().depth,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let [color, depth] =
            [&picture.texture, &depth].map(|texture| texture.create_view(&Default::default()));
        let mut encoder = device.create_command_encoder(&Default::default());

        // The host's pass clears the attachments and draws its geometry.
        let far = wgpu::Operations {
            load: wgpu::LoadOp::Clear(0.0),
            store: wgpu::StoreOp::Store,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(far),
                stencil_ops: Some(Default::default()),
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.triangle);
        pass.draw(0..3, 0..1);
        drop(pass);

        // idmtr draws into the same attachments, with the host's matrices: the near plane is 70 away.
        let view =
            Mat4::from_translation(Vec3::new(0.0, 0.0, -140.0)) * Mat4::from_rotation_x(-1.2);
        let aspect = self.config.width as f32 / self.config.height as f32;
        let projection = Mat4::from_cols_array_2d(&[
            [2.0 / aspect, 0.0, 0.0, 0.0],
            [0.0, 2.0, 0.0, 0.0],
            [0.0, 0.0, 0.0, -1.0],
            [0.0, 0.0, 70.0, 0.0],
        ]);
        let mut frame = Frame::new(Camera::from_matrices(view, projection, true), seconds);
        frame.surfaces.push(
            Surface::new(Shape::Cube.mesh(), material)
                .at(Mat4::from_rotation_z(0.6 + seconds * 0.3)),
        );
        frame
            .lights
            .push(Light::point(lamp, Vec3::new(40.0, -90.0, 70.0), 400.0));
        self.renderer.draw(
            &mut encoder,
            &Target {
                color: &color,
                resolve: None,
                depth: &depth,
                clear: false,
            },
            &frame,
        );

        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(picture);
    }
}

struct App {
    library: Library,
    watcher: Watcher,
    material: LoadedMaterial,
    lamp: LoadedLight,
    start: Instant,
    frames_left: u64,
    host: Option<Host>,
}

impl winit::application::ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.host = Some(Host::new(events).expect("a window with a GPU"));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested || self.frames_left == 0 {
            self.host = None;
            events.exit();
        } else if let (WindowEvent::RedrawRequested, Some(host)) = (event, &mut self.host) {
            // Whatever has not changed comes from the library's caches.
            if !self.watcher.poll(&self.library).is_empty() {
                self.material = self.library.load(&self.material.material.name);
                self.material
                    .diagnostics
                    .iter()
                    .for_each(|problem| eprintln!("{problem}"));
            }
            host.draw(
                self.start.elapsed().as_secs_f32(),
                &self.material,
                &self.lamp,
            );
            host.window.request_redraw();
            self.frames_left -= 1;
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let library = match arguments.next() {
        Some(game) => Library::open(game)?,
        None => Library::new(idmtr::files::builtin(), Options::default()),
    };
    let watcher = Watcher::new(&library)?;
    let material = library.load(arguments.next().as_deref().unwrap_or("gallery/console"));
    let lamp = library.load_light("lights/defaultPointLight");
    let frames_left = std::env::var("FRAMES").map_or(Ok(u64::MAX), |count| count.parse())?;
    Ok(EventLoop::new()?.run_app(&mut App {
        library,
        watcher,
        material,
        lamp,
        start: Instant::now(),
        frames_left,
        host: None,
    })?)
}
