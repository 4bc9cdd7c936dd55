//! Levels: `.map` and `.proc` files, and what their entities show.

mod light;

pub use light::LightShape;
