//! Runs a [`Plan`] on wgpu.
//!
//! The [`Renderer`] records into the host's encoder and draws into the host's target. It opens no window,
//! submits nothing and prints nothing. [`Gpu`] and [`Canvas`] are for hosts that have no device of their own.

mod canvas;
mod copy;
mod device;
mod pipeline;
mod record;
mod resources;
mod shader;

pub use canvas::Canvas;
pub use device::{Gpu, GpuError};
pub use wgpu;

use crate::diagnostic::Diagnostic;
use crate::frame::{Frame, Plan};

/// The attachments that a renderer draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Formats {
    /// The colour format. An 8-bit format that is not sRGB gives the game's picture. For sRGB and float
    /// formats, colours are written as linear light and so are also blended as such: single opaque stages
    /// match the game, while added lights come out darker and blended stages lighter.
    pub color: wgpu::TextureFormat,
    /// The depth format. Shadows need one with stencil.
    pub depth: wgpu::TextureFormat,
    /// Samples for each pixel.
    pub samples: u32,
    /// Whether depth runs from 1 at the near plane to 0.
    pub reversed_depth: bool,
}

impl Default for Formats {
    /// The engine's own.
    fn default() -> Self {
        Self {
            color: wgpu::TextureFormat::Rgba8Unorm,
            depth: wgpu::TextureFormat::Depth24PlusStencil8,
            samples: 1,
            reversed_depth: false,
        }
    }
}

impl Formats {
    fn is_linear(&self) -> bool {
        use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        self.color.is_srgb() || matches!(self.color, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
    }
}

/// Where a frame is drawn. The views have the renderer's [`Formats`], and cover their whole textures.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// The colour attachment.
    pub color: &'a wgpu::TextureView,
    /// Where a multisampled `color` is resolved to. `_currentRender` is read from here, or else from
    /// `color`; that texture needs `TEXTURE_BINDING` for it.
    pub resolve: Option<&'a wgpu::TextureView>,
    /// The depth attachment. Its stencil is overwritten if a light casts shadows.
    pub depth: &'a wgpu::TextureView,
    /// Whether to clear colour and depth first. Without that, surfaces sort against what the host has drawn.
    pub clear: bool,
}

/// Whether a surface's passes are merged into fewer draws. See [`Plan::fused`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fusion {
    /// Draw pass by pass, as the engine does.
    Off,
    /// Fuse, and build pipelines as they are needed.
    #[default]
    On,
    /// Build fused pipelines on a worker thread, and draw pass by pass until they are ready.
    Background,
}

/// Draws frames. It keeps pipelines, and keeps textures and meshes on the GPU while anything else holds them.
pub struct Renderer {
    /// Whether passes are merged.
    pub fusion: Fusion,
    /// The most anisotropy that mipmapped textures are filtered with, from 1 to 16. The game's default is 8.
    pub anisotropy: u16,
    device: wgpu::Device,
    formats: Formats,
    pipelines: pipeline::Pipelines,
    resources: resources::Resources,
    copier: copy::Copier,
}

impl Renderer {
    /// A renderer for the host's device and attachments. The queue is used only to upload data.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, formats: Formats) -> Self {
        Self {
            fusion: Fusion::default(),
            anisotropy: 1,
            device: device.clone(),
            formats,
            pipelines: pipeline::Pipelines::new(device, formats),
            resources: resources::Resources::new(device, queue),
            copier: copy::Copier::new(device, formats),
        }
    }

    /// The attachments that it draws into.
    pub fn formats(&self) -> Formats {
        self.formats
    }

    /// Records the drawing of a frame, and returns what could not be drawn as its material asks.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
        frame: &Frame,
    ) -> Vec<Diagnostic> {
        let texture = target.color.texture();
        let plan = || {
            Plan::new(
                frame,
                [texture.width(), texture.height()],
                self.formats.depth.has_stencil_aspect(),
            )
        };
        let fused = (self.fusion != Fusion::Off)
            .then(|| plan().fused())
            .filter(|fused| {
                self.pipelines
                    .prepare(fused, self.fusion == Fusion::Background)
            });
        let plan = fused.unwrap_or_else(plan);
        let mut notes = plan.notes().to_vec();
        self.record(encoder, target, &plan, &mut notes);
        self.resources.release_unused();
        notes.dedup_by(|a, b| a.message == b.message);
        notes
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer")
            .field("formats", &self.formats)
            .finish_non_exhaustive()
    }
}
