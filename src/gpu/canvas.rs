//! Attachments that belong to no window.

use wgpu::TextureUsages as Usages;

use super::{Formats, GpuError, Target};
use crate::image::{Image, Size};

/// An offscreen target that can be sampled and read back.
#[derive(Clone, Debug)]
pub struct Canvas {
    picture: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

pub(super) fn attachment(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: Usages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("idmtr attachment"),
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | Usages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    device
        .create_texture(&descriptor)
        .create_view(&Default::default())
}

impl Canvas {
    /// Creates the attachments.
    pub fn new(
        device: &wgpu::Device,
        size: impl Into<Size>,
        formats: Formats,
    ) -> Result<Self, GpuError> {
        let size = <[u32; 2]>::from(size.into());
        let most = device.limits().max_texture_dimension_2d;
        if !size.iter().all(|side| (1..=most).contains(side)) {
            return Err(GpuError::Size { size, most });
        }
        Ok(Self {
            picture: attachment(
                device,
                size,
                formats.color,
                1,
                Usages::TEXTURE_BINDING | Usages::COPY_SRC,
            ),
            multisampled: (formats.samples > 1).then(|| {
                attachment(
                    device,
                    size,
                    formats.color,
                    formats.samples,
                    Usages::empty(),
                )
            }),
            depth: attachment(
                device,
                size,
                formats.depth,
                formats.samples,
                Usages::empty(),
            ),
        })
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        Size::new(
            self.picture.texture().width(),
            self.picture.texture().height(),
        )
    }

    /// The finished picture.
    pub fn picture(&self) -> &wgpu::TextureView {
        &self.picture
    }

    /// A target that clears it.
    pub fn target(&self) -> Target<'_> {
        let (color, resolve) = self
            .multisampled
            .as_ref()
            .map_or((&self.picture, None), |color| (color, Some(&self.picture)));
        Target {
            color,
            resolve,
            depth: &self.depth,
            clear: true,
        }
    }

    /// Submits `encoder`, waits, and returns the picture with its alpha made opaque. The colour format must be
    /// RGBA with 8 bits a channel.
    pub fn read(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        mut encoder: wgpu::CommandEncoder,
    ) -> Result<Image, GpuError> {
        let (texture, Size { width, height }) = (self.picture.texture(), self.size());
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(stride) * u64::from(height);
        if texture.format().remove_srgb_suffix() != wgpu::TextureFormat::Rgba8Unorm
            || size > device.limits().max_buffer_size
        {
            return Err(GpuError::Read(
                "it is not 8-bit RGBA, or too large for a buffer".into(),
            ));
        }
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("idmtr picture"),
            size,
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(stride),
            rows_per_image: None,
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            },
            texture.size(),
        );
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|error| GpuError::Read(error.to_string()))?;
        let mapped = buffer
            .get_mapped_range(..)
            .map_err(|error| GpuError::Read(error.to_string()))?;
        let (texels, stride) = (mapped.as_chunks::<4>().0, stride as usize / 4);
        Ok(Image::from_fn(width as usize, height as usize, |x, y| {
            let [red, green, blue, _] = texels[y * stride + x];
            [red, green, blue, 255]
        }))
    }
}
