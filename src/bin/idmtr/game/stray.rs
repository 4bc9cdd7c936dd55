//! A material file that lies where the engine would not read it, shown as if it were in
//! `materials/`.

use std::io;
use std::path::{Path, PathBuf};

use idmtr::diagnostic::Origin;
use idmtr::files::{self, Entry, File, Files, real_path};
use idmtr::limits;

const FOLDER: &str = "materials";

pub struct StrayFile {
    name: String,
    game_path: String,
    /// As the user wrote it.
    disk: PathBuf,
    /// As the watcher reports it.
    real: PathBuf,
}

impl StrayFile {
    pub fn new(file: &Path) -> Self {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        Self {
            game_path: format!("{FOLDER}/{name}"),
            name: name.into_owned(),
            disk: file.to_owned(),
            real: real_path(file),
        }
    }

    pub fn game_path(&self) -> &str {
        &self.game_path
    }

    /// What to tell the user.
    pub fn remark(&self) -> String {
        format!(
            "the game reads only the files directly in {FOLDER}/; {} is read as if it were there",
            self.disk.display()
        )
    }
}

impl Files for StrayFile {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        if !path.eq_ignore_ascii_case(&self.game_path) || !self.disk.is_file() {
            return Ok(None);
        }
        let mut file = File::new(path, files::read_file(&self.disk, limits::TEXT_BYTES)?);
        file.origin = Origin::on_disk(&self.game_path, &self.disk);
        Ok(Some(file))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        if folder != FOLDER {
            return Vec::new();
        }
        vec![Entry {
            name: self.name.clone(),
            is_folder: false,
        }]
    }

    fn roots(&self) -> Vec<PathBuf> {
        vec![self.real.clone()]
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        if changed.iter().any(|path| self.real.starts_with(path)) {
            vec![self.game_path.clone()]
        } else {
            Vec::new()
        }
    }
}
