//! What has been sent to the device, by the shared value that it was made from.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use foldhash::HashMap;

struct Upload<S, T> {
    /// Keeps the source's address from being used again.
    source: Weak<S>,
    uploaded: T,
}

/// Uploads by the address of their source.
pub(super) struct Uploads<S, T>(HashMap<usize, Upload<S, T>>);

impl<S, T> Default for Uploads<S, T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<S, T> Uploads<S, T> {
    /// The upload of a source, which is made first if there is none. That may fail.
    pub fn get_or_upload(
        &mut self,
        source: &Arc<S>,
        upload: impl FnOnce() -> Option<T>,
    ) -> Option<&mut T> {
        let kept = match self.0.entry(Arc::as_ptr(source).addr()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Upload {
                source: Arc::downgrade(source),
                uploaded: upload()?,
            }),
        };
        Some(&mut kept.uploaded)
    }

    /// Takes out the uploads whose sources nobody holds any more, and that `may_go` allows.
    pub fn take_orphans(&mut self, may_go: impl Fn(&T) -> bool) -> impl Iterator<Item = T> {
        let is_orphan = move |_: &usize, kept: &mut Upload<S, T>| {
            kept.source.strong_count() == 0 && may_go(&kept.uploaded)
        };
        self.0.extract_if(is_orphan).map(|(_, kept)| kept.uploaded)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
