//! Finds what a ray meets in a level, and what in a level has a material.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use crate::expr::Parms;
use crate::library::Library;
use crate::map::{Level, Look};
use crate::material::{Coverage, Cull, Material};
use crate::mesh::{Aabb, Mesh};
use crate::syntax::canonical_name;

/// A half line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Distances along it are in multiples of this.
    pub direction: Vec3,
}

/// Where a ray passes through a triangle.
struct Crossing {
    distance: f32,
    is_from_front: bool,
}

impl Ray {
    /// Distances stay as they are, since the direction is not normalised.
    fn transformed(self, transform: &Mat4) -> Self {
        Self {
            origin: transform.transform_point3(self.origin),
            direction: transform.transform_vector3(self.direction),
        }
    }

    fn enters(self, bounds: Aabb, within: f32) -> bool {
        /// It gives a flat box a thickness, and keeps a ray along a side from making 0 / 0.
        const MARGIN: f32 = 0.125;
        let bounds = bounds.grown(MARGIN);
        let to_min = (bounds.min - self.origin) / self.direction;
        let to_max = (bounds.max - self.origin) / self.direction;
        let entry = to_min.min(to_max).max_element().max(0.0);
        entry <= to_min.max(to_max).min_element().min(within)
    }

    /// By the method of Möller and Trumbore.
    fn crosses(self, [a, b, c]: [Vec3; 3]) -> Option<Crossing> {
        /// In parts of a side. It closes the cracks that rounding leaves between triangles.
        const OVERLAP: f32 = 1e-5;
        let normal = (c - a).cross(b - a);
        let approach = -self.direction.dot(normal);
        let from_corner = self.origin - a;
        let across = from_corner.cross(self.direction) / approach;
        let towards_c = across.dot(b - a);
        let towards_b = -across.dot(c - a);
        let distance = from_corner.dot(normal) / approach;
        let is_inside = towards_b >= -OVERLAP
            && towards_c >= -OVERLAP
            && towards_b + towards_c <= 1.0 + OVERLAP;
        (is_inside && distance > 0.0).then_some(Crossing {
            distance,
            is_from_front: approach > 0.0,
        })
    }
}

/// What a [`LevelPart`] is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PartKind<'a> {
    /// A surface of the world or of a model.
    Surface(&'a Mesh),
    /// A light.
    Light,
    /// A particle system.
    Emitter,
}

/// A surface, a light or an emitter of a level.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LevelPart<'a> {
    /// What it is.
    pub kind: PartKind<'a>,
    /// Its material or its particle system, as the level spells that.
    pub name: &'a str,
    /// An index into the level's entities.
    pub entity: usize,
    /// From its own space to the world.
    pub transform: &'a Mat4,
    /// What its material is evaluated with.
    pub parms: &'a Parms,
}

impl LevelPart<'_> {
    /// The name of its material or its particle system, as [`Exhibit`](super::Exhibit) has it.
    pub fn exhibit_name(&self) -> String {
        match self.kind {
            PartKind::Emitter => canonical_name(self.name) + ".prt",
            _ => canonical_name(self.name),
        }
    }

    /// The origin of its own space.
    pub fn origin(&self) -> Vec3 {
        self.transform.w_axis.truncate()
    }
}

/// Where a ray meets a surface.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit<'a> {
    /// The surface.
    pub part: LevelPart<'a>,
    /// How far along the ray it is.
    pub distance: f32,
    /// Whether the material draws the side that the ray comes from.
    pub is_drawn_side: bool,
    material: Arc<Material>,
}

/// Answers questions about what is where in a level. It holds nothing, so it is free to make.
#[derive(Clone, Copy)]
pub struct LevelPicker<'a> {
    level: &'a Level,
    library: &'a Library,
}

impl<'a> LevelPicker<'a> {
    /// The library is the one that the level came from.
    pub fn new(level: &'a Level, library: &'a Library) -> Self {
        Self { level, library }
    }

    /// All surfaces and emitters, and then all lights.
    pub fn parts(self) -> impl Iterator<Item = LevelPart<'a>> {
        let of_models = self.level.models.iter().flat_map(|model| {
            let part = move |kind, name| LevelPart {
                kind,
                name,
                entity: model.entity,
                transform: &model.transform,
                parms: &model.parms,
            };
            let (surfaces, emitter) = match &model.look {
                Look::Surfaces(surfaces) => (&surfaces[..], None),
                Look::Particle { name, .. } => (&[][..], Some(part(PartKind::Emitter, name))),
            };
            let surfaces = surfaces.iter();
            let surfaces = surfaces.map(move |it| part(PartKind::Surface(&it.mesh), &it.material));
            surfaces.chain(emitter)
        });
        let lights = self.level.lights.iter().map(|light| LevelPart {
            kind: PartKind::Light,
            name: &light.material,
            entity: light.entity,
            transform: &light.transform,
            parms: &light.parms,
        });
        of_models.chain(lights)
    }

    /// The parts that have a material or a particle system, by its name as an exhibit.
    pub fn parts_with(self, name: &str) -> impl Iterator<Item = LevelPart<'a>> {
        self.parts().filter(move |part| part.exhibit_name() == name)
    }

    /// Every crossing of a ray with a surface that is drawn, the nearest first.
    fn hits(self, ray: Ray, within: f32) -> Vec<Hit<'a>> {
        let mut hits = Vec::new();
        for part in self.parts() {
            let PartKind::Surface(mesh) = part.kind else {
                continue;
            };
            let ray = ray.transformed(&part.transform.inverse());
            if !ray.enters(mesh.bounds(), within) {
                continue;
            }
            let material = self.library.material(part.name);
            if material.stages.is_empty() && !material.has_gui() {
                continue;
            }
            for &triangle in mesh.triangles() {
                if let Some(crossing) = ray.crosses(mesh.corners(triangle))
                    && crossing.distance < within
                {
                    hits.push(Hit {
                        part,
                        distance: crossing.distance,
                        is_drawn_side: is_drawn_side(&material, &crossing),
                        material: Arc::clone(&material),
                    });
                }
            }
        }
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits
    }

    /// The surface that is seen along a ray. Of those in one plane it is the one that is drawn
    /// last, such as a decal.
    pub fn pick(self, ray: Ray) -> Option<Hit<'a>> {
        /// Surfaces are in one plane if the ray meets them within this distance.
        const SAME_PLANE: f32 = 0.25;
        let mut hits = self.hits(ray, f32::INFINITY);
        hits.retain(|hit| hit.is_drawn_side);
        let reach = hits.first()?.distance + SAME_PLANE;
        let nearest = hits.into_iter().take_while(|hit| hit.distance <= reach);
        nearest.max_by(|a, b| a.material.sort.0.total_cmp(&b.material.sort.0))
    }

    /// The first opaque surface along a ray, from whichever side, that is nearer than `within`.
    pub fn obstacle(self, ray: Ray, within: f32) -> Option<Hit<'a>> {
        let mut hits = self.hits(ray, within).into_iter();
        hits.find(Hit::is_opaque)
    }

    /// Whether an opaque surface hides a point from an eye.
    pub fn is_hidden(self, point: Vec3, eye: Vec3) -> bool {
        /// A light within its lamp still counts as in sight.
        const LAMP_RADIUS: f32 = 12.0;
        let ray = Ray {
            origin: eye,
            direction: (point - eye).normalize_or_zero(),
        };
        let hits = self.hits(ray, point.distance(eye) - LAMP_RADIUS);
        hits.iter().any(|hit| hit.is_drawn_side && hit.is_opaque())
    }
}

impl Hit<'_> {
    /// A material that is not declared is most likely a wall of an absent base game.
    fn is_opaque(&self) -> bool {
        self.material.coverage == Coverage::Opaque || self.material.place.is_none()
    }
}

fn is_drawn_side(material: &Material, crossing: &Crossing) -> bool {
    match material.cull {
        Cull::FrontSided => crossing.is_from_front,
        Cull::BackSided => !crossing.is_from_front,
        Cull::TwoSided => true,
    }
}
