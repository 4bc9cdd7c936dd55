//! The lints `missing-video` and `bad-video`.

use super::{Lint, Subject};
use crate::diagnostic::Code;
use crate::material::StageSource;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::MissingVideo,
    "A video is missing, so the stage is black.",
    "demo/screen { { videoMap loop video/intro.roq } }",
    "demo/screen { { map textures/wall } }",
)
.on_materials(check);

pub(super) static BAD_VIDEO: Lint = Lint::new(
    Code::BadVideo,
    "A video is not a RoQ file, or is damaged, so the stage is black.",
    "demo/screen { { videoMap loop textures/wall.tga } }",
    "demo/screen { { map textures/wall } }",
);

fn check(subject: &mut Subject<'_>) {
    for stage in &subject.material.stages {
        let Some(StageSource::Video { file, .. }) = stage.source.as_deref() else { continue };
        if let Some(Err(finding)) = subject.library.stage_video(file) {
            subject.report(subject.last_in(stage, Key::Video), *finding);
        }
        subject.library.trim_videos();
    }
}
