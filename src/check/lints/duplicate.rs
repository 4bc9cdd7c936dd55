//! The lint `duplicate`.

use super::{FileSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, quote};

pub(super) static LINT: Lint = Lint::new(
    Code::Duplicate,
    "A name is declared twice, perhaps in another case or with an extension. The first declaration that the engine reads wins. An exact copy is not reported.",
    "demo/wall { noShadows }
Demo/Wall.tga { nonsolid }",
    "demo/wall { noShadows }
demo/wall_nonsolid { nonsolid }",
).on_files(check);

fn significant(text: &[u8]) -> impl Iterator<Item = &u8> {
    text.iter().filter(|byte| !byte.is_ascii_whitespace())
}

fn check(subject: &mut FileSubject<'_>) {
    let index = subject.index;
    for found in subject
        .file
        .entries()
        .filter(|&found| !index.is_winner(found))
    {
        // An exact copy changes nothing, whichever wins.
        let Some(winner) = index
            .find_canonical(found.kind(), found.name())
            .filter(|winner| {
                significant(winner.content().text()).ne(significant(found.content().text()))
            })
        else {
            continue;
        };
        let mut warning = Diagnostic::new(
            Code::Duplicate,
            format!(
                "the {} {} is declared twice, and this one is ignored",
                found.kind(),
                quote(found.name())
            ),
        )
        .also(
            winner.definition().place(),
            "this one is read first, and wins",
        )
        .hint(
            if winner.source().origin().layer > found.source().origin().layer {
                "to override the base, use the same file name, or one that sorts before it"
            } else {
                "remove or rename one of them"
            },
        );
        warning.material = (found.kind() == crate::syntax::DeclarationKind::Material)
            .then(|| found.name().to_owned());
        subject.report(found.declaration().name.span, warning);
    }
}
