//! Rewrites a plan into fewer and cheaper draws.
//!
//! Invariant: the picture stays the same, up to the rounding that the engine does between draws.
//! Each merged draw can be taken apart again.

mod hoist;
mod instance;
mod join;
mod magnify;
mod merge;
mod partition;
mod sum;

use super::Plan;
use super::draw::{Draw, Shading};
use super::inputs::{ComputedTexture, ShaderInputs, TextureBinding};
use crate::image::BuiltinImage;
use partition::Partitions;

/// Optimises one plan after another, and keeps what it can use again.
#[derive(Debug, Default)]
pub(crate) struct Optimizer {
    /// Whether the shaders will run on the processor.
    is_for_software: bool,
    partitions: Partitions,
}

impl Optimizer {
    pub fn new(is_for_software: bool) -> Self {
        Self {
            is_for_software,
            partitions: Partitions::default(),
        }
    }

    pub fn run(&mut self, plan: &mut Plan) {
        for pass in &mut plan.passes {
            let draws = std::mem::take(&mut pass.draws);
            let draws = sum::sum_lights(draws, &mut plan.inputs, &mut self.partitions);
            let draws = hoist::hoist(draws, &pass.surfaces, &mut self.partitions);
            let mut draws = merge::merge_neighbours(draws);
            compute_tables(&mut draws, &mut plan.inputs);
            pass.draws = instance::merge_runs(draws);

            if self.is_for_software {
                let size = plan.targets[pass.target.0 as usize].size;
                for draw in &mut pass.draws {
                    magnify::mark(draw, &plan.inputs, size);
                }
            }
        }
        self.partitions.end_frame();
    }
}

/// Two of the engine's textures are tables of simple functions, which are quicker to compute than
/// to sample.
fn compute_tables(draws: &mut [Draw], inputs: &mut ShaderInputs) {
    let mut layers = draws.iter().flat_map(Draw::layers);
    if !layers.any(merge::is_light) {
        return;
    }
    let normal_cube = inputs.bind_builtin(BuiltinImage::NormalCubeMap);
    let specular_table = inputs.bind_builtin(BuiltinImage::SpecularTable);
    for draw in draws {
        let Shading::Arb(arb) = &mut draw.shading else {
            continue;
        };
        for texture in arb.layers.iter_mut().flat_map(|layer| &mut layer.textures) {
            if *texture == normal_cube {
                *texture = TextureBinding::Computed(ComputedTexture::Normalize);
            } else if *texture == specular_table {
                *texture = TextureBinding::Computed(ComputedTexture::SpecularCurve);
            }
        }
    }
}
