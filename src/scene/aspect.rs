//! Fits a built-in shape to the proportions of its material's image, so that texels are square.

use glam::{Vec2, Vec3};

use crate::library::LoadedMaterial;

use crate::mesh::Shape;

/// An image that is narrower than this is a gradient, and its shape would be too thin to see.
const GREATEST_RATIO: f32 = 16.0;

/// The width over the height of a material's image.
pub(super) fn of_material(loaded: &LoadedMaterial) -> f32 {
    let size = loaded.image_size().map_or(Vec2::ONE, |size| size.as_vec2());
    (size.x / size.y).clamp(1.0 / GREATEST_RATIO, GREATEST_RATIO)
}

/// What a shape's vertices are multiplied by.
pub(super) struct Fit {
    pub position: Vec3,
    pub st: Vec2,
}

impl Fit {
    pub const NONE: Self = Self {
        position: Vec3::ONE,
        st: Vec2::ONE,
    };

    /// A flat square shrinks to hold the image once, and a solid repeats it along its short side.
    pub fn of(shape: Shape, aspect: f32) -> Self {
        let sides = Vec2::new(aspect, 1.0) / aspect.max(1.0);
        match shape {
            // These have proportions of their own.
            Shape::Strip | Shape::Screen => Self::NONE,
            Shape::Quad | Shape::Grid => Self {
                position: Vec3::new(sides.x, 1.0, sides.y),
                ..Self::NONE
            },
            _ => Self {
                st: sides.recip(),
                ..Self::NONE
            },
        }
    }
}
