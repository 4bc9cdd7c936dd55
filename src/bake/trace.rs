//! `renderbump`: traces the high model from the surface of the low one.
//!
//! Invariant: a texel keeps the first hit from inside a triangle, or else the first from a rim.

use glam::Vec3A;
use rayon::prelude::*;

use super::high::{HighModel, Ray, TILE, Tracer};
use super::low::{LowTriangle, Part};
use super::options::traced_size;
use super::texels::{self, EMPTY, Texel};
use super::{BakeError, BakeOptions, LowSurface, MapKind, Progress};
use crate::image::{Image, Size};
use crate::mesh::Model;

/// About so many of the rays that miss in one band are followed further.
const MISSES_FOLLOWED: usize = 256;

/// What a bake has made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The images.
    pub maps: Vec<(MapKind, Image)>,
    /// How the rays fared.
    pub misses: Misses,
}

/// The rays from inside the low model's triangles that met nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Misses {
    /// How many rays there were.
    pub rays: usize,
    /// How many of them missed.
    pub missed: usize,
    /// What a longer reach would do for them, if anything.
    pub catch: Option<Catch>,
}

/// A `trace` that catches rays that missed. It is estimated from a sample of them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Catch {
    /// The least value that catches all that can be caught.
    pub trace: f32,
    /// How many those are.
    pub rays: usize,
}

impl Misses {
    fn and(self, other: Self) -> Self {
        let both = |one: Catch, other: Catch| Catch {
            trace: one.trace.max(other.trace),
            rays: one.rays + other.rays,
        };
        Self {
            rays: self.rays + other.rays,
            missed: self.missed + other.missed,
            catch: self.catch.into_iter().chain(other.catch).reduce(both),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Untried,
    Missed,
    Hit,
}

/// A texel that a triangle covers.
struct Covered {
    /// Within the band.
    index: usize,
    weights: Vec3A,
}

/// A ray from inside a triangle that met nothing.
struct MissedRay {
    /// Of its texel, within the band.
    index: usize,
    ray: Ray,
}

/// A few whole rows of the images, which one thread traces.
struct Band<'a> {
    /// Of the whole image.
    size: Size,
    top: i32,
    reach: f32,
    maps: Vec<(MapKind, &'a mut [Texel])>,
    states: Vec<State>,
    missed: Vec<MissedRay>,
    tracer: Tracer<'a>,
    /// The texels of the tile at hand, and the ray of each.
    covered: Vec<Covered>,
    rays: Vec<Ray>,
}

impl Band<'_> {
    fn trace_tile(&mut self, triangle: &LowTriangle, part: Part) {
        let hits = self.tracer.outermost(&self.rays, self.reach);
        for ((texel, ray), hit) in self.covered.iter().zip(&self.rays).zip(hits) {
            let state = &mut self.states[texel.index];
            let Some(hit) = hit else {
                if part == Part::Inside && *state == State::Untried {
                    *state = State::Missed;
                    self.missed.push(MissedRay {
                        index: texel.index,
                        ray: *ray,
                    });
                }
                continue;
            };
            *state = State::Hit;
            for (kind, map) in &mut self.maps {
                map[texel.index] = match kind {
                    MapKind::Local => {
                        texels::of_normal(triangle.to_tangent_space(texel.weights, hit.normal()))
                    }
                    MapKind::Global => texels::of_normal(hit.normal()),
                    MapKind::Color => texels::of_color(hit.color()),
                };
            }
        }
    }

    /// Traces a triangle where the band's first row is `top`, before wrapping.
    fn trace_repeat(&mut self, triangle: &LowTriangle, part: Part, top: i32) {
        let width = self.size.width as i32;
        let height = self.states.len() as i32 / width;
        let tile_width = width.min(TILE as i32);
        let rows = triangle.rows.start.max(top)..triangle.rows.end.min(top + height);
        for left in triangle.columns.clone().step_by(tile_width as usize) {
            self.covered.clear();
            self.rays.clear();
            for y in rows.clone() {
                for x in left..triangle.columns.end.min(left + tile_width) {
                    let index = ((y - top) * width + (x & (width - 1))) as usize;
                    if self.states[index] != State::Hit
                        && let Some(weights) = triangle.weights(x, y, part)
                    {
                        self.covered.push(Covered { index, weights });
                        self.rays.push(triangle.ray(weights));
                    }
                }
            }
            self.trace_tile(triangle, part);
        }
    }

    fn trace(&mut self, triangles: &[LowTriangle], part: Part) {
        let height = self.size.height as i32;
        for triangle in triangles {
            // The image repeats, so the band recurs in each repeat that the triangle reaches. The
            // height is a power of two, and the mask rounds down to a multiple of it.
            let first_repeat = triangle.rows.start & !(height - 1);
            let first_top = first_repeat + self.top;
            for top in (first_top..triangle.rows.end).step_by(height as usize) {
                if top + TILE as i32 > triangle.rows.start {
                    self.trace_repeat(triangle, part, top);
                }
            }
        }
    }

    /// Counts the rays so far. `side` is what `trace` is a share of.
    fn misses(&mut self, side: f32) -> Misses {
        self.missed
            .retain(|missed| self.states[missed.index] == State::Missed);
        let tried = self.states.iter().filter(|&&state| state != State::Untried);
        let mut misses = Misses {
            rays: tried.count(),
            missed: self.missed.len(),
            catch: None,
        };
        for alike in self.missed.chunks(1 + self.missed.len() / MISSES_FOLLOWED) {
            let catch = self.tracer.reach_needed(alike[0].ray).map(|reach| Catch {
                trace: reach / side,
                rays: alike.len(),
            });
            misses = misses.and(Misses {
                catch,
                ..Misses::default()
            });
        }
        misses
    }
}

/// Bakes the images that these surfaces share. Read `high` with [`Model::read_for_baking`].
pub fn bake(
    low: &[LowSurface],
    high: &Model,
    options: &BakeOptions,
    progress: Progress<'_>,
) -> Result<Baked, BakeError> {
    let size = traced_size(options.size, options.aa)?;
    let triangles = LowTriangle::all(low, size)?;
    let high = HighModel::new(high, "XYZ")?;

    let blank = |kind| (kind, vec![EMPTY; size.area() as usize]);
    let mut maps: Vec<_> = options.kinds().into_iter().map(blank).collect();
    let band_count = (size.height as usize).div_ceil(TILE);
    let mut bands: Vec<_> = (0..band_count).map(|_| Vec::new()).collect();
    for (kind, map) in &mut maps {
        for (band, rows) in bands
            .iter_mut()
            .zip(map.chunks_mut(TILE * size.width as usize))
        {
            band.push((*kind, rows));
        }
    }
    let trace_band = |(number, maps): (usize, Vec<(MapKind, &mut [Texel])>)| {
        let mut band = Band {
            size,
            top: (number * TILE) as i32,
            reach: options.trace * high.longest_side(),
            states: vec![State::Untried; TILE.min(size.height as usize) * size.width as usize],
            maps,
            missed: Vec::new(),
            tracer: high.tracer(),
            covered: Vec::new(),
            rays: Vec::new(),
        };
        band.trace(&triangles, Part::Inside);
        let misses = band.misses(high.longest_side());
        band.trace(&triangles, Part::Rim);
        progress(band_count);
        misses
    };
    let of_bands = bands.into_par_iter().enumerate().map(trace_band);
    let misses = of_bands.reduce(Misses::default, Misses::and);

    let rounds = options.outline.saturating_mul(1 << options.aa);
    let finish = |(kind, mut map): (MapKind, Vec<Texel>)| {
        texels::outline(&mut map, size, kind, rounds);
        let mut image = Image::from_texels(size, map);
        for _ in 0..options.aa {
            image = image.halved();
        }
        (kind, image)
    };
    let maps = maps.into_iter().map(finish).collect();
    Ok(Baked { maps, misses })
}
