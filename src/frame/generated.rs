//! Surfaces that a view makes for itself: those of particles and of GUIs. They are drawn like any
//! other, and last for one frame.

use super::eye::Eye;
use super::planner::WorldView;
use super::surface::{DrawSurface, ViewLight};
use super::{RenderView, particles, screens};
use crate::diagnostic::Findings;
use crate::material::Sort;
use crate::world::{Receiver, ScreenRect, SurfaceId, Visible, VisibleSurface, WorldSurface};

/// How a generated surface departs from its material.
#[derive(Clone, Copy, Default)]
pub(super) struct Treatment {
    pub sort: Option<Sort>,
    /// Whether lights shine on it, if its material lets them.
    pub takes_light: bool,
    /// The distance over which it fades into what lies behind it.
    pub soft_radius: Option<f32>,
    /// A particle system's `depthHack`.
    pub depth_hack: f32,
}

pub(super) struct Generated {
    /// The world's surface that it comes from.
    pub source: SurfaceId,
    /// That of its source.
    pub clip: ScreenRect,
    pub kept: WorldSurface,
    pub treatment: Treatment,
}

impl Generated {
    /// Adds it to a view's surfaces, and to the receivers of the lights that reach it.
    pub fn join_view<'a>(
        &'a self,
        view: &RenderView,
        eye: &Eye,
        surfaces: &mut Vec<DrawSurface<'a>>,
        lights: &mut [ViewLight<'_>],
        notes: &mut Findings,
    ) {
        let kept = &self.kept;
        for mesh in &kept.sides {
            if self.treatment.takes_light && kept.is_lit() {
                for light in &mut *lights {
                    if let Some(triangles) = light.kept.reaches(kept, mesh) {
                        light.receivers.push(Receiver {
                            surface: surfaces.len(),
                            triangles,
                            bounds: kept.bounds,
                            rect: light.scissor,
                        });
                    }
                }
            }
            let seen = VisibleSurface {
                id: self.source,
                kept,
                order: kept.order,
                mesh,
                eye: kept.to_object.transform_point3(eye.position),
                clip: self.clip,
            };
            surfaces.push(DrawSurface::new(seen, view, eye, notes).treated(self.treatment));
        }
    }
}

/// What generating needs to know, and where its results go.
pub(super) struct Generator<'a> {
    pub world_view: WorldView<'a>,
    pub eye: &'a Eye,
    /// The game's clock.
    pub milliseconds: i32,
    pub notes: &'a mut Findings,
    pub made: Vec<Generated>,
}

pub(super) fn generate(
    world_view: WorldView<'_>,
    eye: &Eye,
    visible: &Visible<'_>,
    notes: &mut Findings,
) -> Vec<Generated> {
    let mut generator = Generator {
        world_view,
        eye,
        milliseconds: (world_view.view.time * 1000.0).round() as i32,
        notes,
        made: Vec::new(),
    };
    let mut emitter = particles::Emitter::new();
    for seen in &visible.emitters {
        emitter.add_model(&mut generator, seen);
    }
    for seen in &visible.surfaces {
        emitter.add_from_surface(&mut generator, seen);
        screens::add(&mut generator, seen);
    }
    generator.made
}
