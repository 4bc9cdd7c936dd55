//! The textures behind a plan's targets. Ours are kept for as long as frames go on using them.

use wgpu::TextureUsages;

use super::float_bits::FloatBits;
use super::in_flight::FrameNumber;
use super::textures::{SampledView, ViewId};
use super::{Formats, Target};
use crate::frame::pass::{ColorBuffer, DepthBuffer, RenderTarget};
use crate::image::Size;

/// A host may draw a few different pictures in turn, so textures outlast a few frames without use.
const IDLE_FRAMES: u64 = 4;
const READABLE_DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// What a pipeline has to know of a pass's attachments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PassFormats {
    pub color: Option<wgpu::TextureFormat>,
    pub depth: Option<wgpu::TextureFormat>,
    pub samples: u32,
    pub reversed_depth: bool,
}

/// The views that a pass draws into.
#[derive(Clone)]
pub(super) struct Attachments {
    /// What is drawn into, if that has several samples for each pixel.
    pub multisampled: Option<wgpu::TextureView>,
    /// What is drawn into, if that is copied to the picture afterwards.
    pub float_bits: Option<FloatBits>,
    /// What later passes read. It is the depth buffer if there is no colour.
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
        let is_multisampled = target.color == ColorBuffer::Host
            || matches!(target.depth, DepthBuffer::Host | DepthBuffer::Own);
        PassFormats {
            color: match target.color {
                ColorBuffer::Host => Some(host.color),
                ColorBuffer::Bytes => Some(wgpu::TextureFormat::Rgba8Unorm),
                ColorBuffer::Float => Some(wgpu::TextureFormat::Rgba16Float),
                ColorBuffer::Depths => Some(wgpu::TextureFormat::Rgba32Float),
                ColorBuffer::DepthBits => Some(FloatBits::FORMAT),
                ColorBuffer::None => None,
            },
            depth: match target.depth {
                DepthBuffer::None => None,
                DepthBuffer::Host | DepthBuffer::Own => Some(host.depth),
                DepthBuffer::Readable => Some(READABLE_DEPTH),
            },
            samples: if is_multisampled { host.samples } else { 1 },
            reversed_depth: host.reversed_depth,
        }
    }

    /// Attachments that no other target of this frame has.
    pub fn get(&mut self, target: RenderTarget, host: &Target<'_>) -> Attachments {
        let mut attachments = if target.color == ColorBuffer::Host {
            Attachments {
                multisampled: host.resolve.map(|_| host.color.clone()),
                float_bits: None,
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
        let picture_format = formats.color.unwrap_or(READABLE_DEPTH);
        let float_bits =
            (target.color == ColorBuffer::DepthBits).then(|| FloatBits::new(&self.device, size));
        let picture = match &float_bits {
            Some(bits) => bits.floats.clone(),
            None => create(picture_format, 1, TextureUsages::TEXTURE_BINDING),
        };
        let depth = match (formats.color, formats.depth) {
            (None, _) => Some(picture.clone()),
            (_, Some(format)) if target.depth != DepthBuffer::Host => {
                Some(create(format, formats.samples, TextureUsages::empty()))
            }
            _ => None,
        };
        let attachments = Attachments {
            multisampled: (formats.samples > 1)
                .then(|| create(picture_format, formats.samples, TextureUsages::empty())),
            float_bits,
            picture: SampledView::new(picture),
            depth,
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
