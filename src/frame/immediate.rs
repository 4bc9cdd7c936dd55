//! The simple way in: a frame that lists all its surfaces and lights anew.

use std::ops::{Deref, DerefMut};

use std::sync::Arc;

use glam::Mat4;

use super::{Camera, RenderView};
use crate::map::Areas;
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
    /// The map that its surfaces and lights stand in. Frames share it, so its size costs them
    /// nothing.
    pub(crate) map: Option<Arc<LoadedMap>>,
}

/// All that a map adds to a frame.
#[derive(Debug, Default)]
pub(crate) struct LoadedMap {
    pub surfaces: Vec<Surface>,
    pub lights: Vec<Light>,
    pub areas: Option<Arc<Areas>>,
    pub sky: Option<Mat4>,
}

impl Frame {
    /// An empty frame at a time in seconds.
    pub fn new(camera: Camera, time: f32) -> Self {
        Self {
            view: RenderView::new(camera, time),
            surfaces: Vec::new(),
            lights: Vec::new(),
            map: None,
        }
    }

    /// A world of its surfaces and lights, and of its scene's map with the areas and the sky.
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
    map: Option<Arc<LoadedMap>>,
    of_map: Listed,
    of_frame: Listed,
}

impl FrameWorld {
    pub fn follow(&mut self, frame: &Frame) {
        let world = &mut self.world;
        if self.map.as_ref().map(Arc::as_ptr) != frame.map.as_ref().map(Arc::as_ptr) {
            self.map.clone_from(&frame.map);
            let map = frame.map.clone().unwrap_or_default();
            world.set_areas(map.areas.clone());
            world.set_sky(map.sky);
            self.of_map.follow(world, &map.surfaces, &map.lights);
        }
        self.of_frame.follow(world, &frame.surfaces, &frame.lights);
    }
}

/// The ids of some surfaces and lights, by their index in the last lists.
#[derive(Debug, Default)]
struct Listed {
    surfaces: Vec<SurfaceId>,
    lights: Vec<LightId>,
}

impl Listed {
    fn follow(&mut self, world: &mut World, surfaces: &[Surface], lights: &[Light]) {
        let kept = self.surfaces.len().min(surfaces.len());
        for id in self.surfaces.drain(kept..) {
            world.remove_surface(id);
        }
        for (&id, wanted) in self.surfaces.iter().zip(surfaces) {
            world.update_surface(id, |surface| surface.clone_from(wanted));
        }
        for surface in &surfaces[kept..] {
            self.surfaces.push(world.add_surface(surface.clone()));
        }

        let kept = self.lights.len().min(lights.len());
        for id in self.lights.drain(kept..) {
            world.remove_light(id);
        }
        for (&id, wanted) in self.lights.iter().zip(lights) {
            world.update_light(id, |light| light.clone_from(wanted));
        }
        for light in &lights[kept..] {
            self.lights.push(world.add_light(light.clone()));
        }
    }
}
