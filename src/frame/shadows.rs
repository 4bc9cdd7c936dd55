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
use crate::world::{Caster, Receiver, ScreenRect, Triangles};

/// `r_shadowPolygonOffset` keeps a volume's near cap just behind the surface that casts it.
pub(super) const SHADOW_DEPTH_OFFSET: f32 = 1.0;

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

    /// The turn before which a caster's volume is counted.
    fn of_caster(material: &Material) -> Self {
        if material.flags.contains(Flags::NO_SELF_SHADOW) {
            Self::Ordinary
        } else {
            Self::NoSelfShadow
        }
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
        let takes_shadows = |receiver: &Receiver| turn_of(receiver) != Turn::Translucent;
        let has_shadows = self.plan.output.has_stencil && light.receivers.iter().any(takes_shadows);
        let casters = if has_shadows { &light.casters[..] } else { &[] };

        let mut stencil = Stencil::Ignore;
        for turn in [Turn::NoSelfShadow, Turn::Ordinary, Turn::Translucent] {
            for caster in casters {
                if Turn::of_caster(caster.kept.material()) != turn {
                    continue;
                }
                if stencil == Stencil::Ignore {
                    self.reset_stencil(light.scissor);
                    stencil = Stencil::Outside;
                }
                self.count_volume(light, caster, model);
            }
            if turn == Turn::Translucent {
                stencil = Stencil::Ignore;
            }
            for receiver in &light.receivers {
                if turn_of(receiver) == turn {
                    model.illuminate(self, receiver, stencil);
                }
            }
        }
    }

    /// Clears what earlier lights have left in a rectangle, which is then about to be written.
    fn reset_stencil(&mut self, rect: ScreenRect) {
        let dirty = self.dirty_stencil.intersection(rect);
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
        self.dirty_stencil = self.dirty_stencil.union(rect);
    }

    fn count_volume(
        &mut self,
        light: &ViewLight<'_>,
        caster: &Caster<'_>,
        model: &impl StencilLit,
    ) {
        let placement = self.eye.place(caster.kept);
        let shading = model.shadow_shading(self, caster, &placement);
        let draw = self.draw_mesh(Phase::Light, &caster.volume.vertices, &placement, shading);
        draw.triangles = Triangles::Listed(caster.volume.triangles.clone());
        draw.state.depth_test = DepthTest::LessEqual;
        draw.state.cull = Cull::TwoSided;
        draw.state.stencil = Stencil::Count;
        draw.scissor = Scissor::cutting(light.scissor);
        draw.depth_offset = SHADOW_DEPTH_OFFSET;
    }
}
