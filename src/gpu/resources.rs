//! Textures and meshes on the GPU. Each stays there for as long as anything else holds its source.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use wgpu::util::DeviceExt;

use crate::diagnostic::{Code, Diagnostic};
use crate::image::Texture;
use crate::material::{Filter, Wrap};
use crate::mesh::Mesh;

/// Uploads by the address of their source. The weak handle keeps that address from being used again.
type Uploads<S, T> = HashMap<usize, (Weak<S>, T)>;

#[derive(Clone)]
pub(super) struct MeshBuffers {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
}

pub(super) struct Resources {
    device: wgpu::Device,
    queue: wgpu::Queue,
    textures: Uploads<Texture, wgpu::TextureView>,
    meshes: Uploads<Mesh, MeshBuffers>,
    samplers: HashMap<(Filter, Wrap, u16), wgpu::Sampler>,
}

impl Resources {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            textures: HashMap::default(),
            meshes: HashMap::default(),
            samplers: HashMap::default(),
        }
    }

    pub fn release_unused(&mut self) {
        self.textures
            .retain(|_, (source, _)| source.strong_count() > 0);
        self.meshes
            .retain(|_, (source, _)| source.strong_count() > 0);
    }

    /// A buffer with these contents, or `None` if the device has none so large.
    pub fn buffer(&self, contents: &[u8], usage: wgpu::BufferUsages) -> Option<wgpu::Buffer> {
        let contents = if contents.is_empty() {
            &[0; 4]
        } else {
            contents
        };
        (contents.len() as u64 <= self.device.limits().max_buffer_size).then(|| {
            self.device
                .create_buffer_init(&wgpu::util::BufferInitDescriptor {
                    label: Some("idmtr"),
                    contents,
                    usage,
                })
        })
    }

    pub fn mesh(&mut self, mesh: &Arc<Mesh>) -> Option<MeshBuffers> {
        let address = Arc::as_ptr(mesh).addr();
        if !self.meshes.contains_key(&address) {
            let vertices = self.buffer(
                bytemuck::cast_slice(mesh.vertices()),
                wgpu::BufferUsages::VERTEX,
            )?;
            let indices = self.buffer(
                bytemuck::cast_slice(mesh.triangles()),
                wgpu::BufferUsages::INDEX,
            )?;
            self.meshes.insert(
                address,
                (Arc::downgrade(mesh), MeshBuffers { vertices, indices }),
            );
        }
        self.meshes
            .get(&address)
            .map(|(_, buffers)| buffers.clone())
    }

    /// A texture that is too large for the device loses its largest levels; `None` if that leaves none.
    pub fn texture(
        &mut self,
        texture: &Arc<Texture>,
        notes: &mut Vec<Diagnostic>,
    ) -> Option<wgpu::TextureView> {
        let most = self.device.limits().max_texture_dimension_2d as usize;
        let first = texture.faces[0]
            .iter()
            .position(|level| level.width().max(level.height()) <= most);
        if first != Some(0) {
            let name = texture
                .files
                .first()
                .map_or("an image", |file| &file.origin.path);
            notes.push(Diagnostic::new(
                Code::NotDrawn,
                format!("`{name}` is not drawn at its full size: this device takes at most {most} texels a side"),
            ));
        }
        let (first, address) = (first?, Arc::as_ptr(texture).addr());
        let view = self
            .textures
            .get(&address)
            .map_or_else(|| self.upload(texture, first), |(_, view)| view.clone());
        Some(
            self.textures
                .entry(address)
                .or_insert_with(|| (Arc::downgrade(texture), view))
                .1
                .clone(),
        )
    }

    fn upload(&self, texture: &Texture, first: usize) -> wgpu::TextureView {
        let extent = |level: &crate::image::Level, layers| wgpu::Extent3d {
            width: level.width() as u32,
            height: level.height() as u32,
            depth_or_array_layers: layers,
        };
        let count = if texture.filter == Filter::Mipmapped {
            texture.faces[0].len() - first
        } else {
            1
        };
        let uploaded = self.device.create_texture(&wgpu::TextureDescriptor {
            label: texture.files.first().map(|file| file.origin.path.as_str()),
            size: extent(&texture.faces[0][first], texture.faces.len() as u32),
            mip_level_count: count as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        for (z, face) in (0..).zip(&texture.faces) {
            for (mip_level, level) in (0..).zip(&face[first..][..count]) {
                let target = wgpu::TexelCopyTextureInfo {
                    mip_level,
                    origin: wgpu::Origin3d { x: 0, y: 0, z },
                    ..uploaded.as_image_copy()
                };
                let layout = wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(4 * level.width() as u32),
                    rows_per_image: None,
                };
                self.queue
                    .write_texture(target, level.bytes(), layout, extent(level, 1));
            }
        }
        let dimension = texture
            .is_cube()
            .then_some(wgpu::TextureViewDimension::Cube);
        uploaded.create_view(&wgpu::TextureViewDescriptor {
            dimension,
            ..Default::default()
        })
    }

    pub fn sampler(&mut self, filter: Filter, wrap: Wrap, anisotropy: u16) -> wgpu::Sampler {
        let anisotropy_clamp = if filter == Filter::Mipmapped {
            anisotropy.clamp(1, 16)
        } else {
            1
        };
        let address = match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp | Wrap::ZeroClamp | Wrap::AlphaZeroClamp => wgpu::AddressMode::ClampToEdge,
        };
        let between = if filter == Filter::Nearest {
            wgpu::FilterMode::Nearest
        } else {
            wgpu::FilterMode::Linear
        };
        let descriptor = wgpu::SamplerDescriptor {
            address_mode_u: address,
            address_mode_v: address,
            address_mode_w: address,
            mag_filter: between,
            min_filter: between,
            mipmap_filter: if filter == Filter::Mipmapped {
                wgpu::MipmapFilterMode::Linear
            } else {
                wgpu::MipmapFilterMode::Nearest
            },
            anisotropy_clamp,
            lod_max_clamp: if filter == Filter::Mipmapped {
                32.0
            } else {
                0.0
            },
            ..Default::default()
        };
        self.samplers
            .entry((filter, wrap, anisotropy_clamp))
            .or_insert_with(|| self.device.create_sampler(&descriptor))
            .clone()
    }
}
