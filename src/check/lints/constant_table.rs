//! The lint `constant-table`.

use super::{FileSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::dialect::DeclarationKind;
use crate::expr::Table;

pub(super) static LINT: Lint = Lint::new(
    Code::ConstantTable,
    "A table with one value is always 1, whatever that value is.",
    "table half { { 0.5 } }",
    "table half { { 0.5, 0.5 } }",
)
.on_files(check);

fn check(subject: &mut FileSubject<'_>) {
    for found in subject.file.entries_of(DeclarationKind::Table) {
        let table = subject.library.compiled::<Table>(subject.index, found);
        if let [value] = table.values[..]
            && value != 1.0
        {
            let message = format!("the table {} is always 1, not {value}", quote(found.name()));
            let warning = Diagnostic::new(Code::ConstantTable, message)
                .note("the engine needs at least two values")
                .hint("write the value twice");
            subject.report(found.declaration().name.span, warning);
        }
    }
}
