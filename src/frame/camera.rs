//! A point of view.

use glam::{Mat4, Vec3, Vec4};

use crate::image::Size;

/// The engine's near plane (`r_znear`).
const NEAR_PLANE: f32 = 3.0;
/// The engine has no far plane. `R_SetupProjection` stops just short of 1, so that the points at
/// infinity in shadow volumes are not clipped.
const DEPTH_AT_INFINITY: f32 = 0.999;

/// A point of view. Space is the engine's: right-handed, with Z up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From world space to eye space, which has x right and y up, and looks down -z.
    pub view: Mat4,
    lens: Lens,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lens {
    Engine { vertical_fov_degrees: f32 },
    Host { to_opengl_clip: Mat4 },
}

impl Camera {
    /// The engine's camera, with a vertical field of view in degrees. It sees from 3 units to
    /// infinity.
    pub fn looking_at(position: Vec3, target: Vec3, up: Vec3, fov: f32) -> Self {
        Self {
            view: glam::camera::rh::view::look_at_mat4(position, target, up),
            lens: Lens::Engine {
                vertical_fov_degrees: fov,
            },
        }
    }

    /// A host's own camera. `projection` leads to wgpu's clip space, with depth from 0 to 1, or
    /// from 1 to 0 if `reversed_depth`.
    pub fn from_matrices(view: Mat4, projection: Mat4, reversed_depth: bool) -> Self {
        let sign = if reversed_depth { -1.0 } else { 1.0 };
        let to_opengl = Mat4::from_cols(
            Vec4::X,
            Vec4::Y,
            Vec4::Z * 2.0 * sign,
            Vec4::new(0.0, 0.0, -sign, 1.0),
        );
        Self {
            view,
            lens: Lens::Host {
                to_opengl_clip: to_opengl * projection,
            },
        }
    }

    /// From eye space to OpenGL's clip space, for a picture of this size.
    pub fn projection(&self, size: impl Into<Size>) -> Mat4 {
        let size = size.into().as_vec2();
        match self.lens {
            Lens::Host { to_opengl_clip } => to_opengl_clip,
            Lens::Engine {
                vertical_fov_degrees,
            } => {
                let scale = 1.0 / (vertical_fov_degrees.to_radians() / 2.0).tan();
                Mat4::from_cols(
                    Vec4::X * scale * size.y / size.x,
                    Vec4::Y * scale,
                    Vec4::new(0.0, 0.0, -DEPTH_AT_INFINITY, -1.0),
                    Vec4::Z * -2.0 * NEAR_PLANE,
                )
            }
        }
    }
}
