//! Emits the layers of a composition, and supplies what their programs read.

use foldhash::HashMap;
use naga::Handle;
use naga::ir::{self, BinaryOperator, BuiltIn, Expression, Interpolation, MathFunction};

use super::varyings::Varyings;
use super::{
    ComposeError, Composed, ComposedLayer, Composition, INSTANCE_BLOCK, Slot, Unit, blend, computed,
};
use crate::arb::{Attribute, Host, Output, Parameter, Results, Texels, emit, fragment_position};
use crate::frame::layer::Scope;
use crate::limits::SHADER_CHAIN;
use crate::shader::builder::{
    Builder, EntryOutput, Expr, Lane, Style, TextureVariables, Vector, location,
};
use crate::shader::{PerStage, Program, ShaderStage, VertexField};

/// What an attribute reads where the engine feeds it nothing, or fewer than four components.
const DEFAULT_ATTRIBUTE: Vector = [Lane::ZERO, Lane::ZERO, Lane::ZERO, Lane::ONE];

/// A parameter whose value is the same in all layers that read it in this scope.
#[derive(PartialEq, Eq, Hash)]
struct SharedParameter {
    stage: ShaderStage,
    parameter: Parameter,
    scope: Scope,
}

/// How the vertex shader of an instanced draw finds its instance's uniforms.
#[derive(Clone, Copy)]
struct Instance {
    first_slot: Expr,
    /// The number of slots of an instance, which is filled in once it is known.
    stride: Expr,
}

struct Composer<'a> {
    composition: &'a Composition,
    /// The layer and the program that are being emitted.
    layer: usize,
    stage: ShaderStage,
    blocks: PerStage<Handle<ir::GlobalVariable>>,
    slots: PerStage<Vec<Slot>>,
    /// The first slot to hold each parameter that layers share.
    shared: HashMap<SharedParameter, Slot>,
    loaded: HashMap<Slot, Vector>,
    instance: Option<Instance>,
    vertex_fields: HashMap<VertexField, Vector>,
    fragment_position: Option<Vector>,
    textures: Vec<TextureVariables>,
    /// For each layer, the results of its vertex program that its fragment program reads.
    vertex_results: Vec<HashMap<Attribute, Vector>>,
    varyings: Varyings,
}

impl<'a> Composer<'a> {
    fn new(composition: &'a Composition, builder: &mut Builder) -> Self {
        // The blocks get their real lengths once it is known what they hold.
        let placeholder = builder.vec4_array(1);
        let blocks = PerStage::from_fn(|stage| {
            builder.declare_uniforms(format!("{stage}_uniforms"), stage as u32, placeholder)
        });
        let mut textures = Vec::new();
        for layer in &composition.layers {
            for (unit, read) in layer
                .units
                .iter()
                .zip(&layer.shape.programs.fragment.textures)
            {
                // Bound textures are numbered in the order of their first use.
                let index = textures.len();
                if *unit == Unit::Sampled(index as u8) {
                    let name = format!("image{index}");
                    let sampler = format!("{name}_sampler");
                    textures.push(builder.declare_texture(
                        name,
                        sampler,
                        read.target.kind(),
                        index as u32,
                    ));
                }
            }
        }
        Self {
            composition,
            layer: 0,
            stage: ShaderStage::Vertex,
            blocks,
            slots: PerStage::default(),
            shared: HashMap::default(),
            loaded: HashMap::default(),
            instance: composition.is_instanced.then(|| Instance::new(builder)),
            vertex_fields: HashMap::default(),
            fragment_position: None,
            textures,
            vertex_results: Vec::new(),
            varyings: Varyings::default(),
        }
    }

    fn current(&self) -> &'a ComposedLayer {
        &self.composition.layers[self.layer]
    }

    /// Loads a slot. In an instanced draw the vertex shader loads all, and passes them on.
    fn load(&mut self, builder: &mut Builder, slot: Slot) -> Vector {
        let value = match self.loaded.get(&slot) {
            Some(&known) => known,
            None => self.load_new(builder, slot),
        };
        if self.stage == ShaderStage::Fragment && self.instance.is_some() {
            value.map(|lane| self.varyings.pass(builder, lane, Interpolation::Flat))
        } else {
            value
        }
    }

    fn load_new(&mut self, builder: &mut Builder, slot: Slot) -> Vector {
        let base = builder.global(self.blocks[self.stage]);
        let index = self.slots[self.stage].len() as u32;
        self.slots[self.stage].push(slot);
        let pointer = match self.instance {
            None => builder.member(base, index),
            Some(instance) => {
                let right = builder.append(Expression::Literal(ir::Literal::U32(index)));
                let index = builder.append(Expression::Binary {
                    op: BinaryOperator::Add,
                    left: instance.first_slot,
                    right,
                });
                builder.append(Expression::Access { base, index })
            }
        };
        let value = Lane::split(builder.load(pointer));
        self.loaded.insert(slot, value);
        value
    }

    /// The parameter with this index of one of the current layer's programs.
    fn uniform(&mut self, builder: &mut Builder, stage: ShaderStage, parameter: usize) -> Vector {
        let shape = &self.current().shape;
        let index = shape.value_index(stage, parameter);
        let own = Slot::Value {
            layer: self.layer,
            index,
        };
        let slot = match shape.scopes[index] {
            Scope::Constant => {
                let earlier = shape.scopes[..index].iter();
                let constant = earlier.filter(|&&scope| scope == Scope::Constant).count();
                return shape.constants[constant].map(Lane::Constant);
            }
            Scope::Layer => own,
            scope => {
                let shared = SharedParameter {
                    stage,
                    parameter: shape.programs[stage].parameters[parameter]
                        .parameter
                        .clone(),
                    scope,
                };
                *self.shared.entry(shared).or_insert(own)
            }
        };
        self.load(builder, slot)
    }

    fn vertex_attribute(&mut self, builder: &mut Builder, attribute: Attribute) -> Vector {
        let shape = &self.current().shape;
        let Some(field) = shape.feed.field(attribute.slot()) else {
            return DEFAULT_ATTRIBUTE;
        };
        if field == VertexField::Color && shape.has_constant_color {
            let last_value = Slot::Value {
                layer: self.layer,
                index: shape.scopes.len() - 1,
            };
            return self.load(builder, last_value);
        }
        *self.vertex_fields.entry(field).or_insert_with(|| {
            let length = field.components();
            let ty = builder.floats(length);
            let binding = location(field as u32, Interpolation::Perspective);
            let argument = builder.argument(format!("{field:?}").to_lowercase(), ty, binding);
            let mut value = DEFAULT_ATTRIBUTE;
            value[..length].copy_from_slice(&Lane::components(argument, length));
            value
        })
    }

    fn window_position(&mut self, builder: &mut Builder) -> Vector {
        let position = *self.fragment_position.get_or_insert_with(|| {
            let ty = builder.floats(4);
            let binding = ir::Binding::BuiltIn(BuiltIn::Position { invariant: false });
            Lane::split(builder.argument("window_position".into(), ty, binding))
        });
        let options = self.current().shape.programs.fragment.options;
        let flipped_within =
            (!options.origin_upper_left).then(|| self.load(builder, Slot::Viewport)[1]);
        fragment_position(builder, position, &options, flipped_within)
    }

    /// Runs every layer's vertex program, and returns the position, which is the first layer's.
    fn vertex_shader(&mut self, builder: &mut Builder) -> Vector {
        let mut position = None;
        for (index, layer) in self.composition.layers.iter().enumerate() {
            self.layer = index;
            let programs = &layer.shape.programs;
            let results = emit(builder, self, &programs.vertex);
            position.get_or_insert(results.get(Output::Position));

            let mut passed_on = HashMap::default();
            for read in &programs.fragment.attributes {
                if let Some(output) = read.attribute.written_as() {
                    passed_on.insert(read.attribute, results.varying(builder, output));
                }
            }
            self.vertex_results.push(passed_on);
            if self.instance.is_some() {
                for parameter in 0..programs.fragment.parameters.len() {
                    self.uniform(builder, ShaderStage::Fragment, parameter);
                }
                self.load(builder, Slot::Viewport);
            }
        }
        let [x, y, z, w] = position.unwrap_or([Lane::ZERO; 4]);
        let [of_z, of_w, ..] = self.load(builder, Slot::DepthFactors);
        [x, y, builder.dot(&[z, w], &[of_z, of_w]), w]
    }

    /// Runs every layer's fragment program. Only the first may discard or write depth.
    fn fragment_shader(&mut self, builder: &mut Builder) {
        self.stage = ShaderStage::Fragment;
        let mut first = Results::default();
        let mut color = [Lane::ZERO; 4];
        for (index, layer) in self.composition.layers.iter().enumerate() {
            self.layer = index;
            let results = emit(builder, self, &layer.shape.programs.fragment);
            let source = results.get(Output::FragmentColor(0));
            let source = source.map(|lane| builder.math(MathFunction::Saturate, &[lane]));
            if index == 0 {
                color = source;
                first = results;
            } else {
                color = blend::blend(builder, layer.shape.blending, source, color);
            }
        }
        builder.discard_below_zero(&first.kills);

        let mut outputs = Vec::new();
        // Given a colour, a software driver blends it even if every channel is masked.
        if !self.composition.blending().masked.is_all() {
            outputs.push(EntryOutput {
                name: "color".into(),
                binding: location(0, Interpolation::Perspective),
                lanes: color.into(),
            });
        }
        if let Some(&[_, _, mut depth, _]) = first.outputs.get(&Output::Depth) {
            if self.composition.reversed_depth {
                depth = builder.subtract(Lane::ONE, depth);
            }
            outputs.push(EntryOutput {
                name: "depth".into(),
                binding: ir::Binding::BuiltIn(BuiltIn::FragDepth),
                lanes: smallvec::smallvec![depth],
            });
        }
        builder.finish_entry_point(ShaderStage::Fragment, outputs);
    }
}

impl Instance {
    fn new(builder: &mut Builder) -> Self {
        let ty = builder.ty(None, ir::TypeInner::Scalar(ir::Scalar::U32));
        let binding = ir::Binding::BuiltIn(BuiltIn::InstanceIndex);
        let index = builder.argument("instance".into(), ty, binding);
        let stride = builder.append(Expression::Literal(ir::Literal::U32(0)));
        let first_slot = builder.append(Expression::Binary {
            op: BinaryOperator::Multiply,
            left: index,
            right: stride,
        });
        Self { first_slot, stride }
    }
}

impl Host for Composer<'_> {
    fn attribute(
        &mut self,
        builder: &mut Builder,
        attribute: Attribute,
        needed: [bool; 4],
    ) -> Vector {
        if self.stage == ShaderStage::Vertex {
            return self.vertex_attribute(builder, attribute);
        }
        if attribute == Attribute::Position {
            return self.window_position(builder);
        }
        let mut value = [Lane::ZERO; 4];
        if let Some(&written) = self.vertex_results[self.layer].get(&attribute) {
            for component in (0..4).filter(|&component| needed[component]) {
                value[component] =
                    self.varyings
                        .pass(builder, written[component], Interpolation::Perspective);
            }
        }
        value
    }

    fn parameter(&mut self, builder: &mut Builder, parameter: &Parameter) -> Vector {
        let known = &self.current().shape.programs[self.stage].parameters;
        match known.binary_search_by(|read| read.parameter.cmp(parameter)) {
            Ok(index) => self.uniform(builder, self.stage, index),
            Err(_) => [Lane::ZERO; 4],
        }
    }

    fn texture(&mut self, builder: &mut Builder, unit: u8, coordinates: &[Lane]) -> Texels {
        let layer = self.current();
        let mut reads = layer.shape.programs.fragment.textures.iter();
        match reads
            .position(|read| read.unit == unit)
            .map(|index| layer.units[index])
        {
            Some(Unit::Sampled(index)) => {
                Texels::Sampled(builder.texture(self.textures[usize::from(index)]))
            }
            Some(Unit::Computed(texture)) => {
                Texels::Known(computed::sample(builder, texture, coordinates))
            }
            None => Texels::Known(DEFAULT_ATTRIBUTE),
        }
    }
}

pub(super) fn compose(composition: &Composition) -> Result<Composed, ComposeError> {
    let mut builder = Builder::new(Style::Fast);
    let mut composer = Composer::new(composition, &mut builder);
    let position = composer.vertex_shader(&mut builder);
    // The vertex shader is finished last, when it is known what the fragment shader needs of it.
    let vertex_body = std::mem::take(&mut builder.body);
    composer.fragment_shader(&mut builder);
    builder.body = vertex_body;

    let slots = composer.slots;
    if slots.iter().any(|slots| slots.len() > INSTANCE_BLOCK) {
        return Err(ComposeError::ManyParameters);
    }
    let mut lengths = slots.as_ref().map(Vec::len);
    if let Some(instance) = composer.instance {
        let stride = ir::Literal::U32(lengths.vertex as u32);
        builder.body.function.expressions[instance.stride] = Expression::Literal(stride);
        lengths.vertex = INSTANCE_BLOCK;
    }
    for &stage in ShaderStage::ALL {
        builder.module.global_variables[composer.blocks[stage]].ty =
            builder.vec4_array(lengths[stage]);
    }

    let mut outputs = vec![EntryOutput {
        name: "position".into(),
        binding: ir::Binding::BuiltIn(BuiltIn::Position { invariant: true }),
        lanes: position.into(),
    }];
    outputs.extend(composer.varyings.into_outputs());
    builder.finish_entry_point(ShaderStage::Vertex, outputs);
    if builder.longest_chain > SHADER_CHAIN {
        return Err(ComposeError::LongChain(builder.longest_chain));
    }
    Ok(Composed {
        program: Program::new(composition.name(), [builder.module])?,
        slots,
    })
}
