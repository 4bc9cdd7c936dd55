//! Runs translated programs as a port would: from the documented layout alone, with none of the
//! renderer.

use idmtr::arb::{Language, Layout, Parameter, Program, ShaderStage, StageLayout, translate};
use idmtr::gpu::wgpu::{self, BindingResource, BindingType, BufferUsages, TextureUsages};
use idmtr::image::Size;
use idmtr::shader::PerStage;
use wgpu::util::DeviceExt;

use crate::support::GPU;

/// The sixteen generic attributes of a vertex.
pub type Vertex = [[f32; 4]; 16];

/// The generic attributes that have other names.
pub const POSITION: usize = 0;
pub const COLOR: usize = 3;
pub const TEXCOORD: usize = 8;

const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;
const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub struct Draw<'a> {
    pub programs: PerStage<&'a Program>,
    pub parameter: &'a dyn Fn(ShaderStage, &Parameter) -> [f32; 4],
    pub triangles: &'a [Vertex],
    /// What every unit samples.
    pub texture: Option<&'a Sampled>,
    pub tests_depth: bool,
}

#[derive(Clone, Copy)]
pub struct Clear {
    pub color: [f32; 4],
    pub depth: f32,
}

#[derive(Clone, Copy)]
pub enum Attachment {
    Color,
    Depth,
}

impl Attachment {
    pub fn channels(self) -> usize {
        match self {
            Self::Color => 4,
            Self::Depth => 1,
        }
    }
}

fn describe(
    size: Size,
    format: wgpu::TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: size.width,
            height: size.height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

fn buffer<T: bytemuck::Pod>(contents: &[T], usage: BufferUsages) -> wgpu::Buffer {
    let descriptor = wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(contents),
        usage,
    };
    GPU.device.create_buffer_init(&descriptor)
}

/// A texture that is sampled at the nearest texel and clamped to its edge.
pub struct Sampled {
    view: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

impl Sampled {
    /// `bytes` has all the levels, the largest first.
    pub fn new(size: Size, format: wgpu::TextureFormat, levels: u32, bytes: &[u8]) -> Self {
        let device = &GPU.device;
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: levels,
            ..describe(size, format, TextureUsages::TEXTURE_BINDING)
        };
        let texture =
            device.create_texture_with_data(&GPU.queue, &descriptor, Default::default(), bytes);
        let is_depth = format.has_depth_aspect();
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            compare: is_depth.then_some(wgpu::CompareFunction::Greater),
            ..Default::default()
        });
        let view = texture.create_view(&Default::default());
        Self { view, sampler }
    }
}

/// The entries of a bind group, with those of its layout.
#[derive(Default)]
struct Bindings<'a> {
    layout: Vec<wgpu::BindGroupLayoutEntry>,
    entries: Vec<wgpu::BindGroupEntry<'a>>,
}

struct Group {
    layout: wgpu::BindGroupLayout,
    group: wgpu::BindGroup,
}

impl<'a> Bindings<'a> {
    fn add(&mut self, binding: u32, ty: BindingType, resource: BindingResource<'a>) {
        self.layout.push(wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        });
        self.entries
            .push(wgpu::BindGroupEntry { binding, resource });
    }

    fn finish(self) -> Group {
        let device = &GPU.device;
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &self.layout,
        });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &self.entries,
        });
        Group { layout, group }
    }
}

fn texture_group(layout: &Layout, texture: Option<&Sampled>) -> Group {
    let mut bindings = Bindings::default();
    for slot in layout.stages.iter().flat_map(|stage| &stage.textures) {
        let Sampled { view, sampler } = texture.unwrap();
        let (sample_type, sampling) = if slot.target.is_shadow() {
            (
                wgpu::TextureSampleType::Depth,
                wgpu::SamplerBindingType::Comparison,
            )
        } else {
            (
                wgpu::TextureSampleType::Float { filterable: true },
                wgpu::SamplerBindingType::Filtering,
            )
        };
        let texture_type = BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler_type = BindingType::Sampler(sampling);
        bindings.add(
            slot.binding,
            texture_type,
            BindingResource::TextureView(view),
        );
        bindings.add(
            slot.sampler_binding,
            sampler_type,
            BindingResource::Sampler(sampler),
        );
    }
    bindings.finish()
}

fn pipeline(code: String, groups: &[Group], draw: &Draw<'_>) -> wgpu::RenderPipeline {
    let device = &GPU.device;
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(code.into()),
    });
    let layouts: Vec<_> = groups.iter().map(|group| Some(&group.layout)).collect();
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &layouts,
        ..Default::default()
    });
    let attribute = |slot: u32| wgpu::VertexAttribute {
        format: wgpu::VertexFormat::Float32x4,
        offset: u64::from(slot) * wgpu::VertexFormat::Float32x4.size(),
        shader_location: slot,
    };
    let attributes: Vec<_> = (0..16).map(attribute).collect();
    let depth_compare = if draw.tests_depth {
        wgpu::CompareFunction::Less
    } else {
        wgpu::CompareFunction::Always
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("vertex_main"),
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &attributes,
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some("fragment_main"),
            compilation_options: Default::default(),
            targets: &[Some(COLOR_FORMAT.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(draw.tests_depth),
            depth_compare: Some(depth_compare),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
    wgpu::Operations {
        load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
        store: wgpu::StoreOp::Store,
    }
}

/// Float colour and depth attachments.
pub struct Screen {
    size: Size,
    color: wgpu::Texture,
    depth: wgpu::Texture,
}

impl Screen {
    pub fn new(size: Size) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let attachment = |format| GPU.device.create_texture(&describe(size, format, usage));
        Self {
            size,
            color: attachment(COLOR_FORMAT),
            depth: attachment(DEPTH_FORMAT),
        }
    }

    fn pass(&self, clear: Option<Clear>, record: impl FnOnce(&mut wgpu::RenderPass<'_>)) {
        let clear_color = clear.map(|clear| {
            let [r, g, b, a] = clear.color.map(f64::from);
            wgpu::Color { r, g, b, a }
        });
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: operations(clear_color),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth.create_view(&Default::default()),
                depth_ops: Some(operations(clear.map(|clear| clear.depth))),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        GPU.queue.submit([encoder.finish()]);
    }

    pub fn clear(&self, clear: Clear) {
        self.pass(Some(clear), |_| {});
    }

    fn uniform_block(&self, stage: &StageLayout, draw: &Draw<'_>) -> wgpu::Buffer {
        let mut values = Vec::new();
        for parameter in stage
            .uniforms
            .iter()
            .flat_map(|uniform| &uniform.parameters)
        {
            values.push(match parameter {
                Parameter::Viewport => [self.size.width as f32, self.size.height as f32, 0.0, 0.0],
                other => (draw.parameter)(stage.stage, other),
            });
        }
        // A buffer that is bound cannot be empty.
        values.push([0.0; 4]);
        buffer(&values, BufferUsages::UNIFORM)
    }

    fn uniform_group(&self, layout: &Layout, draw: &Draw<'_>) -> Group {
        const UNIFORM: BindingType = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let block = |stage| self.uniform_block(stage, draw);
        let blocks: Vec<_> = layout.stages.iter().map(block).collect();
        let mut bindings = Bindings::default();
        for (stage, block) in layout.stages.iter().zip(&blocks) {
            bindings.add(stage.uniform_binding, UNIFORM, block.as_entire_binding());
        }
        bindings.finish()
    }

    pub fn draw(&self, draw: &Draw<'_>) {
        let programs = [draw.programs.vertex, draw.programs.fragment];
        let shader = translate(&programs, Language::Wgsl).unwrap();
        let code = String::from_utf8(shader.code().unwrap()).unwrap();
        let groups = [
            self.uniform_group(&shader.layout, draw),
            texture_group(&shader.layout, draw.texture),
        ];
        let pipeline = pipeline(code, &groups, draw);
        let vertices = buffer(draw.triangles, BufferUsages::VERTEX);
        self.pass(None, |pass| {
            pass.set_pipeline(&pipeline);
            for (index, group) in (0..).zip(&groups) {
                pass.set_bind_group(index, &group.group, &[]);
            }
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw(0..draw.triangles.len() as u32, 0..1);
        });
    }

    /// The rows of an attachment, from the bottom as in OpenGL.
    pub fn read(&self, attachment: Attachment) -> Vec<Vec<f32>> {
        let texture = match attachment {
            Attachment::Color => &self.color,
            Attachment::Depth => &self.depth,
        };
        let row_bytes = self.size.width as usize * attachment.channels() * size_of::<f32>();
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let zeros = vec![0u8; stride * self.size.height as usize];
        let copy = buffer(&zeros, BufferUsages::COPY_DST | BufferUsages::MAP_READ);
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &copy,
            layout: wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(stride as u32),
                ..Default::default()
            },
        };
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        GPU.queue.submit([encoder.finish()]);

        let (done, mapped) = std::sync::mpsc::channel();
        copy.map_async(wgpu::MapMode::Read, .., move |result| {
            done.send(result).unwrap()
        });
        let wait = wgpu::PollType::wait_indefinitely();
        GPU.device.poll(wait).unwrap();
        mapped.recv().unwrap().unwrap();
        let bytes = copy.get_mapped_range(..).unwrap();
        let floats = |row: &[u8]| bytemuck::pod_collect_to_vec(&row[..row_bytes]);
        bytes.chunks(stride).rev().map(floats).collect()
    }
}
