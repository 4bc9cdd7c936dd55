//! The threads behind the window: one watches the disk, one loads what is shown, one surveys the
//! game, and one draws thumbnails.
//!
//! A save goes from the watcher straight to the loader, so the window wakes once, with the new
//! picture ready.

mod loaded;
mod loader;
mod relations;
mod residency;
mod thumbnails;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::spawn;
use std::time::{Duration, Instant};

use idmtr::image::{ImageError, Step};
use idmtr::{Changes, Library, Watcher};

pub use loaded::{Effect, LoadRequest, Loaded, Revision};
pub use loader::Job;
use loader::Loader;
pub use relations::{Relations, RelationsFinder};
pub use thumbnails::{DrawnThumbnail, Thumbnails};

use super::EditorMessage;
use super::action::Action;
use super::catalog::{Catalog, Survey};
use super::search::Contents;
use super::subject::Cause;
use crate::game::Game;

/// What another thread tells the window.
pub enum Event {
    /// The answer to a [`LoadRequest`].
    Loaded(Arc<Loaded>),
    /// The last request, loaded again after a save.
    Reloaded {
        loaded: Arc<Loaded>,
        changes: Box<Changes>,
        cause: Cause,
    },
    /// So many more of the window's edits are in what has been sent.
    Edited(usize),
    /// Something was saved, which unsaved text may hide from the loader.
    DiskChanged,
    /// A file that is watched [on request](Workers::watch_also) may have changed.
    OtherFileChanged,
    Catalog(Catalog),
    Survey(Survey),
    Contents(Contents),
    Relations(Relations),
    ImageSteps {
        image: String,
        steps: Result<Vec<Step>, ImageError>,
    },
    Thumbnail(DrawnThumbnail),
    Warning(String),
    Action(Action),
    Editor(EditorMessage),
}

/// Delivers events to the window, and wakes it.
#[derive(Clone)]
pub struct EventSender {
    sender: Sender<Event>,
    window: Arc<egui::mutex::Mutex<egui::Context>>,
    /// Set once the events are about a game that is no longer open.
    is_closed: Arc<AtomicBool>,
}

impl EventSender {
    pub fn send(&self, event: Event) {
        if !self.is_closed() && self.sender.send(event).is_ok() {
            self.window.lock().request_repaint();
        }
    }

    fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }

    fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }
}

/// The threads for one game. They end when this is dropped.
pub struct Workers {
    events: Receiver<Event>,
    sender: EventSender,
    queues: Queues,
}

/// The ways to the threads that take requests.
struct Queues {
    jobs: Sender<Job>,
    files_to_watch: Sender<PathBuf>,
}

impl Workers {
    pub fn start(context: &egui::Context, game: &Game) -> Self {
        let (sender, events) = channel();
        let sender = EventSender {
            sender,
            window: Arc::new(egui::mutex::Mutex::new(context.clone())),
            is_closed: Arc::default(),
        };
        Self {
            events,
            queues: spawn_all(game, &sender),
            sender,
        }
    }

    /// Ends the threads, and starts new ones for the game as it has been opened again.
    pub fn restart(&mut self, game: &Game) {
        self.sender.close();
        self.sender = self.lasting_sender();
        self.queues = spawn_all(game, &self.sender);
    }

    /// Has all events from now on wake another window.
    pub fn wake_instead(&self, context: &egui::Context) {
        *self.sender.window.lock() = context.clone();
    }

    /// A way to the window that a restart does not close.
    pub fn lasting_sender(&self) -> EventSender {
        EventSender {
            is_closed: Arc::default(),
            ..self.sender.clone()
        }
    }

    pub fn ask(&self, job: Job) {
        _ = self.queues.jobs.send(job);
    }

    /// Watches a file that is not the game's, until the next restart. Once that has begun it counts
    /// as changed, so that no save before then is missed.
    pub fn watch_also(&self, file: PathBuf) {
        _ = self.queues.files_to_watch.send(file);
    }

    pub fn next_event(&self) -> Option<Event> {
        self.events.try_recv().ok()
    }

    pub fn event_before(&self, deadline: Instant) -> Option<Event> {
        let patience = deadline.checked_duration_since(Instant::now())?;
        self.events.recv_timeout(patience).ok()
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.sender.close();
    }
}

/// Starts the loader, the watcher and the surveyor.
fn spawn_all(game: &Game, sender: &EventSender) -> Queues {
    let (files_to_watch, file_queue) = channel();
    let (jobs, job_queue) = channel();
    let (surveys, survey_queue) = channel();
    let loader = Loader::new(game.clone(), sender.clone(), surveys);
    spawn(move || loader.run(&job_queue));
    spawn({
        let library = Arc::clone(&game.library);
        let sender = sender.clone();
        let jobs = jobs.clone();
        move || watch(&library, &sender, &jobs, &file_queue)
    });
    spawn({
        let game = game.clone();
        let sender = sender.clone();
        move || survey(&game, &sender, &survey_queue)
    });
    Queues {
        jobs,
        files_to_watch,
    }
}

fn watch(
    library: &Library,
    sender: &EventSender,
    jobs: &Sender<Job>,
    requests: &Receiver<PathBuf>,
) {
    /// How long a request may wait, and the thread outlive its game.
    const PATIENCE: Duration = Duration::from_millis(500);

    let mut watcher = match Watcher::new(library) {
        Ok(watcher) => watcher,
        Err(error) => {
            let warning = format!("Saves are not followed: {error}. Press F5 to reload.");
            sender.send(Event::Warning(warning));
            return;
        }
    };
    let mut other_files = HashSet::new();
    while !sender.is_closed() {
        for file in requests.try_iter() {
            other_files.extend(watcher.also(&file).ok());
            sender.send(Event::OtherFileChanged);
        }
        let paths = watcher.next_paths(PATIENCE);
        let is_changed = |file: &PathBuf| paths.iter().any(|path| file.starts_with(path));
        if other_files.iter().any(is_changed) {
            sender.send(Event::OtherFileChanged);
        }
        if !paths.is_empty() {
            _ = jobs.send(Job::Refresh(paths));
        }
    }
}

/// Surveys the game at the start, and again whenever it is asked to.
fn survey(game: &Game, sender: &EventSender, requests: &Receiver<()>) {
    /// A survey waits until nothing has changed for this long, so that the picture comes first.
    const QUIET: Duration = Duration::from_millis(300);
    /// A steady stream of changes holds a survey back no longer than this.
    const LONGEST_WAIT: Duration = Duration::from_secs(2);

    sender.send(Event::Catalog(Catalog::first(&game.library)));
    loop {
        let start = Instant::now();
        while requests.recv_timeout(QUIET).is_ok() && start.elapsed() < LONGEST_WAIT {}
        sender.send(Event::Catalog(Catalog::of(&game.library)));
        sender.send(Event::Survey(Survey::of(&game.library, &game.checker())));
        if requests.recv().is_err() {
            return;
        }
    }
}
