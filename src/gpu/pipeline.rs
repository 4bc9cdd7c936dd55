//! Pipelines, keyed by a draw's structure and shared among materials.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::Formats;
use super::shader::{self, INSTANCE_BLOCK, Slot};
use crate::frame::keys::PipelineKey;
use crate::frame::{Draw, Plan, State, Stencil, View};
use crate::limits::SHADER_CHAIN;
use crate::material::{Blend, BlendFactor, Channels, Cull, DepthTest};
use crate::mesh::Vertex;

/// The stencil value outside all shadow volumes.
pub(super) const UNSHADOWED: u32 = 128;

pub(super) struct Pipeline {
    pub pipeline: wgpu::RenderPipeline,
    pub textures: wgpu::BindGroupLayout,
    pub slots: [Vec<Slot>; 2],
}

/// A pipeline, or why the device cannot have it.
type Built = Result<Arc<Pipeline>, String>;

/// What building a pipeline needs; cheap to send to a worker.
#[derive(Clone)]
struct Factory {
    device: wgpu::Device,
    formats: Formats,
    uniforms: wgpu::BindGroupLayout,
}

pub(super) struct Pipelines {
    factory: Factory,
    /// With the frame that each was last used in.
    known: HashMap<PipelineKey, (Arc<OnceLock<Built>>, u64)>,
    frame: u64,
}

fn blend_state(blend: Blend) -> Option<wgpu::BlendState> {
    use wgpu::BlendFactor as Gpu;
    let factor = |factor| match factor {
        BlendFactor::Zero => Gpu::Zero,
        BlendFactor::One => Gpu::One,
        BlendFactor::SrcColor => Gpu::Src,
        BlendFactor::OneMinusSrcColor => Gpu::OneMinusSrc,
        BlendFactor::SrcAlpha => Gpu::SrcAlpha,
        BlendFactor::OneMinusSrcAlpha => Gpu::OneMinusSrcAlpha,
        BlendFactor::DstColor => Gpu::Dst,
        BlendFactor::OneMinusDstColor => Gpu::OneMinusDst,
        BlendFactor::DstAlpha => Gpu::DstAlpha,
        BlendFactor::OneMinusDstAlpha => Gpu::OneMinusDstAlpha,
        BlendFactor::SrcAlphaSaturate => Gpu::SrcAlphaSaturated,
    };
    let component = wgpu::BlendComponent {
        src_factor: factor(blend.source),
        dst_factor: factor(blend.destination),
        operation: wgpu::BlendOperation::Add,
    };
    (blend != Blend::REPLACE).then_some(wgpu::BlendState {
        color: component,
        alpha: component,
    })
}

fn depth_state(state: State, formats: Formats) -> wgpu::DepthStencilState {
    use wgpu::{CompareFunction as Compare, StencilFaceState as Face, StencilOperation as Op};
    let compare = match state.depth_test {
        DepthTest::Equal => Compare::Equal,
        DepthTest::Always => Compare::Always,
        DepthTest::LessEqual if formats.reversed_depth => Compare::GreaterEqual,
        DepthTest::LessEqual => Compare::LessEqual,
    };
    let faces = |[front, back]: [Face; 2]| wgpu::StencilState {
        front,
        back,
        read_mask: 0xff,
        write_mask: 0xff,
    };
    let stencil = match state.stencil {
        Stencil::Ignore => wgpu::StencilState::default(),
        Stencil::Count => faces(
            [Op::DecrementWrap, Op::IncrementWrap].map(|depth_fail_op| Face {
                depth_fail_op,
                ..Face::IGNORE
            }),
        ),
        Stencil::Outside => faces(
            [Face {
                compare: Compare::Equal,
                ..Face::IGNORE
            }; 2],
        ),
    };
    wgpu::DepthStencilState {
        format: formats.depth,
        depth_write_enabled: Some(state.depth_write),
        depth_compare: Some(compare),
        stencil,
        bias: Default::default(),
    }
}

fn primitive_state(state: State) -> wgpu::PrimitiveState {
    wgpu::PrimitiveState {
        topology: if state.lines {
            wgpu::PrimitiveTopology::LineList
        } else {
            wgpu::PrimitiveTopology::TriangleList
        },
        front_face: if state.mirrored {
            wgpu::FrontFace::Ccw
        } else {
            wgpu::FrontFace::Cw
        },
        cull_mode: match state.cull {
            Cull::FrontSided => Some(wgpu::Face::Back),
            Cull::BackSided => Some(wgpu::Face::Front),
            Cull::TwoSided => None,
        },
        ..Default::default()
    }
}

impl Factory {
    fn texture_layout(&self, draw: &Draw) -> wgpu::BindGroupLayout {
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let mut entries = Vec::new();
        for (index, picture) in (0..).zip(draw.sampled()) {
            let view_dimension = if picture.is_cube() {
                wgpu::TextureViewDimension::Cube
            } else {
                wgpu::TextureViewDimension::D2
            };
            let texture = wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: true },
                view_dimension,
                multisampled: false,
            };
            entries.extend([
                entry(2 * index, texture),
                entry(
                    2 * index + 1,
                    wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                ),
            ]);
        }
        self.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            })
    }

    fn build(&self, draw: &Draw) -> Built {
        const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32x2, 5 => Unorm8x4];
        let shader::Composed {
            module,
            slots,
            varyings,
            longest_chain,
        } = shader::compose(draw, self.formats);
        if longest_chain > SHADER_CHAIN {
            return Err(format!(
                "{longest_chain} of its operations wait for one another, and the limit is {SHADER_CHAIN}"
            ));
        }
        let limits = self.device.limits();
        let textures = limits
            .max_sampled_textures_per_shader_stage
            .min(limits.max_samplers_per_shader_stage) as usize;
        if varyings >= limits.max_inter_stage_shader_variables as usize
            || draw.sampled().len() > textures
            || slots.iter().any(|slots| slots.len() > INSTANCE_BLOCK)
        {
            return Err(
                "it needs more varyings, textures or parameters than the device has".into(),
            );
        }
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
            .map(|filter| self.device.push_error_scope(filter));
        let module = self
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("idmtr"),
                source: wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module)),
            });
        let textures = self.texture_layout(draw);
        let layout = self
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(&self.uniforms), Some(&textures)],
                immediate_size: 0,
            });
        let vertices = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &ATTRIBUTES,
        };
        let write_mask = wgpu::ColorWrites::from_bits_truncate(
            (Channels::all() - draw.layers[0].masked).bits().into(),
        );
        let target = wgpu::ColorTargetState {
            format: self.formats.color,
            blend: blend_state(draw.layers[0].blend),
            write_mask,
        };
        let pipeline = self
            .device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("idmtr"),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[Some(vertices)],
                },
                primitive: primitive_state(draw.state),
                depth_stencil: Some(depth_state(draw.state, self.formats)),
                multisample: wgpu::MultisampleState {
                    count: self.formats.samples,
                    ..Default::default()
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(target)],
                }),
                multiview_mask: None,
                cache: None,
            });
        let errors: Vec<_> = scopes
            .into_iter()
            .rev()
            .filter_map(|scope| pollster::block_on(scope.pop()))
            .collect();
        errors.last().map_or_else(
            || {
                Ok(Arc::new(Pipeline {
                    pipeline,
                    textures,
                    slots,
                }))
            },
            |error| Err(error.to_string()),
        )
    }
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, formats: Formats) -> Self {
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let entries = [
            (0, wgpu::ShaderStages::VERTEX),
            (1, wgpu::ShaderStages::FRAGMENT),
        ]
        .map(|(binding, visibility)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        });
        let uniforms = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("idmtr uniforms"),
            entries: &entries,
        });
        Self {
            factory: Factory {
                device: device.clone(),
                formats,
                uniforms,
            },
            known: HashMap::default(),
            frame: 0,
        }
    }

    pub fn uniform_layout(&self) -> &wgpu::BindGroupLayout {
        &self.factory.uniforms
    }

    /// The place of a draw's pipeline, and whether it is new.
    fn cell(&mut self, draw: &Draw) -> (Arc<OnceLock<Built>>, bool) {
        let count = self.known.len();
        let (cell, used) = self.known.entry(PipelineKey::of(draw)).or_default();
        *used = self.frame;
        let cell = Arc::clone(cell);
        (cell, self.known.len() > count)
    }

    pub fn get(&mut self, draw: &Draw) -> Built {
        self.cell(draw)
            .0
            .get_or_init(|| self.factory.build(draw))
            .clone()
    }

    /// Whether all of a plan's pipelines can be used now. Those that are missing are built at once, or on a worker.
    pub fn prepare(&mut self, plan: &Plan, in_background: bool) -> bool {
        let mut draws = plan.views.iter().flat_map(View::draws);
        if !in_background {
            return draws.all(|draw| self.get(draw).is_ok());
        }
        let (mut ready, mut jobs) = (true, Vec::new());
        for draw in draws {
            let (cell, is_new) = self.cell(draw);
            ready &= cell.get().is_some_and(Result::is_ok);
            jobs.extend(is_new.then(|| (cell, draw.clone())));
        }
        if !jobs.is_empty() {
            let factory = self.factory.clone();
            // If no thread can be had, the plan is never ready, and the frame is drawn pass by pass.
            _ = std::thread::Builder::new().spawn(move || {
                jobs.iter()
                    .for_each(|(cell, draw)| _ = cell.get_or_init(|| factory.build(draw)))
            });
        }
        ready
    }

    /// Ends a frame. Each edit of a program leaves pipelines behind, so the least recently used are dropped.
    pub fn end_frame(&mut self) {
        const KEPT: usize = 256;
        if self.known.len() > 2 * KEPT {
            let mut ages: Vec<_> = self
                .known
                .values()
                .map(|(_, used)| std::cmp::Reverse(*used))
                .collect();
            let oldest = ages.select_nth_unstable(KEPT).1.0;
            self.known.retain(|_, (_, used)| *used >= oldest);
        }
        self.frame += 1;
    }
}
