//! Plans one view: finds what it sees, plans its subviews, and lets the lighting model add draws.

use std::sync::Arc;

use glam::Vec3;

use super::draw::{Blending, Draw, DrawState, Phase, Scissor, Shading};
use super::eye::{Eye, Placement};
use super::generated::generate;
use super::inputs::{ShaderInputs, TextureBinding};
use super::lighting::show_surface_values;
use super::pass::{Clear, ColorBuffer, DepthBuffer, Pass, RenderTarget, SurfaceExtent, TargetId};
use super::plan::CopiedAlpha;
use super::surface::{DrawSurface, ViewLight};
use super::{LightingModel, Plan, RenderView, Show, wgsl};
use crate::diagnostic::{Code, Diagnostic};
use crate::image::Size;
use crate::limits::{VIEW_INTERACTIONS, VIEW_LIT_TRIANGLES};
use crate::material::{Cull, DepthTest, ImageRef};
use crate::mesh::Mesh;
use crate::world::{Receiver, ScreenRect, SurfaceId, Triangles, World};

/// What all the views of one picture have in common.
#[derive(Clone, Copy)]
pub(super) struct WorldView<'a> {
    pub world: &'a World,
    pub view: &'a RenderView,
    pub model: LightingModel,
    pub main_eye: &'a Eye,
}

/// Adds the passes of one view to a plan.
pub(super) struct ViewPlanner<'a> {
    pub plan: &'a mut Plan,
    pub view: &'a RenderView,
    pub eye: &'a Eye,
    /// Those of the world in its order, and then the generated ones.
    pub surfaces: &'a [DrawSurface<'a>],
    pub lights: &'a [ViewLight<'a>],
    /// The copy of the picture that `_currentRender` stands for, once one has been made.
    pub current_render: Option<TargetId>,
    /// Likewise for `_currentDepth`.
    pub current_depth: Option<TargetId>,
    /// Where the stencil buffer may hold anything but "outside all shadows".
    pub dirty_stencil: ScreenRect,
    /// The pass that draws are being added to.
    pass: Pass,
}

impl Plan {
    /// Plans a view and the subviews in it, and returns the target that holds its picture.
    /// `within` lists the surfaces through which it is seen.
    pub(super) fn add_view(
        &mut self,
        world_view: WorldView<'_>,
        eye: Eye,
        within: &[SurfaceId],
    ) -> TargetId {
        let WorldView {
            world, view, model, ..
        } = world_view;
        let visible = world.visible(&eye.frustum(), eye.viewpoint(), model);
        if visible.is_over_limit {
            self.notes.insert(over_limit());
        }
        let materials = visible.surfaces.iter().map(|it| &it.kept.surface.material);
        self.materials_seen.extend(materials.cloned());
        let generated = generate(world_view, &eye, &visible, &mut self.notes);
        let mut surfaces = Vec::with_capacity(visible.surfaces.len() + generated.len());
        for seen in visible.surfaces {
            let mut surface = DrawSurface::new(seen, view, &eye, &mut self.notes);
            self.add_subviews(world_view, &eye, within, &mut surface);
            surfaces.push(surface);
        }
        self.add_sky(world_view, &eye, within, &mut surfaces);
        let mut lights: Vec<_> = visible
            .lights
            .into_iter()
            .map(|seen| ViewLight::new(seen, view, &eye))
            .collect();
        for made in &generated {
            made.join_view(view, &eye, &mut surfaces, &mut lights, &mut self.notes);
        }

        let is_main = within.is_empty();
        let target = self.add_target(RenderTarget {
            size: eye.size,
            color: model.color_buffer(),
            depth: if is_main {
                DepthBuffer::Host
            } else {
                DepthBuffer::Own
            },
        });
        let (clear, dirty_stencil) = if is_main && self.output.keeps_contents {
            (Clear::NOTHING, ScreenRect::whole(eye.size))
        } else {
            let clear = Clear {
                color: Some(Vec3::from(view.background).extend(1.0)),
                depth_and_stencil: true,
            };
            (clear, ScreenRect::default())
        };
        let mut planner = ViewPlanner {
            plan: self,
            view,
            eye: &eye,
            surfaces: &surfaces,
            lights: &lights,
            current_render: None,
            current_depth: None,
            dirty_stencil,
            pass: Pass {
                target,
                clear,
                draws: Vec::new(),
                surfaces: surfaces
                    .iter()
                    .map(|surface| extent(surface, &eye))
                    .collect(),
            },
        };
        match view.show {
            Show::Normals | Show::Tangents => planner.show_directions(),
            Show::Roughness | Show::Metalness | Show::Occlusion => {
                show_surface_values(&mut planner)
            }
            _ => model.plan_view(&mut planner),
        }
        match view.show {
            Show::Overdraw if is_main => planner.show_overdraw(),
            Show::Wireframe if is_main => planner.show_edges(),
            _ => {}
        }
        planner.end_pass();
        target
    }
}

fn over_limit() -> Diagnostic {
    let message = format!(
        "some lights are left out: the lights in one view may reach {VIEW_INTERACTIONS} surfaces \
         and {VIEW_LIT_TRIANGLES} triangles, counted once for each light"
    );
    Diagnostic::new(Code::OverLimit, message)
}

fn extent(surface: &DrawSurface<'_>, eye: &Eye) -> SurfaceExtent {
    let bounds = if Arc::ptr_eq(surface.mesh, &surface.deformed) {
        surface.kept.bounds
    } else {
        surface
            .deformed
            .bounds()
            .transformed(&surface.kept.to_world)
    };
    SurfaceExtent {
        bounds,
        distance_from_eye: bounds.center().distance(eye.position),
    }
}

impl ViewPlanner<'_> {
    pub fn inputs(&mut self) -> &mut ShaderInputs {
        &mut self.plan.inputs
    }

    /// The indices of the surfaces by rising sort value. Ties keep the world's order; distance
    /// never matters (`R_SortDrawSurfs`).
    pub fn sorted_surfaces(&self) -> Vec<usize> {
        let mut sorted: Vec<_> = (0..self.surfaces.len()).collect();
        sorted.sort_by(|&a, &b| {
            let (a, b) = (&self.surfaces[a], &self.surfaces[b]);
            let by_sort = a.sort().0.total_cmp(&b.sort().0);
            by_sort.then(a.kept.order.cmp(&b.kept.order))
        });
        sorted
    }

    fn end_pass(&mut self) {
        let next = Pass {
            target: self.pass.target,
            clear: Clear::NOTHING,
            draws: Vec::new(),
            surfaces: Arc::clone(&self.pass.surfaces),
        };
        self.plan
            .passes
            .push(std::mem::replace(&mut self.pass, next));
    }

    /// Copies the picture so far to `_currentRender`, which has the given size.
    pub fn copy_to_current_render(&mut self, size: Size, alpha: CopiedAlpha) {
        // The count of draws on each pixel has no use for it.
        if self.view.show == Show::Overdraw {
            return;
        }
        let picture = self.pass.target;
        let copy = *self.current_render.get_or_insert_with(|| {
            let color = self.plan.target(picture).color;
            self.plan.add_flat_target(size, color)
        });
        self.end_pass();
        self.plan.copy_picture(picture, copy, alpha);
    }

    /// Whether any surface needs `_currentDepth`. The engines make it in every frame, but here it
    /// costs a second depth pass.
    pub fn reads_current_depth(&self) -> bool {
        let reads = |surface: &DrawSurface<'_>| {
            surface.treatment.soft_radius.is_some()
                || surface.material().images().any(ImageRef::is_current_depth)
        };
        self.surfaces.iter().any(reads)
    }

    /// Makes `_currentDepth`, which has the given size, of the draws so far. They are made again in
    /// a pass of their own, since the host's depth buffer may not be readable.
    pub fn copy_to_current_depth(&mut self, size: Size, alpha: CopiedAlpha) {
        let depths = self.plan.add_target(RenderTarget {
            size: self.eye.size,
            color: ColorBuffer::None,
            depth: DepthBuffer::Readable,
        });
        self.plan.passes.push(Pass {
            target: depths,
            clear: Clear::TO_FARTHEST,
            ..self.pass.clone()
        });

        let output = self.plan.output;
        let (color, program) = if output.draws_full_floats {
            (ColorBuffer::Depths, &wgsl::COPY_DEPTH)
        } else {
            (ColorBuffer::DepthBits, &wgsl::COPY_DEPTH_BITS)
        };
        let call = self
            .inputs()
            .call(program)
            .specialize("KEEPS_ALPHA", alpha == CopiedAlpha::Kept)
            .set("to_window_depth", output.to_window_depth())
            .bind("depths", TextureBinding::Depths(depths))
            .finish(Blending::REPLACE);
        let copy = RenderTarget::without_depth(size, color);
        self.current_depth = Some(self.plan.fill_new_target(copy, call));
    }

    pub fn draws(&mut self) -> &mut Vec<Draw> {
        &mut self.pass.draws
    }

    /// Adds a draw of the front of a whole mesh that passes where the depth is equal, and returns
    /// it to be adjusted.
    pub fn draw_mesh(
        &mut self,
        phase: Phase,
        mesh: &Arc<Mesh>,
        placement: &Placement,
        shading: impl Into<Shading>,
    ) -> &mut Draw {
        self.pass.draws.push_mut(Draw {
            phase,
            surface: None,
            mesh: Arc::clone(mesh),
            triangles: Triangles::All,
            state: DrawState {
                depth_test: DepthTest::Equal,
                cull: Cull::FrontSided,
                is_mirrored: placement.is_mirrored,
                ..DrawState::UNTESTED
            },
            scissor: Scissor {
                rect: self.eye.rect,
                cuts: false,
            },
            clip: self.eye.rect,
            depth_offset: 0.0,
            shading: shading.into(),
        })
    }

    /// The same for one of the view's surfaces, with its deform.
    pub fn draw_surface(
        &mut self,
        phase: Phase,
        index: usize,
        shading: impl Into<Shading>,
    ) -> &mut Draw {
        let surface = &self.surfaces[index];
        let draw = self.draw_mesh(phase, &surface.deformed, &surface.placement, shading);
        draw.surface = Some(index);
        draw.clip = surface.clip;
        draw
    }

    /// The same, but the draw wins where the surface is nearest, and writes its depth there.
    pub fn draw_with_depth(
        &mut self,
        phase: Phase,
        index: usize,
        shading: impl Into<Shading>,
    ) -> &mut Draw {
        let draw = self.draw_surface(phase, index, shading);
        draw.state.depth_test = DepthTest::LessEqual;
        draw.state.depth_write = true;
        draw
    }

    /// Like [`draw_surface`](Self::draw_surface), for the triangles that a light reaches,
    /// which are not deformed, within the light's rectangle on the screen.
    pub fn draw_receiver(
        &mut self,
        phase: Phase,
        light: &ViewLight<'_>,
        receiver: &Receiver,
        shading: impl Into<Shading>,
    ) -> &mut Draw {
        let surface = &self.surfaces[receiver.surface];
        let cuts =
            !light.kept.fades_out() && !receiver.rect.contains(surface.screen_rect(self.eye));
        let draw = self.draw_mesh(phase, surface.mesh, &surface.placement, shading);
        draw.surface = Some(receiver.surface);
        draw.clip = surface.clip;
        draw.triangles = receiver.triangles.clone();
        draw.scissor = Scissor {
            rect: receiver.rect,
            cuts,
        };
        draw
    }
}
