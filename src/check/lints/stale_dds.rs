//! The lint `stale-dds`.

use super::Lint;
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::image::ImageFile;
use crate::library::Library;
use crate::material::ImageRef;

pub(super) static LINT: Lint = Lint::without_examples(
    Code::StaleDds,
    "An image has changed since `idmtr compress` made its `.dds`. The game compares no dates, so \
     players get the old picture.",
);

/// The warning for an image's own `.dds` file, if it was made of other sources.
pub(super) fn check(library: &Library, image: &ImageRef, file: &ImageFile) -> Option<Diagnostic> {
    let stamp = file.dds?.stamp?;
    let path = &file.origin.path;
    let stand_in = library.image_loader().stand_in_for(&image.name)?;
    let source = library
        .source_newer_than(image, stamp)
        .filter(|_| stand_in.eq_ignore_ascii_case(path))?;
    let source = if image.name.contains('(') {
        "its sources".to_owned()
    } else {
        quote(&source.origin.path)
    };
    let warning = Diagnostic::new(
        Code::StaleDds,
        format!("{} is older than {source}", quote(path)),
    )
    .note("players who get the `.dds` see the old picture")
    .hint("run `idmtr compress`");
    Some(warning)
}
