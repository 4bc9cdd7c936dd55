//! The lint `nested-comment`.

use super::{FileSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, Span};

pub(super) static LINT: Lint = Lint::new(
    Code::NestedComment,
    "Comments do not nest: the first `*/` ends them all. The game prints a warning for each `/*` \
     inside a comment.",
    "demo/wall
{
    /* noShadows /* too dark */
    diffusemap textures/wall
}",
    "demo/wall
{
    /* noShadows: too dark */
    diffusemap textures/wall
}",
)
.on_files(check);

const OPEN: &[u8] = b"/*";
const CLOSE: &[u8] = b"*/";

/// The offset of the first `/*` inside a comment. A slash after a star closes the comment, whatever
/// follows it.
fn inner_opening(comment: &[u8]) -> Option<usize> {
    // A comment that is never closed has a finding of its own.
    let closing_star = 1 + memchr::memmem::find(comment.get(1..)?, CLOSE)?;
    let inside = comment.get(OPEN.len()..=closing_star)?;
    Some(OPEN.len() + memchr::memmem::find(inside, OPEN)?)
}

fn check(subject: &mut FileSubject<'_>) {
    for &comment in &subject.file.cut.block_comments {
        let Some(offset) = inner_opening(subject.text(comment)) else {
            continue;
        };
        let outer = comment.start as usize;
        let opening = subject.file.source.at(Span::new(outer, outer + OPEN.len()));
        let warning = Diagnostic::new(Code::NestedComment, "this `/*` is inside a comment")
            .also(opening, "the comment starts here")
            .note("the game warns, and the first `*/` ends the whole comment")
            .hint("remove it, or comment the lines out with `//`");
        let inner = outer + offset;
        let span = Span::new(inner, inner + OPEN.len());
        // In `/*/`, the star also belongs to the comment's end.
        let shares_star = subject.text(comment)[offset + 1..].starts_with(CLOSE);
        let kept = if shares_star { "*" } else { "" };
        subject.report(
            span,
            subject.repaired(warning, Some((span, kept.to_owned()))),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slash_that_does_not_close_the_comment_opens_another() {
        assert_eq!(inner_opening(b"/* a /* b */"), Some(5));
        assert_eq!(inner_opening(b"/* a /*/"), Some(5));
        assert_eq!(inner_opening(b"/* a */*"), None);
        assert_eq!(inner_opening(b"/*/*"), None);
        assert_eq!(inner_opening(b"/* a /* b"), None);
    }
}
