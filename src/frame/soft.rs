//! The stages of soft particles, which fade where they come near to a surface or to the eye.

use glam::{Vec2, Vec4};

use super::draw::Phase;
use super::evaluated::ActiveStage;
use super::inputs::TextureBinding;
use super::planner::ViewPlanner;
use super::wgsl;
use crate::library::StageDrawing;
use crate::material::{BlendFactor, DepthTest};

impl ViewPlanner<'_> {
    /// Draws a stage if it is soft, and returns whether it is.
    pub fn draw_if_soft(&mut self, index: usize, active: ActiveStage<'_>, phase: Phase) -> bool {
        let surface = &self.surfaces[index];
        let (Some(radius), Some(depths), StageDrawing::Plain) = (
            surface.treatment.soft_radius,
            self.current_depth,
            &active.assets.drawing,
        ) else {
            return false;
        };
        // What blends by alpha fades in alpha, and over twice the distance.
        let (faded_channels, reach) = match active.stage.blend.source {
            BlendFactor::One => (Vec4::ONE.with_w(0.0), radius),
            BlendFactor::SrcAlpha => (Vec4::W, 2.0 * radius),
            _ => return false,
        };

        let image = self.mapped_image(Some(surface), active);
        let to_clip = self.plan.output.clip_correction(0.0) * surface.placement.to_clip;
        let depth_row = self.eye.projection.row(2);
        let picture_height = self.eye.size.height;
        let call = self
            .inputs()
            .call(&wgsl::SOFT_PARTICLE)
            .specialize("HAS_VERTEX_COLOR", active.stage.vertex_color.is_some())
            .set("to_clip", to_clip)
            .set("along_view", -surface.placement.to_eye.row(2))
            .set("matrix_s", image.matrix.s)
            .set("matrix_t", image.matrix.t)
            .set("color", active.color())
            .set("faded_channels", faded_channels)
            .set("depth_row", Vec2::new(depth_row.z, depth_row.w))
            .set("radius", radius)
            .set("reach", reach)
            .set("picture_height", picture_height)
            .bind("image", image.image)
            .bind("depths", TextureBinding::Depths(depths))
            .finish(active.blending());
        let draw = self.draw_surface(phase, index, call);
        draw.state.depth_test = DepthTest::Always;
        draw.state.cull = surface.material().cull;
        true
    }
}
