//! The lint `utf16-file`.

use super::{FileSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::files::is_utf16;

pub(super) static LINT: Lint = Lint::new(
    Code::Utf16File,
    "A zero byte ends a file, so the engine reads nothing of one that is saved as UTF-16.",
    "// Saved as UTF-16, which Notepad calls Unicode.
demo/wall { noShadows }",
    "// Saved as UTF-8.
demo/wall { noShadows }",
)
.on_files(check);

/// The first line end of classic Mac OS that a `//` comment runs over, with text after it.
fn carriage_return_in_comment(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'\r', text).find(|&at| {
        let after = text[at + 1..]
            .iter()
            .take(80)
            .find(|&&byte| byte == b'\n' || !byte.is_ascii_whitespace());
        let line = || &text[memchr::memrchr2(b'\n', b'\r', &text[..at]).unwrap_or(0)..at];
        after.is_some_and(|&byte| byte != b'\n') && memchr::memmem::find(line(), b"//").is_some()
    })
}

pub(in crate::check) fn check(subject: &mut FileSubject<'_>) {
    let text = subject.file.source.text();
    if is_utf16(text) {
        subject.report(
            Span::default(),
            Diagnostic::new(Code::Utf16File, "this file is saved as UTF-16")
                .note("the game reads none of it")
                .hint("save it as UTF-8"),
        );
    } else if let Some(at) = memchr::memchr(0, text).filter(|&at| text[at..].contains(&b'{')) {
        subject.report(
            Span::new(at, at + 1),
            Diagnostic::new(Code::BadToken, "a zero byte ends the file here")
                .note("the game loses all that follows")
                .hint("remove it"),
        );
    } else if let Some(at) = carriage_return_in_comment(text) {
        let error = Diagnostic::new(
            Code::BadToken,
            "this line ends in a carriage return alone, which does not end its comment",
        )
        .note("the game takes the lines after it as part of the comment");
        subject.report(
            Span::new(at, at + 1),
            error.hint("save the file with Windows or Unix line ends"),
        );
    }
}
