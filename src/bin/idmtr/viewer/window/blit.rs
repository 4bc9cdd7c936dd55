//! Puts a canvas on the window, pixel for pixel, under the panels.
//!
//! egui could show it as an image, but would blend by the game's unseen alpha channel, and on a software
//! driver its shader is slow.

use egui::Rect;
use idmtr::gpu::{Canvas, wgpu};

/// The canvas's corner arrives as the instance's index, x in the low half and y in the high one.
const SHADER: &str = "
@group(0) @binding(0) var canvas: texture_2d<f32>;
struct Point { @builtin(position) at: vec4f, @location(0) @interpolate(flat) corner: vec2f }

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) corner: u32) -> Point {
    let at = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Point(vec4f(at, 0.0, 1.0), vec2f(f32(corner & 0xffffu), f32(corner >> 16u)));
}

@fragment fn fragment(point: Point) -> @location(0) vec4f {
    return vec4f(textureLoad(canvas, vec2i(point.at.xy - point.corner), 0).rgb, 1.0);
}";

pub struct Blit {
    device: wgpu::Device,
    pipeline: wgpu::RenderPipeline,
}

impl Blit {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        });
        let targets = &[Some(format.into())];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("blit"),
            layout: None,
            primitive: Default::default(),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            depth_stencil: None,
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self {
            device: device.clone(),
            pipeline,
        }
    }

    /// Fills `area`, which is in pixels and inside the target, from the canvas's top left corner.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, canvas: &Canvas, area: Rect) {
        if !area.is_positive() {
            return;
        }
        let [x, y, right, bottom] =
            [area.min.x, area.min.y, area.max.x, area.max.y].map(|edge| edge.round() as u32);
        let entries = &[wgpu::BindGroupEntry {
            binding: 0,
            resource: wgpu::BindingResource::TextureView(canvas.picture()),
        }];
        let layout = &self.pipeline.get_bind_group_layout(0);
        let corner = x | y << 16;
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(
            0,
            &self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries,
            }),
            &[],
        );
        pass.set_scissor_rect(x, y, right - x, bottom - y);
        pass.draw(0..3, corner..corner + 1);
    }
}
