//! The lint `split-image-name`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::syntax::{Lexer, TokenKind};

pub(super) static LINT: Lint = Lint::new(
    Code::SplitImageName,
    "An image name ends at a character such as `-` or a space, even in quotes, because the engine \
     reads the name a second time without them.",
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
)
.on_materials(check);

fn report(subject: &mut Subject<'_>, span: Span, kept: &[u8]) {
    let message = format!("the engine looks for {} here", quote(kept));
    let warning = Diagnostic::new(Code::SplitImageName, message)
        .note("a name starts with a letter, and holds only letters, digits, `_`, `.` and slashes")
        .hint("rename the file");
    subject.report(span, warning);
}

fn check(subject: &mut Subject<'_>) {
    for token in subject.image_files() {
        if !matches!(token.kind, TokenKind::String | TokenKind::Joined) {
            continue;
        }
        let name = Lexer::new(subject.source(), subject.tree.dialect).text(token);
        let first = match Lexer::new(&name, subject.tree.dialect).next() {
            Some(Ok(first)) => &name[first.span.range()],
            _ => &name[..],
        };
        // A whole image program may stand in quotes.
        if first != name.trim_ascii() && !name.contains(&b'(') {
            report(subject, token.span, first);
        }
    }
    if let Some(image) = &subject.material.editor_image
        && subject.source().get(image.span.end as usize) == Some(&b'-')
    {
        report(subject, image.span, image.name.as_bytes());
    }
}
