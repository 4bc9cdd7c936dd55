//! Fog lights and blend lights, which are drawn over the finished stages (`RB_STD_FogAllLights`).

use std::sync::Arc;

use glam::Vec4;

use super::fixed::{self, Fixed, Planes};
use super::interactions::PlaneUniforms;
use crate::frame::draw::{Blending, Phase};
use crate::frame::eye::{Eye, Placement};
use crate::frame::layer::Uniform;
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::{Fog, ViewLight};
use crate::image::BuiltinImage;
use crate::material::{DepthTest, Flags, LightKinds};
use crate::shader::PerStage;
use crate::world::Receiver;

/// Where the top of the volume lies in `_fogEnter`: the middle of the texel past its centre.
const FOG_ENTER_TOP: f32 = 65.0 / 128.0;
/// The height that all of `_fogEnter` spans, in game units.
const FOG_ENTER_RANGE: f32 = 1000.0;

pub(super) fn draw_lights(planner: &mut ViewPlanner<'_>) {
    let surfaces = planner.surfaces;
    for light in planner
        .lights
        .iter()
        .filter(|light| light.kept.is_fog_or_blend())
    {
        let receivers: Vec<_> = light
            .receivers
            .iter()
            .filter(|receiver| !surfaces[receiver.surface].is_translucent())
            .collect();
        if light.material().light.contains(LightKinds::FOG) {
            draw_fog(planner, light, &receivers);
        } else {
            draw_blend_light(planner, light, &receivers);
        }
    }
}

fn draw_blend_light(planner: &mut ViewPlanner<'_>, light: &ViewLight<'_>, receivers: &[&Receiver]) {
    let surfaces = planner.surfaces;
    // `RB_BlendLight` has `noSelfShadow` surfaces in a list of their own, and gives up if the
    // other list is empty.
    let is_listed_apart = |receiver: &&Receiver| {
        let flags = surfaces[receiver.surface].material().flags;
        light.kept.light.shadows && flags.contains(Flags::NO_SELF_SHADOW)
    };
    if receivers.iter().all(is_listed_apart) {
        return;
    }

    let falloff = planner.inputs().bind(light.kept.light.falloff());
    for active in light.evaluated.active_stages() {
        let units = [planner.stage_image(None, active), falloff];
        for receiver in receivers {
            let placement = &surfaces[receiver.surface].placement;
            let planes =
                PlaneUniforms::new(light, light.planes_for(active.texture_matrix()), placement);
            let planes = Planes {
                first_s: planes.s,
                first_t: planes.t,
                first_q: planes.q,
                second_s: planes.falloff,
                // The engine reads the falloff image's top row here, and not its middle.
                second_t: Uniform::ZERO,
            };
            let programs = PerStage {
                vertex: planes.into(),
                fragment: Fixed::two_images(active.clamped_color()),
            };
            let layer = fixed::layer(
                planner.inputs(),
                placement,
                programs,
                &units,
                active.blending(),
            );
            planner.draw_receiver(Phase::Late, light, receiver, layer);
        }
    }
}

/// One image gives the fog's density by the distance along the view. A second scales that by how
/// far the eye and the point are below the top of the volume (`RB_FogPass`). These planes of the
/// world say where the two are read.
#[derive(Clone, Copy)]
pub struct FogPlanes {
    pub depth: Vec4,
    pub height: Vec4,
    pub eye_height: Vec4,
}

impl FogPlanes {
    pub(in crate::frame) fn new(fog: Fog, eye: &Eye) -> Self {
        let height = fog.above_top / FOG_ENTER_RANGE + Vec4::W * FOG_ENTER_TOP;
        Self {
            depth: Vec4::W * 0.5 - eye.view.row(2) / (2.0 * fog.distance),
            height,
            eye_height: Vec4::W * height.dot(eye.position.extend(1.0)),
        }
    }
}

fn draw_fog(planner: &mut ViewPlanner<'_>, light: &ViewLight<'_>, receivers: &[&Receiver]) {
    let Some(fog) = light.fog() else {
        return;
    };
    let eye = planner.eye;
    let FogPlanes {
        depth,
        height,
        eye_height,
    } = FogPlanes::new(fog, eye);
    let units = [
        planner.inputs().bind_builtin(BuiltinImage::Fog),
        planner.inputs().bind_builtin(BuiltinImage::FogEnter),
    ];
    let layer = |planner: &mut ViewPlanner<'_>, placement: &Placement| {
        let planes = Planes {
            first_s: Uniform::own(placement.plane(depth)),
            first_t: Uniform::constant(Vec4::W * 0.5),
            first_q: Uniform::constant(Vec4::W),
            second_s: Uniform::own(eye_height),
            second_t: Uniform::own(placement.plane(height)),
        };
        let programs = PerStage {
            vertex: planes.into(),
            fragment: Fixed::two_images(fog.color.extend(1.0).clamp(Vec4::ZERO, Vec4::ONE)),
        };
        fixed::layer(
            planner.inputs(),
            placement,
            programs,
            &units,
            Blending::ALPHA,
        )
    };

    let surfaces = planner.surfaces;
    for receiver in receivers {
        let layer = layer(planner, &surfaces[receiver.surface].placement);
        planner.draw_receiver(Phase::Late, light, receiver, layer);
    }
    // The far faces of the volume fog the background.
    let world = eye.place_world();
    let layer = layer(planner, &world);
    let faces = Arc::new(light.kept.volume.inside_faces());
    let draw = planner.draw_mesh(Phase::Late, &faces, &world, layer);
    draw.state.depth_test = DepthTest::LessEqual;
}
