//! A host engine's own window, device, attachments and geometry, with an idmtr material drawn among
//! them.
//!
//! `cargo run --example host -- [GAME MATERIAL]` follows saves. With `FRAMES=n` it ends after that
//! many frames.

mod engine;

use std::error::Error;
use std::time::Instant;

use idmtr::glam::{Mat4, Vec3};
use idmtr::gpu::{Formats, Renderer, Target};
use idmtr::mesh::Shape;
use idmtr::world::SurfaceId;
use idmtr::{Camera, Library, Light, Options, RenderView, Surface, Watcher, World};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use engine::Engine;

/// What exists only while the window does.
struct Graphics {
    renderer: Renderer,
    engine: Engine,
}

struct App {
    library: Library,
    watcher: Watcher,
    world: World,
    cube: SurfaceId,
    start: Instant,
    frames_left: u64,
    graphics: Option<Graphics>,
}

impl App {
    /// Only the materials and lights that a save affects are loaded again.
    fn follow_saves(&mut self) {
        let changes = self.watcher.poll(&self.library);
        if changes.is_empty() {
            return;
        }
        self.world.reload(&self.library, &changes);
        let of_surfaces = self.world.surfaces().map(|(_, surface)| &surface.material);
        let of_lights = self
            .world
            .lights()
            .map(|(_, light)| &light.material.material);
        for problem in of_surfaces
            .chain(of_lights)
            .flat_map(|material| &material.diagnostics)
        {
            eprintln!("{problem}");
        }
    }

    fn draw(&mut self) {
        let seconds = self.start.elapsed().as_secs_f32();
        let turn = Mat4::from_rotation_z(0.6 + seconds * 0.3);
        self.world
            .update_surface(self.cube, |cube| cube.transform = turn);
        let Some(Graphics { renderer, engine }) = &mut self.graphics else {
            return;
        };

        // idmtr draws into the engine's attachments, after the engine's own pass and with its
        // matrices.
        engine.draw_frame(|frame| {
            let camera = Camera::from_matrices(frame.view, frame.projection, true);
            let target = Target {
                color: frame.color,
                resolve: None,
                depth: frame.depth,
                clear: false,
            };
            renderer.draw_world(
                frame.encoder,
                &target,
                &self.world,
                &RenderView::new(camera, seconds),
            );
        });
    }
}

impl winit::application::ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let engine = Engine::new(events).expect("a window with a GPU");
        // The engine's conventions: whatever colour format the window likes, and reversed depth.
        let formats = Formats {
            color: engine.config.format,
            depth: engine::DEPTH_FORMAT,
            samples: 1,
            reversed_depth: true,
        };
        let renderer = Renderer::new(&engine.gpu.device, &engine.gpu.queue, formats);
        self.graphics = Some(Graphics { renderer, engine });
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested || self.frames_left == 0 {
            self.graphics = None;
            events.exit();
        } else if event == WindowEvent::RedrawRequested {
            self.follow_saves();
            self.draw();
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

    let mut world = World::default();
    let cube = world.add_surface(Surface::new(Shape::Cube.mesh(), material));
    world.add_light(Light::point(lamp, Vec3::new(40.0, -90.0, 70.0), 400.0));
    let mut app = App {
        library,
        watcher,
        world,
        cube,
        start: Instant::now(),
        frames_left: std::env::var("FRAMES").map_or(Ok(u64::MAX), |count| count.parse())?,
        graphics: None,
    };
    Ok(EventLoop::new()?.run_app(&mut app)?)
}
