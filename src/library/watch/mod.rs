//! Follows changes on disk. Folders are watched, not files, so that a save by rename is seen.

mod batch;
mod paths;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant, SystemTime};

use batch::Batch;
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
pub(super) use paths::may_concern_game;
use walkdir::{DirEntry, WalkDir};

use super::{Changes, Library};
use crate::files::links::leads_back;
use crate::files::real_path;
use crate::limits::FOLDER_LINKS;

/// How often it is checked that each root is still the one that is watched. No event tells of a
/// folder far above it.
const ROOT_CHECK: Duration = Duration::from_millis(500);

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
    roots: Vec<Root>,
    roots_checked: Instant,
    batch: Batch,
}

/// A file or folder that is watched.
struct Root {
    path: PathBuf,
    /// What it was when watching it began, or `None` while it is gone.
    identity: Option<Identity>,
}

impl AsRef<Path> for Root {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

/// What tells a folder from a later one of the same name.
#[derive(Clone, Copy, PartialEq)]
struct Identity {
    created: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl Identity {
    /// That of a folder, or of the folder that a file is in, since that is what is watched.
    fn of(root: &Path) -> Option<Self> {
        let folder = if root.is_dir() { root } else { root.parent()? };
        let metadata = folder.metadata().ok()?;
        Some(Self {
            created: metadata.created().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&metadata),
        })
    }
}

/// A path as the system will report it, also if it does not exist yet.
fn reported_path(path: &Path) -> notify::Result<PathBuf> {
    let absolute = std::path::absolute(path).map_err(notify::Error::io)?;
    if path.exists() {
        return Ok(real_path(path));
    }
    match (absolute.parent(), absolute.file_name()) {
        (Some(parent), Some(name)) => Ok(real_path(parent).join(name)),
        _ => Ok(absolute),
    }
}

impl Watcher {
    /// Starts watching a library's files.
    pub fn new(library: &Library) -> Result<Self, WatchError> {
        let config = notify::Config::default()
            // The default also reports reads, so reloading a file would trigger another reload.
            .with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE)
            // Only Linux's watcher would follow links, and it would follow any number to anywhere.
            .with_follow_symlinks(false);
        let (sender, events) = channel();
        let mut watcher = Self {
            inner: RecommendedWatcher::new(sender, config)?,
            events,
            roots: Vec::new(),
            roots_checked: Instant::now(),
            batch: Batch::default(),
        };
        for root in library.files().roots() {
            let root = watcher.also(&root)?;
            watcher.batch.add(root, &watcher.roots);
        }
        Ok(watcher)
    }

    /// Also watches another file or folder, which need not exist yet. Returns the path under which
    /// [`next_paths`](Self::next_paths) reports it.
    pub fn also(&mut self, path: &Path) -> Result<PathBuf, WatchError> {
        let path = reported_path(path)?;
        if !self.is_root(&path) {
            let identity = Identity::of(&path);
            self.watch_root(&path)?;
            let path = path.clone();
            self.roots.push(Root { path, identity });
        }
        Ok(path)
    }

    /// Waits up to `timeout` for a finished batch of changes, and returns its absolute paths.
    pub fn next_paths(&mut self, timeout: Duration) -> Vec<PathBuf> {
        let start = Instant::now();
        loop {
            while let Ok(event) = self.events.try_recv() {
                self.take_event(event);
            }
            if self.roots_checked.elapsed() >= ROOT_CHECK {
                self.check_roots();
            }
            let paths = self.batch.take_if_due(&self.roots);
            let left = timeout.saturating_sub(start.elapsed());
            if !paths.is_empty() || left.is_zero() {
                return paths;
            }
            let wait = self.batch.patience(&self.roots).min(left).min(ROOT_CHECK);
            if let Ok(event) = self.events.recv_timeout(wait) {
                self.take_event(event);
            }
        }
    }

    /// Waits up to `timeout` for changes on disk, and refreshes the library with them.
    pub fn wait(&mut self, library: &Library, timeout: Duration) -> Changes {
        let paths = self.next_paths(timeout);
        if paths.is_empty() {
            Changes::default()
        } else {
            library.refresh(&paths)
        }
    }

    /// Refreshes the library with whatever has been saved, without waiting. Call it once a frame.
    pub fn poll(&mut self, library: &Library) -> Changes {
        self.wait(library, Duration::ZERO)
    }

    fn is_root(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| root.path == path)
    }

    fn root_above(&self, path: &Path) -> Option<&Root> {
        self.roots.iter().find(|root| path.starts_with(&root.path))
    }

    fn watch(&mut self, folder: &Path, mode: RecursiveMode) -> notify::Result<()> {
        // A watch stays with its folder when that is moved, so one that is left has to go first.
        _ = self.inner.unwatch(folder);
        self.inner.watch(folder, mode)
    }

    fn watch_root(&mut self, root: &Path) -> notify::Result<()> {
        // The parent sees the root itself being replaced.
        let parent_watched = match root.parent() {
            Some(parent) if self.root_above(parent).is_none() => {
                self.watch(parent, RecursiveMode::NonRecursive)
            }
            _ => Ok(()),
        };
        // A folder can do without its parent, which may not be readable.
        if root.is_dir() {
            self.watch_tree(root)
        } else {
            parent_watched
        }
    }

    fn watch_tree(&mut self, root: &Path) -> notify::Result<()> {
        self.watch(root, RecursiveMode::Recursive)?;
        self.watch_links(root);
        Ok(())
    }

    /// Watches the folders that links at or below `path` lead to. A junction counts as a link.
    fn watch_links(&mut self, path: &Path) {
        let is_followed = |entry: &DirEntry| {
            entry.file_type().is_dir() && !(entry.path_is_symlink() && leads_back(entry.path()))
        };
        let links = WalkDir::new(path)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_followed)
            .filter_map(Result::ok)
            .filter(DirEntry::path_is_symlink);
        for link in links.take(FOLDER_LINKS) {
            _ = self.inner.watch(link.path(), RecursiveMode::Recursive);
        }
    }

    /// Starts over with each root that is no longer the one that was watched, as after a folder
    /// above it was replaced.
    fn check_roots(&mut self) {
        self.roots_checked = Instant::now();
        for position in 0..self.roots.len() {
            let path = self.roots[position].path.clone();
            let old = self.roots[position].identity;
            let new = Identity::of(&path);
            if new == old {
                continue;
            }
            let is_watched = new.is_some() && self.watch_root(&path).is_ok();
            self.roots[position].identity = if is_watched { new } else { None };
            if is_watched || old.is_some() {
                self.batch.add(path, &self.roots);
            }
        }
    }

    fn take_event(&mut self, event: notify::Result<Event>) {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            // After lost events, anything may have changed.
            _ => Event {
                paths: self.roots.iter().map(|root| root.path.clone()).collect(),
                ..Event::default()
            },
        };
        for path in event.paths {
            self.take_change(event.kind, path);
        }
    }

    fn take_change(&mut self, kind: EventKind, path: PathBuf) {
        if matches!(kind, EventKind::Remove(_)) && !path.exists() {
            // A folder that is made anew may get the old one's number.
            for root in &mut self.roots {
                if root.path.starts_with(&path) && Identity::of(&root.path).is_none() {
                    root.identity = None;
                }
            }
        }
        let Some(root) = self.root_above(&path) else {
            return;
        };
        let stands_for = if cfg!(windows) {
            paths::above_short_names(&root.path, &path)
        } else {
            path.clone()
        };
        match kind {
            // Only Linux reports closing.
            EventKind::Modify(ModifyKind::Data(_)) if cfg!(target_os = "linux") => {
                self.batch.note_open(&path);
            }
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Remove(_)
            | EventKind::Modify(ModifyKind::Name(_)) => self.batch.note_closed(&path),
            // Windows reports a folder as modified whenever a file in it is.
            EventKind::Modify(_) if path.is_dir() => return,
            _ => {}
        }
        if path.is_dir() {
            if self.is_root(&path) {
                _ = self.watch_tree(&path);
            } else {
                self.watch_links(&path);
            }
        }
        self.batch.add(stands_for, &self.roots);
    }
}
