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
    let dialect = tree.dialect;
    for statement in subject.own_statements() {
        if statement.keyword.key != Key::Sort {
            continue;
        }
        let [Argument::Word(word)] = *tree.arguments(statement) else {
            continue;
        };
        let text = tree.text(word);
        if Level::Sort.find(text, dialect).is_some() || leading_float(text).is_some() {
            continue;
        }
        let rows = Level::Sort.keywords(dialect);
        let names: Vec<_> = rows.map(|row| row.name()).collect();
        let message = format!("{} is not a sort in {}", quote(text), dialect.title());
        let warning = Diagnostic::new(Code::UnknownSort, message)
            .note("the material is sorted as opaque")
            .suggest(Level::Sort.suggest(text, dialect))
            .hint(format!("the names are {}", names.join(", ")));
        subject.report(word.span, warning);
    }
}
