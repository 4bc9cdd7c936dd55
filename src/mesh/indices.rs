//! Lists of indices that draw part of a mesh, or something else made of its vertices.

use std::hash::{BuildHasher, Hash, Hasher};

/// Indices of a mesh's vertices: three for each triangle, or two for each line.
///
/// Lists are equal if their indices are, and are quick to hash and to tell apart.
#[derive(Debug)]
pub(crate) struct IndexList {
    indices: Box<[u32]>,
    hash: u64,
}

impl IndexList {
    pub fn new(indices: Vec<u32>) -> Self {
        Self {
            hash: foldhash::fast::FixedState::default().hash_one(&indices),
            indices: indices.into(),
        }
    }

    pub fn indices(&self) -> &[u32] {
        &self.indices
    }
}

impl PartialEq for IndexList {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.hash == other.hash && self.indices == other.indices)
    }
}

impl Eq for IndexList {}

impl Hash for IndexList {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}
