//! The lint `octal-number`.

use super::{Lint, ParticleSubject, Subject};
use crate::decl::ParticleArguments;
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::syntax::{Argument, Lexer, NodeKind, leading_integer};

pub(super) static LINT: Lint = Lint::new(
    Code::OctalNumber,
    "A whole number that starts with 0 is octal, so `010` is 8.",
    "demo/wall
{
    {
        map textures/wall
        scale 010, 1
    }
}",
    "demo/wall
{
    {
        map textures/wall
        scale 10, 1
    }
}",
)
.on_materials(check)
.on_particles(check_particle);

/// The keywords whose plain numbers get their value from the lexer, as terms do.
const LEXED_ARGUMENTS: [&str; 3] = ["polygonOffset", "privatePolygonOffset", "decalInfo"];

/// The warning for a number that was written in octal.
fn warning(written: &[u8], value: f32) -> Option<Diagnostic> {
    let digits = written.strip_prefix(b"-").unwrap_or(written);
    // Below 8, octal and decimal agree.
    if value.abs() < 8.0 || !matches!(digits, [b'0', b'0'..=b'7', ..]) {
        return None;
    }
    let decimal = leading_integer(written).to_string();
    let message = format!("{} is octal, and means {value}", quote(written));
    Some(Diagnostic::new(Code::OctalNumber, message).suggest(Some(&decimal)))
}

fn check_number(subject: &mut Subject<'_>, value: f32, span: Span) {
    if let Some(warning) = warning(subject.text(span), value) {
        subject.report(span, warning);
    }
}

fn check_particle(subject: &mut ParticleSubject<'_>) {
    let statements = subject.statements(ParticleArguments::Numbers);
    for token in statements.flat_map(|statement| &statement.arguments) {
        let written = subject.text(token.span);
        let mut lexer = Lexer::new(written, subject.library.dialect());
        let value = lexer.next_token().and_then(|token| lexer.number(token));
        if let Some(warning) = value.and_then(|value| warning(written, value)) {
            subject.report(token.span, warning);
        }
    }
}

fn check(subject: &mut Subject<'_>) {
    let tree = subject.tree;
    for node in &tree.nodes {
        if let NodeKind::Number(value) = node.kind {
            check_number(subject, value, node.span);
        }
    }
    for (statement, _) in tree.statements() {
        if !LEXED_ARGUMENTS.contains(&statement.keyword.name()) {
            continue;
        }
        for argument in tree.arguments(statement) {
            if let Argument::Number(value, text) = *argument {
                check_number(subject, value, text.span);
            }
        }
    }
}
