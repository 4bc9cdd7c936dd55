//! Records a prepared plan's passes, and sets only the state that changes from call to call.

use std::sync::Arc;

use super::Renderer;
use super::attachments::Attachments;
use super::geometry::Geometry;
use super::pipeline::UNSHADOWED;
use super::prepare::{Call, Prepared};
use super::uniforms::UniformBuffer;
use crate::diagnostic::{Code, Diagnostic, Findings};
use crate::frame::Plan;
use crate::frame::pass::Clear;
use crate::shader::{TEXTURE_GROUP, UNIFORM_GROUP};

const INDEX_BYTES: u64 = size_of::<u32>() as u64;

impl Renderer {
    pub(super) fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        plan: &Plan,
        prepared: Prepared,
        notes: &mut Findings,
    ) {
        let shapes = prepared
            .calls
            .iter()
            .flatten()
            .map(|call| call.pipeline.blocks);
        let uniforms =
            self.uniforms
                .upload(prepared.uniforms, shapes, &self.in_flight, &mut self.stats);
        let Some(uniforms) = uniforms else {
            let message = "this frame has more draws than the device's buffers hold";
            notes.insert(Diagnostic::new(Code::OverLimit, message));
            return;
        };
        let buffers = Buffers {
            geometry: &self.geometry,
            uniforms,
            texture_groups: &prepared.texture_groups,
        };
        for (pass, calls) in plan.passes.iter().zip(&prepared.calls) {
            let target = &prepared.attachments[pass.target.0 as usize];
            let mut render_pass = begin_pass(encoder, target, pass.clear);
            let mut before = None;
            for call in calls {
                buffers.record(&mut render_pass, call, before);
                before = Some(call);
            }
            drop(render_pass);
            if let Some(bits) = &target.float_bits {
                bits.copy(encoder);
            }
        }
    }
}

fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
    wgpu::Operations {
        load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
        store: wgpu::StoreOp::Store,
    }
}

fn begin_pass<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    target: &Attachments,
    clear: Clear,
) -> wgpu::RenderPass<'e> {
    let clear_color = clear.color.map(|color| wgpu::Color {
        r: color.x.into(),
        g: color.y.into(),
        b: color.z.into(),
        a: color.w.into(),
    });
    let picture = match &target.float_bits {
        Some(bits) => &bits.drawn,
        None => &target.picture.view,
    };
    let color = wgpu::RenderPassColorAttachment {
        view: target.multisampled.as_ref().unwrap_or(picture),
        depth_slice: None,
        resolve_target: target.multisampled.is_some().then_some(picture),
        ops: operations(clear_color),
    };

    let farthest = if target.formats.reversed_depth {
        0.0
    } else {
        1.0
    };
    let has_stencil = target
        .formats
        .depth
        .is_some_and(|format| format.has_stencil_aspect());
    let depth = target
        .depth
        .as_ref()
        .map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations(clear.depth_and_stencil.then_some(farthest))),
            stencil_ops: has_stencil
                .then(|| operations(clear.depth_and_stencil.then_some(UNSHADOWED))),
        });
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("idmtr"),
        color_attachments: &[target.formats.color.and(Some(color))],
        depth_stencil_attachment: depth,
        ..Default::default()
    });
    pass.set_stencil_reference(UNSHADOWED);
    pass
}

/// What the calls of a frame refer to.
struct Buffers<'a> {
    geometry: &'a Geometry,
    uniforms: &'a UniformBuffer,
    texture_groups: &'a [wgpu::BindGroup],
}

impl Buffers<'_> {
    /// `before` is the last call of the same pass.
    fn record(&self, pass: &mut wgpu::RenderPass<'_>, call: &Call, before: Option<&Call>) {
        let vertices = &call.geometry.vertices;
        let indices = &call.geometry.indices;
        if before.is_none_or(|before| !Arc::ptr_eq(&before.pipeline, &call.pipeline)) {
            pass.set_pipeline(&call.pipeline.pipeline);
        }
        if before.is_none_or(|before| before.texture_group != call.texture_group) {
            pass.set_bind_group(TEXTURE_GROUP, &self.texture_groups[call.texture_group], &[]);
        }
        if before.is_none_or(|before| before.geometry.vertices != *vertices) {
            let buffer = self.geometry.vertex_pool.buffer(vertices.page);
            pass.set_vertex_buffer(0, buffer.slice(vertices.bytes.clone()));
        }
        if before.is_none_or(|before| before.geometry.indices.page != indices.page) {
            let buffer = self.geometry.index_pool.buffer(indices.page);
            pass.set_index_buffer(buffer.slice(..), wgpu::IndexFormat::Uint32);
        }
        if before.is_none_or(|before| before.scissor != call.scissor) {
            let rect = call.scissor;
            pass.set_scissor_rect(
                rect.left,
                rect.top,
                rect.right - rect.left,
                rect.bottom - rect.top,
            );
        }

        let first_index = (indices.bytes.start / INDEX_BYTES) as u32;
        let end_index = (indices.bytes.end / INDEX_BYTES) as u32;
        let uniforms = self.uniforms.group(call.pipeline.blocks);
        for batch in &call.batches {
            pass.set_bind_group(UNIFORM_GROUP, uniforms, &batch.offsets);
            pass.draw_indexed(first_index..end_index, 0, 0..batch.instance_count);
        }
    }
}
