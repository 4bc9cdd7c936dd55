//! The lint `broken-table`.

use super::swallowed_word::is_meaningful_in_particle;
use super::{FileSubject, Lint, ParticleSubject, Subject};
use crate::check::rewrite::Change;
use crate::decl::ParticleArguments;
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::dialect::DeclarationKind;
use crate::expr::{Table, TableError};
use crate::material::DeformKind;
use crate::syntax::is_numeric;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::BrokenTable,
    "A table that the engine cannot read still exists, and is always 1. So is one that `deform \
     turbulent` names and nothing declares. In a particle, a table that nothing declares is 0.",
    "table pulse { { 0, 1, } }",
    "table pulse { { 0, 1 } }",
)
.on_materials(check_material)
.on_particles(check_particle)
.on_files(check);

fn check(subject: &mut FileSubject<'_>) {
    let text = subject.file.source.text();
    for found in subject.file.entries_of(DeclarationKind::Table) {
        let declaration = found.declaration();
        if !declaration.is_unclosed
            && let Err(error) = Table::parse(
                found.name(),
                text,
                declaration.body,
                subject.library.dialect(),
            )
        {
            let message = format!("the table {} is broken: {error}", quote(found.name()));
            let warning = Diagnostic::new(Code::BrokenTable, message)
                .note("every lookup in it gives 1")
                .hint("separate the values with commas, and put none after the last");
            let warning = subject.repaired(warning, comma_change(text, error));
            subject.report(error.span(), warning);
        }
    }
}

/// Adds the comma that is missing between two values, or removes the one after the last.
fn comma_change(text: &[u8], error: TableError) -> Option<Change> {
    let found = error.span();
    let before = text.get(..found.start as usize)?.trim_ascii_end();
    let last_line = before.rsplit(|&byte| byte == b'\n').next()?;
    if last_line.contains(&b'/') {
        // What comes before may be a comment.
        return None;
    }
    let end = before.len();
    match (error, text.get(found.range())?) {
        (TableError::ExpectedComma(_), [b'0'..=b'9' | b'-' | b'.', ..]) => {
            Some((Span::new(end, end), ",".to_owned()))
        }
        (TableError::ExpectedNumber(_), b"}") if before.ends_with(b",") => {
            Some((Span::new(end - 1, end), String::new()))
        }
        _ => None,
    }
}

fn check_material(subject: &mut Subject<'_>) {
    let library = subject.library;
    let deform = subject.material.deform.as_ref();
    let Some(table) = deform.and_then(|deform| deform.table.as_ref()) else {
        return;
    };
    if library.table(&table.name).is_some() {
        return;
    }
    let is_turbulent = |key| key == Key::Deform(DeformKind::Turbulent);
    let Some(statement) = subject.last_own(is_turbulent) else {
        return;
    };
    let likely = library.suggest(DeclarationKind::Table, &table.name);
    let hint = match &likely {
        Some(likely) => format!("did you mean `{likely}`?"),
        None => "declare the table".to_owned(),
    };
    let message = format!("no table is named {}", quote(&table.name));
    let warning = Diagnostic::new(Code::BrokenTable, message)
        .note("the engine makes one up that is always 1, so nothing ripples")
        .hint(hint);
    let change = likely.and_then(|likely| subject.renaming(statement, &likely));
    subject.report(statement.span, subject.repaired(warning, change));
}

fn check_particle(subject: &mut ParticleSubject<'_>) {
    let library = subject.library;
    for statement in subject.statements(ParticleArguments::Range) {
        let [token] = statement.arguments[..] else {
            continue;
        };
        let word = subject.word(token.span);
        let name = String::from_utf8_lossy(word);
        // A number's suffix is no part of its text.
        if is_numeric(word.strip_suffix(b"f").unwrap_or(word))
            || is_meaningful_in_particle(word, library.dialect())
            || library.table(&name).is_some()
        {
            continue;
        }
        let message = format!("no table is named {}", quote(word));
        let warning = Diagnostic::new(Code::BrokenTable, message)
            .note(format!("so `{}` is 0", statement.keyword.name));
        let warning = match name.parse::<f32>() {
            Ok(number) => warning.fix("write the number in plain digits", number.to_string()),
            Err(_) => warning.suggest(library.suggest(DeclarationKind::Table, &name).as_deref()),
        };
        subject.report(token.span, warning);
    }
}
