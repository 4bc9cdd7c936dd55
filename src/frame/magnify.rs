//! Finds the stages whose images are magnified on every pixel, so that they can be sampled without mips.
//!
//! The picture is the same, since such pixels read the first level anyway. A software driver is slow at
//! choosing the level.

use std::sync::Arc;

use glam::{Mat2, Vec2, Vec4};

use super::draw::{Draw, Layer, Picture};
use super::programs::Fixed;
use crate::arb::{Matrix, MatrixForm, Parameter};
use crate::material::Filter;
use crate::mesh::Mesh;

/// With more triangles than this, looking costs more than it can save.
const MOST: usize = 64;

/// A bound on the texels that a triangle crosses in one pixel. Each corner is in pixels, 1 / w, and texels.
fn steepest(corners: [(Vec2, f32, Vec2); 3]) -> f32 {
    let [first, second, third] = corners;
    let to_weights = Mat2::from_cols(second.0 - first.0, third.0 - first.0).inverse();
    let nearness = corners
        .iter()
        .fold(f32::INFINITY, |least, corner| least.min(corner.1));
    // With perspective the slope is that of (t - t here) / w over 1 / w, and the first is greatest at a corner.
    let slope_at = |here: Vec2| {
        let [a, b, c] = corners.map(|(_, inverse_w, texel)| (texel - here) * inverse_w);
        let slope = Mat2::from_cols(b - a, c - a) * to_weights;
        slope.x_axis.length().max(slope.y_axis.length()) / nearness
    };
    let slopes = corners.map(|corner| slope_at(corner.2));
    if nearness > 0.0 && slopes.iter().all(|slope| slope.is_finite()) {
        slopes.into_iter().fold(0.0, f32::max)
    } else {
        f32::INFINITY
    }
}

/// Whether a layer's image is magnified all over a mesh. `None` if the layer is not a plain stage with a mipmapped image.
fn is_magnified(layer: &Layer, mesh: &Mesh, pixels: Vec2) -> Option<bool> {
    let ([Picture::Texture(texture)], program) =
        (&layer.pictures[..], Fixed::MeshCoordinates.program())
    else {
        return None;
    };
    if !Arc::ptr_eq(&layer.programs[0], program)
        || texture.is_cube()
        || texture.filter != Filter::Mipmapped
    {
        return None;
    }
    let row = |wanted: Parameter| {
        let index = program
            .parameters
            .iter()
            .position(|read| read.parameter == wanted)?;
        Some(Vec4::from(layer.uniforms[0].get(index)?.value))
    };
    let [x, y, w] =
        [0, 1, 3].map(|index| row(Parameter::Matrix(Matrix::Mvp, MatrixForm::Plain, index)));
    let (x, y, w, s, t) = (
        x?,
        y?,
        w?,
        row(Parameter::Local(0))?,
        row(Parameter::Local(1))?,
    );
    let texels = Vec2::new(
        texture.base().width() as f32,
        texture.base().height() as f32,
    );
    let corner = |index: u32| {
        let vertex = &mesh.vertices()[index as usize];
        let (at, coordinates) = (
            vertex.position.extend(1.0),
            vertex.st.extend(0.0).extend(1.0),
        );
        let inverse_w = w.dot(at).recip();
        (
            Vec2::new(x.dot(at), y.dot(at)) * inverse_w * pixels / 2.0,
            inverse_w,
            Vec2::new(s.dot(coordinates), t.dot(coordinates)) * texels,
        )
    };
    Some(
        mesh.triangles()
            .iter()
            .all(|triangle| steepest(triangle.map(corner)) <= 1.0),
    )
}

/// Marks all of a draw's plain stages, or none: a software driver compiles a shader again for each mix of samplers.
pub(super) fn mark(draw: &mut Draw, size: [u32; 2]) {
    if draw.mesh.triangles().len() > MOST || !draw.instances.is_empty() {
        return;
    }
    let pixels = Vec2::from(size.map(|side| side as f32));
    let verdicts: smallvec::SmallVec<[_; 8]> = draw
        .layers
        .iter()
        .map(|layer| is_magnified(layer, &draw.mesh, pixels))
        .collect();
    if verdicts.contains(&Some(false)) {
        return;
    }
    for (layer, _) in draw
        .layers
        .iter_mut()
        .zip(verdicts)
        .filter(|(_, verdict)| verdict.is_some())
    {
        if let Picture::Texture(texture) = &layer.pictures[0] {
            layer.pictures[0] = Picture::Magnified(Arc::clone(texture));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_exact_face_on_and_covers_the_far_end_of_a_slope() {
        let triangle = |far: f32| {
            steepest([
                (Vec2::ZERO, 1.0, Vec2::ZERO),
                (Vec2::X * 100.0, far, Vec2::X * 50.0),
                (Vec2::Y * 100.0, 1.0, Vec2::Y * 50.0),
            ])
        };
        assert!((triangle(1.0) - 0.5).abs() < 1e-6);
        // Four times as far away, a pixel covers four times the mean.
        assert!(triangle(0.25) >= 2.0);
        assert_eq!(triangle(-1.0), f32::INFINITY);
    }
}
