//! The host's side: a window, a depth buffer and a triangle. Nothing here knows of materials.

use std::error::Error;
use std::sync::Arc;

use idmtr::glam::{Mat4, Vec3, Vec4};
use idmtr::gpu::{Gpu, wgpu};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth24PlusStencil8;
const NEAR_PLANE: f32 = 70.0;
const CAMERA_DISTANCE: f32 = 140.0;

/// A triangle as far away as the origin, so that it cuts through whatever stands there.
const TRIANGLE: &str = "
@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(array(vec2f(-0.9, -0.6), vec2f(0.9, -0.6), vec2f(0.0, 0.9))[index], 0.5, 1.0);
}
@fragment fn fragment() -> @location(0) vec4f { return vec4f(0.02, 0.1, 0.3, 1.0); }";

/// A frame in which the engine has drawn its own geometry.
pub struct Frame<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub color: &'a wgpu::TextureView,
    pub depth: &'a wgpu::TextureView,
    pub view: Mat4,
    pub projection: Mat4,
}

pub struct Engine {
    surface: wgpu::Surface<'static>,
    pub config: wgpu::SurfaceConfiguration,
    /// `None` until the surface has been configured for the window's size.
    depth: Option<wgpu::TextureView>,
    triangle: wgpu::RenderPipeline,
    pub gpu: Gpu,
    window: Arc<Window>,
}

fn triangle_pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(TRIANGLE.into()),
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

impl Engine {
    pub fn new(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let attributes = Window::default_attributes().with_title("A host of idmtr");
        let window = Arc::new(events.create_window(attributes)?);
        let instance = || {
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(
                events.owned_display_handle(),
            ))
        };
        let (gpu, surface) = Gpu::find(instance, |instance| {
            instance.create_surface(Arc::clone(&window)).ok()
        })?;
        let surface = surface.ok_or("no surface")?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 0, 0)
            .ok_or("no surface format")?;
        // With this, glass can refract the triangle.
        config.usage |=
            surface.get_capabilities(&gpu.adapter).usages & wgpu::TextureUsages::TEXTURE_BINDING;
        Ok(Self {
            surface,
            triangle: triangle_pipeline(&gpu.device, config.format),
            config,
            depth: None,
            gpu,
            window,
        })
    }

    /// Follows the window's size, and returns the depth buffer.
    fn configure(&mut self) -> wgpu::TextureView {
        let size = self.window.inner_size();
        if let Some(depth) = &self.depth
            && size.width == self.config.width
            && size.height == self.config.height
        {
            return depth.clone();
        }
        self.config.width = size.width.max(1);
        self.config.height = size.height.max(1);
        self.surface.configure(&self.gpu.device, &self.config);
        let depth = self.gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: self.config.width,
                height: self.config.height,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH_FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        self.depth
            .insert(depth.create_view(&Default::default()))
            .clone()
    }

    /// Clears the attachments and draws the triangle.
    fn own_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        color: &wgpu::TextureView,
        depth: &wgpu::TextureView,
    ) {
        let farthest = wgpu::Operations {
            load: wgpu::LoadOp::Clear(0.0),
            store: wgpu::StoreOp::Store,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: color,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(farthest),
                stencil_ops: Some(Default::default()),
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.triangle);
        pass.draw(0..3, 0..1);
    }

    /// Draws and presents one frame, to which `draw_more` may add.
    pub fn draw_frame(&mut self, draw_more: impl FnOnce(Frame<'_>)) {
        self.window.request_redraw();
        let depth = self.configure();
        let wgpu::CurrentSurfaceTexture::Success(picture) = self.surface.get_current_texture()
        else {
            self.depth = None;
            return;
        };
        let color = picture.texture.create_view(&Default::default());
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.own_pass(&mut encoder, &color, &depth);

        let aspect = self.config.width as f32 / self.config.height as f32;
        draw_more(Frame {
            encoder: &mut encoder,
            color: &color,
            depth: &depth,
            view: Mat4::from_translation(Vec3::NEG_Z * CAMERA_DISTANCE)
                * Mat4::from_rotation_x(-1.2),
            projection: Mat4::from_cols(
                Vec4::X * 2.0 / aspect,
                Vec4::Y * 2.0,
                Vec4::NEG_W,
                Vec4::Z * NEAR_PLANE,
            ),
        });
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(picture);
    }
}
