//! The console that Windows makes for a program that is started from Explorer.
//!
//! It would stand beside the window, and vanish with the last error in it. So it is released, and
//! whatever ends the program is shown in a message box. A shell's console, or a pipe, is kept.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use anyhow::anyhow;

/// Releases the console if nobody else could read it. Returns whether it did.
#[cfg(windows)]
pub fn release_if_alone() -> bool {
    use std::io::IsTerminal;
    use windows_sys::Win32::System::Console::{
        FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
        SetStdHandle,
    };

    let streams = [
        (STD_INPUT_HANDLE, std::io::stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, std::io::stdout().is_terminal()),
        (STD_ERROR_HANDLE, std::io::stderr().is_terminal()),
    ];
    if streams.iter().any(|(_, is_console)| !is_console) {
        return false;
    }
    let mut first_user = 0;
    // SAFETY: the list has room for the one process that it is said to have room for.
    let users = unsafe { GetConsoleProcessList(&raw mut first_user, 1) };
    // SAFETY: no other thread runs yet, so none is using the console's handles.
    if users != 1 || unsafe { FreeConsole() } == 0 {
        return false;
    }
    // The handles are closed now, and a file that is opened later could get one's number.
    for (stream, _) in streams {
        // SAFETY: a null handle stands for no stream, and `std` drops what is written to one.
        unsafe { SetStdHandle(stream, std::ptr::null_mut()) };
    }
    true
}

/// Other systems make no console for a program.
#[cfg(not(windows))]
pub fn release_if_alone() -> bool {
    false
}

/// Runs `work`, and makes an error of a panic that ends it. One that `work` survives is none.
pub fn with_panic_as_error<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    let last_panic = || LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);

    // Only a hook is told where a panic happened.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        *last_panic() = panic.to_string();
        usual_hook(panic);
    }));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(anyhow!(
            "idmtr {} has met a bug of its own, and has to close. Please report it with this \
             text, which Ctrl+C copies.\n\n{}",
            env!("CARGO_PKG_VERSION"),
            last_panic()
        ))
    })
}

/// Shows an error in a message box, and waits until that is closed.
pub fn show_error(error: &anyhow::Error) {
    let dialog = rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("idmtr")
        .set_description(crate::terminal::safe(&format!("{error:#}")));
    // A thread whose event loop has quit can have its message box closed at once.
    _ = std::thread::spawn(move || dialog.show()).join();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_panic_that_ends_the_work_is_an_error() {
        let survived = with_panic_as_error(|| Ok(catch_unwind(|| panic!("lost")).is_err()));
        assert!(survived.unwrap());

        let ended = with_panic_as_error::<()>(|| panic!("the reason"));
        let text = ended.unwrap_err().to_string();
        assert!(text.contains("the reason"), "{text}");
        assert!(text.contains("console.rs"), "{text}");
    }
}
