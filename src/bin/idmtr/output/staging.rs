//! Gathers files near a folder, and moves them into it once all are there.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use idmtr::export::Destination;
use idmtr::files::{TEMPORARY_PREFIX, move_into_place, write_target};

use super::{Writer, interrupt};

pub struct Staging<'a> {
    writer: &'a Writer,
    /// Where the files go, as the user wrote it.
    folder: &'a Path,
    temporary: tempfile::TempDir,
    paths: Vec<String>,
}

fn with_parent(path: PathBuf) -> io::Result<PathBuf> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    Ok(path)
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
        if !self.folder.is_dir() {
            move_into_place(
                &self.staged(),
                &with_parent(std::path::absolute(self.folder)?)?,
            )?;
        } else {
            // Whatever is in the way shows before anything has been replaced.
            let targets = self
                .paths
                .iter()
                .map(|path| with_parent(write_target(&self.folder.join(path))));
            let targets = targets.collect::<io::Result<Vec<_>>>()?;
            for target in &targets {
                // A later material may have read what an earlier file would replace.
                self.writer.check(target).map_err(io::Error::other)?;
            }
            for (path, target) in self.paths.iter().zip(targets) {
                move_into_place(&self.staged().join(path), &target)?;
            }
        }
        for path in &self.paths {
            self.writer.note_written(&self.folder.join(path));
        }
        Ok(self.paths.len())
    }
}

impl Destination for Staging<'_> {
    fn create(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        interrupt::check()?;
        let target = self.folder.join(path);
        // A downloaded mod may hold links, and a name that we made up must not follow one out of the folder.
        if target.exists()
            && !idmtr::files::real_path(&target).starts_with(idmtr::files::real_path(self.folder))
            || target.is_symlink() && !target.exists()
        {
            return Err(io::Error::other(format!(
                "{} is a link that leads out of the folder",
                target.display()
            )));
        }
        self.writer.check(&target).map_err(io::Error::other)?;
        self.paths.push(path.to_owned());
        std::fs::write(with_parent(self.staged().join(path))?, bytes)
    }

    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        interrupt::check()?;
        std::fs::OpenOptions::new()
            .append(true)
            .open(self.staged().join(path))?
            .write_all(bytes)
    }
}
