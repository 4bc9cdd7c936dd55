//! The lint `duplicate`.

use super::{FileSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::dialect::DeclarationKind;
use crate::library::Found;

pub(super) static LINT: Lint = Lint::new(
    Code::Duplicate,
    "A name is declared twice, perhaps in another case or with an extension. The first declaration \
     that the engine reads wins. An exact copy is not reported.",
    "demo/wall { noShadows }
Demo/Wall.tga { nonsolid }",
    "demo/wall { noShadows }
demo/wall_nonsolid { nonsolid }",
)
.on_files(check);

/// An exact copy changes nothing, whichever wins.
fn is_copy(one: Found<'_>, other: Found<'_>) -> bool {
    fn significant(text: &[u8]) -> impl Iterator<Item = &u8> {
        text.iter().filter(|byte| !byte.is_ascii_whitespace())
    }
    significant(one.content().text()).eq(significant(other.content().text()))
}

fn ignored(loser: Found<'_>, winner: Found<'_>) -> Diagnostic {
    let hint = if winner.source().origin().layer > loser.source().origin().layer {
        "to override the base, use the same file name, or one that sorts before it"
    } else {
        "remove or rename one of them"
    };
    let kind = loser.kind();
    let name = quote(loser.name());
    let message = format!("the {kind} {name} is declared twice, and this one is ignored");
    let first = winner.definition().place();
    let warning = Diagnostic::new(Code::Duplicate, message)
        .also(first, "this one is read first, and wins")
        .hint(hint);
    if kind == DeclarationKind::Material {
        warning.of(loser.name())
    } else {
        warning
    }
}

fn check(subject: &mut FileSubject<'_>) {
    let index = subject.index;
    for found in subject.file.indexed() {
        if !index.is_winner(found)
            && let Some(winner) = index.find_canonical(found.kind(), found.name())
            && !is_copy(found, winner)
        {
            subject.report(found.declaration().name.span, ignored(found, winner));
        }
    }
}
