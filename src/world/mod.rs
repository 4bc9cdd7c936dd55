//! A retained world: surfaces and lights under ids, and what a camera sees of them.
//!
//! Invariant: what a light does to a surface is worked out when it is first seen, and kept until
//! one of the two moves or changes shape. A frame in which only time, parms or the camera change
//! works none of it out again.

mod areas;
mod entity;
mod frustum;
mod interaction;
mod light;
mod marks;
mod moves;
mod portals;
mod sightings;
mod surface;
mod visible;
mod volume;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::Mat4;
use slotmap::SlotMap;

pub(crate) use entity::Entity;
pub(crate) use frustum::{Frustum, ScreenRect};
pub(crate) use interaction::Triangles;
pub use light::Light;
pub(crate) use light::WorldLight;
pub use marks::DecalFade;
pub(crate) use sightings::Viewpoint;
pub use surface::Surface;
pub(crate) use surface::WorldSurface;
pub(crate) use visible::{Caster, Receiver, Visible, VisibleLight, VisibleSurface};
pub(crate) use volume::LightPlanes;

use crate::library::{Changes, Library};
use crate::map::Areas;
pub use crate::map::LightShape;
use areas::AreaIndex;
use moves::Moves;

slotmap::new_key_type! {
    /// Names a surface of a [`World`]. It is never given to another surface.
    pub struct SurfaceId;
    /// Names a light of a [`World`]. It is never given to another light.
    pub struct LightId;
}

/// Surfaces and lights that last from frame to frame. Wherever order matters, they are taken in
/// the order in which they were added.
///
/// ```
/// use idmtr::glam::{Mat4, Vec3};
/// use idmtr::{Library, Light, Options, Surface, World, mesh::Shape};
///
/// let library = Library::new(idmtr::files::builtin(), Options::default());
/// let mut world = World::default();
/// let cube = world.add_surface(Surface::new(Shape::Cube.mesh(), library.load("gallery/bricks")));
/// let lamp = library.load_light("lights/defaultPointLight");
/// world.add_light(Light::point(lamp, Vec3::Z * 90.0, 300.0));
///
/// world.update_surface(cube, |surface| surface.transform = Mat4::from_rotation_z(0.5));
/// assert!(world.remove_surface(cube).is_some());
/// assert!(world.surface(cube).is_none());
/// ```
#[derive(Debug, Default)]
pub struct World {
    surfaces: SlotMap<SurfaceId, WorldSurface>,
    lights: SlotMap<LightId, WorldLight>,
    /// How many surfaces and lights have ever been added, which gives each its place in the order.
    added: u64,
    moves: Moves,
    areas: Option<AreaIndex>,
    sky: Option<Mat4>,
    interactions_computed: AtomicU64,
}

impl World {
    fn next_order(&mut self) -> u64 {
        self.added += 1;
        self.added
    }

    /// Notes that a surface has been added, moved or removed.
    fn follow_surface(&mut self, id: SurfaceId) {
        self.moves.record(id, self.surfaces.len());
        match (&mut self.areas, self.surfaces.get(id)) {
            (Some(areas), Some(kept)) => areas.place_surface(id, kept),
            (Some(areas), None) => areas.surfaces.remove(id),
            (None, _) => {}
        }
    }

    /// The same for a light.
    fn follow_light(&mut self, id: LightId) {
        match (&mut self.areas, self.lights.get(id)) {
            (Some(areas), Some(kept)) => areas.place_light(id, kept),
            (Some(areas), None) => areas.lights.remove(id),
            (None, _) => {}
        }
    }

    /// Divides it into the areas of a map, so that views and lights reach only what portals let
    /// them. With `None`, everything is in one space.
    pub fn set_areas(&mut self, areas: Option<Arc<Areas>>) {
        let present = self.areas.as_ref().map(AreaIndex::areas);
        if present.map(Arc::as_ptr) == areas.as_ref().map(Arc::as_ptr) {
            return;
        }
        self.areas = areas.map(AreaIndex::new);
        for (id, kept) in &mut self.lights {
            *kept = WorldLight::new(kept.light.clone(), kept.order);
            if let Some(areas) = &mut self.areas {
                areas.place_light(id, kept);
            }
        }
        if let Some(areas) = &mut self.areas {
            for (id, kept) in &self.surfaces {
                areas.place_surface(id, kept);
            }
        }
    }

    /// Where the view that a portal sky shows is taken from.
    pub fn sky(&self) -> Option<Mat4> {
        self.sky
    }

    /// Sets the [`sky`](Self::sky).
    pub fn set_sky(&mut self, sky: Option<Mat4>) {
        self.sky = sky;
    }

    /// Adds a surface.
    pub fn add_surface(&mut self, surface: Surface) -> SurfaceId {
        let order = self.next_order();
        let id = self.surfaces.insert(WorldSurface::new(surface, order));
        self.follow_surface(id);
        id
    }

    /// A surface, unless it has been removed.
    pub fn surface(&self, id: SurfaceId) -> Option<&Surface> {
        self.surfaces.get(id).map(|kept| &kept.surface)
    }

    /// Every surface, in no particular order.
    pub fn surfaces(&self) -> impl Iterator<Item = (SurfaceId, &Surface)> {
        self.surfaces.iter().map(|(id, kept)| (id, &kept.surface))
    }

    /// Changes a surface, unless it has been removed.
    pub fn update_surface(&mut self, id: SurfaceId, change: impl FnOnce(&mut Surface)) {
        let Some(kept) = self.surfaces.get_mut(id) else {
            return;
        };
        change(&mut kept.surface);
        if kept.follow_change() {
            self.follow_surface(id);
        }
    }

    /// Takes a surface out.
    pub fn remove_surface(&mut self, id: SurfaceId) -> Option<Surface> {
        let kept = self.surfaces.remove(id)?;
        self.follow_surface(id);
        Some(kept.surface)
    }

    /// Adds a light.
    pub fn add_light(&mut self, light: Light) -> LightId {
        let order = self.next_order();
        let id = self.lights.insert(WorldLight::new(light, order));
        self.follow_light(id);
        id
    }

    /// A light, unless it has been removed.
    pub fn light(&self, id: LightId) -> Option<&Light> {
        self.lights.get(id).map(|kept| &kept.light)
    }

    /// Every light, in no particular order.
    pub fn lights(&self) -> impl Iterator<Item = (LightId, &Light)> {
        self.lights.iter().map(|(id, kept)| (id, &kept.light))
    }

    /// Changes a light, unless it has been removed.
    pub fn update_light(&mut self, id: LightId, change: impl FnOnce(&mut Light)) {
        let Some(kept) = self.lights.get_mut(id) else {
            return;
        };
        change(&mut kept.light);
        if kept.follow_change() {
            self.follow_light(id);
        }
    }

    /// Takes a light out.
    pub fn remove_light(&mut self, id: LightId) -> Option<Light> {
        let kept = self.lights.remove(id)?;
        self.follow_light(id);
        Some(kept.light)
    }

    /// Loads again each material, GUI and particle system that some changes affect. Such a
    /// particle system gets its own materials back.
    pub fn reload(&mut self, library: &Library, changes: &Changes) {
        let affected: Vec<_> = self
            .surfaces()
            .filter(|(_, surface)| surface.is_affected_by(changes))
            .map(|(id, _)| id)
            .collect();
        for id in affected {
            self.update_surface(id, |surface| surface.reload(library));
        }
        for kept in self.lights.values_mut() {
            if changes.affects(&kept.light.material) {
                kept.light.material = library.load_light(&kept.material().name);
                kept.follow_change();
            }
        }
    }

    /// How often the lit triangles or the shadow volume of a surface have been worked out so far.
    pub fn interactions_computed(&self) -> u64 {
        self.interactions_computed.load(Ordering::Relaxed)
    }
}
