//! Brings each surface's draws together at the front of a pass.
//!
//! Additions commute, so a surface's unshadowed lights can be summed in one shader. And an opaque
//! surface that cannot tie in depth with another needs no depth pass: it can write its depth and
//! its finished colour at once.

use std::sync::Arc;

use super::instance;
use super::join::{add_lit_draws, can_join_shadowed, take_group};
use super::merge::{MOST_LAYERS, MOST_LIGHTS, only_shades};
use super::partition::Partitions;
use crate::frame::draw::{Blending, Draw, Phase, Stencil};
use crate::frame::layer::Layer;
use crate::frame::pass::SurfaceExtent;
use crate::material::{Channels, DepthTest};

/// What a draw does to the picture, as far as reordering it is concerned.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    #[default]
    Nothing,
    Additive,
    Arbitrary,
}

impl Effect {
    fn of(draw: &Draw) -> Self {
        let blending = draw.blending();
        if blending.masked == Channels::all() && !draw.state.depth_write {
            Self::Nothing
        } else if blending == Blending::ADD && !draw.state.depth_write {
            Self::Additive
        } else {
            Self::Arbitrary
        }
    }

    fn commutes_with(self, other: Self) -> bool {
        self.min(other) == Self::Nothing || self.max(other) == Self::Additive
    }
}

/// One surface's draws that move to the front.
#[derive(Default)]
struct Hoisted {
    /// Its one draw of the depth pass, if the others can be merged into that.
    depth: Option<Draw>,
    lights: Vec<Draw>,
    stages: Vec<Layer>,
    /// The effect of its draws that have stayed behind so far and touch only its own pixels.
    left_behind: Effect,
}

impl Hoisted {
    /// Whether a draw covers exactly the pixels where the surface won the depth test.
    fn follows_depth(&self, draw: &Draw) -> bool {
        self.depth.as_ref().is_some_and(|depth| {
            draw.state == depth.state.where_it_won()
                && Arc::ptr_eq(&draw.mesh, &depth.mesh)
                && draw.depth_offset == depth.depth_offset
        })
    }

    fn can_take_light(&self, draw: &Draw) -> bool {
        draw.state.stencil == Stencil::Ignore
            && draw.state.depth_test == DepthTest::Equal
            && (self.depth.is_none() || self.follows_depth(draw))
    }

    /// `anywhere` is the effect of the draws that have stayed behind and may touch any pixel.
    fn can_take_stage(&self, draw: &Draw, anywhere: Effect) -> bool {
        let layer_count = 1 + self.lights.len() + self.stages.len();
        self.follows_depth(draw)
            && Effect::of(draw).commutes_with(self.left_behind.max(anywhere))
            && self.lights.len() <= MOST_LIGHTS
            && layer_count < MOST_LAYERS
    }
}

/// For each surface, whether it has one draw in the depth pass and its box touches that of no
/// other surface in that pass. Only such a surface is sure never to tie in depth.
fn find_lone_surfaces(draws: &[Draw], extents: &[SurfaceExtent]) -> Vec<bool> {
    /// Boxes compared with each before giving up, so that a pile of them takes linear time.
    const MOST_OPEN_BOXES: usize = 256;
    /// Surfaces this close may tie through rounding.
    const MARGIN: f32 = 0.25;

    let mut depth_draws = vec![0; extents.len()];
    for draw in draws.iter().filter(|draw| draw.phase == Phase::Depth) {
        if let Some(surface) = draw.surface {
            depth_draws[surface] += 1;
        }
    }
    let mut is_alone: Vec<bool> = depth_draws.iter().map(|&count| count == 1).collect();

    // Sweep along x, keeping open the boxes that reach as far as the sweep has come.
    let bounds = |surface: usize| extents[surface].bounds;
    let mut sweep: Vec<usize> = (0..extents.len())
        .filter(|&surface| depth_draws[surface] > 0)
        .collect();
    sweep.sort_by(|&a, &b| bounds(a).min.x.total_cmp(&bounds(b).min.x));
    let mut open: Vec<usize> = Vec::new();
    for surface in sweep {
        let grown = bounds(surface).grown(MARGIN);
        open.retain(|&other| bounds(other).max.x >= grown.min.x);
        if open.len() > MOST_OPEN_BOXES {
            return vec![false; extents.len()];
        }
        for &other in open.iter().filter(|&&other| grown.touches(bounds(other))) {
            is_alone[surface] = false;
            is_alone[other] = false;
        }
        open.push(surface);
    }
    is_alone
}

/// A pass's draws, dealt into those that move and those that do not.
struct Dealt {
    /// By surface.
    hoisted: Vec<Hoisted>,
    staying: Vec<Draw>,
}

fn deal(draws: Vec<Draw>, extents: &[SurfaceExtent]) -> Dealt {
    let is_alone = find_lone_surfaces(&draws, extents);
    let mut hoisted = Vec::new();
    hoisted.resize_with(extents.len(), Hoisted::default);
    let mut staying = Vec::with_capacity(draws.len());
    let mut anywhere = Effect::Nothing;
    for draw in draws {
        let Some(surface) = draw.surface else {
            anywhere = anywhere.max(Effect::of(&draw));
            staying.push(draw);
            continue;
        };
        let own = &mut hoisted[surface];
        let can_share_shader = only_shades(&draw) && !draw.scissor.cuts;
        match draw.phase {
            Phase::Depth if is_alone[surface] && can_start_shader(&draw) => own.depth = Some(draw),
            // What moves is drawn after the depth pass in any case.
            Phase::Depth => staying.push(draw),
            Phase::Light if can_share_shader && own.can_take_light(&draw) => own.lights.push(draw),
            Phase::Stage if can_share_shader && own.can_take_stage(&draw, anywhere) => {
                own.stages.extend_from_slice(draw.layers());
            }
            _ => {
                let stays_on_surface =
                    draw.state.depth_test == DepthTest::Equal && draw.depth_offset == 0.0;
                let reach = if stays_on_surface {
                    &mut own.left_behind
                } else {
                    &mut anywhere
                };
                *reach = Effect::of(&draw).max(*reach);
                staying.push(draw);
            }
        }
    }
    Dealt { hoisted, staying }
}

fn can_start_shader(depth: &Draw) -> bool {
    !depth.layers().is_empty() && depth.blending().masked.is_empty() && !depth.mesh.has_duplicates()
}

pub(super) fn hoist(
    draws: Vec<Draw>,
    extents: &[SurfaceExtent],
    partitions: &mut Partitions,
) -> Vec<Draw> {
    let Dealt { hoisted, staying } = deal(draws, extents);
    // For each surface, the lights that cover most of it.
    let mut widest = Vec::with_capacity(hoisted.len());
    let mut opaque = Vec::new();
    let mut added = Vec::new();
    for surface in hoisted {
        let mut lights = surface.lights;
        if let Some(depth) = &surface.depth {
            let first: Vec<_> = lights.drain(..lights.len().min(MOST_LIGHTS)).collect();
            add_lit_draws(
                Some(depth),
                &first,
                &surface.stages,
                partitions,
                &mut opaque,
            );
        }
        lights.sort_by_key(|light| light.rect().area());
        widest.push(take_group(&mut lights));
        while !lights.is_empty() {
            let group = take_group(&mut lights);
            add_lit_draws(None, &group, &[], partitions, &mut added);
        }
    }

    let mut joined = Vec::with_capacity(staying.len());
    for draw in staying {
        match draw.surface.map(|surface| &mut widest[surface]) {
            Some(group) if can_join_shadowed(group, &draw) => {
                let mut group = std::mem::take(group);
                group.push(draw);
                add_lit_draws(None, &group, &[], partitions, &mut joined);
            }
            _ => joined.push(draw),
        }
    }
    let mut staying = joined;
    for group in widest {
        add_lit_draws(None, &group, &[], partitions, &mut added);
    }

    // Near surfaces first, so that the depth test spares the shading of those behind them.
    let distance = |draw: &Draw| {
        draw.surface
            .map_or(0.0, |surface| extents[surface].distance_from_eye)
    };
    opaque.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    instance::bring_together(&mut opaque);
    instance::bring_together(&mut added);
    let depth_pass_end = staying.partition_point(|draw| draw.phase == Phase::Depth);
    staying.splice(
        depth_pass_end..depth_pass_end,
        opaque.into_iter().chain(added),
    );
    staying
}
