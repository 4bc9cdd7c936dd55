//! Follows changes on disk. Folders are watched, not files, so that a save by rename is seen.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{Changes, Library};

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
    /// When the first and the last of the pending events came.
    pending: Option<[Instant; 2]>,
}

impl Watcher {
    /// Starts watching a library's files.
    pub fn new(library: &Library) -> Result<Self, WatchError> {
        let (sender, events) = channel();
        // The default also reports reads, so reloading a file would trigger another reload.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let inner = RecommendedWatcher::new(sender, config)?;
        let mut watcher =
            Self { inner, events, roots: Vec::new(), changed: BTreeSet::new(), open: BTreeSet::new(), pending: None };
        library.files().roots().iter().try_for_each(|root| watcher.also(root))?;
        watcher.changed.extend(watcher.roots.iter().cloned());
        watcher.pending = Some([Instant::now(); 2]);
        Ok(watcher)
    }

    /// Also watches another file or folder, for [`next_paths`](Self::next_paths) to report.
    pub fn also(&mut self, path: &Path) -> Result<(), WatchError> {
        let root = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(notify::Error::io)?;
        // The parent sees the root itself being replaced. It may not be readable, and then that is missed.
        let parent = root.parent().filter(|parent| !self.roots.iter().any(|known| parent.starts_with(known)));
        let parent = parent.map_or(Ok(()), |parent| self.inner.watch(parent, RecursiveMode::NonRecursive));
        if root.is_dir() {
            self.inner.watch(&root, RecursiveMode::Recursive)?
        } else {
            parent?
        }
        if !self.roots.contains(&root) {
            self.roots.push(root);
        }
        Ok(())
    }

    fn note(&mut self, event: notify::Result<Event>) {
        // After lost events, anything may have changed.
        let Event { kind, mut paths, .. } = event
            .ok()
            .filter(|event| !event.need_rescan())
            .unwrap_or_else(|| Event { paths: self.roots.clone(), ..Event::default() });
        paths.retain(|path| self.roots.iter().any(|root| path.starts_with(root)));
        for path in paths {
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
                _ = self.inner.watch(&path, RecursiveMode::Recursive);
            }
            self.changed.insert(path);
            self.pending.get_or_insert([Instant::now(); 2])[1] = Instant::now();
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
            let until_due = self.due().map(|due| due.saturating_duration_since(Instant::now()));
            let left = timeout.saturating_sub(start.elapsed());
            if until_due == Some(Duration::ZERO) {
                self.pending = None;
                self.open.clear();
                return std::mem::take(&mut self.changed).into_iter().collect();
            }
            if left.is_zero() {
                return Vec::new();
            }
            if let Ok(event) = self.events.recv_timeout(until_due.map_or(left, |wait| wait.min(left))) {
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
