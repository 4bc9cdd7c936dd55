//! The lint `missing-image`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::image::is_builtin;
use crate::material::{ImageRef, Stage};
use crate::syntax::{ImageStep, image_name};

pub(super) static LINT: Lint = Lint::new(
    Code::MissingImage,
    "No file is found for an image, so the game draws `_default`, which is black. For a `qer_editorimage` it is a warning.",
    "demo/wall
{
    {
        map textures/wal
    }
}",
    "demo/wall
{
    {
        map textures/wall
    }
}",
)
.on_materials(check);

/// Where a file is named within an image's program.
fn name_in(subject: &Subject<'_>, image: &ImageRef, name: &str) -> Option<Span> {
    subject.tree.image_steps.iter().find_map(|step| {
        let ImageStep::File(Some(token)) = step else {
            return None;
        };
        let is_it = image.span.touches(token.span.start as usize)
            && image_name(subject.text(token.span)).eq_ignore_ascii_case(name);
        is_it.then_some(token.span)
    })
}

/// Whether a stage's image was written for it, and not copied from another stage.
fn has_own_image(stage: &Stage) -> bool {
    !stage.implicit
        || stage
            .image
            .as_ref()
            .is_some_and(|image| image.span.start > stage.span.end)
}

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    let library = subject.library;
    let written = material
        .stages
        .iter()
        .filter(|stage| has_own_image(stage))
        .flat_map(Stage::images);
    for image in written
        .chain(&material.falloff_image)
        .filter(|image| !is_builtin(&image.name, library.dialect()))
    {
        for finding in subject.checker.probes.findings(library, image).iter() {
            let token = finding
                .subject
                .as_ref()
                .and_then(|about| name_in(subject, image, &about.name));
            let replacement = finding.replacement.clone().filter(|_| token.is_some());
            subject.report(
                token.unwrap_or(image.span),
                Diagnostic {
                    replacement,
                    ..finding.clone()
                },
            );
        }
    }
    if let Some(image) = material
        .editor_image
        .as_ref()
        .filter(|image| &*image.name != "=")
    {
        for finding in subject
            .checker
            .probes
            .findings(library, image)
            .iter()
            .filter(|finding| finding.is_error())
        {
            let notes = vec!["only the map editor shows this image".to_owned()];
            subject.report(
                image.span,
                Diagnostic {
                    notes,
                    severity: Severity::Warning,
                    ..finding.clone()
                },
            );
        }
    }
    if let (Some(refusal), Some(first)) = (
        library.over_limit(library.files(), material),
        material.stages.first(),
    ) {
        subject.report(first.span, refusal);
    }
}
