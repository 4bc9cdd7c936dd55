//! The expression that each instruction computes. It has as many components as are written.

use super::{EsVersion, Writer};
use crate::arb::opcodes::MOST_LIT_EXPONENT;
use crate::arb::{Instruction, Opcode, Operand, Register, Target, TextureOperand};

pub(super) const ZEROS: &str = "vec4(0.0)";
pub(super) const XYZW: &[usize] = &[0, 1, 2, 3];
const XYZ: &[usize] = &[0, 1, 2];

/// A scalar or vector of these components.
fn vector(components: &[String]) -> String {
    let size = components.len();
    match components {
        [only] => only.clone(),
        [first, rest @ ..] if rest.iter().all(|it| it == first) => format!("vec{size}({first})"),
        _ => format!("vec{size}({})", components.join(", ")),
    }
}

pub(super) fn literal(numbers: &[f32]) -> String {
    let numbers: Vec<_> = numbers.iter().map(|number| format!("{number:?}")).collect();
    vector(&numbers)
}

/// What follows a `vec4` to pick these components.
pub(super) fn swizzle(components: &[usize]) -> String {
    if components == XYZW {
        return String::new();
    }
    let letters = components.iter().map(|&it| ['x', 'y', 'z', 'w'][it]);
    std::iter::once('.').chain(letters).collect()
}

impl Writer<'_> {
    /// A whole register. An address register that is never loaded has no name, and is 0.
    pub(super) fn register(&self, register: &Register) -> String {
        let names = &self.names;
        let name = match register {
            Register::Temporary(index) => names.temporaries.get(usize::from(*index)),
            Register::Address(index) => names.addresses.get(index),
            Register::Attribute(attribute) => names.attributes.get(attribute),
            Register::Output(output) => names.outputs.get(output),
            Register::Parameter(parameter) => names.parameters.get(parameter),
            Register::Constant(numbers) => return literal(numbers),
            &Register::Relative {
                array,
                address,
                offset,
            } => {
                let function = &names.arrays[&usize::from(array)];
                let address = self.register(&Register::Address(address));
                return match offset {
                    0 => format!("{function}({address}.x)"),
                    1.. => format!("{function}({address}.x + {offset}.0)"),
                    _ => format!("{function}({address}.x - {}.0)", -offset),
                };
            }
        };
        name.map_or(ZEROS, String::as_str).to_owned()
    }

    /// Some components of an operand, after its swizzle and signs. It needs no brackets.
    fn operand(&self, operand: &Operand, lanes: &[usize]) -> String {
        let named = self.names.constants.get(&operand.span.start);
        let number = |&lane: &usize| {
            let number = match (operand.swizzle[lane], &operand.register, named) {
                (Operand::ZERO, ..) => 0.0,
                (Operand::ONE, ..) => 1.0,
                (picked, Register::Constant(numbers), None) => numbers[usize::from(picked)],
                _ => return None,
            };
            Some(if operand.negate[lane] {
                -number
            } else {
                number
            })
        };
        if let Some(numbers) = lanes.iter().map(number).collect::<Option<Vec<_>>>() {
            return literal(&numbers);
        }
        let is_negated = lanes.iter().any(|&lane| operand.negate[lane]);
        let is_plain = |lane: &usize| number(lane).is_none() && operand.negate[*lane] == is_negated;
        if !lanes.iter().all(is_plain) {
            let one = |&lane: &usize| self.operand(operand, &[lane]);
            return vector(&lanes.iter().map(one).collect::<Vec<_>>());
        }
        let sign = if is_negated { "-" } else { "" };
        let name = named.map_or_else(|| self.register(&operand.register), String::clone);
        let picked: Vec<_> = lanes.iter().map(|&it| operand.swizzle[it].into()).collect();
        format!("{sign}{name}{}", swizzle(&picked))
    }

    fn source(&self, instruction: &Instruction, index: usize, lanes: &[usize]) -> String {
        let source = instruction.sources.get(index);
        source.map_or_else(String::new, |source| self.operand(source, lanes))
    }

    /// A texel, as a `vec4`.
    fn sample(&self, instruction: &Instruction, texture: TextureOperand) -> String {
        let TextureOperand { unit, target } = texture;
        let sampler = &self.names.samplers[&unit];
        let w = self.source(instruction, 0, &[3]);
        let projected = |lanes| {
            let value = self.source(instruction, 0, lanes);
            // Scaling a cube's direction changes nothing.
            if instruction.opcode == Opcode::Txp && target != Target::Cube {
                format!("{value} / {w}")
            } else {
                value
            }
        };
        let mut at = projected(&XYZ[..target.dimensions()]);
        if target.dimensions() == 1 {
            at = format!("vec2({at}, 0.5)");
        }
        if matches!(target, Target::Rect | Target::ShadowRect) {
            at = format!("{at} / vec2(textureSize({sampler}, 0))");
        }
        if target.is_shadow() {
            let depth = projected(&[2]);
            return format!("vec4(vec3(texture({sampler}, vec3({at}, {depth}))), 1.0)");
        }
        let function = match (self.version, target) {
            (EsVersion::V100, Target::Cube) => "textureCube",
            (EsVersion::V100, _) => "texture2D",
            _ => "texture",
        };
        match instruction.opcode {
            Opcode::Txb => format!("{function}({sampler}, {at}, {w})"),
            _ => format!("{function}({sampler}, {at})"),
        }
    }

    /// One component of the result of an instruction that GLSL has no operation on vectors for.
    fn component(&self, instruction: &Instruction, lane: usize) -> String {
        use Opcode::*;
        let a = |lanes: &[usize]| self.source(instruction, 0, lanes);
        let b = |lanes: &[usize]| self.source(instruction, 1, lanes);
        let x = a(&[0]);
        match (instruction.opcode, lane) {
            (Cmp, _) => {
                let c = self.source(instruction, 2, &[lane]);
                format!("{} < 0.0 ? {} : {c}", a(&[lane]), b(&[lane]))
            }
            (Cos, _) | (Scs, 0) => format!("cos({x})"),
            (Sin, _) | (Scs, 1) => format!("sin({x})"),
            (Ex2, _) | (Exp, 2) => format!("exp2({x})"),
            (Lg2, _) => format!("log2({x})"),
            (Pow, _) => format!("pow({x}, {})", b(&[0])),
            (Rsq, _) => format!("inversesqrt(abs({x}))"),
            (Rcp, _) => format!("1.0 / {x}"),
            (Exp, 0) => format!("exp2(floor({x}))"),
            (Exp, 1) => format!("fract({x})"),
            (Log, 0) => format!("floor(log2(abs({x})))"),
            (Log, 1) => format!("abs({x}) / exp2(floor(log2(abs({x}))))"),
            (Log, 2) => format!("log2(abs({x}))"),
            (Lit, 1) => format!("max({x}, 0.0)"),
            (Lit, 2) => {
                let (y, w, most) = (a(&[1]), a(&[3]), MOST_LIT_EXPONENT);
                let power = format!("pow(max({y}, 0.0), clamp({w}, -{most:?}, {most:?}))");
                format!("{x} > 0.0 ? ({w} == 0.0 ? 1.0 : {power}) : 0.0")
            }
            (Dp3, _) => format!("dot({}, {})", a(XYZ), b(XYZ)),
            (Dp4, _) => format!("dot({}, {})", a(XYZW), b(XYZW)),
            (Dph, _) => format!("dot(vec4({}, 1.0), {})", a(XYZ), b(XYZW)),
            (Dst, 1) => format!("{} * {}", a(&[1]), b(&[1])),
            (Dst, 2) => a(&[2]),
            (Dst, 3) => b(&[3]),
            (Xpd, 0..3) => format!("cross({}, {}){}", a(XYZ), b(XYZ), swizzle(&[lane])),
            // The specifications leave these components undefined.
            (Scs | Xpd, _) => "0.0".to_owned(),
            _ => "1.0".to_owned(),
        }
    }

    /// The components `lanes` of an instruction's result, before `_SAT`.
    pub(super) fn result(&self, instruction: &Instruction, lanes: &[usize]) -> String {
        use Opcode::*;
        if let Some(texture) = instruction.texture {
            return self.sample(instruction, texture) + &swizzle(lanes);
        }
        let [a, b, c] = [0, 1, 2].map(|index| self.source(instruction, index, lanes));
        let size = lanes.len();
        match instruction.opcode {
            Mov | Swz | Kil => a,
            Abs => format!("abs({a})"),
            Flr | Arl => format!("floor({a})"),
            Frc => format!("fract({a})"),
            Add => format!("{a} + {b}"),
            Sub => format!("{a} - {b}"),
            Mul => format!("{a} * {b}"),
            Mad => format!("{a} * {b} + {c}"),
            Min => format!("min({a}, {b})"),
            Max => format!("max({a}, {b})"),
            Lrp => format!("mix({c}, {b}, {a})"),
            Sge if size == 1 => format!("float({a} >= {b})"),
            Slt if size == 1 => format!("float({a} < {b})"),
            Sge => format!("vec{size}(greaterThanEqual({a}, {b}))"),
            Slt => format!("vec{size}(lessThan({a}, {b}))"),
            Xpd if lanes == XYZ => format!("cross({a}, {b})"),
            _ => {
                let component = |&lane: &usize| self.component(instruction, lane);
                vector(&lanes.iter().map(component).collect::<Vec<_>>())
            }
        }
    }
}
