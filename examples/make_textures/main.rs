//! Generates every image in `textures/`. Run it from the repository's root:
//! `cargo run --example make_textures`.
//!
//! Each image is a function of a point in the unit square, with y down. Its numbers were chosen by
//! eye.

mod effects;
mod files;
mod noise;
mod panel;
mod particles;
mod sky;
mod surfaces;

fn main() -> files::Saved {
    panel::save()?;
    surfaces::save_bricks()?;
    surfaces::save_lava()?;
    surfaces::save_grate()?;
    surfaces::save_console()?;
    surfaces::save_studio()?;
    effects::save_overlays()?;
    effects::save_lights()?;
    particles::save()?;
    sky::save()
}
