//! The lint `glued-comment`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::{ImageStep, TokenKind};

pub(super) static LINT: Lint = Lint::new(
    Code::GluedComment,
    "`//` starts a comment only where a token could start, so right after a name it is part of the name.",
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
    for step in &subject.tree.image_steps {
        let ImageStep::File(Some(token)) = *step else {
            continue;
        };
        if token.kind == TokenKind::Name
            && subject
                .text(token.span)
                .windows(2)
                .any(|pair| pair == b"//")
        {
            let warning =
                Diagnostic::new(Code::GluedComment, "this `//` is part of the image's name")
                    .note("it starts no comment, and a path with it is not found in an archive");
            subject.report(
                token.span,
                warning.hint("put a space before the comment, or remove one slash"),
            );
        }
    }
}
