//! Merges draws wherever that gives the same picture, up to rounding between passes.
//!
//! Three facts allow it. Additions commute, so a surface's unshadowed lights can be summed in one shader.
//! A layer that replaces the picture makes the destination known, so any blends can follow it in the shader.
//! And an opaque surface that cannot tie in depth with another needs no depth pass: it can write its
//! depth and its finished colour at once.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::draw::{Draw, Layer, Pass, Picture, State, Stencil, Step, View};
use super::{Plan, instance, magnify};
use crate::image::BuiltinImage;
use crate::material::{Blend, Channels, DepthTest};

/// Lights in one shader, and layers in all; more would run out of varyings or texture units.
const LIGHTS: usize = 4;
const LAYERS: usize = 8;

fn is_plain(layer: &Layer, blend: Blend) -> bool {
    layer.blend == blend && layer.masked.is_empty()
}

/// Appends a layer, dropping those that it hides. A first layer that cuts holes has to stay.
fn append(draw: &mut Draw, layer: Layer) {
    if is_plain(&layer, Blend::REPLACE) {
        draw.layers
            .truncate(usize::from(!draw.layers[0].only_shades()));
    }
    draw.layers.push(layer);
}

fn has_room(draw: &Draw, more: &[Layer]) -> bool {
    let lights = draw
        .layers
        .iter()
        .chain(more)
        .filter(|layer| layer.fed == crate::arb::engine::VertexFeed::Interaction)
        .count();
    lights <= LIGHTS && draw.layers.len() + more.len() <= LAYERS
}

/// Whether a draw covers exactly the pixels where its surface won the depth test.
fn follows_depth(draw: &Draw, depth: &Draw) -> bool {
    let same_state = draw.state
        == State {
            depth_test: DepthTest::Equal,
            depth_write: false,
            ..depth.state
        };
    same_state
        && Arc::ptr_eq(&draw.mesh, &depth.mesh)
        && draw.depth_offset == depth.depth_offset
        && draw.layers[0].only_shades()
}

/// Whether `next` can run in the shader of the draw just before it.
fn can_follow(draw: &Draw, next: &Draw) -> bool {
    let (first, layer) = (&draw.layers[0], &next.layers[0]);
    // With an equal test each pixel has one triangle, so the order among triangles cannot matter.
    let composes = (is_plain(first, Blend::REPLACE)
        && draw.state.depth_test == DepthTest::Equal
        && !draw.mesh.has_duplicates())
        || [Blend::ADD, Blend::FILTER]
            .iter()
            .any(|&blend| is_plain(first, blend) && is_plain(layer, blend));
    let same_pixels = (draw.surface, draw.state, &draw.indices, draw.depth_offset)
        == (next.surface, next.state, &next.indices, next.depth_offset);
    same_pixels
        && Arc::ptr_eq(&draw.mesh, &next.mesh)
        && composes
        && !draw.state.depth_write
        && first.only_shades()
        && layer.only_shades()
        && has_room(draw, &next.layers)
}

/// For each box, whether it touches no other. Only such a surface is sure never to tie in depth.
fn stands_alone(boxes: &[(usize, [Vec3; 2])], count: usize) -> Vec<bool> {
    /// Boxes compared with each before giving up on it, so that a pile of them takes linear time.
    const MOST: usize = 256;
    const MARGIN: f32 = 0.25;
    let mut sorted = boxes.to_vec();
    sorted.sort_by(|a, b| a.1[0].x.total_cmp(&b.1[0].x));
    let (mut alone, mut open) = (vec![true; count], Vec::<(usize, [Vec3; 2])>::new());
    for (surface, [low, high]) in sorted {
        open.retain(|(_, other)| other[1].x + MARGIN >= low.x);
        if open.len() > MOST {
            return vec![false; count];
        }
        for &(other, _) in open.iter().filter(|(_, [other_low, other_high])| {
            (low - MARGIN).cmple(*other_high).all() && (*other_low - MARGIN).cmple(high).all()
        }) {
            (alone[surface], alone[other]) = (false, false);
        }
        open.push((surface, [low, high]));
    }
    alone
}

/// Sorts a mesh's triangles by which of `lights` reach them, as a bit each.
fn split_by_lights(
    indices: &mut Vec<u32>,
    lights: &[Draw],
    triangles: &[[u32; 3]],
) -> Vec<(u32, Option<Range<u32>>)> {
    let whole = (0..)
        .zip(lights)
        .filter(|(_, light)| light.indices.is_none())
        .fold(0, |mask, (bit, _)| mask | 1 << bit);
    if lights.iter().all(|light| light.indices.is_none()) {
        return vec![(whole, None)];
    }
    // Each light's triangles are in the mesh's order, so one pass over both finds them.
    let mut rests: Vec<_> = lights
        .iter()
        .map(|light| {
            light.indices.as_ref().map_or(&[][..], |range| {
                &indices[range.start as usize..range.end as usize]
            })
        })
        .collect();
    let mut groups = vec![Vec::new(); 1 << lights.len()];
    for triangle in triangles {
        let reaches = |(bit, rest): (u32, &mut &[u32])| {
            rest.strip_prefix(triangle)
                .map(|later| *rest = later)
                .map_or(0, |()| 1 << bit)
        };
        groups[(whole | (0..).zip(&mut rests).map(reaches).sum::<u32>()) as usize].extend(triangle);
    }
    let store = |(mask, group): (u32, Vec<u32>)| {
        let start = indices.len() as u32;
        indices.extend(group);
        (mask, Some(start..indices.len() as u32))
    };
    (0..)
        .zip(groups)
        .filter(|(_, group)| !group.is_empty())
        .map(store)
        .collect()
}

/// One surface's draws, as they are taken out of a view.
#[derive(Default)]
struct Taken {
    depth: Option<Draw>,
    lights: Vec<Draw>,
    stages: Vec<Layer>,
}

/// Takes out of `steps` the draws that can move to the front of the view, by surface.
fn take(view: &mut View) -> Vec<Taken> {
    let count = view.extents.len();
    let mut depth_draws = vec![0; count];
    view.draws()
        .filter(|draw| draw.pass == Pass::Depth)
        .filter_map(|draw| draw.surface)
        .for_each(|surface| depth_draws[surface] += 1);
    let boxes: Vec<_> = (0..count)
        .filter(|&surface| depth_draws[surface] > 0)
        .map(|surface| (surface, view.extents[surface].0))
        .collect();
    let alone = stands_alone(&boxes, count);
    let mut taken: Vec<Taken> = std::iter::repeat_with(Taken::default).take(count).collect();
    // What has been left behind so far that can touch a surface's pixels: nothing, additions, or anything.
    let (mut own, mut foreign) = (vec![0; count], 0);
    for step in std::mem::take(&mut view.steps) {
        let Step::Draw(
            draw @ Draw {
                surface: Some(surface),
                ..
            },
        ) = step
        else {
            foreign = foreign.max(if matches!(step, Step::ClearStencil) {
                0
            } else {
                2
            });
            view.steps.push(step);
            continue;
        };
        let (mine, layer) = (&mut taken[surface], &draw.layers[0]);
        let weight = if is_plain(layer, Blend::ADD) && !draw.state.depth_write {
            1
        } else {
            2
        };
        let may_pass = own[surface].max(foreign) + weight <= 2;
        let follows = mine
            .depth
            .as_ref()
            .is_some_and(|depth| follows_depth(&draw, depth));
        let is_free_light = draw.state.stencil == Stencil::Ignore
            && draw.state.depth_test == DepthTest::Equal
            && layer.only_shades();
        match draw.pass {
            Pass::Depth
                if alone[surface]
                    && depth_draws[surface] == 1
                    && layer.masked.is_empty()
                    && !draw.mesh.has_duplicates() =>
            {
                mine.depth = Some(draw)
            }
            Pass::Light if is_free_light && (follows || mine.depth.is_none()) => {
                mine.lights.push(draw)
            }
            Pass::Stage
                if follows
                    && may_pass
                    && mine.lights.len() <= LIGHTS
                    && 1 + mine.lights.len() + mine.stages.len() < LAYERS =>
            {
                mine.stages.extend(draw.layers)
            }
            pass => {
                if pass != Pass::Depth && layer.masked != Channels::all() {
                    let reach =
                        if draw.state.depth_test == DepthTest::Equal && draw.depth_offset == 0.0 {
                            &mut own[surface]
                        } else {
                            &mut foreign
                        };
                    *reach = weight.max(*reach);
                }
                view.steps.push(Step::Draw(draw));
            }
        }
    }
    taken
}

/// The draws of some lights on a surface, one for each set of triangles that the same lights reach. They
/// start from `base` and end with `stages`; without a base they are added to the picture.
fn lit_draws(
    base: Option<&Draw>,
    lights: &[Draw],
    stages: &[Layer],
    indices: &mut Vec<u32>,
) -> Vec<Draw> {
    let Some(mesh) = base.or(lights.first()).map(|draw| &draw.mesh) else {
        return Vec::new();
    };
    let draw = |(mask, range): (u32, Option<Range<u32>>)| {
        let mut reaching = (0..)
            .zip(lights)
            .filter(|(bit, _)| mask >> bit & 1 != 0)
            .map(|(_, light)| light);
        let mut draw = Draw {
            indices: range,
            ..base.or_else(|| reaching.next())?.clone()
        };
        reaching
            .flat_map(|light| &light.layers)
            .chain(stages)
            .for_each(|layer| append(&mut draw, layer.clone()));
        Some(draw)
    };
    split_by_lights(indices, lights, mesh.triangles())
        .into_iter()
        .filter_map(draw)
        .collect()
}

/// Two of the engine's textures are tables of simple functions, which are quicker to compute than to sample.
fn compute_tables(draw: &mut Draw, tables: [Option<usize>; 2]) {
    for picture in draw.layers.iter_mut().flat_map(|layer| &mut layer.pictures) {
        match tables.map(|table| table == picture.identity()) {
            [true, _] => *picture = Picture::Normalize,
            [_, true] => *picture = Picture::SpecularCurve,
            _ => {}
        }
    }
}

fn fuse(view: &mut View, indices: &mut Vec<u32>) {
    let (mut opaque, mut added) = (Vec::new(), Vec::new());
    for Taken {
        depth,
        lights,
        stages,
    } in take(view)
    {
        let (with_depth, rest) = lights.split_at(if depth.is_some() {
            lights.len().min(LIGHTS)
        } else {
            0
        });
        opaque.extend(lit_draws(depth.as_ref(), with_depth, &stages, indices));
        added.extend(
            rest.chunks(LIGHTS)
                .flat_map(|lights| lit_draws(None, lights, &[], indices)),
        );
    }
    let mut rest = std::mem::take(&mut view.steps).into_iter().peekable();
    let depth: Vec<_> = std::iter::from_fn(|| {
        rest.next_if(|step| matches!(step, Step::Draw(draw) if draw.pass == Pass::Depth))
    })
    .collect();
    // Near surfaces first, so that the depth test spares the shading of those behind them.
    let distance = |draw: &Draw| draw.surface.map_or(0.0, |surface| view.extents[surface].1);
    opaque.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let mut steps = depth;
    steps.extend(
        instance::group(opaque, indices)
            .into_iter()
            .chain(instance::group(added, indices))
            .map(Step::Draw),
    );
    for step in rest {
        match (steps.last_mut(), step) {
            (Some(Step::Draw(draw)), Step::Draw(next)) if can_follow(draw, &next) => next
                .layers
                .into_iter()
                .for_each(|layer| append(draw, layer)),
            (_, step) => steps.push(step),
        }
    }
    let tables = [BuiltinImage::NormalCubeMap, BuiltinImage::SpecularTable]
        .map(|image| Picture::of(image.texture()).identity());
    for step in &mut steps {
        if let Step::Draw(draw) = step {
            compute_tables(draw, tables);
        }
    }
    view.steps = instance::merge(steps, indices);
    for step in &mut view.steps {
        if let Step::Draw(draw) = step {
            magnify::mark(draw, view.size);
        }
    }
}

impl Plan {
    /// The same picture in as few draws as blending allows: a surface's lights and stages share a shader,
    /// and objects with one material and mesh are instanced.
    pub fn fused(mut self) -> Self {
        self.views
            .iter_mut()
            .for_each(|view| fuse(view, &mut self.indices));
        self
    }
}
