//! What a stage shows in one view: its image, a subview, a video or the sound display.

use std::sync::Arc;

use glam::Vec4;

use super::evaluated::{ActiveStage, TextureMatrix};
use super::inputs::TextureBinding;
use super::planner::ViewPlanner;
use super::surface::DrawSurface;
use crate::image::Texture;
use crate::image::padded::Padded;
use crate::material::{ImageRef, StageSource};
use crate::video::SoundDisplay;

/// An image, and the matrix that it is read through.
#[derive(Clone, Copy)]
pub(super) struct MappedImage {
    pub image: TextureBinding,
    pub matrix: TextureMatrix,
}

impl ViewPlanner<'_> {
    /// What [`stage_image`](Self::stage_image) gives, with the stage's matrix.
    pub fn unpadded_image(
        &mut self,
        surface: Option<&DrawSurface<'_>>,
        active: ActiveStage<'_>,
    ) -> MappedImage {
        MappedImage {
            image: self.stage_image(surface, active),
            matrix: active.texture_matrix(),
        }
    }

    /// The same, but if the device cannot sample the image's border, a padded copy stands in.
    pub fn mapped_image(
        &mut self,
        surface: Option<&DrawSurface<'_>>,
        active: ActiveStage<'_>,
    ) -> MappedImage {
        let MappedImage { image, matrix } = self.unpadded_image(surface, active);
        if !self.plan.output.samples_borders
            && let TextureBinding::Image(index) = image
            && let Some(padded) = self.plan.inputs.texture(index).padded().cloned()
        {
            return MappedImage {
                image: self.inputs().bind(&padded.texture),
                matrix: TextureMatrix {
                    s: matrix.s * Padded::SCALE + Vec4::W * padded.origin.x,
                    t: matrix.t * Padded::SCALE + Vec4::W * padded.origin.y,
                },
            };
        }
        MappedImage { image, matrix }
    }

    /// An image by its name. Three of the built-in ones stand for pictures that this frame draws.
    pub fn named_image(
        &mut self,
        surface: Option<&DrawSurface<'_>>,
        image: &ImageRef,
        texture: &Arc<Texture>,
    ) -> TextureBinding {
        if let Some(copy) = self.current_render
            && image.is_current_render()
        {
            return TextureBinding::Target(copy);
        }
        if let Some(copy) = self.current_depth
            && image.is_current_depth()
        {
            return TextureBinding::Depths(copy);
        }
        if let Some(latest) = surface.and_then(|surface| surface.stage_views.last())
            && image.name.eq_ignore_ascii_case("_scratch")
        {
            return TextureBinding::Target(latest.picture);
        }
        self.inputs().bind(texture)
    }

    /// What a stage of a surface shows, or with `None` a stage of a light.
    pub fn stage_image(
        &mut self,
        surface: Option<&DrawSurface<'_>>,
        active: ActiveStage<'_>,
    ) -> TextureBinding {
        let mut views = surface.iter().flat_map(|surface| &surface.stage_views);
        if let Some(view) = views.find(|view| view.stage == active.index) {
            return TextureBinding::Target(view.picture);
        }

        let time = self.view.time;
        let moving_picture = match active.stage.source.as_deref() {
            Some(&StageSource::Video { looping, .. }) => {
                let video = active.assets.video.as_ref();
                video.and_then(|video| video.at(time, looping))
            }
            Some(&StageSource::Sound { waveform }) => {
                let display = if waveform {
                    SoundDisplay::Waveform
                } else {
                    SoundDisplay::Meters
                };
                Some(Arc::clone(display.texture()))
            }
            None => {
                return match (&active.stage.image, &active.assets.texture) {
                    (Some(image), Some(texture)) => self.named_image(surface, image, texture),
                    _ => TextureBinding::UNBOUND,
                };
            }
        };
        match moving_picture {
            Some(texture) => self.inputs().bind(&texture),
            None => TextureBinding::UNBOUND,
        }
    }
}
