//! Lets an output be cleaned up before a signal ends the process.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};

/// Ctrl+C, `kill`, and a terminal that is closed.
const SIGNALS: &[i32] = &[
    SIGINT,
    SIGTERM,
    #[cfg(unix)]
    signal_hook::consts::SIGHUP,
];

struct Flags {
    /// While this is set, a signal has its usual effect at once.
    is_idle: Arc<AtomicBool>,
    /// The signal that came, or 0.
    caught: Arc<AtomicUsize>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags {
        is_idle: Arc::new(AtomicBool::new(true)),
        caught: Arc::default(),
    };
    for &signal in SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
        _ = signal_hook::flag::register_conditional_default(signal, Arc::clone(&flags.is_idle));
        _ = signal_hook::flag::register_usize(signal, Arc::clone(&flags.caught), signal as usize);
    }
    flags
});

/// Whether whoever started us has asked that a signal be ignored, as `nohup` does.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let mut action = std::mem::MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action, `sigaction` only writes the current one to a valid place, which
    // is zeroed already.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: i32) -> bool {
    false
}

/// Runs `work` to its end. A signal that comes in the meantime ends the process once all such work
/// has ended.
pub fn held_back<T>(work: impl FnOnce() -> T) -> T {
    static UNDER_WAY: Mutex<usize> = Mutex::new(0);
    let under_way = || UNDER_WAY.lock().unwrap_or_else(PoisonError::into_inner);

    let mut count = under_way();
    *count += 1;
    FLAGS.is_idle.store(false, SeqCst);
    drop(count);
    let result = work();

    let mut count = under_way();
    *count -= 1;
    if *count == 0 {
        FLAGS.is_idle.store(true, SeqCst);
        if let signal @ 1.. = FLAGS.caught.load(SeqCst) {
            _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
    }
    result
}

/// Fails once a signal is being held back, so that long work stops early.
pub fn check() -> io::Result<()> {
    if FLAGS.caught.load(SeqCst) == 0 {
        Ok(())
    } else {
        Err(io::Error::other("interrupted"))
    }
}
