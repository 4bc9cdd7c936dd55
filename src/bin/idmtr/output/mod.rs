//! Writes what commands make.
//!
//! Invariant: an input is never written over, and a game's file only with `--force`. Neither a
//! failure nor a signal leaves part of an output.

mod game_files;
mod inputs;
mod interrupt;
mod staging;

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, bail, ensure};
use foldhash::HashSet;

use idmtr::files::{Files, WholeFile, check_writable, real_path, write_target};
pub use staging::Staging;

#[derive(Default)]
struct Known {
    /// Inputs whose links have not been resolved yet. Most runs replace no file, and never need
    /// that.
    unresolved: HashSet<PathBuf>,
    inputs: HashSet<PathBuf>,
    /// What this run has written, which it may write again.
    written: HashSet<PathBuf>,
    game_files: game_files::GameFiles,
}

/// Writes files, and knows which ones it must leave alone. Clones share that knowledge.
#[derive(Clone, Default)]
pub struct Writer {
    known: Arc<Mutex<Known>>,
    /// Whether a game's files may be replaced.
    pub force: bool,
}

/// The option of each command that writes.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Force {
    /// Also replace a file that a game reads
    #[arg(long)]
    pub force: bool,
}

/// Passes bytes on until a signal comes.
struct Interruptible<'a>(&'a mut WholeFile);

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        interrupt::check()?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Writer {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes note that a file is an input.
    pub fn protect(&self, path: &Path) {
        self.known().unresolved.insert(path.to_owned());
    }

    /// The same files, with each one protected once it is read.
    pub fn protecting<F: Files>(&self, files: F) -> impl Files + use<F> {
        inputs::Protected {
            files,
            writer: self.clone(),
        }
    }

    /// Takes over what an earlier writer was allowed, and what it wrote.
    pub fn inherit(&mut self, earlier: &Self) {
        self.force = earlier.force;
        self.known().written.clone_from(&earlier.known().written);
    }

    fn note_written(&self, path: &Path) {
        self.known().written.insert(real_path(path));
    }

    /// Refuses an output that would replace what it must not.
    pub fn check(&self, output: &Path) -> anyhow::Result<()> {
        let shown = output.display();
        ensure!(!output.is_dir(), "{shown} is a folder");
        if !output.is_file() {
            return Ok(());
        }
        let real = real_path(output);
        let Known {
            unresolved,
            inputs,
            written,
            game_files,
        } = &mut *self.known();
        inputs.extend(unresolved.drain().map(|input| real_path(&input)));
        ensure!(
            !inputs.contains(&real),
            "{shown} is one of the inputs; choose another output"
        );
        check_writable(output).with_context(|| format!("cannot write {shown}"))?;
        if self.force || written.contains(&real) {
            return Ok(());
        }
        let advice = "choose another output, or replace it with --force";
        ensure!(
            !game_files.holds(output) && !game_files.holds(&real),
            "{shown} is a game's file; {advice}"
        );
        ensure!(
            output.extension().is_some(),
            "{shown} exists, and has no extension to tell what it is; {advice}"
        );
        let extension_of = |path: &Path| path.extension().map(OsStr::to_ascii_lowercase);
        ensure!(
            extension_of(&write_target(output)) == extension_of(output),
            "{shown} is a link to a file of another kind; {advice}"
        );
        Ok(())
    }

    /// Writes a file bit by bit.
    pub fn stream(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.stream_and_verify(path, write, |_| Ok(()))
    }

    /// The same, but the file gets its name only if `verify` accepts it under a temporary one.
    pub fn stream_and_verify(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
        verify: impl FnOnce(&Path) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.check(path)?;
        let cannot_write = || format!("cannot write {}", path.display());
        let work = || {
            let mut file = WholeFile::create(path).with_context(cannot_write)?;
            write(&mut Interruptible(&mut file)).with_context(cannot_write)?;
            if let Some(draft) = file.draft().with_context(cannot_write)? {
                verify(draft)?;
            }
            // Making it may have read more files.
            self.check(path)?;
            file.finish().with_context(cannot_write)
        };
        // A pipe can block for ever, and holds nothing that could be left behind.
        if path.exists() && !path.is_file() {
            work()?;
        } else {
            interrupt::held_back(work)?;
        }
        self.note_written(path);
        Ok(())
    }

    pub fn file(&self, path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        self.stream(path, |file| Ok(file.write_all(bytes)?))
    }

    /// Has `write` make files below a folder, which get there all together or not at all. Returns
    /// how many they are.
    pub fn tree(
        &self,
        folder: &Path,
        write: impl FnOnce(&mut Staging<'_>) -> anyhow::Result<()>,
    ) -> anyhow::Result<usize> {
        let work = || -> anyhow::Result<usize> {
            let mut staging = Staging::new(self, folder)?;
            write(&mut staging)?;
            Ok(staging.finish()?)
        };
        interrupt::held_back(work).with_context(|| format!("cannot write {}", folder.display()))
    }
}

/// Makes the folders that lead to a file, which in a game follow from the file's name.
pub fn create_folder_of(file: &Path) -> anyhow::Result<()> {
    let folder = file.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
}

/// An output's extension in lower case, which must be one of `allowed`; with none, the first of
/// those. That keeps a slip of the hand from replacing a source file with a picture.
pub fn extension(path: &Path, allowed: &[&str]) -> anyhow::Result<String> {
    let extension = match path.extension() {
        Some(extension) => extension.to_string_lossy().to_ascii_lowercase(),
        None => allowed[0].to_owned(),
    };
    if !allowed.contains(&extension.as_str()) {
        let endings = idmtr::diagnostic::alternatives(allowed.iter().map(|it| format!(".{it}")));
        bail!("{} must end in {endings}", path.display());
    }
    Ok(extension)
}
