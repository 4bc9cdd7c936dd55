//! The lint `split-image-name`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::syntax::{ImageStep, Lexer, TokenKind};

pub(super) static LINT: Lint = Lint::new(
    Code::SplitImageName,
    "An image name ends at a character such as `-` or a space, even in quotes, because the engine reads the name a second time without them.",
    r#"demo/wall
{
    {
        map "textures/wall-old"
    }
}"#,
    "demo/wall
{
    {
        map textures/wall
    }
}",
).on_materials(check);

fn report(subject: &mut Subject<'_>, span: Span, kept: &[u8]) {
    let warning = Diagnostic::new(
        Code::SplitImageName,
        format!("the engine looks for {} here", quote(kept)),
    )
    .note("a name starts with a letter, and holds only letters, digits, `_`, `.` and slashes")
    .hint("rename the file");
    subject.report(span, warning);
}

fn check(subject: &mut Subject<'_>) {
    for step in &subject.tree.image_steps {
        let ImageStep::File(Some(
            token @ crate::syntax::Token {
                kind: TokenKind::String | TokenKind::Joined,
                ..
            },
        )) = *step
        else {
            continue;
        };
        let name = Lexer::new(subject.source()).text(token);
        let first = Lexer::new(&name)
            .next()
            .and_then(Result::ok)
            .map_or(&name[..], |first| &name[first.span.range()]);
        if first != name.trim_ascii() && !name.contains(&b'(') {
            report(subject, token.span, first);
        }
    }
    if let Some(image) = subject
        .material
        .editor_image
        .as_ref()
        .filter(|image| subject.source().get(image.span.end as usize) == Some(&b'-'))
    {
        report(subject, image.span, image.name.as_bytes());
    }
}
