//! The depth pass, which draws opaque and perforated surfaces.

use super::object::{apply_polygon_offset, transform_of};
use super::{stages, wgsl};
use crate::frame::draw::{Blending, Phase};
use crate::frame::evaluated::ActiveStage;
use crate::frame::planner::ViewPlanner;
use crate::material::{Coverage, Sort};

pub(super) fn fill(planner: &mut ViewPlanner<'_>, sorted: &[usize]) {
    for &index in sorted {
        let surface = &planner.surfaces[index];
        if let Some(sky) = surface.sky {
            stages::draw_sky(planner, index, sky);
            continue;
        }
        if surface.is_translucent() || surface.evaluated.active_stages().next().is_none() {
            continue;
        }

        let mut has_holes = false;
        if surface.material().coverage == Coverage::Perforated {
            let stages = surface.shown_stages();
            for active in stages.filter(|active| active.stage.alpha_test.is_some()) {
                has_holes = true;
                if active.color().w > 0.0 {
                    draw(planner, index, Some(active));
                }
            }
        }
        if !has_holes {
            draw(planner, index, None);
        }
    }
}

/// `holes` is the stage whose alpha test decides which pixels are drawn.
fn draw(planner: &mut ViewPlanner<'_>, index: usize, holes: Option<ActiveStage<'_>>) {
    let surface = &planner.surfaces[index];
    let output = planner.plan.output;
    let clip_plane = planner.eye.clip_plane;
    let image = holes.map(|active| planner.mapped_image(Some(surface), active));

    let mut call = planner.inputs().call(&wgsl::DEPTH);
    call.specialize("HAS_HOLES", holes.is_some())
        .specialize("IS_CLIPPED", clip_plane.is_some())
        .set("transform", transform_of(&output, surface));
    if let Some(plane) = clip_plane {
        call.set("clip_plane", surface.placement.plane(plane));
    }
    if let (Some(active), Some(image)) = (holes, image)
        && let Some(test) = active.stage.alpha_test
    {
        call.set("matrix", image.matrix)
            .set("threshold", surface.evaluated.registers.get(test.threshold))
            .set("stage_alpha", active.color().w)
            .bind("image", image.image);
    }
    let keeps_background = surface.material().sort == Sort::SUBVIEW;
    let call = call.finish(if keeps_background {
        Blending::NO_COLOR
    } else {
        Blending::REPLACE
    });

    let draw = planner.draw_with_depth(Phase::Depth, index, call);
    apply_polygon_offset(draw, surface);
}
