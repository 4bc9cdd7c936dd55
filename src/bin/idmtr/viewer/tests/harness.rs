//! The panels without a window, and the ways in which a test works them.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use idmtr::image::Size;
use idmtr::scene::Scene;
use tempfile::TempDir;

use crate::viewer::settings::{PanelSizes, SettingsFile};
use crate::viewer::{Args, Workbench, panels, theme};

pub const WINDOW_SIZE: Vec2 = vec2(1280.0, 720.0);
const SECONDS_PER_FRAME: f32 = 0.125;

pub struct Window {
    /// Its workbench is missing only until the harness has made the context that this needs.
    pub harness: Harness<'static, Option<Workbench>>,
}

impl Window {
    pub fn open(path: Option<&Path>, material: &str, settings: SettingsFile) -> Self {
        let frame = |ui: &mut egui::Ui, bench: &mut Option<Workbench>| {
            if let Some(bench) = bench {
                bench.update(ui.ctx(), SECONDS_PER_FRAME);
                panels::show(ui, bench);
                bench.catch_up(ui.ctx(), Duration::from_secs(60));
            }
        };
        let mut harness = Harness::builder()
            .with_size(WINDOW_SIZE)
            .build_ui_state(frame, None);
        theme::install(&harness.ctx);
        let args = Args {
            path: path.map(Into::into),
            material: Some(material.to_owned()),
            paused: true,
            ..Args::default()
        };
        *harness.state_mut() = Some(args.workbench(&harness.ctx, settings).unwrap());
        let mut window = Self { harness };
        window.until(|window| window.bench().subject.latest().is_some());
        window.until(|window| !window.bench().session.catalog.entries.is_empty());
        window
    }

    pub fn gallery(material: &str) -> Self {
        Self::open(None, material, SettingsFile::default())
    }

    pub fn of(game: &TempDir, material: &str) -> Self {
        Self::open(Some(game.path()), material, SettingsFile::default())
    }

    pub fn bench(&self) -> &Workbench {
        self.harness.state().as_ref().unwrap()
    }

    pub fn bench_mut(&mut self) -> &mut Workbench {
        self.harness.state_mut().as_mut().unwrap()
    }

    pub fn selected(&self) -> &str {
        &self.bench().subject.material
    }

    pub fn scene(&self) -> &Scene {
        &self.bench().preview.scene
    }

    /// The texture of a material's thumbnail. Each drawing of it makes a new one.
    pub fn thumbnail(&self, material: &str) -> Option<egui::TextureId> {
        let textures = self.harness.ctx.tex_manager();
        let textures = textures.read();
        let named = textures
            .allocated()
            .filter(|(_, texture)| texture.name == material);
        named.map(|(&id, _)| id).max()
    }

    /// Runs frames until something holds. The limit only ends a test that has failed.
    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        self.harness.run_steps(2);
        while !holds(self) {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "{:#?}",
                self.harness
            );
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness
            .query_all_by_label_contains(text)
            .next()
            .is_some()
    }

    #[track_caller]
    pub fn see(&mut self, text: &str) {
        self.until(|window| window.shows(text));
    }

    /// Clicks the widget with this label, or else the first whose label holds it.
    #[track_caller]
    pub fn click(&mut self, text: &str) {
        self.see(text);
        let exact = self.harness.query_all_by_label(text);
        let partial = self.harness.query_all_by_label_contains(text);
        exact.chain(partial).next().unwrap().click();
        self.harness.run_steps(3);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(3);
    }

    pub fn drag(&mut self, label: &str) {
        let from = self.harness.get_by_label(label).rect().center();
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        self.harness.hover_at(from + vec2(20.0, 10.0));
        self.harness.hover_at(from + vec2(40.0, 20.0));
        self.harness.drop_at(from + vec2(40.0, 20.0));
        self.harness.run_steps(3);
    }

    /// The sizes of the panels and of the picture, once they have settled.
    pub fn layout(&mut self) -> (PanelSizes, Size) {
        self.harness.run_steps(10);
        (self.bench().settings.values.panels, self.scene().size)
    }
}
