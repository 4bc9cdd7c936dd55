//! `idmtr render --watch`: draws again after every save.

use std::path::PathBuf;
use std::time::Duration;

use idmtr::Watcher;

use super::{Args, read_scene};
use crate::game::Game;
use crate::terminal;

struct Watch {
    game: Game,
    watcher: Watcher,
    /// The scene file and its meshes, as the watcher names them.
    outside_files: Vec<PathBuf>,
}

impl Watch {
    /// Each file is watched before it is read, so that no save falls between the two.
    fn watch_outside_files(&mut self, args: &Args) {
        self.outside_files.clear();
        let Some(path) = &args.scene else {
            return;
        };
        self.outside_files.extend(self.watcher.also(path).ok());
        if let Ok(scene) = read_scene(path) {
            for file in args.outside_files(&scene) {
                self.outside_files.extend(self.watcher.also(&file).ok());
            }
        }
    }

    /// Returns once something has changed that the picture may depend on.
    fn wait_for_change(&mut self) -> anyhow::Result<()> {
        loop {
            let paths = self.watcher.next_paths(Duration::MAX);
            if self.game.is_outdated_by(&paths) {
                match self.game.reopened(&self.game.options) {
                    Ok(game) => {
                        game.announce();
                        self.watcher = Watcher::new(&game.library)?;
                        self.game = game;
                        return Ok(());
                    }
                    Err(error) => terminal::error(&error),
                }
            }
            let changes = self.game.library.refresh(&paths);
            if !changes.is_empty() || paths.iter().any(|path| self.outside_files.contains(path)) {
                return Ok(());
            }
        }
    }
}

/// Runs until it is interrupted. A picture that fails is reported, and the watching goes on.
pub fn run(args: &Args, game: Game) -> anyhow::Result<()> {
    let mut watch = Watch {
        watcher: Watcher::new(&game.library)?,
        game,
        outside_files: Vec::new(),
    };
    let mut painter = None;
    let output = args.output.display();
    loop {
        watch.watch_outside_files(args);
        match args.render(&watch.game, &mut painter) {
            Ok(()) => terminal::say(&format!("Wrote {output}. Watching for changes.")),
            Err(error) => terminal::error(&error),
        }
        watch.wait_for_change()?;
    }
}
