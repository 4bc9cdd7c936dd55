//! Attachments that belong to no window.

use wgpu::{TextureFormat, TextureUsages};

use super::attachments::create_attachment;
use super::{Formats, GpuError, Target};
use crate::image::{Image, Size, srgb_byte};

/// An offscreen target that can be sampled and read back.
#[derive(Clone, Debug)]
pub struct Canvas {
    picture: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

/// Gives the red, green and blue of one pixel's bytes.
type PixelReader = fn(&[u8]) -> [u8; 3];

fn pixel_reader(format: TextureFormat) -> Option<PixelReader> {
    Some(match format.remove_srgb_suffix() {
        TextureFormat::Rgba8Unorm => |bytes| [bytes[0], bytes[1], bytes[2]],
        TextureFormat::Bgra8Unorm => |bytes| [bytes[2], bytes[1], bytes[0]],
        TextureFormat::Rgba16Float => |bytes| {
            let (channels, _) = bytes.as_chunks();
            std::array::from_fn(|index| srgb_byte(half::f16::from_le_bytes(channels[index]).into()))
        },
        TextureFormat::Rgba32Float => |bytes| {
            let (channels, _) = bytes.as_chunks();
            std::array::from_fn(|index| srgb_byte(f32::from_le_bytes(channels[index])))
        },
        _ => return None,
    })
}

impl Canvas {
    /// Creates the attachments.
    pub fn new(
        device: &wgpu::Device,
        size: impl Into<Size>,
        formats: Formats,
    ) -> Result<Self, GpuError> {
        let size = size.into();
        let most = device.limits().max_texture_dimension_2d;
        if size.area() == 0 || size.width.max(size.height) > most {
            return Err(GpuError::Size { size, most });
        }
        let create =
            |format, samples, usage| create_attachment(device, size, format, samples, usage);
        let readable = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        Ok(Self {
            picture: create(formats.color, 1, readable),
            multisampled: (formats.samples > 1)
                .then(|| create(formats.color, formats.samples, TextureUsages::empty())),
            depth: create(formats.depth, formats.samples, TextureUsages::empty()),
        })
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        let texture = self.picture.texture();
        Size::new(texture.width(), texture.height())
    }

    /// The finished picture.
    pub fn picture(&self) -> &wgpu::TextureView {
        &self.picture
    }

    /// A target that clears it.
    pub fn target(&self) -> Target<'_> {
        Target {
            color: self.multisampled.as_ref().unwrap_or(&self.picture),
            resolve: self.multisampled.is_some().then_some(&self.picture),
            depth: &self.depth,
            clear: true,
        }
    }

    /// Submits `encoder`, waits, and returns the picture as a monitor shows it, with its alpha made
    /// opaque. The colour format must be RGBA or BGRA, in bytes or in floats.
    pub fn read(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        mut encoder: wgpu::CommandEncoder,
    ) -> Result<Image, GpuError> {
        let texture = self.picture.texture();
        let format = texture.format();
        let read_pixel = pixel_reader(format).ok_or(GpuError::UnreadableFormat(format))?;
        let pixel_bytes = format
            .block_copy_size(None)
            .ok_or(GpuError::UnreadableFormat(format))?;
        let size = self.size();
        let row_bytes =
            (pixel_bytes * size.width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer_bytes = u64::from(row_bytes) * u64::from(size.height);
        if buffer_bytes > device.limits().max_buffer_size {
            return Err(GpuError::TooLargeToRead(size));
        }

        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("idmtr picture"),
            size: buffer_bytes,
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout: wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(row_bytes),
                rows_per_image: None,
            },
        };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        queue.submit([encoder.finish()]);
        // If mapping fails, so does reading the mapped range.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(GpuError::Wait)?;
        let mapped = buffer.get_mapped_range(..).map_err(GpuError::Read)?;

        let bytes: &[u8] = &mapped;
        Ok(Image::from_fn(
            size.width as usize,
            size.height as usize,
            |x, y| {
                let start = y * row_bytes as usize + x * pixel_bytes as usize;
                let [red, green, blue] = read_pixel(&bytes[start..][..pixel_bytes as usize]);
                [red, green, blue, 255]
            },
        ))
    }
}
