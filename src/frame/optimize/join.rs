//! Shades several of a surface's lights in one draw.
//!
//! Any unshadowed lights can share a shader. One shadowed light can join them too: its pixels
//! outside the shadows get all the lights, those inside get the others, and none is shaded twice.

use super::merge::{MOST_LIGHTS, append, is_worth_joining, only_shades};
use super::partition::Partitions;
use crate::frame::draw::{Draw, DrawState, Phase, Stencil};
use crate::frame::layer::Layer;

fn join(draw: &mut Draw, light: &Draw) {
    draw.scissor.rect = draw.scissor.rect.union(light.scissor.rect);
    for layer in light.layers() {
        append(draw, layer.clone());
    }
}

/// Adds the draws of some lights on a surface, one for each set of triangles that the same lights
/// reach. Each starts from `depth` and ends with `stages`; without `depth` it adds to the picture,
/// and the last light may be shadowed.
pub(super) fn add_lit_draws(
    depth: Option<&Draw>,
    lights: &[Draw],
    stages: &[Layer],
    partitions: &mut Partitions,
    draws: &mut Vec<Draw>,
) {
    let Some(first) = depth.or(lights.first()) else {
        return;
    };
    for part in partitions.of(&first.mesh, lights) {
        let mut reaching = part.lights.pick(lights);
        let Some(start) = depth.or_else(|| reaching.next()) else {
            continue;
        };
        let mut draw = start.clone();
        draw.triangles = part.triangles;
        for light in reaching {
            if light.state.stencil == Stencil::Outside {
                draws.push_mut(draw.clone()).state.stencil = Stencil::Inside;
                draw.state.stencil = Stencil::Outside;
            }
            join(&mut draw, light);
        }
        for layer in stages {
            append(&mut draw, layer.clone());
        }
        draws.push(draw);
    }
}

/// Takes the last of a surface's lights, which have been sorted by rising area, and those that are
/// worth drawing with it.
pub(super) fn take_group(lights: &mut Vec<Draw>) -> Vec<Draw> {
    /// So many lights are looked at for each group, which keeps the time linear.
    const MOST_TRIED: usize = 2 * MOST_LIGHTS;

    let Some(host) = lights.pop() else {
        return Vec::new();
    };
    let tried = lights.len().saturating_sub(MOST_TRIED)..;
    let joining = lights.extract_if(tried, |light| is_worth_joining(&host, light));
    let mut group: Vec<_> = joining.take(MOST_LIGHTS - 1).collect();
    group.insert(0, host);
    group
}

/// Whether a shadowed light may be drawn with a group of its surface's unshadowed ones, and that
/// saves time.
pub(super) fn can_join_shadowed(group: &[Draw], light: &Draw) -> bool {
    /// On fewer pixels, the further draws cost more than the shading that they save.
    const LEAST_AREA: u32 = 60_000;

    let Some(host) = group.first() else {
        return false;
    };
    let shadowed = DrawState {
        stencil: Stencil::Outside,
        ..host.state
    };
    light.phase == Phase::Light
        && light.state == shadowed
        && only_shades(light)
        && !light.scissor.cuts
        && group.len() < MOST_LIGHTS
        && light.rect().area() >= LEAST_AREA
        && is_worth_joining(host, light)
}
