//! The lights of a level.

use glam::Vec3;

/// The volume that a light fills, in its own space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightShape {
    /// A box about the origin.
    Point {
        /// Half its sizes.
        radius: Vec3,
        /// Where the light comes from; for a parallel light, a direction in the world towards it.
        center: Vec3,
        /// Whether its rays are parallel.
        parallel: bool,
    },
    /// A pyramid with its tip at the origin.
    Projected {
        /// The middle of the image.
        target: Vec3,
        /// From `target` to the image's right edge.
        right: Vec3,
        /// From `target` to the image's top edge.
        up: Vec3,
        /// Where the falloff image begins.
        start: Vec3,
        /// Where the falloff image ends.
        end: Vec3,
    },
}
