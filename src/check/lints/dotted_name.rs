//! The lint `dotted-name`.

use memchr::{memchr2, memrchr};

use super::{FileSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, quote};

pub(super) static LINT: Lint = Lint::new(
    Code::DottedName,
    "A name loses everything from its last dot on, even when that dot is in a folder.",
    "demo/v1.2/wall { noShadows }",
    "demo/v1_2/wall { noShadows }",
)
.on_files(check);

fn check(subject: &mut FileSubject<'_>) {
    for found in subject.file.indexed() {
        let span = found.declaration().name.span;
        let written = subject.text(span);
        if let Some(dot) = memrchr(b'.', written)
            && memchr2(b'/', b'\\', &written[dot..]).is_some()
        {
            let message = format!("this declares {}", quote(found.name()));
            let warning = Diagnostic::new(Code::DottedName, message)
                .note("the engine takes all after the last dot for an extension")
                .hint("remove the dot");
            subject.report(span, warning);
        }
    }
}
