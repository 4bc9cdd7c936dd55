//! Every figure of `docs/performance.md`: `cargo bench [-- GROUP...]`.
//!
//! `IDMTR_GAME` names a game folder to measure in place of the generated ones. It is only read.

#[path = "../../tests/suite/crowd.rs"]
mod crowd;
#[path = "../../tests/suite/display.rs"]
mod display;
mod frames;
mod games;
mod library;
mod process;

use std::time::{Duration, Instant};

/// Prints the median and the least of the times that `sample` returns, over about half a second.
fn report(name: &str, mut sample: impl FnMut() -> Duration) {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 7 || (start.elapsed() < Duration::from_millis(500) && times.len() < 1000) {
        times.push(sample());
    }
    times.sort();
    println!(
        "{name:<64} {:>10.2?}   least {:.2?}",
        times[times.len() / 2],
        times[0]
    );
}

/// How long `work` takes, not counting the dropping of its result.
fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed(), result).0
}

fn main() {
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let groups: [(&str, fn()); 9] = [
        ("open", library::open),
        ("evaluate", library::evaluate),
        ("images", library::images),
        ("arb", library::arb),
        ("frames", frames::all),
        ("commands", process::commands),
        ("editor", process::editor),
        ("start", process::start),
        ("saves", process::saves),
    ];
    groups
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
        .for_each(|(_, run)| run());
}
