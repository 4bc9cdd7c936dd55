//! Appends a program's instructions to a naga function. A [`Host`] says where its bindings come
//! from, so the same code serves exported shaders and the renderer.

use std::collections::BTreeMap;

use naga::ir::{self, BinaryOperator, Expression, MathFunction};
use smallvec::SmallVec;

use super::ir::ADDRESS_REGISTERS;
use super::{
    Attribute, Fog, Instruction, Opcode, Operand, Options, Output, Parameter, Program, Register,
    Target, TextureOperand, opcodes,
};
use crate::shader::builder::{Builder, Expr, Lane, Lanes, Operation, SampledTexture, Vector};

/// What a program finds on a texture unit.
pub(crate) enum Texels {
    Sampled(SampledTexture),
    /// The host knows the colour at the coordinates without sampling.
    Known(Vector),
}

/// Supplies what a program reads.
pub(crate) trait Host {
    /// `needed` tells which components the program uses; the others may be anything.
    fn attribute(
        &mut self,
        builder: &mut Builder,
        attribute: Attribute,
        needed: [bool; 4],
    ) -> Vector;

    fn parameter(&mut self, builder: &mut Builder, parameter: &Parameter) -> Vector;

    /// A pointer to the program's array with this index, if the host keeps its elements side by
    /// side.
    fn array(&mut self, _builder: &mut Builder, _index: usize) -> Option<Expr> {
        None
    }

    fn texture(&mut self, builder: &mut Builder, unit: u8, coordinates: &[Lane]) -> Texels;
}

/// What a program computes.
#[derive(Default)]
pub(crate) struct Results {
    pub outputs: BTreeMap<Output, Vector>,
    /// The fragment is discarded if any of these is below zero. That is left to the end, because
    /// discarding earlier would spoil the derivatives of later texture reads.
    pub kills: Vec<Lane>,
}

impl Results {
    /// A result, with zeros where nothing was written.
    pub fn get(&self, output: Output) -> Vector {
        self.outputs
            .get(&output)
            .copied()
            .unwrap_or([Lane::ZERO; 4])
    }

    /// What a fragment program reads of a vertex program's result.
    pub fn varying(&self, builder: &mut Builder, output: Output) -> Vector {
        let value = self.get(output);
        match output {
            Output::Color { .. } => padded(&saturate(builder, &value)),
            Output::FogCoord => [value[0], Lane::ZERO, Lane::ZERO, Lane::ONE],
            _ => value,
        }
    }
}

fn padded(lanes: &[Lane]) -> Vector {
    std::array::from_fn(|index| lanes.get(index).copied().unwrap_or(Lane::ZERO))
}

fn saturate(builder: &mut Builder, lanes: &[Lane]) -> Lanes {
    builder.each(Operation::Math(MathFunction::Saturate), &[lanes])
}

fn divide(builder: &mut Builder, lanes: &[Lane], divisors: &[Lane]) -> Lanes {
    builder.each(
        Operation::Binary(BinaryOperator::Divide),
        &[lanes, divisors],
    )
}

/// `fragment.position` from the position that the API gives. If the API counts rows from the other
/// end, `flipped_within` is the target's height.
pub(crate) fn fragment_position(
    builder: &mut Builder,
    [mut x, mut y, z, w]: Vector,
    options: &Options,
    flipped_within: Option<Lane>,
) -> Vector {
    if let Some(height) = flipped_within {
        y = builder.subtract(height, y);
    }
    if options.pixel_center_integer {
        x = builder.subtract(x, Lane::number(0.5));
        y = builder.subtract(y, Lane::number(0.5));
    }
    [x, y, z, w]
}

struct Emitter<'a, H> {
    builder: &'a mut Builder,
    host: &'a mut H,
    program: &'a Program,
    temporaries: Vec<Vector>,
    addresses: [Option<Expr>; ADDRESS_REGISTERS as usize],
    /// Pointers to the arrays that have been copied to variables.
    arrays: Vec<Option<Expr>>,
    results: Results,
}

impl<H: Host> Emitter<'_, H> {
    fn register(&mut self, register: &Register, needed: [bool; 4]) -> Vector {
        match *register {
            Register::Temporary(index) => self.temporaries[usize::from(index)],
            Register::Attribute(attribute) => self.host.attribute(self.builder, attribute, needed),
            Register::Parameter(ref parameter) => self.host.parameter(self.builder, parameter),
            Register::Constant(numbers) => numbers.map(Lane::number),
            Register::Relative {
                array,
                address,
                offset,
            } => self.element(array.into(), address.into(), offset),
            Register::Address(_) | Register::Output(_) => [Lane::ZERO; 4],
        }
    }

    fn array_pointer(&mut self, index: usize) -> Expr {
        if let Some(pointer) = self.arrays[index].or_else(|| self.host.array(self.builder, index)) {
            return pointer;
        }
        let array = &self.program.arrays[index];
        let mut components = Vec::new();
        for item in &array.items {
            let lanes = self.register(item, [true; 4]);
            components.push(self.builder.gather(&lanes));
        }
        let ty = self.builder.vec4_array(array.items.len());
        let value = self.builder.append(Expression::Compose { ty, components });
        let pointer = self.builder.local(&array.name.replace('$', "_"), ty, value);
        self.arrays[index] = Some(pointer);
        pointer
    }

    /// An index out of range reads zeros, as on Mesa.
    fn element(&mut self, array: usize, address: usize, offset: i16) -> Vector {
        let base = self.array_pointer(array);
        let builder = &mut *self.builder;
        let address = self.addresses[address].map_or(Lane::ZERO, Lane::Scalar);
        let wanted = builder.add(address, Lane::number(offset.into()));
        let wanted = builder.opaque(wanted);
        let last = Lane::number((self.program.arrays[array].items.len() - 1) as f32);
        let clamped = builder.math(MathFunction::Clamp, &[wanted, Lane::ZERO, last]);
        let index = builder.gather(&[clamped]);
        let index = builder.convert(index, ir::ScalarKind::Uint);
        let pointer = builder.append(Expression::Access { base, index });
        let value = Lane::split(builder.load(pointer));
        padded(&builder.each(
            Operation::Choose(BinaryOperator::Equal),
            &[&[wanted; 4], &[clamped; 4], &value, &[Lane::ZERO; 4]],
        ))
    }

    /// The components of a source that the instruction reads, after its swizzle and signs. The
    /// others are zero.
    fn source(&mut self, instruction: &Instruction, index: usize) -> Vector {
        let source = &instruction.sources[index];
        let mut is_read = [false; 4];
        for component in instruction.written() {
            for lane in instruction.reads(index, component) {
                is_read[lane] = true;
            }
        }
        let read: SmallVec<[usize; 4]> = (0..4).filter(|&lane| is_read[lane]).collect();

        let mut needed = [false; 4];
        for &lane in &read {
            if let Some(is_needed) = needed.get_mut(usize::from(source.swizzle[lane])) {
                *is_needed = true;
            }
        }
        let value = self.register(&source.register, needed);
        let mut lanes = [Lane::ZERO; 4];
        for &lane in &read {
            lanes[lane] = match source.swizzle[lane] {
                Operand::ZERO => Lane::ZERO,
                Operand::ONE => Lane::ONE,
                component => value[usize::from(component)],
            };
        }

        let negated: SmallVec<[usize; 4]> = read
            .into_iter()
            .filter(|&lane| source.negate[lane])
            .collect();
        if !negated.is_empty() {
            let values: Lanes = negated.iter().map(|&lane| lanes[lane]).collect();
            let values = self.builder.each(Operation::Negate, &[&values]);
            for (lane, value) in negated.into_iter().zip(values) {
                lanes[lane] = value;
            }
        }
        lanes
    }

    fn sample(&mut self, opcode: Opcode, operand: TextureOperand, [s, t, r, q]: Vector) -> Vector {
        let TextureOperand { unit, target } = operand;
        let builder = &mut *self.builder;
        let mut coordinates = Lanes::from(&[s, t, r][..target.dimensions()]);
        if target.is_shadow() {
            coordinates.push(r);
        }
        // Scaling a cube's direction changes nothing.
        if opcode == Opcode::Txp && target != Target::Cube {
            coordinates = divide(builder, &coordinates, &[q; 3][..coordinates.len()]);
        }
        let depth_or_bias = if target.is_shadow() {
            coordinates.pop()
        } else {
            (opcode == Opcode::Txb).then_some(q)
        };
        let texture = match self.host.texture(builder, unit, &coordinates) {
            Texels::Sampled(texture) => texture,
            Texels::Known(color) => return color,
        };

        if target.dimensions() == 1 {
            coordinates.push(Lane::number(0.5));
        }
        if matches!(target, Target::Rect | Target::ShadowRect) {
            let size = builder.append(Expression::ImageQuery {
                image: texture.image,
                query: ir::ImageQuery::Size { level: None },
            });
            let size = builder.convert(size, ir::ScalarKind::Float);
            coordinates = divide(builder, &coordinates, &Lane::components(size, 2));
        }
        builder.sample(texture, target.kind(), &coordinates, depth_or_bias)
    }

    /// The written components of an instruction's result.
    fn result(&mut self, instruction: &Instruction) -> Lanes {
        let mut sources = [[Lane::ZERO; 4]; 3];
        for (index, source) in sources[..instruction.sources.len()].iter_mut().enumerate() {
            *source = self.source(instruction, index);
        }
        let written = |value: &Vector| -> Lanes {
            instruction
                .written()
                .map(|component| value[component])
                .collect()
        };
        let opcode = instruction.opcode;
        if let Some(texture) = instruction.texture {
            return written(&self.sample(opcode, texture, sources[0]));
        }
        let [a, b, c] = sources.each_ref().map(written);
        if let Some(result) = opcodes::componentwise(self.builder, opcode, &a, &b, &c) {
            return result;
        }
        let mut result = Lanes::new();
        for component in instruction.written() {
            result.push(opcodes::component(
                self.builder,
                opcode,
                component,
                sources[0],
                sources[1],
            ));
        }
        result
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let mut result = self.result(instruction);
        if instruction.saturate {
            result = saturate(self.builder, &result);
        }
        let destination = instruction.destination.as_ref();
        let register = match destination.map(|destination| &destination.register) {
            Some(&Register::Temporary(index)) => {
                let index = usize::from(index);
                if let Some(&first) = result.first() {
                    self.builder.name(first, &self.program.temporaries[index]);
                }
                &mut self.temporaries[index]
            }
            Some(&Register::Output(output)) => self
                .results
                .outputs
                .entry(output)
                .or_insert([Lane::ZERO; 4]),
            Some(&Register::Address(index)) => {
                self.addresses[usize::from(index)] = Some(self.builder.gather(&result));
                return;
            }
            // Only KIL has no destination.
            _ => {
                self.results.kills.extend(result);
                return;
            }
        };
        for (component, lane) in instruction.written().zip(result) {
            register[component] = lane;
        }
    }

    /// What `ARB_position_invariant` stands for.
    fn fixed_position(&mut self) {
        let attribute = self.program.position_attribute();
        let position = self.host.attribute(self.builder, attribute, [true; 4]);
        let mut clip = [Lane::ZERO; 4];
        for (row, coordinate) in (0..).zip(&mut clip) {
            let row = self.host.parameter(self.builder, &Parameter::mvp_row(row));
            *coordinate = self.builder.dot(&position, &row);
        }
        self.results.outputs.insert(Output::Position, clip);
    }

    /// What the `ARB_fog` options stand for.
    fn fog(&mut self, fog: Fog) {
        let builder = &mut *self.builder;
        let color = self.host.parameter(builder, &Parameter::fog_color());
        let [density, _, end, scale] = self.host.parameter(builder, &Parameter::fog_params());
        let only_x = [true, false, false, false];
        let [distance, ..] = self.host.attribute(builder, Attribute::FogCoord, only_x);

        let clearness = if fog == Fog::Linear {
            let remaining = builder.subtract(end, distance);
            builder.multiply(remaining, scale)
        } else {
            let mut depth = builder.multiply(density, distance);
            if fog == Fog::Exp2 {
                depth = builder.multiply(depth, depth);
            }
            let negated = builder.one(Operation::Negate, &[depth]);
            builder.math(MathFunction::Exp, &[negated])
        };
        let clearness = builder.math(MathFunction::Saturate, &[clearness]);
        let clear = saturate(builder, &self.results.get(Output::FragmentColor(0)));
        let mut fogged = builder.each(
            Operation::Math(MathFunction::Mix),
            &[&color[..3], &clear[..3], &[clearness; 3]],
        );
        fogged.push(clear[3]);
        self.results
            .outputs
            .insert(Output::FragmentColor(0), padded(&fogged));
    }
}

/// Appends a program to the function being built. Unwritten values are 0, as on Mesa.
pub(crate) fn emit(builder: &mut Builder, host: &mut impl Host, program: &Program) -> Results {
    let mut emitter = Emitter {
        builder,
        host,
        program,
        temporaries: vec![[Lane::ZERO; 4]; program.temporaries.len()],
        addresses: Default::default(),
        arrays: vec![None; program.arrays.len()],
        results: Results::default(),
    };
    if program.options.position_invariant {
        emitter.fixed_position();
    }
    for instruction in &program.instructions {
        emitter.instruction(instruction);
    }
    if let Some(fog) = program.options.fog {
        emitter.fog(fog);
    }
    emitter.results
}
