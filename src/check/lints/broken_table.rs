//! The lint `broken-table`.

use super::{FileSubject, Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::expr::Table;
use crate::material::DeformKind;
use crate::syntax::{DeclarationKind, keywords::Key};

pub(super) static LINT: Lint = Lint::new(
    Code::BrokenTable,
    "A table that the engine cannot read still exists, and is always 1. So is one that `deform turbulent` names and nothing declares.",
    "table pulse { { 0, 1, } }",
    "table pulse { { 0, 1 } }",
).on_materials(check_material).on_files(check);

fn check(subject: &mut FileSubject<'_>) {
    for found in subject
        .file
        .entries()
        .filter(|found| found.kind() == DeclarationKind::Table && !found.declaration().is_unclosed)
    {
        if let Err(error) = Table::parse(
            found.name(),
            found.source().text(),
            found.declaration().body,
        ) {
            let warning = Diagnostic::new(
                Code::BrokenTable,
                format!("the table {} is broken: {error}", quote(found.name())),
            )
            .note("every lookup in it gives 1")
            .hint("separate the values with commas, and put none after the last");
            subject.report(error.span(), warning);
        }
    }
}

fn check_material(subject: &mut Subject<'_>) {
    let Some(table) = subject
        .material
        .deform
        .as_ref()
        .and_then(|deform| deform.table.as_ref())
        .filter(|table| subject.library.table(&table.name).is_none())
    else {
        return;
    };
    if let Some(statement) = subject
        .own_statements()
        .filter(|statement| subject.key(statement) == Key::Deform(DeformKind::Turbulent))
        .last()
    {
        let likely = subject
            .library
            .suggest(DeclarationKind::Table, &table.name)
            .map_or("declare the table".to_owned(), |likely| {
                format!("did you mean `{likely}`?")
            });
        let warning = Diagnostic::new(
            Code::BrokenTable,
            format!("no table is named {}", quote(&table.name)),
        )
        .note("the engine makes one up that is always 1, so nothing ripples");
        subject.report(statement.span, warning.hint(likely));
    }
}
