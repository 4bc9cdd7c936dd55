//! Writes an output whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use super::locate::or_current;

/// The start of the names of temporary files and folders.
pub const TEMPORARY_PREFIX: &str = ".idmtr";

/// A file that appears under its name only once it is [finished](Self::finish). Until then it is a
/// temporary file beside that name, and dropping it leaves nothing behind.
#[derive(Debug)]
pub struct WholeFile {
    writer: BufWriter<fs::File>,
    /// `None` if the path is written to directly.
    temporary: Option<TempPath>,
    target: PathBuf,
}

/// The file that writing to a path changes: the path itself, or the end of its symbolic links.
pub fn write_target(path: &Path) -> PathBuf {
    /// Linux gives up after as many.
    const MOST_LINKS: usize = 40;
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(next) = target.read_link() else { break };
        target.pop();
        target.push(next);
    }
    target
}

/// Refuses to replace a file that is marked read-only, which renaming another over it would not.
pub fn check_writable(path: &Path) -> io::Result<()> {
    if let Ok(metadata) = path.metadata()
        && metadata.permissions().readonly()
    {
        let kind = io::ErrorKind::PermissionDenied;
        return Err(io::Error::new(kind, "it is read-only"));
    }
    Ok(())
}

/// Tries again while access is denied, waiting twice as long each time.
fn patiently(tries: u32, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for round in 1..tries {
        match attempt() {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                std::thread::sleep(Duration::from_millis(1 << round));
            }
            result => return result,
        }
    }
    attempt()
}

/// Renames a file or folder that has just been written, and gives it the permissions of a file that
/// it replaces. On Windows a virus scanner may hold it for a moment, so there this keeps trying for
/// four seconds.
pub fn move_into_place(from: &Path, to: &Path) -> io::Result<()> {
    const TRIES: u32 = if cfg!(windows) { 12 } else { 1 };
    if let Ok(replaced) = to.metadata() {
        // Some file systems keep no permissions.
        _ = fs::set_permissions(from, replaced.permissions());
    }
    patiently(TRIES, || fs::rename(from, to))
}

impl WholeFile {
    /// Starts a file. A symbolic link stays, and its target is replaced. A path that is not a plain
    /// file, such as `/dev/stdout`, is written to directly.
    pub fn create(path: &Path) -> io::Result<Self> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(Self {
                writer: BufWriter::new(fs::File::create(path)?),
                temporary: None,
                target: path.into(),
            });
        }
        let target = write_target(path);
        check_writable(&target)?;
        let folder = target.parent().map_or(Path::new("."), or_current);
        let created = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(folder, |path| fs::File::create_new(path))?;
        let (file, temporary) = created.into_parts();
        Ok(Self {
            writer: BufWriter::new(file),
            temporary: Some(temporary),
            target,
        })
    }

    /// Where what has been written so far can be read, unless it goes to its path directly.
    pub fn draft(&mut self) -> io::Result<Option<&Path>> {
        self.writer.flush()?;
        Ok(self.temporary.as_deref())
    }

    /// Gives the file its name.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()?;
        drop(self.writer);
        match self.temporary {
            Some(temporary) => move_into_place(&temporary, &self.target),
            None => Ok(()),
        }
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Writes a [`WholeFile`] in one step.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = WholeFile::create(path)?;
    file.write_all(bytes)?;
    file.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_denied_access_is_tried_again() {
        let attempts_after = |kind: io::ErrorKind| {
            let mut attempts = 0;
            let result = patiently(5, || {
                attempts += 1;
                if attempts < 3 {
                    Err(kind.into())
                } else {
                    Ok(())
                }
            });
            (attempts, result.is_ok())
        };
        assert_eq!(attempts_after(io::ErrorKind::PermissionDenied), (3, true));
        assert_eq!(attempts_after(io::ErrorKind::NotFound), (1, false));
    }
}
