//! Composes the shader of one draw from the ARB programs of its layers.
//!
//! All layers go through one [`Builder`], so what they have in common is computed once: a shared texture
//! read, a varying, the position. Only components that a fragment program reads become varyings.

use foldhash::HashMap;
use naga::Handle;
use naga::ir::{self, BinaryOperator as B, BuiltIn, Interpolation, MathFunction as M};

use super::Formats;
use crate::arb::engine::VertexField;
use crate::arb::{
    Attribute, AttributeUse, Host, Output, Parameter, ParameterUse, Results, ShaderStage, Target,
    emit, fragment_position,
};
use crate::frame::{Draw, Layer, Picture, Scope};
use crate::material::{BlendFactor, Channels};
use crate::shader::builder::{Builder, Each, Expr, Lane, Vector, location};

/// Vectors in the uniform block of an instanced draw. Every device allows this many.
pub(super) const INSTANCE_BLOCK: usize = 1024;

/// Where the value of a uniform slot comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    /// `layers[layer].uniforms[stage][index]`.
    Uniform {
        layer: usize,
        stage: usize,
        index: usize,
    },
    /// The factors of z and w that turn OpenGL's clip depth into wgpu's.
    DepthMap,
    Viewport,
}

pub(super) struct Composed {
    pub module: ir::Module,
    /// The uniform slots of the vertex and the fragment shader. When instanced, all are in the first.
    pub slots: [Vec<Slot>; 2],
    /// How many vec4 varyings it uses.
    pub varyings: usize,
    pub longest_chain: usize,
}

/// Components that are passed from the vertex shader, four to a location.
#[derive(Default)]
struct Varyings {
    /// The vertex shader's components, and the fragment shader's argument that holds them.
    groups: Vec<(Vec<Lane>, Interpolation, Expr)>,
    known: HashMap<(Lane, Interpolation), Lane>,
}

impl Varyings {
    fn pass(&mut self, builder: &mut Builder, lane: Lane, how: Interpolation) -> Lane {
        if lane.constant().is_some() {
            return lane;
        }
        *self.known.entry((lane, how)).or_insert_with(|| {
            let index = self
                .groups
                .iter()
                .position(|(lanes, own, _)| *own == how && lanes.len() < 4)
                .unwrap_or_else(|| {
                    let (ty, index) = (builder.floats(4), self.groups.len());
                    self.groups.push((
                        Vec::new(),
                        how,
                        builder.argument(
                            format!("varying{index}"),
                            ty,
                            location(index as u32, how),
                        ),
                    ));
                    index
                });
            let (lanes, _, argument) = &mut self.groups[index];
            lanes.push(lane);
            Lane::split(*argument)[lanes.len() - 1]
        })
    }
}

struct Composer<'a> {
    draw: &'a Draw,
    /// The layer being emitted, and 0 or 1 for its vertex or fragment program.
    layer: usize,
    stage: usize,
    blocks: [Handle<ir::GlobalVariable>; 2],
    slots: [Vec<Slot>; 2],
    /// The first slot to hold each parameter that is shared among layers.
    shared: HashMap<(usize, Parameter, Scope), Slot>,
    loaded: HashMap<Slot, Vector>,
    /// The first uniform of this instance, and a placeholder for the distance between instances.
    instance: Option<(Expr, Expr)>,
    attributes: HashMap<u8, Vector>,
    textures: Vec<[Handle<ir::GlobalVariable>; 2]>,
    /// For each layer, the results of its vertex program that its fragment program reads.
    outputs: Vec<HashMap<Attribute, Vector>>,
    varyings: Varyings,
}

impl<'a> Composer<'a> {
    fn current(&self) -> &'a Layer {
        &self.draw.layers[self.layer]
    }

    /// Loads a slot. In an instanced draw all slots are loaded by the vertex shader.
    fn load(&mut self, builder: &mut Builder, slot: Slot) -> Vector {
        let value = self.loaded.get(&slot).copied().unwrap_or_else(|| {
            let (base, index) = (
                builder.global(self.blocks[self.stage]),
                self.slots[self.stage].len() as u32,
            );
            self.slots[self.stage].push(slot);
            let pointer = match self.instance {
                None => builder.member(base, index),
                Some((left, _)) => {
                    let right = builder.add(ir::Expression::Literal(ir::Literal::U32(index)));
                    let index = builder.add(ir::Expression::Binary {
                        op: B::Add,
                        left,
                        right,
                    });
                    builder.add(ir::Expression::Access { base, index })
                }
            };
            Lane::split(builder.load(pointer))
        });
        self.loaded.insert(slot, value);
        if self.stage == 1 && self.instance.is_some() {
            value.map(|lane| self.varyings.pass(builder, lane, Interpolation::Flat))
        } else {
            value
        }
    }

    fn uniform(&mut self, builder: &mut Builder, stage: usize, index: usize) -> Vector {
        let (uniform, own) = (
            self.current().uniforms[stage][index],
            Slot::Uniform {
                layer: self.layer,
                stage,
                index,
            },
        );
        let slot = match (
            uniform.scope,
            self.current().programs[stage].parameters.get(index),
        ) {
            (Scope::Fixed, _) => return uniform.value.map(Lane::number),
            (Scope::Layer, _) | (_, None) => own,
            (scope, Some(ParameterUse { parameter, .. })) => *self
                .shared
                .entry((stage, parameter.clone(), scope))
                .or_insert(own),
        };
        self.load(builder, slot)
    }

    fn vertex_attribute(&mut self, builder: &mut Builder, slot: u8) -> Vector {
        let layer = self.current();
        // Locations follow the fields of `mesh::Vertex`.
        let (at, size) = match layer.fed.field(slot) {
            None => return [Lane::ZERO, Lane::ZERO, Lane::ZERO, Lane::ONE],
            Some(VertexField::Color) if layer.has_constant_color => {
                return self.uniform(builder, 0, layer.uniforms[0].len() - 1);
            }
            Some(VertexField::Position) => (0, 3),
            Some(VertexField::Normal) => (1, 3),
            Some(VertexField::Tangent) => (2, 3),
            Some(VertexField::Bitangent) => (3, 3),
            Some(VertexField::Coordinates) => (4, 2),
            Some(VertexField::Color) => (5, 4),
        };
        *self.attributes.entry(at).or_insert_with(|| {
            let ty = builder.floats(size.into());
            let argument = builder.argument(
                format!("attribute{at}"),
                ty,
                location(at.into(), Interpolation::Perspective),
            );
            [0, 1, 2, 3].map(|index| {
                if index < size {
                    Lane::Of(argument, size, index)
                } else {
                    Lane::number(f32::from(index == 3))
                }
            })
        })
    }
}

impl Host for Composer<'_> {
    fn attribute(
        &mut self,
        builder: &mut Builder,
        attribute: Attribute,
        needed: [bool; 4],
    ) -> Vector {
        if self.stage == 0 {
            return self.vertex_attribute(builder, attribute.slot());
        }
        if attribute == Attribute::Position {
            let ty = builder.floats(4);
            let position = *self.attributes.entry(u8::MAX).or_insert_with(|| {
                Lane::split(builder.argument(
                    "position".into(),
                    ty,
                    ir::Binding::BuiltIn(BuiltIn::Position { invariant: false }),
                ))
            });
            let options = self.current().programs[1].options;
            let height =
                (!options.origin_upper_left).then(|| self.load(builder, Slot::Viewport)[1]);
            return fragment_position(builder, position, &options, height);
        }
        let value = self.outputs[self.layer]
            .get(&attribute)
            .copied()
            .unwrap_or([Lane::ZERO; 4]);
        std::array::from_fn(|index| {
            if needed[index] {
                self.varyings
                    .pass(builder, value[index], Interpolation::Perspective)
            } else {
                Lane::ZERO
            }
        })
    }

    fn parameter(&mut self, builder: &mut Builder, parameter: &Parameter) -> Vector {
        let index = self.current().programs[self.stage]
            .parameters
            .binary_search_by(|read| read.parameter.cmp(parameter));
        index.map_or([Lane::ZERO; 4], |index| {
            self.uniform(builder, self.stage, index)
        })
    }

    fn texture(
        &mut self,
        builder: &mut Builder,
        unit: u8,
        coordinates: &[Lane],
    ) -> Result<[Expr; 2], Vector> {
        let layer = self.current();
        let picture = layer.programs[1]
            .textures
            .iter()
            .position(|read| read.unit == unit)
            .map_or(&Picture::UNBOUND, |index| &layer.pictures[index]);
        let linear = |builder: &mut Builder, lane, scale: f32, offset: f32| {
            let scaled = builder.binary(B::Multiply, lane, Lane::number(scale));
            builder.binary(B::Add, scaled, Lane::number(offset))
        };
        // The offsets are the mean effect of the truncation in the two tables.
        Err(match *picture {
            Picture::Solid(color) => color.map(|channel| Lane::number(f32::from(channel) / 255.0)),
            Picture::Normalize => {
                let square = builder.dot(coordinates, coordinates);
                let inverse = builder.math(M::InverseSqrt, &[square]);
                let scale = linear(builder, inverse, 127.0 / 255.0, 0.0);
                std::array::from_fn(|axis| {
                    coordinates.get(axis).map_or(Lane::ONE, |&lane| {
                        let scaled = builder.binary(B::Multiply, lane, scale);
                        linear(builder, scaled, 1.0, 0.5)
                    })
                })
            }
            Picture::SpecularCurve => {
                let rise = linear(
                    builder,
                    coordinates[0],
                    4.0 * 256.0 / 255.0,
                    -3.0 - 2.0 / 255.0,
                );
                let rise = builder.math(M::Saturate, &[rise]);
                [builder.binary(B::Multiply, rise, rise); 4]
            }
            _ => {
                let index = self
                    .draw
                    .sampled()
                    .iter()
                    .position(|known| known.identity() == picture.identity())
                    .unwrap_or(0);
                return Ok(self.textures[index].map(|variable| builder.global(variable)));
            }
        })
    }
}

fn factor(
    builder: &mut Builder,
    factor: BlendFactor,
    channel: usize,
    source: Vector,
    destination: Vector,
) -> Lane {
    use BlendFactor::*;
    let mut inverse = |lane| builder.binary(B::Subtract, Lane::ONE, lane);
    match factor {
        Zero => Lane::ZERO,
        One => Lane::ONE,
        SrcColor => source[channel],
        SrcAlpha => source[3],
        DstColor => destination[channel],
        DstAlpha => destination[3],
        OneMinusSrcColor => inverse(source[channel]),
        OneMinusSrcAlpha => inverse(source[3]),
        OneMinusDstColor => inverse(destination[channel]),
        OneMinusDstAlpha => inverse(destination[3]),
        SrcAlphaSaturate if channel == 3 => Lane::ONE,
        SrcAlphaSaturate => {
            let room = inverse(destination[3]);
            builder.math(M::Min, &[source[3], room])
        }
    }
}

/// What the GPU would leave in the picture after drawing a layer over `destination`.
fn blend(builder: &mut Builder, layer: &Layer, source: Vector, destination: Vector) -> Vector {
    std::array::from_fn(|channel| {
        if layer
            .masked
            .contains(Channels::from_bits_truncate(1 << channel))
        {
            return destination[channel];
        }
        let [new, old] = [
            (layer.blend.source, source),
            (layer.blend.destination, destination),
        ]
        .map(|(which, color)| {
            let weight = factor(builder, which, channel, source, destination);
            builder.binary(B::Multiply, color[channel], weight)
        });
        let sum = builder.binary(B::Add, new, old);
        if new == Lane::ZERO || old == Lane::ZERO {
            sum
        } else {
            builder.math(M::Min, &[sum, Lane::ONE])
        }
    })
}

/// From an sRGB value to linear light, as [`decode_srgb`] does it in a shader.
pub(super) fn srgb_to_linear(value: f32) -> f32 {
    if value < 0.04045 {
        value / 12.92
    } else {
        ((value + 0.055) / 1.055).powf(2.4)
    }
}

/// From an sRGB value to linear light.
fn decode_srgb(builder: &mut Builder, value: Lane) -> Lane {
    let low = builder.binary(B::Multiply, value, Lane::number(1.0 / 12.92));
    let shifted = builder.binary(B::Add, value, Lane::number(0.055));
    let base = builder.binary(B::Multiply, shifted, Lane::number(1.0 / 1.055));
    let high = builder.math(M::Pow, &[base, Lane::number(2.4)]);
    builder.one(
        Each::Choose(B::Less),
        &[value, Lane::number(0.04045), low, high],
    )
}

impl Composer<'_> {
    /// Runs every layer's vertex program, and returns the position.
    fn vertex_shader(&mut self, builder: &mut Builder) -> Vector {
        let mut position = None;
        for (index, layer) in self.draw.layers.iter().enumerate() {
            self.layer = index;
            let results = emit(builder, self, &layer.programs[0]);
            position.get_or_insert(results.get(Output::Position));
            let read = layer.programs[1].attributes.iter().filter_map(
                |&AttributeUse { attribute, .. }| {
                    Some((attribute, results.varying(builder, attribute.written_as()?)))
                },
            );
            self.outputs.push(read.collect());
            if self.instance.is_some() {
                (0..layer.uniforms[1].len()).for_each(|index| _ = self.uniform(builder, 1, index));
                self.load(builder, Slot::Viewport);
            }
        }
        let ([x, y, z, w], [of_z, of_w, ..]) = (
            position.unwrap_or([Lane::ZERO; 4]),
            self.load(builder, Slot::DepthMap),
        );
        [x, y, builder.dot(&[z, w], &[of_z, of_w]), w]
    }

    fn fragment_shader(&mut self, builder: &mut Builder, formats: Formats) {
        self.stage = 1;
        let (mut first, mut color): (Option<Results>, Option<Vector>) = (None, None);
        for (index, layer) in self.draw.layers.iter().enumerate() {
            self.layer = index;
            let results = emit(builder, self, &layer.programs[1]);
            let source = results
                .get(Output::FragmentColor(0))
                .map(|lane| builder.math(M::Saturate, &[lane]));
            color = Some(color.map_or(source, |destination| {
                blend(builder, layer, source, destination)
            }));
            first.get_or_insert(results);
        }
        let (first, mut color) = (first.unwrap_or_default(), color.unwrap_or([Lane::ZERO; 4]));
        builder.discard_below_zero(&first.kills);
        if formats.is_linear() {
            color[..3]
                .iter_mut()
                .for_each(|lane| *lane = decode_srgb(builder, *lane));
        }
        let depth = first.outputs.get(&Output::Depth).map(|depth| {
            [if formats.reversed_depth {
                builder.binary(B::Subtract, Lane::ONE, depth[2])
            } else {
                depth[2]
            }]
        });
        let mut outputs = vec![(
            "color".to_owned(),
            location(0, Interpolation::Perspective),
            &color[..],
        )];
        outputs.extend(depth.as_ref().map(|depth| {
            (
                "depth".to_owned(),
                ir::Binding::BuiltIn(BuiltIn::FragDepth),
                &depth[..],
            )
        }));
        builder.finish_entry_point(ShaderStage::Fragment, outputs);
    }
}

pub(super) fn compose(draw: &Draw, formats: Formats) -> Composed {
    let mut builder = Builder {
        scalarize: true,
        ..Builder::default()
    };
    // The blocks get their real lengths once it is known what they hold.
    let unsized_block = builder.vec4_array(1);
    let blocks = [0, 1].map(|stage| {
        builder.declare(
            format!("uniforms{stage}"),
            ir::AddressSpace::Uniform,
            [0, stage],
            unsized_block,
        )
    });
    let declare = |(index, picture): (usize, &&Picture)| {
        builder.declare_texture(
            index,
            if picture.is_cube() {
                Target::Cube.kind()
            } else {
                Target::D2.kind()
            },
            [1, 2 * index as u32],
        )
    };
    let textures = draw.sampled().iter().enumerate().map(declare).collect();
    let instance = (!draw.instances.is_empty()).then(|| {
        let ty = builder.ty(None, ir::TypeInner::Scalar(ir::Scalar::U32));
        let left = builder.argument(
            "instance".into(),
            ty,
            ir::Binding::BuiltIn(BuiltIn::InstanceIndex),
        );
        let stride = builder.add(ir::Expression::Literal(ir::Literal::U32(0)));
        (
            builder.add(ir::Expression::Binary {
                op: B::Multiply,
                left,
                right: stride,
            }),
            stride,
        )
    });
    let (slots, shared, loaded, attributes, outputs, varyings) = Default::default();
    let mut composer = Composer {
        draw,
        layer: 0,
        stage: 0,
        blocks,
        slots,
        shared,
        loaded,
        instance,
        attributes,
        textures,
        outputs,
        varyings,
    };
    let position = composer.vertex_shader(&mut builder);
    let vertex_body = std::mem::take(&mut builder.body);
    composer.fragment_shader(&mut builder, formats);
    builder.body = vertex_body;

    let Composer {
        slots,
        varyings: Varyings { mut groups, .. },
        ..
    } = composer;
    if let Some((_, stride)) = instance {
        builder.body.function.expressions[stride] =
            ir::Expression::Literal(ir::Literal::U32(slots[0].len() as u32));
    }
    for (block, length) in blocks.into_iter().zip([
        if instance.is_some() {
            INSTANCE_BLOCK
        } else {
            slots[0].len()
        },
        slots[1].len(),
    ]) {
        builder.module.global_variables[block].ty = builder.vec4_array(length);
    }
    groups
        .iter_mut()
        .for_each(|(lanes, ..)| lanes.resize(4, Lane::ZERO));
    let mut outputs = vec![(
        "position".to_owned(),
        ir::Binding::BuiltIn(BuiltIn::Position { invariant: true }),
        &position[..],
    )];
    outputs.extend((0..).zip(&groups).map(|(index, (lanes, how, _))| {
        (format!("varying{index}"), location(index, *how), &lanes[..])
    }));
    builder.finish_entry_point(ShaderStage::Vertex, outputs);
    Composed {
        module: builder.module,
        slots,
        varyings: groups.len(),
        longest_chain: builder.longest_chain,
    }
}
