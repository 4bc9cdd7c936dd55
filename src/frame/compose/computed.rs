//! Arithmetic that gives what sampling one of the engine's simple textures would.

use naga::ir::MathFunction;

use crate::frame::inputs::ComputedTexture;
use crate::shader::builder::{Builder, Lane, Vector};

/// `_normalCubeMap` holds `128 + 127 · direction`, cut to bytes, which on average is 127.5 more
/// than 127 times the direction.
const DIRECTION_SCALE: f32 = 127.0 / 255.0;
const DIRECTION_OFFSET: f32 = 0.5;
/// Texel `i` of the 256 in `_specularTable` is the square of `4 · i / 255 - 3`, and lies at the
/// coordinate `(i + ½) / 256`.
const SPECULAR_SCALE: f32 = 4.0 * 256.0 / 255.0;
const SPECULAR_OFFSET: f32 = -3.0 - 2.0 / 255.0;

pub(super) fn sample(
    builder: &mut Builder,
    texture: ComputedTexture,
    coordinates: &[Lane],
) -> Vector {
    match texture {
        ComputedTexture::Solid(color) => {
            color.map(|channel| Lane::number(f32::from(channel) / 255.0))
        }
        ComputedTexture::Normalize => {
            let square = builder.dot(coordinates, coordinates);
            let inverse_length = builder.math(MathFunction::InverseSqrt, &[square]);
            let scale = builder.multiply(inverse_length, Lane::number(DIRECTION_SCALE));
            let mut color = [Lane::ONE; 4];
            for (channel, &coordinate) in color.iter_mut().zip(coordinates) {
                let scaled = builder.multiply(coordinate, scale);
                *channel = builder.add(scaled, Lane::number(DIRECTION_OFFSET));
            }
            color
        }
        ComputedTexture::SpecularCurve => {
            let scaled = builder.multiply(coordinates[0], Lane::number(SPECULAR_SCALE));
            let rise = builder.add(scaled, Lane::number(SPECULAR_OFFSET));
            let rise = builder.math(MathFunction::Saturate, &[rise]);
            [builder.multiply(rise, rise); 4]
        }
    }
}
