//! Puts a canvas on the window, pixel for pixel.
//!
//! egui could show it as an image, but would blend by the game's unseen alpha channel, and on a
//! software driver its shader is slow.

use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait};
use egui::{PaintCallbackInfo, Rect, Shape};
use idmtr::gpu::{Canvas, wgpu};

pub struct Blit {
    device: wgpu::Device,
    pipeline: wgpu::RenderPipeline,
}

impl Blit {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("blit.wgsl"));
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
                targets: &[Some(format.into())],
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

    /// A shape that fills `area` from the canvas's top left corner.
    pub fn shape(&self, canvas: &Canvas, area: Rect) -> Shape {
        if !area.is_positive() {
            return Shape::Noop;
        }
        let bind_group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("blit"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(canvas.picture()),
            }],
        });
        let draw = BlitDraw {
            pipeline: self.pipeline.clone(),
            bind_group,
        };
        Callback::new_paint_callback(area, draw).into()
    }
}

struct BlitDraw {
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
}

impl CallbackTrait for BlitDraw {
    fn paint(
        &self,
        info: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &CallbackResources,
    ) {
        let viewport = info.viewport_in_pixels();
        let corner = (viewport.top_px as u32) << 16 | viewport.left_px as u32;
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.draw(0..3, corner..corner + 1);
    }
}
