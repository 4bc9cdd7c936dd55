//! Finds what one view shows: the surfaces in its frustum, and the lights that reach them.

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

use super::interaction::{Interaction, source_in_object_space};
use super::{
    Frustum, LightId, ScreenRect, SurfaceId, Triangles, Viewpoint, World, WorldLight, WorldSurface,
};
use crate::dialect::LightingModel;
use crate::limits::{VIEW_INTERACTIONS, VIEW_LIT_TRIANGLES};
use crate::mesh::{Aabb, Mesh, ShadowVolume};

/// Below this many triangles to look at, starting other threads costs more than it saves.
const PARALLEL_TRIANGLES: usize = 20_000;

/// One side of a surface that a view may show.
pub(crate) struct VisibleSurface<'w> {
    pub id: SurfaceId,
    pub kept: &'w WorldSurface,
    /// That of `kept`.
    pub order: u64,
    pub mesh: &'w Arc<Mesh>,
    /// The eye in object space.
    pub eye: Vec3,
    /// What the portals on the way to it leave of the screen.
    pub clip: ScreenRect,
}

/// A visible surface that a light shines on.
pub(crate) struct Receiver {
    /// An index into [`Visible::surfaces`].
    pub surface: usize,
    pub triangles: Triangles,
    /// The box in the world, and the rectangle on the screen, outside which the light adds nothing.
    pub bounds: Aabb,
    pub rect: ScreenRect,
}

/// A surface whose shadow may fall into the view. The surface itself need not be seen.
pub(crate) struct Caster<'w> {
    pub kept: &'w WorldSurface,
    pub volume: ShadowVolume,
    /// The light's source in object space.
    pub source: Vec3,
}

/// A light whose volume is seen.
pub(crate) struct VisibleLight<'w> {
    pub kept: &'w WorldLight,
    /// Where its volume is on the screen.
    pub scissor: ScreenRect,
    pub receivers: Vec<Receiver>,
    pub casters: Vec<Caster<'w>>,
    /// What takes their place where shadows are depth maps.
    pub occluders: Vec<&'w WorldSurface>,
}

/// What a view shows, each in the world's order.
pub(crate) struct Visible<'w> {
    pub surfaces: Vec<VisibleSurface<'w>>,
    /// The models of particles, which have no triangles of their own.
    pub emitters: Vec<VisibleSurface<'w>>,
    pub lights: Vec<VisibleLight<'w>>,
    /// Whether lights were left out because the view has passed a limit.
    pub is_over_limit: bool,
}

/// A light with the interactions that a view needs of it. They may not be worked out yet.
struct Candidate<'w> {
    light: &'w WorldLight,
    scissor: ScreenRect,
    needs: Vec<Need>,
    occluders: Vec<&'w WorldSurface>,
    /// How many it has, needed or not.
    interaction_count: usize,
}

impl Candidate<'_> {
    /// How many triangles it lights, or takes shadows from.
    fn triangle_count(&self) -> usize {
        let occluders = self.occluders.iter();
        let occluding = occluders.map(|it| it.surface.mesh.triangles().len());
        let needed = self.needs.iter().map(|need| need.triangle_count);
        occluding.chain(needed).sum()
    }
}

struct Need {
    interaction: Interaction,
    /// The visible surface that it lights, if it does.
    lights: Option<usize>,
    casts: bool,
    triangle_count: usize,
}

impl Need {
    fn is_ready(&self) -> bool {
        (self.lights.is_none() || self.interaction.has_lit_triangles_ready())
            && (!self.casts || self.interaction.has_shadow_ready())
    }
}

/// The indices of an interaction, and of the visible surface that it lights.
struct LitPair {
    interaction: usize,
    surface: usize,
}

/// Both lists are in the world's order. Each is searched for the other's next, so a light over a
/// whole map costs no more than what is seen of that.
fn lit_pairs(
    interactions: &[Interaction],
    surfaces: &[VisibleSurface<'_>],
    scissor: ScreenRect,
) -> Vec<LitPair> {
    let mut pairs = Vec::new();
    let (mut interaction, mut surface) = (0, 0);
    while let (Some(next), Some(seen)) = (interactions.get(interaction), surfaces.get(surface)) {
        if next.order < seen.order {
            interaction += interactions[interaction..].partition_point(|it| it.order < seen.order);
        } else if seen.order < next.order {
            surface += surfaces[surface..].partition_point(|it| it.order < next.order);
        } else {
            if !seen.clip.intersection(scissor).is_empty() && seen.kept.is_lit() {
                pairs.push(LitPair {
                    interaction,
                    surface,
                });
            }
            interaction += 1;
            surface += 1;
        }
    }
    pairs
}

/// The point in the world that a surface's shadow leads away from.
fn shadow_source(light: &WorldLight, surface: &WorldSurface) -> Vec3 {
    let source = source_in_object_space(light, surface);
    surface.to_world.transform_point3(source)
}

impl World {
    pub(crate) fn visible(
        &self,
        frustum: &Frustum,
        from: Viewpoint,
        model: LightingModel,
    ) -> Visible<'_> {
        let in_sight = self.in_sight(frustum, from);
        let mut surfaces = self.visible_surfaces(&in_sight.surfaces, frustum, from.eye);
        let is_emitter = |seen: &mut VisibleSurface<'_>| seen.kept.surface.particles.is_some();
        let mut emitters: Vec<_> = surfaces.extract_if(.., is_emitter).collect();
        emitters.dedup_by_key(|seen| seen.id);

        let mut lights = in_sight.lights;
        lights.retain(|&(id, _)| {
            let bounds = self.lights[id].volume.bounds;
            !bounds.is_some_and(|bounds| frustum.excludes(bounds))
        });
        lights.sort_by_key(|&(id, _)| self.lights[id].order);
        let mut candidates = Vec::new();
        let mut interaction_count = 0;
        let mut triangle_count = 0;
        let mut is_over_limit = false;
        for (id, clip) in lights {
            let Some(candidate) = self.candidate(id, clip, frustum, &surfaces, model) else {
                continue;
            };
            interaction_count += candidate.interaction_count;
            triangle_count += candidate.triangle_count();
            is_over_limit =
                interaction_count > VIEW_INTERACTIONS || triangle_count > VIEW_LIT_TRIANGLES;
            if is_over_limit {
                break;
            }
            candidates.push(candidate);
        }

        self.prepare_on_all_cores(&candidates);
        let lights = candidates
            .into_iter()
            .map(|candidate| self.visible_light(candidate, frustum, &surfaces))
            .collect();
        Visible {
            surfaces,
            emitters,
            lights,
            is_over_limit,
        }
    }

    /// As in the engine, a surface is culled by its box before any deform or vertex program.
    fn visible_surfaces(
        &self,
        in_sight: &[(SurfaceId, ScreenRect)],
        frustum: &Frustum,
        eye: Vec3,
    ) -> Vec<VisibleSurface<'_>> {
        let mut visible = Vec::new();
        for &(id, clip) in in_sight {
            let kept = &self.surfaces[id];
            if frustum.excludes(kept.bounds) {
                continue;
            }
            let eye = kept.to_object.transform_point3(eye);
            for mesh in &kept.sides {
                visible.push(VisibleSurface {
                    id,
                    kept,
                    order: kept.order,
                    mesh,
                    eye,
                    clip,
                });
            }
        }
        visible.sort_by_key(|surface| surface.order);
        visible
    }

    fn candidate(
        &self,
        id: LightId,
        clip: ScreenRect,
        frustum: &Frustum,
        surfaces: &[VisibleSurface<'_>],
        model: LightingModel,
    ) -> Option<Candidate<'_>> {
        let light = &self.lights[id];
        let scissor = match light.volume.bounds {
            Some(_) => clip.intersection(frustum.rect_of(&light.volume.corners)),
            None => clip,
        };
        if scissor.is_empty() {
            return None;
        }

        let interactions = self.interactions_of(id);
        let lit = lit_pairs(&interactions, surfaces, scissor);
        let mut needs = Vec::with_capacity(lit.len());
        let mut occluders = Vec::new();
        let mut add = |interaction: &Interaction, lights, casts| {
            let mesh = &self.surfaces[interaction.surface].surface.mesh;
            needs.push(Need {
                interaction: interaction.clone(),
                lights,
                casts,
                triangle_count: mesh.triangles().len(),
            });
        };
        // A shadow with nothing to fall on is not needed.
        if light.casts_shadows() && !lit.is_empty() {
            let frustum = frustum.narrowed(scissor);
            let mut lit = lit.into_iter().peekable();
            for (index, interaction) in interactions.iter().enumerate() {
                let surface = &self.surfaces[interaction.surface];
                let lights = lit.next_if(|pair| pair.interaction == index);
                let source = shadow_source(light, surface);
                let shades_view = !frustum.excludes_shadow(surface.bounds, source)
                    && surface.casts_shadows(model);
                // A depth map takes a surface once, and needs no volume of it.
                if shades_view && model.has_shadow_maps() && interaction.side == 0 {
                    occluders.push(surface);
                }
                let casts = shades_view && !model.has_shadow_maps();
                if lights.is_some() || casts {
                    add(interaction, lights.map(|pair| pair.surface), casts);
                }
            }
        } else {
            for pair in lit {
                add(&interactions[pair.interaction], Some(pair.surface), false);
            }
        }
        Some(Candidate {
            light,
            scissor,
            needs,
            occluders,
            interaction_count: interactions.len(),
        })
    }

    /// Works out the interactions that are new, if there is enough of that to share.
    fn prepare_on_all_cores(&self, candidates: &[Candidate<'_>]) {
        let mut work = Vec::new();
        let mut triangle_count = 0;
        for candidate in candidates {
            for need in candidate.needs.iter().filter(|need| !need.is_ready()) {
                triangle_count += need.triangle_count;
                work.push((candidate.light, need));
            }
        }
        if triangle_count < PARALLEL_TRIANGLES {
            return;
        }
        work.into_par_iter().for_each(|(light, need)| {
            if need.lights.is_some() {
                need.interaction.lit_triangles(self, light, Vec3::ZERO);
            }
            if need.casts {
                need.interaction.shadow(self, light);
            }
        });
    }

    fn visible_light<'w>(
        &'w self,
        candidate: Candidate<'w>,
        frustum: &Frustum,
        surfaces: &[VisibleSurface<'w>],
    ) -> VisibleLight<'w> {
        let light = candidate.light;
        let mut receivers = Vec::with_capacity(candidate.needs.len());
        let mut casters = Vec::new();
        for need in candidate.needs {
            let interaction = &need.interaction;
            if let Some(surface) = need.lights
                && let Some(lit) = interaction.lit_triangles(self, light, surfaces[surface].eye)
            {
                let seen = &surfaces[surface];
                let mut receiver = Receiver {
                    surface,
                    triangles: lit.triangles,
                    bounds: seen.kept.bounds,
                    rect: candidate.scissor.intersection(seen.clip),
                };
                if light.fades_out() {
                    receiver.bounds = lit.bounds.unwrap_or_default();
                    let rect = lit.bounds.map(|bounds| frustum.rough_rect_of(bounds));
                    receiver.rect = receiver.rect.intersection(rect.unwrap_or_default());
                }
                // What a fog or blend light does to one surface can depend on the others.
                if !receiver.rect.is_empty() || light.is_fog_or_blend() {
                    receivers.push(receiver);
                }
            }
            if need.casts
                && let Some(volume) = interaction.shadow(self, light)
            {
                let kept = &self.surfaces[interaction.surface];
                casters.push(Caster {
                    kept,
                    volume: volume.clone(),
                    source: source_in_object_space(light, kept),
                });
            }
        }
        VisibleLight {
            kept: light,
            scissor: candidate.scissor,
            receivers,
            casters,
            occluders: candidate.occluders,
        }
    }
}
