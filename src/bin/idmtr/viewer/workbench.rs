//! All that the window shows, and how the workers' events change it.

use std::path::Path;
use std::sync::Arc;

use idmtr::Changes;
use idmtr::diagnostic::{count, printable};
use idmtr::dialect::{DeclarationKind, FileRole};
use idmtr::library::{AssetKind, ImageSet};
use idmtr::map::Geometry;
use idmtr::scene::{Exhibit, ExhibitKind};
use idmtr::syntax::canonical_name;

use super::EditorMessage;
use super::catalog::declared_as;
use super::first_material::first_material;
use super::preview::Preview;
use super::scene_files::is_scene_file;
use super::session::Session;
use super::settings::SettingsFile;
use super::subject::{Cause, Subject};
use super::ui_state::{Notice, UiState};
use super::workers::{Event, Loaded, Thumbnails};
use crate::args::GameOptions;
use crate::entry::particle_entry;
use crate::game::{DRAFT_FILE, Game, Locate, Purpose, game_path};

/// The parts of the window's state. They know nothing of each other, so whatever concerns several
/// of them is done here.
pub struct Workbench {
    pub session: Session,
    pub subject: Subject,
    pub preview: Preview,
    pub ui: UiState,
    pub settings: SettingsFile,
    /// Set until the window has saved a screenshot.
    pub wants_screenshot: bool,
}

impl Workbench {
    /// Starts with the material, particle, GUI or map of this name, and in the map that the game
    /// was opened by, if it was.
    pub fn new(
        context: &egui::Context,
        game: Game,
        name: Option<&str>,
        settings: SettingsFile,
    ) -> anyhow::Result<Self> {
        let (material, map) = match name {
            Some(path) if FileRole::Map.fits(path) => (None, Some(path)),
            _ => (name, game.named_file(FileRole::Map)),
        };
        let image_set = [FileRole::Image, FileRole::CompressedImage]
            .into_iter()
            .find_map(|role| game.library.image_set(game.named_file(role)?));
        if let (None, Some(set)) = (name, image_set) {
            return Ok(Self::with_image_set(context, game, set, settings));
        }
        let Some(map) = map.map(str::to_owned) else {
            return Ok(Self::in_studio(context, game, material, settings));
        };
        let mut bench = Self::in_studio(context, game, material.or(Some("_default")), settings);
        bench.open_map(&map)?;
        if material.is_none() {
            bench.pick_ahead();
        }
        Ok(bench)
    }

    /// Shows the material that has a set's name, or else a draft of one.
    fn with_image_set(
        context: &egui::Context,
        game: Game,
        set: ImageSet,
        settings: SettingsFile,
    ) -> Self {
        if game
            .library
            .definition(DeclarationKind::Material, &set.name)
            .is_some()
        {
            return Self::in_studio(context, game, Some(&set.name), settings);
        }
        let bytes = set.material.clone().into_bytes();
        game.library.set_unsaved(DRAFT_FILE, Some(bytes));
        let mut bench = Self::in_studio(context, game, Some(&set.name), settings);
        bench
            .session
            .set_unsaved(DRAFT_FILE.to_owned(), Some(set.material));
        let images = count(set.image_count, "image");
        bench.ui.show_status(format!(
            "A draft made from {images}; `idmtr material` prints it"
        ));
        bench
    }

    fn in_studio(
        context: &egui::Context,
        game: Game,
        material: Option<&str>,
        mut settings: SettingsFile,
    ) -> Self {
        if let Some(root) = &game.root {
            settings.values.remember(root);
        }
        let library = &game.library;
        let exhibit = match material {
            Some(name) => Exhibit::named(library, name),
            None => Exhibit::named(library, &first_material(&game)),
        };
        let preview = Preview::new(library, &exhibit);
        let mut ui = UiState {
            notice: settings.damage.clone().map(Notice::Warning),
            ..UiState::default()
        };
        ui.browser.reveals_selection = true;

        Self {
            session: Session::new(context, game),
            subject: Subject::new(exhibit.name()),
            preview,
            ui,
            settings,
            wants_screenshot: false,
        }
    }

    /// Goes on in a new window, which has none of the last one's textures.
    pub fn move_to(&mut self, context: &egui::Context) {
        self.session.workers.wake_instead(context);
        if let Some(welcome) = &mut self.ui.welcome {
            welcome.icon = None;
        }
        self.ui.thumbnails = Thumbnails::default();
        self.ui.inspector.forget();
        self.ui.browser.reveals_selection = true;
    }

    pub fn title(&self) -> String {
        let material = printable(&self.subject.material);
        let mark = if self.subject.is_stale() {
            " (stale)"
        } else {
            ""
        };
        let unsaved = if self.session.drafts.is_empty() {
            ""
        } else {
            " (unsaved)"
        };
        let mark = format!("{mark}{unsaved}");
        let game = &self.session.game.title;
        match &self.preview.scene.map {
            Some(map) => format!("{material}{mark} - {} - {game} - idmtr", printable(map)),
            None => format!("{material}{mark} - {game} - idmtr"),
        }
    }

    /// Has the loader fetch whatever the selection and the scene now need.
    pub fn request_assets(&mut self) {
        self.session
            .request(&self.subject.material, &self.preview.scene);
    }

    /// Shows a material, a particle or a GUI, and has the browser scroll to it.
    pub fn select(&mut self, name: &str) {
        let library = self.session.library();
        let exhibit = Exhibit::named(library, name);
        let loaded = self.subject.latest().map(|latest| &latest.assets);
        self.preview.show(library, &exhibit, loaded);
        self.subject.material = exhibit.name();
        self.ui.browser.chosen = None;
        self.ui.browser.reveals_selection = true;
    }

    /// Shows a model. Unless it is to wear the selected material, its own first faulty one is
    /// selected, or else its first.
    pub fn show_model(&mut self, path: &str) -> anyhow::Result<()> {
        let model = self.session.library().model(path)?;
        self.close_map();
        let library = self.session.library();
        if ExhibitKind::of(&self.subject.material) != ExhibitKind::Material {
            self.preview.material_on_model = false;
        }
        let is_faulty = |name: &str| {
            let material = library.material(name);
            let loader = library.image_loader();
            let mut probes = material.images().flat_map(|image| loader.probe(image));
            material.is_defaulted() || probes.any(|found| found.is_err())
        };
        let mut surfaces = model.surfaces.iter();
        if !self.preview.material_on_model
            && let Some(surface) = surfaces
                .find(|it| is_faulty(&it.material))
                .or(model.surfaces.first())
        {
            self.subject.material = library.material(&surface.material).name.clone();
            self.ui.browser.reveals_selection = true;
        }
        let material = Exhibit::named(library, &self.subject.material);
        self.preview.show_model(path, model.bounds(), &material);
        Ok(())
    }

    /// Opens a game folder, an archive or a file in a game. A model, a map or a scene file is
    /// shown at once.
    pub fn open(&mut self, context: &egui::Context, path: &Path) -> anyhow::Result<()> {
        if is_scene_file(path) {
            return self.open_scene_in_its_game(context, path);
        }
        let current = &self.session.game;
        // `--base` and `--dialect` were meant for the game that was opened first.
        let options = match &current.root {
            Some(root) if game_path(root, path).is_some() => current.options.clone(),
            _ => GameOptions::default(),
        };
        let game = Game::open(Some(path), &options, Purpose::Preview)?;
        let model = game.named_file(FileRole::Model).map(str::to_owned);

        // A map that cannot be opened must not cost the settings.
        if let Some(map) = game.named_file(FileRole::Map) {
            game.level(map, Geometry::Compiled)?;
        }
        self.switch_to(context, game)?;
        match model {
            Some(model) => self.show_model(&model),
            None => Ok(()),
        }
    }

    /// Leaves the game for the gallery, unless that is open.
    pub fn open_gallery(&mut self, context: &egui::Context) -> anyhow::Result<()> {
        self.ui.welcome = None;
        if self.session.game.root.is_none() {
            return Ok(());
        }
        let options = GameOptions::default();
        let gallery = Game::locate(None, Locate::Gallery, &options, Purpose::Preview)?;
        self.switch_to(context, gallery)
    }

    fn switch_to(&mut self, context: &egui::Context, game: Game) -> anyhow::Result<()> {
        let mut fresh = Self::new(context, game, None, std::mem::take(&mut self.settings))?;
        fresh.preview.inherit_display(&self.preview);
        *self = fresh;
        Ok(())
    }

    /// Reads the game afresh with these options. The selection stays, and so does the scene unless
    /// the dialect has changed.
    pub fn reopen(&mut self, options: &GameOptions) -> anyhow::Result<()> {
        self.session.reopen(options)?;
        let library = self.session.library();
        if library.dialect() != self.preview.dialect() {
            self.preview.change_dialect(library, &self.subject.material);
        }
        self.ui.notice = None;
        self.ui.thumbnails = Thumbnails::default();
        self.watch_scene_file();
        self.request_assets();
        Ok(())
    }

    /// Moves the clock on by so many seconds, and takes in what the workers have sent.
    pub fn update(&mut self, context: &egui::Context, seconds: f32) {
        let is_in_sight = !self.ui.browser.full_grid.is_open;
        if let Some(left) = self.ui.expire_status(std::time::Instant::now()) {
            context.request_repaint_after(left);
        }
        let moves = self.subject.is_animated() || self.preview.has_orbiting_light();
        if is_in_sight && self.preview.clock.is_playing && moves {
            self.preview.advance(seconds);
            context.request_repaint();
        }
        self.guard_closing(context);
        while let Some(event) = self.session.workers.next_event() {
            self.handle(context, event);
        }
    }

    pub fn handle(&mut self, context: &egui::Context, event: Event) {
        match event {
            Event::Loaded(loaded) => self.accept(loaded, Cause::Request),
            Event::Reloaded {
                loaded,
                changes,
                cause,
            } => {
                self.accept(loaded, cause);
                self.follow_save(&changes);
            }
            Event::Edited(count) => self.session.confirm_edits(count),
            Event::DiskChanged => {
                if let Err(error) = self.session.drafts.follow_disk() {
                    self.ui.show_error(&error);
                }
                self.session.publish_drafts();
            }
            Event::OtherFileChanged => self.follow_scene_file(),
            Event::Catalog(catalog) => {
                self.session.catalog = catalog;
                self.ui.browser.expire();
            }
            Event::Survey(survey) => {
                self.session.survey = survey;
                self.session.relations.expire();
                self.ui.browser.forget_rows();
                self.ui.problems.expire();
            }
            Event::Contents(contents) => self.ui.browser.accept_contents(contents),
            Event::Relations(relations) => self.session.relations.accept(relations),
            Event::ImageSteps { image, steps } => self.ui.inspector.accept_steps(&image, steps),
            Event::Thumbnail(drawn) => self.ui.thumbnails.insert(context, drawn),
            Event::Warning(text) => self.ui.notice = Some(Notice::Warning(text)),
            Event::Action(action) => self.apply(context, action),
            Event::Editor(EditorMessage::Cursor { material }) => {
                if material != self.subject.material {
                    self.select(&material);
                }
            }
            Event::Editor(EditorMessage::Text { path, text }) => {
                self.session.set_unsaved(path, text);
            }
        }
    }

    fn accept(&mut self, loaded: Arc<Loaded>, cause: Cause) {
        if let Some(level) = loaded.assets.level() {
            self.preview.follow_level(self.session.library(), level);
        }
        self.subject.accept(loaded, cause, &self.preview.scene);
        self.ui.inspector.forget();
    }

    /// Goes to the material that was edited, or else fits the scene to what the subject has become.
    fn follow_save(&mut self, changes: &Changes) {
        self.ui.thumbnails.expire(changes);
        // What a GUI does at its start is most often what has been edited.
        let mut saved_guis = changes.assets_of(AssetKind::Gui);
        if self.preview.clock.is_playing && saved_guis.any(|path| path == self.subject.material) {
            self.preview.scene.time = 0.0;
        }
        if let Some(edited) = self.material_to_follow(changes) {
            self.select(&edited);
        } else if let Some(latest) = self.subject.latest()
            && self.preview.map.is_none()
            && latest.name == self.subject.material
            && self.subject.errors().is_empty()
        {
            let library = self.session.library();
            let exhibit = Exhibit::named(library, &latest.name);
            if exhibit.setting() != self.preview.setting() {
                self.preview.refit(library, &exhibit, Some(&latest.assets));
            } else if self.preview.model().is_none() {
                self.preview.clock.duration = exhibit.duration();
            }
        }
    }

    /// The material that the user is working on, if a save shows that it is not the selected one.
    fn material_to_follow(&self, changes: &Changes) -> Option<String> {
        /// More edits at once, or edits in several files, are a checkout or a search and replace.
        const MOST_EDITS: usize = 8;

        let [file] = &changes.files[..] else {
            return None;
        };
        let kind = declared_as(ExhibitKind::of(file))?;
        let edited: Vec<_> = changes.edited(kind).collect();
        let selected = canonical_name(&self.subject.material);
        // Whoever edits a material of the selected particle or GUI wants to go on seeing that.
        let latest = self.subject.latest();
        let is_part = |name: &&str| latest.is_some_and(|loaded| loaded.has_part(name));
        // A rename changes two materials: the new name, which counts as edited, and the old one.
        let is_rename = edited.len() == 1 && changes.declarations_of(kind).count() == 2;
        let has_broken_selection = self.subject.is_broken() && !is_rename;
        if !self.settings.values.follow_edits
            || has_broken_selection
            || edited.len() > MOST_EDITS
            || edited.contains(&selected.as_str())
            || edited.iter().any(is_part)
        {
            return None;
        }
        let definitions = self.session.library().definitions_in(file);
        let mut names = definitions.into_iter().map(|found| found.name);
        let name = names.rfind(|name| edited.contains(&name.as_str()))?;
        Some(match kind {
            DeclarationKind::Particle => particle_entry(&name),
            _ => name,
        })
    }
}
