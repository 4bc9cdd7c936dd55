//! The depth pass, which draws opaque and perforated surfaces in black (`RB_T_FillDepthBuffer`).

use glam::Vec4;

use super::fixed::{self, Fixed, StageVertex};
use super::stages::{depth_offset, stage_vertex};
use crate::frame::draw::{Blending, Phase};
use crate::frame::evaluated::ActiveStage;
use crate::frame::inputs::TextureBinding;
use crate::frame::layer::Layer;
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::DrawSurface;
use crate::material::{AlphaFunc, AlphaTest, Coverage, Sort};
use crate::shader::PerStage;

pub(super) fn fill(planner: &mut ViewPlanner<'_>, index: usize) {
    let surface = &planner.surfaces[index];
    if surface.sky.is_some() {
        let layer = solid(planner, surface);
        return add_draw(planner, index, layer, 0.0);
    }
    if surface.is_translucent() || surface.evaluated.active_stages().next().is_none() {
        return;
    }

    let mut has_holes = false;
    if surface.material().coverage == Coverage::Perforated {
        for active in surface.shown_stages() {
            if let Some(test) = active.stage.alpha_test {
                let layer = alpha_tested(planner, surface, active, test);
                add_draw(
                    planner,
                    index,
                    layer,
                    depth_offset(surface, Some(active.stage)),
                );
                has_holes = true;
            }
        }
    }
    if !has_holes {
        let layer = solid(planner, surface);
        add_draw(planner, index, layer, depth_offset(surface, None));
    }
}

fn add_draw(planner: &mut ViewPlanner<'_>, index: usize, layer: Layer, depth_offset: f32) {
    let draw = planner.draw_with_depth(Phase::Depth, index, layer);
    draw.depth_offset = depth_offset;
}

/// A mirror or a portal sky shows its view in place of black. A mirror without one keeps the
/// background.
fn solid(planner: &mut ViewPlanner<'_>, surface: &DrawSurface<'_>) -> Layer {
    let mut programs = PerStage {
        vertex: Fixed::position(),
        fragment: Fixed::color(Vec4::W),
    };
    let mut blending = Blending::REPLACE;
    let view = surface.sky.or(surface.mirror).map(TextureBinding::Target);
    if view.is_some() {
        programs.fragment = Fixed::screen(planner.eye.size);
    } else if surface.material().sort == Sort::SUBVIEW {
        blending = Blending::NO_COLOR;
    }
    fixed::layer(
        planner.inputs(),
        &surface.placement,
        programs,
        view.as_slice(),
        blending,
    )
}

fn alpha_tested(
    planner: &mut ViewPlanner<'_>,
    surface: &DrawSurface<'_>,
    active: ActiveStage<'_>,
    test: AlphaTest,
) -> Layer {
    let vertex = StageVertex {
        clip_plane: planner
            .eye
            .clip_plane
            .map(|plane| surface.placement.plane(plane)),
        ..stage_vertex(planner, surface, active)
    };
    let threshold = surface.evaluated.registers.get(test.threshold);
    let passing = passing_alphas(threshold, test.function);
    let programs = PerStage {
        vertex: vertex.into(),
        fragment: Fixed::alpha_test(active.clamped_color(), *passing.start(), *passing.end()),
    };
    let image = planner.stage_image(Some(surface), active);
    let units = fixed::stage_units(planner.inputs(), image);
    fixed::layer(
        planner.inputs(),
        &surface.placement,
        programs,
        &units,
        Blending::REPLACE,
    )
}

/// The values of `255 · alpha` that pass a test. The engine's driver makes the test on bytes,
/// which it rounds half to even.
fn passing_alphas(threshold: f32, function: AlphaFunc) -> std::ops::RangeInclusive<f32> {
    let byte = (threshold.clamp(0.0, 1.0) * 255.0).round_ties_even();
    // The least and the greatest value that round to that byte.
    let mut least = byte - 0.5;
    let mut greatest = byte + 0.5;
    if byte % 2.0 != 0.0 {
        least = least.next_up();
        greatest = greatest.next_down();
    }
    match function {
        AlphaFunc::Greater => greatest.next_up()..=256.0,
        AlphaFunc::Less => -1.0..=least.next_down(),
        AlphaFunc::Equal => least..=greatest,
    }
}
