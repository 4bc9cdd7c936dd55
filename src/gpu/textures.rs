//! Textures on the GPU. Each stays there for as long as anything else holds its source.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;

use super::FrameStats;
use super::uploads::Uploads;

use crate::image::{Image, Size, TexelFormat, Texture};
use crate::material::{Filter, Usage, Wrap};

/// Names a view for as long as the process runs, so that bind groups can be kept by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ViewId(u64);

#[derive(Clone)]
pub(super) struct SampledView {
    pub id: ViewId,
    pub view: wgpu::TextureView,
}

impl SampledView {
    pub fn new(view: wgpu::TextureView) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let id = ViewId(COUNT.fetch_add(1, Ordering::Relaxed));
        Self { id, view }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct SolidKey {
    color: [u8; 4],
    is_cube: bool,
}

pub(super) struct Textures {
    device: wgpu::Device,
    queue: wgpu::Queue,
    uploads: Uploads<Texture, SampledView>,
    solids: HashMap<SolidKey, SampledView>,
}

impl Textures {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            uploads: Uploads::default(),
            solids: HashMap::default(),
        }
    }

    /// Returns the views that are gone.
    pub fn release_unused(&mut self) -> Vec<ViewId> {
        self.uploads
            .take_orphans(|_| true)
            .map(|orphan| orphan.id)
            .collect()
    }

    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The most texels that a side may have on this device.
    pub fn longest_side(&self) -> usize {
        self.device.limits().max_texture_dimension_2d as usize
    }

    /// A texture that is too large for the device loses its largest levels; `None` if that leaves
    /// none.
    pub fn get(&mut self, texture: &Arc<Texture>, stats: &mut FrameStats) -> Option<&SampledView> {
        let make = || upload(&self.device, &self.queue, texture, stats);
        self.uploads.get_or_upload(texture, make).map(|view| &*view)
    }

    /// A texture of one texel.
    pub fn solid(
        &mut self,
        color: [u8; 4],
        is_cube: bool,
        stats: &mut FrameStats,
    ) -> Option<&SampledView> {
        let key = SolidKey { color, is_cube };
        if !self.solids.contains_key(&key) {
            let texel = Image::from_fn(1, 1, |_, _| color);
            let mut texture = Texture::flat(texel, Usage::Default, Wrap::Clamp, Filter::Nearest);
            if is_cube {
                texture.faces = vec![texture.faces[0].clone(); 6];
            }
            let view = upload(&self.device, &self.queue, &texture, stats)?;
            return Some(self.solids.entry(key).or_insert(view));
        }
        self.solids.get(&key)
    }
}

fn wgpu_format(format: TexelFormat) -> wgpu::TextureFormat {
    match format {
        TexelFormat::Rgba8 => wgpu::TextureFormat::Rgba8Unorm,
        TexelFormat::Rgba16Float => wgpu::TextureFormat::Rgba16Float,
        TexelFormat::Bc1 => wgpu::TextureFormat::Bc1RgbaUnorm,
        TexelFormat::Bc2 => wgpu::TextureFormat::Bc2RgbaUnorm,
        TexelFormat::Bc3 => wgpu::TextureFormat::Bc3RgbaUnorm,
        TexelFormat::Bc5 => wgpu::TextureFormat::Bc5RgUnorm,
        TexelFormat::Bc7 => wgpu::TextureFormat::Bc7RgbaUnorm,
    }
}

/// The format in which a device holds a texture whose largest level has this size. Blocks stay
/// compressed if the device can sample them, and that level is made of whole ones.
fn format_on(device: &wgpu::Device, stored: TexelFormat, size: Size) -> TexelFormat {
    let is_whole_blocks = size.map(|side| side.next_multiple_of(stored.block_side())) == size;
    if is_whole_blocks
        && device
            .features()
            .contains(wgpu_format(stored).required_features())
    {
        stored
    } else {
        TexelFormat::Rgba8
    }
}

/// Whether a sampler can supply a texture's border. If not, it is painted over the outermost
/// texels.
pub(super) fn samples_borders(device: &wgpu::Device) -> bool {
    let features = device.features();
    features.contains(wgpu::Features::ADDRESS_MODE_CLAMP_TO_BORDER)
}

fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &Texture,
    stats: &mut FrameStats,
) -> Option<SampledView> {
    let longest_side = device.limits().max_texture_dimension_2d as usize;
    let levels = &texture.faces[0];
    let first = levels
        .iter()
        .position(|level| level.width().max(level.height()) <= longest_side)?;
    let level_count = if texture.filter == Filter::Mipmapped {
        levels.len() - first
    } else {
        1
    };
    let base = levels[first].size();
    let painted_border = texture.border().filter(|_| !samples_borders(device));
    let format = match painted_border {
        Some(_) => TexelFormat::Rgba8,
        None => format_on(device, texture.format, base),
    };
    let uploaded = device.create_texture(&wgpu::TextureDescriptor {
        label: texture.files.first().map(|file| file.origin.path.as_str()),
        size: wgpu::Extent3d {
            width: base.width,
            height: base.height,
            depth_or_array_layers: texture.faces.len() as u32,
        },
        mip_level_count: level_count as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu_format(format),
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    for (z, face) in (0..).zip(&texture.faces) {
        for (mip_level, level) in (0..).zip(&face[first..][..level_count]) {
            let destination = wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d { x: 0, y: 0, z },
                ..uploaded.as_image_copy()
            };
            let mut decoded;
            let bytes = if format == texture.format && painted_border.is_none() {
                level.stored_bytes()
            } else {
                decoded = level.to_rgba8();
                if let Some(border) = painted_border {
                    decoded.to_mut().frame_with(border);
                }
                decoded.bytes()
            };
            let blocks = format.blocks(level.size());
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(blocks.width * format.block_bytes()),
                rows_per_image: None,
            };
            let extent = wgpu::Extent3d {
                width: blocks.width * format.block_side(),
                height: blocks.height * format.block_side(),
                depth_or_array_layers: 1,
            };
            queue.write_texture(destination, bytes, layout, extent);
            stats.bytes_uploaded += bytes.len();
        }
    }
    Some(SampledView::new(
        uploaded.create_view(&wgpu::TextureViewDescriptor {
            dimension: texture
                .is_cube()
                .then_some(wgpu::TextureViewDimension::Cube),
            ..Default::default()
        }),
    ))
}
