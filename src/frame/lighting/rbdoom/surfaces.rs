//! A surface's lit stages as `surface.wgsl` reads them, for lights and for the surroundings.

use glam::{Mat4, Vec3, Vec4};
use smallvec::SmallVec;

use super::transform_of;
use crate::frame::Show;
use crate::frame::call::CallBuilder;
use crate::frame::evaluated::{ActiveStage, TextureMatrix};
use crate::frame::inputs::TextureBinding;
use crate::frame::lighting::lit_stages::lit_stages;
use crate::frame::lighting::uniforms::{NormalLayout, Tint, Transform};
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::DrawSurface;
use crate::material::VertexColor;

#[derive(Clone, Copy)]
struct Map {
    image: TextureBinding,
    matrix: TextureMatrix,
    color: Vec4,
}

impl Map {
    const ABSENT: Self = Self {
        image: TextureBinding::BLACK,
        matrix: TextureMatrix::IDENTITY,
        color: Vec4::ZERO,
    };
    const WHITE: Self = Self {
        image: TextureBinding::WHITE,
        color: Vec4::ONE,
        ..Self::ABSENT
    };
}

/// One bump, one diffuse and one specular stage.
#[derive(Clone, Copy)]
pub(super) struct LitDraw {
    transform: Transform,
    to_world: Mat4,
    eye: Vec3,
    bump: Map,
    normal_layout: NormalLayout,
    diffuse: Map,
    specular: Map,
    is_pbr: bool,
    pub vertex_color: Option<VertexColor>,
}

pub(super) type LitDraws = SmallVec<[LitDraw; 1]>;

/// The draws of a surface that have any colour.
pub(super) fn lit_draws(planner: &mut ViewPlanner<'_>, surface: &DrawSurface<'_>) -> LitDraws {
    let mut draws = LitDraws::new();
    for lit in lit_stages(surface) {
        if lit.diffuse.is_none() && lit.specular.is_none() && !lit.is_white {
            continue;
        }
        let mut take = |active: ActiveStage<'_>| Map {
            image: planner.stage_image(Some(surface), active),
            matrix: active.texture_matrix(),
            color: active.clamped_color(),
        };
        let stages = [lit.bump, lit.diffuse, lit.specular];
        let [bump, diffuse, specular] = stages.map(|stage| stage.map_or(Map::ABSENT, &mut take));
        let rmao = lit
            .specular
            .and_then(|active| active.assets.texture.as_ref());
        let mut draw = LitDraw {
            transform: transform_of(planner, surface),
            to_world: surface.placement.to_world,
            eye: surface.placement.eye,
            bump,
            normal_layout: match lit.bump {
                // Only `_flat` is a bump image of one colour.
                Some(active) if bump.image.solid_color().is_none() => NormalLayout::of(active),
                _ => NormalLayout::Flat,
            },
            diffuse: if lit.is_white { Map::WHITE } else { diffuse },
            specular,
            is_pbr: rmao.is_some_and(|texture| texture.is_rmao()),
            vertex_color: lit.vertex_color,
        };
        match planner.view.show {
            Show::Diffuse => draw.specular.color = Vec4::ZERO,
            Show::Specular => draw.diffuse.color = Vec4::ZERO,
            _ => {}
        }
        draws.push(draw);
    }
    draws
}

impl LitDraw {
    pub fn set_inputs(&self, call: &mut CallBuilder<'_>) {
        call.specialize("NORMAL_LAYOUT", self.normal_layout as u32)
            .specialize("IS_PBR", self.is_pbr)
            .specialize("HAS_SPECULAR", self.specular.image != TextureBinding::BLACK)
            .set("transform", self.transform)
            .set("to_world", self.to_world)
            .set("eye", self.eye)
            .set("tint", Tint::of(self.vertex_color))
            .set("bump_matrix", self.bump.matrix)
            .set("diffuse_matrix", self.diffuse.matrix)
            .set("specular_matrix", self.specular.matrix)
            .set("diffuse_color", self.diffuse.color)
            .set("specular_color", self.specular.color)
            .bind("bump", self.bump.image)
            .bind("diffuse", self.diffuse.image)
            .bind("specular", self.specular.image);
    }
}
