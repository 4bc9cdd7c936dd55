//! The lint `utf16-file`.

use memchr::memchr;

use super::{FileSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::files::is_utf16;
use crate::syntax::swallowed_lines;

pub(super) static LINT: Lint = Lint::new(
    Code::Utf16File,
    "A zero byte ends a file, so the engine reads nothing of one that is saved as UTF-16.",
    "// Saved as UTF-16, which Notepad calls Unicode.
demo/wall { noShadows }",
    "// Saved as UTF-8.
demo/wall { noShadows }",
)
.on_files(check);

pub(in crate::check) fn check(subject: &mut FileSubject<'_>) {
    let text = subject.file.source.text();
    if is_utf16(text) {
        let error = Diagnostic::new(Code::Utf16File, "this file is saved as UTF-16")
            .note("the game reads none of it")
            .hint("save it as UTF-8");
        subject.report(Span::default(), error);
    } else if let Some(at) = memchr(0, text)
        && text[at..].contains(&b'{')
    {
        let error = Diagnostic::new(Code::BadToken, "a zero byte ends the file here")
            .note("the game loses all that follows")
            .fix("remove it", "");
        subject.report(Span::new(at, at + 1), error);
    } else if let Some((span, error)) = swallowed_lines(text) {
        subject.report(span, error);
    }
}
