//! What the surfaces of one of a map's models have in common.

use glam::{Mat3, Mat4};

use crate::library::LoadedLight;
use crate::mesh::Aabb;

/// A model of a map, as far as it decides how its surfaces are seen and lit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entity {
    /// The area whose walls it is, if it is part of the world.
    pub area: Option<usize>,
    /// The box around all its surfaces, in its own space.
    pub bounds: Aabb,
    pub casts_shadows: bool,
    /// Whether triangles that face away from a light are lit too.
    pub lights_back_faces: bool,
    /// The light whose first stage gives it its `parm0` to `parm2`.
    pub colored_by: Option<LoadedLight>,
}

/// How the engine carries the eye and a light's source into an entity's space. It takes the axes
/// for perpendicular unit vectors, which those of a scaled model are not (`R_GlobalPointToLocal`).
pub(super) fn by_transpose(to_world: &Mat4) -> Mat4 {
    let origin = to_world.w_axis.truncate();
    Mat4::from_mat3(Mat3::from_mat4(*to_world).transpose()) * Mat4::from_translation(-origin)
}
