//! Opens the game that a path belongs to, with its bases and its `idmtr.toml`.

mod glsl_file;
mod locate;
mod paths;
mod stray;
mod verify;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use idmtr::check::{Checker, Levels, LintLevel};
use idmtr::diagnostic::Code;
use idmtr::dialect::{FileRole, declaration_kind_of};
use idmtr::files::{self, Layers, real_path};
use idmtr::{Library, Options};

pub use glsl_file::GlslFile;
pub use locate::Locate;
use locate::{DecidingFile, Location};
pub use paths::{folder_of, game_path, has_extension, root_of};
use stray::StrayFile;
pub use watch::WatchedGame;

use crate::args::{GameArgs, GameOptions};
use crate::output::Writer;
use crate::terminal;

/// The game path under which a material is shown that is in no file yet.
pub const DRAFT_FILE: &str = "materials/_draft.mtr";

/// What a library is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Judging the game and its bases alone.
    Verdict,
    /// Drawing, with whatever a missing base game would have supplied.
    Preview,
}

/// What a game was opened with, so that it can be opened again.
#[derive(Clone)]
struct Request {
    path: Option<PathBuf>,
    locate: Locate,
    purpose: Purpose,
}

#[derive(Clone)]
pub struct Game {
    pub library: Arc<Library>,
    /// The game folder or archive; `None` for the gallery.
    pub root: Option<PathBuf>,
    /// The game path of the file or folder within it that was named, if one was.
    pub within: Option<String>,
    /// The installation that was named, if its current mission was opened over it.
    pub installation: Option<PathBuf>,
    /// Writes over none of the files that the library has read.
    pub writer: Writer,
    /// The folders and archives below it, the topmost first.
    pub bases: Vec<PathBuf>,
    pub levels: Levels,
    /// What was found rather than asked for.
    pub remarks: Vec<String>,
    pub title: String,
    pub options: GameOptions,
    request: Request,
    deciding_files: Vec<DecidingFile>,
}

fn open_layers(root: Option<&Path>, bases: &[PathBuf]) -> anyhow::Result<Layers> {
    let bases = bases.iter().map(PathBuf::as_path);
    Ok(match root {
        Some(root) => Layers::open(std::iter::once(root).chain(bases))?,
        None => Layers::default()
            .over(files::builtin())
            .over(Layers::open(bases)?),
    })
}

/// The built-in game keeps the studio's materials where no engine reads them.
fn levels_of_gallery() -> Levels {
    Levels::default().with_codes([(Code::UnreadFile, LintLevel::Allow)])
}

fn title_of(root: Option<&Path>) -> String {
    match root.map(real_path).as_deref().and_then(Path::file_name) {
        Some(name) => name.to_string_lossy().into_owned(),
        None => "gallery".to_owned(),
    }
}

impl Game {
    /// Opens the game that `path` belongs to. Without a path, that is the game folder that we stand
    /// in, or else the gallery.
    pub fn open(
        path: Option<&Path>,
        options: &GameOptions,
        purpose: Purpose,
    ) -> anyhow::Result<Self> {
        Self::locate(path, Locate::Around, options, purpose)
    }

    /// Opens the game of `--game`, and tells the user what was found and what cannot be read.
    pub fn named(args: &GameArgs, purpose: Purpose) -> anyhow::Result<Self> {
        let game = Self::locate(args.game.as_deref(), Locate::Here, &args.options, purpose)?;
        game.announce();
        terminal::warn_of(&Checker::new(game.levels.clone()).check_readable(&game.library));
        Ok(game)
    }

    pub fn locate(
        path: Option<&Path>,
        how: Locate,
        options: &GameOptions,
        purpose: Purpose,
    ) -> anyhow::Result<Self> {
        if let Some(path) = path {
            let cannot_open = || format!("cannot open {}", path.display());
            path.metadata().with_context(cannot_open)?;
        }
        let mut remarks = Vec::new();
        let location = Location::find(path, how, &mut remarks);
        let deciding_files = location.deciding_files();
        let config = location.config()?;
        let bases = location.bases(options, &config, &mut remarks)?;
        let mut within = path.and_then(|path| location.path_within(path));

        let writer = Writer::default();
        let layers = Arc::new(writer.protecting(open_layers(location.root.as_deref(), &bases)?));
        let library_options = Options::default()
            .with_dialect(options.dialect.or(config.dialect))
            .with_images(options.images.unwrap_or_default())
            .with_supply_missing(purpose == Purpose::Preview);
        let mut library = Library::new(Arc::clone(&layers), library_options);

        let is_read = |path: &str| declaration_kind_of(path, library.dialect()).is_some();
        if let Some(file) = path
            && has_extension(file, &["mtr"])
            && !within.as_deref().is_some_and(is_read)
        {
            let stray = StrayFile::new(file);
            remarks.push(stray.remark());
            within = Some(stray.game_path().to_owned());
            writer.protect(file);
            library = Library::new(
                Layers::default().over(stray).beside(layers),
                library_options,
            );
        }
        if let Some(sign) = &library.detected().sign {
            let engine = library.dialect().title();
            remarks.push(format!(
                "reading it as {engine}, detected from {sign} (--dialect overrides that)"
            ));
        }
        let levels = match location.root {
            Some(_) => config.levels(),
            None => levels_of_gallery(),
        };
        Ok(Self {
            library: Arc::new(library),
            title: title_of(location.root.as_deref()),
            root: location.root,
            within,
            installation: location.installation,
            writer,
            bases,
            levels,
            remarks,
            options: options.clone(),
            request: Request {
                path: path.map(Path::to_owned),
                locate: how,
                purpose,
            },
            deciding_files,
        })
    }

    /// The same game as a fresh start with these options would give it.
    pub fn reopened(&self, options: &GameOptions) -> anyhow::Result<Self> {
        let path = match (&self.request.path, &self.root) {
            // The file that was named has been deleted since.
            (Some(path), Some(root)) if !path.exists() => Some(root.as_path()),
            (path, _) => path.as_deref(),
        };
        let mut game = Self::locate(path, self.request.locate, options, self.request.purpose)?;
        game.writer.inherit(&self.writer);
        Ok(game)
    }

    /// Whether one of these changed paths decides how the game is opened, so that a refresh is not
    /// enough.
    pub fn is_outdated_by(&self, changed: &[PathBuf]) -> bool {
        // While the game folder is gone there is nothing to open.
        let is_there = self.root.as_ref().is_some_and(|root| root.exists());
        is_there
            && self
                .deciding_files
                .iter()
                .any(|file| file.is_changed_by(changed))
    }

    /// Its folder, for a command that works on a whole mod.
    pub fn mod_folder(&self) -> anyhow::Result<&Path> {
        let root = self
            .root
            .as_deref()
            .filter(|root| root.is_dir() && files::holds_game_files(root));
        root.context("name the folder of a mod, which has materials/ or maps/ in it")
    }

    /// Tells the user what was found rather than asked for.
    pub fn announce(&self) {
        for remark in &self.remarks {
            terminal::say(&format!("note: {remark}"));
        }
    }

    /// The game path of the file that was named, if one of this role was.
    pub fn named_file(&self, role: FileRole) -> Option<&str> {
        self.within.as_deref().filter(|path| role.fits(path))
    }

    /// A checker for this game. What a preview supplies counts as there only while the base is not.
    pub fn checker(&self) -> Checker {
        let mut checker = Checker::new(self.levels.clone());
        checker.is_strict = !self.bases.is_empty();
        checker.lacks_base = self.lacks_base();
        checker
    }

    /// Whether it has a file at a game path, even one that cannot be read.
    pub fn has_file(&self, path: &str) -> bool {
        !matches!(self.library.files().read_start(path, 0), Ok(None))
    }

    /// Whether it seems to be a mod without its base.
    pub fn lacks_base(&self) -> bool {
        /// Only a whole game has one of these files.
        const SIGNS: [&str; 3] = [
            "glprogs/interaction.vfp",
            "currentfm.txt",
            "_common.resources",
        ];
        self.bases.is_empty() && !SIGNS.into_iter().any(|sign| self.has_file(sign))
    }
}

#[cfg(test)]
mod tests {
    use idmtr::diagnostic::Severity;

    use super::*;

    #[test]
    fn the_built_in_gallery_has_no_problems() {
        let library = Library::new(open_layers(None, &[]).unwrap(), Options::default());
        let findings = Checker::new(levels_of_gallery()).check(&library, |_| true);
        let problem = findings.iter().find(|it| it.severity > Severity::Note);
        assert!(problem.is_none(), "{problem:?}");
    }
}
