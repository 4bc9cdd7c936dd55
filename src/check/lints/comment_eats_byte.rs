//! The lint `comment-eats-byte`.

use std::collections::BTreeSet;

use super::{FileSubject, Lint, start_of};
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
)
.on_files(check);

fn check(subject: &mut FileSubject<'_>) {
    let errors = subject.findings.iter().filter(|finding| finding.defaulted);
    let errors: BTreeSet<_> = errors.filter_map(start_of).collect();
    for &comment in &subject.file.cut.block_comments {
        let [.., b'*', b'/', eaten @ b'!'..=b'~'] = *subject.text(comment) else {
            continue;
        };
        let span = Span {
            start: comment.end - 1,
            end: comment.end,
        };
        // An error there has already said so.
        if errors.range(span.start..=span.end).next().is_some() {
            continue;
        }
        let message = format!(
            "the engine skips this {}, because it comes right after `*/`",
            quote([eaten])
        );
        let warning = Diagnostic::new(Code::CommentEatsByte, message)
            .fix("put a space before it", format!(" {}", char::from(eaten)));
        subject.report(span, warning);
    }
}
