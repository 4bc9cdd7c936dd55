//! The lint `dotted-name`.

use super::{FileSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::syntax::DeclarationKind;

pub(super) static LINT: Lint = Lint::new(
    Code::DottedName,
    "A name loses everything from its last dot on, even when that dot is in a folder.",
    "demo/v1.2/wall { noShadows }",
    "demo/v1_2/wall { noShadows }",
)
.on_files(check);

fn check(subject: &mut FileSubject<'_>) {
    for found in subject
        .file
        .entries()
        .filter(|found| found.kind() != DeclarationKind::Other)
    {
        let span = found.declaration().name.span;
        let written = subject.text(span);
        if memchr::memrchr(b'.', written)
            .is_some_and(|dot| memchr::memchr2(b'/', b'\\', &written[dot..]).is_some())
        {
            let warning = Diagnostic::new(
                Code::DottedName,
                format!("this declares {}", quote(found.name())),
            )
            .note("the engine takes all after the last dot for an extension");
            subject.report(span, warning.hint("remove the dot"));
        }
    }
}
