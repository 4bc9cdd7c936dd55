//! The shaders that every lighting model shares. Each is compiled when it is first used.

use std::sync::{Arc, LazyLock};

use crate::shader::Program;

pub(super) type OwnProgram = LazyLock<Arc<Program>>;

/// A program made of WGSL files beside the calling one, which are joined in order. The last gives
/// its name.
macro_rules! own_program {
    ($($shared:literal,)* ; $file:literal) => {
        std::sync::LazyLock::new(|| {
            let text = concat!($(include_str!($shared),)* include_str!($file));
            let program = $crate::shader::Program::from_wgsl($file, text);
            std::sync::Arc::new(program.expect("the text is a constant, which a test compiles"))
        })
    };
}

pub(super) use own_program;

pub(super) static COPY: OwnProgram = own_program!("full_screen.wgsl",; "copy.wgsl");
pub(super) static COPY_DEPTH: OwnProgram =
    own_program!("full_screen.wgsl", "window_depth.wgsl",; "copy_depth.wgsl");
pub(super) static COPY_DEPTH_BITS: OwnProgram =
    own_program!("full_screen.wgsl", "window_depth.wgsl",; "copy_depth_bits.wgsl");
pub(super) static DIRECTIONS: OwnProgram = own_program!("vertex.wgsl",; "directions.wgsl");
pub(super) static EXPORT: OwnProgram =
    own_program!("full_screen.wgsl", "srgb.wgsl",; "export.wgsl");
pub(super) static FLAT_COLOR: OwnProgram = own_program!(; "flat_color.wgsl");
pub(super) static GAMMA: OwnProgram = own_program!("full_screen.wgsl",; "gamma.wgsl");
pub(super) static IMPORT: OwnProgram =
    own_program!("full_screen.wgsl", "srgb.wgsl",; "import.wgsl");
pub(super) static MATTE: OwnProgram = own_program!("full_screen.wgsl", "srgb.wgsl",; "matte.wgsl");
pub(super) static NOTHING: OwnProgram = own_program!("full_screen.wgsl",; "nothing.wgsl");
pub(super) static SOFT_PARTICLE: OwnProgram = own_program!(; "soft_particle.wgsl");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_program_compiles() {
        for program in [
            &COPY,
            &COPY_DEPTH,
            &COPY_DEPTH_BITS,
            &DIRECTIONS,
            &EXPORT,
            &FLAT_COLOR,
            &GAMMA,
            &IMPORT,
            &MATTE,
            &NOTHING,
            &SOFT_PARTICLE,
        ] {
            assert!(program.name().ends_with(".wgsl"));
        }
    }
}
