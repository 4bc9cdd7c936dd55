//! The window itself: it runs the workbench in eframe, and puts the pictures under the panels.

mod blit;
mod pictures;
mod start;

use std::time::{Duration, Instant};

use eframe::egui_wgpu::RenderState;
use egui::{Shape, Ui};
use idmtr::gpu::{Gpu, wgpu};

use blit::Blit;
use pictures::Pictures;
pub use start::run;

use super::panels::{self, PictureAreas};
use super::settings::WindowSize;
use super::workbench::Workbench;

/// The `image_anisotropy` of the game's high quality settings (`Com_ExecMachineSpec_f`).
const GAME_ANISOTROPY: u16 = 8;
/// A longer pause, as of a minimised window, moves the clock on by only this many seconds.
const LONGEST_FRAME: f32 = 0.25;

/// How often a picture that waits for pipelines is drawn again.
const RETRY_INTERVAL: Duration = Duration::from_millis(30);

struct App {
    bench: Workbench,
    gpu: Gpu,
    pictures: Pictures,
    blit: Blit,
    title: String,
    last_frame: Instant,
}

impl App {
    fn new(mut bench: Workbench, state: &RenderState) -> Self {
        let gpu = Gpu {
            instance: state.instance.clone(),
            adapter: state.adapter.clone(),
            device: state.device.clone(),
            queue: state.queue.clone(),
        };
        // On a software driver it would double the time of a frame.
        if gpu.adapter.get_info().device_type != wgpu::DeviceType::Cpu {
            bench.preview.scene.anisotropy = GAME_ANISOTROPY;
        }
        Self {
            bench,
            pictures: Pictures::new(gpu.clone()),
            blit: Blit::new(&gpu.device, state.target_format),
            gpu,
            title: String::new(),
            last_frame: Instant::now(),
        }
    }

    /// Brings the canvases up to date.
    fn draw_pictures(&mut self, context: &egui::Context) -> anyhow::Result<()> {
        let preview = &mut self.bench.preview;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let drawn = self
            .pictures
            .update(&mut encoder, &self.bench.subject, preview);
        self.gpu.queue.submit([encoder.finish()]);

        let is_comparing = preview.split.is_some();
        if self.pictures.current.is_waiting()
            || (is_comparing && self.pictures.before_save.is_waiting())
        {
            context.request_repaint_after(RETRY_INTERVAL);
        }
        if let Some(materials) = self.pictures.current.materials_seen() {
            self.bench.session.see(materials);
        }
        let notes = self.pictures.current.notes();
        if notes.len() != preview.draw_notes.len() {
            context.request_repaint();
        }
        preview.draw_notes = notes.to_vec();
        Ok(drawn?)
    }

    fn picture_shapes(&self, areas: PictureAreas) -> Vec<Shape> {
        let mut shapes = Vec::new();
        if let Some(canvas) = self.pictures.current.canvas() {
            shapes.push(self.blit.shape(canvas, areas.whole));
        }
        if let Some(area) = areas.before_save
            && let Some(canvas) = self.pictures.before_save.canvas()
        {
            shapes.push(self.blit.shape(canvas, area));
        }
        shapes
    }

    /// Saves the screenshot that has been asked for, once there is a whole picture.
    fn save_screenshot(&mut self, context: &egui::Context) -> anyhow::Result<()> {
        let Some(canvas) = self.pictures.current.canvas() else {
            return Ok(());
        };
        self.bench.wants_screenshot = false;
        context.request_repaint();
        let Gpu { device, queue, .. } = &self.gpu;
        let encoder = device.create_command_encoder(&Default::default());
        self.bench
            .save_screenshot(&canvas.read(device, queue, encoder)?)
    }

    /// Shows the title, and takes note of the size.
    fn sync_window(&mut self, window: &winit::window::Window) {
        let title = self.bench.title();
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
        let size = window.inner_size().to_logical(window.scale_factor());
        self.bench.settings.values.window = WindowSize {
            width: size.width,
            height: size.height,
        };
    }
}

impl eframe::App for App {
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let now = Instant::now();
        let seconds = (now - self.last_frame).as_secs_f32();
        self.last_frame = now;
        self.bench.update(context, seconds.min(LONGEST_FRAME));
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        // The pictures lie under the panels, but only those can tell where they go.
        let under_panels = ui.painter().add(Shape::Noop);
        let areas = panels::show(ui, &mut self.bench);
        if let Err(error) = self.draw_pictures(ui.ctx()) {
            self.bench.ui.show_error(&error);
        }
        ui.painter().set(under_panels, self.picture_shapes(areas));

        if self.bench.wants_screenshot
            && !self.pictures.current.is_waiting()
            && let Err(error) = self.save_screenshot(ui.ctx())
        {
            self.bench.ui.show_error(&error);
        }
        if let Some(window) = frame.winit_window() {
            self.sync_window(window);
        }
        // A drag changes a panel's size in every frame, so the settings wait for its end.
        if !ui.input(|input| input.pointer.any_down())
            && let Err(error) = self.bench.settings.save()
        {
            self.bench
                .ui
                .show_error(&error.context("settings cannot be saved"));
        }
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}
