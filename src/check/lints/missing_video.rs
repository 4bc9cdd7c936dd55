//! The lints `missing-video` and `bad-video`.

use super::{GameSubject, Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::files::has_extension;
use crate::library::{Library, video_path};
use crate::material::{Stage, StageSource};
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

fn video_of(stage: &Stage) -> Option<&str> {
    match stage.source.as_deref()? {
        StageSource::Video { file, .. } => Some(file),
        _ => None,
    }
}

/// Why the game shows black for a video, if it does. The video itself is not kept.
fn fault_of(library: &Library, file: &str) -> Option<Diagnostic> {
    let fault = library.stage_video(library.files(), file).err();
    library.trim_videos();
    fault.map(|fault| *fault)
}

fn check(subject: &mut Subject<'_>) {
    for stage in &subject.material.stages {
        if let Some(file) = video_of(stage)
            && let Some(fault) = fault_of(subject.library, file)
        {
            subject.report(subject.last_in(stage, |key| key == Key::Video), fault);
        }
    }
}

/// Whether a material that was not checked plays the video at a lower-case path.
fn is_played(subject: &GameSubject<'_>, path: &str) -> bool {
    let materials = subject.unchecked_materials();
    let stages = materials.iter().flat_map(|material| &material.stages);
    let mut files = stages.filter_map(video_of);
    files.any(|file| video_path(file) == path)
}

/// Checks the game's own videos that have no finding yet. A GUI or the base's materials may play
/// them.
fn check_own_videos(subject: &mut GameSubject<'_>) {
    // A name with no folder would be looked for in `video/`.
    let is_video = |path: &&String| has_extension(path, "roq") && path.contains('/');
    let paths: Vec<_> = subject.paths.iter().filter(is_video).collect();
    if paths.is_empty() {
        return;
    }
    let findings = subject.findings.iter();
    let about = findings.filter_map(|finding| finding.subject.as_ref());
    let videos = about.filter(|about| has_extension(&about.name, "roq"));
    let reported: foldhash::HashSet<_> = videos.map(|about| about.name.clone()).collect();
    for path in paths {
        let key = path.to_ascii_lowercase();
        if !reported.contains(&key)
            && let Some(fault) = fault_of(subject.library, path)
        {
            let severity = if is_played(subject, &key) {
                Severity::Error
            } else {
                Severity::Warning
            };
            subject.report(path, fault.with_severity(severity));
        }
    }
}
