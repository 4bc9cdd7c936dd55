//! Stages that run the game's ARB programs, and what the engine binds for them.

use std::sync::Arc;

use glam::{Vec2, Vec4};
use smallvec::SmallVec;

use super::mega;
use crate::arb::Program;
use crate::arb::engine::program_stage::{fragment_env, vertex_env};
use crate::arb::engine::{BRIGHTNESS_AND_GAMMA, VertexFeed};
use crate::expr::Value;
use crate::frame::evaluated::ActiveStage;
use crate::frame::inputs::TextureBinding;
use crate::frame::layer::{ArbState, Layer, Scope, Uniform};
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::DrawSurface;
use crate::image::BuiltinImage;
use crate::material::Lighting;
use crate::shader::PerStage;

/// The engine uses no `program.env` past this many.
const ENV_SLOTS: usize = 23;

/// The `program.env` of one program.
pub(super) struct Env([Uniform; ENV_SLOTS]);

impl Env {
    pub fn vertex() -> Self {
        Self([Uniform::ZERO; ENV_SLOTS])
    }

    /// dhewm3 tells every fragment program the brightness and gamma. Here a last pass applies them.
    pub fn fragment() -> Self {
        let mut env = Self::vertex();
        env.set(BRIGHTNESS_AND_GAMMA, Uniform::constant(Vec4::ONE));
        env
    }

    pub fn set(&mut self, slot: u16, value: Uniform) {
        self.0[usize::from(slot)] = value;
    }

    pub fn slots(&self) -> &[Uniform] {
        &self.0
    }
}

/// An interaction gives the same slots other meanings, so only the eye is shared with other layers.
fn stage_env(planner: &ViewPlanner<'_>, surface: &DrawSurface<'_>) -> PerStage<Env> {
    let scale = |scale: Vec2| Uniform::own(Vec4::new(scale.x, scale.y, 0.0, 1.0));
    let size = planner.eye.size.as_vec2();
    let current_render_scale = scale(size / planner.eye.current_render_size().as_vec2());
    let placement = &surface.placement;

    let mut vertex = Env::vertex();
    vertex.set(vertex_env::CURRENT_RENDER_SCALE, current_render_scale);
    vertex.set(
        vertex_env::WORLD_VIEW_ORIGIN,
        Uniform::own(planner.eye.position.extend(1.0)),
    );
    vertex.set(
        vertex_env::VIEW_ORIGIN,
        Uniform::shared(placement.eye.extend(1.0), Scope::Surface),
    );
    vertex.set(
        vertex_env::MODEL_MATRIX_X,
        Uniform::own(placement.to_world.row(0)),
    );
    vertex.set(
        vertex_env::MODEL_MATRIX_Y,
        Uniform::own(placement.to_world.row(1)),
    );
    vertex.set(
        vertex_env::MODEL_MATRIX_Z,
        Uniform::own(placement.to_world.row(2)),
    );

    let mut fragment = Env::fragment();
    fragment.set(fragment_env::CURRENT_RENDER_SCALE, current_render_scale);
    fragment.set(fragment_env::WINDOW_SCALE, scale(1.0 / size));
    // `_currentDepth` is as large as `_currentRender`.
    let depth_texel = planner.eye.current_render_size().as_vec2().recip();
    let depth_scale = Uniform::own(depth_texel.extend(1.0).extend(1.0));
    fragment.set(fragment_env::CURRENT_DEPTH_SCALE, depth_scale);
    PerStage { vertex, fragment }
}

/// A stage with programs of its own.
pub(super) fn own(
    planner: &mut ViewPlanner<'_>,
    surface: &DrawSurface<'_>,
    active: ActiveStage<'_>,
    programs: &PerStage<Arc<Program>>,
) -> Layer {
    let evaluate = |parms: &[[Value; 4]]| {
        let values = parms
            .iter()
            .map(|&parm| surface.evaluated.registers.all(parm));
        let uniforms = values.map(|value| Uniform::own(value.into()));
        uniforms.collect::<SmallVec<[Uniform; 9]>>()
    };
    // What the stage sets itself takes the place of what a mega texture has set.
    let of_mega = match &active.assets.mega_texture {
        Some(mega) => mega::bind(planner.inputs(), mega, surface.mesh, surface.placement.eye),
        None => mega::Bindings::default(),
    };
    let mut units = of_mega.units;
    let mut locals = PerStage::<SmallVec<_>>::default();
    if let Some(given) = active.stage.program.as_deref() {
        locals.vertex = evaluate(&given.vertex_parms);
        locals.fragment = evaluate(&given.fragment_parms);
        let unit_count = units.len().max(given.fragment_maps.len());
        units.resize(unit_count, TextureBinding::UNBOUND);
        let maps = given.fragment_maps.iter().zip(&active.assets.maps);
        for (unit, map) in units.iter_mut().zip(maps) {
            if let (Some(image), Some(texture)) = map {
                *unit = planner.named_image(Some(surface), image, texture);
            }
        }
    }
    let given_count = locals.vertex.len();
    locals
        .vertex
        .extend(of_mega.locals.into_iter().skip(given_count));

    let env = stage_env(planner, surface);
    let state = ArbState {
        env: env.as_ref().map(Env::slots),
        local: locals.as_ref().map(|locals| &locals[..]),
        units: &units,
        blending: active.blending(),
        ..ArbState::default()
    };
    planner
        .inputs()
        .layer(programs.as_ref(), &surface.placement, &state)
}

/// A stage with `texGen reflect`. It takes the image of the first bump stage, enabled or not.
pub(super) fn reflection(
    planner: &mut ViewPlanner<'_>,
    surface: &DrawSurface<'_>,
    active: ActiveStage<'_>,
    programs: &PerStage<Arc<Program>>,
) -> Layer {
    let mut stages = surface.material().stages.iter();
    let bump_index = stages.position(|stage| stage.lighting == Lighting::Bump);
    let bump = match bump_index {
        None => TextureBinding::UNBOUND,
        Some(index) => match &surface.evaluated.loaded.stages[index].texture {
            Some(texture) if !surface.is_hidden(index) => planner.inputs().bind(texture),
            _ => planner.inputs().bind_builtin(BuiltinImage::Flat),
        },
    };

    let env = stage_env(planner, surface);
    let state = ArbState {
        env: env.as_ref().map(Env::slots),
        units: &[planner.stage_image(Some(surface), active), bump],
        feed: if bump_index.is_some() {
            VertexFeed::Stage
        } else {
            VertexFeed::Plain
        },
        constant_color: active.stage.vertex_color.is_none().then(|| active.color()),
        blending: active.blending(),
        ..ArbState::default()
    };
    planner
        .inputs()
        .layer(programs.as_ref(), &surface.placement, &state)
}
