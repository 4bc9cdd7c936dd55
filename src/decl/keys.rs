//! The keys and values of an entity or of its class.

use std::collections::BTreeMap;
use std::ops::Bound;

use crate::diagnostic::Span;
use crate::names;

/// Where a key and its value are written, within their quotes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WrittenKey {
    pub key: Span,
    pub value: Span,
}

/// Keys, which ignore case, and their values. Of two equal keys the later wins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Keys {
    values: BTreeMap<String, String>,
    byte_count: usize,
}

impl Keys {
    /// Sets a key from a file's bytes.
    pub fn read(&mut self, key: &[u8], value: &[u8]) {
        self.set(&names::from_bytes(key), names::from_bytes(value));
    }

    pub fn set(&mut self, key: &str, value: impl Into<String>) {
        let value = value.into();
        self.byte_count += key.len() + value.len();
        self.values.insert(key.to_ascii_lowercase(), value);
    }

    /// The length of all the keys and values that were set.
    pub fn byte_count(&self) -> usize {
        self.byte_count
    }

    /// The value of a key that is given in lower case.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(String::as_str)
    }

    /// The keys that start with a prefix in lower case, sorted, each with its value.
    pub fn starting<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.values
            .range::<str, _>((Bound::Included(prefix), Bound::Unbounded))
            .take_while(move |(key, _)| key.starts_with(prefix))
            .map(|(key, value)| (key.as_str(), value.as_str()))
    }
}
