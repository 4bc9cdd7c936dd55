//! A draw's fixed state, in wgpu's terms.

use wgpu::{CompareFunction, StencilFaceState, StencilOperation};

use crate::frame::draw::{Blending, DrawState, Stencil, Topology};
use crate::gpu::attachments::PassFormats;
use crate::material::{Blend, BlendFactor, Channels, Cull, DepthTest};

/// The stencil value outside all shadow volumes.
pub(crate) const UNSHADOWED: u32 = 128;

fn blend_factor(factor: BlendFactor) -> wgpu::BlendFactor {
    match factor {
        BlendFactor::Zero => wgpu::BlendFactor::Zero,
        BlendFactor::One => wgpu::BlendFactor::One,
        BlendFactor::SrcColor => wgpu::BlendFactor::Src,
        BlendFactor::OneMinusSrcColor => wgpu::BlendFactor::OneMinusSrc,
        BlendFactor::SrcAlpha => wgpu::BlendFactor::SrcAlpha,
        BlendFactor::OneMinusSrcAlpha => wgpu::BlendFactor::OneMinusSrcAlpha,
        BlendFactor::DstColor => wgpu::BlendFactor::Dst,
        BlendFactor::OneMinusDstColor => wgpu::BlendFactor::OneMinusDst,
        BlendFactor::DstAlpha => wgpu::BlendFactor::DstAlpha,
        BlendFactor::OneMinusDstAlpha => wgpu::BlendFactor::OneMinusDstAlpha,
        BlendFactor::SrcAlphaSaturate => wgpu::BlendFactor::SrcAlphaSaturated,
    }
}

pub(super) fn color_state(
    blending: Blending,
    formats: PassFormats,
) -> Option<wgpu::ColorTargetState> {
    let component = wgpu::BlendComponent {
        src_factor: blend_factor(blending.blend.source),
        dst_factor: blend_factor(blending.blend.destination),
        operation: wgpu::BlendOperation::Add,
    };
    let written = Channels::all() - blending.masked;
    Some(wgpu::ColorTargetState {
        format: formats.color?,
        blend: (blending.blend != Blend::REPLACE).then_some(wgpu::BlendState {
            color: component,
            alpha: component,
        }),
        write_mask: wgpu::ColorWrites::from_bits_truncate(written.bits().into()),
    })
}

fn stencil_state(stencil: Stencil) -> wgpu::StencilState {
    let mut front = StencilFaceState::IGNORE;
    let mut back = StencilFaceState::IGNORE;
    match stencil {
        Stencil::Ignore => return wgpu::StencilState::default(),
        Stencil::Reset => {
            front.pass_op = StencilOperation::Replace;
            back = front;
        }
        Stencil::Count => {
            front.depth_fail_op = StencilOperation::DecrementWrap;
            back.depth_fail_op = StencilOperation::IncrementWrap;
        }
        Stencil::Outside => {
            front.compare = CompareFunction::Equal;
            back = front;
        }
        Stencil::Inside => {
            front.compare = CompareFunction::NotEqual;
            back = front;
        }
    }
    wgpu::StencilState {
        front,
        back,
        read_mask: 0xff,
        write_mask: 0xff,
    }
}

pub(super) fn depth_state(
    state: DrawState,
    formats: PassFormats,
) -> Option<wgpu::DepthStencilState> {
    let compare = match state.depth_test {
        DepthTest::Equal => CompareFunction::Equal,
        DepthTest::Always => CompareFunction::Always,
        DepthTest::LessEqual if formats.reversed_depth => CompareFunction::GreaterEqual,
        DepthTest::LessEqual => CompareFunction::LessEqual,
    };
    let forward = if formats.reversed_depth { 1.0 } else { -1.0 };
    Some(wgpu::DepthStencilState {
        format: formats.depth?,
        depth_write_enabled: Some(state.depth_write),
        depth_compare: Some(compare),
        stencil: stencil_state(state.stencil),
        bias: wgpu::DepthBiasState {
            slope_scale: forward * f32::from(state.slope_offset),
            ..Default::default()
        },
    })
}

pub(super) fn primitive_state(state: DrawState) -> wgpu::PrimitiveState {
    wgpu::PrimitiveState {
        topology: match state.topology {
            Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            Topology::Lines => wgpu::PrimitiveTopology::LineList,
        },
        front_face: if state.is_mirrored {
            wgpu::FrontFace::Ccw
        } else {
            wgpu::FrontFace::Cw
        },
        cull_mode: match state.cull {
            Cull::FrontSided => Some(wgpu::Face::Back),
            Cull::BackSided => Some(wgpu::Face::Front),
            Cull::TwoSided => None,
        },
        ..Default::default()
    }
}
