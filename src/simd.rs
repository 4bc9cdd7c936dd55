//! Chooses the vector instructions to run with, once, from what the processor has.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The best level, or the target's baseline if `IDMTR_SIMD=off`. Results are the same at every
/// level.
pub(crate) fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        if std::env::var_os("IDMTR_SIMD").is_some_and(|value| value == "off") {
            Level::baseline()
        } else {
            Level::new()
        }
    });
    *LEVEL
}

/// Runs `work` compiled for the chosen level. Mark the closure and what it calls
/// `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    fearless_simd::dispatch!(level(), _simd => work())
}

/// Rounds towards zero like `as i32`, but in a form that vectorises. Not-a-number gives `i32::MIN`.
#[inline(always)]
pub(crate) fn truncate(value: f32) -> i32 {
    const SMALLEST: f32 = i32::MIN as f32;
    /// The last `f32` below 2^31.
    const LARGEST: f32 = 2_147_483_520.0;
    let value = if value > SMALLEST { value } else { SMALLEST };
    let value = if value < LARGEST { value } else { LARGEST };
    // SAFETY: the two comparisons leave a finite value within the range of `i32`; NaN fails the
    // first.
    unsafe { value.to_int_unchecked() }
}
