//! Builds the pipeline for a key. This is slow, and may happen on any thread.

use std::borrow::Cow;
use std::sync::Arc;

use super::layouts::{BlockShape, Layouts, TextureAccess, Visibility, texture_layout};
use super::state::{color_state, depth_state, primitive_state};
use super::{PipelineKey, ShaderKey};
use crate::frame::compose::{ComposeError, Slot};
use crate::frame::draw::Blending;
use crate::mesh::Vertex;
use crate::shader::{PerStage, Program, ShaderStage};

/// The fields of a [`Vertex`], each at the location that shaders find it at.
const VERTEX_FIELDS: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![
    0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32x2, 5 => Unorm8x4,
];

pub(crate) struct Pipeline {
    pub pipeline: wgpu::RenderPipeline,
    pub texture_layout: wgpu::BindGroupLayout,
    pub textures: Vec<TextureAccess>,
    pub blocks: BlockShape,
    /// What the blocks of a composed shader hold.
    pub slots: PerStage<Vec<Slot>>,
}

/// Why a device cannot have a pipeline.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    #[error(transparent)]
    Compose(#[from] ComposeError),
    #[error("it needs more varyings or textures than the device has")]
    TooLarge,
    #[error(transparent)]
    Refused(#[from] wgpu::Error),
}

/// What building a pipeline needs; cheap to send to a worker.
#[derive(Clone)]
pub(super) struct Factory {
    device: wgpu::Device,
    layouts: Layouts,
}

/// A shader, with what a pipeline sets for it.
struct Recipe<'a> {
    program: &'a Program,
    overrides: Vec<(&'a str, f64)>,
    blending: Blending,
    unfiltered: &'a [u8],
    visibility: Visibility,
    slots: PerStage<Vec<Slot>>,
}

impl Factory {
    pub fn new(device: &wgpu::Device, layouts: &Layouts) -> Self {
        Self {
            device: device.clone(),
            layouts: layouts.clone(),
        }
    }

    pub fn build(&self, key: &PipelineKey) -> Result<Pipeline, BuildError> {
        let composed;
        let recipe = match &key.shader {
            ShaderKey::Composed(composition) => {
                composed = composition.compose()?;
                Recipe {
                    program: &composed.program,
                    overrides: Vec::new(),
                    blending: composition.blending(),
                    unfiltered: &composition.unfiltered,
                    visibility: Visibility::OneEach,
                    slots: composed.slots,
                }
            }
            ShaderKey::Module(call) => Recipe {
                program: &call.program,
                overrides: call
                    .overrides
                    .iter()
                    .map(|set| (set.name, set.value.into()))
                    .collect(),
                blending: call.blending,
                unfiltered: &call.unfiltered,
                visibility: Visibility::Shared,
                slots: PerStage::default(),
            },
        };
        if !self.fits(recipe.program) {
            return Err(BuildError::TooLarge);
        }

        let invalid = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let internal = self.device.push_error_scope(wgpu::ErrorFilter::Internal);
        let pipeline = self.create(key, recipe);
        let internal = pollster::block_on(internal.pop());
        let invalid = pollster::block_on(invalid.pop());
        match invalid.or(internal) {
            Some(error) => Err(error.into()),
            None => Ok(pipeline),
        }
    }

    fn fits(&self, program: &Program) -> bool {
        let limits = self.device.limits();
        let most_textures = limits
            .max_sampled_textures_per_shader_stage
            .min(limits.max_samplers_per_shader_stage);
        let varyings = program.input_locations(ShaderStage::Fragment).len();
        program.textures().len() <= most_textures as usize
            && varyings < limits.max_inter_stage_shader_variables as usize
    }

    fn shader_modules(&self, program: &Program) -> PerStage<wgpu::ShaderModule> {
        let create = |stage| {
            self.device
                .create_shader_module(wgpu::ShaderModuleDescriptor {
                    label: Some(program.name()),
                    source: wgpu::ShaderSource::Naga(Cow::Owned(naga::Module::clone(
                        program.module(stage),
                    ))),
                })
        };
        let vertex = create(ShaderStage::Vertex);
        let is_one_module = Arc::ptr_eq(
            program.module(ShaderStage::Vertex),
            program.module(ShaderStage::Fragment),
        );
        PerStage {
            fragment: if is_one_module {
                vertex.clone()
            } else {
                create(ShaderStage::Fragment)
            },
            vertex,
        }
    }

    fn create(&self, key: &PipelineKey, recipe: Recipe<'_>) -> Pipeline {
        let program = recipe.program;
        let modules = self.shader_modules(program);
        let textures = TextureAccess::of_each(program, recipe.unfiltered);
        let texture_layout = texture_layout(&self.device, &textures);
        let layout = self
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[
                    Some(self.layouts.uniforms(recipe.visibility)),
                    Some(&texture_layout),
                ],
                immediate_size: 0,
            });
        // A software driver fetches every attribute that a pipeline has, used or not.
        let inputs = program.input_locations(ShaderStage::Vertex);
        let mut attributes = VERTEX_FIELDS.to_vec();
        attributes.retain(|field| inputs.contains(&field.shader_location));
        let options = wgpu::PipelineCompilationOptions {
            constants: &recipe.overrides,
            ..Default::default()
        };

        let pipeline = self
            .device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(program.name()),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &modules.vertex,
                    entry_point: None,
                    compilation_options: options.clone(),
                    buffers: &[Some(wgpu::VertexBufferLayout {
                        array_stride: size_of::<Vertex>() as u64,
                        step_mode: wgpu::VertexStepMode::Vertex,
                        attributes: &attributes,
                    })],
                },
                primitive: primitive_state(key.state),
                depth_stencil: depth_state(key.state, key.formats),
                multisample: wgpu::MultisampleState {
                    count: key.formats.samples,
                    ..Default::default()
                },
                fragment: Some(wgpu::FragmentState {
                    module: &modules.fragment,
                    entry_point: None,
                    compilation_options: options,
                    targets: &[color_state(recipe.blending, key.formats)],
                }),
                multiview_mask: None,
                cache: None,
            });
        Pipeline {
            pipeline,
            texture_layout,
            textures,
            blocks: BlockShape::new(program, recipe.visibility),
            slots: recipe.slots,
        }
    }
}
