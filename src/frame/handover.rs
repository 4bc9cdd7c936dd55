//! Gives the game's picture to the host, whatever format the host's target has.
//!
//! A target in the game's own format is drawn into directly. For any other the picture is made in
//! a target of ours, and converted in one last pass. If the host has drawn something first, that
//! is converted the other way beforehand, so that the game's blends act on it.

use glam::Vec4;

use super::call::ModuleCall;
use super::draw::{Blending, Draw, Phase};
use super::inputs::TextureBinding;
use super::pass::{Clear, ColorBuffer, Pass, TargetId};
use super::{Encoding, Plan, wgsl};
use crate::diagnostic::{Code, Diagnostic};
use crate::world::ScreenRect;

impl Plan {
    /// `scene` holds what the main view drew, and `picture` the finished picture. They are one
    /// target unless the lighting model has a last pass.
    pub(super) fn hand_over(&mut self, scene: TargetId, picture: TargetId) {
        let output = self.output;
        let has_game_format = output.encoding == Encoding::Bytes;
        if scene == picture && has_game_format && (output.is_readable || !self.is_read(scene)) {
            self.targets[scene.0 as usize].color = ColorBuffer::Host;
            return;
        }
        if output.keeps_contents && !output.is_readable {
            self.blend_over_unreadable_host(scene, picture);
            return;
        }

        let before = output.keeps_contents.then(|| self.import(scene));
        if scene != picture && has_game_format {
            self.targets[picture.0 as usize].color = ColorBuffer::Host;
        } else {
            self.export(picture, before);
        }
    }

    fn is_read(&self, target: TargetId) -> bool {
        // Only the passes that copy or finish a picture read one, and they have no surfaces.
        let flat_passes = self.passes.iter().filter(|pass| pass.surfaces.is_empty());
        let mut draws = flat_passes.flat_map(|pass| &pass.draws);
        draws.any(|draw| {
            draw.bound_textures()
                .contains(&TextureBinding::Target(target))
        })
    }

    fn first_pass_into(&self, target: TargetId) -> usize {
        let mut passes = self.passes.iter();
        passes
            .position(|pass| pass.target == target)
            .unwrap_or_default()
    }

    fn add_host_target(&mut self) -> TargetId {
        self.add_flat_target(self.output.size, ColorBuffer::Host)
    }

    fn whole_picture_pass(
        &self,
        target: TargetId,
        clear: Clear,
        calls: impl IntoIterator<Item = ModuleCall>,
    ) -> Pass {
        let rect = ScreenRect::whole(self.output.size);
        let draws = calls.into_iter().map(|call| Draw::over(rect, call));
        Pass::flat(target, clear, draws.collect())
    }

    /// A pass that copies one target to another, and gives the game's values for those in `from`.
    fn conversion(&mut self, from: TargetId, encoding: Encoding, to: TargetId) -> Pass {
        let call = self
            .inputs
            .call(&wgsl::IMPORT)
            .specialize("IS_LINEAR", encoding == Encoding::Linear)
            .bind("picture", TextureBinding::Target(from))
            .finish(Blending::REPLACE);
        self.whole_picture_pass(to, Clear::TO_BLACK, [call])
    }

    /// Starts the scene from the host's picture, and returns a target that keeps that start.
    fn import(&mut self, scene: TargetId) -> TargetId {
        let host = self.add_host_target();
        let before = self.add_flat_target(self.output.size, ColorBuffer::Bytes);
        let passes = [
            // An empty pass resolves the samples that the host has drawn.
            Pass::flat(host, Clear::NOTHING, Vec::new()),
            self.conversion(host, self.output.encoding, before),
            self.conversion(before, Encoding::Bytes, scene),
        ];
        let first = self.first_pass_into(scene);
        self.passes.splice(first..first, passes);
        before
    }

    /// Writes the picture to the host. Pixels that are as they were `before` are left alone, and
    /// so keep the host's range, precision and samples.
    fn export(&mut self, picture: TargetId, before: Option<TargetId>) {
        let host = self.add_host_target();
        let mut call = self.inputs.call(&wgsl::EXPORT);
        call.specialize("IS_LINEAR", self.output.encoding == Encoding::Linear)
            .specialize("SPARES_UNCHANGED", before.is_some())
            .bind("picture", TextureBinding::Target(picture));
        if let Some(before) = before {
            call.bind("before", TextureBinding::Target(before));
        }
        let call = call.finish(Blending::REPLACE);
        let clear = if before.is_some() {
            Clear::NOTHING
        } else {
            Clear::TO_BLACK
        };
        self.passes
            .push(self.whole_picture_pass(host, clear, [call]));
    }

    /// Draws the scene over white and over black. The difference says how much of the host's
    /// picture shows through each pixel, which the GPU can blend without reading it.
    fn blend_over_unreadable_host(&mut self, scene: TargetId, picture: TargetId) {
        let first = self.first_pass_into(scene);
        let mut over_black = self.passes.split_off(first);
        if over_black
            .iter()
            .filter(|pass| pass.target == scene)
            .count()
            > 1
        {
            let message = "`_currentRender` lacks what the host has drawn, because the target \
                           cannot be sampled";
            self.notes.insert(Diagnostic::new(Code::NotDrawn, message));
        }

        let mut over_white = over_black.clone();
        over_white[0].clear.color = Some(Vec4::ONE);
        over_black[0].clear.color = Some(Vec4::W);
        // Glass that wrote its depth in the first run would hide what is behind it in the second.
        for draw in over_white.iter_mut().flat_map(|pass| &mut pass.draws) {
            draw.state.depth_write &= draw.phase == Phase::Depth;
        }
        self.passes.extend(over_white);
        let white_picture = self.add_flat_target(self.output.size, ColorBuffer::Bytes);
        let copy = self.conversion(picture, Encoding::Bytes, white_picture);
        self.passes.push(copy);
        self.passes.extend(over_black);

        let host = self.add_host_target();
        let calls = [Blending::FILTER, Blending::ADD].map(|blending| {
            self.inputs
                .call(&wgsl::MATTE)
                .specialize("IS_LINEAR", self.output.encoding == Encoding::Linear)
                .specialize("ADDS", blending == Blending::ADD)
                .bind("over_black", TextureBinding::Target(picture))
                .bind("over_white", TextureBinding::Target(white_picture))
                .finish(blending)
        });
        self.passes
            .push(self.whole_picture_pass(host, Clear::NOTHING, calls));
    }
}
