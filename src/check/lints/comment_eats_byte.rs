//! The lint `comment-eats-byte`.

use super::{FileSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, Span, quote};

pub(super) static LINT: Lint = Lint::new(
    Code::CommentEatsByte,
    "The engine skips the one character after `*/`, whatever it is.",
    "demo/wall
{
    {
        map textures/wall
        scale /* wide */25, 1
    }
}",
    "demo/wall
{
    {
        map textures/wall
        scale /* wide */ 25, 1
    }
}",
);

pub(super) fn check(subject: &mut FileSubject<'_>) {
    for &comment in &subject.file.cut.block_comments {
        let [.., b'*', b'/', eaten @ b'!'..=b'~'] = *subject.text(comment) else { continue };
        let span = Span { start: comment.end - 1, ..comment };
        let is_reported = |finding: &Diagnostic| {
            finding.defaulted
                && finding.place.as_ref().is_some_and(|place| (span.start..=span.end).contains(&place.span.start))
        };
        if !subject.findings.iter().any(is_reported) {
            let warning = Diagnostic::new(
                Code::CommentEatsByte,
                format!("the engine skips this {}, because it comes right after `*/`", quote([eaten])),
            )
            .hint("put a space before it");
            subject.report(span, Diagnostic { replacement: Some(format!(" {}", char::from(eaten))), ..warning });
        }
    }
}
