//! The lint `hidden-file`.

use super::{FileSubject, Lint};
use crate::diagnostic::{
    Code, Diagnostic, Severity, Source, Span, SubjectKind, count, quote, quote_some,
};
use crate::dialect::{DdsPreference, DeclarationKind};
use crate::files::stem;
use crate::image::{ImageError, ImageFile, is_light_image};
use crate::library::{DeclFile, Library};
use crate::limits;
use crate::material::{ImageRef, Usage};

pub(super) static LINT: Lint = Lint::without_examples(
    Code::HiddenFile,
    "One file hides another. A mod's `materials/lights.mtr` hides the base's file of that name, and every declaration in it is lost; if none is, this is a note. A base's `.dds` or `.tga` can hide a mod's new image.",
)
.on_files(check);

/// The other files that have the path of this one, which the engine therefore never reads.
pub(in crate::check) fn hidden_copies(library: &Library, file: &DeclFile) -> Vec<DeclFile> {
    let path = &file.source.origin().path;
    if library.files().read_all(path, 0).len() < 2 {
        return Vec::new();
    }
    let copies = library
        .files()
        .read_all(path, limits::TEXT_BYTES)
        .into_iter()
        .skip(1);
    let different = copies.filter(|copy| copy.bytes != file.source.text());
    different
        .map(|copy| {
            DeclFile::new(
                path,
                Source::new(copy.origin, copy.bytes),
                library.dialect(),
            )
        })
        .collect()
}

fn check(subject: &mut FileSubject<'_>) {
    for hidden in hidden_copies(subject.library, subject.file) {
        let declared = hidden
            .entries()
            .filter(|found| found.kind() != DeclarationKind::Other);
        let lost = declared.filter(|found| {
            subject
                .index
                .find_canonical(found.kind(), found.name())
                .is_none()
        });
        let lost: Vec<_> = lost.map(|found| found.name()).collect();
        let other = hidden.source.origin();
        let finding = if !lost.is_empty() {
            let message = format!(
                "this file hides {other}, so the game loses {}",
                count(lost.len(), "declaration")
            );
            Diagnostic::new(Code::HiddenFile, message)
                .note(format!("nothing else declares {}", quote_some(lost.iter())))
                .hint("give this file a name of its own")
        } else if hidden
            .entries()
            .any(|found| found.kind() != DeclarationKind::Other)
        {
            let message = format!(
                "this file is read in place of {other}; every name in that is still declared"
            );
            Diagnostic::new(Code::HiddenFile, message).with_severity(Severity::Note)
        } else {
            continue;
        };
        subject.report(Span::default(), finding);
    }
}

/// The `.dds` file that the game takes for an image on some presets although idmtr takes the sources, and when.
pub(in crate::check) fn hiding_stand_in(
    library: &Library,
    image: &ImageRef,
) -> Option<(ImageFile, &'static str)> {
    if image.cube.is_some()
        || library.dialect().rules().images.dds?.preference != DdsPreference::BelowUltra
    {
        return None;
    }
    let stand_in = library.probe_stand_in(&image.name)?.ok()?;
    let presets = if is_light_image(&image.name) {
        "on the Low preset"
    } else if library.image_loader().usage_of(image) == Usage::Bump {
        "on the Medium and Low presets"
    } else {
        "on every preset below Ultra"
    };
    Some((stand_in, presets))
}

fn hidden_image(own: &ImageFile, winner: &ImageFile, when: &str) -> Diagnostic {
    let message = format!(
        "the base's {} hides your {}",
        quote(&winner.origin.path),
        quote(&own.origin.path)
    );
    Diagnostic::new(Code::HiddenFile, message)
        .note(format!("the game draws {} {when}", winner.origin))
        .hint(format!(
            "ship your own {} too, or give the image a new name",
            quote(&winner.origin.path)
        ))
        .about(SubjectKind::Image, &own.origin.path)
}

/// The warning for a file of the game's own if its name, written without an extension, leads to one of the base's.
pub(super) fn hidden_by_other_format(library: &Library, own: &ImageFile) -> Option<Diagnostic> {
    let image = ImageRef::named(stem(&own.origin.path));
    let results = library.image_loader().probe(&image);
    own.dds
        .is_none()
        .then(|| hidden_sources(library, &image, &results))
        .flatten()
}

/// The warning if a file of the base wins over one that the game has of its own for an image.
pub(super) fn hidden_sources(
    library: &Library,
    image: &ImageRef,
    results: &[Result<ImageFile, ImageError>],
) -> Option<Diagnostic> {
    let mut files = results.iter().flatten();
    if let Some(own) = files
        .clone()
        .find(|file| file.origin.layer == 0 && file.dds.is_none())
        && let Some((stand_in, presets)) = hiding_stand_in(library, image)
        && stand_in.origin.layer > 0
    {
        return Some(hidden_image(own, &stand_in, presets));
    }
    files.find_map(|winner| {
        if winner.origin.layer == 0 {
            return None;
        }
        // A `.dds` stands in for all the files of a program, and another file only for those of its own stem.
        let stands_for = if winner.dds.is_some() {
            &image.name
        } else {
            winner.origin.path.as_str()
        };
        let mut names = stands_for
            .split([' ', '(', ')', ','])
            .filter(|name| !name.is_empty());
        let own = names.find_map(|name| library.image_loader().probe_own(stem(name)))?;
        Some(hidden_image(&own, winner, "in its place"))
    })
}
