//! Ordinary and ambient lights. Each lights every draw of a surface once for each of its stages.

use bytemuck::NoUninit;
use glam::Vec4;

use super::environment::LIGHT_SCALE;
use super::shadow_maps::{ShadowLookup, ShadowMaps};
use super::surfaces::LitDraws;
use super::{depth_offset, wgsl};
use crate::frame::call::{ModuleCall, Summand};
use crate::frame::draw::{Blending, Phase};
use crate::frame::evaluated::ActiveStage;
use crate::frame::eye::Placement;
use crate::frame::inputs::TextureBinding;
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::ViewLight;
use crate::material::{DepthTest, LightKinds};
use crate::world::LightPlanes;

/// The kinds of light that `lights.wgsl` tells apart. The kind of shadow lies in the bits above.
const ORDINARY: u32 = 1;
const AMBIENT: u32 = 2;
const SHADOW_SHIFT: u32 = 2;

/// One enabled stage of a light.
pub(super) struct LightImages {
    pub image: TextureBinding,
    pub falloff: TextureBinding,
    planes: LightPlanes,
    sizes: Vec4,
}

/// `Projection` of `projection.wgsl`.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub(super) struct Projection {
    planes: [Vec4; 4],
    sizes: Vec4,
}

impl LightImages {
    pub fn new(
        planner: &mut ViewPlanner<'_>,
        light: &ViewLight<'_>,
        active: ActiveStage<'_>,
    ) -> Self {
        /// For a picture that is made as the game runs. Its border is as good as sharp.
        const UNKNOWN_SIZE: glam::Vec2 = glam::Vec2::splat(1024.0);

        let falloff = light.kept.light.falloff();
        let texture = active.assets.texture.as_ref();
        let image_size = texture.map_or(UNKNOWN_SIZE, |it| it.base().size().as_vec2());
        Self {
            image: planner.stage_image(None, active),
            falloff: planner.inputs().bind(falloff),
            planes: light.planes_for(active.texture_matrix()),
            sizes: (image_size, falloff.base().size().as_vec2()).into(),
        }
    }

    pub fn projection(&self, placement: &Placement) -> Projection {
        let LightPlanes { s, t, q, falloff } = self.planes.map(|plane| placement.plane(plane));
        Projection {
            planes: [s, t, q, falloff],
            sizes: self.sizes,
        }
    }
}

/// `Light` of `lights.wgsl`.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
struct LightUniforms {
    projection: Projection,
    shadow: ShadowLookup,
    eye_to_source: Vec4,
    color: Vec4,
}

pub(super) fn draw(planner: &mut ViewPlanner<'_>, lit: &[LitDraws]) {
    let lights: Vec<_> = planner
        .lights
        .iter()
        .filter(|light| light.shines())
        .collect();
    let shadows = ShadowMaps::draw(planner, &lights);
    for (number, light) in lights.into_iter().enumerate() {
        for active in light.evaluated.active_stages() {
            if active.color().truncate().max_element() > 0.0 {
                draw_stage(planner, light, active, lit, &shadows, number);
            }
        }
    }
}

fn draw_stage(
    planner: &mut ViewPlanner<'_>,
    light: &ViewLight<'_>,
    active: ActiveStage<'_>,
    lit: &[LitDraws],
    shadows: &ShadowMaps,
    light_number: usize,
) {
    let images = LightImages::new(planner, light, active);
    let map = shadows.of_light(light_number);
    let is_ambient = light.material().light.contains(LightKinds::AMBIENT);
    let kind = if is_ambient { AMBIENT } else { ORDINARY };
    let traits = kind | map.map_or(0, |map| map.kind()) << SHADOW_SHIFT;
    let to_window_depth = planner.plan.output.to_window_depth();

    for receiver in &light.receivers {
        let surface = &planner.surfaces[receiver.surface];
        let placement = &surface.placement;
        let uniforms = LightUniforms {
            projection: images.projection(placement),
            shadow: map
                .map(|map| map.lookup(placement, to_window_depth))
                .unwrap_or_default(),
            eye_to_source: (surface.local(light.kept.volume.source) - placement.eye).extend(0.0),
            color: LIGHT_SCALE * active.color(),
        };
        for (group, lit_draw) in (0..).zip(&lit[receiver.surface]) {
            let mut call = planner.inputs().call(&wgsl::LIGHTS);
            lit_draw.set_inputs(&mut call);
            call.specialize("LIGHT_0", traits)
                .set("each", uniforms)
                .bind("shadows", shadows.atlas)
                .bind("image", images.image)
                .bind("falloff", images.falloff);
            let call = ModuleCall {
                summand: Some(Summand {
                    group,
                    textures_per_light: 2,
                }),
                ..call.finish(Blending::ADD)
            };
            let draw = planner.draw_receiver(Phase::Light, light, receiver, call);
            draw.depth_offset = depth_offset(surface, None);
            if surface.is_translucent() {
                draw.state.depth_test = DepthTest::LessEqual;
            }
        }
    }
}
