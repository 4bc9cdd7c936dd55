//! Translates programs into shaders that are fit to ship: a validated naga module, and its text.

use naga::ir::{self, BinaryOperator, BuiltIn, Interpolation, MathFunction, TypeInner};
use naga::{Handle, back, valid};

use super::emit::{Host, Results, emit, fragment_position};
use super::layout::{input_location, output_location, port};
use super::{Attribute, Layout, Output, Parameter, Program, Register, ShaderStage, StageLayout};
use crate::shader::builder::{Builder, Expr, Lane, Vector, location};

words! {
    /// A language that programs can be translated to.
    pub enum Language {
        Wgsl = "wgsl",
        /// Desktop GLSL 4.50.
        Glsl = "glsl",
        /// GLSL ES 3.10.
        GlslEs = "glsl-es",
        /// Shader model 5.1.
        Hlsl = "hlsl",
        Msl = "msl",
        /// For Vulkan.
        SpirV = "spirv",
    }
}

impl Language {
    /// The usual extension of a file that holds one stage.
    pub const fn extension(self, stage: ShaderStage) -> &'static str {
        match (self, stage) {
            (Self::Glsl | Self::GlslEs, ShaderStage::Vertex) => "vert",
            (Self::Glsl | Self::GlslEs, ShaderStage::Fragment) => "frag",
            (Self::Msl, _) => "metal",
            (Self::SpirV, _) => "spv",
            _ => self.name(),
        }
    }

    /// Whether it keeps OpenGL's depth range and row order, and holds one stage in a file.
    pub const fn is_opengl(self) -> bool {
        matches!(self, Self::Glsl | Self::GlslEs)
    }
}

/// A failure of naga, on a program that ARB allows.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot translate to {language}: {reason}")]
pub struct TranslateError {
    language: Language,
    reason: String,
}

/// Translated programs.
#[derive(Debug)]
#[non_exhaustive]
pub struct Shader {
    /// The validated module, with the entry points `vertex_main` and `fragment_main`.
    pub module: ir::Module,
    /// What validation found out about it.
    pub info: valid::ModuleInfo,
    /// Where it expects its inputs.
    pub layout: Layout,
    /// The language whose conventions it follows.
    pub language: Language,
}

struct Bindings<'a> {
    program: &'a Program,
    layout: &'a StageLayout,
    block: Option<Handle<ir::GlobalVariable>>,
    textures: Vec<[Handle<ir::GlobalVariable>; 2]>,
    inputs: Vec<Vector>,
    flips: bool,
}

impl Host for Bindings<'_> {
    fn attribute(&mut self, builder: &mut Builder, attribute: Attribute, _: [bool; 4]) -> Vector {
        let index = self
            .program
            .attributes
            .iter()
            .position(|read| read.attribute == attribute);
        let value = index.map_or([Lane::ZERO; 4], |index| self.inputs[index]);
        match (self.program.stage, attribute) {
            (ShaderStage::Fragment, Attribute::Position) => {
                let height = self
                    .flips
                    .then(|| self.parameter(builder, &Parameter::Viewport)[1]);
                fragment_position(builder, value, &self.program.options, height)
            }
            (_, Attribute::FogCoord) => [value[0], Lane::ZERO, Lane::ZERO, Lane::ONE],
            (_, Attribute::Normal) => [value[0], value[1], value[2], Lane::ONE],
            _ => value,
        }
    }

    fn parameter(&mut self, builder: &mut Builder, parameter: &Parameter) -> Vector {
        let mut members = (0..).zip(&self.layout.uniforms);
        let found = members.find_map(|(member, uniform)| {
            Some((
                member,
                uniform,
                uniform
                    .parameters
                    .iter()
                    .position(|known| known == parameter)?,
            ))
        });
        let Some(((member, uniform, element), block)) = found.zip(self.block) else {
            return [Lane::ZERO; 4];
        };
        let block = builder.global(block);
        let pointer = builder.member(block, member);
        let pointer = if uniform.array.is_some() {
            builder.member(pointer, element as u32)
        } else {
            pointer
        };
        Lane::split(builder.load(pointer))
    }

    fn array(&mut self, builder: &mut Builder, index: usize) -> Option<Expr> {
        let member = self
            .layout
            .uniforms
            .iter()
            .position(|uniform| uniform.array == Some(index))?;
        let block = builder.global(self.block?);
        Some(builder.member(block, member as u32))
    }

    fn texture(
        &mut self,
        builder: &mut Builder,
        unit: u8,
        _: &[Lane],
    ) -> Result<[Expr; 2], Vector> {
        let index = self
            .layout
            .textures
            .iter()
            .position(|slot| slot.unit == unit)
            .ok_or([Lane::ZERO; 4])?;
        Ok(self.textures[index].map(|variable| builder.global(variable)))
    }
}

fn declare<'a>(
    builder: &mut Builder,
    program: &'a Program,
    layout: &'a StageLayout,
    flips: bool,
) -> Bindings<'a> {
    let (vec4, stage) = (builder.floats(4), program.stage);
    let member = |uniform: &super::Uniform| {
        let ty = if uniform.array.is_some() {
            builder.vec4_array(uniform.parameters.len())
        } else {
            vec4
        };
        ir::StructMember {
            name: Some(uniform.name.clone()),
            ty,
            binding: None,
            offset: uniform.offset,
        }
    };
    let members: Vec<_> = layout.uniforms.iter().map(member).collect();
    let block = (!members.is_empty()).then(|| {
        let (ty, name) = if stage == ShaderStage::Vertex {
            ("VertexParameters", "vp")
        } else {
            ("FragmentParameters", "fp")
        };
        let ty = builder.ty(
            Some(ty.to_owned()),
            TypeInner::Struct {
                members,
                span: layout.uniform_size(),
            },
        );
        builder.declare(
            name.to_owned(),
            ir::AddressSpace::Uniform,
            [0, layout.uniform_binding],
            ty,
        )
    });
    let textures = layout
        .textures
        .iter()
        .map(|slot| {
            builder.declare_texture(slot.unit.into(), slot.target.kind(), [1, slot.binding])
        })
        .collect();
    let input = |&super::AttributeUse { attribute, .. }| {
        let name = super::layout::name_of(
            program,
            &Register::Attribute(attribute),
            &format!("{stage}.{attribute}"),
        );
        let binding = input_location(stage, attribute).map_or(
            ir::Binding::BuiltIn(BuiltIn::Position { invariant: false }),
            |at| location(at, Interpolation::Perspective),
        );
        Lane::split(builder.argument(name, vec4, binding))
    };
    Bindings {
        program,
        layout,
        block,
        textures,
        inputs: program.attributes.iter().map(input).collect(),
        flips,
    }
}

/// The results to return, with the values that the API wants.
fn outputs(
    builder: &mut Builder,
    program: &Program,
    mut results: Results,
    reader: Option<&Program>,
    language: Language,
) -> Vec<(Output, Vec<Lane>)> {
    let main = if program.stage == ShaderStage::Vertex {
        Output::Position
    } else {
        Output::FragmentColor(0)
    };
    // An API refuses a fragment shader that reads what the vertex shader does not write.
    let read = reader
        .iter()
        .flat_map(|reader| &reader.attributes)
        .filter_map(|read| read.attribute.written_as());
    for output in read.chain([main]) {
        results.outputs.entry(output).or_insert([Lane::ZERO; 4]);
    }
    builder.discard_below_zero(&results.kills);
    let convert = |&output: &Output| {
        let [x, y, z, w] = results.varying(builder, output);
        let lanes = match output {
            Output::Position if !language.is_opengl() => {
                let sum = builder.binary(BinaryOperator::Add, z, w);
                vec![
                    x,
                    y,
                    builder.binary(BinaryOperator::Multiply, sum, Lane::number(0.5)),
                    w,
                ]
            }
            Output::Depth => vec![builder.math(MathFunction::Saturate, &[z])],
            Output::PointSize if matches!(language, Language::Wgsl | Language::Hlsl) => {
                return None;
            }
            Output::PointSize => vec![x],
            _ => vec![x, y, z, w],
        };
        Some((output, lanes))
    };
    results.outputs.keys().filter_map(convert).collect()
}

/// Translates a vertex program, a fragment program, or one of each. This needs no GPU.
pub fn translate(programs: &[&Program], language: Language) -> Result<Shader, TranslateError> {
    let (mut builder, mut layout) = (Builder::default(), Layout::default());
    let of_stage = |stage| {
        programs
            .iter()
            .copied()
            .find(|program| program.stage == stage)
    };
    for program in ShaderStage::ALL.iter().copied().filter_map(of_stage) {
        let is_fragment = program.stage == ShaderStage::Fragment;
        let reads_position = is_fragment
            && program
                .attributes
                .iter()
                .any(|read| read.attribute == Attribute::Position);
        let flips = reads_position && language.is_opengl() == program.options.origin_upper_left;
        let mut stage = StageLayout::new(program, flips);
        let mut bindings = declare(&mut builder, program, &stage, flips);
        let results = emit(&mut builder, &mut bindings, program);
        let outputs = outputs(
            &mut builder,
            program,
            results,
            of_stage(ShaderStage::Fragment).filter(|_| !is_fragment),
            language,
        );
        let mut member = |output: Output| {
            let port = port(
                program,
                &Register::Output(output),
                output.to_string(),
                output_location(output).unwrap_or(0),
            );
            let binding = match output {
                Output::Position => ir::Binding::BuiltIn(BuiltIn::Position { invariant: true }),
                Output::PointSize => ir::Binding::BuiltIn(BuiltIn::PointSize),
                Output::Depth => ir::Binding::BuiltIn(BuiltIn::FragDepth),
                _ => location(
                    stage.outputs.push_mut(port.clone()).location,
                    Interpolation::Perspective,
                ),
            };
            (port.name, binding)
        };
        let members = outputs
            .iter()
            .map(|(output, lanes)| (member(*output), &lanes[..]))
            .map(|((name, binding), lanes)| (name, binding, lanes));
        builder.finish_entry_point(program.stage, members.collect());
        layout.stages.push(stage);
    }
    let mut validator = valid::Validator::new(
        valid::ValidationFlags::all(),
        valid::Capabilities::default(),
    );
    let info = validator
        .validate(&builder.module)
        .map_err(|error| TranslateError {
            language,
            reason: format!("{:?}", error.as_inner()),
        })?;
    Ok(Shader {
        module: builder.module,
        info,
        layout,
        language,
    })
}

type Written<T> = Result<T, Box<dyn std::error::Error>>;

impl Shader {
    /// The shader as text, or for SPIR-V as little-endian words. GLSL has one stage in a file, so there the
    /// stages follow one another; [`stage_code`](Self::stage_code) gives each alone.
    pub fn code(&self) -> Result<Vec<u8>, TranslateError> {
        if !self.language.is_opengl() {
            return self.write(None);
        }
        Ok(self
            .layout
            .stages
            .iter()
            .map(|layout| self.stage_code(layout.stage))
            .collect::<Result<Vec<_>, _>>()?
            .join(&b'\n'))
    }

    /// The code of one stage, where the language can leave the other out.
    pub fn stage_code(&self, stage: ShaderStage) -> Result<Vec<u8>, TranslateError> {
        self.write(Some(stage))
    }

    fn write(&self, stage: Option<ShaderStage>) -> Result<Vec<u8>, TranslateError> {
        let entry = stage.map(|stage| {
            (
                if stage == ShaderStage::Vertex {
                    ir::ShaderStage::Vertex
                } else {
                    ir::ShaderStage::Fragment
                },
                format!("{stage}_main"),
            )
        });
        let written = match self.language {
            Language::Wgsl => {
                back::wgsl::write_string(&self.module, &self.info, back::wgsl::WriterFlags::empty())
                    .map(String::into_bytes)
                    .map_err(Into::into)
            }
            Language::Glsl | Language::GlslEs => self.glsl(entry),
            Language::Hlsl => self.hlsl(entry),
            Language::Msl => self.msl(entry),
            Language::SpirV => self.spirv(entry),
        };
        written.map_err(|error| TranslateError {
            language: self.language,
            reason: error.to_string(),
        })
    }

    /// Every resource, with whether it is a sampler and its number among those of its kind.
    fn resources(&self) -> impl Iterator<Item = (ir::ResourceBinding, bool, u8)> {
        let bindings = self
            .module
            .global_variables
            .iter()
            .filter_map(|(_, variable)| variable.binding);
        bindings.map(|at| {
            if at.group == 0 {
                (at, false, at.binding as u8)
            } else {
                (at, at.binding % 2 == 1, (at.binding / 2) as u8)
            }
        })
    }

    fn glsl(&self, entry: Option<(ir::ShaderStage, String)>) -> Written<Vec<u8>> {
        use back::glsl;
        let version = if self.language == Language::Glsl {
            glsl::Version::Desktop(450)
        } else {
            glsl::Version::new_gles(310)
        };
        let binding_map = self.resources().map(|(at, _, slot)| (at, slot)).collect();
        let options = glsl::Options {
            version,
            writer_flags: glsl::WriterFlags::empty(),
            binding_map,
            ..Default::default()
        };
        let (shader_stage, entry_point) = entry.ok_or("GLSL holds one stage in a file")?;
        let pipeline = glsl::PipelineOptions {
            shader_stage,
            entry_point,
            multiview: None,
        };
        let mut text = String::new();
        glsl::Writer::new(
            &mut text,
            &self.module,
            &self.info,
            &options,
            &pipeline,
            Default::default(),
        )?
        .write()?;
        Ok(text.into())
    }

    fn hlsl(&self, entry_point: Option<(ir::ShaderStage, String)>) -> Written<Vec<u8>> {
        use back::hlsl;
        let target = |slot: u8| hlsl::BindTarget {
            register: slot.into(),
            ..Default::default()
        };
        let mut options = hlsl::Options {
            binding_map: self
                .resources()
                .map(|(at, _, slot)| (at, target(slot)))
                .collect(),
            ..Default::default()
        };
        options.sampler_heap_target.standard_samplers.space = 1;
        options.sampler_heap_target.comparison_samplers.space = 2;
        options.sampler_buffer_binding_map.insert(
            hlsl::SamplerIndexBufferKey { group: 1 },
            hlsl::BindTarget {
                space: 3,
                ..target(0)
            },
        );
        let mut text = String::new();
        // Direct3D matches the stages by register, so the vertex stage may write only what the fragment stage reads.
        let fragment = hlsl::FragmentEntryPoint::new(&self.module, "fragment_main");
        let pipeline = hlsl::PipelineOptions { entry_point };
        hlsl::Writer::new(&mut text, &options, &pipeline).write(
            &self.module,
            &self.info,
            fragment.as_ref(),
        )?;
        Ok(text.into())
    }

    fn msl(&self, entry_point: Option<(ir::ShaderStage, String)>) -> Written<Vec<u8>> {
        use back::msl;
        let target = |(at, is_sampler, slot): (ir::ResourceBinding, bool, u8)| {
            let sampler = is_sampler.then_some(msl::BindSamplerTarget::Resource(slot));
            (
                at,
                msl::BindTarget {
                    buffer: (at.group == 0).then_some(slot),
                    texture: (at.group == 1 && !is_sampler).then_some(slot),
                    sampler,
                    ..Default::default()
                },
            )
        };
        let resources = msl::EntryPointResources {
            resources: self.resources().map(target).collect(),
            ..Default::default()
        };
        let per_entry_point_map = self
            .layout
            .stages
            .iter()
            .map(|stage| (stage.entry_point.clone(), resources.clone()))
            .collect();
        let options = msl::Options {
            lang_version: (2, 1),
            per_entry_point_map,
            ..Default::default()
        };
        let pipeline = msl::PipelineOptions {
            entry_point,
            allow_and_force_point_size: false,
            ..Default::default()
        };
        Ok(
            msl::write_string(&self.module, &self.info, &options, &pipeline)?
                .0
                .into(),
        )
    }

    fn spirv(&self, entry: Option<(ir::ShaderStage, String)>) -> Written<Vec<u8>> {
        use back::spv;
        let mut options = spv::Options::default();
        options.flags |= spv::WriterFlags::DEBUG;
        let pipeline = entry.map(|(shader_stage, entry_point)| spv::PipelineOptions {
            shader_stage,
            entry_point,
        });
        Ok(
            spv::write_vec(&self.module, &self.info, &options, pipeline.as_ref())?
                .into_iter()
                .flat_map(u32::to_le_bytes)
                .collect(),
        )
    }
}
