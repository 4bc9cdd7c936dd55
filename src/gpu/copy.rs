//! Copies pictures into textures, for `_currentRender` and subviews.

use std::sync::OnceLock;

use super::canvas::attachment;
use super::{Canvas, Formats};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The attachments of one of a plan's views. They are kept from frame to frame while their size stays.
#[derive(Default)]
struct Slot {
    canvas: Option<Canvas>,
    /// The view's `_currentRender`, and its finished picture.
    copies: [Option<wgpu::TextureView>; 2],
}

pub(super) struct Copier {
    device: wgpu::Device,
    formats: Formats,
    pipeline: OnceLock<wgpu::RenderPipeline>,
    slots: Vec<Slot>,
}

impl Copier {
    pub fn new(device: &wgpu::Device, formats: Formats) -> Self {
        Self {
            device: device.clone(),
            formats,
            pipeline: OnceLock::new(),
            slots: Vec::new(),
        }
    }

    fn slot(&mut self, view: usize) -> &mut Slot {
        self.slots
            .resize_with(self.slots.len().max(view + 1), Slot::default);
        &mut self.slots[view]
    }

    /// The attachments for a subview.
    pub fn canvas(&mut self, view: usize, size: [u32; 2]) -> Option<Canvas> {
        let kept = self
            .slot(view)
            .canvas
            .take()
            .filter(|canvas| canvas.size() == size.into());
        self.slots[view].canvas =
            kept.or_else(|| Canvas::new(&self.device, size, self.formats).ok());
        self.slots[view].canvas.clone()
    }

    /// The texture for a view's `_currentRender`, whose sides are powers of two, or for its finished picture.
    pub fn texture(&mut self, view: usize, size: [u32; 2], is_finished: bool) -> wgpu::TextureView {
        let (device, most) = (
            self.device.clone(),
            self.device.limits().max_texture_dimension_2d,
        );
        let size = if is_finished {
            size
        } else {
            size.map(|side| side.next_power_of_two().min(most))
        };
        let kept = &mut self.slot(view).copies[usize::from(is_finished)];
        kept.take_if(|copy| [copy.texture().width(), copy.texture().height()] != size);
        kept.get_or_insert_with(|| {
            attachment(
                &device,
                size,
                FORMAT,
                1,
                wgpu::TextureUsages::TEXTURE_BINDING,
            )
        })
        .clone()
    }

    fn pipeline(&self) -> &wgpu::RenderPipeline {
        self.pipeline.get_or_init(|| {
            let text = format!(
                "const LINEAR = {};\n{}",
                self.formats.is_linear(),
                include_str!("copy.wgsl")
            );
            let module = self
                .device
                .create_shader_module(wgpu::ShaderModuleDescriptor {
                    label: Some("idmtr copy"),
                    source: wgpu::ShaderSource::Wgsl(text.into()),
                });
            self.device
                .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: Some("idmtr copy"),
                    layout: None,
                    vertex: wgpu::VertexState {
                        module: &module,
                        entry_point: None,
                        compilation_options: Default::default(),
                        buffers: &[],
                    },
                    primitive: Default::default(),
                    depth_stencil: None,
                    multisample: Default::default(),
                    fragment: Some(wgpu::FragmentState {
                        module: &module,
                        entry_point: None,
                        compilation_options: Default::default(),
                        targets: &[Some(FORMAT.into())],
                    }),
                    multiview_mask: None,
                    cache: None,
                })
        })
    }

    pub fn copy(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        from: &wgpu::TextureView,
        to: &wgpu::TextureView,
    ) {
        let entries = [wgpu::BindGroupEntry {
            binding: 0,
            resource: wgpu::BindingResource::TextureView(from),
        }];
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline().get_bind_group_layout(0),
            entries: &entries,
        });
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
            store: wgpu::StoreOp::Store,
        };
        let color = wgpu::RenderPassColorAttachment {
            view: to,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("idmtr copy"),
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        pass.set_pipeline(self.pipeline());
        pass.set_bind_group(0, &group, &[]);
        pass.set_scissor_rect(
            0,
            0,
            to.texture().width().min(from.texture().width() + 1),
            to.texture().height().min(from.texture().height() + 1),
        );
        pass.draw(0..3, 0..1);
    }
}
