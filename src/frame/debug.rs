//! Debug views, which look the same in every lighting model.

use std::sync::Arc;

use glam::Vec4;

use super::call::ModuleCall;
use super::draw::{Blending, Phase, Stencil, Topology};
use super::evaluated::TextureMatrix;
use super::eye::Placement;
use super::planner::ViewPlanner;
use super::{Show, wgsl};
use crate::image::{BuiltinImage, Texture};
use crate::material::{Blend, Channels, Cull, DepthTest, Lighting};
use crate::mesh::{Edge, IndexList};
use crate::world::Triangles;

/// What each draw adds in the overdraw view: one is dark red, and ten are near white.
const OVERDRAW_COLOR: Vec4 = Vec4::new(0.2, 0.09, 0.04, 0.0);
const EDGE_COLOR: Vec4 = Vec4::new(0.4, 1.0, 0.8, 0.6);
/// Brings edges in front of their own triangles.
const EDGE_DEPTH_OFFSET: f32 = -3000.0;

impl ViewPlanner<'_> {
    fn flat_color(
        &mut self,
        placement: &Placement,
        depth_offset: f32,
        color: Vec4,
        blending: Blending,
    ) -> ModuleCall {
        let to_clip = self.plan.output.clip_correction(depth_offset) * placement.to_clip;
        self.inputs()
            .call(&wgsl::FLAT_COLOR)
            .set("to_clip", to_clip)
            .set("color", color)
            .finish(blending)
    }

    /// Draws every surface in the colours of its normals or tangents.
    pub fn show_directions(&mut self) {
        for index in self.sorted_surfaces() {
            let surface = &self.surfaces[index];
            let bump = surface
                .shown_stages()
                .find(|active| active.stage.lighting == Lighting::Bump);
            let matrix = bump.map_or(TextureMatrix::IDENTITY, |bump| bump.texture_matrix());
            let image = match bump {
                Some(bump) => self.stage_image(Some(surface), bump),
                None => self.inputs().bind_builtin(BuiltinImage::Flat),
            };
            let texture = bump.and_then(|bump| bump.assets.texture.as_deref());
            let has_two_channels = texture.is_some_and(Texture::is_two_channel_normal);
            let dialect = surface.kept.surface.material.dialect;
            let reads_red = dialect.rules().images.has_two_channel_normals;
            let has_x_in_alpha = texture.is_none_or(|it| it.has_bump_layout || !reads_red);
            let to_clip = self.plan.output.clip_correction(0.0) * surface.placement.to_clip;
            let shows_tangents = self.view.show == Show::Tangents;
            let call = self
                .inputs()
                .call(&wgsl::DIRECTIONS)
                .specialize("SHOWS_TANGENTS", shows_tangents)
                .specialize("HAS_X_IN_ALPHA", has_x_in_alpha)
                .specialize("HAS_TWO_CHANNELS", has_two_channels)
                .set("to_clip", to_clip)
                .set("to_world", surface.placement.to_world)
                .set("matrix_s", matrix.s)
                .set("matrix_t", matrix.t)
                .bind("bump", image)
                .finish(Blending::REPLACE);
            let _draw = self.draw_with_depth(Phase::Late, index, call);
        }
    }

    /// Makes each draw so far add the same colour, but for the depth pass and shadow volumes.
    pub fn show_overdraw(&mut self) {
        let surfaces = self.surfaces;
        let world = self.eye.place_world();
        for mut draw in std::mem::take(self.draws()) {
            if matches!(draw.state.stencil, Stencil::Reset | Stencil::Count) {
                continue;
            }
            let placement = draw
                .surface
                .map_or(&world, |index| &surfaces[index].placement);
            let call = if draw.phase == Phase::Depth {
                self.flat_color(placement, draw.depth_offset, Vec4::W, Blending::REPLACE)
            } else {
                self.flat_color(placement, draw.depth_offset, OVERDRAW_COLOR, Blending::ADD)
            };
            draw.shading = call.into();
            draw.state.stencil = Stencil::Ignore;
            self.draws().push(draw);
        }
    }

    /// Draws the edges of every triangle over the picture.
    pub fn show_edges(&mut self) {
        let blending = Blending {
            blend: Blend::ALPHA,
            masked: Channels::ALPHA,
        };
        for (index, surface) in self.surfaces.iter().enumerate() {
            let triangles = surface.deformed.triangles().iter();
            let edges = triangles.flat_map(|&triangle| Edge::around(triangle));
            let indices = edges.flat_map(|edge| [edge.from, edge.to]).collect();
            let call = self.flat_color(&surface.placement, EDGE_DEPTH_OFFSET, EDGE_COLOR, blending);
            let draw = self.draw_surface(Phase::Late, index, call);
            draw.triangles = Triangles::Listed(Arc::new(IndexList::new(indices)));
            draw.state.depth_test = DepthTest::LessEqual;
            draw.state.cull = Cull::TwoSided;
            draw.state.topology = Topology::Lines;
        }
    }
}
