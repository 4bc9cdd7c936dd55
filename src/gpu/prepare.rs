//! Finds the pipeline, bind group and buffers of each of a plan's draws, and packs its uniforms.

use std::sync::Arc;
use std::time::Instant;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::attachments::Attachments;
use super::bind_groups::{BoundTexture, Sampling};
use super::geometry::DrawGeometry;
use super::pipeline::{Pipeline, PipelineKey, ShaderKey, Status, TextureAccess, Urgency};
use super::uniforms::PackedUniforms;
use super::{Fusion, Renderer, Target};
use crate::diagnostic::{Code, Diagnostic, Findings};
use crate::frame::Plan;
use crate::frame::compose::{Composition, INSTANCE_BLOCK, Slot};
use crate::frame::draw::{ArbShading, Draw, Layers, Shading};
use crate::frame::inputs::{ComputedTexture, TextureBinding, TextureIndex};
use crate::frame::pass::ColorBuffer;
use crate::image::Size;
use crate::material::Filter;
use crate::shader::{Program, ShaderStage};
use crate::world::ScreenRect;

/// Instances whose uniforms fit one block.
pub(super) struct Batch {
    /// Of the two blocks in the frame's buffer.
    pub offsets: [u32; 2],
    pub instance_count: u32,
}

/// A draw with everything resolved.
pub(super) struct Call {
    pub pipeline: Arc<Pipeline>,
    /// An index into [`Prepared::texture_groups`].
    pub texture_group: usize,
    pub geometry: DrawGeometry,
    pub scissor: ScreenRect,
    pub batches: SmallVec<[Batch; 1]>,
}

/// A plan that is ready to be recorded.
pub(super) struct Prepared {
    /// For each of the plan's targets.
    pub attachments: Vec<Attachments>,
    /// For each of the plan's passes.
    pub calls: Vec<Vec<Call>>,
    pub texture_groups: Vec<wgpu::BindGroup>,
    pub uniforms: PackedUniforms,
}

/// A texture together with the way that a shader declares it, which decides its place in a layout.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Declared {
    binding: TextureBinding,
    access: TextureAccess,
}

struct Preparing<'a> {
    renderer: &'a mut Renderer,
    plan: &'a Plan,
    notes: &'a mut Findings,
    prepared: Prepared,
    /// The index of each group that this frame has used so far, or `None` if it cannot be made.
    group_indices: HashMap<SmallVec<[Declared; 8]>, Option<usize>>,
    /// Until when new pipelines are waited for. It is set when the first is needed.
    deadline: Option<Instant>,
}

impl Renderer {
    pub(super) fn prepare(
        &mut self,
        plan: &Plan,
        host: &Target<'_>,
        notes: &mut Findings,
    ) -> Prepared {
        let mut attachments = Vec::new();
        for &target in &plan.targets {
            attachments.push(self.attachments.get(target, host));
        }
        let mut preparing = Preparing {
            prepared: Prepared {
                attachments,
                calls: Vec::new(),
                texture_groups: Vec::new(),
                uniforms: self.uniforms.begin_packing(),
            },
            renderer: self,
            plan,
            notes,
            group_indices: HashMap::default(),
            deadline: None,
        };
        for pass in &plan.passes {
            let target = preparing.prepared.attachments[pass.target.0 as usize].clone();
            let mut calls = Vec::with_capacity(pass.draws.len());
            for draw in &pass.draws {
                preparing.add(draw, &target, &mut calls);
            }
            preparing.prepared.calls.push(calls);
        }
        preparing.prepared
    }
}

impl Preparing<'_> {
    fn refuse(&mut self, message: String) {
        self.notes.insert(Diagnostic::new(Code::OverLimit, message));
    }

    /// Adds the call for a draw. If a merged draw has no pipeline, its parts are drawn instead.
    fn add(&mut self, draw: &Draw, target: &Attachments, calls: &mut Vec<Call>) {
        let scissor = draw.rect().intersection(ScreenRect::whole(target.size));
        if scissor.is_empty() || draw.triangles.indices(&draw.mesh).is_empty() {
            return;
        }
        let bound = draw.bound_textures();
        let key = PipelineKey {
            shader: match &draw.shading {
                Shading::Arb(arb) => ShaderKey::Composed(Composition::new(
                    arb,
                    &bound,
                    target.formats.reversed_depth,
                )),
                Shading::Module(call) => ShaderKey::Module(call.shape.clone()),
            },
            state: draw.state,
            formats: target.formats,
        };
        let pipeline = match self.pipeline(&key, draw) {
            Status::Ready(pipeline) => pipeline,
            status if draw.is_merged() => {
                self.renderer.stats.not_yet_fused +=
                    usize::from(matches!(status, Status::Building));
                for part in draw.parts() {
                    self.add(&part, target, calls);
                }
                return;
            }
            Status::Building => {
                self.renderer.stats.held_back += 1;
                return;
            }
            Status::Failed(reason) => {
                // A driver's reason may run over several lines.
                let reason = reason
                    .to_string()
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ");
                self.refuse(format!("this device cannot run `{}`: {reason}", key.name()));
                return;
            }
        };

        let Some(texture_group) = self.texture_group(&pipeline, &bound) else {
            return;
        };
        let renderer = &mut *self.renderer;
        let Some(geometry) =
            renderer
                .geometry
                .get(&draw.mesh, &draw.triangles, &mut renderer.stats)
        else {
            self.refuse("a mesh is too large for this device".into());
            return;
        };
        let batches = match &draw.shading {
            Shading::Arb(arb) => self.pack_layers(&pipeline, arb, draw.depth_offset, target.size),
            Shading::Module(call) => smallvec::smallvec![self.pack_blocks(
                &pipeline,
                &call.shape.program,
                call.first_value
            )],
        };
        self.renderer.stats.draws += batches.len();
        calls.push(Call {
            pipeline,
            texture_group,
            geometry,
            scissor,
            batches,
        });
    }

    fn pipeline(&mut self, key: &PipelineKey, draw: &Draw) -> Status {
        let can_wait = self.renderer.fusion == Fusion::Background && draw.is_merged();
        let patience = self.renderer.patience;
        let urgency = || match patience {
            _ if can_wait => Urgency::Whenever,
            None => Urgency::Now,
            Some(patience) => {
                // Nobody waits for a year, and a longer time could overflow the clock.
                let patience = patience.min(std::time::Duration::from_hours(24 * 365));
                Urgency::Until(
                    *self
                        .deadline
                        .get_or_insert_with(|| Instant::now() + patience),
                )
            }
        };
        self.renderer.pipelines.get(key, urgency)
    }

    fn pack_layers(
        &mut self,
        pipeline: &Pipeline,
        arb: &ArbShading,
        depth_offset: f32,
        size: Size,
    ) -> SmallVec<[Batch; 1]> {
        let plan = self.plan;
        let value = |layers: &Layers, slot: Slot| match slot {
            Slot::Value { layer, index } => plan.inputs.values[layers[layer].first_value + index],
            Slot::DepthFactors => plan
                .output
                .depth_factors(depth_offset)
                .extend(0.0)
                .extend(0.0)
                .into(),
            Slot::Viewport => [size.width as f32, size.height as f32, 0.0, 0.0],
        };
        let instances: SmallVec<[&Layers; 1]> =
            std::iter::once(&arb.layers).chain(&arb.instances).collect();
        let mut batches = SmallVec::new();
        for instances in instances.chunks(INSTANCE_BLOCK / pipeline.slots.vertex.len()) {
            let mut offsets = [0; 2];
            for (binding, &stage) in ShaderStage::ALL.iter().enumerate() {
                let slots = &pipeline.slots[stage];
                let values = instances
                    .iter()
                    .flat_map(|layers| slots.iter().map(|&slot| value(layers, slot)));
                offsets[binding] = self
                    .prepared
                    .uniforms
                    .push_block(pipeline.blocks.lengths[binding], values);
            }
            batches.push(Batch {
                offsets,
                instance_count: instances.len() as u32,
            });
        }
        batches
    }

    fn pack_blocks(&mut self, pipeline: &Pipeline, program: &Program, first_value: usize) -> Batch {
        let mut values = self.plan.inputs.values[first_value..].iter().copied();
        let mut offsets = [0; 2];
        for (binding, block) in program.blocks().iter().enumerate() {
            let values = values.by_ref().take(block.vectors());
            offsets[binding] = self
                .prepared
                .uniforms
                .push_block(pipeline.blocks.lengths[binding], values);
        }
        Batch {
            offsets,
            instance_count: 1,
        }
    }

    fn texture_group(&mut self, pipeline: &Pipeline, bound: &[TextureBinding]) -> Option<usize> {
        let declare = |(&binding, &access)| Declared { binding, access };
        let key: SmallVec<_> = bound.iter().zip(&pipeline.textures).map(declare).collect();
        if let Some(&known) = self.group_indices.get(&key) {
            return known;
        }
        let index = self.new_texture_group(pipeline, &key);
        self.group_indices.insert(key, index);
        index
    }

    fn new_texture_group(&mut self, pipeline: &Pipeline, declared: &[Declared]) -> Option<usize> {
        let mut textures = SmallVec::<[BoundTexture; 8]>::new();
        for &texture in declared {
            textures.push(self.bound_texture(texture)?);
        }
        let is_hosts = |texture: &Declared| match texture.binding {
            TextureBinding::Target(id) => self.plan.target(id).color == ColorBuffer::Host,
            _ => false,
        };
        let Renderer {
            texture_groups,
            stats,
            ..
        } = &mut *self.renderer;
        // The host's texture may be a window's, which must not be held past its frame.
        let group = if declared.iter().any(is_hosts) {
            texture_groups.create(&pipeline.texture_layout, &textures, stats)
        } else {
            texture_groups.get(&pipeline.texture_layout, &textures, stats)
        };
        self.prepared.texture_groups.push(group);
        Some(self.prepared.texture_groups.len() - 1)
    }

    fn bound_texture(&mut self, declared: Declared) -> Option<BoundTexture> {
        let renderer = &mut *self.renderer;
        let view =
            match declared.binding {
                TextureBinding::Image(index) => return self.bound_image(index, None, declared),
                TextureBinding::Magnified(index) => {
                    return self.bound_image(index, Some(Filter::Linear), declared);
                }
                TextureBinding::Target(id) | TextureBinding::Depths(id) => {
                    &self.prepared.attachments[id.0 as usize].picture
                }
                TextureBinding::Computed(ComputedTexture::Solid(color)) => renderer
                    .textures
                    .solid(color, declared.access.is_cube, &mut renderer.stats)?,
                // Only a composed shader is given these, and it binds nothing for them.
                TextureBinding::Computed(_) => return None,
            };
        Some(BoundTexture {
            view: view.clone(),
            sampling: if declared.access.is_filtered {
                Sampling::PICTURE
            } else {
                Sampling::UNFILTERED
            },
            access: declared.access,
        })
    }

    fn bound_image(
        &mut self,
        index: TextureIndex,
        filter: Option<Filter>,
        declared: Declared,
    ) -> Option<BoundTexture> {
        let texture = self.plan.inputs.texture(index);
        let renderer = &mut *self.renderer;
        let longest_side = renderer.textures.longest_side();
        let base = &texture.faces[0][0];
        if base.width().max(base.height()) > longest_side {
            let name = texture
                .files
                .first()
                .map_or("an image", |file| &file.origin.path);
            let message = format!(
                "`{name}` is not drawn at its full size: this device takes at most \
                 {longest_side} texels a side"
            );
            self.notes.insert(Diagnostic::new(Code::NotDrawn, message));
        }
        let filter = filter.unwrap_or(texture.filter);
        let mut sampling = Sampling::new(filter, texture.wrap, renderer.anisotropy);
        if !declared.access.is_filtered {
            sampling = Sampling::UNFILTERED;
        } else if let Some(border) = texture.border()
            && self.plan.output.samples_borders
        {
            sampling = sampling.with_border(border);
        }
        Some(BoundTexture {
            view: renderer.textures.get(texture, &mut renderer.stats)?.clone(),
            sampling,
            access: declared.access,
        })
    }
}
