//! The lint `hidden-file`.

use super::image_files::words_of;
use super::{FileSubject, Lint};
use crate::diagnostic::{
    Code, Diagnostic, Severity, Source, Span, SubjectKind, count, quote, quote_some,
};
use crate::dialect::DdsPreference;
use crate::files::stem;
use crate::image::{ImageError, ImageFile, is_light_image};
use crate::library::{DeclFile, Index, Library};
use crate::limits;
use crate::material::{ImageRef, Usage};

pub(super) static LINT: Lint = Lint::without_examples(
    Code::HiddenFile,
    "One file hides another. A mod's `materials/lights.mtr` hides the base's file of that name, \
     and every declaration in it is lost; if none is, this is a note. A base's `.dds` or `.tga` \
     can hide a mod's new image.",
)
.on_files(check);

/// The other files that have the path of this one, which the engine therefore never reads.
pub(in crate::check) fn hidden_copies(library: &Library, file: &DeclFile) -> Vec<DeclFile> {
    let path = &file.source.origin().path;
    if library.files().read_all(path, 0).len() < 2 {
        return Vec::new();
    }
    let copies = library.files().read_all(path, limits::TEXT_BYTES);
    copies
        .into_iter()
        .skip(1)
        .filter(|copy| copy.bytes != file.source.text())
        .map(|copy| Source::new(copy.origin, copy.bytes))
        .map(|source| DeclFile::new(path, source, library.dialect()))
        .collect()
}

fn hidden_declarations(index: &Index, hidden: &DeclFile) -> Diagnostic {
    let lost: Vec<_> = hidden
        .indexed()
        .filter(|found| index.find_canonical(found.kind(), found.name()).is_none())
        .map(|found| found.name())
        .collect();
    let other = hidden.source.origin();
    if lost.is_empty() {
        let message =
            format!("this file is read in place of {other}; every name in that is still declared");
        return Diagnostic::new(Code::HiddenFile, message).with_severity(Severity::Note);
    }
    let declarations = count(lost.len(), "declaration");
    let message = format!("this file hides {other}, so the game loses {declarations}");
    Diagnostic::new(Code::HiddenFile, message)
        .note(format!("nothing else declares {}", quote_some(lost.iter())))
        .hint("give this file a name of its own")
}

fn check(subject: &mut FileSubject<'_>) {
    for hidden in hidden_copies(subject.library, subject.file) {
        if hidden.indexed().next().is_some() {
            subject.report(Span::default(), hidden_declarations(subject.index, &hidden));
        }
    }
}

/// A `.dds` file that the game takes for an image on some presets, although idmtr takes the
/// sources.
pub(in crate::check) struct StandIn {
    pub file: ImageFile,
    /// Which presets, in words.
    pub when: &'static str,
}

pub(in crate::check) fn hiding_stand_in(library: &Library, image: &ImageRef) -> Option<StandIn> {
    let rules = library.dialect().rules().images.dds?;
    if image.cube.is_some() || rules.preference != DdsPreference::BelowUltra {
        return None;
    }
    let file = library.probe_stand_in(&image.name)?.ok()?;
    let when = if is_light_image(&image.name) {
        "on the Low preset"
    } else if library.image_loader().usage_of(image) == Usage::Bump {
        "on the Medium and Low presets"
    } else {
        "on every preset below Ultra"
    };
    Some(StandIn { file, when })
}

fn hidden_image(own: &ImageFile, winner: &ImageFile, when: &str) -> Diagnostic {
    let hider = quote(&winner.origin.path);
    let message = format!("the base's {hider} hides your {}", quote(&own.origin.path));
    let hint = format!("ship your own {hider} too, or give the image a new name");
    Diagnostic::new(Code::HiddenFile, message)
        .note(format!("the game draws {} {when}", winner.origin))
        .hint(hint)
        .about(SubjectKind::Image, &own.origin.path)
}

/// The warning for a file of the game's own if its name, written without an extension, leads to one
/// of the base's.
pub(super) fn hidden_by_other_format(library: &Library, own: &ImageFile) -> Option<Diagnostic> {
    if own.dds.is_some() {
        return None;
    }
    let image = ImageRef::named(stem(&own.origin.path));
    hidden_sources(library, &image, &library.image_loader().probe(&image))
}

/// The warning if a file of the base wins over one that the game has of its own for an image.
pub(super) fn hidden_sources(
    library: &Library,
    image: &ImageRef,
    results: &[Result<ImageFile, ImageError>],
) -> Option<Diagnostic> {
    let files = || results.iter().flatten();
    if let Some(own) = files().find(|file| file.origin.layer == 0 && file.dds.is_none())
        && let Some(stand_in) = hiding_stand_in(library, image)
        && stand_in.file.origin.layer > 0
    {
        return Some(hidden_image(own, &stand_in.file, stand_in.when));
    }
    let loader = library.image_loader();
    for winner in files().filter(|file| file.origin.layer > 0) {
        // A `.dds` stands in for all the files of a program, and another file only for those of its
        // own stem.
        let stands_for: &str = match winner.dds {
            Some(_) => &image.name,
            None => &winner.origin.path,
        };
        if let Some(own) = words_of(stands_for).find_map(|name| loader.probe_own(stem(name))) {
            return Some(hidden_image(&own, winner, "in its place"));
        }
    }
    None
}
