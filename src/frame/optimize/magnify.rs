//! Finds the images that a draw magnifies on every pixel, so that they can be sampled without mips.
//!
//! The picture is the same, since such pixels read the first level anyway. A software driver is
//! slow at choosing the level; a GPU gains nothing.

use glam::{Mat2, Vec2, Vec3, Vec4};
use smallvec::SmallVec;

use crate::arb::{Coordinate, Coordinates, Matrix, MatrixForm, Parameter};
use crate::frame::draw::{Draw, Shading};
use crate::frame::inputs::{ShaderInputs, TextureBinding, TextureIndex};
use crate::frame::layer::Layer;
use crate::frame::lighting::stage_coordinates;
use crate::image::Size;
use crate::material::Filter;
use crate::mesh::Vertex;
use crate::shader::VertexField;

/// With more triangles than this, looking costs more than it can save.
const MOST_TRIANGLES: usize = 64;
/// On fewer pixels, the gain is not worth the driver's compiling of one more shader.
const LEAST_AREA: u32 = 60_000;

/// A corner of a triangle on the screen.
#[derive(Clone, Copy)]
struct Corner {
    pixel: Vec2,
    inverse_w: f32,
    texel: Vec2,
}

/// A bound on the texels that a triangle crosses in one pixel.
fn steepest(corners: [Corner; 3]) -> f32 {
    let [first, second, third] = corners.map(|corner| corner.pixel);
    let to_weights = Mat2::from_cols(second - first, third - first).inverse();
    let least_inverse_w = corners
        .iter()
        .fold(f32::INFINITY, |least, corner| least.min(corner.inverse_w));
    // With perspective the slope is that of (t - t here) / w over 1 / w, and the first of those is
    // greatest at a corner.
    let slope_at = |here: Corner| {
        let [a, b, c] = corners.map(|corner| (corner.texel - here.texel) * corner.inverse_w);
        let slope = Mat2::from_cols(b - a, c - a) * to_weights;
        slope.x_axis.length().max(slope.y_axis.length()) / least_inverse_w
    };
    let slopes = corners.map(slope_at);
    if least_inverse_w > 0.0 && slopes.iter().all(|slope| slope.is_finite()) {
        slopes.into_iter().fold(0.0, f32::max)
    } else {
        f32::INFINITY
    }
}

/// A linear function of a vertex.
#[derive(Clone, Copy)]
enum Linear {
    OfPosition(Vec4),
    OfTexCoord(Vec4),
}

impl Linear {
    fn new(coordinate: &Coordinate, layer: &Layer, inputs: &ShaderInputs) -> Option<Self> {
        match coordinate {
            Coordinate::Constant(value) => Some(Self::OfPosition(Vec4::W * *value)),
            Coordinate::Dot(attribute, parameter) => {
                let row = layer.vertex_value(parameter, inputs)?;
                match layer.shape.feed.field(attribute.slot())? {
                    VertexField::Position => Some(Self::OfPosition(row)),
                    VertexField::TexCoord => Some(Self::OfTexCoord(row)),
                    _ => None,
                }
            }
        }
    }

    fn at(self, vertex: &Vertex) -> f32 {
        match self {
            Self::OfPosition(row) => row.dot(vertex.position.extend(1.0)),
            Self::OfTexCoord(row) => row.dot(vertex.st.extend(0.0).extend(1.0)),
        }
    }
}

/// A flat, mipmapped image of a draw, and where it is read.
struct Sample {
    layer: usize,
    /// An index into the layer's textures.
    slot: usize,
    image: TextureIndex,
    s: Linear,
    t: Linear,
    q: Linear,
}

impl Sample {
    fn new(layers: &[Layer], index: usize, slot: usize, inputs: &ShaderInputs) -> Option<Self> {
        let layer = &layers[index];
        let TextureBinding::Image(image) = layer.textures[slot] else {
            return None;
        };
        let texture = inputs.texture(image);
        if texture.filter != Filter::Mipmapped || texture.is_cube() {
            return None;
        }
        let programs = &layer.shape.programs;
        let unit = programs.fragment.textures[slot].unit;
        let coordinates = stage_coordinates(layer, inputs)
            .or_else(|| Coordinates::of(&programs.vertex, &programs.fragment, unit))?;
        Some(Self {
            layer: index,
            slot,
            image,
            s: Linear::new(&coordinates.s, layer, inputs)?,
            t: Linear::new(&coordinates.t, layer, inputs)?,
            q: Linear::new(&coordinates.q, layer, inputs)?,
        })
    }

    /// Whether it is cast through space, as a light's images are, and not wrapped around the mesh.
    fn is_projected(&self) -> bool {
        matches!(self.s, Linear::OfPosition(_))
    }

    fn is_magnified(&self, corners: &[Placed<'_>], inputs: &ShaderInputs) -> bool {
        let texels = inputs.texture(self.image).base().size().as_vec2();
        // Dividing by q is the same as a perspective whose w is w / q.
        let corner = |placed: &Placed<'_>| {
            let vertex = placed.vertex;
            let q = self.q.at(vertex);
            Corner {
                pixel: placed.pixel,
                inverse_w: placed.inverse_w * q,
                texel: Vec2::new(self.s.at(vertex), self.t.at(vertex)) / q * texels,
            }
        };
        let mut triangles = corners.as_chunks().0.iter();
        triangles.all(|triangle: &[_; 3]| steepest(triangle.each_ref().map(corner)) <= 1.0)
    }
}

/// A vertex on the screen.
struct Placed<'a> {
    vertex: &'a Vertex,
    pixel: Vec2,
    inverse_w: f32,
}

/// The corners of a draw's triangles. `None` if a program moves them, or one is behind the eye.
fn place<'a>(draw: &'a Draw, inputs: &ShaderInputs, size: Size) -> Option<Vec<Placed<'a>>> {
    let first = draw.layers().first()?;
    if !first.shape.programs.vertex.options.position_invariant {
        return None;
    }
    let clip_row = |row| {
        let parameter = Parameter::Matrix(Matrix::Mvp, MatrixForm::Plain, row);
        first.vertex_value(&parameter, inputs)
    };
    let to_x_y_w = [clip_row(0)?, clip_row(1)?, clip_row(3)?];
    let place = |&index: &u32| {
        let vertex = &draw.mesh.vertices()[index as usize];
        let clip = Vec3::from(to_x_y_w.map(|row| row.dot(vertex.position.extend(1.0))));
        (clip.z > 0.0).then(|| Placed {
            vertex,
            pixel: clip.truncate() / clip.z * size.as_vec2() / 2.0,
            inverse_w: clip.z.recip(),
        })
    };
    draw.triangles
        .indices(&draw.mesh)
        .iter()
        .map(place)
        .collect()
}

/// All of a draw's samples, or the projected ones, or none. A software driver compiles a shader
/// again for each mix of samplers, so there are no other mixes.
fn magnified(draw: &Draw, inputs: &ShaderInputs, size: Size) -> SmallVec<[Sample; 8]> {
    let mut samples = SmallVec::new();
    let Some(corners) = place(draw, inputs, size) else {
        return samples;
    };
    let layers = draw.layers();
    for (index, layer) in layers.iter().enumerate() {
        for slot in 0..layer.textures.len() {
            samples.extend(Sample::new(layers, index, slot, inputs));
        }
    }
    let is_magnified = |sample: &Sample| sample.is_magnified(&corners, inputs);
    if !samples.iter().all(is_magnified) {
        samples.retain(|sample| sample.is_projected());
        if !samples.iter().all(is_magnified) {
            samples.clear();
        }
    }
    samples
}

pub(super) fn mark(draw: &mut Draw, inputs: &ShaderInputs, size: Size) {
    let is_single = matches!(&draw.shading, Shading::Arb(arb) if arb.instances.is_empty());
    let triangle_count = draw.triangles.indices(&draw.mesh).len() / 3;
    if !is_single || triangle_count > MOST_TRIANGLES || draw.rect().area() < LEAST_AREA {
        return;
    }
    let samples = magnified(draw, inputs, size);
    if let Shading::Arb(arb) = &mut draw.shading {
        for sample in samples {
            arb.layers[sample.layer].textures[sample.slot] =
                TextureBinding::Magnified(sample.image);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For a triangle that has half a texel on each pixel, with one corner at this 1 / w.
    fn steepest_with(inverse_w: f32) -> f32 {
        let corner = |pixel: Vec2, inverse_w| Corner {
            pixel,
            inverse_w,
            texel: pixel / 2.0,
        };
        steepest([
            corner(Vec2::ZERO, 1.0),
            corner(Vec2::X * 100.0, inverse_w),
            corner(Vec2::Y * 100.0, 1.0),
        ])
    }

    #[test]
    fn the_bound_is_exact_face_on_and_covers_the_far_end_of_a_slope() {
        assert!((steepest_with(1.0) - 0.5).abs() < 1e-6);
        // Four times as far away, a pixel covers four times the mean.
        assert!(steepest_with(0.25) >= 2.0);
        assert_eq!(steepest_with(-1.0), f32::INFINITY);
    }
}
