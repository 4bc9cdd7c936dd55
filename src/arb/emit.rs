//! Appends a program's instructions to a naga function. A [`Host`] says where its bindings come from, so the
//! same code serves exported shaders and the renderer.

use std::collections::BTreeMap;

use naga::ir::{self, BinaryOperator as B, Expression, MathFunction as M};

use super::{
    Attribute, Fog, Instruction, Matrix, MatrixForm, Opcode, Operand, Options, Output, Parameter,
    Program, Register, Target,
};
use crate::shader::builder::{Builder, Each, Expr, Lane, Lanes, Vector};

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
    /// A pointer to the program's array with this index, if the host keeps its elements side by side.
    fn array(&mut self, _builder: &mut Builder, _index: usize) -> Option<Expr> {
        None
    }
    /// The texture and sampler of a unit. If the host knows what is at `coordinates` without sampling, it
    /// returns that as the `Err`.
    fn texture(
        &mut self,
        builder: &mut Builder,
        unit: u8,
        coordinates: &[Lane],
    ) -> Result<[Expr; 2], Vector>;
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
            Output::Color { .. } => vector(&builder.each(Each::Math(M::Saturate), &[&value])),
            Output::FogCoord => [value[0], Lane::ZERO, Lane::ZERO, Lane::ONE],
            _ => value,
        }
    }
}

fn vector(lanes: &[Lane]) -> Vector {
    std::array::from_fn(|index| lanes.get(index).copied().unwrap_or(Lane::ZERO))
}

/// `fragment.position` from the position that the API gives. `height` is needed only if `flip`.
pub(crate) fn fragment_position(
    builder: &mut Builder,
    [x, y, z, w]: Vector,
    options: &Options,
    flip: Option<Lane>,
) -> Vector {
    let y = flip.map_or(y, |height| builder.binary(B::Subtract, height, y));
    let [x, y] = [x, y].map(|at| {
        if options.pixel_center_integer {
            builder.binary(B::Subtract, at, Lane::number(0.5))
        } else {
            at
        }
    });
    [x, y, z, w]
}

struct Emitter<'a, H> {
    builder: &'a mut Builder,
    host: &'a mut H,
    program: &'a Program,
    temporaries: Vec<Vector>,
    addresses: [Option<Expr>; 2],
    arrays: Vec<Option<Expr>>,
    results: Results,
}

impl<H: Host> Emitter<'_, H> {
    fn name(&mut self, lanes: &[Lane], name: &str) {
        if let Some(&(Lane::Scalar(value) | Lane::Of(value, ..))) =
            lanes.first().filter(|_| !self.builder.scalarize)
            && !self.builder.body.function.expressions[value].needs_pre_emit()
        {
            self.builder
                .body
                .function
                .named_expressions
                .entry(value)
                .or_insert_with(|| name.replace('$', "_"));
        }
    }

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
        let element = |item| {
            let lanes = self.register(item, [true; 4]);
            self.builder.gather(&lanes)
        };
        let components = array.items.iter().map(element).collect();
        let ty = self.builder.vec4_array(array.items.len());
        let value = self.builder.add(Expression::Compose { ty, components });
        *self.arrays[index].insert(self.builder.local(&array.name.replace('$', "_"), ty, value))
    }

    /// An index out of range reads zeros, as on Mesa.
    fn element(&mut self, array: usize, address: usize, offset: i16) -> Vector {
        let base = self.array_pointer(array);
        let builder = &mut *self.builder;
        let address = self.addresses[address].map_or(Lane::ZERO, Lane::Scalar);
        let wanted = builder.binary(B::Add, address, Lane::number(offset.into()));
        let last = Lane::number((self.program.arrays[array].items.len() - 1) as f32);
        let wanted = builder.opaque(wanted);
        let clamped = builder.math(M::Clamp, &[wanted, Lane::ZERO, last]);
        let index = builder.gather(&[clamped]);
        let index = builder.convert(index, ir::ScalarKind::Uint);
        let pointer = builder.add(Expression::Access { base, index });
        let value = Lane::split(builder.load(pointer));
        vector(&builder.each(
            Each::Choose(B::Equal),
            &[&[wanted; 4], &[clamped; 4], &value, &[Lane::ZERO; 4]],
        ))
    }

    /// The components of a source that the instruction reads; the others are zero.
    fn source(&mut self, instruction: &Instruction, index: usize) -> Vector {
        let source = &instruction.sources[index];
        let (mut read, mut needed) = ([false; 4], [false; 4]);
        for lane in instruction
            .written()
            .flat_map(|component| instruction.reads(index, component))
        {
            read[lane] = true;
            needed
                .get_mut(usize::from(source.swizzle[lane]))
                .into_iter()
                .for_each(|needed| *needed = true);
        }
        let value = self.register(&source.register, needed);
        let pick = |component: u8| {
            value
                .get(usize::from(component))
                .copied()
                .unwrap_or(Lane::number(f32::from(component == Operand::ONE)))
        };
        let mut lanes: Vector = std::array::from_fn(|lane| {
            if read[lane] {
                pick(source.swizzle[lane])
            } else {
                Lane::ZERO
            }
        });
        let negated: smallvec::SmallVec<[usize; 4]> = (0..4)
            .filter(|&lane| read[lane] && source.negate[lane])
            .collect();
        if !negated.is_empty() {
            let values = self.builder.each(
                Each::Negate,
                &[&negated.iter().map(|&lane| lanes[lane]).collect::<Lanes>()],
            );
            negated
                .into_iter()
                .zip(values)
                .for_each(|(lane, value)| lanes[lane] = value);
        }
        lanes
    }

    fn sample(
        &mut self,
        opcode: Opcode,
        super::TextureOperand { unit, target }: super::TextureOperand,
        [s, t, r, q]: Vector,
    ) -> Vector {
        let builder = &mut *self.builder;
        let mut used = Lanes::from(&[s, t, r][..target.dimensions()]);
        used.extend(target.is_shadow().then_some(r));
        // Scaling a cube's direction changes nothing.
        if opcode == Opcode::Txp && target != Target::Cube {
            used = builder.each(Each::Binary(B::Divide), &[&used, &[q; 3][..used.len()]]);
        }
        let extra = if target.is_shadow() {
            used.pop()
        } else {
            (opcode == Opcode::Txb).then_some(q)
        };
        let texture = match self.host.texture(builder, unit, &used) {
            Ok(texture) => texture,
            Err(known) => return known,
        };
        if target.dimensions() == 1 {
            used.push(Lane::number(0.5));
        }
        if matches!(target, Target::Rect | Target::ShadowRect) {
            let size = builder.add(Expression::ImageQuery {
                image: texture[0],
                query: ir::ImageQuery::Size { level: None },
            });
            let size = builder.convert(size, ir::ScalarKind::Float);
            used = builder.each(
                Each::Binary(B::Divide),
                &[&used, &[0, 1].map(|axis| Lane::Of(size, 2, axis))],
            );
        }
        builder.sample(texture, target.kind(), &used, extra)
    }

    /// The instructions that treat each component alike, on the written components only.
    fn componentwise(&mut self, opcode: Opcode, [a, b, c]: [&[Lane]; 3]) -> Option<Lanes> {
        let (zero, one) = (&[Lane::ZERO; 4][..a.len()], &[Lane::ONE; 4][..a.len()]);
        let builder = &mut *self.builder;
        Some(match opcode {
            Opcode::Mov | Opcode::Swz | Opcode::Kil => a.into(),
            Opcode::Abs => builder.each(Each::Math(M::Abs), &[a]),
            Opcode::Flr => builder.each(Each::Math(M::Floor), &[a]),
            Opcode::Frc => builder.each(Each::Math(M::Fract), &[a]),
            Opcode::Add => builder.each(Each::Binary(B::Add), &[a, b]),
            Opcode::Sub => builder.each(Each::Binary(B::Subtract), &[a, b]),
            Opcode::Mul => builder.each(Each::Binary(B::Multiply), &[a, b]),
            Opcode::Min => builder.each(Each::Math(M::Min), &[a, b]),
            Opcode::Max => builder.each(Each::Math(M::Max), &[a, b]),
            Opcode::Sge => builder.each(Each::Choose(B::GreaterEqual), &[a, b, one, zero]),
            Opcode::Slt => builder.each(Each::Choose(B::Less), &[a, b, one, zero]),
            Opcode::Cmp => builder.each(Each::Choose(B::Less), &[a, zero, b, c]),
            Opcode::Lrp => builder.each(Each::Math(M::Mix), &[c, b, a]),
            Opcode::Mad => {
                let product = builder.each(Each::Binary(B::Multiply), &[a, b]);
                builder.each(Each::Binary(B::Add), &[&product, c])
            }
            _ => return None,
        })
    }

    /// One component of the result of any other instruction.
    fn component(&mut self, opcode: Opcode, component: usize, a: Vector, b: Vector) -> Lane {
        let builder = &mut *self.builder;
        let [x, y, _, w] = a;
        let mut math = |function, operands: &[Lane]| builder.math(function, operands);
        match (opcode, component) {
            (Opcode::Cos, _) | (Opcode::Scs, 0) => math(M::Cos, &[x]),
            (Opcode::Sin, _) | (Opcode::Scs, 1) => math(M::Sin, &[x]),
            (Opcode::Ex2, _) | (Opcode::Exp, 2) => math(M::Exp2, &[x]),
            (Opcode::Lg2, _) => math(M::Log2, &[x]),
            (Opcode::Pow, _) => math(M::Pow, &[x, b[0]]),
            (Opcode::Arl, _) => math(M::Floor, &[x]),
            (Opcode::Exp, 1) => math(M::Fract, &[x]),
            (Opcode::Exp, 0) => [M::Floor, M::Exp2]
                .into_iter()
                .fold(x, |value, function| math(function, &[value])),
            (Opcode::Rsq, _) => [M::Abs, M::InverseSqrt]
                .into_iter()
                .fold(x, |value, function| math(function, &[value])),
            (Opcode::Log, 0) => [M::Abs, M::Log2, M::Floor]
                .into_iter()
                .fold(x, |value, function| math(function, &[value])),
            (Opcode::Log, 2) => [M::Abs, M::Log2]
                .into_iter()
                .fold(x, |value, function| math(function, &[value])),
            (Opcode::Log, 1) => {
                let size = math(M::Abs, &[x]);
                let power = [M::Log2, M::Floor, M::Exp2]
                    .into_iter()
                    .fold(size, |value, function| math(function, &[value]));
                builder.binary(B::Divide, size, power)
            }
            (Opcode::Lit, 1) => math(M::Max, &[x, Lane::ZERO]),
            (Opcode::Lit, 2) => {
                let (base, power) = (
                    math(M::Max, &[y, Lane::ZERO]),
                    math(M::Clamp, &[w, Lane::number(-128.0), Lane::number(128.0)]),
                );
                let raised = math(M::Pow, &[base, power]);
                let raised = builder.one(
                    Each::Choose(B::Equal),
                    &[power, Lane::ZERO, Lane::ONE, raised],
                );
                builder.one(
                    Each::Choose(B::Greater),
                    &[x, Lane::ZERO, raised, Lane::ZERO],
                )
            }
            (Opcode::Rcp, _) => builder.binary(B::Divide, Lane::ONE, x),
            (Opcode::Dp3, _) => builder.dot(&a[..3], &b[..3]),
            (Opcode::Dp4, _) => builder.dot(&a, &b),
            (Opcode::Dph, _) => builder.dot(&[x, y, a[2], Lane::ONE], &b),
            (Opcode::Dst, 1) => builder.binary(B::Multiply, y, b[1]),
            (Opcode::Dst, 2) => a[2],
            (Opcode::Dst, 3) => b[3],
            (Opcode::Xpd, 0..3) => {
                let (next, last) = ((component + 1) % 3, (component + 2) % 3);
                let (first, second) = (
                    builder.binary(B::Multiply, a[next], b[last]),
                    builder.binary(B::Multiply, a[last], b[next]),
                );
                builder.binary(B::Subtract, first, second)
            }
            (Opcode::Scs | Opcode::Xpd, _) => Lane::ZERO,
            _ => Lane::ONE,
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let mut sources = [[Lane::ZERO; 4]; 3];
        for (index, source) in sources
            .iter_mut()
            .enumerate()
            .take(instruction.sources.len())
        {
            *source = self.source(instruction, index);
        }
        let masked = |value: &Vector| {
            instruction
                .written()
                .map(|component| value[component])
                .collect::<Lanes>()
        };
        let ([a, b, c], opcode) = (sources.each_ref().map(masked), instruction.opcode);
        let mut value = match instruction.texture {
            Some(texture) => masked(&self.sample(opcode, texture, sources[0])),
            None => self.componentwise(opcode, [&a, &b, &c]).unwrap_or_else(|| {
                instruction
                    .written()
                    .map(|component| self.component(opcode, component, sources[0], sources[1]))
                    .collect()
            }),
        };
        if instruction.saturate {
            value = self.builder.each(Each::Math(M::Saturate), &[&value]);
        }
        let program = self.program;
        let target = match instruction
            .destination
            .as_ref()
            .map(|destination| &destination.register)
        {
            Some(&Register::Temporary(index)) => {
                self.name(&value, &program.temporaries[usize::from(index)]);
                &mut self.temporaries[usize::from(index)]
            }
            Some(&Register::Output(output)) => self
                .results
                .outputs
                .entry(output)
                .or_insert([Lane::ZERO; 4]),
            Some(&Register::Address(index)) => {
                return self.addresses[usize::from(index)] = Some(self.builder.gather(&value));
            }
            _ => return self.results.kills.extend(value),
        };
        instruction
            .written()
            .zip(value)
            .for_each(|(component, lane)| target[component] = lane);
    }

    fn fixed_position(&mut self) {
        let name = self
            .program
            .attributes
            .iter()
            .map(|read| read.attribute)
            .find(|attribute| attribute.slot() == 0);
        let position =
            self.host
                .attribute(self.builder, name.unwrap_or(Attribute::Position), [true; 4]);
        let clip = [0, 1, 2, 3].map(|row| {
            let row = self.host.parameter(
                self.builder,
                &Parameter::Matrix(Matrix::Mvp, MatrixForm::Plain, row),
            );
            self.builder.dot(&position, &row)
        });
        self.results.outputs.insert(Output::Position, clip);
    }

    fn fog(&mut self, fog: Fog) {
        let [color, [density, _, end, scale]] =
            ["state.fog.color", "state.fog.params"].map(|name| {
                self.host
                    .parameter(self.builder, &Parameter::State(name.into()))
            });
        let [distance, ..] = self.host.attribute(
            self.builder,
            Attribute::FogCoord,
            [true, false, false, false],
        );
        let builder = &mut *self.builder;
        let clear = if fog == Fog::Linear {
            let remaining = builder.binary(B::Subtract, end, distance);
            builder.binary(B::Multiply, remaining, scale)
        } else {
            let depth = builder.binary(B::Multiply, density, distance);
            let depth = if fog == Fog::Exp2 {
                builder.binary(B::Multiply, depth, depth)
            } else {
                depth
            };
            let negated = builder.one(Each::Negate, &[depth]);
            builder.math(M::Exp, &[negated])
        };
        let clear = builder.math(M::Saturate, &[clear]);
        let clamped = builder.each(
            Each::Math(M::Saturate),
            &[&self.results.get(Output::FragmentColor(0))],
        );
        let fogged = builder.each(
            Each::Math(M::Mix),
            &[&color[..3], &clamped[..3], &[clear; 3]],
        );
        self.results.outputs.insert(
            Output::FragmentColor(0),
            [fogged[0], fogged[1], fogged[2], clamped[3]],
        );
    }
}

/// Appends a program to the function being built. Unwritten values are 0, as on Mesa.
pub(crate) fn emit(builder: &mut Builder, host: &mut impl Host, program: &Program) -> Results {
    let (temporaries, arrays) = (
        vec![[Lane::ZERO; 4]; program.temporaries.len()],
        vec![None; program.arrays.len()],
    );
    let mut emitter = Emitter {
        builder,
        host,
        program,
        temporaries,
        addresses: [None; 2],
        arrays,
        results: Results::default(),
    };
    if program.options.position_invariant {
        emitter.fixed_position();
    }
    program
        .instructions
        .iter()
        .for_each(|instruction| emitter.instruction(instruction));
    if let Some(fog) = program.options.fog {
        emitter.fog(fog);
    }
    emitter.results
}
