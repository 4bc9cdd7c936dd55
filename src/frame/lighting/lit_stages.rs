//! Which of a surface's lit stages are drawn together, in Doom 3 and the engines that keep its way.

use smallvec::SmallVec;

use crate::frame::evaluated::ActiveStage;
use crate::frame::surface::DrawSurface;
use crate::material::{Lighting, VertexColor};

/// The stages that one draw lights.
#[derive(Clone, Copy, Default)]
pub(super) struct LitStages<'a> {
    /// `None` if the user has hidden it, so that the surface is flat.
    pub bump: Option<ActiveStage<'a>>,
    pub diffuse: Option<ActiveStage<'a>>,
    pub specular: Option<ActiveStage<'a>>,
    /// That of the diffuse or specular stage that was met last.
    pub vertex_color: Option<VertexColor>,
    /// Whether white takes the place of the diffuse stage, since the user has hidden all colour.
    pub is_white: bool,
}

/// Walks a surface's stages as `RB_CreateSingleDrawInteractions` does. It holds one stage of each
/// kind, and draws what it holds before it lets one go. Nothing is drawn before a bump stage.
pub(super) fn lit_stages<'a>(surface: &'a DrawSurface<'_>) -> SmallVec<[LitStages<'a>; 1]> {
    let mut all = SmallVec::new();
    let mut held = LitStages::default();
    let mut has_met_bump = false;
    for active in surface.evaluated.active_stages() {
        let is_hidden = surface.is_hidden(active.index);
        let lets_go = match active.stage.lighting {
            Lighting::Bump => true,
            Lighting::Diffuse if !is_hidden => held.diffuse.is_some(),
            Lighting::Specular if !is_hidden => held.specular.is_some(),
            _ => continue,
        };
        if lets_go && has_met_bump {
            all.push(held);
        }
        match active.stage.lighting {
            Lighting::Bump => {
                has_met_bump = true;
                held.bump = (!is_hidden).then_some(active);
                held.diffuse = None;
                held.specular = None;
                continue;
            }
            Lighting::Diffuse => held.diffuse = Some(active),
            _ => held.specular = Some(active),
        }
        held.vertex_color = active.stage.vertex_color;
    }
    if has_met_bump {
        held.is_white = shows_only_bump(surface);
        all.push(held);
    }
    all
}

/// Whether the user has hidden all but the bump stages, which then need something to light.
fn shows_only_bump(surface: &DrawSurface<'_>) -> bool {
    let is_shown_if_bump = |active: ActiveStage<'_>| {
        let is_bump = active.stage.lighting == Lighting::Bump;
        is_bump != surface.is_hidden(active.index)
    };
    !surface.kept.surface.hidden_stages.is_empty()
        && surface.evaluated.active_stages().all(is_shown_if_bump)
}
