//! Fills a texture of 32-bit floats on a device that cannot draw into one.

use super::attachments::create_attachment;
use crate::image::Size;

const TEXEL_BYTES: u32 = 16;

/// A target of integers, whose bits are copied to the floats after each pass.
#[derive(Clone)]
pub(super) struct FloatBits {
    pub drawn: wgpu::TextureView,
    pub floats: wgpu::TextureView,
    /// wgpu copies between two formats only by way of a buffer.
    buffer: wgpu::Buffer,
    row_bytes: u32,
}

impl FloatBits {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

    pub fn new(device: &wgpu::Device, size: Size) -> Self {
        let drawn = create_attachment(device, size, Self::FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
        let floats = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("idmtr floats"),
            size: drawn.texture().size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Float,
            usage: wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let row_bytes =
            (size.width * TEXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("idmtr floats"),
            size: u64::from(row_bytes) * u64::from(size.height),
            usage: wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self {
            drawn,
            floats: floats.create_view(&Default::default()),
            buffer,
            row_bytes,
        }
    }

    pub fn copy(&self, encoder: &mut wgpu::CommandEncoder) {
        let drawn = self.drawn.texture();
        let rows = wgpu::TexelCopyBufferInfo {
            buffer: &self.buffer,
            layout: wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(self.row_bytes),
                rows_per_image: None,
            },
        };
        encoder.copy_texture_to_buffer(drawn.as_image_copy(), rows, drawn.size());
        encoder.copy_buffer_to_texture(rows, self.floats.texture().as_image_copy(), drawn.size());
    }
}
