//! The engines' ways of drawing a view. Each is a module of its own, behind [`LightingModel`].

mod darkmod;
mod doom3;
mod lit_stages;
mod rbdoom;
mod uniforms;

use super::pass::{ColorBuffer, TargetId};
use super::planner::ViewPlanner;
use super::subviews::SubviewSizes;
use super::{Plan, RenderView};
use crate::world::World;

pub(super) use doom3::stage_coordinates;
pub(super) use rbdoom::show_surface_values;

pub use crate::dialect::LightingModel;

impl LightingModel {
    /// The model of the engine that a world's materials were loaded for.
    pub(super) fn of_world(world: &World) -> Self {
        let of_surfaces = world.surfaces().map(|(_, surface)| &surface.material);
        let of_lights = world.lights().map(|(_, light)| &light.material.material);
        match of_surfaces.chain(of_lights).next() {
            Some(material) => material.dialect.rules().lighting,
            None => Self::Doom3,
        }
    }

    /// The format that the engine draws in.
    pub(super) fn color_buffer(self) -> ColorBuffer {
        match self {
            Self::Doom3 => ColorBuffer::Bytes,
            Self::DarkMod | Self::RbDoom => ColorBuffer::Float,
        }
    }

    pub(super) fn subview_sizes(self) -> SubviewSizes {
        match self {
            Self::Doom3 | Self::RbDoom => SubviewSizes::AsWritten,
            Self::DarkMod => SubviewSizes::OfWindow,
        }
    }

    /// Adds the draws of one view.
    pub(super) fn plan_view(self, planner: &mut ViewPlanner<'_>) {
        match self {
            Self::Doom3 => doom3::plan_view(planner),
            Self::DarkMod => darkmod::plan_view(planner),
            Self::RbDoom => rbdoom::plan_view(planner),
        }
    }

    /// Adds the passes that turn what the main view drew into the bytes that a monitor shows, and
    /// returns the target that holds those.
    pub(super) fn finish_picture(
        self,
        plan: &mut Plan,
        view: &RenderView,
        scene: TargetId,
    ) -> TargetId {
        match self {
            Self::Doom3 => doom3::finish_picture(plan, view, scene),
            Self::DarkMod => darkmod::finish_picture(plan, view, scene),
            Self::RbDoom => rbdoom::finish_picture(plan, view, scene),
        }
    }
}
