//! A host's own file system, behind the [`Files`] trait.

use std::ffi::{c_char, c_void};

use super::IdmtrStatus;
use super::boundary::{c_text, given, guarded, slice, text};
use crate::files::{self, Entry, File, Files};

/// Collects what a host's callback finds. It is valid only during that call.
#[derive(Default)]
pub struct IdmtrSink {
    bytes: Option<Vec<u8>>,
    entries: Vec<Entry>,
}

/// A host's own file system. The callbacks are called from several threads at once, for as long as
/// the library lives. Paths are relative, use `/`, and should match without regard to case.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IdmtrFiles {
    /// Passed to both callbacks.
    pub user: *mut c_void,
    /// Calls `idmtr_sink_file` if the file exists.
    pub read:
        Option<unsafe extern "C" fn(user: *mut c_void, path: *const c_char, sink: *mut IdmtrSink)>,
    /// Calls `idmtr_sink_entry` for each name directly in the folder.
    pub list: Option<
        unsafe extern "C" fn(user: *mut c_void, folder: *const c_char, sink: *mut IdmtrSink),
    >,
}

pub(super) struct HostFiles(pub IdmtrFiles);

// SAFETY: the host promises that its callbacks can be called from any thread.
unsafe impl Send for HostFiles {}
// SAFETY: and from several at once.
unsafe impl Sync for HostFiles {}

impl HostFiles {
    /// A path that the engine refuses, such as one with `..`, never reaches the host.
    fn ask(
        &self,
        callback: Option<unsafe extern "C" fn(*mut c_void, *const c_char, *mut IdmtrSink)>,
        path: &str,
    ) -> IdmtrSink {
        let mut sink = IdmtrSink::default();
        if let Some(callback) = callback
            && let Some(path) = files::clean(path)
            && !path.starts_with('/')
            && !path.contains(':')
        {
            let path = c_text(path);
            // SAFETY: the host gave this callback for these arguments, and both outlive the call.
            unsafe { callback(self.0.user, path.as_ptr(), &raw mut sink) };
        }
        sink
    }
}

impl Files for HostFiles {
    fn read(&self, path: &str) -> std::io::Result<Option<File>> {
        let found = self.ask(self.0.read, path);
        Ok(found.bytes.map(|bytes| File::new(path, bytes)))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        self.ask(self.0.list, folder).entries
    }
}

/// Gives a file's bytes to idmtr, which copies them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_sink_file(
    sink: Option<&mut IdmtrSink>,
    bytes: *const u8,
    length: usize,
) -> IdmtrStatus {
    guarded(|| {
        // SAFETY: the interface's contract.
        let bytes = unsafe { slice(bytes, length) }?;
        given(sink)?.bytes = Some(bytes.to_vec());
        Ok(())
    })
}

/// Gives one name in a folder to idmtr, which copies it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_sink_entry(
    sink: Option<&mut IdmtrSink>,
    name: *const c_char,
    is_folder: bool,
) -> IdmtrStatus {
    guarded(|| {
        // SAFETY: the interface's contract.
        let name = unsafe { text(name) }?.to_owned();
        given(sink)?.entries.push(Entry { name, is_folder });
        Ok(())
    })
}
