//! The lint `constant-table`.

use super::{FileSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::dialect::DeclarationKind;
use crate::expr::Table;
use crate::syntax::Cursor;

pub(super) static LINT: Lint = Lint::new(
    Code::ConstantTable,
    "A table with one value is always 1, whatever that value is.",
    "table half { { 0.5 } }",
    "table half { { 0.5, 0.5 } }",
)
.on_files(check);

/// The brace that opens the list in a table's body.
fn list_opening(subject: &FileSubject<'_>, body: Span) -> Option<Span> {
    let mut cursor = Cursor::new(subject.file.source.text(), body, subject.library.dialect());
    loop {
        let token = cursor.next_in_block()?;
        if cursor.is(token, "{") {
            return Some(token.span);
        }
    }
}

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
            let declaration = found.declaration();
            let change = list_opening(subject, declaration.body)
                .map(|brace| (brace.end_point(), format!(" {value},")));
            subject.report(declaration.name.span, subject.repaired(warning, change));
        }
    }
}
