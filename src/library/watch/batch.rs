//! Gathers changed paths until a save is complete, so that no half-written file is loaded.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Root;
use super::paths::{is_locked, may_concern_game};

/// How long it must be quiet after a save that looks complete. Only Linux reports that a file was
/// closed.
const SETTLED: Duration = if cfg!(target_os = "linux") {
    Duration::from_micros(300)
} else {
    Duration::from_millis(10)
};
/// How long it must be quiet while an editor is midway through a save.
const MIDWAY: Duration = Duration::from_millis(60);
/// The longest that a steady stream of changes can hold a reload back.
const LONGEST: Duration = Duration::from_millis(250);
/// With more paths than this, it is a checkout and not a save.
const MOST_SAVED: usize = 16;

/// When the changes that have not been handed out came.
#[derive(Clone, Copy)]
struct Pending {
    first: Instant,
    last: Instant,
}

#[derive(Default)]
pub(super) struct Batch {
    changed: BTreeSet<PathBuf>,
    /// Files that have been written to and not yet closed.
    open: BTreeSet<PathBuf>,
    /// Changed files that another program has locked. Windows reports nothing when it lets go.
    locked: BTreeSet<PathBuf>,
    pending: Option<Pending>,
}

impl Batch {
    pub fn add(&mut self, path: PathBuf, roots: &[Root]) {
        let now = Instant::now();
        let pending = self.pending.get_or_insert(Pending {
            first: now,
            last: now,
        });
        // A log that is written all the time must not hold a save back.
        if may_concern_game(roots, &path) {
            pending.last = now;
        }
        self.changed.insert(path);
    }

    pub fn note_open(&mut self, path: &Path) {
        self.open.insert(path.to_owned());
    }

    pub fn note_closed(&mut self, path: &Path) {
        self.open.remove(path);
    }

    /// The changed paths that are not locked, or none if it is too early.
    pub fn take_if_due(&mut self, roots: &[Root]) -> Vec<PathBuf> {
        let released = self.locked.extract_if(.., |path| !is_locked(path));
        for path in released.collect::<Vec<_>>() {
            self.add(path, roots);
        }
        if self.due(roots).is_none_or(|due| due > Instant::now()) {
            return Vec::new();
        }
        self.pending = None;
        self.open.clear();
        let locked = self.changed.extract_if(.., |path| is_locked(path));
        self.locked.extend(locked);
        std::mem::take(&mut self.changed).into_iter().collect()
    }

    /// How long it can be left alone, if no event comes.
    pub fn patience(&self, roots: &[Root]) -> Duration {
        let until_due = match self.due(roots) {
            Some(due) => due.saturating_duration_since(Instant::now()),
            None => Duration::MAX,
        };
        if self.locked.is_empty() {
            until_due
        } else {
            until_due.min(MIDWAY)
        }
    }

    /// When the pending changes may be taken.
    fn due(&self, roots: &[Root]) -> Option<Instant> {
        let Pending { first, last } = self.pending?;
        let quiet = if self.is_midway(roots) {
            MIDWAY
        } else {
            SETTLED
        };
        Some((last + quiet).min(first + LONGEST))
    }

    /// Whether more is likely to follow: a file is still open, empty or gone, or a folder is new.
    fn is_midway(&self, roots: &[Root]) -> bool {
        let concerns_game = |path: &&PathBuf| may_concern_game(roots, path);
        if self.open.iter().any(|path| concerns_game(&path)) {
            return true;
        }
        let saved = self.changed.iter().filter(concerns_game);
        let saved: Vec<_> = saved.take(MOST_SAVED + 1).collect();
        if saved.len() > MOST_SAVED {
            return true;
        }
        // A save by rename leaves its temporary file's name behind, so what is gone counts only if
        // all is. A backup, whose name ends in `~`, is written before the file itself.
        let mut has_finished_file = false;
        for path in saved {
            let Ok(metadata) = path.metadata() else {
                continue;
            };
            if metadata.is_dir() || metadata.len() == 0 {
                return true;
            }
            has_finished_file |= !path.to_string_lossy().ends_with('~');
        }
        !has_finished_file
    }
}
