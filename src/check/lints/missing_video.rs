//! The lints `missing-video` and `bad-video`.

use super::{GameSubject, Lint, Subject};
use crate::diagnostic::{Code, Severity};
use crate::files::has_extension;
use crate::material::StageSource;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::MissingVideo,
    "A video is missing, so the stage is black.",
    "demo/screen { { videoMap loop video/intro.roq } }",
    "demo/screen { { map textures/wall } }",
)
.on_materials(check)
.on_game(check_own_videos);

pub(super) static BAD_VIDEO: Lint = Lint::new(
    Code::BadVideo,
    "A video is not a RoQ file, or is damaged, so the stage is black.",
    "demo/screen { { videoMap loop textures/wall.tga } }",
    "demo/screen { { map textures/wall } }",
);

fn check(subject: &mut Subject<'_>) {
    for stage in &subject.material.stages {
        let Some(StageSource::Video { file, .. }) = stage.source.as_deref() else {
            continue;
        };
        if let Err(finding) = subject.library.stage_video(subject.library.files(), file) {
            subject.report(subject.last_in(stage, Key::Video), *finding);
        }
        subject.library.trim_videos();
    }
}

/// Checks the game's own videos that have no finding yet. A GUI or the base's materials may play them.
fn check_own_videos(subject: &mut GameSubject<'_>) {
    let reported = subject
        .findings
        .iter()
        .filter_map(|finding| finding.subject.as_ref());
    let reported: foldhash::HashSet<_> = reported.map(|about| about.name.clone()).collect();
    let videos = subject
        .paths
        .iter()
        .filter(|path| has_extension(path, "roq") && path.contains('/'));
    for path in videos.filter(|path| !reported.contains(&path.to_ascii_lowercase())) {
        if let Err(finding) = subject.library.stage_video(subject.library.files(), path) {
            let names_it = |source: &StageSource| matches!(source, StageSource::Video { file, .. } if path.to_ascii_lowercase().ends_with(&file.to_ascii_lowercase()));
            let materials = subject.unchecked_materials();
            let mut sources = materials
                .iter()
                .flat_map(|material| &material.stages)
                .flat_map(|stage| stage.source.as_deref());
            let severity = if sources.any(names_it) {
                Severity::Error
            } else {
                Severity::Warning
            };
            subject.report(path, finding.with_severity(severity));
        }
        subject.library.trim_videos();
    }
}
