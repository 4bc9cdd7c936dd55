//! What a light does to a surface: the triangles that it reaches, and the shadow that they cast.
//!
//! Neither depends on the camera, the time or the parms, so both are worked out once.

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use super::frustum::clipped;
use super::moves::Revision;
use super::surface::Version;
use super::{LightId, SurfaceId, World, WorldLight, WorldSurface};
use crate::mesh::{Aabb, IndexList, Mesh, PlaneSide, ShadowVolume};
use crate::sync;

/// With more unlit triangles than this, a frame does not look whether they all face away.
const MOST_UNLIT_PLANES: usize = 64;

/// A projected light's source lies on its four sides, to within this many units.
const ON_SIDE: f32 = 0.01;

/// The triangles of a mesh that a draw covers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Triangles {
    All,
    Listed(Arc<IndexList>),
}

impl Triangles {
    pub fn indices<'a>(&'a self, mesh: &'a Mesh) -> &'a [u32] {
        match self {
            Self::All => mesh.triangles().as_flattened(),
            Self::Listed(list) => list.indices(),
        }
    }
}

#[derive(Debug)]
enum LitTriangles {
    None,
    All,
    Some {
        list: Arc<IndexList>,
        /// The planes of the other triangles, if they are few.
        unlit_planes: Option<Box<[Vec4]>>,
    },
}

/// The part of a surface that a light reaches.
#[derive(Clone, Debug)]
pub(crate) struct Lit {
    pub triangles: Triangles,
    /// The box, in the world, around what of them lies within the light's volume.
    pub bounds: Option<Aabb>,
}

/// What is worked out of an interaction when it is first seen.
#[derive(Debug, Default)]
struct Results {
    lit: OnceLock<(LitTriangles, Option<Aabb>)>,
    shadow: OnceLock<Option<ShadowVolume>>,
}

/// One side of a surface that lies in a light's volume. Copies share their results.
#[derive(Clone, Debug)]
pub(super) struct Interaction {
    pub surface: SurfaceId,
    /// An index into [`WorldSurface::sides`].
    pub side: usize,
    /// That of its surface.
    pub order: u64,
    version: Version,
    results: Arc<Results>,
}

/// A light's interactions, in the order of their surfaces.
#[derive(Clone, Debug)]
pub(super) struct Interactions {
    pub all: Arc<[Interaction]>,
    revision: Revision,
}

/// The sides of a light's volume that cut a surface's box, in object space. `None` if the light
/// has nothing to do with the surface.
fn cutting_sides(light: &WorldLight, surface: &WorldSurface) -> Option<SmallVec<[Vec4; 6]>> {
    let is_near = light
        .volume
        .bounds
        .is_none_or(|bounds| bounds.touches(surface.bounds));
    if !is_near || light.reach.spectrum != surface.exposure.spectrum {
        return None;
    }
    let bounds = surface.surface.mesh.bounds();
    let mut cutting = SmallVec::new();
    for side in light.volume.planes.sides() {
        let side = surface.plane_in_object_space(side);
        match bounds.side_of(side) {
            PlaneSide::Back => return None,
            PlaneSide::Crossing => cutting.push(side),
            PlaneSide::Front => {}
        }
    }
    Some(cutting)
}

/// Whether all of a triangle's corners are behind one of some planes.
fn is_outside(mesh: &Mesh, triangle: [u32; 3], sides: &[Vec4]) -> bool {
    sides.iter().any(|side| {
        let corners = mesh.corners(triangle);
        corners
            .iter()
            .all(|corner| side.dot(corner.extend(1.0)) < 0.0)
    })
}

/// A triangle that lies beyond a side of the volume, as seen from the source, shades nothing in it.
fn find_shadow(light: &WorldLight, surface: &WorldSurface, mesh: &Mesh) -> Option<ShadowVolume> {
    let source = source_in_object_space(light, surface);
    let mut sides = cutting_sides(light, surface).unwrap_or_default();
    sides.retain(|side| side.dot(source.extend(1.0)) >= -ON_SIDE * side.truncate().length());
    mesh.shadow_volume(source, |triangle| !is_outside(mesh, triangle, &sides))
}

/// As in `R_CreateLightTris`, a triangle is lit if it faces the light, where that is asked, and
/// its corners are not all outside one side of the volume.
fn find_lit_triangles(light: &WorldLight, surface: &WorldSurface, mesh: &Mesh) -> LitTriangles {
    let cutting = cutting_sides(light, surface).unwrap_or_default();
    let lights_back_faces = light.reach.lights_back_faces || surface.exposure.lights_back_faces;
    if lights_back_faces && cutting.is_empty() {
        return LitTriangles::All;
    }

    let source = source_in_object_space(light, surface).extend(1.0);
    let mut indices = Vec::new();
    let mut unlit_planes = Vec::new();
    for (&triangle, &plane) in mesh.triangles().iter().zip(mesh.planes()) {
        let is_turned_to_light = lights_back_faces || plane.dot(source) >= 0.0;
        if is_turned_to_light && !is_outside(mesh, triangle, &cutting) {
            indices.extend(triangle);
        } else if unlit_planes.len() <= MOST_UNLIT_PLANES {
            unlit_planes.push(plane);
        }
    }

    if indices.is_empty() {
        LitTriangles::None
    } else if unlit_planes.is_empty() {
        LitTriangles::All
    } else {
        LitTriangles::Some {
            list: Arc::new(IndexList::new(indices)),
            unlit_planes: (unlit_planes.len() <= MOST_UNLIT_PLANES).then(|| unlit_planes.into()),
        }
    }
}

/// The box, in the world, around what a light's volume holds of the triangles that it reaches.
fn find_lit_bounds(
    light: &WorldLight,
    surface: &WorldSurface,
    mesh: &Mesh,
    lit: &LitTriangles,
) -> Option<Aabb> {
    let cutting = cutting_sides(light, surface).unwrap_or_default();
    let triangles = match lit {
        LitTriangles::None => return None,
        LitTriangles::All if cutting.is_empty() => return Some(surface.bounds),
        LitTriangles::All => mesh.triangles(),
        LitTriangles::Some { list, .. } => list.indices().as_chunks().0,
    };
    let mut bounds: Option<Aabb> = None;
    for &triangle in triangles {
        let corners = mesh.corners(triangle);
        let mut around = Aabb::around(corners);
        let is_cut = |&side: &Vec4| around.side_of(side) != PlaneSide::Front;
        if cutting.iter().any(is_cut) {
            let whole = corners.iter().map(|corner| corner.extend(1.0)).collect();
            let inside = cutting.iter().copied().fold(whole, clipped);
            if inside.is_empty() {
                continue;
            }
            around = Aabb::around(inside.iter().map(|point| point.truncate()));
        }
        bounds = Some(bounds.map_or(around, |bounds| bounds.union(around)));
    }
    Some(bounds?.transformed(&surface.to_world))
}

impl WorldLight {
    /// The triangles that it reaches of a mesh that is made anew for each view, and so not kept.
    pub fn reaches(&self, surface: &WorldSurface, mesh: &Mesh) -> Option<Triangles> {
        cutting_sides(self, surface)?;
        match find_lit_triangles(self, surface, mesh) {
            LitTriangles::None => None,
            LitTriangles::All => Some(Triangles::All),
            LitTriangles::Some { list, .. } => Some(Triangles::Listed(list)),
        }
    }
}

pub(super) fn source_in_object_space(light: &WorldLight, surface: &WorldSurface) -> Vec3 {
    surface.to_shading.transform_point3(light.volume.source)
}

impl Interaction {
    pub fn has_lit_triangles_ready(&self) -> bool {
        self.results.lit.get().is_some()
    }

    pub fn has_shadow_ready(&self) -> bool {
        self.results.shadow.get().is_some()
    }

    /// The triangles that the light reaches, for an eye at this place in object space.
    ///
    /// Triangles that face away from the eye are culled anyway. Where the light misses only such,
    /// the whole mesh is drawn, which lets more draws be merged.
    pub fn lit_triangles(&self, world: &World, light: &WorldLight, eye: Vec3) -> Option<Lit> {
        let (lit, bounds) = self.results.lit.get_or_init(|| {
            world.interactions_computed.fetch_add(1, Ordering::Relaxed);
            let surface = &world.surfaces[self.surface];
            let mesh = &surface.sides[self.side];
            let lit = find_lit_triangles(light, surface, mesh);
            let bounds = find_lit_bounds(light, surface, mesh, &lit);
            (lit, bounds)
        });
        let all_face_away = |planes: &[Vec4]| {
            let mut heights = planes.iter().map(|plane| plane.dot(eye.extend(1.0)));
            heights.all(|height| height < 0.0)
        };
        let triangles = match lit {
            LitTriangles::None => return None,
            LitTriangles::Some { list, unlit_planes }
                if !unlit_planes.as_deref().is_some_and(all_face_away) =>
            {
                Triangles::Listed(Arc::clone(list))
            }
            _ => Triangles::All,
        };
        Some(Lit {
            triangles,
            bounds: *bounds,
        })
    }

    pub fn shadow(&self, world: &World, light: &WorldLight) -> Option<&ShadowVolume> {
        let shadow = self.results.shadow.get_or_init(|| {
            world.interactions_computed.fetch_add(1, Ordering::Relaxed);
            let surface = &world.surfaces[self.surface];
            find_shadow(light, surface, &surface.sides[self.side])
        });
        shadow.as_ref()
    }
}

impl World {
    /// A light's interactions as they are now. Those of surfaces that have not moved are kept.
    pub(super) fn interactions_of(&self, light_id: LightId) -> Arc<[Interaction]> {
        let light = &self.lights[light_id];
        let mut known = sync::lock(&light.interactions);
        let old = match &*known {
            Some(known) if known.revision == self.moves.now() => return Arc::clone(&known.all),
            Some(known) => &known.all[..],
            None => &[],
        };

        let is_current = |interaction: &&Interaction| {
            let surface = self.surfaces.get(interaction.surface);
            surface.is_some_and(|surface| surface.version == interaction.version)
        };
        let mut all: Vec<_> = old.iter().filter(is_current).cloned().collect();
        let mut listed: foldhash::HashSet<_> = all.iter().map(|kept| kept.surface).collect();
        let mut consider = |id: SurfaceId| {
            let Some(surface) = self.surfaces.get(id) else {
                return;
            };
            let areas = self.areas.as_ref();
            let is_near = areas.is_none_or(|areas| areas.share_an_area(light_id, id));
            if is_near && cutting_sides(light, surface).is_some() && listed.insert(id) {
                all.extend((0..surface.sides.len()).map(|side| Interaction {
                    surface: id,
                    side,
                    order: surface.order,
                    version: surface.version,
                    results: Arc::default(),
                }));
            }
        };
        let last_seen = known.as_ref().map(|old| old.revision);
        match (last_seen.and_then(|it| self.moves.since(it)), &self.areas) {
            (Some(moved), _) => moved.for_each(&mut consider),
            (None, Some(areas)) => areas.surfaces_near(light_id).for_each(&mut consider),
            (None, None) => self.surfaces.keys().for_each(&mut consider),
        }
        all.sort_by_key(|interaction| interaction.order);

        let current = known.insert(Interactions {
            all: all.into(),
            revision: self.moves.now(),
        });
        Arc::clone(&current.all)
    }
}
