//! Runs a draw's layers in the shader of the draw before it.
//!
//! That is possible where the shader knows what lies beneath: after a layer that replaces the
//! picture. It is also possible among additions, or among multiplications, which need not know.

use std::sync::Arc;

use crate::arb::engine::VertexFeed;
use crate::frame::draw::{Blending, Draw, Shading};
use crate::frame::layer::Layer;
use crate::material::DepthTest;

/// Lights in one shader. More would run out of varyings or texture units.
pub(super) const MOST_LIGHTS: usize = 4;
/// Layers of any kind in one shader, for the same reason.
pub(super) const MOST_LAYERS: usize = 8;

pub(super) fn is_light(layer: &Layer) -> bool {
    layer.shape.feed == VertexFeed::Interaction
}

/// Whether a light is cheaper in the shader of another, where it runs on all of that one's pixels,
/// than in a draw of its own.
pub(super) fn is_worth_joining(host: &Draw, light: &Draw) -> bool {
    /// What one more light adds to a shader, as a share of a whole draw's cost for each pixel.
    const JOINED_COST: f32 = 0.5;
    /// What a draw costs before it has shaded anything, in pixels.
    const DRAW_COST: f32 = 8000.0;

    let (host, light) = (host.rect(), light.rect());
    let joined = host.union(light).area() as f32 * (1.0 + JOINED_COST);
    joined <= host.area() as f32 + light.area() as f32 + DRAW_COST
}

/// Whether a draw is made of ARB layers, and its first covers the same pixels as any other such.
pub(super) fn only_shades(draw: &Draw) -> bool {
    let first = draw.layers().first();
    first.is_some_and(|layer| layer.shape.only_shades())
}

/// Appends a layer to a draw of layers, and drops those that it hides.
pub(super) fn append(draw: &mut Draw, layer: Layer) {
    let Shading::Arb(arb) = &mut draw.shading else {
        return;
    };
    if layer.shape.blending == Blending::REPLACE {
        // A first layer that cuts holes has to stay.
        let cuts_holes = !arb.layers[0].shape.only_shades();
        arb.layers.truncate(usize::from(cuts_holes));
    }
    arb.layers.push(layer);
}

fn has_room(draw: &Draw, next: &Draw) -> bool {
    let layers = draw.layers().iter().chain(next.layers());
    layers.clone().count() <= MOST_LAYERS
        && layers.filter(|layer| is_light(layer)).count() <= MOST_LIGHTS
}

fn covers_same_pixels(draw: &Draw, next: &Draw) -> bool {
    draw.surface == next.surface
        && Arc::ptr_eq(&draw.mesh, &next.mesh)
        && draw.state == next.state
        && !draw.state.depth_write
        && draw.depth_offset == next.depth_offset
        && draw.triangles == next.triangles
        && only_shades(draw)
        && only_shades(next)
}

fn blends_compose(draw: &Draw, next: &Draw) -> bool {
    let blending = draw.blending();
    if blending == Blending::ADD || blending == Blending::FILTER {
        return next.blending() == blending;
    }
    // With an equal test each pixel has one triangle, so the order among triangles cannot matter.
    blending == Blending::REPLACE
        && draw.state.depth_test == DepthTest::Equal
        && !draw.mesh.has_duplicates()
}

pub(super) fn merge_neighbours(draws: Vec<Draw>) -> Vec<Draw> {
    let mut merged: Vec<Draw> = Vec::with_capacity(draws.len());
    for next in draws {
        if let Some(draw) = merged.last_mut()
            && covers_same_pixels(draw, &next)
            && blends_compose(draw, &next)
            && has_room(draw, &next)
            && is_worth_joining(draw, &next)
            && let Some(scissor) = draw.scissor.merged(next.scissor)
        {
            draw.scissor = scissor;
            for layer in next.layers() {
                append(draw, layer.clone());
            }
        } else {
            merged.push(next);
        }
    }
    merged
}
