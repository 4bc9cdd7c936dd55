//! Carries pointers, text and failures across the boundary.
//!
//! Invariant: a null pointer is a failure and is never followed, and no panic leaves [`guarded`].

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::IdmtrStatus;

pub(super) struct Failure {
    status: IdmtrStatus,
    message: String,
}

pub(super) type Outcome<T = ()> = Result<T, Failure>;

thread_local!(pub(super) static LAST_ERROR: RefCell<CString> = RefCell::default());

pub(super) fn c_text(text: impl ToString) -> CString {
    CString::new(text.to_string().replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub(super) fn failed(error: impl ToString) -> Failure {
    Failure {
        status: IdmtrStatus::Failed,
        message: error.to_string(),
    }
}

pub(super) fn bad_argument(message: &str) -> Failure {
    Failure {
        status: IdmtrStatus::BadArgument,
        message: message.to_owned(),
    }
}

fn null_pointer() -> Failure {
    bad_argument("a pointer is null")
}

/// Runs the body of a function, and turns its failure or panic into a status.
pub(super) fn guarded(body: impl FnOnce() -> Outcome) -> IdmtrStatus {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return IdmtrStatus::Ok,
        Ok(Err(failure)) => failure,
        Err(_) => Failure {
            status: IdmtrStatus::Internal,
            message: "idmtr met an internal error".to_owned(),
        },
    };
    // A thread that is ending has nowhere to keep the message.
    _ = LAST_ERROR.try_with(|last| last.replace(c_text(failure.message)));
    failure.status
}

pub(super) fn given<T>(pointer: Option<T>) -> Outcome<T> {
    pointer.ok_or_else(null_pointer)
}

/// # Safety
///
/// `text` is null, or ends in a zero byte and outlives the result.
pub(super) unsafe fn optional_text<'a>(text: *const c_char) -> Outcome<Option<&'a str>> {
    if text.is_null() {
        return Ok(None);
    }
    // SAFETY: it is not null, and the caller vouches for the rest.
    let text = unsafe { CStr::from_ptr(text) };
    let text = text
        .to_str()
        .map_err(|_| bad_argument("text is not UTF-8"))?;
    Ok(Some(text))
}

/// # Safety
///
/// As for [`optional_text`].
pub(super) unsafe fn text<'a>(text: *const c_char) -> Outcome<&'a str> {
    // SAFETY: the caller's promise is passed on.
    given(unsafe { optional_text(text) }?)
}

/// # Safety
///
/// `items` is null, or points to `count` items that outlive the result.
pub(super) unsafe fn slice<'a, T>(items: *const T, count: usize) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if items.is_null() {
        return Err(null_pointer());
    }
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// Room for `count` outputs.
///
/// # Safety
///
/// `out` is null, or valid for that many writes for as long as the result lives, and nothing else
/// refers to it.
pub(super) unsafe fn outputs<'a, T>(
    out: *mut T,
    count: usize,
) -> Outcome<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    if out.is_null() {
        return Err(null_pointer());
    }
    // SAFETY: it is not null, its items need not be initialised, and the caller vouches for the
    // rest.
    Ok(unsafe { std::slice::from_raw_parts_mut(out.cast(), count) })
}

/// Writes an output. `value` runs only if there is a place for its result.
///
/// # Safety
///
/// `out` is null or valid for a write. What it points to need not be initialised.
pub(super) unsafe fn put<T>(out: *mut T, value: impl FnOnce() -> T) -> Outcome {
    if out.is_null() {
        return Err(null_pointer());
    }
    // SAFETY: it is not null, and the caller vouches for the rest.
    unsafe { out.write(value()) };
    Ok(())
}

/// Writes as much of a struct that grows as the caller's header has.
///
/// # Safety
///
/// `out` is null, or valid for a write of `size` bytes.
pub(super) unsafe fn put_start<T: Copy>(out: *mut T, size: usize, value: &T) -> Outcome {
    if out.is_null() {
        return Err(null_pointer());
    }
    if size == 0 || size > size_of::<T>() {
        return Err(bad_argument(
            "`size` is not that of the struct in this library's header or an earlier one",
        ));
    }
    let source = std::ptr::from_ref(value).cast::<u8>();
    // SAFETY: `value` has at least `size` bytes, and the caller has room for them elsewhere.
    unsafe { source.copy_to_nonoverlapping(out.cast(), size) };
    Ok(())
}

/// Hands a new handle to the caller.
///
/// # Safety
///
/// As for [`put`].
pub(super) unsafe fn hand_over<T>(out: *mut *mut T, value: T) -> Outcome {
    // SAFETY: the caller's promise is passed on.
    unsafe { put(out, || Box::into_raw(Box::new(value))) }
}

/// # Safety
///
/// `handle` is null, or came from [`hand_over`] and is not used again.
pub(super) unsafe fn free<T>(handle: *mut T) {
    if handle.is_null() {
        return;
    }
    guarded(|| {
        // SAFETY: it is not null, so it is a box that the caller gives up.
        drop(unsafe { Box::from_raw(handle) });
        Ok(())
    });
}
