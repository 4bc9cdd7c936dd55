//! Bakes normal maps, as the engine's `renderbump` and `renderbumpFlat` do.
//!
//! Invariant: nothing is loaded here, and the result does not depend on the number of threads.

mod error;
mod flat;
mod high;
mod low;
mod options;
mod stamp;
mod texels;
mod trace;

pub use error::BakeError;
pub use flat::{FLAT_SIZE, bake_flat};
pub use low::LowSurface;
pub use options::{BakeOptions, MapKind, OutputName};
pub use stamp::{is_stamped, stamped_tga};
pub use trace::{Baked, Catch, Misses, bake};

/// Is told of each finished step, with how many steps there are in all. Any thread may call it.
pub type Progress<'a> = &'a (dyn Fn(usize) + Sync);
