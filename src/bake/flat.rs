//! `renderbumpFlat`: looks at a high model from the front.

use glam::{U8Vec4, U16Vec4, Vec2, Vec3A};
use rayon::prelude::*;

use super::high::{HighModel, Ray, TILE};
use super::options::traced_size;
use super::texels::{self, EMPTY, Texel};
use super::{BakeError, MapKind, Progress};
use crate::image::{Image, Size};
use crate::mesh::Model;

/// The engine's size for a flat bake that names none.
pub const FLAT_SIZE: Size = Size::new(256, 256);
/// Samples along each side of a texel.
const SAMPLES_A_SIDE: u16 = 4;
const SAMPLES: u16 = SAMPLES_A_SIDE * SAMPLES_A_SIDE;
const OUTLINE_ROUNDS: u32 = 8;

/// The texels that one view gives.
struct Traced {
    normals: Vec<Texel>,
    colors: Vec<Texel>,
}

/// One of the images, as the sum of the views so far.
struct Sum {
    kind: MapKind,
    size: Size,
    texels: Vec<U16Vec4>,
}

impl Sum {
    fn new(kind: MapKind, size: Size) -> Self {
        let texels = vec![U16Vec4::ZERO; size.area() as usize];
        Self { kind, size, texels }
    }

    /// Each view is outlined by itself.
    fn add(&mut self, mut view: Vec<Texel>) {
        texels::outline(&mut view, self.size, self.kind, OUTLINE_ROUNDS);
        for (sum, texel) in self.texels.iter_mut().zip(view) {
            *sum += U8Vec4::from(texel.to_le_bytes()).as_u16vec4();
        }
    }

    fn into_mean(self) -> (MapKind, Image) {
        let mean = |sum: U16Vec4| Texel::from_le_bytes((sum / SAMPLES).as_u8vec4().to_array());
        let texels = self.texels.into_iter().map(mean).collect();
        (self.kind, Image::from_texels(self.size, texels))
    }
}

/// The model seen from -Y, with one sample for each texel.
struct View<'a> {
    high: &'a HighModel<'a>,
    size: Size,
    /// Where in a texel its sample is.
    offset: Vec2,
}

impl View<'_> {
    fn ray(&self, x: usize, y: usize) -> Ray {
        let bounds = self.high.bounds;
        let extent = bounds.max - bounds.min;
        let share = (Vec2::new(x as f32, y as f32) + self.offset) / self.size.as_vec2();
        Ray {
            origin: Vec3A::new(
                bounds.min.x + share.x * extent.x,
                bounds.center().y,
                bounds.max.z - share.y * extent.z,
            ),
            direction: Vec3A::NEG_Y,
        }
    }

    fn trace_band(&self, top: usize, normals: &mut [Texel], colors: &mut [Texel]) {
        let width = self.size.width as usize;
        let height = normals.len() / width;
        let mut tracer = self.high.tracer();
        for left in (0..width).step_by(TILE) {
            let row = |y| (left..width.min(left + TILE)).map(move |x| (x, y));
            let tile = (0..height).flat_map(row);
            let rays: Vec<_> = tile.clone().map(|(x, y)| self.ray(x, top + y)).collect();
            for ((x, y), hit) in tile.zip(tracer.outermost(&rays, self.high.longest_side())) {
                if let Some(hit) = hit {
                    let normal = hit.normal();
                    let seen = Vec3A::new(normal.x, -normal.z, -normal.y);
                    normals[y * width + x] = texels::of_normal(seen);
                    colors[y * width + x] = texels::of_color(hit.color());
                }
            }
        }
    }

    fn trace(&self) -> Traced {
        let mut normals = vec![EMPTY; self.size.area() as usize];
        let mut colors = normals.clone();
        let band = TILE * self.size.width as usize;
        let bands = normals
            .par_chunks_mut(band)
            .zip(colors.par_chunks_mut(band));
        bands.enumerate().for_each(|(number, (normals, colors))| {
            self.trace_band(number * TILE, normals, colors);
        });
        Traced { normals, colors }
    }
}

/// Bakes the normals and the colours of a model's front. Read it with [`Model::read_for_baking`].
/// With `is_null_normal` the normal map is empty, as it is for a `nullNormal` material.
pub fn bake_flat(
    high: &Model,
    size: Size,
    is_null_normal: bool,
    progress: Progress<'_>,
) -> Result<Vec<(MapKind, Image)>, BakeError> {
    traced_size(size, 0)?;
    let high = HighModel::new(high, "XZ")?;
    let mut normals = Sum::new(MapKind::Local, size);
    let mut colors = Sum::new(MapKind::Color, size);
    for sample in 0..SAMPLES {
        // The engine's pattern is off centre.
        let left = f32::from(sample % SAMPLES_A_SIDE);
        let down = f32::from(sample / SAMPLES_A_SIDE);
        let offset = 0.5 + Vec2::new(-left, down) / f32::from(SAMPLES_A_SIDE);
        let view = View {
            high: &high,
            size,
            offset,
        };
        let mut traced = view.trace();
        if is_null_normal {
            traced.normals.fill(EMPTY);
        }
        normals.add(traced.normals);
        colors.add(traced.colors);
        progress(SAMPLES.into());
    }
    Ok(vec![normals.into_mean(), colors.into_mean()])
}
