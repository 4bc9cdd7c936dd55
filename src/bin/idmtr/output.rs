//! Writes what commands make.
//!
//! Invariant: no file that was read is written over, and neither a failure nor Ctrl+C leaves part of an output.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, bail};
use foldhash::HashSet;
use idmtr::Diagnostic;
use idmtr::files::{Entry, File, Files, write_whole};
use signal_hook::consts::{SIGINT, SIGTERM};

/// Writes files, and knows which ones it must leave alone. Clones share that knowledge.
#[derive(Clone, Default)]
pub struct Writer {
    inputs: Arc<Mutex<HashSet<PathBuf>>>,
}

/// Runs `work` to its end. A signal that comes in the meantime ends the process afterwards.
fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    static FLAGS: LazyLock<(Arc<AtomicBool>, Arc<AtomicUsize>)> = LazyLock::new(|| {
        let (is_idle, caught) = (Arc::new(AtomicBool::new(true)), Arc::default());
        for signal in [SIGINT, SIGTERM] {
            _ = signal_hook::flag::register_conditional_default(signal, Arc::clone(&is_idle));
            _ = signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize);
        }
        (is_idle, caught)
    });
    let (is_idle, caught) = &*FLAGS;
    is_idle.store(false, SeqCst);
    let result = work();
    is_idle.store(true, SeqCst);
    if let signal @ 1.. = caught.load(SeqCst) {
        _ = signal_hook::low_level::emulate_default_handler(signal as i32);
    }
    result
}

/// Gathers files near a folder, and moves them into it once all are there.
fn stage_and_move(folder: &Path, files: &[(String, Vec<u8>)]) -> io::Result<()> {
    let folder = std::path::absolute(folder)?;
    let near = folder.ancestors().find(|near| near.is_dir()).ok_or(io::ErrorKind::NotFound)?;
    let staging = tempfile::Builder::new().prefix(".idmtr").tempdir_in(near)?;
    let staged = staging.path().join("files");
    let with_parent = |path: PathBuf| path.parent().map_or(Ok(()), std::fs::create_dir_all).map(|()| path);
    std::fs::create_dir(&staged)?;
    files.iter().try_for_each(|(path, bytes)| std::fs::write(with_parent(staged.join(path))?, bytes))?;
    if near != folder {
        return std::fs::rename(staged, with_parent(folder)?);
    }
    // Whatever is in the way shows before anything has been replaced.
    let targets = files.iter().map(|(path, _)| with_parent(folder.join(path))).collect::<io::Result<Vec<_>>>()?;
    if let Some(target) = targets.iter().find(|target| target.is_dir()) {
        return Err(io::Error::other(format!("{} is a folder", target.display())));
    }
    files.iter().zip(targets).try_for_each(|((path, _), target)| std::fs::rename(staged.join(path), target))
}

impl Writer {
    fn inputs(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes note that a file is an input.
    pub fn protect(&self, path: &Path) {
        self.inputs().insert(path.to_owned());
    }

    /// The same files, with each one protected once it is read.
    pub fn protecting<F: Files>(&self, files: F) -> impl Files + use<F> {
        Protected { files, writer: self.clone() }
    }

    /// Refuses outputs of which one is an input.
    pub fn check(&self, outputs: impl IntoIterator<Item = PathBuf>) -> anyhow::Result<()> {
        let real = |path: &PathBuf| path.canonicalize().ok();
        let inputs = std::cell::LazyCell::new(|| self.inputs().iter().filter_map(real).collect::<HashSet<_>>());
        match outputs.into_iter().find(|output| real(output).is_some_and(|output| inputs.contains(&output))) {
            Some(output) => bail!("{} is one of the inputs; choose another output", output.display()),
            None => Ok(()),
        }
    }

    pub fn file(&self, path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        self.check([path.to_owned()])?;
        // A pipe can block for ever, and holds nothing that could be left behind.
        let written = if path.exists() && !path.is_file() {
            write_whole(path, bytes)
        } else {
            uninterrupted(|| write_whole(path, bytes))
        };
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes files by their paths below a folder.
    pub fn tree(&self, folder: &Path, files: &[(String, Vec<u8>)]) -> anyhow::Result<()> {
        self.check(files.iter().map(|(path, _)| folder.join(path)))?;
        uninterrupted(|| stage_and_move(folder, files)).with_context(|| format!("cannot write {}", folder.display()))
    }
}

struct Protected<F> {
    files: F,
    writer: Writer,
}

impl<F> Protected<F> {
    fn note(&self, file: Option<File>) -> Option<File> {
        file.inspect(|file| file.origin.disk.iter().for_each(|disk| self.writer.protect(disk)))
    }
}

impl<F: Files> Files for Protected<F> {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.files.read(path).map(|file| self.note(file))
    }
    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        self.files.read_start(path, length).map(|file| self.note(file))
    }
    fn list(&self, folder: &str) -> Vec<Entry> {
        self.files.list(folder)
    }
    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        self.files.read_all(path, length)
    }

    fn own_paths(&self) -> Vec<String> {
        self.files.own_paths()
    }

    fn search_as(&self, dialect: Option<idmtr::Dialect>) -> bool {
        self.files.search_as(dialect)
    }

    fn roots(&self) -> Vec<PathBuf> {
        self.files.roots()
    }
    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        self.files.refresh(changed)
    }
    fn problems(&self) -> Vec<Diagnostic> {
        self.files.problems()
    }
}

/// An output's extension in lower case, which must be one of `allowed`. That keeps a slip of the hand from
/// replacing a source file with a picture.
pub fn extension(path: &Path, allowed: &[&str]) -> anyhow::Result<String> {
    let extension =
        path.extension().map_or(allowed[0].to_owned(), |extension| extension.to_string_lossy().to_ascii_lowercase());
    if !allowed.contains(&extension.as_str()) {
        bail!("{} must end in .{}", path.display(), allowed.join(" or ."));
    }
    Ok(extension)
}
