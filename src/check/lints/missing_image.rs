//! The lint `missing-image`.

use std::sync::Arc;

use super::{Lint, Subject};
use crate::check::Checker;
use crate::diagnostic::{Code, Diagnostic, Origin, quote};
use crate::image::{ImageError, ImageFile, is_builtin};
use crate::library::Library;
use crate::material::{ImageRef, StageSource};
use crate::syntax::{ImageStep, image_name};
use crate::{files, sync};

pub(super) static LINT: Lint = Lint::new(
    Code::MissingImage,
    "No file is found for an image, so the game draws `_default`, which is black.",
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
);

/// What else is found while looking for a material's files.
pub(super) static RELATED: [Lint; 6] = [
    Lint::new(
        Code::BadImage,
        "The file is there, but the engine cannot load it: a PNG in Doom 3, a TGA with a palette, a file that is cut short, or cube faces of different sizes.",
        "demo/wall { diffusemap textures/photo.png }",
        "demo/wall { diffusemap textures/wall.tga }",
    ),
    Lint::new(
        Code::ImageShrinks,
        "A side that is not a power of two is rounded down as the image loads, which blurs it.",
        "demo/wall { diffusemap textures/size_24x16 }",
        "demo/wall { diffusemap textures/wall }",
    ),
    Lint::new(
        Code::CapitalFolder,
        "On Linux the engine looks for loose files only in folders whose names are lower case.",
        "// The folder on disk is named Props.\ndemo/wall { diffusemap Props/crate }",
        "demo/wall { diffusemap textures/wall }",
    ),
    Lint::new(
        Code::DdsOnly,
        "An image exists only in `dds/`, which Doom 3 does not read on its Ultra preset.",
        "demo/wall { diffusemap textures/compressed }",
        "demo/wall { diffusemap textures/wall }",
    ),
    Lint::new(
        Code::BadVideo,
        "A video is not a RoQ file, or is damaged, so the stage is black.",
        "demo/screen { { videoMap loop textures/wall.tga } }",
        "demo/screen { { map textures/wall } }",
    ),
    Lint::new(
        Code::MissingVideo,
        "A video is missing, so the stage is black.",
        "demo/screen { { videoMap loop video/intro.roq } }",
        "demo/screen { { map textures/wall } }",
    ),
];

/// The warning for a loose file below a folder with capitals.
pub(super) fn capital_folder(origin: &Origin) -> Option<Diagnostic> {
    let folder = origin
        .path
        .rsplit_once('/')
        .filter(|(folder, _)| !origin.archived && folder.contains(|c: char| c.is_ascii_uppercase()))?
        .0;
    let warning = Diagnostic::new(Code::CapitalFolder, format!("the folder {} has capitals", quote(folder)))
        .note("on Linux the game does not find the files in it");
    Some(warning.hint("rename it to lower case, or pack it into a .pk4"))
}

fn shrinks(file: &ImageFile) -> Option<Diagnostic> {
    let ([width, height], [new_width, new_height]) = (file.size, file.loaded_size);
    (file.size != file.loaded_size).then(|| {
        Diagnostic::new(
            Code::ImageShrinks,
            format!(
                "{} is {width}x{height}, and the game shrinks it to {new_width}x{new_height}",
                quote(&file.origin.path)
            ),
        )
        .hint("make each side a power of two")
    })
}

/// The findings about an image, each with the name of the file that it concerns if that is missing.
fn probe(checker: &Checker, library: &Library, image: &ImageRef) -> Arc<[(Option<Box<str>>, Diagnostic)]> {
    let findings = |result: Result<ImageFile, ImageError>| match result {
        // What a base game's own images do is not the mod's to fix.
        Ok(file) if file.origin.layer > 0 => Vec::new(),
        Ok(file) => [shrinks(&file), capital_folder(&file.origin), library.dds_only(&file)]
            .into_iter()
            .flatten()
            .map(|finding| (None, finding))
            .collect(),
        Err(error) => vec![(
            if let ImageError::Missing { name, .. } = &error { Some(name.as_str().into()) } else { None },
            library.explain_image_error(&error),
        )],
    };
    // BFG ships its images already converted, in containers that idmtr does not open.
    let has_containers = || library.files().list("").iter().any(|entry| files::has_extension(&entry.name, "resources"));
    let is_packed = library.dialect().reads(crate::dialect::FileRole::Container, "a.resources")
        && *checker.has_containers.get_or_init(has_containers);
    library
        .image_loader()
        .probe(image)
        .into_iter()
        .flat_map(findings)
        .filter(|(missing, _)| !is_packed || missing.is_none())
        .collect()
}

pub(super) fn check(subject: &mut Subject<'_>) {
    let (material, library, probes) = (subject.material, subject.library, &subject.checker.probes);
    let written = material
        .stages
        .iter()
        .filter(|stage| !stage.implicit || stage.image.as_ref().is_some_and(|image| image.span.start > stage.span.end));
    for image in written
        .flat_map(|stage| stage.images())
        .chain(&material.falloff_image)
        .filter(|image| !is_builtin(&image.name, library.dialect()))
    {
        let key = (image.name.clone(), image.cube);
        let known = sync::read(probes).get(&key).cloned();
        let findings = known.unwrap_or_else(|| {
            let findings = probe(subject.checker, library, image);
            sync::write(probes).insert(key, Arc::clone(&findings));
            findings
        });
        for (name, finding) in findings.iter() {
            let mut tokens = subject
                .tree
                .image_steps
                .iter()
                .filter_map(|step| if let ImageStep::File(Some(token)) = step { Some(token.span) } else { None });
            let token = tokens.find(|&span| {
                image.span.touches(span.start as usize)
                    && name.as_ref().is_some_and(|name| image_name(subject.text(span)).eq_ignore_ascii_case(name))
            });
            let replacement = finding.replacement.clone().filter(|_| token.is_some());
            subject.report(token.unwrap_or(image.span), Diagnostic { replacement, ..finding.clone() });
        }
    }
    for stage in &material.stages {
        let Some(StageSource::Video { file, .. }) = stage.source.as_deref() else { continue };
        if let Some(Err(finding)) = library.stage_video(file) {
            subject.report(stage.span, *finding);
        }
    }
}

pub(super) fn check_file(subject: &mut super::FileSubject<'_>) {
    if let Some(warning) = capital_folder(subject.file.source.origin()) {
        subject.report(Default::default(), warning);
    }
}
