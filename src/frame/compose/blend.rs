//! OpenGL's blending, done in a shader.

use naga::ir::MathFunction;

use crate::frame::draw::Blending;
use crate::material::{BlendFactor, Channels};
use crate::shader::builder::{Builder, Lane, Vector};

const ALPHA: usize = 3;

fn weight(
    builder: &mut Builder,
    factor: BlendFactor,
    channel: usize,
    source: Vector,
    destination: Vector,
) -> Lane {
    match factor {
        BlendFactor::Zero => Lane::ZERO,
        BlendFactor::One => Lane::ONE,
        BlendFactor::SrcColor => source[channel],
        BlendFactor::SrcAlpha => source[ALPHA],
        BlendFactor::DstColor => destination[channel],
        BlendFactor::DstAlpha => destination[ALPHA],
        BlendFactor::OneMinusSrcColor => builder.subtract(Lane::ONE, source[channel]),
        BlendFactor::OneMinusSrcAlpha => builder.subtract(Lane::ONE, source[ALPHA]),
        BlendFactor::OneMinusDstColor => builder.subtract(Lane::ONE, destination[channel]),
        BlendFactor::OneMinusDstAlpha => builder.subtract(Lane::ONE, destination[ALPHA]),
        BlendFactor::SrcAlphaSaturate if channel == ALPHA => Lane::ONE,
        BlendFactor::SrcAlphaSaturate => {
            let room = builder.subtract(Lane::ONE, destination[ALPHA]);
            builder.math(MathFunction::Min, &[source[ALPHA], room])
        }
    }
}

/// What the GPU would leave in an 8-bit picture after drawing `source` over `destination`.
pub(super) fn blend(
    builder: &mut Builder,
    blending: Blending,
    source: Vector,
    destination: Vector,
) -> Vector {
    let mut result = destination;
    for channel in 0..4 {
        if blending
            .masked
            .contains(Channels::from_bits_truncate(1 << channel))
        {
            continue;
        }
        let source_weight = weight(builder, blending.blend.source, channel, source, destination);
        let new = builder.multiply(source[channel], source_weight);
        let destination_weight = weight(
            builder,
            blending.blend.destination,
            channel,
            source,
            destination,
        );
        let old = builder.multiply(destination[channel], destination_weight);
        result[channel] = builder.add(new, old);
        // One term alone cannot pass 1.
        if new != Lane::ZERO && old != Lane::ZERO {
            result[channel] = builder.math(MathFunction::Min, &[result[channel], Lane::ONE]);
        }
    }
    result
}
