//! A shader that a pipeline can be built from: validated naga modules with named bindings.
//!
//! Invariant: the bindings of a [`Program`] are numbered in one way, whatever its source said.
//! Group 0 holds up to two uniform blocks. In group 1, texture `n` is at `2n` and its sampler at
//! `2n + 1`.

use std::sync::Arc;

use naga::ir::{self, AddressSpace, ImageClass, ImageDimension, TypeInner};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::{PerStage, ShaderStage};

/// The group of the uniform blocks.
pub(crate) const UNIFORM_GROUP: u32 = 0;
/// The group of the textures and their samplers.
pub(crate) const TEXTURE_GROUP: u32 = 1;
/// How many uniform blocks a program may have.
const UNIFORM_BLOCKS: usize = 2;
/// Bytes in a vec4, the unit that uniforms are counted in.
pub(crate) const VECTOR_BYTES: usize = 16;

/// Why modules cannot be a [`Program`].
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// The text does not parse.
    #[error("{0}")]
    Syntax(Box<naga::front::wgsl::ParseError>),
    /// naga finds fault with a module.
    #[error("the shader is not valid: {:?}", .0.as_inner())]
    Invalid(Box<naga::WithSpan<naga::valid::ValidationError>>),
    /// No module has an entry point for a stage.
    #[error("there is no {0} shader")]
    MissingStage(ShaderStage),
    /// The resource of this name is of a kind that the renderer cannot bind.
    #[error(
        "`{0}` cannot be bound: a shader may have two uniform blocks, and flat and cube textures \
         with a sampler each"
    )]
    Unbindable(String),
}

/// One member of a uniform block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UniformField {
    /// Its name.
    pub name: String,
    /// Bytes from the start of the block.
    pub offset: usize,
    /// How many bytes it takes.
    pub size: usize,
}

/// The uniforms behind one binding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UniformBlock {
    /// The name of its variable.
    pub name: String,
    /// How many bytes it takes.
    pub size: usize,
    /// Its members, if it is a struct.
    pub fields: Vec<UniformField>,
}

impl UniformBlock {
    /// How many vec4 it takes.
    pub(crate) fn vectors(&self) -> usize {
        self.size.div_ceil(VECTOR_BYTES)
    }
}

/// A texture that a program reads. Its sampler has the same name, followed by `_sampler`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextureSlot {
    /// The name of its variable.
    pub name: String,
    /// Whether it is a cube map.
    pub is_cube: bool,
    /// Whether it is sampled, and not only loaded from.
    pub has_sampler: bool,
    /// Whether the module of the vertex shader, if it has one to itself, declares it.
    pub is_read_by_vertices: bool,
}

/// A vertex and a fragment shader.
#[derive(Debug)]
pub struct Program {
    name: String,
    /// Both stages may be in one module.
    modules: PerStage<Arc<ir::Module>>,
    bindings: Bindings,
}

#[derive(Debug, Default)]
struct Bindings {
    blocks: Vec<UniformBlock>,
    textures: Vec<TextureSlot>,
}

pub(crate) fn validate(module: &ir::Module) -> Result<ModuleInfo, ProgramError> {
    Validator::new(ValidationFlags::all(), Capabilities::default())
        .validate(module)
        .map_err(|error| ProgramError::Invalid(Box::new(error)))
}

fn uniform_block(module: &ir::Module, name: &str, ty: naga::Handle<ir::Type>) -> UniformBlock {
    let size_of =
        |ty: naga::Handle<ir::Type>| module.types[ty].inner.size(module.to_ctx()) as usize;
    let members = match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => &members[..],
        _ => &[],
    };
    let field = |member: &ir::StructMember| UniformField {
        name: member.name.clone().unwrap_or_default(),
        offset: member.offset as usize,
        size: size_of(member.ty),
    };
    UniformBlock {
        name: name.to_owned(),
        size: size_of(ty),
        fields: members.iter().map(field).collect(),
    }
}

impl Bindings {
    /// The number of a block. Stages share a block by giving it one name.
    fn block(&mut self, block: UniformBlock) -> Option<usize> {
        if let Some(index) = self
            .blocks
            .iter()
            .position(|known| known.name == block.name)
        {
            return (self.blocks[index].size == block.size).then_some(index);
        }
        self.blocks.push(block);
        (self.blocks.len() <= UNIFORM_BLOCKS).then_some(self.blocks.len() - 1)
    }

    fn texture(&mut self, name: &str, is_cube: bool) -> usize {
        let known = self.textures.iter().position(|known| known.name == name);
        known.unwrap_or_else(|| {
            let name = name.to_owned();
            self.textures.push(TextureSlot {
                name,
                is_cube,
                has_sampler: false,
                is_read_by_vertices: false,
            });
            self.textures.len() - 1
        })
    }

    fn binding_of(
        &mut self,
        module: &ir::Module,
        variable: &ir::GlobalVariable,
    ) -> Option<ir::ResourceBinding> {
        let name = variable.name.as_deref()?;
        let (group, binding) = match (variable.space, &module.types[variable.ty].inner) {
            (AddressSpace::Uniform, _) => {
                let block = uniform_block(module, name, variable.ty);
                (UNIFORM_GROUP, self.block(block)?)
            }
            (
                _,
                &TypeInner::Image {
                    dim: dim @ (ImageDimension::D2 | ImageDimension::Cube),
                    arrayed: false,
                    class: ImageClass::Sampled { multi: false, .. },
                },
            ) => (
                TEXTURE_GROUP,
                2 * self.texture(name, dim == ImageDimension::Cube),
            ),
            (_, TypeInner::Sampler { comparison: false }) => {
                let texture = name.strip_suffix("_sampler")?;
                let index = self.textures.iter().position(|slot| slot.name == texture)?;
                self.textures[index].has_sampler = true;
                (TEXTURE_GROUP, 2 * index + 1)
            }
            _ => return None,
        };
        Some(ir::ResourceBinding {
            group,
            binding: binding as u32,
        })
    }

    /// Gives each resource of a module its number. A sampler has to follow its texture.
    fn number(&mut self, module: &mut ir::Module) -> Result<(), ProgramError> {
        let mut numbered = Vec::new();
        for (handle, variable) in module.global_variables.iter() {
            if variable.binding.is_some() {
                let binding = self.binding_of(module, variable).ok_or_else(|| {
                    ProgramError::Unbindable(variable.name.clone().unwrap_or_default())
                })?;
                numbered.push((handle, binding));
            }
        }
        let mut entry_points = module.entry_points.iter();
        let is_vertex_only = entry_points.all(|it| it.stage == naga::ShaderStage::Vertex);
        for (handle, binding) in numbered {
            if is_vertex_only && binding.group == TEXTURE_GROUP {
                self.textures[binding.binding as usize / 2].is_read_by_vertices = true;
            }
            module.global_variables[handle].binding = Some(binding);
        }
        Ok(())
    }
}

impl Program {
    /// Makes a program of modules that have one vertex and one fragment entry point among them.
    /// `name` is for messages.
    pub fn new(
        name: impl Into<String>,
        modules: impl IntoIterator<Item = ir::Module>,
    ) -> Result<Self, ProgramError> {
        let mut bindings = Bindings::default();
        let mut checked = Vec::new();
        for mut module in modules {
            bindings.number(&mut module)?;
            validate(&module)?;
            checked.push(Arc::new(module));
        }
        let module_of = |stage: ShaderStage| {
            let has_stage = |module: &&Arc<ir::Module>| {
                let mut entry_points = module.entry_points.iter();
                entry_points.any(|entry_point| entry_point.stage == stage.to_naga())
            };
            let module = checked.iter().find(has_stage);
            module.cloned().ok_or(ProgramError::MissingStage(stage))
        };
        Ok(Self {
            name: name.into(),
            modules: PerStage {
                vertex: module_of(ShaderStage::Vertex)?,
                fragment: module_of(ShaderStage::Fragment)?,
            },
            bindings,
        })
    }

    /// Reads WGSL text that holds both stages. Its group and binding numbers do not matter.
    pub fn from_wgsl(name: impl Into<String>, text: &str) -> Result<Self, ProgramError> {
        let module = naga::front::wgsl::parse_str(text)
            .map_err(|error| ProgramError::Syntax(Box::new(error)))?;
        Self::new(name, [module])
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The module that holds a stage.
    pub fn module(&self, stage: ShaderStage) -> &Arc<ir::Module> {
        &self.modules[stage]
    }

    /// The numbered locations that a stage reads. A vertex shader finds the fields of a
    /// [`Vertex`](crate::mesh::Vertex) at 0 to 5.
    pub fn input_locations(&self, stage: ShaderStage) -> Vec<u32> {
        let module = self.module(stage);
        let entry_points = module.entry_points.iter();
        let of_stage = entry_points.filter(|entry_point| entry_point.stage == stage.to_naga());
        let mut bindings = Vec::new();
        for argument in of_stage.flat_map(|entry_point| &entry_point.function.arguments) {
            match &module.types[argument.ty].inner {
                TypeInner::Struct { members, .. } => {
                    bindings.extend(members.iter().map(|member| &member.binding))
                }
                _ => bindings.push(&argument.binding),
            }
        }
        let location = |binding: &Option<ir::Binding>| match binding {
            Some(ir::Binding::Location { location, .. }) => Some(*location),
            _ => None,
        };
        bindings.into_iter().filter_map(location).collect()
    }

    /// Its uniform blocks, by binding.
    pub fn blocks(&self) -> &[UniformBlock] {
        &self.bindings.blocks
    }

    /// Its textures, in the order of their bindings.
    pub fn textures(&self) -> &[TextureSlot] {
        &self.bindings.textures
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERTEX: &str = "@vertex fn v() -> @builtin(position) vec4f { return vec4f(); }";

    #[test]
    fn bindings_are_found_by_name_and_numbered_anew() {
        let text = format!(
            "struct Tint {{ color: vec4f, strength: f32 }}
            @group(7) @binding(7) var<uniform> tint: Tint;
            @group(7) @binding(7) var sky: texture_cube<f32>;
            @group(7) @binding(7) var sky_sampler: sampler;
            {VERTEX}
            @fragment fn f() -> @location(0) vec4f {{
                return tint.color * textureSample(sky, sky_sampler, vec3f(tint.strength));
            }}"
        );
        let program = Program::from_wgsl("sky", &text).unwrap();
        let strength = &program.blocks()[0].fields[1];
        assert_eq!((&*strength.name, strength.offset), ("strength", 16));
        assert!(program.textures()[0].is_cube);
        let variables = program
            .module(ShaderStage::Fragment)
            .global_variables
            .iter();
        let numbers: Vec<_> = variables
            .filter_map(|(_, variable)| variable.binding)
            .map(|at| (at.group, at.binding))
            .collect();
        assert_eq!(numbers, [(0, 0), (1, 0), (1, 1)]);
    }

    #[test]
    fn what_cannot_be_drawn_is_an_error() {
        let error = |text: &str| Program::from_wgsl("bad", text).unwrap_err();
        assert!(matches!(error("fn"), ProgramError::Syntax(_)));
        assert!(matches!(
            error(VERTEX),
            ProgramError::MissingStage(ShaderStage::Fragment)
        ));
        assert!(matches!(
            error("@group(0) @binding(0) var<storage> all: array<f32>;"),
            ProgramError::Unbindable(name) if name == "all"
        ));
    }
}
