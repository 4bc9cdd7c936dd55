//! The depth pass, which draws opaque and perforated surfaces in black.

use smallvec::SmallVec;

use super::{depth_offset, stages, transform_of, wgsl};
use crate::frame::call::CallBuilder;
use crate::frame::draw::{Blending, Phase};
use crate::frame::evaluated::{ActiveStage, Evaluated};
use crate::frame::planner::ViewPlanner;
use crate::frame::stage_images::MappedImage;
use crate::frame::surface::DrawSurface;
use crate::material::{Coverage, Sort};

/// A stage's alpha test.
#[derive(Clone, Copy)]
pub(super) struct Holes {
    image: MappedImage,
    threshold: f32,
    stage_alpha: f32,
}

impl Holes {
    /// One for each draw of a surface's depth, and `None` for a draw without holes.
    pub fn of<'a>(
        planner: &mut ViewPlanner<'_>,
        surface: Option<&DrawSurface<'_>>,
        evaluated: &Evaluated<'_>,
        stages: impl Iterator<Item = ActiveStage<'a>>,
    ) -> SmallVec<[Option<Self>; 1]> {
        let mut all = SmallVec::new();
        let is_perforated = evaluated.loaded.material.coverage == Coverage::Perforated;
        for active in stages.filter(|_| is_perforated) {
            if let Some(test) = active.stage.alpha_test {
                all.push(Some(Self {
                    image: planner.mapped_image(surface, active),
                    threshold: evaluated.registers.get(test.threshold),
                    stage_alpha: active.clamped_color().w,
                }));
            }
        }
        if all.is_empty() {
            all.push(None);
        }
        all
    }

    /// Sets its part of a call of `depth.wgsl`.
    pub fn set_inputs(self, call: &mut CallBuilder<'_>) {
        call.specialize("HAS_HOLES", true)
            .set("matrix", self.image.matrix)
            .set("threshold", self.threshold)
            .set("stage_alpha", self.stage_alpha)
            .bind("image", self.image.image);
    }
}

pub(super) fn fill(planner: &mut ViewPlanner<'_>, index: usize) {
    let surface = &planner.surfaces[index];
    if let Some(picture) = surface.sky.or(surface.mirror) {
        return stages::draw_subview(planner, index, picture);
    }
    if surface.is_translucent() || surface.evaluated.active_stages().next().is_none() {
        return;
    }
    let keeps_background = surface.material().sort == Sort::SUBVIEW;
    let blending = if keeps_background {
        Blending::NO_COLOR
    } else {
        Blending::REPLACE
    };
    let transform = transform_of(planner, surface);
    let clip_plane = planner.eye.clip_plane;
    for holes in Holes::of(
        planner,
        Some(surface),
        &surface.evaluated,
        surface.shown_stages(),
    ) {
        let mut call = planner.inputs().call(&wgsl::DEPTH);
        call.set("transform", transform);
        if let Some(plane) = clip_plane {
            call.specialize("IS_CLIPPED", true)
                .set("clip_plane", surface.placement.plane(plane));
        }
        if let Some(holes) = holes {
            holes.set_inputs(&mut call);
        }
        let call = call.finish(blending);
        planner
            .draw_with_depth(Phase::Depth, index, call)
            .depth_offset = depth_offset(surface, None);
    }
}
