//! Where a translated shader expects its inputs. The rules are stable; `docs/programs.md` states
//! them.

use serde::{Serialize, Serializer};

use super::{Attribute, Output, Parameter, Program, Register, ShaderStage, Target};
use crate::shader::VECTOR_BYTES;

/// The bindings of a translated shader, as `idmtr shader --reflect` prints them.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Layout {
    /// One for each program, the vertex program first.
    pub stages: Vec<StageLayout>,
}

/// The bindings of one entry point.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StageLayout {
    /// Which program it is.
    pub stage: ShaderStage,
    /// The entry point's name. In GLSL it is `main`.
    pub entry_point: String,
    /// The binding of its uniform block in group 0. The block is left out if `uniforms` is empty.
    pub uniform_binding: u32,
    /// The name of that block, in GLSL ES 3.10. Earlier versions have plain uniforms and no block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uniform_block: Option<String>,
    /// The members of the uniform block, in order.
    pub uniforms: Vec<Uniform>,
    /// The textures in group 1.
    pub textures: Vec<TextureSlot>,
    /// Vertex attributes or varyings that it reads.
    pub inputs: Vec<Port>,
    /// Varyings or colours that it writes.
    pub outputs: Vec<Port>,
}

fn as_names<S: Serializer>(parameters: &[Parameter], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(parameters.iter().map(Parameter::to_string))
}

/// One member of a uniform block: a vec4, or an array of them that is indexed at run time.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Uniform {
    /// The author's name for it, or one made from its binding.
    pub name: String,
    /// Bytes from the start of the block.
    pub offset: u32,
    /// What goes there, 16 bytes each.
    #[serde(serialize_with = "as_names")]
    pub parameters: Vec<Parameter>,
    /// Which of the program's arrays it is.
    #[serde(skip)]
    pub(super) array: Option<usize>,
}

/// A texture unit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TextureSlot {
    /// The sampler's name, in GLSL ES.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The unit's number.
    pub unit: u8,
    /// How the program samples it. 1D and RECT are 2D textures.
    pub target: Target,
    /// The texture's binding in group 1.
    pub binding: u32,
    /// The sampler's binding in group 1.
    pub sampler_binding: u32,
}

/// A vec4 that is passed at a numbered location.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Port {
    /// The author's name for it, or one made from its binding.
    pub name: String,
    /// The ARB binding.
    pub binding: String,
    /// The location.
    pub location: u32,
}

/// What a stage's uniform block is called.
pub(super) struct BlockNames {
    pub type_name: &'static str,
    /// The name of its variable, or in GLSL ES the start of each member's name.
    pub prefix: &'static str,
}

impl BlockNames {
    pub fn of(stage: ShaderStage) -> Self {
        match stage {
            ShaderStage::Vertex => Self {
                type_name: "VertexParameters",
                prefix: "vp",
            },
            ShaderStage::Fragment => Self {
                type_name: "FragmentParameters",
                prefix: "fp",
            },
        }
    }
}

/// Varyings take locations in this order after the eight sets of texture coordinates: the front
/// colours, the fog coordinate, and the back colours.
const FRONT_COLOR_LOCATION: u32 = 8;
const FOG_LOCATION: u32 = 10;
const BACK_COLOR_LOCATION: u32 = 11;

pub(super) fn output_location(output: Output) -> Option<u32> {
    match output {
        Output::TexCoord(index) | Output::FragmentColor(index) => Some(index.into()),
        Output::Color { back, secondary } => {
            let primary = if back {
                BACK_COLOR_LOCATION
            } else {
                FRONT_COLOR_LOCATION
            };
            Some(primary + u32::from(secondary))
        }
        Output::FogCoord => Some(FOG_LOCATION),
        Output::Position | Output::PointSize | Output::Depth => None,
    }
}

pub(super) fn input_location(stage: ShaderStage, attribute: Attribute) -> Option<u32> {
    match stage {
        ShaderStage::Vertex => Some(attribute.slot().into()),
        ShaderStage::Fragment => output_location(attribute.written_as()?),
    }
}

/// The author's name for a binding, or its own name as an identifier.
pub(super) fn name_of(program: &Program, register: &Register, binding: &str) -> String {
    let own = program.own_name(register);
    let in_array = || {
        let index_in = |array: &super::Array| {
            let index = array.items.iter().position(|item| item == register)?;
            Some(format!("{}_{index}", array.name))
        };
        program.arrays.iter().find_map(index_in)
    };
    let made_up = || {
        let short = ["state.matrix.", "state.", "program."]
            .iter()
            .find_map(|prefix| binding.strip_prefix(prefix))
            .unwrap_or(binding);
        short.replace(['[', ']'], "").replace('.', "_")
    };
    own.or_else(in_array)
        .unwrap_or_else(made_up)
        .replace('$', "_")
}

pub(super) fn port(program: &Program, register: &Register, binding: String, location: u32) -> Port {
    Port {
        name: name_of(program, register, &binding),
        binding,
        location,
    }
}

impl Uniform {
    fn size(&self) -> u32 {
        (VECTOR_BYTES * self.parameters.len()) as u32
    }
}

/// The arrays that an address register indexes and that hold only parameters. They stay whole.
fn indexed_arrays(program: &Program) -> Vec<Uniform> {
    let as_parameter = |item: &Register| match item {
        Register::Parameter(parameter) => Some(parameter.clone()),
        _ => None,
    };
    let mut arrays = Vec::new();
    for (index, array) in program.arrays.iter().enumerate() {
        if array.is_relative
            && let Some(parameters) = array.items.iter().map(as_parameter).collect()
        {
            arrays.push(Uniform {
                name: array.name.replace('$', "_"),
                offset: 0,
                parameters,
                array: Some(index),
            });
        }
    }
    arrays
}

/// Single parameters come first, and whole arrays after them.
fn uniforms(program: &Program, needs_viewport: bool) -> Vec<Uniform> {
    let arrays = indexed_arrays(program);
    let mut singles: Vec<_> = program
        .parameters
        .iter()
        .map(|read| &read.parameter)
        .collect();
    if needs_viewport {
        singles.push(&Parameter::Viewport);
    }
    singles.retain(|parameter| {
        !arrays
            .iter()
            .any(|array| array.parameters.contains(parameter))
    });

    let single = |parameter: &Parameter| Uniform {
        name: name_of(
            program,
            &Register::Parameter(parameter.clone()),
            &parameter.to_string(),
        ),
        offset: 0,
        parameters: vec![parameter.clone()],
        array: None,
    };
    let mut uniforms: Vec<_> = singles.into_iter().map(single).chain(arrays).collect();
    let mut offset = 0;
    for uniform in &mut uniforms {
        uniform.offset = offset;
        offset += uniform.size();
    }
    uniforms
}

impl StageLayout {
    /// Everything but the outputs, which are known only once the program has been emitted.
    pub(super) fn new(program: &Program, needs_viewport: bool) -> Self {
        let stage = program.stage;
        let input = |&super::AttributeUse { attribute, .. }| {
            Some(port(
                program,
                &Register::Attribute(attribute),
                format!("{stage}.{attribute}"),
                input_location(stage, attribute)?,
            ))
        };
        let slot = |&super::TextureUse { unit, target, .. }| TextureSlot {
            name: None,
            unit,
            target,
            binding: 2 * u32::from(unit),
            sampler_binding: 2 * u32::from(unit) + 1,
        };
        Self {
            stage,
            entry_point: stage.entry_point(),
            uniform_binding: stage as u32,
            uniform_block: None,
            uniforms: uniforms(program, needs_viewport),
            textures: program.textures.iter().map(slot).collect(),
            inputs: program.attributes.iter().filter_map(input).collect(),
            outputs: Vec::new(),
        }
    }

    /// Bytes in the uniform block.
    pub fn uniform_size(&self) -> u32 {
        self.uniforms
            .last()
            .map_or(0, |last| last.offset + last.size())
    }
}
