//! The window itself: winit's event loop, the surface, and drawing the scene and the panels.

mod blit;
mod pictures;

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Instant;

use anyhow::{Context as _, anyhow};
use idmtr::gpu::{Gpu, wgpu};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::Window;

use blit::Blit;
use pictures::Pictures;

use super::panels::{self, PictureAreas};
use super::settings::WindowSize;
use super::workbench::Workbench;

struct Running {
    bench: Workbench,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    pictures: Pictures,
    blit: Blit,
    input: egui_winit::State,
    panels: egui_wgpu::Renderer,
    gpu: Gpu,
    window: Arc<Window>,
    title: String,
    last_frame: Instant,
}

struct App {
    context: egui::Context,
    size: WindowSize,
    opening: Option<JoinHandle<anyhow::Result<Workbench>>>,
    running: Option<Running>,
    failure: Option<anyhow::Error>,
    /// When the next frame is due, if one is.
    wake: Option<Instant>,
}

fn finish_opening(opening: JoinHandle<anyhow::Result<Workbench>>) -> anyhow::Result<Workbench> {
    opening
        .join()
        .map_err(|_| anyhow!("opening the game failed"))?
}

impl Running {
    fn start(
        events: &ActiveEventLoop,
        context: &egui::Context,
        WindowSize { width, height }: WindowSize,
        opening: JoinHandle<anyhow::Result<Workbench>>,
    ) -> anyhow::Result<Self> {
        let size = winit::dpi::LogicalSize::new;
        let attributes = Window::default_attributes()
            .with_title("idmtr")
            .with_inner_size(size(width.max(480.0), height.max(320.0)))
            .with_min_inner_size(size(480.0, 320.0));
        let window = Arc::new(events.create_window(attributes)?);
        let descriptor = || {
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(
                events.owned_display_handle(),
            ))
        };
        let (gpu, surface) = Gpu::find(descriptor, |instance| {
            instance.create_surface(Arc::clone(&window)).ok()
        })?;
        let cannot = "the graphics driver cannot draw in a window; use `idmtr render`";
        let surface = surface.context(cannot)?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .context(cannot)?;
        // The game's bytes are shown as they are.
        let plain = surface
            .get_capabilities(&gpu.adapter)
            .formats
            .into_iter()
            .find(|format| {
                matches!(
                    format,
                    wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm
                )
            });
        (config.format, config.present_mode, config.width) = (
            plain.unwrap_or(config.format),
            wgpu::PresentMode::AutoVsync,
            0,
        );
        let options = egui_wgpu::RendererOptions {
            dithering: false,
            ..Default::default()
        };
        let panels = egui_wgpu::Renderer::new(&gpu.device, config.format, options);
        let most = gpu.device.limits().max_texture_dimension_2d as usize;
        let input = egui_winit::State::new(
            context.clone(),
            egui::ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            Some(most),
        );

        let mut bench = finish_opening(opening)?;
        // The game's default, except where it would double the time of a frame.
        bench.preview.scene.anisotropy =
            if gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu {
                1
            } else {
                8
            };

        Ok(Self {
            blit: Blit::new(&gpu.device, config.format),
            bench,
            surface,
            config,
            pictures: Pictures::new(gpu.clone()),
            input,
            panels,
            gpu,
            window,
            title: String::new(),
            last_frame: Instant::now(),
        })
    }

    /// Draws the scene, and the one before the last save, unless their canvases already show them.
    fn draw_scenes(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let bench = &mut self.bench;
        if let Err(error) = self
            .pictures
            .update(encoder, &bench.subject, &bench.preview)
        {
            bench.ui.show_error(&error.into());
        }
        let notes = self.pictures.current.notes();
        if notes.len() != bench.preview.draw_notes.len() {
            self.window.request_redraw();
        }
        bench.preview.draw_notes = notes.to_vec();
    }

    /// The surface's next texture. `None` while the window is minimised, or if the surface had to be made anew.
    fn acquire(&mut self) -> Option<wgpu::SurfaceTexture> {
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        let [width, height] = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(most));
        if width == 0 || height == 0 {
            return None;
        }
        if [width, height] != [self.config.width, self.config.height] {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(&self.gpu.device, &self.config);
        }
        match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(texture)
            | wgpu::CurrentSurfaceTexture::Suboptimal(texture) => {
                return Some(texture);
            }
            wgpu::CurrentSurfaceTexture::Occluded => return None,
            wgpu::CurrentSurfaceTexture::Lost => {
                self.surface = self
                    .gpu
                    .instance
                    .create_surface(Arc::clone(&self.window))
                    .ok()?
            }
            _ => {}
        }
        self.config.width = 0;
        self.window.request_redraw();
        None
    }

    fn frame(&mut self, context: &egui::Context) {
        let Some(target) = self.acquire() else { return };
        // A long pause, such as a minimised window, does not move the clock on by as much.
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now())
            .elapsed()
            .as_secs_f32()
            .min(0.25);
        self.bench.update(context, elapsed);
        let mut areas = PictureAreas {
            whole: egui::Rect::NOTHING,
            before_save: None,
        };
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |ui| {
            areas = panels::show(ui, &mut self.bench);
        });
        self.input
            .handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));

        let Gpu { device, queue, .. } = &self.gpu.clone();
        let mut encoder = device.create_command_encoder(&Default::default());
        self.draw_scenes(&mut encoder);
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas
                .iter()
                .for_each(|delta| self.panels.update_texture(device, queue, id, delta));
        }
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [self.config.width, self.config.height],
            pixels_per_point: output.pixels_per_point,
        };
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let uploads = self
            .panels
            .update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let view = target.texture.create_view(&Default::default());
        let [r, g, b, a] = context
            .global_style()
            .visuals
            .panel_fill
            .to_normalized_gamma_f32()
            .map(f64::from);
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
            store: wgpu::StoreOp::Store,
        };
        let color = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        let whole = egui::Rect::from_min_size(
            egui::Pos2::ZERO,
            screen.size_in_pixels.map(|side| side as f32).into(),
        );
        for (picture, area) in [
            (&self.pictures.current, Some(areas.whole)),
            (&self.pictures.before_save, areas.before_save),
        ] {
            if let (Some(canvas), Some(area)) = (picture.canvas(), area) {
                self.blit.draw(
                    &mut pass,
                    canvas,
                    whole.intersect(area * output.pixels_per_point),
                );
            }
        }
        self.panels
            .render(&mut pass.forget_lifetime(), &shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        queue.present(target);
        output
            .textures_delta
            .free
            .drain()
            .for_each(|id| self.panels.free_texture(&id));
        self.after_frame();
    }

    fn after_frame(&mut self) {
        let (bench, Gpu { device, queue, .. }) = (&mut self.bench, &self.gpu);
        if let Some(canvas) = self.pictures.current.canvas()
            && std::mem::take(&mut bench.wants_screenshot)
        {
            let encoder = device.create_command_encoder(&Default::default());
            let picture = canvas.read(device, queue, encoder).map_err(Into::into);
            if let Err(error) = picture.and_then(|picture| bench.save_screenshot(&picture)) {
                bench.ui.show_error(&error);
            }
            self.window.request_redraw();
        }
        let title = bench.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let size = self
            .window
            .inner_size()
            .to_logical::<f32>(self.window.scale_factor());
        bench.settings.values.window = WindowSize {
            width: size.width,
            height: size.height,
        };
        if !self.input.is_any_pointer_button_down()
            && let Err(error) = bench.settings.save()
        {
            bench
                .ui
                .show_error(&error.context("settings cannot be saved"));
        }
    }
}

impl ApplicationHandler<Instant> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self
            .opening
            .take()
            .map(|opening| Running::start(events, &self.context, self.size, opening))
        {
            Some(Ok(running)) => self.running.insert(running).window.request_redraw(),
            Some(Err(error)) => self.failure = Some(error),
            None => {}
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, due: Instant) {
        self.wake = Some(self.wake.map_or(due, |wake| wake.min(due)));
    }

    fn window_event(
        &mut self,
        events: &ActiveEventLoop,
        _: winit::window::WindowId,
        event: WindowEvent,
    ) {
        let Some(running) = &mut self.running else {
            return;
        };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => running.frame(&self.context),
            _ if running
                .input
                .on_window_event(&running.window, &event)
                .repaint =>
            {
                running.window.request_redraw()
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        match &self.running {
            Some(running) if running.bench.wants_quit => events.exit(),
            Some(running) if self.wake.take_if(|wake| *wake <= Instant::now()).is_some() => {
                running.window.request_redraw()
            }
            _ if self.failure.is_some() => events.exit(),
            _ => {}
        }
        events.set_control_flow(self.wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The surface has to go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.running = None;
    }
}

/// winit panics if this library is missing, so it is looked for first.
#[cfg(target_os = "linux")]
fn check_libraries() -> anyhow::Result<()> {
    let uses_x11 = std::env::var_os("WAYLAND_DISPLAY").is_none_or(|name| name.is_empty());
    let is_missing = uses_x11 && xkbcommon_dl::x11::xkbcommon_x11_option().is_none();
    anyhow::ensure!(
        !is_missing,
        "the window needs libxkbcommon-x11; install it (Debian and Ubuntu: `apt install libxkbcommon-x11-0`), or use `idmtr render`"
    );
    Ok(())
}

pub fn run(
    context: egui::Context,
    size: WindowSize,
    opening: JoinHandle<anyhow::Result<Workbench>>,
) -> anyhow::Result<()> {
    let Ok(events) = EventLoop::<Instant>::with_user_event().build() else {
        finish_opening(opening)?;
        anyhow::bail!(
            "there is no display to open a window on, or its libraries are missing; use `idmtr render` to draw to a file"
        );
    };
    #[cfg(target_os = "linux")]
    check_libraries()?;
    let proxy = events.create_proxy();
    context.set_request_repaint_callback(move |request| {
        Instant::now()
            .checked_add(request.delay)
            .into_iter()
            .for_each(|due| _ = proxy.send_event(due))
    });
    let mut app = App {
        context,
        size,
        opening: Some(opening),
        running: None,
        failure: None,
        wake: None,
    };
    events.run_app(&mut app)?;
    app.failure.map_or(Ok(()), Err)
}
