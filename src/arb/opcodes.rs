//! What each instruction computes, but for those that sample a texture.

use naga::ir::{BinaryOperator, MathFunction};

use super::Opcode;
use crate::shader::builder::{Builder, Lane, Lanes, Operation, Vector};

/// LIT keeps its exponent within this, either way.
pub(super) const MOST_LIT_EXPONENT: f32 = 128.0;

/// The result of an instruction that treats each component alike, from sources of equal length.
/// `None` for any other instruction.
pub(super) fn componentwise(
    builder: &mut Builder,
    opcode: Opcode,
    a: &[Lane],
    b: &[Lane],
    c: &[Lane],
) -> Option<Lanes> {
    use BinaryOperator::{Add, GreaterEqual, Less, Multiply, Subtract};
    use Operation::{Binary, Choose, Math};

    let zero = &[Lane::ZERO; 4][..a.len()];
    let one = &[Lane::ONE; 4][..a.len()];
    Some(match opcode {
        Opcode::Mov | Opcode::Swz | Opcode::Kil => a.into(),
        Opcode::Abs => builder.each(Math(MathFunction::Abs), &[a]),
        Opcode::Flr => builder.each(Math(MathFunction::Floor), &[a]),
        Opcode::Frc => builder.each(Math(MathFunction::Fract), &[a]),
        Opcode::Add => builder.each(Binary(Add), &[a, b]),
        Opcode::Sub => builder.each(Binary(Subtract), &[a, b]),
        Opcode::Mul => builder.each(Binary(Multiply), &[a, b]),
        Opcode::Min => builder.each(Math(MathFunction::Min), &[a, b]),
        Opcode::Max => builder.each(Math(MathFunction::Max), &[a, b]),
        Opcode::Sge => builder.each(Choose(GreaterEqual), &[a, b, one, zero]),
        Opcode::Slt => builder.each(Choose(Less), &[a, b, one, zero]),
        Opcode::Cmp => builder.each(Choose(Less), &[a, zero, b, c]),
        Opcode::Lrp => builder.each(Math(MathFunction::Mix), &[c, b, a]),
        Opcode::Mad => {
            let product = builder.each(Binary(Multiply), &[a, b]);
            builder.each(Binary(Add), &[&product, c])
        }
        _ => return None,
    })
}

/// Applies functions one after another.
fn chain(builder: &mut Builder, mut value: Lane, functions: &[MathFunction]) -> Lane {
    for &function in functions {
        value = builder.math(function, &[value]);
    }
    value
}

/// LIT's highlight, which is 0 where the light is behind the surface. 0 to the power of 0 is 1.
fn highlight(builder: &mut Builder, [diffuse, specular, _, exponent]: Vector) -> Lane {
    let base = builder.math(MathFunction::Max, &[specular, Lane::ZERO]);
    let least = Lane::number(-MOST_LIT_EXPONENT);
    let greatest = Lane::number(MOST_LIT_EXPONENT);
    let exponent = builder.math(MathFunction::Clamp, &[exponent, least, greatest]);
    let power = builder.math(MathFunction::Pow, &[base, exponent]);
    let power = builder.one(
        Operation::Choose(BinaryOperator::Equal),
        &[exponent, Lane::ZERO, Lane::ONE, power],
    );
    builder.one(
        Operation::Choose(BinaryOperator::Greater),
        &[diffuse, Lane::ZERO, power, Lane::ZERO],
    )
}

/// One component of the result of any instruction that is not [`componentwise`].
pub(super) fn component(
    builder: &mut Builder,
    opcode: Opcode,
    component: usize,
    a: Vector,
    b: Vector,
) -> Lane {
    use MathFunction::{Abs, Cos, Exp2, Floor, Fract, InverseSqrt, Log2, Max, Pow, Sin};

    let [x, y, z, _] = a;
    match (opcode, component) {
        (Opcode::Cos, _) | (Opcode::Scs, 0) => builder.math(Cos, &[x]),
        (Opcode::Sin, _) | (Opcode::Scs, 1) => builder.math(Sin, &[x]),
        (Opcode::Ex2, _) | (Opcode::Exp, 2) => builder.math(Exp2, &[x]),
        (Opcode::Lg2, _) => builder.math(Log2, &[x]),
        (Opcode::Pow, _) => builder.math(Pow, &[x, b[0]]),
        (Opcode::Arl, _) => builder.math(Floor, &[x]),
        (Opcode::Rsq, _) => chain(builder, x, &[Abs, InverseSqrt]),
        (Opcode::Rcp, _) => builder.divide(Lane::ONE, x),
        (Opcode::Exp, 0) => chain(builder, x, &[Floor, Exp2]),
        (Opcode::Exp, 1) => builder.math(Fract, &[x]),
        (Opcode::Log, 0) => chain(builder, x, &[Abs, Log2, Floor]),
        (Opcode::Log, 1) => {
            let size = builder.math(Abs, &[x]);
            let power_of_two = chain(builder, size, &[Log2, Floor, Exp2]);
            builder.divide(size, power_of_two)
        }
        (Opcode::Log, 2) => chain(builder, x, &[Abs, Log2]),
        (Opcode::Lit, 1) => builder.math(Max, &[x, Lane::ZERO]),
        (Opcode::Lit, 2) => highlight(builder, a),
        (Opcode::Dp3, _) => builder.dot(&a[..3], &b[..3]),
        (Opcode::Dp4, _) => builder.dot(&a, &b),
        (Opcode::Dph, _) => builder.dot(&[x, y, z, Lane::ONE], &b),
        (Opcode::Dst, 1) => builder.multiply(y, b[1]),
        (Opcode::Dst, 2) => z,
        (Opcode::Dst, 3) => b[3],
        (Opcode::Xpd, 0..3) => {
            let next = (component + 1) % 3;
            let last = (component + 2) % 3;
            let forwards = builder.multiply(a[next], b[last]);
            let backwards = builder.multiply(a[last], b[next]);
            builder.subtract(forwards, backwards)
        }
        // The specifications leave these components undefined.
        (Opcode::Scs | Opcode::Xpd, _) => Lane::ZERO,
        _ => Lane::ONE,
    }
}
