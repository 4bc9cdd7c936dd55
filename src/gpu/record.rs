//! Turns a plan into commands: uniforms are packed into one buffer, and then each view is recorded.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::pipeline::{Pipeline, UNSHADOWED};
use super::resources::MeshBuffers;
use super::shader::{INSTANCE_BLOCK, Slot};
use super::{Renderer, Target};
use crate::diagnostic::{Code, Diagnostic};
use crate::frame::{Draw, Layer, Picture, Plan, Step};
use crate::material::{Filter, Wrap};

/// A draw with everything resolved.
struct Call {
    pipeline: Arc<Pipeline>,
    textures: wgpu::BindGroup,
    mesh: MeshBuffers,
    /// Whether `indices` are in the plan's buffer and not the mesh's.
    uses_plan_indices: bool,
    indices: Range<u32>,
    /// The vectors that each shader's uniform block takes.
    sizes: [usize; 2],
    /// For each batch of instances: its offsets in the uniform buffer, and how many it has.
    batches: SmallVec<[([u32; 2], u32); 1]>,
}

/// What a frame's calls share.
#[derive(Default)]
struct Shared {
    uniforms: Vec<[f32; 4]>,
    texture_groups: HashMap<SmallVec<[Option<usize>; 8]>, wgpu::BindGroup>,
}

struct Buffers {
    indices: wgpu::Buffer,
    /// By the sizes of the two blocks. A software driver copies whole blocks, so they are kept small.
    uniform_groups: HashMap<[usize; 2], wgpu::BindGroup>,
}

impl Renderer {
    fn texture_group(
        &mut self,
        plan: &Plan,
        view: usize,
        draw: &Draw,
        pipeline: &Pipeline,
        notes: &mut Vec<Diagnostic>,
    ) -> Option<wgpu::BindGroup> {
        let mut bound = Vec::new();
        for picture in draw.sampled() {
            let (texture, filter, wrap) = match picture {
                Picture::Texture(texture) => (
                    self.resources.texture(texture, notes)?,
                    texture.filter,
                    texture.wrap,
                ),
                Picture::Magnified(texture) => (
                    self.resources.texture(texture, notes)?,
                    Filter::Linear,
                    texture.wrap,
                ),
                &Picture::View(other) => (
                    self.copier.texture(other, plan.views[other].size, true),
                    Filter::Linear,
                    Wrap::Clamp,
                ),
                _ => (
                    self.copier.texture(view, plan.views[view].size, false),
                    Filter::Linear,
                    Wrap::Clamp,
                ),
            };
            bound.push((
                texture,
                self.resources.sampler(filter, wrap, self.anisotropy),
            ));
        }
        let resources = bound.iter().flat_map(|(texture, sampler)| {
            [
                wgpu::BindingResource::TextureView(texture),
                wgpu::BindingResource::Sampler(sampler),
            ]
        });
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        Some(self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.textures,
            entries: &entries,
        }))
    }

    fn slot_value(
        &self,
        slot: Slot,
        layers: &[Layer],
        draw: &Draw,
        [width, height]: [u32; 2],
    ) -> [f32; 4] {
        match slot {
            Slot::Uniform {
                layer,
                stage,
                index,
            } => layers[layer].uniforms[stage][index].value,
            Slot::Viewport => [width as f32, height as f32, 0.0, 0.0],
            Slot::DepthMap => {
                let sign = if self.formats.reversed_depth {
                    -1.0
                } else {
                    1.0
                };
                [
                    0.5 * sign,
                    0.5 + sign * draw.depth_offset * f32::EPSILON,
                    0.0,
                    0.0,
                ]
            }
        }
    }

    fn resolve(
        &mut self,
        plan: &Plan,
        view: usize,
        draw: &Draw,
        shared: &mut Shared,
        notes: &mut Vec<Diagnostic>,
    ) -> Option<Call> {
        let indices = Some(
            draw.indices
                .clone()
                .unwrap_or(0..3 * draw.mesh.triangles().len() as u32),
        )
        .filter(|indices| !indices.is_empty())?;
        let mut refuse = |what: String| notes.push(Diagnostic::new(Code::OverLimit, what));
        let name = || {
            draw.layers[0].programs[1]
                .place
                .source
                .origin()
                .path
                .clone()
        };
        let pipeline = self
            .pipelines
            .get(draw)
            .map_err(|reason| refuse(format!("this device cannot run `{}`: {reason}", name())))
            .ok()?;
        let mesh = self
            .resources
            .mesh(&draw.mesh)
            .ok_or_else(|| refuse("a mesh is too large for this device".into()))
            .ok()?;
        let key: SmallVec<_> = draw
            .sampled()
            .iter()
            .map(|picture| picture.identity())
            .collect();
        let textures = shared
            .texture_groups
            .get(&key)
            .cloned()
            .or_else(|| self.texture_group(plan, view, draw, &pipeline, notes))?;
        shared
            .texture_groups
            .entry(key)
            .or_insert_with(|| textures.clone());

        let alignment =
            (self.device.limits().min_uniform_buffer_offset_alignment as usize).div_ceil(16);
        let all: SmallVec<[_; 1]> = std::iter::once(&draw.layers)
            .chain(&draw.instances)
            .collect();
        let pack = |instances: &[&SmallVec<[Layer; 1]>]| {
            let offsets = pipeline.slots.each_ref().map(|slots| {
                let start = shared.uniforms.len().next_multiple_of(alignment);
                shared.uniforms.resize(start, [0.0; 4]);
                shared.uniforms.extend(instances.iter().flat_map(|layers| {
                    slots
                        .iter()
                        .map(|&slot| self.slot_value(slot, layers, draw, plan.views[view].size))
                }));
                16 * start as u32
            });
            (offsets, instances.len() as u32)
        };
        let batches = all
            .chunks(INSTANCE_BLOCK / pipeline.slots[0].len())
            .map(pack)
            .collect();
        let mut sizes = pipeline
            .slots
            .each_ref()
            .map(|slots| slots.len().next_power_of_two());
        if !draw.instances.is_empty() {
            sizes[0] = INSTANCE_BLOCK;
        }
        Some(Call {
            pipeline,
            textures,
            mesh,
            uses_plan_indices: draw.indices.is_some(),
            indices,
            sizes,
            batches,
        })
    }

    fn upload(
        &self,
        plan: &Plan,
        mut uniforms: Vec<[f32; 4]>,
        calls: &[Vec<Option<Call>>],
    ) -> Option<Buffers> {
        // The last block may be bound with more than it holds.
        uniforms.resize(uniforms.len() + 2 * INSTANCE_BLOCK, [0.0; 4]);
        let buffer = self
            .resources
            .buffer(bytemuck::cast_slice(&uniforms), wgpu::BufferUsages::UNIFORM)?;
        let mut uniform_groups = HashMap::default();
        for call in calls.iter().flatten().flatten() {
            uniform_groups.entry(call.sizes).or_insert_with(|| {
                let block = |size: usize| {
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                        buffer: &buffer,
                        offset: 0,
                        size: wgpu::BufferSize::new(16 * size as u64),
                    })
                };
                let entries = [0, 1].map(|binding| wgpu::BindGroupEntry {
                    binding,
                    resource: block(call.sizes[binding as usize]),
                });
                self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout: self.pipelines.uniform_layout(),
                    entries: &entries,
                })
            });
        }
        Some(Buffers {
            indices: self.resources.buffer(
                bytemuck::cast_slice(&plan.indices),
                wgpu::BufferUsages::INDEX,
            )?,
            uniform_groups,
        })
    }

    /// Begins a render pass. With `shadows`, it starts with a clear stencil.
    fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        target: &Target<'_>,
        clear: Option<[f32; 3]>,
        shadows: bool,
    ) -> wgpu::RenderPass<'e> {
        fn ops<T>(clear: Option<T>) -> wgpu::Operations<T> {
            wgpu::Operations {
                load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                store: wgpu::StoreOp::Store,
            }
        }
        let channel = |value: f32| {
            if self.formats.is_linear() {
                super::shader::srgb_to_linear(value)
            } else {
                value
            }
        };
        let background = clear
            .map(|color| color.map(channel).map(f64::from))
            .map(|[r, g, b]| wgpu::Color { r, g, b, a: 1.0 });
        let color = wgpu::RenderPassColorAttachment {
            view: target.color,
            depth_slice: None,
            resolve_target: target.resolve,
            ops: ops(background),
        };
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view: target.depth,
            depth_ops: Some(ops(clear.map(|_| f32::from(!self.formats.reversed_depth)))),
            stencil_ops: self
                .formats
                .depth
                .has_stencil_aspect()
                .then(|| ops((shadows || clear.is_some()).then_some(UNSHADOWED))),
        };
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some("idmtr"),
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        };
        let mut pass = encoder.begin_render_pass(&descriptor);
        pass.set_stencil_reference(UNSHADOWED);
        pass
    }

    pub(super) fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        host: &Target<'_>,
        plan: &Plan,
        notes: &mut Vec<Diagnostic>,
    ) {
        let (mut shared, mut calls) = (Shared::default(), Vec::new());
        for (index, view) in plan.views.iter().enumerate() {
            // `_currentRender` is another texture in each view.
            shared.texture_groups.clear();
            let resolve = |step: &Step| {
                if let Step::Draw(draw) = step {
                    self.resolve(plan, index, draw, &mut shared, notes)
                } else {
                    None
                }
            };
            calls.push(view.steps.iter().map(resolve).collect::<Vec<_>>());
        }
        self.pipelines.end_frame();
        let Some(buffers) = self.upload(plan, shared.uniforms, &calls) else {
            return notes.push(Diagnostic::new(
                Code::OverLimit,
                "this frame has more draws than the device's buffers hold",
            ));
        };
        for (index, (view, calls)) in plan.views.iter().zip(&calls).enumerate() {
            let canvas = (index + 1 < plan.views.len())
                .then(|| self.copier.canvas(index, view.size))
                .flatten();
            let target = canvas.as_ref().map_or(*host, |canvas| canvas.target());
            let picture = target.resolve.unwrap_or(target.color);
            let is_readable = picture
                .texture()
                .usage()
                .contains(wgpu::TextureUsages::TEXTURE_BINDING)
                && picture.texture().sample_count() == 1;
            let mut pass = self.begin(
                encoder,
                &target,
                target.clear.then_some(plan.background),
                false,
            );
            for (step, call) in view.steps.iter().zip(calls) {
                match step {
                    Step::Draw(_) => call
                        .iter()
                        .for_each(|call| call.record(&mut pass, &buffers)),
                    Step::CopyPicture if !is_readable => notes.push(Diagnostic::new(
                        Code::NotDrawn,
                        "`_currentRender` is black, because the target cannot be sampled",
                    )),
                    Step::CopyPicture | Step::ClearStencil => {
                        drop(pass);
                        if matches!(step, Step::CopyPicture) {
                            let copy = self.copier.texture(index, view.size, false);
                            self.copier.copy(encoder, picture, &copy);
                        }
                        pass =
                            self.begin(encoder, &target, None, matches!(step, Step::ClearStencil));
                    }
                }
            }
            drop(pass);
            if canvas.is_some() {
                let copy = self.copier.texture(index, view.size, true);
                self.copier.copy(encoder, picture, &copy);
            }
        }
    }
}

impl Call {
    fn record(&self, pass: &mut wgpu::RenderPass<'_>, buffers: &Buffers) {
        pass.set_pipeline(&self.pipeline.pipeline);
        pass.set_bind_group(1, &self.textures, &[]);
        pass.set_vertex_buffer(0, self.mesh.vertices.slice(..));
        pass.set_index_buffer(
            if self.uses_plan_indices {
                &buffers.indices
            } else {
                &self.mesh.indices
            }
            .slice(..),
            wgpu::IndexFormat::Uint32,
        );
        for (offsets, count) in &self.batches {
            pass.set_bind_group(0, buffers.uniform_groups.get(&self.sizes), offsets);
            pass.draw_indexed(self.indices.clone(), 0, 0..*count);
        }
    }
}
