//! Stencil shadows: the order in which a light counts its volumes and lights its surfaces.
//!
//! A surface with `noSelfShadow` is lit before such surfaces' volumes are counted, so it is
//! shadowed by none of them (`RB_ARB2_DrawInteractions`).

use super::draw::{Blending, Draw, Phase, Scissor, Shading, Stencil};
use super::eye::Placement;
use super::planner::ViewPlanner;
use super::surface::ViewLight;
use super::wgsl;
use crate::material::{Coverage, Cull, DepthTest, Flags, Material};
use crate::mesh::Aabb;
use crate::world::{Caster, Receiver, ScreenRect, Triangles};

/// `r_shadowPolygonOffset` keeps a volume's near cap just behind the surface that casts it.
pub(super) const SHADOW_DEPTH_OFFSET: f32 = 1.0;

/// The boxes around shadows are grown by this many units, against rounding.
const SHADOW_MARGIN: f32 = 0.5;

/// Whether a light has few enough casters and receivers to try each with each. With more, any
/// shadow is taken to fall on any receiver, so that the time stays linear.
fn has_few_pairs(light: &ViewLight<'_>) -> bool {
    const MOST_PAIRS: usize = 1 << 14;
    light.casters.len().saturating_mul(light.receivers.len()) <= MOST_PAIRS
}

/// When a light draws a surface.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    /// After the volumes of the casters without `noSelfShadow`.
    NoSelfShadow,
    /// After all volumes.
    Ordinary,
    /// Last, and without shadows.
    Translucent,
}

impl Turn {
    fn of(material: &Material) -> Self {
        if material.coverage == Coverage::Translucent {
            Self::Translucent
        } else if material.flags.contains(Flags::NO_SELF_SHADOW) {
            Self::NoSelfShadow
        } else {
            Self::Ordinary
        }
    }
}

/// The part of a caster's volume that holds anything lit.
struct Shadow<'a> {
    caster: &'a Caster<'a>,
    /// The box around it in the world.
    bounds: Aabb,
    rect: ScreenRect,
}

impl Shadow<'_> {
    /// The turn before which it is counted.
    fn turn(&self) -> Turn {
        if self
            .caster
            .kept
            .material()
            .flags
            .contains(Flags::NO_SELF_SHADOW)
        {
            Turn::Ordinary
        } else {
            Turn::NoSelfShadow
        }
    }

    fn may_fall_on(&self, receiver: &Receiver) -> bool {
        self.bounds.touches(receiver.bounds) && !self.rect.intersection(receiver.rect).is_empty()
    }
}

/// What a lighting model supplies to draw one light with stencil shadows.
pub(super) trait StencilLit {
    /// The shader that extrudes a volume, and writes no colour.
    fn shadow_shading(
        &self,
        planner: &mut ViewPlanner<'_>,
        caster: &Caster<'_>,
        placement: &Placement,
    ) -> Shading;

    /// Adds the draws that light a surface.
    fn illuminate(&self, planner: &mut ViewPlanner<'_>, receiver: &Receiver, stencil: Stencil);
}

impl ViewPlanner<'_> {
    pub fn draw_stencil_lit(&mut self, light: &ViewLight<'_>, model: &impl StencilLit) {
        let surfaces = self.surfaces;
        let turn_of = |receiver: &Receiver| Turn::of(surfaces[receiver.surface].material());
        let shadows = self.shadows_of(light);
        let shaded = ScreenRect::around(shadows.iter().map(|shadow| shadow.rect));
        let lit = ScreenRect::around(light.receivers.iter().map(|receiver| receiver.rect));

        let mut is_counting = false;
        for turn in [Turn::NoSelfShadow, Turn::Ordinary, Turn::Translucent] {
            for shadow in shadows.iter().filter(|shadow| shadow.turn() == turn) {
                if !is_counting {
                    self.reset_stencil(lit, shaded);
                    is_counting = true;
                }
                self.count_volume(shadow, model);
            }
            for receiver in light.receivers.iter().filter(|it| turn_of(it) == turn) {
                let falls_on_it = |shadow: &Shadow<'_>| shadow.may_fall_on(receiver);
                let is_shaded = is_counting
                    && turn != Turn::Translucent
                    && (!has_few_pairs(light) || shadows.iter().any(falls_on_it));
                let stencil = if is_shaded {
                    Stencil::Outside
                } else {
                    Stencil::Ignore
                };
                model.illuminate(self, receiver, stencil);
            }
        }
    }

    /// The shadows of a light that may fall on what it lights in this view.
    fn shadows_of<'a>(&self, light: &'a ViewLight<'a>) -> Vec<Shadow<'a>> {
        if !self.plan.output.has_stencil || light.casters.is_empty() {
            return Vec::new();
        }
        let takes_shadows = |it: &&Receiver| !self.surfaces[it.surface].is_translucent();
        let receivers = || light.receivers.iter().filter(takes_shadows);
        let Some(region) = receivers().map(|it| it.bounds).reduce(Aabb::union) else {
            return Vec::new();
        };

        let frustum = self.eye.frustum();
        let shadow_of = |caster: &'a Caster<'a>| {
            let to_world = &caster.kept.to_world;
            let source = to_world.transform_point3(caster.source);
            let casting = caster
                .volume
                .bounds
                .transformed(to_world)
                .grown(SHADOW_MARGIN);
            let bounds = casting.shadow_within(source, region.grown(SHADOW_MARGIN))?;
            let mut shadow = Shadow {
                caster,
                bounds,
                rect: frustum.rough_rect_of(bounds),
            };
            let rect = if has_few_pairs(light) {
                let shaded = receivers().filter(|it| shadow.may_fall_on(it));
                ScreenRect::around(shaded.map(|it| it.rect))
            } else {
                light.scissor
            };
            shadow.rect = shadow.rect.intersection(rect);
            (!shadow.rect.is_empty()).then_some(shadow)
        };
        light.casters.iter().filter_map(shadow_of).collect()
    }

    /// Clears what earlier lights have left in the rectangle that is about to be read.
    fn reset_stencil(&mut self, read: ScreenRect, written: ScreenRect) {
        let dirty = self.dirty_stencil.intersection(read);
        if !dirty.is_empty() {
            let call = self
                .inputs()
                .call(&wgsl::NOTHING)
                .finish(Blending::NO_COLOR);
            let mut draw = Draw::over(dirty, call);
            draw.phase = Phase::Light;
            draw.state.stencil = Stencil::Reset;
            self.draws().push(draw);
        }
        if read.contains(self.dirty_stencil) {
            self.dirty_stencil = ScreenRect::default();
        }
        self.dirty_stencil = self.dirty_stencil.union(written);
    }

    fn count_volume(&mut self, shadow: &Shadow<'_>, model: &impl StencilLit) {
        let caster = shadow.caster;
        let placement = self.eye.place(caster.kept);
        let shading = model.shadow_shading(self, caster, &placement);
        let draw = self.draw_mesh(Phase::Light, &caster.volume.vertices, &placement, shading);
        draw.triangles = Triangles::Listed(caster.volume.triangles.clone());
        draw.state.depth_test = DepthTest::LessEqual;
        draw.state.cull = Cull::TwoSided;
        draw.state.stencil = Stencil::Count;
        draw.scissor = Scissor {
            rect: shadow.rect,
            cuts: false,
        };
        draw.depth_offset = SHADOW_DEPTH_OFFSET;
    }
}
