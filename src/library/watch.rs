//! Follows changes on disk. Folders are watched, not files, so that a save by rename is seen.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use walkdir::{DirEntry, WalkDir};

use super::{Changes, Library};
use crate::files::links::leads_back;
use crate::limits::FOLDER_LINKS;

/// How long it must be quiet after a save that looks complete.
const SETTLED: Duration = Duration::from_micros(if cfg!(target_os = "linux") { 300 } else { 10_000 });
/// How long it must be quiet while a file is empty, gone or still open: an editor is midway through a save.
const MIDWAY: Duration = Duration::from_millis(60);
/// The longest that a steady stream of changes can hold a reload back.
const LONGEST: Duration = Duration::from_millis(250);

/// The system refused to watch a path.
#[derive(Debug, thiserror::Error)]
#[error("cannot watch for changes: {0}")]
pub struct WatchError(#[from] notify::Error);

/// Watches a game's folders and archives.
///
/// The first poll checks the whole game once, for changes made before watching began.
pub struct Watcher {
    inner: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    roots: Vec<PathBuf>,
    changed: BTreeSet<PathBuf>,
    /// Files that have been written to and not yet closed. Only Linux reports closing.
    open: BTreeSet<PathBuf>,
    /// Changed files that another program has locked. Windows reports nothing when it lets go of them.
    locked: BTreeSet<PathBuf>,
    /// When the first and the last of the pending events came.
    pending: Option<[Instant; 2]>,
}

/// Whether another program keeps a file from being read, as many do on Windows while they save.
fn is_locked(path: &Path) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && std::fs::File::open(path).is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
}

/// Windows may report a file or folder by its short name, such as `MATERI~1`. The folder above then stands for it.
fn above_short_names(root: &Path, path: &Path) -> PathBuf {
    let is_long = |name: &&OsStr| !name.as_encoded_bytes().windows(2).any(|pair| matches!(pair, [b'~', b'0'..=b'9']));
    root.iter().chain(path.iter().skip(root.iter().count()).take_while(is_long)).collect()
}

impl Watcher {
    /// Starts watching a library's files.
    pub fn new(library: &Library) -> Result<Self, WatchError> {
        let (sender, events) = channel();
        // The default also reports reads, so reloading a file would trigger another reload.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        // Only Linux's watcher would follow links, and it would follow any number to anywhere.
        let config = config.with_follow_symlinks(false);
        let inner = RecommendedWatcher::new(sender, config)?;
        let (roots, changed, open, locked, pending) = Default::default();
        let mut watcher = Self { inner, events, roots, changed, open, locked, pending };
        for root in library.files().roots() {
            let root = watcher.also(&root)?;
            watcher.mark(root);
        }
        Ok(watcher)
    }

    /// Also watches another file or folder, which need not exist yet. Returns the path under which
    /// [`next_paths`](Self::next_paths) reports it.
    pub fn also(&mut self, path: &Path) -> Result<PathBuf, WatchError> {
        let absolute = std::path::absolute(path).map_err(notify::Error::io)?;
        let missing = || Some(dunce::canonicalize(absolute.parent()?).ok()?.join(absolute.file_name()?));
        let root = dunce::canonicalize(path).ok().or_else(missing).unwrap_or(absolute);
        if self.roots.contains(&root) {
            return Ok(root);
        }
        // The parent sees the root itself being replaced. It may not be readable, and then that is missed.
        let parent = root.parent().filter(|parent| !self.roots.iter().any(|known| parent.starts_with(known)));
        let parent = parent.map_or(Ok(()), |parent| self.inner.watch(parent, RecursiveMode::NonRecursive));
        if root.is_dir() {
            self.watch_tree(&root)?
        } else {
            parent?
        }
        Ok(self.roots.push_mut(root).clone())
    }

    fn watch_tree(&mut self, root: &Path) -> notify::Result<()> {
        // A watch stays with its folder when that is moved, so one that is left has to go first.
        _ = self.inner.unwatch(root);
        self.inner.watch(root, RecursiveMode::Recursive)?;
        self.watch_links(root);
        Ok(())
    }

    /// Watches the folders that links at or below `path` lead to. A junction counts as a link.
    fn watch_links(&mut self, path: &Path) {
        let is_followed =
            |entry: &DirEntry| entry.file_type().is_dir() && !(entry.path_is_symlink() && leads_back(entry.path()));
        let folders = WalkDir::new(path).follow_links(true).into_iter().filter_entry(is_followed).flatten();
        for link in folders.filter(DirEntry::path_is_symlink).take(FOLDER_LINKS) {
            _ = self.inner.watch(link.path(), RecursiveMode::Recursive);
        }
    }

    fn mark(&mut self, path: PathBuf) {
        self.changed.insert(path);
        self.pending.get_or_insert([Instant::now(); 2])[1] = Instant::now();
    }

    fn note(&mut self, event: notify::Result<Event>) {
        // After lost events, anything may have changed.
        let Event { kind, paths, .. } = event
            .ok()
            .filter(|event| !event.need_rescan())
            .unwrap_or_else(|| Event { paths: self.roots.clone(), ..Event::default() });
        for path in paths {
            let Some(root) = self.roots.iter().find(|root| path.starts_with(root)) else { continue };
            let stands_for = if cfg!(windows) { above_short_names(root, &path) } else { path.clone() };
            match kind {
                EventKind::Modify(ModifyKind::Data(_)) if cfg!(target_os = "linux") => {
                    _ = self.open.insert(path.clone())
                }
                EventKind::Access(AccessKind::Close(AccessMode::Write))
                | EventKind::Remove(_)
                | EventKind::Modify(ModifyKind::Name(_)) => _ = self.open.remove(&path),
                // Windows reports a folder as modified whenever a file in it is.
                EventKind::Modify(_) if path.is_dir() => continue,
                _ => {}
            }
            if self.roots.contains(&path) && path.is_dir() {
                _ = self.watch_tree(&path);
            } else if path.is_dir() {
                self.watch_links(&path);
            }
            self.mark(stands_for);
        }
    }

    /// When the pending changes may be taken.
    fn due(&self) -> Option<Instant> {
        /// With more paths than this, it is a checkout and not a save.
        const FEW: usize = 16;
        let [first, last] = self.pending?;
        // A save by rename leaves its temporary file's name behind, so what is gone counts only if all is.
        let states = || self.changed.iter().map(|path| path.metadata().ok());
        let is_midway = !self.open.is_empty()
            || self.changed.len() > FEW
            || states().flatten().any(|found| found.is_dir() || found.len() == 0)
            || states()
                .zip(&self.changed)
                .all(|(found, path)| found.is_none() || path.to_string_lossy().ends_with('~'));
        Some((last + if is_midway { MIDWAY } else { SETTLED }).min(first + LONGEST))
    }

    /// Waits up to `timeout` for a finished batch of changes, and returns its absolute paths.
    pub fn next_paths(&mut self, timeout: Duration) -> Vec<PathBuf> {
        let start = Instant::now();
        loop {
            while let Ok(event) = self.events.try_recv() {
                self.note(event);
            }
            let released: Vec<_> = self.locked.extract_if(.., |path| !is_locked(path)).collect();
            released.into_iter().for_each(|path| self.mark(path));
            let until_due = self.due().map(|due| due.saturating_duration_since(Instant::now()));
            if until_due == Some(Duration::ZERO) {
                self.pending = None;
                self.open.clear();
                self.locked.extend(self.changed.extract_if(.., |path| is_locked(path)));
                if !self.changed.is_empty() {
                    return std::mem::take(&mut self.changed).into_iter().collect();
                }
                continue;
            }
            let left = timeout.saturating_sub(start.elapsed());
            if left.is_zero() {
                return Vec::new();
            }
            let wait =
                until_due.into_iter().chain((!self.locked.is_empty()).then_some(MIDWAY)).fold(left, Duration::min);
            if let Ok(event) = self.events.recv_timeout(wait) {
                self.note(event);
            }
        }
    }

    /// Waits up to `timeout` for changes on disk, and refreshes the library with them.
    pub fn wait(&mut self, library: &Library, timeout: Duration) -> Changes {
        let paths = self.next_paths(timeout);
        if paths.is_empty() { Changes::default() } else { library.refresh(&paths) }
    }

    /// Refreshes the library with whatever has been saved, without waiting. Call it once a frame.
    pub fn poll(&mut self, library: &Library) -> Changes {
        self.wait(library, Duration::ZERO)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_name_below_the_root_stands_for_its_folder() {
        let above = |path: &str| above_short_names("/GAMES~1/mod".as_ref(), &Path::new("/GAMES~1/mod").join(path));
        assert_eq!(above("materials/LONGNA~1.MTR"), Path::new("/GAMES~1/mod/materials"));
        assert_eq!(above("MATERI~2/a.mtr"), Path::new("/GAMES~1/mod"));
        assert_eq!(above("materials/a.mtr~"), Path::new("/GAMES~1/mod/materials/a.mtr~"));
    }
}
