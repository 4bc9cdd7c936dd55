//! A whole picture as a list of passes.

use super::call::ModuleCall;
use super::draw::{Blending, Draw};
use super::eye::Eye;
use super::inputs::{ShaderInputs, TextureBinding};
use super::optimize::Optimizer;
use super::pass::{Clear, ColorBuffer, Pass, RenderTarget, TargetId};
use super::planner::WorldView;
use super::{LightingModel, Output, RenderView, wgsl};
use crate::diagnostic::{Diagnostic, Findings};
use crate::image::Size;
use crate::library::LoadedMaterial;
use crate::world::{ScreenRect, World};

/// How a picture is drawn: passes in their order, each with its target and its draws.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) output: Output,
    pub(crate) targets: Vec<RenderTarget>,
    pub(crate) passes: Vec<Pass>,
    pub(crate) inputs: ShaderInputs,
    pub(crate) notes: Findings,
    pub(crate) materials_seen: Vec<LoadedMaterial>,
    /// How many subviews have been begun.
    pub(super) subview_count: usize,
}

/// What a copy of a picture has in its fourth channel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CopiedAlpha {
    One,
    Kept,
}

impl Plan {
    /// Plans a picture pass by pass, as the engine draws it.
    pub fn new(world: &World, view: &RenderView, output: Output) -> Self {
        let mut plan = Self {
            output,
            targets: Vec::new(),
            passes: Vec::new(),
            inputs: ShaderInputs::default(),
            notes: Findings::default(),
            materials_seen: Vec::new(),
            subview_count: 0,
        };
        let model = view
            .lighting
            .unwrap_or_else(|| LightingModel::of_world(world));
        let eye = Eye::new(&view.camera, output.size);
        let world_view = WorldView {
            world,
            view,
            model,
            main_eye: &eye,
        };
        let scene = plan.add_view(world_view, eye, &[]);
        let picture = model.finish_picture(&mut plan, view, scene);
        plan.hand_over(scene, picture);
        plan.materials_seen.sort_unstable_by_key(LoadedMaterial::id);
        plan.materials_seen.dedup();
        plan
    }

    /// The same picture in as few draws as blending allows: a surface's lights and stages share a
    /// shader, and objects with one material and mesh are instanced.
    pub fn fused(mut self) -> Self {
        Optimizer::default().run(&mut self);
        self
    }

    /// What is seen and not drawn as its material asks.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.notes
    }

    /// The materials of the surfaces in view, each once.
    pub fn materials_seen(&self) -> &[LoadedMaterial] {
        &self.materials_seen
    }

    /// How many draw calls it takes.
    pub fn draw_count(&self) -> usize {
        self.passes.iter().map(|pass| pass.draws.len()).sum()
    }

    pub(crate) fn target(&self, id: TargetId) -> RenderTarget {
        self.targets[id.0 as usize]
    }

    pub(super) fn add_target(&mut self, target: RenderTarget) -> TargetId {
        self.targets.push(target);
        TargetId(self.targets.len() as u32 - 1)
    }

    /// Adds a pass that fills a new target with what a shader gives for each pixel.
    pub(super) fn fill_new_target(&mut self, target: RenderTarget, call: ModuleCall) -> TargetId {
        let id = self.add_target(target);
        let draw = Draw::over(ScreenRect::whole(target.size), call);
        self.passes
            .push(Pass::flat(id, Clear::TO_BLACK, vec![draw]));
        id
    }

    /// Adds a pass that copies a picture as `idImage::CopyFramebuffer` does, with its bottom row at
    /// t = 0. In a larger target its last row and column are repeated once, and the rest is black.
    pub(super) fn copy_picture(&mut self, from: TargetId, to: TargetId, alpha: CopiedAlpha) {
        let filled = self.target(from).size.map(|side| side + 1);
        let rect = ScreenRect::whole(filled).intersection(ScreenRect::whole(self.target(to).size));
        let call = self
            .inputs
            .call(&wgsl::COPY)
            .specialize("KEEPS_ALPHA", alpha == CopiedAlpha::Kept)
            .bind("picture", TextureBinding::Target(from))
            .finish(Blending::REPLACE);
        let draws = vec![Draw::over(rect, call)];
        self.passes.push(Pass::flat(to, Clear::TO_BLACK, draws));
    }

    pub(super) fn add_flat_target(&mut self, size: Size, color: ColorBuffer) -> TargetId {
        self.add_target(RenderTarget::without_depth(size, color))
    }
}
