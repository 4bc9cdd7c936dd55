//! The simple way in: a frame that lists all its surfaces and lights anew.

use std::ops::{Deref, DerefMut};

use super::{Camera, RenderView};
use crate::world::{Light, LightId, Surface, SurfaceId, World};

/// Everything that one picture shows. Surfaces and lights are taken in order wherever order
/// matters. The fields of its [`RenderView`] can be used as its own.
///
/// A renderer compares each frame with the last, so what stays in its place in the lists, and
/// does not move, is not worked out again. A [`World`] spares the comparing too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The camera, the time and the like.
    pub view: RenderView,
    /// What is drawn.
    pub surfaces: Vec<Surface>,
    /// What lights it.
    pub lights: Vec<Light>,
}

impl Frame {
    /// An empty frame at a time in seconds.
    pub fn new(camera: Camera, time: f32) -> Self {
        Self {
            view: RenderView::new(camera, time),
            surfaces: Vec::new(),
            lights: Vec::new(),
        }
    }

    /// A world of its surfaces and lights.
    pub fn to_world(&self) -> World {
        let mut kept = FrameWorld::default();
        kept.follow(self);
        kept.world
    }
}

impl Deref for Frame {
    type Target = RenderView;

    fn deref(&self) -> &RenderView {
        &self.view
    }
}

impl DerefMut for Frame {
    fn deref_mut(&mut self) -> &mut RenderView {
        &mut self.view
    }
}

/// A world that follows one frame after another.
#[derive(Debug, Default)]
pub(crate) struct FrameWorld {
    pub world: World,
    /// By index in the last frame.
    surfaces: Vec<SurfaceId>,
    lights: Vec<LightId>,
}

impl FrameWorld {
    pub fn follow(&mut self, frame: &Frame) {
        let world = &mut self.world;
        let kept = self.surfaces.len().min(frame.surfaces.len());
        for id in self.surfaces.drain(kept..) {
            world.remove_surface(id);
        }
        for (&id, wanted) in self.surfaces.iter().zip(&frame.surfaces) {
            world.update_surface(id, |surface| surface.clone_from(wanted));
        }
        for surface in &frame.surfaces[kept..] {
            self.surfaces.push(world.add_surface(surface.clone()));
        }

        let kept = self.lights.len().min(frame.lights.len());
        for id in self.lights.drain(kept..) {
            world.remove_light(id);
        }
        for (&id, wanted) in self.lights.iter().zip(&frame.lights) {
            world.update_light(id, |light| light.clone_from(wanted));
        }
        for light in &frame.lights[kept..] {
            self.lights.push(world.add_light(light.clone()));
        }
    }
}
