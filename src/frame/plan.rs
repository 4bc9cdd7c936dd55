//! Puts a frame's draws in the engine's order: depth, lights, stages, fog, and post-processing.

use std::ops::Range;
use std::sync::Arc;

use super::draw::{Draw, Layer, Pass, State, Stencil, Step, View};
use super::surface::{Eye, Placed};
use super::{Frame, Show};
use crate::diagnostic::Diagnostic;
use crate::image::Size;
use crate::material::{Cull, DepthTest, Flags, LightKinds, Sort};
use crate::mesh::{Aabb, Mesh};

/// How a frame is drawn: a list of views, each a list of draws.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Subviews come before the views that show them; the last is the picture itself.
    pub(crate) views: Vec<View>,
    /// Indices for draws that use only some of a mesh's triangles.
    pub(crate) indices: Vec<u32>,
    #[cfg_attr(
        not(feature = "gpu"),
        expect(dead_code, reason = "only the renderer reads it")
    )]
    pub(crate) background: [f32; 3],
    notes: Vec<Diagnostic>,
}

impl Plan {
    /// Plans a picture of this size pass by pass, as the engine draws it. Without `stencil`, there are no shadows.
    pub fn new(frame: &Frame, size: impl Into<Size>, stencil: bool) -> Self {
        let size = <[u32; 2]>::from(size.into());
        let mut plan = Self {
            views: Vec::new(),
            indices: Vec::new(),
            background: frame.background,
            notes: Vec::new(),
        };
        plan.add_view(
            frame,
            Eye::new(&frame.camera, size.map(|side| side.max(1))),
            stencil,
            &[],
        );
        plan.notes.sort_by(|a, b| a.message.cmp(&b.message));
        plan.notes.dedup_by(|a, b| a.message == b.message);
        plan
    }

    /// What in the frame is not drawn as its material asks.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.notes
    }

    /// How many draw calls it takes.
    pub fn draw_count(&self) -> usize {
        self.views.iter().flat_map(View::draws).count()
    }

    /// Plans a view and the subviews in it. `within` lists the surfaces through which it is seen.
    pub(super) fn add_view(
        &mut self,
        frame: &Frame,
        eye: Eye,
        stencil: bool,
        within: &[usize],
    ) -> usize {
        let mut surfaces = Placed::all(frame, &eye, &mut self.notes);
        for surface in surfaces
            .iter_mut()
            .filter(|surface| surface.material.flags.contains(Flags::SUBVIEW))
        {
            self.add_subviews(frame, &eye, stencil, within, surface);
        }
        // Ties keep the frame's order; distance never matters.
        let mut sorted: Vec<_> = (0..surfaces.len()).collect();
        sorted.sort_by(|&a, &b| {
            surfaces[a]
                .material
                .sort
                .0
                .total_cmp(&surfaces[b].material.sort.0)
        });
        let mut planner = Planner {
            frame,
            eye,
            surfaces: &surfaces,
            stencil,
            steps: Vec::new(),
            indices: &mut self.indices,
            has_copy: false,
        };
        planner.passes(&sorted);
        if within.is_empty() {
            planner.finish_picture();
        }
        let extent = |surface: &Placed<'_>| {
            let Aabb {
                min: low,
                max: high,
            } = surface.deformed.bounds().transformed(&surface.at.to_world);
            ([low, high], low.midpoint(high).distance(eye.position))
        };
        self.views.push(View {
            size: eye.size,
            steps: planner.steps,
            extents: surfaces.iter().map(extent).collect(),
        });
        self.views.len() - 1
    }

    pub(super) fn note(&mut self, note: Diagnostic) {
        self.notes.push(note);
    }
}

/// Plans the passes of one view.
pub(super) struct Planner<'a> {
    pub frame: &'a Frame,
    pub eye: Eye,
    pub surfaces: &'a [Placed<'a>],
    pub stencil: bool,
    pub steps: Vec<Step>,
    pub indices: &'a mut Vec<u32>,
    /// Whether `_currentRender` has been filled.
    pub has_copy: bool,
}

impl Planner<'_> {
    fn passes(&mut self, sorted: &[usize]) {
        if matches!(self.frame.show, Show::Normals | Show::Tangents) {
            return sorted
                .iter()
                .for_each(|&surface| self.show_directions(surface));
        }
        sorted.iter().for_each(|&surface| self.depth(surface));
        let (lights, fogs): (Vec<_>, Vec<_>) = self.frame.lights.iter().partition(|light| {
            (light.material.material.material.light - LightKinds::AMBIENT).is_empty()
        });
        lights.into_iter().for_each(|light| self.light(light));
        if matches!(self.frame.show, Show::Diffuse | Show::Specular) {
            return;
        }
        let (early, late) =
            sorted.split_at(sorted.partition_point(|&surface| {
                self.surfaces[surface].material.sort < Sort::POST_PROCESS
            }));
        for &surface in early {
            let needs_copy = self.surfaces[surface]
                .material
                .flags
                .contains(Flags::NEED_CURRENT_RENDER);
            if needs_copy {
                self.copy_picture();
            }
            self.stages(surface, if needs_copy { Pass::Late } else { Pass::Stage });
        }
        fogs.into_iter().for_each(|light| self.fog_or_blend(light));
        if !late.is_empty() {
            self.copy_picture();
        }
        late.iter()
            .for_each(|&surface| self.stages(surface, Pass::Late));
    }

    pub fn copy_picture(&mut self) {
        self.steps.push(Step::CopyPicture);
        self.has_copy = true;
    }

    /// Adds a draw of the front of a whole mesh, which passes where the depth is equal, and returns it to be adjusted.
    pub fn draw(
        &mut self,
        pass: Pass,
        surface: Option<usize>,
        mesh: &Arc<Mesh>,
        layer: Layer,
    ) -> &mut Draw {
        let mirrored = surface.map_or_else(
            || self.eye.view.determinant() < 0.0,
            |surface| self.surfaces[surface].at.mirrored,
        );
        let state = State {
            depth_test: DepthTest::Equal,
            depth_write: false,
            cull: Cull::FrontSided,
            mirrored,
            stencil: Stencil::Ignore,
            lines: false,
        };
        let draw = Draw {
            pass,
            surface,
            mesh: Arc::clone(mesh),
            indices: None,
            state,
            depth_offset: 0.0,
            layers: [layer].into(),
            instances: Vec::new(),
        };
        match self.steps.push_mut(Step::Draw(draw)) {
            Step::Draw(draw) => draw,
            _ => unreachable!("a draw was just pushed"),
        }
    }

    /// The range of the indices that have been added since there were `start`.
    pub fn indices_since(&self, start: usize) -> Range<u32> {
        start as u32..self.indices.len() as u32
    }
}
