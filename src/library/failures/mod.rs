//! Words what a material names and the game cannot use, for `check` and for previews alike.
//!
//! What decides whether there is a finding is read through the `files` that a function is given, so
//! that a loading can record it. What only picks a hint is read from the library.

mod images;
mod programs;

use std::sync::Arc;

pub(super) use programs::cannot_find_program;

use super::assets::{texture_key, video_path};
use super::{AssetError, Library};
use crate::diagnostic::{Code, Diagnostic, SubjectKind};
use crate::dialect::FileRole;
use crate::files::{self, Files};
use crate::limits;
use crate::material::{ImageRef, Material, StageSource};
use crate::video::{Video, VideoError};

/// The most files that an image can be made from, by its text alone.
fn most_files(image: &ImageRef) -> u64 {
    const CUBE_FACES: u64 = 6;
    if image.cube.is_some() {
        CUBE_FACES
    } else {
        1 + image.name.matches(',').count() as u64
    }
}

impl Library {
    /// The error for a material whose images and videos are past [`limits::MATERIAL_TEXELS`], by
    /// their headers. `texels_of` gives what [`image_texels`](Self::image_texels) does.
    pub(crate) fn over_limit(
        &self,
        material: &Material,
        texels_of: impl Fn(&ImageRef) -> u64,
    ) -> Option<Diagnostic> {
        if let Some(room) = limits::MATERIAL_TEXELS.checked_sub(self.video_texels(material)) {
            // Most materials fit whatever their files hold, and then no header is read.
            let at_most = material.images().map(most_files).sum::<u64>() * limits::IMAGE_TEXELS;
            if at_most <= room
                || self
                    .distinct_images(material)
                    .iter()
                    .map(texels_of)
                    .sum::<u64>()
                    <= room
            {
                return None;
            }
        }
        let millions = limits::MATERIAL_TEXELS >> 20;
        let message = format!(
            "this material's images and videos have more than the limit of {millions} million \
             texels in all, so none is loaded"
        );
        Some(Diagnostic::new(Code::OverLimit, message))
    }

    fn video_texels(&self, material: &Material) -> u64 {
        let mut texels = 0;
        for stage in &material.stages {
            if let Some(StageSource::Video { file, .. }) = stage.source.as_deref()
                && let Ok(video) = self.video(file)
            {
                texels += video.held_texels();
            }
        }
        texels
    }

    fn distinct_images(&self, material: &Material) -> foldhash::HashSet<ImageRef> {
        let images = material.images();
        images
            .map(|image| texture_key(image, self.dialect()))
            .collect()
    }

    /// The texels of the files that an image is made from, by their headers.
    pub(crate) fn image_texels(&self, files: &dyn Files, image: &ImageRef) -> u64 {
        let probed = self.loader_of(files).probe(image);
        probed.iter().flatten().map(|file| file.texels()).sum()
    }

    /// The video of a stage, or why the game shows black. `None` for a file that the game plays and
    /// idmtr does not.
    pub(crate) fn stage_video(
        &self,
        files: &dyn Files,
        file: &str,
    ) -> Result<Option<Arc<Video>>, Box<Diagnostic>> {
        let rules = self.dialect().rules().videos;
        let path = video_path(file);
        let error = if rules.plays_only_roq || files::has_extension(file, "roq") {
            match self.video(file) {
                Ok(video) => return Ok(Some(video)),
                Err(error) => error,
            }
        } else if files::exists(files, file) || files::exists(files, &path) {
            return Ok(None);
        } else {
            AssetError::Missing(path.clone())
        };
        if let AssetError::Missing(_) = error
            && let Some(extension) = rules.fallback
            && files::exists(files, &format!("{}.{extension}", files::stem(&path)))
        {
            return Ok(None);
        }
        Err(Box::new(self.explain_video_error(&error, &path)))
    }

    fn explain_video_error(&self, error: &AssetError, path: &str) -> Diagnostic {
        const EFFECT: &str = "the game shows black";
        let finding =
            |code| Diagnostic::new(code, error.to_string()).about(SubjectKind::Video, path);
        match error {
            AssetError::Missing(_) => {
                let hint = match self.suggest_path(path) {
                    Some(likely) if FileRole::Video.fits(&likely) => {
                        format!("did you mean `{likely}`?")
                    }
                    _ => "check the path".to_owned(),
                };
                finding(Code::MissingVideo).note(EFFECT).hint(hint)
            }
            AssetError::Video(_, VideoError::TooLarge(..)) => finding(Code::OverLimit),
            _ => finding(Code::BadVideo)
                .note(EFFECT)
                .hint("save the video as a RoQ file"),
        }
    }
}
