//! A camera as it is set up for one view, and where an object is from it.

use glam::{Mat4, Vec3, Vec4};

use super::Camera;
use crate::image::Size;
use crate::world::{Frustum, ScreenRect, Viewpoint, WorldSurface};

/// A camera, set up for one view.
#[derive(Clone, Copy)]
pub(super) struct Eye {
    /// From world space to eye space.
    pub view: Mat4,
    pub projection: Mat4,
    pub position: Vec3,
    /// The point whose area the view starts in.
    pub start: Vec3,
    /// Whether it is, or is within, the view that a portal sky shows.
    pub is_in_sky: bool,
    pub size: Size,
    /// The part of the picture that is needed.
    pub rect: ScreenRect,
    /// In a mirror: the plane behind which perforated surfaces are cut away.
    pub clip_plane: Option<Vec4>,
}

impl Eye {
    pub fn new(camera: &Camera, size: Size) -> Self {
        let position = camera.view.inverse().w_axis.truncate();
        Self {
            view: camera.view,
            projection: camera.projection(size),
            position,
            start: position,
            is_in_sky: false,
            size,
            rect: ScreenRect::whole(size),
            clip_plane: None,
        }
    }

    /// The same view, stretched over a picture of another size.
    pub fn resized(self, size: Size) -> Self {
        Self {
            size,
            rect: ScreenRect::whole(size),
            ..self
        }
    }

    pub fn frustum(&self) -> Frustum {
        Frustum::new(self.projection * self.view, self.size, self.rect)
    }

    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint {
            eye: self.position,
            start: self.start,
        }
    }

    pub fn current_render_size(&self) -> Size {
        self.size.map(u32::next_power_of_two)
    }

    pub fn place(&self, surface: &WorldSurface) -> Placement {
        self.place_at(surface.to_world, &surface.to_shading)
    }

    /// The placement of what is given in world space.
    pub fn place_world(&self) -> Placement {
        self.place_at(Mat4::IDENTITY, &Mat4::IDENTITY)
    }

    fn place_at(&self, to_world: Mat4, to_object: &Mat4) -> Placement {
        let to_eye = self.view * to_world;
        Placement {
            to_world,
            to_eye,
            projection: self.projection,
            to_clip: self.projection * to_eye,
            eye: to_object.transform_point3(self.position),
            is_mirrored: to_eye.determinant() < 0.0,
        }
    }
}

/// Where an object is, as seen by one eye. Clip space is OpenGL's.
pub(super) struct Placement {
    pub to_world: Mat4,
    pub to_eye: Mat4,
    pub projection: Mat4,
    pub to_clip: Mat4,
    /// The eye in object space.
    pub eye: Vec3,
    pub is_mirrored: bool,
}

impl Placement {
    /// Changes its depth alone, as `RB_EnterModelDepthHack` does. The amount is scaled by how far
    /// the object's origin is from the far end of the depth range.
    pub fn bring_forward(&mut self, amount: f32) {
        let origin = self.to_clip.w_axis;
        let shift = amount * (1.0 - origin.z / origin.w);
        if shift.is_finite() {
            self.projection.w_axis.z -= shift;
            self.to_clip = self.projection * self.to_eye;
        }
    }

    /// A plane of the world in object space.
    pub fn plane(&self, plane: Vec4) -> Vec4 {
        self.to_world.transpose() * plane
    }
}
