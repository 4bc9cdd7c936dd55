//! Vertices and indices on the GPU. They share a few large buffers, and each stays for as long as
//! anything else holds its source.

use std::ops::Range;
use std::sync::Arc;

use range_alloc::RangeAllocator;
use slotmap::SlotMap;

use super::FrameStats;
use super::in_flight::{FrameNumber, InFlight};
use super::uploads::Uploads;
use crate::mesh::{IndexList, Mesh};
use crate::world::Triangles;

/// The size of a buffer, unless one mesh needs more.
const PAGE_BYTES: u64 = 1 << 20;
/// Orphans are looked for when this share of all uploads is new, so that looking costs no more
/// than uploading does.
const NEW_SHARE_BEFORE_SWEEP: usize = 16;
/// They are also looked for after this many frames.
const FRAMES_BETWEEN_SWEEPS: u64 = 64;

slotmap::new_key_type! {
    pub(super) struct PageId;
}

/// Some bytes of one buffer.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Region {
    pub page: PageId,
    pub bytes: Range<u64>,
}

struct Page {
    buffer: wgpu::Buffer,
    free: RangeAllocator<u64>,
}

/// The buffers for one usage. WebGL and GLES do not let one hold both vertices and indices.
pub(super) struct Pool {
    device: wgpu::Device,
    queue: wgpu::Queue,
    usage: wgpu::BufferUsages,
    pages: SlotMap<PageId, Page>,
    /// Since orphans were last looked for.
    new_regions: usize,
}

impl Pool {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue, usage: wgpu::BufferUsages) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            usage,
            pages: SlotMap::default(),
            new_regions: 0,
        }
    }

    pub fn buffer(&self, page: PageId) -> &wgpu::Buffer {
        &self.pages[page].buffer
    }

    fn allocate(&mut self, length: u64, stats: &mut FrameStats) -> Option<Region> {
        for (page, kept) in &mut self.pages {
            if let Ok(bytes) = kept.free.allocate_range(length) {
                return Some(Region { page, bytes });
            }
        }
        let size = length.max(PAGE_BYTES);
        if size > self.device.limits().max_buffer_size {
            return None;
        }
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("idmtr geometry"),
            size,
            usage: self.usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        stats.objects_created += 1;
        let mut free = RangeAllocator::new(0..size);
        let bytes = free.allocate_range(length).ok()?;
        let page = self.pages.insert(Page { buffer, free });
        Some(Region { page, bytes })
    }

    /// `None` if the device has no buffer so large. `bytes` is not empty.
    fn store(&mut self, bytes: &[u8], stats: &mut FrameStats) -> Option<Stored> {
        let region = self.allocate(bytes.len() as u64, stats)?;
        self.queue
            .write_buffer(self.buffer(region.page), region.bytes.start, bytes);
        stats.bytes_uploaded += bytes.len();
        self.new_regions += 1;
        Some(Stored {
            region,
            last_used: FrameNumber::default(),
        })
    }

    fn release(&mut self, stored: Stored) {
        let Region { page, bytes } = stored.region;
        self.pages[page].free.free_range(bytes);
        if self.pages[page].free.is_empty() {
            self.pages.remove(page);
        }
    }
}

struct Stored {
    region: Region,
    last_used: FrameNumber,
}

impl Stored {
    fn use_in(&mut self, frame: FrameNumber) -> Region {
        self.last_used = frame;
        self.region.clone()
    }
}

/// Where a draw's vertices and indices are.
pub(super) struct DrawGeometry {
    pub vertices: Region,
    pub indices: Region,
}

pub(super) struct Geometry {
    pub vertex_pool: Pool,
    pub index_pool: Pool,
    vertices: Uploads<Mesh, Stored>,
    whole_meshes: Uploads<Mesh, Stored>,
    lists: Uploads<IndexList, Stored>,
    now: FrameNumber,
    last_sweep: FrameNumber,
}

impl Geometry {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            vertex_pool: Pool::new(device, queue, wgpu::BufferUsages::VERTEX),
            index_pool: Pool::new(device, queue, wgpu::BufferUsages::INDEX),
            vertices: Uploads::default(),
            whole_meshes: Uploads::default(),
            lists: Uploads::default(),
            now: FrameNumber::default(),
            last_sweep: FrameNumber::default(),
        }
    }

    /// Uploads what is new. `None` if that is too large for the device. There is at least one
    /// index.
    pub fn get(
        &mut self,
        mesh: &Arc<Mesh>,
        triangles: &Triangles,
        stats: &mut FrameStats,
    ) -> Option<DrawGeometry> {
        let store_vertices = || {
            self.vertex_pool
                .store(bytemuck::cast_slice(mesh.vertices()), stats)
        };
        let vertices = self
            .vertices
            .get_or_upload(mesh, store_vertices)?
            .use_in(self.now);
        let store_indices = || {
            self.index_pool
                .store(bytemuck::cast_slice(triangles.indices(mesh)), stats)
        };
        let indices = match triangles {
            Triangles::All => self.whole_meshes.get_or_upload(mesh, store_indices),
            Triangles::Listed(list) => self.lists.get_or_upload(list, store_indices),
        };
        Some(DrawGeometry {
            vertices,
            indices: indices?.use_in(self.now),
        })
    }

    pub fn release_unused(&mut self, in_flight: &InFlight) {
        self.now = in_flight.now();
        let new = self.vertex_pool.new_regions + self.index_pool.new_regions;
        let all = self.vertices.len() + self.whole_meshes.len() + self.lists.len();
        if new * NEW_SHARE_BEFORE_SWEEP < all
            && self.now.frames_since(self.last_sweep) < FRAMES_BETWEEN_SWEEPS
        {
            return;
        }
        self.last_sweep = self.now;
        self.vertex_pool.new_regions = 0;
        self.index_pool.new_regions = 0;

        let is_idle = |stored: &Stored| in_flight.is_finished(stored.last_used);
        for stored in self.vertices.take_orphans(is_idle) {
            self.vertex_pool.release(stored);
        }
        for stored in self
            .whole_meshes
            .take_orphans(is_idle)
            .chain(self.lists.take_orphans(is_idle))
        {
            self.index_pool.release(stored);
        }
    }
}
