//! The lint `stale-bimage`.

use super::Lint;
use crate::diagnostic::{Code, Diagnostic, SubjectKind, quote};
use crate::library::Library;
use crate::material::ImageRef;

pub(super) static LINT: Lint = Lint::without_examples(
    Code::StaleBimage,
    "BFG or RBDOOM takes a `.bimage` file in place of a source that shows another picture. RBDOOM \
     does so if the source is in an archive, and BFG whenever the game has a `.resources` file. \
     The pictures are compared, so a change that is no larger than compression's is not found.",
);

/// The warning for an image whose sources, or whose `.bimage` file, are the game's own.
pub(super) fn check(library: &Library, image: &ImageRef) -> Option<Diagnostic> {
    let preferred = library
        .image_loader()
        .preferred(image, |origin| origin.layer == 0)?;
    if !preferred.is_stale {
        return None;
    }
    let source = preferred.sources.iter().min_by_key(|origin| origin.layer)?;
    let converted = &preferred.converted;
    let message = format!(
        "the game takes {} in place of {}, which shows another picture",
        quote(&converted.path),
        quote(&source.path)
    );
    let hint = if converted.layer == 0 {
        "delete the `.bimage` file, and let the game make it again"
    } else {
        "give the image a new name, or ship a `.bimage` file made from yours"
    };
    let warning = Diagnostic::new(Code::StaleBimage, message)
        .note(format!("players see {converted}"))
        .hint(hint)
        .about(SubjectKind::Image, &source.path);
    Some(warning)
}
