//! The lint `unknown-sort`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::syntax::keywords::{Key, Level};
use crate::syntax::{Argument, leading_float};

pub(super) static LINT: Lint = Lint::new(
    Code::UnknownSort,
    "A sort that is neither a known name nor a number is 0, which is opaque.",
    "demo/wall
{
    sort nearst
    { blend add map textures/wall }
}",
    "demo/wall
{
    sort nearest
    { blend add map textures/wall }
}",
)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    let tree = subject.tree;
    for statement in subject
        .own_statements()
        .filter(|statement| statement.keyword.key == Key::Sort)
    {
        let [Argument::Word(word)] = *tree.arguments(statement) else {
            continue;
        };
        let text = tree.text(word);
        if Level::Sort.find(text, tree.dialect).is_none() && leading_float(text).is_none() {
            let names: Vec<_> = Level::Sort
                .keywords(tree.dialect)
                .map(|row| row.name())
                .collect();
            let warning = Diagnostic::new(
                Code::UnknownSort,
                format!("{} is not a sort in {}", quote(text), tree.dialect.title()),
            )
            .note("the material is sorted as opaque");
            subject.report(
                word.span,
                warning
                    .suggest(Level::Sort.suggest(text, tree.dialect))
                    .hint(format!("the names are {}", names.join(", "))),
            );
        }
    }
}
