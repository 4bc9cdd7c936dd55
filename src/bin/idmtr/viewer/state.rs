//! Everything that the window shows, and how news changes it.

use std::path::PathBuf;
use std::sync::Arc;

use idmtr::scene::{Backdrop, Scene, Setting};
use idmtr::syntax::DeclarationKind;
use idmtr::{Changes, Diagnostic, Inputs};

use super::Cue;
use super::catalog::{Browser, Catalog, Survey};
use super::panels::images::Inspector;
use super::settings::Store;
use super::thumbnails::Thumbnails;
use super::workers::{Job, Loaded, News, Workers};

use crate::game::Game;

pub struct Clock {
    pub playing: bool,
    pub speed: f32,
}

/// A message in the status bar, or with `sticky` in a banner that stays until it is closed.
pub struct Notice {
    pub text: String,
    pub sticky: bool,
}

pub struct Workbench {
    pub game: Game,
    /// An editor's unsaved text, by game path.
    pub unsaved: std::collections::BTreeMap<String, String>,
    pub settings: Store,
    pub workers: Workers,
    pub catalog: Catalog,
    pub survey: Survey,
    pub browser: Browser,
    pub thumbnails: Thumbnails,
    pub inspector: Inspector,

    /// The material that is shown.
    pub selected: String,
    pub scene: Scene,
    /// The setting that the scene was built for.
    pub setting: Setting,
    pub backdrop: Backdrop,
    /// Whether a model gets the selected material in place of its own.
    pub material_on_model: bool,
    /// The light that dragging moves.
    pub light: usize,
    pub clock: Clock,

    /// What the files say now.
    pub latest: Option<Arc<Loaded>>,
    /// The last state before a save that brought a new error.
    pub last_good: Option<Arc<Loaded>>,
    /// What was shown before the last save.
    pub before: Option<Arc<Loaded>>,
    /// The scene as the loader last got it.
    pub(super) requested: Option<(String, Scene)>,
    /// Whether a broken material is drawn as the game draws it.
    pub exact: bool,
    /// Where the picture is split into before and after, from 0 to 1.
    pub split: Option<f32>,

    /// Where the window puts the scene: as it is now, and over that as it was before the last save.
    pub picture_areas: [egui::Rect; 2],
    /// What the renderer left out of the last picture.
    pub draw_notes: Vec<Diagnostic>,
    /// Where screenshots and scenes are saved.
    pub output_folder: PathBuf,
    pub wants_screenshot: bool,
    pub wants_quit: bool,
    pub shows_shortcuts: bool,
    pub notice: Option<Notice>,
}

/// The material to start with: the first of the file that was named, or one that shows something.
fn first_material(game: &Game) -> String {
    let library = &game.library;
    let named = game.within.iter().cloned();
    let own = library
        .sources()
        .into_iter()
        .filter(|source| source.origin().layer == 0)
        .map(|source| source.origin().path.clone());
    let showcase = ["materials/gallery_surfaces.mtr".to_owned()];
    let materials = named
        .chain(showcase)
        .chain(own)
        .flat_map(|path| library.definitions_in(&path))
        .filter(|found| found.declaration.kind == DeclarationKind::Material);
    let names: Vec<_> = materials.map(|found| found.name).take(400).collect();
    let shows_something = |name: &&String| {
        let material = library.material(name);
        material.is_lit()
            && material.images().all(|image| {
                library
                    .image_loader()
                    .probe(image)
                    .iter()
                    .all(Result::is_ok)
            })
    };
    let best = names
        .iter()
        .take(if game.within.is_some() { 0 } else { usize::MAX })
        .find(shows_something);
    best.or(names.first())
        .cloned()
        .unwrap_or_else(|| "_default".to_owned())
}

impl Workbench {
    pub fn new(
        context: &egui::Context,
        game: Game,
        material: Option<String>,
        mut settings: Store,
    ) -> Self {
        game.root.iter().for_each(|root| settings.remember(root));
        let first = material.unwrap_or_else(|| first_material(&game));
        let mut bench = Self {
            workers: Workers::start(context, &game),
            notice: settings
                .damage
                .clone()
                .map(|text| Notice { text, sticky: true }),
            game,
            unsaved: Default::default(),
            settings,
            catalog: Catalog::default(),
            survey: Survey::default(),
            browser: Browser::default(),
            thumbnails: Thumbnails::default(),
            inspector: Inspector::default(),
            selected: String::new(),
            scene: Scene::default(),
            setting: Setting::Solid,
            backdrop: Backdrop::None,
            material_on_model: false,
            light: 0,
            clock: Clock {
                playing: true,
                speed: 1.0,
            },
            latest: None,
            last_good: None,
            before: None,
            requested: None,
            exact: false,
            split: None,
            picture_areas: [egui::Rect::NOTHING; 2],
            draw_notes: Vec::new(),
            output_folder: PathBuf::new(),
            wants_screenshot: false,
            wants_quit: false,
            shows_shortcuts: false,
        };
        bench.select(&first);
        bench
    }

    /// What is drawn: the latest state, or the last good one while a save is broken.
    pub fn shown(&self) -> Option<&Arc<Loaded>> {
        self.last_good
            .as_ref()
            .filter(|_| !self.exact)
            .or(self.latest.as_ref())
    }

    /// Whether the picture is older than the files.
    pub fn is_stale(&self) -> bool {
        self.last_good.is_some() && !self.exact
    }

    /// The errors to show over the picture: those of a bad save, or else those that default the material.
    pub fn alarms(&self) -> Vec<&Diagnostic> {
        let errors = self
            .latest
            .iter()
            .flat_map(|latest| &latest.findings)
            .filter(|finding| finding.is_error());
        match &self.last_good {
            Some(good) => errors.filter(|error| is_new(error, good)).collect(),
            None => errors
                .filter(|error| error.defaulted || error.code == idmtr::diagnostic::Code::BadModel)
                .collect(),
        }
    }

    /// What the selected material is evaluated with.
    pub fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::at(self.scene.time as f32);
        inputs.parms = self.scene.parms(Some(&self.selected));
        inputs.sound = self.scene.sound;
        inputs
            .globals
            .iter_mut()
            .zip(&self.scene.globals)
            .for_each(|(global, value)| *global = *value);
        inputs
    }

    pub fn is_animated(&self) -> bool {
        self.shown().is_some_and(|shown| {
            shown
                .assets
                .materials()
                .any(|loaded| loaded.material.inputs().contains(idmtr::expr::Input::TIME))
        })
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice {
            text: text.into(),
            sticky: false,
        });
    }

    pub fn complain(&mut self, result: anyhow::Result<()>) {
        if let Err(error) = result {
            self.notice = Some(Notice {
                text: format!("{error:#}"),
                sticky: true,
            });
        }
    }

    /// Has the loader fetch what the scene names, if that differs from what it last got.
    pub fn request_assets(&mut self) {
        if self.requested.as_ref().is_none_or(|(name, scene)| {
            *name != self.selected || !scene.has_same_assets(&self.scene)
        }) {
            self.requested = Some((self.selected.clone(), self.scene.clone()));
            self.workers.ask(Job::Show(
                self.selected.clone(),
                Box::new(self.scene.clone()),
            ));
        }
    }

    fn take_loaded(&mut self, loaded: Loaded, changes: Option<Changes>) {
        let is_same_subject = self
            .latest
            .as_ref()
            .is_some_and(|latest| latest.name == loaded.name);
        let shown = self
            .last_good
            .take()
            .or(self.latest.clone())
            .filter(|_| is_same_subject);
        let is_worse = |good: &Arc<Loaded>| {
            // A material that had vanished is not a state to go back to.
            let was_declared =
                good.material.material.place.is_some() || loaded.material.material.place.is_none();
            was_declared
                && good.assets.covers(&self.scene)
                && loaded
                    .findings
                    .iter()
                    .any(|finding| finding.is_error() && is_new(finding, good))
        };
        self.last_good = shown.clone().filter(|good| {
            changes.is_some() && is_worse(good) && !good.material.material.is_defaulted()
        });
        if changes.is_some() || !is_same_subject {
            self.before = shown;
        }
        let (is_current, setting) = (
            loaded.name == self.selected,
            Setting::of(&loaded.material.material),
        );
        self.latest = Some(Arc::new(loaded));
        self.inspector.forget();
        let Some(changes) = changes else { return };
        self.thumbnails.expire(&changes);
        match self.material_to_follow(&changes) {
            Some(edited) => self.select(&edited),
            None if is_current && setting != self.setting && self.alarms().is_empty() => {
                self.refit()
            }
            None => {}
        }
    }

    /// The material that the user is working on, if a save shows that it is not the selected one.
    fn material_to_follow(&self, changes: &Changes) -> Option<String> {
        /// More edits than this at once, or edits in several files, are a checkout or a search and replace.
        const FEW: usize = 8;
        let [file] = &changes.files[..] else {
            return None;
        };
        let is_rename = changes.edited.len() == 1 && changes.materials.len() == 2;
        let has_broken_selected = self.last_good.is_some() && !is_rename;
        if !self.settings.values.follow_edits
            || has_broken_selected
            || changes.edited.len() > FEW
            || changes.edited.contains(&self.selected)
        {
            return None;
        }
        let in_file = self
            .game
            .library
            .definitions_in(file)
            .into_iter()
            .map(|found| found.name);
        in_file.rev().find(|name| changes.edited.contains(name))
    }

    /// Takes in what the workers have sent, and moves the clock on.
    pub fn update(&mut self, context: &egui::Context, elapsed: f32) {
        if self.clock.playing && self.is_animated() {
            self.scene.time += f64::from(elapsed * self.clock.speed);
            context.request_repaint();
        }
        while let Ok(news) = self.workers.news.try_recv() {
            match news {
                News::Loaded(loaded, changes) => self.take_loaded(*loaded, changes),
                News::Catalog(catalog) => (self.catalog, self.browser.rows) = (catalog, None),
                News::Survey(survey) => self.survey = survey,
                News::Steps(name, steps) => self.inspector.take_steps(name, steps),
                News::Thumbnail(name, image) => self.thumbnails.insert(context, name, image),
                News::Notice(text) => self.notice = Some(Notice { text, sticky: true }),
                News::Open(path) => self.open(context, &path),
                News::Base(base) => self.reopen(crate::args::GameOptions {
                    base: vec![base],
                    no_base: false,
                    ..self.game.options.clone()
                }),
                News::Cue(Cue::Material(name)) if name != self.selected => self.select(&name),
                News::Cue(Cue::Material(_)) => {}
                News::Outdated => self.reopen(self.game.options.clone()),
                News::Cue(Cue::Text(path, text)) => {
                    match &text {
                        Some(text) => self.unsaved.insert(path.clone(), text.clone()),
                        None => self.unsaved.remove(&path),
                    };
                    self.workers.ask(Job::Unsaved(path, text));
                }
                News::Quit => self.wants_quit = true,
            }
        }
    }
}

fn is_new(error: &Diagnostic, good: &Loaded) -> bool {
    !good
        .findings
        .iter()
        .any(|known| known.code == error.code && known.message == error.message)
}
