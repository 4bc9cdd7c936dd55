//! Gathers files near a folder, and moves them into it once all are there.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use idmtr::export::Destination;
use idmtr::files::{TEMPORARY_PREFIX, move_into_place, real_path, write_target};

use super::{Writer, interrupt};

pub struct Staging<'a> {
    writer: &'a Writer,
    /// Where the files go, as the user wrote it.
    folder: &'a Path,
    temporary: tempfile::TempDir,
    paths: Vec<String>,
}

fn create_parent(path: &Path) -> io::Result<()> {
    match path.parent() {
        Some(parent) => std::fs::create_dir_all(parent),
        None => Ok(()),
    }
}

impl<'a> Staging<'a> {
    pub(super) fn new(writer: &'a Writer, folder: &'a Path) -> io::Result<Self> {
        let absolute = std::path::absolute(folder)?;
        let near = absolute
            .ancestors()
            .find(|near| near.is_dir())
            .ok_or(io::ErrorKind::NotFound)?;
        let temporary = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .tempdir_in(near)?;
        let staging = Self {
            writer,
            folder,
            temporary,
            paths: Vec::new(),
        };
        std::fs::create_dir(staging.staged())?;
        Ok(staging)
    }

    /// A folder within the temporary one, which unlike that has the usual permissions.
    fn staged(&self) -> PathBuf {
        self.temporary.path().join("files")
    }

    /// Moves the files into place, and returns how many they are.
    pub(super) fn finish(self) -> io::Result<usize> {
        interrupt::check()?;
        if self.folder.is_dir() {
            self.move_each_file()?;
        } else {
            let folder = std::path::absolute(self.folder)?;
            create_parent(&folder)?;
            move_into_place(&self.staged(), &folder)?;
        }
        for path in &self.paths {
            self.writer.note_written(&self.folder.join(path));
        }
        Ok(self.paths.len())
    }

    fn move_each_file(&self) -> io::Result<()> {
        let target_of = |path| write_target(&self.folder.join(path));
        let targets: Vec<_> = self.paths.iter().map(target_of).collect();
        // Whatever is in the way shows before anything has been replaced.
        for target in &targets {
            create_parent(target)?;
        }
        // A later material may have read what an earlier file would replace.
        for target in &targets {
            self.writer.check(target).map_err(io::Error::other)?;
        }
        for (path, target) in self.paths.iter().zip(&targets) {
            move_into_place(&self.staged().join(path), target)?;
        }
        Ok(())
    }

    /// Whether a path in the folder passes through a link to something outside it, or to nothing.
    fn leads_outside(&self, target: &Path) -> bool {
        let mut within = target.ancestors().take_while(|path| *path != self.folder);
        match within.find(|path| path.exists() || path.is_symlink()) {
            Some(path) => !path.exists() || !real_path(path).starts_with(real_path(self.folder)),
            None => false,
        }
    }
}

impl Destination for Staging<'_> {
    fn create(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        interrupt::check()?;
        let target = self.folder.join(path);
        // A downloaded mod may hold links, and a name that we made up must not follow one.
        if self.leads_outside(&target) {
            let message = format!(
                "{} is a link that leads out of the folder",
                target.display()
            );
            return Err(io::Error::other(message));
        }
        self.writer.check(&target).map_err(io::Error::other)?;
        self.paths.push(path.to_owned());
        let staged = self.staged().join(path);
        create_parent(&staged)?;
        std::fs::write(staged, bytes)
    }

    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        interrupt::check()?;
        std::fs::OpenOptions::new()
            .append(true)
            .open(self.staged().join(path))?
            .write_all(bytes)
    }
}
