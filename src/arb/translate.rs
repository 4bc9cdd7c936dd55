//! Translates programs into shaders that are fit to ship: a validated naga module, and its text.

use std::collections::BTreeMap;
use std::sync::Arc;

use naga::ir::{self, BuiltIn, Interpolation, MathFunction, TypeInner};
use naga::{Handle, valid};
use smallvec::smallvec;

use super::emit::{Host, Results, Texels, emit, fragment_position};
use super::gles::{self, EsVersion, Unsupported};
use super::layout::{BlockNames, input_location, name_of, output_location, port};
use super::{Attribute, Layout, Output, Parameter, Program, Register, StageLayout};
use crate::shader::builder::{
    Builder, EntryOutput, Expr, Lane, Lanes, Style, TextureVariables, Vector, location,
};
use crate::shader::{self, Language, ProgramError, ShaderStage, WriteError};

#[derive(Clone, Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Invalid(ProgramError),
    #[error(transparent)]
    Unwritable(Arc<WriteError>),
    #[error(transparent)]
    Unsupported(Unsupported),
}

/// A program that ARB allows, and that the language has no way to say or naga fails on.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot translate to {language}: {cause}")]
pub struct TranslateError {
    language: Language,
    cause: Cause,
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
    /// The text of each stage, if the language is GLSL ES.
    es_texts: BTreeMap<ShaderStage, String>,
}

/// The variables and arguments that one program reads.
struct Bindings<'a> {
    program: &'a Program,
    layout: &'a StageLayout,
    block: Option<Handle<ir::GlobalVariable>>,
    textures: Vec<TextureVariables>,
    /// One for each of the program's attributes.
    inputs: Vec<Vector>,
    /// Whether the API counts rows from the other end than the program does.
    flips_rows: bool,
}

fn declare_block(
    builder: &mut Builder,
    layout: &StageLayout,
) -> Option<Handle<ir::GlobalVariable>> {
    if layout.uniforms.is_empty() {
        return None;
    }
    let mut members = Vec::new();
    for uniform in &layout.uniforms {
        members.push(ir::StructMember {
            name: Some(uniform.name.clone()),
            ty: match uniform.array {
                Some(_) => builder.vec4_array(uniform.parameters.len()),
                None => builder.floats(4),
            },
            binding: None,
            offset: uniform.offset,
        });
    }
    let BlockNames { type_name, prefix } = BlockNames::of(layout.stage);
    let span = layout.uniform_size();
    let ty = builder.ty(
        Some(type_name.to_owned()),
        TypeInner::Struct { members, span },
    );
    Some(builder.declare_uniforms(prefix.to_owned(), layout.uniform_binding, ty))
}

impl<'a> Bindings<'a> {
    fn declare(
        builder: &mut Builder,
        program: &'a Program,
        layout: &'a StageLayout,
        flips_rows: bool,
    ) -> Self {
        let vec4 = builder.floats(4);
        let block = declare_block(builder, layout);
        let mut textures = Vec::new();
        for slot in &layout.textures {
            let name = format!("unit{}_texture", slot.unit);
            let sampler = format!("unit{}_sampler", slot.unit);
            textures.push(builder.declare_texture(
                name,
                sampler,
                slot.target.kind(),
                slot.unit.into(),
            ));
        }
        let mut inputs = Vec::new();
        for read in &program.attributes {
            let spelled = format!("{}.{}", program.stage, read.attribute);
            let name = name_of(program, &Register::Attribute(read.attribute), &spelled);
            let binding = match input_location(program.stage, read.attribute) {
                Some(number) => location(number, Interpolation::Perspective),
                None => ir::Binding::BuiltIn(BuiltIn::Position { invariant: false }),
            };
            inputs.push(Lane::split(builder.argument(name, vec4, binding)));
        }
        Self {
            program,
            layout,
            block,
            textures,
            inputs,
            flips_rows,
        }
    }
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
                    .flips_rows
                    .then(|| self.parameter(builder, &Parameter::Viewport)[1]);
                fragment_position(builder, value, &self.program.options, height)
            }
            (_, Attribute::FogCoord) => [value[0], Lane::ZERO, Lane::ZERO, Lane::ONE],
            (_, Attribute::Normal) => [value[0], value[1], value[2], Lane::ONE],
            _ => value,
        }
    }

    fn parameter(&mut self, builder: &mut Builder, parameter: &Parameter) -> Vector {
        let Some(block) = self.block else {
            return [Lane::ZERO; 4];
        };
        for (member, uniform) in (0..).zip(&self.layout.uniforms) {
            let Some(element) = uniform
                .parameters
                .iter()
                .position(|known| known == parameter)
            else {
                continue;
            };
            let block = builder.global(block);
            let mut pointer = builder.member(block, member);
            if uniform.array.is_some() {
                pointer = builder.member(pointer, element as u32);
            }
            return Lane::split(builder.load(pointer));
        }
        [Lane::ZERO; 4]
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

    fn texture(&mut self, builder: &mut Builder, unit: u8, _: &[Lane]) -> Texels {
        match self
            .layout
            .textures
            .iter()
            .position(|slot| slot.unit == unit)
        {
            Some(index) => Texels::Sampled(builder.texture(self.textures[index])),
            None => Texels::Known([Lane::ZERO; 4]),
        }
    }
}

/// The value that an API wants for a result, unless it has no place for it.
fn api_value(
    builder: &mut Builder,
    results: &Results,
    output: Output,
    language: Language,
) -> Option<Lanes> {
    let [x, y, z, w] = results.varying(builder, output);
    Some(match output {
        Output::Position if !language.is_opengl() => {
            let sum = builder.add(z, w);
            smallvec![x, y, builder.multiply(sum, Lane::number(0.5)), w]
        }
        Output::Depth => smallvec![builder.math(MathFunction::Saturate, &[z])],
        Output::PointSize if matches!(language, Language::Wgsl | Language::Hlsl) => return None,
        Output::PointSize => smallvec![x],
        _ => smallvec![x, y, z, w],
    })
}

/// Adds a program to the module as an entry point. `reader` is the fragment program that a vertex
/// program feeds. Returns its layout, and all that it writes.
fn add_entry_point(
    builder: &mut Builder,
    program: &Program,
    reader: Option<&Program>,
    language: Language,
) -> (StageLayout, Vec<Output>) {
    let reads_window_position = program.stage == ShaderStage::Fragment
        && program
            .attributes
            .iter()
            .any(|read| read.attribute == Attribute::Position);
    let flips_rows =
        reads_window_position && language.is_opengl() == program.options.origin_upper_left;
    let mut layout = StageLayout::new(program, flips_rows);
    let mut bindings = Bindings::declare(builder, program, &layout, flips_rows);
    let mut results = emit(builder, &mut bindings, program);
    builder.discard_below_zero(&results.kills);

    // An API refuses a fragment shader that reads what the vertex shader does not write.
    let read = reader.iter().flat_map(|reader| &reader.attributes);
    let varyings = read.filter_map(|read| read.attribute.written_as());
    for output in varyings.chain([program.main_output()]) {
        results.outputs.entry(output).or_insert([Lane::ZERO; 4]);
    }

    let mut outputs = Vec::new();
    for &output in results.outputs.keys() {
        let Some(lanes) = api_value(builder, &results, output, language) else {
            continue;
        };
        let number = output_location(output).unwrap_or(0);
        let port = port(
            program,
            &Register::Output(output),
            output.to_string(),
            number,
        );
        let name = port.name.clone();
        let binding = match output {
            Output::Position => ir::Binding::BuiltIn(BuiltIn::Position { invariant: true }),
            Output::PointSize => ir::Binding::BuiltIn(BuiltIn::PointSize),
            Output::Depth => ir::Binding::BuiltIn(BuiltIn::FragDepth),
            _ => {
                layout.outputs.push(port);
                location(number, Interpolation::Perspective)
            }
        };
        outputs.push(EntryOutput {
            name,
            binding,
            lanes,
        });
    }
    builder.finish_entry_point(program.stage, outputs);
    (layout, results.outputs.into_keys().collect())
}

/// Translates a vertex program, a fragment program, or one of each. This needs no GPU.
pub fn translate(programs: &[&Program], language: Language) -> Result<Shader, TranslateError> {
    translate_as(programs, language, EsVersion::V310)
}

/// Like [`translate`], into one version of GLSL ES. Version 100 refuses a program that needs more
/// than OpenGL ES 2 has without extensions.
pub fn translate_to_es(
    programs: &[&Program],
    version: EsVersion,
) -> Result<Shader, TranslateError> {
    translate_as(programs, Language::GlslEs, version)
}

/// `version` matters only for GLSL ES.
fn translate_as(
    programs: &[&Program],
    language: Language,
    version: EsVersion,
) -> Result<Shader, TranslateError> {
    let of_stage = |stage| {
        programs
            .iter()
            .copied()
            .find(|program| program.stage == stage)
    };
    let vertex = of_stage(ShaderStage::Vertex);
    let fragment = of_stage(ShaderStage::Fragment);
    let mut builder = Builder::new(Style::Readable);
    let mut layout = Layout::default();
    let mut es_texts = BTreeMap::new();
    for (program, reader) in [(vertex, fragment), (fragment, None)] {
        let Some(program) = program else {
            continue;
        };
        let (mut stage, outputs) = add_entry_point(&mut builder, program, reader, language);
        if language == Language::GlslEs {
            let text = gles::write(program, &outputs, &mut stage, version);
            let text = text.map_err(|error| TranslateError {
                language,
                cause: Cause::Unsupported(error),
            })?;
            es_texts.insert(program.stage, text);
        }
        layout.stages.push(stage);
    }
    let info = shader::validate(&builder.module).map_err(|error| TranslateError {
        language,
        cause: Cause::Invalid(error),
    })?;
    Ok(Shader {
        module: builder.module,
        info,
        layout,
        language,
        es_texts,
    })
}

impl Shader {
    /// The shader as text, or for SPIR-V as little-endian words. GLSL has one stage in a file, so
    /// there the stages follow one another; [`stage_code`](Self::stage_code) gives each alone.
    pub fn code(&self) -> Result<Vec<u8>, TranslateError> {
        if !self.language.is_opengl() {
            return self.write(None);
        }
        let mut files = Vec::new();
        for layout in &self.layout.stages {
            files.push(self.stage_code(layout.stage)?);
        }
        Ok(files.join(&b'\n'))
    }

    /// The code of one stage, where the language can leave the other out.
    pub fn stage_code(&self, stage: ShaderStage) -> Result<Vec<u8>, TranslateError> {
        match self.es_texts.get(&stage) {
            Some(text) => Ok(text.clone().into_bytes()),
            None => self.write(Some(stage)),
        }
    }

    fn write(&self, stage: Option<ShaderStage>) -> Result<Vec<u8>, TranslateError> {
        shader::write(&self.module, &self.info, self.language, stage).map_err(|error| {
            TranslateError {
                language: self.language,
                cause: Cause::Unwritable(Arc::new(error)),
            }
        })
    }
}
