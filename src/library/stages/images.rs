//! The textures, mega textures and videos of a material's stages.

use std::sync::Arc;

use rayon::prelude::*;

use super::Loading;
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::dialect::ImageRules;
use crate::image::{self, MegaTexture, Texture};
use crate::library::AssetError;
use crate::library::assets::{mega_path, texture_key, video_path};
use crate::library::graph::Node;
use crate::material::{Filter, ImageRef, Material, Stage, StageSource, Wrap};
use crate::video::Video;

/// Uses of one image with the same filter and wrap share a texture, at the highest of their usages,
/// as in `idImageManager::ImageFromFile`.
fn shared_use(material: &Material, image: &ImageRef) -> ImageRef {
    let is_same = |other: &&ImageRef| {
        other.name.eq_ignore_ascii_case(&image.name)
            && other.filter == image.filter
            && other.wrap == image.wrap
    };
    let usages = material.images().filter(is_same).map(|other| other.usage);
    ImageRef {
        usage: usages.max().unwrap_or(image.usage),
        ..image.clone()
    }
}

/// An image of a stage as the engine loads it. In the BFG engines each use has a texture of its
/// own, and RBDOOM's lights sample all of a surface's images in one way.
fn as_loaded(material: &Material, stage: &Stage, image: &ImageRef, rules: &ImageRules) -> ImageRef {
    if !rules.stores_by_use && rules.bimage.is_none() {
        return shared_use(material, image);
    }
    let mut image = image.clone();
    if rules.stores_by_use && stage.is_lit() {
        image.wrap = Wrap::Repeat;
        image.filter = Filter::Mipmapped;
    }
    image
}

fn default_texture() -> Arc<Texture> {
    Arc::clone(image::BuiltinImage::Default.texture())
}

/// A file cannot be used, and that has been reported.
pub(super) struct Unloaded;

impl Loading<'_> {
    /// Whether the material's images and videos are within their limit. If not, that is reported.
    pub(super) fn check_limit(&mut self) -> bool {
        let material = self.material;
        // The limit counts every video, also if it then loads none.
        for stage in &material.stages {
            if let Some(StageSource::Video { file, .. }) = stage.source.as_deref() {
                self.recorder.uses(Node::Video(video_path(file)));
            }
        }
        let texels_of = |image: &ImageRef| self.library.image_texels(self.recorder, image);
        let refusal = self.library.over_limit(material, texels_of);
        let fits = refusal.is_none();
        if let (Some(refusal), Some(first)) = (refusal, material.stages.first()) {
            self.report(first.span, refusal);
        }
        fits
    }

    /// The textures of all stages, in the order of [`Stage::images`]. Unless the material `fits`
    /// its limit, each is `_default`.
    pub(super) fn textures(&mut self, fits: bool) -> Vec<Arc<Texture>> {
        let material = self.material;
        let rules = &self.library.dialect().rules().images;
        let mut images = Vec::new();
        for stage in &material.stages {
            images.extend(
                stage
                    .images()
                    .map(|image| as_loaded(material, stage, image, rules)),
            );
        }
        let results: Vec<_> = if fits {
            let load = |image| self.load_texture(image);
            images.par_iter().map(load).collect()
        } else {
            vec![Ok(default_texture()); images.len()]
        };
        let mut textures = Vec::with_capacity(images.len());
        for (image, result) in images.iter().zip(results) {
            textures.push(self.accept_texture(image, result));
        }
        textures
    }

    pub fn texture(&mut self, image: &ImageRef) -> Arc<Texture> {
        self.accept_texture(image, self.load_texture(image))
    }

    fn load_texture(&self, image: &ImageRef) -> Result<Arc<Texture>, AssetError> {
        let key = texture_key(image, self.library.dialect());
        self.recorder.uses(Node::Texture(key));
        self.library.texture(image)
    }

    /// The texture that the game draws, given what loading an image gave.
    pub fn accept_texture(
        &mut self,
        image: &ImageRef,
        loaded: Result<Arc<Texture>, AssetError>,
    ) -> Arc<Texture> {
        let texture = match loaded {
            Ok(texture) => texture,
            Err(error) => {
                self.report_image_error(image, &error);
                default_texture()
            }
        };
        if let Some(file) = texture.files.first()
            && let Some(finding) = self.library.dds_only(image, file)
        {
            self.report(image.span, finding);
        }
        if image::is_stand_in(&image.name, self.library.dialect()) {
            let name = quote(&*image.name);
            let message = format!("the game makes {name} as it runs, so a plain image stands in");
            self.report_not_drawn(image.span, message);
        }
        texture
    }

    fn report_image_error(&mut self, image: &ImageRef, error: &AssetError) {
        let mut finding = match error {
            AssetError::Image(error) => self.library.explain_image_use(error, image),
            other => Diagnostic::new(Code::BadImage, other.to_string()),
        };
        if self.material.place.is_none() {
            finding = finding.note(format!(
                "no material is named {}, so the engine shows the image of that name",
                quote(&self.material.name)
            ));
        }
        self.report(image.span, finding);
    }

    pub(super) fn mega_texture(
        &mut self,
        stage: &Stage,
    ) -> Result<Option<Arc<MegaTexture>>, Unloaded> {
        let Some(name) = stage
            .program
            .as_ref()
            .and_then(|it| it.mega_texture.as_ref())
        else {
            return Ok(None);
        };
        self.recorder.uses(Node::MegaTexture(mega_path(name)));
        self.library.mega_texture(name).map(Some).map_err(|error| {
            self.report(stage.span, error.of_mega_texture());
            Unloaded
        })
    }

    pub(super) fn video(&mut self, stage: &Stage) -> Option<Arc<Video>> {
        match stage.source.as_deref()? {
            StageSource::Sound { .. } => {}
            StageSource::Video { file, .. } => {
                match self.library.stage_video(self.recorder, file) {
                    Ok(Some(video)) => return Some(video),
                    Ok(None) => self.report_not_drawn(
                        stage.span,
                        format!("{} is not played: idmtr plays RoQ videos only", quote(file)),
                    ),
                    Err(finding) => self.report(stage.span, *finding),
                }
            }
        }
        None
    }
}
