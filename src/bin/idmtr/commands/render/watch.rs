//! `idmtr render --watch`: draws again after every save.

use std::path::PathBuf;

use idmtr::Watcher;

use super::{Args, read_scene};
use crate::game::{Game, WatchedGame};
use crate::terminal;

/// Watches the scene file and its meshes, and returns them as the watcher names them. Each is
/// watched before it is read, so that no save falls between the two.
fn watch_outside_files(watcher: &mut Watcher, args: &Args) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let Some(path) = &args.scene else {
        return files;
    };
    files.extend(watcher.also(path).ok());
    if let Ok(scene) = read_scene(path) {
        for file in args.outside_files(&scene) {
            files.extend(watcher.also(&file).ok());
        }
    }
    files
}

/// Runs until it is interrupted. A picture that fails is reported, and the watching goes on.
pub fn run(args: &Args, game: Game) -> anyhow::Result<()> {
    let mut watched = WatchedGame::new(game)?;
    let mut painter = None;
    let output = args.output.display();
    loop {
        let outside_files = watch_outside_files(&mut watched.watcher, args);
        match args.render(&watched.game, &mut painter) {
            Ok(()) => terminal::say(&format!("Wrote {output}. Watching for changes.")),
            Err(error) => terminal::error(&error),
        }
        watched.wait(|changes, paths| {
            !changes.is_empty() || paths.iter().any(|path| outside_files.contains(path))
        })?;
    }
}
