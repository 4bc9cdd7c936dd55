//! The recent changes to a world's surfaces, which each light catches up with when it is next seen.

use std::collections::VecDeque;

use super::SurfaceId;

/// How many surfaces had been added, moved or removed at some moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Revision(u64);

/// The surfaces that were last added, moved or removed, the oldest first.
#[derive(Debug, Default)]
pub(super) struct Moves {
    recent: VecDeque<SurfaceId>,
    now: Revision,
}

impl Moves {
    /// No more moves are kept than there are surfaces, since looking at every surface is then
    /// as quick as reading the moves.
    pub fn record(&mut self, surface: SurfaceId, surface_count: usize) {
        self.now.0 += 1;
        self.recent.push_back(surface);
        while self.recent.len() > surface_count {
            self.recent.pop_front();
        }
    }

    pub fn now(&self) -> Revision {
        self.now
    }

    /// The surfaces that have changed since a revision, unless that is too long ago.
    pub fn since(&self, revision: Revision) -> Option<impl Iterator<Item = SurfaceId>> {
        let count = usize::try_from(self.now.0 - revision.0).ok()?;
        let first = self.recent.len().checked_sub(count)?;
        Some(self.recent.range(first..).copied())
    }
}
