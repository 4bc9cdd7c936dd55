//! Values that are hashed once, and after that are cheap to copy, hash and compare.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use hashbrown::HashTable;

/// A shared value with its hash. Two are equal if their values are, whichever interner made them.
#[derive(Debug)]
pub(crate) struct Interned<T> {
    hash: u64,
    value: Arc<T>,
}

impl<T> Clone for Interned<T> {
    fn clone(&self) -> Self {
        Self {
            hash: self.hash,
            value: Arc::clone(&self.value),
        }
    }
}

impl<T> Deref for Interned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Eq> PartialEq for Interned<T> {
    fn eq(&self, other: &Self) -> bool {
        // An `Arc` of an `Eq` type compares addresses first.
        self.hash == other.hash && self.value == other.value
    }
}

impl<T: Eq> Eq for Interned<T> {}

impl<T> Hash for Interned<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Interner<T>(HashTable<Interned<T>>);

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self(HashTable::new())
    }
}

impl<T: Hash + Eq> Interner<T> {
    pub fn intern(&mut self, value: T) -> Interned<T> {
        let hash = foldhash::fast::FixedState::default().hash_one(&value);
        let entry = self
            .0
            .entry(hash, |known| *known.value == value, |known| known.hash);
        let entry = entry.or_insert_with(|| Interned {
            hash,
            value: Arc::new(value),
        });
        entry.get().clone()
    }
}
