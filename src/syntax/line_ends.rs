//! Line ends of classic Mac OS, which end no comment.

use memchr::{memchr_iter, memmem, memrchr2};

use crate::diagnostic::{Code, Diagnostic, Span};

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

/// The error for such a line end, and its place.
pub(crate) fn swallowed_lines(text: &[u8]) -> Option<(Span, Diagnostic)> {
    let at = carriage_return_in_comment(text)?;
    let message = "this line ends in a carriage return alone, which does not end its comment";
    let error = Diagnostic::new(Code::BadToken, message)
        .note("the game takes the lines after it as part of the comment")
        .hint("save the file with Windows or Unix line ends");
    Some((Span::new(at, at + 1), error))
}
