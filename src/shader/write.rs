//! Writes a module in another API's language, with naga's back ends.

use naga::back::{glsl, hlsl, msl, spv, wgsl};
use naga::ir::{Module, ResourceBinding};
use naga::valid::ModuleInfo;

use super::{ShaderStage, TEXTURE_GROUP, UNIFORM_GROUP};

words! {
    /// A language that shaders can be written in.
    #[non_exhaustive]
    pub enum Language {
        Wgsl = "wgsl",
        /// Desktop GLSL 4.50.
        Glsl = "glsl",
        /// GLSL ES 3.10.
        GlslEs = "glsl-es",
        /// Shader model 5.1, in HLSL 2018: DXC needs `-HV 2018`.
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

/// Why a module cannot be written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum WriteError {
    #[error("GLSL holds one stage in a file")]
    NeedsStage,
    #[error(transparent)]
    Wgsl(#[from] wgsl::Error),
    #[error(transparent)]
    Glsl(#[from] glsl::Error),
    #[error(transparent)]
    Hlsl(#[from] hlsl::Error),
    #[error(transparent)]
    Msl(#[from] msl::Error),
    #[error(transparent)]
    SpirV(#[from] spv::Error),
}

#[derive(Clone, Copy, PartialEq)]
enum ResourceKind {
    Uniforms,
    Texture,
    Sampler,
}

/// A bound variable, with its number among those of its kind, which is what other APIs bind by.
struct Resource {
    binding: ResourceBinding,
    kind: ResourceKind,
    slot: u8,
}

impl Resource {
    fn new(binding: ResourceBinding) -> Self {
        let (kind, slot) = if binding.group == UNIFORM_GROUP {
            (ResourceKind::Uniforms, binding.binding)
        } else if binding.binding.is_multiple_of(2) {
            (ResourceKind::Texture, binding.binding / 2)
        } else {
            (ResourceKind::Sampler, binding.binding / 2)
        };
        Self {
            binding,
            kind,
            slot: slot as u8,
        }
    }

    fn slot_if(&self, kind: ResourceKind) -> Option<u8> {
        (self.kind == kind).then_some(self.slot)
    }
}

struct Writer<'a> {
    module: &'a Module,
    info: &'a ModuleInfo,
    /// The one stage to write, where the language can leave the other out.
    stage: Option<ShaderStage>,
}

/// A module whose bindings are numbered as a [`Program`](super::Program)'s are, as text, or for
/// SPIR-V as little-endian words.
pub(crate) fn write(
    module: &Module,
    info: &ModuleInfo,
    language: Language,
    stage: Option<ShaderStage>,
) -> Result<Vec<u8>, WriteError> {
    let writer = Writer {
        module,
        info,
        stage,
    };
    let text = match language {
        Language::Wgsl => wgsl::write_string(module, info, wgsl::WriterFlags::empty())?,
        Language::Glsl => writer.glsl(glsl::Version::Desktop(450))?,
        Language::GlslEs => writer.glsl(glsl::Version::new_gles(310))?,
        Language::Hlsl => writer.hlsl()?,
        Language::Msl => writer.msl()?,
        Language::SpirV => return writer.spirv(),
    };
    Ok(text.into_bytes())
}

impl Writer<'_> {
    fn resources(&self) -> impl Iterator<Item = Resource> {
        let variables = self.module.global_variables.iter();
        variables.filter_map(|(_, variable)| variable.binding.map(Resource::new))
    }

    fn entry_point(&self) -> Option<(naga::ShaderStage, String)> {
        self.stage
            .map(|stage| (stage.to_naga(), stage.entry_point()))
    }

    fn glsl(&self, version: glsl::Version) -> Result<String, WriteError> {
        let stage = self.stage.ok_or(WriteError::NeedsStage)?;
        let options = glsl::Options {
            version,
            writer_flags: glsl::WriterFlags::empty(),
            binding_map: self
                .resources()
                .map(|resource| (resource.binding, resource.slot))
                .collect(),
            ..Default::default()
        };
        let pipeline = glsl::PipelineOptions {
            shader_stage: stage.to_naga(),
            entry_point: stage.entry_point(),
            multiview: None,
        };
        let mut text = String::new();
        glsl::Writer::new(
            &mut text,
            self.module,
            self.info,
            &options,
            &pipeline,
            Default::default(),
        )?
        .write()?;
        Ok(text)
    }

    fn hlsl(&self) -> Result<String, WriteError> {
        /// naga reaches samplers through two heaps and a buffer of indices, which each need a
        /// register space of their own.
        const SAMPLER_SPACE: u8 = 1;
        const COMPARISON_SAMPLER_SPACE: u8 = 2;
        const SAMPLER_INDEX_SPACE: u8 = 3;
        /// naga writes `?:` on vectors, which DXC's default, HLSL 2021, refuses. No pragma chooses
        /// the version.
        const HEADER: &str = "// HLSL 2018: compile it with `dxc -HV 2018`.\n";

        let register = |slot: u8| hlsl::BindTarget {
            register: slot.into(),
            ..Default::default()
        };
        let registers = self
            .resources()
            .map(|resource| (resource.binding, register(resource.slot)));
        let mut options = hlsl::Options {
            binding_map: registers.collect(),
            ..Default::default()
        };
        options.sampler_heap_target.standard_samplers.space = SAMPLER_SPACE;
        options.sampler_heap_target.comparison_samplers.space = COMPARISON_SAMPLER_SPACE;
        options.sampler_buffer_binding_map.insert(
            hlsl::SamplerIndexBufferKey {
                group: TEXTURE_GROUP,
            },
            hlsl::BindTarget {
                space: SAMPLER_INDEX_SPACE,
                ..register(0)
            },
        );
        // Direct3D matches the stages by register, so the vertex stage may write only what the
        // fragment stage reads.
        let fragment_name = ShaderStage::Fragment.entry_point();
        let fragment = hlsl::FragmentEntryPoint::new(self.module, &fragment_name);
        let pipeline = hlsl::PipelineOptions {
            entry_point: self.entry_point(),
        };
        let mut text = String::from(HEADER);
        hlsl::Writer::new(&mut text, &options, &pipeline).write(
            self.module,
            self.info,
            fragment.as_ref(),
        )?;
        Ok(text)
    }

    fn msl(&self) -> Result<String, WriteError> {
        let mut resources = msl::EntryPointResources::default();
        for resource in self.resources() {
            let target = msl::BindTarget {
                buffer: resource.slot_if(ResourceKind::Uniforms),
                texture: resource.slot_if(ResourceKind::Texture),
                sampler: resource
                    .slot_if(ResourceKind::Sampler)
                    .map(msl::BindSamplerTarget::Resource),
                ..Default::default()
            };
            resources.resources.insert(resource.binding, target);
        }
        let entry_points = self.module.entry_points.iter();
        let options = msl::Options {
            lang_version: (2, 1),
            per_entry_point_map: entry_points
                .map(|entry| (entry.name.clone(), resources.clone()))
                .collect(),
            ..Default::default()
        };
        let pipeline = msl::PipelineOptions {
            entry_point: self.entry_point(),
            allow_and_force_point_size: false,
            ..Default::default()
        };
        let (text, _) = msl::write_string(self.module, self.info, &options, &pipeline)?;
        Ok(text)
    }

    fn spirv(&self) -> Result<Vec<u8>, WriteError> {
        let mut options = spv::Options::default();
        options.flags |= spv::WriterFlags::DEBUG;
        let pipeline = self.stage.map(|stage| spv::PipelineOptions {
            shader_stage: stage.to_naga(),
            entry_point: stage.entry_point(),
        });
        let words = spv::write_vec(self.module, self.info, &options, pipeline.as_ref())?;
        Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
    }
}
