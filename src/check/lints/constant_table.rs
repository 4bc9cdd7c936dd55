//! The lint `constant-table`.

use std::sync::Arc;

use super::{FileSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::expr::Table;
use crate::syntax::DeclarationKind;

pub(super) static LINT: Lint = Lint::new(
    Code::ConstantTable,
    "A table with one value is always 1, whatever that value is.",
    "table half { { 0.5 } }",
    "table half { { 0.5, 0.5 } }",
)
.on_files(check);

fn check(subject: &mut FileSubject<'_>) {
    for found in subject
        .file
        .entries()
        .filter(|found| found.kind() == DeclarationKind::Table)
    {
        let table: Arc<Table> = subject.library.compiled(subject.index, found);
        if let [value] = table.values[..]
            && value != 1.0
        {
            let warning = Diagnostic::new(
                Code::ConstantTable,
                format!("the table {} is always 1, not {value}", quote(found.name())),
            );
            subject.report(
                found.declaration().name.span,
                warning
                    .note("the engine needs at least two values")
                    .hint("write the value twice"),
            );
        }
    }
}
