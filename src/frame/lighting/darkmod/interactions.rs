//! Ordinary, ambient and cubic lights. Each draws every group once for each of its stages.

use std::sync::Arc;

use bytemuck::NoUninit;
use glam::Vec4;
use smallvec::SmallVec;

use super::groups::{Group, Groups, groups_of};
use super::light_images::{LightImages, VolumePlanes, light_color};
use super::object::{apply_polygon_offset, transform_of};
use super::wgsl;
use crate::frame::call::{ModuleCall, Summand};
use crate::frame::draw::{Blending, Phase, Shading, Stencil};
use crate::frame::evaluated::ActiveStage;
use crate::frame::eye::Placement;
use crate::frame::inputs::TextureBinding;
use crate::frame::lighting::uniforms::Transform;
use crate::frame::planner::ViewPlanner;
use crate::frame::shadows::{SHADOW_DEPTH_OFFSET, StencilLit};
use crate::frame::surface::{DrawSurface, ViewLight};
use crate::image::Texture;
use crate::material::{Cull, DepthTest, Flags, LightKinds};
use crate::world::{Caster, Receiver};

bitflags::bitflags! {
    /// What a light's part of the shader has to do. `interaction.wgsl` has the same bits.
    #[derive(Clone, Copy)]
    struct LightTraits: u32 {
        const ORDINARY = 1;
        const AMBIENT = 2;
        const CUBIC = 4;
        const HAS_IMAGE = 8;
        const HAS_FALLOFF = 16;
        const HAS_DIFFUSE_CUBE = 32;
        const HAS_SPECULAR_CUBE = 64;
        const SELF_SHADOWS = 128;
    }
}

/// `Light` of `interaction.wgsl`.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
struct LightUniforms {
    volume: VolumePlanes,
    eye_to_source: Vec4,
    diffuse: Vec4,
    specular: Vec4,
}

/// One enabled stage of a light.
struct LightStage {
    traits: LightTraits,
    planes: VolumePlanes,
    /// The textures that are read, by their names in the shader.
    textures: SmallVec<[(&'static str, TextureBinding); 4]>,
    diffuse: Vec4,
    specular: Vec4,
}

impl LightStage {
    fn new(planner: &mut ViewPlanner<'_>, light: &ViewLight<'_>, active: ActiveStage<'_>) -> Self {
        let images = LightImages::new(planner, light, active);
        let kinds = light.material().light;
        let mut stage = Self {
            traits: LightTraits::ORDINARY,
            planes: images.planes,
            textures: SmallVec::new(),
            diffuse: Vec4::ONE,
            specular: Vec4::ONE,
        };
        let mut color = light_color(active);
        let inputs = planner.inputs();
        if kinds.contains(LightKinds::CUBIC) {
            stage.traits |= LightTraits::CUBIC;
            let cube = inputs.seen_as(images.image, true);
            color *= stage.read("light_cube", cube, LightTraits::HAS_IMAGE);
        } else {
            color *= stage.read("image", images.image, LightTraits::HAS_IMAGE);
            color *= stage.read("falloff", images.falloff, LightTraits::HAS_FALLOFF);
        }

        if kinds.contains(LightKinds::AMBIENT) {
            stage.traits -= LightTraits::ORDINARY;
            stage.traits |= LightTraits::AMBIENT;
            let mut cube = |texture: &Option<Arc<Texture>>, without| match texture {
                Some(texture) => {
                    let binding = inputs.bind(texture);
                    inputs.seen_as(binding, true)
                }
                None => without,
            };
            let assets = &light.kept.light.material;
            let diffuse = cube(&assets.ambient_diffuse, TextureBinding::WHITE);
            let specular = cube(&assets.ambient_specular, TextureBinding::BLACK);
            stage.diffuse = stage.read("diffuse_cube", diffuse, LightTraits::HAS_DIFFUSE_CUBE);
            stage.specular = stage.read("specular_cube", specular, LightTraits::HAS_SPECULAR_CUBE);
        }
        stage.diffuse *= color;
        stage.specular *= color;
        stage
    }

    /// Has the shader multiply by a texture, and returns 1. A texture of one colour is not read,
    /// and that colour is returned instead.
    fn read(&mut self, name: &'static str, texture: TextureBinding, flag: LightTraits) -> Vec4 {
        if let Some(color) = texture.solid_color() {
            return color;
        }
        self.traits |= flag;
        self.textures.push((name, texture));
        Vec4::ONE
    }

    fn is_black(&self) -> bool {
        (self.diffuse + self.specular).truncate().max_element() <= 0.0
    }
}

/// One light, ready to draw.
struct LightDrawing<'a> {
    light: &'a ViewLight<'a>,
    stages: SmallVec<[LightStage; 1]>,
    /// For each of the view's surfaces.
    groups: &'a [Groups],
}

pub(super) fn draw_lights(planner: &mut ViewPlanner<'_>) {
    let lights = planner.lights;
    if !lights.iter().any(ViewLight::shines) {
        return;
    }
    let mut groups = Vec::with_capacity(planner.surfaces.len());
    for surface in planner.surfaces {
        groups.push(groups_of(planner, surface));
    }

    for light in lights.iter().filter(|light| light.shines()) {
        let mut stages = SmallVec::<[LightStage; 1]>::new();
        for active in light.evaluated.active_stages() {
            stages.push(LightStage::new(planner, light, active));
        }
        stages.retain(|stage| !stage.is_black());
        if !stages.is_empty() {
            let drawing = LightDrawing {
                light,
                stages,
                groups: &groups,
            };
            planner.draw_stencil_lit(light, &drawing);
        }
    }
}

impl StencilLit for LightDrawing<'_> {
    fn shadow_shading(
        &self,
        planner: &mut ViewPlanner<'_>,
        caster: &Caster<'_>,
        placement: &Placement,
    ) -> Shading {
        let transform = Transform::new(&planner.plan.output, placement, SHADOW_DEPTH_OFFSET);
        planner
            .inputs()
            .call(&wgsl::SHADOW_VOLUME)
            .set("transform", transform)
            .set("source", caster.source)
            .finish(Blending::NO_COLOR)
            .into()
    }

    fn illuminate(&self, planner: &mut ViewPlanner<'_>, receiver: &Receiver, stencil: Stencil) {
        let surface = &planner.surfaces[receiver.surface];
        for stage in &self.stages {
            for group in &self.groups[receiver.surface] {
                let call = self.call(planner, stage, surface, group);
                let draw = planner.draw_receiver(Phase::Light, self.light, receiver, call);
                draw.state.stencil = stencil;

                apply_polygon_offset(draw, surface);
                if surface.is_translucent() {
                    draw.state.depth_test = DepthTest::LessEqual;
                }
            }
        }
    }
}

impl LightDrawing<'_> {
    fn call(
        &self,
        planner: &mut ViewPlanner<'_>,
        stage: &LightStage,
        surface: &DrawSurface<'_>,
        group: &Group,
    ) -> ModuleCall {
        let material = surface.material();
        let placement = &surface.placement;
        let mut traits = stage.traits;
        let forbidding = Flags::NO_SHADOWS | Flags::NO_SELF_SHADOW;
        if group.has_parallax()
            && traits.contains(LightTraits::ORDINARY)
            && self.light.kept.casts_shadows()
            && !material.flags.intersects(forbidding)
        {
            traits |= LightTraits::SELF_SHADOWS;
        }
        let is_two_sided =
            material.cull == Cull::TwoSided || material.flags.contains(Flags::DUPLICATE_BACK_SIDES);
        let source = surface.local(self.light.kept.volume.source);
        let light = LightUniforms {
            volume: stage.planes.in_space(&placement.to_world),
            eye_to_source: (source - placement.eye).extend(0.0),
            diffuse: stage.diffuse,
            specular: stage.specular,
        };
        let transform = transform_of(&planner.plan.output, surface);
        let picture_height = planner.eye.size.height as f32;

        let mut call = planner.inputs().call(&wgsl::INTERACTION);
        group.set_inputs(&mut call);
        call.specialize("IS_TWO_SIDED", is_two_sided)
            .specialize("LIGHT_0", traits.bits())
            .set("transform", transform)
            .set("to_world", placement.to_world)
            .set("eye", placement.eye)
            .set("picture_height", picture_height)
            .set("each", light);
        for &(name, texture) in &stage.textures {
            call.bind(name, texture);
        }
        ModuleCall {
            summand: Some(Summand {
                group: group.number,
                textures_per_light: 2,
            }),
            ..call.finish(Blending::ADD)
        }
    }
}
