//! The renderer, which plans a picture and keeps on the GPU what the next one will need too.

use std::time::Duration;

use super::attachments::AttachmentPool;
use super::bind_groups::TextureGroups;
use super::geometry::Geometry;
use super::in_flight::InFlight;
use super::pipeline::{Layouts, Pipelines};
use super::textures::{Textures, samples_borders};
use super::uniforms::UniformBuffers;
use super::{Formats, Target};
use crate::diagnostic::Diagnostic;
use crate::frame::optimize::Optimizer;
use crate::frame::{Frame, FrameWorld, Plan, RenderView};
use crate::library::LoadedMaterial;
use crate::world::World;

/// Whether a surface's passes are merged into fewer draws. See [`Plan::fused`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fusion {
    /// Draw pass by pass, as the engine does.
    Off,
    /// Fuse, and build pipelines as they are needed.
    #[default]
    On,
    /// Build fused pipelines on a worker thread, and make each draw pass by pass until its own is
    /// ready.
    Background,
}

/// What the last picture took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Draw calls.
    pub draws: usize,
    /// Draws that were left out, because their pipelines were not ready within
    /// [`Renderer::patience`]. Draw again soon to get them.
    pub held_back: usize,
    /// Fused draws that were made pass by pass, because their pipelines were not ready.
    pub not_yet_fused: usize,
    /// How often a surface's lit triangles or shadow volume had to be worked out.
    pub interactions_computed: u64,
    /// Bytes of vertices, indices and texels that were sent to the device.
    pub bytes_uploaded: usize,
    /// Buffers and bind groups that were created.
    pub objects_created: usize,
}

/// Draws frames and worlds. It keeps pipelines, and keeps textures and meshes on the GPU while
/// anything else holds them.
pub struct Renderer {
    /// Whether passes are merged.
    pub fusion: Fusion,
    /// The most anisotropy that mipmapped textures are filtered with, from 1 to 16. The game's
    /// default is 8.
    pub anisotropy: u16,
    /// With `None`, a pipeline that a picture needs is built on the calling thread. Otherwise it is
    /// built on a worker, and a picture waits at most this long for all its new pipelines. One that
    /// takes longer holds back only its own draws.
    pub patience: Option<Duration>,

    pub(super) formats: Formats,
    pub(super) pipelines: Pipelines,
    pub(super) geometry: Geometry,
    pub(super) textures: Textures,
    pub(super) texture_groups: TextureGroups,
    pub(super) uniforms: UniformBuffers,
    pub(super) attachments: AttachmentPool,
    pub(super) in_flight: InFlight,
    pub(super) stats: FrameStats,
    /// wgpu's OpenGL back end often cannot.
    draws_full_floats: bool,
    optimizer: Optimizer,
    last_frame: FrameWorld,
    materials_seen: Vec<LoadedMaterial>,
}

impl Renderer {
    /// A renderer for the host's device and attachments. The queue is used only to upload data.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, formats: Formats) -> Self {
        let layouts = Layouts::new(device);
        let adapter = device.adapter_info();
        let is_software = adapter.device_type == wgpu::DeviceType::Cpu;
        Self {
            fusion: Fusion::default(),
            anisotropy: 1,
            patience: None,
            formats,
            pipelines: Pipelines::new(device, &layouts),
            geometry: Geometry::new(device, queue),
            textures: Textures::new(device, queue),
            texture_groups: TextureGroups::new(device),
            uniforms: UniformBuffers::new(device, queue, layouts),
            attachments: AttachmentPool::new(device, formats),
            in_flight: InFlight::default(),
            stats: FrameStats::default(),
            draws_full_floats: adapter.backend != wgpu::Backend::Gl,
            optimizer: Optimizer::new(is_software),
            last_frame: FrameWorld::default(),
            materials_seen: Vec::new(),
        }
    }

    /// The attachments that it draws into.
    pub fn formats(&self) -> Formats {
        self.formats
    }

    /// What the last picture took.
    pub fn stats(&self) -> FrameStats {
        self.stats
    }

    /// The materials of the surfaces that were in view in the last picture, each once. A host that
    /// starts from [outlines](crate::Library::load_outline) loads these in full.
    pub fn materials_seen(&self) -> &[LoadedMaterial] {
        &self.materials_seen
    }

    /// Records the drawing of a frame, and returns what could not be drawn as its material asks.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
        frame: &Frame,
    ) -> Vec<Diagnostic> {
        let mut kept = std::mem::take(&mut self.last_frame);
        kept.follow(frame);
        let notes = self.draw_world(encoder, target, &kept.world, &frame.view);
        self.last_frame = kept;
        notes
    }

    /// Records the drawing of what a view sees of a world, and returns what could not be drawn as
    /// its material asks.
    pub fn draw_world(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
        world: &World,
        view: &RenderView,
    ) -> Vec<Diagnostic> {
        let computed_before = world.interactions_computed();
        let mut output = target.describe(self.formats);
        output.draws_full_floats = self.draws_full_floats;
        output.samples_borders = samples_borders(self.textures.device());
        let mut plan = Plan::new(world, view, output);
        if self.fusion != Fusion::Off {
            self.optimizer.run(&mut plan);
        }
        self.stats = FrameStats {
            interactions_computed: world.interactions_computed() - computed_before,
            ..FrameStats::default()
        };

        self.materials_seen = std::mem::take(&mut plan.materials_seen);
        self.in_flight.begin_frame(encoder);
        self.release_unused();
        let mut notes = std::mem::take(&mut plan.notes);
        let prepared = self.prepare(&plan, target, &mut notes);
        self.pipelines.end_frame();
        self.record(encoder, &plan, prepared, &mut notes);
        notes.into_vec()
    }

    fn release_unused(&mut self) {
        let now = self.in_flight.now();
        self.pipelines.begin_frame(now);
        self.geometry.release_unused(&self.in_flight);
        let mut released = self.textures.release_unused();
        released.extend(self.attachments.release_unused(now));
        self.texture_groups.release(&released, now);
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer")
            .field("formats", &self.formats)
            .finish_non_exhaustive()
    }
}
