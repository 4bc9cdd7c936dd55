//! Lights that show in the air.

use glam::Vec2;

use super::light_images::{LightImages, light_color};
use super::wgsl;
use crate::diagnostic::{Code, Diagnostic};
use crate::frame::Show;
use crate::frame::draw::{Blending, Draw};
use crate::frame::inputs::TextureBinding;
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::ViewLight;

pub(super) fn is_volumetric(light: &ViewLight<'_>) -> bool {
    light.kept.light.volumetric_dust > 0.0 && !light.kept.is_fog_or_blend()
}

pub(super) fn draw_lights(planner: &mut ViewPlanner<'_>) {
    let Some(depths) = planner.current_depth else {
        return;
    };
    // That view counts the draws of surfaces.
    if planner.view.show == Show::Overdraw {
        return;
    }
    let eye = planner.eye;
    for light in planner.lights.iter().filter(|light| is_volumetric(light)) {
        let Some(stage) = light.evaluated.stage(0) else {
            continue;
        };
        if !light.casters.is_empty() {
            let message = "shadows are not drawn in the dust of a volumetric light";
            let note = Diagnostic::new(Code::NotDrawn, message);
            planner.plan.notes.insert(note.of(&light.material().name));
        }
        let images = LightImages::new(planner, light, stage);
        let depth_row = eye.projection.row(2);
        let call = planner
            .inputs()
            .call(&wgsl::VOLUMETRIC)
            .set("volume", images.planes.in_space(&eye.view.inverse()))
            .set("from_clip", eye.projection.inverse())
            .set(
                "color",
                light_color(stage) * light.kept.light.volumetric_dust,
            )
            .set("depth_row", Vec2::new(depth_row.z, depth_row.w))
            .bind("image", images.image)
            .bind("falloff", images.falloff)
            .bind("depths", TextureBinding::Depths(depths))
            .finish(Blending::ADD);
        planner.draws().push(Draw::over(light.scissor, call));
    }
}
