//! Ordinary and ambient lights, which run the game's `interaction.vfp`.

use std::sync::Arc;

use glam::Vec4;
use smallvec::SmallVec;

use super::fixed::{self, Fixed, MatrixRows};
use super::programs::Env;
use crate::arb::Program;
use crate::arb::engine::VertexFeed;
use crate::arb::engine::interaction::{fragment_env, unit, vertex_env};
use crate::frame::Show;
use crate::frame::draw::{Blending, Phase, Shading, Stencil};
use crate::frame::eye::Placement;
use crate::frame::inputs::TextureBinding;
use crate::frame::layer::{ArbState, Layer, Scope, Uniform};
use crate::frame::lighting::lit_stages::lit_stages;
use crate::frame::lighting::uniforms::Tint;
use crate::frame::planner::ViewPlanner;
use crate::frame::shadows::StencilLit;
use crate::frame::surface::{DrawSurface, ViewLight};
use crate::image::BuiltinImage;
use crate::material::{DepthTest, LightKinds, VertexColor};
use crate::shader::PerStage;
use crate::world::{Caster, LightPlanes, LightShape, Receiver};

/// `r_lightScale`, which multiplies the colour of a light and not its alpha.
const LIGHT_SCALE: Vec4 = Vec4::new(2.0, 2.0, 2.0, 1.0);

/// A bump, diffuse or specular stage as an interaction uses it.
#[derive(Clone, Copy)]
struct InteractionStage {
    image: TextureBinding,
    matrix: MatrixRows,
    color: Vec4,
}

impl InteractionStage {
    const fn solid(image: TextureBinding) -> Self {
        Self {
            image,
            matrix: MatrixRows::IDENTITY,
            color: Vec4::ONE,
        }
    }
}

/// The stages of a surface that one draw lights.
#[derive(Clone, Copy)]
struct Interaction {
    bump: InteractionStage,
    diffuse: Option<InteractionStage>,
    specular: Option<InteractionStage>,
    /// That of the diffuse or specular stage that was met last.
    vertex_color: Option<VertexColor>,
}

type Interactions = SmallVec<[Interaction; 1]>;

fn interactions_of(planner: &mut ViewPlanner<'_>, surface: &DrawSurface<'_>) -> Interactions {
    let mut all = Interactions::new();
    for lit in lit_stages(surface) {
        let mut take = |active| InteractionStage {
            image: planner.stage_image(Some(surface), active),
            matrix: MatrixRows::of(active),
            color: active.clamped_color(),
        };
        let [bump, diffuse, specular] =
            [lit.bump, lit.diffuse, lit.specular].map(|it| it.map(&mut take));
        let flat = || InteractionStage::solid(planner.inputs().bind_builtin(BuiltinImage::Flat));
        let white = InteractionStage::solid(TextureBinding::WHITE);
        all.push(Interaction {
            bump: bump.unwrap_or_else(flat),
            diffuse: if lit.is_white { Some(white) } else { diffuse },
            specular,
            vertex_color: lit.vertex_color,
        });
    }
    all
}

/// A light's planes in a surface's space, as uniforms.
pub(super) struct PlaneUniforms {
    pub s: Uniform,
    pub t: Uniform,
    pub q: Uniform,
    pub falloff: Uniform,
}

impl PlaneUniforms {
    pub fn new(light: &ViewLight<'_>, planes: LightPlanes, placement: &Placement) -> Self {
        let planes = planes.map(|plane| placement.plane(plane));
        Self {
            s: Uniform::own(planes.s),
            t: Uniform::own(planes.t),
            // A constant Q spares a point light the division.
            q: match light.kept.light.shape {
                LightShape::Point { .. } => Uniform::constant(Vec4::W),
                LightShape::Projected { .. } => Uniform::own(planes.q),
            },
            falloff: Uniform::own(planes.falloff),
        }
    }
}

/// One enabled stage of a light.
struct LightStage {
    image: TextureBinding,
    planes: LightPlanes,
    color: Vec4,
}

/// One light, ready to draw.
struct LightDrawing<'a> {
    light: &'a ViewLight<'a>,
    programs: &'a PerStage<Arc<Program>>,
    stages: SmallVec<[LightStage; 1]>,
    is_ambient: bool,
    falloff: TextureBinding,
    normal_cube: TextureBinding,
    specular_table: TextureBinding,
    /// For each of the view's surfaces.
    interactions: &'a [Interactions],
}

pub(super) fn draw_lights(planner: &mut ViewPlanner<'_>) {
    let lights = planner.lights;
    if !lights.iter().any(ViewLight::shines) {
        return;
    }
    let mut interactions = Vec::with_capacity(planner.surfaces.len());
    for surface in planner.surfaces {
        interactions.push(interactions_of(planner, surface));
    }

    for light in lights.iter().filter(|light| light.shines()) {
        let Some(programs) = &light.kept.light.material.interaction else {
            continue;
        };
        let mut stages = SmallVec::new();
        for active in light.evaluated.active_stages() {
            stages.push(LightStage {
                image: planner.stage_image(None, active),
                planes: light.planes_for(active.texture_matrix()),
                color: active.color() * LIGHT_SCALE,
            });
        }
        let is_ambient = light.material().light.contains(LightKinds::AMBIENT);
        let normal_cube = if is_ambient {
            BuiltinImage::Ambient
        } else {
            BuiltinImage::NormalCubeMap
        };
        let inputs = planner.inputs();
        let drawing = LightDrawing {
            light,
            programs,
            stages,
            is_ambient,
            falloff: inputs.bind(light.kept.light.falloff()),
            normal_cube: inputs.bind_builtin(normal_cube),
            specular_table: inputs.bind_builtin(BuiltinImage::SpecularTable),
            interactions: &interactions,
        };
        planner.draw_stencil_lit(light, &drawing);
    }
}

impl StencilLit for LightDrawing<'_> {
    fn shadow_shading(
        &self,
        planner: &mut ViewPlanner<'_>,
        caster: &Caster<'_>,
        placement: &Placement,
    ) -> Shading {
        let programs = PerStage {
            vertex: Fixed::extrude(caster.source),
            fragment: Fixed::color(Vec4::ZERO),
        };
        fixed::layer(
            planner.inputs(),
            placement,
            programs,
            &[],
            Blending::NO_COLOR,
        )
        .into()
    }

    fn illuminate(&self, planner: &mut ViewPlanner<'_>, receiver: &Receiver, stencil: Stencil) {
        let surface = &planner.surfaces[receiver.surface];
        for stage in &self.stages {
            for &interaction in &self.interactions[receiver.surface] {
                let Some(layer) = self.layer(planner, stage, surface, interaction) else {
                    continue;
                };
                let draw = planner.draw_receiver(Phase::Light, self.light, receiver, layer);
                draw.state.stencil = stencil;
                if surface.is_translucent() {
                    draw.state.depth_test = DepthTest::LessEqual;
                }
            }
        }
    }
}

impl LightDrawing<'_> {
    /// `None` if it would add only black.
    fn layer(
        &self,
        planner: &mut ViewPlanner<'_>,
        stage: &LightStage,
        surface: &DrawSurface<'_>,
        mut interaction: Interaction,
    ) -> Option<Layer> {
        if planner.view.show == Show::Specular {
            interaction.diffuse = None;
        }
        if planner.view.show == Show::Diffuse || self.is_ambient {
            interaction.specular = None;
        }
        let adds_light =
            |lit: InteractionStage| (lit.color * stage.color).truncate().max_element() > 0.0;
        if !interaction.diffuse.is_some_and(adds_light)
            && !interaction.specular.is_some_and(adds_light)
        {
            return None;
        }
        let black = InteractionStage::solid(TextureBinding::BLACK);
        let bump = interaction.bump;
        let diffuse = interaction.diffuse.unwrap_or(black);
        let specular = interaction.specular.unwrap_or(black);

        let placement = &surface.placement;
        let source = surface.local(self.light.kept.volume.source);
        let planes = PlaneUniforms::new(self.light, stage.planes, placement);
        let tint = Tint::of(interaction.vertex_color);
        let mut vertex = Env::vertex();
        vertex.set(vertex_env::LIGHT_ORIGIN, Uniform::own(source.extend(0.0)));
        vertex.set(
            vertex_env::VIEW_ORIGIN,
            Uniform::shared(placement.eye.extend(1.0), Scope::Surface),
        );
        vertex.set(vertex_env::LIGHT_PROJECT_S, planes.s);
        vertex.set(vertex_env::LIGHT_PROJECT_T, planes.t);
        vertex.set(vertex_env::LIGHT_PROJECT_Q, planes.q);
        vertex.set(vertex_env::LIGHT_FALLOFF, planes.falloff);
        vertex.set(vertex_env::BUMP_MATRIX_S, bump.matrix.s);
        vertex.set(vertex_env::BUMP_MATRIX_T, bump.matrix.t);
        vertex.set(vertex_env::DIFFUSE_MATRIX_S, diffuse.matrix.s);
        vertex.set(vertex_env::DIFFUSE_MATRIX_T, diffuse.matrix.t);
        vertex.set(vertex_env::SPECULAR_MATRIX_S, specular.matrix.s);
        vertex.set(vertex_env::SPECULAR_MATRIX_T, specular.matrix.t);
        vertex.set(
            vertex_env::COLOR_MODULATE,
            Uniform::constant(tint.of_vertex),
        );
        vertex.set(vertex_env::COLOR_ADD, Uniform::constant(tint.constant));

        let mut fragment = Env::fragment();
        fragment.set(
            fragment_env::DIFFUSE_COLOR,
            Uniform::own(diffuse.color * stage.color),
        );
        fragment.set(
            fragment_env::SPECULAR_COLOR,
            Uniform::own(specular.color * stage.color),
        );

        let mut units = [TextureBinding::UNBOUND; unit::SPECULAR_TABLE as usize + 1];
        let mut bind = |unit: u8, image| units[usize::from(unit)] = image;
        bind(unit::NORMAL_CUBE, self.normal_cube);
        bind(unit::BUMP, bump.image);
        bind(unit::LIGHT_FALLOFF, self.falloff);
        bind(unit::LIGHT_IMAGE, stage.image);
        bind(unit::DIFFUSE, diffuse.image);
        bind(unit::SPECULAR, specular.image);
        bind(unit::SPECULAR_TABLE, self.specular_table);

        let state = ArbState {
            env: PerStage {
                vertex: vertex.slots(),
                fragment: fragment.slots(),
            },
            units: &units,
            feed: VertexFeed::Interaction,
            blending: Blending::ADD,
            ..ArbState::default()
        };
        Some(
            planner
                .inputs()
                .layer(self.programs.as_ref(), placement, &state),
        )
    }
}
