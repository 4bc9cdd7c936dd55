//! The C interface. `include/idmtr.h` is generated from these files.
//!
//! Every function that can fail returns an [`IdmtrStatus`] and writes its outputs only on success;
//! no panic crosses the boundary. A handle belongs to the caller until it is passed to its `_free`
//! function, and stays valid after its library is reloaded or freed. Text that a function lends
//! lives as long as its handle.
//!
//! Invariant: a released declaration never changes. Only the structs whose names end in `Desc`
//! gain fields, at their end and with no padding after them, so that each version has its own size.
//!
//! # Safety
//!
//! For all functions: each pointer is null, which is reported, or valid for its type and count;
//! text ends in a zero byte; and a handle is one that this interface made and that has not been
//! freed.
#![allow(
    clippy::missing_safety_doc,
    reason = "one contract covers every function; the module's docs state it"
)]

mod boundary;
mod describe;
mod enums;
mod evaluate;
mod flags;
mod host_files;
mod library;
mod material;
mod particle;
mod shader;
mod texture;

use std::ffi::{CString, c_char};

use boundary::{LAST_ERROR, c_text, free};
pub use describe::*;
pub use enums::*;
pub use evaluate::*;
pub use flags::*;
pub use host_files::*;
pub use library::*;
pub use material::*;
pub use particle::*;
pub use shader::*;
pub use texture::*;

/// The first part of this header's version.
pub const IDMTR_VERSION_MAJOR: u32 = 0;
/// The second part.
pub const IDMTR_VERSION_MINOR: u32 = 1;
/// The third part.
pub const IDMTR_VERSION_PATCH: u32 = 0;
/// The version as one number, which is larger for every later one.
pub const IDMTR_VERSION: u32 =
    IDMTR_VERSION_MAJOR * 1_000_000 + IDMTR_VERSION_MINOR * 1_000 + IDMTR_VERSION_PATCH;

/// The `IDMTR_VERSION` of the library, which has to be at least that of the header.
#[unsafe(no_mangle)]
pub extern "C" fn idmtr_version() -> u32 {
    IDMTR_VERSION
}

/// How a call went. After a failure, `idmtr_last_error` says why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum IdmtrStatus {
    /// It succeeded.
    Ok = 0,
    /// A pointer was null, text was not UTF-8, or an index, a size or a name was out of range.
    BadArgument = 1,
    /// A file could not be opened, loaded or compiled.
    Failed = 2,
    /// A fault in idmtr itself.
    Internal = 3,
}

/// Why this thread's last failed call failed. The text lasts until its next failure.
#[unsafe(no_mangle)]
pub extern "C" fn idmtr_last_error() -> *const c_char {
    LAST_ERROR
        .try_with(|last| last.borrow().as_ptr())
        .unwrap_or(c"".as_ptr())
}

/// A list of names or messages.
#[derive(Debug)]
pub struct IdmtrStrings(Vec<CString>);

impl<T: ToString> FromIterator<T> for IdmtrStrings {
    fn from_iter<I: IntoIterator<Item = T>>(texts: I) -> Self {
        Self(texts.into_iter().map(c_text).collect())
    }
}

/// How many strings a list has; 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn idmtr_strings_count(strings: Option<&IdmtrStrings>) -> usize {
    strings.map_or(0, |strings| strings.0.len())
}

/// Lends one string of a list; null past its end.
#[unsafe(no_mangle)]
pub extern "C" fn idmtr_strings_get(strings: Option<&IdmtrStrings>, index: usize) -> *const c_char {
    strings
        .and_then(|strings| strings.0.get(index))
        .map_or(std::ptr::null(), |text| text.as_ptr())
}

/// Frees a list. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_strings_free(strings: *mut IdmtrStrings) {
    // SAFETY: the interface's contract.
    unsafe { free(strings) }
}
