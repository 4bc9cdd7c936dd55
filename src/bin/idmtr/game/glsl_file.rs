//! A GLSL file that is named on the command line, with the files that it can include.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use idmtr::files::{Entry, File, Files, GameFolder};
use idmtr::{Dialect, Library, Options};

use super::{Game, Purpose, folder_of, has_extension};
use crate::args::GameOptions;

const FOLDER: &str = "glprogs";

/// Any folder, shown as if it were a game's `glprogs/`.
struct AsGlprogs(GameFolder);

impl Files for AsGlprogs {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        match path.split_once('/') {
            Some((FOLDER, within)) => self.0.read(within),
            _ => Ok(None),
        }
    }

    /// The folder may be any that the user has, so the folders in it are not listed.
    fn list(&self, folder: &str) -> Vec<Entry> {
        if folder != FOLDER {
            return Vec::new();
        }
        let mut entries = self.0.list("");
        entries.retain(|entry| !entry.is_folder);
        entries
    }
}

pub struct GlslFile {
    pub library: Arc<Library>,
    /// Its path in the game.
    pub path: String,
}

fn is_of_quake_4(path: &Path) -> bool {
    has_extension(path, &["glslvp", "glslfp"])
}

impl GlslFile {
    pub fn is_named_by(path: &Path) -> bool {
        has_extension(path, &["vs", "fs", "gs", "glsl"]) || is_of_quake_4(path)
    }

    /// Outside a `glprogs/`, includes are counted from the file's own folder.
    pub fn open(file: &Path, options: &GameOptions) -> anyhow::Result<Self> {
        let is_glprogs = |folder: &&Path| {
            let name = folder.file_name();
            name.is_some_and(|name| name.eq_ignore_ascii_case(FOLDER))
        };
        let absolute = std::path::absolute(file)?;
        let file = if file.ancestors().any(|folder| is_glprogs(&folder)) {
            file
        } else {
            &absolute
        };
        let (library, within) = if let Some(glprogs) = file.ancestors().find(is_glprogs) {
            let game = Game::open(Some(folder_of(glprogs)), options, Purpose::Verdict)?;
            (game.library, file.strip_prefix(glprogs)?.as_os_str())
        } else {
            let folder = AsGlprogs(GameFolder::open(folder_of(file))?);
            let dialect = if is_of_quake_4(file) {
                Dialect::Quake4
            } else {
                Dialect::DarkMod
            };
            let options = Options::default().with_dialect(dialect);
            let name = file.file_name().context("the path names no file")?;
            (Arc::new(Library::new(folder, options)), name)
        };
        let path = format!("{FOLDER}/{}", within.to_string_lossy().replace('\\', "/"));
        anyhow::ensure!(
            !is_of_quake_4(file) || library.dialect().has_glsl_keyword(),
            "{} is a shader of Quake 4, but the game is read as {}; set `dialect = \"quake4\"` in idmtr.toml",
            file.display(),
            library.dialect().title()
        );
        Ok(Self { library, path })
    }
}
