//! The window itself: it runs the workbench in eframe, and puts the pictures under the panels.

mod blit;
mod drafts;
mod geometry;
mod guard;
mod health;
mod pictures;
mod presses;
mod start;

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui_wgpu::RenderState;
use egui::{Shape, Ui};
use idmtr::gpu::Gpu;

use blit::Blit;
use health::Health;
use pictures::Pictures;
pub use start::run;

use super::panels::{self, PictureAreas};
use super::ui_state::Notice;
use super::workbench::Workbench;
use super::workers::Revision;
use crate::version::adapter_name;

/// A longer pause, as of a minimised window, moves the clock on by only this many seconds.
const LONGEST_FRAME: f32 = 0.25;

/// How often a picture that waits for pipelines is drawn again.
const RETRY_INTERVAL: Duration = Duration::from_millis(30);

/// How long a frame waits for what was edited in it.
const EDIT_PATIENCE: Duration = Duration::from_millis(20);

/// Dragging the window's frame or a panel changes the settings in every frame.
const SETTINGS_INTERVAL: Duration = Duration::from_secs(1);

/// What decides how much a picture asks of the device.
#[derive(PartialEq)]
struct Demand {
    revision: Option<Revision>,
    msaa: u32,
}

impl Demand {
    fn of(bench: &Workbench) -> Self {
        Self {
            revision: bench.subject.drawn().map(|loaded| loaded.revision),
            msaa: bench.preview.scene.msaa,
        }
    }
}

struct App<'a> {
    bench: &'a mut Workbench,

    gpu: Gpu,
    health: Arc<Health>,
    adapter: String,
    /// What the device failed at. No picture is drawn until the demand is another.
    too_much: Option<Demand>,
    presses: presses::Presses,
    settings_saved: Option<Instant>,
    pictures: Pictures,
    blit: Blit,
    title: String,
    last_frame: Instant,
}

impl<'a> App<'a> {
    fn new(bench: &'a mut Workbench, state: &RenderState, health: Arc<Health>) -> Self {
        let gpu = Gpu {
            instance: state.instance.clone(),
            adapter: state.adapter.clone(),
            device: state.device.clone(),
            queue: state.queue.clone(),
        };

        Self {
            bench,
            health,
            adapter: format!("Drawn by {}", adapter_name(&gpu.adapter.get_info())),
            too_much: None,
            presses: Default::default(),
            settings_saved: None,
            pictures: Pictures::new(gpu.clone()),
            blit: Blit::new(&gpu.device, state.target_format),
            gpu,
            title: String::new(),
            last_frame: Instant::now(),
        }
    }

    /// Draws no picture until something else is asked of the device.
    fn hold_picture(&mut self) {
        self.too_much = Some(Demand::of(self.bench));
    }

    /// After an error of the device, frees all that the pictures have on it, and says why.
    fn answer_device_error(&mut self) {
        let Some(error) = self.health.take_error() else {
            return;
        };
        if self.too_much.is_some() {
            // No picture was drawn, so the panels themselves need a new device.
            self.health.give_up();
            return;
        }
        self.pictures = Pictures::new(self.gpu.clone());
        self.hold_picture();
        let text = format!("No picture can be drawn: {error}. F5 tries again.");
        self.bench.ui.notice = Some(Notice::Warning(text));
    }

    /// Brings the canvases up to date.
    fn draw_pictures(&mut self, context: &egui::Context) -> anyhow::Result<()> {
        if let Some(too_much) = &self.too_much {
            if *too_much == Demand::of(self.bench) {
                return Ok(());
            }
            self.too_much = None;
            self.bench.ui.notice = None;
            context.request_repaint();
        }
        let preview = &mut self.bench.preview;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let drawn = self.pictures.update(
            &mut encoder,
            &self.bench.subject,
            preview,
            self.bench.wants_screenshot,
        );
        self.gpu.queue.submit([encoder.finish()]);

        if let Some(wait) = self.pictures.draft_wait {
            context.request_repaint_after(wait);
        }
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

    fn show_title(&mut self, frame: &eframe::Frame) {
        let title = self.bench.title();
        if title != self.title
            && let Some(window) = frame.winit_window()
        {
            window.set_title(&title);
            self.title = title;
        }
    }

    /// Saves the settings that have changed, or comes back for them if they were saved just now.
    fn save_settings(&mut self, context: &egui::Context) {
        if self.bench.settings.is_saved() {
            return;
        }
        let since_saved = self.settings_saved.map(|saved| saved.elapsed());
        if let Some(wait) = since_saved.and_then(|since| SETTINGS_INTERVAL.checked_sub(since)) {
            context.request_repaint_after(wait);
            return;
        }
        self.settings_saved = Some(Instant::now());
        if let Err(error) = self.bench.settings.save() {
            let error = error.context("settings cannot be saved");
            self.bench.ui.show_error(&error);
        }
    }
}

impl eframe::App for App<'_> {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        if self.presses.split(&mut input.events) {
            context.request_repaint();
        }
    }

    /// This also runs while the window is minimised or covered, so that saves do not pile up.
    fn logic(&mut self, context: &egui::Context, frame: &mut eframe::Frame) {
        let now = Instant::now();
        let seconds = (now - self.last_frame).as_secs_f32();
        self.last_frame = now;
        self.bench.update(context, seconds.min(LONGEST_FRAME));
        self.bench.ui.adapter.clone_from(&self.adapter);
        self.show_title(frame);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        // The pictures lie under the panels, but only those can tell where they go.
        let under_panels = ui.painter().add(Shape::Noop);
        let areas = panels::show(ui, self.bench);

        self.bench.catch_up(ui.ctx(), EDIT_PATIENCE);
        if let Err(error) = self.draw_pictures(ui.ctx()) {
            self.bench.ui.show_error(&error);
        }
        self.answer_device_error();
        ui.painter().set(under_panels, self.picture_shapes(areas));

        if self.bench.wants_screenshot
            && !self.pictures.current.is_waiting()
            && let Err(error) = self.save_screenshot(ui.ctx())
        {
            self.bench.ui.show_error(&error);
        }
        self.show_title(frame);
        if let Some(window) = frame.winit_window() {
            let state = ui.input(|input| input.viewport().clone());
            geometry::remember(window, &state, &mut self.bench.settings.values);
        }
        self.save_settings(ui.ctx());
        if self.health.is_lost() {
            // eframe would panic at the first shape.
            ui.ctx().graphics_mut(|layers| *layers = Default::default());
        }
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}
