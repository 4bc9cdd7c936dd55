//! A game that open documents belong to. It is watched for as long as it is kept.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Weak};
use std::time::Duration;

use idmtr::check::Checker;
use idmtr::{Library, Watcher};

use super::preview::PreviewProcess;
use super::{Event, transport};
use crate::game::Game;

/// An index into the workspace's projects. None is ever removed.
#[derive(Clone, Copy, PartialEq)]
pub struct ProjectId(pub usize);

pub struct Project {
    pub game: Game,
    pub checker: Checker,
    pub preview: Option<PreviewProcess>,
    /// The thread that watches the game ends once this is dropped.
    _alive: Arc<()>,
}

impl Project {
    pub fn start(id: ProjectId, game: Game, events: Sender<Event>) -> Self {
        let alive = Arc::new(());
        std::thread::spawn({
            let library = Arc::clone(&game.library);
            let alive = Arc::downgrade(&alive);
            move || watch(id, &library, &events, &alive)
        });
        Self {
            checker: Checker::new(game.levels.clone()),
            game,
            preview: None,
            _alive: alive,
        }
    }
}

fn watch(project: ProjectId, library: &Library, events: &Sender<Event>, alive: &Weak<()>) {
    /// How long the thread may outlive its project.
    const PATIENCE: Duration = Duration::from_secs(5);

    let mut watcher = match Watcher::new(library) {
        Ok(watcher) => watcher,
        Err(error) => {
            _ = transport::show_error(error);
            return;
        }
    };
    while alive.strong_count() > 0 {
        let paths = watcher.next_paths(PATIENCE);
        if !paths.is_empty() {
            _ = events.send(Event::FilesChanged { project, paths });
        }
    }
}
