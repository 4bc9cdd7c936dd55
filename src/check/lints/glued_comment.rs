//! The lint `glued-comment`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::TokenKind;

pub(super) static LINT: Lint = Lint::new(
    Code::GluedComment,
    "`//` starts a comment only where a token could start, so right after a name it is part of the \
     name.",
    "demo/wall
{
    {
        map textures/wall//old
    }
}",
    "demo/wall
{
    {
        map textures/wall //old
    }
}",
)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    for token in subject.image_files() {
        let mut pairs = subject.text(token.span).windows(2);
        if token.kind == TokenKind::Name && pairs.any(|pair| pair == b"//") {
            let message = "this `//` is part of the image's name";
            let warning = Diagnostic::new(Code::GluedComment, message)
                .note("it starts no comment, and a path with it is not found in an archive")
                .hint("put a space before the comment, or remove one slash");
            subject.report(token.span, warning);
        }
    }
}
