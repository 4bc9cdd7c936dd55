//! The layouts of the two bind groups that every pipeline has.

use crate::shader::{Program, TextureSlot};

/// Which stages read which of the two uniform blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Visibility {
    /// The vertex shader reads the first, and the fragment shader the second.
    OneEach,
    Shared,
}

/// How a pipeline's uniform blocks are bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BlockShape {
    /// In vectors, by binding. A software driver copies whole blocks for each draw, so they are
    /// kept small; they are powers of two so that there are few shapes.
    pub lengths: [usize; 2],
    pub visibility: Visibility,
}

impl BlockShape {
    pub(super) fn new(program: &Program, visibility: Visibility) -> Self {
        let length = |binding: usize| {
            let vectors = program
                .blocks()
                .get(binding)
                .map_or(1, |block| block.vectors());
            vectors.next_power_of_two()
        };
        Self {
            lengths: [length(0), length(1)],
            visibility,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Layouts {
    one_each: wgpu::BindGroupLayout,
    shared: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        use wgpu::ShaderStages as Stages;

        let block = |binding, visibility| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: true,
                min_binding_size: None,
            },
            count: None,
        };
        let layout = |first, second| {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("idmtr uniforms"),
                entries: &[block(0, first), block(1, second)],
            })
        };
        Self {
            one_each: layout(Stages::VERTEX, Stages::FRAGMENT),
            shared: layout(Stages::VERTEX_FRAGMENT, Stages::VERTEX_FRAGMENT),
        }
    }

    pub fn uniforms(&self, visibility: Visibility) -> &wgpu::BindGroupLayout {
        match visibility {
            Visibility::OneEach => &self.one_each,
            Visibility::Shared => &self.shared,
        }
    }
}

/// How a pipeline reads one of its textures. These decide the layout of their group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextureAccess {
    pub is_cube: bool,
    /// Without filtering, a texture may have any float format.
    pub is_filtered: bool,
    pub is_read_by_vertices: bool,
}

impl TextureAccess {
    /// `unfiltered` lists the textures that cannot be filtered, even if the program samples them.
    pub(super) fn of_each(program: &Program, unfiltered: &[u8]) -> Vec<Self> {
        let access = |(index, slot): (u8, &TextureSlot)| Self {
            is_cube: slot.is_cube,
            is_filtered: slot.has_sampler && !unfiltered.contains(&index),
            is_read_by_vertices: slot.is_read_by_vertices,
        };
        (0..=u8::MAX).zip(program.textures()).map(access).collect()
    }
}

pub(super) fn texture_layout(
    device: &wgpu::Device,
    textures: &[TextureAccess],
) -> wgpu::BindGroupLayout {
    let mut entries = Vec::new();
    for (number, access) in (0..).zip(textures) {
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: if access.is_read_by_vertices {
                wgpu::ShaderStages::VERTEX_FRAGMENT
            } else {
                wgpu::ShaderStages::FRAGMENT
            },
            ty,
            count: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float {
                filterable: access.is_filtered,
            },
            view_dimension: if access.is_cube {
                wgpu::TextureViewDimension::Cube
            } else {
                wgpu::TextureViewDimension::D2
            },
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(if access.is_filtered {
            wgpu::SamplerBindingType::Filtering
        } else {
            wgpu::SamplerBindingType::NonFiltering
        });
        entries.push(entry(2 * number, texture));
        entries.push(entry(2 * number + 1, sampler));
    }
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("idmtr textures"),
        entries: &entries,
    })
}
