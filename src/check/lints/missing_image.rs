//! The lint `missing-image`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::image::is_builtin;
use crate::material::{ImageRef, Material, Stage};
use crate::syntax::image_name_in;

pub(super) static LINT: Lint = Lint::new(
    Code::MissingImage,
    "No file is found for an image, so the game draws `_default`, which is black. For a \
     `qer_editorimage` it is a warning.",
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

/// Where the file that a finding is about is named within an image's program.
fn name_in(subject: &Subject<'_>, image: &ImageRef, finding: &Diagnostic) -> Option<Span> {
    let name = &finding.subject.as_ref()?.name;
    subject
        .image_files()
        .map(|token| token.span)
        .filter(|span| image.span.touches(span.start as usize))
        .find(|&span| {
            image_name_in(subject.tree.dialect, subject.text(span)).eq_ignore_ascii_case(name)
        })
}

/// Whether a stage's image was written for it, and not copied from another stage.
fn has_own_image(material: &Material, stage: &Stage) -> bool {
    if !stage.implicit {
        return true;
    }
    let Some(span) = stage.image.as_ref().map(|image| image.span) else {
        return false;
    };
    let written_stages = material.stages.iter().filter(|other| !other.implicit);
    let mut written_images = written_stages.flat_map(Stage::images);
    !span.range().is_empty() && written_images.all(|image| image.span != span)
}

fn check_image(subject: &mut Subject<'_>, image: &ImageRef) {
    for finding in subject.probe(image).iter() {
        let mut finding = finding.clone();
        let name = name_in(subject, image, &finding);
        if name.is_none() {
            // It would replace the whole program.
            finding.replacement = None;
        }
        subject.report(name.unwrap_or(image.span), finding);
    }
}

fn check_editor_image(subject: &mut Subject<'_>, image: &ImageRef) {
    for error in subject.probe(image).iter().filter(|it| it.is_error()) {
        let mut warning = error.clone().with_severity(Severity::Warning);
        warning.notes = vec!["only the map editor shows this image".to_owned()];
        subject.report(image.span, warning);
    }
}

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    let library = subject.library;
    let stages = material
        .stages
        .iter()
        .filter(|stage| has_own_image(material, stage));
    for image in stages
        .flat_map(Stage::images)
        .chain(material.light_images())
    {
        if !is_builtin(&image.name, library.dialect()) {
            check_image(subject, image);
        }
    }
    // `missing-argument` reports an `=`.
    if let Some(image) = &material.editor_image
        && &*image.name != "="
    {
        check_editor_image(subject, image);
    }
    let texels_of = |image: &ImageRef| subject.checker.probes.texels(library, image);
    if let Some(first) = material.stages.first()
        && let Some(refusal) = library.over_limit(material, texels_of)
    {
        subject.report(first.span, refusal);
    }
}
