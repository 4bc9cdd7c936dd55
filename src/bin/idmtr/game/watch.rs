//! Keeps a game current for a command that runs again after every save.

use std::path::PathBuf;
use std::time::Duration;

use idmtr::{Changes, Watcher};

use super::Game;
use crate::terminal;

pub struct WatchedGame {
    pub game: Game,
    pub watcher: Watcher,
}

impl WatchedGame {
    pub fn new(game: Game) -> anyhow::Result<Self> {
        let watcher = Watcher::new(&game.library)?;
        Ok(Self { game, watcher })
    }

    /// Returns once the game has been opened anew, or a save is one that `matters`.
    pub fn wait(&mut self, matters: impl Fn(&Changes, &[PathBuf]) -> bool) -> anyhow::Result<()> {
        loop {
            let paths = self.watcher.next_paths(Duration::MAX);
            if self.game.is_outdated_by(&paths) {
                match self.game.reopened(&self.game.options) {
                    Ok(game) => {
                        game.announce();
                        *self = Self::new(game)?;
                        return Ok(());
                    }
                    Err(error) => terminal::error(&error),
                }
            }
            if matters(&self.game.library.refresh(&paths), &paths) {
                return Ok(());
            }
        }
    }
}
