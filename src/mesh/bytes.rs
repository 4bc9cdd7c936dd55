//! Reads the fields of a binary model file, one after another.

use bytemuck::{AnyBitPattern, pod_read_unaligned};

use super::ModelError;
use super::error::Result;

/// What is left of a file or of a part of it.
#[derive(Clone, Copy)]
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).ok_or(ModelError::Truncated)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (&array, rest) = self.0.split_first_chunk().ok_or(ModelError::Truncated)?;
        self.0 = rest;
        Ok(array)
    }

    /// So many records of a file that is little-endian, as idmtr's targets are.
    pub fn records<T: AnyBitPattern>(&mut self, count: usize) -> Result<Vec<T>> {
        let data = self.take(count.saturating_mul(size_of::<T>()))?;
        let records = data.chunks_exact(size_of::<T>());
        Ok(records.map(pod_read_unaligned).collect())
    }
}

/// The text before the first zero byte.
pub(super) fn c_string(bytes: &[u8]) -> String {
    let length = memchr::memchr(0, bytes).unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..length]).into_owned()
}
