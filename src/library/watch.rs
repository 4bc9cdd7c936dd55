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
use crate::dialect::{DeclarationFolder, FileKind};
use crate::files::links::leads_back;
use crate::files::real_path;
use crate::limits::FOLDER_LINKS;

/// How long it must be quiet after a save that looks complete.
const SETTLED: Duration = Duration::from_micros(if cfg!(target_os = "linux") {
    300
} else {
    10_000
});
/// How long it must be quiet while a file is empty, gone or still open: an editor is midway through a save.
const MIDWAY: Duration = Duration::from_millis(60);
/// The longest that a steady stream of changes can hold a reload back.
const LONGEST: Duration = Duration::from_millis(250);

/// How often it is checked that each root is still the one that is watched. No event tells of a folder far above it.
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
    roots: Vec<PathBuf>,
    changed: BTreeSet<PathBuf>,
    /// Files that have been written to and not yet closed. Only Linux reports closing.
    open: BTreeSet<PathBuf>,
    /// Changed files that another program has locked. Windows reports nothing when it lets go of them.
    locked: BTreeSet<PathBuf>,
    /// When the events that have not been handed out came.
    pending: Option<Pending>,
    /// Each root as it was when watching it began, or `None` while it is gone.
    identities: Vec<Option<Identity>>,
    roots_checked: Instant,
}

#[derive(Clone, Copy)]
struct Pending {
    first: Instant,
    last: Instant,
}

/// What tells a file or folder from a later one of the same name.
#[derive(Clone, Copy, PartialEq)]
struct Identity {
    created: Option<std::time::SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl Identity {
    /// That of a folder, or of the folder that a file is in, since that is what is watched.
    fn of(root: &Path) -> Option<Self> {
        let metadata = if root.is_dir() { root } else { root.parent()? }
            .metadata()
            .ok()?;
        Some(Self {
            created: metadata.created().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&metadata),
        })
    }
}

/// Whether a path that changed is, or may hold, something that a game with these roots reads.
pub(super) fn may_concern_game(roots: &[PathBuf], path: &Path) -> bool {
    roots.iter().any(|root| may_concern_root(root, path))
}

fn may_concern_root(root: &Path, path: &Path) -> bool {
    let Ok(below) = path.strip_prefix(root) else {
        return root.starts_with(path);
    };
    if below
        .iter()
        .any(|name| name.as_encoded_bytes().starts_with(b"."))
    {
        return false;
    }
    // Programs and videos can have any name, and a misnamed file of declarations is reported.
    let mut any_name = DeclarationFolder::ALL
        .iter()
        .map(|folder| folder.name)
        .chain(["glprogs", "video"]);
    let top = below.iter().next().unwrap_or_default();
    below == Path::new("")
        || FileKind::of(path).is_some()
        || any_name.any(|name| top.eq_ignore_ascii_case(name))
        || path.is_dir()
        || (path.extension().is_none() && !path.exists())
}

/// Whether another program keeps a file from being read, as many do on Windows while they save.
fn is_locked(path: &Path) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows)
        && std::fs::File::open(path)
            .is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
}

/// Windows may report a file or folder by its short name, such as `MATERI~1`. The folder above then stands for it.
fn above_short_names(root: &Path, path: &Path) -> PathBuf {
    let is_long = |name: &&OsStr| {
        !name
            .as_encoded_bytes()
            .windows(2)
            .any(|pair| matches!(pair, [b'~', b'0'..=b'9']))
    };
    root.iter()
        .chain(path.iter().skip(root.iter().count()).take_while(is_long))
        .collect()
}

impl Watcher {
    /// Starts watching a library's files.
    pub fn new(library: &Library) -> Result<Self, WatchError> {
        let (sender, events) = channel();
        // The default also reports reads, so reloading a file would trigger another reload.
        let config = notify::Config::default()
            .with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        // Only Linux's watcher would follow links, and it would follow any number to anywhere.
        let config = config.with_follow_symlinks(false);
        let inner = RecommendedWatcher::new(sender, config)?;
        let mut watcher = Self {
            inner,
            events,
            roots: Vec::new(),
            changed: BTreeSet::new(),
            open: BTreeSet::new(),
            locked: BTreeSet::new(),
            pending: None,
            identities: Vec::new(),
            roots_checked: Instant::now(),
        };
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
        let missing = || Some(real_path(absolute.parent()?).join(absolute.file_name()?));
        let root = if path.exists() {
            real_path(path)
        } else {
            missing().unwrap_or(absolute)
        };
        if !self.roots.contains(&root) {
            let identity = Identity::of(&root);
            self.watch_root(&root)?;
            self.identities.push(identity);
            self.roots.push(root.clone());
        }
        Ok(root)
    }

    fn watch_root(&mut self, root: &Path) -> notify::Result<()> {
        // The parent sees the root itself being replaced. It may not be readable, and then that is missed.
        let parent = root
            .parent()
            .filter(|parent| !self.roots.iter().any(|known| parent.starts_with(known)));
        let parent = parent.map_or(Ok(()), |parent| {
            _ = self.inner.unwatch(parent);
            self.inner.watch(parent, RecursiveMode::NonRecursive)
        });
        if root.is_dir() {
            self.watch_tree(root)
        } else {
            parent
        }
    }

    /// Starts over with each root that is no longer the one that was watched, as after a folder above it was replaced.
    fn check_roots(&mut self) {
        self.roots_checked = Instant::now();
        for (index, root) in self.roots.clone().into_iter().enumerate() {
            let identity = Identity::of(&root);
            if identity != self.identities[index] {
                let is_watched = identity.is_some() && self.watch_root(&root).is_ok();
                if is_watched || self.identities[index].is_some() {
                    self.mark(root);
                }
                self.identities[index] = identity.filter(|_| is_watched);
            }
        }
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
        let is_followed = |entry: &DirEntry| {
            entry.file_type().is_dir() && !(entry.path_is_symlink() && leads_back(entry.path()))
        };
        let folders = WalkDir::new(path)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_followed)
            .flatten();
        for link in folders.filter(DirEntry::path_is_symlink).take(FOLDER_LINKS) {
            _ = self.inner.watch(link.path(), RecursiveMode::Recursive);
        }
    }

    fn mark(&mut self, path: PathBuf) {
        let now = Instant::now();
        let is_urgent = self.may_concern_game(&path);
        let pending = self.pending.get_or_insert(Pending {
            first: now,
            last: now,
        });
        // A log that is written all the time must not hold a save back.
        if is_urgent {
            pending.last = now;
        }
        self.changed.insert(path);
    }

    fn may_concern_game(&self, path: &Path) -> bool {
        may_concern_game(&self.roots, path)
    }

    fn note(&mut self, event: notify::Result<Event>) {
        // After lost events, anything may have changed.
        let Event { kind, paths, .. } = event
            .ok()
            .filter(|event| !event.need_rescan())
            .unwrap_or_else(|| Event {
                paths: self.roots.clone(),
                ..Event::default()
            });
        for path in paths {
            if matches!(kind, EventKind::Remove(_)) && !path.exists() {
                // A folder that is made anew may get the old one's number.
                for (root, identity) in self.roots.iter().zip(&mut self.identities) {
                    identity.take_if(|_| root.starts_with(&path) && Identity::of(root).is_none());
                }
            }
            let Some(root) = self.roots.iter().find(|root| path.starts_with(root)) else {
                continue;
            };
            let stands_for = if cfg!(windows) {
                above_short_names(root, &path)
            } else {
                path.clone()
            };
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
        let Pending { first, last } = self.pending?;
        let saved: Vec<_> = self
            .changed
            .iter()
            .filter(|path| self.may_concern_game(path))
            .take(FEW + 1)
            .collect();
        // A save by rename leaves its temporary file's name behind, so what is gone counts only if all is.
        let states = || saved.iter().map(|path| path.metadata().ok());
        let is_midway = self.open.iter().any(|path| self.may_concern_game(path))
            || saved.len() > FEW
            || states()
                .flatten()
                .any(|found| found.is_dir() || found.len() == 0)
            || states()
                .zip(&saved)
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
            if self.roots_checked.elapsed() >= ROOT_CHECK {
                self.check_roots();
            }
            let released: Vec<_> = self
                .locked
                .extract_if(.., |path| !is_locked(path))
                .collect();
            released.into_iter().for_each(|path| self.mark(path));
            let until_due = self
                .due()
                .map(|due| due.saturating_duration_since(Instant::now()));
            if until_due == Some(Duration::ZERO) {
                self.pending = None;
                self.open.clear();
                self.locked
                    .extend(self.changed.extract_if(.., |path| is_locked(path)));
                if !self.changed.is_empty() {
                    return std::mem::take(&mut self.changed).into_iter().collect();
                }
                continue;
            }
            let left = timeout.saturating_sub(start.elapsed());
            if left.is_zero() {
                return Vec::new();
            }
            let wait = until_due
                .into_iter()
                .chain((!self.locked.is_empty()).then_some(MIDWAY))
                .fold(left.min(ROOT_CHECK), Duration::min);
            if let Ok(event) = self.events.recv_timeout(wait) {
                self.note(event);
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_name_below_the_root_stands_for_its_folder() {
        let above = |path: &str| {
            above_short_names(
                "/GAMES~1/mod".as_ref(),
                &Path::new("/GAMES~1/mod").join(path),
            )
        };
        assert_eq!(
            above("materials/LONGNA~1.MTR"),
            Path::new("/GAMES~1/mod/materials")
        );
        assert_eq!(above("MATERI~2/a.mtr"), Path::new("/GAMES~1/mod"));
        assert_eq!(
            above("materials/a.mtr~"),
            Path::new("/GAMES~1/mod/materials/a.mtr~")
        );
    }
}
