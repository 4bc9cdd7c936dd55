//! The lights of a level.

use glam::{Mat4, Vec3};

use crate::expr::Parms;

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

/// An entity's light.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedLight {
    /// An index into [`Level::entities`](super::Level::entities).
    pub entity: usize,
    /// The canonical name of its material.
    pub material: String,
    /// From its own space to world space.
    pub transform: Mat4,
    /// Its volume.
    pub shape: LightShape,
    /// Its `parm0` to `parm11`; the first three are its colour.
    pub parms: Parms,
    /// Whether it may cast shadows.
    pub shadows: bool,
    /// How much of it the air scatters in each unit of length. With 0 it is not volumetric.
    pub volumetric_dust: f32,
    /// Whether its areas are those that it sees through portals, and not all that its volume
    /// touches.
    pub is_confined: bool,
}
