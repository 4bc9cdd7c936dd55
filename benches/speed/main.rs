//! idmtr's times in `docs/performance.md`: `cargo bench [-- GROUP...]`.
//!
//! Games are generated from the real mods of `IDMTR_REFERENCE`, or else from the gallery.
//! `IDMTR_GAME` names a game folder to measure in their place. It is only read.

mod bake;
#[path = "../../tests/suite/crowd.rs"]
mod crowd;
#[path = "../../tests/suite/display.rs"]
mod display;
mod frames;
mod games;
mod library;
mod map_window;
mod maps;
mod particles;
mod process;
mod release;
mod repeated;
#[path = "../../tests/suite/ring.rs"]
mod ring;
mod storeys;
mod window;

use std::time::{Duration, Instant};

/// A row takes at least this many samples.
const FEWEST_SAMPLES: usize = 7;
/// It then goes on for this long, or until it has this many.
const SAMPLING_TIME: Duration = Duration::from_millis(500);
const MOST_SAMPLES: usize = 1000;

/// Each group of rows, by its name.
const GROUPS: [(&str, fn()); 16] = [
    ("open", library::open),
    ("evaluate", library::evaluate),
    ("images", library::images),
    ("arb", library::arb),
    ("bake", bake::all),
    ("particles", particles::all),
    ("maps", maps::all),
    ("frames", frames::all),
    ("map-frames", frames::maps),
    ("commands", process::commands),
    ("release", release::all),
    ("compress", release::compress),
    ("editor", process::editor),
    ("start", window::start),
    ("saves", window::saves),
    ("map-window", map_window::all),
];

/// Prints a row: the median and the least of the times that `sample` returns.
fn report(name: &str, mut sample: impl FnMut() -> Duration) {
    let start = Instant::now();
    let mut times = Vec::new();
    while times.len() < FEWEST_SAMPLES
        || (start.elapsed() < SAMPLING_TIME && times.len() < MOST_SAMPLES)
    {
        times.push(sample());
    }
    times.sort();
    let median = times[times.len() / 2];
    println!("{name:<64} {median:>10.2?}   least {:.2?}", times[0]);
}

/// How long `work` takes, not counting the dropping of its result.
fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    let time = start.elapsed();
    drop(result);
    time
}

fn main() {
    let arguments = std::env::args().skip(1);
    let wanted: Vec<_> = arguments.filter(|word| !word.starts_with('-')).collect();
    for (name, run) in GROUPS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            run();
        }
    }
}
