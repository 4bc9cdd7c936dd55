//! Samplers, and the bind groups that pair them with textures. Both last from frame to frame.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::FrameStats;
use super::in_flight::FrameNumber;
use super::pipeline::TextureAccess;
use super::textures::{SampledView, ViewId};
use crate::material::{Filter, Wrap};

/// A group that no frame has used for this long is dropped. That is looked into as often.
const IDLE_FRAMES: u64 = 256;
const MOST_ANISOTROPY: u16 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Sampling {
    filter: Filter,
    wrap: Wrap,
    anisotropy: u16,
    /// What lies outside the texture, if the sampler has to supply that.
    border: Option<wgpu::SamplerBorderColor>,
}

impl Sampling {
    /// How the picture of an earlier pass is read.
    pub const PICTURE: Self = Self {
        filter: Filter::Linear,
        wrap: Wrap::Clamp,
        anisotropy: 1,
        border: None,
    };
    /// For a texture that is bound as one that cannot be filtered.
    pub const UNFILTERED: Self = Self {
        filter: Filter::Nearest,
        ..Self::PICTURE
    };

    pub fn new(filter: Filter, wrap: Wrap, anisotropy: u16) -> Self {
        let anisotropy = match filter {
            Filter::Mipmapped => anisotropy.clamp(1, MOST_ANISOTROPY),
            _ => 1,
        };
        Self {
            filter,
            wrap,
            anisotropy,
            border: None,
        }
    }

    /// The same with a border of black, which is clear or opaque.
    pub fn with_border(self, [.., alpha]: [u8; 4]) -> Self {
        let border = Some(match alpha {
            0 => wgpu::SamplerBorderColor::TransparentBlack,
            _ => wgpu::SamplerBorderColor::OpaqueBlack,
        });
        Self { border, ..self }
    }

    fn descriptor(self) -> wgpu::SamplerDescriptor<'static> {
        let address_mode = match self.wrap {
            _ if self.border.is_some() => wgpu::AddressMode::ClampToBorder,
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
            // Any other border has been painted into the texture.
            _ => wgpu::AddressMode::ClampToEdge,
        };
        let filter = match self.filter {
            Filter::Nearest => wgpu::FilterMode::Nearest,
            _ => wgpu::FilterMode::Linear,
        };
        let mut descriptor = wgpu::SamplerDescriptor {
            address_mode_u: address_mode,
            address_mode_v: address_mode,
            address_mode_w: address_mode,
            mag_filter: filter,
            min_filter: filter,
            anisotropy_clamp: self.anisotropy,
            border_color: self.border,
            ..Default::default()
        };
        if self.filter == Filter::Mipmapped {
            descriptor.mipmap_filter = wgpu::MipmapFilterMode::Linear;
        } else {
            descriptor.lod_max_clamp = 0.0;
        }
        descriptor
    }
}

/// A texture as one draw samples it.
pub(super) struct BoundTexture {
    pub view: SampledView,
    pub sampling: Sampling,
    pub access: TextureAccess,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BoundKey {
    view: ViewId,
    sampling: Sampling,
    access: TextureAccess,
}

struct KeptGroup {
    group: wgpu::BindGroup,
    last_used: FrameNumber,
}

pub(super) struct TextureGroups {
    device: wgpu::Device,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    /// A key decides its group's layout, and wgpu takes equal layouts for one.
    groups: HashMap<SmallVec<[BoundKey; 8]>, KeptGroup>,
    now: FrameNumber,
    last_sweep: FrameNumber,
}

impl TextureGroups {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            samplers: HashMap::default(),
            groups: HashMap::default(),
            now: FrameNumber::default(),
            last_sweep: FrameNumber::default(),
        }
    }

    /// Drops the groups that hold any of these views, which would keep them on the device.
    pub fn release(&mut self, views: &[ViewId], now: FrameNumber) {
        self.now = now;
        if views.is_empty() && now.frames_since(self.last_sweep) < IDLE_FRAMES {
            return;
        }
        self.last_sweep = now;
        let gone: HashSet<_> = views.iter().collect();
        self.groups.retain(|key, kept| {
            now.frames_since(kept.last_used) < IDLE_FRAMES
                && !key.iter().any(|bound| gone.contains(&bound.view))
        });
    }

    /// A group that is kept for later frames.
    pub fn get(
        &mut self,
        layout: &wgpu::BindGroupLayout,
        textures: &[BoundTexture],
        stats: &mut FrameStats,
    ) -> wgpu::BindGroup {
        let key_of = |bound: &BoundTexture| BoundKey {
            view: bound.view.id,
            sampling: bound.sampling,
            access: bound.access,
        };
        let key = textures.iter().map(key_of).collect();
        if let Some(kept) = self.groups.get_mut(&key) {
            kept.last_used = self.now;
            return kept.group.clone();
        }
        let group = self.create(layout, textures, stats);
        let kept = KeptGroup {
            group: group.clone(),
            last_used: self.now,
        };
        self.groups.insert(key, kept);
        group
    }

    pub fn create(
        &mut self,
        layout: &wgpu::BindGroupLayout,
        textures: &[BoundTexture],
        stats: &mut FrameStats,
    ) -> wgpu::BindGroup {
        for bound in textures {
            let create = || self.device.create_sampler(&bound.sampling.descriptor());
            self.samplers.entry(bound.sampling).or_insert_with(create);
        }
        let resources = textures.iter().flat_map(|bound| {
            [
                wgpu::BindingResource::TextureView(&bound.view.view),
                wgpu::BindingResource::Sampler(&self.samplers[&bound.sampling]),
            ]
        });
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        stats.objects_created += 1;
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("idmtr textures"),
            layout,
            entries: &entries,
        })
    }
}
