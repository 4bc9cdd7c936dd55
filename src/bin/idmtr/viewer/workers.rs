//! The threads behind the window: one watches the disk, one loads what is shown, and one surveys the game.
//!
//! A save goes from the watcher straight to the loader, so the window wakes once, with the new picture ready.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::spawn;
use std::time::Duration;

use idmtr::diagnostic::Code;
use idmtr::image::{ImageError, Step};
use idmtr::library::LoadedMaterial;
use idmtr::scene::{Scene, SceneAssets};
use idmtr::syntax::DeclarationKind;
use idmtr::{Changes, Diagnostic, Library, Watcher};

use super::Cue;
use super::catalog::{Catalog, Survey};
use crate::game::Game;

/// A scene's assets, as they were when they were loaded.
pub struct Loaded {
    /// The name that was selected.
    pub name: String,
    pub assets: SceneAssets,
    pub material: LoadedMaterial,
    /// The findings about the scene and the material, errors first.
    pub findings: Vec<Diagnostic>,
}

pub enum News {
    /// With what changed on disk, if that is why it was loaded.
    Loaded(Box<Loaded>, Option<Changes>),
    Catalog(Catalog),
    Survey(Survey),
    /// The steps of the image program with this name.
    Steps(String, Result<Vec<Step>, ImageError>),
    Thumbnail(String, egui::ColorImage),
    Notice(String),
    Open(PathBuf),
    /// The user has picked this folder as the base game.
    Base(PathBuf),
    /// A file that decides how the game is opened has changed.
    Outdated,
    Cue(Cue),
    Quit,
}

/// Delivers news to the window, and wakes it.
#[derive(Clone)]
pub struct Mailbox {
    sender: Sender<News>,
    context: egui::Context,
    /// Set once the news is about a game that is no longer open.
    is_closed: Arc<AtomicBool>,
}

impl Mailbox {
    pub fn send(&self, news: News) {
        if !self.is_closed() && self.sender.send(news).is_ok() {
            self.context.request_repaint();
        }
    }

    fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }

    /// Another way to the same window, which closing this one does not close.
    pub fn lasting(&self) -> Self {
        Self {
            is_closed: Arc::default(),
            ..self.clone()
        }
    }
}

pub enum Job {
    /// Load this scene, whose subject is this material, now and after every change.
    Show(String, Box<Scene>),
    Changed(Vec<PathBuf>),
    Unsaved(String, Option<String>),
    Steps(String),
}

/// The threads for one game. They end when this is dropped.
pub struct Workers {
    pub news: Receiver<News>,
    mailbox: Mailbox,
    jobs: Sender<Job>,
}

/// Starts the threads, and returns the way to the loader.
fn spawn_all(game: &Game, mailbox: &Mailbox) -> Sender<Job> {
    let (jobs, queue) = channel();
    let (surveys, due) = channel();
    let loader = Loader {
        game: game.clone(),
        mailbox: mailbox.clone(),
        surveys,
        shown: None,
        file: None,
    };
    spawn(move || loader.run(&queue));
    spawn({
        let (library, mailbox, jobs) = (Arc::clone(&game.library), mailbox.clone(), jobs.clone());
        move || watch(&library, &mailbox, &jobs)
    });
    spawn({
        let (game, mailbox) = (game.clone(), mailbox.clone());
        move || survey(&game, &mailbox, &due)
    });
    jobs
}

impl Workers {
    pub fn start(context: &egui::Context, game: &Game) -> Self {
        let (sender, news) = channel();
        let mailbox = Mailbox {
            sender,
            context: context.clone(),
            is_closed: Arc::default(),
        };
        Self {
            news,
            jobs: spawn_all(game, &mailbox),
            mailbox,
        }
    }

    /// Ends the threads, and starts new ones for the game as it has been opened again.
    pub fn restart(&mut self, game: &Game) {
        self.mailbox.is_closed.store(true, Ordering::Relaxed);
        self.mailbox = self.mailbox.lasting();
        self.jobs = spawn_all(game, &self.mailbox);
    }

    pub fn mailbox(&self) -> Mailbox {
        self.mailbox.clone()
    }

    pub fn ask(&self, job: Job) {
        _ = self.jobs.send(job);
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.mailbox.is_closed.store(true, Ordering::Relaxed);
    }
}

fn watch(library: &Library, mailbox: &Mailbox, jobs: &Sender<Job>) {
    let mut watcher = match Watcher::new(library) {
        Ok(watcher) => watcher,
        Err(error) => {
            return mailbox.send(News::Notice(format!(
                "Saves are not followed: {error}. Press F5 to reload."
            )));
        }
    };
    while !mailbox.is_closed() {
        let paths = watcher.next_paths(Duration::from_secs(5));
        if !paths.is_empty() {
            _ = jobs.send(Job::Changed(paths));
        }
    }
}

/// Surveys the game at the start and after changes. It waits for a quiet moment, so that the picture comes first.
fn survey(game: &Game, mailbox: &Mailbox, due: &Receiver<()>) {
    const QUIET: Duration = Duration::from_millis(300);
    /// A steady stream of changes holds a survey back no longer than this.
    const LONGEST: Duration = Duration::from_secs(2);
    mailbox.send(News::Catalog(Catalog::of(&game.library)));
    loop {
        let start = std::time::Instant::now();
        while due.recv_timeout(QUIET).is_ok() && start.elapsed() < LONGEST {}
        mailbox.send(News::Catalog(Catalog::of(&game.library)));
        mailbox.send(News::Survey(Survey::of(&game.library, &game.checker())));
        if due.recv().is_err() {
            return;
        }
    }
}

struct Loader {
    game: Game,
    mailbox: Mailbox,
    surveys: Sender<()>,
    shown: Option<(String, Box<Scene>)>,
    /// The file that the shown material was last declared in.
    file: Option<(String, String)>,
}

impl Loader {
    fn run(mut self, queue: &Receiver<Job>) {
        let library = Arc::clone(&self.game.library);
        while let Ok(first) = queue.recv() {
            let (mut changes, mut steps, mut is_asked) = (Changes::default(), None, false);
            for job in std::iter::once(first).chain(queue.try_iter()) {
                match job {
                    Job::Show(name, scene) => (self.shown, is_asked) = (Some((name, scene)), true),
                    Job::Steps(name) => steps = Some(name),
                    Job::Unsaved(path, text) => {
                        changes.merge(library.set_unsaved(&path, text.map(String::into_bytes)))
                    }
                    Job::Changed(paths) => {
                        changes.merge(library.refresh(&paths));
                        // A new file can repair a material that nothing has loaded yet.
                        if library.is_concerned_by(&paths) {
                            _ = self.surveys.send(());
                        }
                        if self.game.is_outdated_by(&paths) {
                            self.mailbox.send(News::Outdated);
                        }
                    }
                }
            }
            if !changes.is_empty() {
                _ = self.surveys.send(());
            }
            if (is_asked || !changes.is_empty())
                && let Some(loaded) = self.load()
            {
                self.mailbox.send(News::Loaded(
                    Box::new(loaded),
                    Some(changes).filter(|changes| !changes.is_empty()),
                ));
                library.trim();
            }
            if let Some(name) = steps {
                let steps = library.image_loader().steps(&name);
                self.mailbox.send(News::Steps(name, steps));
            }
        }
    }

    fn load(&mut self) -> Option<Loaded> {
        let ((name, scene), library) = (self.shown.as_ref()?, &self.game.library);
        let assets = SceneAssets::load(scene, library, Path::new(""));
        let checker = self.game.checker();
        // A material that has vanished was most likely lost to a mistake elsewhere in its file.
        let mut findings = match (
            library.definition(DeclarationKind::Material, name),
            &self.file,
        ) {
            (None, Some((known, file))) if known == name => {
                let is_cause = |finding: &Diagnostic| {
                    matches!(
                        finding.code,
                        Code::LostDeclaration
                            | Code::MissingBrace
                            | Code::BadToken
                            | Code::Utf16File
                    )
                };
                let gone = Diagnostic::new(
                    Code::LostDeclaration,
                    format!("`{name}` is no longer declared in {file}"),
                )
                .note("the game shows the image of that name, or black");
                checker
                    .check_file(library, file)
                    .into_iter()
                    .filter(is_cause)
                    .chain([gone])
                    .collect()
            }
            (found, _) => {
                self.file = found.map(|found| (name.clone(), found.source.origin().path.clone()));
                Vec::new()
            }
        };
        findings.extend(
            assets
                .as_ref()
                .err()
                .map(|error| Diagnostic::new(Code::BadModel, error.to_string())),
        );
        let (assets, material) = (assets.unwrap_or_default(), library.load(name));
        // The loader's own findings say the same of errors, and know what a preview supplies.
        let is_known = |finding: &Diagnostic| {
            material
                .diagnostics
                .iter()
                .any(|known| known.message == finding.message)
        };
        let lints = checker
            .check_material(library, name)
            .into_iter()
            .filter(|finding| {
                finding.severity != idmtr::diagnostic::Severity::Error
                    || finding.code.severity() != finding.severity
            });
        let lints: Vec<_> = lints.filter(|finding| !is_known(finding)).collect();
        findings.extend(
            assets
                .diagnostics
                .iter()
                .chain(&material.diagnostics)
                .cloned()
                .chain(lints),
        );
        let mut seen = foldhash::HashSet::default();
        findings.retain(|finding| seen.insert(finding.to_string()));
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        Some(Loaded {
            name: name.clone(),
            assets,
            material,
            findings,
        })
    }
}
