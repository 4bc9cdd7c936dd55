//! The C interface. `include/idmtr.h` is generated from these files.
//!
//! Every function that can fail returns an [`IdmtrStatus`] and writes its outputs only on success; no panic
//! crosses the boundary. A handle belongs to the caller until it is passed to its `_free` function, and stays
//! valid after its library is reloaded or freed. Text that a function lends lives as long as its handle.
//!
//! # Safety
//!
//! For all functions: each pointer is null, which is reported, or valid for its type and count; text ends in a
//! zero byte; and a handle is one that this interface made and that has not been freed.
#![allow(
    clippy::missing_safety_doc,
    reason = "one contract covers every function; the module's docs state it"
)]

mod assets;
mod library;
mod material;

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};

pub use assets::*;
pub use library::*;
pub use material::*;

/// How a call went. After a failure, `idmtr_last_error` says why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum IdmtrStatus {
    /// It succeeded.
    Ok = 0,
    /// A pointer was null, text was not UTF-8, or an index or a name was out of range.
    BadArgument = 1,
    /// A file could not be opened, loaded or compiled.
    Failed = 2,
    /// A fault in idmtr itself.
    Internal = 3,
}

type Failure = (IdmtrStatus, String);

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

fn c_text(text: impl ToString) -> CString {
    CString::new(text.to_string().replace('\0', "\u{fffd}")).unwrap_or_default()
}

fn failed(error: impl ToString) -> Failure {
    (IdmtrStatus::Failed, error.to_string())
}

fn bad(what: &str) -> Failure {
    (IdmtrStatus::BadArgument, what.to_owned())
}

/// Runs the body of a function, and turns its failure or panic into a status.
fn guarded(body: impl FnOnce() -> Result<(), Failure>) -> IdmtrStatus {
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(body));
    let Err((status, message)) = result.unwrap_or_else(|_| {
        Err((
            IdmtrStatus::Internal,
            "idmtr met an internal error".to_owned(),
        ))
    }) else {
        return IdmtrStatus::Ok;
    };
    _ = LAST_ERROR.try_with(|last| last.replace(c_text(message)));
    status
}

fn given<T>(pointer: Option<T>) -> Result<T, Failure> {
    pointer.ok_or_else(|| bad("a pointer is null"))
}

/// # Safety
///
/// `text` is null, or ends in a zero byte and outlives the result.
unsafe fn optional_text<'a>(text: *const c_char) -> Result<Option<&'a str>, Failure> {
    if text.is_null() {
        return Ok(None);
    }
    // SAFETY: it is not null, and the caller vouches for the rest.
    let text = unsafe { CStr::from_ptr(text) };
    let text = text.to_str().map_err(|_| bad("text is not UTF-8"))?;
    Ok(Some(text))
}

/// # Safety
///
/// `items` is null, or points to `count` items that outlive the result.
unsafe fn slice<'a, T>(items: *const T, count: usize) -> Result<&'a [T], Failure> {
    if count == 0 {
        Ok(&[])
    } else {
        // SAFETY: it is not null, and the caller vouches for the rest.
        given((!items.is_null()).then(|| unsafe { std::slice::from_raw_parts(items, count) }))
    }
}

/// # Safety
///
/// `out` is null or valid for a write. What it points to need not be initialised.
unsafe fn put<T>(out: *mut T, value: impl FnOnce() -> T) -> Result<(), Failure> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    given((!out.is_null()).then(|| unsafe { out.write(value()) }))
}

/// Hands a new handle to the caller.
///
/// # Safety
///
/// As for [`put`].
unsafe fn hand_over<T>(out: *mut *mut T, value: T) -> Result<(), Failure> {
    // SAFETY: the caller's promise is passed on.
    unsafe { put(out, || Box::into_raw(Box::new(value))) }
}

/// # Safety
///
/// `handle` is null, or came from [`hand_over`] and is not used again.
unsafe fn free<T>(handle: *mut T) {
    guarded(|| {
        // SAFETY: it is not null, so it is a box that the caller gives up.
        drop((!handle.is_null()).then(|| unsafe { Box::from_raw(handle) }));
        Ok(())
    });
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
