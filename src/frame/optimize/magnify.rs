//! Finds the stages whose images are magnified on every pixel, so that they can be sampled without
//! mips.
//!
//! The picture is the same, since such pixels read the first level anyway. A software driver is
//! slow at choosing the level; a GPU gains nothing.

use glam::{Mat2, Vec2};

use crate::frame::draw::{Draw, Shading};
use crate::frame::inputs::{ShaderInputs, TextureBinding};
use crate::frame::layer::Layer;
use crate::frame::lighting::MeshMapping;
use crate::image::Size;
use crate::material::Filter;
use crate::mesh::Mesh;

/// With more triangles than this, looking costs more than it can save.
const MOST_TRIANGLES: usize = 64;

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

/// Whether a layer's image is magnified all over a mesh. `None` if the layer is not a plain stage
/// with a flat, mipmapped image.
fn is_magnified(layer: &Layer, inputs: &ShaderInputs, mesh: &Mesh, size: Size) -> Option<bool> {
    let &TextureBinding::Image(index) = layer.textures.first()? else {
        return None;
    };
    let texture = inputs.texture(index);
    if texture.filter != Filter::Mipmapped {
        return None;
    }
    let mapping = MeshMapping::of(layer, inputs)?;
    let texels = texture.base().size().as_vec2();
    let corner = |index: u32| {
        let vertex = &mesh.vertices()[index as usize];
        let position = vertex.position.extend(1.0);
        let st = vertex.st.extend(0.0).extend(1.0);
        let inverse_w = mapping.clip_w.dot(position).recip();
        let on_screen =
            Vec2::new(mapping.clip_x.dot(position), mapping.clip_y.dot(position)) * inverse_w;
        Corner {
            pixel: on_screen * size.as_vec2() / 2.0,
            inverse_w,
            texel: Vec2::new(mapping.matrix_s.dot(st), mapping.matrix_t.dot(st)) * texels,
        }
    };
    let mut triangles = mesh.triangles().iter();
    Some(triangles.all(|triangle| steepest(triangle.map(corner)) <= 1.0))
}

/// Marks all of a draw's plain stages, or none, since a software driver compiles a shader again
/// for each mix of samplers.
pub(super) fn mark(draw: &mut Draw, inputs: &ShaderInputs, size: Size) {
    let Shading::Arb(arb) = &mut draw.shading else {
        return;
    };
    if draw.mesh.triangles().len() > MOST_TRIANGLES || !arb.instances.is_empty() {
        return;
    }
    let verdicts: smallvec::SmallVec<[_; 8]> = arb
        .layers
        .iter()
        .map(|layer| is_magnified(layer, inputs, &draw.mesh, size))
        .collect();
    if verdicts.contains(&Some(false)) {
        return;
    }
    for (layer, verdict) in arb.layers.iter_mut().zip(verdicts) {
        if verdict == Some(true)
            && let TextureBinding::Image(index) = layer.textures[0]
        {
            layer.textures[0] = TextureBinding::Magnified(index);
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
