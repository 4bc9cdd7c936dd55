//! A surface, and what a world keeps about it.

use std::borrow::Borrow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Mat4, Vec2, Vec3, Vec4};
use smallvec::SmallVec;

use super::DecalFade;
use super::entity::{Entity, by_transpose};
use crate::dialect::LightingModel;
use crate::expr::{DEFAULT_PARMS, Parms};
use crate::library::{Changes, Library, LoadedGui, LoadedLight, LoadedMaterial, LoadedParticle};
use crate::material::{Coverage, Flags, Material};
use crate::mesh::{Aabb, Mesh, Vertex};

/// A mesh with a material, somewhere in the world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Surface {
    /// The geometry.
    pub mesh: Arc<Mesh>,
    /// The material.
    pub material: LoadedMaterial,
    /// From object space to world space.
    pub transform: Mat4,
    /// The entity's `parm0` to `parm11`.
    pub parms: Parms,
    /// Indices of stages to leave out: those of its material, or of its particle system.
    pub hidden_stages: Vec<usize>,
    /// The entity's GUIs, for `guiSurf entity`, `entity2` and `entity3`.
    pub guis: [Option<LoadedGui>; 3],
    /// Indices of windows that its GUI leaves out.
    pub hidden_windows: Vec<usize>,
    /// Set if it is a model [of particles](Self::of_particles).
    pub particles: Option<LoadedParticle>,
    /// Set if it is a projected [`decal`](Self::decal).
    pub fade: Option<DecalFade>,
    /// Set if it is part of a map.
    pub(crate) entity: Option<Arc<Entity>>,
    /// Whether a lit, two-sided material gives it a back. One that a skin puts on does not.
    pub(crate) may_have_back: bool,
}

impl Surface {
    /// A surface at the origin, with default parms.
    pub fn new(mesh: Arc<Mesh>, material: impl Borrow<LoadedMaterial>) -> Self {
        Self {
            mesh,
            material: material.borrow().clone(),
            transform: Mat4::IDENTITY,
            parms: DEFAULT_PARMS,
            hidden_stages: Vec::new(),
            guis: Default::default(),
            hidden_windows: Vec::new(),
            particles: None,
            fade: None,
            entity: None,
            may_have_back: true,
        }
    }

    /// A particle system as a model at the origin, unless it has no stages. Its mesh is only the
    /// box that the particles stay in, and its material is not drawn.
    pub fn of_particles(particles: &LoadedParticle) -> Option<Self> {
        let stages = particles.particle.stages.iter();
        let bounds = stages.map(|stage| stage.bounds()).reduce(Aabb::union)?;
        let corners = [bounds.min, bounds.max].map(|corner| Vertex::new(corner, Vec2::ZERO));
        let mesh = Arc::new(Mesh::prepared(corners.to_vec(), Vec::new()));
        Some(Self {
            particles: Some(particles.clone()),
            ..Self::new(mesh, particles.materials.first()?)
        })
    }

    /// The GUI that its material shows on it, if there is one.
    pub fn gui(&self) -> Option<&LoadedGui> {
        if !self.material.material.has_gui() {
            return None;
        }
        let number = self.material.material.details().entity_gui;
        let of_entity = number.and_then(|number| self.guis.get(usize::from(number) - 1)?.as_ref());
        of_entity.or(self.material.gui.as_ref())
    }

    /// Places it.
    pub fn at(self, transform: Mat4) -> Self {
        Self { transform, ..self }
    }

    pub(super) fn is_affected_by(&self, changes: &Changes) -> bool {
        changes.affects(&self.material)
            || self.guis.iter().flatten().any(|gui| changes.affects(gui))
            || self.particles.iter().any(|it| changes.affects(it))
            || self.colored_by().is_some_and(|it| changes.affects(it))
    }

    /// The light whose first stage gives it its `parm0` to `parm2`.
    pub(crate) fn colored_by(&self) -> Option<&LoadedLight> {
        self.entity.as_ref()?.colored_by.as_ref()
    }

    pub(super) fn reload(&mut self, library: &Library) {
        self.material = library.load(&self.material.material.name);
        if let Some(entity) = &mut self.entity
            && let Some(light) = &entity.colored_by
        {
            Arc::make_mut(entity).colored_by = Some(library.load_light(&light.compiled().name));
        }
        for gui in self.guis.iter_mut().flatten() {
            *gui = library.load_gui(&gui.gui.path, &gui.state);
        }
        if let Some(particles) = &mut self.particles {
            *particles = library.load_particle(&particles.particle.name);
            if let Some(fresh) = Self::of_particles(particles) {
                self.mesh = fresh.mesh;
            }
        }
    }

    /// The meshes that are drawn for it. A lit, two-sided material gets a second one for its back.
    fn sides(&self) -> SmallVec<[&Arc<Mesh>; 2]> {
        let flags = self.material.material.flags;
        let front = self.mesh.with_tangents_for(flags);
        let mut sides = SmallVec::new();
        sides.push(front);
        if self.may_have_back && flags.contains(Flags::DUPLICATE_BACK_SIDES) {
            sides.push(front.back());
        }
        sides
    }
}

/// All of a surface's material and entity that decides which of its triangles a light reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Exposure {
    pub spectrum: i32,
    /// Whether triangles that face away from a light are lit too. The engine relies on a
    /// surface's own shadow to darken them, so a surface without one keeps them.
    pub lights_back_faces: bool,
    /// The area whose walls it is part of.
    pub area: Option<usize>,
    /// The box around its entity's whole model, in object space.
    model_bounds: Option<Aabb>,
}

impl Exposure {
    fn of(surface: &Surface) -> Self {
        let material = &surface.material.material;
        let entity = surface.entity.as_deref();
        let has_no_own_shadow = Flags::NO_SHADOWS | Flags::NO_SELF_SHADOW;
        Self {
            spectrum: material.spectrum,
            lights_back_faces: material.flags.intersects(has_no_own_shadow)
                || surface.material.dialect.rules().lighting.has_shadow_maps()
                || entity.is_some_and(|entity| entity.lights_back_faces),
            area: entity.and_then(|entity| entity.area),
            model_bounds: entity.map(|entity| entity.bounds),
        }
    }
}

/// Differs after each change that a surface's interactions depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Version(u64);

impl Version {
    fn next() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A surface in a world.
#[derive(Debug)]
pub(crate) struct WorldSurface {
    pub surface: Surface,
    /// Its front, and its back if that is a mesh of its own.
    pub sides: SmallVec<[Arc<Mesh>; 2]>,
    pub to_world: Mat4,
    pub to_object: Mat4,
    /// What carries the eye and a light's source into object space for shading.
    pub to_shading: Mat4,
    /// The box around it in the world, before any deform.
    pub bounds: Aabb,
    pub order: u64,
    pub(super) exposure: Exposure,
    pub(super) version: Version,
}

impl WorldSurface {
    pub(super) fn new(surface: Surface, order: u64) -> Self {
        let to_object = surface.transform.inverse();
        Self {
            sides: surface.sides().into_iter().cloned().collect(),
            to_world: surface.transform,
            to_object,
            to_shading: match surface.entity {
                Some(_) => by_transpose(&surface.transform),
                None => to_object,
            },
            bounds: surface.mesh.bounds().transformed(&surface.transform),
            order,
            exposure: Exposure::of(&surface),
            version: Version::next(),
            surface,
        }
    }

    /// A surface that one view makes of this one. It has the same place in the order.
    pub fn derive(&self, mesh: Mesh, material: &LoadedMaterial, parms: Parms) -> Self {
        let surface = Surface {
            parms,
            ..Surface::new(Arc::new(mesh), material).at(self.to_world)
        };
        Self::new(surface, self.order)
    }

    pub fn material(&self) -> &Material {
        &self.surface.material.material
    }

    /// Whether lights shine on it.
    pub fn is_lit(&self) -> bool {
        self.material().is_lit() && self.surface.fade.is_none()
    }

    /// In a shadow map, a surface with holes casts whatever its material says.
    pub fn casts_shadows(&self, model: LightingModel) -> bool {
        let entity = self.surface.entity.as_ref();
        let has_holes = || self.material().coverage == Coverage::Perforated;
        (self.material().casts_shadows() || (model.has_shadow_maps() && has_holes()))
            && self.surface.fade.is_none()
            && entity.is_none_or(|entity| entity.casts_shadows)
    }

    /// The corners, in the world, of the turned box around its whole model.
    pub(super) fn model_corners(&self) -> [Vec3; 8] {
        let own = self.surface.mesh.bounds();
        let corners = self.exposure.model_bounds.unwrap_or(own).corners();
        corners.map(|corner| self.to_world.transform_point3(corner))
    }

    /// A plane of the world in object space.
    pub fn plane_in_object_space(&self, plane: Vec4) -> Vec4 {
        self.to_world.transpose() * plane
    }

    fn has_current_sides(&self) -> bool {
        let wanted = self.surface.sides().into_iter().map(Arc::as_ptr);
        wanted.eq(self.sides.iter().map(Arc::as_ptr))
    }

    /// Catches up with a change to `surface`, and returns whether its interactions are void.
    pub(super) fn follow_change(&mut self) -> bool {
        let is_same = self.to_world == self.surface.transform
            && self.exposure == Exposure::of(&self.surface)
            && self.has_current_sides();
        if !is_same {
            *self = Self::new(self.surface.clone(), self.order);
        }
        !is_same
    }
}
