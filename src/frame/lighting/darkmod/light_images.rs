//! One enabled stage of a light: its images, and the planes that say where they are read.

use bytemuck::NoUninit;
use glam::{Mat4, Vec4};

use crate::frame::evaluated::ActiveStage;
use crate::frame::inputs::TextureBinding;
use crate::frame::planner::ViewPlanner;
use crate::frame::stage_images::MappedImage;
use crate::frame::surface::ViewLight;

/// `r_lightScale`.
const LIGHT_SCALE: f32 = 2.0;

/// `LightVolume` of `light_volume.wgsl`.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub(super) struct VolumePlanes([Vec4; 6]);

impl VolumePlanes {
    /// The planes in the space that `to_world` leads from.
    pub fn in_space(self, to_world: &Mat4) -> Self {
        let of_planes = to_world.transpose();
        Self(self.0.map(|plane| of_planes * plane))
    }
}

#[derive(Clone, Copy)]
pub(super) struct LightImages {
    pub image: TextureBinding,
    pub falloff: TextureBinding,
    /// In world space.
    pub planes: VolumePlanes,
}

impl LightImages {
    pub fn new(
        planner: &mut ViewPlanner<'_>,
        light: &ViewLight<'_>,
        active: ActiveStage<'_>,
    ) -> Self {
        let plain = light.kept.volume.planes;
        let MappedImage { image, matrix } = planner.mapped_image(None, active);
        let mapped = light.planes_for(matrix);
        // Many lights do not fall off, and say so with a white file that need not be read.
        let falloff = light.kept.light.falloff();
        let falloff = match falloff.only_color() {
            Some(color) => TextureBinding::solid(color),
            None => planner.inputs().bind(falloff),
        };
        Self {
            image,
            falloff,
            planes: VolumePlanes([plain.s, plain.t, plain.q, plain.falloff, mapped.s, mapped.t]),
        }
    }
}

/// The colour that a stage of a light shines in. No light takes any away.
pub(super) fn light_color(active: ActiveStage<'_>) -> Vec4 {
    LIGHT_SCALE * active.color().max(Vec4::ZERO)
}
