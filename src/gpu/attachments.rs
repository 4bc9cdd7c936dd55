//! The textures behind a plan's targets. Ours are kept for as long as frames go on using them.

use wgpu::TextureUsages;

use super::in_flight::FrameNumber;
use super::textures::{SampledView, ViewId};
use super::{Formats, Target};
use crate::frame::pass::{ColorBuffer, DepthBuffer, RenderTarget};
use crate::image::Size;

/// A host may draw a few different pictures in turn, so textures outlast a few frames without use.
const IDLE_FRAMES: u64 = 4;

/// What a pipeline has to know of a pass's attachments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PassFormats {
    pub color: wgpu::TextureFormat,
    pub depth: Option<wgpu::TextureFormat>,
    pub samples: u32,
    pub reversed_depth: bool,
}

/// The views that a pass draws into.
#[derive(Clone)]
pub(super) struct Attachments {
    /// What is drawn into, if that has several samples for each pixel.
    pub multisampled: Option<wgpu::TextureView>,
    /// What later passes read.
    pub picture: SampledView,
    pub depth: Option<wgpu::TextureView>,
    pub formats: PassFormats,
    pub size: Size,
}

pub(super) fn create_attachment(
    device: &wgpu::Device,
    size: Size,
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("idmtr attachment"),
        size: wgpu::Extent3d {
            width: size.width,
            height: size.height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

struct Kept {
    target: RenderTarget,
    attachments: Attachments,
    last_used: FrameNumber,
}

pub(super) struct AttachmentPool {
    device: wgpu::Device,
    host_formats: Formats,
    kept: Vec<Kept>,
    now: FrameNumber,
}

impl AttachmentPool {
    pub fn new(device: &wgpu::Device, host_formats: Formats) -> Self {
        Self {
            device: device.clone(),
            host_formats,
            kept: Vec::new(),
            now: FrameNumber::default(),
        }
    }

    /// Returns the views that are gone.
    pub fn release_unused(&mut self, now: FrameNumber) -> Vec<ViewId> {
        self.now = now;
        let idle = self
            .kept
            .extract_if(.., |kept| now.frames_since(kept.last_used) > IDLE_FRAMES);
        idle.map(|kept| kept.attachments.picture.id).collect()
    }

    fn formats(&self, target: RenderTarget) -> PassFormats {
        let host = self.host_formats;
        let has_depth = target.depth != DepthBuffer::None;
        let is_multisampled = match target.color {
            ColorBuffer::Host => true,
            ColorBuffer::Bytes | ColorBuffer::Float => has_depth,
            ColorBuffer::Depths => false,
        };
        PassFormats {
            color: match target.color {
                ColorBuffer::Host => host.color,
                ColorBuffer::Bytes => wgpu::TextureFormat::Rgba8Unorm,
                ColorBuffer::Float => wgpu::TextureFormat::Rgba16Float,
                ColorBuffer::Depths => wgpu::TextureFormat::Rgba32Float,
            },
            depth: has_depth.then_some(host.depth),
            samples: if is_multisampled { host.samples } else { 1 },
            reversed_depth: host.reversed_depth,
        }
    }

    /// Attachments that no other target of this frame has.
    pub fn get(&mut self, target: RenderTarget, host: &Target<'_>) -> Attachments {
        let mut attachments = if target.color == ColorBuffer::Host {
            Attachments {
                multisampled: host.resolve.map(|_| host.color.clone()),
                picture: SampledView::new(host.picture().clone()),
                depth: None,
                formats: self.formats(target),
                size: target.size,
            }
        } else {
            self.own(target)
        };
        if target.depth == DepthBuffer::Host {
            attachments.depth = Some(host.depth.clone());
        }
        attachments
    }

    fn own(&mut self, target: RenderTarget) -> Attachments {
        let now = self.now;
        let is_free = |kept: &&mut Kept| kept.target == target && kept.last_used != now;
        if let Some(kept) = self.kept.iter_mut().find(is_free) {
            kept.last_used = now;
            return kept.attachments.clone();
        }

        let formats = self.formats(target);
        let longest_side = self.device.limits().max_texture_dimension_2d;
        let size = target.size.map(|side| side.min(longest_side));
        let create =
            |format, samples, usage| create_attachment(&self.device, size, format, samples, usage);
        let attachments = Attachments {
            multisampled: (formats.samples > 1)
                .then(|| create(formats.color, formats.samples, TextureUsages::empty())),
            picture: SampledView::new(create(formats.color, 1, TextureUsages::TEXTURE_BINDING)),
            depth: (target.depth == DepthBuffer::Own).then(|| {
                create(
                    self.host_formats.depth,
                    formats.samples,
                    TextureUsages::empty(),
                )
            }),
            formats,
            size,
        };
        self.kept.push(Kept {
            target,
            attachments: attachments.clone(),
            last_used: now,
        });
        attachments
    }
}
