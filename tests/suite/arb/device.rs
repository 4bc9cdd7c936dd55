//! Runs translated programs as a port would: from the documented layout alone, with none of the renderer.

use idmtr::arb::{Language, Parameter, Program, ShaderStage, translate};
use idmtr::gpu::wgpu;
use wgpu::util::DeviceExt;

use crate::support::GPU;

/// The sixteen attributes of a vertex.
pub type Vertex = [[f32; 4]; 16];

/// Float colour and depth attachments.
pub struct Screen([wgpu::Texture; 2]);

pub struct Draw<'a> {
    pub programs: [&'a Program; 2],
    pub parameter: &'a dyn Fn(ShaderStage, &Parameter) -> [f32; 4],
    pub triangles: &'a [Vertex],
    /// What every unit samples.
    pub texture: Option<&'a (wgpu::TextureView, wgpu::Sampler)>,
    pub tests_depth: bool,
}

pub fn describe(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    let size = wgpu::Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    };
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

fn buffer(contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    GPU.device
        .create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
}

impl Screen {
    const FORMATS: [wgpu::TextureFormat; 2] = [
        wgpu::TextureFormat::Rgba32Float,
        wgpu::TextureFormat::Depth32Float,
    ];

    pub fn new(size: [u32; 2]) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        Self(Self::FORMATS.map(|format| GPU.device.create_texture(&describe(size, format, usage))))
    }

    fn pass(&self, clear: Option<([f32; 4], f32)>, record: impl FnOnce(&mut wgpu::RenderPass<'_>)) {
        fn ops<T>(clear: Option<T>) -> wgpu::Operations<T> {
            wgpu::Operations {
                load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                store: wgpu::StoreOp::Store,
            }
        }
        let [color, depth] = self
            .0
            .each_ref()
            .map(|texture| texture.create_view(&Default::default()));
        let clear_color = clear
            .map(|(color, _)| color.map(f64::from))
            .map(|[r, g, b, a]| wgpu::Color { r, g, b, a });
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: ops(clear_color),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(ops(clear.map(|(_, depth)| depth))),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        GPU.queue.submit([encoder.finish()]);
    }

    pub fn clear(&self, color: [f32; 4], depth: f32) {
        self.pass(Some((color, depth)), |_| {});
    }

    pub fn draw(&self, draw: &Draw<'_>) {
        use wgpu::{BindGroupEntry, BindGroupLayoutEntry, BindingResource, BindingType};
        let (device, shader) = (
            &GPU.device,
            translate(&draw.programs, Language::Wgsl).unwrap(),
        );
        let code = String::from_utf8(shader.code().unwrap()).unwrap();
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(code.into()),
        });
        let height = self.0[0].height() as f32;
        let blocks = shader.layout.stages.iter().map(|stage| {
            let parameters = stage
                .uniforms
                .iter()
                .flat_map(|uniform| &uniform.parameters);
            let value = |parameter: &Parameter| match parameter {
                Parameter::Viewport => [self.0[0].width() as f32, height, 0.0, 0.0],
                other => (draw.parameter)(stage.stage, other),
            };
            let values: Vec<_> = parameters.map(value).chain([[0.0; 4]]).collect();
            (
                stage.uniform_binding,
                buffer(bytemuck::cast_slice(&values), wgpu::BufferUsages::UNIFORM),
            )
        });
        let blocks: Vec<_> = blocks.collect();
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let uniforms: Vec<_> = blocks
            .iter()
            .map(|(binding, block)| (*binding, uniform, block.as_entire_binding()))
            .collect();
        let samplers = shader.layout.stages[1].textures.iter().flat_map(|slot| {
            let (view, sampler) = draw.texture.unwrap();
            let (sample_type, sampling) = match slot.target.is_shadow() {
                true => (
                    wgpu::TextureSampleType::Depth,
                    wgpu::SamplerBindingType::Comparison,
                ),
                false => (
                    wgpu::TextureSampleType::Float { filterable: true },
                    wgpu::SamplerBindingType::Filtering,
                ),
            };
            let texture = BindingType::Texture {
                sample_type,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            };
            [
                (slot.binding, texture, BindingResource::TextureView(view)),
                (
                    slot.sampler_binding,
                    BindingType::Sampler(sampling),
                    BindingResource::Sampler(sampler),
                ),
            ]
        });
        let groups = [uniforms, samplers.collect()].map(|slots| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entries: Vec<_> = slots
                .iter()
                .map(|&(binding, ty, _)| BindGroupLayoutEntry {
                    binding,
                    visibility,
                    ty,
                    count: None,
                })
                .collect();
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            });
            let entries: Vec<_> = slots
                .into_iter()
                .map(|(binding, _, resource)| BindGroupEntry { binding, resource })
                .collect();
            (
                device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout: &layout,
                    entries: &entries,
                }),
                layout,
            )
        });
        let bind_group_layouts = &groups.each_ref().map(|(_, layout)| Some(layout));
        let attributes: [_; 16] = std::array::from_fn(|slot| wgpu::VertexAttribute {
            format: wgpu::VertexFormat::Float32x4,
            offset: 16 * slot as u64,
            shader_location: slot as u32,
        });
        let vertices = wgpu::VertexBufferLayout {
            array_stride: 256,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &attributes,
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(
                &device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts,
                    ..Default::default()
                }),
            ),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex_main"),
                compilation_options: Default::default(),
                buffers: &[Some(vertices)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("fragment_main"),
                compilation_options: Default::default(),
                targets: &[Some(Self::FORMATS[0].into())],
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: Self::FORMATS[1],
                depth_write_enabled: Some(draw.tests_depth),
                depth_compare: Some(if draw.tests_depth {
                    wgpu::CompareFunction::Less
                } else {
                    wgpu::CompareFunction::Always
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        self.pass(None, |pass| {
            pass.set_pipeline(&pipeline);
            (0..)
                .zip(&groups)
                .for_each(|(index, (group, _))| pass.set_bind_group(index, group, &[]));
            pass.set_vertex_buffer(
                0,
                buffer(
                    bytemuck::cast_slice(draw.triangles),
                    wgpu::BufferUsages::VERTEX,
                )
                .slice(..),
            );
            pass.draw(0..draw.triangles.len() as u32, 0..1);
        });
    }

    /// The rows of the colour (0) or depth (1) attachment, from the bottom as in OpenGL.
    pub fn read(&self, attachment: usize) -> Vec<Vec<f32>> {
        let texture = &self.0[attachment];
        let length = texture.width() * [16, 4][attachment];
        let stride = length.next_multiple_of(256);
        let bytes = buffer(
            &vec![0; (stride * texture.height()) as usize],
            wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        );
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride),
            ..Default::default()
        };
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo {
                buffer: &bytes,
                layout,
            },
            texture.size(),
        );
        GPU.queue.submit([encoder.finish()]);
        let (done, mapped) = std::sync::mpsc::channel();
        bytes.map_async(wgpu::MapMode::Read, .., move |result| {
            done.send(result).unwrap()
        });
        GPU.device
            .poll(wgpu::PollType::wait_indefinitely())
            .unwrap();
        mapped.recv().unwrap().unwrap();
        let rows = bytes.get_mapped_range(..).unwrap();
        rows.chunks(stride as usize)
            .rev()
            .map(|row| bytemuck::pod_collect_to_vec(&row[..length as usize]))
            .collect()
    }
}

/// A texture from its levels, sampled at the nearest texel and clamped to its edge.
pub fn texture(
    size: [u32; 2],
    format: wgpu::TextureFormat,
    levels: u32,
    bytes: &[u8],
) -> (wgpu::TextureView, wgpu::Sampler) {
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: levels,
        ..describe(size, format, wgpu::TextureUsages::TEXTURE_BINDING)
    };
    let texture =
        GPU.device
            .create_texture_with_data(&GPU.queue, &descriptor, Default::default(), bytes);
    let compare = format
        .has_depth_aspect()
        .then_some(wgpu::CompareFunction::Greater);
    (
        texture.create_view(&Default::default()),
        GPU.device.create_sampler(&wgpu::SamplerDescriptor {
            compare,
            ..Default::default()
        }),
    )
}
