//! The lint `utf16-file`.

use memchr::{memchr, memchr_iter, memmem, memrchr2};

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

/// Whether text follows a carriage return before any line feed does.
fn ends_line_alone(text: &[u8], at: usize) -> bool {
    /// This keeps a file of nothing but carriage returns from taking quadratic time.
    const LOOKAHEAD: usize = 80;
    let mut following = text[at + 1..].iter().take(LOOKAHEAD);
    let next = following.find(|&&byte| byte == b'\n' || !byte.is_ascii_whitespace());
    next.is_some_and(|&byte| byte != b'\n')
}

/// The first line end of classic Mac OS that a `//` comment runs over, with text after it.
fn carriage_return_in_comment(text: &[u8]) -> Option<usize> {
    let ends_comment = |at: usize| {
        let line_start = memrchr2(b'\n', b'\r', &text[..at]).unwrap_or(0);
        memmem::find(&text[line_start..at], b"//").is_some()
    };
    memchr_iter(b'\r', text).find(|&at| ends_line_alone(text, at) && ends_comment(at))
}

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
    } else if let Some(at) = carriage_return_in_comment(text) {
        let message = "this line ends in a carriage return alone, which does not end its comment";
        let error = Diagnostic::new(Code::BadToken, message)
            .note("the game takes the lines after it as part of the comment")
            .hint("save the file with Windows or Unix line ends");
        subject.report(Span::new(at, at + 1), error);
    }
}
