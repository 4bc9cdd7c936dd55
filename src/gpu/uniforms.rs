//! A frame's uniforms, packed into one buffer. A few buffers take turns, each with its bind groups.

use foldhash::HashMap;

use super::FrameStats;
use super::in_flight::{FrameNumber, InFlight};
use super::pipeline::{BlockShape, Layouts};
use crate::shader::VECTOR_BYTES;

const LEAST_BUFFER_BYTES: u64 = 1 << 16;

/// The uniforms of a frame, while they are being gathered.
pub(super) struct PackedUniforms {
    vectors: Vec<[f32; 4]>,
    /// What a block's start must be a multiple of, in vectors.
    alignment: usize,
    /// How far the bound blocks reach, which may be past what they hold.
    bound_vectors: usize,
}

impl PackedUniforms {
    /// Adds a block that will be bound with this many vectors, and returns its offset in bytes.
    pub fn push_block(
        &mut self,
        bound_length: usize,
        values: impl IntoIterator<Item = [f32; 4]>,
    ) -> u32 {
        let start = self.vectors.len().next_multiple_of(self.alignment);
        self.vectors.resize(start, [0.0; 4]);
        self.vectors.extend(values);
        self.bound_vectors = self.bound_vectors.max(start + bound_length);
        (start * VECTOR_BYTES) as u32
    }
}

pub(super) struct UniformBuffer {
    buffer: wgpu::Buffer,
    groups: HashMap<BlockShape, wgpu::BindGroup>,
    last_used: FrameNumber,
}

impl UniformBuffer {
    pub fn group(&self, shape: BlockShape) -> Option<&wgpu::BindGroup> {
        self.groups.get(&shape)
    }
}

pub(super) struct UniformBuffers {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layouts: Layouts,
    buffers: Vec<UniformBuffer>,
    /// The memory of the last frame's [`PackedUniforms`].
    spare: Vec<[f32; 4]>,
}

impl UniformBuffers {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, layouts: Layouts) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            layouts,
            buffers: Vec::new(),
            spare: Vec::new(),
        }
    }

    pub fn begin_packing(&mut self) -> PackedUniforms {
        let mut vectors = std::mem::take(&mut self.spare);
        vectors.clear();
        let alignment = self.device.limits().min_uniform_buffer_offset_alignment as usize;
        PackedUniforms {
            vectors,
            alignment: alignment.div_ceil(VECTOR_BYTES),
            bound_vectors: 0,
        }
    }

    /// Takes out a buffer that no unfinished frame reads, or makes one.
    fn take_buffer(
        &mut self,
        size: u64,
        in_flight: &InFlight,
        stats: &mut FrameStats,
    ) -> Option<UniformBuffer> {
        let is_free = |kept: &UniformBuffer| in_flight.is_finished(kept.last_used);
        self.buffers
            .retain(|kept| kept.buffer.size() >= size || !is_free(kept));
        if let Some(index) = self.buffers.iter().position(is_free) {
            return Some(self.buffers.swap_remove(index));
        }

        // Dynamic offsets have 32 bits.
        let most = self.device.limits().max_buffer_size.min(u32::MAX.into());
        if size > most {
            return None;
        }
        stats.objects_created += 1;
        Some(UniformBuffer {
            buffer: self.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("idmtr uniforms"),
                size: size.next_power_of_two().max(LEAST_BUFFER_BYTES).min(most),
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }),
            groups: HashMap::default(),
            last_used: in_flight.now(),
        })
    }

    /// Sends a frame's uniforms to a buffer that has a bind group for each of `shapes`. `None` if
    /// the device has no buffer so large.
    pub fn upload(
        &mut self,
        packed: PackedUniforms,
        shapes: impl Iterator<Item = BlockShape>,
        in_flight: &InFlight,
        stats: &mut FrameStats,
    ) -> Option<&UniformBuffer> {
        let size = (packed.bound_vectors * VECTOR_BYTES) as u64;
        let mut kept = self.take_buffer(size, in_flight, stats)?;
        kept.last_used = in_flight.now();
        if !packed.vectors.is_empty() {
            self.queue
                .write_buffer(&kept.buffer, 0, bytemuck::cast_slice(&packed.vectors));
        }
        self.spare = packed.vectors;

        for shape in shapes {
            kept.groups.entry(shape).or_insert_with(|| {
                stats.objects_created += 1;
                bind_group(&self.device, &self.layouts, &kept.buffer, shape)
            });
        }
        Some(self.buffers.push_mut(kept))
    }
}

fn bind_group(
    device: &wgpu::Device,
    layouts: &Layouts,
    buffer: &wgpu::Buffer,
    shape: BlockShape,
) -> wgpu::BindGroup {
    let entry = |binding: u32| wgpu::BindGroupEntry {
        binding,
        resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer,
            offset: 0,
            size: wgpu::BufferSize::new((shape.lengths[binding as usize] * VECTOR_BYTES) as u64),
        }),
    };
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("idmtr uniforms"),
        layout: layouts.uniforms(shape.visibility),
        entries: &[entry(0), entry(1)],
    })
}
